//! Groups of tiles that are stepped together, for a rule that is compiled to a [`Convolution`].
//!
//! Such a rule may look 500 cells away. A table of prefix sums for one tile would then be nearly all margin, so a table
//! is made for a *panel*: the jobs in a square of up to 8×8 tiles. Its margin may cover any number of other tiles.

use glam::{IVec2, UVec2};

use super::{Directory, Job, NO_TILE, Piece, Slot, TILE_SIDE};
use crate::model::logic::Convolution;
use crate::model::{Point, Rect};

pub struct Panel<'a> {
    /// Each job, with the place of its tile's corner in the table.
    pub jobs: Vec<(&'a Job, IVec2)>,
    /// The size of the table, which is the jobs' cells and a margin.
    pub size: UVec2,
    /// The parity of `x + y` at the table's corner.
    pub parity: usize,
    /// Where the table's columns and rows are on the board.
    pub columns: Vec<Piece>,
    pub rows: Vec<Piece>,
    /// The slot for each piece of the rows and of the columns, in reading order.
    pub sources: Vec<Slot>,
}

/// A panel is `1 << level` tiles across: the fewest for which its margin adds under a third to the work.
pub fn panel_level(convolution: &Convolution) -> u32 {
    const HIGHEST: u32 = 3;
    let margin = f64::from(convolution.margin());
    let is_enough = |level: &u32| {
        let in_margin = (1.0 + 2.0 * margin / (TILE_SIDE << level) as f64).powi(2) - 1.0;
        3.0 * in_margin * convolution.table_cost() as f64 <= convolution.cost() as f64
    };
    (0..HIGHEST).find(is_enough).unwrap_or(HIGHEST)
}

impl<'a> Panel<'a> {
    /// The panels of some jobs, which are in the order of their plan.
    pub fn all(directory: &Directory, jobs: &'a [Job], margin: u32) -> Vec<Self> {
        let alike = jobs.chunk_by(|a, b| directory.panel_of(a) == directory.panel_of(b));
        alike.map(|jobs| Self::new(directory, jobs, margin)).collect()
    }

    fn new(directory: &Directory, jobs: &'a [Job], margin: u32) -> Self {
        let corner = |job: &Job| directory.grid().corner(directory.key_of(job));
        let on_board = |job: &Job| {
            let (first, end) = job.part_on_board();
            let cell = |within: IVec2| corner(job) + Point::new(within.x.into(), within.y.into());
            Rect::between(cell(first), cell(end))
        };
        let cells =
            jobs.iter().map(on_board).fold(on_board(&jobs[0]), Rect::union).grown(margin.into());
        let [columns, rows] = directory.grid().pieces(cells);
        let source =
            |column: &Piece, row: &Piece| directory.slot(Point::new(column.tile?, row.tile?));
        let sources =
            rows.iter().flat_map(|row| columns.iter().map(move |column| source(column, row)));
        let placed = |job: &'a Job| {
            let Point { x, y } = corner(job) - cells.corner();
            (job, IVec2::new(x as i32, y as i32))
        };
        Self {
            jobs: jobs.iter().map(placed).collect(),
            size: UVec2::new(cells.width as u32, cells.height as u32),
            parity: ((cells.x ^ cells.y) & 1) as usize,
            sources: sources.map(|slot| slot.unwrap_or(NO_TILE)).collect(),
            columns,
            rows,
        }
    }
}
