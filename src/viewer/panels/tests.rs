//! The panels, driven by clicks and keys. The harness also fails on a missing glyph.

use egui::{Event, Key, Modifiers, Role, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::engine::{Backend, EngineKind};
use crate::fault::Fault;
use crate::model::{Colour, ColourLaw, Side, Space};
use crate::render::Style;
use crate::testing::*;
use crate::viewer::flat::CoverageOf;
use crate::viewer::speed::Speed;
use crate::viewer::state::tests::{GLIDER, viewer_of};
use crate::viewer::state::{Action, Dialog, Purpose, STOPS, Tour};

pub type Window = Harness<'static, (Viewer, Vec<Pane>)>;

pub fn window() -> Window {
    let viewer = viewer_of(board(Space::INFINITE, cells(GLIDER)));
    let builder = Harness::builder().with_size((1280.0, 720.0)).with_context_setup(theme::apply);
    let mut window = builder.build_ui_state(
        |ui, (viewer, panes)| {
            let backdrop = show(ui, viewer);
            *panes = [backdrop.panes, backdrop.beside].concat();
        },
        (viewer, Vec::new()),
    );
    settle(&mut window);
    window
}

pub fn settle(window: &mut Window) -> &mut Viewer {
    window.run_steps(3);
    window.state_mut().0.settle();
    window.run_steps(3);
    &mut window.state_mut().0
}

pub fn click<'a>(window: &'a mut Window, label: &str) -> &'a mut Viewer {
    window.get_all_by_label(label).next_back().unwrap().click();
    settle(window)
}

pub fn press(window: &mut Window, key: Key) -> &mut Viewer {
    window.key_press(key);
    settle(window)
}

pub fn press_ctrl(window: &mut Window, key: Key) -> &mut Viewer {
    window.key_press_modifiers(Modifiers::COMMAND, key);
    settle(window)
}

pub fn type_in(window: &mut Window, field: &str, text: &str) {
    window.get_by_role_and_label(Role::TextInput, field).focus();
    window.run_steps(2);
    window.event(Event::Text(text.into()));
    window.run_steps(2);
}

pub fn enter<'a>(window: &'a mut Window, field: &str, text: &str) -> &'a mut Viewer {
    type_in(window, field, text);
    press(window, Key::Enter)
}

#[test]
fn the_buttons_and_keys_move_through_time() {
    let mut window = window();
    assert_eq!(click(&mut window, "Step").status().generation, 1);
    window.key_press(Key::Tab);
    assert_eq!(press(&mut window, Key::Space).status().generation, 18);
    assert_eq!(click(&mut window, "Back").status().generation, 17);
    assert_eq!(enter(&mut window, "Go to generation", "2^10").status().generation, 1024);
    window.get_by_label("1,024");
    assert_eq!(click(&mut window, "Reset").status().generation, 0);
}

#[test]
fn the_pointer_draws_in_the_chosen_colour_and_the_menu_undoes_it() {
    let mut window = window();
    click(&mut window, "magenta pen");
    window.hover_at(pos2(200.0, 200.0));
    window.drag_at(pos2(200.0, 200.0));
    window.step();
    window.hover_at(pos2(240.0, 200.0));
    let viewer = settle(&mut window);
    let cell = viewer.flat().pointer.unwrap();
    let board = viewer.board();
    assert!(
        board.pattern.get(cell) == Colour::MAGENTA && board.pattern.census().population.any >= 9
    );
    window.get_by_label("magenta");
    window.drop_at(pos2(240.0, 200.0));
    click(&mut window, "Edit");
    window.get_by_label_contains("Undo").click();
    assert_eq!(settle(&mut window).board().pattern, cells(GLIDER));
}

#[test]
fn the_views_change_the_panes() {
    let mut window = window();
    let planes =
        |window: &Window| window.state().1.iter().map(|pane| pane.shot.planes).collect::<Vec<_>>();
    click(&mut window, "green");
    click(&mut window, "Planes");
    assert_eq!(planes(&window), [Colour::RED, Colour::GREEN, Colour::BLUE, Colour::MAGENTA]);
    click(&mut window, "Symbols");
    click(&mut window, "Compare");
    let panes: Vec<_> = window.state().1.iter().map(|pane| (pane.layer, pane.shot.style)).collect();
    assert_eq!(
        panes,
        [CoverageOf::Board, CoverageOf::Partner].map(|layer| (layer, Style::Symbols))
    );
}

