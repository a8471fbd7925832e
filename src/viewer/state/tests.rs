//! The viewer's behaviour, without a window.

use std::time::{Duration, Instant};

use glam::{DVec2, UVec2};
use tempfile::TempDir;

use super::Action::*;
use super::jobs::await_reply;
use super::*;
use crate::device::AdapterChoice;
use crate::engine::Backend;
use crate::export::Kind;
use crate::model::{
    Board, Colour, Pattern, Point, Rule, Side, Size, Space, Symmetry, Tiling, View, World,
};
use crate::source::{Opened, Setup};
use crate::study::dive;
use crate::study::predecessor::Query;
use crate::testing::*;
use crate::viewer::flat::CoverageOf;
use crate::viewer::messages::{Command, Status};

pub const GLIDER: &str = "bo$2bo$3o!";

fn launched(board: Board, backend: Backend, launcher: Launcher) -> Viewer {
    let scene =
        launcher.scene(Opened::Flat(Setup::new("test", board).into()), backend, true).wait();
    let mut viewer = Viewer::new(scene.unwrap(), launcher);
    viewer.files.uses_own_dialogs = true;
    viewer.flat().camera.resize(UVec2::new(640, 480));
    viewer
}

fn viewer_on(backend: Backend, board: Board) -> Viewer {
    let opened = Some(backend.gpu().cloned().unwrap_or_else(gpu));
    let launcher =
        Launcher::new(backend.kind(), AdapterChoice { opened, ..Default::default() }, || ());
    launched(board, backend, launcher)
}

pub fn viewer_of(board: Board) -> Viewer {
    viewer_on(Backend::cpu(), board)
}

pub fn viewer(rle: &str) -> Viewer {
    viewer_of(board(Space::INFINITE, cells(rle)))
}

#[track_caller]
pub fn until(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}

