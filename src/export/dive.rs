//! Films a dive: a zoom from the whole board down to single cells, measured in octaves (halvings of the view). A
//! still dive shows one generation. In a living dive the board runs as the camera zooms.

use std::ops::Range;

use super::camera_film::CameraFilm;
use super::{Export, Kind, Origin, OutputFile, Progress, Subject, Timing};
use crate::engine::Run;
use crate::fault::{Fault, Result};
use crate::format::Staged;
use crate::model::{Look, Shading, View};
use crate::source::DiveTarget;
use crate::study::dive::{Clock, Dive};

/// The share of a dive's time that is spent speeding up, and again slowing down.
const RAMP: f64 = 0.12;

/// The least default length of a living dive, in seconds.
const SHORTEST_LIVING: f64 = 12.0;

/// A fractal's afterglow is built up from views over this many octaves before the first frame.
const WARM_UP_OCTAVES: f64 = 3.0;
const SAMPLES_AN_OCTAVE: f64 = 30.0;

struct CameraPath {
    dive: Dive,
    top: View,
    octaves: Range<f64>,
    frames: u64,
    seconds: f64,
    is_loop: bool,
    is_upwards: bool,
}

/// Starts from the requested region, or else the whole board. `run` is not stepped: a living dive starts a run of
/// its own from `origin`.
pub async fn film(
    export: &Export,
    file @ &(kind, _): &OutputFile,
    run: &mut Run,
    dive_target: DiveTarget,
    origin: Option<&Origin<'_>>,
    progress: Progress<'_>,
) -> Result<Staged> {
    let options = export.options;
    let is_fractal = dive_target.is_in_fractal();
    let look = Look {
        trails: 0,
        shading: Shading::Planes,
        afterglow: options.is_live && is_fractal,
        ..options.look.under(run.world().rule)
    };
    let mut path = CameraPath::plan(export, kind, run, dive_target).await?;
    // A reversed dive is filmed upwards, so its frames need not be spooled.
    let timing = Timing { reverse: false, ..options.timing };
    let mut film = CameraFilm::begin(export, file, look, timing, path.frames, progress)?;
    let Some(origin) = origin.filter(|_| options.is_live) else {
        for frame in 0..path.frames {
            if film.run_to(run, 0).await?.is_break() {
                break;
            }
            film.add(run, path.frame(frame).0, "").await?;
        }
        return film.finish();
    };

    let mut clock = path.clock(run.generation(), is_fractal);
    if !path.is_upwards && !is_fractal {
        // If too few generations have passed to fill the dive, it ends later, on a target chosen at that
        // generation.
        let lag = clock.lag(&path.top, path.seconds);
        let bottom = origin.setup.board.generation.saturating_add(lag);
        if bottom > clock.bottom {
            let mut ahead = origin.start_until(bottom).await?;
            _ = film.run_to(&mut ahead, bottom).await?;
            let Dive { target, is_on_glider, .. } =
                Dive::plan_living(&mut ahead, dive_target).await?;
            path.dive = Dive { target, is_on_glider, ..path.dive };
            path.octaves.end = path.dive.octaves(&path.top);
            clock = path.clock(bottom, is_fractal);
        }
    }
    let generation = |(view, seconds): (View, f64)| match path.is_upwards {
        true => clock.going_up(&view, seconds),
        false => clock.going_down(&view, seconds),
    };
    let mut run = origin.start_until(generation(path.frame(path.frames - 1))).await?;
    for view in path.warm_up_views().filter(|_| look.afterglow) {
        _ = film.run_to(&mut run, generation((view, path.frame(0).1))).await?;
        film.observe(&mut run, if path.is_loop { view } else { path.top }).await?;
    }
    for frame in 0..path.frames {
        if film.run_to(&mut run, generation(path.frame(frame))).await?.is_break() {
            break;
        }
        film.add(&mut run, path.frame(frame).0, "").await?;
    }
    film.finish()
}

impl CameraPath {
    async fn plan(export: &Export, kind: Kind, run: &mut Run, target: DiveTarget) -> Result<Self> {
        let options = export.options;
        let is_loop = options.subject == Subject::Loop;
        if is_loop && options.is_live && !target.is_in_fractal() {
            return Err(Fault::input(
                "a living dive can loop only through a fractal that has a recipe",
            ));
        }
        let dive = match (is_loop, options.is_live) {
            (true, _) => Dive::as_aimed(run, target).await?,
            (_, true) => Dive::plan_living(run, target).await?,
            _ => Dive::plan(run, target).await?,
        };
        let dive = Dive { whole: options.framing.region.unwrap_or(dive.whole), ..dive };
        let size = CameraFilm::size(&options, kind)?;
        let top = dive.top(size, options.look.margin_within(size.min_element()));
        let octaves =
            if is_loop { dive.find_loop(run, &top).await? } else { 0.0..dive.octaves(&top) };
        let depth = octaves.end - octaves.start;
        let usual = match (is_loop, options.is_live) {
            (true, _) => depth,
            (_, true) => depth.max(SHORTEST_LIVING),
            _ => depth / 2.0,
        };
        let rate = f64::from(options.timing.rate(kind));
        let usual = ((usual * rate).ceil() as u64 + u64::from(!is_loop)).max(2);
        let frames = options.timing.frames(kind).unwrap_or(usual);
        let seconds = frames as f64 / rate;
        let is_upwards = options.timing.reverse;
        Ok(Self { dive, top, octaves, frames, seconds, is_loop, is_upwards })
    }

    fn clock(&self, bottom: u64, is_fractal: bool) -> Clock {
        let closest = self.dive.view(&self.top, self.dive.octaves(&self.top));
        let clock = Clock::new(bottom, &closest, is_fractal);
        // A loop repeats only if the lag in generations is proportional to the view's width.
        if self.is_loop { Clock { closest: 0.0, ..clock } } else { clock }
    }

    /// A frame's view, and its seconds from the bottom of the dive. A loop has no bottom.
    fn frame(&self, frame: u64) -> (View, f64) {
        let place = (if self.is_upwards { self.frames - 1 - frame } else { frame }) as f64;
        // A loop stops one frame short, since its first frame comes next.
        let time = place / (self.frames - u64::from(!self.is_loop)) as f64;
        let (along, seconds) =
            if self.is_loop { (time, 0.0) } else { (eased(time), self.seconds * (1.0 - time)) };
        (self.view(self.octaves.start + (self.octaves.end - self.octaves.start) * along), seconds)
    }

    /// The views that would come before the first. A dive that starts at the bottom has none.
    fn warm_up_views(&self) -> impl Iterator<Item = View> {
        let samples = if self.is_upwards && !self.is_loop {
            0
        } else {
            (WARM_UP_OCTAVES * SAMPLES_AN_OCTAVE) as u32
        };
        (1..=samples).rev().map(|sample| match f64::from(sample) / SAMPLES_AN_OCTAVE {
            before if self.is_upwards => {
                self.view(self.octaves.end + before - 1.0 / SAMPLES_AN_OCTAVE)
            }
            before => self.view(self.octaves.start - before),
        })
    }

    fn view(&self, octaves: f64) -> View {
        self.dive.view(&self.top, octaves)
    }
}

/// The share of the way that has been covered in a share of the time.
fn eased(time: f64) -> f64 {
    match time {
        _ if time > 0.5 => 1.0 - eased(1.0 - time),
        ..RAMP => time * time / (2.0 * RAMP) / (1.0 - RAMP),
        _ => (time - RAMP / 2.0) / (1.0 - RAMP),
    }
}
