//! What the unit tests share: seeded randomness, boards, and the engines to run them on.

pub mod damage;

use std::path::PathBuf;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::Simulation;
pub use crate::device::Wait;
use crate::device::{AdapterChoice, Gpu};
use crate::engine::cpu::Vectors;
use crate::engine::gpu::Shape;
use crate::engine::{Backend, EngineKind, Run, Runnable};
use crate::fault::Result;
use crate::model::{
    Axis, Board, ColourLaw, Pattern, Point, Rect, Rule, Side, Size, Solid, Space, Volume,
    VolumeWorld, World,
};
use crate::source::{Request, Setup, Soup};

/// The offsets of a struct's fields and its size, to compare with a shader's.
macro_rules! layout {
    ($type:ty: $($field:ident),+) => { (vec![$(std::mem::offset_of!($type, $field)),+], size_of::<$type>()) };
}
pub(crate) use layout;

/// The same cases on every run, unless `PROPTEST_RNG_SEED` asks for others or `PROPTEST_CASES` for fewer.
pub fn seeded(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(1970) } else { usual.rng_seed };
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { usual.cases } else { cases };
    ProptestConfig { cases, rng_seed, failure_persistence: None, max_shrink_time: 20_000, ..usual }
}

/// Fails, and says what to install, if there is no adapter.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| AdapterChoice::default().open().wait().unwrap());
    GPU.clone()
}

/// The usual adapter and, on Linux, one through GL. Elsewhere GL has no compute shaders to rely on.
pub fn every_back_end() -> Vec<Gpu> {
    let gl = || {
        AdapterChoice::named(Some("gl"))
            .open()
            .wait()
            .expect("GL is needed (on Debian: libegl1 and libgl1-mesa-dri)")
    };
    [gpu()].into_iter().chain(cfg!(target_os = "linux").then(gl)).collect()
}

/// A device of its own, with lower limits.
pub fn limited_gpu(lower: impl FnOnce(&mut wgpu::Limits)) -> Gpu {
    let adapter = AdapterChoice::default().best().wait().unwrap();
    let mut limits = adapter.limits();
    lower(&mut limits);
    Gpu::open(adapter, limits).wait().unwrap()
}

pub const HASHLIFE: Backend = Backend::HashLife(64 << 20);

/// Every engine that is checked against the reference. An emulated processor has no adapter, so
/// `tests/ports` asks for the CPU's alone.
pub fn fast_engines() -> Vec<Backend> {
    let on_gpu = match std::env::var_os("LIFEPLUS_TEST_CPU_ONLY") {
        Some(_) => Vec::new(),
        None => [Shape::SOFTWARE, Shape::HARDWARE].map(|shape| Backend::Gpu(gpu(), shape)).into(),
    };
    [on_gpu, cpu_engines(), vec![HASHLIFE]].concat()
}

/// Those of `backends` that run a world: all of them, or all but HashLife.
pub fn offered(backends: &[Backend], world: World) -> Vec<Backend> {
    let runs = |backend: &&Backend| {
        backend.kind() != EngineKind::HashLife || EngineKind::HashLife.supports(world).is_ok()
    };
    backends.iter().filter(runs).cloned().collect()
}

/// One for each instruction set that this machine has.
pub fn cpu_engines() -> Vec<Backend> {
    Vectors::available().into_iter().map(Backend::Cpu).collect()
}

pub fn auto_on(gpu: &Gpu) -> Backend {
    Backend::choose(
        EngineKind::Auto,
        &AdapterChoice { opened: Some(gpu.clone()), ..AdapterChoice::default() },
    )
    .wait()
    .unwrap()
}

pub fn all_engines() -> Vec<Backend> {
    [fast_engines(), vec![Backend::Reference]].concat()
}

pub fn start(backend: &Backend, board: &Board) -> Simulation {
    Simulation::of(run_of(backend, board))
}

pub fn run_of<L: Runnable>(backend: &Backend, board: &L) -> Run<L> {
    Run::start(backend, board, &[]).wait().unwrap()
}

/// More of a run's methods, blocking.
impl Simulation {
    pub(crate) fn of(run: Run) -> Self {
        let board = crate::ops::OpenBoard { run, context: Default::default() };
        Self(crate::api::Blocking { board, control: Default::default() })
    }

