//! Tests of the race with fake engines on a fake clock, and of hand-overs between real engines.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use proptest::prelude::*;

use super::*;
use crate::engine::EngineKind::{Cpu, Gpu, HashLife};
use crate::engine::loaded::Loaded;
use crate::engine::{Backend, Run, Runnable};
use crate::model::{Colour, Pattern, Point, Side, Size, Space, scrambled};
use crate::testing::*;

/// Seconds a generation, given the generation and the seconds that the engine has had.
type Cost = fn(u64, f64) -> f64;

/// A generation that an engine cannot pass, and its fault there.
type Failure = (EngineKind, u64, fn() -> Fault);

/// The timings of one pattern on one computer.
#[derive(Default)]
struct Machine {
    costs: Vec<(EngineKind, Cost)>,
    moving: f64,
    opening_the_gpu: f64,
    /// Seconds that a GPU spends before its first generation.
    compiling: f64,
    failures: Vec<Failure>,
    clock: Cell<f64>,
    /// Every kind that a board was to be moved to.
    asked: RefCell<Vec<EngineKind>>,
    dropped: RefCell<Vec<EngineKind>>,
}

#[derive(Default)]
struct Fake {
    machine: Rc<Machine>,
    kind: EngineKind,
    generation: u64,
    seconds: f64,
    /// Seconds already spent on the next stride.
    saved: f64,
    stride: u64,
    /// A GPU's work takes time only when it is waited for, or when too much is queued.
    queued: f64,
}

const FULL: fn() -> Fault = || Fault::full("full");

impl Machine {
    fn of(costs: &[(EngineKind, Cost)], moving: f64) -> Self {
        Self { costs: costs.into(), moving, ..Self::default() }
    }

    fn cost(&self, kind: EngineKind) -> Option<Cost> {
        self.costs.iter().find(|(listed, _)| *listed == kind).map(|&(_, cost)| cost)
    }

    fn failing(self, failures: &[Failure]) -> Self {
        Self { failures: failures.into(), ..self }
    }

    fn spend(&self, seconds: f64) {
        self.clock.set(self.clock.get() + seconds);
    }

    fn load(self: &Rc<Self>, kind: EngineKind, generation: u64) -> Fake {
        Fake { machine: self.clone(), kind, generation, stride: 16, ..Fake::default() }
    }

    fn race(self, kinds: &[EngineKind], outlook: Outlook) -> (Race<Fake>, Rc<Self>) {
        let machine = Rc::new(self);
        let mut race = Race::among(kinds, machine.clone(), machine.load(kinds[0], 0));
        race.outlook = outlook;
        (race, machine)
    }

    /// The engine that ends a run from the CPU, the time that it all takes, and the kinds asked for.
    fn run(self, goal: u64) -> (EngineKind, f64, Vec<EngineKind>) {
        let (mut race, machine) = self.race(&[Cpu, HashLife, Gpu], Outlook::Until(goal));
        run_to(&mut race, goal).unwrap();
        (race.leader().kind, machine.clock.get(), machine.asked.take())
    }
}

fn run_to<R: Runner>(race: &mut Race<R>, goal: u64) -> Result<()> {
    while race.leader().generation() < goal {
        let before = race.leader().generation();
        race.advance(goal).wait()?;
        assert!((before..=goal).contains(&race.leader().generation()));
    }
    race.ask(async |leader| leader.finish().await).wait()
}

impl Runner for Fake {
    type Context = Rc<Machine>;

    fn now(machine: &Rc<Machine>) -> f64 {
        machine.clock.get()
    }

    fn fall_back_or_fail(machine: &Rc<Machine>, kind: EngineKind, _: Fault) -> Result<()> {
        machine.dropped.borrow_mut().push(kind);
        Ok(())
    }

    fn kind(&self) -> EngineKind {
        self.kind
    }

    fn generation(&self) -> u64 {
        self.generation
    }

    fn setup_time(&self) -> f64 {
        if self.kind == Gpu && self.seconds > 0.0 { self.machine.compiling } else { 0.0 }
    }

