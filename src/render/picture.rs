//! The CPU version of `look/light.wgsl` and `superpose.wgsl`, so that pictures need no adapter.

use glam::{IVec2, UVec2, Vec3, Vec4};
use image::RgbImage;
use rayon::prelude::*;

use super::halo::{self, Halo};
use super::style::{BEYOND, GRID, RESTING, SMALLEST_LETTERED, Style, TRAIL, is_inked};
use super::tints::Tints;
use super::tone::{FULL, Tone, planes_of};
use super::{BoardShot, memory};
use crate::model::{Colour, Densities, Look, Shading, Span, View};

/// Draws densities with no trails and no glow.
pub fn picture(shot: &BoardShot, densities: &Densities) -> RgbImage {
    let size = shot.view.size();
    let mut picture = RgbImage::new(size.x, size.y);
    Painter::new(shot, densities, None).paint(&shot.view, 0, None, &mut picture);
    picture
}

/// Interpolates trilinearly in a palette, whose eight colours are the corners of a cube.
pub fn in_palette(corners: &[Vec3; 8], light: Vec3) -> Vec3 {
    let edge = |state: usize| corners[state].lerp(corners[state + 1], light.x);
    edge(0).lerp(edge(2), light.y).lerp(edge(4).lerp(edge(6), light.y), light.z)
}

pub fn levels(colour: Vec3) -> [u8; 3] {
    colour.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
}

/// Draws the bands of one shot.
pub struct Painter<'a> {
    shot: &'a BoardShot,
    tone: Tone,
    planes: Vec4,
    densities: &'a Densities,
    /// The memory, and the offset from a bin of `densities` to the same bin in it.
    memory: Option<(&'a Densities, IVec2)>,
}

impl<'a> Painter<'a> {
    pub fn new(shot: &'a BoardShot, densities: &'a Densities, past: Option<&'a Densities>) -> Self {
        Self {
            shot,
            tone: Tone::of(shot, densities),
            planes: shot.plane_weights().extend(1.0),
            densities,
            memory: past.map(|past| (past, memory::offset(densities.grid, past.grid))),
        }
    }

    /// Downsamples the light of a band, for the halo.
    pub fn gather(&self, band: &View) -> Vec<Vec3> {
        let side = halo::texel_side(self.shot.view.size());
        let footprints = &self.shot.halo_footprints(band, side, &self.densities.grid);
        let size = band.coarsened(side).size();
        let light = |texel: UVec2| {
            let ([columns, rows], _) = footprints.under(texel, false);
            self.light(columns, rows)
        };
        let line = |y: u32| (0..size.x).map(move |x| light(UVec2::new(x, y)));
        (0..size.y).into_par_iter().flat_map_iter(line).collect()
    }

