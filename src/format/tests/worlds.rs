//! Rules and grids in files.

use super::*;
use crate::format::rules;
use crate::model::{ColourLaw, World};

pub const SAMPLES: [&str; 5] = [
    "x = 3, y = 1, rule = LifeHistory:K8*+1,6\nFAC!",
    "x = 3, y = 1, rule = B36/S23Super:T9+2,5\nHKo!",
    "x = 3, y = 1, rule = 345/2/4:S9\noBC!",
    "#CRULE @RULE T\n#CRULE @TABLE\n#CRULE n_states:3\n#CRULE neighborhood:vonNeumann\n#CRULE symmetries:none\n#CRULE 100002\nx = 2, y = 1, rule = T\nAB!",
    "#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#BOARD 9x9\n#WRAP 1\n#L AB$AB\n",
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_family_and_grid_resumes_exactly(
        board in boards(
            prop_oneof![other_plane_rules(), larger_rules(), state_rules()],
            any_law(),
            prop_oneof![spaces_of(vec![5, 40], &Side::ALL), twisted_spaces(vec![5, 40])],
        ),
    ) {
        let board = Board { generation: 7, ..board };
        for saved in [rle_of(&board), macrocell_of(&board, &Notes::default())] {
            prop_assert_eq!(&board_of(saved), &board);
        }
    }
}

#[test]
fn grids_are_written_as_golly_writes_them() {
    for (grid, edges) in [
        (":T30+5,20", "wrap,shift-x=5"),
        (":T30,20-2", "wrap,shift-y=-2"),
        (":K30*,20", "klein"),
        (":K30,20*+1", "klein-sideways,shift-y=1"),
        (":C30,20", "cross-surface"),
    ] {
        let space = Space::sized(30, 20, edges).unwrap();
        assert_eq!((grid::read_grid(grid), grid::nearest_grid(space)), (Ok(space), grid.into()));
    }
    for (grid, said) in [
        (":S30,20", "as wide as"),
        (":K30*,20+1", "twisted pair"),
        (":T30+1,20+1", "only one pair"),
        (":C0,9", "must wrap"),
    ] {
        assert_refused(format!("x = 1, y = 1, rule = B3/S23{grid}\no!"), said);
    }
}

#[test]
fn annotations_are_kept_unless_the_plain_rule_is_asked_for() {
    let file = |rule: &str, row: &str| format!("x = 6, y = 1, rule = {rule}\n{row}!");
    for (rule, row, kept) in [("LifeHistory", "ABCDEF", "ABCDEF"), ("B36/S23History", "BAo", "B2A")]
    {
        let board = board_of(file(rule, row));
        assert_eq!(
            (board.world.rule.to_string(), board.pattern),
            (rule.into(), cells(&format!("{kept}!")))
        );
    }
    let plain = Reading { rule: Some(Rule::CONWAY), ..Reading::default() };
    let lacks =
        |rule: &str, reading| document(file(rule, "ABCDE"), reading).unwrap().lacks_annotations;
    let rules = ["LifeHistory", "LifeSuper", "B03/S23History"];
    assert_eq!(rules.map(|rule| lacks(rule, Reading::default())), [false, false, true]);
    assert_eq!(rules.map(|rule| lacks(rule, plain)), [false; 3]);
    assert_eq!(document(file("LifeSuper", "ABCDEFGH"), plain).unwrap().cells, cells("obobobo!"));

    assert_eq!(
        board_of(file("LifeSuper", "FpA")).pattern.state(Point::new(1, 0)),
        crate::State(25)
    );
    let (board, notices) = load(file("LifeHistory", "KHCD")).unwrap();
    assert!(board.pattern == cells("A.CD!") && notices[0].contains("states past 6"));
    assert_refused(file("LifeHistory", "FH"), "wall");

    let immigration = board_of(file("Immigration", "oAB"));
    assert_eq!(
        (immigration.world, immigration.pattern),
        (World { law: ColourLaw::Majority, ..World::default() }, cells("2AB!"))
    );
}

#[test]
fn another_rule_is_suggested_only_for_cells_that_would_mean_the_same_under_it() {
    let said = |row: &str| refusal(format!("x = 2, y = 1, rule = /2/300\n{row}!"));
    assert!(crate::words::message(&said("2o")).contains("\n    `rule` runs"));
    assert_eq!(["2o", "AB", "AX"].map(|row| said(row).contains("`rule`")), [true, false, false]);
}

#[test]
fn a_rule_is_found_beside_its_pattern_and_never_outside_that_folder() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("patterns");
    std::fs::create_dir(&folder).unwrap();
    let table = |name: &str| {
        format!(
            "@RULE {name}\n@TABLE\nn_states:5\nneighborhood:vonNeumann\nsymmetries:none\n100002\n"
        )
    };
    for (file, name) in [
        (folder.join("Near.rule"), "Near"),
        (folder.join("Seeds.rule"), "Seeds"),
        (root.path().join("Far.rule"), "Far"),
    ] {
        std::fs::write(file, table(name)).unwrap();
    }
    let states = |name: &str| rules::find(name, Some(&folder)).map(|(rule, _)| rule.states()).ok();
    let far = root.path().join("Far").display().to_string();
    assert_eq!(
        ["Near", "Seeds", "../Far", "..\\Far", &far].map(states),
        [Some(5), Some(2), None, None, None]
    );
    assert_eq!(rules::typed(&format!("{far}.rule"), None).unwrap().0.to_string(), "Far");
}

#[test]
fn an_annotated_board_in_memory_keeps_its_live_cells_under_the_plain_rule() {
    let marked = board_of("x = 5, y = 1, rule = LifeHistory\nABCDE!");
    let plain = crate::Source::from(marked).option("rule", "Life").unwrap();
    assert_eq!(plain.board(&crate::Control::default()), Board::from_rle("obobo!"));
}
