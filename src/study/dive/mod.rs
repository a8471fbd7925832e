//! A dive: a zoom from the whole of a figure down to its single cells. An *octave* is one doubling of the scale.

mod clock;
mod glider;
mod target;

use std::ops::Range;

use glam::UVec2;

pub use self::clock::Clock;
use crate::engine::Run;
use crate::fault::{Fault, Result};
use crate::model::camera::eased;
use crate::model::{Densities, Point, Rect, Tiling, View};
use crate::source::DiveTarget;

const PIXELS_A_CELL_AT_THE_BOTTOM: f64 = 12.0;

/// A dive to a glider goes on until the view is this many cells across.
const CELLS_AROUND_A_GLIDER: f64 = 44.0;

/// The target comes to the middle of the picture over this many doublings.
const OCTAVES_TO_CENTRE: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dive {
    pub whole: Rect,
    pub target: Point,
    pub tiling: Tiling,
    /// Whether the target is the middle of a glider.
    pub is_on_glider: bool,
}

impl Dive {
    /// Plans a dive to `aim`. A `Repeating` target is replaced if another cell keeps more colours in view.
    pub async fn plan(run: &mut Run, aim: DiveTarget) -> Result<Self> {
        let preferred = Self::as_aimed(run, aim).await?;
        let DiveTarget::Repeating { .. } = aim else { return Ok(preferred) };
        let visibility = target::visibility(run, preferred.whole, preferred.target).await?;
        if visibility == (3, true) {
            return Ok(preferred);
        }
        let other = Self::as_aimed(run, DiveTarget::Anywhere).await?;
        let is_better = target::visibility(run, other.whole, other.target).await? > visibility;
        Ok(if is_better { other } else { preferred })
    }

    /// Plans a living dive. With no stated target, the dive ends on a glider if there is one nearby.
    pub async fn plan_living(run: &mut Run, aim: DiveTarget) -> Result<Self> {
        let dive = Self::plan(run, aim).await?;
        let glider = match aim {
            DiveTarget::Anywhere => glider::glider_near(run, dive.target).await?,
            _ => None,
        };
        Ok(glider.map_or(dive, |target| Self { target, is_on_glider: true, ..dive }))
    }

    pub async fn as_aimed(run: &mut Run, aim: DiveTarget) -> Result<Self> {
        let bounds = run.census().await?.bounds;
        let mut whole = run.world().space.frame(bounds);
        let target = match aim {
            DiveTarget::Cell(cell) | DiveTarget::CellOfFractal(cell) => cell,
            DiveTarget::Repeating { unit, period, within } => {
                target::where_it_repeats(run, within, unit, period).await?
            }
            DiveTarget::Anywhere => {
                let bounds = bounds.unwrap_or(whole);
                let patch = target::brightest_patch(run, bounds).await?;
                whole = patch.map_or(whole, |_| bounds);
                target::where_planes_meet(run, patch.unwrap_or(whole)).await?
            }
        };
        Ok(Self { whole, target, tiling: run.world().rule.tiling(), is_on_glider: false })
    }

    /// The first view, in a picture of this `size`.
    pub fn top(&self, size: UVec2, margin: u32) -> View {
        View::framing_tiled(self.tiling, self.whole, size - 2 * margin).resized(size)
    }

    /// How many times the scale doubles on the way down from the `top`.
    pub fn octaves(&self, top: &View) -> f64 {
        let close = f64::from(top.size().max_element()) / CELLS_AROUND_A_GLIDER;
        let pixels_a_cell =
            PIXELS_A_CELL_AT_THE_BOTTOM.max(if self.is_on_glider { close } else { 0.0 });
        (top.cells_per_pixel() * pixels_a_cell).log2().max(0.0)
    }

    /// The view that is `octaves` below `top`. It is anchored on the target cell, so rounding cannot make it drift.
    pub fn view(&self, top: &View, octaves: f64) -> View {
        let along = (octaves / OCTAVES_TO_CENTRE.min(self.octaves(top)).max(1e-9)).clamp(0.0, 1.0);
        let middle = (top.size() / 2).as_dvec2();
        let place = top.place_of(self.target).lerp(middle, eased(along));
        top.anchored(self.target, place, top.cells_per_pixel() / octaves.exp2())
    }

    /// A stretch of the dive, in octaves, that ends with the picture that it began with. It lies
    /// halfway down, where neither the figure's outline nor single cells can be seen.
    pub async fn find_loop(&self, run: &mut Run, top: &View) -> Result<Range<f64>> {
        const BINS: u32 = 96;
        const LONGEST: u32 = 12;
        let spare = (top.size().max_element() / BINS).max(1).ilog2();
        let room = top.level().saturating_sub(OCTAVES_TO_CENTRE as u32);
        for length in 1..=LONGEST.min(room.saturating_sub(spare)) {
            let upper = (room + length) / 2;
            let sample = upper + spare;
            let wide = target::densities_around(run, self.target, BINS, sample).await?;
            let close = target::densities_around(run, self.target, BINS, sample - length).await?;
            if are_alike(&wide, &close) {
                let first = top.cells_per_pixel().log2() - f64::from(upper);
                return Ok(first..first + f64::from(length));
            }
        }
        Err(Fault::input(
            "the picture does not repeat on the way down, so the dive cannot loop; \
             only a fractal of many levels can",
        ))
    }
}

