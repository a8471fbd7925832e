//! Pictures that are opened, living dives, shots, and the tour's text.

use super::tests::{GLIDER, viewer};
use super::*;
use crate::export::Kind;
use crate::format::PictureKind;
use crate::model::{Point, Size};

/// Flies the camera to the end of its dive, and gives the generation of each frame.
fn fly(viewer: &mut Viewer) -> Vec<u64> {
    let mut generations = Vec::new();
    while {
        viewer.settle();
        viewer.flat().camera.animate(0.1, None)
    } {
        generations.push(viewer.status().generation);
    }
    viewer.settle();
    generations
}

#[test]
fn a_living_dive_takes_a_fractal_back_and_reaches_its_own_generation_at_the_bottom() {
    let mut viewer = viewer(GLIDER);
    viewer.set_engine(EngineKind::Auto);
    viewer.open_now("fractal-small");
    viewer.flat().camera.resize(glam::UVec2::new(320, 240));
    // A living dive takes the place of a plain one that is under way.
    viewer.act(Action::Dive);
    viewer.settle();
    assert!(viewer.flat().camera.is_diving());
    viewer.act(Action::LivingDive);
    viewer.settle();
    assert!(viewer.look().afterglow);
    let generations = fly(&mut viewer);
    let (first, last) = (generations[0], generations[generations.len() - 1]);
    assert!(generations.is_sorted() && first < 3100 && last > 3900, "{generations:?}");
    assert!(generations[generations.len() / 2].abs_diff(3510) < 3);
    assert_eq!(viewer.status().generation, 3510);
    assert!(!viewer.look().afterglow);
}

#[test]
fn speed_that_is_tied_to_the_zoom_takes_longer_steps_from_afar() {
    let mut viewer = viewer(GLIDER);
    let mut step_back_from_5000 = |side: u64, toggles: bool| {
        viewer.flat().camera.fit(Size::new(side, side).centred());
        toggles.then(|| viewer.act(Action::TieSpeed));
        viewer.go_to(5000);
        viewer.act(Action::StepBack);
        viewer.settle();
        5000 - viewer.status().generation
    };
    assert_eq!(step_back_from_5000(100, true), 1);
    assert_eq!(step_back_from_5000(40_000, false), 128);
    assert_eq!(step_back_from_5000(40_000, true), 1);
}

#[test]
fn a_picture_is_previewed_as_its_likely_kind_and_opens_as_it_was_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sky.png");
    image::RgbImage::from_fn(240, 160, |x, y| [x as u8, y as u8, 200].into()).save(&file).unwrap();
    let mut viewer = viewer(GLIDER);
    viewer.open_now(file.clone());
    viewer.settle();
    let form = viewer.picture_form.as_mut().unwrap();
    assert_eq!((form.choices.kind, &*form.choices.size), (PictureKind::Photo, "8192x5461"));
    let [first, later] = form.preview.clone().unwrap().unwrap();
    assert!([first, later].iter().all(|picture| picture[(128, 96)][2] > 150));

    form.choices.rule = "orthogonal".into();
    viewer.settle();
    viewer.settle();
    let form = viewer.picture_form.as_mut().unwrap();
    assert!(form.link().unwrap_err().to_string().contains("cannot hold a photograph"));
    (form.choices.rule, form.choices.size) = ("HighLife".into(), "600x400".into());
    viewer.settle();
    viewer.settle();
    let link = viewer.picture_form.as_ref().unwrap().link().unwrap();
    viewer.open_link(link);
    viewer.until_open();
    let scene = viewer.flat();
    assert!(scene.white.is_some() && scene.playing.readout.status.running);
    assert_eq!(scene.playing.world.to_string(), "B36/S23, superposition, 600×400 absorb");

    std::fs::write(&file, &std::fs::read(&file).unwrap()[..200]).unwrap();
    viewer.act(Action::RunOrPause);
    viewer.open_now(file);
    assert!(viewer.workspace.dialog.is_none() && viewer.workspace.message.unwrap().text.is_err());
}

