//! The scenarios and figures that are built into the program.

use std::str::FromStr;

use super::Summary;
use crate::format::Text;
use crate::{Error, Result, words};

macro_rules! embedded {
    ($($part:literal),+) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/", $($part),+))
    };
}

#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub name: &'static str,
    pub toml: &'static str,
}

macro_rules! scenarios {
    ($($name:literal),+ $(,)?) => { &[$(BuiltIn { name: $name, toml: embedded!($name, ".toml") }),+] };
}

/// A scenario's number is its place here, so new ones go at the end. The first six are the article's.
pub const GALLERY: &[BuiltIn] = scenarios![
    "copperhead",
    "r-pentomino",
    "fuse",
    "pi",
    "b",
    "flyover",
    "bolide",
    "pulsars",
    "chessboard",
    "territories",
    "mirrors",
    "reef",
    "ocean",
    "kaleidoscope",
    "fractal",
    "fractal-small",
    "trefoil",
    "frost",
    "message",
    "glider-4555",
    "glider-5766",
    "crossing",
    "octahedra",
    "pyramid",
];

/// What plays when no source is named.
#[cfg(feature = "window")]
pub const FIRST_SHOWN: &str = "kaleidoscope";

/// By name or by number.
pub fn built_in(wanted: &str) -> Option<BuiltIn> {
    let numbered = wanted.parse().ok().and_then(|number: usize| GALLERY.get(number));
    numbered
        .or_else(|| GALLERY.iter().find(|entry| entry.name.eq_ignore_ascii_case(wanted)))
        .copied()
}

impl BuiltIn {
    pub fn text(self) -> Text {
        Text::new(self.name, self.toml)
    }

    pub fn summary(self) -> crate::fault::Result<Summary> {
        super::summary(self.text().with_plain_blanks())
    }
}

/// A well-known pattern that any scenario can use.
#[derive(Clone, Copy)]
pub struct BuiltInFigure {
    pub name: &'static str,
    pub rle: &'static str,
}

macro_rules! figures {
    ($($name:literal),+ $(,)?) => { &[$(BuiltInFigure { name: $name, rle: embedded!("figures/", $name, ".rle") }),+] };
}

const FIGURES: &[BuiltInFigure] = figures![
    "acorn",
    "b-heptomino",
    "beehive",
    "blinker",
    "block",
    "copperhead",
    "glider",
    "gosper-gun",
    "hwss",
    "lwss",
    "mwss",
    "pentadecathlon",
    "pi-hexomino",
    "pulsar",
    "r-pentomino",
    "traffic-light",
];

pub fn figure_names() -> Vec<&'static str> {
    FIGURES.iter().map(|figure| figure.name).collect()
}

impl FromStr for BuiltInFigure {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        words::choose(text, "a built-in figure", FIGURES, |figure| figure.name)
    }
}
