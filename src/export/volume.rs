//! Saves a volume: its cells as RLE3, and its pictures and films.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{UVec2, UVec3};
use image::RgbImage;

use super::film::Film;
use super::schedule::Schedule;
use super::{Export, Exportable, Kind, OutputFile, Subject, cannot_write};
use crate::engine::Run;
use crate::fault::{Cause, Fault, Result};
use crate::format::{Notes, Staged, rle3};
use crate::model::{Colour, Look, Point, Rect, Size, Volume, VolumeSetting};
use crate::render::{Orbit, VolumeModel, VolumePass, VolumeShot};

/// The length of a film in which only the camera moves.
const FRAMES_IN_A_TURN: u128 = 72;

impl Exportable for Volume {
    async fn check(export: &Export, run: &mut Run<Self>) -> Result<Vec<String>> {
        // A stream has no extension to say which kind of RLE it wants.
        let is_flat =
            |(kind, file): &&OutputFile| !kind.holds_volume() && file.path().extension().is_some();
        if let Some((_, flat)) = export.files.iter().find(is_flat) {
            let fault = Fault::input("a volume is saved as .rle3, as .png or as a film");
            return Err(cannot_write(flat.path(), fault));
        }
        let Look { palette, keeps_palette, white, .. } = export.options.look;
        if export.options.subject != Subject::Run
            || export.options.look != (Look { palette, keeps_palette, white, ..Look::default() })
            || !export.options.framing.has_only_fit()
        {
            return Err(Fault::misuse(
                "a picture of a volume takes [fit], [view], [cut], [spin], [plane], [palette] and [caption], and no other options",
            ));
        }
        for &(kind, _) in export.files.iter().filter(|(kind, _)| kind.is_picture()) {
            export.shot(kind, run.world().size)?;
            export.volume_pass(run).await?;
        }
        Ok(Vec::from_iter(export.glyph_notice()?))
    }

    async fn write(
        export: &Export,
        run: &mut Run<Self>,
        notes: &Notes,
        (_, destination): &OutputFile,
    ) -> Result<Staged> {
        let mut volume = run.snapshot().await?;
        if let Some(plane) = export.options.plane {
            volume = volume.recoloured(plane.colour(), Colour::WHITE);
        }
        destination.stage(|out| rle3::write(&volume, notes, out))
    }

    async fn write_to(self, notes: &Notes, out: &mut dyn std::io::Write) -> Result<()> {
        rle3::write(&self, notes, out).map_err(|cause| Fault::io("cannot write the volume", cause))
    }

    async fn draw_picture(export: &Export, run: &mut Run<Self>) -> Result<RgbImage> {
        export.draw_volume(run, &mut None, &export.shot(Kind::Png, run.world().size)?).await
    }

    /// A picture always shows the whole volume, so any region will do.
    fn film_region(_: &Export, _: VolumeSetting) -> Option<Rect> {
        Some(Rect::cell(Point::ORIGIN))
    }

    fn film_size(export: &Export, _: Self::World, kind: Kind, _: Rect) -> Result<UVec2> {
        export.pixels(kind)
    }

    /// A film of no generations goes once round the volume.
    async fn film(
        export: &Export,
        run: &mut Run<Self>,
        _: Rect,
        schedule: Schedule,
        film: &mut Film,
    ) -> Result<()> {
        let is_still = schedule.first == schedule.last;
        let (frames, length) = match schedule.length {
            1 => (0..FRAMES_IN_A_TURN, FRAMES_IN_A_TURN),
            length => (schedule.frames_of(run.generation()), length),
        };
        let mut model = None;
        let shot = export.shot(film.kind, run.world().size)?;
        if !is_still && !export.options.spin {
            return film
                .add(export.draw_volume(run, &mut model, &shot).await?, frames.count() as u32);
        }
        for frame in frames {
            let yaw = shot.orbit.yaw + TAU * frame as f32 / length as f32;
            let shot = VolumeShot { orbit: Orbit { yaw, ..shot.orbit }, ..shot };
            film.add(export.draw_volume(run, &mut model, &shot).await?, 1)?;
        }
        Ok(())
    }
}

impl Export {
    /// Draws one picture, and caches the `model` for more of the same generation. Retries once if the GPU fails.
    async fn draw_volume(
        &self,
        run: &mut Run<Volume>,
        model: &mut Option<VolumeModel>,
        shot: &VolumeShot,
    ) -> Result<RgbImage> {
        let mut attempt = async || {
            let pass = self.volume_pass(run).await?;
            let made = match model.take() {
                Some(made) => made,
                None => VolumeModel::of(run, &pass.gpu).await?,
            };
            pass.draw_picture(&made, shot).await.inspect(|_| *model = Some(made))
        };
        let mut picture = match attempt().await {
            Err(fault) if fault.cause == Cause::GpuFailed => {
                self.adapters.tell(fault.at("taking the picture again").message);
                attempt().await
            }
            taken => taken,
        }?;
        self.add_text(&mut picture, shot.palette, run.generation(), None, "")?;
        Ok(picture)
    }

    /// The ray caster, on the run's own device if it has one, and never on a device that has failed.
    async fn volume_pass(&self, run: &mut Run<Volume>) -> Result<Arc<VolumePass>> {
        let cached = self.volume_pass.lock().clone();
        if let Some(pass) = cached.filter(|pass| pass.gpu.check().is_ok()) {
            return Ok(pass);
        }
        let explain = |cause: Fault| cause.at("a picture of a volume needs an adapter");
        let gpu = match run.backend().gpu().filter(|gpu| gpu.check().is_ok()) {
            Some(gpu) => gpu.clone(),
            None => self.adapters.open().await.map_err(explain)?,
        };
        let pass = Arc::new(VolumePass::new(&gpu, VolumePass::PICTURE));
        Ok(self.volume_pass.lock().insert(pass).clone())
    }

    fn pixels(&self, kind: Kind) -> Result<UVec2> {
        let usual = match kind {
            Kind::Gif | Kind::Apng => Size::new(480, 480),
            _ => Size::new(1024, 1024),
        };
        self.options.framing.fit_or(usual, kind, Look::default())
    }

    fn shot(&self, kind: Kind, board: UVec3) -> Result<VolumeShot> {
        let cut = self.options.cut.map(|cut| cut.place(board).map(|place| (cut.axis, place)));
        Ok(VolumeShot {
            board,
            pixels: self.pixels(kind)?,
            orbit: self.options.orbit.unwrap_or_default(),
            cut: cut.transpose().map_err(|cause| cause.at("the cut"))?,
            is_slice: false,
            planes: self.options.planes(),
            palette: self.options.look.palette,
        })
    }
}
