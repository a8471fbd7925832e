//! What every engine must do.

use proptest::prelude::*;

use super::cpu::{CpuEngine, Vectors};
use super::{Backend, Engine, Run};
use crate::model::{
    Axis, Board, COORDINATE_LIMIT, Colour, ColourLaw, Pattern, Point, Quadtree, Rect, Rule, Side,
    Size, Space, World, scrambled,
};
use crate::source::Soup;
use crate::testing::*;
use crate::{Error, Simulation};

pub(super) const GLIDER: &str = "bo$2bo$3o!";

pub(super) fn advance_to(engine: &mut impl Engine, goal: u64) {
    while engine.generation() < goal {
        engine.advance(goal).wait().unwrap();
    }
}

pub(super) fn cells_of(engine: &mut impl Engine) -> Pattern {
    let tiles = engine.live_tiles(Space::INFINITE.extent()).wait().unwrap();
    engine.cells(&tiles).wait().unwrap()
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn the_main_rules_match_the_reference_at_any_size(
        board in boards(main_rules(), Just(ColourLaw::Superposition), spaces(&[Side::Absorb, Side::Wrap, Side::Open])),
    ) {
        assert_matches_reference(&fast_engines(), &board, &[0, 1, 16, 17]);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_rule_law_and_sides_match_the_reference(
        board in boards(prop_oneof![main_rules(), any_rule()], any_law(), spaces(&[Side::ALL.as_slice(), &[Side::Reflect]].concat())),
    ) {
        assert_matches_reference(&fast_engines(), &board, &[1, 16]);
    }

    #[test]
    fn a_patch_matches_the_reference_at_any_offset(
        rule in main_rules(), near in points(300), far in points(1 << 52), seed in any::<u64>(),
    ) {
        let patch = Size::new(24, 24).centred().shifted(near + Point::new(far.x << 8, far.y << 8));
        let board = Board::new(World { rule, ..World::default() }, soup(patch, seed)).unwrap();
        assert_matches_reference(&fast_engines(), &board, &[33]);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn without_reflection_majority_has_the_live_cells_of_the_one_colour_rule(
        coloured in boards(
            prop_oneof![main_rules(), any_rule()],
            Just(ColourLaw::Majority),
            spaces(&[Side::Absorb, Side::Wrap, Side::Open]),
        ),
    ) {
        let white = |pattern: &Pattern| pattern.painted(Colour::WHITE);
        let world = World { law: ColourLaw::Superposition, ..coloured.world };
        let plain = Board::new(world, white(&coloured.pattern)).unwrap();
        let wanted = stepped(&Backend::Reference, &plain, 16).pattern;
        for backend in offered(&all_engines(), world) {
            let found = white(&stepped(&backend, &coloured, 16).pattern);
            prop_assert_eq!(&found, &wanted, "{}", backend);
        }
    }
}

/// The colour of the cell born beside three parents in a row.
#[test]
fn a_newborn_takes_the_planes_that_most_of_its_parents_have() {
    for (parents, wanted) in [
        ("AAB", Colour::RED),
        ("ABD", Colour::WHITE),
        ("CEF", Colour::WHITE),
        ("CEA", Colour::RED),
        ("CFB", Colour::GREEN),
        ("CGB", Colour::YELLOW),
    ] {
        let rle = format!("#CLIFEPLUS colours=majority\nx = 3, y = 1\n{parents}!");
        let row = Board::from_rle(&rle).unwrap();
        for backend in all_engines() {
            let next = stepped(&backend, &row, 1).pattern;
            assert_eq!(next.get(Point::new(1, 1)), wanted, "{parents} on {backend}");
            let survivor = Point::new(1, 0);
            assert_eq!(next.get(survivor), row.pattern.get(survivor), "{parents} on {backend}");
        }
    }
}

/// On a 3×3 board under B1/S, with the next generation worked out from the rules alone.
#[test]
fn reflected_births_land_as_the_rules_say() {
    for (law, edges, before, after) in [
        // Every birth outside lands where one inside already is.
        (ColourLaw::Superposition, "reflect", "A!", ".A$2A!"),
        // Two cells down a side give births only beyond their ends. The births above are reflected.
        (ColourLaw::Superposition, "reflect", "A$A!", "$2A$2A!"),
        // Births beyond the corners reach the middle, where two parents give none.
        (ColourLaw::Superposition, "reflect", "A2$2.A!", ".A$3A$.A!"),
        (ColourLaw::Superposition, "absorb", "A2$2.A!", ".A$A.A$.A!"),
        // Red and green are both aimed at the middle, so it stays empty.
        (ColourLaw::Majority, "reflect", "A2$2.B!", ".A$A.B$.B!"),
        (ColourLaw::Majority, "absorb,top=reflect", "A2$2.B!", ".A$2AB$.B!"),
    ] {
        let place = |rle: &str| cells(&format!("x = 3, y = 3\n{rle}")).shifted(Point::new(-1, -1));
        let world = World::new("B1/S".parse().unwrap(), law, Space::sized(3, 3, edges).unwrap());
        for backend in offered(&all_engines(), world) {
            let next = stepped(&backend, &Board::new(world, place(before)).unwrap(), 1).pattern;
            assert_eq!(next, place(after), "{before} in {world} on {backend}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    /// The CPU engine compiles nothing, so it can afford far more worlds.
    #[test]
    fn every_instruction_set_matches_the_reference(
        board in boards(
            prop_oneof![main_rules(), any_rule()],
            any_law(),
            spaces(&[Side::ALL.as_slice(), &[Side::Reflect]].concat()),
        ),
        first in 1..20_u64,
    ) {
        assert_matches_reference(&cpu_engines(), &board, &[first, 16]);
    }
}

/// A side anywhere in a tile's margin, with life all along it, through the deepest passes.
#[test]
fn sides_just_beyond_a_tile_are_felt_in_time() {
    for (beyond, edges) in (0..18)
        .zip(["reflect", "reflect", "wrap", "absorb"].iter().cycle())
        .chain([(14, &"reflect"), (15, &"reflect")])
    {
        let space = Space::sized(256 + beyond, 256 + beyond, edges).unwrap();
        let end = space.closed().unwrap().end();
        let pattern = soup(Rect::between(end - Point::new(40, 40), end), beyond);
        let world = World::new("B13/S2".parse().unwrap(), ColourLaw::Superposition, space);
        assert_matches_reference(&fast_engines(), &Board::new(world, pattern).unwrap(), &[32]);
    }
}

#[test]
fn a_settled_field_sleeps_around_its_gun_and_is_right_after_an_odd_number() {
    let field = crate::bench::boards::settled_field(Size::new(1024, 256)).unwrap();
    assert_matches_reference(&fast_engines(), &field, &[193]);

    let field = crate::bench::boards::settled_field(Size::new(4096, 4096)).unwrap();
    let mut engine = CpuEngine::new(Vectors::best(), &field).wait().unwrap();
    let mut wakings = 0;
    while engine.generation() < 2000 {
        engine.advance(2000).wait().unwrap();
        wakings += u32::from(engine.directory.wakes_all() && engine.pass.is_none());
        assert!(engine.directory.wakes_all() || engine.directory.jobs().len() <= 256 / 10);
    }
    assert_eq!(wakings, 2, "at the start, and when the passes are made shallow");
    advance_to(&mut engine, 2001);
    // Stepped singly, no tile with a blinker sleeps.
    let mut awake = start(&Backend::cpu(), &field);
    (0..2001).for_each(|_| awake.step(1).unwrap());
    assert_eq!(cells_of(&mut engine), awake.board().unwrap().pattern);
}

#[test]
fn a_generation_of_a_large_board_is_made_in_slices_and_shows_only_when_whole() {
    let board = soup_board(8192, 8192, "wrap");
    let mut simulation = start(&Backend::on(gpu()), &board);
    simulation.0.board.run.advance(1).wait().unwrap();
    assert_eq!(simulation.board().unwrap(), board);
    simulation.step(1).unwrap();
    assert_eq!(simulation.board().unwrap(), stepped(&Backend::cpu(), &board, 1));
}

#[test]
fn boards_of_many_tiles_match_the_reference() {
    for (rule, law, edges) in [
        (Rule::CONWAY, ColourLaw::Superposition, "wrap"),
        (Rule::ORTHOGONAL, ColourLaw::Superposition, "absorb,top=open"),
        (Rule::CONWAY, ColourLaw::Majority, "reflect"),
    ] {
        let space = Space::sized(1030, 1100, edges).unwrap();
        let mut pattern = patches(space, 3);
        for line in (-500..500).step_by(250) {
            let row = Rect { x: -515, y: line, width: 1030, height: 6 };
            let column = Rect { x: line, y: -550, width: 6, height: 1100 };
            pattern.superpose(&soup(row, line as u64));
            pattern.superpose(&soup(column, line as u64));
        }
        let board = Board::new(World { rule, law, space }, pattern).unwrap();
        assert_matches_reference(&fast_engines(), &board, &[16, 1]);
    }
}

#[test]
fn r_pentomino_settles_at_1103_with_116_cells() {
    for backend in all_engines() {
        let census =
            stepped(&backend, &board(Space::INFINITE, cells("b2o$2o$bo!")), 1103).pattern.census();
        assert_eq!(census.population.any, 116, "{backend}");
        assert_eq!(census.bounds.unwrap().size(), Size::new(501, 525), "{backend}");
    }
}

#[test]
fn orthogonal_populations_follow_their_closed_forms() {
    for backend in all_engines() {
        let mut pair =
            start(&backend, &Board::from_rle("x = 2, y = 1, rule = B1/SV\n2o!").unwrap());
        for wanted in [2, 6, 6, 20, 6, 20, 20, 72] {
            assert_eq!(pair.census().unwrap().population.any, wanted, "{backend}");
            pair.step(1).unwrap();
        }
        let one = Board::from_rle("#CXRLE Pos=127,-128\nx = 1, y = 1, rule = B1/SV\no!").unwrap();
        let census = stepped(&backend, &one, 400).pattern.census();
        assert_eq!(census.population.any, 4_u128.pow(400_u32.count_ones()), "{backend}");
        let bounds = Rect { x: -273, y: -528, width: 801, height: 801 };
        assert_eq!(census.bounds, Some(bounds), "{backend}");
    }
}

#[test]
fn a_glider_comes_home_round_any_torus() {
    for side in [5, 31, 257, 400] {
        let torus = Space::sized(side, side, "wrap").unwrap();
        let home = board(torus, cells(GLIDER).shifted(Point::new(-2, -2)));
        for backend in offered(&all_engines(), home.world) {
            let flown = stepped(&backend, &home, 4 * side).pattern;
            assert_eq!(flown, home.pattern, "{backend} on {side}");
        }
    }
}

#[test]
fn gliders_far_apart_fly_on_a_vast_board() {
    let mut gliders = cells(GLIDER);
    gliders.superpose(&cells(GLIDER).shifted(Point::new(1_000_000, -1_000_000)));
    for space in [Space::INFINITE, Space::sized(1 << 40, 3_000_001, "wrap").unwrap()] {
        let board = board(space, gliders.clone());
        for backend in offered(&all_engines(), board.world) {
            let flown = stepped(&backend, &board, 1200).pattern;
            assert_eq!(flown, gliders.clone().shifted(Point::new(300, 300)), "{backend}");
        }
    }
}

/// Blinkers and pulsars astride tile borders, and a glider that hits some long after they settle.
#[test]
fn settled_tiles_wake_when_disturbed() {
    let pulsar = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
    let mut pattern = cells(GLIDER).shifted(Point::new(60, 60));
    for (rle, x, y) in [
        ("3o!", 255, 256),
        ("3o!", 0, 767),
        ("2o$2o!", 511, 511),
        (pulsar, -774, -6),
        ("3o!", 1023, 0),
    ] {
        pattern.superpose(&cells(rle).shifted(Point::new(x, y)));
    }
    let board = board(Space::INFINITE, pattern.shifted(Quadtree::CENTRE));
    assert_matches_reference(&fast_engines(), &board, &[400, 1, 1, 2, 2, 496, 3, 48]);
}

#[test]
fn an_edit_wakes_a_settled_board() {
    let block = board(Space::INFINITE, cells("2o$2o!").shifted(Point::new(254, 255)));
    let edited = |backend: &Backend| {
        let mut simulation = start(backend, &block);
        simulation.step(320).unwrap();
        for (x, y, colour) in
            [(256, 257, Colour::RED), (254, 255, Colour::CYAN), (9000, 0, Colour::BLUE)]
        {
            simulation.set(Point::new(x, y), colour).unwrap();
        }
        let at_once = (simulation.census().unwrap(), simulation.board().unwrap());
        simulation.step(32).unwrap();
        (at_once, simulation.board().unwrap())
    };
    let wanted = edited(&Backend::Reference);
    assert_ne!(wanted.1.pattern, block.pattern);
    for backend in fast_engines() {
        assert_eq!(edited(&backend), wanted, "{backend}");
    }
}

/// Small objects near the sides and where tiles and patches meet: still lifes, oscillators, ships that hit them, and
/// methuselahs.
fn sparse_life(space: Space, colours: &[Colour], seed: u64) -> Pattern {
    const OBJECTS: [&str; 8] = [
        "2o$2o!",
        "3o!",
        GLIDER,
        "3o$o$bo!",
        "bo2bo$o$o3bo$4o!",
        "b2o$2o$bo!",
        "2bo4bo$2ob4ob2o$2bo4bo!",
        "3o$obo$obo!",
    ];
    let mut pattern = Pattern::default();
    for random in (0..14).map(|index| scrambled(seed ^ index)) {
        let place = |axis: Axis, bits: u64| {
            let marks = [axis.first(), axis.first() + 128, axis.first() + 256, axis.end()];
            marks[bits as usize % 4] + (bits >> 2 & 63) as i64 - 32
        };
        let object = cells(OBJECTS[random as usize % 8]);
        let object = object.painted(colours[(random >> 8) as usize % colours.len()]);
        pattern.superpose(
            &object.shifted(Point::new(place(space.x, random >> 16), place(space.y, random >> 32))),
        );
    }
    pattern.crop(space.extent());
    pattern
}

/// Long strides let tiles fall asleep. Some strides end in an edit, whose colour may make equal planes differ.
fn assert_sleeps_and_wakes(
    engines: &[Backend],
    world: World,
    colours: &[Colour],
    strides: &[u64],
    seed: u64,
) {
    let board = Board::new(world, sparse_life(world.space, &colours[1..], seed)).unwrap();
    let backends = [&Backend::Reference].into_iter().chain(engines);
    let mut all: Vec<Simulation> = backends.map(|backend| start(backend, &board)).collect();
    for &stride in strides {
        let flips = sparse_life(world.space, colours, seed ^ stride << 8);
        let mut seen = all.iter_mut().map(|simulation| {
            simulation.step(stride).unwrap();
            if stride % 3 == 0 {
                simulation.flip(&flips);
            }
            (simulation.board().unwrap(), simulation.census().unwrap())
        });
        let wanted = seen.next().unwrap();
        for (found, backend) in seen.zip(engines) {
            let first = found.0.pattern.differences(&wanted.0.pattern).first_cell();
            let at = wanted.0.generation;
            assert_eq!((first, found.1), (None, wanted.1), "{backend} at {at} in {world}");
        }
    }
}

fn sleepy_worlds() -> impl Strategy<Value = World> {
    let rules = prop::sample::select(vec!["B3/S23", "B3/S23", "B36/S23", "B38/S238"]);
    let spaces = prop_oneof![1 => Just(Space::INFINITE), 4 => spaces(&Side::ALL)];
    (rules, any_law(), spaces)
        .prop_map(|(rule, law, space)| World::new(rule.parse().unwrap(), law, space))
}

fn some_colours() -> impl Strategy<Value = Vec<Colour>> {
    prop::collection::vec(prop::sample::select(Colour::LIVE.to_vec()), 2..5)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn patches_and_planes_sleep_and_wake_on_the_cpu_as_if_they_never_had(
        world in sleepy_worlds(), colours in some_colours(), seed in any::<u64>(),
        strides in prop::collection::vec(prop_oneof![1..4_u64, 150..300_u64], 4),
    ) {
        let engines = offered(&[cpu_engines(), vec![HASHLIFE]].concat(), world);
        assert_sleeps_and_wakes(&engines, world, &colours, &strides, seed);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn strips_and_planes_sleep_and_wake_on_the_gpu_as_if_they_never_had(
        world in sleepy_worlds(), colours in some_colours(), seed in any::<u64>(),
    ) {
        assert_sleeps_and_wakes(&fast_engines()[..2], world, &colours, &[320, 48, 160], seed);
    }
}

/// In [`CpuEngine`]'s own measure, the work of the last pass of 1,024 generations.
fn effort(law: ColourLaw, space: Space, pattern: Pattern) -> u64 {
    let board = Board::new(World { law, space, ..World::default() }, pattern).unwrap();
    let mut engine = CpuEngine::new(Vectors::best(), &board).wait().unwrap();
    advance_to(&mut engine, 512);
    advance_to(&mut engine, 1024);
    engine.stepper.last_effort()
}

#[test]
fn the_cpus_work_follows_the_activity_and_the_planes_that_differ() {
    use ColourLaw::{Majority, Superposition};
    let torus = Space::sized(256, 256, "wrap").unwrap();
    let dense = effort(Superposition, torus, soup(torus.extent(), 1));
    let glider = |colour: Colour| cells(GLIDER).painted(colour);
    let one = effort(Superposition, Space::INFINITE, glider(Colour::RED));
    assert!(one > 0 && one < dense / 20, "{one} against {dense}");

    let mut beside_ash = glider(Colour::YELLOW);
    beside_ash.superpose(&cells("3D5.2D$8.2D!").shifted(Point::new(200, 250)));
    let walled = Space::sized(2048, 2048, "absorb").unwrap();
    assert_eq!(effort(Superposition, Space::INFINITE, glider(Colour::WHITE)), one);
    assert_eq!(effort(Majority, Space::INFINITE, glider(Colour::CYAN)), one);
    // A board's tiles start at its corner, so there the glider crosses other patches.
    let one = effort(Superposition, walled, glider(Colour::RED));
    assert_eq!(effort(Superposition, walled, beside_ash.clone()), one);
    assert_eq!(effort(Majority, walled, beside_ash), 4 * one);
}

#[test]
fn the_rules_with_code_of_their_own_match_the_reference() {
    let rules = "B36/S23 B3678/S34678 B2/S B3/S012345678 B3/S12345 B36/S125 B368/S245 \
                 B35678/S5678 B1357/S1357";
    for rule in rules.split(' ') {
        let mut pattern =
            Soup { seed: 1, density: 0.6 }.fill(Size::new(90, 40).centred()).wait().unwrap();
        pattern.superpose(&soup(Rect { x: 600, y: 100, width: 9, height: 9 }, 2));
        let board = Board::new(World { rule: rule.parse().unwrap(), ..World::default() }, pattern);
        assert_matches_reference(&cpu_engines(), &board.unwrap(), &[16, 5]);
    }
}

#[test]
fn no_engine_takes_life_past_the_limit_for_coordinates() {
    let corner = Point::new(COORDINATE_LIMIT, -COORDINATE_LIMIT);
    let flying = board(Space::INFINITE, cells(GLIDER).shifted(corner + Point::new(-50, 9)));
    let blinking = board(Space::INFINITE, cells("3o!").shifted(corner + Point::new(-2, 1)));
    for backend in all_engines() {
        let mut simulation = start(&backend, &flying);
        let refusal = simulation.step(400);
        assert!(
            matches!(refusal, Err(Error::Limit(said)) if said.contains("for coordinates")),
            "{backend}"
        );
        let kept = stepped(&Backend::Reference, &flying, simulation.generation());
        assert_eq!(simulation.census().unwrap(), kept.pattern.census());
        assert_eq!(simulation.board().unwrap(), kept);

        let glider = simulation.board().unwrap().pattern;
        simulation.flip(&glider);
        simulation.step(64).unwrap();
        assert!(simulation.board().unwrap().pattern.is_empty(), "{backend}");
        assert_eq!(stepped(&backend, &blinking, 400).pattern, blinking.pattern, "{backend}");
    }
}

#[test]
fn a_settled_board_costs_nothing_however_long_it_runs() {
    let blinker = board(Space::INFINITE, cells("3o!"));
    let upright = cells("o$o$o!").shifted(Point::new(1, -1));
    let empty = board(Space::INFINITE, Pattern::default());
    for backend in fast_engines() {
        assert_eq!(stepped(&backend, &blinker, (1 << 60) + 1).pattern, upright);
        assert!(stepped(&backend, &empty, u64::MAX).pattern.is_empty());
    }
}

#[test]
fn moves_are_made_in_order_before_their_generation_steps() {
    let moves = ["5:+red@9,9", "0:+blue@0,0", "0:+red@1,0", "0:+red@2,0", "0:+red@0,0", "5:-@1,1"];
    let moves = moves.map(|text| text.parse().unwrap());
    let mut wanted = cells("A$A!").shifted(Point::new(1, -1));
    wanted.set(Point::new(9, 9), Colour::RED);
    let empty = board(Space::INFINITE, Pattern::default());
    for backend in all_engines() {
        let mut simulation = Simulation::of(Run::start(&backend, &empty, &moves).wait().unwrap());
        simulation.step(5).unwrap();
        assert_eq!(simulation.board().unwrap().pattern, wanted, "{backend}");
    }
}

#[test]
fn the_last_generation_cannot_be_passed() {
    let old = Board::from_rle("#CXRLE Pos=0,0 Gen=18446744073709551615\nx = 1, y = 1\no!").unwrap();
    assert!(start(&Backend::Reference, &old).step(1).unwrap_err().to_string().contains("limit"));
}
