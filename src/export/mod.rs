//! The files that a run writes. They are checked before the run, and renamed into place after it.

mod camera_film;
mod caption;
mod csv;
mod dive;
mod film;
mod flat;
mod framing;
mod kind;
mod recording;
pub mod report;
mod schedule;
mod sheet;
mod shots;
#[cfg(test)]
mod tests;
mod volume;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use film::{Timing, write_png};
pub use framing::Framing;
use glam::UVec2;
use image::RgbImage;
pub use kind::Kind;
use parking_lot::Mutex;
pub use sheet::{Card, finds_sheet, sheet};

use self::caption::{Legend, TextPainter};
use self::film::Film;
use self::recording::Recording;
use self::schedule::Schedule;
use crate::device::AdapterChoice;
use crate::engine::{Backend, Run, Runnable};
use crate::fault::{Fault, Result};
use crate::format::{Destination, Notes, Place, Role, Staged};
use crate::model::{Board, CameraShot, Colour, Look, Palette, Plane, Point, Rect, View};
use crate::render::{Cut, OffscreenRenderer, Orbit, VolumePass};
use crate::source::{DiveTarget, Setup};

/// What a film shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Run,
    /// A zoom into the last generation, from the whole board down to single cells.
    Dive,
    /// A part of a dive that ends as it began.
    Loop,
    /// The shots of a scenario, or those that the window has recorded.
    Shots,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The only plane to write.
    pub plane: Option<Plane>,
    /// Whether colours are saved as the states of a generated rule.
    pub for_golly: bool,
    pub framing: Framing,
    pub look: Look,
    pub subject: Subject,
    /// Whether time runs during a dive.
    pub is_live: bool,
    /// Whether pictures have the title, the generation and a scale bar.
    pub has_legend: bool,
    /// The generations between a film's frames, and between a CSV file's lines.
    pub every: Option<u64>,
    pub timing: Timing,
    /// For a volume: the camera, the cut, and whether the camera goes once round during a film.
    pub orbit: Option<Orbit>,
    pub cut: Option<Cut>,
    pub spin: bool,
}

impl Options {
    fn planes(&self) -> Colour {
        self.plane.map_or(Colour::WHITE, Plane::colour)
    }
}

/// A callback that is given the work done and the total, every few milliseconds. A break stops the work and
/// completes its files as they are. An error stops it with no files.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64) -> Result<ControlFlow<()>>;

/// Where a run began. A film that shows other generations than the last starts again from there.
pub struct Origin<'a, L: Runnable = Board> {
    pub setup: &'a Setup<L>,
    pub backend: &'a Backend,
}

type OutputFile = (Kind, Destination);

impl<L: Runnable> Origin<'_, L> {
    /// Starts a run that will go as far as generation `last`.
    pub async fn start_until(&self, last: u64) -> Result<Run<L>> {
        Box::pin(self.setup.start(&self.backend.clone().until(last))).await
    }
}

/// How a flat board or a volume is saved.
pub trait Exportable: Runnable {
    /// Before the run, fails on files that cannot be written, and returns notices of what the others will lose.
    async fn check(export: &Export, run: &mut Run<Self>) -> Result<Vec<String>>;

    /// Notices of what the files lose because of where the cells are. [`Self::check`] includes the first
    /// generation's.
    fn position_notices(_export: &Export, _census: Self::Census) -> Vec<String> {
        Vec::new()
    }

    /// Writes the cells, in one of the text formats.
    async fn write(
        export: &Export,
        run: &mut Run<Self>,
        notes: &Notes,
        file: &OutputFile,
    ) -> Result<Staged>;

    /// Writes the whole board, in the format that suits the way it is stored.
    #[cfg_attr(not(any(feature = "window", feature = "python")), expect(dead_code))]
    async fn write_to(self, notes: &Notes, out: &mut dyn std::io::Write) -> Result<()>;

    async fn draw_picture(export: &Export, run: &mut Run<Self>) -> Result<RgbImage>;

    /// Adds a generation of the [lead-in](Export::lead_in) to the trails of a still picture.
    async fn observe(_export: &Export, _run: &mut Run<Self>) -> Result<()> {
        Ok(())
    }

    /// The cells that a film is to show, if that is known before the run.
    fn film_region(export: &Export, world: Self::World) -> Option<Rect>;

    fn look(export: &Export, _world: Self::World) -> Look {
        export.options.look
    }

    /// In pixels.
    fn film_size(export: &Export, world: Self::World, kind: Kind, region: Rect) -> Result<UVec2>;

