//! Times the GPU engine against the baseline shader, in one run on one adapter.
//!
//! Each contestant first runs untimed, which compiles its shaders and gives a board to check.
//! Then they take turns, round after round, so that a change in the machine's load falls on all
//! of them; the best round of each counts.

use std::time::{Duration, Instant};

use serde::Serialize;

use crate::Result;
use crate::device::{AdapterSummary, Gpu};
use crate::engine::gpu::{Baseline, GpuEngine, Shape};
use crate::engine::{Engine, Engines, Simulation};
use crate::model::{Board, ColourLaw, Rule, Side, Size, Space, World};
use crate::source::Soup;

/// Enough for a pass of the deepest kernel, and few enough for the baseline on a software adapter.
const CHECKED_GENERATIONS: u64 = 16;

/// A round is made longer until it takes this long.
const SHORTEST_ROUND: Duration = Duration::from_millis(400);

/// A soup has hardly begun to settle by then, so no tile sleeps through a round.
const LONGEST_ROUND: u64 = 1024;

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub adapter: AdapterSummary,
    pub width: u64,
    pub height: u64,
    /// Whether the engine and the baseline made the same board.
    pub equal: bool,
    /// The GPU memory for two generations.
    pub bytes_per_cell: f64,
    pub results: Vec<Speed>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Speed {
    pub name: &'static str,
    /// Colour cells: each is three plane cells.
    pub cells_per_second: f64,
    pub times_baseline: f64,
}

struct Contestant<'a> {
    name: &'static str,
    /// Steps so many generations, and says how long the stepping took.
    run: Box<dyn FnMut(u64) -> Result<Duration> + 'a>,
    generations: u64,
    /// Generations a second.
    best: f64,
}

impl<'a> Contestant<'a> {
    fn new(
        name: &'static str,
        generations: u64,
        run: impl FnMut(u64) -> Result<Duration> + 'a,
    ) -> Self {
        Self { name, run: Box::new(run), generations, best: 0.0 }
    }

    /// Each round starts from the soup again, and is timed once its kernels are compiled.
    fn engine(name: &'static str, engines: &'a Engines, board: Board) -> Self {
        Self::new(name, 4 * CHECKED_GENERATIONS, move |generations| {
            let mut simulation = Simulation::start(engines, &board, &[])?;
            let mut step =
                |generations: u64| simulation.step(generations).and_then(|()| simulation.census());
            step(2 * CHECKED_GENERATIONS)?;
            timed(|| step(generations).map(drop))
        })
    }

    fn round(&mut self) -> Result<()> {
        loop {
            let took = (self.run)(self.generations)?;
            if took >= SHORTEST_ROUND || self.generations >= LONGEST_ROUND {
                self.best = self.best.max(self.generations as f64 / took.as_secs_f64());
                return Ok(());
            }
            let factor = SHORTEST_ROUND.div_duration_f64(took).ceil() as u64;
            self.generations =
                self.generations.saturating_mul(factor).next_power_of_two().min(LONGEST_ROUND);
        }
    }
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let began = Instant::now();
    work().map(|()| began.elapsed())
}

/// Runs a wrapping soup of `size`. `progress` hears how many turns have been taken, of how many.
pub fn bench(
    gpu: &Gpu,
    size: Size,
    rounds: u64,
    mut progress: impl FnMut(u64, u64),
) -> Result<Report> {
    let (engines, space) = (Engines::on(gpu.clone()), Space::new(size, [Side::Wrap; 4])?);
    let conway = World { space, ..World::default() };
    engines.check_soup(conway, size, 0)?;
    let board = Board::new(conway, Soup::default().fill(size.centred())?)?;

    let mut baseline = Baseline::new(gpu, size.centred(), &board.pattern)?;
    let mut engine = GpuEngine::new(gpu, Shape::for_adapter(gpu.summary().kind), &board)?;
    baseline.step(CHECKED_GENERATIONS)?;
    while engine.generation() < CHECKED_GENERATIONS {
        engine.advance(CHECKED_GENERATIONS)?;
    }
    let equal = engine.pattern()? == baseline.pattern()?;
    let bytes_per_cell = engine.board_bytes() as f64 / size.area() as f64;
    drop(engine);

    let under =
        |rule: Rule, law: ColourLaw| Board { world: World { rule, law, space }, ..board.clone() };
    let mut contestants = [
        Contestant::new("baseline", 1, |generations| timed(|| baseline.step(generations))),
        Contestant::engine("gpu", &engines, board.clone()),
        Contestant::engine(
            "gpu, orthogonal",
            &engines,
            under(Rule::ORTHOGONAL, ColourLaw::Superposition),
        ),
        Contestant::engine(
            "gpu, B36/S23",
            &engines,
            under("B36/S23".parse()?, ColourLaw::Superposition),
        ),
        Contestant::engine("gpu, majority", &engines, under(Rule::CONWAY, ColourLaw::Majority)),
    ];
    let count = contestants.len() as u64;
    for turn in 0..rounds * count {
        progress(turn, rounds * count);
        contestants[(turn % count) as usize].round()?;
    }

    let speed = |contestant: &Contestant<'_>| Speed {
        name: contestant.name,
        cells_per_second: contestant.best * size.area() as f64,
        times_baseline: contestant.best / contestants[0].best,
    };
    let results = contestants.iter().map(speed).collect();
    Ok(Report {
        adapter: gpu.summary(),
        width: size.width,
        height: size.height,
        equal,
        bytes_per_cell,
        results,
    })
}
