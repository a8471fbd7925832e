//! What Life+ is, in steps that each have a live board.

use super::Viewer;
use super::desk::Tab;
use crate::viewer::speed::Speed;

pub const WELCOME: &str = "Life+ is Conway's Life in colour.\n\
    A picture splits into red, green and blue planes, and each plane lives by the rule alone.\n\
    You see them laid over one another: red on green is yellow, and all three make white.";

pub struct Stop {
    pub title: &'static str,
    pub text: &'static str,
    pub scenario: &'static str,
    /// Whether the planes are shown side by side.
    decomposed: bool,
    speed: Speed,
}

/// How far the user has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tour {
    Offered,
    At(usize),
}

pub const STOPS: [Stop; 9] = [
    Stop {
        title: "Decompose and superpose",
        text: "Here are a picture's three planes, and their superposition. Each plane plays Conway's \
               Life without knowing of the others. The Planes button shows any board like this.",
        scenario: "r-pentomino",
        decomposed: true,
        speed: Speed(4),
    },
    Stop {
        title: "Still and still",
        text: "The generations are passing, and nothing moves. In one plane these figures would wreck \
               each other. In three they overlap, and make a still life of many colours.",
        scenario: "still-still",
        decomposed: true,
        speed: Speed(2),
    },
    Stop {
        title: "Still and oscillator",
        text: "An oscillator over a still life is an oscillator of the same period. The still cells \
               change colour as the other passes over them.",
        scenario: "still-oscillator",
        decomposed: true,
        speed: Speed(2),
    },
    Stop {
        title: "Periods 2, 3 and 15",
        text: "Three oscillators make a slower one. The picture is sure to repeat after 2 × 3 × 15 = 90 \
               generations, and first does after 30.",
        scenario: "pulsars",
        decomposed: true,
        speed: Speed(2),
    },
    Stop {
        title: "The orthogonal rule",
        text: "Under Life+'s second rule a cell is born beside exactly one of its four neighbours, and \
               none survives. Single cells open into diamonds, and after seven generations these make a bolide.",
        scenario: "bolide",
        decomposed: false,
        speed: Speed(1),
    },
    Stop {
        title: "Majority",
        text: "Under the other colour law there is just one population, and a newborn takes after most \
               of its parents. Colours no longer pass through each other: they compete for room.",
        scenario: "territories",
        decomposed: false,
        speed: Speed(4),
    },
    Stop {
        title: "Sides",
        text: "Each side of a board can absorb, wrap, reflect or be open. These four reflect, and throw \
               the waves back. The World tab changes them.",
        scenario: "mirrors",
        decomposed: false,
        speed: Speed(4),
    },
    Stop {
        title: "Activity",
        text: "Between generations a player may add one token, or take one away. This board would die at \
               generation 20, but one token at generation 4 saves it. Hint shows what each move would do.",
        scenario: "chessboard",
        decomposed: false,
        speed: Speed(1),
    },
    Stop {
        title: "The fractal",
        text: "Three cells under the orthogonal rule, 471 billion generations on. Dive, or J, flies down \
               to its single cells. In the Studio you can make your own.",
        scenario: "fractal",
        decomposed: false,
        speed: Speed(4),
    },
];

impl Viewer {
    /// Past the last stop, the tour ends.
    pub fn tour_to(&mut self, index: usize) {
        let Some(stop) = STOPS.get(index) else { return self.end_tour() };
        self.desk.kept.settings.welcomed = true;
        self.tour = Some(Tour::At(index));
        self.desk.display.decomposed = stop.decomposed;
        self.desk.display.tab = Tab::Board;
        self.desk.display.sidebar &= !self.desk.is_narrow;
        self.desk.launcher.speed = stop.speed;
        self.open(stop.scenario.into());
    }

    pub fn end_tour(&mut self) {
        self.desk.kept.settings.welcomed = true;
        if let Some(Tour::At(_)) = self.tour.take() {
            self.desk.display.decomposed = false;
            self.set_speed(Speed::default());
        }
    }
}