impl Viewer {
    /// Waits until every command and job is done and shown.
    #[track_caller]
    pub fn settle(&mut self) {
        let began = Instant::now();
        loop {
            self.refresh();
            self.scene.request_work(&mut self.workspace);
            let mut beside = self.tabs.beside().and_then(|tab| self.tabs.other(tab));
            beside.iter_mut().for_each(|scene| scene.request_work(&mut self.workspace));
            let is_at_rest = |scene: &Scene| scene.readout().is_none_or(Readout::is_at_rest);
            if is_at_rest(&self.scene)
                && beside.is_none_or(|scene| is_at_rest(scene))
                && self.workspace.jobs.under_way().next().is_none()
                && !self.workspace.jobs.must_be_waited_for()
            {
                return;
            }
            assert!(began.elapsed() < Duration::from_secs(120), "{:?}", self.status());
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// For a board that may never come to rest.
    #[track_caller]
    pub fn run_until(&mut self, condition: impl Fn(&Self) -> bool) {
        until(|| {
            self.scene.request_work(&mut self.workspace);
            let beside = self.tabs.beside().and_then(|tab| self.tabs.other(tab));
            beside.into_iter().for_each(|scene| scene.request_work(&mut self.workspace));
            self.refresh();
            condition(self)
        });
    }

    #[track_caller]
    pub fn go_to(&mut self, generation: u64) {
        self.scene.control(Control::GoTo(generation));
        self.settle();
    }

    #[track_caller]
    pub fn open_now(&mut self, source: impl Into<std::path::PathBuf>) {
        self.open(source.into());
        self.settle();
    }

    #[track_caller]
    pub fn save_now(&mut self, purpose: Purpose, path: impl AsRef<std::path::Path>) {
        self.use_file(purpose, path.as_ref());
        self.settle();
    }

    pub fn look(&mut self) -> Look {
        let display = self.workspace.display;
        self.flat().look(display)
    }

    fn draw_in_corner(&mut self) {
        let Scene::Volume(volume) = &mut self.scene else { panic!("no volume is on show") };
        volume.draw_in_slice(Some(glam::UVec3::ZERO), true, &self.workspace);
    }

    pub fn readout(&self) -> &Readout {
        self.scene.readout().unwrap()
    }

    #[track_caller]
    pub fn flat(&mut self) -> &mut BoardScene {
        let Scene::Board(scene) = &mut self.scene else { panic!("no flat board is on show") };
        scene
    }

    #[track_caller]
    pub fn game(&mut self) -> &mut GameScene {
        let Scene::Game(scene) = &mut self.scene else { panic!("the game is not on show") };
        scene
    }

    pub fn status(&self) -> &Status {
        &self.readout().status
    }

    pub fn title(&self) -> &str {
        &self.readout().title
    }

    #[track_caller]
    pub fn board(&mut self) -> Board {
        self.settle();
        let (setup, _) = await_reply(&self.flat().playing.ask(Command::Fork)).wait().unwrap();
        setup.board.laid_out().unwrap().into_owned()
    }

    fn on_board(&mut self, work: impl FnOnce(&mut BoardScene, &mut Workspace)) {
        let Scene::Board(scene) = &mut self.scene else { panic!("no flat board is on show") };
        work(scene, &mut self.workspace);
    }

    pub fn paste(&mut self, text: String) {
        self.on_board(|scene, workspace| scene.paste(text, workspace));
    }

    pub fn change_world(&mut self, change: WorldChange) {
        self.on_board(|scene, workspace| scene.change_world(change, workspace));
    }

    pub fn after(&mut self, actions: &[Action]) -> Board {
        actions.iter().for_each(|&action| self.act(action));
        self.board()
    }

    pub fn stroke(&mut self, from: (i64, i64), to: (i64, i64)) {
        self.on_board(|scene, workspace| scene.press(Point::new(from.0, from.1), workspace));
        self.flat().drag(Point::new(to.0, to.1));
        self.flat().release();
    }

    pub fn error(&mut self) -> String {
        self.settle();
        self.workspace.message.take().unwrap().text.unwrap_err().to_string()
    }
}

#[test]
fn stepping_back_going_to_and_resetting_land_on_the_right_board() {
    let mut viewer = viewer("b2o$2o$bo!");
    let first = board(Space::INFINITE, cells("b2o$2o$bo!"));
    let at = |generation: u64| stepped(&Backend::Reference, &first, generation);
    assert_eq!(viewer.after(&[Step, Step, Leap]), at(18));
    assert_eq!(viewer.after(&[StepBack, StepBack]), at(16));
    viewer.scene.control(Control::GoTo(300));
    assert_eq!(viewer.board(), at(300));
    let population = at(300).pattern.census().population;
    assert_eq!(viewer.readout().chart.whole.last(), Some(&(300, population)));
    assert_eq!(viewer.after(&[Reset, StepBack]), first);
    assert_eq!(viewer.readout().chart.whole.len(), 1);
}

#[test]
fn a_scenario_stops_at_its_run_length_and_can_go_on() {
    let mut viewer = viewer(GLIDER);
    viewer.set_speed(Speed::UNLIMITED);
    viewer.open("flyover".into());
    assert_eq!((viewer.board().generation, viewer.title()), (84, "Flyover"));
    viewer.act(RunOrPause);
    viewer.run_until(|viewer| viewer.status().generation > 84);
    assert!(viewer.after(&[RunOrPause]).generation > 84);
}

#[test]
fn a_stroke_has_no_gaps_and_is_undone_as_one() {
    let mut viewer = viewer("A!");
    viewer.act(Ink(Colour::CYAN.into()));
    viewer.stroke((1, 1), (4, 4));
    viewer.act(Use(Tool::Erase));
    viewer.stroke((0, 0), (1, 1));
    assert_eq!(viewer.board().pattern, cells("2$2.F$3.F$4.F!"));
    assert_eq!(viewer.after(&[Undo]).pattern, cells("A$.F$2.F$3.F$4.F!"));
    assert_eq!(viewer.after(&[Undo]).pattern, cells("A!"));
    assert!(!viewer.scene.is_unsaved());
    assert_eq!(viewer.after(&[Redo; 3]).pattern, cells("2$2.F$3.F$4.F!"));
}

#[test]
fn an_edit_while_running_changes_history_and_undo_goes_back_to_it() {
    let mut viewer = viewer("2o$2o!");
    viewer.act(RunOrPause);
    viewer.run_until(|viewer| viewer.status().generation > 1);
    viewer.act(Ink(Colour::RED.into()));
    viewer.flat().editor.floating = Floating::new(cells("2A$2A!"));
    viewer.stroke((11, 11), (11, 11));
    assert_eq!(viewer.after(&[RunOrPause, Leap]).pattern.census().population.any, 8);
    let later = viewer.status().generation;
    let undone = viewer.after(&[Undo]);
    assert!(undone.pattern == cells("2o$2o!") && (2..=later - 16).contains(&undone.generation));
}

#[test]
fn a_selection_is_moved_turned_flipped_and_cleared() {
    let mut viewer = viewer("ABD4$G!");
    viewer.act(Use(Tool::Select));
    viewer.stroke((2, 0), (0, 0));
    viewer.stroke((1, 0), (2, 2));
    assert_eq!(viewer.board().pattern, cells("2$.ABD2$G!"));
    assert_eq!(viewer.after(&[TurnRight]).pattern, cells("$2.A$2.B$2.D$G!"));
    assert_eq!(viewer.after(&[FlipTopBottom, TurnLeft]).pattern, cells("2$.DBA2$G!"));
    assert_eq!(viewer.after(&[Clear]).pattern, cells("4$G!"));
    assert!(viewer.after(&[SelectAll, Clear]).pattern.is_empty());
}

#[test]
fn the_clipboard_takes_and_gives_rle_that_golly_knows() {
    let mut viewer = viewer("CA!");
    viewer.workspace.display.planes = Colour::GREEN;
    viewer.after(&[Copy]);
    assert!(viewer.workspace.copied.take().unwrap().ends_with("x = 1, y = 1, rule = B3/S23\no!\n"));
    viewer.workspace.display.planes = Colour::WHITE;
    assert!(viewer.after(&[SelectAll, Cut]).pattern.is_empty());
    assert!(viewer.workspace.copied.take().unwrap().ends_with("\nCA!\n"));

    viewer.act(Ink(Colour::BLUE.into()));
    viewer.paste("  x = 3, y = 1, rule = B3/S23\r\n  3o!".into());
    viewer.settle();
    viewer.act(TurnRight);
    viewer.stroke((0, 1), (0, 1));
    assert_eq!(viewer.board().pattern, cells("D$D$D!"));
    viewer.paste("Dear all,".into());
    assert!(viewer.error().starts_with("the clipboard:1:1: this is not RLE"));
}

#[test]
fn a_bad_file_shows_its_error_and_leaves_the_board() {
    let mut viewer = viewer(GLIDER);
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("bad.rle"), "x = 1, y = 1\n?!").unwrap();
    viewer.open(folder.path().join("bad.rle"));
    assert!(viewer.error().contains("bad.rle:2:1: unexpected `?`"));
    assert_eq!((viewer.board().pattern, viewer.title()), (cells(GLIDER), "test"));
}

#[test]
fn edits_are_not_lost_without_asking_nor_if_saving_fails() {
    let mut viewer = viewer(GLIDER);
    let folder = TempDir::new().unwrap();
    viewer.act(Ink(Colour::RED.into()));
    viewer.stroke((5, 5), (5, 5));
    viewer.act(Quit);
    assert_eq!(viewer.workspace.dialog, Some(Dialog::Unsaved(Purpose::Save)));
    assert!(!viewer.has_closed());
    viewer.use_file(Purpose::Save, &folder.path().join("colourless.cells"));
    assert!(viewer.error().contains("cannot hold colour") && !viewer.has_closed());

    viewer.act(Quit);
    viewer.use_file(Purpose::Save, &folder.path().join("mine"));
    let board = viewer.board();
    assert!(viewer.has_closed() && !viewer.scene.is_unsaved());
    assert_eq!(open(folder.path().join("mine.rle")).unwrap().board, board);
}

#[test]
fn pictures_and_films_are_exported_without_moving_the_board() {
    let mut viewer = viewer(GLIDER);
    let folder = TempDir::new().unwrap();
    viewer.use_file(Purpose::Picture, &folder.path().join("now"));
    viewer.use_file(Purpose::Film(8, Kind::Gif), &folder.path().join("next"));
    assert_eq!(viewer.board().generation, 0);
    viewer.act(ExportPicture);
    viewer.workspace.exports.sizes = ["1280x960".into(), "64x48".into()];
    viewer.workspace.exports.subject = Subject::Dive;
    viewer.workspace.exports.timing.seconds = Some(0.2);
    viewer.use_file(Purpose::Picture, &folder.path().join("view"));
    viewer.save_now(Purpose::Film(0, Kind::Gif), folder.path().join("dive"));
    let read = |name: &str| image::open(folder.path().join(name)).unwrap().into_rgb8();
    let sizes = ["now.png", "next.gif", "view.png", "dive.gif"].map(|name| read(name).dimensions());
    assert_eq!(sizes, [(48, 48), (80, 80), (1280, 960), (64, 48)]);
    let middle = (2.0 * viewer.flat().camera.view.place_of(Point::new(1, 0))).as_uvec2() + 3;
    assert_eq!(read("view.png")[(middle.x, middle.y)].0, [255; 3]);
}

#[test]
fn the_world_changes_in_place_and_asks_before_cropping() {
    let mut viewer = viewer(GLIDER);
    viewer.change_world(WorldChange::Side(1, Side::Wrap));
    let tube = Space::sized(64, 64, "open,left=wrap,right=wrap").unwrap();
    assert_eq!(viewer.board().world.space, tube);
    viewer.change_world(WorldChange::Rule("orthogonal".into()));
    assert_eq!(viewer.board().world.rule, Rule::ORTHOGONAL);
    viewer.change_world(WorldChange::Rule("B9/S".into()));
    assert!(viewer.error().contains("B9"));

    viewer.change_world(WorldChange::Size("2x4".into()));
    let Some(Dialog::Crop(world)) = viewer.workspace.dialog else { panic!("no question") };
    viewer.flat().set_world(world, true);
    assert_eq!(viewer.board().pattern, cells("bo2$2o!").shifted(Point::new(-1, 0)));
    assert_eq!(viewer.after(&[Undo; 3]), board(Space::INFINITE, cells(GLIDER)));
}

#[test]
fn under_a_rule_of_states_the_cells_the_pen_and_pasting_keep_to_those_states() {
    let mut viewer = viewer("GBo!");
    viewer.change_world(WorldChange::Rule("Brian's Brain".into()));
    assert_eq!(viewer.board().pattern, cells("3A!"));
    assert_eq!(viewer.workspace.pen.ink, Colour::RED.into());
    assert_eq!(viewer.look().state_colours()[2], 0xffff00);
    assert!(
        ![Ink(Colour::BLUE.into()), Decompose, Predecessor]
            .iter()
            .any(|&action| viewer.can(action))
    );

    let mut put = |rle: &str| {
        viewer.flat().playing.begin_gesture();
        viewer.flat().playing.edit(crate::viewer::session::Edit::Paste(cells(rle)));
        viewer.board().pattern
    };
    assert_eq!(put("B!"), cells("B2A!"));
    assert_eq!(put("2.E!"), cells("B2A!"));
    assert!(viewer.error().contains("the states are 0 to 2"));

    viewer.change_world(WorldChange::Rule("HexLife".into()));
    assert_eq!(viewer.board().pattern, cells("b2o!"));
    assert_eq!(viewer.flat().camera.view.tiling(), Tiling::Hexagons);
    assert_eq!(viewer.after(&[Undo; 3]), board(Space::INFINITE, cells("GBo!")));
}

#[test]
fn a_change_of_rule_is_undone_whole_whatever_the_bit_planes() {
    let mut viewer = viewer_of(Board::from_rle("x = 3, y = 1, rule = /2/200\nAvAB!").unwrap());
    let before = viewer.board();
    for (rule, left) in [("/2/3", "A.B!"), ("Life", "o!"), ("JvN29", "A!")] {
        viewer.change_world(WorldChange::Rule(rule.into()));
        assert_eq!(viewer.board().pattern, cells(left), "{rule}");
    }
    assert_eq!(viewer.after(&[Undo; 3]), before);
}

#[test]
fn the_engine_changes_with_the_board_kept_and_is_compared_with_the_other() {
    let mut viewer = viewer_of(soup_board(50, 50, "wrap"));
    let before = viewer.after(&[Leap]);
    viewer.set_engine(EngineKind::Gpu);
    assert_eq!(viewer.board(), before);
    viewer.after(&[Compare, Leap]);
    let verdict = viewer.status().verdict.unwrap();
    assert_eq!(verdict.engines, [EngineKind::Gpu, EngineKind::Cpu]);
    assert_eq!((verdict.verified, verdict.differing), (Some(32), 0));
    assert!(viewer.flat().frames.fresh[CoverageOf::Partner as usize].is_some());
    assert!(verdict.rates.iter().all(|&rate| rate > 0.0));
}

#[test]
fn a_followed_glider_stays_in_view_far_from_the_origin_and_the_pointer_finds_it() {
    let far = Point::new(1 << 60, -(1 << 60));
    let mut viewer = viewer_of(board(Space::INFINITE, cells("bA$2bA$3A!").shifted(far)));
    let scale = viewer.flat().camera.view.cells_per_pixel();
    viewer.act(Follow);
    viewer.flat().pointer = Some(far + Point::new(1001, 1000));
    viewer.go_to(4000);
    let scene = viewer.flat();
    assert!(scene.camera.view.cells().holds(scene.life().unwrap()));
    assert_eq!(scene.camera.view.cells_per_pixel(), scale);
    assert_eq!(scene.playing.readout.status.pointed, scene.pointer.zip(Some(Colour::RED.into())));
}

#[test]
fn a_zoom_glides_to_its_scale_about_the_pointer() {
    let mut viewer = viewer(GLIDER);
    let camera = &mut viewer.flat().camera;
    camera.resize(UVec2::splat(800));
    camera.fit(Size::new(100, 100).centred().shifted(Point::new(1 << 61, 0)));
    let pointer = DVec2::new(103.0, 611.0);
    let scale = camera.view.cells_per_pixel();
    let cell = camera.view.cell_at(pointer);
    camera.zoom(4.0, Some(pointer));
    let frames = (1..)
        .find(|_| !camera.animate(1.0 / 60.0, None) || camera.view.cell_at(pointer) != cell)
        .unwrap();
    assert!((8..30).contains(&frames) && camera.view.cell_at(pointer) == cell);
    assert!((scale / camera.view.cells_per_pixel() - 4.0).abs() < 1e-6);
}

#[test]
fn a_failure_stops_the_run_and_is_shown() {
    let mut viewer =
        viewer_of(Board { generation: u64::MAX, ..board(Space::INFINITE, Pattern::default()) });
    viewer.after(&[RunOrPause]);
    assert!(viewer.status().fault.as_ref().unwrap().to_string().contains("limit"));
}

#[test]
fn no_two_actions_share_a_key() {
    for Binding { action, label, keys, .. } in actions::bindings() {
        assert!(keys.iter().all(|key| Action::of_key(key) == Some(*action)), "{label}");
    }
}

#[test]
fn the_fractal_opens_at_its_generation_and_one_key_dives_to_its_cells_and_back() {
    let mut viewer = viewer(GLIDER);
    viewer.set_engine(EngineKind::Auto);
    viewer.open_now("fractal");
    assert_eq!(viewer.status().generation, 471_219_269_046);
    assert_eq!(viewer.status().engine, "hashlife");
    viewer.flat().camera.resize(UVec2::new(640, 480));
    let top = viewer.flat().camera.view;
    viewer.act(Dive);
    viewer.settle();
    let camera = &mut viewer.flat().camera;
    let flight: Vec<View> =
        std::iter::from_fn(|| camera.animate(0.1, None).then_some(camera.view)).collect();
    let bottom = flight.iter().max_by_key(|view| view.cell_side()).unwrap();
    assert!(bottom.cell_side() == 12 && bottom.cells().contains(Point::new(157_073_089_682, 0)));
    assert_eq!(flight.last(), Some(&top));
    viewer.act(StepBack);
    viewer.settle();
    assert_eq!(viewer.status().census.population.red, 4_u128.pow(471_219_269_045_u64.count_ones()));
}

#[test]
fn an_edit_or_a_save_during_a_replay_waits_for_its_end() {
    let folder = TempDir::new().unwrap();
    let mut viewer = viewer_of(soup_board(50, 50, "wrap"));
    for (source, purpose, file) in
        [("r-pentomino", Purpose::Save, "a.rle"), ("glider-4555", Purpose::SaveVolume, "a.rle3")]
    {
        viewer.set_speed(Speed::UNLIMITED);
        viewer.open_now(source);
        viewer.go_to(3000);
        viewer.act(StepBack);
        viewer.save_now(purpose, folder.path().join(file));
        let saved = std::fs::read_to_string(folder.path().join(file)).unwrap();
        assert!(saved.to_lowercase().contains(" gen=2999"), "{saved}");
    }
    viewer.act(Ink(Colour::RED.into()));
    viewer.act(StepBack);
    viewer.draw_in_corner();
    viewer.settle();
    assert_eq!((viewer.status().generation, viewer.status().census.population.red), (2998, 1));
}

#[test]
fn a_picture_being_finished_does_not_answer_the_question_about_edits() {
    let folder = TempDir::new().unwrap();
    let mut viewer = viewer(GLIDER);
    viewer.after(&[SelectAll, Clear]);
    viewer.use_file(Purpose::Picture, &folder.path().join("a.png"));
    viewer.after(&[Quit]);
    assert!(!viewer.has_closed());
    assert_eq!(viewer.workspace.dialog, Some(Dialog::Unsaved(Purpose::Save)));
    // Nor does a picture answer the question while a file is being chosen.
    viewer.save_now(Purpose::Picture, folder.path().join("b.png"));
    assert!(!viewer.has_closed() && folder.path().join("b.png").exists());
}

#[test]
fn opening_another_board_cancels_the_search_for_an_ancestor() {
    let mut viewer = viewer_of(soup_board(60, 60, "wrap"));
    let query = Query { depth: 4, timeout: Duration::MAX, ..Query::default() };
    viewer.on_board(|scene, workspace| scene.find_predecessor(query, workspace));
    let search = std::sync::Arc::downgrade(&viewer.workspace.jobs.under_way().next().unwrap());
    assert!(viewer.after(&[New]).pattern.is_empty() && viewer.workspace.message.is_none());
    until(|| search.strong_count() == 0);
}

#[test]
fn a_crash_of_the_simulation_is_shown() {
    // The first call panics, and the player's thread is the one that makes it.
    let first_call = std::sync::Once::new();
    let wake = move || first_call.call_once_force(|state| assert!(state.is_poisoned(), "planted"));
    let launcher = Launcher::new(EngineKind::Cpu, AdapterChoice::default(), wake);
    let mut viewer = launched(soup_board(9, 9, "wrap"), Backend::cpu(), launcher);
    until(|| {
        viewer.refresh();
        viewer.status().fault.is_some()
    });
}

#[test]
fn an_engine_that_is_refused_is_not_left_as_the_choice() {
    let mut viewer = viewer_of(soup_board(40, 40, "wrap"));
    viewer.set_engine(EngineKind::Reference);
    viewer.settle();
    assert_eq!(viewer.workspace.launcher.engine, EngineKind::Reference);
    viewer.set_engine(EngineKind::HashLife);
    viewer.settle();
    assert_eq!(viewer.workspace.launcher.engine, EngineKind::Auto);
    assert!(viewer.workspace.message.unwrap().text.is_err());
}

/// A viewer that is nine generations into its run, with an edit at the fifth.
fn edited_on(backend: Backend, board: &Board) -> Viewer {
    let mut viewer = viewer_on(backend, board.clone());
    viewer.flat().camera.fit(Size::new(40, 40).centred());
    viewer.scene.control(Control::Step(5));
    viewer.settle();
    viewer.act(Ink(Colour::YELLOW.into()));
    viewer.stroke((-3, 2), (6, 2));
    viewer.scene.control(Control::Step(4));
    viewer.settle();
    viewer
}

#[test]
fn the_board_and_its_undo_survive_a_destroyed_device() {
    let gpu = limited_gpu(|_| ());
    let board = soup_board(40, 40, "wrap");
    let [mut lost, mut safe] =
        [Backend::on(gpu.clone()), Backend::cpu()].map(|backend| edited_on(backend, &board));
    gpu.device.destroy();
    for action in [Leap, Undo] {
        [&mut lost, &mut safe].into_iter().for_each(|viewer| viewer.act(action));
        assert_eq!(lost.board(), safe.board());
    }
    assert!(lost.status().engine.starts_with("cpu") && lost.status().fault.is_none());
    assert_eq!(lost.workspace.launcher.engine, EngineKind::Auto);
    assert!(lost.workspace.message.unwrap().text.unwrap().contains("CPU has taken over"));
}

#[test]
fn a_pattern_that_outgrows_the_adapter_goes_on_on_the_cpu() {
    let small = limited_gpu(|limits| {
        (limits.max_texture_dimension_2d, limits.max_texture_array_layers) = (256, 2);
        limits.max_sampled_textures_per_shader_stage = 2;
    });
    let board =
        Board::new(World { rule: Rule::ORTHOGONAL, ..World::default() }, cells("A!")).unwrap();
    let [mut outgrown, mut safe] =
        [Backend::on(small), Backend::cpu()].map(|backend| edited_on(backend, &board));
    assert!(outgrown.status().engine.starts_with("gpu"));
    outgrown.go_to(1500);
    safe.go_to(1500);
    assert_eq!((outgrown.board(), &outgrown.status().engine[..3]), (safe.board(), "cpu"));
}

#[test]
fn a_window_that_cannot_go_on_saves_its_edits() {
    let gpu = limited_gpu(|_| ());
    let mut viewer = edited_on(Backend::on(gpu.clone()), &soup_board(40, 40, "wrap"));
    let wanted = viewer.board();
    gpu.device.destroy();
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("a file"), "").unwrap();
    let places = ["a file", "settings", "temporary"].map(|name| folder.path().join(name));
    let saved = viewer.rescue(&crate::fault::Fault::gpu_failed("lost"), &places).remove(0).unwrap();
    assert!(saved.starts_with(&places[1]));
    assert_eq!(open(&saved).unwrap().board, wanted);
}

