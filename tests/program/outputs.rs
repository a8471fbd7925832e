//! No output destroys an input, another output, or the board of a finished run.

use crate::sandbox::Sandbox;

#[test]
fn a_file_is_refused_for_two_uses_however_it_is_spelt() {
    let sandbox = Sandbox::new();
    let glider = sandbox.read("glider.rle");
    std::fs::create_dir(sandbox.path("sub")).unwrap();
    sandbox.write("a-2.rle", &glider);
    sandbox.write("laid.toml", "title = 'Laid'\n[[layer]]\nfile = 'glider.rle'\n");
    for (arguments, said) in [
        ("run glider.rle -g 2 --csv glider.rle", "both the source and the table"),
        ("run glider.rle -o b.rle --csv ./b.rle", "both one of the outputs and the table"),
        ("run glider.rle --checkpoint sub/../c.rle -o c.rle", "and the checkpoint"),
        ("run empty --layer red=glider.rle --csv glider.rle", "both a layer and the table"),
        ("run laid.toml -o glider.rle", "both a layer and one of the outputs"),
        ("predecessor a-2.rle --count 2 -o a.rle", "both the source and one of the outputs"),
        ("run glider.rle -o - --csv -", "standard output cannot be both"),
        ("run glider.rle -o - -o -", "standard output cannot be two outputs"),
        ("run glider.rle --csv - --json", "where the JSON is printed"),
        ("run glider.rle --checkpoint -", "a checkpoint is a file"),
    ] {
        sandbox.refuse(arguments, 2, said);
    }
    assert_eq!((sandbox.read("glider.rle"), sandbox.files()), (glider, 4));
    sandbox.succeed("run glider.rle -g 4 -o glider.rle -o glider.rle");
    assert!(sandbox.read("glider.rle").contains("Gen=4"));
}

#[test]
fn a_dash_is_standard_output_and_the_summary_makes_way() {
    let sandbox = Sandbox::new();
    let table = sandbox.succeed("run glider.rle -g 1 --csv -");
    assert_eq!(table.out, "generation,red,green,blue,any\n0,5,5,5,5\n1,5,5,5,5\n");
    assert!(table.err.contains("population"));
    for (run, file) in [
        ("run glider.rle -g 4", "a.rle"),
        ("run soup --size 4x4x4", "a.rle3"),
        ("predecessor glider.rle", "b.rle"),
    ] {
        assert_eq!(sandbox.succeed(&format!("{run} -o - -o {file}")).out, sandbox.read(file));
    }
    assert!(!sandbox.path("-").exists());
}

