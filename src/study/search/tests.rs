use proptest::prelude::*;

use super::*;
use crate::format::Input;
use crate::format::hashsoup::{self, Symmetry};
use crate::model::{Board, ColourLaw, Point, Side, Space, World};
use crate::study::census::Inventory;
use crate::testing::*;

fn soups(seed: &str, rule: &str, law: ColourLaw) -> Soups {
    let world = World { rule: rule.parse().unwrap(), law, space: Space::INFINITE };
    Soups { seed: seed.into(), symmetry: Symmetry::NONE, world }
}

fn plain(seed: &str) -> Soups {
    soups(seed, "B3/S23", ColourLaw::Superposition)
}

fn finished(mut search: Search) -> Result<Haul> {
    while search.remaining() > 0 {
        search.advance().wait()?;
    }
    search.haul().wait().cloned()
}

fn haul(soups: &Soups, numbers: Range<u64>, backend: &Backend) -> Haul {
    finished(Search::new(soups.clone(), numbers, None, backend.clone()).unwrap()).unwrap()
}

fn census(source: &str) -> Inventory {
    let setup = open(source).unwrap();
    Inventory::of(&setup, USUAL_LIMIT, &Backend::cpu(), async |_| Ok(())).wait().unwrap()
}

#[test]
fn the_soups_and_their_counts_are_lifelib_s() {
    let populations =
        Symmetry::ALL.map(|symmetry| hashsoup::cells([symmetry.soup("k_test7"); 3]).count());
    let wanted = [132, 263, 264, 264, 509, 528, 254, 264, 134, 491, 508, 528, 509, 528, 497, 536];
    assert_eq!(populations, wanted);
    let found = haul(&plain("k_test"), 0..2000, &Backend::cpu());
    let counts = ["xs4_33", "xp2_7", "xs6_696", "xq4_153", "xs12_g8o653z11", "xs7_178c"]
        .map(|code| found.objects[code]);
    assert_eq!(counts, [13_600, 12_116, 7110, 3853, 77, 5]);
}

#[test]
fn every_method_gives_the_same_haul() {
    let cramped = limited_gpu(|limits| limits.max_compute_invocations_per_workgroup = 128);
    let symmetric = Soups { symmetry: "D4_x1".parse().unwrap(), ..plain("k_mirror") };
    for (soups, count, gpus) in [
        (plain("k_ways"), 14, vec![gpu()]),
        (soups("k_ways", "B3/S23", ColourLaw::Majority), 6, vec![cramped.clone()]),
        (symmetric, 6, vec![cramped.clone()]),
        (soups("k_ways", "tlife", ColourLaw::Superposition), 9, vec![cramped]),
    ] {
        let wanted = haul(&soups, 1..count, &Backend::hashlife().unwrap());
        for backend in cpu_engines().into_iter().chain(gpus.into_iter().map(Backend::on)) {
            let found = haul(&soups, 1..count, &backend);
            assert_eq!(found, wanted, "{} on {backend}", wanted.caption());
        }
    }
}

#[test]
fn the_soup_grid_agrees_with_a_census_of_many_soups() {
    for (rule, law, count) in [
        ("B3/S23", ColourLaw::Superposition, 150),
        ("B36/S23", ColourLaw::Majority, 40),
        ("B2/S34H", ColourLaw::Superposition, 60),
    ] {
        let soups = soups("k_dish", rule, law);
        let mut worker = Worker::new(&soups, Vectors::best());
        for number in 0..count {
            let mut work = |method: SearchMethod<'_>| {
                worker.work(number..number + 1, method, u64::MAX).wait().unwrap()
            };
            let on_grid = work(SearchMethod::Grid);
            if on_grid.unfinished.is_empty() {
                let wanted = work(SearchMethod::Census(&Backend::cpu()));
                assert_eq!(on_grid.hauls, wanted.hauls, "{rule}, {number}");
            }
        }
    }
}

