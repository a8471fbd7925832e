//! Times the real window's frames while it pans by itself over a running board.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::Show;
use super::state::Viewer;
use super::window::{self, Ending};
use crate::device::Search;
use crate::engine::{EngineKind, Engines};
use crate::model::Board;
use crate::source::Setup;
use crate::{Error, Result};

pub const ZOOMS: [&str; 2] = ["fitted", "a pixel a cell"];

const FRAMES: usize = 120;

/// The median time from frame to frame, for each of two boards at each of the [`ZOOMS`].
/// `board` is asked for board 0, and then for board 1. Also gives the engines that ran them.
pub fn measure(
    search: Search,
    board: impl Fn(&Engines, usize) -> Result<Board>,
) -> Result<([[Duration; 2]; 2], Engines)> {
    let engines = std::cell::OnceCell::new();
    let show = |engines: &Engines, index: usize| {
        let show = Show::new(Setup::new("timing frames", board(engines, index)?), engines.clone())?;
        Ok(Show { running: true, ..show })
    };
    let (mut medians, mut frames) = (Vec::new(), Vec::new());
    let mut after_frame = |viewer: &mut Viewer| {
        if let Some(fault) = &viewer.status.fault {
            return Err(fault.clone());
        }
        // Until a generation has been made, the engine is compiling and not stepping.
        if viewer.status.generation > 0 && viewer.is_showing_latest() {
            frames.push(Instant::now());
            viewer.camera.drag(DVec2::from_angle(frames.len() as f64 / 16.0) * 6.0);
        }
        if frames.len() > FRAMES {
            medians.push(median_gap(&std::mem::take(&mut frames)));
            match (medians.len(), engines.get()) {
                (1 | 3, _) => viewer.camera.zoom(viewer.camera.view.cells_per_pixel(), None),
                (2, Some(engines)) => viewer.replace(show(engines, 1)?),
                _ => return Ok(false),
            }
        }
        Ok(true)
    };
    let first = |search: &Search| {
        let chosen = Engines::choose(EngineKind::Gpu, search)?;
        show(engines.get_or_init(|| chosen), 0)
    };
    let ending = window::run(search, EngineKind::Gpu, first, Some(&mut after_frame))?;
    match (ending, medians.as_chunks().0, engines.into_inner()) {
        (Ending::NeverOpened(reason), ..) => Err(Error::Gpu(reason)),
        (Ending::Closed, &[small, large], Some(engines)) => Ok(([small, large], engines)),
        (Ending::Closed, ..) => {
            Err(Error::input("the window was closed before all frames were timed"))
        }
    }
}

fn median_gap(moments: &[Instant]) -> Duration {
    let mut gaps: Vec<Duration> = moments.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    gaps[gaps.len() / 2]
}
