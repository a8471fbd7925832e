//! Links, written by one viewer and followed by another.

use glam::{DVec2, UVec2};

use super::Action::*;
use super::tests::{GLIDER, viewer, viewer_of};
use super::*;
use crate::Palette;
use crate::engine::Backend;
use crate::fault::Result;
use crate::model::{Board, Colour, ColourLaw, Density, Point, World};
use crate::testing::*;
use crate::viewer::session::Edit;

fn following(text: &str) -> Viewer {
    followed_in(viewer(GLIDER), text)
}

fn followed_in(mut viewer: Viewer, text: &str) -> Viewer {
    viewer.take_text(format!(" https://example.org/life/#{text}\n"));
    viewer.settle();
    if let Scene::Board(board) = &mut viewer.scene {
        board.camera.resize(UVec2::new(640, 480));
    }
    viewer.settle();
    viewer
}

pub fn link(viewer: &mut Viewer, sharing: Sharing) -> Result<String> {
    viewer.settle();
    let job = viewer.share(viewer.tabs.current, sharing).unwrap();
    std::iter::repeat_with(|| job.outcome()).flatten().next().unwrap()
}

fn error_shown(viewer: &Viewer) -> String {
    viewer.workspace.message.as_ref().unwrap().text.clone().unwrap_err().to_string()
}

#[test]
fn a_link_restores_the_board_its_world_its_look_and_the_view() {
    let soup = soup_board(90, 70, "wrap,top=reflect,bottom=absorb");
    let world = World { law: ColourLaw::Majority, rule: "B36/S23".parse().unwrap(), ..soup.world };
    let mut first = viewer_of(Board { world, generation: 77, ..soup });
    first.workspace.choose_palette("f80,0ca,46f,111".parse().ok());
    first.workspace.display.look =
        Look { glow: 0.35, exposure: -1.5, margin: 3.0, is_flat: true, ..Look::default() };
    first.workspace.display.planes = Colour::CYAN;
    first.set_speed(Speed(7));
    [Trails, Activity, Decompose, Grid, Step].into_iter().for_each(|action| first.act(action));
    let camera = &mut first.flat().camera;
    camera.look(camera.view.anchored(Point::new(-9, 4), DVec2::new(320.0, 240.0), 1.0 / 16.0));

    let text = link(&mut first, Sharing::WithOthers).unwrap();
    let mut second = following(&text);
    assert_eq!(second.board(), first.board());
    let shots = [&mut first, &mut second].map(|viewer| {
        let display = viewer.workspace.display;
        let shot = viewer.flat().shot(display);
        (shot.view, shot.look, shot.planes, shot.style, display.decomposed, viewer.pace().0)
    });
    assert_eq!(shots[1], shots[0]);
    assert_eq!(link(&mut second, Sharing::WithOthers).unwrap(), text);
}

