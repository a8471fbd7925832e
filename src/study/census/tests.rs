use proptest::prelude::*;

use super::names::NAMES;
use super::*;
use crate::format::apgcode;
use crate::model::{ColourLaw, Rect, Rule, Side, Size, Space};
use crate::source::figures::{FIGURES, Family};
use crate::testing::*;

fn taken_on(backend: &Backend, board: &Board, limit: u64) -> Inventory {
    Inventory::of(&Setup::new("", board.clone()), limit, backend, async |_| Ok(())).wait().unwrap()
}

pub fn taken(board: &Board, limit: u64) -> Inventory {
    taken_on(&Backend::cpu(), board, limit)
}

fn of(source: &str) -> Inventory {
    taken(&open(source).unwrap().board, USUAL_LIMIT)
}

fn counts(inventory: &Inventory) -> String {
    let counts = inventory.parts[0].outcome.counts();
    let rows =
        by_count(&counts).into_iter().map(|(code, count)| format!("{count} {}", title(code)));
    rows.collect::<Vec<String>>().join(", ")
}

fn only_code(inventory: &Inventory) -> String {
    assert_eq!(inventory.parts[0].outcome.objects.len(), 1, "{}", counts(inventory));
    inventory.parts[0].outcome.objects[0].form.code.to_string()
}

#[test]
fn methuselahs_leave_what_is_published_on_every_engine() {
    let board = open("figure:r-pentomino").unwrap().board;
    for backend in fast_engines() {
        let found = taken_on(&backend, &board, 2000);
        assert_eq!(found.settled(), Some(1103), "{backend}");
        let wanted = "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf";
        assert_eq!(counts(&found), wanted);
    }
    let published = [("acorn", 5206, 139), ("diehard", 130, 0), ("herschel", 128, 5)];
    for (name, lifespan, objects) in published {
        let found = of(&format!("figure:{name}"));
        assert_eq!(found.settled(), Some(lifespan), "{name}");
        assert_eq!(found.parts[0].outcome.objects.len(), objects, "{name}");
    }
}

#[test]
fn the_limit_is_the_last_generation_that_counts() {
    let board = open("figure:r-pentomino").unwrap().board;
    assert_eq!([1102, 1103].map(|limit| taken(&board, limit).settled()), [None, Some(1103)]);
}

#[test]
fn each_name_has_the_code_that_its_own_cells_give() {
    let names = NAMES.lines().map(|line| line.split_once(' ').unwrap());
    for (code, name) in names.filter(|(code, _)| code.starts_with('x')) {
        assert_eq!(only_code(&of(code)), code, "{name}");
    }
}

#[test]
fn the_library_s_objects_have_their_names() {
    let is_group = |name: &str| ["honey-farm", "traffic-light"].contains(&name);
    let families = [Family::Still, Family::Oscillator, Family::Ship];
    let figures = FIGURES.iter().filter(|figure| {
        families.contains(&figure.family) || ["eater", "eater-2"].contains(&figure.name)
    });
    for figure in figures.filter(|figure| !is_group(figure.name)) {
        let name = title(&only_code(&of(&format!("figure:{}", figure.name))));
        assert_eq!(name.to_lowercase(), figure.read().unwrap().notes.name.unwrap().to_lowercase());
    }
}

#[test]
fn a_group_is_its_parts_only_if_each_is_stable_alone() {
    for (source, wanted) in [
        ("figure:traffic-light", "4 blinker"),
        ("figure:honey-farm", "4 beehive"),
        ("xs8_rr", "2 block"),
        ("xs10_32qr", "1 block on table"),
    ] {
        assert_eq!(counts(&of(source)), wanted);
    }
}