    pub(crate) fn run_to(&mut self, goal: u64) {
        self.0.board.run.run_to(goal).wait().unwrap();
    }

    pub(crate) fn flip(&mut self, flips: &Pattern) {
        self.0.board.run.flip(flips).wait().unwrap();
    }
}

pub fn stepped(backend: &Backend, board: &Board, generations: u64) -> Board {
    let mut simulation = start(backend, board);
    simulation.step(generations).unwrap();
    simulation.board().unwrap()
}

/// Checks cells and census after each of `strides`, on each of the `backends` that runs the world.
#[track_caller]
pub fn assert_matches_reference(backends: &[Backend], board: &Board, strides: &[u64]) {
    let backends = offered(backends, board.world);
    assert!(!backends.is_empty(), "no engine runs {}", board.world);
    let mut reference = start(&Backend::Reference, board);
    let mut others: Vec<Simulation> =
        backends.iter().map(|backend| start(backend, board)).collect();
    for &stride in strides {
        reference.step(stride).unwrap();
        let wanted = reference.board().unwrap();
        for (index, other) in others.iter_mut().enumerate() {
            other.step(stride).unwrap();
            let what = format!(
                "engine {index} ({}) at {} in {}",
                backends[index], wanted.generation, board.world
            );
            assert_eq!(
                other.board().unwrap().pattern.differences(&wanted.pattern).first_cell(),
                None,
                "{what}"
            );
            assert_eq!(other.census().unwrap(), wanted.pattern.census(), "{what}");
        }
    }
}

pub fn open(source: impl Into<PathBuf>) -> Result<Setup> {
    Request::of(source).open(&[])
}

pub fn open_volume(source: &str) -> Setup<Volume> {
    Request::of(source).load(&[]).unwrap().into_volume().unwrap()
}

pub fn volume_soup(world: VolumeWorld, size: glam::UVec3, seed: u64, density: f64) -> Volume {
    let mut cells = Solid::empty(size);
    Soup { seed, density }.fill_volume(&mut cells);
    Volume::new(world, cells)
}

pub fn cells(rle: &str) -> Pattern {
    Board::from_rle(rle).unwrap().pattern
}

pub fn soup(region: Rect, seed: u64) -> Pattern {
    Soup { seed, density: 0.4 }.fill(region).wait().unwrap()
}

/// Conway's rule under superposition.
pub fn board(space: Space, pattern: Pattern) -> Board {
    Board::new(World { space, ..World::default() }, pattern).unwrap()
}

pub fn soup_board(width: u64, height: u64, edges: &str) -> Board {
    board(Space::sized(width, height, edges).unwrap(), soup(Size::new(width, height).centred(), 1))
}

pub fn points(reach: i64) -> impl Strategy<Value = Point> {
    (-reach..=reach, -reach..=reach).prop_map(|(x, y)| Point::new(x, y))
}

pub fn main_rules() -> impl Strategy<Value = Rule> {
    prop::sample::select(vec![Rule::CONWAY, Rule::ORTHOGONAL])
}

pub fn any_rule() -> impl Strategy<Value = Rule> {
    (main_rules(), any::<u16>(), any::<u16>()).prop_map(|(like, birth, survival)| {
        let (most, suffix) = if like == Rule::CONWAY { (8, "") } else { (4, "V") };
        let [birth, survival] = [birth & !1, survival].map(|set| {
            (0..=most)
                .filter(|count| set >> count & 1 == 1)
                .map(|count| count.to_string())
                .collect::<String>()
        });
        format!("B{birth}/S{survival}{suffix}").parse().unwrap()
    })
}

/// Two-state rules on the 3×3 that do more than count all eight neighbours, or four.
pub const OTHER_PLANE_RULES: [&str; 12] = [
    "B2-a/S12",
    "tlife",
    "Snowflakes",
    "B2/S34H",
    "B03/S23",
    "B017/S1",
    "B0123478/S34678",
    "B02a/S3-k",
    "B01/S2H",
    "B135/S0256H",
    "B02/S13V",
    "W110",
];