    /// At most 4 ms of work. Tiles go 128 generations at a time, and HashLife's jumps double.
    async fn advance(&mut self, goal: u64) -> Result<()> {
        let stride = self.stride.min(goal - self.generation);
        let mut failures = self.machine.failures.iter();
        if let Some((.., halt)) =
            failures.find(|failure| failure.0 == self.kind && self.generation + stride > failure.1)
        {
            return Err(halt());
        }
        let cost = self.machine.cost(self.kind).unwrap()(self.generation, self.seconds);
        let needed = (cost * stride as f64 - self.saved).max(0.0);
        let seconds = needed.min(0.004);
        if self.kind == Gpu && self.seconds == 0.0 {
            self.machine.spend(self.machine.compiling);
        }
        self.seconds += seconds;
        self.saved += seconds;
        self.queued += seconds;
        if self.kind != Gpu || self.queued > 0.008 {
            self.finish().await?;
        }
        if seconds == needed {
            self.generation += stride;
            self.saved = 0.0;
            self.stride = (2 * self.stride).min(if self.kind == HashLife { 1 << 59 } else { 128 });
        }
        Ok(())
    }

    async fn finish(&mut self) -> Result<()> {
        self.machine.spend(std::mem::take(&mut self.queued));
        Ok(())
    }

    async fn moving_time(&mut self, _: f64) -> Result<f64> {
        Ok(self.machine.moving)
    }

    async fn copied_to(&mut self, kind: EngineKind, machine: &Rc<Machine>) -> Result<Option<Self>> {
        if kind == Gpu && !machine.asked.borrow().contains(&Gpu) {
            machine.spend(machine.opening_the_gpu);
        }
        machine.asked.borrow_mut().push(kind);
        let exists = machine.cost(kind).is_some();
        machine.spend(if exists { machine.moving } else { 0.0 });
        Ok(exists.then(|| machine.load(kind, self.generation)))
    }
}

/// A big soup, beside a GPU that is a hundred times as fast as the CPU.
fn soup_and_a_gpu() -> Machine {
    let costs: Vec<(EngineKind, Cost)> =
        vec![(Cpu, |_, _| 1e-3), (Gpu, |_, _| 1e-5), (HashLife, |_, _| 2e-2)];
    Machine { costs, moving: 0.02, opening_the_gpu: 0.3, ..Machine::default() }
}

/// HashLife is three times as slow as the CPU until it has had `WARMING` ms, and then far faster.
fn regular<const WARMING: u32>() -> Machine {
    let hashlife: Cost = |generation, seconds| match seconds < f64::from(WARMING) / 1000.0 {
        true => 3e-5,
        false => 1e-4 / (generation + 1) as f64,
    };
    Machine::of(&[(Cpu, |_, _| 1e-5), (HashLife, hashlife)], 1e-4)
}

#[test]
fn a_gpu_a_hundred_times_as_fast_gets_every_big_dense_job() {
    for goal in [2000, 20_000, 1_000_000] {
        let (kind, seconds, _) = soup_and_a_gpu().run(goal);
        let on_the_gpu = 0.3 + goal as f64 * 1e-5;
        assert!(kind == Gpu && seconds < on_the_gpu * 1.1 + 0.5, "{goal}: {kind} in {seconds} s");
    }
}

#[test]
fn work_that_would_not_repay_an_adapter_or_a_move_has_none() {
    let (kind, _, asked) = soup_and_a_gpu().run(600);
    assert!(kind == Cpu && !asked.contains(&Gpu), "{asked:?}");
    let (kind, _, asked) = Machine { moving: 5.0, ..soup_and_a_gpu() }.run(10_000);
    assert_eq!((kind, asked), (Cpu, vec![]));
}

