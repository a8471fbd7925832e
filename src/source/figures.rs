//! Built-in figures: well-known patterns that can be a source or a layer, or be pasted in the window.

use std::str::FromStr;

use crate::fault::{Fault, Result};
use crate::format::{self, Document, Input, Reading};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Still,
    Oscillator,
    Ship,
    Gun,
    Puffer,
    Methuselah,
    Eater,
    Reflector,
    Conduit,
}

/// The comments of `rle` give the figure's title, discoverer and behaviour.
#[derive(Clone, Copy)]
pub struct Figure {
    pub name: &'static str,
    pub family: Family,
    pub rle: &'static str,
}

macro_rules! figures {
    ($($family:ident: [$($name:literal),+ $(,)?],)+) => {
        &[$($(Figure {
            name: $name,
            family: Family::$family,
            rle: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/figures/", $name, ".rle")),
        }),+),+]
    };
}

pub const FIGURES: &[Figure] = figures! {
    Still: [
        "block", "beehive", "loaf", "boat", "ship", "tub", "pond", "barge", "long-boat", "snake",
        "honey-farm",
    ],
    Oscillator: [
        "blinker", "traffic-light", "pulsar", "pentadecathlon", "toad", "beacon", "clock",
        "caterer", "jam", "cross", "star", "mold", "mazing", "monogram", "pinwheel", "octagon-2",
        "fumarole", "unix", "a-for-all", "burloaferimeter", "figure-eight", "koks-galaxy",
        "blocker", "smiley", "hertz-oscillator", "worker-bee", "dinner-table", "tumbler",
        "achims-p16", "richs-p16", "queen-bee-shuttle", "eureka", "twin-bees-shuttle", "centinal",
        "gabriels-p138", "achims-p144",
    ],
    Ship: [
        "glider", "lwss", "mwss", "hwss", "copperhead", "loafer", "weekender", "dart", "turtle",
        "spider", "snail", "dragon", "canada-goose", "orion", "swan", "schick-engine", "coe-ship",
        "sidecar", "fireship", "lobster", "brain", "x66",
    ],
    Gun: [
        "gosper-gun", "simkin-gun", "new-gun", "b-52-bomber",
    ],
    Puffer: [
        "puffer-train", "blinker-puffer", "noahs-ark", "pufferfish",
    ],
    Methuselah: [
        "r-pentomino", "acorn", "b-heptomino", "pi-hexomino", "switch-engine", "rabbits", "bunnies",
        "lidka", "multum-in-parvo", "justyna", "iwona", "pi-heptomino", "herschel", "diehard",
    ],
    Eater: [
        "eater", "eater-2", "eater-3", "sidesnagger",
    ],
    Reflector: [
        "snark", "snark-loop", "buckaroo", "p4-bumper", "p8-bumper", "p8-bouncer", "rectifier",
        "boojum-reflector",
    ],
    Conduit: [
        "b60", "r64", "fx77", "l112", "f116", "f117", "fx119", "l156", "r190", "syringe",
    ],
};

impl Family {
    pub const ALL: [Self; 9] = [
        Self::Still,
        Self::Oscillator,
        Self::Ship,
        Self::Gun,
        Self::Puffer,
        Self::Methuselah,
        Self::Eater,
        Self::Reflector,
        Self::Conduit,
    ];

    /// In the plural.
    pub fn name(self) -> &'static str {
        [
            "still lifes",
            "oscillators",
            "spaceships",
            "guns",
            "puffers",
            "methuselahs",
            "eaters",
            "reflectors",
            "conduits",
        ][self as usize]
    }
}

impl Figure {
    pub fn read(self) -> Result<Document> {
        format::read(self.input()?, Reading::default())
    }

    pub fn input(self) -> Result<Input<'static>> {
        Input::new(self.name, self.rle.as_bytes(), false)
    }
}

/// Tells a figure from a scenario of the same name.
pub const PREFIX: &str = "figure:";

