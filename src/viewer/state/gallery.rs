//! The built-in scenarios, each with a picture of it that is made when it is first wanted.

use glam::UVec2;
use image::RgbImage;

use super::Viewer;
use super::jobs::Urgency;
use crate::Result;
use crate::engine::{Engines, Simulation};
use crate::model::View;
use crate::render::{self, Scene};
use crate::source::Request;
use crate::source::scenario::GALLERY;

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
            let scenario = entry.scenario()?;
            let (title, description) = (scenario.title().into(), scenario.description());
            self.gallery.push(Card { name: entry.name, title, description, thumbnail: None });
        }
        self.draw_next_thumbnail();
        Ok(())
    }

    fn draw_next_thumbnail(&mut self) {
        let Some(index) = self.gallery.iter().position(|card| card.thumbnail.is_none()) else {
            return;
        };
        self.spawn(
            "Drawing the gallery",
            Urgency::Optional,
            move |_| thumbnail(GALLERY[index].name),
            move |viewer, picture| {
                viewer.gallery[index].thumbnail = Some(picture);
                viewer.draw_next_thumbnail();
            },
        );
    }
}

fn thumbnail(name: &str) -> Result<RgbImage> {
    let setup = Request::of(name).open_unchecked()?;
    let engines = if setup.opens_at.is_some() { Engines::hashlife()? } else { Engines::cpu() };
    let mut simulation = Simulation::start(&engines, &setup.board, &setup.moves)?;
    simulation.step(setup.thumbnail.unwrap_or(setup.run_length))?;
    let space = simulation.world().space;
    let view =
        View::fitted(space.frame(simulation.census()?.bounds), THUMBNAIL - 8).resized(THUMBNAIL);
    render::photograph(&mut simulation, &Scene::new(view, space))
}
