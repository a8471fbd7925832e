//! Placing things exactly, labels, scripts and hauls.

use glam::UVec2;
use tempfile::TempDir;

use super::Action::*;
use super::tests::{GLIDER, viewer, viewer_of};
use super::*;
use crate::engine::Backend;
use crate::format::Label;
use crate::model::{Pattern, Point, Size, Space};
use crate::source::Setup;
use crate::testing::*;

fn blank() -> Viewer {
    viewer_of(board(Space::INFINITE, Pattern::default()))
}

#[test]
fn nudged_cells_pass_over_others_and_one_undo_puts_them_back() {
    let first = cells("A2.A!");
    let mut viewer = viewer("A2.A!");
    viewer.flat().editor.selection = cells("A!").bounds();
    assert_eq!(viewer.after(&[Nudge(1, 0), Nudge(-1, 0)]).pattern, first);
    assert_eq!(viewer.after(&[Nudge(1, 0); 3]).pattern, cells("3.A!"));
    assert_eq!(viewer.after(&[Nudge(1, 0), Nudge(0, 1)]).pattern, cells("3.A$4.A!"));
    assert_eq!(viewer.after(&[Undo]).pattern, first);
    assert_eq!(viewer.flat().editor.selection, cells("A!").bounds());

    viewer.after(&[Use(Tool::Select), Nudge(0, 1)]);
    viewer.stroke((0, 1), (0, 1));
    assert_eq!(viewer.after(&[Nudge(0, 1)]).pattern, cells("3.A2$A!"));
}

#[test]
fn a_glider_in_hand_keeps_to_its_lane_in_both_directions() {
    let put_down = |actions: &[Action]| {
        let mut viewer = blank();
        viewer.flat().editor.floating = Floating::new(cells(GLIDER));
        viewer.after(actions);
        viewer.after(&[PutDown])
    };
    let [early, usual, late] = [&[StepBack; 9][..], &[], &[Step; 6]].map(put_down);
    assert_eq!(stepped(&Backend::cpu(), &early, 9).pattern, usual.pattern);
    assert_eq!(stepped(&Backend::cpu(), &usual, 6).pattern, late.pattern);
    let nudged = put_down(&[Step, Nudge(1, 0), StepBack]);
    assert_eq!(nudged.pattern, usual.pattern.shifted(Point::new(1, 0)));
}

#[test]
fn a_pattern_that_is_larger_than_the_board_stays_in_hand() {
    let mut viewer = viewer_of(board(Space::sized(4, 4, "wrap").unwrap(), Pattern::default()));
    viewer.flat().editor.floating = Floating::new(cells("9o!"));
    viewer.stroke((0, 0), (0, 0));
    assert!(viewer.error().contains("does not fit") && viewer.board().pattern.is_empty());
    viewer.change_world(WorldChange::Size("20x20".into()));
    viewer.settle();
    assert_eq!(viewer.after(&[PutDown]).pattern.census().population.any, 9);
}

#[test]
fn labels_stay_on_their_cells_through_a_file_and_their_text_stays_text() {
    let folder = TempDir::new().unwrap();
    let mut viewer = viewer(GLIDER);
    let texts = ["Планер", "a \" ]] [[ STOP 1 ]] #G &amp; \\n", "two\nlines", "x = 1, y = 1"];
    let labels = [0, 1, 2, 3]
        .map(|nth| Label { cell: Point::new(-7, nth), text: texts[nth as usize].into() });
    labels.iter().for_each(|label| viewer.flat().set_label(None, label.clone()));
    viewer.after(&[Undo]);
    assert!(viewer.flat().playing.labels == labels[..3] && viewer.scene.is_unsaved());
    viewer.after(&[Redo]);
    viewer.go_to(40);
    for name in ["a.rle", "a.mc", "a.lif", "a.cells"] {
        viewer.save_now(Purpose::Save, folder.path().join(name));
        let Setup { notes, board, .. } = open(folder.path().join(name)).unwrap();
        let moved =
            board.laid_out().unwrap().pattern.bounds().unwrap().corner() - Point::new(10, 10);
        let wanted = labels.clone().map(|label| Label { cell: label.cell + moved, ..label });
        assert_eq!((notes.labels(), notes.presentation().stop), (wanted.into(), None), "{name}");
    }
    assert!(!viewer.scene.is_unsaved());
}

fn opening_rle(text: &str) -> Viewer {
    let mut viewer = blank();
    viewer.open_source(Request { contents: Some(text.as_bytes().into()), ..Request::of("a.rle") });
    viewer
}

#[test]
fn a_script_sets_the_view_the_speed_and_where_to_stop() {
    let script = "#C [[ ZOOM 28 X 100 GPS 50 STEP 41 AUTOSTART STOP 90 COLOR LABEL Red ]]\n\
        #C [[ LABEL 1 -3 8 \"#1\" ]]\nx = 3, y = 3\nbo$2bo$3o!";
    let mut viewer = opening_rle(script);
    viewer.settle();
    assert_eq!((viewer.status().generation, viewer.pace().0), (90, Speed(11)));
    viewer.flat().camera.resize(UVec2::new(400, 400));
    let view = viewer.flat().camera.view.cells();
    assert!(
        view.holds(Size::new(18, 18).centred().shifted(Point::new(100, 0))) && view.width < 30,
        "{view}"
    );
    assert_eq!(viewer.flat().playing.labels.len(), 1);
}

