//! Tests that each built-in scenario does what its description says.

use std::collections::BTreeSet;

use super::gallery::Section;
use super::*;
use crate::Simulation;
use crate::model::{Colour, Plane, Point, Rect, Rule, Space, Symmetry};
use crate::study::analyse::{Fate, Kind, analyse};
use crate::testing::*;

fn simulation(backend: &Backend, setup: &Setup) -> Simulation {
    Simulation::of(setup.start(backend).wait().unwrap())
}

/// Every generation of a run, from 0 to its length.
fn history_of(setup: &Setup) -> Vec<Pattern> {
    let mut simulation = simulation(&Backend::on(gpu()), setup);
    let at = |generation| {
        simulation.run_to(generation);
        simulation.board().unwrap().pattern
    };
    (0..=setup.run_length).map(at).collect()
}

fn history(name: &str) -> Vec<Pattern> {
    history_of(&open(name).unwrap())
}

fn ending(name: &str) -> Pattern {
    history(name).pop().unwrap()
}

fn population(pattern: &Pattern) -> u128 {
    pattern.census().population.any
}

/// Steps `pattern` on the reference engine, on an infinite board under Conway's rule.
fn evolved(pattern: Pattern, generations: u64) -> Pattern {
    stepped(&Backend::Reference, &board(Space::INFINITE, pattern), generations).pattern
}

fn fate(setup: &Setup) -> Fate {
    analyse(setup, &Backend::cpu(), 400, Colour::EMPTY, |_| ()).wait().unwrap().whole
}

fn colours(pattern: &Pattern) -> BTreeSet<Colour> {
    pattern.cells().map(|(_, colour)| colour).collect()
}

fn of_colour(pattern: &Pattern, wanted: Colour) -> Pattern {
    pattern.cells().filter(|&(_, colour)| colour == wanted).collect()
}

fn mapped(pattern: &Pattern, place: fn(i64, i64) -> (i64, i64)) -> Pattern {
    let cells = pattern.cells().map(|(cell, colour)| (place(cell.x, cell.y), colour));
    cells.map(|((x, y), colour)| (Point::new(x, y), colour)).collect()
}

#[test]
fn the_message_is_noise_until_it_is_five_clean_letters() {
    let history = history("message");
    let populations: Vec<u128> = history.iter().map(population).collect();
    assert!(populations[..3].iter().all(|&cells| cells > 150), "{populations:?}");
    let word = "A4.3C2.4B2.4F$A5.C3.B5.F7.E$A5.C3.3B3.3F4.3E$A5.C3.B5.F7.E$4A.3C2.B5.4F!";
    assert_eq!(history[3], cells(word).shifted(Point::new(-13, -2)));
}

#[test]
fn every_generation_of_every_flat_scenario_equals_the_reference() {
    for entry in
        GALLERY.iter().filter(|entry| entry.name != "ocean" && entry.section != Section::Huge)
    {
        let Opened::Flat(mut setup) = Request::of(entry.name).load(&[]).unwrap() else {
            continue;
        };
        // The fractals cannot be stepped to their ends.
        setup.run_length = if setup.opens_at.is_some() { 64 } else { setup.run_length };
        // The reference is slow on a wide neighbourhood, which it counts cell by cell.
        setup.run_length /= u64::from(setup.board.world.rule.reach()).pow(2) * 2 - 1;
        let mut reference = simulation(&Backend::Reference, &setup);
        for (generation, pattern) in (0..).zip(history_of(&setup)) {
            reference.run_to(generation);
            let wanted = reference.board().unwrap().pattern;
            assert_eq!(pattern, wanted, "{} at {generation}", entry.name);
        }
    }
}

/// Each huge scenario has its recorded population, and at a small size equals the reference.
#[test]
fn the_huge_scenarios_are_the_same_everywhere_and_suit_any_size() {
    let huge = GALLERY.iter().filter(|entry| entry.section == Section::Huge);
    let mut populations = Vec::new();
    for entry in huge {
        let setup = open(entry.name).unwrap();
        assert!(setup.board.world.space.size().area() >= 4096 * 4096, "{}", entry.name);
        populations.push(population(&setup.board.pattern));
        let mut request = Request::of(entry.name);
        request.overrides.size = Some(Size::new(200, 200));
        assert_matches_reference(&[Backend::on(gpu())], &request.open(&[]).unwrap().board, &[20]);
    }
    assert_eq!(populations, [4_361_004, 7781, 14_680_500, 14_680_988, 401_976, 841_588, 64]);
}

