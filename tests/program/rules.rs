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
    assert_eq!(sandbox.json("run glider --rule LifeHistory")["rule"], "B3/S23");
    assert_eq!(sandbox.json("run glider --rule frogs")["population"]["states"]["1"], 5);
    for (arguments, said) in [
        ("steer glider --rule bosco -g 1 --goal most", "Larger than Life"),
        ("run glider --rule frogs --plane red -o a.rle", "no planes"),
        ("run glider --rule frogs --move 1:+blue@0,0", "only states 0 to 2"),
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