#[test]
fn a_copy_of_a_board_does_not_go_on_to_where_its_script_starts() {
    let script = "#C [[ STARTFROM 20 ]]\nx = 3, y = 3\nbo$2bo$3o!";
    let mut viewer = opening_rle(script);
    assert_eq!(viewer.after(&[]).generation, 20);
    viewer.go_to(5);
    assert_eq!(viewer.after(&[DuplicateTab]).generation, 5);
}

#[test]
fn a_haul_is_saved_and_goes_on_in_another_window() {
    let folder = TempDir::new().unwrap();
    let search = |viewer: &mut Viewer, soups: u64| {
        viewer.searching.soups = soups;
        viewer.attempt(DestructiveAction::Search(Default::default()));
        viewer.settle();
        viewer.refresh();
        viewer.searching.bulletin.as_ref().unwrap().haul.clone()
    };
    let mut first = blank();
    search(&mut first, 30);
    first.save_now(Purpose::Haul, folder.path().join("haul"));
    let mut second = blank();
    second.open_now(folder.path().join("haul.json"));
    second.refresh();
    assert_eq!(second.workspace.dialog, Some(Dialog::Search));
    assert_eq!(second.searching.bulletin.as_ref().unwrap().haul.soups, 30);
    assert_eq!(search(&mut second, 60), search(&mut first, 60));
}

/// A viewer whose haul seems to have taken hours.
fn after_a_long_search() -> Viewer {
    let mut viewer = blank();
    viewer.searching.soups = 30;
    viewer.attempt(DestructiveAction::Search(Default::default()));
    viewer.settle();
    viewer.refresh();
    viewer.searching.bulletin.as_mut().unwrap().rate = 0.001;
    viewer
}

#[test]
fn a_long_search_is_not_dropped_unasked() {
    let folder = TempDir::new().unwrap();
    let asking = Some(Dialog::Unsaved(Purpose::Haul));
    let mut viewer = after_a_long_search();
    viewer.searching.seed += "2";
    viewer.attempt(DestructiveAction::Search(Default::default()));
    assert_eq!((&viewer.workspace.dialog, viewer.searching.is_running()), (&asking, false));
    viewer.close_dialog();
    viewer.act(Quit);
    viewer.save_now(Purpose::Haul, folder.path().join("finds.png"));
    assert_eq!((&viewer.workspace.dialog, viewer.has_closed()), (&asking, false));
    viewer.save_now(Purpose::Haul, folder.path().join("haul"));
    assert!(viewer.has_closed());

    let mut viewer = after_a_long_search();
    viewer.open_now(folder.path().join("haul.json"));
    assert_eq!(viewer.workspace.dialog, asking);
    viewer.discard_and_go_on(Purpose::Haul);
    assert_eq!(
        (&viewer.workspace.dialog, viewer.searching.is_unsaved()),
        (&Some(Dialog::Search), false)
    );
}

#[test]
fn a_haul_does_not_replace_one_of_other_soups() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("haul.json");
    after_a_long_search().save_now(Purpose::Haul, &path);
    let first = std::fs::read(&path).unwrap();
    let mut other = after_a_long_search();
    other.save_now(Purpose::Haul, &path);
    assert!(other.searching.is_unsaved());
    assert_eq!(std::fs::read(&path).unwrap(), first);
}

#[test]
fn a_json_file_of_cells_is_not_taken_for_a_haul() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("glider.json");
    std::fs::write(&path, "[[0,1,0],[0,0,1],[1,1,1]]").unwrap();
    let mut viewer = blank();
    viewer.open_now(path);
    assert_eq!(viewer.readout().status.census.population.any, 5);
}

#[test]
fn a_name_that_the_system_did_not_see_whole_replaces_no_file_unasked() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("gun.rle");
    std::fs::write(&path, "precious").unwrap();
    let mut viewer = blank();
    viewer.use_chosen_file(Purpose::Save, &folder.path().join("gun"));
    viewer.settle();
    let text = path.display().to_string();
    assert_eq!(viewer.workspace.dialog, Some(Dialog::Path { purpose: Purpose::Save, text }));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    viewer.use_chosen_file(Purpose::Save, &path);
    viewer.settle();
    assert_ne!(std::fs::read_to_string(&path).unwrap(), "precious");
}

#[test]
fn undo_drops_a_census_and_no_other_is_asked_for_until_the_board_is_back() {
    let mut viewer = viewer_of(soup_board(1024, 1024, "wrap"));
    viewer.after(&[SelectAll, FlipLeftRight, Cancel]);
    viewer.act(Census);
    let is_counting = |viewer: &Viewer| viewer.workspace.jobs.under_way().next().is_some();
    viewer.run_until(is_counting);
    viewer.act(Undo);
    let sent = viewer.readout().sent;
    viewer.scene.request_work(&mut viewer.workspace);
    assert_eq!((is_counting(&viewer), viewer.readout().sent), (false, sent));
    viewer.run_until(|viewer| !viewer.scene.is_unsaved() && is_counting(viewer));
}
