use proptest::prelude::*;

use super::*;
use crate::model::{Board, Plane, Point, Rule, Side, Size, Space, World};
use crate::testing::*;

const GLIDER: &str = "bo$2bo$3o!";
const LWSS: &str = "bo2bo$o$o3bo$4o!";

/// Known figures, with their published periods.
const STILL: &[(&str, u128)] =
    &[("2o$2o!", 1), ("b2o$o2bo$b2o!", 1), ("2o$obo$bo!", 1), ("b2o$o2bo$bobo$2bo!", 1)];
const OSCILLATING: &[(&str, u128)] = &[
    ("3o!", 2),
    ("b3o$3o!", 2),
    (include_str!("../../../scenarios/figures/pulsar.rle"), 3),
    ("3b2o$2bo2bo$bo4bo$o6bo$o6bo$bo4bo$2bo2bo$3b2o!", 5),
    ("3o$3o$3o$3b3o$3b3o$3b3o!", 8),
    (include_str!("../../../scenarios/figures/pentadecathlon.rle"), 15),
];

fn analysed_on(backend: &Backend, board: &Board, limit: u64) -> Analysis {
    let setup = Setup::new("test", board.clone());
    analyse(&setup, backend, limit, Colour::EMPTY, |_| ()).wait().unwrap()
}

fn analysed(board: &Board, limit: u64) -> Analysis {
    analysed_on(&Backend::Reference, board, limit)
}

fn layered(figures: [(&str, Point); 3]) -> Board {
    let mut pattern = Pattern::default();
    for (plane, (rle, at)) in Plane::ALL.into_iter().zip(figures) {
        pattern.superpose(&cells(rle).painted(plane.colour()).shifted(at));
    }
    board(Space::INFINITE, pattern)
}

/// Superposes three figures anywhere, and checks the analysis by stepping the picture on the GPU.
fn least_period(figures: [(&str, u128); 3], places: [Point; 3]) -> (Kind, u128) {
    let board = layered([0, 1, 2].map(|plane| (figures[plane].0, places[plane])));
    let Analysis { whole, planes, .. } = analysed(&board, 100);
    assert_eq!(planes.unwrap().map(|plane| plane.period), figures.map(|(_, period)| Some(period)));
    let mut simulation = start(&Backend::on(gpu()), &board);
    let first_return = (1..).find(|_| {
        simulation.step(1).is_ok() && simulation.board().unwrap().pattern == board.pattern
    });
    assert_eq!((whole.start, whole.period), (Some(0), first_return));
    (whole.kind, whole.period.unwrap())
}

fn any_of(
    figures: &'static [(&'static str, u128)],
) -> impl Strategy<Value = (&'static str, u128)> + Clone {
    prop::sample::select(figures)
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn still_and_still_is_still(
        figures in prop::array::uniform3(any_of(STILL)), places in prop::array::uniform3(points(3)),
    ) {
        prop_assert_eq!(least_period(figures, places), (Kind::Still, 1));
    }

    #[test]
    fn still_and_oscillator_has_the_oscillators_period(
        [one, other] in prop::array::uniform2(any_of(STILL)), oscillator in any_of(OSCILLATING), places in prop::array::uniform3(points(3)),
    ) {
        prop_assert_eq!(least_period([one, oscillator, other], places), (Kind::Oscillator, oscillator.1));
    }

    #[test]
    fn a_soup_s_cycle_is_the_first_repeat_among_all_of_its_generations(
        space in spaces_of(vec![9, 14], &[Side::Wrap, Side::Absorb, Side::Reflect]), seed: u64,
    ) {
        let world = World::new(Rule::CONWAY, ColourLaw::Majority, space);
        let board = Board::new(world, soup(Size::new(6, 6).centred(), seed)).unwrap();
        let mut simulation = start(&Backend::Reference, &board);
        let mut seen: Vec<Pattern> = Vec::new();
        let first_repeat = (0..=200).find_map(|generation| {
            let cells = simulation.board().unwrap().pattern;
            if cells.is_empty() {
                return Some(Fate::from(generation, Kind::Extinct));
            }
            let start = seen.iter().position(|earlier| *earlier == cells).map(|start| start as u64);
            seen.push(cells);
            simulation.step(1).unwrap();
            start.map(|start| Fate::cycle(start, (generation - start).into(), [0, 0]))
        });
        prop_assert_eq!(analysed(&board, 200).whole, first_repeat.unwrap_or(Fate::UNSETTLED));
    }

    #[test]
    fn oscillators_together_repeat_within_the_product_of_their_periods(
        figures in prop::array::uniform3(any_of(OSCILLATING)), places in prop::array::uniform3(points(3)),
    ) {
        let (kind, least) = least_period(figures, places);
        prop_assert_eq!(kind, Kind::Oscillator);
        prop_assert_eq!(figures.iter().map(|figure| figure.1).product::<u128>() % least, 0);
    }
}

#[test]
fn known_patterns_have_their_published_fates() {
    for (rle, wanted) in [
        ("x = 0, y = 0\n!", Fate::from(0, Kind::Extinct)),
        ("6bo$2o$bo3b3o!", Fate::from(130, Kind::Extinct)),
        ("3o$obo$obo!", Fate::cycle(173, 2, [0, 0])),
        (GLIDER, Fate::cycle(0, 4, [1, 1])),
        (include_str!("../../../scenarios/figures/copperhead.rle"), Fate::cycle(0, 10, [0, -1])),
        (include_str!("../../../scenarios/figures/gosper-gun.rle"), Fate::UNSETTLED),
        ("#CXRLE Pos=0,0 Gen=70\nx = 2, y = 2\n2o$o!", Fate::cycle(71, 1, [0, 0])),
        ("x = 3, y = 3, rule = B3/S23:T8,6\nbo$2bo$3o!", Fate::cycle(0, 96, [0, 0])),
    ] {
        assert_eq!(analysed(&Board::from_rle(rle).unwrap(), 300).whole, wanted, "{rle}");
    }
}

