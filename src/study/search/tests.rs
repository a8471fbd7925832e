use proptest::prelude::*;

use super::on_gpu::OnGpu;
use super::queue::Queue;
use super::searcher::{ByCensus, OnGrids, Searcher, Turn};
use super::worker::Workers;
use super::*;
use crate::device::{AdapterChoice, Gpu};
use crate::engine::cpu::Vectors;
use crate::engine::gpu::soups::{Fate, Order, Recipe, SoupPass};
use crate::fault::Cause;
use crate::format::Input;
use crate::format::hashsoup::{self, Symmetry};
use crate::host::Instant;
use crate::model::{Board, ColourLaw, Point, Side, Space, World};
use crate::study::census::{Inventory, in_reading_order};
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

/// Searches the soups before `first_on_gpu` on the cores, and the rest with a GPU. Also gives the share of the GPU's soups
/// that came back.
fn haul_on_gpu(soups: &Soups, numbers: Range<u64>, first_on_gpu: u64) -> (Haul, f64) {
    let mut search = Search::new(soups.clone(), 0..0, None, Backend::cpu()).unwrap();
    let workers = Workers::new(soups.clone(), Vectors::best());
    let mut on_gpu = OnGpu::start(&gpu(), &workers).wait().unwrap();
    let [mut early, mut queue] =
        [numbers.start..first_on_gpu, first_on_gpu..numbers.end].map(|numbers| {
            Queue(Some(numbers).into_iter().filter(|numbers| !numbers.is_empty()).collect())
        });
    let (mut on_grids, mut deferred) = (OnGrids::default(), Queue::default());
    while !queue.is_empty() || on_gpu.is_busy() || !deferred.is_empty() {
        let (workers, record) = (&workers, search.haul().wait().unwrap().lifespan_to_beat());
        let (searcher, queue): (&mut dyn Searcher, _) = if !deferred.is_empty() {
            (&mut ByCensus::on(Backend::cpu()), &mut deferred)
        } else if !early.is_empty() {
            (&mut on_grids, &mut early)
        } else {
            on_gpu.learn(workers, &search.haul, first_on_gpu).unwrap();
            (&mut on_gpu, &mut queue)
        };
        let all = searcher.advance(Turn { queue, workers, record }).wait().unwrap();
        deferred.0.extend(all.iter().flat_map(|results| results.unfinished.clone()));
        search.merge_results(all).wait().unwrap();
    }
    let load = on_gpu.load();
    (search.haul().wait().unwrap().clone(), load.returned as f64 / load.soups as f64)
}

#[test]
fn every_engine_gives_the_same_haul() {
    let symmetric = Soups { symmetry: "D4_x1".parse().unwrap(), ..plain("k_mirror") };
    for (soups, count) in [
        (plain("k_ways"), 14),
        (soups("k_ways", "B3/S23", ColourLaw::Majority), 6),
        (symmetric, 6),
        (soups("k_ways", "tlife", ColourLaw::Superposition), 9),
    ] {
        let wanted = haul(&soups, 1..count, &Backend::hashlife().unwrap());
        for backend in cpu_engines().into_iter().chain([Backend::on(gpu())]) {
            let found = haul(&soups, 1..count, &backend);
            assert_eq!(found, wanted, "{} on {backend}", wanted.caption());
        }
    }
}

#[test]
fn a_gpu_counts_many_soups_itself_and_gets_the_haul_that_the_cores_do() {
    let symmetric = |name: &str, seed| Soups { symmetry: name.parse().unwrap(), ..plain(seed) };
    // Each range ends within a colour soup.
    for (soups, count) in [
        (plain("k_count"), 4000),
        (symmetric("D8_1", "k_count"), 3202),
        (symmetric("C2_2", "l_count"), 3202),
        (soups("k_count", "B3/S23", ColourLaw::Majority), 3202),
        (soups("k_count", "tlife", ColourLaw::Superposition), 3202),
    ] {
        let (found, returned) = haul_on_gpu(&soups, 1..count, 3001);
        assert_eq!(found, haul(&soups, 1..count, &Backend::cpu()), "{}", found.caption());
        assert!(returned < 0.7, "{returned} of {}", found.caption());
    }
}

#[test]
fn every_back_end_gives_the_same_haul() {
    let wanted = haul(&plain("k_ends"), 0..12, &Backend::cpu());
    for gpu in every_back_end() {
        assert_eq!(haul(&plain("k_ends"), 0..12, &Backend::on(gpu)), wanted);
    }
}

