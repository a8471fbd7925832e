//! The benchmarks, which block in order to time things. Each checks that the engines give the same cells.

mod baseline;
pub mod boards;
mod fractal;
mod host;
mod search;
mod timing;
mod volume;

pub use fractal::{FRAME, fractal_frames};
pub use host::host_time;
pub use timing::Measurement;

use self::baseline::Baseline;
use self::timing::{Subject, measure};
use crate::device::{Gpu, Wait};
use crate::engine::gpu::{GpuEngine, Shape};
use crate::engine::{Backend, Run, Runnable};
use crate::fault::Result;
use crate::model::{Board, ColourLaw, Point, Rule, Size, World};
use crate::study::compare;
use crate::study::sweep::{Curve, Plan, Sweep};
use crate::study::timing::warm_up;

/// Results are compared after this many generations: a pass of the deepest kernel, and quick on a software adapter.
const CHECKED_GENERATIONS: u64 = 16;

pub struct Bench<'a> {
    /// The GPU engine, if there is an adapter, and then the CPU engine.
    pub backends: &'a [Backend],
    pub size: Size,
    pub rounds: u64,
    pub progress: &'a mut dyn FnMut(u64, u64),
}

pub struct Outcome {
    pub figures: Vec<Measurement>,
    /// Whether all results agreed, or `None` if there was only one engine.
    pub equal: Option<bool>,
}

