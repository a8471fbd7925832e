//! A film whose camera moves: a dive, or a scenario's shots.

use std::ops::ControlFlow;

use glam::UVec2;

use super::film::Film;
use super::framing::Framing;
use super::{Export, Kind, Options, Progress, Timing};
use crate::engine::Run;
use crate::fault::Result;
use crate::format::{Destination, Staged};
use crate::model::{Look, Point, Rect, Size, Tiling, View, World};
use crate::render::BoardShot;

pub struct Flight<'a> {
    export: &'a Export,
    film: Film,
    pub look: Look,
    progress: Progress<'a>,
    /// The frames that have been made, and all that there are to be.
    made: u64,
    frames: u64,
}

impl<'a> Flight<'a> {
    /// In pixels.
    pub fn size(options: &Options, kind: Kind) -> Result<UVec2> {
        let usual = match kind {
            Kind::Gif | Kind::Apng => Size::new(640, 480),
            _ => Size::new(1920, 1080),
        };
        let framing = Framing { fit: options.framing.fit.or(Some(usual)), ..Framing::default() };
        Ok(framing.layout(Rect::cell(Point::ORIGIN), kind, options.look, Tiling::Squares)?.size)
    }

    pub fn begin(
        export: &'a Export,
        file: &(Kind, Destination),
        look: Look,
        timing: Timing,
        frames: u64,
        progress: Progress<'a>,
    ) -> Result<Self> {
        let options = Options { look, timing, ..export.options };
        let film = Film::begin(file, Self::size(&options, file.0)?, &options)?;
        Ok(Self { export, film, look, progress, made: 0, frames })
    }

    /// Steps the run to a generation, if that is in its future. It is a break if the user has stopped the film.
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

    /// Lets the frames to come remember this generation, which is not itself shown.
    pub async fn observe(&mut self, run: &mut Run, view: View) -> Result<()> {
        let shot = self.shot(view, run.world());
        self.film.offscreen.observe(run, &shot).await
    }

    pub async fn add(&mut self, run: &mut Run, view: View, caption: &str) -> Result<()> {
        let shot = self.shot(view, run.world());
        let mut picture = self.film.offscreen.draw_picture(run, &shot).await?;
        self.export.letter(
            &mut picture,
            self.look.palette,
            run.generation(),
            Some(&view),
            caption,
        )?;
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