    /// Adds this generation to a film of that region.
    async fn film(
        export: &Export,
        run: &mut Run<Self>,
        region: Rect,
        schedule: Schedule,
        film: &mut Film,
    ) -> Result<()>;

    /// Makes the films of a dive or of shots, if any. `origin` is set if the export [replays](Export::replays).
    async fn camera_films(
        _export: &Export,
        _run: &mut Run<Self>,
        _target: DiveTarget,
        _origin: Option<&Origin<'_, Self>>,
        _progress: Progress<'_>,
    ) -> Result<Vec<Staged>> {
        Ok(Vec::new())
    }
}

#[derive(Default)]
pub struct Export {
    files: Vec<OutputFile>,
    pub options: Options,
    /// For the legend.
    pub title: String,
    pub shots: Vec<CameraShot>,
    /// The adapter that draws a volume, if the volume is not running on a GPU.
    pub adapters: AdapterChoice,
    volume_pass: Mutex<Option<Arc<VolumePass>>>,
    /// The renderer that has observed the lead-in so far, and the box around all the live cells in it.
    lead_in_renderer: Mutex<(OffscreenRenderer, Option<Rect>)>,
}

impl Export {
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// An export of one file, in the format that its name gives.
    pub fn to(path: &Path, options: Options) -> Result<Self> {
        let mut export = Self::new(options);
        export.add(Kind::of(path)?, path).map(|()| export)
    }

    /// Sets the adapter that draws a volume.
    pub fn on(self, adapters: AdapterChoice) -> Self {
        Self { adapters, ..self }
    }

    /// Takes the title and a photograph's white level from a board's notes. `title` is for a board with no name.
    pub fn describe(&mut self, title: Option<&str>, notes: &Notes) {
        self.title = notes.name.as_deref().or(title).unwrap_or_default().into();
        self.options.look.white = notes.white();
    }

    /// A film of the run shows a scenario's shots, unless the user has said what it is to show.
    pub fn offer_shots(&mut self, shots: &[CameraShot]) {
        let Options { framing, subject, every, .. } = self.options;
        let is_default = subject == Subject::Run && every.is_none() && framing.has_only_fit();
        if is_default && !shots.is_empty() {
            self.options.subject = Subject::Shots;
            self.shots = shots.into();
        }
    }

    /// Whether a film needs the run's [`Origin`].
    pub fn replays(&self) -> bool {
        self.has(Kind::is_film) && (self.options.is_live || self.options.subject == Subject::Shots)
    }

    /// Writes a shot's `caption` on a picture, and the legend if that is wanted.
    fn add_text(
        &self,
        picture: &mut RgbImage,
        palette: Palette,
        generation: u64,
        view: Option<&View>,
        caption: &str,
    ) -> Result<()> {
        if !caption.is_empty() {
            TextPainter::on(picture, palette)?.caption(caption);
        }
        if self.options.has_legend {
            let cells_per_pixel = view.map(View::cells_per_pixel);
            let legend = Legend { title: &self.title, generation, cells_per_pixel };
            TextPainter::on(picture, palette)?.legend(&legend);
        }
        Ok(())
    }

    /// A notice of any letters in the title and captions that the font lacks.
    fn glyph_notice(&self) -> Result<Option<String>> {
        let title = self.options.has_legend.then_some(self.title.as_str());
        caption::missing_letters(self.shots.iter().map(|shot| shot.caption.as_str()).chain(title))
    }

    /// Fails if the file could not be written. One that is named twice is written once.
    pub fn add(&mut self, kind: Kind, path: &Path) -> Result<()> {
        let new = Destination::new(path)?;
        if kind.is_film() {
            Film::check(kind, &new, self.options.timing)
                .map_err(|fault| cannot_write(path, fault))?;
        }
        let is_same = |(old_kind, old): &OutputFile| *old_kind == kind && old.path() == path;
        if !self.files.iter().any(is_same) || *new.place() == Place::StandardOutput {
            self.files.push((kind, new));
        }
        Ok(())
    }

    pub fn claims(&self) -> impl Iterator<Item = (Role, PathBuf)> {
        let role = |kind: Kind| if kind == Kind::Csv { Role::Table } else { Role::Output };
        self.files.iter().map(move |(kind, file)| (role(*kind), file.path().into()))
    }

    /// Refuses to replace the file that a board came from, if that has annotations which the board lacks.
    pub fn check_replaces(&self, notes: &Notes) -> Result<()> {
        self.files.iter().try_for_each(|(_, file)| check_replaces(file, notes))
    }

    /// Whether every file is a pipe whose reader has closed it.
    pub fn is_unread(&self) -> bool {
        !self.files.is_empty() && self.files.iter().all(|(_, file)| file.is_unread())
    }