#[test]
fn ships_that_will_meet_have_not_settled_however_far_apart() {
    let mut pattern = cells("bo$2bo$3o!");
    pattern.superpose(&cells("2o$2o!").shifted(Point::new(2000, 2001)));
    let board = board(Space::INFINITE, pattern);
    assert_eq!(taken(&board, 3000).settled(), None);
    assert!(taken(&board, 20_000).settled().is_some_and(|settled| settled > 7900));
}

#[test]
fn one_ship_on_its_way_to_another_is_found_among_thousands() {
    let glider = cells("bo$2bo$3o!");
    let at = |x: i64, way: i64| {
        let offset = Point::new(x, 10 * way);
        glider.cells().map(move |(cell, colour)| (cell.times(way) + offset, colour))
    };
    // Two rows of gliders, which fly apart.
    let mut pattern: Pattern =
        (0..2000).flat_map(|nth| at(10 * nth, 1).chain(at(10 * nth, -1))).collect();
    let found = taken(&board(Space::INFINITE, pattern.clone()), 0);
    assert_eq!((found.settled(), counts(&found)), (Some(0), "4000 glider".into()));
    assert!(found.figures.len() == 4000 && found.figures.iter().all(|one| one.members.len() == 3));

    pattern.superpose(&at(12_340, -1).collect::<Pattern>().shifted(Point::new(9000, 9000)));
    assert_eq!(taken(&board(Space::INFINITE, pattern), 0).settled(), None);
}

#[test]
fn guns_and_puffers_are_told_by_what_they_emit() {
    let story = |source: &str| {
        let found = of(source);
        found.story(Colour::WHITE, &found.parts[0])
    };
    let gun = story("figure:gosper-gun");
    assert!(gun.ends_with("a gun of period 30, which emits 1 × glider in each period."));
    assert!(story("figure:simkin-gun").contains("a gun of period 120"));
    assert!(story("figure:puffer-train").contains("a puffer of period 140 at c/2 orthogonal"));
    // Paul Callahan's ten cells.
    let engine = board(Space::INFINITE, cells("6bo$4bob2o$4bobo$4bo$2bo$obo!"));
    let engine = taken(&engine, USUAL_LIMIT);
    let growth = engine.parts[0].growth().unwrap();
    assert_eq!(common_name(&growth.code), Some("block-laying switch engine"));
    assert_eq!((growth.period, growth.speed.as_deref()), (288, Some("c/12 diagonal")));
    assert_eq!(growth.emits["xs4_33"], 8);
}

#[test]
fn a_lone_object_is_named_with_its_planes() {
    let found = taken(&board(Space::INFINITE, cells(".C$2.C$3C!")), 100);
    let (planes, part) = found.distinct_parts()[0];
    assert_eq!(found.story(planes, part), "2 objects: a red glider and a green glider.");
}

#[test]
fn an_explosion_is_stopped_and_its_order_is_measured() {
    let found = taken(&open("hashsoup/C1/k_test0/B2/S").unwrap().board, 1500);
    assert_eq!(found.settled(), None);
    assert!(found.parts[0].order().is_some_and(|order| (1.7..2.3).contains(&order)));
}

#[test]
fn figures_have_the_least_period_of_their_members() {
    let found = of("pulsars");
    let [figure] = &found.figures[..] else { panic!("{}", found.figures.len()) };
    assert_eq!((figure.period(), figure.members.len()), (30, 6));
    assert_eq!(of(&figure.code()).figures[0].period(), 30);
    // Two blinkers that cross share their middle cell, and blocks that only touch share none.
    assert_eq!(of("xp2_07_222_0").figures.len(), 1);
    assert_eq!(of("xs8_33_w33_0").figures.len(), 0);
}

#[test]
fn under_majority_colourings_are_told_apart_but_orientations_are_not() {
    let code = |rle: &str| {
        let world = World { law: ColourLaw::Majority, ..World::default() };
        only_code(&taken(&Board::new(world, cells(rle)).unwrap(), 1000))
    };
    assert_eq!(code("2A$2D!"), code("DA$DA!"));
    assert_ne!(code("2A$2D!"), code("AD$DA!"));
    assert_eq!(title(&code("AD$DA!")), "red and blue block");
    assert_eq!(title(&code("3B!")), "green blinker");
}