#[test]
fn a_run_that_began_on_the_best_engine_loses_little_by_looking() {
    let slow_gpus: [Option<Cost>; 2] = [None, Some(|_, _| 1e-2)];
    let slow_hashlives: [Cost; 2] = [|_, _| 2e-3, |_, _| 1e-1];
    for (gpu, hashlife) in slow_gpus.into_iter().zip(slow_hashlives) {
        for goal in [100, 10_000, 1_000_000] {
            let mut costs: Vec<(EngineKind, Cost)> = vec![(Cpu, |_, _| 1e-3), (HashLife, hashlife)];
            costs.extend(gpu.map(|cost| (Gpu, cost)));
            let (kind, seconds, asked) = Machine { costs, ..soup_and_a_gpu() }.run(goal);
            assert!(kind == Cpu && seconds < goal as f64 * 1.17e-3, "{goal}: {kind}, {seconds} s");
            assert!(gpu.is_some() || asked.iter().filter(|&&kind| kind == Gpu).count() <= 1);
        }
    }
}

#[test]
fn hashlife_is_given_time_to_warm_up_at_any_length_of_run() {
    for goal in [100_000, 1 << 24, 1 << 60] {
        let (kind, seconds, _) = regular::<50>().run(goal);
        assert!(kind == HashLife && seconds < 0.1, "{goal}: {kind} in {seconds} s");
    }
    // This warm-up outlasts HashLife's first trial.
    let (kind, seconds, _) = regular::<2000>().run(20_000_000);
    assert!(kind == HashLife && seconds < 20.0, "{kind} in {seconds} s");
}

#[test]
fn the_choice_follows_the_pattern_there_and_back() {
    // Regular, then chaotic from generation 100,000, then regular again from 1,000,000.
    let hashlife: Cost =
        |generation, _| if (100_000..1_000_000).contains(&generation) { 1e-3 } else { 1e-7 };
    let machine = Machine::of(&[(Cpu, |_, _| 1e-5), (HashLife, hashlife)], 1e-4);
    let (mut race, _) = machine.race(&[Cpu, HashLife], Outlook::Until(10_000_000));
    let leaders = [90_000, 900_000, 10_000_000].map(|goal| {
        run_to(&mut race, goal).unwrap();
        race.leader().kind
    });
    assert_eq!(leaders, [HashLife, Cpu, HashLife]);
}

#[test]
fn an_engine_that_was_beaten_is_recalled_when_the_winner_slows_down() {
    let cpu: Cost = |generation, _| 5e-6 + generation as f64 * 2e-9;
    let (kind, seconds, _) = Machine::of(&[(Cpu, cpu), (HashLife, |_, _| 1e-5)], 1e-4).run(65_535);
    assert!(kind == HashLife && seconds < 1.3 * 65_535.0 * 1e-5, "{kind} in {seconds} s");
}

#[test]
fn a_faster_challenger_wins_though_its_first_lap_outlasts_the_trial() {
    let machine = Machine::of(&[(HashLife, |_, _| 8e-4), (Cpu, |_, _| 1e-4)], 0.0);
    let (mut race, machine) = machine.race(&[HashLife, Cpu], Outlook::Until(10_000));
    run_to(&mut race, 10_000).unwrap();
    let trials = machine.asked.take().into_iter().filter(|&kind| kind == Cpu).count();
    assert_eq!((race.leader().kind, trials), (Cpu, 1));
}

#[test]
fn counting_every_generation_is_part_of_an_engines_cost() {
    for (counting, wanted) in [(0.0, HashLife), (1e-4, Cpu)] {
        let machine = Machine::of(&[(Cpu, |_, _| 1e-5), (HashLife, |_, _| 1e-6)], 1e-4);
        // The last generation is unknown, as it is to the library.
        let (mut race, machine) = machine.race(&[Cpu, HashLife], Outlook::Unknown);
        let mut on_wanted = 0;
        for generation in 1..=50_000 {
            run_to(&mut race, generation).unwrap();
            let seconds = if race.leader().kind == HashLife { counting } else { 0.0 };
            race.ask(async |_| machine.spend(seconds)).wait();
            on_wanted += u32::from(race.leader().kind == wanted);
        }
        assert!(on_wanted > 45_000, "{on_wanted} on {wanted}");
    }
}

