//! The frames of a volume: a copy of its cells on the window's device.

use std::convert::Infallible;

use super::messages::{Counter, Playable, Update};
use super::session::{Session, Stamp};
use crate::device::Gpu;
use crate::fault::Result;
use crate::host::Instant;
use crate::model::Volume;
use crate::render::VolumeModel;

impl Playable for Volume {
    type FrameRequest = Gpu;
    type Frame = VolumeModel;
    type Counter = VolumeCounter;
    type Question = Infallible;

    async fn answer(question: Infallible, _: &mut Session<Self>) {
        match question {}
    }
}

#[derive(Default)]
pub struct VolumeCounter {
    shown: Option<Stamp>,
}

impl Counter<Volume> for VolumeCounter {
    fn due(&self, _: &Gpu, stamp: Stamp, _: &Update<Volume>, earliest: Instant) -> Option<Instant> {
        (self.shown != Some(stamp)).then_some(earliest)
    }

    async fn count(
        &mut self,
        gpu: &mut Gpu,
        session: &mut Session<Volume>,
        news: &mut Update<Volume>,
        earliest: &mut Instant,
    ) -> Result<()> {
        let began = Instant::now();
        if self.shown != Some(session.stamp()) && began >= *earliest {
            news.frame = Some(VolumeModel::of(&mut session.run, gpu).await?);
            news.status.census = session.run.census().await?.flat;
            (news.status.generation, news.status.revision) = session.stamp();
            self.shown = Some(session.stamp());
            *earliest = news.status.rest_after(began, 2);
        }
        Ok(())
    }
}
