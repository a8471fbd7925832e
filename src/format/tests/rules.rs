//! The ways in which a file gives its rule.

use super::*;
use crate::model::World;

/// A cell in state 1 moves east, and leaves state 2 behind it.
pub const WITH_RULE: &str = "x = 2, y = 1, rule = Eastward\nBA!\n\n@RULE Eastward\n@TABLE\nn_states:3\n\
    neighborhood:vonNeumann\nsymmetries:none\nvar a={0,1,2}\nvar b={0,1,2}\nvar c={0,1,2}\nvar d={0,1,2}\n\
    0,a,b,c,1,1\n1,a,b,c,d,2\n2,a,b,c,d,0\n";

fn after(board: &Board, generations: u64) -> Pattern {
    stepped(&crate::engine::Backend::Reference, board, generations).pattern
}

#[test]
fn a_rule_after_the_cells_wins_over_a_file_of_its_name_and_is_saved_there() {
    let folder = tempfile::tempdir().unwrap();
    let other =
        "@RULE Eastward\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n100000\n";
    std::fs::write(folder.path().join("Eastward.rule"), other).unwrap();
    let reading = Reading { folder: Some(folder.path()), ..Reading::default() };
    for text in [
        WITH_RULE.to_owned(),
        WITH_RULE.replace('\n', "\r\n"),
        WITH_RULE.replace("BA!", "Bo! A comment."),
        WITH_RULE.replace(", rule = Eastward", ""),
        WITH_RULE.replace("BA!", &format!("BA{}!", " \n".repeat(1 << 20))),
        format!("[code]{WITH_RULE}[/code]"),
    ] {
        let read = document(text, reading).unwrap();
        assert!(!read.notes.comments.contains('@'));
        let board = read.into_board("test", &Overrides::default(), &mut Vec::new()).unwrap();
        assert_eq!(after(&board, 3), cells("3.BA!"));
        let saved = rle_of(&board);
        assert!(saved.contains("BA!\n\n@RULE Eastward\n@TABLE\n") && !saved.contains("#CRULE"));
        assert_eq!(Board::from_rle(&saved), Ok(board));
    }
    assert_eq!(
        cells(&WITH_RULE.replace("BA!", "2o!").replace("Eastward", "Unheard")),
        cells("2A!")
    );
}

#[test]
fn a_rule_after_the_cells_is_refused_with_its_own_line() {
    assert_refused(WITH_RULE.replace("1,a,b,c,d,2", "1,z,b,c,d,2"), "test:14:");
    assert_refused(WITH_RULE.replace("n_states:3", "n_states:257"), "257 states");
    assert_refused(
        WITH_RULE.replace("rule = Eastward", "rule = Seeds"),
        "names Seeds, but this is Eastward",
    );
}

#[test]
fn a_released_file_with_its_rule_in_comments_still_opens() {
    let (pattern, rule) = WITH_RULE.split_once("\n\n").unwrap();
    let comments: String = rule.lines().flat_map(|line| ["#CRULE ", line, "\n"]).collect();
    let released = format!("#CXRLE Pos=0,0 Gen=0\n{comments}{pattern}\n");
    assert_eq!(board_of(released), board_of(WITH_RULE));
}

#[test]
fn the_headers_rule_wins_over_any_other_line() {
    let wanted = board_of("x = 3, y = 2, rule = B36/S23\n3o$o!");
    for text in [
        "x = 3, y = 2, rule = B36/S23\n#r 23/3\n3o$o!",
        "x = 3, y = 2, rule = B36/S23\n3o$\n#R B2/S\no!",
        "#R Immigration:T9,9\nx = 3, y = 2, rule = B36/S23\n3o$o!",
        "x = 3, y = 2\n#r 23/36\n3o$o!",
    ] {
        assert_eq!(Board::from_rle(text).as_ref(), Ok(&wanted), "{text}");
    }
}

#[test]
fn a_rule_that_a_line_wrap_has_broken_anywhere_is_whole_or_refused() {
    let map =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for rule in [
        "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
        "R5,C0,M1,S34..58,B34..45,NM:T60,45",
        "B36/S238History",
        map,
    ] {
        let file = |rule: &str| format!("x = 3, y = 3, rule = {rule}\nbo$2bo$3o!");
        let whole = board_of(file(rule));
        for place in 0..rule.len() {
            let (start, end) = rule.split_at(place);
            match Board::from_rle(&file(&format!("{start}\n{end}"))) {
                // Digits alone are also a count, which a line end may part from its cell.
                Err(refusal) if end.parse::<u32>().is_ok() => {
                    assert!(refusal.to_string().contains("ambiguous"))
                }
                read => assert_eq!(read.as_ref(), Ok(&whole), "{start} {end}"),
            }
        }
    }
    assert_refused("x = 3, y = 3, rule = B3/S2\n3\nbo$2bo$3o!", "the end of the rule");
    assert_eq!(cells("x = 13, y = 1, rule = B3/S23\n1\n2bo!"), white(&[(12, 0)]));
}

