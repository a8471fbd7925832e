//! A small picture of all of a board's life, as a list of patterns shows it.

use glam::UVec2;
use image::RgbImage;

use super::BoardShot;
use crate::engine::{Backend, Coverage, Run};
use crate::fault::Result;
use crate::host::at_once;
use crate::model::{BinGrid, Board, Densities, Look, Point, Rect, Size, Space, View, World};

pub fn preview(board: &Board, size: UVec2) -> Result<RgbImage> {
    const LARGEST_CELL: u64 = 9;
    let shot = |life: Option<Rect>| {
        let life = Space::INFINITE.frame(life);
        let least = Size::new(1, u64::from(size.y) / LARGEST_CELL);
        let roomy = life.union(least.centred().shifted(life.middle()));
        let view = View::framing_tiled(board.world.rule.tiling(), roomy, size - 6);
        let look = Look::default().vivid_or(None).under(board.world.rule);
        BoardShot { look, ..BoardShot::new(view.resized(size), Space::INFINITE) }
    };
    if board.tree.is_some() {
        let board = Board { world: World::default(), ..board.clone() };
        let mut run = at_once(Run::start(&Backend::hashlife()?, &board, &[]))?;
        let shot = shot(at_once(run.census())?.bounds);
        return at_once(super::draw_picture(&mut run, &shot));
    }
    let life = board.pattern.bounds();
    let shot = shot(life);
    let bins = BinGrid::under(&shot.view, Point::ORIGIN, life, Coverage::LONGEST_SIDE);
    Ok(super::picture(&shot, &Densities::of(&board.pattern, bins)))
}