    pub fn has(&self, wanted: impl Fn(Kind) -> bool) -> bool {
        self.files.iter().any(|&(kind, _)| wanted(kind))
    }

    /// Whether any file is written while the run goes on.
    pub fn records(&self) -> bool {
        self.has(|kind| kind == Kind::Csv) || self.films_run()
    }

    fn films_run(&self) -> bool {
        self.has(Kind::is_film) && self.options.subject == Subject::Run
    }

    /// The lead-in: how many earlier generations leave trails in a still picture.
    pub fn lead_in(&self) -> u64 {
        if self.has(|kind| kind == Kind::Png) { self.options.look.lead_in().into() } else { 0 }
    }

    fn schedule(&self, kind: Kind, first: u64, last: u64) -> Schedule {
        Schedule::of_film(first, last, self.options.every, self.options.timing.frames(kind))
    }

    /// Starts the films and CSV files of a run to generation `last`. If the region to film is not known,
    /// `trial_run` starts a second run, which finds the box that holds every frame's cells.
    pub async fn record<L: Exportable>(
        &self,
        run: &mut Run<L>,
        last: u64,
        trial_run: impl AsyncFnOnce() -> Result<Run<L>>,
        progress: Progress<'_>,
    ) -> Result<Recording<'_>> {
        let first = run.generation();
        let mut region = L::film_region(self, run.world());
        if region.is_none() && self.films_run() {
            let mut run = trial_run().await?;
            let schedule = |&(kind, _): &OutputFile| self.schedule(kind, first, last);
            let schedules: Vec<Schedule> = self.of_kind(Kind::is_film).map(schedule).collect();
            region = L::flattened(run.census().await?).bounds;
            while progress(run.generation() - first, last - first)?.is_continue()
                && run.generation() < last
            {
                let due =
                    schedules.iter().map(|film| film.after(run.generation())).fold(last, u64::min);
                run.advance(due).await?;
                if run.generation() == due {
                    let bounds = L::flattened(run.census().await?).bounds;
                    region = region.into_iter().chain(bounds).reduce(Rect::union);
                }
            }
            region = Some(L::space(run.world()).frame(region));
        }
        Recording::begin(self, run, last, region.unwrap_or(Rect::cell(Point::ORIGIN))).await
    }

    /// Writes the board as it stands, and puts those files and the `recorded` ones in place.
    pub async fn save<L: Exportable>(
        &self,
        run: &mut Run<L>,
        notes: &Notes,
        recorded: Vec<Staged>,
    ) -> Result<()> {
        self.save_each(run, notes, recorded).await.into_iter().try_for_each(|saved| saved.map(drop))
    }

    /// Like [`Self::save`], with a result for each file. One that fails does not stop the others.
    pub async fn save_each<L: Exportable>(
        &self,
        run: &mut Run<L>,
        notes: &Notes,
        recorded: Vec<Staged>,
    ) -> Vec<Result<PathBuf>> {
        let mut staged: Vec<Result<Staged>> = recorded.into_iter().map(Ok).collect();
        for file @ (kind, destination) in &self.files {
            staged.push(match kind {
                _ if kind.is_film() || *kind == Kind::Csv => continue,
                _ if let Err(refusal) = check_replaces(destination, notes) => Err(refusal),
                Kind::Png => match L::draw_picture(self, run).await {
                    Ok(picture) => {
                        let encoded = film::encode_png(&picture).await;
                        destination.stage(|out| out.write_all(&encoded?))
                    }
                    Err(fault) => Err(cannot_write(destination.path(), fault)),
                },
                _ => L::write(self, run, notes, file).await,
            });
        }
        let commit = |staged: Staged| {
            let path = staged.destination().path().into();
            staged.commit().map(|()| path)
        };
        staged.into_iter().map(|staged| commit(staged?)).collect()
    }

    fn of_kind(&self, wanted: fn(Kind) -> bool) -> impl Iterator<Item = &OutputFile> {
        self.files.iter().filter(move |file| wanted(file.0))
    }
}

fn cannot_write(path: &Path, fault: Fault) -> Fault {
    fault.at(format_args!("cannot write {}", path.display()))
}

fn check_replaces(file: &Destination, notes: &Notes) -> Result<()> {
    if notes.annotated_source.as_ref() != Some(file.place()) {
        return Ok(());
    }
    let problem =
        "its rule has annotations that Life+ cannot keep, so saving over it would lose them";
    Err(cannot_write(file.path(), Fault::input(format!("{problem}; name another file"))))
}
