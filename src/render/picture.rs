//! The CPU's twin of `superpose.wgsl`, so that pictures need no adapter.

use glam::UVec2;
use image::RgbImage;
use rayon::prelude::*;

use super::BoardShot;
use super::style::{BEYOND, DIMMEST, GRID, SMALLEST_LETTERED, SMALLEST_RULED, Style, is_inked};
use crate::engine::Run;
use crate::fault::Result;
use crate::model::{Colour, Densities, Plane, Span};

/// Draws a shot of any size. It is counted in pieces, each within any adapter's texture limit.
pub async fn photograph(run: &mut Run, shot: &BoardShot) -> Result<RgbImage> {
    const PIECE: u32 = 1000;
    let size = shot.view.size();
    let mut whole = RgbImage::new(size.x, size.y);
    for y in (0..size.y).step_by(PIECE as usize) {
        for x in (0..size.x).step_by(PIECE as usize) {
            let first = UVec2::new(x, y);
            let view = shot.view.part(first, (size - first).min(UVec2::splat(PIECE)));
            let densities = run.densities(&view).await?;
            let piece = picture(&BoardShot { view, ..*shot }, &densities);
            image::imageops::replace(&mut whole, &piece, x.into(), y.into());
        }
    }
    Ok(whole)
}

pub fn picture(shot: &BoardShot, densities: &Densities) -> RgbImage {
    let size = shot.view.size();
    let [columns, rows] = shot.view.spans(&densities.grid, shot.space.extent());
    let cell_side = shot.view.cell_side();
    let mut picture = RgbImage::new(size.x, size.y);
    let pixel = |columns: Span, rows: Span| {
        if columns.count == 0 || rows.count == 0 {
            return if shot.style == Style::Symbols { [255; 3] } else { BEYOND };
        }
        let density = Plane::ALL.map(|plane| {
            if shot.planes.has(plane) { mean_density(densities, plane, columns, rows) } else { 0 }
        });
        match shot.style {
            Style::Ruled if cell_side >= SMALLEST_RULED && columns.within.min(rows.within) == 0 => {
                GRID
            }
            Style::Colour | Style::Ruled => tone(density),
            Style::Symbols if cell_side >= SMALLEST_LETTERED => {
                let colour = Colour::in_words(density.map(|plane| (plane > 0).into()), 0);
                [if is_inked(colour, [columns.within, rows.within], cell_side) { 0 } else { 255 };
                    3]
            }
            Style::Symbols => [255 - tone(density).into_iter().fold(0, u8::max); 3],
        }
    };
    picture.par_chunks_mut(3 * size.x.max(1) as usize).zip(rows).with_min_len(32).for_each(
        |(line, rows)| {
            for (levels, &columns) in line.as_chunks_mut().0.iter_mut().zip(&columns) {
                *levels = pixel(columns, rows);
            }
        },
    );
    picture
}

fn mean_density(densities: &Densities, plane: Plane, columns: Span, rows: Span) -> u32 {
    let bins = |span: Span| span.first..span.first + span.count;
    let under = bins(rows).flat_map(|y| bins(columns).map(move |x| densities.get(x, y)));
    let sum: u32 = under.map(|density| u32::from(density[plane as usize])).sum();
    sum.div_ceil((columns.count * rows.count) as u32)
}

fn tone(density: [u32; 3]) -> [u8; 3] {
    const RANGE: u32 = 255 - DIMMEST;
    let densest = density.into_iter().fold(1, u32::max);
    let brightness = DIMMEST + (densest * RANGE * RANGE / Densities::FULL).isqrt();
    density.map(|plane| (plane * brightness).div_ceil(densest) as u8)
}
