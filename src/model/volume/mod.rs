//! Life+ in three dimensions. z counts layers, each of which is like a flat board.

mod rule;
mod solid;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use glam::{I64Vec3, UVec3};
pub use rule::VolumeRule;
use serde::Serialize;
pub use solid::{Solid, Texel};

use super::geometry::numbers;
use super::{Census, Colour, ColourLaw, Coordinates, Rect};
use crate::fault::{Fault, Result};
use crate::words;

/// A width, a height and a depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent(pub [u64; 3]);

impl Extent {
    pub const LONGEST_SIDE: u64 = 4096;

    /// With rows rounded up to whole words, one generation takes 2 GiB, or in a browser 128 MiB.
    const MOST_CELLS: u64 = if crate::host::IS_PAGE { 1 << 28 } else { 1 << 32 };

    pub fn of(size: UVec3) -> Self {
        Self(size.to_array().map(u64::from))
    }

    pub fn new(sides: [u64; 3]) -> Result<Self> {
        let refusal = || Fault::input("the width, height and depth must each be at least 1");
        sides.iter().all(|&side| side >= 1).then_some(Self(sides)).ok_or_else(refusal)
    }

    /// Converts to the size of a volume, unless that is over a limit or there is too little memory.
    pub fn checked(self) -> Result<UVec3> {
        let [width, height, depth] = self.0;
        if self.0.iter().any(|&side| side > Self::LONGEST_SIDE)
            || width.next_multiple_of(32) * height * depth > Self::MOST_CELLS
        {
            let [side, cells] = [Self::LONGEST_SIDE, Self::MOST_CELLS].map(words::grouped);
            return Err(Fault::limit(format!(
                "a volume of {self} is over the limit of {side} cells a side and {cells} in all"
            )));
        }
        let bytes = width.div_ceil(32) * height * depth * size_of::<Texel>() as u64;
        crate::host::check_memory(bytes.into(), "the volume")?;
        Ok(UVec3::from(self.0.map(|side| side as u32)))
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}×{}×{}", self.0[0], self.0[1], self.0[2])
    }
}

impl FromStr for Extent {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let sides: [i64; 3] = numbers(text, &['x', 'X', '×'], "a size such as 64x48x32")?;
        Self::new(sides.map(|side| side.max(0) as u64))
    }
}

/// A cell's coordinates. They count from the middle of the volume, as on a flat board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point3(pub I64Vec3);

impl Point3 {
    /// Converts a *place*, which counts from the corner of a volume of this size.
    pub fn of(place: UVec3, size: UVec3) -> Self {
        Self(place.as_i64vec3() - (size / 2).as_i64vec3())
    }

    pub fn place(self, size: UVec3) -> Result<UVec3> {
        let place = self.0 + (size / 2).as_i64vec3();
        if place.min_element() < 0 || place.cmpge(size.as_i64vec3()).any() {
            let (first, last) = (Self::of(UVec3::ZERO, size), Self::of(size - 1, size));
            return Err(Fault::input(format!("{self} is outside the board, {first} to {last}")));
        }
        Ok(place.as_uvec3())
    }
}

impl fmt::Display for Point3 {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "({}, {}, {})", self.0.x, self.0.y, self.0.z)
    }
}

impl FromStr for Point3 {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        numbers(text, &[','], "a place such as 3,-4,5").map(|at| Self(I64Vec3::from_array(at)))
    }
}

impl Coordinates for Point3 {
    fn coordinates(self) -> Vec<i64> {
        self.0.to_array().into()
    }
}

/// Everything but its size that decides what a volume becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VolumeWorld {
    pub rule: VolumeRule,
    pub law: ColourLaw,
    /// If false, all six sides absorb.
    pub wraps: bool,
}

impl VolumeWorld {
    pub fn edges(self) -> &'static str {
        if self.wraps { "wrap" } else { "absorb" }
    }

    /// Steps `at` by `by` along an axis of `length`. Returns `None` beyond an absorbing side.
    pub fn beside(self, at: u32, by: i32, length: u32) -> Option<u32> {
        match self.wraps {
            true => Some((at + length).wrapping_add_signed(by) % length),
            false => at.checked_add_signed(by).filter(|&next| next < length),
        }
    }
}

