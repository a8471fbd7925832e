//! Each engine's rate against the size of the board, on soups that double in side.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::compare::agree;
use super::timing::{LONGEST_ROUND, WARM_UP, round};
use crate::engine::{Backend, EngineKind};
use crate::fault::{Cause, Result};
use crate::host::Instant;
use crate::model::{Board, Side, Size, Space, Symmetry, World};
use crate::source::Soup;
use crate::words;

/// A round, which is one timed run, is made longer until it takes this long.
const SHORTEST_ROUND: Duration = Duration::from_millis(60);

/// A stall can spoil a round, so rounds are repeated for this long in all, or `MOST_TRIES` times.
const ENOUGH_TIME: Duration = Duration::from_millis(200);
const MOST_TRIES: u32 = 6;

/// What to time.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Only the rule and the colour law are used. The soups wrap, unless HashLife is to run them.
    pub world: World,
    /// The first side and the last, as powers of two.
    pub powers: [u32; 2],
    /// Each size is timed this many times, and the best rate counts.
    pub rounds: u64,
    /// If set, the sweep stops before a size that would exceed this time limit, or that does not fit.
    pub patience: Option<Duration>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    pub rule: String,
    pub sides: Vec<u64>,
    pub curves: Vec<Curve>,
    /// The side of the first soup on which the engines differed.
    pub differs_at: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Curve {
    pub engine: &'static str,
    /// Colour cells a second, for each side.
    pub rates: Vec<f64>,
}

impl Plan {
    /// The plan for a report: sides from 256 to 16,384, as far as half a minute allows. It leaves out any torus that is
    /// too small for the rule.
    pub fn brief(world: World) -> Self {
        let first = world.rule.narrowest_torus().next_power_of_two().ilog2().max(8);
        Self { world, powers: [first, 14], rounds: 1, patience: Some(Duration::from_secs(30)) }
    }

    /// `progress` is called with the number of sizes done, and their total.
    pub async fn sweep(
        self,
        backends: &[Backend],
        mut progress: impl FnMut(u64, u64) -> Result<()>,
    ) -> Result<Sweep> {
        let curve = |backend: &Backend| Curve { engine: backend.kind().name(), rates: Vec::new() };
        let mut sweep = Sweep {
            rule: self.world.rule.to_string(),
            sides: Vec::new(),
            curves: backends.iter().map(curve).collect(),
            differs_at: None,
        };
        let [first, last] = self.powers;
        if self.patience.is_none() {
            self.world_of(1 << last, backends)?;
        }
        let set_up = || backends.iter().map(Backend::setup_time).sum::<Duration>();
        let began = Instant::now();
        for power in first..=last {
            progress((power - first).into(), (last + 1 - first).into())?;
            let side = 1 << power;
            let size_began = Instant::now();
            let set_up_before = set_up();
            let may_stop = self.patience.is_some() && power > first;
            let (rates, is_equal) = match self.measure(side, backends).await {
                Err(fault) if fault.cause == Cause::Full && may_stop => break,
                measured => measured?,
            };
            sweep.sides.push(side);
            sweep.curves.iter_mut().zip(rates).for_each(|(curve, rate)| curve.rates.push(rate));
            sweep.differs_at = sweep.differs_at.or((!is_equal).then_some(side));
            let setup = set_up().saturating_sub(set_up_before);
            let next = 4 * size_began.elapsed().saturating_sub(setup);
            if self.patience.is_some_and(|patience| began.elapsed() + next > patience) {
                break;
            }
        }
        Ok(sweep)
    }

    /// The world for a soup of this side. Fails if that soup is too large for one of the engines.
    fn world_of(self, side: u64, backends: &[Backend]) -> Result<World> {
        let size = Size::new(side, side);
        let is_open = backends.iter().any(|backend| backend.kind() == EngineKind::HashLife);
        let space = if is_open { Space::INFINITE } else { Space::new(size, [Side::Wrap; 4])? };
        let world = World { space, ..self.world };
        Soup::under(world.law).check_room(backends, world, size).map(|()| world)
    }

    /// Each engine's rate, and whether they agree.
    async fn measure(self, side: u64, backends: &[Backend]) -> Result<(Vec<f64>, bool)> {
        let world = self.world_of(side, backends)?;
        let size = Size::new(side, side);
        let cells =
            Soup::under(world.law).fill_under(world.rule, size.centred(), Symmetry::default());
        let soup = Board::of(world, cells.await?)?;
        let is_equal = agree(backends, [&soup], WARM_UP).await? != Some(false);
        let mut rates = vec![0.0_f64; backends.len()];
        for _ in 0..self.rounds {
            for (backend, rate) in backends.iter().zip(&mut rates) {
                *rate = rate.max(size.area() as f64 * generation_rate(backend, &soup).await?);
            }
        }
        Ok((rates, is_equal))
    }
}

