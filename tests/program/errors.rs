use crate::sandbox::Sandbox;

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("late.rle", "#CXRLE Pos=0,0 Gen=10\nx = 1, y = 1\no!");
    sandbox.write("stray.rle", "x = 3, y = 3\nbo$2b?$3o!");
    for (arguments, said) in [
        ("run missing.rle", "(os error 2)"),
        #[cfg(feature = "window")]
        ("missing.rle", "cannot read missing.rle"),
        ("run .", "cannot read ."),
        ("run stray.rle", "stray.rle:2:6: unexpected `?`"),
        ("run soup", "--size"),
        ("run soup --size 0x5", "at least 1"),
        ("run soup --size 5", "such as 64x48"),
        ("run soup --size 9x9 --density 1.5", "from 0 to 1"),
        ("run soup --size 9x9 --density NaN", "from 0 to 1"),
        ("run glider.rle --size 2x9", "the pattern is 3×3 but the board is 2×9"),
        ("run glider.rle --edges wrap", "--size"),
        ("run glider.rle --size 9x9 --edges absorb,left=wrap", "both wrap"),
        ("run glider.rle --size 9x9 --edges absorb,north=open", "`north` is not a side"),
        ("run glider.rle --rule B9/S8", "`B9/S8`"),
        ("run glider.rle -g -1", "-1"),
        ("run glider.rle --engine abacus", "`abacus` is not an engine"),
        ("run glider.rle --adapter abacus", "no adapter is called `abacus`"),
        ("run glider.rle -o glider.doc", ".rle"),
        ("run glider.rle --scale 2", "-o FILE.png"),
        ("analyze glider.rle", "did you mean `lifeplus analyse`?"),
        ("glider.rle -g 10", "did you mean `lifeplus run glider.rle -g 10`?"),
        ("--rule life run glider.rle", "the command comes first"),
        ("run glider.rle --rule B3/S23:T8,8", "--size and --edges"),
        ("compare glider.rle -o where.rle", ".png"),
        ("run flyovr", "lifeplus scenarios"),
        ("scenarios 99", "`99` is not one of"),
        ("run glider.rle --size 2x9 --edges reflect", "at least 3 cells"),
        ("run glider.rle --colour pink", "`pink` is not a colour"),
        ("run glider.rle --move 3:red@1,1", "is not a move"),
        (
            "run glider.rle --size 8x8 --move 3:+red@4,0",
            "the move 3:+red@4,0: (4, 0) is outside the board",
        ),
        ("run late.rle --move 9:-@0,0", "already at generation 10"),
        ("run empty --layer glider.rle", "is not a layer"),
        ("run empty --layer red=missing.rle@1,2", "cannot read missing.rle"),
        (
            "run empty --size 8x8 --layer red=glider.rle@2,0",
            "glider.rle: the pattern is 3×3 at (2, 0)",
        ),
        ("compare glider.rle --engines gpu", "two engines"),
        ("compare glider.rle --every 0", "--every"),
    ] {
        sandbox.refuse(arguments, 2, said);
    }
}

#[test]
fn a_bad_output_is_found_before_the_run() {
    let sandbox = Sandbox::new();
    let for_ever = "run glider.rle --size 90000x90000 --edges wrap -g 1000000000000";
    sandbox.refuse(&format!("{for_ever} -o nowhere/out.rle"), 2, "cannot write nowhere/out.rle");
    sandbox.refuse(&format!("{for_ever} -o out.png --scale 1"), 2, "90000×90000 pixels");
    sandbox.refuse(&format!("{for_ever} -o out.txt"), 2, "use .rle");
    assert_eq!(sandbox.files(), 1);
}

#[test]
fn a_board_too_large_exits_3_with_its_size_and_the_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("old.rle", "precious");
    sandbox.refuse(
        "run soup --size 1000000x1000000 -o old.rle",
        3,
        "a 1000000×1000000 soup needs 15,264,649 tiles",
    );
    sandbox.refuse("run soup --size 4000000000000000000x4000000000000000000", 3, "the limit of");
    sandbox.refuse(
        "run soup --size 9000x9000 --engine reference",
        3,
        "limit of the reference engine",
    );
    assert_eq!(sandbox.read("old.rle"), "precious");
}

#[test]
fn an_output_that_fails_is_left_as_it_was_and_the_others_are_written() {
    let sandbox = Sandbox::new();
    sandbox.write("far.rle", "x = 1, y = 1\no99999$99999bo!");
    sandbox.write("old.txt", "precious");
    sandbox.refuse("run far.rle -o old.txt -o new.png", 2, "old.txt");
    assert_eq!((sandbox.read("old.txt").as_str(), sandbox.files()), ("precious", 4));
}
