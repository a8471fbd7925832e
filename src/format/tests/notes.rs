//! Whatever names and comments a board has, the files that it is written to open again.

use super::*;
use crate::model::{Quadtree, Solid, Volume, VolumeWorld};

/// The notes that come back from each format. The first three keep them exactly.
fn reopened(notes: &Notes, board: &Board) -> Vec<Notes> {
    let mut files: [Vec<u8>; 5] = Default::default();
    let [in_rle, in_tree, in_volume, in_rows, in_list] = &mut files;
    let mut writer =
        super::super::rle::Writer::new(in_rle, board.world, 0, board.pattern.census(), notes)
            .unwrap();
    writer.band(&board.pattern).and_then(|()| writer.finish()).unwrap();
    macrocell::write(&Quadtree::of(&board.pattern).unwrap(), board.world, 0, notes, in_tree)
        .unwrap();
    let volume = Volume::new(VolumeWorld::default(), Solid::empty(glam::UVec3::ONE));
    rle3::write(&volume, notes, in_volume).unwrap();
    rows::write_plaintext(board, notes, in_rows).unwrap();
    coordinates::write(board, notes, in_list).unwrap();
    let reopen = |file: &Vec<u8>| read_volume(Input::new("test", &file[..], false).unwrap(), None);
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