#[test]
fn recorded_shots_are_filmed_from_their_own_generations_and_read_back_from_a_scenario() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = viewer(GLIDER);
    for generation in [400, 40] {
        viewer.scene.control(Control::GoTo(generation));
        let middle = Point::new(1, 1).times(generation as i64 / 4);
        viewer.flat().camera.fit(Size::new(40, 30).centred().shifted(middle));
        viewer.settle();
        viewer.act(Action::AddShot);
    }
    viewer.flat().shots[1].caption = "a \"quote\"\n[[layer]]".into();
    let shots = viewer.flat().shots.clone();
    let scenario = folder.path().join("mine.toml");
    std::fs::write(&scenario, crate::source::scenario::shots_as_toml(&shots)).unwrap();
    assert_eq!(crate::testing::open(scenario).unwrap().shots, shots);

    viewer.flat().shots[1].caption.clear();
    viewer.act(Action::ExportFilm);
    viewer.workspace.exports.sizes[1] = "80x60".into();
    viewer.save_now(Purpose::Film(0, Kind::Frames), folder.path().join("%d.png"));
    for frame in [0, 59] {
        let picture = image::open(folder.path().join(format!("{frame}.png"))).unwrap().into_rgb8();
        let lit = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 100);
        let lit: Vec<u32> = lit.map(|(x, ..)| x).collect();
        assert!(!lit.is_empty() && lit.iter().all(|x| x.abs_diff(42) < 8), "{frame}: {lit:?}");
    }
    assert_eq!(viewer.status().generation, 40);
}

#[test]
fn exporting_a_picture_leaves_the_windows_trails() {
    let folder = tempfile::tempdir().unwrap();
    let mut viewer = viewer(GLIDER);
    viewer.act(Action::Trails);
    viewer.go_to(40);
    viewer.flat().frames.is_continuous = true;
    let revision = viewer.status().revision;
    viewer.save_now(Purpose::Picture, folder.path().join("a.png"));
    assert!(folder.path().join("a.png").exists() && viewer.flat().frames.is_continuous);
    assert_eq!(viewer.status().revision, revision);
}

#[test]
fn the_tours_text_is_shown_only_with_its_own_board() {
    let mut viewer = viewer(GLIDER);
    viewer.follow(Link::read("scenario=empty&planes=red&symbols&step=64", "empty").unwrap());
    viewer.settle();
    viewer.tour_to(2);
    assert_eq!(viewer.tour, None);
    viewer.until_open();
    let display = viewer.workspace.display;
    assert_eq!(viewer.tour, Some(Tour::At(2)));
    assert_eq!((display.planes.state(), display.symbols), (7, false));
    assert_eq!(viewer.workspace.launcher.step, 1);

    // This scenario has the same world as the tour's.
    viewer.open("pi".into());
    viewer.until_open();
    assert_eq!(viewer.tour, Some(Tour::Left(2)));
}

#[test]
fn a_huge_scenario_that_does_not_fit_is_offered_at_half_the_size_and_has_its_own_speed() {
    let mut viewer = viewer(GLIDER);
    let at = |size: &str| Link::read(&format!("scenario=marble&size={size}"), "empty").unwrap();
    viewer.follow(at("100000x100000"));
    viewer.settle();
    assert_eq!(viewer.workspace.dialog, Some(Dialog::Smaller(Size::new(50_000, 50_000))));
    viewer.close_dialog();

    viewer.follow(at("256x256"));
    viewer.until_open();
    assert!(viewer.status().running && viewer.readout().pause_at.is_none());
    assert_eq!(viewer.pace().0.rate(), 128);
    viewer.open("empty".into());
    viewer.until_open();
    assert_eq!(viewer.pace().0, Speed::default());
}

impl Viewer {
    /// For a board that may never come to rest.
    #[track_caller]
    pub fn until_open(&mut self) {
        super::tests::until(|| {
            self.refresh();
            !self.files.is_opening()
        });
    }
}
