//! HashLife against the reference engine, closed forms and published figures.

use proptest::prelude::*;

use super::*;
use crate::EngineKind;
use crate::engine::Backend;
use crate::engine::cpu::Vectors;
use crate::model::{Colour, Diagonal, Size, scrambled};
use crate::testing::*;

fn infinite(rule: Rule, pattern: Pattern) -> Board {
    Board::new(World { rule, ..World::default() }, pattern).unwrap()
}

fn pattern(engine: &mut HashLife) -> Pattern {
    engine.snapshot(World::default()).wait().unwrap().tree.unwrap().to_pattern().unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_rule_matches_the_reference_anywhere(
        rule in prop_oneof![main_rules(), any_rule()], near in points(70), far in points(1 << 61), shrink in 0..64_u32,
        strides in prop::collection::vec(0..24_u64, 3), seed in any::<u64>(),
    ) {
        let patch = Size::new(20, 17).centred().shifted(near + Point::new(far.x >> shrink, far.y >> shrink));
        assert_matches_reference(&[HASHLIFE], &infinite(rule, soup(patch, seed)), &strides);
    }

    #[test]
    fn leaves_are_stepped_alike_in_every_instruction_set(
        rule in prop_oneof![
            main_rules(),
            prop::sample::select(vec!["B36/S23", "B2/S34H", "B245/S3H", "LifeHistory", "B2-a/S12"])
                .prop_map(|name| name.parse::<Rule>().unwrap()),
            map_rules(),
        ],
        law in any_law(), at in points(40), goal in 1..100_u64, seed: u64,
    ) {
        let world = World { rule, law, ..World::default() }.checked();
        prop_assume!(world.as_ref().is_ok_and(|world| !offered(&[HASHLIFE], *world).is_empty()));
        let cells = in_states(&soup(Size::new(14, 12).centred().shifted(at), seed), rule, seed);
        let board = Board::new(world.unwrap(), cells).unwrap();
        let wanted = stepped(&Backend::cpu(), &board, goal).pattern;
        for vectors in Vectors::available() {
            let mut engine = HashLife { vectors: vectors.level, ..HashLife::new(&board, USUAL_BUDGET).unwrap() };
            while engine.generation() < goal {
                engine.advance(goal).wait().unwrap();
            }
            prop_assert_eq!(&pattern(&mut engine), &wanted, "{}", vectors.name);
        }
    }

    #[test]
    fn collecting_garbage_in_the_middle_of_jumps_and_edits_changes_no_cell(
        rule in main_rules(), fuel in 20..400_u32, every in 1..4_u32, goal in 1..150_u64, seed in any::<u64>(),
    ) {
        let board = infinite(rule, soup(Size::new(12, 12).centred(), seed));
        let flips = soup(Size::new(40, 3).centred(), !seed);
        let mut engine = HashLife { fuel, ..HashLife::new(&board, USUAL_BUDGET).unwrap() };
        let mut reference = start(&Backend::Reference, &board);
        for (round, goal) in [goal / 3, goal].into_iter().enumerate() {
            for call in 0.. {
                if engine.generation() == goal {
                    break;
                }
                engine.advance(goal).wait().unwrap();
                if call % every == 0 {
                    prop_assert!(engine.collect_garbage([usize::MAX, 0][round], usize::MAX));
                }
            }
            reference.run_to(goal);
            reference.flip(&flips);
            engine.flip(&flips).wait().unwrap();
            prop_assert_eq!(pattern(&mut engine), reference.board().unwrap().pattern);
            prop_assert_eq!(engine.census().wait().unwrap(), reference.census().unwrap());
        }
    }

    #[test]
    fn one_cell_follows_its_closed_form_to_any_depth(generation in 0..1_u64 << 60) {
        let mut simulation = start(&HASHLIFE, &infinite(Rule::ORTHOGONAL, cells("C!")));
        simulation.step(generation).unwrap();
        let census = simulation.census().unwrap();
        let side = 2 * generation + 1;
        prop_assert_eq!(census.population.any, 4_u128.pow(generation.count_ones()));
        prop_assert_eq!(census.bounds, Some(Size::new(side, side).centred()));
    }
}

