//! Each family of rules, and each twisted grid, on every engine.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::Backend;
use crate::model::logic::Logic;
use crate::model::{
    Board, Colour, ColourLaw, Pattern, Point, Rule, Side, Size, Space, World, scrambled,
};
use crate::testing::*;

fn some_spaces() -> impl Strategy<Value = Space> {
    spaces_of(vec![2, 17, 33, 100, 257, 384], &Side::ALL)
}

fn superposition() -> Just<ColourLaw> {
    Just(ColourLaw::Superposition)
}

/// Runs every one of the `rules` on every engine, under a law and in a space that are drawn at random.
fn assert_each_matches_reference(rules: &[&str], strides: &[u64]) {
    let mut runner = TestRunner::new(seeded(1));
    for rule in rules {
        let rule: Rule = rule.parse().unwrap();
        let mut draw = |spaces: BoxedStrategy<Space>| {
            boards(Just(rule), any_law(), spaces).new_tree(&mut runner).unwrap().current()
        };
        assert_matches_reference(&fast_engines(), &draw(some_spaces().boxed()), strides);
        let infinite = draw(Just(Space::INFINITE).boxed());
        assert_matches_reference(&[Backend::cpu(), HASHLIFE], &infinite, strides);
    }
}

#[test]
fn each_named_rule_on_the_3x3_matches_the_reference() {
    assert_each_matches_reference(&OTHER_PLANE_RULES, &[1, 18]);
}

#[test]
fn each_named_rule_of_several_states_matches_the_reference() {
    assert_each_matches_reference(&STATE_RULES, &[1, 18]);
}

/// The CPU engine has a loop for each number of bit-planes, around the loop of a counted, hexagonal or interpreted rule.
#[test]
fn generations_match_the_reference_in_every_number_of_bit_planes() {
    let spaces = ["open", "wrap", "absorb"].map(|edges| Space::sized(270, 40, edges).unwrap());
    let bases = ["345/2/*", "012/1/*V", "34/2/*H", "12/2-a/*"];
    for (nth, states) in [3, 7, 16, 17, 64, 100, 129].into_iter().enumerate() {
        let rule = bases[nth % 4].replace('*', &states.to_string()).parse().unwrap();
        for space in spaces {
            let world = World { rule, space, ..World::default() };
            let cells = in_states(&soup(Size::new(270, 40).centred(), states), rule, states);
            assert_matches_reference(&cpu_engines(), &Board::new(world, cells).unwrap(), &[1, 18]);
        }
    }
}

#[test]
fn each_named_larger_than_life_rule_matches_the_reference() {
    assert_each_matches_reference(&LARGER_RULES, &[1, 3]);
}

#[test]
fn each_kind_of_convolution_matches_the_reference() {
    assert_each_matches_reference(&WIDE_RULES, &[1, 2]);
}

/// The CPU engine has entries of 16 bits for the first of these rules, and of 32 for the second.
#[test]
fn a_full_neighbourhood_is_counted_on_either_side_of_65536_cells() {
    for range in [127_u64, 128] {
        let full = (2 * range + 1).pow(2);
        let rule = format!("R{range},C0,M1,S{full}..{full},B{full}..{full},NM").parse().unwrap();
        let mut cells = Pattern::default();
        Size::new(300, 260).centred().points().for_each(|cell| cells.set(cell, Colour::RED));
        let world = World { rule, ..World::default() };
        let board = Board::new(world, cells).unwrap();
        for backend in offered(&fast_engines(), world) {
            let left = stepped(&backend, &board, 1).pattern.census();
            let inside = Size::new(300 - 2 * range, 260 - 2 * range);
            assert_eq!((left.bounds, left.population.any), (Some(inside.centred()), inside.area()));
        }
    }
}