/// The best rate of several rounds, in generations a second.
async fn generation_rate(backend: &Backend, soup: &Board) -> Result<f64> {
    let mut generations = WARM_UP;
    let mut best: f64 = 0.0;
    let mut spent = Duration::ZERO;
    for _ in 0..MOST_TRIES {
        let took = round(backend, soup, generations).await?.max(Duration::from_micros(1));
        best = best.max(generations as f64 / took.as_secs_f64());
        spent += took;
        if spent >= ENOUGH_TIME {
            break;
        }
        let enough = (1.5 * best * SHORTEST_ROUND.as_secs_f64()) as u64;
        generations = enough.next_multiple_of(WARM_UP).clamp(generations, LONGEST_ROUND);
    }
    Ok(best)
}

impl Sweep {
    /// The largest side at which two engines are equally fast, by interpolating the logarithms.
    pub fn crossing(&self) -> Option<f64> {
        let [one, other] = &self.curves[..] else { return None };
        let leads: Vec<f64> =
            one.rates.iter().zip(&other.rates).map(|(a, b)| (a / b).ln()).collect();
        let before = leads.windows(2).rposition(|pair| (pair[0] < 0.0) != (pair[1] < 0.0))?;
        let along = leads[before] / (leads[before] - leads[before + 1]);
        Some(self.sides[before] as f64 * along.exp2())
    }

    /// Which of two engines is the faster, and where.
    pub fn conclusion(&self) -> Option<String> {
        let ([one, other], &side) = (&self.curves[..], self.sides.last()?) else { return None };
        let rates = [one.rates.last()?, other.rates.last()?];
        let ratio = ratio_in_words([one.engine, other.engine], rates[0] / rates[1]);
        let range = match self.crossing().map(|side| (side / 50.0).round() as u64 * 50) {
            Some(side) => format!("they cross at a side of about {}", words::grouped(side)),
            None => "it is the faster at every size".into(),
        };
        Some(format!("on a soup of {}, {ratio}; {range}", Size::new(side, side)))
    }
}

/// `speedup` is the first engine's rate over the second's.
pub fn ratio_in_words([first, second]: [&str; 2], speedup: f64) -> String {
    let (faster, slower) = if speedup >= 1.0 { (first, second) } else { (second, first) };
    format!("{faster} was {:.1} times as fast as {slower}", speedup.max(speedup.recip()))
}

impl fmt::Display for Sweep {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:18}", "10⁹ colour cells/s")?;
        self.curves.iter().try_for_each(|curve| write!(out, " {:>10}", curve.engine))?;
        for (index, &side) in self.sides.iter().enumerate() {
            write!(out, "\n{:18}", Size::new(side, side).to_string())?;
            let mut rates = self.curves.iter().map(|curve| curve.rates[index] / 1e9);
            rates.try_for_each(|rate| write!(out, " {rate:10.3}"))?;
        }
        self.conclusion().map_or(Ok(()), |conclusion| write!(out, "\n{conclusion}"))
    }
}

#[test]
fn the_crossing_is_between_the_sizes_on_either_side_of_it() {
    let curve = |engine, rates: [f64; 3]| Curve { engine, rates: rates.into() };
    let sweep = |gpu| Sweep {
        rule: "B3/S23".into(),
        sides: vec![256, 512, 1024],
        curves: vec![curve("gpu", gpu), curve("cpu", [4.0; 3])],
        differs_at: None,
    };
    let said = |gpu| sweep(gpu).conclusion().unwrap();
    assert_eq!(
        said([1.0, 2.0, 8.0]),
        "on a soup of 1024×1024, gpu was 2.0 times as fast as cpu; they cross at a side of about 700"
    );
    let slower = said([1.0; 3]);
    assert!(slower.ends_with("cpu was 4.0 times as fast as gpu; it is the faster at every size"));
}

#[test]
fn a_report_starts_on_a_torus_that_its_rule_fits() {
    for (range, side) in [(5, 256), (128, 256), (129, 512), (500, 1024)] {
        let rule = format!("R{range},C0,M1,S3..9,B3..9,NM").parse().unwrap();
        let plan = Plan::brief(World { rule, ..World::default() });
        assert_eq!(1 << plan.powers[0], side);
        plan.world_of(side, &[Backend::cpu()]).and_then(World::checked).unwrap();
    }
}
