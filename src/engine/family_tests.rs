//! Each family of rules, and each twisted grid, on every engine.

use proptest::prelude::*;

use super::Backend;
use super::hashlife::HashLife;
use crate::model::logic::Logic;
use crate::model::{Board, Colour, ColourLaw, Pattern, Point, Rule, Side, Size, Space, World};
use crate::testing::*;

const HASHLIFE: Backend = Backend::HashLife(64 << 20);

fn some_spaces() -> impl Strategy<Value = Space> {
    spaces_of(vec![2, 17, 33, 100, 257, 384], &Side::ALL)
}

fn superposition() -> Just<ColourLaw> {
    Just(ColourLaw::Superposition)
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn any_rule_on_the_3x3_matches_the_reference(board in boards(other_plane_rules(), any_law(), some_spaces())) {
        assert_matches_reference(&fast_engines(), &board, &[1, 18]);
    }

    #[test]
    fn rules_of_several_states_match_the_reference(board in boards(state_rules(), superposition(), some_spaces())) {
        assert_matches_reference(&fast_engines(), &board, &[1, 18]);
    }

    #[test]
    fn larger_than_life_matches_the_reference(board in boards(larger_rules(), superposition(), some_spaces())) {
        assert_matches_reference(&fast_engines(), &board, &[1, 3]);
    }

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
    fn hashlife_runs_them_too_and_the_majority_law(
        board in boards(
            prop_oneof![main_rules(), other_plane_rules(), state_rules()].prop_filter("B0", |rule| !rule.alternates()),
            any_law(),
            Just(Space::INFINITE),
        ),
    ) {
        HashLife::check_world(board.world).unwrap();
        assert_matches_reference(&[HASHLIFE], &board, &[1, 21]);
    }
}

#[test]
fn a_table_that_is_too_intricate_for_gates_is_walked() {
    let rule = random_table(8, "vonNeumann", 600, 1);
    assert!(matches!(rule.logic(ColourLaw::Superposition), Logic::Walk(_)));
    let board =
        Board::new(World { rule, ..World::default() }, soup(Size::new(40, 30).centred(), 1))
            .unwrap();
    assert_matches_reference(&[fast_engines(), vec![HASHLIFE]].concat(), &board, &[1, 9]);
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
    let refusal = |rule: &str, law, edges, cells: Pattern| {
        let world =
            World::new(rule.parse::<Rule>().unwrap(), law, Space::sized(8, 8, edges).unwrap());
        Board::new(world, cells).unwrap_err().to_string()
    };
    let [apart, majority] = ColourLaw::ALL;
    let yellow: Pattern = [(Point::ORIGIN, Colour::YELLOW)].into_iter().collect();
    for (said, wanted) in [
        (
            refusal("/2/3", majority, "wrap", Pattern::default()),
            "has 3 states, and cannot run with the majority law",
        ),
        (
            refusal("Bosco", apart, "reflect", Pattern::default()),
            "Larger than Life, and cannot run with a reflecting side",
        ),
        (refusal("Bosco", apart, "wrap", Pattern::default()), "wraps in fewer than 10 cells"),
        (refusal("/2/3", apart, "wrap", yellow), "only states 0 to 2"),
    ] {
        assert!(said.contains(wanted), "{said}");
    }
}
