//! Rules by name and from files.

use serde_json::json;

use crate::sandbox::Sandbox;

/// A cell in state 1 becomes 2, and that moves down for ever.
const DRIP: &str = "@RULE Drip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n\
    100002\n200000\n020002\n@COLORS\n0 1 2 3\n2 0 128 255\n";

#[test]
fn a_rule_file_is_found_in_three_ways_and_a_saved_board_needs_it_no_more() {
    let sandbox = Sandbox::new().with("LIFEPLUS_RULES", "listed");
    sandbox.write("drop.rle", "x = 1, y = 1, rule = Drip\no!");
    sandbox.refuse("run drop.rle", 2, "no Drip.rule beside the pattern");
    std::fs::create_dir(sandbox.path("listed")).unwrap();
    for (file, options) in
        [("Drip.rule", ""), ("listed/Drip.rule", ""), ("other.rule", "--rule other.rule")]
    {
        sandbox.write(file, DRIP);
        let report =
            sandbox.json(&format!("run drop.rle -g 5 -o saved.rle --engine cpu {options}"));
        assert_eq!(
            (&report["population"]["states"], &report["colours"]),
            (&json!({"1": 0, "2": 1}), &json!(null))
        );
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    assert_eq!(sandbox.json("run saved.rle -g 1e9 -o drop.png")["bounds"]["y"], 1_000_000_004);
    assert_eq!(sandbox.picture("drop.png")[(0, 0)].0, [0, 128, 255]);
    assert_eq!(sandbox.json("analyse saved.rle --engine cpu")["kind"], "spaceship");
}

#[test]
fn names_are_listed_and_what_a_rule_does_not_offer_is_refused() {
    let sandbox = Sandbox::new();
    assert!(sandbox.succeed("rules brain").out.contains("/2/3"));
    assert_eq!(sandbox.json("run glider --rule immigration")["colours"], "majority");
    assert_eq!(sandbox.json("run glider --rule LifeHistory")["rule"], "LifeHistory");
    assert_eq!(sandbox.json("run glider --rule frogs")["population"]["states"]["1"], 5);
    for (arguments, said) in [
        ("steer glider --rule bosco -g 1 --goal most", "Larger than Life"),
        ("run glider --rule frogs --plane red -o a.rle", "no planes"),
        ("run glider --rule frogs --move 1:+blue@0,0", "the states are 0 to 2"),
        ("run glider --rule frogs --colours majority", "the majority law"),
        ("run glider --rule B03/S23 --engine hashlife", "B0"),
    ] {
        sandbox.refuse(arguments, 2, said);
    }
}

/// Every cell of this one flips, so what is shown never changes, but the true board has period 2.
#[test]
fn under_a_rule_that_alternates_periods_are_even() {
    assert_eq!(Sandbox::new().json("analyse block --rule B012345678/S --engine cpu")["period"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_rule_is_found_among_gollys() {
    let sandbox = Sandbox::new();
    let home = sandbox.path("home");
    let sandbox = sandbox.with("HOME", home.to_str().unwrap());
    sandbox.write("drop.rle", "x = 1, y = 1, rule = Drip\no!");
    sandbox.refuse("run drop.rle", 2, "Golly's rules\n");
    sandbox.refuse("run drop.rle", 2, "\n    --rule runs these cells");
    std::fs::create_dir_all(home.join(".golly/Rules")).unwrap();
    sandbox.write("home/.golly/Rules/Drip.rule", DRIP);
    assert_eq!(sandbox.json("run drop.rle -g 5 --engine cpu")["bounds"]["y"], 4);
}

#[test]
fn a_soups_name_finds_its_rule_in_the_current_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("Drip.rule", DRIP);
    assert_eq!(sandbox.json("run hashsoup/C1/test7/Drip")["rule"], "Drip");
}

/// The cells after 9 generations are bgolly's.
#[test]
fn a_history_file_keeps_its_annotations_when_it_is_saved_over_itself() {
    let sandbox = Sandbox::new();
    sandbox.write("marked.rle", "x = 9, y = 3, rule = LifeHistory\n.A4.DBE$2.C3.2E$3A!\n");
    assert_eq!(sandbox.succeed("run marked.rle -g 9 -o marked.rle").err, "");
    assert!(
        sandbox.read("marked.rle").ends_with("\n.B4.DBD$2BD3.2D$4B$.BABA$2.B2A$3.A!\n"),
        "{}",
        sandbox.read("marked.rle")
    );
}

#[test]
fn a_file_whose_annotations_cannot_be_kept_is_not_saved_over_itself() {
    let sandbox = Sandbox::new();
    let text = "x = 3, y = 1, rule = LifeHistory\nMOQ!\n";
    sandbox.write("super.rle", text);
    for command in [
        "run super.rle -g 1 -o ./super.rle",
        "run super.rle --rule LifeHistory -o super.rle",
        "predecessor super.rle -o super.rle",
    ] {
        sandbox.refuse(command, 2, "would lose them");
    }
    let mut opened = lifeplus::Simulation::open(
        &lifeplus::Source::new(sandbox.path("super.rle")),
        &lifeplus::Control::default().engine(lifeplus::EngineKind::Cpu),
    )
    .unwrap();
    let refusal = opened.save(&lifeplus::Output::to(sandbox.path("super.rle"))).unwrap_err();
    assert!(refusal.to_string().contains("would lose them"));
    assert_eq!(sandbox.read("super.rle"), text);
    sandbox.succeed("run super.rle -g 1 -o other.rle");
    sandbox.succeed("run super.rle --rule B3/S23 -o super.rle");
    assert!(sandbox.read("super.rle").ends_with("rule = B3/S23\n3o!\n"));
}

#[test]
fn studies_and_plain_formats_take_the_live_cells_of_an_annotated_board_with_no_wall() {
    let sandbox = Sandbox::new();
    sandbox.write("marked.rle", "x = 3, y = 3, rule = LifeHistory\nBAD$B.C$AEA!");
    for (command, key) in
        [("census", "planes"), ("analyse", "planes"), ("steer -g 4 --goal fewest", "passing")]
    {
        let [marked, plain] =
            ["marked.rle", "glider.rle"].map(|file| sandbox.json(&format!("{command} {file}")));
        assert!(marked[key] == plain[key] && !plain[key].is_null(), "{command}");
    }
    let best = sandbox.json("steer marked.rle -g 4 --goal most");
    let moved = sandbox.json(&format!(
        "run marked.rle -g 4 -o moved.cells --move {}",
        best["move"].as_str().unwrap()
    ));
    assert_eq!(moved["rule"], "LifeHistory");
    assert_eq!(best["population"], sandbox.read("moved.cells").matches('O').count());

    sandbox.succeed("predecessor marked.rle -o parent.rle");
    for command in ["parent.rle -g 1", "marked.rle --rule Life", "empty --layer white=marked.rle"] {
        assert!(
            sandbox.succeed(&format!("run {command}")).out.starts_with(".W.\n..W\nWWW\n"),
            "{command}"
        );
    }
    assert_eq!(sandbox.json("search --rule LifeHistory --soups 3")["rule"], "B3/S23");

    sandbox.write("walled.rle", "x = 3, y = 1, rule = LifeHistory\nFAA!");
    for command in ["census", "predecessor", "steer -g 1 --goal most"] {
        sandbox.refuse(&format!("{command} walled.rle"), 2, "no wall");
    }
    sandbox.refuse("run walled.rle -o walled.cells", 2, "save all of them as .rle");
}