#[test]
fn reset_goes_to_the_last_edit_and_it_and_back_can_be_undone() {
    let mut viewer = viewer_of(board(Space::INFINITE, Default::default()));
    viewer.after(&[Step, Ink(Colour::RED.into())]);
    viewer.stroke((0, 0), (2, 0));
    let drawn = viewer.board();
    let later = viewer.after(&[Step; 3]);
    assert_eq!(viewer.after(&[Reset]), drawn);
    assert_eq!(viewer.after(&[Undo]), later);
    assert_eq!(viewer.after(&[Redo]), drawn);
    viewer.after(&[Undo]);
    assert!(viewer.after(&[StepBack; 4]).pattern.is_empty() && viewer.can(Undo));
    assert_eq!(viewer.after(&[Undo]), later);
    assert!(viewer.after(&[Undo]).pattern.is_empty());
}

#[test]
fn delete_cut_and_the_eraser_leave_hidden_planes_alone() {
    let edits: [fn(&mut Viewer); 3] = [
        |viewer| drop(viewer.after(&[SelectAll, Clear])),
        |viewer| {
            viewer.after(&[SelectAll, Cut]);
            assert_eq!(cells(viewer.workspace.copied.as_ref().unwrap()), cells("CA!"));
        },
        |viewer| {
            viewer.act(Use(Tool::Erase));
            viewer.stroke((0, 0), (2, 0));
        },
    ];
    for edit in edits {
        let mut viewer = viewer("GAD!");
        viewer.workspace.display.planes = Colour::YELLOW;
        viewer.settle();
        edit(&mut viewer);
        assert_eq!(viewer.board().pattern, cells("D.D!"));
    }
}

