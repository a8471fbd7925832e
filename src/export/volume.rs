//! The files that a run of a volume writes.

use std::f32::consts::TAU;
use std::ops::ControlFlow;

use glam::UVec3;
use image::RgbImage;

use super::film::Film;
use super::framing::{Framing, Medium};
use super::recording::Schedule;
use super::table::Table;
use super::{Export, Kind, write_png};
use crate::device::Gpu;
use crate::engine::VolumeSimulation;
use crate::format::{Notes, Staged, rle3};
use crate::model::{Colour, Point, Rect, Size};
use crate::render::{Model, Orbit, Shot, VolumePass};
use crate::{Error, Result};

/// Of a film in which only the camera moves.
const FRAMES_IN_A_TURN: u32 = 72;

pub struct VolumeExport<'a> {
    export: &'a Export,
    /// Only if there are pictures to take.
    pass: Option<VolumePass>,
}

impl Export {
    /// For files that need no adapter.
    pub fn save_volume(&self, simulation: &mut VolumeSimulation, notes: &Notes) -> Result<()> {
        VolumeExport { export: self, pass: None }.save(simulation, notes, Vec::new())
    }

    /// Fails now if a file cannot hold a volume. `open` is asked for a GPU if there are pictures.
    pub fn of_volume(
        &self,
        size: UVec3,
        open: impl FnOnce() -> Result<Gpu>,
    ) -> Result<VolumeExport<'_>> {
        if let Some((_, flat)) = self.files.iter().find(|(kind, _)| !kind.holds_volume()) {
            let name = flat.path().display();
            return Err(Error::input(format!(
                "cannot write {name}: a volume is saved as .rle3, .png or .gif"
            )));
        }
        let framing = self.options.framing;
        if self.options.dive || framing != (Framing { fit: framing.fit, ..Framing::default() }) {
            return Err(Error::input(
                "a picture of a volume takes --fit, --view, --cut, --spin and --plane, and no other options",
            ));
        }
        let mut export = VolumeExport { export: self, pass: None };
        for &(kind, _) in self.files.iter().filter(|(kind, _)| kind.is_picture()) {
            export.shot(kind, size)?;
        }
        if self.has(Kind::is_picture) {
            let gpu = open().map_err(|cause| cause.at("a picture of a volume needs an adapter"))?;
            export.pass = Some(VolumePass::new(&gpu, VolumePass::PICTURE));
        }
        Ok(export)
    }
}

impl VolumeExport<'_> {
    /// Runs to generation `last`, or until `progress` breaks off, recording as it goes.
    pub fn record(
        &self,
        simulation: &mut VolumeSimulation,
        last: u64,
        progress: &mut dyn FnMut(&mut VolumeSimulation) -> Result<ControlFlow<()>>,
    ) -> Result<Vec<Staged>> {
        let (options, first) = (&self.export.options, simulation.generation());
        let (mut tables, mut films) = (Vec::new(), Vec::new());
        for destination in self.export.of_kind(Kind::Csv) {
            tables.push(Table::begin(destination)?);
        }
        for destination in self.export.of_kind(Kind::Gif) {
            let rate = options.frame_rate();
            films.push(Film::begin(
                destination,
                self.shot(Kind::Gif, simulation.size)?.pixels,
                rate,
            )?);
        }
        let schedules = [
            Schedule::of_table(first, last, options.every),
            Schedule::of_film(first, last, options.every),
        ];
        let mut due =
            [!tables.is_empty(), !films.is_empty()].map(|is_kept| is_kept.then_some(first));
        loop {
            let generation = simulation.generation();
            if due[0] == Some(generation) {
                let population = simulation.census()?.population;
                tables.iter_mut().try_for_each(|table| table.add(generation, population))?;
            }
            if due[1] == Some(generation) {
                self.add_frames(&mut films, simulation, schedules[1])?;
            }
            for (due, schedule) in due.iter_mut().zip(schedules) {
                *due = due.map(|_| schedule.after(generation));
            }
            if progress(simulation)?.is_break() || generation == last {
                return tables
                    .into_iter()
                    .map(Table::finish)
                    .chain(films.into_iter().map(Film::finish))
                    .collect();
            }
            simulation.advance(due.into_iter().flatten().min().unwrap_or(last))?;
        }
    }

    /// Writes the volume as it stands, and puts those files and the `recorded` ones in place.
    pub fn save(
        &self,
        simulation: &mut VolumeSimulation,
        notes: &Notes,
        mut recorded: Vec<Staged>,
    ) -> Result<()> {
        for destination in self.export.of_kind(Kind::Rle3) {
            let mut volume = simulation.volume()?;
            if let Some(plane) = self.export.options.plane {
                volume.cells = volume.cells.recoloured(plane.colour(), Colour::WHITE);
            }
            recorded.push(destination.stage(|out| rle3::write(&volume, notes, out))?);
        }
        for destination in self.export.of_kind(Kind::Png) {
            self.photograph(Kind::Png, simulation, [0.0], |picture| {
                recorded.push(destination.stage(|out| write_png(picture, out))?);
                Ok(())
            })?;
        }
        recorded.into_iter().try_for_each(Staged::commit)
    }

    /// A film of no generations goes once round the volume.
    fn add_frames(
        &self,
        films: &mut [Film],
        simulation: &mut VolumeSimulation,
        Schedule { first, last, .. }: Schedule,
    ) -> Result<()> {
        let along = (simulation.generation() - first) as f32 / ((last - first) as f32 + 1.0);
        let turns: Vec<f32> = match first == last {
            true => {
                (0..FRAMES_IN_A_TURN).map(|frame| frame as f32 / FRAMES_IN_A_TURN as f32).collect()
            }
            false => vec![if self.export.options.spin { along } else { 0.0 }],
        };
        self.photograph(Kind::Gif, simulation, turns, |picture| {
            films.iter_mut().try_for_each(|film| film.add(picture))
        })
    }

    /// Gives `keep` a picture from each of so many turns round.
    fn photograph(
        &self,
        kind: Kind,
        simulation: &mut VolumeSimulation,
        turns: impl IntoIterator<Item = f32>,
        mut keep: impl FnMut(&RgbImage) -> Result<()>,
    ) -> Result<()> {
        let Some(pass) = &self.pass else { return Ok(()) };
        let (model, shot) = (Model::of(simulation, &pass.gpu)?, self.shot(kind, simulation.size)?);
        turns.into_iter().try_for_each(|turn| {
            let orbit = Orbit { yaw: shot.orbit.yaw + turn * TAU, ..shot.orbit };
            keep(&pass.photograph(&model, &Shot { orbit, ..shot })?)
        })
    }

    fn shot(&self, kind: Kind, board: UVec3) -> Result<Shot> {
        let options = &self.export.options;
        let (usual, medium) = match kind {
            Kind::Gif => (Size::new(480, 480), Medium::ANIMATION),
            _ => (Size::new(1024, 1024), Medium::STILL),
        };
        let framing = Framing { fit: options.framing.fit.or(Some(usual)), ..Framing::default() };
        let cut = options.cut.map(|cut| Ok((cut.axis, cut.place(board)?))).transpose();
        Ok(Shot {
            board,
            pixels: framing.layout(Rect::cell(Point::ORIGIN), medium)?.size,
            orbit: options.orbit.unwrap_or_default(),
            cut: cut.map_err(|cause: Error| cause.at("--cut"))?,
            is_slice: false,
            planes: options.planes(),
        })
    }
}
