//! A flight from the whole of a figure down to its single cells.

use glam::{DVec2, UVec2};

use crate::engine::Run;
use crate::fault::Result;
use crate::model::{Point, Rect, Size, View};

const PIXELS_A_CELL_AT_THE_BOTTOM: f64 = 12.0;

/// The target comes to the middle of the picture over this many doublings.
const OCTAVES_TO_CENTRE: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dive {
    pub whole: Rect,
    pub target: Point,
}

impl Dive {
    /// To `target` if there is one, and otherwise to where the planes overlap.
    pub async fn plan(run: &mut Run, target: Option<Point>) -> Result<Self> {
        let whole = run.world().space.frame(run.census().await?.bounds);
        let target =
            if let Some(given) = target { given } else { find_overlap(run, whole).await? };
        Ok(Self { whole, target })
    }

    /// How many times the scale doubles on the way down.
    pub fn octaves(&self, size: UVec2) -> f64 {
        (View::framing(self.whole, size).cells_per_pixel() * PIXELS_A_CELL_AT_THE_BOTTOM)
            .log2()
            .max(0.0)
    }

    /// The view after so many doublings. Each is built from the target's own cell, so none drifts.
    pub fn view(&self, size: UVec2, octaves: f64) -> View {
        let top = View::framing(self.whole, size);
        let along = (octaves / OCTAVES_TO_CENTRE.min(self.octaves(size)).max(1e-9)).min(1.0);
        let place = top
            .place_of(self.target)
            .lerp((size / 2).as_dvec2(), along * along * (3.0 - 2.0 * along));
        top.anchored(self.target, place, top.cells_per_pixel() / octaves.exp2())
    }
}

/// Closes in on the bin with the most planes, and among those the one with most colours about it.
async fn find_overlap(run: &mut Run, mut region: Rect) -> Result<Point> {
    const BINS: u32 = 48;
    loop {
        let densities = run.densities(&View::fitted(region, UVec2::splat(BINS))).await?;
        let grid = densities.grid;
        let size = densities.grid.size.as_ivec2();
        let state = |x: i32, y: i32| {
            (0..3).fold(0_u32, |state, plane| {
                state | u32::from(densities.get(x, y)[plane] > 0) << plane
            })
        };
        let score = |&(x, y): &(i32, i32)| {
            let around = (-3..=3).flat_map(|dy| (-3..=3).map(move |dx| (dx, dy)));
            let colours = around.fold(0_u32, |seen, (dx, dy)| seen | 1 << state(x + dx, y + dy));
            let off_centre =
                (DVec2::new(x.into(), y.into()) - size.as_dvec2() / 2.0).length_squared() as i64;
            (state(x, y).count_ones(), colours.count_ones(), -off_centre)
        };
        let (x, y) = (0..size.y)
            .flat_map(|y| (0..size.x).map(move |x| (x, y)))
            .max_by_key(score)
            .unwrap_or_default();
        let corner =
            grid.corner + Point::new(i64::from(x) << grid.level, i64::from(y) << grid.level);
        if grid.level == 0 {
            return Ok(corner);
        }
        let side = 1 << grid.level;
        region = Size::new(7 * side, 7 * side)
            .centred()
            .shifted(Rect::new(corner, Size::new(side, side)).middle());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::{Backend, Simulation};
    use crate::model::{Colour, Plane};
    use crate::render::{BoardShot, is_lit, photograph};
    use crate::testing::*;

    fn at_its_end(name: &str) -> (Simulation, Option<Point>) {
        let setup = open(name).unwrap();
        let mut simulation = start(&Backend::hashlife().unwrap(), &setup.board);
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
            let dive = Dive::plan(&mut simulation.0, target).wait().unwrap();
            for octave in 0..=dive.octaves(size).ceil() as u32 {
                let shot = BoardShot::new(dive.view(size, octave.into()), simulation.world().space);
                let picture = photograph(&mut simulation.0, &shot).wait().unwrap();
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
        let dive = Dive::plan(&mut simulation.0, target).wait().unwrap();
        let view = dive.view(size, dive.octaves(size));
        let picture =
            photograph(&mut simulation.0, &BoardShot::new(view, crate::model::Space::INFINITE))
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
    fn with_no_target_a_dive_finds_where_the_planes_overlap() {
        let (mut simulation, _) = at_its_end("fractal");
        let target = Dive::plan(&mut simulation.0, None).wait().unwrap().target;
        let colour: Colour = simulation.get(target).unwrap();
        assert!(
            Plane::ALL.iter().filter(|&&plane| colour.has(plane)).count() >= 2,
            "{colour} at {target}"
        );
    }
}
