//! The solver against brute force, and the two kinds of "no".

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::model::{Rule, Side, Space, World};
use crate::testing::*;

type Cells = Vec<((i64, i64), Colour)>;

fn listed(pattern: &Pattern) -> Cells {
    let sorted: BTreeMap<_, _> =
        pattern.cells().map(|(at, colour)| (at.reading_order(), colour)).collect();
    sorted.into_iter().collect()
}

fn find(query: Query, target: &Board) -> Finding {
    query.search(target, |_| ControlFlow::Continue(())).wait().unwrap()
}

/// Tries every way to fill `cells`. For each result that stays within them, lists its ancestors' populations.
fn histories(world: World, cells: &[Point], states: u32, depth: u64) -> BTreeMap<Cells, Vec<u128>> {
    let mut tokens: BTreeMap<Cells, Vec<u128>> = BTreeMap::new();
    for code in 0..states.pow(cells.len() as u32) {
        let state = |place: u32| Colour::from_state((code / states.pow(place) % states) as u8);
        let first: Pattern = cells.iter().copied().zip((0..).map(state)).collect();
        let step = |pattern: Pattern, _| {
            let next =
                stepped(&Backend::Reference, &Board::new(world, pattern).unwrap(), 1).pattern;
            let stays = next.cells().all(|(at, _)| cells.contains(&at));
            stays.then_some(next)
        };
        if let Some(last) = (0..depth).try_fold(first.clone(), step) {
            tokens.entry(listed(&last)).or_default().push(first.census().population.any);
        }
    }
    tokens
}

/// Tests one plane, or all the colours if the board is small enough.
fn assert_agrees_with_brute_force(world: World, depth: u64, seed: u64) {
    let frame = world.space.size().centred();
    let cells: Vec<Point> = frame.points().collect();
    let states = if cells.len() <= 4 { 8 } else { 2 };
    let known = histories(world, &cells, states, depth);
    let mask = Colour::from_state(states as u8 - 1);
    let random: Pattern =
        soup(frame, seed).cells().map(|(at, colour)| (at, colour & mask)).collect();
    let reached = known.keys().nth(seed as usize % known.len()).unwrap();
    let reached: Pattern =
        reached.iter().map(|&((y, x), colour)| (Point::new(x, y), colour)).collect();
    for pattern in [random, reached] {
        // On an open side, the search covers only the pattern's bounding box.
        if world.space.closed().is_none() && pattern.bounds() != Some(frame) {
            continue;
        }
        let tokens = known.get(&listed(&pattern)).cloned().unwrap_or_default();
        let target = Board::new(world, pattern).unwrap();
        let query = |wanted| Query { depth, margin: 0, wanted, ..Query::default() };
        let fewest = find(query(Wanted::Minimal), &target);
        let found = fewest.ancestors.first().map(|ancestor| ancestor.census().population.any);
        assert_eq!((found, fewest.is_complete), (tokens.iter().copied().min(), true));
        if world.space.closed().is_some() {
            assert_eq!(fewest.verdict == Verdict::GardenOfEden, tokens.is_empty());
        }
        // The two planes that are empty may each have had anything that dies out.
        let others = if states == 2 { known[&Cells::new()].len().pow(2) } else { 1 };
        let all = find(query(Wanted::Some(600)), &target).ancestors;
        let different: std::collections::BTreeSet<Cells> = all.iter().map(listed).collect();
        assert_eq!([all.len(), different.len()], [(tokens.len() * others).min(600); 2]);
    }
}

fn rules() -> impl Strategy<Value = Rule> {
    prop_oneof![main_rules(), any_rule()]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn existence_count_and_minimum_agree_with_brute_force(
        (rule, law, depth, seed) in (rules(), any_law(), 1..=2_u64, any::<u64>()),
        space in spaces_of(vec![1, 2, 3, 4], &Side::ALL).prop_filter("large", |space| space.size().area() <= 12),
    ) {
        let law = if space.size().area() <= 4 { law } else { ColourLaw::Superposition };
        assert_agrees_with_brute_force(World { rule, law, space }, depth, seed);
    }

    #[test]
    fn every_small_history_can_be_retraced(
        (rule, law, depth, seed) in (rules(), any_law(), 1..=2_u64, any::<u64>()),
        space in spaces_of(vec![3, 4, 5], &[Side::Reflect, Side::Reflect, Side::Absorb, Side::Wrap]),
    ) {
        let first = Board::new(World { rule, law, space }, soup(space.size().centred(), seed)).unwrap();
        let target = stepped(&Backend::Reference, &first, depth);
        let finding = find(Query { depth, wanted: Wanted::Some(20), ..Query::default() }, &target);
        prop_assert_eq!(finding.verdict, Verdict::Found);
        prop_assert!(finding.ancestors.len() == 20 || finding.ancestors.contains(&first.pattern));
    }
}