impl Bench<'_> {
    /// Each engine against the baseline shader, and each kind of world against Conway's.
    pub fn speed(self) -> Result<Outcome> {
        let conway = boards::soup(self.size, self.backends)?;
        let under = |rule: Rule, law: ColourLaw| Board {
            world: World { rule, law, ..conway.world },
            ..conway.clone()
        };
        let majority = under(Rule::CONWAY, ColourLaw::Majority);
        let others = [
            ("orthogonal", under(Rule::ORTHOGONAL, ColourLaw::Superposition)),
            ("B36/S23", under("B36/S23".parse()?, ColourLaw::Superposition)),
            ("majority", Board { pattern: boards::half_alive(self.size)?, ..majority }),
            // Unlike B36/S23, this has no code of its own on the CPU.
            ("B37/S238", under("B37/S238".parse()?, ColourLaw::Superposition)),
        ];
        let boards = others.iter().map(|(_, board)| board).chain([&conway]);
        let mut equal = agree(self.backends, boards, CHECKED_GENERATIONS)?;

        let mut subjects = Vec::new();
        if let Some(gpu) = self.backends[0].gpu() {
            let mut baseline = Baseline::flat(gpu, &conway)?;
            let mut run = Run::start(&self.backends[0], &conway, &[]).wait()?;
            baseline.step(CHECKED_GENERATIONS)?;
            run.step(CHECKED_GENERATIONS).wait()?;
            let wanted = run.all_cells().wait()?.shifted(Point::ORIGIN - conway.frame().corner());
            equal = Some(equal != Some(false) && baseline.cells()? == wanted);
            let step = move |generations| baseline.step(generations);
            subjects.push(Subject::new("baseline", self.size.area() as f64, step));
        }
        for backend in self.backends {
            let kind = backend.kind().name();
            let reference = if self.backends[0].gpu().is_some() { "baseline" } else { kind };
            subjects.push(Subject::engine(kind, backend.clone(), &conway).relative_to(reference));
            subjects.extend(variants(backend, &others));
        }
        Ok(Outcome { figures: measure(subjects, self.rounds, self.progress)?, equal })
    }

    /// A rule of each family, and a twisted grid, against Conway's rule on a torus.
    pub fn families(self) -> Result<Outcome> {
        let conway = boards::soup(self.size, self.backends)?;
        let others = boards::families(&conway)?;
        let mut equal = None;
        for (_, board) in &others {
            let agrees = agree(self.backends, [board], warm_up(board).min(CHECKED_GENERATIONS))?;
            equal = agrees.map(|agrees| agrees && equal != Some(false));
        }
        let subjects = self.backends.iter().flat_map(|backend| {
            let first = Subject::engine(backend.kind().name(), backend.clone(), &conway);
            [first].into_iter().chain(variants(backend, &others))
        });
        Ok(Outcome { figures: measure(subjects.collect(), self.rounds, self.progress)?, equal })
    }

    /// A field that has settled but for one gun, against a soup.
    pub fn settled(self) -> Result<Outcome> {
        const GENERATIONS: u64 = 2000;
        let soup = boards::soup(self.size, self.backends)?;
        let field = boards::settled_field(self.size)?;
        let equal = agree(self.backends, [&field], GENERATIONS + 1)?;
        let subjects = self.backends.iter().flat_map(|backend| {
            let name = |board: &str| format!("{}, {board}", backend.kind());
            [("soup", &soup), ("settled", &field)].map(|(kind, board)| {
                Subject::engine(&name(kind), backend.clone(), board)
                    .lasting(GENERATIONS)
                    .relative_to(&name("soup"))
            })
        });
        Ok(Outcome { figures: measure(subjects.collect(), self.rounds, self.progress)?, equal })
    }

    /// Soups that double in side, from 1,024 up to the size, against that of 4,096 or the largest.
    pub fn scaling(self) -> Result<(Outcome, Sweep)> {
        let longest = self.size.width.max(self.size.height).max(1024).ilog2();
        let powers = [10, longest];
        let plan = Plan { world: World::default(), powers, rounds: self.rounds, patience: None };
        let progress = |done: u64, total: u64| {
            (self.progress)(done, total);
            Ok(())
        };
        let sweep = plan.sweep(self.backends, progress).wait()?;
        let reference = (longest.min(12) - 10) as usize;
        let mut figures = Vec::new();
        for Curve { engine, rates } in &sweep.curves {
            let name = |index: usize| format!("{engine}, {}²", sweep.sides[index]);
            figures.extend(rates.iter().enumerate().map(|(index, &value)| Measurement {
                name: name(index),
                value,
                ratio: value / rates[reference],
                relative_to: name(reference),
            }));
        }
        let equal = (self.backends.len() > 1).then_some(sweep.differs_at.is_none());
        Ok((Outcome { figures, equal }, sweep))
    }

    /// Every kernel shape against the usual one. Also gives the best of them: the usual one, unless
    /// another is faster by more than timings vary.
    pub fn shapes(self, gpu: &Gpu) -> Result<(Outcome, Shape)> {
        const WORTH_CHANGING: f64 = 1.05;
        let soup = boards::soup(self.size, self.backends)?;
        let usual = Shape::for_adapter(&gpu.summary());
        let shaped = Shape::ALL.map(|shape| Backend::Gpu(gpu.clone(), shape));
        let equal =
            agree(&[&shaped[..], &[Backend::cpu()]].concat(), [&soup], CHECKED_GENERATIONS)?;
        let subjects = Shape::ALL.iter().zip(shaped).map(|(shape, backend)| {
            Subject::engine(&shape.to_string(), backend, &soup).relative_to(&usual.to_string())
        });
        let figures = measure(subjects.collect(), self.rounds, self.progress)?;
        let ratios = Shape::ALL.into_iter().zip(figures.iter().map(|figure| figure.ratio));
        let faster = ratios.filter(|&(_, ratio)| ratio > WORTH_CHANGING);
        let best = faster.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(usual, |(shape, _)| shape);
        Ok((Outcome { figures, equal }, best))
    }
}

/// A subject for each named board, relative to the subject that is named for the engine alone.
fn variants<'a>(backend: &Backend, boards: &'a [(&str, Board)]) -> Vec<Subject<'a>> {
    let kind = backend.kind().name();
    let subject = |name, board| Subject::engine(&format!("{kind}, {name}"), backend.clone(), board);
    boards.iter().map(|(name, board)| subject(name, board).relative_to(kind)).collect()
}

/// The GPU memory that two generations of a soup take, for each of its cells.
pub fn bytes_per_cell(backend: &Backend, size: Size) -> Result<Option<f64>> {
    let Backend::Gpu(gpu, shape) = backend else { return Ok(None) };
    let engine =
        GpuEngine::new(gpu, *shape, &boards::soup(size, std::slice::from_ref(backend))?).wait()?;
    Ok(Some(engine.board_bytes() as f64 / size.area() as f64))
}

fn agree<'a, L: Runnable>(
    backends: &[Backend],
    boards: impl IntoIterator<Item = &'a L>,
    generations: u64,
) -> Result<Option<bool>> {
    compare::agree(backends, boards, generations).wait()
}
