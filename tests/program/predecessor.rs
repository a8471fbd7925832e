//! `lifeplus predecessor`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

#[test]
fn an_ancestor_is_saved_at_generation_zero_and_becomes_the_target() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run soup --size 7x7 --edges reflect --colours majority -g 5 -o target.rle -o target.txt --engine cpu");
    let found = sandbox.json("predecessor target.rle --depth 2 --count 2 -o old.rle");
    assert_eq!((&found["result"], &found["count"]), (&json!("found"), &json!(2)));
    assert_ne!(sandbox.read("old.rle"), sandbox.read("old-2.rle"));
    for file in ["old.rle", "old-2.rle"] {
        let run = sandbox.json(&format!("run {file} -g 2 -o again.txt --engine cpu"));
        assert_eq!(
            (&run["generation"], sandbox.read("again.txt")),
            (&json!(2), sandbox.read("target.txt"))
        );
    }
}

#[test]
fn each_kind_of_answer_has_its_words_and_its_status() {
    let sandbox = Sandbox::new();
    sandbox.write("row.rle", "3o!");
    for (arguments, status, result) in [
        ("row.rle --minimal", 0, "found"),
        ("row.rle --margin 0", 1, "none-within-margin"),
        ("row.rle --size 3x1", 1, "garden-of-eden"),
        ("soup --size 64x64 --edges wrap --density 0.3 --depth 3 --timeout 0.1", 3, "timeout"),
    ] {
        let finished = sandbox.run(&format!("predecessor {arguments} --json -o {result}.rle"));
        let report: Value = serde_json::from_str(&finished.out).unwrap();
        assert_eq!((finished.status, &report["result"]), (status, &json!(result)));
        assert_eq!(sandbox.path(&format!("{result}.rle")).exists(), status == 0);
    }
    assert!(
        sandbox
            .succeed("predecessor row.rle --minimal")
            .out
            .contains("smallest predecessor, with 3 tokens")
    );
    sandbox.refuse("predecessor soup --size 300x300", 3, "limit at this depth is 65,536");
}
