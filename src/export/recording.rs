//! The files that are written while a run goes on: its frames, and its populations.

use super::csv::PopulationCsv;
use super::film::Film;
use super::schedule::Schedule;
use super::{Export, Exportable, Kind, Options};
use crate::engine::Run;
use crate::fault::Result;
use crate::format::Staged;
use crate::model::Rect;

enum Sink {
    Film(Box<Film>),
    Csv(Box<PopulationCsv>),
    /// The lead-in: the last generations of the run, which leave trails in a still picture.
    LeadIn,
}

struct Track {
    sink: Sink,
    schedule: Schedule,
    /// The next generation to record, or `None` after the last.
    due: Option<u64>,
}

pub struct Recording<'a> {
    export: &'a Export,
    tracks: Vec<Track>,
    last: u64,
    /// The cells that the films show.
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
        let mut add = |sink: Sink, schedule: Schedule| {
            tracks.push(Track { sink, schedule, due: Some(schedule.first) });
        };
        for file @ (kind, _) in export.of_kind(Kind::is_film).filter(|_| export.films_run()) {
            let size = L::film_size(export, run.world(), *kind, region)?;
            let options = Options { look: L::look(export, run.world()), ..export.options };
            let film = Film::begin(file, size, &options)?;
            add(Sink::Film(film.into()), export.schedule(*kind, first, last));
        }
        for (_, destination) in export.of_kind(|kind| kind == Kind::Csv) {
            let schedule = Schedule::every(first, last, export.options.every.unwrap_or(1));
            add(Sink::Csv(PopulationCsv::begin(destination)?.into()), schedule);
        }
        if export.lead_in() > 0 {
            let first = last.saturating_sub(export.lead_in()).max(first);
            add(Sink::LeadIn, Schedule::every(first, last, 1));
        }
        let mut recording = Self { export, tracks, last, region };
        recording.observe(run).await.map(|()| recording)
    }

    /// Does a few milliseconds of stepping, and records whatever is then due.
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
                Sink::LeadIn => L::observe(self.export, run).await?,
                Sink::Csv(csv) => {
                    csv.add(generation, L::flattened(run.census().await?).population)?
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<Staged>> {
        let finish = |track: Track| match track.sink {
            Sink::Film(film) => Some(film.finish()),
            Sink::Csv(csv) => Some(csv.finish()),
            Sink::LeadIn => None,
        };
        self.tracks.into_iter().filter_map(finish).collect()
    }
}
