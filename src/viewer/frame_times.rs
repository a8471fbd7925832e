//! Times the real window's frames while it pans by itself over a running board.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::Show;
use super::state::{Action, Viewer};
use super::window::{self, Ending};
use crate::device::{Gpu, Search};
use crate::engine::Simulation;
use crate::{Error, Result};

pub const ZOOMS: [&str; 2] = ["fitted", "a pixel a cell"];

const FRAMES: usize = 120;

/// The median time from frame to frame, for each of two boards at each of the [`ZOOMS`].
/// `load` is asked for board 0, and then for board 1.
pub fn measure(
    search: Search,
    load: impl Fn(&Gpu, usize) -> Result<Simulation>,
) -> Result<[[Duration; 2]; 2]> {
    let show = |gpu: &Gpu, board: usize| {
        let (title, engine) = ("timing frames".into(), gpu.summary().to_string());
        Ok(Show {
            simulation: load(gpu, board)?,
            title,
            engine,
            view: None,
            running: true,
            pause_at: None,
        })
    };
    let (mut medians, mut frames) = (Vec::new(), Vec::new());
    let mut after_frame = |viewer: &mut Viewer, gpu: &Gpu| {
        if let Some(fault) = &viewer.status.fault {
            return Err(fault.clone());
        }
        // Until a generation has been made, the engine is compiling and not stepping.
        if viewer.status.generation > 0 {
            frames.push(Instant::now());
            viewer.act(Action::Drag(DVec2::from_angle(frames.len() as f64 / 16.0) * 6.0));
        }
        if frames.len() > FRAMES {
            medians.push(median_gap(&std::mem::take(&mut frames)));
            match medians.len() {
                1 | 3 => viewer.act(Action::Zoom(viewer.scene().view.cells_per_pixel(), None)),
                2 => viewer.replace(show(gpu, 1)?)?,
                _ => return Ok(false),
            }
        }
        Ok(true)
    };
    match (window::run(search, |gpu| show(gpu, 0), Some(&mut after_frame))?, medians.as_chunks().0)
    {
        (Ending::NeverOpened(reason), _) => Err(Error::Gpu(reason)),
        (Ending::Closed, &[small, large]) => Ok([small, large]),
        (Ending::Closed, _) => {
            Err(Error::input("the window was closed before all frames were timed"))
        }
    }
}

fn median_gap(moments: &[Instant]) -> Duration {
    let mut gaps: Vec<Duration> = moments.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    gaps[gaps.len() / 2]
}
