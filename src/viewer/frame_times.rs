//! Times the real window: its frames while it pans by itself over a running board, and how much of
//! the engine's speed it costs.

use std::ops::Range;
use std::time::{Duration, Instant};

use glam::DVec2;

use super::speed::Speed;
use super::state::{Action, Launcher, Scene, Start, Viewer};
use super::window::{self, Ending};
use crate::device::{AdapterChoice, Wait};
use crate::engine::{Backend, EngineKind, Run};
use crate::fault::{Fault, Result};
use crate::model::{Board, Look};
use crate::source::{Opened, Setup};

/// The views in which each board is timed, in order. The looks are trails and glow.
pub const VIEWS: [&str; 4] =
    ["fitted", "fitted, looks on", "a pixel a cell", "a pixel a cell, looks on"];

const FRAMES: usize = 50;

/// At full speed, the window is timed for at least this long and this many generations.
const SPRINT: (Duration, u64) = (Duration::from_secs(3), 64);

pub struct FrameTimes {
    /// The time between frames, for each of two boards in each of the [`VIEWS`].
    pub medians: [[Duration; 4]; 2],
    /// The second board's top speed in the window, over its speed with no window.
    pub share: f64,
    pub backend: Backend,
}

/// `board` is asked for board 0, and then for board 1.
pub fn measure(
    adapters: AdapterChoice,
    board: impl Fn(&Backend, usize) -> Result<Board>,
) -> Result<FrameTimes> {
    let scene = |launcher: &Launcher, index: usize| {
        let backend = launcher.backend().wait()?;
        let setup =
            Setup { run_length: u64::MAX, ..Setup::new("timing frames", board(&backend, index)?) };
        launcher.scene(Opened::Flat(setup.into()), backend, false).wait()
    };
    let mut medians = Vec::new();
    let mut frames = Vec::new();
    let mut last_shown = None;
    let mut sprint_began = None;
    let mut sprint = None;
    let mut after_frame = |viewer: &mut Viewer| {
        let Scene::Board(shown) = &mut viewer.scene else { return Ok(false) };
        let status = &shown.playing.readout.status;
        status.fault.clone().map_or(Ok(()), Err)?;
        let generation = status.generation;
        if medians.len() == 2 * VIEWS.len() {
            // The clock is read only when a new generation has just been shown.
            if last_shown.replace(generation).is_some_and(|last| last < generation) {
                let (began, first) = *sprint_began.get_or_insert((Instant::now(), generation));
                let is_enough = began.elapsed() >= SPRINT.0 && generation >= first + SPRINT.1;
                sprint = is_enough.then(|| (first..generation, began.elapsed()));
            }
            return Ok(sprint.is_none());
        }
        // Until a generation has been made, the engine is compiling and not stepping.
        if generation > 0 {
            frames.push(Instant::now());
            shown.camera.drag(DVec2::from_angle(frames.len() as f64 / 16.0) * 6.0);
        }
        if frames.len() > FRAMES {
            medians.push(median_gap(&std::mem::take(&mut frames)));
            let with_looks = Look { trails: 24, glow: 0.5, ..Look::default() };
            viewer.workspace.display.look = [Look::default(), with_looks][medians.len() % 2];
            match medians.len() {
                1 | 3 | 5 | 7 => {}
                2 | 6 => shown.camera.zoom(shown.camera.view.cells_per_pixel(), None),
                4 => viewer.show(scene(&viewer.workspace.launcher, 1)?, Default::default()),
                _ => {
                    viewer.set_speed(Speed::UNLIMITED);
                    viewer.act(Action::Fit);
                }
            }
        }
        Ok(true)
    };
    let ending = window::run(
        adapters.clone(),
        EngineKind::Gpu,
        &Start { request: Some(crate::source::Request::of("soup")), ..Start::default() },
        |launcher| scene(launcher, 0),
        Some(&mut after_frame),
    )?;
    match (ending, medians.as_chunks().0, sprint) {
        (Ending::NeverOpened(reason), ..) => Err(Fault::no_gpu(reason)),
        (Ending::Closed, &[small, large], Some((generations, in_window))) => {
            let backend = Backend::choose(EngineKind::Gpu, &adapters).wait()?;
            let alone = time_alone(&backend, &board(&backend, 1)?, generations).wait()?;
            Ok(FrameTimes {
                medians: [small, large],
                share: alone.div_duration_f64(in_window),
                backend,
            })
        }
        (Ending::Closed, ..) => {
            Err(Fault::input("the window was closed before all frames were timed"))
        }
    }
}

async fn time_alone(backend: &Backend, board: &Board, generations: Range<u64>) -> Result<Duration> {
    let mut run = Run::start(backend, board, &[]).await?;
    run.run_to(generations.start).await?;
    backend.finish().await?;
    let began = Instant::now();
    run.run_to(generations.end).await?;
    backend.finish().await.map(|()| began.elapsed())
}

fn median_gap(moments: &[Instant]) -> Duration {
    let mut gaps: Vec<Duration> = moments.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    gaps[gaps.len() / 2]
}
