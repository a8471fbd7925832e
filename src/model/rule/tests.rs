//! Each family's notation, and its compiler against the rule as it is written.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::engine::Backend;
use crate::model::logic::{Gate, Source};
use crate::model::{Board, World};
use crate::testing::damage::{damaged, fuzzing};
use crate::testing::*;

const TABLE: &str = "@RULE Sample\nSome words.\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
    var a={0,1,2}\nvar b=a\nvar c={1,2} # live\n0,c,0,0,0,c\n1,a,b,0,0,2\n200000\n@COLORS\n1 0 128 255\n";

/// Each cell becomes its northern neighbour.
const TREE: &str = "@RULE Fall\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
    1 0 0\n2 0 0\n3 1 1\n4 2 2\n1 1 1\n2 4 4\n3 5 5\n4 6 6\n5 3 7\n";

const SPELLINGS: [(&str, &str); 36] = [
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
    ("LifeSuper", "LifeHistory"),
    ("HighLifeHistory", "B36/S23History"),
    ("MAPAAD//w==", "MAPAAD//w"),
    ("r5b34t45s34t58", "R5,C0,M1,S34..58,B34..45,NM"),
    ("day-and-night", "B3678/S34678"),
    ("brians_brain", "/2/3"),
    ("conway--", "B3/S2-ei3"),
    ("Leap Life", "B2n3/S23-q"),
    ("MAPIIAAAAAAAAAAAAAAAAAAAA/3", "MAPIIAAAAAAAAAAAAAAAAAAAA/3"),
];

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
        ("/2/25", "25 states, and the limit is 8"),
        ("/02/3", "Generations rule with B0"),
        ("R17,C0,M1,S1..2,B1..2,NM", "limit is 1 to 16"),
        ("R2,C3,M1,S1..2,B1..2,NM", "Larger than Life with 3 states"),
        ("g3r5b34t45s34t58", "Larger than Life with 3 states"),
        ("Life-", "such as B36/S23"),
        ("Conway++", "such as B36/S23"),
        ("W110", "Wolfram"),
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
    assert_eq!(table.palette().unwrap().of(Colour::RED), [0, 128, 255]);
    assert_eq!(file(table.file().unwrap()), Ok(table));

    let tree = file(TREE).unwrap();
    assert_eq!((tree.states(), lone_parents(tree).collect()), (2, vec![1]));
}

#[test]
fn a_malformed_or_vast_file_is_refused_with_its_line() {
    for (text, said) in [
        (TABLE.replace("n_states:3", "n_states:29"), "test:4: it has 29 states"),
        (TABLE.replace("1,a,b", "1,z,b"), "test:11:"),
        (TABLE.replace("200000", "000001"), "test:3: under this rule all of empty space"),
        (TABLE.replace("Sample", "../Sample"), "test:1:"),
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
        let Logic::Gates(netlist) = &*rule.logic(ColourLaw::Superposition) else { return Err(TestCaseError::reject("no gates")) };
        for [generation, cells @ ..] in cases {
            let states = cells.map(|cell| cell % rule.states());
            let find = |made: &[bool], source| match source {
                Source::Gate(index) => made[usize::from(index)],
                Source::Cell { place, plane } => states[usize::from(place)] >> plane & 1 == 1,
                Source::Odd => generation % 2 == 1,
                Source::Zero => false,
            };
            let mut made = Vec::new();
            netlist.gates.iter().for_each(|gate| made.push(Gate::apply(gate.table, gate.inputs.map(|input| find(&made, input)))));
            let state: u8 = (0..).zip(&netlist.outputs).map(|(bit, &output)| u8::from(find(&made, output)) << bit).sum();
            prop_assert_eq!(state, rule.as_written()(&Surroundings { states, alive: 0, generation: generation.into() }));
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
    fn a_damaged_rule_file_is_refused_with_a_line_or_reads_back(text in damaged(vec![TABLE.into(), TREE.into()])) {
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