#[test]
fn a_pictures_trails_start_at_the_last_edit_and_the_board_and_its_undo_are_unchanged() {
    let folder = TempDir::new().unwrap();
    let mut viewer = viewer(GLIDER);
    viewer.after(&[Leap, Ink(Colour::RED.into()), Trails]);
    viewer.stroke((9, 0), (11, 0));
    let before = viewer.after(&[Step; 4]);
    viewer.use_file(Purpose::Picture, &folder.path().join("a.png"));
    assert_eq!(viewer.board(), before);
    let picture = image::open(folder.path().join("a.png")).unwrap().into_rgb8();
    let greys: std::collections::BTreeSet<u8> = picture.pixels().map(|pixel| pixel[2]).collect();
    assert_eq!(picture.dimensions(), (8 * 16, 9 * 16));
    // The background, life, and a trail from each of the four generations before.
    assert!(greys.len() >= 6, "{greys:?}");
    assert_eq!(viewer.after(&[Undo]).pattern.census().population.any, 5);
}

#[test]
fn lines_rectangles_and_floods_are_drawn_in_every_mirror() {
    let mut viewer = viewer("b!");
    viewer.after(&[Use(Tool::Rectangle), Ink(Colour::RED.into())]);
    viewer.stroke((0, 0), (4, 3));
    viewer.after(&[Use(Tool::Line), Ink(Colour::GREEN.into())]);
    viewer.stroke((2, 0), (2, 3));
    viewer.after(&[Use(Tool::Flood), Ink(Colour::BLUE.into())]);
    viewer.stroke((1, 1), (1, 1));
    assert_eq!(viewer.board().pattern, cells("2AB2A$ADB.A$ADB.A$2AB2A!"));

    viewer.after(&[SelectAll, Clear]);
    viewer.on_board(|scene, workspace| scene.set_symmetry(Symmetry::Eightfold, workspace));
    viewer.act(Use(Tool::Draw));
    viewer.stroke((1, 0), (1, 0));
    assert_eq!(viewer.board().pattern, cells(".D.D$D3.D2$D3.D$.D.D!"));
}

