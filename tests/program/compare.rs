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
    let is_steady = seconds(0).min(seconds(1)) >= 0.02;
    let is_the_ratio = |speedup: f64| (speedup * seconds(0) / seconds(1) - 1.0).abs() < 1e-6;
    assert_eq!(report["speedup"].as_f64().map(is_the_ratio), is_steady.then_some(true));
    assert!(report["setup_seconds"][0].as_f64().unwrap() > 0.0);
    assert_eq!((&report["mismatch"], sandbox.files()), (&json!(null), 1));
}

#[test]
fn a_comparison_that_cannot_finish_is_refused_with_what_to_try() {
    let sandbox = Sandbox::new();
    sandbox.refuse("compare fractal", 3, "years at this pace; try -g 1");
    sandbox.refuse("compare glider-4555 -g 1e15 --every 1000000000000", 3, "try -g 1");
}

#[test]
fn with_no_source_a_report_is_saved_under_a_name_that_is_free() {
    let sandbox = Sandbox::new();
    sandbox.write("lifeplus-compare.png", "an earlier report");
    let said = sandbox.succeed("compare");
    assert!(
        said.out.contains("1024×1024") && said.err.contains("lifeplus-compare-2.png"),
        "{}",
        said.out
    );
    assert_eq!(sandbox.picture("lifeplus-compare-2.png").dimensions(), (2400, 1440));
    assert_eq!(std::fs::read(sandbox.path("lifeplus-compare.png")).unwrap(), b"an earlier report");
    sandbox.refuse("compare --report a.pdf", 2, ".svg, .png or .html");
}

#[test]
fn a_report_keeps_a_title_as_text_and_names_a_software_adapter() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "odd.toml",
        "title = '</title><b>&'\ngenerations = 4\n[[layer]]\nfigure = 'acorn'\n",
    );
    let found = sandbox.json("compare odd.toml --report a.svg --report a.html");
    assert_eq!(found["sweep"]["sides"][0], 256);
    let is_software = found["adapter"].as_str().unwrap().contains("software");
    for name in ["a.svg", "a.html"] {
        let page = std::fs::read_to_string(sandbox.path(name)).unwrap();
        assert!(page.contains("&lt;/title&gt;&lt;b&gt;&amp;") && !page.contains("<b>"), "{name}");
        assert!(
            page.contains("equal: gpu and cpu agree") && page.contains("data:image/png"),
            "{name}"
        );
        assert_eq!(page.contains("This is a software adapter"), is_software);
        // That one address is the name of SVG's vocabulary, and is never fetched.
        assert_eq!(page.matches("://").count(), 1, "{name}");
    }
}