#[test]
fn the_mandala_and_the_rose_window_keep_eight_mirrors() {
    for name in ["mandala", "rose-window"] {
        let board = stepped(&Backend::cpu(), &open(name).unwrap().board, 100);
        let frame = board.frame();
        let cells = board.pattern.shifted(Point::ORIGIN - frame.corner());
        assert_eq!(Symmetry::Eightfold.completed(cells.clone(), frame.size()), cells, "{name}");
    }
}

/// The reference would take a quarter of an hour over the whole ocean. It gets a square where all
/// three soups and four tiles meet, and is compared only where that square's own sides can have had no effect.
#[test]
fn every_generation_of_the_ocean_equals_the_cpu_engine_and_in_its_middle_the_reference() {
    let setup = open("ocean").unwrap();
    let still_right = |generation: u64| {
        let side = 2 * (setup.run_length - generation) + 64;
        Size::new(side, side).centred()
    };
    let mut whole = simulation(&Backend::on(gpu()), &setup);
    let mut on_cpu = simulation(&Backend::cpu(), &setup);
    let mut part = setup.board.pattern.clone();
    part.crop(still_right(0));
    for generation in 1..=setup.run_length {
        whole.step(1).unwrap();
        on_cpu.step(1).unwrap();
        let mut found = whole.board().unwrap().pattern;
        assert_eq!(found, on_cpu.board().unwrap().pattern, "at {generation}");
        part = evolved(part, 1);
        found.crop(still_right(generation));
        part.crop(still_right(generation));
        assert_eq!(found, part, "at {generation}");
    }
    assert_eq!(colours(&setup.board.pattern).len(), 7);
    assert!(whole.census().unwrap().population.any < population(&setup.board.pattern) / 3);
}

#[test]
fn the_articles_six_are_plain_64_by_64_boards_on_which_colours_mix() {
    for (number, length) in [280, 150, 300, 174, 164, 84].into_iter().enumerate() {
        let setup = open(number.to_string()).unwrap();
        let world = World { space: Space::sized(64, 64, "absorb").unwrap(), ..World::default() };
        assert_eq!((setup.board.world, setup.run_length, setup.moves.len()), (world, length, 0));
        let initial = colours(&setup.board.pattern);
        assert!(
            initial.len() > 1
                && history_of(&setup).iter().any(|pattern| !colours(pattern).is_subset(&initial)),
            "{number}"
        );
    }
}

#[test]
fn ten_copperheads_fly_28_cells_through_each_other() {
    let history = history("copperhead");
    let upwards = [Colour::RED, Colour::GREEN, Colour::YELLOW];
    let flown = |(cell, colour): (Point, Colour)| {
        (cell + Point::new(0, if upwards.contains(&colour) { -28 } else { 28 }), colour)
    };
    assert_eq!(population(&history[0]), 10 * 28);
    assert_eq!(history[280], history[0].cells().map(flown).collect());
    assert!(colours(&history[140]).contains(&Colour::WHITE));
}

#[test]
fn each_r_pentomino_sweeps_63_by_49_cells_and_clears_the_sides() {
    let history = history("r-pentomino");
    for plane in Plane::ALL {
        let swept =
            history.iter().filter_map(|pattern| pattern.plane(plane).bounds()).reduce(Rect::union);
        assert_eq!(swept.unwrap().size(), Size::new(63, 49));
    }
    assert_eq!(history[150], evolved(history[0].clone(), 150));
}

#[test]
fn the_fuses_burn_downwards_to_the_end_with_green_two_ahead_of_red() {
    let history = history("fuse");
    let white = |generation: usize, plane: Plane| {
        history[generation].recoloured(plane.colour(), Colour::WHITE)
    };
    assert_eq!(white(298, Plane::Green), white(300, Plane::Red));
    for plane in Plane::ALL {
        let flame_top = |generation: usize| {
            let changes = white(generation, plane).differences(&white(generation - 2, plane));
            changes.first_cell().unwrap().y
        };
        assert!(flame_top(10) < flame_top(150) && flame_top(150) < flame_top(300));
    }
}

#[test]
fn the_settling_scenarios_end_as_they_settle() {
    for name in ["pi", "b", "territories"] {
        let setup = open(name).unwrap();
        assert_eq!(fate(&setup).start, Some(setup.run_length), "{name}");
    }
}

#[test]
fn the_pi_hexomino_becomes_the_pi_heptomino() {
    assert_eq!(
        history("pi")[1].plane(Plane::Red),
        cells("A.A$A.A$3A!").shifted(Point::new(-1, -1))
    );
}

