//! How a flat board is drawn. The window, posters and films all take one of these.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Palette, Rule};
use crate::{Error, parse};

/// What a pixel's colour shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// The planes in which cells are alive.
    #[default]
    Planes,
    /// How long cells have been unchanged: from white through yellow, red and magenta to blue.
    Age,
    /// Where each plane is changing, other than with period 2.
    Activity,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub palette: Palette,
    /// Whether the user chose the palette, which then overrides a rule's own colours.
    pub keeps_palette: bool,
    /// A rule of several states has colours of its own, and may have icons.
    pub rule: Rule,
    pub shading: Shading,
    /// The generations in which a trail fades away.
    pub trails: u32,
    pub glow: f32,
    /// In photographic stops. It brightens or darkens every density between empty and full.
    pub exposure: f32,
    /// The space around the live cells, as a percentage of the picture's shorter side.
    pub margin: f32,
    /// Whether a soup that is seen from afar keeps its true, dull contrast.
    pub is_flat: bool,
    /// For a living photograph, the density that is drawn as a full channel.
    pub white: Option<f32>,
    /// Whether cells leave a trail whose length in generations grows with the view's width. A
    /// fractal fills out and collapses with each power of two, and would flicker without the trail.
    pub afterglow: bool,
}

impl Look {
    pub const TRAILS: RangeInclusive<u32> = 0..=1000;
    pub const GLOW: RangeInclusive<f32> = 0.0..=1.0;
    pub const EXPOSURE: RangeInclusive<f32> = -4.0..=4.0;
    pub const MARGIN: RangeInclusive<f32> = 0.0..=40.0;

    /// The age that is drawn in the last colour. A newborn cell has age 1.
    pub const OLD: u32 = 128;

    pub fn under(self, rule: Rule) -> Self {
        let own = rule.appearance().filter(|_| !self.keeps_palette);
        let palette = own.map_or(self.palette, |own| self.palette.with_background(own.colours[0]));
        Self { palette, rule, ..self }
    }

    /// The colour of each state, as `0xRRGGBB`.
    pub fn state_colours(&self) -> Vec<u32> {
        match self.rule.appearance() {
            Some(own) if self.keeps_palette => own.colours_in(self.palette),
            Some(own) => own.colours.clone(),
            None => self.palette.colours().into(),
        }
    }

    /// With the `chosen` palette, or else the window's default: vivid, or pure for a photograph.
    pub fn vivid_or(self, chosen: Option<Palette>) -> Self {
        let usual = if self.white.is_some() { Palette::PURE } else { Palette::VIVID };
        Self { palette: chosen.unwrap_or(usual), keeps_palette: chosen.is_some(), ..self }
    }

    /// The generations in which a mark of activity or a trail fades away.
    pub fn persistence(&self) -> u32 {
        self.trails.max(if self.shading == Shading::Activity { 16 } else { 0 })
    }

    /// How many earlier generations a picture depends on.
    pub fn lead_in(&self) -> u32 {
        self.persistence().max(if self.shading == Shading::Age { Self::OLD + 2 } else { 0 })
    }

    pub fn remembers(&self) -> bool {
        self.lead_in() > 0 || self.afterglow
    }

    /// The margin in pixels, for a picture whose shorter side is `side` pixels.
    pub fn margin_within(&self, side: u32) -> u32 {
        (side as f32 * self.margin / 100.0) as u32
    }
}

impl Shading {
    pub(crate) const ALL: [Self; 3] = [Self::Planes, Self::Age, Self::Activity];

    pub(crate) fn name(self) -> &'static str {
        ["planes", "age", "activity"][self as usize]
    }

    /// The name on screen, which avoids "activity": the article that defines Life+ uses that word for a move.
    #[cfg(feature = "window")]
    pub(crate) fn label(self) -> &'static str {
        ["planes", "age", "heat map"][self as usize]
    }
}

impl FromStr for Shading {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        match text.trim().eq_ignore_ascii_case("heat") {
            true => Ok(Self::Activity),
            false => Ok(parse::choose(text, "something to colour by", &Self::ALL, Self::name)?),
        }
    }
}
