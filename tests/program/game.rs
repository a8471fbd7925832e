//! `lifeplus steer` and `lifeplus play`.

use std::io::Write;
use std::process::Stdio;

use crate::sandbox::{Finished, Sandbox};

fn typing(sandbox: &Sandbox, arguments: &str, lines: &str) -> Finished {
    let mut command = sandbox.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut program = command.spawn().unwrap();
    program.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    program.wait_with_output().unwrap().into()
}

#[test]
fn a_steering_move_replays_to_its_population() {
    let sandbox = Sandbox::new();
    for (source, goal) in
        [("glider.rle", "extinct"), ("glider.rle", "most"), ("chessboard", "most")]
    {
        let found = sandbox.json(&format!("steer {source} --goal {goal} -g 12"));
        let made = found["move"].as_str().unwrap();
        let replayed =
            sandbox.json(&format!("run {source} --engine reference -g 12 --move {made}"));
        assert_eq!(replayed["population"]["any"], found["population"], "{source}");
        assert_eq!(found["population"] == 0, goal == "extinct");
    }
    assert!(sandbox.succeed("steer pulsars --goal extinct -g 1").err.contains("no single move"));
    sandbox.refuse("steer glider.rle --goal most -g 1e12", 3, "limit");
}

#[test]
fn a_match_is_tallied_the_same_from_the_same_seed() {
    let sandbox = Sandbox::new();
    let arguments = "play --white random --black greedy --games 20 --seed 5";
    let tally = sandbox.json(arguments);
    assert!(tally["games"] == 20 && tally["black"].as_u64() >= Some(18), "{tally}");
    assert_eq!(sandbox.json(arguments), tally);
    sandbox.refuse("play --white human --games 2", 2, "no human");
    sandbox.refuse("play --edges open", 2, "cannot be open");
    sandbox.refuse("play --size 30x8", 2, "5 to 26");
}

#[test]
fn a_whole_game_is_played_in_text_with_a_break_in_the_middle() {
    let sandbox = Sandbox::new();
    let first = typing(&sandbox, "play --save mine.game", "+a1\nz9\nhint\n+c3\nback\npass\nquit\n");
    assert!(first.err.contains("playing in the terminal"), "{}", first.err);
    for said in ["  8  B B . B B . B B", "No: a1 has a token", "off the board", "Try ", "--resume"]
    {
        assert!(first.out.contains(said), "{said}: {}", first.out);
    }
    let saved = sandbox.read("mine.game");
    assert!(saved.contains("  1. pass ") && !saved.contains("  2."), "{saved}");
    sandbox.refuse("play --terminal --save mine.game", 2, "is there already");
    sandbox.refuse("run mine.game", 2, "play --resume");

    let rest = typing(&sandbox, "play --terminal --resume mine.game", &"pass\n".repeat(100));
    assert!(
        rest.status == 0 && rest.out.lines().last().unwrap().starts_with("Black wins"),
        "{}",
        rest.out
    );
    assert!(sandbox.read("mine.game").starts_with(saved.trim_end()));
}
