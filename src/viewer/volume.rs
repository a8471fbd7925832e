//! The frames of a volume: a copy of its cells on the window's device.

use std::convert::Infallible;

use super::messages::{FrameMaker, Playable, Update};
use super::session::{Session, Stamp};
use crate::device::Gpu;
use crate::fault::Result;
use crate::host::Instant;
use crate::model::Volume;
use crate::render::VolumeModel;

impl Playable for Volume {
    type FrameRequest = Gpu;
    type Frame = VolumeModel;
    type FrameMaker = VolumeFrames;
    type Question = Infallible;

    async fn answer(question: Infallible, _: &mut Session<Self>) {
        match question {}
    }
}

#[derive(Default)]
pub struct VolumeFrames {
    shown: Option<Stamp>,
}

impl FrameMaker<Volume> for VolumeFrames {
    fn due(&self, _: &Gpu, stamp: Stamp, _: &Update<Volume>, earliest: Instant) -> Option<Instant> {
        (self.shown != Some(stamp)).then_some(earliest)
    }

    async fn make(
        &mut self,
        gpu: &mut Gpu,
        session: &mut Session<Volume>,
        update: &mut Update<Volume>,
        earliest: &mut Instant,
    ) -> Result<()> {
        let began = Instant::now();
        if self.shown != Some(session.stamp()) && began >= *earliest {
            update.frame = Some(VolumeModel::of(&mut session.run, gpu).await?);
            update.status.census = session.run.census().await?.flat;
            (update.status.generation, update.status.revision) = session.stamp();
            self.shown = Some(session.stamp());
            *earliest = update.status.next_due(began, 2);
        }
        Ok(())
    }
}
