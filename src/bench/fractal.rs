//! What a frame of a deep fractal costs, against the same picture of a shallow one.

use std::time::{Duration, Instant};

use glam::UVec2;

use super::{Measurement, Outcome};
use crate::device::Wait;
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::Size;
use crate::source::Request;
use crate::study::dive::{Clock, Dive};

pub const FRAME: Size = Size::new(1280, 720);
const SIZE: UVec2 = UVec2::new(FRAME.width as u32, FRAME.height as u32);

/// The log₂ of the cells in a pixel's side: from 8 pixels a cell, out to all of `fractal`.
const SCALES: std::ops::RangeInclusive<i32> = -3..=30;

/// Times the counting of a frame's cells, which is the only part of drawing that depends on the board. Reports the
/// scales with the best, median and worst ratio.
pub fn fractal_frames(rounds: u64) -> Result<Outcome> {
    let [mut small, mut deep] = [Fractal::new("fractal-small")?, Fractal::new("fractal")?];
    let mut figures = Vec::new();
    for scale in SCALES {
        // Beyond the size of `fractal-small`, the picture repeats every three doublings of the scale.
        let alike = if scale > 3 { 1 + (scale - 1) % 3 } else { scale };
        let mut best = [Duration::MAX; 2];
        for _ in 0..rounds {
            best = [best[0].min(small.frame(alike)?), best[1].min(deep.frame(scale)?)];
        }
        figures.push(Measurement {
            name: format!("fractal, 2^{scale} cells a pixel"),
            value: best[1].as_secs_f64(),
            ratio: best[1].div_duration_f64(best[0]),
            relative_to: format!("fractal-small, 2^{alike}"),
        });
    }
    figures.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
    let chosen = [0, figures.len() / 2, figures.len() - 1].map(|place| figures[place].clone());
    Ok(Outcome { figures: [chosen.into(), living_frames(rounds)?].concat(), equal: None })
}

/// Times the stepping and counting of each frame of a living dive through `brooch`, at 30 frames for each doubling of
/// the scale. Reports the median and the 95th percentile.
fn living_frames(rounds: u64) -> Result<Vec<Measurement>> {
    let Fractal { run: still, dive } = Fractal::new("brooch")?;
    let top = dive.top(SIZE, 0);
    let depth = dive.octaves(&top);
    let clock = Clock::new(still.generation(), &dive.view(&top, depth), true);
    let mut best = vec![Duration::MAX; (30.0 * depth) as usize];
    for _ in 0..rounds {
        let mut run = Request::of("brooch").open(&[])?.start(&Backend::hashlife()?).wait()?;
        for (frame, best) in best.iter_mut().enumerate() {
            let octaves = frame as f64 / 30.0;
            let view = dive.view(&top, octaves);
            let began = Instant::now();
            run.run_to(clock.going_down(&view, depth - octaves)).wait()?;
            run.image(&view).wait()?;
            *best = began.elapsed().min(*best);
        }
    }
    best.sort();
    let median = best[best.len() / 2];
    let figure = |(name, time): (&str, Duration)| Measurement {
        name: format!("brooch, living, {name}"),
        value: time.as_secs_f64(),
        ratio: time.div_duration_f64(median),
        relative_to: "brooch, living, median".into(),
    };
    Ok([("median", median), ("95th percentile", best[best.len() * 19 / 20])].map(figure).into())
}

struct Fractal {
    run: Run,
    dive: Dive,
}

impl Fractal {
    fn new(scenario: &str) -> Result<Self> {
        let setup = Request::of(scenario).open(&[])?;
        let mut run = setup.start(&Backend::hashlife()?).wait()?;
        run.step(setup.run_length).wait()?;
        Ok(Self { dive: Dive::plan(&mut run, setup.dive).wait()?, run })
    }

    fn frame(&mut self, scale: i32) -> Result<Duration> {
        let view = self.dive.top(SIZE, 0);
        let view = view.anchored(self.dive.target, (SIZE / 2).as_dvec2(), f64::from(scale).exp2());
        let began = Instant::now();
        self.run.image(&view).wait().map(|_| began.elapsed())
    }
}