#[test]
fn gliders_side_by_side_leave_the_soup_grid_unless_they_collide() {
    let glider = open("xq4_153").unwrap().board.pattern;
    let mut soup_run = soup_run::SoupRun::new(Vectors::best(), World::default());
    for (apart, gliders) in [(5, 2), (6, 2), (3, 0)] {
        let other = glider.cells().map(|(cell, colour)| (cell + Point::new(apart, 0), colour));
        let ash = soup_run.grow(glider.cells().chain(other)).wait().unwrap();
        assert_eq!(ash.objects.iter().filter(|object| object.form.is_ship()).count(), gliders);
    }
}

#[test]
fn each_find_is_made_by_its_source() {
    for law in ColourLaw::ALL {
        let symmetry = "D2_+1".parse().unwrap();
        let soups = Soups { symmetry, ..soups("a seed/with @ marks 7", "B36/S23", law) };
        let found = haul(&soups, 0..90, &Backend::cpu());
        for find in found.finds(2).into_iter().flat_map(|kind| kind.finds) {
            let made = census(&find.source);
            let lifespan = made.settled().map(|settled| words::counted(settled, "generation"));
            let is_there = match &find.code {
                None => lifespan.as_ref() == Some(&find.title),
                Some(code) => {
                    made.parts[0].outcome.counts().contains_key(code)
                        || made.figures.iter().any(|figure| figure.code() == *code)
                }
            };
            assert!(is_there && find.board().unwrap().world == soups.world, "{find:?}");
        }
    }
}

#[test]
fn hauls_that_overlap_or_differ_are_not_merged() {
    let mut first = haul(&plain("k_a"), 0..9, &Backend::cpu());
    let before = first.clone();
    for (other, numbers, said) in [
        (plain("k_a"), 7..12, "soups 7 to 8 would count twice"),
        (plain("k_b"), 9..12, "its seed is `k_b`"),
        (soups("k_a", "B36/S23", ColourLaw::Superposition), 9..12, "its rule"),
        (soups("k_a", "B3/S23", ColourLaw::Majority), 9..12, "its colour law"),
    ] {
        let refusal = first.merge(haul(&other, numbers, &Backend::cpu())).unwrap_err().to_string();
        assert!(refusal.contains(said) && first == before, "{refusal}");
    }
}

#[test]
fn a_haul_is_read_back_whole_or_refused() {
    let found = haul(&plain("k_\"odd\"\n"), 3..20, &Backend::cpu());
    let text = serde_json::to_string(&found).unwrap();
    let read = |text: &str| Haul::read(Input::new("haul", text.as_bytes(), false).unwrap());
    assert_eq!(read(&format!("\u{feff}{text}\r\n")).unwrap(), found);
    for (damaged, said) in [
        (text[..text.len() / 2].to_owned(), "not the haul"),
        (text.replace("[[3,20]]", "[[20,3]]"), "damaged"),
        (text.replace("\"haul\":1", "\"haul\":3"), "a later Life+"),
    ] {
        assert!(read(&damaged).unwrap_err().to_string().contains(said));
    }
}

