//! The named rules, each with a preview that is drawn when the Rules dialog first opens.

use glam::UVec2;
use image::RgbImage;

use super::jobs::{Job, OnCancel};
use super::workspace::{SoupForm, Workspace};
use crate::engine::{Backend, Run};
use crate::fault::Result;
use crate::model::{
    Board, ColourLaw, Look, NAMED_RULES, Pattern, Point, Rule, Size, Space, Symmetry, View, World,
};
use crate::render::{BoardShot, draw_picture};
use crate::source::scenario::built_in;
use crate::source::{Request, Soup};

pub const SAMPLE: UVec2 = UVec2::new(144, 88);

#[derive(Default)]
pub struct Presets {
    /// The previews drawn so far, in the order of [`NAMED_RULES`].
    pub pictures: Vec<RgbImage>,
    /// Whether choosing a rule opens a new board.
    pub starts_soup: bool,
    pub search: String,
    drawing: Option<Job<Vec<RgbImage>>>,
}

impl Presets {
    /// The indices of the rules whose name, notation or description has every word of the search. The rule that has
    /// exactly that name or notation comes first.
    pub fn found(&self) -> Vec<usize> {
        let search = self.search.trim().to_lowercase();
        let is_found = |&index: &usize| {
            let named = &NAMED_RULES[index];
            let text = format!("{} {} {}", named.name, named.notation, named.about).to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        let mut found: Vec<usize> = (0..NAMED_RULES.len()).filter(is_found).collect();
        found.sort_by_key(|&index| {
            let named = &NAMED_RULES[index];
            ![named.name, named.notation].iter().any(|text| text.eq_ignore_ascii_case(&search))
        });
        found
    }

    /// Collects finished previews, and starts on the next few.
    pub fn refresh(&mut self, workspace: &mut Workspace) {
        const AT_ONCE: usize = 6;
        let next = |drawn: usize| &NAMED_RULES[drawn..(drawn + AT_ONCE).min(NAMED_RULES.len())];
        if let Some(drawn) = Job::collect(&mut self.drawing) {
            let blanks = vec![RgbImage::new(1, 1); next(self.pictures.len()).len()];
            self.pictures.extend(workspace.unless_failed(drawn).unwrap_or(blanks));
        }
        if let (None, wanted @ [_, ..]) = (&self.drawing, next(self.pictures.len())) {
            let draw = async move |_: &_| {
                let mut pictures = Vec::new();
                for named in wanted {
                    pictures.push(sample(named.notation).await?);
                }
                Ok(pictures)
            };
            self.drawing =
                Some(workspace.jobs.spawn("Drawing the rules", OnCancel::DropSilently, draw));
        }
    }
}

/// Requests the scenario that has a rule's name, or else a soup under the rule.
pub fn fresh_start(notation: &str) -> Result<Request> {
    if built_in(notation).is_some() {
        return Ok(Request::of(notation));
    }
    trial_soup(World { rule: notation.parse()?, ..World::default() })
}

/// Requests a soup that is large enough to show what a world does, and small enough to show its cells.
pub fn trial_soup(world: World) -> Result<Request> {
    SoupForm::new("320x200", world).request()
}

/// The start of a scenario that has the rule's name, or else what grows under it.
async fn sample(notation: &str) -> Result<RgbImage> {
    let rule: Rule = notation.parse()?;
    let mut run = match built_in(notation) {
        Some(_) => {
            Request::of(notation).prepare(&[]).await?.into_flat()?.start(&Backend::cpu()).await?
        }
        None => grown(rule).await?,
    };
    let space = run.world().space;
    let whole = space.frame(run.census().await?.bounds);
    let view = View::tiled(rule.tiling(), whole, |all| View::fitted(all, SAMPLE));
    let look = Look::default().vivid_or(None).under(rule);
    draw_picture(&mut run, &BoardShot { look, ..BoardShot::new(view, space) }).await
}

/// Grows a sample from a few cells if it can, since an exploding rule turns a soup into noise.
async fn grown(rule: Rule) -> Result<Run> {
    let scale = u64::from(rule.reach()).div_ceil(3);
    let world =
        World::new(rule, ColourLaw::default(), Space::sized(72 * scale, 44 * scale, "wrap")?);
    let after = async |cells: Pattern, generations: u64| -> Result<Run> {
        let mut run = Run::start(&Backend::cpu(), &Board::of(world, cells)?, &[]).await?;
        run.step(generations).await.map(|()| run)
    };
    for seeds in ["A11.B11.D!", "2A10.2B10.2D!"].into_iter().filter(|_| rule.layout().has_colours())
    {
        let mut run =
            after(Board::from_rle(seeds)?.pattern.shifted(Point::new(-12, 0)), 19).await?;
        if run.census().await?.population.any > 40 {
            return Ok(run);
        }
    }
    let patch = if scale > 1 { world.space.size() } else { Size::new(40, 24) };
    after(Soup::default().fill_under(rule, patch.centred(), Symmetry::None).await?, 32).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Wait;

    #[test]
    fn every_named_rule_has_a_picture_with_life_in_it_and_few_are_alike() {
        let (mut seen, mut dark, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
        for named in NAMED_RULES {
            let picture = sample(named.notation).wait().unwrap();
            let lit = picture.pixels().filter(|pixel| crate::render::is_lit(pixel.0)).count();
            dark.extend((lit <= 20).then_some(named.name));
            repeated.extend(seen.contains(&picture).then_some(named.name));
            seen.push(picture);
        }
        // Rules that differ only in a rare case can grow the same sample.
        assert!(dark.is_empty() && repeated.len() <= 8, "{dark:?} {repeated:?}");
    }
}
