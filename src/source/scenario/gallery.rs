//! The scenarios that are built into the program.

use super::Summary;
use crate::format::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Article,
    Ideas,
    Fractals,
    Rules,
    Boards,
    Volumes,
    /// Huge boards, which work at any size.
    Huge,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub struct BuiltIn {
    pub name: &'static str,
    pub section: Section,
    pub toml: &'static str,
    /// A PNG.
    pub thumbnail: &'static [u8],
}

macro_rules! scenarios {
    ($($section:ident: $($name:literal),+;)+) => {
        &[$($(BuiltIn {
            name: $name,
            section: Section::$section,
            toml: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/", $name, ".toml")),
            thumbnail: include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/thumbnails/", $name, ".png")),
        }),+),+]
    };
}

/// A scenario's number is its index, so new ones go at the end. A `const` would copy the thumbnails to every use.
pub static GALLERY: &[BuiltIn] = scenarios! {
    Article: "copperhead", "r-pentomino", "fuse", "pi", "b", "flyover", "bolide";
    Ideas: "pulsars", "chessboard", "territories", "mirrors", "reef";
    Boards: "ocean", "kaleidoscope";
    Fractals: "fractal", "fractal-small", "trefoil", "frost";
    Boards: "message";
    Volumes: "glider-4555", "glider-5766", "crossing", "octahedra", "pyramid";
    Ideas: "still-still", "still-oscillator";
    Fractals: "brooch", "tapestry", "lanterns", "temple", "sampler", "kilim";
    Rules: "bosco", "wireworld", "snow", "klein", "star-wars", "medallion";
    Ideas: "overlaps", "motley";
    Huge: "sunset", "mandala", "marble", "rose-window", "lichen", "bloom", "fireworks";
    Rules: "giant-bugs", "triangles";
};

/// Plays when no source is named.
#[cfg(feature = "window")]
pub const FIRST_SHOWN: &str = "kaleidoscope";
/// The fractal studio starts from this.
#[cfg(feature = "window")]
pub const FIRST_FRACTAL: &str = "brooch";

/// By name or by number.
pub fn built_in(wanted: &str) -> Option<BuiltIn> {
    let numbered = wanted.parse().ok().and_then(|number: usize| GALLERY.get(number));
    let named = || GALLERY.iter().find(|entry| entry.name.eq_ignore_ascii_case(wanted));
    numbered.or_else(named).copied()
}

impl BuiltIn {
    pub fn text(self) -> Text {
        Text::new(self.name, self.toml)
    }

    pub fn summary(self) -> crate::fault::Result<Summary> {
        super::summary(self.text().with_plain_blanks())
    }
}
