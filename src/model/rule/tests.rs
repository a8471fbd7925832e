//! Each family's notation, and its compiler against the rule as it is written.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::engine::Backend;
use crate::model::logic::{CENTRE, Gate, Source};
use crate::model::{Board, Colour, Point, World};
use crate::testing::damage::{damaged, fuzzing};
use crate::testing::*;

const TABLE: &str = "@RULE Sample\nSome words.\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
    var a={0,1,2}\nvar b=a\nvar c={1,2} # live\n0,c,0,0,0,c\n1,a,b,0,0,2\n200000\n@COLORS\n1 0 128 255\n";

/// Each cell becomes its northern neighbour.
const TREE: &str = "@RULE Fall\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
    1 0 0\n2 0 0\n3 1 1\n4 2 2\n1 1 1\n2 4 4\n3 5 5\n4 6 6\n5 3 7\n";

const ICONS: &str = "@RULE Pictured\n@TABLE\nn_states:200\nneighborhood:Moore\nsymmetries:permute\nvar a={0,1,199}\n\
    0,1,a,0,0,0,0,0,a,199\n@COLORS\n1 200 100 0\n@NAMES\n199 the last one # a comment\n@ICONS\nXPM\n\
    \"2 4 3 1\"\n\". c #000000\"\n\"- c #808080\"\n\"# c #FFFFFFFFFFFF\" white\n\"#-\"\n\"..\"\n\"##\"\n\"#.\"\n";

const SPELLINGS: [(&str, &str); 49] = [
    ("b3s23", "B3/S23"),
    ("S23/B3", "B3/S23"),
    ("s32b3", "B3/S23"),
    ("23/3", "B3/S23"),
    (" LIFE ", "B3/S23"),
    ("B234", "B234/S"),
    ("/2", "B2/S"),
    ("S012", "B/S012"),
    ("B1V", "B1/SV"),
    ("D:1//0-6", "B1/SV"),
    ("orthogonal", "B1/SV"),
    ("B12345678/S012345678", "B12345678/S012345678"),
    ("day and NIGHT", "B3678/S34678"),
    ("high life", "B36/S23"),
    ("B3_S23-a4ei6", "B3/S23-a4ei6"),
    ("b2ceikn/s1ce2", "B2-a/S12"),
    ("34/2h", "B2/S34H"),
    ("b03s23", "B03/S23"),
    ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
    ("R5,C2,S33-57,B34-45", "R5,C0,M0,S33..57,B34..45,NM"),
    ("R2,C2,S3,5-6,B4,NC", "R2,C2,S3-3,5-6,B4-4,NC"),
    ("R1,C0,M0,S2..3,B3..3,NM", "B3/S23"),
    ("B2/S345/C4", "345/2/4"),
    ("g3b2s", "/2/3"),
    ("B2/S34/3H", "34/2/3H"),
    ("23/3/2", "B3/S23"),
    ("wireworld", "WireWorld"),
    ("lifesuper", "LifeSuper"),
    ("B2/S34HSuper", "B2/S34HSuper"),
    ("w30", "W30"),
    ("jvn29", "JvN29"),
    ("B23/S23/C256", "23/23/256"),
    ("g3r5b34t45s34t58", "R5,C3,M1,S34..58,B34..45,NM"),
    ("r500,c2,s1-9,b150-152,nn", "R500,C0,M0,S1..9,B150..152,NN"),
    ("R3,C2,S5-9,B6-8,N*", "R3,C0,M0,S5..9,B6..8,N*"),
    ("R2,C2,S2-3,B3,N@891891H", "R2,C2,S2-3,B3-3,N@891891H"),
    ("R1,C4,S4-14,B5-9,NW1234013A3,012AL", "R1,C4,S4-14,B5-9,NW1234013a3,012aL"),
    ("R1,C2,S3-4,B2,NH", "B2/S34H"),
    ("R1,C9,S2-3,B3", "23/3/9"),
    ("R1,C2,S2-3,B3,NW111101111", "B3/S23"),
    ("R2,C2,S5-12,B0-3", "R2,C0,M0,S5..12,B0..3,NM"),
    ("HighLifeHistory", "B36/S23History"),
    ("MAPAAD//w==", "MAPAAD//w"),
    ("r5b34t45s34t58", "R5,C0,M1,S34..58,B34..45,NM"),
    ("day-and-night", "B3678/S34678"),
    ("brians_brain", "/2/3"),
    ("conway--", "B3/S2-ei3"),
    ("Leap Life", "B2n3/S23-q"),
    ("MAPIIAAAAAAAAAAAAAAAAAAAA/3", "MAPIIAAAAAAAAAAAAAAAAAAAA/3"),
];

