//! The keys of a scenario file. Values are checked as they are read, so that errors have a line and column.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::fault::{Fault, Result};
use crate::model::{
    Colour, ColourLaw, Edges, Flip, Move, Palette, Point, Rect, Size, Space, Symmetry,
};
use crate::source::RecipeChanges;
use crate::source::figures::Figure;
use crate::source::recipe::{Arrangement, Digits, SeedFigure};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    pub title: Option<String>,
    pub description: String,
    pub generations: Option<u64>,
    pub rule: Option<Spanned<String>>,
    pub colours: Option<Parsed<ColourLaw>>,
    pub size: Option<Spanned<Parsed<Size>>>,
    pub edges: Option<Spanned<Parsed<Edges>>>,
    pub view: Option<Parsed<Rect>>,
    pub opens_at: Option<u64>,
    pub endless: bool,
    pub speed: Option<NonZeroU64>,
    pub dive: Option<Parsed<Point>>,
    pub thumbnail: Option<u64>,
    pub palette: Option<Parsed<Palette>>,
    pub fractal: Option<Spanned<Fractal>>,
    pub history: bool,
    pub moves: Vec<Spanned<Parsed<Move>>>,
    pub layer: Vec<Spanned<LayerEntry>>,
    pub shot: Vec<Spanned<Shot>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    pub generation: Option<u64>,
    pub view: Option<Parsed<Rect>>,
    pub seconds: Option<f64>,
    #[serde(default)]
    pub caption: String,
    #[serde(default)]
    pub follow: bool,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fractal {
    figure: Option<Parsed<SeedFigure>>,
    digits: Option<Parsed<Digits>>,
    shift: Option<Parsed<Digits>>,
    levels: Option<u32>,
    arrangement: Option<Parsed<Arrangement>>,
}

impl From<Fractal> for RecipeChanges {
    fn from(Fractal { figure, digits, shift, levels, arrangement }: Fractal) -> Self {
        Self {
            figure: figure.map(|figure| figure.0),
            digits: digits.map(|digits| digits.0),
            shift: shift.map(|shift| shift.0),
            levels,
            arrangement: arrangement.map(|arrangement| arrangement.0),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LayerEntry {
    pub figure: Option<Parsed<Figure>>,
    pub file: Option<Spanned<PathBuf>>,
    pub rle: Option<Spanned<String>>,
    pub soup: Option<Spanned<Parsed<SoupArea>>>,
    pub photo: Option<Spanned<PathBuf>>,
    /// The line's length, as a share of the board's shorter side.
    pub line: Option<Spanned<f64>>,
    pub symmetry: Option<Parsed<Symmetry>>,
    pub seed: Option<u64>,
    pub density: Option<Density>,
    pub colour: Option<Parsed<Colour>>,
    pub at: Option<Places>,
    pub flip: Option<Flip>,
    #[serde(default)]
    pub turn: QuarterTurns,
    #[serde(default)]
    pub advance: Advance,
}

/// What to add to the parser's `message` about `written`, for the mistakes that it explains badly.
pub fn advice(message: &str, written: &str) -> &'static str {
    const FILE_KEYS: &str = "title description generations rule colours size edges view opens_at \
                             endless speed dive thumbnail palette history moves";
    if written.starts_with("[layer]") {
        "; write [[layer]], with double brackets"
    } else if written.starts_with("[shot]") {
        "; write [[shot]], with double brackets"
    } else if message.starts_with("unknown field") && FILE_KEYS.split(' ').any(|key| key == written)
    {
        "; this key belongs above the first [[layer]], [[shot]] or [fractal]"
    } else if message.ends_with("expected a string") {
        ", in quotes, as in size = \"64x64\""
    } else if matches!(message.rsplit_once("expected "), Some((_, "u64" | "i64" | "u32"))) {
        ": a whole number, without quotes"
    } else {
        ""
    }
}

/// A string, written as on the command line.
#[derive(Clone, Copy)]
pub struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: std::fmt::Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Copy)]
pub enum SoupArea {
    Board,
    Sized(Size),
}

impl SoupArea {
    pub fn size(self, space: Space) -> Size {
        if let Self::Sized(size) = self { size } else { space.size() }
    }
}

impl FromStr for SoupArea {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        if text == "board" { Ok(Self::Board) } else { Ok(Self::Sized(text.parse()?)) }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Density(pub f64);

impl TryFrom<f64> for Density {
    type Error = Fault;

    fn try_from(density: f64) -> Result<Self> {
        let valid = (0.0..=1.0).contains(&density).then_some(Self(density));
        valid.ok_or_else(|| Fault::input(format!("the density must be from 0 to 1, not {density}")))
    }
}

/// Written in degrees.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "i64")]
pub struct QuarterTurns(pub u8);

impl TryFrom<i64> for QuarterTurns {
    type Error = Fault;

    fn try_from(degrees: i64) -> Result<Self> {
        if degrees % 90 != 0 {
            return Err(Fault::input(format!("a turn is 90, 180 or 270 degrees, not {degrees}")));
        }
        Ok(Self((degrees / 90).rem_euclid(4) as u8))
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "i64")]
pub struct Advance(pub u64);

impl TryFrom<i64> for Advance {
    type Error = Fault;

    /// Layers advance while the scenario opens, so they may not go far.
    fn try_from(generations: i64) -> Result<Self> {
        let valid = (0..=10_000).contains(&generations).then_some(Self(generations as u64));
        valid.ok_or_else(|| {
            Fault::input(format!("a layer advances by 0 to 10,000 generations, not {generations}"))
        })
    }
}

#[derive(Deserialize)]
#[serde(try_from = "WrittenPlaces")]
pub struct Places(pub Vec<Point>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a place such as [3, -4], or a list of them")]
enum WrittenPlaces {
    One([i64; 2]),
    Several(Vec<[i64; 2]>),
}

impl TryFrom<WrittenPlaces> for Places {
    type Error = Fault;

    fn try_from(written: WrittenPlaces) -> Result<Self> {
        let pairs = match written {
            WrittenPlaces::One(pair) => vec![pair],
            WrittenPlaces::Several(pairs) => pairs,
        };
        let checked = |[x, y]: [i64; 2]| {
            Space::INFINITE.check_holds(Point::new(x, y)).map(|()| Point::new(x, y))
        };
        pairs.into_iter().map(checked).collect::<Result<_>>().map(Self)
    }
}
