//! What trails, ages and activity need to know of earlier generations.
//!
//! A memory has a bin for each bin of the view, with an age, and in each plane a *warmth*: a brightness that fades.
//! Each new coverage makes a new memory from the last. For trails, live cells add warmth; for activity, change
//! does. Change is measured against the last coverage from an even number of generations ago, so blinkers have
//! none. The memory is of bins and not pixels, so that trails stay in place while the view moves.

use glam::{IVec2, UVec2, Vec3};
use rayon::prelude::*;

use super::BoardShot;
use super::tone::{FULL, Tone, planes_of};
use crate::engine::Coverage;
use crate::model::{BinGrid, Densities, Density, Grain, Look, Point, Rect, Shading, View};

/// An offset that leads outside any grid.
const NOWHERE: IVec2 = IVec2::splat(1 << 28);

/// An afterglow starts nearly as bright as the cells that leave it, so that a fractal's collapse does not flash.
const AFTERGLOW_WARMTH: f32 = 1.4;

/// Mirrors `Recall` in `remember.wgsl`. The offsets lead from a bin of the new memory.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Recall {
    pub to_now: IVec2,
    pub to_before: IVec2,
    /// The last memory may be of another zoom. A bin is shifted up, offset, and shifted down.
    pub to_past: IVec2,
    pub past_shifts: UVec2,
    /// The start and end of the bins that were in view before. Any of them outside the earlier grid were empty.
    /// Nothing is known of other bins, which are taken not to have changed.
    pub known: [IVec2; 2],
    pub tone: Tone,
    /// The share of the last warmth that is left.
    pub kept: f32,
    pub elapsed: u32,
    /// Zero unless the shading is by activity.
    pub change_gain: f32,
    /// The warmth of live cells, as a multiple of their light.
    pub warmth: f32,
}

#[derive(Clone)]
pub struct Memory<Bins> {
    generation: u64,
    shading: Shading,
    /// The last coverage of an even generation, and of an odd one, with the cells then in view.
    seen: [Option<(Densities<Bins>, Rect)>; 2],
    pub bins: Option<Densities<Bins>>,
}

impl<Bins> Default for Memory<Bins> {
    fn default() -> Self {
        Self { generation: 0, shading: Shading::Planes, seen: [None, None], bins: None }
    }
}

impl<Bins: Clone> Memory<Bins> {
    /// Whether this memory can be used for `look`.
    pub fn suits(&self, look: &Look) -> bool {
        self.bins.is_some() && self.shading == look.shading
    }

    #[cfg(feature = "window")]
    pub fn contents(&self) -> impl Iterator<Item = &Densities<Bins>> {
        self.seen.iter().flatten().map(|(densities, _)| densities).chain(&self.bins)
    }

    /// The same memory with its bins held in another way, as when they are uploaded.
    #[cfg(feature = "window")]
    pub fn map<New>(self, convert: impl Fn(Densities<Bins>) -> Densities<New>) -> Memory<New> {
        let seen = self.seen.map(|seen| seen.map(|(densities, cells)| (convert(densities), cells)));
        let bins = self.bins.map(convert);
        Memory { generation: self.generation, shading: self.shading, seen, bins }
    }