#[test]
fn the_acorn_settles_at_5206_with_633_cells_in_a_small_budget() {
    let mut simulation =
        start(&Backend::HashLife(1 << 20), &Board::from_rle("bo$3bo$2o2b3o!").unwrap());
    simulation.step(5206).unwrap();
    assert_eq!(simulation.census().unwrap().population.any, 633);
}

#[test]
fn what_does_not_compress_or_leaves_the_plane_is_refused_and_kept_whole() {
    let assert_limit = |result: Result<_, crate::Error>, words: &str| {
        assert!(matches!(result, Err(crate::Error::Limit(said)) if said.contains(words)));
    };
    let noise = infinite(Rule::ORTHOGONAL, soup(Size::new(9, 9).centred(), 1));
    let mut simulation = start(&Backend::HashLife(1 << 20), &noise);
    assert_limit(simulation.step(1 << 40), "does not compress");
    let wanted = stepped(&Backend::cpu(), &noise, simulation.generation());
    assert_eq!(simulation.board().unwrap(), wanted);

    let mut simulation = start(&HASHLIFE, &infinite(Rule::ORTHOGONAL, cells("o!")));
    assert_limit(simulation.step(1 << 63), "beyond the limit");
}

#[test]
fn other_worlds_are_refused_by_name() {
    let under = |rule: &str| World { rule: rule.parse().unwrap(), ..World::default() };
    for (world, said) in [
        (soup_board(8, 9, "wrap").world, "not a 8×9 wrap board"),
        (under("Bosco"), "Larger than Life"),
        (under("B03/S23"), "B0"),
    ] {
        assert!(EngineKind::HashLife.supports(world).unwrap_err().to_string().contains(said));
    }
}

/// More threads than there are cores, on little fuel, so that they often meet and are often stopped.
#[test]
fn any_number_of_threads_share_a_jump_and_get_the_same_cells() {
    let board = infinite(Rule::CONWAY, soup(Size::new(300, 200).centred(), 7));
    let wanted = stepped(&Backend::cpu(), &board, 777).pattern;
    for threads in [1, 2, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let found = pool.install(|| {
            let mut engine = HashLife { fuel: 300, ..HashLife::new(&board, 2 << 20).unwrap() };
            while engine.generation() < 777 {
                engine.advance(777).wait().unwrap();
            }
            pattern(&mut engine)
        });
        assert_eq!(found, wanted, "on {threads}");
    }
}

/// Garbage is collected after each jump.
#[test]
fn small_leaves_give_the_cpu_engines_cells_over_long_jumps_and_edits() {
    for rule in ["tlife", "WireWorld", "345/2/4", "QuadLife", "LifeSuper", "JvN29"] {
        let rule: Rule = rule.parse().unwrap();
        let cells = |seed| in_states(&soup(Size::new(40, 36).centred(), seed), rule, seed);
        let mut board = infinite(rule, cells(1));
        let mut engine = HashLife { fuel: 2000, ..HashLife::new(&board, 256 << 20).unwrap() };
        assert!(matches!(engine.bundling, Bundling::Small(_)), "{rule}");
        for stride in [1, 2, 7, 64, 131] {
            board = stepped(&Backend::cpu(), &board, stride);
            while engine.generation() < board.generation {
                engine.advance(board.generation).wait().unwrap();
            }
            assert_eq!(pattern(&mut engine), board.pattern, "{rule} at {}", board.generation);
            assert_eq!(engine.states(board.world).wait().unwrap(), board.states(), "{rule}");
            assert!(engine.collect_garbage(0, usize::MAX));
            let added = cells(stride).shifted(Point::new(1000 * stride as i64, 5));
            engine.flip(&added).wait().unwrap();
            board.pattern.superpose(&added);
        }
    }
}

#[test]
fn a_soup_whose_small_leaves_would_not_fit_is_refused_before_it_takes_the_memory() {
    let rule: Rule = "JvN29".parse().unwrap();
    let board = infinite(rule, in_states(&soup(Size::new(1024, 1024).centred(), 1), rule, 1));
    let mut engine = HashLife::new(&board, 2 << 20).unwrap();
    assert_eq!(engine.advance(1).wait().unwrap_err().cause, crate::fault::Cause::Full);
    assert!(engine.store.bytes() < 5 << 20, "{}", engine.store.bytes());
    assert_eq!(pattern(&mut engine), board.pattern);
}

