//! A thumbnail of all of a board's live cells, for lists of patterns.

use glam::UVec2;
use image::RgbImage;

use super::BoardShot;
use crate::engine::{Backend, Coverage, Run};
use crate::fault::Result;
use crate::host::at_once;
use crate::model::{
    BinGrid, Board, Densities, Layout, Look, Point, Rect, Rule, Size, Space, View, World,
};

pub fn preview(board: &Board, size: UVec2) -> Result<RgbImage> {
    const LARGEST_CELL: u64 = 9;
    let shot = |bounds: Option<Rect>| {
        let bounds = Space::INFINITE.frame(bounds);
        let least = Size::new(1, u64::from(size.y) / LARGEST_CELL);
        let roomy = bounds.union(least.centred().shifted(bounds.middle()));
        let view = View::framing_tiled(board.world.rule.tiling(), roomy, size - 6);
        let look = Look::default().vivid_or(None).under(board.world.rule);
        BoardShot { look, ..BoardShot::new(view.resized(size), Space::INFINITE) }
    };
    if board.tree.is_some() {
        // HashLife does not run every rule, and only the layout matters to a picture.
        let rule = match board.world.layout() {
            Layout::Planes(_) => Rule::CONWAY,
            Layout::States(states) => Rule::read(&format!("//{states}"))?,
        };
        let board = Board { world: World { rule, ..World::default() }, ..board.clone() };
        let mut run = at_once(Run::start(&Backend::hashlife()?, &board, &[]))?;
        let shot = shot(at_once(run.census())?.bounds);
        return at_once(super::draw_picture(&mut run, &shot));
    }
    let bounds = board.pattern.bounds();
    let shot = shot(bounds);
    let bins = BinGrid::under(&shot.view, Point::ORIGIN, bounds, Coverage::LONGEST_SIDE);
    Ok(super::picture(&shot, &Densities::of(&board.pattern, board.world.layout(), bins)))
}
