//! Runs that are interrupted, killed, or out of disk.

use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::sandbox::{Finished, PROGRAM, Sandbox};

/// Gives the program once it has saved a checkpoint at a generation of at least `generation`.
fn running(sandbox: &Sandbox, arguments: &str, checkpoint: &str, generation: u64) -> Child {
    let mut command = sandbox.command(&format!("run {arguments} --checkpoint {checkpoint} --json"));
    let program = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let began = Instant::now();
    while !sandbox.path(checkpoint).exists()
        || (generation > 0 && saved_generation(sandbox, checkpoint) < generation)
    {
        assert!(began.elapsed() < Duration::from_secs(120), "no checkpoint");
        std::thread::sleep(Duration::from_millis(200));
    }
    program
}

fn saved_generation(sandbox: &Sandbox, file: &str) -> u64 {
    sandbox.json(&format!("run {file} --engine cpu"))["generation"].as_u64().unwrap()
}

#[test]
fn ctrl_c_saves_the_last_whole_generation_and_says_which() {
    for (source, extension) in [
        ("soup --size 300x200 --edges wrap", "rle"),
        ("soup --size 40x9x9 --rule 3D2..6/3", "rle3"),
    ] {
        let sandbox = Sandbox::new();
        let arguments = format!(
            "{source} --engine gpu -g 1e12 -o stopped.{extension} --csv stopped.csv --every 8"
        );
        let program = running(&sandbox, &arguments, &format!("kept.{extension}"), 0);
        assert!(
            sandbox
                .tool("kill")
                .args(["-INT", &program.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        let Finished { status, out, err } = program.wait_with_output().unwrap().into();
        let generation =
            serde_json::from_str::<Value>(&out).unwrap()["generation"].as_u64().unwrap();
        assert!(
            status == 130
                && err.replace(',', "").contains(&format!("those of generation {generation}")),
            "{err}"
        );

        sandbox
            .succeed(&format!("run {source} --engine cpu -g {generation} -o wanted.{extension}"));
        assert_eq!(
            sandbox.read(&format!("stopped.{extension}")),
            sandbox.read(&format!("wanted.{extension}"))
        );
        assert_eq!(saved_generation(&sandbox, &format!("kept.{extension}")), generation);
        assert_eq!(sandbox.read("stopped.csv").lines().count() as u64, 2 + generation / 8);
    }
}

#[test]
fn a_killed_run_goes_on_from_its_checkpoint_to_the_same_result() {
    let sandbox = Sandbox::new();
    let source =
        "soup --size 60x50 --edges wrap --colours majority --move 0:+red@1,1 --move 1:-@2,2";
    let mut program =
        running(&sandbox, &format!("{source} --engine reference -g 1e12"), "kept.rle", 1);
    program.kill().unwrap();
    program.wait().unwrap();
    let source =
        format!("{source} --engine cpu -g {}", saved_generation(&sandbox, "kept.rle") + 77);
    assert!(
        sandbox
            .succeed(&format!("run {source} --checkpoint kept.rle -o resumed.rle"))
            .err
            .contains("going on from")
    );
    sandbox.succeed(&format!("run {source} -o whole.rle"));
    assert_eq!(sandbox.read("resumed.rle"), sandbox.read("whole.rle"));

    sandbox.refuse(
        &format!("run {source} --seed 2 --checkpoint kept.rle"),
        2,
        "is not a checkpoint of this run",
    );
    sandbox.refuse("run glider.rle -g 4 --checkpoint glider.rle", 2, "is not a checkpoint");
    sandbox.refuse("run glider.rle -o a.rle --checkpoint ./a.rle", 2, "one of the outputs");
    sandbox.refuse("run soup --size 9x9 --checkpoint kept.txt", 2, "a checkpoint is .rle");
}

#[test]
fn a_run_whose_checkpoint_is_its_source_ends_where_it_would_have_if_it_had_not_been_stopped() {
    for (soup, file, changes) in [
        ("60x50", "c.rle", "--layer red=glider@3,3 --move 4:+blue@1,1 --move 1000002:+red@0,0"),
        ("32x8x7 --rule 3D2..6/3", "c.rle3", "--move 4:+blue@1,1,1"),
    ] {
        let sandbox = Sandbox::new().without_adapters();
        sandbox.succeed(&format!("run soup --size {soup} -g 3 --checkpoint {file}"));
        let generations = if file == "c.rle" { 1_000_000 } else { 100_000 };
        let run = format!("{file} -g {generations} {changes}");
        sandbox.succeed(&format!("run {run} --engine cpu -o whole-{file}"));

        // The reference engine is far too slow to finish before the signal comes.
        let mut command =
            sandbox.command(&format!("run {run} --engine reference --checkpoint {file}"));
        let mut program = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let began = Instant::now();
        while saved_generation(&sandbox, file) <= 4 {
            assert!(began.elapsed() < Duration::from_secs(120), "no checkpoint");
            std::thread::sleep(Duration::from_millis(200));
        }
        program.kill().unwrap();
        program.wait().unwrap();

        let again = format!("run {run} --engine cpu --checkpoint {file}");
        sandbox.refuse(&format!("{again} --csv a.csv"), 2, "cannot go on from a checkpoint");
        let said = sandbox.succeed(&format!("{again} -o resumed-{file}")).err;
        assert!(said.contains("going on from"), "{said}");
        let [resumed, whole] = ["resumed", "whole"].map(|name| {
            let text = sandbox.read(&format!("{name}-{file}"));
            text.lines().filter(|line| !line.contains("Checkpoint")).collect::<String>()
        });
        assert_eq!(resumed, whole);
        assert_eq!(saved_generation(&sandbox, file), 3 + generations);
    }
}

#[test]
fn a_finished_run_in_place_is_followed_by_a_new_one() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run glider -g 3 --checkpoint c.rle");
    for generation in [13, 23] {
        assert_eq!(sandbox.json("run c.rle -g 10 --checkpoint c.rle")["generation"], generation);
    }
}

#[test]
fn a_disk_with_no_room_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    let old = sandbox.read("glider.rle");
    let line = format!(
        "trap '' XFSZ; ulimit -f 8; exec '{PROGRAM}' run soup --size 500x500 --engine cpu -o glider.rle"
    );
    let finished = Finished::from(sandbox.tool("sh").args(["-c", &line]).output().unwrap());
    assert!(
        finished.status == 3 && finished.err.contains("cannot write glider.rle"),
        "{}",
        finished.err
    );
    assert_eq!((sandbox.read("glider.rle"), sandbox.files()), (old, 1));
}

/// The marks are those that the first release wrote. A run goes on only from a file that has its own.
#[test]
fn a_run_is_known_by_the_same_mark_in_every_release() {
    let sandbox = Sandbox::new();
    for (run, file, mark) in [
        (
            "9x9 --edges wrap --move 5:+red@1,1 --move 7:-@2,2",
            "a.rle",
            "Checkpoint of run b84d955d1e468a4f",
        ),
        ("3x3x3 --move 5:+red@1,1,1", "a.rle3", "Checkpoint of run 15e5646d67ba801c"),
    ] {
        sandbox.succeed(&format!("run soup --size {run} -g 1 --checkpoint {file}"));
        assert!(sandbox.read(file).contains(mark), "{}", sandbox.read(file));
    }
    sandbox.succeed("run acorn -g 100 -o tree.mc");
    sandbox.succeed("run tree.mc -g 1 --checkpoint a.mc");
    assert!(sandbox.read("a.mc").contains("Checkpoint of run c7e979f54267401a"));
}

#[test]
fn a_closed_terminal_saves_everything_and_no_other_run_gets_the_checkpoint() {
    // Under `nohup` the program would inherit an ignored hangup. A handler is not inherited.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Default::default()).unwrap();
    let sandbox = Sandbox::new();
    let arguments = "soup --size 300x200 --edges wrap --engine cpu -g 1e12 -o end.rle";
    let program =
        running(&sandbox, &format!("{arguments} --csv end.csv --every 999"), "kept.rle", 0);
    sandbox.refuse(&format!("run {arguments} --checkpoint ./kept.rle"), 2, "in use by another run");
    sandbox.shell(&format!("kill -HUP {0}; kill -HUP {0}", program.id()));
    assert_eq!(program.wait_with_output().unwrap().status.code(), Some(130));
    assert_eq!(saved_generation(&sandbox, "end.rle"), saved_generation(&sandbox, "kept.rle"));
    assert_eq!(sandbox.files(), 4);
}

#[test]
fn a_second_ctrl_c_leaves_no_scratch_file() {
    let sandbox = Sandbox::new();
    // One generation takes the reference engine long enough for both signals to come.
    let arguments = "soup --size 2000x2000 --edges wrap --engine reference -g 99 --csv end.csv";
    let program = running(&sandbox, arguments, "kept.rle", 0);
    sandbox.shell(&format!("kill -INT {0}; kill -TERM {0}", program.id()));
    assert_eq!(program.wait_with_output().unwrap().status.code(), Some(130));
    assert!(sandbox.files() == 2 && !sandbox.path("end.csv").exists());
}