#[test]
fn a_cycle_is_found_just_when_it_closes_within_the_limit() {
    let pi = board(Space::INFINITE, cells("3o$obo$obo!"));
    let kinds = [174, 175].map(|limit| analysed(&pi, limit).whole.kind);
    assert_eq!(kinds, [Kind::Unsettled, Kind::Oscillator]);
}

#[test]
fn a_late_or_long_cycle_is_found_exactly_though_few_generations_are_read() {
    let on_cpu = |board: Board, limit| analysed_on(&Backend::cpu(), &board, limit);
    // A glider is home after 4 generations for each cell of the way round.
    let lap = |limit| on_cpu(board(Space::sized(20, 23, "wrap").unwrap(), cells(GLIDER)), limit);
    assert_eq!((lap(1840).whole, lap(1840).generation), (Fate::cycle(0, 1840, [0, 0]), 1840));
    assert_eq!((lap(1839).whole, lap(1839).generation), (Fate::UNSETTLED, 1839));
    let diehard = |limit| on_cpu(board(Space::INFINITE, cells("6bo$2o$bo3b3o!")), limit).whole;
    assert_eq!([129, 130].map(diehard), [Fate::UNSETTLED, Fate::from(130, Kind::Extinct)]);
}

#[test]
fn planes_make_a_spaceship_only_if_they_move_alike() {
    let whole =
        |figures: [&str; 3]| analysed(&layered(figures.map(|rle| (rle, Point::ORIGIN))), 50).whole;
    assert_eq!(whole([GLIDER, "o!", GLIDER]), Fate::cycle(1, 4, [1, 1]));
    assert_eq!(whole([GLIDER, LWSS, "o!"]), Fate::from(1, Kind::Drifting));
    assert_eq!(whole([GLIDER, "2o$2o!", GLIDER]), Fate::from(0, Kind::Drifting));
    let slow = Fate::cycle(0, 4, [2, 0]);
    let fast = Fate::cycle(3, 6, [3, 0]);
    assert_eq!(Fate::superposed([slow, fast, slow]), Fate::cycle(3, 12, [6, 0]));
}

#[test]
fn the_wholes_period_is_found_without_stepping_through_it() {
    let analysis =
        analysed(&layered([2, 3, 4].map(|index| (OSCILLATING[index].0, Point::ORIGIN))), 1000);
    assert_eq!((analysis.whole.period, analysis.generation), (Some(120), 8));
}

#[test]
fn a_ship_is_a_spaceship_only_if_no_wall_lies_ahead() {
    let fate = |edges: &str| {
        let glider = cells(GLIDER).shifted(Point::new(-10, -9));
        analysed(&board(Space::sized(20, 20, edges).unwrap(), glider), 200).whole
    };
    assert_eq!(fate("open,left=absorb,top=reflect"), Fate::cycle(0, 4, [1, 1]));
    assert_eq!(fate("open,bottom=absorb").kind, Kind::Still);
}

#[test]
fn under_majority_the_colours_must_repeat_too() {
    let world = World::new(Rule::CONWAY, ColourLaw::Majority, Space::INFINITE);
    let analysis = analysed(&Board::new(world, cells("ABA!")).unwrap(), 50);
    assert_eq!((analysis.whole, analysis.planes), (Fate::cycle(0, 2, [0, 0]), None));
    let mixed = analysed(&Board::new(world, cells("ABD!")).unwrap(), 50);
    assert_eq!(mixed.whole, Fate::cycle(1, 2, [0, 0]));
}

#[test]
fn fingerprints_that_always_collide_change_no_answer() {
    let board = layered([GLIDER, "3o$bo!", OSCILLATING[3].0].map(|rle| (rle, Point::ORIGIN)));
    let setup = Setup::new("test", board.clone());
    let colliding =
        analyse_with(|_| 0, &setup, &Backend::Reference, 50, Colour::EMPTY, |_| ()).wait();
    assert_eq!(colliding.unwrap(), analysed(&board, 50));
}

fn analysed_volume(name: &str) -> Analysis<3> {
    analyse(&open_volume(name), &Backend::on(gpu()), 100, Colour::EMPTY, |_| ()).wait().unwrap()
}

#[test]
fn bayss_gliders_move_a_cell_diagonally_every_four_generations() {
    for name in ["glider-4555", "glider-5766"] {
        assert_eq!(analysed_volume(name).whole, Fate::cycle(0, 4, [1, 1, 0]), "{name}");
    }
}

#[test]
fn three_ships_cross_unharmed_each_moving_ten_cells_in_ten_generations() {
    let Analysis { whole, planes, .. } = analysed_volume("crossing");
    let ships = [[10, 0, 0], [0, 10, 0], [0, 0, 10]].map(|shift| Fate::cycle(0, 10, shift));
    assert_eq!((whole.kind, planes), (Kind::Drifting, Some(ships)));

    let mut run = run_of(&Backend::cpu(), &open_volume("crossing").board);
    let overlaps = (1..=40).any(|generation| {
        run.run_to(generation).wait().unwrap();
        let population = run.census().wait().unwrap().flat.population;
        population.any < population.planes().iter().sum()
    });
    assert!(overlaps);
}
