//! The kinds of file that other Life programs have been asked to read.

use image::ImageFormat;

use super::pictures::{encoded, swatches};
use super::*;

/// A glider with its top-left at (0, 0).
pub const TYPED: [&str; 14] = [
    ".#.\n..#\n###\n",
    ". # .\n. . #\n# # #\n",
    "010\n001\n111\n",
    "0 1 0\n0 0 1\n1 1 1\n",
    "0.0,1.0,0.0\n0.0,0.0,1.0\n1.0,1.0,1.0\n",
    "[[0. 1. 0.]\n [0. 0. 1.]\n [1. 1. 1.]]\n",
    "0.00e+00 1.00e+00 0.00e+00\n0.00e+00 0.00e+00 1.00e+00\n1.00e+00 1.00e+00 1.00e+00\n",
    "0;1;0\r\n0;0;1\r\n1;1;1\r\n",
    "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
    ",1,\n,,1\n1,1,1\n",
    "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]\n",
    "| . | O | . |\n| . | . | O |\n| O | O | O |\n",
    "! A glider\n.O\n2.O\n3O\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#CCOLORS 9\n#D A glider\n#L .A$..\n#L C$2AB\n",
];

#[test]
fn any_way_of_typing_rows_gives_the_same_cells() {
    for text in TYPED {
        assert_eq!(board_of(text).pattern, glider(), "{text}");
    }
    assert_eq!(cells("##\n##\n"), cells("2o$2o!"));
    assert_eq!(cells("0 1\n1 1\n"), white(&[(0, 1), (1, 1)]), "two integers a line are Life 1.06");
}

#[test]
fn any_markup_around_any_format_is_left_out() {
    for (before, after) in [
        ("```", "```"),
        ("Try this:\n```text\n", "\n```\nIt flies."),
        ("Look: ~~~\n", "\n~~~"),
        ("[quote=\"someone\"][CODE]", "[/CODE][/quote]"),
        ("<pre class=\"rle\"><code>", "</code></pre>"),
        ("{{{\n", "\n}}}"),
        ("[[ ZOOM 12 THEME Fire ]]\n", "\n[[ STOP 9 ]]"),
    ] {
        for inner in [
            GLIDERS[0],
            GLIDERS[1],
            GLIDERS[4],
            GLIDERS[5],
            TYPED[2],
            "bo$2bo$3o!",
            "x = 3, y = 3\nbo$2bo$3o!",
        ] {
            let text = format!("{before}{}{after}", inner.trim_end());
            assert_eq!(load(&text).map(|(board, _)| board.pattern), Ok(glider()), "{text}");
        }
    }
    for text in [
        "> x = 3, y = 3\n> bo$2bo$3o!",
        "`bo$2bo$3o!`",
        ".O.<br>\n..O<br>\nOOO<br>",
        "```\n.#.\n..#\n###\n```",
    ] {
        assert_eq!(cells(text), glider(), "{text}");
    }
}

#[test]
fn text_never_becomes_an_empty_board_unless_it_says_so() {
    assert_refused("#N Block\n##.\n##.\n...\n", "ambiguous");
    assert_refused("#N/A,1,0\n0,0,1\n1,1,1\n", "ambiguous");
    assert_refused("x = 3, y = 3\n", "cut off");
    assert_refused("#MCell 4.20\n#GAME Margolus\n#RULE MS,D0;8\n#L A\n", "Margolus");
    for text in ["x = 0, y = 0\n!", "...\n...\n", "0,0,0\n"] {
        assert!(cells(text).is_empty());
    }
}

#[test]
fn a_pattern_of_no_size_goes_to_the_corner_of_its_own_grid() {
    assert_eq!(
        cells("x = 0, y = 0, rule = B3/S23:T8,8\nbo$2bo$3o!"),
        glider().shifted(Point::new(-4, -4))
    );
    assert_eq!(cells("x = 0, y = 0\nbo$2bo$3o!"), glider());
}

#[test]
fn webp_and_tiff_are_read_as_png_is() {
    let read = |format| board_of(encoded(swatches(2), format));
    assert_eq!([ImageFormat::WebP, ImageFormat::Tiff].map(read), [ImageFormat::Png; 2].map(read));
}
