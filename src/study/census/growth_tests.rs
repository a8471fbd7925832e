//! Growth is reported only if it lasts. Each verdict is compared with a far longer run.

use proptest::prelude::*;

use super::*;
use crate::model::{Rect, Size, Space};
use crate::study::periods::lcm;
use crate::testing::*;

const BLOCK: &str = "2o$2o!";
const GLIDER: &str = "bo$2bo$3o!";

/// A library figure with its top-left cell at the origin. Gosper's gun then fires down and to the
/// right, along the cells where x − y is about 14.
fn figure(name: &str) -> Pattern {
    let pattern = open(format!("figure:{name}")).unwrap().board.pattern;
    let corner = pattern.bounds().unwrap().corner();
    pattern.shifted(Point::ORIGIN - corner)
}

fn with(mut pattern: Pattern, other: Pattern, x: i64, y: i64) -> Pattern {
    pattern.superpose(&other.shifted(Point::new(x, y)));
    pattern
}

fn mirrored(pattern: &Pattern) -> Pattern {
    pattern.cells().map(|(cell, colour)| (Point::new(-cell.x, cell.y), colour)).collect()
}

fn census(board: &Board, limit: u64) -> Part {
    super::tests::taken(board, limit).parts.remove(0)
}

/// Takes a census, and fails unless a run of `later` more generations bears out what it says.
#[track_caller]
fn checked_census(board: &Board, limit: u64, later: u64) -> Part {
    let part = census(board, limit);
    let Some(since) = part.settled else { return part };
    let space = board.world.space;
    let backend = if space.has_size() { Backend::cpu() } else { Backend::hashlife().unwrap() };
    let own = 4 * part.growth().map_or(1, |growth| growth.period);
    let period = part.outcome.objects.iter().map(|object| object.form.period).fold(own, lcm);
    let periods = later / period;
    let [first, second, last] =
        [0, 1, periods].map(|periods| stepped(&backend, board, since + periods * period));
    let objects = part.outcome.objects.iter();
    let objects: Pattern =
        objects.flat_map(|object| object.cells_on(space, last.generation)).collect();
    if part.growth().is_some() {
        let [first, second, last] =
            [&first, &second, &last].map(|board| board.pattern.census().population.any);
        assert!(second > first);
        assert_eq!(last - first, (second - first) * u128::from(periods));
    } else {
        assert_eq!(objects, last.pattern);
    }
    assert!(objects.cells().all(|(cell, colour)| last.pattern.get(cell) == colour));
    part
}

#[track_caller]
fn grows(space: Space, pattern: Pattern) -> bool {
    checked_census(&board(space, pattern), 4000, 20_000).growth().is_some()
}

#[test]
fn a_gun_with_a_glider_on_its_way_leaves_what_the_wreck_does() {
    let board = board(Space::INFINITE, with(figure("gosper-gun"), cells(GLIDER), -88, -100));
    let found = checked_census(&board, USUAL_LIMIT, 20_000);
    assert!(matches!(found.outcome.ending, Ending::Settled));
    let wreck = stepped(&Backend::cpu(), &board, 3000);
    assert_eq!(found.outcome.counts(), census(&wreck, USUAL_LIMIT).outcome.counts());
}

#[test]
fn a_block_stops_growth_only_if_it_is_ahead_in_the_lane_however_far() {
    let far = 1_000_000_000_000;
    let at = |x, y| board(Space::INFINITE, with(figure("gosper-gun"), cells(BLOCK), x, y));
    let ending = census(&at(far + 14, far), 2000).outcome.ending;
    assert!(matches!(ending, Ending::Unsettled { may_be_interrupted: true, .. }));
    for (x, y) in [(far + 22, far), (far + 5, far), (14 - far, -far)] {
        let found = census(&at(x, y), 2000);
        assert_eq!((found.settled, found.outcome.counts()["xs4_33"]), (Some(0), 1), "{x}, {y}");
    }
}

#[test]
fn a_ship_that_will_fly_into_a_stream_that_is_not_there_yet_stops_growth() {
    let ship = mirrored(&cells(GLIDER));
    let crossing = with(figure("gosper-gun"), ship.clone(), 30_000, 0);
    assert!(!grows(Space::INFINITE, crossing));
    // From here the ship crosses the lane before the stream's first glider comes.
    assert!(grows(Space::INFINITE, with(figure("gosper-gun"), ship, 30_000, 29_000)));
}

