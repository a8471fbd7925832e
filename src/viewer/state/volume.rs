//! How a volume is looked at, drawn on and saved.

use std::ops::ControlFlow;
use std::path::PathBuf;

use glam::{UVec2, UVec3, Vec2};

use super::editor::line;
use super::files::file_name;
use super::jobs::{Control, Reply, Task};
use super::{Action, Purpose, Tool, Viewer};
use crate::engine::generation_after;
use crate::export::{Export, Kind, Options};
use crate::model::{Colour, Point, Spot};
use crate::render::{Cut, Orbit, Shot};
use crate::source::{Setup, VolumeSetup};
use crate::viewer::Show;
use crate::viewer::messages::Command;
use crate::viewer::volume::VolumeSession;
use crate::{Error, Result};

/// A key turns the volume by so many radians.
const NUDGE: f32 = std::f32::consts::PI / 24.0;

pub struct VolumeView {
    pub size: UVec3,
    /// In words, unless this is a history, which cannot be edited.
    pub world: Option<String>,
    /// Of the whole, and of the slice.
    pub orbits: [Orbit; 2],
    /// The axis that the cut is across, and its place from the corner.
    pub cut: (usize, u32),
    pub is_cut: bool,
    pub shows_slice: bool,
    /// What the window is to draw, each from a pixel.
    pub shots: Vec<(UVec2, Shot)>,
    pub pointer: Option<UVec3>,
    last_drawn: Option<UVec3>,
}

impl VolumeView {
    pub fn new(setup: &VolumeSetup) -> Self {
        let size = setup.volume.cells.size();
        Self {
            size,
            world: (!setup.is_history).then(|| setup.volume.world.describe(size)),
            orbits: [Orbit::default(), Orbit::facing(2)],
            cut: (2, size.z / 2),
            is_cut: false,
            shows_slice: false,
            shots: Vec::new(),
            pointer: None,
            last_drawn: None,
        }
    }

    pub fn shot(&self, pixels: UVec2, is_slice: bool, planes: Colour) -> Shot {
        let (orbit, cut) =
            (self.orbits[usize::from(is_slice)], (self.is_cut || is_slice).then_some(self.cut));
        Shot { board: self.size, pixels, orbit, cut, is_slice, planes }
    }

    pub fn cut_across(&mut self, axis: usize) {
        (self.cut, self.orbits[1], self.is_cut) =
            ((axis, self.size[axis] / 2), Orbit::facing(axis), true);
    }

    /// The coordinate of the slice.
    pub fn cut_at(&self) -> i64 {
        Spot::of(UVec3::splat(self.cut.1), self.size).0[self.cut.0]
    }

    /// Whether an action means anything here.
    pub fn has(&self, action: Action) -> bool {
        use Action::*;
        match action {
            Use(Tool::Draw | Tool::Erase) | Ink(_) | Undo | Redo => self.world.is_some(),
            RunOrPause | Step | Leap | StepBack | Reset | Faster | Slower | Game | Fit | ZoomIn
            | ZoomOut | Scroll(..) | Slice | MoveCut(_) | Sidebar | Use(Tool::Pan) | Gallery
            | New | Open | Save | ExportPicture | ExportFilm | Help | Quit => true,
            _ => false,
        }
    }
}

impl Viewer {
    pub(super) fn act_in_volume(&mut self, action: Action) {
        let Some(view) = self.volume.as_mut().filter(|view| view.has(action)) else {
            let refused = action.binding().filter(|_| action != Action::Cancel);
            self.message = refused.map(|binding| {
                (
                    Ok(format!("{} does not work on this volume.", binding.label)),
                    std::time::Instant::now(),
                )
            });
            return;
        };
        match action {
            Action::Fit => view.orbits = [Orbit::default(), Orbit::facing(view.cut.0)],
            Action::ZoomIn => view.orbits[0].magnify(1.25),
            Action::ZoomOut => view.orbits[0].magnify(0.8),
            Action::Scroll(x, y) => view.orbits[0].turn(Vec2::new(x.into(), y.into()) * NUDGE),
            Action::Slice => {
                (view.shows_slice, view.is_cut) = (!view.shows_slice, !view.shows_slice)
            }
            Action::MoveCut(by) => {
                let (axis, at) = view.cut;
                (view.cut.1, view.is_cut) =
                    (at.saturating_add_signed(by.into()).min(view.size[axis] - 1), true);
            }
            Action::Use(Tool::Draw | Tool::Erase) | Action::Ink(_) if !view.shows_slice => {
                self.act_in_volume(Action::Slice);
                self.act_on_board(action);
            }
            _ => self.act_on_board(action),
        }
    }