#[test]
fn the_minimap_appears_when_life_is_out_of_view_and_a_click_on_it_goes_there() {
    let mut window = window();
    (0..9).for_each(|_| window.key_press(Key::ArrowRight));
    settle(&mut window);
    let map = window.state().1[1];
    assert_eq!(map.layer, CoverageOf::Minimap);
    let middle = (map.corner + map.shot.view.size() / 2).as_vec2();
    window.drag_at(pos2(middle.x, middle.y));
    window.drop_at(pos2(middle.x, middle.y));
    settle(&mut window);
    assert_eq!(window.state().1.len(), 1);
}

#[test]
fn the_world_is_changed_from_the_sidebar() {
    let mut window = window();
    click(&mut window, "World");
    enter(&mut window, "Rule notation", "b36s23");
    enter(&mut window, "Board size", "30x20");
    for label in ["Colour law", "majority", "Bottom side", "reflect"] {
        click(&mut window, label);
    }
    let world = settle(&mut window).flat().playing.world;
    assert_eq!((world.rule.to_string().as_str(), world.law), ("B36/S23", ColourLaw::Majority));
    assert_eq!(world.space.sides(), [Side::Absorb, Side::Absorb, Side::Reflect, Side::Absorb]);
    enter(&mut window, "Rule notation", "nonsense");
    window.get_by_label_contains("cannot run the rule `nonsense`");
}

#[test]
fn a_rule_of_many_states_is_found_by_name_and_drawn_in_from_the_picker() {
    let mut window = window();
    settle(&mut window).act(Action::Rules);
    settle(&mut window);
    window.event(Event::Text("von neumann".into()));
    settle(&mut window);
    assert!(window.query_by_label("HighLife").is_none());
    let rule = press(&mut window, Key::Enter).flat().playing.world.rule;
    assert_eq!(rule.to_string(), "JvN29");
    assert_eq!(settle(&mut window).workspace.pen.ink, crate::State(1));

    let name = rule.name_of(crate::State(25));
    click(&mut window, "States");
    click(&mut window, &format!("{name} pen"));
    window.hover_at(pos2(200.0, 200.0));
    window.drag_at(pos2(200.0, 200.0));
    window.step();
    window.drop_at(pos2(200.0, 200.0));
    let states = settle(&mut window).board().states();
    assert_eq!([1, 25].map(|state| states[crate::State(state)]), [5, 1]);
}

#[test]
fn a_typed_value_is_taken_when_the_focus_leaves_and_discarded_by_escape() {
    let mut window = window();
    let rule = |viewer: &mut Viewer| viewer.flat().playing.world.rule.to_string();
    click(&mut window, "World");
    type_in(&mut window, "Rule notation", "B2/S");
    assert_eq!(rule(press(&mut window, Key::Escape)), "B3/S23");

    // With no survivals, the next generation has only the glider's 2 births.
    type_in(&mut window, "Rule notation", "B3/S");
    assert_eq!(click(&mut window, "Step").status().census.population.any, 2);

    type_in(&mut window, "Rule notation", "B36/S23");
    assert_eq!(rule(press(&mut window, Key::Tab)), "B36/S23");

    type_in(&mut window, "Board size", "30x20");
    assert!(click(&mut window, "Look").flat().playing.world.space.has_size());
}

#[test]
fn the_keys_that_a_browser_sends_with_the_clipboards_events_do_nothing() {
    let mut window = window();
    settle(&mut window).act(Action::SelectAll);
    for key in [Key::C, Key::X, Key::V] {
        window.key_press_modifiers(Modifiers::COMMAND, key);
    }
    let viewer = settle(&mut window);
    assert!(viewer.workspace.message.is_none() && !viewer.workspace.wants_clipboard);
    window.event(Event::Cut);
    assert!(settle(&mut window).board().pattern.is_empty());
}

#[test]
fn the_gallery_opens_a_scenario_and_the_edited_board_keeps_its_tab() {
    let mut window = window();
    click(&mut window, "World");
    enter(&mut window, "Board size", "30x20").set_speed(Speed::UNLIMITED);
    click(&mut window, "Gallery");
    assert_eq!(click(&mut window, "Close").workspace.dialog, None);
    click(&mut window, "Gallery");
    assert_eq!(click(&mut window, "pi").status().generation, 174);
    assert!(click(&mut window, "test").flat().playing.world.space.has_size());
}

