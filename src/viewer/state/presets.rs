//! The rules that have names, each with a picture that is drawn when they are first looked at.

use glam::UVec2;
use image::RgbImage;

use super::desk::{Desk, SoupForm};
use super::jobs::{Care, Job};
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::{Board, ColourLaw, Look, NAMED_RULES, Rule, Side, Size, Space, View, World};
use crate::render::{BoardShot, photograph};
use crate::source::scenario::built_in;
use crate::source::{Request, Soup};

pub const SAMPLE: UVec2 = UVec2::new(144, 88);

#[derive(Default)]
pub struct Presets {
    /// For the first so many of [`NAMED_RULES`].
    pub pictures: Vec<RgbImage>,
    /// Whether choosing one opens a new board.
    pub starts_soup: bool,
    drawing: Option<Job<RgbImage>>,
}

impl Presets {
    /// Goes on to the next picture.
    pub fn refresh(&mut self, desk: &mut Desk) {
        if let Some(drawn) = Job::collect(&mut self.drawing) {
            self.pictures.push(desk.unless_failed(drawn).unwrap_or_else(|| RgbImage::new(1, 1)));
        }
        if let (None, Some(named)) = (&self.drawing, NAMED_RULES.get(self.pictures.len())) {
            let draw = async move |_: &_| sample(named.notation).await;
            self.drawing = Some(desk.jobs.spawn("Drawing a rule", Care::Unseen, draw));
        }
    }
}

/// A soup under a rule, or the scenario that has its name.
pub fn fresh_start(notation: &str) -> Result<Request> {
    if built_in(notation).is_some() {
        return Ok(Request::of(notation));
    }
    let form = SoupForm {
        size: "320x200".into(),
        sides: Side::Wrap,
        density: 0.5,
        seed: 1 + super::random() % 999_999,
    };
    form.request(World { rule: notation.parse()?, ..World::default() })
}

/// What becomes of a patch of soup, or the start of a scenario that has the rule's name.
async fn sample(notation: &str) -> Result<RgbImage> {
    let rule: Rule = notation.parse()?;
    let (board, generations) = match built_in(notation) {
        Some(_) => (Request::of(notation).prepare(&[]).await?.into_flat()?.board, 0),
        None => {
            let scale = u64::from(rule.reach()).div_ceil(3);
            let world = World::new(
                rule,
                ColourLaw::default(),
                Space::sized(72 * scale, 44 * scale, "wrap")?,
            );
            let patch = if scale > 1 { world.space.size() } else { Size::new(40, 24) };
            (Board::new(world, Soup::default().fill_under(rule, patch.centred()).await?)?, 32)
        }
    };
    let mut run = Run::start(&Backend::cpu(), &board, &[]).await?;
    run.step(generations).await?;
    let view = View::tiled(rule.tiling(), board.frame(), |all| View::fitted(all, SAMPLE));
    let look = Look::default().vivid_or(None).under(rule);
    photograph(&mut run, &BoardShot { look, ..BoardShot::new(view, board.world.space) }).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Wait;

    #[test]
    fn every_named_rule_has_a_picture_of_its_own_with_life_in_it() {
        let mut seen = Vec::new();
        for named in NAMED_RULES {
            let picture = sample(named.notation).wait().unwrap();
            let lit = picture.pixels().filter(|pixel| crate::render::is_lit(pixel.0)).count();
            assert!(lit > 20 && !seen.contains(&picture), "{}", named.name);
            seen.push(picture);
        }
    }
}
