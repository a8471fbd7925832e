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
fn the_benchmark_checks_its_results_and_reports_ratios() {
    let report = Sandbox::new().json("bench --size 256x256 --rounds 1");
    assert_eq!(report["equal"], json!(true));
    let [baseline, engine] = [0, 1].map(|row| &report["results"][row]);
    assert_eq!([&baseline["name"], &engine["name"]], [&json!("baseline"), &json!("gpu")]);
    let ratio = engine["cells_per_second"].as_f64().unwrap()
        / baseline["cells_per_second"].as_f64().unwrap();
    assert!((engine["times_baseline"].as_f64().unwrap() / ratio - 1.0).abs() < 1e-9);
}
