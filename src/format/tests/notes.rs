//! Whatever names and comments a board has, the files that it is written to open again.

use super::*;
use crate::model::{Solid, Volume, VolumeWorld};

/// The notes that come back from each format. The first three keep them exactly.
fn reopened(notes: &Notes, board: &Board) -> Vec<Notes> {
    let volume = Volume::new(VolumeWorld::default(), Solid::empty(glam::UVec3::ONE));
    let files = [
        written(|out| {
            let census = board.pattern.census();
            let mut writer = crate::format::rle::Writer::new(out, board.world, 0, census, notes)?;
            writer.band(&board.pattern)?;
            writer.finish()
        }),
        macrocell_of(board, notes),
        written(|out| rle3::write(&volume, notes, out)),
        written(|out| rows::write_plaintext(board, notes, out)),
        life_106_of(board, notes),
    ];
    let reopen = |file: &String| read_volume(Input::new("test", file.as_bytes(), false)?, None);
    files.iter().map(|file| reopen(file).unwrap().notes).collect()
}

fn awkward_text() -> impl Strategy<Value = String> {
    let parts = [
        "\0", "\n", "\r", " ", "\u{1a}", "\u{1b}", "\u{feff}", "\u{2028}", "!", "#", "#C", "x = 3",
        "Name:", "XRLE", "[M2]", "3D", "é", "a", "=", "$", "\t",
    ];
    prop::collection::vec(prop::sample::select(parts.to_vec()), 0..8)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_name_and_comment_come_back(name in awkward_text(), comment in awkward_text(), cells in 0..2_usize) {
        let notes = Notes::new(&name, &comment);
        let found = reopened(&notes, &board(Space::INFINITE, white(&[(1, 2)][..cells])));
        let wanted = Notes { name: notes.name.clone().filter(|name| !name.is_empty()), ..notes };
        prop_assert_eq!(&found[..3], &[wanted.clone(), wanted.clone(), wanted]);
    }
}

#[test]
fn comments_that_are_too_long_to_read_are_cut_before_they_are_written() {
    let mut notes = Notes::new("long", &"é".repeat(3 << 20));
    notes.add_last("the mark");
    for found in reopened(&notes, &board(Space::INFINITE, white(&[(0, 0)]))) {
        assert!(found == notes && found.comments.ends_with("é\nthe mark\n"));
    }
}

#[test]
fn control_characters_in_a_files_notes_are_not_written_again() {
    let file = "#N a\u{1b}]0;b\u{7}c\n#O d\u{9b}2Je\n#C f\u{1b}[31mg\th\no!";
    let notes = read_str("test", file).unwrap().notes;
    for found in reopened(&notes, &board(Space::INFINITE, white(&[(0, 0)]))) {
        assert_eq!(
            (found.name.as_deref(), found.author.as_deref(), &*found.comments),
            (Some("a ]0;b c"), Some("d 2Je"), "f [31mg\th\n")
        );
    }
}