#[test]
fn a_gpu_makes_the_soups_of_any_seed_and_number() {
    let carry = 10_u64.pow(16);
    for (length, first) in
        [(0, 7), (46, 99_999_997), (54, 8), (63, 0), (150, carry - 3), (9, Soups::MOST - 6)]
    {
        let soups = plain(
            &"é"
                .repeat(length / 2)
                .chars()
                .chain((length % 2 == 1).then_some('x'))
                .collect::<String>(),
        );
        let numbers = first..first + 6;
        assert_eq!(
            haul_on_gpu(&soups, numbers.clone(), first).0,
            haul(&soups, numbers, &Backend::cpu()),
            "{length}"
        );
    }
}

#[test]
fn a_workgroup_takes_one_soup_after_another() {
    let soups = plain("k_turns");
    let fates = |gpu: &Gpu| {
        let recipe = Recipe::new(&soups.seed, |hash| soups.symmetry.lay_out(hash));
        let mut pass = SoupPass::new(gpu, soups.world, recipe).unwrap();
        let order = Order { colour_soups: 0..4, counted: 0..0, record: 0 };
        let batch = pass.submit(&order).unwrap();
        let results = pass.collect(&batch).wait().unwrap();
        let ash = |nth: usize| match results.fate(nth / 3, nth % 3) {
            Fate::Settled(ash) => {
                in_reading_order(ash.groups.into_iter().flat_map(|group| group.cells))
            }
            _ => Vec::new(),
        };
        (0..12).map(ash).collect::<Vec<_>>()
    };
    let wanted = fates(&gpu());
    assert!(wanted.iter().filter(|cells| !cells.is_empty()).count() > 8);
    assert_eq!(
        fates(&limited_gpu(|limits| limits.max_storage_buffer_binding_size = 320 << 10)),
        wanted
    );
}

#[test]
fn a_search_goes_on_when_its_gpu_fails_only_under_auto() {
    for kind in [EngineKind::Auto, EngineKind::Gpu] {
        let gpu = limited_gpu(|_| ());
        let adapters = AdapterChoice {
            opened: Some(gpu.clone()),
            ..AdapterChoice::named(Some(&gpu.summary().name))
        };
        let backend = Backend::choose(kind, &adapters).wait().unwrap();
        let mut search = Search::new(plain("k_fail"), 0..400, None, backend).unwrap();
        search.schedule.gpu_due = Some(Instant::now());
        search.advance().wait().unwrap();
        assert_eq!((search.engine(), search.remaining()), (EngineKind::Gpu, 400));
        gpu.fail("the test has broken it");
        match (kind, finished(search)) {
            (EngineKind::Auto, found) => {
                assert_eq!(found.unwrap(), haul(&plain("k_fail"), 0..400, &Backend::cpu()))
            }
            (_, found) => assert_eq!(found.unwrap_err().cause, Cause::GpuFailed),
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
        let workers = &Workers::new(soups("k_dish", rule, law), Vectors::best());
        for number in 0..count {
            let work = |searcher: &mut dyn Searcher| {
                let queue = &mut Queue(std::iter::once(number..number + 1).collect());
                searcher
                    .advance(Turn { queue, workers, record: u64::MAX })
                    .wait()
                    .unwrap()
                    .remove(0)
            };
            let on_grid = work(&mut OnGrids::default());
            if on_grid.unfinished.is_empty() {
                let wanted = work(&mut ByCensus::on(Backend::cpu()));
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
    // These soups each send off two gliders so close that neither can be removed alone.
    for number in [2113, 6288, 7794] {
        assert!(soup_run.grow(plain("k_bench").cells_of(number)).wait().is_some(), "{number}");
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

#[test]
fn a_find_opens_under_the_rule_and_law_of_its_soup_in_open_space() {
    use crate::format::hashsoup::rule_suffix;
    let world = World { rule: "B36/S23".parse().unwrap(), ..World::default() };
    let torus = World { space: Space::sized(32, 32, "wrap").unwrap(), ..world };
    let majority = World { law: ColourLaw::Majority, ..World::default() };
    for (world, suffix) in [
        (World::default(), ""),
        (world, "/B36/S23"),
        (torus, "/B36/S23"),
        (majority, "@colours=majority"),
    ] {
        let soups = Soups { world, ..plain("a/b@c") };
        assert_eq!(rule_suffix(&soups.plain_source(7)), suffix);
        assert_eq!(rule_suffix(&soups.coloured_source(7)), suffix);
    }
}