#[test]
fn every_dialog_and_menu_opens_and_closes_at_any_size() {
    let mut window = window();
    for menu in ["File", "Edit", "View", "Build", "Tabs", "Help"] {
        click(&mut window, menu);
        window.key_press(Key::Escape);
    }
    for size in [(1280.0, 720.0), (300.0, 200.0), (1.0, 1.0)] {
        window.set_size(size.into());
        for (modifiers, key) in [
            (Modifiers::NONE, Key::F1),
            (Modifiers::COMMAND, Key::S),
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::E),
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::N),
            (Modifiers::COMMAND, Key::E),
            (Modifiers::COMMAND, Key::L),
            (Modifiers::COMMAND, Key::H),
            (Modifiers::COMMAND, Key::B),
            (Modifiers::COMMAND, Key::M),
            (Modifiers::COMMAND | Modifiers::SHIFT, Key::M),
        ] {
            window.key_press_modifiers(modifiers, key);
            assert!(settle(&mut window).workspace.dialog.is_some(), "{key:?}");
            assert_eq!(press(&mut window, Key::Escape).workspace.dialog, None, "{key:?}");
        }
    }
}

#[test]
fn the_list_of_keys_is_no_wider_than_the_window() {
    let mut window = window();
    for width in [1280.0, 1000.0, 844.0, 640.0] {
        window.set_size((width, 720.0).into());
        press(&mut window, Key::F1);
        let right = window.query_all_by_role(Role::Label).map(|label| label.rect().right());
        assert!(right.fold(0.0, f32::max) <= width, "{width}");
        press(&mut window, Key::Escape);
    }
}

#[test]
fn opening_a_dialog_drops_a_notice_but_not_an_error() {
    let mut window = window();
    for (text, stays) in [(Ok("A notice".into()), false), (Err(Fault::input("an error")), true)] {
        settle(&mut window).workspace.say(text);
        assert!(settle(&mut window).workspace.message.is_some());
        assert_eq!(press(&mut window, Key::F1).workspace.message.is_some(), stays);
        press(&mut window, Key::Escape);
    }
}

#[test]
fn the_hint_tells_what_a_move_would_do_and_follows_the_board() {
    let mut window = window();
    for generation in [0, 1] {
        let viewer = click(&mut window, ["Hint", "Step"][generation]);
        viewer.settle();
        let board = viewer.board();
        let futures = viewer.flat().hint.futures.found().unwrap().clone();
        let (best, population) = futures.best(crate::study::steer::Goal::Most);
        let mut simulation = start(&Backend::Reference, &board);
        simulation.set(best.unwrap().cell, best.unwrap().state.try_into().unwrap()).unwrap();
        simulation.step(20).unwrap();
        assert_eq!((futures.passing, simulation.census().unwrap().population.any), (5, population));
        assert_eq!(best.unwrap().generation, generation as u64);
    }
    assert!(click(&mut window, "Hint").flat().hint.futures.found().is_none());
}

#[test]
fn the_game_replies_hints_takes_back_and_asks_before_it_is_lost() {
    let mut window = window();
    press_ctrl(&mut window, Key::G);
    assert_eq!(click(&mut window, "Pass").game().game.turns().len(), 2);
    let suggested = click(&mut window, "Hint").game().suggestion.unwrap();
    window.get_by_label(&format!("White to move; try {suggested}"));

    assert_eq!(
        click(&mut window, "New game").workspace.dialog,
        Some(Dialog::Unsaved(Purpose::Game))
    );
    assert_eq!(click(&mut window, "Cancel").game().game.turns().len(), 2);
    let folder = tempfile::TempDir::new().unwrap();
    settle(&mut window).use_file(Purpose::Game, &folder.path().join("mine"));
    assert!(click(&mut window, "Take back").game().game.turns().is_empty());
    click(&mut window, "Back to the simulator").open(folder.path().join("mine.game"));
    assert_eq!(settle(&mut window).game().game.turns().len(), 2);
    window.get_by_label("White to move");
}

#[test]
fn a_predecessor_replaces_the_board_and_plays_until_it_is_the_board_again() {
    let mut window = window();
    let glider = settle(&mut window).board().pattern;
    press_ctrl(&mut window, Key::B);
    click(&mut window, "With the fewest live cells");
    let board = click(&mut window, "Search").board();
    assert_eq!((board.generation, &board.pattern), (1, &glider));
    assert!(click(&mut window, "Back").board().pattern != glider);
    assert_eq!(press_ctrl(&mut window, Key::Z).board().pattern, glider);
}

