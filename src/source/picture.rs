//! A picture as a source, of whichever kind.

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
            return self.open_photo(picture, name, title, backends).await;
        }
        let options = PictureOptions {
            is_ink: kind == PictureKind::Ink,
            dither: self.dither,
            invert: self.invert,
            size: self.overrides.size,
        };
        let colour =
            self.colour.unwrap_or(self.overrides.rule.unwrap_or_default().layout().plain_cell());
        let mut document = format::decompose(picture, name, options, colour)?;
        let advice = match (!self.describes_picture()).then(|| PictureKind::likely(picture)) {
            None | Some(PictureKind::Board) => None,
            Some(PictureKind::Ink) => Some(("a drawing", "; [picture=ink] leaves its paper empty")),
            Some(PictureKind::Photo) => {
                Some(("a photograph", "; [picture=photo] keeps it alive as one"))
            }
        };
        document.notices.extend(advice.map(|(kind, advice)| {
            Message::from(format!("{name} looks like {kind}")).advise(advice)
        }));
        self.open_document(document, name, title)
    }

    async fn open_photo(
        &self,
        picture: &DynamicImage,
        name: &str,
        title: &str,
        backends: &[Backend],
    ) -> Result<Opened> {
        if self.volume.size.is_some() {
            return Err(Fault::misuse("[picture=photo] makes a flat board, whose size is WxH"));
        }
        let world = self.overrides.apply(World::default())?;
        let seed = self.seed.unwrap_or(Soup::default().seed);
        let sown = photo::sow(picture, world, seed, backends).await;
        let mut opened = self.open_document(sown.map_err(|fault| fault.at(name))?, name, title)?;
        if let Opened::Flat(setup) = &mut opened {
            setup.has_photo = true;
            setup.opens_running = Some(true);
        }
        Ok(opened)
    }
}
