use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn the_pulsars_have_a_product_of_90_and_a_least_period_of_30() {
    let sandbox = Sandbox::new();
    let said = sandbox.succeed("analyse pulsars").out;
    assert!(
        said.ends_with("The product of the periods is 2 × 3 × 15 = 90; the least period is 30.\n"),
        "{said}"
    );
    let report = sandbox.json("analyse pulsars");
    assert_eq!(
        [&report["kind"], &report["start"], &report["period"], &report["shift"]],
        [&json!("oscillator"), &json!(0), &json!(30), &json!([0, 0])]
    );
    assert_eq!(
        report["planes"]["blue"],
        json!({"kind": "oscillator", "start": 0, "period": 15, "shift": [0, 0]})
    );
}

#[test]
fn under_majority_there_are_no_planes() {
    let report = Sandbox::new().json("analyse glider.rle --colours majority");
    assert_eq!([&report["kind"], &report["shift"]], [&json!("spaceship"), &json!([1, 1])]);
    assert_eq!(report.get("planes"), None);
}

#[test]
fn a_cycle_is_looked_for_only_after_the_last_move() {
    let report = Sandbox::new().json("analyse empty --move 20:+red@0,0");
    assert_eq!(
        [&report["kind"], &report["start"], &report["period"]],
        [&json!("extinct"), &json!(21), &json!(null)]
    );
}
