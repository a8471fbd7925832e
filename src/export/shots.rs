//! Films a list of shots. The camera eases from each to the next, or follows a figure.

use glam::DVec2;

use super::camera_film::CameraFilm;
use super::{Export, Origin, OutputFile, Progress};
use crate::engine::Run;
use crate::fault::Result;
use crate::format::Staged;
use crate::model::camera::{eased, rescaled, shot_view, travelled, view_between};
use crate::model::{CameraShot, View};

pub async fn film(
    export: &Export,
    file @ &(kind, _): &OutputFile,
    origin: &Origin<'_>,
    progress: Progress<'_>,
) -> Result<Staged> {
    let options = export.options;
    let shots = &export.shots;
    let world = origin.setup.board.world;
    let size = CameraFilm::size(&options, kind)?;
    let rate = f64::from(options.timing.rate(kind));
    let length: f64 = shots.iter().map(|shot| shot.seconds).sum();
    let frames = options.timing.frames(kind).unwrap_or(((length * rate).round() as u64).max(2));
    let look = options.look.under(world.rule);
    let mut film = CameraFilm::begin(export, file, look, options.timing, frames, progress)?;

    let [first, last] =
        [shots.first(), shots.last()].map(|shot| shot.map_or(0, |shot| shot.generation));
    let mut run = origin.start_until(last).await?;
    _ = film.run_to(&mut run, first).await?;
    let whole = world.space.frame(run.census().await?.bounds);
    let view_of =
        |shot: &CameraShot| shot.view.map(|cells| shot_view(cells, world.rule.tiling(), size));
    let whole = shot_view(whole, world.rule.tiling(), size);
    let mut from = (shots.first().and_then(view_of).unwrap_or(whole), first);
    let mut began = 0.0;
    let mut frame = 0;
    for (index, shot) in shots.iter().enumerate() {
        let to = view_of(shot).unwrap_or(from.0);
        let mut tracker = Tracker { view: from.0, velocity: DVec2::ZERO };
        while frame < frames {
            let seconds = length * frame as f64 / (frames - 1) as f64 - began;
            if seconds >= shot.seconds && index + 1 < shots.len() {
                break;
            }
            let time = if shot.seconds > 0.0 { (seconds / shot.seconds).min(1.0) } else { 1.0 };
            let span = shot.generation - from.1;
            let passed = (span as f64 * travelled(&from.0, &to, time)).round() as u64;
            let passed = if time < 1.0 { passed.min(span) } else { span };
            if film.run_to(&mut run, from.1 + passed).await?.is_break() {
                return film.finish();
            }
            let mut view = view_between(&from.0, &to, eased(time));
            if shot.follows {
                view = tracker.follow(&mut run, view.cells_per_pixel(), rate).await?;
            }
            film.add(&mut run, view, &shot.caption).await?;
            frame += 1;
        }
        began += shot.seconds;
        let end = if shot.follows { rescaled(&tracker.view, to.cells_per_pixel()) } else { to };
        from = (end, shot.generation);
    }
    film.finish()
}

/// Keeps a view centred on the live cells in it. Their centre jumps about between generations, so it is smoothed by
/// an alpha-beta filter: the camera has a velocity, and each frame corrects its velocity and position a little.
struct Tracker {
    view: View,
    /// In cells a frame.
    velocity: DVec2,
}

impl Tracker {
    /// The camera takes about a quarter of a second to respond to a change.
    const QUICKNESS: f64 = 4.0;

    /// `rate` is the film's frames a second.
    async fn follow(&mut self, run: &mut Run, cells_per_pixel: f64, rate: f64) -> Result<View> {
        let expected =
            rescaled(&self.view, cells_per_pixel).dragged(-self.velocity / cells_per_pixel);
        let middle = expected.size().as_dvec2() / 2.0;
        let alpha = 1.0 - (-Self::QUICKNESS / rate).exp();
        self.view = match (centre_of_mass(run, &expected).await?, run.census().await?.bounds) {
            (Some(centre), _) => {
                let error = centre - middle;
                self.velocity += error * cells_per_pixel * alpha * alpha / (2.0 - alpha);
                expected.dragged(-alpha * error)
            }
            // The figure has left the view, so jump to the middle of the board's live cells.
            (None, Some(bounds)) => {
                self.velocity = DVec2::ZERO;
                expected.anchored(bounds.middle(), middle, cells_per_pixel)
            }
            (None, None) => expected,
        };
        Ok(self.view)
    }
}

/// The centre of the live cells in view, in pixels.
async fn centre_of_mass(run: &mut Run, view: &View) -> Result<Option<DVec2>> {
    const BINS: u32 = 256;
    let densities =
        run.densities(&view.coarsened(view.size().max_element().div_ceil(BINS))).await?;
    let grid = densities.grid;
    let mut sum = DVec2::ZERO;
    let mut mass = 0.0;
    for bin in grid.bins() {
        let weight: f64 = densities.bin(bin).unwrap_or_default().into_iter().map(f64::from).sum();
        let cells = grid.cells_of(bin);
        let [first, end] = [cells.corner(), cells.end()].map(|cell| view.place_of(cell));
        sum += weight * (first + end) / 2.0;
        mass += weight;
    }
    Ok((mass > 0.0).then(|| sum / mass))
}
