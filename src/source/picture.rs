//! A picture as a source: a board, a drawing or a photograph.

use image::DynamicImage;

use super::{Opened, Request, Soup, photo};
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::format::{self, PictureKind, PictureOptions};
use crate::message::Message;
use crate::model::World;

impl Request {
    /// Whether the user has said how a picture is to be read.
    pub fn describes_picture(&self) -> bool {
        self.picture.is_some() || self.dither || self.invert
    }

    /// Errors start with `name`.
    pub async fn open_picture(
        &self,
        picture: &DynamicImage,
        name: &str,
        title: &str,
        backends: &[Backend],
    ) -> Result<Opened> {
        let kind = self.picture.unwrap_or_default();
        if kind != PictureKind::Board && (self.dither || self.invert) {
            return Err(Fault::misuse("[dither] and [invert] are for [picture=board]"));
        }
        if kind == PictureKind::Photo {
            if self.volume.size.is_some() {
                return Err(Fault::misuse("[picture=photo] makes a flat board, whose size is WxH"));
            }
            let world = self.overrides.apply(World::default())?;
            let seed = self.seed.unwrap_or(Soup::default().seed);
            let photo = photo::generate(picture, world, seed, backends).await;
            let photo = photo.map_err(|fault| fault.at(name))?;
            let mut setup = self.open_document(photo, name, title)?.into_flat()?;
            setup.has_photo = true;
            setup.opens_running = Some(true);
            return Ok(Opened::Flat(setup.into()));
        }
        let options = PictureOptions {
            is_ink: kind == PictureKind::Ink,
            dither: self.dither,
            invert: self.invert,
            size: self.overrides.size,
        };
        let mut document = format::decompose(picture, name, options, self.live_colour())?;
        let advice = match (!self.describes_picture()).then(|| PictureKind::likely(picture)) {
            None | Some(PictureKind::Board) => None,
            Some(PictureKind::Ink) => Some(("a drawing", "; [picture=ink] leaves its paper empty")),
            Some(PictureKind::Photo) => Some((
                "a photograph",
                "; [picture=photo] makes a board that goes on looking like it",
            )),
        };
        document.notices.extend(advice.map(|(kind, advice)| {
            Message::from(format!("{name} looks like {kind}")).advise(advice)
        }));
        self.open_document(document, name, title)
    }
}