    /// The main button has gone down on the slice, or has moved there while down.
    pub fn draw_in_slice(&mut self, place: Option<UVec3>, is_first: bool) {
        let gesture = if is_first { self.new_gesture() } else { self.gestures };
        let Some(view) = &mut self.volume else { return };
        let last = std::mem::replace(&mut view.last_drawn, place).filter(|_| !is_first);
        let Some(place) = place.filter(|&place| Some(place) != last) else { return };
        let [u, v] = [1, 2].map(|turn| (view.cut.0 + turn) % 3);
        let flat = |place: UVec3| Point::new(place[u].into(), place[v].into());
        let solid = |Point { x, y }: Point| {
            let mut solid = place;
            (solid[u], solid[v]) = (x as u32, y as u32);
            solid
        };
        let places = last.map_or(vec![place], |last| {
            line(flat(last), flat(place)).into_iter().map(solid).collect()
        });
        let colour = if self.editor.tool == Tool::Draw { self.editor.ink } else { Colour::EMPTY };
        self.send(Command::PaintVolume(gesture, places, colour));
        self.last_edit = self.commands_sent;
    }

    /// Shows so many generations from this one as a volume, in place of the board.
    pub(super) fn stack_history(&mut self, generations: u64) {
        let (title, edits) = (format!("{}: its history", self.title), self.last_edit);
        let forked = self.visit(|session| Ok((session.fork()?, session.engines.clone())));
        let stack = move |control: &Control| {
            let ((board, moves), engines) = forked.wait()?;
            let setup = Setup { moves, ..Setup::new(&title, board) };
            Show::of_volume(
                setup.history(&engines, generations, |done, total| {
                    control.report(done, total).map(ControlFlow::Continue)
                })?,
                &engines,
            )
        };
        self.spawn(
            "Stacking the history",
            Task::AboutBoard,
            stack,
            move |viewer, show| match viewer.last_edit == edits {
                true => viewer.replace(show),
                false => viewer.depart(super::Departure::History(generations)),
            },
        );
    }

    /// Pictures are taken from where the camera is. A film is made from a copy.
    pub(super) fn save_volume(&mut self, purpose: Purpose, path: PathBuf) {
        let Some(view) = &self.volume else { return };
        let cut = view.is_cut.then(|| Cut { axis: view.cut.0, at: view.cut_at() });
        let plane = self.lone_plane().filter(|_| purpose != Purpose::SaveVolume);
        let options = Options { orbit: Some(view.orbits[0]), cut, plane, ..Options::default() };
        let (name, search) = (file_name(&path), self.search.clone());
        let mut export = Export::new(options);
        if let Err(refusal) = Kind::of(&path).and_then(|kind| export.add(kind, &path)) {
            self.leaving = None;
            return self.say(Err(refusal));
        }
        let has_cells = export.has(|kind| kind == Kind::Rle3);
        let (label, saved) = (format!("Saving {name}"), move |viewer: &mut Self, ()| {
            viewer.say(Ok(format!("Saved {name}")));
            viewer.saved(has_cells);
        });
        let Purpose::Film(generations) = purpose else {
            let done = self.visit_volume(move |session| {
                if export.has(|kind| matches!(kind, Kind::Gif | Kind::Csv)) {
                    return Err(Error::input("end the name with .rle3 or .png"));
                }
                let files = export.of_volume(session.simulation.size, || search.open())?;
                files.save(&mut session.simulation, &session.setup.notes, Vec::new())?;
                if has_cells {
                    session.mark_saved();
                }
                Ok(())
            });
            return self.spawn(label, Task::Saving, |_| done.wait(), saved);
        };
        let forked = self.visit_volume(|session| {
            Ok((session.fork(session.simulation.engines())?, session.simulation.generation()))
        });
        let film = move |control: &Control| {
            let (mut simulation, first) = forked.wait()?;
            let (files, last) = (
                export.of_volume(simulation.size, || search.open())?,
                generation_after(first, generations)?,
            );
            simulation.run_to(first, |_| ())?;
            let recorded = files.record(&mut simulation, last, &mut |simulation| {
                control
                    .report(simulation.generation() - first, generations)
                    .map(ControlFlow::Continue)
            })?;
            files.save(&mut simulation, &Default::default(), recorded)
        };
        self.spawn(label, Task::Writing, film, saved);
    }

    pub(super) fn visit_volume<T: Send + 'static>(
        &mut self,
        visit: impl FnOnce(&mut VolumeSession) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let (visit, reply) = Reply::to(visit);
        self.send(Command::VisitVolume(visit));
        reply
    }
}