#[test]
fn every_ship_of_the_flyover_is_intact_at_the_end() {
    let history = history("flyover");
    let squadron = Point::new(0, -42);
    let flight = Point::new(-42, 0);
    for (plane, way, cells) in [
        (Plane::Red, squadron, 5 * 13),
        (Plane::Green, flight, 4 * 9 + 2 * 11),
        (Plane::Blue, flight, 2 * 11),
    ] {
        assert_eq!(history[84].plane(plane), history[0].plane(plane).shifted(way));
        assert_eq!(population(&history[84].plane(plane)), cells);
    }
    assert!(
        history.iter().filter(|pattern| colours(pattern).contains(&Colour::WHITE)).count() > 10
    );
}

#[test]
fn the_bolide_has_a_white_head_a_yellow_body_and_a_red_tail() {
    let setup = open("bolide").unwrap();
    assert_eq!(setup.board.world, World { rule: Rule::ORTHOGONAL, ..World::default() });
    let frame = ending("bolide");
    assert_eq!(frame.census().population.planes(), [12 * 64, 5 * 64, 2 * 64]);
    assert_eq!(colours(&frame), [Colour::RED, Colour::YELLOW, Colour::WHITE].into());
    let [tail, body, head] = [Colour::RED, Colour::YELLOW, Colour::WHITE]
        .map(|colour| of_colour(&frame, colour).bounds().unwrap().x);
    assert!(tail < body && body < head);
}

#[test]
fn the_pulsars_picture_comes_back_every_30_generations() {
    let history = history("pulsars");
    let repeats: Vec<usize> = (0..=90).filter(|&at| history[at] == history[0]).collect();
    assert_eq!(repeats, [0, 30, 60, 90]);
}

#[test]
fn one_token_saves_three_colours_on_the_chessboard() {
    let setup = open("chessboard").unwrap();
    let alone = fate(&Setup { moves: Vec::new(), ..setup.clone() });
    assert_eq!((alone.kind, alone.start), (Kind::Extinct, Some(20)));
    assert_eq!((fate(&setup).kind, setup.moves.len()), (Kind::Still, 1));
    assert_eq!(colours(&ending("chessboard")).len(), 3);
}

#[test]
fn each_colour_wins_a_territory() {
    let end = ending("territories");
    assert!(Colour::LIVE.iter().all(|&colour| population(&of_colour(&end, colour)) > 400));
}

#[test]
fn the_mirrors_weave_a_symmetrical_carpet_that_absorbing_sides_would_not() {
    let mut setup = open("mirrors").unwrap();
    let carpet = ending("mirrors");
    assert!(carpet == mapped(&carpet, |x, y| (-x, y)) && carpet == mapped(&carpet, |x, y| (y, x)));
    setup.board.world.space = Space::sized(91, 91, "absorb").unwrap();
    assert_ne!(history_of(&setup).pop().unwrap(), carpet);
}

#[test]
fn the_reef_outgrows_the_boards_size_everywhere_but_downwards() {
    let reef = ending("reef").bounds().unwrap();
    let given = Size::new(160, 64).centred();
    assert!(reef.x < given.x && reef.y < given.y && reef.end().x > given.end().x);
    assert_eq!(reef.end().y, given.end().y);
}

#[test]
fn the_kaleidoscope_stays_symmetrical_and_keeps_moving() {
    let history = history("kaleidoscope");
    let end = &history[1500];
    assert!(*end == mapped(end, |x, y| (-x, y)) && *end == mapped(end, |x, y| (x, -y)));
    assert!(Plane::ALL.iter().all(|&plane| end.plane(plane) != history[1440].plane(plane)));
}

#[test]
fn the_gpu_steps_the_small_fractal_to_the_cells_that_hashlife_jumps_to() {
    let setup = open("fractal-small").unwrap();
    let [on_gpu, jumped] = [Backend::on(gpu()), Backend::hashlife().unwrap()]
        .map(|engines| stepped(&engines, &setup.board, 3510));
    assert_eq!((&on_gpu, jumped.pattern.census().population.red), (&jumped, 4_u128.pow(8)));
}

#[test]
fn still_lifes_add_up_to_a_still_life_and_keep_an_oscillators_period() {
    for (name, kind, period) in
        [("still-still", Kind::Still, 1), ("still-oscillator", Kind::Oscillator, 3)]
    {
        let setup = open(name).unwrap();
        let Fate { kind: found, start, period: every, .. } = fate(&setup);
        assert_eq!((found, start, every), (kind, Some(0), Some(period)), "{name}");
        assert!(colours(&setup.board.pattern).len() > 3);
        let merged = setup.board.pattern.painted(Colour::WHITE);
        assert_ne!(evolved(merged.clone(), period as u64), merged);
    }
}