#[test]
fn a_side_changes_what_a_ship_becomes() {
    let on = |edges: &str| {
        let space = Space::sized(20, 20, edges).unwrap();
        counts(&taken(&board(space, cells("bo$2bo$3o!")), 5000))
    };
    assert_eq!([on("wrap"), on("absorb"), on("klein")], ["1 glider", "1 block", "1 glider"]);
}

#[test]
fn a_rule_of_many_states_is_refused_by_name() {
    let world = World { rule: "345/2/4".parse().unwrap(), ..World::default() };
    let setup = Setup::new("", Board::new(world, Pattern::default()).unwrap());
    let refusal = Inventory::of(&setup, 9, &Backend::cpu(), async |_| Ok(())).wait().err().unwrap();
    assert!(refusal.to_string().contains("a census"), "{refusal}");
}

fn tame_rules() -> impl Strategy<Value = Rule> {
    let names = vec!["B3/S23", "B36/S23", "tlife", "B36/S125", "B2/S34H", "B3/S12", "B01245/S0125"];
    prop::sample::select(names).prop_map(|name: &str| name.parse::<Rule>().unwrap())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_objects_are_the_board_for_ever_after_and_not_before(
        rule in tame_rules(),
        law in any_law(),
        space in prop_oneof![Just(Space::INFINITE), spaces_of(vec![16, 23, 40], &Side::ALL), twisted_spaces(vec![16, 24])],
        seed: u64,
    ) {
        let world = World { rule, law, space };
        prop_assume!(world.checked().is_ok());
        let region = Size::new(10, 10).centred().intersection(space.extent()).unwrap_or(Rect::cell(Point::ORIGIN));
        let board = Board::new(world, soup(region, seed)).unwrap();
        let found = taken(&board, 3000);
        for part in found.parts.iter().filter(|part| matches!(part.outcome.ending, Ending::Settled)) {
            let is_exact = |generation: u64| {
                let objects = part.outcome.objects.iter().flat_map(|object| object.cells_on(space, generation));
                let said: Pattern = objects.map(|(cell, colour)| (cell, colour & part.planes)).collect();
                said == stepped(&Backend::cpu(), &board, generation).pattern.only(part.planes)
            };
            let settled = part.settled.unwrap();
            prop_assert!([0, 1, 77, 3001].into_iter().all(|later| is_exact(settled + later)));
            prop_assert!(settled == 0 || !is_exact(settled - 1));
        }
    }

    #[test]
    fn an_apgcode_holds_its_cells(points in prop::collection::vec(points(60), 1..40), seed: u64) {
        let coloured = points.into_iter().zip(seed % 7..).map(|(cell, nth)| (cell, Colour::LIVE[nth as usize % 7]));
        let pattern: Pattern = coloured.collect();
        let code = format!("xs1_{}", apgcode::write(&pattern.cells().collect::<Vec<Cell>>(), true));
        let corner = pattern.bounds().unwrap().corner();
        prop_assert_eq!(apgcode::read(&code, Colour::WHITE.into()).unwrap().shifted(corner), pattern);
    }
}

#[test]
fn empty_planes_are_not_listed_at_whatever_generation_the_board_starts() {
    let glider = open("figure:glider").unwrap().board;
    let pattern = glider.pattern.recoloured(Colour::RED, Colour::RED);
    for generation in [0, 100] {
        let board = Board { generation, pattern: pattern.clone(), ..glider.clone() };
        let inventory = taken(&board, USUAL_LIMIT);
        let listed = inventory.distinct_parts().into_iter().map(|(planes, _)| planes);
        assert_eq!(listed.collect::<Vec<_>>(), [Colour::RED], "{generation}");
    }
}
