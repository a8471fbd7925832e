//! A volume in an engine.

use std::fmt;

use super::live::{Keeping, blank_array, describe};
use super::{Control, Output, Picture, Source};
use crate::Result;
use crate::device::Wait;
use crate::engine::{EngineKind, Run};
use crate::model::{Colour, Cuboid, Encoding, Extent, Point, Population, Rect, Size, Spot, Volume};

/// A three-dimensional board loaded into an engine. It is to a volume what a
/// [`Simulation`](crate::Simulation) is to a flat board. Cells are `[x, y, z]`, counted from the middle.
///
/// One cell under the orthogonal rule becomes 6 to the power of the ones in its generation:
///
/// ```
/// use lifeplus::{Colour, Control, Source, VolumeSimulation};
///
/// let empty = Source::new("empty").option("size", "32x32x32")?.option("rule", "orthogonal")?;
/// let mut volume = VolumeSimulation::open(&empty, &Control::default())?;
/// volume.set([0, 0, 0], Colour::CYAN)?;
/// volume.step(0b111)?;
/// assert_eq!(volume.population()?.any, 6 * 6 * 6);
/// assert_eq!(volume.get([0, 0, 7])?, Colour::CYAN);
/// # Ok::<(), lifeplus::Error>(())
/// ```
pub struct VolumeSimulation(pub(crate) Run<Volume>, pub(crate) Keeping);

impl VolumeSimulation {
    /// Loads a source that is a volume, or that a `size` with a depth makes one.
    pub fn open(source: &Source, control: &Control) -> Result<Self> {
        let backend = control.backend()?;
        let setup = source.load(std::slice::from_ref(&backend), control)?.into_volume()?;
        Ok(Keeping::start(setup, &backend, control, Self)?)
    }

    /// The engine that is running.
    pub fn engine(&self) -> EngineKind {
        self.0.backend().kind()
    }

    /// The width, height and depth.
    pub fn size(&self) -> [u64; 3] {
        Extent::of(self.0.world().size).0
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.0.generation()
    }

    /// The generations that its scenario is meant to run for, or 0.
    pub fn run_length(&self) -> u64 {
        self.1.run_length
    }

    /// Advances by so many generations. If that is called off, it stays at the last whole one.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        Ok(self.1.step(&mut self.0, generations)?)
    }

    /// Gives a cell a colour, or empties it.
    pub fn set(&mut self, cell: [i64; 3], colour: Colour) -> Result<()> {
        Ok(self.0.set(Spot(cell.into()), colour).wait()?)
    }

    /// The colour of a cell that is on the board.
    pub fn get(&mut self, cell: [i64; 3]) -> Result<Colour> {
        Ok(self.0.get(Spot(cell.into())).wait()?)
    }

    /// How many cells are alive.
    pub fn population(&mut self) -> Result<Population> {
        Ok(self.0.census().wait()?.flat.population)
    }

    /// The least box around them, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Cuboid>> {
        Ok(self.0.census().wait()?.bounds(self.0.world().size))
    }

    /// The volume as it stands, with the moves still to come, to be studied or opened again.
    pub fn source(&mut self) -> Result<Source> {
        Ok(self.1.source(&mut self.0)?)
    }

    /// All the cells, row by row and then layer by layer.
    pub fn array(&mut self, encoding: Encoding) -> Result<Vec<u8>> {
        let size @ [width, height, depth] = self.size();
        let mut bytes = blank_array(encoding, &size)?;
        let cells = self.0.snapshot().wait()?.cells;
        let length = bytes.len() / depth as usize;
        let layer = Rect::new(Point::ORIGIN, Size::new(width, height));
        for (z, bytes) in (0..).zip(bytes.chunks_mut(length)) {
            cells.spread_layer(z, 0).fill_array(encoding, layer, bytes);
        }
        Ok(bytes)
    }

    /// Draws it, which needs an adapter. The output gives only the picture's options, and has no file.
    pub fn picture(&mut self, output: &Output) -> Result<Picture> {
        Ok(self.1.picture(&mut self.0, output)?)
    }

    /// Writes it as it stands. To film a run, use [`run`](crate::run).
    pub fn save(&mut self, output: &Output) -> Result<()> {
        Ok(self.1.save(&mut self.0, output)?)
    }
}

impl fmt::Debug for VolumeSimulation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe("VolumeSimulation", &self.0, out)
    }
}