impl FromStr for Figure {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let wanted = text.trim().trim_start_matches(PREFIX).to_lowercase();
        FIGURES.iter().find(|figure| figure.name == wanted).copied().ok_or_else(|| {
            let start: String = wanted.chars().take(40).collect();
            let nearest =
                FIGURES.iter().min_by_key(|figure| strsim::levenshtein(figure.name, &start));
            Fault::input(format!(
                "`{text}` is not a built-in figure; the nearest is `{}`",
                nearest.map_or("", |figure| figure.name)
            ))
            .advise(", and [!figures] lists them")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Backend;
    use crate::model::{Board, Flip, Orientation, Pattern, Point, Size, Space};
    use crate::source::Setup;
    use crate::study::analyse::{Kind, analyse};
    use crate::testing::*;

    fn population(board: &Board, generation: u64) -> u128 {
        stepped(&Backend::cpu(), board, generation).pattern.census().population.any
    }

    fn later(cells: &Pattern, generations: u64) -> Pattern {
        stepped(&Backend::cpu(), &board(Space::INFINITE, cells.clone()), generations).pattern
    }

    /// Some cells in each of their eight orientations, with the size of each.
    fn images(rle: &str) -> impl Iterator<Item = (Pattern, Size)> {
        let bounds = cells(rle).bounds().unwrap();
        let first = cells(rle).shifted(Point::ORIGIN - bounds.corner());
        (0..8).map(move |nth| {
            let flip = (nth > 3).then_some(Flip::LeftRight);
            Orientation { flip, quarter_turns: nth % 4 }.apply(first.clone(), bounds.size())
        })
    }

    fn eats_a_glider(eater: &Pattern) -> bool {
        let bounds = eater.bounds().unwrap();
        let mut gliders = images("bo$2bo$3o!").flat_map(|(glider, _)| {
            let rows = [bounds.y - 6, bounds.end().y + 3];
            let places = rows.into_iter().flat_map(|y| (-20..20).map(move |x| Point::new(x, y)));
            places.map(move |place| glider.clone().shifted(place))
        });
        gliders.any(|glider| later(&eater.differences(&glider), 200) == *eater)
    }

    /// Whether the gliders leave in another direction, and all else is as it was.
    fn reflects(first: &Pattern) -> bool {
        let changed = later(first, 480).differences(first);
        let going = changed.differences(&changed.within(first.bounds().unwrap()));
        let coming = changed.differences(&going);
        let [coming, going] = [coming, going].map(|gliders| {
            let [now, next] = [0, 4].map(|time| later(&gliders, time).bounds().unwrap().corner());
            (gliders.census().population.any, next - now)
        });
        coming.0 % 5 == 0 && coming.0 == going.0 && coming.1 != going.1
    }

    /// Whether there is a Herschel after so many generations, and without it the conduit recovers.
    fn passes_a_herschel(first: &Pattern, generations: u64) -> bool {
        let (then, home) = (later(first, generations), first.bounds().unwrap());
        let found = images("o$obo$3o$2bo!").find_map(|(herschel, size)| {
            home.grown(40).points().find_map(|Point { x, y }| {
                let around = size.centred().shifted(Point::new(x, y) - size.centred().corner());
                let is_there =
                    herschel.cells().all(|(cell, _)| then.get(cell + Point::new(x, y)).is_alive())
                        && then.within(around.grown(1)).census().population.any == 7;
                is_there.then(|| then.within(around))
            })
        });
        let Some(herschel) = found else { return false };
        // All that has gone is the input, which is a glider or a Herschel.
        let gone = later(&then.differences(&herschel), 400).within(home).differences(first);
        matches!(gone.census().population.any, 5 | 7)
    }

    #[test]
    fn every_figure_is_credited_and_does_what_it_says() {
        assert!(FIGURES.len() >= 80);
        for figure in FIGURES {
            let Document { cells, notes, .. } = figure.read().unwrap();
            assert!(notes.name.is_some() && notes.author.is_some(), "{}", figure.name);
            let comments = notes.comments.replace(',', "");
            let numbers: Vec<u64> =
                comments.split([' ', '.']).filter_map(|word| word.parse().ok()).collect();
            let board = board(Space::INFINITE, cells);
            let (setup, backend) = (Setup::new("", board.clone()), Backend::cpu());
            let fate = analyse(&setup, &backend, 150, crate::model::Colour::EMPTY, |_| ());
            let fate = fate.wait().unwrap().whole;
            let period = numbers.last().map(|&number| number.into());
            let is = |kind: Kind| (fate.kind, fate.start) == (kind, Some(0));
            let is_true = match figure.family {
                Family::Still => is(Kind::Still),
                Family::Oscillator => is(Kind::Oscillator) && fate.period == period,
                Family::Ship => is(Kind::Spaceship) && fate.period == period,
                Family::Gun => {
                    let [early, late] = [4, 5]
                        .map(|periods| stepped(&Backend::cpu(), &board, periods * numbers[0]));
                    let home = Size::new(80, 80).centred();
                    early.pattern.within(home) == late.pattern.within(home)
                        && population(&board, 4 * numbers[0]) < population(&board, 5 * numbers[0])
                }
                Family::Puffer => 3 * population(&board, 3000) < 2 * population(&board, 12_000),
                // The population starts to repeat at the stated lifespan, and no earlier.
                Family::Methuselah
                    if comments.contains("at generation") || comments.contains("to settle") =>
                {
                    let repeats = |at: u64| population(&board, at) == population(&board, at + 60);
                    let lifespan = numbers[0];
                    repeats(lifespan)
                        && repeats(lifespan + 1)
                        && !(1..=3).all(|back| repeats(lifespan - back))
                }
                Family::Methuselah => fate.start != Some(0),
                Family::Eater => is(Kind::Still) && eats_a_glider(&board.pattern),
                Family::Reflector if comments.contains("going round") => {
                    let after = |generations: u64| later(&board.pattern, generations);
                    after(numbers[0]) == board.pattern && after(numbers[0] / 2) != board.pattern
                }
                Family::Reflector => reflects(&board.pattern),
                Family::Conduit => passes_a_herschel(&board.pattern, numbers[0]),
            };
            assert!(is_true, "{}: {comments} {fate:?}", figure.name);
        }
    }
}
