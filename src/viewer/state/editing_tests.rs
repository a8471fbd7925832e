//! Edits, the clipboard and pictures keep the user's cells, colours and selection.

use tempfile::TempDir;

use super::Action::*;
use super::tests::{GLIDER, viewer, viewer_of};
use super::*;
use crate::model::{Board, Colour, Pattern, Point, Rect, Side, Size, Space, World};
use crate::testing::*;

fn at_origin(pattern: Pattern) -> Pattern {
    let corner = pattern.bounds().unwrap().corner();
    pattern.shifted(Point::ORIGIN - corner)
}

#[test]
fn a_pattern_that_fits_a_new_size_is_centred_and_undo_puts_it_back() {
    let gun = Board::from_rle(include_str!("../../../scenarios/figures/gosper-gun.rle")).unwrap();
    let gun = at_origin(gun.pattern);
    for size in ["64x48", "36x9"] {
        let mut viewer = viewer_of(board(Space::INFINITE, gun.clone()));
        viewer.change_world(WorldChange::Size(size.into()));
        let resized = viewer.board();
        assert_eq!(viewer.workspace.dialog, None);
        assert_eq!(resized.world.space.size(), size.parse().unwrap());
        assert_eq!(resized.pattern, gun.clone().shifted(Point::new(-18, -4)));
        assert_eq!(viewer.after(&[Undo]), board(Space::INFINITE, gun.clone()));
        assert_eq!(viewer.after(&[Redo]), resized);
    }
}

#[test]
fn a_pattern_that_is_within_a_new_size_stays_where_it_is() {
    let mut viewer = viewer(GLIDER);
    viewer.change_world(WorldChange::Size("6x6".into()));
    assert_eq!(viewer.board().pattern, cells(GLIDER));
}

#[test]
fn a_new_side_moves_the_life_only_along_its_own_axis() {
    let space = Space::sized(20, 20, "open").unwrap();
    let mut viewer = viewer_of(board(space, cells(GLIDER).shifted(Point::new(500, 700))));
    viewer.change_world(WorldChange::Side(1, Side::Wrap));
    assert_eq!(viewer.board().pattern, cells(GLIDER).shifted(Point::new(-1, 700)));
}

#[test]
fn a_crop_does_not_centre_on_the_empty_space_between_the_life() {
    let mut viewer = viewer("2o500bo$2o!");
    viewer.change_world(WorldChange::Size("20x20".into()));
    let Some(Dialog::Crop(world)) = viewer.workspace.dialog else { panic!("no question") };
    viewer.flat().set_world(world, true);
    assert_eq!(viewer.board().pattern, cells("2o$2o!"));
}

#[test]
fn what_is_cut_or_copied_is_pasted_in_its_own_colours_whatever_the_pen() {
    for (rle, planes, pasted) in [
        ("3o!", Colour::WHITE, "3G!"),
        ("ABG!", Colour::WHITE, "ABG!"),
        ("GCB!", Colour::GREEN, "3B!"),
    ] {
        for action in [Cut, Copy] {
            let mut viewer = viewer(rle);
            viewer.workspace.display.planes = planes;
            viewer.settle();
            viewer.after(&[Ink(Colour::BLUE.into()), SelectAll, action]);
            let text = viewer.workspace.copied.take().unwrap();
            viewer.paste(text.replace('\n', "\r\n"));
            viewer.settle();
            let floating = viewer.flat().editor.floating.take().unwrap();
            assert_eq!(floating.cells, cells(pasted), "{text}");
        }
    }
}

#[test]
fn cutting_twice_leaves_the_cells_on_the_clipboard() {
    let mut viewer = viewer(GLIDER);
    assert!(viewer.after(&[SelectAll, Cut, Cut]).pattern.is_empty());
    assert_eq!(cells(&viewer.workspace.copied.take().unwrap()), cells(GLIDER));
    viewer.after(&[Copy]);
    assert_eq!(viewer.workspace.copied, None);
}

#[test]
fn undo_and_redo_take_the_selection_along_with_its_cells() {
    let mut viewer = viewer("5o!");
    let selection_after = |viewer: &mut Viewer, actions: &[Action]| {
        viewer.after(actions);
        viewer.flat().editor.selection.unwrap()
    };
    let row = selection_after(&mut viewer, &[SelectAll]);
    let column = selection_after(&mut viewer, &[TurnRight]);
    assert_eq!(column, Rect::new(Point::new(2, -2), Size::new(1, 5)));
    viewer.stroke((2, 0), (9, 0));
    let moved = column.shifted(Point::new(7, 0));
    let advanced = selection_after(&mut viewer, &[AdvanceSelection]);
    assert_eq!(advanced.size(), Size::new(3, 5));
    for wanted in [moved, column, row] {
        assert_eq!(selection_after(&mut viewer, &[Undo]), wanted);
    }
    assert_eq!(selection_after(&mut viewer, &[Redo]), column);
    assert_eq!(selection_after(&mut viewer, &[Redo, Redo]), advanced);
}

#[test]
fn a_plain_picture_of_the_view_opens_as_the_board_however_the_window_shows_it() {
    let ways: [fn(&mut Viewer); 8] = [
        |_| (),
        |viewer| viewer.act(Decompose),
        |viewer| viewer.act(Symbols),
        |viewer| viewer.act(Trails),
        |viewer| viewer.workspace.display.planes = Colour::RED,
        |viewer| viewer.workspace.exports.sizes[0] = "1920x1080".into(),
        |viewer| viewer.flat().camera.fit(Size::new(1 << 30, 1 << 30).centred()),
        |viewer| viewer.change_world(WorldChange::Rule("HexLife".into())),
    ];
    let soup = soup_board(37, 23, "reflect");
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("view.png");
    for world in [soup.world, World::default()] {
        for (number, way) in ways.into_iter().enumerate() {
            let mut viewer = viewer_of(Board { world, ..soup.clone() });
            way(&mut viewer);
            viewer.after(&[ExportPicture]);
            assert_eq!(viewer.workspace.exports.crop, Crop::View);
            viewer.workspace.exports.is_plain = true;
            viewer.save_now(Purpose::Picture, &file);
            let read = open(&file).unwrap().board.pattern;
            assert!(at_origin(read) == at_origin(soup.pattern.clone()), "way {number} in {world}");
            std::fs::remove_file(&file).unwrap();
        }
    }
}