/// The reference engine can afford a long range if the neighbourhood is of lines, or the cells are few.
#[test]
fn ranges_that_span_several_tiles_match_the_reference() {
    for (rule, size, edges, strides) in [
        ("R500,C2,S1-3,B2,N+", (1100, 1000), "wrap", &[1, 1][..]),
        ("R300,C40,S1,B2,NX", (700, 900), "absorb", &[1, 3]),
        ("R140,C2,S0,B2,N*", (2400, 300), "wrap,top=open,bottom=open", &[1, 2]),
        ("R129,C3,S2,B2,N3", (90, 90), "open", &[2, 3]),
        ("R500,C2,S1-9,B9,NN", (40, 40), "open", &[1]),
        ("R90,C2,S1-9,B4-5,NC", (200, 190), "wrap", &[1]),
    ] {
        let space = Space::sized(size.0, size.1, edges).unwrap();
        let world = World { rule: rule.parse().unwrap(), space, ..World::default() };
        let corner = Size::new(size.0, size.1).centred().corner();
        let place = |seed: u64| {
            let [x, y] = [(seed, size.0), (!seed, size.1)]
                .map(|(seed, side)| (scrambled(seed) % side) as i64);
            (
                corner + Point::new(x, y),
                crate::State(if world.layout().has_colours() { 3 } else { 1 }),
            )
        };
        let board = Board::new(world, Pattern::from_states((0..9).map(place))).unwrap();
        assert!(stepped(&Backend::cpu(), &board, 1).pattern.census().population.any > 9, "{rule}");
        assert_matches_reference(&fast_engines(), &board, strides);
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn any_rule_on_the_3x3_matches_the_reference(board in boards(map_rules(), any_law(), some_spaces())) {
        assert_matches_reference(&fast_engines(), &board, &[1, 18]);
    }

    #[test]
    fn any_table_of_several_states_matches_the_reference(board in boards(table_rules(), superposition(), some_spaces())) {
        assert_matches_reference(&fast_engines(), &board, &[1, 18]);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn twisted_grids_match_the_reference(
        board in boards(
            prop_oneof![4 => main_rules(), 1 => other_plane_rules(), 1 => state_rules(), 1 => larger_rules()],
            prop_oneof![superposition(), any_law()],
            twisted_spaces(vec![1, 2, 6, 33, 40, 256, 270]),
        ),
    ) {
        let strides = if board.world.rule.reach() > 1 { [1, 3] } else { [1, 37] };
        assert_matches_reference(&fast_engines(), &board, &strides);
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn hashlife_matches_the_reference_in_each_family_and_law(
        board in boards(
            prop_oneof![main_rules(), other_plane_rules(), state_rules()].prop_filter("B0", |rule| !rule.alternates()),
            any_law(),
            Just(Space::INFINITE),
        ),
    ) {
        assert_matches_reference(&[HASHLIFE], &board, &[1, 21]);
    }
}

#[test]
fn a_table_that_is_too_intricate_for_gates_is_looked_up() {
    let rule = random_table(8, "vonNeumann", 600, 1);
    assert!(matches!(*rule.logic(ColourLaw::Superposition), Logic::Lookup(_)));
    let board =
        Board::new(World { rule, ..World::default() }, soup(Size::new(40, 30).centred(), 1));
    assert_matches_reference(&fast_engines(), &board.unwrap(), &[1, 9]);
}

#[test]
fn a_table_whose_diagram_would_be_too_large_is_searched() {
    let rule = random_table(200, "Moore", 150, 1);
    let Logic::Lookup(lookup) = &*rule.logic(ColourLaw::Superposition) else { panic!() };
    assert!(matches!(**lookup, crate::model::logic::Lookup::Transitions(_)));
    let cells = in_states(&soup(Size::new(40, 30).centred(), 1), rule, 1);
    let board = Board::new(World { rule, ..World::default() }, cells).unwrap();
    assert!(stepped(&Backend::cpu(), &board, 1).pattern != board.pattern);
    assert_matches_reference(&fast_engines(), &board, &[1, 3]);
}

/// Tries an empty board, one cell, and a pair that dies under most rules. Each is stepped, emptied by an edit, and
/// refilled by another.
fn assert_tiny_patterns_match_reference(backends: &[Backend], world: World) {
    let [first, last] = [1, (world.layout().states() - 1) as u8].map(crate::State);
    let one = Pattern::from_states([(Point::ORIGIN, last)]);
    let pair = Pattern::from_states([(Point::ORIGIN, first), (Point::new(1, 0), last)]);
    for pattern in [Pattern::default(), one, pair.clone()] {
        let board = Board::new(world, pattern).unwrap();
        let history = |backend: &Backend| {
            let mut simulation = start(backend, &board);
            let mut seen = Vec::new();
            for (stride, is_emptied) in [(1, false), (8, false), (2, true), (16, false), (2, true)]
            {
                simulation.step(stride).unwrap();
                let now = simulation.board().unwrap();
                seen.push((simulation.census().unwrap(), now.clone()));
                match is_emptied {
                    true => simulation.flip(&now.pattern),
                    false if stride == 16 => simulation.flip(&pair),
                    false => {}
                }
            }
            seen
        };
        let wanted = history(&Backend::Reference);
        for backend in offered(backends, world) {
            assert!(history(&backend) == wanted, "{backend} in {world}");
        }
    }
}

#[test]
fn empty_dying_and_one_cell_boards_match_the_reference_in_every_world() {
    let main = ["B3/S23", "B1/SV"];
    let edges = ["absorb", "reflect", "wrap", "klein", "sphere", "open,top=reflect"];
    let sized = edges.map(|edges| Space::sized(40, 40, edges).unwrap());
    for rule in [&main[..], &OTHER_PLANE_RULES, &LARGER_RULES, &WIDE_RULES, &STATE_RULES].concat() {
        for law in ColourLaw::ALL {
            for space in [Space::INFINITE].into_iter().chain(sized) {
                let Ok(world) = World::new(rule.parse().unwrap(), law, space).checked() else {
                    continue;
                };
                // A software driver compiles slowly, so the GPU gets just one world for each kind of logic.
                let is_on_gpu = space == Space::INFINITE
                    && ["B3/S23", "B03/S23", "Bosco", "WireWorld", "JvN29", WIDE_RULES[8]]
                        .contains(&rule);
                let mut backends = vec![Backend::cpu(), HASHLIFE];
                backends.extend(fast_engines().into_iter().take(usize::from(is_on_gpu)));
                assert_tiny_patterns_match_reference(&backends, world);
            }
        }
    }
}

/// A glider that leaves by the bottom comes back at the top.
#[test]
fn a_glider_comes_round_as_each_grid_says() {
    let after = |edges: &str, generations: u64| {
        let glider = cells("bo$2bo$3o!").shifted(Point::new(-12, 0));
        stepped(&Backend::cpu(), &board(Space::sized(40, 8, edges).unwrap(), glider), generations)
            .pattern
    };
    let round = after("wrap", 32);
    assert_eq!(after("wrap,shift-x=5", 32), round.clone().shifted(Point::new(5, 0)));
    let mirrored: Pattern =
        round.cells().map(|(cell, colour)| (Point::new(-1 - cell.x, cell.y), colour)).collect();
    assert_eq!(after("klein", 32), mirrored);
    assert_eq!(after("klein,shift-x=1", 32), mirrored.shifted(Point::new(-1, 0)));
}

#[test]
fn what_is_not_offered_is_refused_by_name() {
    let [apart, majority] = ColourLaw::ALL;
    let yellow: Pattern = [(Point::ORIGIN, Colour::YELLOW)].into_iter().collect();
    let empty = Pattern::default;
    for (rule, law, edges, cells, wanted) in [
        ("/2/3", majority, "wrap", empty(), "has 3 states, and cannot run with the majority law"),
        (
            "Bosco",
            apart,
            "reflect",
            empty(),
            "Larger than Life, and cannot run with a reflecting side",
        ),
        ("Bosco", apart, "wrap", empty(), "wraps in fewer than 10 cells"),
        ("R3,C2,S4,B3,NH", apart, "klein", empty(), "cannot run with the twisted sides"),
        ("/2/3", apart, "wrap", yellow, "the states are 0 to 2"),
    ] {
        let world = World::new(rule.parse().unwrap(), law, Space::sized(8, 8, edges).unwrap());
        let said = Board::new(world, cells).unwrap_err().to_string();
        assert!(said.contains(wanted), "{said}");
    }
}