#[test]
fn a_window_stays_on_its_gpu_until_it_cannot_keep_the_pace() {
    let machine = Machine::of(&[(Gpu, |_, _| 1e-3), (Cpu, |_, _| 1e-4)], 1e-4);
    let (mut race, machine) = machine.race(&[Gpu, Cpu], Outlook::Content);
    for generation in (500..5000).step_by(500) {
        run_to(&mut race, generation).unwrap();
    }
    assert_eq!((race.leader().kind, machine.asked.take()), (Gpu, vec![]));
    race.outlook = Outlook::Endless;
    run_to(&mut race, 6000).unwrap();
    assert_eq!(race.leader().kind, Cpu);
}

#[test]
fn a_window_on_a_fast_gpu_goes_on_moving_through_trials() {
    let (mut race, machine) = soup_and_a_gpu().race(&[Gpu, HashLife, Cpu], Outlook::Endless);
    for goal in (512..2_000_000).step_by(512) {
        let began = machine.clock.get();
        run_to(&mut race, goal).unwrap();
        assert!(machine.clock.get() - began < 0.1 && race.leader().kind == Gpu, "at {goal}");
    }
    assert!(machine.asked.borrow().contains(&HashLife) && machine.clock.get() < 20.0 * 1.17);
}

#[test]
fn a_full_engine_hands_over_but_the_limit_for_coordinates_ends_the_run() {
    assert_eq!(regular::<0>().failing(&[(HashLife, 50_000, FULL)]).run(100_000).0, Cpu);
    assert_eq!(regular::<0>().failing(&[(Cpu, 20, FULL)]).run(100).0, HashLife);

    let halt = |failures: &[Failure]| {
        let (mut race, _) =
            regular::<0>().failing(failures).race(&[Cpu, HashLife], Outlook::Unknown);
        run_to(&mut race, 1 << 50).unwrap_err().cause
    };
    assert_eq!(halt(&[(HashLife, 1 << 40, || crate::engine::out_of_range(0))]), Cause::OutOfRange);
    assert_eq!(halt(&[(HashLife, 9000, FULL), (Cpu, 20_000, FULL)]), Cause::Full);
}

#[test]
fn a_challenger_that_fails_is_dropped_and_the_run_goes_on() {
    for failure in [0, 20] {
        let machine = soup_and_a_gpu().failing(&[(Gpu, failure, || Fault::gpu_failed("lost"))]);
        let (mut race, machine) = machine.race(&[Cpu, Gpu], Outlook::Until(5000));
        run_to(&mut race, 5000).unwrap();
        assert_eq!((race.leader().kind, machine.dropped.take()), (Cpu, vec![Gpu]));
    }
}

#[test]
fn an_engine_that_was_full_is_asked_again_after_an_edit() {
    let machine = regular::<0>().failing(&[(HashLife, 100, FULL)]);
    let (mut race, machine) = machine.race(&[HashLife, Cpu], Outlook::Endless);
    run_to(&mut race, 1_000_000).unwrap();
    assert_eq!(machine.asked.take(), [Cpu]);
    race.edit();
    run_to(&mut race, 2_000_000).unwrap();
    assert_eq!(machine.asked.take(), [HashLife]);
}

#[test]
fn compiling_a_kernel_does_not_take_a_board_off_the_gpu() {
    let gpu: Cost = |generation, _| if generation == 0 { 0.1 } else { 1e-5 };
    let machine = Machine::of(&[(Gpu, gpu), (Cpu, |_, _| 1e-3)], 1e-4);
    let (mut race, machine) = machine.race(&[Gpu, Cpu], Outlook::Until(200));
    run_to(&mut race, 200).unwrap();
    assert_eq!(machine.asked.take(), []);
}

#[test]
fn compiling_a_kernel_does_not_lose_a_gpu_its_trial() {
    let costs: Vec<(EngineKind, Cost)> = vec![(Gpu, |_, _| 1e-5), (Cpu, |_, _| 1e-3)];
    let (mut race, machine) = Machine { costs, compiling: 4.0, ..Machine::default() }
        .race(&[Cpu, Gpu], Outlook::Until(9000));
    run_to(&mut race, 9000).unwrap();
    assert!(race.leader().kind == Gpu && machine.clock.get() < 4.5, "{}", machine.clock.get());
}