#[test]
fn a_history_is_stacked_and_a_volume_is_drawn_on_in_a_slice_undone_and_saved() {
    let mut window = window();
    settle(&mut window).set_speed(Speed::UNLIMITED);
    press_ctrl(&mut window, Key::H);
    let viewer = click(&mut window, "Stack");
    assert_eq!((viewer.status().generation, viewer.status().census.population.any), (100, 505));

    viewer.open_now("glider-4555");
    for action in [Action::SwitchTab(1), Action::CloseTab].repeat(2) {
        viewer.act(action);
    }
    settle(&mut window);
    click(&mut window, "Reset");
    click(&mut window, "Step");
    click(&mut window, "red pen");
    window.hover_at(pos2(560.0, 200.0));
    window.drag_at(pos2(560.0, 200.0));
    window.step();
    window.hover_at(pos2(680.0, 200.0));
    window.step();
    window.drop_at(pos2(680.0, 200.0));
    let viewer = settle(&mut window);
    assert!(viewer.status().census.population.red == 4 && viewer.scene.is_unsaved());

    let folder = tempfile::TempDir::new().unwrap();
    viewer.use_file(Purpose::SaveVolume, &folder.path().join("mine"));
    assert!(!settle(&mut window).scene.is_unsaved());
    let saved = open_volume(folder.path().join("mine.rle3").to_str().unwrap()).board;
    assert_eq!((saved.generation, saved.cells.layer(6)[1]), (1, [0b11110, 0, 0, 0]));

    click(&mut window, "Step");
    let status = press_ctrl(&mut window, Key::Z).status();
    assert_eq!((status.generation, status.census.population.red), (1, 0));
}

#[test]
fn enter_confirms_a_dialog_but_not_the_one_that_it_has_just_opened() {
    let mut window = window();
    click(&mut window, "World");
    assert!(matches!(
        enter(&mut window, "Board size", "3x1").workspace.dialog,
        Some(Dialog::Crop(_))
    ));
    assert_eq!(press(&mut window, Key::Enter).board().pattern.census().population.any, 1);
    for action in [Action::ExportFilm, Action::ExportPicture, Action::Quit] {
        settle(&mut window).act(action);
        settle(&mut window);
        let viewer = press(&mut window, Key::Enter);
        assert!(matches!(viewer.workspace.dialog, Some(Dialog::Path { .. })), "{action:?}");
        assert!(!viewer.status().running);
        viewer.close_dialog();
    }
}

#[test]
fn a_bad_size_keeps_the_export_dialog_open_and_says_why() {
    let mut window = window();
    let viewer = settle(&mut window);
    viewer.workspace.exports.sizes[0] = "90000x90000".into();
    viewer.act(Action::ExportPicture);
    settle(&mut window);
    assert_eq!(press(&mut window, Key::Enter).workspace.dialog, Some(Dialog::Picture));
    window.get_by_label_contains("the limit is");
}

#[test]
fn the_tour_has_a_board_for_each_stop_and_can_be_skipped_and_found_again() {
    let mut window = window();
    settle(&mut window).tour = Some(Tour::Offered);
    settle(&mut window);
    window.get_by_label_contains("Life in colour");
    assert!(click(&mut window, "Skip").workspace.kept.settings.welcomed);
    window.key_press(Key::F3);
    for stop in &STOPS {
        window.run_steps(3);
        let viewer = &mut window.state_mut().0;
        viewer.until_open();
        viewer.scene.control(crate::viewer::messages::Control::Pause);
        viewer.set_engine(EngineKind::Auto);
        assert_eq!(
            settle(&mut window).scene.readout().unwrap().title,
            open(stop.scenario).unwrap().title
        );
        window.get_by_label(stop.text);
        window.query_by_label("Next").unwrap_or_else(|| window.get_by_label("Finish")).click();
    }
    assert_eq!(settle(&mut window).tour, None);
}