/// Its one transition stands for 100⁵.
fn vast_table() -> String {
    let all: Vec<String> = (0..100).map(|state| state.to_string()).collect();
    let variables = "abcde".chars().map(|name| format!("var {name}={{{}}}\n", all.join(",")));
    let head = "@RULE Vast\n@TABLE\nn_states:100\nneighborhood:Moore\nsymmetries:none\n";
    format!("{head}{}a,b,b,c,c,d,d,e,e,a\n", variables.collect::<String>())
}

fn file(text: &str) -> Result<Rule> {
    Rule::from_file("test", 1, text.lines())
}

/// The centre's next state, by the rule as it is written.
fn next(rule: Rule, states: [u8; 9]) -> u8 {
    rule.as_written()(&Surroundings { states, ..Surroundings::default() })
}

/// The places at which a lone cell in state 1 makes the centre state 1.
fn lone_parents(rule: Rule) -> impl Iterator<Item = usize> {
    (0..9).filter(move |&place| next(rule, std::array::from_fn(|at| u8::from(at == place))) == 1)
}

#[test]
fn every_spelling_reads_as_its_rule_and_that_as_itself() {
    let named = NAMED.iter().map(|named| (named.name, named.notation));
    for (spelling, canonical) in SPELLINGS.into_iter().chain(named) {
        let rule: Rule = spelling.parse().unwrap();
        assert_eq!(rule.to_string(), canonical, "{spelling}");
        assert_eq!(canonical.parse(), Ok(rule), "{spelling}");
    }
}

#[test]
fn other_rules_are_quoted_with_their_family_or_the_limit() {
    for (rule, reason) in [
        ("B5/SV", "only 4 neighbours"),
        ("B9/S", "only 8 neighbours"),
        ("B2z/S", "2 takes the letters aceikn"),
        ("B2o/S2m34H", "hexagonal and non-totalistic"),
        ("/2/257", "257 states, and the limit is 256"),
        ("/02/3", "Generations rule with B0"),
        ("R501,C0,M1,S1..2,B1..2,NM", "limit is 1 to 500"),
        ("R251,C2,S1,B1,NL", "at most 250"),
        ("R2,C3,M1,S1..2,B0..2,NM", "B0 and more than two states"),
        ("R2,C2,S1,B1,NQ", "`NQ` is not a neighbourhood"),
        ("R2,C2,S1,B1,N@89", "6 digits, not 2"),
        ("R1,C2,S1,B1,NW12", "9 or 18 digits, not 2"),
        ("R1,C3,S1,B1,NW111101111,01", "one weight for each state"),
        ("R1,C3,S1,B1,NW111101111,112", "gives state 0 a weight"),
        ("R2,C2,S1,B10,N+", "only 9 cells"),
        ("Life-", "such as B36/S23"),
        ("Conway+++", "such as B36/S23"),
        ("W111", "even, and from 0 to 254"),
        ("MAPAAAAAAAA", "86, 22 or 6"),
        ("B3/23", "such as B36/S23"),
        ("", "such as B36/S23"),
    ] {
        let message = rule.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(&format!("`{rule}`")) && message.contains(reason), "{message}");
    }
}

/// Each rule has one birth, beside one neighbour. The places are those at which bgolly 3.3 finds that neighbour.
#[test]
fn a_hexagonal_map_has_gollys_order_for_two_states_and_for_generations() {
    let parent = |notation: &str| -> Vec<usize> {
        lone_parents(notation.parse().unwrap()).filter(|&place| place != CENTRE).collect()
    };
    for (map, two_states, generations) in [
        ("MAPAIAAAAAAAACAAAAAAAAAAA", 7, 0),
        ("MAPAIAAAIAAAAAAAAAAAAAAAA", 8, 1),
        ("MAPAICAAAAAAAAAAAAAAAAAAA", 3, 3),
        ("MAPCIAAAAAAAAAAAAAAAAAAAA", 5, 5),
        ("MAPIIAAAAAAAAAAAAAAAAAAAA", 0, 7),
        ("MAPQIAAAAAAAAAAAAAAAAAAAA", 1, 8),
    ] {
        assert_eq!(
            ["", "History", "/2", "/3"].map(|suffix| parent(&format!("{map}{suffix}"))),
            [two_states, two_states, generations, generations].map(|place| vec![place]),
            "{map}"
        );
        assert_eq!(map.parse::<Rule>().unwrap().to_string(), map);
    }
}