/// All that stays the same while a volume runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VolumeSetting {
    pub size: UVec3,
    /// `None` for a [`History`], which follows no rule.
    pub world: Option<VolumeWorld>,
}

impl fmt::Display for VolumeSetting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(world @ VolumeWorld { rule, law, .. }) = self.world else {
            return out.write_str("a history, a layer for each generation");
        };
        write!(out, "{rule}, {law}, {} {}", Extent::of(self.size), world.edges())
    }
}

/// A flat board's generations, stacked. A volume that has one follows no rule: each of its
/// generations shows one more of these layers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    pub layers: Arc<Solid>,
    /// The generation of the top layer.
    pub first_generation: u64,
}

impl History {
    /// The generation at which the last layer is shown.
    #[cfg(feature = "window")]
    pub fn last_generation(&self) -> u64 {
        self.first_generation.saturating_add(u64::from(self.layers.size().z - 1))
    }
}

/// Cells in their world at some generation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volume {
    pub world: VolumeWorld,
    pub cells: Solid,
    pub generation: u64,
    pub history: Option<History>,
}

impl Volume {
    /// At generation 0.
    pub fn new(world: VolumeWorld, cells: Solid) -> Self {
        Self { world, cells, generation: 0, history: None }
    }

    /// Takes the layers as a history whose top layer is `first_generation`. The layers of later
    /// generations than the volume's own are hidden until it is stepped.
    pub fn into_history(mut self, first_generation: u64) -> Self {
        let layers = Arc::new(self.cells.clone());
        let last_shown = self.generation.saturating_sub(first_generation);
        for z in (0..layers.size().z).filter(|&z| u64::from(z) > last_shown) {
            self.cells.layer_mut(z).fill([0; 4]);
        }
        Self { history: Some(History { layers, first_generation }), ..self }
    }

    /// Gives one colour to the cells that are alive in any of `planes`, and empties the rest.
    pub fn recoloured(self, planes: Colour, colour: Colour) -> Self {
        let history = self.history.map(|history| History {
            layers: Arc::unwrap_or_clone(history.layers).recoloured(planes, colour).into(),
            ..history
        });
        Self { cells: self.cells.recoloured(planes, colour), history, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VolumeCensus {
    /// The whole population, and its bounds as seen from above, counted from the corner.
    pub flat: Census,
    /// The first and the last layer that have live cells.
    pub layers: Option<[u32; 2]>,
}

/// A box of cells in a volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Cuboid {
    /// The first column.
    pub x: i64,
    /// The first row.
    pub y: i64,
    /// The first layer.
    pub z: i64,
    /// The number of columns.
    pub width: u64,
    /// The number of rows.
    pub height: u64,
    /// The number of layers.
    pub depth: u64,
}

impl VolumeCensus {
    /// Combines the population and bounds of each layer in turn, counted from the corner.
    pub fn of_layers(layers: impl IntoIterator<Item = Census>) -> Self {
        let live = (0..).zip(layers).filter(|(_, layer)| layer.bounds.is_some());
        live.fold(Self::default(), |Self { flat, layers }, (z, layer)| Self {
            flat: flat + layer,
            layers: Some([layers.map_or(z, |[first, _]| first), z]),
        })
    }

    pub fn bounds(&self, size: UVec3) -> Option<Cuboid> {
        let (Rect { x, y, width, height }, [first, last]) = self.flat.bounds.zip(self.layers)?;
        let [x, y, z] = Point3::of(UVec3::new(x as u32, y as u32, first), size).0.to_array();
        Some(Cuboid { x, y, z, width, height, depth: u64::from(last - first + 1) })
    }
}

impl fmt::Display for Cuboid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { x, y, z, width, height, depth } = self;
        write!(out, "{width}×{height}×{depth} at ({x}, {y}, {z})")
    }
}