#[test]
fn the_studio_changes_the_board_and_saves_a_scenario_that_opens_as_it() {
    let mut window = window();
    settle(&mut window).set_engine(EngineKind::Auto);
    click(&mut window, "Studio");
    settle(&mut window).studio.surprise(3).unwrap();
    for label in ["Fewer digits", "paper"] {
        click(&mut window, label);
    }
    let viewer = settle(&mut window);
    let status = viewer.status().clone();
    assert!(
        viewer.workspace.message.is_none()
            && status.generation == viewer.studio.recipe.generation()
    );

    let folder = tempfile::TempDir::new().unwrap();
    viewer.use_file(Purpose::Scenario, &folder.path().join("my 'first'"));
    let saved = open(&viewer.workspace.kept.settings.recent[0]).unwrap();
    let mut run = saved.start(&Backend::hashlife().unwrap()).wait().unwrap();
    run.step(saved.run_length).wait().unwrap();
    assert_eq!(
        (run.census().wait().unwrap(), saved.palette),
        (status.census, "paper".parse().ok())
    );
    assert_eq!(saved.title, "my 'first'");

    enter(&mut window, "Fractal rule", "B12/S3");
    window.get_by_label_contains("turns to noise");
    assert_eq!(settle(&mut window).status().generation, status.generation);
}

#[test]
fn two_guns_are_found_in_the_library_and_stamped_in_two_colours() {
    let mut window = window();
    settle(&mut window).act(Action::New);
    for (pen, search, x) in [("red pen", "gosper", 200.0), ("cyan pen", "simkin", 700.0)] {
        click(&mut window, pen);
        click(&mut window, "Library");
        window.event(Event::Text(search.into()));
        settle(&mut window);
        press(&mut window, Key::Enter);
        window.drag_at(pos2(x, 300.0));
        window.drop_at(pos2(x, 300.0));
        settle(&mut window);
        window.key_press(Key::Escape);
    }
    assert_eq!(settle(&mut window).board().pattern.census().population.planes(), [36, 36, 36]);
}

#[test]
fn a_folder_is_browsed_with_previews_and_a_pattern_in_it_opened() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::create_dir(folder.path().join("inner")).unwrap();
    for (name, text) in
        [("inner/line.rle", "5o!"), ("inner/bad.rle", "x = 1, y = 1\n?"), ("inner/notes.doc", "")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut window = window();
    let viewer = settle(&mut window);
    viewer.workspace.kept.settings.folder = Some(folder.path().into());
    viewer.act(Action::Browse);
    settle(&mut window);
    window.get_by_role_and_label(Role::Button, "inner").click();
    (0..3).for_each(|_| _ = settle(&mut window));
    let previews = settle(&mut window)
        .library
        .entries
        .iter()
        .map(|entry| entry.preview.as_ref().unwrap().is_ok());
    assert!(previews.eq([false, true]));
    window.get_by_role_and_label(Role::Button, "line.rle").click();
    assert_eq!(settle(&mut window).board().pattern, cells("5o!"));
}

fn phone() -> Window {
    let mut window = window();
    window.state_mut().0.workspace.display.sidebar = false;
    window.set_size(egui::vec2(390.0, 844.0));
    settle(&mut window);
    window
}

/// Sends a touch as a browser does: the first finger is a pointer too.
fn touch(window: &mut Window, finger: u64, phase: egui::TouchPhase, pos: egui::Pos2) {
    use egui::TouchPhase::*;
    let button = |pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let as_pointer = if phase == Move { Event::PointerMoved(pos) } else { button(phase == Start) };
    let touch = Event::Touch {
        device_id: egui::TouchDeviceId(0),
        id: finger.into(),
        phase,
        pos,
        force: None,
    };
    let events = (finger == 0).then_some(as_pointer).into_iter().chain([touch]).collect();
    let events = fingers::translate(&window.ctx, window.ctx.time(), events);
    window.input_mut().events.extend(events);
    window.step();
}

#[test]
fn one_finger_draws_and_two_pinch_without_drawing() {
    use egui::TouchPhase::*;
    let mut window = phone();
    let before = click(&mut window, "Draw").flat().camera.view;
    for (finger, phase, x) in [
        (0, Start, 150.0),
        (1, Start, 250.0),
        (0, Move, 100.0),
        (1, Move, 300.0),
        (1, End, 300.0),
        (0, End, 100.0),
    ] {
        touch(&mut window, finger, phase, pos2(x, 300.0));
    }
    let viewer = settle(&mut window);
    let magnified = before.cells_per_pixel() / viewer.flat().camera.view.cells_per_pixel();
    assert!((magnified - 2.0).abs() < 0.01 && !viewer.scene.is_unsaved(), "{magnified}");

    let first = viewer.flat().camera.view.cells_per_pixel();
    for (phase, x) in [(Start, 50.0), (Move, 53.0), (Move, 150.0), (End, 150.0)] {
        touch(&mut window, 0, phase, pos2(x, 150.0));
    }
    let drawn = settle(&mut window).board().pattern.census().population.any - 5;
    assert!((drawn as f64 - 100.0 * first - 1.0).abs() <= 1.0, "{drawn}");
}