#[test]
fn the_recipes_give_the_expected_generations_and_seeds() {
    let row = |apart: i64| [(-apart, 0), (0, 0), (apart, 0)];
    let triangle = |apart: i64| [(0, -apart), (-apart, apart), (apart, apart)];
    let tee = |apart: i64| [(-apart, 0), (apart, 0), (0, apart)];
    for (name, generation, seeds) in [
        ("fractal", 471_219_269_046, row(314_146_179_364)),
        ("fractal-small", 3510, row(2340)),
        ("trefoil", 1_026_210_852_590, triangle(293_203_100_740)),
        ("frost", 733_007_751_850, tee(366_503_875_925)),
    ] {
        let setup = open(name).unwrap();
        let seeds =
            seeds.map(|(x, y)| Point::new(x, y)).into_iter().zip(Plane::ALL.map(Plane::colour));
        assert_eq!(setup.run_length, generation, "{name}");
        assert_eq!(setup.board.pattern, seeds.collect(), "{name}");
    }
}

#[test]
fn nested_planes_are_one_figure_at_three_ages() {
    let fractal = RecipeChanges {
        figure: "plus".parse().ok(),
        digits: "110".parse().ok(),
        shift: "001".parse().ok(),
        levels: Some(2),
        arrangement: "nested".parse().ok(),
    };
    let overrides = Overrides { rule: "B13/S024V".parse().ok(), ..Overrides::default() };
    let setup = Request { fractal, overrides, ..Request::of("fractal") }.open(&[]).unwrap();
    let end = history_of(&setup).pop().unwrap();
    for (plane, age) in Plane::ALL.into_iter().zip([0b110_110, 0b101_101, 0b100_100]) {
        let alone = stepped(&Backend::Reference, &setup.board, age).pattern;
        assert_eq!(end.plane(plane), alone.recoloured(Colour::RED, plane.colour()), "{plane:?}");
    }
}

#[test]
fn wireworlds_signal_passes_only_the_upper_diode() {
    let setup = open("wireworld").unwrap();
    assert_eq!(fate(&setup).period, Some(36));
    let history = history_of(&setup);
    let end = history[0].bounds().unwrap().last().x;
    let heads =
        history.iter().flat_map(|cells| of_colour(cells, Colour::RED).cells().collect::<Vec<_>>());
    let rows: BTreeSet<i64> =
        heads.filter(|(cell, _)| cell.x == end).map(|(cell, _)| cell.y).collect();
    assert_eq!(rows, [-5].into());
}

#[test]
fn the_fleets_are_upside_down_after_one_round_of_the_klein_bottle_and_home_after_two() {
    let history = history("klein");
    assert_eq!(history[128], mapped(&history[0], |x, y| (x, -1 - y)));
    assert!(history[256] == history[0] && history[128] != history[0]);
}

#[test]
fn the_snowflake_has_six_sides_and_the_medallion_eight_symmetries() {
    let [snow, medallion] = ["snow", "medallion"].map(ending);
    assert_eq!(mapped(&snow, |x, y| (x - y, x)), snow);
    assert_eq!(mapped(&medallion, |x, y| (-y, x)), medallion);
    assert_eq!(mapped(&medallion, |x, y| (y, x)), medallion);
    assert!(colours(&snow).len() >= 3 && colours(&medallion).len() == 7);
}

#[test]
fn boscos_three_planes_and_all_of_star_wars_states_last_the_run() {
    for (name, lasting) in [("bosco", [1, 2, 4]), ("star-wars", [1, 2, 3])] {
        let setup = open(name).unwrap();
        let states = stepped(&Backend::cpu(), &setup.board, setup.run_length).states();
        assert!(
            lasting.iter().all(|&state| states[crate::State(state)] > 100),
            "{name}: {states:?}"
        );
    }
}

#[test]
fn all_seventeen_giant_bugs_fly_on() {
    let setup = open("giant-bugs").unwrap();
    let one = setup.board.pattern.census().population.red / 6;
    let end = stepped(&Backend::cpu(), &setup.board, setup.run_length).pattern;
    let bugs = end.census().population.planes().map(|cells| (cells + one / 2) / one);
    assert!(bugs == [6, 5, 6] && end != setup.board.pattern, "{bugs:?}");
}

#[test]
fn each_row_of_the_triangles_is_the_parity_of_the_three_cells_above() {
    let end = ending("triangles");
    let state = |x: i64, y: i64| end.get(Point::new(x, y)).state();
    for (x, y) in (-159..160).flat_map(|x| (-63..64).map(move |y| (x, y))) {
        assert_eq!(state(x, y), state(x - 1, y - 1) ^ state(x, y - 1) ^ state(x + 1, y - 1));
    }
    assert_eq!(colours(&end).len(), 7);
}
