//! The workbench, driven by clicks and keys.

use egui::{Event, Key, Modifiers, Pos2, Role, pos2};
use egui_kittest::kittest::Queryable;

use super::tests::{Window, click, enter, press, press_ctrl, settle, type_in, window};
use crate::engine::Backend;
use crate::model::{Colour, Point};
use crate::testing::*;
use crate::viewer::state::tests::GLIDER;
use crate::viewer::state::{Action, Dialog, Floating, Tool, Viewer};

fn click_at(window: &mut Window, at: Pos2) -> &mut Viewer {
    window.hover_at(at);
    window.drag_at(at);
    window.event(Event::PointerButton {
        pos: at,
        button: egui::PointerButton::Primary,
        pressed: false,
        modifiers: Modifiers::NONE,
    });
    settle(window)
}

fn type_key<'a>(window: &'a mut Window, text: &str) -> &'a mut Viewer {
    window.event(Event::Text(text.into()));
    settle(window)
}

#[test]
fn tabs_are_added_shown_side_by_side_chosen_and_closed() {
    let mut window = window();
    assert!(window.query_by_role(Role::Tab).is_none());
    press_ctrl(&mut window, Key::D);
    assert_eq!(window.query_all_by_role(Role::Tab).count(), 2);
    click(&mut window, "Side by side");
    click(&mut window, "Step");
    let [right, left] = window.state().1[..] else { panic!("not two panes") };
    assert!(left.corner.x + left.shot.view.size().x < right.corner.x);
    let viewer = click_at(&mut window, pos2(100.0, 300.0));
    assert_eq!((viewer.title(), viewer.status().generation), ("test", 1));
    assert_eq!(click(&mut window, "Close test").title(), "Copy of test");
    assert_eq!(window.state().1.len(), 1);
}

#[test]
fn a_recipe_for_the_selection_is_watched_and_placed() {
    let mut window = window();
    settle(&mut window).open_now("figure:pond");
    settle(&mut window).act(Action::SelectAll);
    press_ctrl(&mut window, Key::M);
    window.get_by_label("Made by 2 collisions of 2 gliders.");
    click(&mut window, "Place pond");
    click_at(&mut window, pos2(200.0, 200.0));
    let after = stepped(&Backend::cpu(), &settle(&mut window).board(), 50);
    assert_eq!(after.pattern.census().population.any, 16);

    press(&mut window, Key::Escape);
    press_ctrl(&mut window, Key::M);
    enter(&mut window, "Object to make", "Beehive");
    window.get_by_label("Watch beehive").click();
    window.run_steps(3);
    let viewer = &mut window.state_mut().0;
    viewer.run_until(|viewer| {
        viewer.title() == "Making beehive" && viewer.status().census.population.any == 6
    });
    assert_eq!(viewer.tabs.order().len(), 2);
}

#[test]
fn arrows_nudge_the_selection_and_with_shift_they_pan() {
    let mut window = window();
    settle(&mut window).act(Action::SelectAll);
    window.key_press_modifiers(Modifiers::SHIFT, Key::ArrowDown);
    assert_eq!(
        press(&mut window, Key::ArrowLeft).board().pattern,
        cells(GLIDER).shifted(Point::new(-1, 0))
    );
}

#[test]
fn the_ghost_shows_what_comes_of_the_pattern_in_hand_and_names_it() {
    let mut window = window();
    settle(&mut window).flat().editor.floating = Floating::new(cells("3A$.A!"));
    type_key(&mut window, "\\");
    window.hover_at(pos2(200.0, 500.0));
    settle(&mut window);
    let aids = &settle(&mut window).flat().aids;
    let ghost = aids.ghost.found().unwrap().clone();
    assert_eq!(
        aids.outcome.found().unwrap()[0].summary,
        "What is left in red: 4 × blinker + glider."
    );
    assert_eq!(aids.lanes.found().unwrap()[0].planes, Colour::WHITE);
    let board = press(&mut window, Key::Enter).board();
    assert_eq!(stepped(&Backend::cpu(), &board, 64).pattern, ghost);
    assert!(settle(&mut window).flat().aids.ghost.found().is_none());
}