#[test]
fn on_a_phone_every_control_is_on_the_screen() {
    use Action::*;
    for action in [
        Cancel,
        Use(crate::viewer::state::Tool::Draw),
        Sidebar,
        NewSoup,
        ExportPicture,
        ExportFilm,
        Predecessor,
        History,
        Save,
        Gallery,
        Library,
        Game,
    ] {
        let mut window = phone();
        window.state_mut().0.act(action);
        settle(&mut window);
        for button in window.get_all_by_role(Role::Button) {
            assert!(
                button.rect().left() >= 0.0 && button.rect().right() <= 390.0,
                "{action:?}: {button:?}"
            );
        }
    }
}

#[test]
fn a_selection_is_named_and_its_code_is_copied_and_pasted() {
    let mut window = window();
    window.state_mut().0.act(Action::SelectAll);
    settle(&mut window);
    window.get_by_label("1 × glider");
    window.get_by_label("period 4, c/4 diagonal, heat 4.0");
    window.get_by_label("Copy xq4_153").click();
    window.run_steps(1);
    let copied = window.state().0.workspace.copied.clone().map(egui::OutputCommand::CopyText);
    let copied: Vec<_> =
        copied.into_iter().chain(window.output().platform_output.commands.clone()).collect();
    assert!(copied.contains(&egui::OutputCommand::CopyText("xq4_153".into())));
    window.state_mut().0.take_text("xp2_7".into());
    assert!(settle(&mut window).flat().editor.floating.is_some());
}

#[test]
fn a_click_in_the_census_goes_to_each_such_object_in_turn() {
    let mut window = window();
    window.state_mut().0.open("figure:r-pentomino".into());
    settle(&mut window);
    click(&mut window, "Objects");
    window.get_by_label("Each plane settles at generation 1,103 into 25 objects.");
    let blocks = [(); 2].map(|()| {
        let viewer = click(&mut window, "Go to block");
        let selection = viewer.flat().editor.selection.unwrap();
        assert!(viewer.flat().camera.view.cells().holds(selection));
        let board = viewer.board();
        assert_eq!(
            (board.generation, board.pattern.within(selection).census().population.any),
            (1103, 4)
        );
        selection
    });
    assert_ne!(blocks[0], blocks[1]);

    click(&mut window, "Fit").act(Action::Clear);
    settle(&mut window);
    window.get_by_label("7 × block");
}

#[test]
fn a_search_is_watched_and_a_find_is_opened() {
    let mut window = window();
    window.state_mut().0.act(Action::Search);
    settle(&mut window).searching.seed = "k_test".into();
    type_in(&mut window, "How many soups", "300");
    let viewer = click(&mut window, "Start");
    assert_eq!(viewer.searching.bulletin.as_ref().unwrap().haul.soups, 300);
    let viewer = click(&mut window, "beehive");
    assert_eq!((viewer.workspace.dialog.clone(), viewer.status().census.population.any), (None, 6));
}

#[test]
fn the_toolbar_is_whole_at_every_width() {
    let mut window = window();
    for size in [(680.0, 600.0), (1000.0, 700.0), (1240.0, 700.0), (360.0, 640.0), (640.0, 360.0)] {
        window.set_size(size.into());
        settle(&mut window);
        let screen = egui::Rect::from_min_size(pos2(0.0, 0.0), size.into());
        for name in ["Dive", "Compare", "Erase", "Planes"] {
            assert!(screen.contains_rect(window.get_by_label(name).rect()), "{name} at {size:?}");
        }
        assert!(window.query_all_by_label("Hint").all(|hint| screen.contains_rect(hint.rect())));
    }
}

#[test]
fn a_fractal_says_why_it_has_no_comparison_and_no_chart() {
    let mut window = window();
    settle(&mut window).set_engine(EngineKind::Auto);
    settle(&mut window).open_now("fractal");
    settle(&mut window);
    window.get_by_label("A chart appears as the board runs.");
    click(&mut window, "Compare");
    window.get_by_label_contains("Compare is not available: this pattern is far too large");
}