/// Whether two pictures differ by less than 4%, which the eye misses. Two empty pictures are not alike.
fn are_alike(a: &Densities, b: &Densities) -> bool {
    let pairs = a.bins.as_flattened().iter().zip(b.bins.as_flattened());
    let (apart, total) = pairs.fold((0, 0), |(apart, total): (u64, u64), (&a, &b)| {
        (apart + u64::from(a.abs_diff(b)), total + u64::from(a.max(b)))
    });
    a.grid.size == b.grid.size && 25 * apart < total
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use glam::DVec2;

    use super::*;
    use crate::engine::Backend;
    use crate::model::Plane;
    use crate::render::{BoardShot, draw_picture, is_lit};
    use crate::source::scenario::GALLERY;
    use crate::testing::*;

    /// Runs a scenario to its last generation.
    fn at_its_end(name: &str) -> (Run, DiveTarget) {
        let setup = open(name).unwrap();
        let mut run = setup.start(&Backend::hashlife().unwrap()).wait().unwrap();
        run.step(setup.run_length).wait().unwrap();
        (run, setup.dive)
    }

    /// Whether `sum` is ±2^k summed over the 1 bits k of `generation`.
    fn is_signed_sum(sum: i64, generation: u64) -> bool {
        let twice_the_positive = sum + generation as i64;
        twice_the_positive >= 0
            && twice_the_positive % 2 == 0
            && (twice_the_positive / 2) as u64 & !generation == 0
    }

    #[test]
    fn every_level_of_every_dive_has_several_hues() {
        let size = UVec2::new(240, 180);
        for name in ["fractal", "fractal-small", "trefoil", "frost"] {
            let (mut run, target) = at_its_end(name);
            let dive = Dive::plan(&mut run, target).wait().unwrap();
            let top = dive.top(size, 0);
            for octave in 0..=dive.octaves(&top).ceil() as u32 {
                let shot = BoardShot::new(dive.view(&top, octave.into()), run.world().space);
                let picture = draw_picture(&mut run, &shot).wait().unwrap();
                let lit = picture.pixels().map(|pixel| pixel.0).filter(|&levels| is_lit(levels));
                let hues: BTreeSet<[bool; 3]> =
                    lit.map(|levels| levels.map(|level| level >= 100)).collect();
                assert!(hues.len() >= 3, "{name} has {hues:?} at octave {octave}");
            }
        }
    }

    #[test]
    fn the_bottom_of_the_fractals_dive_is_the_closed_form() {
        let (mut run, target) = at_its_end("fractal");
        let generation = run.generation();
        let shift = i64::from_str_radix(&"100".repeat(13), 2).unwrap();
        assert_eq!(generation, u64::from_str_radix(&"110".repeat(13), 2).unwrap());
        let dive = Dive::plan(&mut run, target).wait().unwrap();
        let top = dive.top(UVec2::new(480, 360), 0);
        let view = dive.view(&top, dive.octaves(&top));
        let shot = BoardShot::new(view, crate::model::Space::INFINITE);
        let picture = draw_picture(&mut run, &shot).wait().unwrap();
        for (x, y, pixel) in picture.enumerate_pixels() {
            let cell = view.cell_at(DVec2::new(x.into(), y.into()) + 0.5);
            let is_alive =
                |x: i64| [x + cell.y, x - cell.y].iter().all(|&sum| is_signed_sum(sum, generation));
            let wanted = [-shift, 0, shift].map(|seed| 255 * u8::from(is_alive(cell.x - seed)));
            assert_eq!(pixel.0, wanted, "{cell}");
        }
    }

    #[test]
    fn with_no_target_a_dive_loses_no_plane_on_its_way_down() {
        for entry in GALLERY.iter().filter(|entry| entry.toml.contains("[fractal]")) {
            let name = entry.name;
            let (mut run, own) = at_its_end(name);
            // The sampler's planes meet in so few places that only its recipe leads to one.
            let anywhere = (name != "sampler").then_some(DiveTarget::Anywhere);
            for aim in anywhere.into_iter().chain([own]) {
                let dive = Dive::plan(&mut run, aim).wait().unwrap();
                let top = dive.top(UVec2::new(320, 240), 0);
                for octave in 0..=dive.octaves(&top) as u32 {
                    let seen = run.densities(&dive.view(&top, octave.into())).wait().unwrap();
                    let shows = |plane: Plane| seen.bins.iter().any(|bin| bin[plane as usize] > 0);
                    assert!(Plane::ALL.into_iter().all(shows), "{name} at {octave}, {aim:?}");
                }
            }
        }
    }

    #[test]
    fn a_loop_is_a_whole_number_of_periods_and_needs_levels_to_spare() {
        let loops = [("fractal", Some(3.0)), ("trefoil", Some(4.0)), ("fractal-small", None)];
        for (name, period) in loops {
            let (mut run, aim) = at_its_end(name);
            let dive = Dive::plan(&mut run, aim).wait().unwrap();
            let found = dive.find_loop(&mut run, &dive.top(UVec2::new(640, 480), 0)).wait();
            let length = found.ok().map(|octaves| (octaves.end - octaves.start).round());
            assert_eq!(length, period, "{name}");
        }
    }
}
