//! Plaintext, symbols, Life 1.05 and 1.06, macrocell, and what all text formats share.

use super::*;

#[test]
fn every_format_reads_the_same_however_it_was_saved_or_pasted() {
    let glider = board(Space::INFINITE, glider());
    for clean in GLIDERS {
        let is_cells = |line: &&str| {
            !line.starts_with(['!', '[']) && (!line.starts_with('#') || line.starts_with("#P"))
        };
        let texts = [
            clean.to_owned(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\r\r\n"),
            clean.replace('\n', " \t\n"),
            clean.replace(' ', "\u{a0}"),
            clean.replace(' ', " \t "),
            clean.trim_end().to_owned(),
            clean.to_lowercase(),
            clean.to_uppercase(),
            clean.lines().filter(is_cells).collect::<Vec<_>>().join("\n"),
            format!("\u{feff}{clean}\u{1a}"),
            format!("\n\n    {}\n\n", clean.replace('\n', "\n    ")),
            clean.replace('\n', "\n  "),
            clean.replace("1.05", "1.0x").replace("1.06", "1.05").replace("1.0x", "1.06"),
        ];
        let encoded: [Vec<u8>; 4] = [
            utf16(clean, u16::to_le_bytes),
            gzipped(&utf16(clean, u16::to_be_bytes)),
            [gzipped(&clean.as_bytes()[..20]), gzipped(&clean.as_bytes()[20..])].concat(),
            [b"#C Ren\xe9e\n", clean.as_bytes()].concat(),
        ];
        for file in texts.map(String::into_bytes).into_iter().chain(encoded) {
            let shown = String::from_utf8_lossy(&file);
            assert_eq!(load(&file), Ok((glider.clone(), vec![])), "{shown:?}");
        }
        let notes = read_str("test", clean).unwrap().notes;
        assert_eq!(notes.name.as_deref(), Some("Glider"), "{clean}");
    }
}

#[test]
fn each_format_puts_its_cells_where_it_should() {
    for (file, wanted) in [
        ("!Name: two\n.O\n\n\n*..*  \n", white(&[(1, 0), (0, 3), (3, 3)])),
        (". o …x\n", white(&[(1, 0), (5, 0)])),
        (".RGY\nBMCW\n", cells(".ABC$DEFG!")),
        ("BMCWBMCWBMCWBMCWBMCW", cells("DEFGDEFGDEFGDEFGDEFG!")),
        ("BM\n\u{1a}", cells("DE!")),
        ("bbb\n", cells("3D!")),
        ("bob\n!", white(&[(1, 0)])),
        ("4o!", white(&[(0, 0), (1, 0), (2, 0), (3, 0)])),
        (".\n", Pattern::default()),
        ("#Life 1.06\n", Pattern::default()),
        ("[M2] (golly 3.3)\n#R B3/S23\n", Pattern::default()),
        ("#Life 1.05\n#P -4 -1\n*\n\n*\n#P\n.*\n", white(&[(-4, -1), (-4, 0), (1, 0)])),
        ("#Life 1.06\n-10 20\n−9\t20\n  -8, +20\n", white(&[(-10, 20), (-9, 20), (-8, 20)])),
        ("[M2]\n.*$..*$***$\n4 0 0 0 1\n", white(&[(1, 1), (2, 2), (0, 3), (1, 3), (2, 3)])),
        ("[M2]\n*$\n", white(&[(-4, -3)])),
        ("[M2]\n1 1 2 0 4\n", cells("AB$.D!").shifted(Point::new(-1, 0))),
        ("[M2]\n#R LifeHistory\n1 1 2 4 5\n", cells("AB$DE!").shifted(Point::new(-1, 0))),
        ("#C converted from [M2] form\nx = 13, y = 1\n1\n2bo!", white(&[(12, 0)])),
        ("x = 2, y = 5\no4$bo!", white(&[(0, 0), (1, 4)])),
        (&format!("x = 1, y = 3001\no{}$o!", "$b".repeat(2999)), white(&[(0, 0), (0, 3000)])),
        (
            "#CXRLE Pos=-5000000000,7000000001\nx = 1, y = 1\no!",
            white(&[(-5_000_000_000, 7_000_000_001)]),
        ),
        (
            "x = 12, y = 1, rule = B3/S23:T8,8\n2obo3b5o!",
            white(&[(-4, -4), (-3, -4), (-1, -4), (3, -4)]),
        ),
    ] {
        assert_eq!(board_of(file).pattern, wanted, "{file}");
    }
}

#[test]
fn every_format_can_name_its_rule() {
    for (file, rule) in [
        ("#Life 1.05\n#R B234\n#P\n*", "B234/S"),
        ("#Life 1.06\n#R 23/36\n0 0", "B36/S23"),
        ("[M2]\n#R B1/S\n*$", "B1/S"),
        ("x = 2, y = 1, rule = B2/S\n2o!", "B2/S"),
        ("x = 1, y = 1, rule = D:1//0-6\no!", "B1/SV"),
        ("#R Someone\nx = 1, y = 1, rule = 23/36\no!", "B36/S23"),
    ] {
        assert_eq!(board_of(file).world.rule.to_string(), rule, "{file}");
    }
    for rule in ["W23", "B2o/S2mH", "345/2/400"] {
        assert_refused(format!("x = 1, y = 1, rule = {rule}\nA!"), rule);
        assert_refused(format!("[M2]\n#R {rule}\n1 0 0 0 9"), rule);
    }
}

#[test]
fn names_and_comments_are_kept_and_a_stray_byte_in_one_is_marked() {
    let file =
        "#N Name\n#O Ada\n#O Grace\n#C   a diagram\n#C\n#c old\nx = 1, y = 1\no! after\nwards";
    let comments = "Grace\n  a diagram\n\nold\nafter\nwards\n".into();
    let wanted = Notes {
        name: Some("Name".into()),
        author: Some("Ada".into()),
        comments,
        ..Notes::default()
    };
    assert_eq!(read_str("test", file).unwrap().notes, wanted);

    for (file, name) in [
        ("!Name: グライダー\nOO\n".as_bytes(), "グライダー"),
        (b"!Name: Ren\xe9e\nOO\n", "Ren\u{fffd}e"),
    ] {
        assert_eq!(document(file, Reading::default()).unwrap().notes.name.unwrap(), name);
    }
}

#[test]
fn a_plain_cell_takes_the_colour_asked_for() {
    let cyan = Reading { colour: Some(Colour::CYAN.into()), ..Reading::default() };
    for file in GLIDERS {
        let read = document(file, cyan).unwrap();
        let has_own_colours = file.contains(['W', '7']);
        assert_eq!(
            (read.two_state, read.cells.census().population.red),
            (!has_own_colours, 5 * u128::from(has_own_colours))
        );
    }
}

#[test]
fn what_is_ambiguous_or_wrong_is_refused_with_its_place() {
    for (file, said) in [
        (" O\n  O\nOOO", ":2:1: the blanks are ambiguous"),
        ("O O\nOOO", ":1:2: the blanks are ambiguous"),
        ("bob\nbbo\nooo", ":1:2: `o` is ambiguous"),
        (".O.\n..0\nOO3", ":2:3: unexpected `0`"),
        ("!Name: x\r\r\n.O\r\r\n.?", ":3:2: unexpected `?`"),
        ("#Life 1.06\n0 0\n1 2 3", ":3:1: expected a cell's x and y"),
        ("#Life 1.06\n0 99999999999999999999", ":2:1: the pattern reaches beyond the limit"),
        ("#Life 1.05\n#P 4000000000000000000 0\n**", ":3:1: the pattern reaches beyond the limit"),
        ("[M2]\n*$\n4 0 0 0 7", ":3:9: node 7 does not come before"),
        ("[M2]\n*$\n4 0 0 0 2", ":3:9: node 2 does not come before"),
        ("[M2]\n*$\n5 0 1 0 0", ":3:5: node 1 is of level 3, not 4"),
        ("[M2]\n.........*$", ":2:9: a leaf has only 8×8"),
        ("[M2]\n*$\n4 0 0 1", ":3:1: expected a level"),
        ("[M2]\n1 0 8 0 0", ":2:5: state 8"),
        ("[M2]\n5000 0 0 0 0", "limit of 1024"),
        ("#MCell 4.00\n#GAME Life", "has no cells"),
        ("PK\u{3}\u{4}\u{14}\0....", "a zip that is damaged"),
        ("\u{7f}ELF\u{2}\u{1}\0\0\u{1}", "neither a picture nor text"),
    ] {
        assert_refused(file, said);
    }
    let whole = gzipped(GLIDERS[0].as_bytes());
    assert_refused(&whole[..whole.len() - 12], "the gzip data is cut off");
    assert_refused(&whole[..whole.len() - 2], "the gzip data is cut off");
}

#[test]
fn a_macrocell_file_that_has_lost_its_end_gets_a_notice() {
    let (_, notices) = load("[M2]\n*$\n4 1 0 0 0\n5 2 0 0 0\n4 0 1 0 0\n").unwrap();
    assert!(notices[0].contains("may be cut off"), "{notices:?}");
}

/// A macrocell file of levels 4 to `top`. Each node has the previous node where `quarters` gives 1.
fn nested(top: u32, quarters: impl Fn(u32) -> [u32; 4]) -> String {
    let line = |level: u32| {
        let [a, b, c, d] = quarters(level).map(|used| used * (level - 3));
        format!("{level} {a} {b} {c} {d}\n")
    };
    format!("[M2]\n*$\n{}", (4..=top).map(line).collect::<String>())
}

#[test]
fn a_deep_tree_is_read_if_its_cells_are_in_range() {
    let central = nested(900, |level| if level == 900 { [0, 0, 0, 1] } else { [1, 0, 0, 0] });
    assert_eq!(board_of(central).pattern, white(&[(0, 1)]));
    assert_refused(nested(64, |_| [1, 0, 0, 0]), "beyond the limit");
    assert_refused(nested(63, |_| [1, 0, 0, 0]), "beyond the limit");
}

#[test]
fn a_small_file_that_declares_something_vast_is_refused() {
    assert_refused(nested(33, |_| [1; 4]), "1,152,921,504,606,846,976 cells");
    let bomb = |unit: &str| {
        let megabyte = gzipped(unit.repeat((1 << 20) / unit.len()).as_bytes());
        [gzipped(b"x = 1, y = 1\n"), megabyte.repeat(90)].concat()
    };
    assert_refused(bomb("b"), "it unpacks to more than");
    assert_refused(bomb("o63b"), "it unpacks to more than");
    assert_refused(bomb("o63b\n"), "would fill more than");
    assert_refused(bomb("#C\t...\n"), "the comments are over the limit");
    let trusted = read(Input::new("test", &bomb(" ")[..], true).unwrap(), Reading::default());
    assert!(trusted.unwrap_err().to_string().contains("it has no cells"));
}
