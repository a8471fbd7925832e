//! Arrays and boards in memory, as sources. Options apply to them as to a file.

use std::sync::Arc;

use glam::UVec3;
use rayon::prelude::*;

use super::{DiveTarget, Opened, Request};
use crate::fault::{Fault, Result};
use crate::format::rle3::VolumeDocument;
use crate::format::{Document, Notes, shown_name};
use crate::model::{
    Board, Encoding, Extent, History, Move, Pattern, Point3, Size, Space, Volume, World,
};
use crate::words;

#[derive(Debug)]
pub struct Given {
    cells: Cells,
    /// From the [`Setup`](super::Setup) that the cells came from, if any.
    pub run_length: u64,
    pub dive: DiveTarget,
    /// Why the cells of an array are not colours, if they are not.
    colours_refused: Option<Fault>,
}

/// The cells, and the moves that are still to be made.
#[derive(Debug)]
enum Cells {
    Flat(Box<Document>, Vec<Move>),
    Volume(Box<VolumeDocument>, Vec<Move<Point3>>, Option<History>),
}

impl From<Cells> for Given {
    fn from(cells: Cells) -> Self {
        Self { cells, run_length: 0, dive: DiveTarget::Anywhere, colours_refused: None }
    }
}

impl Given {
    /// The cells must all be in `tree` or all in `pattern`, as they are from an engine.
    pub fn board(
        Board { world, pattern, tree, generation }: Board,
        notes: Notes,
        moves: Vec<Move>,
    ) -> Self {
        let is_annotated = world.rule.without_history().is_some();
        let tree = tree.map(Arc::unwrap_or_clone);
        let document =
            Document { world, tree, generation, notes, is_annotated, ..Document::default() };
        Cells::Flat(document.with_placed_cells(pattern).into(), moves).into()
    }

    pub fn volume(
        Volume { world, cells, generation, history }: Volume,
        notes: Notes,
        moves: Vec<Move<Point3>>,
    ) -> Self {
        let size = cells.size();
        let document = VolumeDocument {
            rule: Some(Ok(world.rule)),
            law: world.law,
            absorbs: !world.wraps,
            generation,
            notes,
            ..volume_document(size, |z| cells.spread_layer(z, 0))
        };
        Cells::Volume(document.into(), moves, history).into()
    }

    /// A board of just the array's `size`, whose sides absorb.
    pub fn array(encoding: Encoding, size: &[u64], bytes: &[u8]) -> Result<Self> {
        let shape = size.iter().map(u64::to_string).collect::<Vec<String>>().join("×");
        let wanted = size
            .iter()
            .fold(encoding.bytes_a_cell() as u128, |all, &side| all.saturating_mul(side.into()));
        if !(2..=3).contains(&size.len()) || wanted == 0 {
            return Err(Fault::input(format!(
                "the array's size is `{shape}`, but a board has two or three sides, each of at least 1"
            )));
        }
        if wanted != bytes.len() as u128 {
            let [wanted, given] = [wanted, bytes.len() as u128].map(words::grouped);
            return Err(Fault::input(format!(
                "an array of {shape} cells has {wanted} bytes, but this has {given}"
            )));
        }
        let colours_refused = encoding.check(size, bytes).err();
        let read = |rows: &[u8]| Pattern::from_array(encoding, size[0] as usize, rows);
        let two_state = encoding == Encoding::Alive;
        if let &[width, height, depth] = size {
            colours_refused.map_or(Ok(()), Err)?;
            let length = bytes.len() / depth as usize;
            let layer = |z: u32| read(&bytes[z as usize * length..][..length]);
            let document = VolumeDocument {
                two_state,
                ..volume_document(Extent([width, height, depth]).checked()?, layer)
            };
            return Ok(Cells::Volume(document.into(), Vec::new(), None).into());
        }
        let document = Document {
            cells: read(bytes),
            size: Size::new(size[0], size[1]),
            two_state,
            world: World { space: Space::sized(size[0], size[1], "absorb")?, ..World::default() },
            ..Document::default()
        };
        Ok(Self { colours_refused, ..Cells::Flat(document.into(), Vec::new()).into() })
    }
}

/// A document whose layers fill its whole board.
fn volume_document(size: UVec3, layer: impl Fn(u32) -> Pattern + Send + Sync) -> VolumeDocument {
    let extent = Extent::of(size);
    let layers = (0..size.z).into_par_iter().map(layer).collect();
    VolumeDocument {
        layers,
        extent: extent.0,
        board: Some(extent),
        absorbs: true,
        ..VolumeDocument::default()
    }
}

impl Request {
    pub(super) fn open_given(&self, given: &Given) -> Result<Opened> {
        let name = shown_name(&self.source);
        match &given.cells {
            Cells::Flat(document, moves) => {
                if self.overrides.rule.unwrap_or_default().layout().has_colours() {
                    given.colours_refused.clone().map_or(Ok(()), Err)?;
                }
                let colour = self.live_colour();
                let mut document = document.clone();
                if document.two_state {
                    document.cells = document.cells.painted(colour);
                }
                let mut moves = moves.clone();
                let is_plain =
                    self.overrides.rule.is_some_and(|rule| rule.without_history().is_none());
                if document.is_annotated && is_plain {
                    document.drop_annotations(&name, colour)?;
                    moves = moves.iter().map(|planned| planned.unannotated(colour)).collect();
                }
                let mut opened = self.open_document(*document, &name, &name)?;
                if let Opened::Flat(setup) = &mut opened {
                    (setup.run_length, setup.dive) = (given.run_length, given.dive);
                    moves.iter().try_for_each(|&wanted| setup.add_move(wanted))?;
                }
                Ok(opened)
            }
            Cells::Volume(document, moves, history) => {
                let mut setup = self.empty_volume(document, &name)?;
                setup.run_length = given.run_length;
                if self.volume.keeps_history() {
                    setup.board.history.clone_from(history);
                }
                setup.superpose(document, None, self.colour.filter(|_| document.two_state))?;
                moves.iter().try_for_each(|&wanted| setup.add_move(wanted))?;
                Ok(Opened::Volume(setup.into()))
            }
        }
    }
}
