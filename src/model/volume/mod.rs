//! Life+ in three dimensions. z counts layers, each of which is like a flat board.

mod rule;
mod solid;

use std::fmt;
use std::str::FromStr;

use glam::{I64Vec3, UVec3};
pub use rule::VolumeRule;
use serde::Serialize;
pub use solid::{Solid, Texel};

use super::geometry::numbers;
use super::moves::split_move;
use super::{Colour, ColourLaw, Population};
use crate::{Error, Result, words};

/// A width, a height and a depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent(pub [u64; 3]);

impl Extent {
    pub const LONGEST_SIDE: u64 = 4096;

    /// With rows rounded up to whole words, one generation of this many takes 2 GiB.
    const MOST_CELLS: u64 = 1 << 32;

    pub fn of(size: UVec3) -> Self {
        Self(size.to_array().map(u64::from))
    }

    /// As the size of a board, if one can be so large.
    pub fn checked(self) -> Result<UVec3> {
        let [width, height, depth] = self.0;
        if self.0.iter().any(|&side| side > Self::LONGEST_SIDE)
            || width.next_multiple_of(32) * height * depth > Self::MOST_CELLS
        {
            let [side, cells] = [Self::LONGEST_SIDE, Self::MOST_CELLS].map(words::grouped);
            return Err(Error::Limit(format!(
                "a volume of {self} is over the limit of {side} cells a side and {cells} in all"
            )));
        }
        Ok(UVec3::from(self.0.map(|side| side as u32)))
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}×{}×{}", self.0[0], self.0[1], self.0[2])
    }
}

impl FromStr for Extent {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides: [i64; 3] = numbers(text, &['x', 'X', '×'], "a size such as 64x48x32")?;
        if sides.iter().any(|&side| side < 1) {
            return Err(Error::input("the width, height and depth must each be at least 1"));
        }
        Ok(Self(sides.map(|side| side as u64)))
    }
}

/// A cell's coordinates, which as on a flat board count from the middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub I64Vec3);

impl Spot {
    /// From a place that counts from the corner of a board of this size.
    pub fn of(place: UVec3, size: UVec3) -> Self {
        Self(place.as_i64vec3() - (size / 2).as_i64vec3())
    }

    pub fn place(self, size: UVec3) -> Result<UVec3> {
        let place = self.0 + (size / 2).as_i64vec3();
        if place.min_element() < 0 || place.cmpge(size.as_i64vec3()).any() {
            let (first, last) = (Self::of(UVec3::ZERO, size), Self::of(size - 1, size));
            return Err(Error::input(format!("{self} is outside the board, {first} to {last}")));
        }
        Ok(place.as_uvec3())
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "({}, {}, {})", self.0.x, self.0.y, self.0.z)
    }
}

impl FromStr for Spot {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        numbers(text, &[','], "a place such as 3,-4,5").map(|at| Self(I64Vec3::from_array(at)))
    }
}

/// Written `12:+red@3,-4,5` or `12:-@3,-4,5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VolumeMove {
    pub generation: u64,
    pub cell: Spot,
    pub colour: Colour,
}

impl FromStr for VolumeMove {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (generation, colour, cell) = split_move(text)?;
        Ok(Self { generation, cell: cell.parse()?, colour })
    }
}

/// Everything but its size that decides what a volume becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VolumeWorld {
    pub rule: VolumeRule,
    pub law: ColourLaw,
    /// Otherwise all six sides absorb.
    pub wraps: bool,
}

impl VolumeWorld {
    pub fn edges(self) -> &'static str {
        if self.wraps { "wrap" } else { "absorb" }
    }

    pub fn describe(self, size: UVec3) -> String {
        format!("{}, {}, {} {}", self.rule, self.law, Extent::of(size), self.edges())
    }

    /// The place next to one along an axis of `length`, unless that is beyond a side.
    pub fn beside(self, at: u32, by: i32, length: u32) -> Option<u32> {
        match self.wraps {
            true => Some((at + length).wrapping_add_signed(by) % length),
            false => at.checked_add_signed(by).filter(|&next| next < length),
        }
    }
}

/// Cells in their world at some generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volume {
    pub world: VolumeWorld,
    pub cells: Solid,
    pub generation: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VolumeCensus {
    pub population: Population,
    /// The least and the greatest place with life, from the corner.
    pub span: Option<[UVec3; 2]>,
}

/// The box around a volume's life, as the user is told of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Cuboid {
    x: i64,
    y: i64,
    z: i64,
    width: u32,
    height: u32,
    depth: u32,
}

impl VolumeCensus {
    /// From the census of each layer in turn, with its cells counted from the corner.
    pub fn of_layers(layers: impl IntoIterator<Item = super::Census>) -> Self {
        let (mut all, mut depths) = (super::Census::default(), None);
        for (z, layer) in (0..).zip(layers).filter(|(_, layer)| layer.bounds.is_some()) {
            (all, depths) =
                (all + layer, Some([depths.map_or(z, |[first, _]: [u32; 2]| first), z]));
        }
        let span = all.bounds.zip(depths).map(|(bounds, [first, last])| {
            [(bounds.corner(), first), (bounds.last(), last)]
                .map(|(at, z)| UVec3::new(at.x as u32, at.y as u32, z))
        });
        Self { population: all.population, span }
    }

    pub fn bounds(&self, size: UVec3) -> Option<Cuboid> {
        let [first, last] = self.span?;
        let ([x, y, z], [width, height, depth]) =
            (Spot::of(first, size).0.to_array(), (last - first + 1).to_array());
        Some(Cuboid { x, y, z, width, height, depth })
    }
}

impl fmt::Display for Cuboid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { x, y, z, width, height, depth } = self;
        write!(out, "{width}×{height}×{depth} at ({x}, {y}, {z})")
    }
}
