//! The CPU's twin of `superpose.wgsl`, so that pictures need no adapter.

use glam::UVec2;
use image::{Rgb, RgbImage};

use super::{BEYOND, DIMMEST, Scene};
use crate::Result;
use crate::engine::Simulation;
use crate::model::{Densities, Plane, Span};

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
    RgbImage::from_fn(size.x, size.y, |x, y| {
        let (columns, rows) = (columns[x as usize], rows[y as usize]);
        if columns.count == 0 || rows.count == 0 {
            return Rgb(BEYOND);
        }
        let shown = |plane: Plane| {
            if scene.planes.has(plane) { mean_density(densities, plane, columns, rows) } else { 0 }
        };
        Rgb(tone(Plane::ALL.map(shown)))
    })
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
