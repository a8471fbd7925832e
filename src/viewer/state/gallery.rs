//! The built-in scenarios, each with a picture of it that is made when it is first wanted.

use std::ops::ControlFlow;

use glam::UVec2;
use image::RgbImage;

use super::jobs::Task;
use super::{Viewer, VolumeView};
use crate::Result;
use crate::device::Search;
use crate::engine::{Engines, Simulation};
use crate::model::{Colour, View};
use crate::render::{self, Model, Scene, VolumePass};
use crate::source::scenario::{GALLERY, Summary};
use crate::source::{Opened, Request, Setup};

pub const THUMBNAIL: UVec2 = UVec2::new(208, 136);

pub struct Card {
    pub name: &'static str,
    pub title: String,
    pub description: String,
    pub thumbnail: Option<RgbImage>,
}

impl Viewer {
    pub(super) fn fill_gallery(&mut self) -> Result<()> {
        for entry in &GALLERY[self.gallery.len()..] {
            let Summary { title, description, .. } = entry.summary()?;
            self.gallery.push(Card { name: entry.name, title, description, thumbnail: None });
        }
        self.draw_next_thumbnail();
        Ok(())
    }

    fn draw_next_thumbnail(&mut self) {
        let Some(index) = self.gallery.iter().position(|card| card.thumbnail.is_none()) else {
            return;
        };
        let search = self.search.clone();
        self.spawn(
            "Drawing the gallery",
            Task::Other,
            move |_| thumbnail(GALLERY[index].name, &search),
            move |viewer, picture| {
                viewer.gallery[index].thumbnail = Some(picture);
                viewer.draw_next_thumbnail();
            },
        );
    }
}

fn thumbnail(name: &str, search: &Search) -> Result<RgbImage> {
    let setup = match Request::of(name).load(&|_, _, _| Ok(()))? {
        Opened::Flat(setup) if setup.shows_history => {
            setup
                .history(&Engines::cpu(), setup.run_length, |_, _| Ok(ControlFlow::Continue(())))?
        }
        Opened::Flat(setup) => return flat_thumbnail(&setup),
        Opened::Volume(setup) => *setup,
    };
    let (gpu, mut simulation) = (search.open()?, setup.start(&Engines::cpu())?);
    simulation.run_to(setup.run_length, |_| ())?;
    let mut shot = VolumeView::new(&setup).shot(THUMBNAIL, false, Colour::WHITE);
    shot.orbit.magnify(1.4);
    VolumePass::new(&gpu, VolumePass::PICTURE).photograph(&Model::of(&mut simulation, &gpu)?, &shot)
}

fn flat_thumbnail(setup: &Setup) -> Result<RgbImage> {
    let engines = if setup.opens_at.is_some() { Engines::hashlife()? } else { Engines::cpu() };
    let mut simulation = Simulation::start(&engines, &setup.board, &setup.moves)?;
    simulation.step(setup.thumbnail.unwrap_or(setup.run_length))?;
    let space = simulation.world().space;
    let view =
        View::fitted(space.frame(simulation.census()?.bounds), THUMBNAIL - 8).resized(THUMBNAIL);
    render::photograph(&mut simulation, &Scene::new(view, space))
}