    /// Adds a generation's coverage. `next_bins` makes the new memory's bins, of the given size, from the coverage
    /// now, the last coverage of the same parity, and the old memory.
    pub fn observe(
        &mut self,
        now: &Densities<Bins>,
        generation: u64,
        shot: &BoardShot,
        next_bins: impl FnOnce(&Recall, UVec2, [&Densities<Bins>; 3]) -> Bins,
    ) {
        let look = &shot.look;
        if generation < self.generation || !self.suits(look) {
            *self = Self { generation, shading: look.shading, ..Self::default() };
        }
        let elapsed = (generation - self.generation).min(u16::MAX.into()) as u32;
        let parity = (generation % 2) as usize;
        let past = self.bins.as_ref();
        let before = self.seen[parity].as_ref().filter(|(then, _)| lines_up(then.grid, now.grid));

        // Trails reach beyond the box around the live cells.
        let nearby = shot.view.resized(shot.view.size() + shot.view.size() / 4).cells();
        let trail_cells = past.and_then(|past| past.grid.cells().intersection(nearby));
        let grid =
            trail_cells.map_or(now.grid, |cells| now.grid.extended(cells, Coverage::LONGEST_SIDE));

        let past = past.filter(|past| past.grid.level.abs_diff(grid.level) <= 8);
        let past_level = past.map_or(grid.level, |past| past.grid.level);
        let finer = past_level.min(grid.level);
        let bin_of = |corner: Point| offset(BinGrid { corner, ..grid }, grid);
        let known = before.map(|(_, cells)| [bin_of(cells.corner()), bin_of(cells.last()) + 1]);
        let before = before.map(|(densities, _)| densities);
        let uniform = Recall {
            known: known.unwrap_or_default(),
            to_now: offset(grid, now.grid),
            to_before: before.map_or(NOWHERE, |before| offset(grid, before.grid)),
            to_past: past.map_or(NOWHERE, |past| offset(grid, past.grid)),
            past_shifts: UVec2::new(grid.level - finer, past_level - finer),
            tone: Tone::of(shot, now),
            kept: match look.afterglow {
                true => afterglow_kept(&shot.view, generation - self.generation),
                false => kept(look.persistence(), elapsed),
            },
            elapsed,
            // A busy bin's count changes by about its side.
            change_gain: match look.shading {
                Shading::Activity => (grid.level as f32).exp2(),
                _ => 0.0,
            },
            warmth: if look.afterglow { AFTERGLOW_WARMTH } else { 1.0 },
        };
        let sources = [Some(now), before, past].map(|source| source.unwrap_or(now));
        let bins = next_bins(&uniform, grid.size, sources);
        self.bins = Some(Densities { grid, grain: Grain::Plain, bins });
        self.seen[parity] = Some((now.clone(), shot.view.cells()));
        self.generation = generation;
    }
}

/// The share of a trail that is left after `elapsed` generations. However far apart frames are, it lasts a few.
fn kept(persistence: u32, elapsed: u32) -> f32 {
    const LEFT_AT_THE_END: f32 = 1.0 / 32.0;
    match persistence {
        0 => 0.0,
        _ => LEFT_AT_THE_END.powf(elapsed.min(persistence.div_ceil(6)) as f32 / persistence as f32),
    }
}

/// An afterglow falls to 1/e in the time that light, at a cell a generation, takes to cross a fortieth of the view.
fn afterglow_kept(view: &View, elapsed: u64) -> f32 {
    (-40.0 * elapsed as f64 / view.cells_across()).exp() as f32
}

fn lines_up(a: BinGrid, b: BinGrid) -> bool {
    let apart = a.corner - b.corner;
    a.level == b.level && (apart.x | apart.y).trailing_zeros() >= a.level
}

/// Where the first bin of `from` is in `to`, counted in the smaller of their bins.
pub fn offset(from: BinGrid, to: BinGrid) -> IVec2 {
    let apart = from.corner - to.corner;
    let bins = |cells: i64| (cells >> from.level.min(to.level)).clamp(-1 << 28, 1 << 28) as i32;
    IVec2::new(bins(apart.x), bins(apart.y))
}

/// The CPU version of `remember.wgsl`.
pub fn next_bins(recall: &Recall, size: UVec2, sources: [&Densities; 3]) -> Vec<Density> {
    let [now, before, past] = sources;
    let remember = |index: u32| {
        let bin = UVec2::new(index % size.x, index / size.x).as_ivec2();
        let density = now.bin(bin + recall.to_now).unwrap_or_default();
        let was_seen = bin.cmpge(recall.known[0]).all() && bin.cmplt(recall.known[1]).all();
        let earlier =
            before.bin(bin + recall.to_before).unwrap_or(if was_seen { [0; 4] } else { density });
        let place = ((bin << recall.past_shifts.x) + recall.to_past) >> recall.past_shifts.y;
        let last = past.bin(place).unwrap_or_default();

        let planes = planes_of(density) / FULL;
        let change_of_state =
            (f32::from(density[3].abs_diff(earlier[3])) / Densities::ONE_STATE as f32).min(1.0);
        let change = (planes - planes_of(earlier) / FULL).abs().max(planes * change_of_state);
        let fresh = match recall.change_gain > 0.0 {
            true => (change * recall.change_gain).min(Vec3::ONE).map(f32::sqrt),
            false => recall.tone.light(planes),
        };
        let warmth = (fresh * FULL * recall.warmth).max(planes_of(last) * recall.kept).as_u16vec3();
        let age = match u32::from(last[3]) {
            _ if planes == Vec3::ZERO => 0,
            age @ 1.. if change == Vec3::ZERO => (age + recall.elapsed).min(Look::OLD),
            _ => 1,
        };
        warmth.extend(age as u16).to_array()
    };
    (0..size.element_product()).into_par_iter().with_min_len(1 << 12).map(remember).collect()
}
