use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn the_gpu_agrees_with_the_cpu() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("compare soup --size 100x70 --edges wrap -g 50 --every 16");
    assert_eq!(
        [&report["equal"], &report["generation"], &report["engines"]],
        [&json!(true), &json!(50), &json!(["gpu", "cpu"])]
    );
    let said = sandbox.succeed("compare glider.rle -g 8 --engines reference,gpu").out;
    assert!(
        said.starts_with("equal: reference and gpu agree on every cell at generation 8\n"),
        "{said}"
    );
}

#[test]
fn equal_engines_report_their_times_and_write_no_picture() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("compare soup --size 2100x2100 --edges wrap -g 32 -o where.png");
    let seconds = |side: usize| report["seconds"][side].as_f64().unwrap();
    assert!((report["speedup"].as_f64().unwrap() * seconds(0) / seconds(1) - 1.0).abs() < 1e-6);
    assert_eq!((&report["mismatch"], sandbox.files()), (&json!(null), 1));
}

#[test]
fn a_comparison_that_cannot_finish_is_refused_with_what_to_try() {
    let sandbox = Sandbox::new();
    sandbox.refuse("compare fractal", 3, "years at this pace; try -g 1");
    sandbox.refuse("compare glider-4555 -g 1e15 --every 1000000000000", 3, "try -g 1");
}
