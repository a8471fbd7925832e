//! Tone mapping, from density to light: the CPU version of `look/tone.wgsl`, and the choice of its parameters.

use glam::{FloatExt, Vec3};

use super::BoardShot;
use super::style::DIMMEST;
use crate::model::{Densities, Density, Grain};

/// A pixel's hue is the planes' proportions. Its brightness rises with the densest of them.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tone {
    /// Densities are multiplied by this, and then `black` is taken off.
    gain: Vec3,
    black: f32,
    /// The brightness of a pixel that has almost no live cells.
    dimmest: f32,
    /// 0 for a square-root curve, which favours sparse cells, and 1 for a linear one.
    straightness: f32,
    /// 1 if each plane is toned by itself, as a photograph's channels are, and otherwise 0.
    is_by_plane: u32,
    padding: f32,
}

impl Tone {
    const PLAIN: Self = Self {
        gain: Vec3::ONE,
        black: 0.0,
        dimmest: DIMMEST as f32 / 255.0,
        straightness: 0.0,
        is_by_plane: 0,
        padding: 0.0,
    };

    /// The tone changes smoothly with the zoom, even where the bins change size.
    pub fn of<Bins>(shot: &BoardShot, densities: &Densities<Bins>) -> Self {
        let cells_per_pixel = shot.view.cells_per_pixel() as f32;
        match densities.grain {
            _ if let Some(white) = shot.look.white.filter(|_| !shot.look.is_flat) => {
                Self { gain: Vec3::splat(white.recip()), is_by_plane: 1, ..Self::PLAIN }
            }
            Grain::Dust { gain, next_gain } => {
                let to_next_level = cells_per_pixel.log2() - densities.grid.level as f32;
                let thinning = (next_gain / gain).powf(to_next_level.clamp(0.0, 1.0));
                Self { gain: gain * thinning, ..Self::PLAIN }
            }
            Grain::Soup { cells, density, deviation, weight } if !shot.look.is_flat => {
                Self::stretching(cells_per_pixel.powi(2), cells, density, deviation, weight)
            }
            _ => Self::PLAIN,
        }
    }

    /// From afar, every pixel of a soup has nearly the mean density. So black is put just below the mean, and white
    /// two standard deviations above it. The effect fades unless a pixel is many cells and the soup many pixels.
    fn stretching(pixel_area: f32, cells: f32, density: f32, deviation: f32, weight: f32) -> Self {
        /// Cells come in clumps, which vary more than single ones would.
        const CLUMP: f32 = 2.0;
        const FULL_STRENGTH_PIXELS: f32 = 128.0 * 128.0;
        let strength = weight
            * (pixel_area.log2() / 4.0).clamp(0.0, 1.0)
            * (cells / pixel_area / FULL_STRENGTH_PIXELS).min(1.0);
        let spread = (deviation.powi(2) + CLUMP * density * (1.0 - density) / pixel_area).sqrt();
        let black = strength * (density - deviation - 0.3 * spread).max(0.0);
        let white = 1.0.lerp((density + 2.0 * spread).min(1.0), strength);
        let gain = (white - black).max(1e-3).recip();
        let dimmest = Self::PLAIN.dimmest.lerp(0.12, strength);
        // A board that is wholly full has no contrast to stretch.
        let black = (black * gain).min(gain - 1.0);
        Self { gain: Vec3::splat(gain), black, dimmest, straightness: strength, ..Self::PLAIN }
    }

    pub fn light(self, density: Vec3) -> Vec3 {
        let stretched = (density * self.gain - self.black).max(density / 1024.0);
        if self.is_by_plane != 0 {
            return stretched.min(Vec3::ONE).map(f32::sqrt);
        }
        let densest = stretched.max_element().max(1e-20);
        let level = densest.min(1.0);
        let curved = level.sqrt().lerp(level, self.straightness);
        stretched * (self.dimmest.lerp(1.0, curved) / densest)
    }
}

pub const FULL: f32 = Densities::FULL as f32;

pub fn planes_of([red, green, blue, _]: Density) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into())
}
