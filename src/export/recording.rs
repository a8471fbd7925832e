//! The files that are written while a run goes on: its frames, and its populations.

use std::ops::ControlFlow;

use super::film::Film;
use super::framing::{Framing, Layout, Medium};
use super::table::Table;
use super::{Export, Kind, Options};
use crate::Result;
use crate::engine::Simulation;
use crate::format::{Destination, Staged};
use crate::model::{Colour, Point, Rect, Size};
use crate::render::{self, Scene};
use crate::study::dive::Dive;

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

    pub fn of_table(first: u64, last: u64, every: Option<u64>) -> Self {
        Self { first, last, every: every.unwrap_or(1) }
    }

    /// The first generation in the schedule that is later than this one.
    pub fn after(self, generation: u64) -> u64 {
        let left = self.every - (generation - self.first) % self.every;
        generation.saturating_add(left).min(self.last)
    }
}

enum Sink {
    Film(Box<Film>, Layout, Colour),
    Table(Table),
}

struct Track {
    sink: Sink,
    schedule: Schedule,
    /// The generation to record next, until the last has been.
    due: Option<u64>,
}

pub struct Recording {
    tracks: Vec<Track>,
}

impl Recording {
    /// For a run from the simulation's generation to `last`, with films that show `frame`.
    pub fn begin(
        export: &Export,
        simulation: &mut Simulation,
        last: u64,
        frame: Rect,
    ) -> Result<Self> {
        let (first, options, mut tracks) = (simulation.generation(), &export.options, Vec::new());
        for destination in export.of_kind(Kind::Gif).filter(|_| !options.dive) {
            let layout = options.framing.layout(frame, Medium::ANIMATION)?;
            let film = Film::begin(destination, layout.size, options.frame_rate())?;
            let schedule = Schedule::of_film(first, last, options.every);
            tracks.push(Track {
                sink: Sink::Film(film.into(), layout, options.planes()),
                schedule,
                due: Some(first),
            });
        }
        for destination in export.of_kind(Kind::Csv) {
            let schedule = Schedule::of_table(first, last, options.every);
            tracks.push(Track {
                sink: Sink::Table(Table::begin(destination)?),
                schedule,
                due: Some(first),
            });
        }
        let mut recording = Self { tracks };
        recording.observe(simulation).map(|()| recording)
    }

    /// The run must stop at this generation, to be observed.
    pub fn next_due(&self) -> Option<u64> {
        self.tracks.iter().filter_map(|track| track.due).min()
    }

    /// Records this generation wherever it is due.
    pub fn observe(&mut self, simulation: &mut Simulation) -> Result<()> {
        let generation = simulation.generation();
        for track in self.tracks.iter_mut().filter(|track| track.due == Some(generation)) {
            track.due =
                (generation < track.schedule.last).then(|| track.schedule.after(generation));
            match &mut track.sink {
                Sink::Film(film, layout, planes) => {
                    film.add(&layout.photograph(simulation, *planes)?)?
                }
                Sink::Table(table) => table.add(generation, simulation.census()?.population)?,
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<Staged>> {
        let finish = |track: Track| match track.sink {
            Sink::Film(film, ..) => film.finish(),
            Sink::Table(table) => table.finish(),
        };
        self.tracks.into_iter().map(finish).collect()
    }
}

/// Films a flight into the board as it stands, from the region asked for or from all of it.
pub fn dive(
    destination: &Destination,
    options: &Options,
    simulation: &mut Simulation,
    target: Option<Point>,
    progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Staged> {
    const USUAL_SIZE: Size = Size::new(640, 480);
    const FRAMES_AN_OCTAVE: f64 = 8.0;
    let mut dive = Dive::plan(simulation, target)?;
    dive.whole = options.framing.region.unwrap_or(dive.whole);
    let framing = Framing { fit: options.framing.fit.or(Some(USUAL_SIZE)), ..options.framing };
    let size = framing.layout(dive.whole, Medium::ANIMATION)?.size;
    let mut film = Film::begin(destination, size, options.frame_rate())?;
    let (octaves, space) = (dive.octaves(size), simulation.world().space);
    let last = (octaves * FRAMES_AN_OCTAVE).ceil().max(1.0) as u64;
    for frame in 0..=last {
        let view = dive.view(size, octaves * frame as f64 / last as f64);
        film.add(&render::photograph(
            simulation,
            &Scene { planes: options.planes(), ..Scene::new(view, space) },
        )?)?;
        if progress(frame, last).is_break() {
            break;
        }
    }
    film.finish()
}