#[test]
fn a_pattern_is_put_down_by_or_xor_or_copy() {
    for (pasting, wanted) in [(Pasting::Or, "CBA!"), (Pasting::Xor, "CB!"), (Pasting::Copy, "A.A!")]
    {
        let mut viewer = viewer("2BA!");
        viewer.workspace.pen.pasting = pasting;
        viewer.flat().editor.floating = Floating::new(cells("A.A!"));
        viewer.stroke((1, 0), (1, 0));
        assert_eq!(viewer.board().pattern, cells(wanted), "{pasting:?}");
    }
}

#[test]
fn a_held_pattern_and_a_selection_are_stepped_and_recoloured_while_the_board_stands_still() {
    let mut viewer = viewer("3o5$3o!");
    viewer.flat().editor.floating = Floating::new(cells(GLIDER));
    viewer.after(&[Step, Step, StepBack, Ink(Colour::RED.into())]);
    assert_eq!(viewer.flat().editor.floating.take().unwrap().cells, cells("A.A$.2A$.A!"));

    viewer.act(Use(Tool::Select));
    viewer.stroke((0, 5), (2, 5));
    viewer.after(&[AdvanceSelection]);
    let board = viewer.after(&[Recolour]);
    assert_eq!((board.generation, board.pattern), (0, cells("3G4$.A$.A$.A!")));
}

