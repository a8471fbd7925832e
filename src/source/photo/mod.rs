//! Living photographs: boards that look like a picture from afar, at every generation.
//!
//! Random cells would not do: dense ones die, and what they leave is patchy. So the picture is a
//! halftone whose dots are still lifes and oscillators, each far enough from the others to be left
//! alone for ever. `catalogue.rs` finds such objects under the world's rule, and `halftone.rs` places them so
//! that each plane's density follows its channel's light. All of the arithmetic that places an object
//! is on integers, so a picture, a size and a seed give the same cells on every machine.

mod catalogue;
mod halftone;
mod light;
mod sunset;
#[cfg(test)]
mod tests;

use glam::UVec2;
use image::{DynamicImage, GenericImageView};
pub use sunset::sunset;

use self::catalogue::Catalogue;
use self::halftone::Halftone;
use self::light::Light;
use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::format::{Document, Notes, fitted};
use crate::host;
use crate::model::{Pattern, Size, World};

/// On a board with no size, a photograph is made as large as fits in this.
const USUAL_SIZE: Size = Size::new(4096, 4096);

/// A smaller picture has room for too few objects to show anything.
const SHORTEST_SIDE: u64 = 32;

/// The picture is as large as fits the world's size. Its notes say which density is white.
pub async fn generate(
    picture: &DynamicImage,
    world: World,
    seed: u64,
    backends: &[Backend],
) -> Result<Document> {
    let room = if world.space.has_size() { world.space.size() } else { USUAL_SIZE };
    let size = fitted(UVec2::from(picture.dimensions()), room);
    if size.width.min(size.height) < SHORTEST_SIDE {
        return Err(Fault::input(format!(
            "the photograph would be {size} cells, but needs at least {SHORTEST_SIDE} each way; \
             give it a larger size"
        )));
    }
    Pattern::check_fill(size, "photograph")?;
    host::check_memory(size.area() * 3 / 8, "the photograph")?;
    for backend in backends {
        backend.check_fill(world, size, size.area() / 8, "photograph")?;
    }
    let catalogue = Catalogue::under(world.rule).await?;
    let halftone = Halftone::calibrated(&catalogue, world.law, seed);
    let cells = halftone.generate(&Light::new(picture, size)).await?;
    let mut notes = Notes::default();
    notes.set_white(halftone.white());
    Ok(Document { cells, size, notes, is_picture: true, ..Document::default() })
}
