//! What Life+ is, in steps that each have a live board.

use super::Viewer;
use super::actions::Action;
use super::link::{Drawing, Link};
use super::scene::Scene;
use super::workspace::Page;
use crate::model::World;
use crate::source::Request;
use crate::viewer::speed::Speed;

pub const WELCOME: &str = "Life+ is Conway's Life in colour.\n\
    A picture splits into red, green and blue planes, and each plane lives by the rule alone.\n\
    You see them laid over one another: red on green is yellow, and all three make white.";

pub struct Stop {
    pub title: &'static str,
    pub text: &'static str,
    pub scenario: &'static str,
    pub extra: Extra,
    /// Whether the planes are shown side by side.
    decomposed: bool,
    speed: Speed,
}

/// What a stop shows besides its text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    None,
    /// The diagram of decomposing and superposing, from the article that defines Life+.
    Scheme,
    Buttons(&'static [Action]),
}

/// How far the user has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tour {
    Offered,
    /// This stop's board is on show.
    At(usize),
    /// The user has opened another board at this stop, or changed its world.
    Left(usize),
}

const PLAIN: Stop = Stop {
    title: "",
    text: "",
    scenario: "",
    extra: Extra::None,
    decomposed: false,
    speed: Speed(4),
};

pub const STOPS: [Stop; 17] = [
    Stop {
        title: "Conway's rule",
        text: "Each cell has eight neighbours. A live cell survives if two or three of them are alive, and \
               an empty cell is born if exactly three are. From that alone, this gun fires gliders.",
        scenario: "gosper-gun",
        ..PLAIN
    },
    Stop {
        title: "Decompose and superpose",
        text: "A picture splits into three planes. Each follows Conway's rule alone, and the results are \
               laid over one another. The Planes button shows any board like this.",
        scenario: "r-pentomino",
        extra: Extra::Scheme,
        decomposed: true,
        ..PLAIN
    },
    Stop {
        title: "Scenario 0: copperheads",
        text: "The article that defines Life+ has six scenarios. In the first, ten copperhead ships fly \
               through each other, since they are in different planes. Opposite colours meet in white.",
        scenario: "copperhead",
        ..PLAIN
    },
    Stop {
        title: "Scenario 1: the R-pentomino",
        text: "Five cells in red, and their mirror image in green and blue, grow for 150 generations.",
        scenario: "r-pentomino",
        ..PLAIN
    },
    Stop {
        title: "Scenario 2: the fuse",
        text: "Two lines of blinkers burn along the diagonals. They cross, and neither notices the other.",
        scenario: "fuse",
        ..PLAIN
    },
    Stop {
        title: "Scenario 3: pi",
        text: "Four copies of a small figure, turned four ways, become pi-heptominoes and run until they settle.",
        scenario: "pi",
        ..PLAIN
    },
    Stop {
        title: "Scenario 4: B",
        text: "Three B-heptominoes run until they settle. New colours appear wherever they overlap.",
        scenario: "b",
        ..PLAIN
    },
    Stop {
        title: "Scenario 5: the flyover",
        text: "Six light ships pass over five heavy ones. Different heights are different planes, so none is harmed.",
        scenario: "flyover",
        speed: Speed(3),
        ..PLAIN
    },
    Stop {
        title: "Still and still",
        text: "The generations are passing, and nothing moves. In one plane these figures would wreck \
               each other. In three they overlap, and make a still life of many colours.",
        scenario: "still-still",
        decomposed: true,
        speed: Speed(2),
        ..PLAIN
    },
    Stop {
        title: "Still and oscillator",
        text: "An oscillator over a still life is an oscillator of the same period. The still cells \
               change colour as the other passes over them.",
        scenario: "still-oscillator",
        decomposed: true,
        speed: Speed(2),
        ..PLAIN
    },
    Stop {
        title: "Periods 2, 3 and 15",
        text: "Three oscillators make a slower one. The picture is sure to repeat after 2 × 3 × 15 = 90 \
               generations, and first does after 30.",
        scenario: "pulsars",
        decomposed: true,
        speed: Speed(2),
        ..PLAIN
    },
    Stop {
        title: "The orthogonal rule",
        text: "Under Life+'s second rule a cell is born beside exactly one of its four neighbours, and \
               none survives. Single cells open into diamonds, and after seven generations these make a bolide.",
        scenario: "bolide",
        speed: Speed(1),
        ..PLAIN
    },
    Stop {
        title: "Majority",
        text: "Under the majority colour law there is just one population, and a newborn takes after most \
               of its parents. Colours no longer pass through each other: they compete for room.",
        scenario: "territories",
        ..PLAIN
    },
    Stop {
        title: "Sides",
        text: "Each side of a board can absorb, wrap, reflect or be open. These four reflect, and throw \
               the waves back. The World page changes them.",
        scenario: "mirrors",
        ..PLAIN
    },
    Stop {
        title: "The fractal",
        text: "Three cells under the orthogonal rule, 471 billion generations on. Dive flies down \
               to its single cells. In the Studio you can make your own.",
        scenario: "fractal",
        ..PLAIN
    },
    Stop {
        title: "Now your picture",
        text: "This picture is alive: zoom in anywhere, or Dive, to see its blinkers and gliders. Any \
               picture or drawing of yours can become a board.",
        scenario: "sunset",
        extra: Extra::Buttons(&[Action::OpenPicture, Action::TakePhoto]),
        ..PLAIN
    },
    Stop {
        title: "Activity, and the game",
        text: "Activity is a player's move between generations: one token added, or one taken away. This \
               board would die at generation 20, but a token at 4 saves it. In the game, two players take turns.",
        scenario: "chessboard",
        extra: Extra::Buttons(&[Action::Game]),
        speed: Speed(1),
        ..PLAIN
    },
];

impl Viewer {
    /// Opens a stop's board; its text appears once the board does. Past the last stop, the tour ends.
    pub fn tour_to(&mut self, index: usize) {
        let Some(stop) = STOPS.get(index) else { return self.end_tour() };
        self.workspace.kept.settings.welcomed = true;
        let link = Link {
            stop: Some(index),
            // The text assumes the default colours and single steps, whatever an earlier link has set.
            drawing: Some(Drawing { decomposed: stop.decomposed, ..Drawing::default() }),
            speed: Some(stop.speed),
            step: Some(1),
            motion: (index == 0).then_some(super::link::Motion::Running),
            ..Link::to(Request::of(stop.scenario))
        };
        self.open_link(link);
    }

    /// Called when a stop's board has opened.
    pub(super) fn reach_stop(&mut self, index: usize) {
        self.tour = Some(Tour::At(index));
        if let Scene::Board(board) = &mut self.scene {
            board.toured_world = Some(board.playing.world);
        }
        self.workspace.display.page = Page::Board;
        self.workspace.display.sidebar &= !self.workspace.is_compact;
        self.workspace.display.ties_speed = false;
    }

    /// Hides a stop's text once it no longer describes the board.
    pub(super) fn check_stop(&mut self) {
        if let Some(Tour::At(index)) = self.tour
            && !matches!(&self.scene, Scene::Board(board) if board.toured_world == Some(board.playing.world))
        {
            self.tour = Some(Tour::Left(index));
        }
    }

    pub fn end_tour(&mut self) {
        self.workspace.kept.settings.welcomed = true;
        if let Some(Tour::At(_) | Tour::Left(_)) = self.tour.take() {
            self.workspace.display.decomposed = false;
            self.set_speed(Speed::default());
        }
    }

    pub fn flat_world(&self) -> Option<World> {
        if let Scene::Board(board) = &self.scene { Some(board.playing.world) } else { None }
    }
}
