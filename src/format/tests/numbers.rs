//! Rows and lists of numbers, as people type them and programs print them.

use super::*;

/// A glider with its top-left at (0, 0).
pub const PRINTED: [&str; 36] = [
    "[[0,1,0],[0,0,1],[1,1,1]]",
    "[[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]\n",
    "[\n  [\n    0,\n    1,\n    0\n  ],\n  [\n    0,\n    0,\n    1\n  ],\n  [\n    1,\n    1,\n    1\n  ]\n]\n",
    "{{0, 1, 0}, {0, 0, 1}, {1, 1, 1}};",
    "[\n  [0, 1, 0,],\n  [0, 0, 1],\n  [1, 1, 1],\n]",
    "[0, 1, 0],\n[0, 0, 1],\n[1, 1, 1],\n",
    "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
    "array([[0., 1., 0.],\n       [0., 0., 1.],\n       [1., 1., 1.]], dtype=float32)",
    "[[False  True False]\n [False False  True]\n [ True  True  True]]",
    "[[false,true,false],\n[false,false,true],\n[true,true,true]]",
    "[0 1 0; 0 0 1; 1 1 1]",
    "[0, 1, 0;\n 0, 0, 1;\n 1, 1, 1];",
    "[0 1 0\n 0 0 1\n 1 1 1]",
    "[[1,0],[2,1],[0,2],[1,2],[2,2]]",
    "{(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}",
    "(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)\n",
    "[1 0; 2 1; 0 2; 1 2; 2 2]",
    "[1, 0, 2, 1, 0, 2, 1, 2, 2, 2]",
    "{1, 0, 2, 1, 0, 2,\n 1, 2, 2, 2}",
    "# A glider\n['.#.',\n '..#',\n '###']\n",
    "[[\".\", \"O\", \".\"], [\".\", \".\", \"O\"], [\"O\", \"O\", \"O\"]]",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n",
    "\"Y\";\"X\"\n0;1\n1;2\n2;0\n2;1\n2;2\n",
    "1.0,0.0\n2.0,1.0\n0.0,2.0\n1.0,2.0\n2.0,2.0\n",
    "5\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "3 3\n0 1 0\n0 0 1\n1 1 1\n",
    "3\n010\n001\n111\n",
    "4,3,\n0,1,0\n0,0,1\n1,1,1\n0,0,0\n",
    "3 4\n\n.O..\n..O.\nOOO.\n",
    "3 3\n.#.\n..#\n###\n",
    "3 3\n.1.\n..1\n111\n",
    ".1.\n..1\n111\n",
    "-X-\n--X\nXXX\n",
    "- # -\n- - #\n# # #\n",
    "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n",
    "| |O| |\n| | |O|\n|O|O|O|\n",
];

#[test]
fn a_glider_is_the_same_however_it_is_printed_and_saved() {
    for clean in PRINTED {
        for text in [
            clean.to_owned(),
            clean.replace('\n', "\r\n"),
            clean.replace(' ', "\u{a0}"),
            format!("\u{feff}\n\n{clean}\n\n"),
            format!("```json\n{clean}\n```"),
            // Prose becomes comments, and `#` is not a cell in a file with comments.
            match clean.contains("# #") || clean.contains("\n###") {
                true => clean.to_owned(),
                false => format!("Here it is:\n```\n{clean}\n```\nIt flies."),
            },
        ] {
            let read = load(&text).map(|(board, notices)| (board.pattern, notices));
            assert_eq!(read, Ok((glider(), vec![])), "{text}");
        }
    }
}

#[test]
fn a_heading_is_never_cells_and_cells_are_never_a_heading() {
    let eleven_rows = format!("11\n{}", "..........1\n".repeat(11));
    for (text, wanted) in [
        (format!("10 10\n{}", "0 0 0 0 0 0 0 0 0 1\n".repeat(10)), "9bo$".repeat(10)),
        (format!("10\n{}", "0000000001\n".repeat(10)), "9bo$".repeat(10)),
        (eleven_rows, "10bo$".repeat(11)),
        ("4\n0 0\n1 0\n0 1\n1 1\n".into(), "2o$2o".into()),
        ("11\n11\n".into(), "2o$2o".into()),
        ("2\n10\n11\n".into(), "o$2o".into()),
        (format!("10\n{}", "0 0\n2 0\n".repeat(5)), "obo".into()),
        ("10\n001\n".into(), "o$2bo".into()),
        ("11\n1.\n".into(), "2o$o".into()),
        ("..1..\n..1..\n..1..\n".into(), "2bo$2bo$2bo".into()),
        (",1,1,\n1,,,1\n,1,1,\n".into(), "b2o$o2bo$b2o".into()),
        ("1,1,\n1,1,\n".into(), "2o$2o".into()),
        ("1 0 0 0 1\n1 1 0 0 0\n".into(), "o3bo$2o".into()),
        ("[1 1 1]".into(), "3o".into()),
        ("[]".into(), "b".into()),
    ] {
        assert_eq!(cells(&text), cells(&format!("{wanted}!")), "{text}");
    }
}

