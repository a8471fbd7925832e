//! Zip files.

use std::io::{Cursor, Write};

use super::*;

const RULE: &[u8] =
    b"@RULE Zipped\n@TABLE\nn_states:12\nneighborhood:vonNeumann\nsymmetries:none\n";

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zip_gives_its_pattern_under_its_own_rule() {
    let pattern = gzipped(b"x = 1, y = 1, rule = Zipped\nK!");
    let board = board_of(zipped(&[
        ("README.txt", b"Open the pattern."),
        ("__MACOSX/._a.rle.gz", b"\0"),
        ("rules/Broken.rule", b"@RULE Broken"),
        ("rules/Zipped.rule", RULE),
        ("start.lua", b"error()"),
        ("a.rle.gz", &pattern),
    ]));
    assert_eq!((board.world.rule.states(), board.states().highest().0), (12, 11));
}

#[test]
fn of_several_patterns_one_is_named_after_the_zip_and_the_error_lists_them() {
    let zip = zipped(&[("a.rle", b"o!"), ("more/b.rle", b"2o!")]);
    assert_refused(
        &zip,
        "holds 2 patterns; open one of these:\n    test/a.rle\n    test/more/b.rle",
    );
    assert_refused(zipped(&[("only.lua", b"")]), "it holds no pattern");

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("two.zip"), zip).unwrap();
    let member =
        |name: &str| read(Input::open(&folder.path().join(name), false)?, Reading::default());
    assert_eq!(member("two.zip/more/b.rle").unwrap().cells, cells("2o!"));
    assert!(member("two.zip/c.rle").unwrap_err().to_string().contains("has no c.rle"));
}

#[test]
fn a_zip_that_unpacks_to_far_more_than_its_length_or_than_it_states_is_refused() {
    let zip = zipped(&[("a.rle", &[b' '; 5000])]);
    let directory = zip.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    for (stated, said) in [(1_u32 << 30, "it unpacks to more than"), (10, "cannot read test")] {
        let mut zip = zip.clone();
        zip[directory + 24..][..4].copy_from_slice(&stated.to_le_bytes());
        assert_refused(zip, said);
    }
}

#[test]
fn pnm_pictures_are_read_as_text_and_as_bytes() {
    for file in
        [&b"P3\n# two pixels\n2 1\n255\n255 0 0  0 0 255\n"[..], b"P6 2 1 255\n\xff\0\0\0\0\xff"]
    {
        assert_eq!(board_of(file).pattern, cells("AD!"));
    }
    // In a bitmap 1 is black.
    assert_eq!(board_of("P1\n3 1\n0 1 0\n").pattern, cells("obo!"));
}
