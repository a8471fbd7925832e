//! Files in and out, through the options that people use for them.

use image::{Rgb, RgbImage};

use crate::sandbox::{Finished, Sandbox};

#[test]
fn a_name_and_comments_survive_a_journey_through_every_format() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.rle",
        "#N Glider\n#O Richard K. Guy\n#C The smallest ship.\nx = 3, y = 3\nbo$2bo$3o!",
    );
    for step in ["a.rle -o b.cells", "b.cells -o c.lif.gz", "c.lif.gz -o d.mc", "d.mc -o e.rle"] {
        assert_eq!(sandbox.succeed(&format!("run {step}")).err, "");
    }
    assert_eq!(
        sandbox.read("b.cells"),
        "!Name: Glider\n!Author: Richard K. Guy\n!The smallest ship.\n.O.\n..O\nOOO\n"
    );
    assert_eq!(
        sandbox.read("e.rle"),
        "#CXRLE Pos=0,0 Gen=0\n#N Glider\n#O Richard K. Guy\n#C The smallest ship.\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    );
}

#[test]
fn what_a_format_cannot_hold_is_said_before_the_run() {
    let sandbox = Sandbox::new();
    let for_ever = "run soup --size 999x999 --edges wrap --rule orthogonal -g 1000000000000";
    sandbox.refuse(&format!("{for_ever} -o out.cells"), 2, "--plane");
    sandbox.refuse(&format!("{for_ever} --csv nowhere/out.csv"), 2, "cannot write nowhere/out.csv");
    sandbox.refuse(&format!("{for_ever} -o out.gif --print --scale 2"), 2, "at least 6 pixels");
    assert_eq!(sandbox.files(), 1);
    assert!(
        sandbox
            .succeed("run glider.rle --rule B36/S23 -o out.cells")
            .err
            .contains("not their world (B36/S23")
    );
}

#[test]
fn a_drawing_in_ink_on_standard_input_is_scaled_to_the_board() {
    let sandbox = Sandbox::new();
    let paper = RgbImage::from_fn(90, 90, |_, y| {
        Rgb(if (30..60).contains(&y) { [20; 3] } else { [240; 3] })
    });
    paper.save(sandbox.path("ink.jpg")).unwrap();
    let mut command = sandbox.command("run - --invert --size 3x3 --colour red -g 1");
    let Finished { out, .. } = command
        .stdin(std::fs::File::open(sandbox.path("ink.jpg")).unwrap())
        .output()
        .unwrap()
        .into();
    assert!(out.starts_with(".R.\n.R.\n.R.\n"), "{out}");
}

#[test]
fn a_run_is_recorded_as_a_film_and_a_table() {
    let sandbox = Sandbox::new();
    sandbox.succeed("run glider.rle --colour blue -g 8 --every 4 -o flight.gif --csv flight.csv");
    assert_eq!(
        sandbox.read("flight.csv"),
        "generation,red,green,blue,any\n0,0,0,5,5\n4,0,0,5,5\n8,0,0,5,5\n"
    );
    assert_eq!(sandbox.picture("flight.gif").dimensions(), (80, 80));
}

#[test]
fn a_board_that_golly_would_run_differently_is_saved_with_a_notice() {
    let sandbox = Sandbox::new();
    for (options, said) in [
        ("--size 20x20 --edges reflect -o a.rle", "does not have reflecting sides"),
        ("--size 20x20 --edges open,top=absorb -o a.mc", "does not have this mix of sides"),
        ("--colours majority -o a.rle", "does not have the majority law"),
        ("--size 3000000000x20 --edges wrap -o a.rle", "boards over 2,000,000,000"),
        ("-g 1e10 -o a.rle", "past 32 bits"),
        ("--move 0:+white@0,3000000000 -o a.lif", "past 32 bits"),
    ] {
        let Finished { err, .. } = sandbox.succeed(&format!("run glider.rle {options}"));
        assert!(err.matches(said).count() == 1 && err.contains("Golly"), "{options}: {err}");
    }
    for options in [
        "--size 20x20 --edges klein -o a.rle",
        "--size 20x20 --edges open -o a.rle",
        "-g 1e10 -o a.mc",
    ] {
        assert_eq!(sandbox.succeed(&format!("run glider.rle {options}")).err, "", "{options}");
    }
}

#[test]
fn a_comments_escape_codes_do_not_reach_standard_output() {
    let sandbox = Sandbox::new();
    sandbox.write("loud.rle", "#C \u{1b}[2Jgone\nx = 1, y = 1\no!");
    let Finished { out, .. } = sandbox.succeed("run loud.rle -o -");
    assert!(out.contains("[2Jgone") && !out.contains('\u{1b}'), "{out:?}");
}
