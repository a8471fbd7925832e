//! The benchmarks. Each checks that what it times gives the same cells.

pub mod boards;
mod contest;
mod fractal;
mod volume;

pub use contest::Figure;
pub use fractal::{FRAME, fractal_frames};

use self::contest::{Contestant, hold};
use super::compare::compare;
use crate::Result;
use crate::device::Gpu;
use crate::engine::gpu::{Baseline, GpuEngine, Shape};
use crate::engine::{Engines, Simulation};
use crate::model::{Board, ColourLaw, Rule, Size, World};

/// A pass of the deepest kernel, and few enough for the baseline on a software adapter.
const CHECKED_GENERATIONS: u64 = 16;

pub struct Bench<'a> {
    /// The GPU engine, if there is an adapter, and then the CPU engine.
    pub engines: &'a [Engines],
    pub size: Size,
    pub rounds: u64,
    pub progress: &'a mut dyn FnMut(u64, u64),
}

pub struct Outcome {
    pub figures: Vec<Figure>,
    /// Whether all results agreed, or none if there was only one engine to ask.
    pub equal: Option<bool>,
}

impl Bench<'_> {
    /// Each engine against the baseline shader, and each kind of world against Conway's.
    pub fn speed(self) -> Result<Outcome> {
        let conway = boards::soup(self.size, self.engines)?;
        let under = |rule: Rule, law: ColourLaw| Board {
            world: World { rule, law, ..conway.world },
            ..conway.clone()
        };
        let others = [
            ("orthogonal", under(Rule::ORTHOGONAL, ColourLaw::Superposition)),
            ("B36/S23", under("B36/S23".parse()?, ColourLaw::Superposition)),
            (
                "majority",
                Board {
                    pattern: boards::half_alive(self.size)?,
                    ..under(Rule::CONWAY, ColourLaw::Majority)
                },
            ),
            // Unlike B36/S23, this has no code of its own on the CPU.
            ("B37/S238", under("B37/S238".parse()?, ColourLaw::Superposition)),
        ];
        let boards = others.iter().map(|(_, board)| board).chain([&conway]);
        let mut equal = agree(self.engines, boards, CHECKED_GENERATIONS)?;

        let mut contestants = Vec::new();
        if let Some(gpu) = self.engines[0].gpu() {
            let mut baseline = Baseline::new(gpu, self.size.centred(), &conway.pattern)?;
            let mut engine = Simulation::start(&self.engines[0], &conway, &[])?;
            baseline.step(CHECKED_GENERATIONS)?;
            engine.step(CHECKED_GENERATIONS)?;
            equal = Some(equal != Some(false) && engine.board()?.pattern == baseline.pattern()?);
            contestants.push(Contestant::new(
                "baseline",
                self.size.area() as f64,
                move |generations| baseline.step(generations),
            ));
        }
        for engines in self.engines {
            let kind = engines.kind().name();
            contestants
                .push(Contestant::engine(kind, engines.clone(), &conway).relative_to("baseline"));
            for (name, board) in &others {
                contestants.push(
                    Contestant::engine(&format!("{kind}, {name}"), engines.clone(), board)
                        .relative_to(kind),
                );
            }
        }
        Ok(Outcome { figures: hold(contestants, self.rounds, self.progress)?, equal })
    }

    /// A field that has settled but for one gun, against a soup.
    pub fn settled(self) -> Result<Outcome> {
        const GENERATIONS: u64 = 2000;
        let (soup, field) =
            (boards::soup(self.size, self.engines)?, boards::settled_field(self.size)?);
        let equal = agree(self.engines, [&field], GENERATIONS + 1)?;
        let contestants = self.engines.iter().flat_map(|engines| {
            let name = |board: &str| format!("{}, {board}", engines.kind());
            [("soup", &soup), ("settled", &field)].map(|(kind, board)| {
                Contestant::engine(&name(kind), engines.clone(), board)
                    .lasting(GENERATIONS)
                    .relative_to(&name("soup"))
            })
        });
        Ok(Outcome { figures: hold(contestants.collect(), self.rounds, self.progress)?, equal })
    }

    /// Soups that double in side, from 1,024 up to the size, against that of 4,096.
    pub fn scaling(self) -> Result<Outcome> {
        let longest = self.size.width.max(self.size.height).max(1024);
        let sides: Vec<u64> = (10..=longest.ilog2()).map(|power| 1 << power).rev().collect();
        let soups: Vec<Board> = sides
            .iter()
            .map(|&side| boards::soup(Size::new(side, side), self.engines))
            .collect::<Result<_>>()?;
        let equal = agree(self.engines, &soups, CHECKED_GENERATIONS)?;
        let contestants = self.engines.iter().flat_map(|engines| {
            let name = |side: u64| format!("{}, {side}²", engines.kind());
            sides.iter().zip(&soups).rev().map(move |(&side, soup)| {
                Contestant::engine(&name(side), engines.clone(), soup).relative_to(&name(4096))
            })
        });
        Ok(Outcome { figures: hold(contestants.collect(), self.rounds, self.progress)?, equal })
    }

    /// Every kernel shape against the usual one. Also gives the best of them: the usual one, unless
    /// another is faster by more than timings vary.
    pub fn shapes(self, gpu: &Gpu) -> Result<(Outcome, Shape)> {
        const WORTH_CHANGING: f64 = 1.05;
        let (soup, usual) =
            (boards::soup(self.size, self.engines)?, Shape::for_adapter(gpu.summary().kind));
        let shaped = Shape::ALL.map(|shape| Engines::Gpu(gpu.clone(), shape));
        let equal =
            agree(&[&shaped[..], &[Engines::cpu()]].concat(), [&soup], CHECKED_GENERATIONS)?;
        let contestants = Shape::ALL.iter().zip(shaped).map(|(shape, engines)| {
            Contestant::engine(&shape.to_string(), engines, &soup).relative_to(&usual.to_string())
        });
        let figures = hold(contestants.collect(), self.rounds, self.progress)?;
        let faster = Shape::ALL
            .into_iter()
            .zip(&figures)
            .filter(|(_, figure)| figure.ratio > WORTH_CHANGING);
        let best =
            faster.max_by(|a, b| a.1.ratio.total_cmp(&b.1.ratio)).map_or(usual, |(shape, _)| shape);
        Ok((Outcome { figures, equal }, best))
    }
}

/// The GPU memory that two generations of a soup take, for each of its cells.
pub fn bytes_per_cell(engines: &Engines, size: Size) -> Result<Option<f64>> {
    let Engines::Gpu(gpu, shape) = engines else { return Ok(None) };
    let engine = GpuEngine::new(gpu, *shape, &boards::soup(size, std::slice::from_ref(engines))?)?;
    Ok(Some(engine.board_bytes() as f64 / size.area() as f64))
}

/// Whether the other engines agree with the last on every board, if there are others.
fn agree<'a>(
    engines: &[Engines],
    boards: impl IntoIterator<Item = &'a Board>,
    generations: u64,
) -> Result<Option<bool>> {
    let Some((last, others)) = engines.split_last().filter(|(_, others)| !others.is_empty()) else {
        return Ok(None);
    };
    let mut equal = true;
    for board in boards {
        for other in others {
            let pair = || {
                Ok([Simulation::start(other, board, &[])?, Simulation::start(last, board, &[])?])
            };
            equal &= compare(pair, generations, generations, |_| Ok(()))?.0.is_equal();
        }
    }
    Ok(Some(equal))
}
