//! Films a dive.

use super::film::Film;
use super::framing::Framing;
use super::{Kind, Options, Progress, Subject};
use crate::engine::Run;
use crate::fault::Result;
use crate::format::{Destination, Staged};
use crate::model::{Look, Shading, Size};
use crate::render::BoardShot;
use crate::study::dive::Dive;

/// The share of a dive's time in which it gets up to speed, and again in which it comes to rest.
const RAMP: f64 = 0.12;

/// From the region that was asked for, or from all of the board.
pub async fn film(
    mut options: Options,
    file @ &(kind, _): &(Kind, Destination),
    run: &mut Run,
    dive: Dive,
    progress: Progress<'_>,
) -> Result<Staged> {
    // Only one generation is shown, so there is nothing to remember.
    let look = Look { trails: 0, shading: Shading::Planes, ..options.look.under(run.world().rule) };
    options.look = look;
    let dive = Dive { whole: options.framing.region.unwrap_or(dive.whole), ..dive };
    let usual = match kind {
        Kind::Gif | Kind::Apng => Size::new(640, 480),
        _ => Size::new(1920, 1080),
    };
    let framing = Framing { fit: options.framing.fit.or(Some(usual)), ..Framing::default() };
    let size = framing.layout(dive.whole, kind, look, dive.tiling)?.size;
    let top = dive.top(size, look.margin_within(size.min_element()));

    let is_loop = options.subject == Subject::Loop;
    let (octaves, octaves_a_second) = match is_loop {
        true => (dive.find_loop(run, &top).await?, 1.0),
        false => (0.0..Dive::octaves(&top), 2.0),
    };
    let depth = octaves.end - octaves.start;
    let usual = (depth / octaves_a_second * f64::from(options.timing.rate(kind))).ceil() as u64;
    let frames = options.timing.frames(kind).unwrap_or((usual + u64::from(!is_loop)).max(2));

    // A dive can be flown upwards, which saves keeping its frames.
    let is_upwards = std::mem::take(&mut options.timing.reverse);
    let mut film = Film::begin(file, size, &options)?;
    for frame in 0..frames {
        let place = (if is_upwards { frames - 1 - frame } else { frame }) as f64;
        // A loop stops one frame short, since its first frame comes next.
        let along =
            if is_loop { place / frames as f64 } else { eased(place / (frames - 1) as f64) };
        let view = dive.view(&top, octaves.start + depth * along);
        let shot =
            BoardShot { planes: options.planes(), look, ..BoardShot::new(view, run.world().space) };
        let picture = film.photographer.photograph(run, &shot).await?;
        film.add(picture, 1)?;
        if progress(frame + 1, frames)?.is_break() {
            break;
        }
    }
    film.finish()
}

/// The share of the way that has been covered in a share of the time.
fn eased(time: f64) -> f64 {
    match time {
        _ if time > 0.5 => 1.0 - eased(1.0 - time),
        ..RAMP => time * time / (2.0 * RAMP) / (1.0 - RAMP),
        _ => (time - RAMP / 2.0) / (1.0 - RAMP),
    }
}
