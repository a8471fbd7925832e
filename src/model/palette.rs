//! The colours in which the planes and their mixtures are drawn.

use std::fmt;
use std::str::FromStr;

use glam::Vec3;

use super::{Colour, Plane};
use crate::Error;

/// A colour for each state, the first of which is the background.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette([u32; 8]);

impl Palette {
    /// Each plane is a channel, so a picture reads back as its board.
    pub const PURE: Self =
        Self([0x000000, 0xff0000, 0x00ff00, 0xffff00, 0x0000ff, 0xff00ff, 0x00ffff, 0xffffff]);

    /// The hues of [`Self::PURE`], at more even brightness.
    pub const VIVID: Self =
        Self([0x08090e, 0xff4252, 0x2fdc74, 0xffd93d, 0x3f86ff, 0xf45cf0, 0x45e6f5, 0xffffff]);

    /// `safe` has Okabe and Ito's colours, which stay apart for colour-blind eyes.
    #[rustfmt::skip]
    pub(crate) const NAMED: [(&str, Self); 9] = [
        ("vivid", Self::VIVID),
        ("pure", Self::PURE),
        ("safe",      Self([0x000000, 0xd55e00, 0x009e73, 0xf0e442, 0x0072b2, 0xcc79a7, 0x56b4e9, 0xffffff])),
        ("ember",     Self([0x0b0506, 0xd9261c, 0xf08a12, 0xffc53d, 0x8a2a9e, 0xff4f7e, 0xff9d7a, 0xfff6dc])),
        ("glacier",   Self([0x030813, 0x7a55f0, 0x14b8a6, 0x9fd8ff, 0x1f66e5, 0xb79cff, 0x4ee0f5, 0xffffff])),
        ("peacock",   Self([0x04080f, 0xe8a020, 0x0fae9a, 0xd6f07a, 0x3349d8, 0xf0628c, 0x3cc8ff, 0xfff8e6])),
        ("dusk",      Self([0x0d0820, 0xff3d7f, 0xffa630, 0xff7a59, 0x4d5bff, 0xc65cff, 0x6fe3e1, 0xfff1f4])),
        ("paper",     Self([0xf8f3e6, 0xe2452f, 0x2c9c6a, 0xd69a12, 0x2a62c4, 0x8c3a9e, 0x11808f, 0x1c1a24])),
        ("porcelain", Self([0xfafbfd, 0xd9a441, 0x8fb8e0, 0x5f9c8f, 0x2f5fc0, 0x6b4e9b, 0x1b3f94, 0x0b1740])),
    ];

    pub(crate) fn colours(self) -> [u32; 8] {
        self.0
    }

    pub(crate) fn with_background(mut self, background: u32) -> Self {
        self.0[0] = background;
        self
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        Self::NAMED.iter().find(|(_, named)| *named == self).map(|(name, _)| *name)
    }

    pub(crate) fn of(self, colour: Colour) -> [u8; 3] {
        let [_, red, green, blue] = self.0[usize::from(colour.state())].to_be_bytes();
        [red, green, blue]
    }

    /// Each state's colour, with channels from 0 to 1.
    pub(crate) fn corners(self) -> [Vec3; 8] {
        self.0.map(unpacked)
    }

    pub(crate) fn is_light(self) -> bool {
        self.corners()[0].element_sum() > 1.5
    }

    /// The background, lightened by `levels` if it is dark, or darkened if it is light.
    pub(crate) fn shade(self, levels: [u8; 3]) -> [u8; 3] {
        let background = self.of(Colour::EMPTY);
        [0, 1, 2].map(|channel| match self.is_light() {
            true => background[channel].saturating_sub(levels[2 - channel]),
            false => background[channel].saturating_add(levels[channel]),
        })
    }

    /// Planes mix as lights do on a dark background, and as inks do on a light one.
    fn mixing(inks: [u32; 3], background: u32) -> Self {
        let is_light = Self([background; 8]).is_light();
        let negative = if is_light { 0 } else { 0xff_ffff };
        let multiplied = |a: u32, b: u32| by_channel(|at| (a >> at & 255) * (b >> at & 255) / 255);
        Self(std::array::from_fn(|state| {
            let planes = Plane::ALL.into_iter().filter(|&plane| state >> plane as usize & 1 == 1);
            let mixed = planes.map(|plane| inks[plane as usize] ^ negative).reduce(multiplied);
            mixed.map_or(background, |mixed| mixed ^ negative)
        }))
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::PURE
    }
}

