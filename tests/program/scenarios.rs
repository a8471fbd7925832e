use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn the_articles_scenarios_keep_their_numbers() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json("scenarios");
    let names: Vec<_> =
        (0..6).map(|number| listed["scenarios"][number]["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["copperhead", "r-pentomino", "fuse", "pi", "b", "flyover"]);
    assert!(sandbox.succeed("scenarios").out.contains(" 5  flyover "));
    assert_eq!(sandbox.json("run 1")["generation"], json!(150));
}

#[test]
fn a_printed_scenario_runs_from_a_file_as_it_does_built_in() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", &sandbox.succeed("scenarios chessboard").out);
    sandbox.succeed("run mine.txt -o mine.rle");
    sandbox.succeed("run chessboard -o built-in.rle");
    assert_eq!(sandbox.read("mine.rle"), sandbox.read("built-in.rle"));
}

#[test]
fn options_override_a_scenarios_world() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run flyover --size 100x90 --edges wrap --rule B36/S23 -g 0 -o wide.rle");
    assert!(sandbox.read("wide.rle").contains("rule = B36/S23:T100,90"));
    sandbox.refuse("run flyover --size 10x10", 2, "use a larger --size");
}

#[test]
fn the_gallery_page_has_every_scenario_and_counts_the_figures() {
    let listed = Sandbox::new().json("scenarios");
    let page = include_str!("../../docs/scenarios.md");
    let scenarios =
        listed["scenarios"].as_array().unwrap().iter().map(|scenario| &scenario["name"]);
    assert!(
        page.contains(&format!("are {} well-known", listed["figures"].as_array().unwrap().len()))
    );
    for name in scenarios {
        assert!(page.contains(&format!("`{}`", name.as_str().unwrap())), "{name}");
    }
}
