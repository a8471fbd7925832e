//! The built-in scenarios, each with a picture that is built in too.

use glam::UVec2;
use image::RgbImage;

use crate::fault::{Fault, Result};
use crate::source::scenario::{BuiltIn, GALLERY, Section, Summary};

pub const THUMBNAIL: UVec2 = UVec2::new(208, 136);

pub struct Card {
    pub number: usize,
    pub name: &'static str,
    pub section: Section,
    pub title: String,
    pub description: String,
    pub has_palette: bool,
    pub thumbnail: RgbImage,
}

pub fn cards() -> Result<Vec<Card>> {
    let card = |(number, entry): (usize, &BuiltIn)| {
        let Summary { title, description, has_palette, .. } = entry.summary()?;
        let thumbnail = image::load_from_memory(entry.thumbnail)
            .map_err(|cause| Fault::bug(format!("{}: {cause}", entry.name)))?
            .into_rgb8();
        let BuiltIn { name, section, .. } = *entry;
        Ok(Card { number, name, section, title, description, has_palette, thumbnail })
    };
    GALLERY.iter().enumerate().map(card).collect()
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::engine::Backend;
    use crate::model::{Colour, Look, View};
    use crate::render::{self, BoardShot, Orbit, VolumeModel, VolumePass, VolumeShot};
    use crate::source::{Opened, Request, Setup};
    use crate::testing::*;

    #[test]
    fn every_thumbnail_shows_its_scenario() {
        let mut stale = Vec::new();
        for card in cards().unwrap() {
            let fresh = thumbnail(card.name).wait().unwrap();
            let wrong =
                fresh.iter().zip(card.thumbnail.iter()).filter(|(a, b)| a.abs_diff(**b) > 8);
            if fresh.len() != card.thumbnail.len() || wrong.count() > fresh.len() / 500 {
                if std::env::var_os("LIFEPLUS_REDRAW").is_some() {
                    let root = env!("CARGO_MANIFEST_DIR");
                    save_small(&fresh, &format!("{root}/scenarios/thumbnails/{}.png", card.name));
                }
                stale.push(card.name);
            }
        }
        assert!(stale.is_empty(), "LIFEPLUS_REDRAW=1 draws these again: {stale:?}");
    }

    /// Saves a thumbnail compactly, since a browser downloads them all. Only the commonest colour stays exact.
    fn save_small(picture: &RgbImage, path: &str) {
        use image::codecs::png::{CompressionType, FilterType, PngEncoder};
        let mut counts = std::collections::BTreeMap::new();
        picture.pixels().for_each(|pixel| *counts.entry(pixel.0).or_insert(0) += 1);
        let background = counts.into_iter().max_by_key(|&(_, count)| count).unwrap().0;
        let mut coarse = picture.clone();
        for pixel in coarse.pixels_mut().filter(|pixel| pixel.0 != background) {
            pixel.0 = pixel.0.map(|level| ((u32::from(level) + 7) / 15 * 15) as u8);
        }
        let encoded = [FilterType::NoFilter, FilterType::Adaptive].map(|filter| {
            let mut png = Vec::new();
            let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Best, filter);
            coarse.write_with_encoder(encoder).unwrap();
            png
        });
        std::fs::write(path, encoded.iter().min_by_key(|png| png.len()).unwrap()).unwrap();
    }

    async fn thumbnail(name: &str) -> Result<RgbImage> {
        let setup = match Request::of(name).load(&[])? {
            Opened::Flat(setup) if setup.shows_history => {
                let report = |_, _| Ok(ControlFlow::Continue(()));
                setup.history(&Backend::cpu(), setup.run_length, report).await?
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
            palette: crate::model::Palette::PURE,
            planes: Colour::WHITE,
        };
        let gpu = gpu();
        let model = VolumeModel::of(&mut run, &gpu).await?;
        VolumePass::new(&gpu, VolumePass::PICTURE).draw_picture(&model, &shot).await
    }

    async fn flat_thumbnail(setup: &Setup) -> Result<RgbImage> {
        let backend = if setup.recipe.is_some() { Backend::hashlife()? } else { Backend::cpu() };
        let mut run = setup.start(&backend).await?;
        run.step(setup.thumbnail.unwrap_or(setup.run_length)).await?;
        let space = run.world().space;
        let rule = run.world().rule;
        let whole = space.frame(run.census().await?.bounds);
        let view = View::framing_tiled(rule.tiling(), whole, THUMBNAIL);
        let look = Look { white: setup.notes.white(), ..Look::default() }
            .vivid_or(setup.palette)
            .under(rule);
        render::draw_picture(&mut run, &BoardShot { look, ..BoardShot::new(view, space) }).await
    }
}
