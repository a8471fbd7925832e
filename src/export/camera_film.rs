//! A film whose camera moves: a dive, or a scenario's shots.

use std::ops::ControlFlow;

use glam::UVec2;

use super::film::Film;
use super::{Export, Kind, Options, OutputFile, Progress, Timing};
use crate::engine::Run;
use crate::fault::Result;
use crate::format::Staged;
use crate::model::{Look, Size, View, World};
use crate::render::BoardShot;

pub struct CameraFilm<'a> {
    export: &'a Export,
    film: Film,
    pub look: Look,
    progress: Progress<'a>,
    /// How many frames have been made, and how many the film will have.
    made: u64,
    frames: u64,
}

impl<'a> CameraFilm<'a> {
    /// In pixels.
    pub fn size(options: &Options, kind: Kind) -> Result<UVec2> {
        let usual = match kind {
            Kind::Gif | Kind::Apng => Size::new(640, 480),
            _ => Size::new(1920, 1080),
        };
        options.framing.fit_or(usual, kind, options.look)
    }

    pub fn begin(
        export: &'a Export,
        file: &OutputFile,
        look: Look,
        timing: Timing,
        frames: u64,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let options = Options { look, timing, ..export.options };
        let film = Film::begin(file, Self::size(&options, file.0)?, &options)?;
        Ok(Self { export, film, look, progress, made: 0, frames })
    }

    /// Steps the run up to `generation`. Returns a break if the user has stopped the film.
    pub async fn run_to(&mut self, run: &mut Run, generation: u64) -> Result<ControlFlow<()>> {
        while (self.progress)(self.made, self.frames)?.is_continue() {
            if run.generation() >= generation {
                return Ok(ControlFlow::Continue(()));
            }
            run.advance(generation).await?;
        }
        // A film needs a first frame.
        Ok(if self.made == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    }

    /// Adds this generation to the trails of later frames, without making a frame of it.
    pub async fn observe(&mut self, run: &mut Run, view: View) -> Result<()> {
        let shot = self.shot(view, run.world());
        self.film.offscreen.observe(run, &shot).await
    }

    pub async fn add(&mut self, run: &mut Run, view: View, caption: &str) -> Result<()> {
        let shot = self.shot(view, run.world());
        let mut picture = self.film.offscreen.draw_picture(run, &shot).await?;
        let palette = self.look.palette;
        self.export.add_text(&mut picture, palette, run.generation(), Some(&view), caption)?;
        self.made += 1;
        self.film.add(picture, 1)
    }

    pub fn finish(self) -> Result<Staged> {
        self.film.finish()
    }

    fn shot(&self, view: View, world: World) -> BoardShot {
        let planes = self.export.options.planes();
        BoardShot { planes, look: self.look, ..BoardShot::new(view, world.space) }
    }
}