#[test]
fn a_board_stays_on_a_slow_gpu_for_a_short_jump_and_leaves_it_for_a_long_one() {
    for (goal, kind) in [(2000, Gpu), (20_000, Cpu)] {
        let machine = Machine::of(&[(Gpu, |_, _| 1e-4), (Cpu, |_, _| 1e-6)], 0.0);
        let (mut race, _) = machine.race(&[Gpu, Cpu], Outlook::Until(goal));
        run_to(&mut race, goal).unwrap();
        assert_eq!(race.leader().kind, kind);
    }
}

/// A real engine, whose time is made up so that any engine may win at any moment.
struct Erratic(Loaded<Board>, Rc<RandomClock>);

struct RandomClock {
    auto: Auto,
    state: Cell<u64>,
    clock: Cell<f64>,
}

impl Runner for Erratic {
    type Context = Rc<RandomClock>;

    fn now(random: &Rc<RandomClock>) -> f64 {
        random.clock.get()
    }

    fn fall_back_or_fail(_: &Rc<RandomClock>, _: EngineKind, fault: Fault) -> Result<()> {
        Err(fault)
    }

    fn kind(&self) -> EngineKind {
        self.0.kind()
    }

    fn generation(&self) -> u64 {
        self.0.generation()
    }

    /// Each call takes up to three times as long as all before it, so trials keep coming.
    async fn advance(&mut self, goal: u64) -> Result<()> {
        let RandomClock { state, clock, .. } = &*self.1;
        state.set(scrambled(state.get()));
        clock.set(clock.get() * (1.0 + 3.0 * 0.1_f64.powi((state.get() % 4) as i32)));
        self.0.advance(goal.min(self.generation() + 1 + (state.get() >> 60))).await
    }

    async fn finish(&mut self) -> Result<()> {
        self.0.finish().await
    }

    async fn moving_time(&mut self, _: f64) -> Result<f64> {
        Ok(0.0)
    }

    async fn copied_to(
        &mut self,
        kind: EngineKind,
        random: &Rc<RandomClock>,
    ) -> Result<Option<Self>> {
        Ok(self.0.copied_to(kind, &random.auto).await?.map(|loaded| Self(loaded, random.clone())))
    }
}

#[test]
fn hand_overs_at_random_moments_change_no_cell() {
    let spaces = prop_oneof![Just(Space::INFINITE), spaces_of(vec![40, 300], &Side::ALL)];
    let cases =
        (main_rules(), any_law(), spaces, prop::collection::vec(1..30_u64, 12), any::<u64>());
    let leaders = RefCell::new(Vec::new());
    proptest!(seeded(16), |((rule, law, space, strides, seed) in cases)| {
        let world = crate::model::World { rule, law, space };
        let board = Board::new(world, soup(Size::new(20, 20).centred(), seed)).unwrap();
        let Backend::Auto(auto) = auto_on(&gpu()) else { unreachable!() };
        let kinds = crate::engine::Runnable::kinds(&board, &auto);
        let first = auto.load_first(&kinds, &board).wait().unwrap();
        let random = Rc::new(RandomClock { auto, state: seed.into(), clock: 1.0.into() });
        let mut race = Race::among(&kinds, random.clone(), Erratic(first, random));
        let mut reference = start(&Backend::Reference, &board);
        race.outlook = Outlook::Until(1 << 20);
        for stride in strides {
            reference.step(stride).unwrap();
            run_to(&mut race, reference.generation()).unwrap();
            if stride % 4 == 0 {
                let flips = soup(Size::new(5, 5).centred(), stride);
                reference.flip(&flips);
                race.edit().0.engine.flip(&flips).wait().unwrap();
            }
            let found = race.ask(async |leader| leader.0.snapshot().await).wait().unwrap();
            prop_assert_eq!(&*found.laid_out().unwrap(), &reference.board().unwrap());
            leaders.borrow_mut().push(race.leader().kind());
        }
    });
    assert!([Cpu, Gpu, HashLife].iter().all(|kind| leaders.borrow().contains(kind)));
}

