//! HashLife against the reference engine, closed forms and published figures, and `auto`'s choices.

use proptest::prelude::*;

use super::*;
use crate::device::Search;
use crate::engine::{EngineKind, Engines, Simulation};
use crate::model::{Colour, Size};
use crate::testing::*;

const HASHLIFE: Engines = Engines::HashLife(USUAL_BUDGET);

fn infinite(rule: Rule, pattern: Pattern) -> Board {
    Board::new(World { rule, ..World::default() }, pattern).unwrap()
}

fn pattern(engine: &mut HashLife) -> Pattern {
    engine.tree().unwrap().unwrap().to_pattern().unwrap()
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
    fn collecting_garbage_in_the_middle_of_jumps_and_edits_changes_no_cell(
        rule in main_rules(), fuel in 20..400_u32, every in 1..4_u32, goal in 1..150_u64, seed in any::<u64>(),
    ) {
        let (board, flips) = (infinite(rule, soup(Size::new(12, 12).centred(), seed)), soup(Size::new(40, 3).centred(), !seed));
        let mut engine = HashLife { fuel, ..HashLife::new(&board, USUAL_BUDGET).unwrap() };
        let mut reference = start(&Engines::Reference, &board);
        for (round, goal) in [goal / 3, goal].into_iter().enumerate() {
            for call in 0.. {
                if engine.generation() == goal {
                    break;
                }
                engine.advance(goal).unwrap();
                if call % every == 0 {
                    engine.collect_garbage(round == 0);
                }
            }
            reference.run_to(goal, |_| ()).and_then(|()| reference.flip(&flips)).and_then(|()| engine.flip(&flips)).unwrap();
            prop_assert_eq!(pattern(&mut engine), reference.board().unwrap().pattern);
            prop_assert_eq!(engine.census(), reference.census());
        }
    }

    #[test]
    fn one_cell_follows_its_closed_form_to_any_depth(generation in 0..1_u64 << 60) {
        let mut simulation = start(&HASHLIFE, &infinite(Rule::ORTHOGONAL, cells("C!")));
        simulation.step(generation).unwrap();
        let (census, side) = (simulation.census().unwrap(), 2 * generation + 1);
        prop_assert_eq!(census.population.any, 4_u128.pow(generation.count_ones()));
        prop_assert_eq!(census.bounds, Some(Size::new(side, side).centred()));
    }
}

#[test]
fn the_acorn_settles_at_5206_with_633_cells_in_a_small_budget() {
    let mut simulation =
        start(&Engines::HashLife(1 << 20), &Board::from_rle("bo$3bo$2o2b3o!").unwrap());
    simulation.step(5206).unwrap();
    assert_eq!(simulation.census().unwrap().population.any, 633);
}

#[test]
fn what_does_not_compress_or_leaves_the_plane_is_refused_and_kept_whole() {
    let noise = infinite(Rule::ORTHOGONAL, soup(Size::new(9, 9).centred(), 1));
    let mut simulation = start(&Engines::HashLife(1 << 20), &noise);
    assert!(
        matches!(simulation.step(1 << 40), Err(Error::Limit(said)) if said.contains("does not compress"))
    );
    assert_eq!(
        simulation.board().unwrap(),
        stepped(&Engines::cpu(), &noise, simulation.generation())
    );

    let mut simulation = start(&HASHLIFE, &infinite(Rule::ORTHOGONAL, cells("o!")));
    assert!(
        matches!(simulation.step(1 << 63), Err(Error::Limit(said)) if said.contains("beyond the limit"))
    );
}

#[test]
fn other_worlds_are_refused_by_name() {
    let majority = World { law: ColourLaw::Majority, ..World::default() };
    for (world, said) in [
        (soup_board(8, 9, "wrap").world, "not a 8×9 wrap board"),
        (majority, "not the majority colour law"),
    ] {
        assert!(HashLife::check_world(world).unwrap_err().to_string().contains(said));
    }
}

/// With no adapter that can be opened, so that only a run on HashLife alone succeeds.
fn auto_without_tiles(generations: u64) -> Engines {
    Engines::choose(EngineKind::Auto, &Search::named(Some("no such adapter")))
        .unwrap()
        .for_run(generations)
}

#[test]
fn auto_opens_no_adapter_for_long_jumps_trees_or_scattered_life() {
    let gun = Board::from_rle(include_str!("../../../scenarios/figures/gosper-gun.rle")).unwrap();
    let mut simulation = start(&auto_without_tiles(30 << 40), &gun);
    simulation.step(30 << 40).unwrap();
    assert_eq!(
        (simulation.engine(), simulation.census().unwrap().population.any),
        (EngineKind::HashLife, 36 + (5 << 40))
    );

    let scattered =
        (0..5000).map(|index| (Point::new(index * 4000, -index * 3000), Colour::RED)).collect();
    for board in [simulation.snapshot().unwrap(), infinite(Rule::CONWAY, scattered)] {
        assert_eq!(start(&auto_without_tiles(1), &board).engine(), EngineKind::HashLife);
    }
    assert!(Simulation::start(&auto_without_tiles(1000), &gun, &[]).is_err());
}

#[test]
fn auto_goes_back_to_tiles_for_noise_and_on_to_hashlife_for_a_jump() {
    let auto =
        Engines::choose(EngineKind::Auto, &Search { opened: Some(gpu()), ..Search::default() })
            .unwrap();
    let noise = infinite(Rule::ORTHOGONAL, soup(Size::new(9, 9).centred(), 1));
    let mut simulation = start(&auto.clone().for_run(5000), &noise);
    assert_eq!(simulation.engine(), EngineKind::HashLife);
    while simulation.engine() == EngineKind::HashLife && simulation.generation() < 5000 {
        simulation.advance(5000).unwrap();
    }
    assert_eq!(simulation.engine(), EngineKind::Gpu);
    assert_eq!(
        simulation.board().unwrap(),
        stepped(&Engines::cpu(), &noise, simulation.generation())
    );

    let mut simulation = start(&auto, &infinite(Rule::CONWAY, cells("bo$2bo$3o!")));
    simulation.step(4).and_then(|()| simulation.step(4 << 50)).unwrap();
    assert_eq!(
        simulation.board().unwrap().pattern,
        cells("bo$2bo$3o!").shifted(Point::new(1 + (1 << 50), 1 + (1 << 50)))
    );
}