#[test]
fn a_step_of_any_size_is_made_exactly_and_the_chart_has_every_generation_of_it() {
    let mut viewer = viewer("3o!");
    viewer.set_step(7);
    assert_eq!(viewer.after(&[Step; 3]).generation, 21);
    let charted = viewer.readout().chart.recent.iter().map(|point| point.0);
    assert!(charted.filter(|&generation| generation > 0).eq(1..=21));
    assert_eq!(viewer.after(&[StepBack]).generation, 14);
}

#[test]
fn a_dive_on_its_way_up_waits_for_its_edges() {
    let mut viewer = viewer(GLIDER);
    let whole = Size::new(1 << 20, 1 << 20).centred();
    let camera = &mut viewer.flat().camera;
    let tiling = Tiling::default();
    camera.dive(dive::Dive { whole, target: Point::ORIGIN, tiling, is_on_glider: false }, false);
    let mut counted = whole;
    let mut frames = 0;
    while camera.animate(0.05, Some(counted)) {
        assert!(counted.holds(camera.view.cells().intersection(whole).unwrap()) && frames < 5000);
        frames += 1;
        // The engine answers only now and then.
        if frames % 20 == 0 {
            counted = camera.coverage_view().cells();
        }
    }
    assert!(frames > 20);
}

#[test]
fn a_big_soup_opens_where_its_cells_can_be_seen() {
    let mut viewer = viewer(GLIDER);
    let form = SoupForm { density: 0.3, seed: 4, ..SoupForm::new("3000x3000", World::default()) };
    viewer.open_link(Link::to(form.request().unwrap()));
    viewer.settle();
    viewer.flat().camera.resize(UVec2::new(1000, 630));
    assert!(viewer.flat().camera.view.cell_side() >= 3);
    assert!(viewer.status().census.population.red.abs_diff(2_700_000) < 20_000);
}