fn auto(adapters: AdapterChoice) -> Backend {
    Backend::choose(EngineKind::Auto, &adapters).wait().unwrap()
}

#[test]
fn a_command_starts_on_the_cpu_and_a_window_or_a_named_adapter_on_the_gpu() {
    let soup = soup_board(64, 64, "wrap");
    assert_eq!(start(&auto(AdapterChoice::default()), &soup).engine(), Cpu);
    assert_eq!(start(&auto_on(&gpu()), &soup).engine(), Gpu);

    let named = AdapterChoice { opened: Some(gpu()), ..AdapterChoice::named(Some("any")) };
    let mut simulation = start(&auto(named).until(u64::MAX), &soup);
    simulation.step(2000).unwrap();
    assert_eq!(simulation.engine(), Gpu);
    let misnamed = auto(AdapterChoice::named(Some("no such adapter"))).until(u64::MAX);
    for board in [soup, board(Space::INFINITE, cells("3o!"))] {
        assert!(Run::start(&misnamed, &board, &[]).wait().is_err());
    }
}

#[test]
fn a_software_adapter_is_not_opened_for_a_command() {
    let opened = Auto::new(AdapterChoice::default()).backend(Gpu).wait().unwrap();
    assert_eq!(opened.is_some(), gpu().summary().is_hardware());
}

#[test]
fn long_jumps_trees_and_scattered_life_go_to_hashlife() {
    let gun = Board::from_rle(include_str!("../../../scenarios/figures/gosper-gun.rle")).unwrap();
    let mut simulation = start(&auto(AdapterChoice::default()), &gun);
    simulation.step(30 << 40).unwrap();
    assert_eq!(simulation.census().unwrap().population.any, 36 + (5 << 40));

    let scattered: Pattern =
        (0..5000).map(|index| (Point::new(index * 4000, -index * 3000), Colour::RED)).collect();
    for board in
        [simulation.0.board.run.snapshot().wait().unwrap(), board(Space::INFINITE, scattered)]
    {
        assert_eq!(start(&auto_on(&gpu()), &board).engine(), HashLife);
    }
}

#[test]
fn a_glider_is_stopped_at_the_limit_for_coordinates() {
    let mut simulation =
        start(&auto(AdapterChoice::default()), &board(Space::INFINITE, cells("bo$2bo$3o!")));
    let refusal = simulation.step(17_000_000_000_000_000_000);
    assert!(matches!(refusal, Err(crate::Error::Limit(said)) if said.contains("for coordinates")));
}

/// The device is destroyed after a scripted move and an edit.
#[test]
fn a_lost_gpu_costs_no_generation_no_move_and_no_edit() {
    fn play<L: Runnable>(backend: &Backend, setup: &crate::source::Setup<L>, cell: L::Cell) -> L {
        let mut run = setup.start(backend).wait().unwrap();
        for stride in [7, 9, 30] {
            run.step(stride).wait().unwrap();
            run.set(cell, Colour::YELLOW).wait().unwrap();
            run.step(2).wait().unwrap();
            run.backend().gpu().filter(|_| stride > 7).inspect(|gpu| gpu.device.destroy());
        }
        run.snapshot().wait().unwrap()
    }
    let named = || auto(AdapterChoice::named(Some(&gpu().summary().to_string())));
    let flat = open("chessboard").unwrap();
    assert!(!flat.moves.is_empty() && flat.start(&named()).wait().unwrap().backend().kind() == Gpu);
    assert_eq!(
        play(&named(), &flat, Point::ORIGIN),
        play(&Backend::Reference, &flat, Point::ORIGIN)
    );
    let volume = open_volume("glider-5766");
    let cell = "1,0,0".parse().unwrap();
    assert_eq!(play(&named(), &volume, cell), play(&Backend::Reference, &volume, cell));
}