#[test]
fn hensels_letters_name_each_arrangement_once() {
    let classes: BTreeSet<usize> =
        (0..512).filter_map(|at| hensel::images(at & hensel::RING).into_iter().min()).collect();
    let named: BTreeSet<_> =
        classes.iter().map(|&at| (at.count_ones(), hensel::letter(at))).collect();
    assert_eq!((classes.len(), named.len()), (51, 51));
}

#[test]
fn a_table_has_its_variables_symmetries_and_colours_and_a_tree_its_order() {
    let table = file(TABLE).unwrap();
    for (states, wanted) in [
        ([0, 0, 0, 2, 0, 0, 0, 0, 0], 2),
        ([1, 1, 1, 1, 0, 0, 0, 0, 0], 0),
        ([0, 0, 0, 2, 1, 0, 0, 1, 0], 2),
        ([0, 1, 0, 0, 1, 0, 0, 1, 0], 1),
        ([0, 0, 0, 0, 2, 0, 0, 0, 0], 0),
    ] {
        assert_eq!(next(table, states), wanted, "{states:?}");
    }
    assert_eq!(table.appearance().unwrap().colours, [0, 0x0080ff, 0xffff00]);
    assert_eq!(file(table.file().unwrap()), Ok(table));

    let tree = file(TREE).unwrap();
    assert_eq!((tree.states(), lone_parents(tree).collect()), (2, vec![1]));
}

#[test]
fn a_file_gives_its_states_names_and_icons_which_do_not_count_towards_its_identity() {
    let rule = file(ICONS).unwrap();
    let appearance = rule.appearance().unwrap();
    assert_eq!((&*appearance.names[199], &*appearance.names[1]), ("the last one", ""));
    assert_eq!(appearance.icons_for(6, &appearance.colours), None);
    let (side, pixels) = appearance.icons_for(8, &appearance.colours).unwrap();
    assert_eq!((side, &pixels[..4]), (2, &[0xc86400, 0x643200, 0, 0][..]));
    // The last icon serves for the remaining states.
    assert_eq!(pixels[4 * 198..], [0xffff00, 0xffff00, 0xffff00, 0]);
    assert_eq!(file(rule.file().unwrap()), Ok(rule));
    let plain = file(&ICONS[..ICONS.find("@NAMES").unwrap()]).unwrap();
    assert_eq!(rule.undecorated_file(), plain.file());
}

#[test]
fn a_polygon_costs_the_same_at_any_range_and_a_disc_in_proportion() {
    let cost = |range: u32, shape: char| {
        let rule: Rule = format!("R{range},C2,S1,B1,N{shape}").parse().unwrap();
        let Logic::Convolution(convolution) = &*rule.logic(ColourLaw::Superposition) else {
            panic!()
        };
        convolution.cost()
    };
    for shape in "MNBD+X*#HA3LG".chars() {
        let longest = if shape == 'G' { 50 } else { 200 };
        assert!(cost(longest, shape) <= cost(30, shape).max(cost(31, shape)), "N{shape}");
    }
    assert_eq!(cost(500, 'M'), cost(17, 'M'));
    assert!(cost(400, 'C') <= 10 * cost(40, 'C'));
}

#[test]
fn wolframs_rule_30_draws_its_rows_downwards() {
    let world = World { rule: "W30".parse().unwrap(), ..World::default() };
    let board = Board::new(world, cells("o!")).unwrap();
    let drawn = cells("2bo$b3o$2o2bo!").shifted(Point::new(-2, 0));
    assert_eq!(stepped(&Backend::cpu(), &board, 2).pattern, drawn);
}

#[test]
fn a_quadlife_newborn_has_the_colour_of_most_parents_or_else_the_fourth() {
    let born = |[a, b, c]: [u8; 3]| next("QuadLife".parse().unwrap(), [a, 0, b, 0, 0, 0, 0, c, 0]);
    assert_eq!([[1, 4, 4], [2, 2, 2], [1, 2, 3], [4, 1, 3]].map(born), [4, 2, 4, 2]);
}

#[test]
fn the_rule_for_golly_steps_states_as_the_world_steps_colours() {
    for rule in ["Conway", "B1/SV", "B2/S34H", "tlife", "AntiLife"] {
        for law in ColourLaw::ALL {
            let Board { world, pattern, .. } = soup_board(30, 20, "wrap");
            let world = World { rule: rule.parse().unwrap(), law, ..world };
            let converted = world.with_colours_as_states(crate::model::Palette::PURE).unwrap();
            let [colours, states] = [world, converted].map(|world| {
                stepped(&Backend::Reference, &Board::new(world, pattern.clone()).unwrap(), 6)
                    .pattern
            });
            assert_eq!((converted.rule.states(), states), (8, colours), "{world}");
        }
    }
}

