//! Several boards at once.

use tempfile::TempDir;

use super::Action::*;
use super::tests::{GLIDER, until, viewer};
use super::*;
use crate::model::{Colour, Point};
use crate::testing::*;

fn titles(viewer: &Viewer) -> Vec<&str> {
    viewer.all_tabs().map(|(_, scene)| scene.title()).collect()
}

fn generations(viewer: &Viewer) -> Vec<u64> {
    viewer.all_tabs().map(|(_, scene)| scene.readout().unwrap().status.generation).collect()
}

fn draw_at(viewer: &mut Viewer, x: i64) {
    viewer.flat().camera.resize(glam::UVec2::splat(400));
    viewer.act(Ink(Colour::RED.into()));
    viewer.stroke((x, 9), (x, 9));
    viewer.settle();
}

#[test]
fn only_a_built_in_board_that_has_not_been_edited_is_replaced() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("mine.rle");
    std::fs::write(&file, "3o!").unwrap();
    let mut viewer = viewer(GLIDER);
    viewer.open_now("figure:block");
    viewer.open_now("figure:boat");
    assert_eq!(viewer.tabs.order().len(), 1);
    draw_at(&mut viewer, 5);
    viewer.open_now(&file);
    viewer.open_now("figure:loaf");
    viewer.open_now("figure:tub");
    assert_eq!(titles(&viewer), ["boat", "mine.rle", "tub"]);
    assert_eq!(viewer.workspace.dialog, None);
}

#[test]
fn each_tab_has_its_own_history_and_a_pattern_in_hand_comes_along() {
    let mut viewer = viewer(GLIDER);
    draw_at(&mut viewer, 5);
    assert_eq!(viewer.after(&[DuplicateTab]).pattern.census().population.any, 6);
    assert!(!viewer.can(Undo) && viewer.scene.is_unsaved());
    viewer.go_to(8);
    viewer.flat().editor.floating = Floating::new(cells("2o$2o!"));
    assert_eq!(viewer.after(&[SwitchTab(1), Undo]), board(crate::Space::INFINITE, cells(GLIDER)));
    assert!(viewer.can(PutDown));
    assert_eq!(viewer.after(&[SwitchTab(-1)]).generation, 8);
}

#[test]
fn a_hidden_tab_makes_no_generations_and_survives_a_lost_device() {
    let mut viewer = viewer(GLIDER);
    viewer.set_speed(Speed(10));
    draw_at(&mut viewer, 5);
    viewer.act(RunOrPause);
    viewer.act(NewTab);
    let has_answered = |viewer: &Viewer| {
        let readouts = viewer.all_tabs().filter_map(|(_, scene)| scene.readout());
        readouts.filter(|readout| readout.status.commands_done == readout.sent).count() == 2
    };
    viewer.run_until(has_answered);
    let hidden = generations(&viewer)[0];
    viewer.act(RunOrPause);
    viewer.run_until(|viewer| viewer.status().generation > 200);
    viewer.change_device(Default::default(), &Fault::input("lost"));
    viewer.run_until(has_answered);
    assert_eq!(generations(&viewer)[0], hidden);
    viewer.act(SwitchTab(1));
    viewer.run_until(|viewer| viewer.status().generation > hidden + 10);
    assert!(viewer.scene.is_unsaved());
}

#[test]
fn closing_asks_about_each_unsaved_tab_in_turn() {
    let folder = TempDir::new().unwrap();
    let mut viewer = viewer(GLIDER);
    draw_at(&mut viewer, 5);
    viewer.after(&[NewTab]);
    draw_at(&mut viewer, 7);
    viewer.after(&[NewTab]);
    viewer.after(&[CloseTab]);
    assert_eq!(viewer.tabs.order().len(), 2);
    viewer.act(CloseTab);
    assert_eq!(viewer.workspace.dialog, Some(Dialog::Unsaved(Purpose::Save)));
    viewer.close_dialog();

    viewer.act(Quit);
    viewer.save_now(Purpose::Save, folder.path().join("second.rle"));
    assert_eq!((viewer.title(), viewer.has_closed()), ("test", false));
    assert_eq!(titles(&viewer), ["test", "second.rle"]);
    assert_eq!(
        open(folder.path().join("second.rle")).unwrap().board.pattern,
        cells("A!").shifted(Point::new(7, 9))
    );
    viewer.go_on(viewer.tabs.current);
    viewer.settle();
    assert!(viewer.has_closed());
}

#[test]
fn a_file_gets_the_board_that_its_name_was_asked_for() {
    let folder = TempDir::new().unwrap();
    let mut viewer = viewer(GLIDER);
    viewer.after(&[NewTab]);
    viewer.after(&[SwitchTab(1), Save, SwitchTab(1)]);
    viewer.save_now(Purpose::Save, folder.path().join("a.rle"));
    assert_eq!(open(folder.path().join("a.rle")).unwrap().board.pattern, cells(GLIDER));
}

