use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn the_pulsars_have_a_product_of_90_and_a_least_period_of_30() {
    let sandbox = Sandbox::new();
    let said = sandbox.succeed("analyse pulsars").out;
    assert!(
        said.contains("The product of the periods is 2 × 3 × 15 = 90; the least period is 30.\n"),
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

#[test]
fn what_does_not_repeat_has_a_lifespan_or_a_growth() {
    let sandbox = Sandbox::new().without_adapters();
    let report = sandbox.json("analyse figure:r-pentomino -g 2000");
    assert_eq!(
        [&report["kind"], &report["lifespan"], &report["order"]],
        [&json!("unsettled"), &json!(1103), &json!(0.0)]
    );
    let report = sandbox.json("analyse gosper-gun -g 1000");
    let growth = &report["growth"];
    assert_eq!(
        [&report["order"], &growth["period"], &growth["emits"]],
        [&json!(1.0), &json!(30), &json!({"xq4_153": 1})]
    );
    assert!(!sandbox.succeed("analyse gosper-gun -g 1000").out.contains("unsettled"));
    assert!(sandbox.succeed("analyse acorn -g 1000").out.contains("unsettled"));
}

#[test]
fn a_ship_has_a_speed_and_an_oscillator_a_heat() {
    let sandbox = Sandbox::new().without_adapters();
    assert_eq!(sandbox.json("analyse glider.rle")["speed"], "c/4 diagonal");
    assert_eq!(sandbox.json("analyse weekender")["speed"], "2c/7 orthogonal");
    assert_eq!(sandbox.json("analyse pulsars")["details"]["blue"]["heat"], 22.4);
    assert!(sandbox.succeed("analyse lwss").out.contains("c/2 orthogonal; heat 11.0\n"));
}

#[test]
fn a_gun_is_not_stepped_to_the_limit_but_one_that_will_be_wrecked_has_no_growth() {
    let sandbox = Sandbox::new().without_adapters();
    let report = sandbox.json("analyse gosper-gun -g 1e8");
    assert_eq!([&report["generation"], &report["growth"]["period"]], [100_000_000, 30]);
    let walled = "analyse gosper-gun --size 4000x4000 --edges open,bottom=absorb -g 2000";
    assert_eq!(sandbox.json(walled)["growth"], json!(null));
    assert!(sandbox.succeed(walled).out.contains("something may yet interrupt"));
}

#[test]
fn a_move_just_after_the_limit_changes_nothing() {
    let report = Sandbox::new().json("analyse pentadecathlon -g 16 --move 17:+white@40,40");
    assert_eq!([&report["start"], &report["period"]], [0, 15]);
}