#[test]
fn streams_that_will_cross_are_followed_until_they_have() {
    let gun = figure("gosper-gun");
    assert!(!grows(Space::INFINITE, with(gun.clone(), mirrored(&gun), 20_000, 0)));
    assert!(grows(Space::INFINITE, with(gun.clone(), mirrored(&gun), -50, 0)));
    assert!(grows(Space::INFINITE, with(gun.clone(), gun.clone(), 50, 0)));
    for y in 0..6 {
        let board = board(Space::INFINITE, with(gun.clone(), mirrored(&gun), 330, y));
        checked_census(&board, 6000, 100_000);
    }
}

#[test]
fn a_gun_grows_unless_its_stream_comes_to_a_wall_or_round_to_something() {
    let on = |edges: &str| Space::sized(3000, 3000, edges).unwrap();
    for kind in ["absorb", "reflect"] {
        for (side, is_clear) in [("top", true), ("left", true), ("bottom", false), ("right", false)]
        {
            let space = on(&format!("open,{side}={kind}"));
            assert_eq!(grows(space, figure("gosper-gun")), is_clear, "{space}");
        }
    }
    let cylinder = Space::sized(100, 0, "open,left=wrap,right=wrap").unwrap();
    assert!(grows(cylinder, figure("gosper-gun")));
    assert!(!grows(cylinder, with(figure("gosper-gun"), cells(BLOCK), 14, 5000)));
}

#[test]
fn a_puffer_grows_only_if_its_way_is_clear() {
    // It flies to the left.
    let puffer = figure("blinker-puffer");
    assert!(grows(Space::INFINITE, with(puffer.clone(), cells(BLOCK), -9000, 60)));
    assert!(!grows(Space::INFINITE, with(puffer.clone(), cells(BLOCK), -9000, 2)));
    for (edges, is_clear) in [
        ("absorb,left=open", true),
        ("open,left=absorb", false),
        ("open,left=wrap,right=wrap", false),
    ] {
        let space = Space::sized(9000, 60, edges).unwrap();
        assert_eq!(grows(space, puffer.clone()), is_clear, "{space}");
    }
}

fn gun_and_soup(number: u32, x: i64, y: i64) -> Board {
    let soup = open(format!("hashsoup/C1/k_lane1x{number}")).unwrap().board.pattern;
    let corner = Point::ORIGIN - Size::new(16, 16).centred().corner();
    board(Space::INFINITE, with(figure("gosper-gun"), soup.shifted(corner), x, y))
}

/// In the first of these a beehive and two gliders vanish just after the population has looked steady.
/// The others leave a beehive, a block, a blinker and a glider close beside the stream.
#[test]
fn a_stream_that_has_cut_through_a_soup_leaves_the_same_objects_whenever_they_are_counted() {
    let soups = [(1, 148, 144), (22, 183, 182), (33, 468, 455), (35, 541, 529), (44, 297, 284)];
    for (number, x, y) in soups {
        let board = gun_and_soup(number, x, y);
        let found = checked_census(&board, USUAL_LIMIT, 100_000);
        assert!(found.growth().is_some(), "{number}");
        let later = stepped(&Backend::cpu(), &board, found.settled.unwrap() + 5400);
        let later = census(&later, USUAL_LIMIT);
        assert_eq!(found.outcome.counts(), later.outcome.counts(), "{number}");
    }
}

#[test]
fn a_line_that_is_no_object_grows_steadily_until_it_comes_to_something() {
    // Under this rule a line grows at both ends, and a block is still.
    let world = World { rule: "B1e/S1e2i3a".parse().unwrap(), ..World::default() };
    let line = |pattern| checked_census(&Board::new(world, pattern).unwrap(), 2000, 20_000);
    assert!(line(cells("o$o!")).growth().is_some());
    assert!(line(with(cells("o$o!"), cells(BLOCK), 0, 9000)).growth().is_none());
}

#[test]
fn the_library_s_guns_and_puffers_grow_steadily() {
    for name in ["simkin-gun", "new-gun", "b-52-bomber", "pufferfish", "puffer-train"] {
        let found = checked_census(&board(Space::INFINITE, figure(name)), USUAL_LIMIT, 100_000);
        assert!(found.growth().is_some(), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_census_of_a_gun_with_a_soup_in_its_lane_is_borne_out(distance in 80..300_i64, seed: u64) {
        let obstacle = soup(Rect::new(Point::ORIGIN, Size::new(12, 12)), seed);
        let obstacle = obstacle.recoloured(Colour::RED, Colour::WHITE);
        let pattern = with(figure("gosper-gun"), obstacle, distance + 8, distance);
        checked_census(&board(Space::INFINITE, pattern), 20_000, 200_000);
    }
}
