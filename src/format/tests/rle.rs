//! What is particular to RLE.

use super::*;

/// The variants that all formats share are in `text.rs`.
#[test]
fn a_glider_reads_the_same_however_it_was_saved_or_pasted() {
    let glider = board(Space::INFINITE, glider());
    let clean = GLIDERS[0];
    let encoded = [utf16(clean, u16::to_be_bytes), [b"#O Ren\xe9e\n", clean.as_bytes()].concat()];
    let texts = [
        &clean.replace('\n', "\n\n\t  "),
        &format!("\u{feff}{clean}"),
        "x=3,y=3,rule=23/3\nbo$2bo$3o",
        "y = 3, x = 3\nb o $ 2\nb o$\n#C half way\n3o! found by\n2 of us",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 1, y = 1, rule = Life\nbx$2by$3o!",
        "x = 4000000000, y = 4000000000\nbob$2bo$3o3$!",
        "#C x = 9, y = 9\n#r 23/3\nbo$2bo$3o!",
        "#P -7 4\n#R 12 -3\nx = 3, y = 3\nbo$2bo$3o!",
        "[code]x = 3, y = 3\nbo$2bo$3o![/code]",
        "#Life 1.06\n!Name: wrong headers\nx = 3, y = 3\nbo$2bo$3o!\0",
    ];
    for file in texts.map(Vec::from).into_iter().chain(encoded) {
        let shown = String::from_utf8_lossy(&file);
        assert_eq!(load(&file), Ok((glider.clone(), vec![])), "{shown}");
    }
}

#[test]
fn capital_letters_are_the_seven_colours() {
    let pattern = cells("x = 4, y = 2\n.ABC$DEFG!");
    for state in 0..8 {
        assert_eq!(pattern.get(Point::new(state % 4, state / 4)).state(), state as u8);
    }
}

#[test]
fn golly_grids_give_a_space_and_centre_the_pattern() {
    for (suffix, space, corner) in [
        (":T7,6", Space::sized(7, 6, "wrap"), Point::new(-1, 0)),
        (":p9", Space::sized(9, 9, "absorb"), Point::new(-1, 0)),
        (":T0,5", Space::sized(0, 5, "wrap,left=open,right=open"), Point::new(-1, 0)),
        (":T0,0", Ok(Space::INFINITE), Point::ORIGIN),
    ] {
        let read = board_of(format!("x = 3, y = 1, rule = B3/S23{suffix}\n3o!"));
        assert_eq!(read, board(space.unwrap(), cells("3o!").shifted(corner)), "{suffix}");
    }
    assert_eq!(board_of("x = 1, y = 1, rule = D:1//0-6:T5,5\no!").world.rule, Rule::ORTHOGONAL);
}

#[test]
fn a_pattern_larger_than_its_own_grid_is_cut_with_a_warning() {
    let (board, notices) = load("x = 6, y = 1, rule = B3/S23:P4,4\nob4o!").unwrap();
    assert_eq!(board.pattern, white(&[(-2, -2), (0, -2), (1, -2)]));
    assert!(notices[0].ends_with("left out 2 cells"), "{notices:?}");
}

#[test]
fn doubtful_files_are_read_with_a_notice() {
    for (file, said) in [
        ("x = 3, y = 3\nbo$2bo$", "no closing `!`, and only 2 of its 3 rows"),
        ("#C a comment that was\nwrapped\nx = 3, y = 1\n3o!", "1 line above the header"),
        ("x = 3, y = 1\n3o!\nx = 1, y = 1\no!", "only the first pattern"),
        ("x = 3, y = 1, rules = B36/S23\n3o!", "`rules` means nothing here"),
    ] {
        let (_, notices) = load(file).unwrap();
        assert!(matches!(&notices[..], [notice] if notice.contains(said)), "{notices:?}");
    }
}

#[test]
fn a_file_of_many_pieces_reads_whole_and_its_errors_keep_their_lines() {
    let soup = soup_board(1500, 1500, "wrap");
    let comments = "#C a remark, é\n".repeat(100_000);
    for line_end in ["\n", "\r\n", "\r"] {
        let file = (comments.clone() + &rle_of(&soup)).replace('\n', line_end);
        assert_eq!(board_of(&file), soup);
        let damaged = utf16(&file.replace('!', "?"), u16::to_be_bytes);
        let place = format!("test:{}:", file.matches(line_end).count());
        assert!(refusal(damaged).starts_with(&place));
    }
}

