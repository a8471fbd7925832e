//! A soup under each family of rules, against what bgolly 5.1 made of it.

use std::path::Path;

use lifeplus::{Board, EngineKind, Simulation};
use sha2::{Digest, Sha256};

use crate::sandbox::Sandbox;

/// An answer has the start of the SHA-256 of its cells. They are written as `[((x, y), state), …]`, sorted, from the
/// corner of their box.
fn digest(board: &Board) -> String {
    let corner = board.pattern().census().bounds.unwrap();
    let cells = board
        .pattern()
        .cell_states()
        .map(|(cell, state)| ((cell.x - corner.x, cell.y - corner.y), state.0));
    let mut cells: Vec<_> = cells.collect();
    cells.sort_unstable();
    Sha256::digest(format!("{cells:?}"))[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn each_family_gives_gollys_cells() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/program/families");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let answers: serde_json::Map<_, _> = serde_json::from_str(&read("answers.json")).unwrap();
    assert_eq!(answers.len(), 36);
    for (name, answer) in answers {
        let mut simulation =
            Simulation::new(&Board::from_rle(&read(&name)).unwrap(), EngineKind::Cpu).unwrap();
        simulation.step(answer["generations"].as_u64().unwrap()).unwrap();
        assert_eq!(digest(&simulation.board().unwrap()), answer["digest"], "{name}");
    }
}

#[test]
fn a_board_of_many_states_is_edited_resumed_and_compared() {
    let sandbox = Sandbox::new();
    let run = "run soup --size 40x40 --edges wrap --rule 23/23/200 --move 3:+150@0,0 --engine cpu";
    sandbox.succeed(&format!("{run} -g 30 -o whole.rle"));
    sandbox.succeed(&format!("{run} -g 10 --checkpoint part.mc"));
    let report = sandbox.json(&format!("{run} -g 30 --checkpoint part.mc -o resumed.rle"));
    assert_eq!(sandbox.read("resumed.rle"), sandbox.read("whole.rle"));
    assert_eq!(report["population"]["states"]["177"], 1);
    sandbox.succeed("compare whole.rle -g 20");
    sandbox.refuse("run whole.rle -o whole.txt", 2, "no symbol for a state over 7");
    sandbox.refuse("run whole.rle --rule Life", 2, "beyond the seven colours");
}

#[test]
fn a_colour_board_for_golly_has_its_rule_and_goes_on_as_it_would_have() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run soup --size 30x30 --edges wrap --colours majority -o ours.rle");
    sandbox.succeed("run ours.rle --for-golly -o gollys.rle -o alone.rule");
    assert!(sandbox.read("gollys.rle").contains("rule = LifePlus-B3_S23-majority:T30,30\n"));
    assert!(sandbox.read("gollys.rle").ends_with(&sandbox.read("alone.rule")));
    for name in ["ours", "gollys"] {
        sandbox.succeed(&format!("run {name}.rle -g 20 --engine cpu -o {name}.txt"));
    }
    assert_eq!(sandbox.read("ours.txt"), sandbox.read("gollys.txt"));
    sandbox.refuse("run bosco --for-golly -o wide.rle", 2, "Larger than Life");
}
