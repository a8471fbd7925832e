//! The built-in scenarios, each with a picture of it that is made when it is first wanted.

use std::ops::ControlFlow;

use glam::UVec2;
use image::RgbImage;

use super::desk::{Desk, Dialog};
use super::jobs::{Care, Job};
use crate::device::{AdapterChoice, Wait};
use crate::engine::Backend;
use crate::fault::Result;
use crate::model::{Colour, View};
use crate::render::{self, BoardShot, Orbit, VolumeModel, VolumePass, VolumeShot};
use crate::source::scenario::{GALLERY, Summary};
use crate::source::{Opened, Request, Setup};

pub const THUMBNAIL: UVec2 = UVec2::new(208, 136);

pub struct Card {
    pub name: &'static str,
    pub title: String,
    pub description: String,
    pub thumbnail: Option<RgbImage>,
}

#[derive(Default)]
pub struct Gallery {
    pub cards: Vec<Card>,
    /// The first thumbnail that is missing.
    drawing: Option<Job<RgbImage>>,
}

impl Gallery {
    pub fn open(&mut self, desk: &mut Desk) {
        for entry in &GALLERY[self.cards.len()..] {
            let Some(Summary { title, description, .. }) = desk.unless_failed(entry.summary())
            else {
                return;
            };
            self.cards.push(Card { name: entry.name, title, description, thumbnail: None });
        }
        desk.dialog = Some(Dialog::Gallery);
        self.draw_next(desk);
    }

    pub fn refresh(&mut self, desk: &mut Desk) {
        if let Some((picture, card)) = desk.collect(&mut self.drawing).zip(self.next_blank()) {
            card.thumbnail = Some(picture);
            self.draw_next(desk);
        }
    }

    fn next_blank(&mut self) -> Option<&mut Card> {
        self.cards.iter_mut().find(|card| card.thumbnail.is_none())
    }

    fn draw_next(&mut self, desk: &mut Desk) {
        let adapters = desk.launcher.adapters.clone();
        self.drawing = self.next_blank().map(|&mut Card { name, .. }| {
            desk.jobs.spawn("Drawing the gallery", Care::Abandon, move |_| {
                thumbnail(name, &adapters).wait()
            })
        });
    }
}

async fn thumbnail(name: &str, adapters: &AdapterChoice) -> Result<RgbImage> {
    let setup = match Request::of(name).load(&[])? {
        Opened::Flat(setup) if setup.shows_history => {
            setup
                .history(&Backend::cpu(), setup.run_length, |_, _| Ok(ControlFlow::Continue(())))
                .await?
        }
        Opened::Flat(setup) => return flat_thumbnail(&setup).await,
        Opened::Volume(setup) => *setup,
    };
    let mut run = setup.start(&Backend::cpu()).await?;
    run.step(setup.run_length).await?;
    let mut orbit = Orbit::default();
    orbit.magnify(1.4);
    let shot = VolumeShot {
        board: run.world().size,
        pixels: THUMBNAIL,
        orbit,
        cut: None,
        is_slice: false,
        planes: Colour::WHITE,
    };
    let gpu = adapters.open().await?;
    let model = VolumeModel::of(&mut run, &gpu).await?;
    VolumePass::new(&gpu, VolumePass::PICTURE).photograph(&model, &shot).await
}

async fn flat_thumbnail(setup: &Setup) -> Result<RgbImage> {
    let backend = if setup.opens_at.is_some() { Backend::hashlife()? } else { Backend::cpu() };
    let mut run = setup.start(&backend).await?;
    run.step(setup.thumbnail.unwrap_or(setup.run_length)).await?;
    let space = run.world().space;
    let view =
        View::fitted(space.frame(run.census().await?.bounds), THUMBNAIL - 8).resized(THUMBNAIL);
    render::photograph(&mut run, &BoardShot::new(view, space)).await
}