#[test]
fn a_board_is_surely_too_large_only_if_it_is_whether_or_not_it_is_bundled() {
    for rule in [Rule::CONWAY, "tlife".parse().unwrap()] {
        let blocks = (0..50).map(|nth| cells("2o$2o!").shifted(Point::new(1024 * nth + 9, 9)));
        let board =
            infinite(rule, blocks.flat_map(|block| block.cells().collect::<Vec<_>>()).collect());
        let mut engine = HashLife::new(&board, USUAL_BUDGET).unwrap();
        engine.advance(1).wait().unwrap();
        let tile = Tile::bytes(board.world.layout()) as f64;
        assert!(
            engine.is_surely_over(49.0 * tile) && !engine.is_surely_over(50.0 * tile),
            "{rule}"
        );
    }
}

#[test]
fn a_ship_of_several_states_flies_to_the_limit_of_coordinates() {
    let board = infinite("Brian's Brain".parse().unwrap(), cells("BA$BA!"));
    let mut simulation = start(&HASHLIFE, &board);
    let far = 3_900_000_000_000_000_001;
    simulation.step(far as u64).unwrap();
    assert_eq!(simulation.board().unwrap().pattern, board.pattern.shifted(Point::new(far, 0)));
    assert!(simulation.step(far as u64).unwrap_err().to_string().contains("beyond the limit"));
}

#[test]
fn more_lengths_of_jump_than_there_are_tags_are_told_apart() {
    let pulsars = open("pulsars").unwrap().board.pattern;
    let strides: Vec<u64> = (1..40).chain([3, 17, 1, 39]).collect();
    assert_matches_reference(&[HASHLIFE], &infinite(Rule::CONWAY, pulsars), &strides);
}

#[test]
fn an_open_board_that_has_a_size_is_cut_into_the_same_tiles_as_on_other_engines() {
    let board = soup_board(600, 400, "open");
    let [mut ours, mut theirs] =
        [Backend::hashlife().unwrap(), Backend::cpu()].map(|backend| run_of(&backend, &board));
    let tiles = theirs.live_tiles().wait().unwrap();
    assert_eq!(ours.live_tiles().wait().unwrap(), tiles);
    for tile in tiles.chunks(1) {
        assert_eq!(ours.cells(tile).wait().unwrap(), theirs.cells(tile).wait().unwrap());
    }
    for (cell, colour) in board.pattern.cells().step_by(5000) {
        assert_eq!(ours.get(cell).wait().unwrap(), colour.into());
    }
}

/// Two streams of 700 gliders that fly past each other, so many `lanes_apart`. `spacing` gives the generations before each.
fn two_streams(diagonal: Diagonal, lanes_apart: i64, mut spacing: impl FnMut() -> i64) -> Pattern {
    let mut cells = Vec::new();
    for (first, lane) in diagonal.gliders().step_by(4).zip([0, lanes_apart]) {
        let mut glider = first.shifted(Point::new(lane, 0)).after(-STREAM / 2);
        for _ in 0..700 {
            glider = glider.after(spacing());
            cells.extend(glider.cells().map(|cell| (cell, Colour::YELLOW)));
        }
    }
    cells.into_iter().collect()
}

/// The generations that a glider takes to fly along such a stream, if they are 80 apart in the mean.
const STREAM: i64 = 700 * 80;

