//! How the value of an option is read from text, or checked when it is passed to a typed method.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use crate::fault::{Fault, Result};
use crate::format::{PictureKind, rules};
use crate::model::{
    Colour, ColourLaw, Edges, Extent, Move, Palette, Plane, Point3, Rect, Rule, Shading, Side,
    Size, Symmetry, VolumeRule,
};
use crate::parse;
use crate::render::{Cut, Orbit};
use crate::source::Layer;
use crate::source::recipe::{ARRANGEMENTS, Arrangement, Digits, SEEDS, SeedFigure};

pub trait Value: Sized {
    fn from_text(text: &str) -> Result<Self>;

    fn from_os(text: &OsStr) -> Result<Self> {
        Self::from_text(text.to_str().ok_or_else(|| Fault::input("it is not valid Unicode"))?)
    }

    /// Refuses a typed value that no text could have given.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn suggestions() -> Vec<&'static str> {
        Vec::new()
    }
}

/// Implements [`Value`] for types that parse, each with its suggestions or its check if it has any.
macro_rules! parsed {
    ($($Type:ty $(, suggests $names:expr)? $(, checked by $check:expr)?;)+) => {$(
        impl Value for $Type {
            fn from_text(text: &str) -> Result<Self> {
                text.parse().map_err(Into::into)
            }

            $(fn suggestions() -> Vec<&'static str> {
                $names.into()
            })?

            $(fn check(&self) -> Result<()> {
                $check(*self).map(drop)
            })?
        }
    )+};
}

parsed! {
    Arrangement, suggests ARRANGEMENTS.map(|(name, _)| name);
    Colour, suggests Colour::LIVE.map(Colour::name), checked by live;
    ColourLaw, suggests ColourLaw::ALL.map(ColourLaw::name);
    Cut;
    Digits;
    Edges, suggests Side::ALL.map(Side::name);
    Either<Move, Move<Point3>>;
    Either<Size, Extent>;
    Layer;
    Move;
    Orbit;
    Palette, suggests Palette::NAMED.map(|(name, _)| name);
    PictureKind, suggests PictureKind::ALL.map(PictureKind::name);
    Plane, suggests Plane::ALL.map(|plane| plane.colour().name());
    Rect, checked by Rect::checked;
    Rule;
    SeedFigure, suggests SEEDS.map(|(name, _)| name);
    Shading, suggests Shading::ALL.map(Shading::name);
    Size, checked by Size::checked;
    Symmetry, suggests Symmetry::ALL.map(Symmetry::name);
}

fn live(colour: Colour) -> Result<()> {
    colour.is_alive().then_some(()).ok_or_else(|| Fault::input("it must be a live colour"))
}

impl Value for bool {
    fn from_text(text: &str) -> Result<Self> {
        let switch = text.to_lowercase().parse();
        switch.map_err(|_| Fault::input(format!("it must be true or false, not `{text}`")))
    }
}

impl Value for u64 {
    fn from_text(text: &str) -> Result<Self> {
        parse::generation(text)
    }
}

impl Value for u32 {
    /// A number that is too large becomes the largest, for the option's range to refuse.
    fn from_text(text: &str) -> Result<Self> {
        Ok(parse::generation(text)?.try_into().unwrap_or(Self::MAX))
    }
}

impl Value for f64 {
    fn from_text(text: &str) -> Result<Self> {
        text.trim().parse().map_err(|_| Fault::input(format!("`{text}` is not a number")))
    }
}

impl Value for f32 {
    fn from_text(text: &str) -> Result<Self> {
        Ok(f64::from_text(text)? as Self)
    }
}

impl Value for PathBuf {
    fn from_text(text: &str) -> Result<Self> {
        Ok(text.into())
    }

    fn from_os(text: &OsStr) -> Result<Self> {
        Ok(text.into())
    }
}

/// A number that may be written with `%` after it.
#[derive(Clone, Copy)]
pub struct Percent(pub f32);

impl From<f32> for Percent {
    fn from(percent: f32) -> Self {
        Self(percent)
    }
}

impl Value for Percent {
    fn from_text(text: &str) -> Result<Self> {
        f32::from_text(text.trim_end_matches('%')).map(Self)
    }
}

/// A number that an option keeps within a range of `Bound`s.
pub trait Bounded<Bound = Self> {
    fn check_within(self, range: RangeInclusive<Bound>) -> Result<()>;
}

impl Bounded for u64 {
    fn check_within(self, range: RangeInclusive<Self>) -> Result<()> {
        parse::within(self, &range).map(drop)
    }
}

impl Bounded for u32 {
    fn check_within(self, range: RangeInclusive<Self>) -> Result<()> {
        u64::from(self).check_within((*range.start()).into()..=(*range.end()).into())
    }
}

impl Bounded for f64 {
    fn check_within(self, range: RangeInclusive<Self>) -> Result<()> {
        parse::between(self, &range).map(drop)
    }
}

impl Bounded for f32 {
    fn check_within(self, range: RangeInclusive<Self>) -> Result<()> {
        parse::between(self, &range).map(drop)
    }
}

impl Bounded<f32> for Percent {
    fn check_within(self, range: RangeInclusive<f32>) -> Result<()> {
        self.0.check_within(range)
    }
}

/// What some text means for a flat board, and what it means for a volume. At least one is `Some`.
#[derive(Clone, Copy)]
pub struct Either<Flat, Solid>(pub Option<Flat>, pub Option<Solid>);

impl<Flat, Solid> Either<Flat, Solid> {
    /// If both parsers failed, returns the error of the one that the text looks meant for.
    fn of(text: &str, flat: Result<Flat>, solid: Result<Solid>) -> Result<Self> {
        let plain = text.trim().to_lowercase();
        let looks_solid = ["3d", "bb", "busy"].iter().any(|start| plain.starts_with(start))
            || (plain.matches([',', 'x', '×']).count() > 1 && !plain.starts_with(['r', 'm']));
        match (flat, solid) {
            (Err(flat), Err(solid)) => Err(if looks_solid { solid } else { flat }),
            (flat, solid) => Ok(Self(flat.ok(), solid.ok())),
        }
    }
}

impl<Flat, Solid> From<Flat> for Either<Flat, Solid> {
    fn from(flat: Flat) -> Self {
        Self(Some(flat), None)
    }
}

impl<Flat: Value, Solid: FromStr<Err: Into<Fault>>> FromStr for Either<Flat, Solid> {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        Self::of(text, Flat::from_text(text), text.parse().map_err(Into::into))
    }
}

pub enum RuleChoice {
    Known(Either<Rule, VolumeRule>),
    /// The name or the path of a `.rule` file. Where to look for it depends on the source.
    File(String),
}

impl From<Rule> for RuleChoice {
    fn from(rule: Rule) -> Self {
        // The orthogonal rule, for one, is a volume's rule too.
        Self::Known(Either(Some(rule), rule.to_string().parse().ok()))
    }
}

impl Value for RuleChoice {
    fn from_text(text: &str) -> Result<Self> {
        match Either::of(text, Rule::read(text), text.parse()) {
            Err(_) if rules::may_be_found(text) && !text.to_lowercase().starts_with("3d") => {
                Ok(Self::File(text.into()))
            }
            parsed => parsed.map(Self::Known),
        }
    }
}
