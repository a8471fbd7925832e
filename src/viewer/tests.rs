//! The viewer's behaviour, without a window.

use std::sync::mpsc;
use std::time::Duration;

use glam::{DVec2, UVec2};

use super::Show;
use super::playback::{Command, Playback, Status};
use super::state::{Action, Viewer};
use crate::engine::Engines;
use crate::model::{Board, Point, Rect, Size, Space, View};
use crate::testing::*;

fn glider() -> Board {
    board(Space::INFINITE, cells("bo$2bo$3o!"))
}

/// Works until there is nothing to do, and gives the last status and the number of frames counted.
fn settle(playback: &mut Playback) -> (Option<Status>, usize) {
    let (mut status, mut frames) = (None, 0);
    while playback.next_work().is_some() {
        if let Some(update) = playback.work() {
            (status, frames) =
                (Some(update.status), frames + usize::from(update.coverage.is_some()));
        }
    }
    (status, frames)
}

fn playback(pause_at: Option<u64>) -> (Playback, View) {
    let mut playback =
        Playback::new(start(&Engines::Reference, &glider()), Status::default(), pause_at);
    let view = View::scaled(Size::new(100, 100).centred(), 4);
    playback.obey(Command::Look(view));
    assert_eq!(settle(&mut playback).1, 1);
    (playback, view)
}

#[test]
fn every_step_asked_for_is_made_and_then_nothing_more() {
    let (mut playback, _) = playback(None);
    (0..4).for_each(|_| playback.obey(Command::Step));
    let status = settle(&mut playback).0.unwrap();
    assert_eq!((status.generation, status.running), (4, false));
    assert_eq!(status.census.bounds, Some(Rect { x: 1, y: 1, width: 3, height: 3 }));
}

#[test]
fn a_run_pauses_exactly_where_it_is_told_to_and_can_go_on() {
    let (mut playback, _) = playback(Some(1001));
    (0..20).for_each(|_| playback.obey(Command::Faster));
    playback.obey(Command::RunOrPause);
    assert_eq!(
        settle(&mut playback).0.map(|status| (status.generation, status.running)),
        Some((1001, false))
    );
    playback.obey(Command::RunOrPause);
    while playback.work().is_none_or(|update| update.status.generation == 1001) {}
    playback.obey(Command::Step);
    assert!(!settle(&mut playback).0.unwrap().running);
}

#[test]
fn panning_counts_no_new_frame_while_the_last_has_all_that_shows() {
    let (mut playback, view) = playback(None);
    playback.obey(Command::Look(view.dragged(DVec2::new(30.0, -20.0))));
    assert_eq!(settle(&mut playback).1, 0);
    playback.obey(Command::Look(view.zoomed(0.01, DVec2::splat(200.0))));
    assert_eq!(settle(&mut playback).1, 1);
}

#[test]
fn a_failure_stops_the_run_and_is_shown() {
    let old = Board { generation: u64::MAX, ..glider() };
    let mut playback = Playback::new(start(&Engines::Reference, &old), Status::default(), None);
    playback.obey(Command::RunOrPause);
    let status = settle(&mut playback).0.unwrap();
    assert!(!status.running && status.fault.unwrap().to_string().contains("limit"));
}

#[test]
fn fit_brings_a_pattern_back_into_view_and_keeps_it_there_through_resizing() {
    let simulation = start(&Engines::on(gpu()), &glider());
    let show = Show {
        simulation,
        title: String::new(),
        engine: String::new(),
        view: None,
        running: false,
        pause_at: None,
    };
    let (wake, woken) = mpsc::channel();
    let mut viewer = Viewer::new(show, move || _ = wake.send(())).unwrap();
    viewer.resize(UVec2::new(640, 480));
    viewer.act(Action::Fit);
    (0..40).for_each(|_| viewer.act(Action::Play(Command::Step)));
    while viewer.status.generation < 40 {
        woken.recv_timeout(Duration::from_secs(120)).unwrap();
        viewer.refresh();
    }
    assert!(!viewer.scene().view.cells().contains(Point::new(11, 11)));
    viewer.act(Action::Fit);
    for size in [UVec2::ZERO, UVec2::ONE, UVec2::new(301, 901)] {
        viewer.resize(size);
    }
    assert_eq!(viewer.scene().view.cell_at(DVec2::new(150.0, 450.0)), Point::new(11, 11));
}