#[test]
fn pairs_keep_their_place_exactly() {
    let far = white(&[(-3_999_999_999_999_999_999, 7), (2, -5)]);
    for text in ["[[-3999999999999999999, 7], [2, -5]]", "x y\n-3999999999999999999 7\n2 −5"] {
        assert_eq!(cells(text), far, "{text}");
    }
}

#[test]
fn what_could_be_two_things_is_refused_with_both() {
    for (text, said) in [
        ("[[0,0],[1,0],[0,1],[1,1]]", "rows of 0 and 1, or the x and y of live cells"),
        ("[0 1; 1 1]", "rows of 0 and 1, or the x and y of live cells"),
        ("[0, 1, 1, 1]", "a row of 0 and 1, or the x and y of live cells"),
        ("{0, 1, 0,\n0, 0, 1,\n1, 1, 1}", "one row of 0 and 1, or several"),
        ("2 2\n1 1\n1 0\n", "the x and y of live cells, or a size and then rows"),
        ("2\n1 1\n1 0\n", "a size and then rows of 0 and 1, or a count"),
        ("[0] [1] [0]\n[1] [1] [1]", "a row, or a cell of one"),
        ("0\t\t1\n1\t1\t1\n", "empty cells or only spacing"),
        ("\t1\t\n\t\t1\n1\t1\t1\n", "empty cells or only spacing"),
    ] {
        assert_refused(text, said);
    }
}

#[test]
fn no_text_is_read_by_dropping_what_does_not_fit() {
    for (text, said) in [
        ("0 1 0; 0 0 1; 1 1 1", "this is not RLE"),
        (".O.;..O;OOO", ":1:1: expected one cell in each field"),
        ("0,1,0\n0,x,1\n1,1,1", ":2:3: `x` is not a whole number"),
        ("0 1 0\n0 0 2\n1 1 1", ":2:1: expected a row of 0 and 1"),
        ("1 0 0 0 1\n1 0 2 0 0", ":2:1: expected a row of 0 and 1"),
        ("0O0\n00O\nO1O", "this is not RLE"),
        ("1 0\n2 1\n0 2 7", ":3:1: expected a cell's x and y"),
        (
            "4 4\n0 1 0\n0 0 1\n1 1 1",
            ":1:1: this is not the size of the grid below it, which is 3×3",
        ),
        ("4 4\n.O.\n..O\nOOO", ":1:1: this is not the size of the grid below it, which is 3×3"),
        ("4\n1 0\n2 1\n0 2", ":1:1: this is not the number of pairs below it, which is 3"),
        ("x,y\n#DIV/0!,7\n2,1\n", "a spreadsheet's error"),
        ("[[NaN, 1, 0],\n[0, 0, 1]]", ":1:3: this is not a list"),
        ("[0, 1, 0]\n[O, O, O]\n[1, 1, 1]", ":2:2: this is not a list"),
        ("x,y\n", "has no cells"),
        (",,,\n", "has no cells"),
        ("3.", "no live cells"),
        ("[[0,1,0],\n[0,0,1],\n[1,1,?]]", ":3:6: this is not a list"),
        ("[[0,1,0],[0,0,1]", "this is not a list"),
        ("[[0,1,0),[0,0,1]]", ":1:8: this is not a list"),
        ("[[0,1,0],,[0,0,1]]", "this is not a list"),
        ("[[0,1,0],[0,0,1]] 1", "this is not a list"),
        ("[[[0,1,0]],[[0,0,1]]]", "this is not a list"),
        ("[[0 1 ... 0]\n [1 1 ... 1]]", "this is not a list"),
        ("[0][1][0]", "this is not a list"),
        ("{\"cells\": [[1, 2]]}", "this is not a list"),
        ("[[0,1,0],[0,0.5,1]]", "item 2 of the list: `0.5` is not a whole number"),
        ("[[0,1,0],[0,2,1]]", "item 2 of the list: expected a row of 0 and 1"),
        ("[1, 0, 2]", "an odd number"),
        ("[[0, 9000000000000000000]]", "beyond the limit"),
    ] {
        assert_refused(text, said);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_grid_is_the_same_in_every_notation(
        rows in (3..9_usize).prop_flat_map(|width| prop::collection::vec(prop::collection::vec(0..2_u8, width), 2..9)),
    ) {
        let places = (0..).zip(&rows).flat_map(|(y, row)| (0..).zip(row).map(move |(x, &bit)| (x, y, bit)));
        let wanted = white(&places.filter(|place| place.2 == 1).map(|(x, y, _)| (x, y)).collect::<Vec<_>>());
        let joined = |between_cells: &str, between_rows: &str| {
            let row = |row: &Vec<u8>| row.iter().map(u8::to_string).collect::<Vec<String>>().join(between_cells);
            rows.iter().map(row).collect::<Vec<String>>().join(between_rows)
        };
        for text in [
            format!("{rows:?}"),
            format!("{rows:#?}"),
            format!("{{{{{}}}}}", joined(",", "},{")),
            format!("[{}]", joined(" ", "; ")),
            format!("{} {}\n{}", rows.len(), rows[0].len(), joined(" ", "\n")),
            joined("", "\n"),
            joined("\t", "\r\n"),
            joined(";", "\n"),
        ] {
            prop_assert_eq!(load(&text).map(|(board, _)| board.pattern), Ok(wanted.clone()), "{}", text);
        }
    }
}