pub const LARGER_RULES: [&str; 4] = [
    "R2,C0,M0,S3..6,B4..5,NN",
    "R3,C2,S9-12,15-20,B8-11,14,NC",
    "Bosco",
    "R16,C0,M1,S60..220,B100..130,NM",
];

/// Rules of Larger than Life that are compiled to convolutions. Between them they use every choice of steps.
pub const WIDE_RULES: [&str; 13] = [
    "R4,C3,M1,S20..38,B22..30,NM",
    "R5,C255,M1,S8..28,B14..26,NN",
    "R4,C12,S12-30,B14-24,NC",
    "R8,C2,S15-60,B20-50,NH",
    "R9,C2,S12-22,B10-14,N*",
    "R6,C2,S14-33,B15-25,NB",
    "R6,C2,S90-900,B200-500,NG",
    "R5,C2,S30-70,B35-60,NL",
    "R2,C2,S5-12,B0-3",
    "R2,C0,M1,S7..25,B0..13,NM",
    "R2,C2,S2-3,B3,N@891891",
    "R1,C4,S4-14,B5-9,NW1234093a3,012aL",
    "R1,C20,S4-14,B5-9,NW123451323,0120123456789abcdef1",
];

pub const STATE_RULES: [&str; 19] = [
    "/2/3",
    "345/2/4",
    "23/3/8",
    "B2-a/S12/C5",
    "34/2/6H",
    "WireWorld",
    "LifeHistory",
    "B36/S125History",
    "B2/S013VHistory",
    "B2/S34HHistory",
    "345/2/9",
    "B2-a/S12/C16",
    "23/23/256",
    "LifeSuper",
    "B2/S34HSuper",
    "QuadLife",
    "JvN29",
    "Nobili32",
    "Hutton32",
];

fn one_of(rules: &'static [&str]) -> impl Strategy<Value = Rule> {
    prop::sample::select(rules).prop_map(|text| text.parse().unwrap())
}

pub fn map_rules() -> impl Strategy<Value = Rule> {
    use base64::Engine;
    prop::collection::vec(any::<u8>(), 64).prop_map(|table| {
        format!("MAP{}", base64::prelude::BASE64_STANDARD.encode(table)).parse().unwrap()
    })
}

pub fn other_plane_rules() -> impl Strategy<Value = Rule> {
    prop_oneof![2 => one_of(&OTHER_PLANE_RULES), 1 => map_rules()]
}

pub fn larger_rules() -> impl Strategy<Value = Rule> {
    one_of(&LARGER_RULES)
}

/// A table of so many random transitions. A long one is too intricate for gates, and is looked up.
pub fn random_table(states: u16, neighbourhood: &str, transitions: u64, seed: u64) -> Rule {
    let cells = match neighbourhood {
        "Moore" => 9,
        "hexagonal" => 7,
        _ => 5,
    };
    let symmetries =
        if transitions > 8 { "none" } else { ["none", "rotate2", "permute"][(seed % 3) as usize] };
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    let mut text = format!(
        "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n"
    );
    (0..cells).for_each(|cell| text += &format!("var v{cell}={{{}}}\n", all.join(",")));
    text += &format!("{}0\n", "0,".repeat(cells as usize));
    for line in 0..transitions {
        let random = |cell: u64| crate::model::scrambled(seed ^ line << 8 ^ cell << 32) >> 8;
        // Half of the states that are named are 1, as are half of the live cells of `boards`.
        let state = |cell: u64| {
            (random(cell) % u64::from(states)).pow((random(cell + 32) % 2) as u32).to_string()
        };
        let input = |cell: u64| {
            // A line that named no state would hide all of the lines after it.
            let is_named = random(cell + 16) % cells < 3 || cell == line % cells;
            if is_named { state(cell) } else { format!("v{cell}") }
        };
        text += &((0..cells).map(|cell| input(cell) + ",").collect::<String>() + &state(9) + "\n");
    }
    Rule::from_file("random", 1, text.lines()).unwrap()
}

