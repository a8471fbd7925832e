//! The CPU's twin of `superpose.wgsl`, so that pictures need no adapter.

use glam::UVec2;
use image::RgbImage;
use rayon::prelude::*;

use super::Scene;
use super::style::{BEYOND, DIMMEST, GRID, SMALLEST_LETTERED, SMALLEST_RULED, Style, is_inked};
use crate::Result;
use crate::engine::Simulation;
use crate::model::{Colour, Densities, Plane, Span};

/// Draws a scene of any size. It is counted in pieces, each within any adapter's texture limit.
pub fn photograph(simulation: &mut Simulation, scene: &Scene) -> Result<RgbImage> {
    const PIECE: u32 = 1000;
    let size = scene.view.size();
    let mut whole = RgbImage::new(size.x, size.y);
    for y in (0..size.y).step_by(PIECE as usize) {
        for x in (0..size.x).step_by(PIECE as usize) {
            let first = UVec2::new(x, y);
            let view = scene.view.part(first, (size - first).min(UVec2::splat(PIECE)));
            let densities = simulation.coverage(&view)?.into_densities()?;
            let piece = picture(&Scene { view, ..*scene }, &densities);
            image::imageops::replace(&mut whole, &piece, x.into(), y.into());
        }
    }
    Ok(whole)
}

pub fn picture(scene: &Scene, densities: &Densities) -> RgbImage {
    let size = scene.view.size();
    let [columns, rows] = scene.view.spans(&densities.grid, scene.space.extent());
    let (cell_side, mut picture) = (scene.view.cell_side(), RgbImage::new(size.x, size.y));
    let pixel = |columns: Span, rows: Span| {
        if columns.count == 0 || rows.count == 0 {
            return if scene.style == Style::Symbols { [255; 3] } else { BEYOND };
        }
        let density = Plane::ALL.map(|plane| {
            if scene.planes.has(plane) { mean_density(densities, plane, columns, rows) } else { 0 }
        });
        match scene.style {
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