#[test]
fn mcell_may_split_its_rule_over_lines() {
    let file = "#MCell 4.00\n#GAME Larger than Life\n#RULE R2,C0,M1,S5..9,\n#RULE B7..8,NM\n#BOARD 40x40\n#L 4A$4A$3A\n";
    assert_eq!(board_of(file).world.rule.to_string(), "R2,C0,M1,S5..9,B7..8,NM");
    assert_refused(file.replace("B7..8", "Q7"), "test:3:");
}

#[test]
fn cells_that_a_script_pastes_are_never_dropped() {
    for script in
        ["[[ RLE ship bo$2bo$3o! ]]\n[[ PASTE ship 0 0 ]]", "#C [[ ZOOM 4\n#C PASTE 3o! 5 5 ]]"]
    {
        assert_refused(format!("x = 1, y = 1, rule = B3/S23\nb!\n{script}"), "PASTE");
    }
    assert_eq!(cells("#C PASTE this. [[ LABEL 0 0 4 \"now PASTE it\" ]]\n3o!"), cells("3o!"));
    let saved = b"#CXRLE Pos=0,0 Gen=8\n#C [[ PASTE 3o! 5 5 ]]\nx = 3, y = 1\n3o!";
    let (board, notices) = load(saved).unwrap();
    assert!(board.pattern == cells("3o!") && notices[0].contains("PASTE"));
}

/// A lone cell survives this rule. It gives birth to its south-east in Golly, but to its north in early releases.
const HEXAGONAL: &str = "MAPIIAAAAAAAAAAAAAAAAAAAA";

#[test]
fn a_hexagonal_map_runs_as_in_golly_unless_a_release_saved_it() {
    let newborn = |text: &str| {
        let board = board_of(text.replace("RULE", HEXAGONAL));
        let parent = board.pattern.first_cell().unwrap();
        let mut born =
            after(&board, 1).cells().map(|(cell, _)| cell - parent).collect::<Vec<Point>>();
        born.retain(|&cell| cell != Point::ORIGIN);

        let notes = Notes::default();
        for file in [rle_of(&board), macrocell_of(&board, &notes), life_106_of(&board, &notes)] {
            let (again, notices) = load(file).unwrap();
            assert_eq!((again.world.rule, notices), (board.world.rule, vec![]));
        }
        born
    };
    for gollys in [
        "x = 1, y = 1, rule = RULE\no!",
        "#CXRLE Pos=0,0 Gen=4\nx = 1, y = 1, rule = RULE\no!",
        "[M2] (golly 3.3)\n#R RULE\n#G 4\n*$",
    ] {
        assert_eq!(newborn(gollys), [Point::new(1, 1)], "{gollys}");
    }
    for released in [
        "#CXRLE Pos=0,0 Gen=0\nx = 1, y = 1, rule = RULE\no!",
        "#CXRLE Pos=0,0 Gen=4\nx = 1, y = 1, rule = RULE\nA!",
        "#CXRLE Pos=0,0 Gen=4\n#CLIFEPLUS colours=majority\nx = 1, y = 1, rule = RULE\no!",
        "#CXRLE Pos=0,0 Gen=4\n#C Checkpoint of run 0123456789abcdef\nx = 1, y = 1, rule = RULE\no!",
        "[M2] (lifeplus 0.1.0)\n#R RULE\n#G 4\n*$",
        "#Life 1.06\n#R RULE\n0 0\n",
        "#CXRLE Pos=0,0 Gen=4\nx = 1, y = 1, rule = RULE/2\no!",
        "#CXRLE Pos=0,0 Gen=0\nx = 1, y = 1, rule = RULE/2\no!",
    ] {
        assert_eq!(newborn(released), [Point::new(0, -1)], "{released}");
    }
}

#[test]
fn life_106_keeps_the_generation_of_a_rule_that_alternates() {
    let world = World { rule: "B026/S1".parse().unwrap(), ..World::default() };
    let board = Board { generation: 1, ..Board::new(world, glider()).unwrap() };
    assert_eq!(board_of(life_106_of(&board, &Notes::default())), board);
}
