//! A flight from the whole of a figure down to its single cells.

mod clock;
mod glider;
mod target;

use std::ops::Range;

use glam::UVec2;

pub use self::clock::Clock;
use crate::engine::Run;
use crate::fault::{Fault, Result};
use crate::model::camera::eased;
use crate::model::{Densities, Point, Rect, Size, Tiling, View};
use crate::source::DiveTarget;

const PIXELS_A_CELL_AT_THE_BOTTOM: f64 = 12.0;

/// A dive to a glider goes on until the view is so many cells across.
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
    /// A place where a fractal repeats is given up for one that has more to show.
    pub async fn plan(run: &mut Run, aim: DiveTarget) -> Result<Self> {
        let aimed = Self::as_aimed(run, aim).await?;
        let DiveTarget::Repeating { .. } = aim else { return Ok(aimed) };
        let sights = target::sights(run, aimed.whole, aimed.target).await?;
        if sights == (3, true) {
            return Ok(aimed);
        }
        let other = Self::as_aimed(run, DiveTarget::Anywhere).await?;
        Ok(if target::sights(run, other.whole, other.target).await? > sights {
            other
        } else {
            aimed
        })
    }

    /// With no aim, a living dive ends on a glider, if there is one near its target.
    pub async fn plan_living(run: &mut Run, aim: DiveTarget) -> Result<Self> {
        let dive = Self::plan(run, aim).await?;
        let glider = match aim {
            DiveTarget::Anywhere => glider::glider_near(run, dive.target).await?,
            _ => None,
        };
        Ok(glider.map_or(dive, |target| Self { target, is_on_glider: true, ..dive }))
    }

    pub async fn as_aimed(run: &mut Run, aim: DiveTarget) -> Result<Self> {
        let life = run.census().await?.bounds;
        let mut whole = run.world().space.frame(life);
        let target = match aim {
            DiveTarget::Cell(cell) | DiveTarget::CellOfFractal(cell) => cell,
            DiveTarget::Repeating { unit, period, within } => {
                target::where_it_repeats(run, within, unit, period).await?
            }
            DiveTarget::Anywhere => {
                let life = life.unwrap_or(whole);
                let patch = target::brightest_patch(run, life).await?;
                whole = patch.map_or(whole, |_| life);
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

    /// The view after so many doublings. Each is built from the target's own cell, so none drifts.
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
            let mut seen = Vec::new();
            for level in [upper + spare, upper + spare - length] {
                let side = u64::from(BINS) << level;
                let view =
                    View::shrunk(Size::new(side, side).centred().shifted(self.target), level);
                seen.push(run.densities(&view).await?);
            }
            if are_alike(&seen[0], &seen[1]) {
                let first = top.cells_per_pixel().log2() - f64::from(upper);
                return Ok(first..first + f64::from(length));
            }
        }
        Err(Fault::input(
            "the picture does not repeat on the way down, so the dive cannot loop; \
             that takes a fractal of many levels",
        ))
    }
}

/// Whether they differ by less than the eye would catch. Two empty pictures do not count.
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
    use crate::Simulation;
    use crate::engine::Backend;
    use crate::model::Plane;
    use crate::render::{BoardShot, draw_picture, is_lit};
    use crate::testing::*;

    fn at_its_end(name: &str) -> (Simulation, DiveTarget) {
        let setup = open(name).unwrap();
        let mut simulation =
            Simulation::of(setup.start(&Backend::hashlife().unwrap()).wait().unwrap());
        simulation.step(setup.run_length).unwrap();
        (simulation, setup.dive)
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
            let (mut simulation, target) = at_its_end(name);
            let dive = Dive::plan(&mut simulation.0.board.run, target).wait().unwrap();
            let top = dive.top(size, 0);
            for octave in 0..=dive.octaves(&top).ceil() as u32 {
                let shot = BoardShot::new(dive.view(&top, octave.into()), simulation.world().space);
                let picture = draw_picture(&mut simulation.0.board.run, &shot).wait().unwrap();
                let lit = picture.pixels().map(|pixel| pixel.0).filter(|&levels| is_lit(levels));
                let hues: BTreeSet<[bool; 3]> =
                    lit.map(|levels| levels.map(|level| level >= 100)).collect();
                assert!(hues.len() >= 3, "{name} has {hues:?} at octave {octave}");
            }
        }
    }

    #[test]
    fn the_bottom_of_the_fractals_dive_is_the_closed_form() {
        let ((mut simulation, target), size) = (at_its_end("fractal"), UVec2::new(480, 360));
        let generation = simulation.generation();
        let shift = i64::from_str_radix(&"100".repeat(13), 2).unwrap();
        assert_eq!(generation, u64::from_str_radix(&"110".repeat(13), 2).unwrap());
        let dive = Dive::plan(&mut simulation.0.board.run, target).wait().unwrap();
        let top = dive.top(size, 0);
        let view = dive.view(&top, dive.octaves(&top));
        let picture = draw_picture(
            &mut simulation.0.board.run,
            &BoardShot::new(view, crate::model::Space::INFINITE),
        )
        .wait()
        .unwrap();
        for (x, y, pixel) in picture.enumerate_pixels() {
            let cell = view.cell_at(DVec2::new(x.into(), y.into()) + 0.5);
            let level = |seed: i64| {
                255 * u8::from(
                    [cell.y, -cell.y].iter().all(|y| is_signed_sum(cell.x - seed + y, generation)),
                )
            };
            assert_eq!(pixel.0, [-shift, 0, shift].map(level), "{cell}");
        }
    }

    #[test]
    fn with_no_target_a_dive_loses_no_plane_on_its_way_down() {
        for entry in
            crate::source::scenario::GALLERY.iter().filter(|entry| entry.toml.contains("[fractal]"))
        {
            let (mut simulation, own) = at_its_end(entry.name);
            // The sampler's planes meet in so few places that only its recipe leads to one.
            let blind = (entry.name != "sampler").then_some(DiveTarget::Anywhere);
            for aim in blind.into_iter().chain([own]) {
                let dive = Dive::plan(&mut simulation.0.board.run, aim).wait().unwrap();
                let top = dive.top(UVec2::new(320, 240), 0);
                for octave in 0..=dive.octaves(&top) as u32 {
                    let seen = simulation
                        .0
                        .board
                        .run
                        .densities(&dive.view(&top, octave.into()))
                        .wait()
                        .unwrap();
                    let shows = |plane: Plane| seen.bins.iter().any(|bin| bin[plane as usize] > 0);
                    assert!(
                        Plane::ALL.into_iter().all(shows),
                        "{} at {octave}, {aim:?}",
                        entry.name
                    );
                }
            }
        }
    }

    #[test]
    fn a_loop_is_a_whole_number_of_periods_and_needs_levels_to_spare() {
        for (name, period) in
            [("fractal", Some(3.0)), ("trefoil", Some(4.0)), ("fractal-small", None)]
        {
            let (mut simulation, aim) = at_its_end(name);
            let dive = Dive::plan(&mut simulation.0.board.run, aim).wait().unwrap();
            let found = dive
                .find_loop(&mut simulation.0.board.run, &dive.top(UVec2::new(640, 480), 0))
                .wait();
            assert_eq!(
                found.ok().map(|octaves| (octaves.end - octaves.start).round()),
                period,
                "{name}"
            );
        }
    }
}