#[cfg(unix)]
#[test]
fn a_stream_is_added_to_and_a_reader_may_leave() {
    let sandbox = Sandbox::new();
    for target in ["/dev/stdout >> log", "log >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log"] {
        sandbox.write("log", "old\n");
        assert_eq!(sandbox.shell(&format!("$L run glider.rle --csv {target}")).status, 0);
        assert!(sandbox.read("log").starts_with("old\ngeneration,red"), "{target}");
    }
    let cut_short = sandbox.shell("$L run glider.rle -g 1e15 --csv - | head -2");
    assert!(cut_short.out.ends_with("0,5,5,5,5\n") && !cut_short.err.contains("error"));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_written_through_and_a_file_keeps_its_owner() {
    use std::os::unix::fs::{MetadataExt, chown, symlink};
    let sandbox = Sandbox::new();
    symlink("real.rle", sandbox.path("link.rle")).unwrap();
    sandbox.refuse("run glider.rle -o link.rle --csv real.rle", 2, "which is also link.rle");
    sandbox.succeed("run glider.rle -o link.rle");
    assert!(sandbox.path("link.rle").is_symlink() && sandbox.read("real.rle").contains("3o!"));

    // Only root can give a file away; for anyone else the owner that is kept is their own.
    let _ = chown(sandbox.path("real.rle"), Some(1234), Some(5678));
    let owner = || sandbox.path("real.rle").metadata().map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    sandbox.succeed("run glider.rle -g 1 -o link.rle");
    assert_eq!(owner(), before);
}

#[test]
fn a_board_is_kept_when_its_picture_is_refused_after_the_run() {
    let sandbox = Sandbox::new();
    let run = "run gosper-gun -g 1e5 -o big.png --scale 2";
    sandbox.refuse(&format!("{run} -o keep.mc"), 2, "generation 100,000 is in keep.mc");
    let said = sandbox.run(run).err;
    let (_, rescued) = said.trim_end().split_once("generation 100,000 is in ").unwrap();
    for file in ["keep.mc", rescued] {
        assert_eq!(sandbox.json(&format!("run {file}"))["generation"], 100_000);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_files_or_memory_exits_3_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    for (line, said) in [
        ("ulimit -f 8; $L run soup --size 500x500 -o a.rle", "cannot write a.rle"),
        ("ulimit -f 8; $L run soup --size 500x500 -o a.png", "cannot write a.png"),
        ("ulimit -f 8; $L run soup --size 500x500 -o a.gif", "cannot write a.gif"),
        ("ulimit -v 1000000; $L run soup --size 40000x40000 -g 1 --csv a.csv", "out of memory"),
    ] {
        let finished = sandbox.shell(line);
        assert!(finished.status == 3 && finished.err.contains(said), "{line}: {}", finished.err);
        assert_eq!(sandbox.files(), 1, "{line}");
    }
}

#[test]
fn a_small_scenario_that_comes_to_something_vast_is_refused() {
    let sandbox = Sandbox::new();
    let places: Vec<String> = (0..3000).map(|nth| format!("[{}, 0]", nth * 4000)).collect();
    let layer = "[[layer]]\nsoup = '4000x4000'\n";
    for text in [format!("{layer}at = [{}]\n", places.join(", ")), layer.repeat(3000)] {
        sandbox.write("vast.toml", &text);
        sandbox.refuse("run vast.toml", 3, "the limit for a pattern is 3 GiB");
    }
}

#[test]
fn a_users_text_is_printed_as_short_plain_text() {
    let sandbox = Sandbox::new();
    let assert_plain = |arguments: &[&str]| {
        let output = sandbox.command("run").args(arguments).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{said}");
        assert!(said.len() < 2000 && !said.contains('\u{1b}'), "{said:?}");
        assert_eq!(said.lines().filter(|line| line.starts_with("error:")).count(), 1, "{said}");
    };
    for (file, text) in [
        ("a.rle", "x = 1, y = 1, rule = B3\u{1b}[31m/S\no!".into()),
        ("b.rle", format!("x = 1, y = 1, rule = {}\no!", "Q".repeat(3_000_000))),
        ("c.toml", r#"edges = "\u001b[2J\nerror: forged""#.into()),
        ("d.toml", r#"rule = "B3\nerror: forged""#.into()),
    ] {
        sandbox.write(file, &text);
        assert_plain(&[file]);
    }
    assert_plain(&["\u{1b}[31m\nerror: forged.rle"]);
    assert_plain(&["glider.rle", "--rule", "\u{1b}[31m\nerror: forged"]);
}

#[test]
fn every_count_is_read_alike_and_a_figure_is_a_source() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("analyse glider -g 1e4")["kind"], "spaceship");
    let table = sandbox.succeed("run glider -g 10,000 --every 1e3 --move 2^3:+red@9,9 --csv -").out;
    assert_eq!(table.lines().count(), 12);
    assert_eq!(
        sandbox.json("compare glider -g 2e2 --every 1e2 --engines cpu,reference")["equal"],
        true
    );
    assert_eq!(sandbox.json("predecessor glider --count 1e1")["count"], 10);
    sandbox.refuse("analyse glider -g 1e9", 2, "from 0 to 100,000,000");
}