#[test]
fn a_malformed_or_vast_file_is_refused_with_its_line() {
    for (text, said) in [
        (TABLE.replace("n_states:3", "n_states:290"), "test:4: it has 290 states"),
        (TABLE.replace("1,a,b", "1,z,b"), "test:11:"),
        (TABLE.replace("200000", "000001"), "test:3: under this rule all of empty space"),
        (TABLE.replace("Sample", "../Sample"), "test:1:"),
        (ICONS.replace("\"2 4 3", "\"99 4 3"), "test:14: icons start with a width"),
        (ICONS.replace("#808080", "grey"), "test:16: expected a colour"),
        (ICONS.replace("\"##\"", "\"#?\""), "test:20: expected 2 pixels"),
        (ICONS.replace("2 4 3", "2 9999999998 3"), "test:21: the icons are cut off"),
        (vast_table(), "test:11: the table is over the limit"),
        (TREE.replace("5 3 7", "5 3 9"), "test:14:"),
        (TREE.replace("num_nodes=9", "num_nodes=99999999999"), "test:"),
    ] {
        let message = file(&text).unwrap_err().to_string();
        assert!(message.starts_with(said), "{message}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn gates_give_what_the_rule_as_written_gives(
        rule in prop_oneof![other_plane_rules(), state_rules()], cases in prop::collection::vec(any::<[u8; 10]>(), 400),
    ) {
        let (Logic::Gates(netlist) | Logic::Tuned(_, netlist)) = &*rule.logic(ColourLaw::Superposition) else { return Err(TestCaseError::reject("no gates")) };
        for [generation, cells @ ..] in cases {
            let states = cells.map(|cell| (u16::from(cell) % rule.states()) as u8);
            let find = |made: &[bool], source| match source {
                Source::Gate(index) => made[usize::from(index)],
                Source::Cell { place, plane } => states[usize::from(place)] >> plane & 1 == 1,
                Source::Odd => generation % 2 == 1,
                Source::Zero => false,
            };
            let mut made = Vec::new();
            netlist.gates.iter().for_each(|gate| made.push(Gate::apply(gate.table, gate.inputs.map(|input| find(&made, input)))));
            let state: u8 = (0..).zip(&netlist.outputs).map(|(bit, &output)| u8::from(find(&made, output)) << bit).sum();
            prop_assert_eq!(state, rule.as_written()(&Surroundings { states, sum: 0, generation: generation.into() }));
        }
    }
}

proptest! {
    #![proptest_config(fuzzing())]

    #[test]
    fn a_damaged_notation_is_refused_or_reads_back(text in damaged(SPELLINGS.map(|(spelling, _)| spelling.into()).into())) {
        if let Ok(rule) = String::from_utf8_lossy(&text).parse::<Rule>() {
            prop_assert_eq!(rule.to_string().parse::<Rule>().map(|again| again.to_string()), Ok(rule.to_string()));
        }
    }

    #[test]
    fn a_damaged_rule_file_is_refused_with_a_line_or_reads_back(text in damaged(vec![TABLE.into(), TREE.into(), ICONS.into()])) {
        match file(&String::from_utf8_lossy(&text)) {
            Ok(rule) => {
                // Whatever was read must run as it is written.
                let board = soup_under(rule);
                assert_matches_reference(&[Backend::cpu()], &board, &[2]);
                prop_assert_eq!(file(rule.file().unwrap()), Ok(rule));
            }
            Err(refusal) => prop_assert!(refusal.to_string().starts_with("test:")),
        }
    }
}

fn soup_under(rule: Rule) -> Board {
    let Board { world, pattern, .. } = soup_board(12, 12, "wrap");
    let pattern = pattern.recoloured(Colour::RED, rule.layout().plain_cell());
    Board::new(World { rule, ..world }, pattern).unwrap()
}

#[test]
fn a_rule_that_is_no_longer_used_is_freed_and_can_still_be_run() {
    let text = TABLE.replacen("@RULE ", "@RULE Freed", 1);
    let rules = [Rule::read("B2ci3/S1c4w").unwrap(), file(&text).unwrap()];
    let logics = rules.map(|rule| std::sync::Arc::downgrade(&rule.logic(ColourLaw::Superposition)));
    for born in 0..=super::registry::MOST_DEFINED {
        Rule::read(&format!("R9,C2,S7-77,B{}-300", born + 1)).unwrap();
    }
    assert!(logics.iter().all(|logic| logic.strong_count() == 0));
    for rule in rules {
        assert_matches_reference(&[Backend::cpu()], &soup_under(rule), &[3]);
    }
}