    /// Paints a band that starts `top` rows down the shot.
    pub fn paint(&self, band: &View, top: u32, halo: Option<&Halo>, channels: &mut [u8]) {
        let BoardShot { look, style, view, .. } = self.shot;
        let footprints = self.shot.footprints(band, &self.densities.grid);
        let corners = look.palette.corners();
        let [beyond, grid] = [BEYOND, GRID].map(|shade| look.palette.shade(shade));
        let line = Vec3::from(grid.map(f32::from)) / 255.0 - corners[0];
        let exposure = look.exposure.exp2();
        let is_ruled = self.shot.is_ruled();
        let line = line * f32::from(is_ruled);
        let cell_side = view.cell_side();
        let tints = Tints::of(self.shot);
        let shade = |pixel: UVec2| {
            let ([columns, rows], inside) = footprints.under(pixel, is_ruled);
            if columns.count == 0 || rows.count == 0 {
                return if *style == Style::Symbols { [255; 3] } else { beyond };
            }
            let mut light = self.light(columns, rows) * inside;
            if *style == Style::Symbols {
                let [.., state] =
                    self.densities.bin(IVec2::new(columns.first, rows.first)).unwrap_or_default();
                let symbol = match tints {
                    Some(_) => (u32::from(state) / Densities::ONE_STATE).min(7),
                    None => light.cmpgt(Vec3::ZERO).bitmask(),
                };
                return printed(
                    light,
                    Colour::from_state(symbol as u8),
                    [columns.within, rows.within],
                    cell_side,
                );
            }
            if let Some(around) = halo.map(|halo| halo.around(pixel + UVec2::Y * top)) {
                let room = 1.0 - light.max_element();
                light += around * (look.glow * room / (around.max_element() + halo::KNEE));
            }
            light *= exposure / (1.0 + (exposure - 1.0) * light.max_element());
            let colour = match &tints {
                Some(_) if light == Vec3::ZERO => corners[0],
                Some(tints) => corners[0].lerp(
                    tints.under(self.densities, [columns, rows], cell_side),
                    light.max_element(),
                ),
                None => in_palette(&corners, light),
            };
            levels(colour + line * (1.0 - inside))
        };
        let lines = channels.par_chunks_mut(3 * band.size().x.max(1) as usize).enumerate();
        lines.with_min_len(32).for_each(|(y, line)| {
            for (x, levels) in (0..).zip(line.as_chunks_mut().0) {
                *levels = shade(UVec2::new(x, y as u32));
            }
        });
    }

    #[inline]
    fn light(&self, columns: Span, rows: Span) -> Vec3 {
        let (sum, occupied) = self.add_up(self.densities, IVec2::ZERO, columns, rows);
        let covered = occupied.clamp(1e-6, 1.0);
        let total = |span: Span| span.bins().map(|(_, weight)| weight).sum::<f32>().max(1.0);
        let light = match occupied > 0.0 {
            true => {
                let density = sum.truncate() / (FULL * total(columns) * total(rows) * covered);
                self.tone.light(density) * covered.sqrt()
            }
            false => Vec3::ZERO,
        };
        let Some((memory, offset)) = self.memory else { return light };
        let (past, warmed) = self.add_up(memory, offset, columns, rows);
        let warmth = past.truncate() / (FULL * warmed.max(1.0));
        match self.shot.look.shading {
            Shading::Activity => warmth.max(RESTING * light),
            Shading::Age => {
                let aged = light.max_element() * of_age(past.w / occupied.max(1e-6));
                aged + Vec3::Z * (TRAIL * warmth.max_element() * (1.0 - covered))
            }
            Shading::Planes => light.max(TRAIL * warmth * (1.0 - light.max_element())),
        }
    }

    /// The sum of the bins under a pixel, and the weight of those that are not empty.
    #[inline]
    fn add_up(&self, bins: &Densities, offset: IVec2, columns: Span, rows: Span) -> (Vec4, f32) {
        let mut sum = (Vec4::ZERO, 0.0);
        for (y, height) in rows.bins() {
            for (x, width) in columns.bins() {
                let bin = bins.bin(IVec2::new(x, y) + offset).unwrap_or_default();
                if bin == [0; 4] {
                    continue;
                }
                let shown = planes_of(bin).extend(bin[3].into()) * self.planes;
                if shown.truncate() != Vec3::ZERO {
                    sum = (sum.0 + width * height * shown, sum.1 + width * height);
                }
            }
        }
        sum
    }
}

fn of_age(age: f32) -> Vec3 {
    let along = 4.0 * age.max(1.0).log2() / (Look::OLD as f32).log2();
    Vec3::new(4.0 - along, 2.0 - along, (along - 1.5).abs() - 0.5).clamp(Vec3::ZERO, Vec3::ONE)
}

fn printed(light: Vec3, colour: Colour, within: [i32; 2], cell_side: u32) -> [u8; 3] {
    if cell_side < SMALLEST_LETTERED {
        return levels(Vec3::splat(1.0 - light.max_element()));
    }
    [if is_inked(colour, within, cell_side) { 0 } else { 255 }; 3]
}