#[test]
fn a_rule_that_explodes_is_given_up() {
    let soups = soups("k_", "B2/S", ColourLaw::Superposition);
    let search = Search::new(soups, 0..1_000_000, None, Backend::cpu());
    let fault = finished(search.unwrap()).unwrap_err();
    assert!(fault.cause == Cause::Limit && fault.to_string().contains("explode"), "{fault}");
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_haul_does_not_depend_on_how_it_was_split(law in any_law(), seed: u32, cuts in prop::array::uniform2(0..60_u64)) {
        let soups = soups(&format!("k_{seed}_"), "B3/S23", law);
        let [low, high] = [cuts[0].min(cuts[1]), cuts[0].max(cuts[1])];
        let whole = haul(&soups, 0..60, &Backend::cpu());
        let mut parts = haul(&soups, high..60, &Backend::cpu());
        parts.merge(haul(&soups, 0..low, &Backend::cpu())).unwrap();
        let resumed = Search::new(soups.clone(), 0..60, Some(parts.clone()), Backend::cpu()).unwrap();
        prop_assert_eq!(resumed.remaining(), high - low);
        prop_assert_eq!(&finished(resumed).unwrap(), &whole);
        parts.merge(haul(&soups, low..high, &Backend::cpu())).unwrap();
        prop_assert_eq!(parts, whole);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_printed_source_opens_as_its_board(
        seed in prop::collection::vec(prop::sample::select(vec!["test", "o", "b", "3", "l_", "_", "/", "@", "%20", "+", " ", "=", "é", "!", "$", "`", "\n"]), 0..4),
        symmetry in prop::sample::select([&[Symmetry::NONE; 8][..], &Symmetry::ALL].concat()),
        rule in prop_oneof![any_rule(), other_plane_rules()],
        law in any_law(),
        space in prop_oneof![Just(Space::INFINITE), spaces_of(vec![32, 45], &Side::ALL), twisted_spaces(vec![32, 45])],
        number in prop_oneof![0..9_u64, 0..Soups::MOST],
    ) {
        let soups = Soups { seed: seed.concat(), symmetry, world: World { rule, law, space } };
        let colour_soup = Board::new(soups.world, hashsoup::cells(soups.coloured(number)).collect()).unwrap();
        for (source, board) in [(soups.source_of(number), soups.board_of(number).unwrap()), (soups.coloured_source(number), colour_soup)] {
            let opened = open(&source).map(|setup| setup.board).map_err(|fault| fault.to_string());
            prop_assert_eq!(opened, Ok(board), "{}", source);
        }
    }
}

#[test]
fn a_source_needs_no_file_for_its_rule() {
    let named =
        |rule| Soups { world: World { rule, ..World::default() }, ..plain("k_") }.source_of(0);
    for neighbourhood in ["Moore", "hexagonal", "vonNeumann"] {
        let table = random_table(2, neighbourhood, 9, 4);
        let opened = open(named(table)).unwrap().board;
        let under_table =
            Board::new(World { rule: table, ..opened.world }, opened.pattern.clone()).unwrap();
        assert_eq!((opened.world.rule.file(), opened.world.rule.tiling()), (None, table.tiling()));
        let [one, other] =
            [&opened, &under_table].map(|board| stepped(&Backend::Reference, board, 5).pattern);
        assert!(one == other && one != opened.pattern, "{neighbourhood}");
    }
    let text =
        "@RULE Lone\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n";
    let lone = crate::model::Rule::from_file("test", 1, text.lines()).unwrap();
    assert_eq!(named(lone), "hashsoup/C1/k_0/B1/S01234V");
}

#[test]
fn a_haul_of_format_1_keeps_the_soups_and_the_rule_that_it_had() {
    let released = r#"{"haul": 1, "seed": "l_a", "symmetry": "C2_2", "rule": "MAPIIAAAAAAAAAAAAAAAAAAAA",
        "colours": "superposition", "space": "32×32 wrap", "ranges": [[0, 1]], "soups": 1, "objects": {"xs1_1": 1},
        "samples": {"xs1_1": ["hashsoup/C2_2/l_a0/MAPIIAAAAAAAAAAAAAAAAAAAA@size=32×32@edges=wrap"]},
        "figures": {}, "longest": [], "unsettled": [], "unsettled_soups": 0}"#;
    let read =
        |text: &str| Haul::read(Input::new("test", text.as_bytes(), false).unwrap()).unwrap();
    let migrated = read(released);
    let rule = "MAPIIAAAAAAAAAAAAAAAAAAAA/2".parse().unwrap();
    let world = World { rule, space: Space::sized(32, 32, "wrap").unwrap(), ..World::default() };
    let soups = Soups { seed: "l_a".into(), symmetry: Symmetry::C2_2_FOR_ANY_SEED, world };
    assert_eq!(migrated.origin, Origin::of(&soups));
    assert_eq!(migrated.samples["xs1_1"][0], soups.source_of(0));
    assert_eq!(read(&serde_json::to_string(&migrated).unwrap()), migrated);

    let todays = Haul::new(Origin::of(&Soups { symmetry: "C2_2".parse().unwrap(), ..soups }), 1..2);
    assert_eq!(read(&serde_json::to_string(&todays).unwrap()), todays);
    assert!(todays.clone().merge(migrated).unwrap_err().to_string().contains("`C2_2k`"));
}