#[test]
fn bad_files_are_refused_with_their_place_and_cause() {
    for (file, said) in [
        ("", "test: the file is empty"),
        ("#C nothing\n", "only comments"),
        ("<!DOCTYPE html>\n<p>404</p>", "test:1:1: this is a web page"),
        ("x = 1, y = 1, rule = Unknown\nX!", "`Unknown`"),
        (
            "x = 3, y = 3\r\nbo$\r\n2b?$3o!",
            "test:3:3: unexpected `?` in the cell data\n    2b?$3o!\n      ^",
        ),
        ("blinker\n3o!", ":1:1: this is not RLE"),
        ("x = 3, y = 3\nAH!", ":2:2: `H` is beyond the seven colours"),
        ("x = 3, y = 3\npA!", ":2:1: this state is beyond"),
        ("x = 3, y = 3\nbo$2", "cut off"),
        ("x = three, y = 3\no!", ":1:5: `three` is not a number"),
        ("x = 1, y = 1, rule = B2/S34L\no!", ":1:22: cannot run the rule `B2/S34L`"),
        ("x = 1, y = 1, rule = B3/S23:K4*,4*\no!", "`:K4*,4*`"),
        ("x = 1, y = 1, rule = B3/S23:T4+1,4+1\no!", "`:T4+1,4+1`"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", ":1:12: `1` is not a position"),
        ("#CXRLE Gen=-1\nx = 1, y = 1\no!", "`-1` is not a generation"),
        (
            "#CXRLE Pos=9,0\nx = 1, y = 1, rule = B3/S23:T4,4\no!",
            "1×1 at (9, 0) but the board is 4×4 at (-2, -2)",
        ),
        ("#CLIFEPLUS colours=plaid\nx = 1, y = 1\no!", "`plaid` is not a colour law"),
        ("#CXRLE Pos=4000000000000000000,0\nx = 2, y = 1\n2o!", "beyond the limit"),
        ("x = 1, y = 1\n99999999999999999999999o!", "beyond the limit"),
        ("x = 1, y = 1\n1000000000000000000o!", "the limit for a pattern"),
        ("x = 1, y = 1\n100000000o!", "add `trust`"),
    ] {
        let message = refusal(file);
        assert!(message.starts_with("test") && message.contains(said), "{message}");
    }
}

#[test]
fn white_boards_are_written_for_golly_and_others_in_colour() {
    let torus = board_of("#CXRLE Pos=-2,1 Gen=7\nx = 3, y = 2, rule = 23/3:T9,8\nG.G$.G!");
    assert_eq!(
        rle_of(&torus),
        "#CXRLE Pos=-2,1 Gen=7\nx = 3, y = 2, rule = B3/S23:T9,8\nobo$bo!\n"
    );
    let coloured = board_of("x = 0, y = 0\n130A2G3$70.C!");
    assert_eq!(
        rle_of(&coloured),
        "#CXRLE Pos=0,0 Gen=0\nx = 132, y = 4, rule = B3/S23\n130A2G3$70.C!\n"
    );
}

#[test]
fn cells_at_opposite_limits_are_saved_and_read_back() {
    let limit = crate::model::COORDINATE_LIMIT;
    let far = board(Space::INFINITE, white(&[(-limit, -limit), (limit, limit)]));
    assert_eq!(Board::from_rle(&rle_of(&far)), Ok(far));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_board_resumes_exactly(
        board in boards(any_rule(), any_law(), spaces(&Side::ALL)), generation in any::<u64>(), keep in 0..40_u64,
    ) {
        let mut board = Board { generation, ..board };
        board.pattern.crop(Rect { x: -400, y: -400, width: 30 * keep, height: 1000 });
        let text = rle_of(&board);
        prop_assert!(text.lines().all(|line| line.len() <= 70), "{}", text);
        prop_assert_eq!(Board::from_rle(&text), Ok(board));
    }
}