fn irregular(seed: u64) -> impl FnMut() -> i64 {
    let mut state = seed;
    move || {
        state = scrambled(state);
        50 + (state % 61) as i64
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    /// The streams fly into soups, whose fire and gliders spread into the gap. At last an edit puts one in the middle.
    #[test]
    fn lifted_streams_give_the_cpu_engines_cells(
        diagonal in prop::sample::select(&Diagonal::BOTH[..]), lanes_apart in 24..200_i64, at in points(1 << 30),
        strides in prop::collection::vec(prop_oneof![1..9_u64, 100..1500_u64], 5), seed: u64,
    ) {
        let mut cells = two_streams(diagonal, lanes_apart, irregular(seed));
        let soup_at = |time: i64| {
            let corner = diagonal.gliders().next().unwrap().after(time).origin - Point::new(10, 10);
            soup(Rect::new(corner, Size::new(lanes_apart as u64 + 20, 20)), seed).painted(Colour::YELLOW)
        };
        cells.superpose(&soup_at(-STREAM / 2));
        cells.superpose(&soup_at(STREAM / 2 - 2000));
        let mut board = infinite(Rule::CONWAY, cells.shifted(at));
        let mut engine = HashLife { fuel: 2000, ..HashLife::new(&board, USUAL_BUDGET).unwrap() };
        for (round, stride) in strides.into_iter().enumerate() {
            board = stepped(&Backend::cpu(), &board, stride);
            while engine.generation() < board.generation {
                engine.advance(board.generation).wait().unwrap();
            }
            prop_assert!(round != 2 || engine.collect_garbage(0, usize::MAX));
            prop_assert!(engine.is_lifted() || round == 4);
            prop_assert_eq!(&pattern(&mut engine), &board.pattern);
            prop_assert_eq!(engine.census().wait().unwrap(), board.pattern.census());
            if round == 3 {
                let flips = soup_at(0).shifted(at);
                engine.flip(&flips).wait().unwrap();
                board.pattern = board.pattern.differences(&flips);
            }
        }
    }
}

/// Alone, the streams fly on, and their gap grows. Two spaceships that come in from the ends close it.
#[test]
fn streams_are_put_back_as_their_gap_moves_or_closes() {
    let streams = two_streams(Diagonal::BOTH[0], 60, irregular(1));
    let mut closing = streams.clone();
    for (ship, corner) in
        [("o2bo$4bo$o3bo$b4o!", (-7000, -7500)), ("bo2bo$o$o3bo$4o!", (7000, 7500))]
    {
        closing.superpose(
            &cells(ship).painted(Colour::YELLOW).shifted(Point::new(corner.0, corner.1)),
        );
    }
    for (cells, stays_lifted) in [(streams, true), (closing, false)] {
        let board = infinite(Rule::CONWAY, cells);
        let [mut lifting, mut plain] = [Some(0), None].map(|next_survey| HashLife {
            next_survey,
            ..HashLife::new(&board, USUAL_BUDGET).unwrap()
        });
        for goal in [1, 27_000] {
            for engine in [&mut lifting, &mut plain] {
                while engine.generation() < goal {
                    engine.advance(goal).wait().unwrap();
                }
            }
            assert_eq!(lifting.is_lifted(), stays_lifted || goal == 1);
            assert_eq!(pattern(&mut lifting), pattern(&mut plain));
        }
    }
}

#[test]
fn streams_are_lifted_only_where_that_is_right_and_worth_it() {
    let diagonal = Diagonal::BOTH[0];
    let is_lifted = |rule: &str, cells: Pattern, run: u64| {
        let mut engine =
            HashLife::new(&infinite(rule.parse().unwrap(), cells), USUAL_BUDGET).unwrap();
        engine.advance(run).wait().unwrap();
        engine.is_lifted()
    };
    let streams = |lanes_apart| two_streams(diagonal, lanes_apart, irregular(1));
    let mut two_colours = streams(60);
    two_colours.set(Point::new(0, 900), Colour::BLUE);
    assert!(is_lifted("B3/S23", streams(60), 1000));
    assert!(!is_lifted("B3/S234", streams(60), 1000));
    assert!(!is_lifted("B3/S23", two_colours, 1000));
    assert!(!is_lifted("B3/S23", streams(3), 1000), "they collide");
    assert!(!is_lifted("B3/S23", streams(3000), 1000), "few squares hold both");
    assert!(!is_lifted("B3/S23", streams(60), 1 << 40), "the run may repeat itself");
    assert!(!is_lifted("B3/S23", two_streams(diagonal, 60, || 1024), 1000), "they are regular");
}
