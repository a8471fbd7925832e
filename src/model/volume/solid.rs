//! All the cells of a volume, packed as they are in the GPU's texture.

use std::borrow::Borrow;
use std::fmt;

use glam::UVec3;
use rayon::prelude::*;

use super::{Extent, VolumeCensus};
use crate::model::{BitPlanes, Census, Colour, Pattern, Point, Population, Rect, padded_planes};

/// 32 cells of a row, bit 0 leftmost: a word for each plane, and one that is always zero.
pub type Texel = [u32; 4];

const LAYER_PITCH: i64 = Extent::LONGEST_SIDE as i64;

/// A dense array of cells. Places count from the corner. No bit is set beyond the width.
#[derive(Clone, PartialEq, Eq)]
pub struct Solid {
    size: UVec3,
    texels: Vec<Texel>,
}

impl Solid {
    /// `size` must have come from [`Extent::checked`].
    pub fn empty(size: UVec3) -> Self {
        Self { size, texels: vec![[0; 4]; Self::texels_for(size).element_product() as usize] }
    }

    pub fn texels_for(size: UVec3) -> UVec3 {
        size.with_x(size.x.div_ceil(32))
    }

    pub fn size(&self) -> UVec3 {
        self.size
    }

    /// The texels in one layer.
    pub fn layer_length(&self) -> usize {
        (self.size.x.div_ceil(32) * self.size.y) as usize
    }

    pub fn texels(&self) -> &[Texel] {
        &self.texels
    }

    pub fn texels_mut(&mut self) -> &mut [Texel] {
        &mut self.texels
    }

    pub fn layer(&self, z: u32) -> &[Texel] {
        &self.texels[z as usize * self.layer_length()..][..self.layer_length()]
    }

    pub fn layer_mut(&mut self, z: u32) -> &mut [Texel] {
        let length = self.layer_length();
        &mut self.texels[z as usize * length..][..length]
    }

    pub fn get(&self, place: UVec3) -> Colour {
        Colour::in_words(widened(self.texels[self.index(place)]), place.x % 32)
    }

    pub fn set(&mut self, place: UVec3, colour: Colour) {
        let index = self.index(place);
        Self::paint(&mut self.texels[index], place.x, colour);
    }

    /// Colours the cell of a texel that is in column `x` of the board.
    pub fn paint(texel: &mut Texel, x: u32, colour: Colour) {
        let bit = 1 << (x % 32);
        for (word, painted) in texel.iter_mut().zip(colour.words(bit.into())) {
            *word = *word & !bit | painted as u32;
        }
    }

    /// The texels of a layer that have live cells, each with the place of its first cell.
    fn occupied(&self, z: u32) -> impl Iterator<Item = (UVec3, Texel)> {
        let across = self.size.x.div_ceil(32);
        let texels = (0..).zip(self.layer(z)).filter(|(_, texel)| **texel != [0; 4]);
        texels
            .map(move |(index, &texel)| (UVec3::new(index % across * 32, index / across, z), texel))
    }

    /// The live cells of a layer, in reading order.
    pub fn cells_in(&self, z: u32) -> impl Iterator<Item = (UVec3, Colour)> {
        self.occupied(z).flat_map(|(first, texel)| {
            let cell = move |x: u32| (first + UVec3::X * x, Colour::in_words(widened(texel), x));
            (0..32).map(cell).filter(|(_, colour)| colour.is_alive())
        })
    }

    pub fn cells(&self) -> impl Iterator<Item = (UVec3, Colour)> {
        (0..self.size.z).flat_map(|z| self.cells_in(z))
    }

    /// Adds to each layer z the pattern `layer(z)`, leaving out anything beyond the sides.
    pub fn superpose<P: Borrow<Pattern>>(&mut self, layer: impl Fn(u32) -> Option<P> + Sync) {
        let size = self.size;
        let length = self.layer_length();
        self.texels.par_chunks_mut(length).enumerate().for_each(|(z, texels)| {
            let Some(pattern) = layer(z as u32).filter(|cells| !cells.borrow().is_empty()) else {
                return;
            };
            for (y, row) in (0..).zip(texels.chunks_mut(size.x.div_ceil(32) as usize)) {
                for (x, texel) in (0..size.x).step_by(32).zip(row) {
                    let inside = u32::MAX >> 32_u32.saturating_sub(size.x - x);
                    let words = pattern.borrow().words_at(Point::new(x.into(), y));
                    for (word, added) in texel.iter_mut().zip(words) {
                        *word |= added as u32 & inside;
                    }
                }
            }
        });
    }

    /// Where a cell is when the layers are *spread out* on the flat plane, one below another. So
    /// a [`Pattern`] can hold any part of a volume, in the same reading order.
    pub fn spread(place: UVec3) -> Point {
        Point::new(place.x.into(), i64::from(place.y) + i64::from(place.z) * LAYER_PITCH)
    }

    pub fn unspread(Point { x, y }: Point) -> UVec3 {
        UVec3::new(x as u32, (y % LAYER_PITCH) as u32, (y / LAYER_PITCH) as u32)
    }

    /// The cells of layer `z`, spread out as if they were layer `at`.
    pub fn spread_layer(&self, z: u32, at: u32) -> Pattern {
        let mut pattern = Pattern::default();
        for (first, texel) in self.occupied(z) {
            pattern.superpose_words(Self::spread(first.with_z(at)), widened(texel));
        }
        pattern
    }

    /// Gives one colour to the cells that are alive in any of `planes`, and empties the rest.
    pub fn recoloured(mut self, planes: Colour, colour: Colour) -> Self {
        for texel in &mut self.texels {
            let [red, green, blue, ..] = colour.words(planes.alive_in(widened(*texel)));
            *texel = [red as u32, green as u32, blue as u32, 0];
        }
        self
    }

    /// A quarter the size each way. A cell has every plane that any of its 4×4×4 cells has.
    pub fn coarsened(&self) -> Self {
        let mut coarse = Self::empty(self.size.map(|side| side.div_ceil(4)));
        self.cells()
            .for_each(|(place, colour)| coarse.set(place / 4, coarse.get(place / 4) | colour));
        coarse
    }

    pub fn census(&self) -> VolumeCensus {
        let of_texel = |(UVec3 { x, y, .. }, [red, green, blue, _]): (UVec3, Texel)| {
            let any = red | green | blue;
            let bounds = (any != 0).then(|| {
                let corner = Point::new((x + any.trailing_zeros()).into(), y.into());
                Rect::between(corner, Point::new((x + any.ilog2() + 1).into(), (y + 1).into()))
            });
            let population = Population::from_counts([red, green, blue, any].map(u32::count_ones));
            Census { population, bounds }
        };
        let of_layer = |z: u32| self.occupied(z).map(of_texel).sum();
        let layers: Vec<Census> = (0..self.size.z).into_par_iter().map(of_layer).collect();
        VolumeCensus::of_layers(layers)
    }

    fn index(&self, place: UVec3) -> usize {
        place.z as usize * self.layer_length()
            + (place.y * self.size.x.div_ceil(32) + place.x / 32) as usize
    }
}

fn widened([red, green, blue, _]: Texel) -> BitPlanes<u64> {
    padded_planes(&[red, green, blue].map(u64::from))
}

impl fmt::Debug for Solid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Solid({}, {:?})", Extent::of(self.size), self.census())
    }
}
