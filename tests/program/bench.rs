//! That the benchmarks run, check their results and add up. No test here depends on a time.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The names of a report's figures, once each ratio is seen to be that of the two values.
pub fn figures(report: &Value) -> Vec<&str> {
    let results = report["results"].as_array().unwrap();
    let value = |name: &Value| {
        results.iter().find(|figure| figure["name"] == *name).unwrap()["value"].as_f64().unwrap()
    };
    for figure in results {
        let ratio = value(&figure["name"]) / value(&figure["relative_to"]);
        assert!((figure["ratio"].as_f64().unwrap() / ratio - 1.0).abs() < 1e-6, "{figure}");
    }
    let compared = results.iter().filter(|figure| figure["name"] != figure["relative_to"]);
    assert!(2 * compared.count() >= results.len(), "most are their own yardsticks: {report}");
    results.iter().map(|figure| figure["name"].as_str().unwrap()).collect()
}

#[test]
fn both_engines_are_timed_against_the_baseline() {
    let report = Sandbox::new().json("bench --size 256x256 --rounds 1");
    assert_eq!(report["equal"], json!(true));
    assert_eq!(figures(&report)[..3], ["baseline", "gpu", "gpu, orthogonal"]);
    for figure in report["results"].as_array().unwrap() {
        let engine = figure["name"].as_str().unwrap().split_once(", ").map(|(engine, _)| engine);
        assert_eq!(figure["relative_to"], engine.unwrap_or("baseline"), "{figure}");
    }
    assert_eq!(figures(&report)[6], "cpu");
    assert!(report["host_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn with_no_adapter_the_cpu_is_timed_alone_and_nothing_is_claimed_equal() {
    let sandbox = Sandbox::new().without_adapters();
    let settled = sandbox.json("bench --settled --size 512x512 --rounds 1");
    assert_eq!(
        (figures(&settled), &settled["equal"]),
        (vec!["cpu, soup", "cpu, settled"], &json!(null))
    );
    assert_eq!(
        figures(&sandbox.json("bench --scaling --size 2048x2048 --rounds 1")),
        ["cpu, 1024²", "cpu, 2048²"]
    );
    sandbox.refuse("bench --tune", 3, "no GPU adapter");
    #[cfg(feature = "window")]
    sandbox.refuse("bench --window", 3, "no display");
}

#[test]
fn tuning_is_remembered_for_the_adapter() {
    let sandbox = Sandbox::new();
    let tuned = sandbox.json("bench --tune --size 256x256 --rounds 1");
    assert_eq!((figures(&tuned).len(), &tuned["equal"]), (9, &json!(true)));
    let saved = sandbox.read("config/shapes.json");
    let best = tuned["shape"].as_str().unwrap();
    assert!(
        saved.contains(best) && saved.contains(tuned["adapter"]["name"].as_str().unwrap()),
        "{saved}"
    );

    sandbox.write("config/shapes.json", &saved.replace(best, "bands 16×2×5"));
    assert_eq!(
        sandbox.json("bench --settled --size 64x64 --rounds 1")["shape"],
        json!("bands 16×2×5")
    );
    sandbox.write("config/shapes.json", &saved.replace(best, "bands 99×9×0"));
    assert!(
        sandbox.succeed("run glider.rle -g 4 --engine gpu").err.contains("is not a kernel shape")
    );
}

#[test]
fn a_report_has_the_figures_and_the_verdict() {
    let sandbox = Sandbox::new();
    sandbox.succeed("bench --scaling --size 1024x1024 --rounds 1 --report a.svg");
    let page = sandbox.read("a.svg");
    assert!(page.contains("gpu, 1024²") && page.contains("equal: the engines agree"), "{page}");
}