#[test]
fn a_volumes_eraser_leaves_hidden_planes() {
    let mut viewer = viewer(GLIDER);
    viewer.open_now("glider-4555");
    let before = viewer.status().census.population;
    for (tool, planes) in [(Tool::Draw, Colour::WHITE), (Tool::Erase, Colour::RED)] {
        viewer.act(Use(tool));
        viewer.workspace.display.planes = planes;
        viewer.draw_in_corner();
    }
    viewer.settle();
    let [red, green, blue] = before.planes();
    assert_eq!(viewer.status().census.population.planes(), [red, green + 1, blue + 1]);
}

#[test]
fn a_race_is_checked_on_the_way_and_an_edit_starts_it_again() {
    let mut viewer = viewer_of(soup_board(50, 50, "wrap"));
    viewer.act(Race);
    viewer.run_until(|viewer| {
        viewer.status().verdict.is_some_and(|verdict| verdict.verified >= Some(128))
    });
    viewer.after(&[RunOrPause, Ink(Colour::RED.into())]);
    viewer.stroke((0, 0), (9, 0));
    viewer.settle();
    let generation = viewer.status().generation;
    let verdict = viewer.status().verdict.unwrap();
    assert_eq!((verdict.race, verdict.differs()), (Some([generation; 2]), false));
    viewer.after(&[Race]);
    assert_eq!(viewer.status().verdict, None);
}