pub fn table_rules() -> impl Strategy<Value = Rule> {
    let neighbourhoods = prop::sample::select(vec!["vonNeumann", "hexagonal", "Moore"]);
    (prop_oneof![3..=8_u16, 9..=40_u16], neighbourhoods, 3..14_u64, any::<u64>()).prop_map(
        |(states, neighbourhood, transitions, seed)| {
            random_table(states, neighbourhood, transitions, seed)
        },
    )
}

pub fn state_rules() -> impl Strategy<Value = Rule> {
    prop_oneof![one_of(&STATE_RULES), table_rules()]
}

pub fn twisted_spaces(lengths: Vec<u64>) -> impl Strategy<Value = Space> + use<> {
    let edges = [
        "wrap,shift-x=5",
        "wrap,shift-y=-2",
        "klein",
        "klein-sideways",
        "klein,shift-x=1",
        "cross-surface",
        "sphere",
    ];
    let length = prop::sample::select(lengths);
    (length.clone(), length, prop::sample::select(edges.to_vec())).prop_map(
        |(width, height, edges)| {
            Space::sized(width, if edges == "sphere" { width } else { height }, edges).unwrap()
        },
    )
}

pub fn any_law() -> impl Strategy<Value = ColourLaw> {
    prop::sample::select(ColourLaw::ALL.to_vec())
}

/// Sizes on both sides of every word, strip and tile boundary, with any mix of `kinds` of side.
pub fn spaces(kinds: &[Side]) -> impl Strategy<Value = Space> + use<> {
    let lengths = vec![
        1, 2, 3, 5, 15, 16, 17, 31, 32, 33, 64, 100, 129, 255, 256, 257, 271, 383, 384, 512, 513,
        700,
    ];
    spaces_of(lengths, kinds)
}

pub fn spaces_of(lengths: Vec<u64>, kinds: &[Side]) -> impl Strategy<Value = Space> + use<> {
    let side = prop::sample::select(kinds.to_vec());
    let axis = (prop::sample::select(lengths), side.clone(), side).prop_map(
        |(length, low, high)| match (low, high) {
            (Side::Wrap, _) => (length, [Side::Wrap; 2]),
            (_, Side::Wrap) => (length, [low; 2]),
            _ => (length, [low, high]),
        },
    );
    (axis.clone(), axis).prop_filter_map(
        "too narrow to reflect",
        |((width, [left, right]), (height, [top, bottom]))| {
            Space::new(Size::new(width, height), [top, right, bottom, left]).ok()
        },
    )
}

/// Patches of soup in the corners, along the sides, and where words and tiles meet.
pub fn patches(space: Space, seed: u64) -> Pattern {
    let spots = |axis: Axis| [axis.first(), axis.first() + 128, axis.first() + 256, axis.end()];
    let mut pattern = Pattern::default();
    for (index, x) in (0..).zip(spots(space.x)) {
        for y in spots(space.y) {
            let patch = Size::new(19, 17).centred().shifted(Point::new(x, y));
            pattern.superpose(&soup(patch, seed ^ index ^ (y as u64) << 8));
        }
    }
    pattern.crop(space.extent());
    pattern
}

/// Under a rule of several states, puts half of the live cells in state 1, and the rest in any.
pub fn in_states(cells: &Pattern, rule: Rule, seed: u64) -> Pattern {
    let state = |Point { x, y }: Point| {
        let random = crate::model::scrambled(seed ^ (x as u64) << 32 ^ y as u64 & 0xffff_ffff);
        crate::State(1 + (random % 2 * (random >> 8) % u64::from(rule.states() - 1)) as u8)
    };
    match rule.layout().has_colours() {
        true => cells.clone(),
        false => Pattern::from_states(cells.cells().map(|(cell, _)| (cell, state(cell)))),
    }
}

pub fn boards(
    rules: impl Strategy<Value = Rule>,
    laws: impl Strategy<Value = ColourLaw>,
    spaces: impl Strategy<Value = Space>,
) -> impl Strategy<Value = Board> {
    (rules, laws, spaces, any::<u64>()).prop_filter_map(
        "not offered",
        |(rule, law, space, seed)| {
            let world = World { rule, law, space }.checked().ok()?;
            let cells = in_states(&patches(space, seed), rule, seed);
            Some(Board::new(world, cells).unwrap())
        },
    )
}