impl fmt::Display for Palette {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut colours = self.0.map(|colour| format!("#{colour:06x}"));
        colours.rotate_left(1);
        out.write_str(self.name().unwrap_or(&colours.join(",")))
    }
}

impl FromStr for Palette {
    type Err = Error;

    /// A name; or a colour for each plane, or for each live state, and perhaps the background.
    fn from_str(text: &str) -> crate::Result<Self> {
        let is_named = |(name, _): &&(&str, Self)| name.eq_ignore_ascii_case(text.trim());
        if let Some(&(_, named)) = Self::NAMED.iter().find(is_named) {
            return Ok(named);
        }
        let parts = text.split([',', ' ']).filter(|part| !part.is_empty());
        let mut colours: Vec<u32> =
            parts.map(hexadecimal).collect::<Option<_>>().unwrap_or_default();
        colours.extend([3, 7].contains(&colours.len()).then_some(0));
        match colours[..] {
            [red, green, blue, background] => Ok(Self::mixing([red, green, blue], background)),
            [a, b, c, d, e, f, g, background] => Ok(Self([background, a, b, c, d, e, f, g])),
            _ => Err(Error::input(format!(
                "`{text}` is not a palette; choose from {}, or give a colour for each plane and \
                 one for the background, as in ff8800,00ccaa,4466ff,101010",
                Self::NAMED.map(|(name, _)| name).join(", ")
            ))),
        }
    }
}

/// The channels of `0xRRGGBB`, from 0 to 1.
pub fn unpacked(colour: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|at| (colour >> at & 255) as f32)) / 255.0
}

/// Packs a colour from the level of each channel. `level` is given the channel's shift.
fn by_channel(level: impl Fn(u32) -> u32) -> u32 {
    level(0) | level(8) << 8 | level(16) << 16
}

/// As in CSS: `#f80` or `#ff8800`, with or without the `#`.
fn hexadecimal(text: &str) -> Option<u32> {
    let digits = text.strip_prefix('#').unwrap_or(text).chars().map(|digit| digit.to_digit(16));
    let digits: Vec<u32> = digits.collect::<Option<_>>()?;
    match digits.len() {
        3 => Some(digits.iter().fold(0, |colour, digit| (colour << 8) | (17 * digit))),
        6 => Some(digits.iter().fold(0, |colour, digit| colour << 4 | digit)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat3;

    use super::*;

    #[test]
    fn planes_mix_as_lights_on_black_and_as_inks_on_white() {
        assert_eq!("#f00, #0f0, #00F".parse(), Ok(Palette::PURE));
        let inks: Palette = "00ffff,ff00ff,ffff00,fff".parse().unwrap();
        assert_eq!(inks.0, Palette::PURE.0.map(|colour| colour ^ 0xff_ffff));
        assert_eq!(inks.to_string().parse(), Ok(inks));
        for bad in ["", "pink", "f00,0f0", "f00,0f0,00g", "+f00f0,0f0,00f", "é00,0f0,00f"] {
            assert!(bad.parse::<Palette>().unwrap_err().to_string().contains("choose from vivid"));
        }
    }

    #[test]
    fn the_safe_palette_stays_apart_without_red_or_green_cones_where_pure_does_not() {
        // Viénot, Brettel and Mollon's projections of linear light, by columns.
        let protan = [[0.11238, 0.11238, 0.00401], [0.88762, 0.88762, -0.00401], [0.0, 0.0, 1.0]];
        let deutan = [[0.29275, 0.29275, -0.02234], [0.70725, 0.70725, 0.02234], [0.0, 0.0, 1.0]];
        let nearest = |name: &str| {
            let corners = name.parse::<Palette>().unwrap().corners();
            let distances = [protan, deutan].into_iter().flat_map(|eye| {
                let eye = Mat3::from_cols_array_2d(&eye);
                let seen = corners.map(|colour| (eye * colour.powf(2.2)).abs().powf(1.0 / 2.2));
                (0..8).flat_map(move |a| (0..a).map(move |b| seen[a].distance(seen[b])))
            });
            distances.fold(1.0, f32::min)
        };
        assert!(nearest("safe") > 0.14 && nearest("pure") < 0.1, "{}", nearest("safe"));
    }
}