#[test]
fn a_board_that_is_put_aside_keeps_its_own_step_speed_and_engine() {
    let mut viewer = viewer(GLIDER);
    viewer.set_step(4);
    viewer.set_speed(Speed::near(8));
    viewer.set_engine(EngineKind::Reference);
    viewer.act(Step);
    viewer.settle();
    let own_pace = viewer.pace();

    let launcher = viewer.workspace.launcher.clone();
    let blinker = Opened::Flat(Setup::new("other", board(Space::INFINITE, cells("3o!"))).into());
    let other = launcher.scene(blinker, Backend::cpu(), true).wait().unwrap();
    let first = std::mem::replace(&mut viewer.scene, other);
    viewer.set_step(1);
    viewer.set_speed(Speed::near(512));
    viewer.set_engine(EngineKind::Cpu);
    viewer.act(Step);
    viewer.settle();
    assert_eq!(viewer.status().generation, 1);

    viewer.scene = first;
    viewer.act(Step);
    viewer.settle();
    assert_eq!((viewer.status().generation, viewer.pace()), (8, own_pace));
    assert_eq!(viewer.status().engine_kind, EngineKind::Reference);
}

#[test]
fn each_state_of_a_rule_is_counted() {
    let mut viewer = viewer_of(Board::from_rle("x = 2, y = 1, rule = /2/3\n2A!").unwrap());
    viewer.act(Step);
    viewer.settle();
    viewer.run_until(|viewer| viewer.status().states.iter().map(|(_, cells)| cells).eq([4, 2]));
}

#[test]
fn the_window_gives_no_advice_about_flags() {
    let mut viewer = viewer(GLIDER);
    viewer.take_text("https://example.org/#scenario=copperhead&size=4x4".into());
    viewer.settle();
    viewer.refresh();
    let fault = viewer.workspace.message.take().unwrap().text.unwrap_err();
    let said = crate::viewer::wording::worded(&fault.message);
    assert!(said.contains("; use a larger board size, or open sides\n"), "{said}");
}
