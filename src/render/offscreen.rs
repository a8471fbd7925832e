//! Draws pictures of any size of a running board, on the CPU.

use glam::{IVec2, UVec2};
use image::RgbImage;

use super::BoardShot;
use super::halo::{self, Halo};
use super::memory::{self, Memory};
use super::picture::Painter;
use crate::engine::Run;
use crate::fault::Result;
use crate::host::yield_now;
use crate::model::{BinGrid, Densities, Density, Tiling, View};

/// An engine is asked for at most this many pixels each way at a time, so that the bins fit any adapter.
const PIECE: u32 = 1000;

/// Each thread paints this many rows between yields.
const ROWS_A_THREAD: usize = 64;

/// A larger picture is drawn in bands, and cannot have trails, ages or activity.
pub const MOST_PIXELS_AT_ONCE: u32 = 1 << 25;

/// Draws one picture, with no trails of earlier generations.
pub async fn draw_picture(run: &mut Run, shot: &BoardShot) -> Result<RgbImage> {
    OffscreenRenderer::default().draw_picture(run, shot).await
}

#[derive(Clone, Default)]
pub struct OffscreenRenderer {
    /// A cache of the last densities, with their generation and view. A dive draws many frames from each.
    counted: Option<(u64, View, Densities)>,
    memory: Memory<Vec<Density>>,
}

impl OffscreenRenderer {
    /// Adds this generation to the trails of later pictures.
    pub async fn observe(&mut self, run: &mut Run, shot: &BoardShot) -> Result<()> {
        self.count(run, &shot.view, shot).await.map(drop)
    }

    #[cfg(feature = "window")]
    pub fn into_memory(self) -> Memory<Vec<Density>> {
        self.memory
    }

    pub async fn draw_picture(&mut self, run: &mut Run, shot: &BoardShot) -> Result<RgbImage> {
        let size = shot.view.size();
        let band_height = MOST_PIXELS_AT_ONCE / size.x.max(1);
        let height = if shot.look.remembers() { size.y } else { band_height };
        let height = height.max(1).next_multiple_of(halo::texel_side(size));
        let bands: Vec<(u32, View)> = (0..size.y)
            .step_by(height as usize)
            .map(|top| (top, shot.view.part(UVec2::Y * top, size.with_y(height.min(size.y - top)))))
            .collect();

        let mut halo = None;
        if shot.glows() && !bands.is_empty() {
            let mut light = Vec::new();
            for (_, band) in &bands {
                light.extend(self.count(run, band, shot).await?.gather(band));
            }
            halo = Some(Halo::new(light, size));
        }
        let mut picture = RgbImage::new(size.x, size.y);
        let parts = picture.chunks_mut((3 * size.x as usize * height as usize).max(1));
        for ((top, band), channels) in bands.iter().zip(parts) {
            let painter = self.count(run, band, shot).await?;
            let rows = ROWS_A_THREAD * rayon::current_num_threads();
            let strips = channels.chunks_mut(3 * size.x as usize * rows);
            for (first, strip) in (0..).step_by(rows).zip(strips) {
                yield_now().await;
                let height = (rows as u32).min(band.size().y - first);
                let part = band.part(UVec2::Y * first, size.with_y(height));
                painter.paint(&part, top + first, halo.as_ref(), strip);
            }
        }
        Ok(picture)
    }

    async fn count<'a>(
        &'a mut self,
        run: &mut Run,
        view: &View,
        shot: &'a BoardShot,
    ) -> Result<Painter<'a>> {
        let generation = run.generation();
        let is_valid = |(then, seen, _): &(u64, View, Densities)| {
            *then == generation && seen.level() == view.level() && seen.cells().holds(view.cells())
        };
        let counted = match self.counted.take().filter(is_valid) {
            Some(counted) => counted,
            None => {
                let densities = densities_in_pieces(run, view).await?;
                if shot.remembers() {
                    self.memory.observe(&densities, generation, shot, memory::next_bins);
                }
                (generation, *view, densities)
            }
        };
        Ok(Painter::new(shot, &self.counted.insert(counted).2, self.memory.bins.as_ref()))
    }
}

async fn densities_in_pieces(run: &mut Run, view: &View) -> Result<Densities> {
    let size = view.size();
    // Slanting rows need more bins across.
    let side = if view.tiling() == Tiling::Hexagons { PIECE * 3 / 5 } else { PIECE };
    if size.max_element() <= side {
        return run.densities(view).await;
    }
    let mut whole: Option<Densities> = None;
    let bounds = run.census().await?.bounds.and_then(|bounds| bounds.intersection(view.cells()));
    for y in (0..size.y).step_by(side as usize) {
        for x in (0..size.x).step_by(side as usize) {
            let first = UVec2::new(x, y);
            let part = view.part(first, (size - first).min(UVec2::splat(side)));
            if bounds.is_some_and(|bounds| bounds.intersection(part.cells()).is_some()) {
                let piece = run.densities(&part).await?;
                let whole = whole.get_or_insert_with(|| {
                    let grid =
                        bounds.map_or(piece.grid, |bounds| piece.grid.extended(bounds, u32::MAX));
                    let bins = vec![[0; 4]; grid.size.element_product() as usize];
                    Densities { grid, grain: piece.grain, bins }
                });
                copy_overlap(whole, &piece);
            }
        }
    }
    match whole {
        Some(whole) => Ok(whole),
        None => run.densities(&view.part(UVec2::ZERO, UVec2::ONE)).await,
    }
}

/// Copies the part of `piece` that lies within `whole`.
fn copy_overlap(whole: &mut Densities, piece: &Densities) {
    let size = |grid: BinGrid| grid.size.as_ivec2();
    let corner = memory::offset(piece.grid, whole.grid);
    let start = corner.max(IVec2::ZERO);
    let end = (corner + size(piece.grid)).min(size(whole.grid));
    let length = (end.x - start.x).max(0) as usize;
    for y in (start.y..end.y).filter(|_| length > 0) {
        let from = ((y - corner.y) * size(piece.grid).x + start.x - corner.x) as usize;
        let to = (y * size(whole.grid).x + start.x) as usize;
        whole.bins[to..to + length].copy_from_slice(&piece.bins[from..from + length]);
    }
}