#[test]
fn an_oscillator_is_coloured_by_period() {
    let mut window = window();
    assert!(press_ctrl(&mut window, Key::P).flat().aids.periods.fault().is_some());
    settle(&mut window).open_now("figure:pentadecathlon");
    assert_eq!(settle(&mut window).flat().aids.periods.found().unwrap().period, 15);
}

#[test]
fn a_rule_is_edited_by_its_counts_and_letters() {
    let mut window = window();
    click(&mut window, "World");
    // The second click comes before the board has taken the first.
    window.get_by_label("B6").click();
    window.get_by_label("B8").click();
    click(&mut window, "Letters");
    assert_eq!(click(&mut window, "B2a").flat().playing.world.rule.to_string(), "B2a368/S23");
    window.get_by_role_and_label(Role::CheckBox, "B3").click();
    assert_eq!(settle(&mut window).flat().playing.world.rule.to_string(), "B2a68/S23");
}

#[test]
fn the_wall_shows_neighbours_that_last_and_gives_one_to_the_board() {
    let mut window = window();
    let first = press_ctrl(&mut window, Key::J).explorer.tiles[0].picture.clone();
    assert!(first.pixels().any(|pixel| pixel.0[0] > 200 && pixel.0[2] < 100));
    assert!(window.query_by_label("B23/S23").is_none() && window.query_by_label("B/S23").is_none());
    while settle(&mut window).explorer.tiles[0].picture == first {}
    click(&mut window, "explode");
    window.get_by_label("B23/S23");
    assert_eq!(click(&mut window, "B36/S23").flat().playing.world.rule.name(), Some("HighLife"));
}

#[test]
fn a_label_and_notes_are_written_in_cyrillic_moved_and_removed() {
    let mut window = window();
    click(&mut window, "Label");
    click_at(&mut window, pos2(200.0, 200.0));
    type_key(&mut window, "Планер ёж");
    let first = press(&mut window, Key::Enter).flat().playing.labels[0].cell;
    let place = window.get_by_label("Планер ёж").rect().center();
    window.drag_at(place);
    window.step();
    window.hover_at(pos2(400.0, 200.0));
    window.run_steps(2);
    window.drop_at(pos2(400.0, 200.0));
    let moved = settle(&mut window).flat().playing.labels[0].cell;
    assert!(moved.x > first.x + 10 && moved.y == first.y);

    click(&mut window, "Edit the name and comments…");
    type_in(&mut window, "Name", "Жизнь");
    assert_eq!(press(&mut window, Key::Enter).flat().playing.labels.len(), 1);
    window.get_by_label("Жизнь");
    click(&mut window, "Планер ёж");
    assert!(click(&mut window, "Remove").flat().playing.labels.is_empty());
}

#[test]
fn on_a_russian_layout_a_key_goes_by_its_place() {
    let mut window = window();
    for (key, text, tool) in
        [(Key::D, "в", Tool::Draw), (Key::Quote, "э", Tool::Label), (Key::S, "é", Tool::Label)]
    {
        let (physical_key, modifiers) = (Some(key), Modifiers::NONE);
        let down = Event::Key { key, physical_key, pressed: true, repeat: false, modifiers };
        window.input_mut().events.extend([down, Event::Text(text.into())]);
        assert_eq!(settle(&mut window).workspace.pen.tool, tool);
    }
}

#[test]
fn a_double_click_on_a_library_card_does_not_stamp_it() {
    let mut window = window();
    assert_eq!(press_ctrl(&mut window, Key::L).workspace.dialog, Some(Dialog::Library));
    let at = window.get_by_label("Loaf").rect().center();
    for pressed in [true, false, true, false] {
        let button = Event::PointerButton {
            pos: at,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        window.input_mut().events.extend([Event::PointerMoved(at), button]);
        window.step();
        window.state_mut().0.settle();
    }
    let viewer = settle(&mut window);
    assert!(viewer.can(Action::PutDown) && viewer.board().pattern == cells(GLIDER));
    assert_eq!(click_at(&mut window, at).board().pattern.census().population.any, 12);
}
