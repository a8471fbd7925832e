//! The files that are written while a run goes on: its frames, and its populations.

use super::film::Film;
use super::table::Table;
use super::{Export, Exportable, Kind};
use crate::engine::Run;
use crate::fault::Result;
use crate::format::Staged;
use crate::model::Rect;

/// Unless the user says how often, a film has about this many frames at most.
const USUAL_FRAMES: u64 = 500;

/// Every so many generations of a run, and its last.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub first: u64,
    pub last: u64,
    every: u64,
}

impl Schedule {
    pub fn of_film(first: u64, last: u64, every: Option<u64>) -> Self {
        // An odd stride keeps blinkers blinking.
        Self { first, last, every: every.unwrap_or((last - first).div_ceil(USUAL_FRAMES) | 1) }
    }

    fn of_table(first: u64, last: u64, every: Option<u64>) -> Self {
        Self { first, last, every: every.unwrap_or(1) }
    }

    /// The first generation in the schedule that is later than this one.
    pub fn after(self, generation: u64) -> u64 {
        let left = self.every - (generation - self.first) % self.every;
        generation.saturating_add(left).min(self.last)
    }
}

enum Sink {
    Film(Box<Film>),
    Table(Box<Table>),
}

struct Track {
    sink: Sink,
    schedule: Schedule,
    /// The generation to record next, until the last has been.
    due: Option<u64>,
}

pub struct Recording<'a> {
    export: &'a Export,
    tracks: Vec<Track>,
    last: u64,
    /// What the films show.
    region: Rect,
}

impl<'a> Recording<'a> {
    /// For a run from its present generation to `last`.
    pub(super) async fn begin<L: Exportable>(
        export: &'a Export,
        run: &mut Run<L>,
        last: u64,
        region: Rect,
    ) -> Result<Self> {
        let first = run.generation();
        let mut tracks = Vec::new();
        for destination in export.of_kind(Kind::Gif).filter(|_| export.films_run()) {
            let film = Film::begin(
                destination,
                L::film_size(export, region)?,
                export.options.frame_rate(),
            )?;
            let schedule = Schedule::of_film(first, last, export.options.every);
            tracks.push(Track { sink: Sink::Film(film.into()), schedule, due: Some(first) });
        }
        for destination in export.of_kind(Kind::Csv) {
            let schedule = Schedule::of_table(first, last, export.options.every);
            tracks.push(Track {
                sink: Sink::Table(Table::begin(destination)?.into()),
                schedule,
                due: Some(first),
            });
        }
        let mut recording = Self { export, tracks, last, region };
        recording.observe(run).await.map(|()| recording)
    }

    /// Does a moment's work towards the last generation, and records whatever falls due.
    pub async fn advance<L: Exportable>(&mut self, run: &mut Run<L>) -> Result<()> {
        let stop = self.tracks.iter().filter_map(|track| track.due).min();
        run.advance(stop.unwrap_or(self.last)).await?;
        self.observe(run).await
    }

    async fn observe<L: Exportable>(&mut self, run: &mut Run<L>) -> Result<()> {
        let generation = run.generation();
        for track in self.tracks.iter_mut().filter(|track| track.due == Some(generation)) {
            track.due = (generation < self.last).then(|| track.schedule.after(generation));
            match &mut track.sink {
                Sink::Film(film) => {
                    L::film(self.export, run, self.region, track.schedule, film).await?
                }
                Sink::Table(table) => {
                    table.add(generation, L::flattened(run.census().await?).population)?
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<Staged>> {
        let finish = |track: Track| match track.sink {
            Sink::Film(film) => film.finish(),
            Sink::Table(table) => table.finish(),
        };
        self.tracks.into_iter().map(finish).collect()
    }
}