#[test]
fn what_a_source_makes_is_named_and_an_edit_keeps_the_moves_to_come() {
    for named in [
        "scenario=chessboard&generation=2&run=no",
        "soup=40x30&rule=B36/S23&edges=wrap&seed=9&density=0.3&generation=5&run=no",
        "scenario=fractal&rule=B13/S024V&digits=101&levels=2&generation=45&run=no",
        "scenario=glider-4555&generation=3&run=no&orbit=10.0,20.0,1.50&cut=y%3D1",
    ] {
        assert_eq!(link(&mut following(named), Sharing::WithOthers).unwrap(), named);
    }
    let mut edited = following("scenario=chessboard&generation=2&run=no");
    edited.flat().playing.edit(Edit::Paint(vec![Point::new(3, 3)], Colour::RED.into()));
    let text = link(&mut edited, Sharing::ForLater).unwrap();
    let mut restored = following(&text);
    assert!(text.contains("&move=4%3A") && restored.scene.is_unsaved(), "{text}");
    let ends = [&mut edited, &mut restored].map(|viewer| {
        viewer.scene.control(Control::GoTo(12));
        viewer.board()
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn a_game_has_a_link() {
    let mut first = viewer(GLIDER);
    [Game, Step].into_iter().for_each(|action| first.act(action));
    let text = link(&mut first, Sharing::WithOthers).unwrap();
    assert_eq!(following(&text).game().game.turns(), first.game().game.turns());
    assert_eq!(first.game().game.turns().len(), 2);
}

#[test]
fn a_board_that_is_too_large_for_a_link_says_so_and_is_still_kept() {
    let mut viewer = viewer_of(soup_board(600, 600, "wrap"));
    let refusal = link(&mut viewer, Sharing::WithOthers).unwrap_err();
    assert!(refusal.to_string().contains("too large for a link"));
    assert_eq!(following(&link(&mut viewer, Sharing::ForLater).unwrap()).board(), viewer.board());
}

#[test]
fn a_damaged_link_says_what_is_wrong_and_leaves_the_board() {
    let whole = link(&mut viewer_of(soup_board(40, 40, "wrap")), Sharing::WithOthers).unwrap();
    let reads_a_file = "rle=title%3D%22x%22%0A[[layer]]%0Afile%3D%22Cargo.toml%22";
    let cut =
        [1, 2, 3, 4, 40, 400].map(|lost| (&whole[..whole.len() - lost], "this link is damaged"));
    for (text, words) in cut.into_iter().chain([
        ("scenario=Cargo.toml", "there is no scenario `Cargo.toml`"),
        ("scenario=0&rle=o!", "more than one board"),
        ("scenario=0&view=0,0,NaN,1", "`view`: a view is"),
        ("scenario=0&glow=7", "`glow`: it must be a number from 0 to 1"),
        ("rle=x%3D3,y%3D3%0Abo$2?o!", "unexpected `?`"),
        (reads_a_file, "cannot read files"),
    ]) {
        let mut viewer = following(text);
        assert!(error_shown(&viewer).contains(words), "{text}: {}", error_shown(&viewer));
        assert_eq!(viewer.board().pattern, cells(GLIDER));
    }
}

#[test]
fn a_pattern_that_mentions_an_address_is_no_link() {
    assert!(Link::within("#C https://example.org/#rle=o!\no!").is_none());
    assert!(Link::within("https://example.org/wiki#History").is_none());
}

#[test]
fn an_unknown_key_is_named_and_a_tracking_key_is_not_and_the_link_opens() {
    for (added, notice) in
        [("&utm_source=a", None), ("?utm_source=a&fbclid=b", None), ("&colur=red", Some("`colur`"))]
    {
        let mut viewer = following(&format!("scenario=pi&run=no&generation=7{added}"));
        assert_eq!(viewer.board().generation, 7, "{added}");
        let said = viewer.workspace.message.map(|message| message.text.unwrap());
        assert_eq!(said.as_ref().and_then(|said| said.rsplit(' ').next()), notice);
    }
}

#[test]
fn a_link_shows_the_senders_defaults_and_the_next_board_has_the_readers_palette_again() {
    let mut sender = viewer(GLIDER);
    let text = link(&mut sender, Sharing::WithOthers).unwrap();
    let ember = "ember".parse().unwrap();
    let mut reader = viewer("o!");
    reader.workspace.choose_palette(Some(ember));
    reader.set_speed(Speed::UNLIMITED);
    reader.set_step(9);
    let mut reader = followed_in(reader, &text);
    assert_eq!(reader.look().palette, Palette::VIVID);
    assert_eq!(reader.pace(), (Speed::default(), 1));
    reader.after(&[New]);
    assert_eq!(reader.look().palette, ember);
}

#[test]
fn a_link_that_runs_stops_at_the_end_of_its_scenario() {
    let mut viewer = viewer(GLIDER);
    viewer.set_engine(EngineKind::Auto);
    let viewer = followed_in(viewer, "scenario=brooch&run=yes");
    assert_eq!(viewer.status().generation, open("brooch").unwrap().run_length);
    assert_eq!(following("scenario=pi&generation=174&run=yes").status().generation, 174);
}

#[test]
fn a_history_opens_at_its_links_generation_and_stays_a_history() {
    let pyramid = following("scenario=pyramid&generation=3&run=no");
    // Each of its three cells has 1, 4, 4 and 16 descendants in those generations.
    assert_eq!((pyramid.status().generation, pyramid.status().census.population.red), (3, 25));

    let mut stacked = viewer(GLIDER);
    stacked.set_speed(Speed::UNLIMITED);
    stacked.stack_history(9);
    stacked.settle();
    stacked.scene.control(Control::GoTo(4));
    for sharing in [Sharing::WithOthers, Sharing::ForLater] {
        let mut opened = following(&link(&mut stacked, sharing).unwrap());
        assert_eq!(opened.status().census.population.any, 5 * 5);
        opened.act(RunOrPause);
        opened.settle();
        assert_eq!(opened.status().generation, 9);
        assert_eq!(opened.status().census.population.any, 10 * 5);
    }
}

#[test]
fn a_kept_board_comes_back_at_its_generation_and_reset_goes_to_the_drawing() {
    let mut first = viewer("b2o$2o$bo!");
    first.after(&[Step, Ink(Colour::RED.into())]);
    first.stroke((9, 9), (15, 9));
    let drawing = first.board();
    first.scene.control(Control::GoTo(1500));
    let text = link(&mut first, Sharing::ForLater).unwrap();
    let mut second = following(&text);
    assert_eq!(second.board(), first.board());
    // A second reload loses nothing either.
    let mut third = following(&link(&mut second, Sharing::ForLater).unwrap());
    assert_eq!(third.after(&[StepBack]), stepped(&Backend::cpu(), &drawing, 1498));
    assert_eq!(third.after(&[Reset]), drawing);
    assert!(third.scene.is_unsaved());
}

#[test]
fn a_kept_soup_goes_on_from_its_checkpoint_and_reset_goes_to_its_start() {
    let mut first = following("soup=40x30&edges=wrap&run=no");
    let start = first.board();
    first.scene.control(Control::GoTo(1500));
    let text = link(&mut first, Sharing::ForLater).unwrap();
    // With another seed, only the checkpoint can give the same board.
    assert_eq!(following(&format!("{text}&seed=77")).board(), first.board());
    assert_eq!(following(&text).after(&[Reset]), start);
}

/// The trail strength and the age of each cell that has either, from the last replay.
fn replayed(viewer: &mut Viewer) -> Vec<(Point, Density)> {
    viewer.settle();
    let memory = viewer.flat().frames.replayed.take().unwrap().bins.unwrap();
    assert_eq!(memory.grid.level, 0);
    memory.grid.cells().points().zip(memory.bins).filter(|(_, bin)| *bin != [0; 4]).collect()
}

#[test]
fn a_paused_link_has_its_trails_ages_and_activity() {
    let mut aged = following("rle=2o$2o!&generation=50&run=no&colour-by=age");
    assert_eq!(replayed(&mut aged).iter().map(|(_, bin)| bin[3]).collect::<Vec<_>>(), [51; 4]);

    for look in ["trails=20", "colour-by=activity"] {
        let mut first = following(&format!("rle={GLIDER}&generation=40&run=no&{look}"));
        let trail = replayed(&mut first);
        let glider = first.board().pattern;
        let behind = glider.bounds().unwrap().corner() - Point::new(2, 2);
        assert!(trail.iter().any(|&(cell, bin)| cell == behind && bin[0] > 0), "{look}");

        let mut second = following(&link(&mut first, Sharing::WithOthers).unwrap());
        assert_eq!(replayed(&mut second), trail, "{look}");
        assert_eq!(second.board().pattern, glider);

        first.after(&[Step]);
        first.after(&[StepBack]);
        assert_eq!(replayed(&mut first), trail, "{look}");
    }
}
