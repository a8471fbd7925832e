//! A picture of where two engines disagree.

use glam::UVec2;
use image::{Rgb, RgbImage};

use super::{BoardShot, draw_picture, is_lit, picture};
use crate::engine::{Coverage, Run};
use crate::fault::Result;
use crate::model::{BinGrid, Colour, Densities, Layout, Pattern, Point, Rect, View};

const SIDE: u32 = 1024;

/// One wrong pixel in a million is hard to find, so a square is drawn this many pixels out from the first.
const MARK: u32 = 12;

/// The board, dimmed, with each of the `differences` bright in the planes that differ.
pub async fn mismatch_picture(
    run: &mut Run,
    differences: &Pattern,
    first: Point,
) -> Result<RgbImage> {
    let space = run.world().space;
    let wrong = differences.bounds();
    let shown = run.census().await?.bounds.into_iter().chain(wrong).reduce(Rect::union);
    let shot = BoardShot::new(View::framing(space.frame(shown), UVec2::splat(SIDE)), space).sharp();
    let draw = |cells: &Pattern| {
        let bins = BinGrid::under(&shot.view, first, cells.bounds(), Coverage::LONGEST_SIDE);
        picture(&shot, &Densities::of(cells, Layout::default(), bins))
    };

    let has_colours = run.world().layout().has_colours();
    let differences =
        if has_colours { draw(differences) } else { draw(&differences.painted(Colour::WHITE)) };
    let mut board = draw_picture(run, &shot).await?;
    for (Rgb(levels), &Rgb(wrong)) in board.pixels_mut().zip(differences.pixels()) {
        *levels = if is_lit(wrong) {
            wrong.map(|level| if level > 0 { 255 } else { 0 })
        } else {
            levels.map(|level| level / 4)
        };
    }

    let alone = draw(&[(first, Colour::WHITE)].into_iter().collect());
    let lit = alone.enumerate_pixels().filter(|(_, _, pixel)| is_lit(pixel.0));
    let lit = lit.map(|(x, y, _)| UVec2::new(x, y));
    let (low, high) =
        lit.fold((UVec2::MAX, UVec2::ZERO), |(low, high), at| (low.min(at), high.max(at)));
    for (x, y, pixel) in board.enumerate_pixels_mut() {
        let here = UVec2::new(x, y);
        if low.saturating_sub(here).max(here.saturating_sub(high)).max_element() == MARK {
            *pixel = Rgb([255; 3]);
        }
    }
    Ok(board)
}