#[test]
fn boards_side_by_side_keep_their_difference_whichever_leads() {
    let mut viewer = viewer(GLIDER);
    viewer.go_to(10);
    viewer.after(&[NewTab]);
    viewer.after(&[SideBySide, Step, Step, Step, StepBack]);
    viewer.run_until(|viewer| generations(viewer) == [12, 2]);
    viewer.set_speed(Speed::UNLIMITED);
    viewer.act(RunOrPause);
    viewer.run_until(|viewer| viewer.status().generation > 100_000);
    viewer.act(SwitchTab(1));
    viewer.run_until(|viewer| viewer.status().running);
    let last = viewer.after(&[RunOrPause]).generation;
    viewer.run_until(|viewer| generations(viewer) == [last, last - 10]);
    viewer.after(&[SideBySide, Step]);
    assert_eq!(generations(&viewer), [last + 1, last - 10]);
}

#[test]
fn the_tabs_of_a_window_that_crashed_are_offered_once_and_a_clean_close_leaves_nothing() {
    let folder = TempDir::new().unwrap();
    let files = || std::fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    let records = || files().filter(|path| path.extension().is_some_and(|end| end == "json"));
    let started = || {
        let mut viewer = viewer("o!");
        viewer.begin_recovery(folder.path());
        viewer
    };
    let run_until = |viewer: &mut Viewer, condition: &dyn Fn(&Viewer) -> bool| {
        until(|| {
            viewer.refresh();
            viewer.update_recovery();
            condition(viewer)
        })
    };
    let mut first = started();
    draw_at(&mut first, 5);
    first.after(&[NewTab]);
    first.open_now("figure:glider");
    first.go_to(6);
    let boards = [first.after(&[SwitchTab(1)]), first.after(&[SwitchTab(1)])];
    first.after(&[SwitchTab(1)]);
    run_until(&mut first, &|_| records().count() == 1);
    assert_eq!(started().workspace.dialog, None, "the window is still open");
    drop(first);

    let mut second = started();
    assert_eq!(second.workspace.dialog, Some(Dialog::Recover(2)));
    let old = records().next().unwrap();
    second.recover(true);
    run_until(&mut second, &|_| !old.exists());
    assert_eq!((second.tabs.place_of(second.tabs.current), second.scene.is_unsaved()), (1, true));
    assert_eq!([second.board(), second.after(&[SwitchTab(1)])], boards);
    second.act(Quit);
    second.go_on(second.tabs.current);
    run_until(&mut second, &Viewer::has_closed);
    second.update_recovery();
    assert_eq!(files().count(), 0);
}

/// Returns the links whose work was lost.
fn restore(viewer: &mut Viewer, links: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut restoring = restoring::Restoring::default();
    restoring.links.extend(links);
    while !restoring.is_done() {
        restoring.update(viewer, |text, viewer| viewer.follow(Link::read(text, "empty").unwrap()));
        viewer.settle();
    }
    restoring.lost
}

#[test]
fn unsaved_work_that_does_not_open_again_is_not_forgotten() {
    let links =
        ["unsaved&tab=0&rle=3o!", "unsaved&tab=1&rle=9o!&size=2x2", "tab=2&rle=9o!&size=2x2"];
    assert_eq!(restore(&mut viewer(GLIDER), links.map(String::from)), links[1..2]);
}

#[test]
fn a_full_row_of_tabs_and_a_game_are_restored_beside_the_first_board() {
    let mut crashed = viewer(GLIDER);
    [Game, Step].into_iter().for_each(|action| crashed.act(action));
    let game = link_tests::link(&mut crashed, Sharing::ForLater).unwrap();

    let mut viewer = viewer(GLIDER);
    viewer.tabs.keep_current();
    let boards = (0..32).map(|place| format!("unsaved&tab={place}&rle=3o!"));
    let lost = restore(&mut viewer, boards.chain([game]));
    assert_eq!((lost, viewer.tabs.order().len()), (Vec::new(), 34));
    assert!(viewer.scene.is_game() && viewer.scene.is_unsaved());
}

#[test]
fn a_file_that_lacks_the_cells_or_the_labels_does_not_count_as_saving_them() {
    let folder = TempDir::new().unwrap();
    let mut viewer = viewer(GLIDER);
    draw_at(&mut viewer, 5);
    viewer.save_now(Purpose::ForGolly, folder.path().join("a.rule"));
    assert!(folder.path().join("a.rule").exists() && viewer.scene.is_unsaved());
    viewer.flat().set_label(None, crate::format::Label { cell: Point::ORIGIN, text: "a".into() });
    viewer.act(Quit);
    viewer.save_now(Purpose::Save, folder.path().join("a.txt"));
    assert_eq!(viewer.workspace.dialog, Some(Dialog::Unsaved(Purpose::Save)));
}