#[test]
fn the_majority_law_agrees_with_brute_force_between_mirrors() {
    for (rule, seed) in [("B1/SV", 1), ("B1/S", 2), ("B12/S1", 3), ("B23/S23", 4)] {
        for (width, height, edges) in
            [(3, 1, "absorb,left=reflect,right=reflect"), (1, 4, "wrap,top=reflect,bottom=reflect")]
        {
            let space = Space::sized(width, height, edges).unwrap();
            let world = World::new(rule.parse().unwrap(), ColourLaw::Majority, space);
            assert_agrees_with_brute_force(world, 1, seed);
        }
    }
}

#[test]
fn too_narrow_a_margin_is_not_called_a_garden_of_eden() {
    let blinker = board(Space::INFINITE, cells("3A!"));
    let within =
        |margin| find(Query { margin, wanted: Wanted::Minimal, ..Query::default() }, &blinker);
    assert_eq!((within(0).verdict, within(0).planes), (Verdict::NoneWithinMargin, Colour::RED));
    assert_eq!(within(1).ancestors[0].census().population.any, 3);
}

#[test]
fn a_garden_of_eden_is_proved_in_open_space_and_its_plane_is_named() {
    // Under B/S8 nothing is born, and a survivor's neighbours were all alive. So the cell between two
    // that are two apart had eight neighbours, and must have survived too.
    let world = World { rule: "B/S8".parse().unwrap(), ..World::default() };
    let target = Board::new(world, cells("CAC!")).unwrap();
    let finding = find(Query::default(), &target);
    let said = Query::default().describe(&finding, &target);
    assert_eq!(said, "Garden of Eden: the green plane has no predecessor at all");
}

#[test]
fn a_search_can_be_cancelled_and_a_huge_target_is_refused() {
    let hard = soup_board(60, 60, "wrap");
    let finding =
        Query { depth: 4, ..Query::default() }.search(&hard, |_| ControlFlow::Break(())).wait();
    assert_eq!(finding.unwrap().verdict, Verdict::Timeout);
    let refusal = Query::default().fit(&soup_board(300, 300, "wrap")).unwrap_err();
    assert_eq!(refusal.cause, crate::fault::Cause::Limit);

    let glider = board(Space::sized(4096, 4096, "wrap").unwrap(), cells("bo$2bo$3o!"));
    let mut query = Query::default();
    assert!(query.fit(&glider).unwrap().unwrap().contains("within 3 cells"));
    assert_eq!(find(query, &glider).verdict, Verdict::Found);
}

#[test]
fn the_proof_for_a_deep_search_keeps_within_the_limit() {
    let glider = Area::new(Space::INFINITE, cells("bo$2bo$3o!").bounds().unwrap());
    let cone = Query { depth: DEEPEST, ..Query::default() }.cone(&glider);
    assert!((MOST_UNKNOWNS / 2..MOST_UNKNOWNS).contains(&cone.areas.iter().map(Area::len).sum()));
}

proptest! {
    #![proptest_config(seeded(40))]

    /// `search` itself checks on the reference engine that what it finds is an ancestor.
    #[test]
    fn under_any_rule_on_the_3x3_and_on_twisted_grids_what_has_an_ancestor_is_found_to(
        first in boards(other_plane_rules(), any_law(), prop_oneof![spaces_of(vec![3, 4], &[Side::Wrap, Side::Absorb, Side::Reflect]), twisted_spaces(vec![3, 4])]),
        (generation, depth) in (0..2_u64, 1..3_u64),
    ) {
        let target = stepped(&Backend::Reference, &Board { generation, ..first }, depth);
        prop_assert_eq!(find(Query { depth, ..Query::default() }, &target).verdict, Verdict::Found);
    }
}

#[test]
fn other_rules_are_refused_by_name() {
    for (rule, said) in [("Bosco", "is Larger than Life"), ("WireWorld", "has 4 states")] {
        let target = Board::from_rle(&format!("x = 1, y = 1, rule = {rule}\no!")).unwrap();
        assert!(Query::default().fit(&target).unwrap_err().to_string().contains(said));
    }
}

#[test]
fn under_a_history_rule_an_ancestor_is_of_the_live_cells_and_in_state_1() {
    let target = Board::from_rle("x = 3, y = 3, rule = LifeHistory\nBAD$B.C$AEA!").unwrap();
    let mut query = Query::default();
    query.fit(&target).unwrap();
    let finding = find(query, &target);
    let ancestor = query.board_of(&finding.ancestors[0], &target).unwrap();
    assert_eq!(ancestor.states().highest(), crate::State(1));
    let later = stepped(&Backend::Reference, &ancestor, 1).pattern;
    assert_eq!(later.recoloured(Colour::RED, Colour::WHITE), cells("bo$2bo$3o!"));
}
