//! The fractal studio: an editable recipe, whose board is reopened at each change.

use super::Viewer;
use super::link::Link;
use super::scene::Scene;
use super::workspace::Page;
use crate::fault::Result;
use crate::format::Overrides;
use crate::model::{Palette, Rule, scrambled};
use crate::source::recipe::Digits;
use crate::source::{Recipe, RecipeChanges, Request};

const CARPET: &str = "B1357/S1357";

/// Rules that grow one cell into a fractal: name, notation, and whether any seed works too, as it does if the rule adds
/// its neighbours modulo 2.
pub const RULES: [(&str, &str, bool); 8] = [
    ("Lace", "B13/S024V", true),
    ("Carpet", CARPET, true),
    ("Tartan", "B1357/S02468", true),
    ("Honeycomb", "B135/S135H", false),
    ("Knots", "B12/SV", false),
    ("Crystal", "B1/S01234V", false),
    ("Tiles", "B1/S", false),
    ("Orthogonal", "B1/SV", false),
];

pub struct Studio {
    pub rule: Rule,
    pub recipe: Recipe,
    palette: Option<Palette>,
    /// Whether the rule or the recipe has changed since a board was last requested.
    is_dirty: bool,
}

impl Default for Studio {
    fn default() -> Self {
        Self { rule: Rule::ORTHOGONAL, recipe: Recipe::usual(), palette: None, is_dirty: false }
    }
}

impl Studio {
    pub fn set_rule(&mut self, rule: Rule) {
        self.rule = rule;
        self.is_dirty = true;
    }

    pub fn change(&mut self, changes: &RecipeChanges) -> Result<()> {
        self.recipe = self.recipe.clone().with(changes)?;
        self.is_dirty = true;
        Ok(())
    }

    /// Picks from among the recipes that are sure to make a fractal.
    pub fn surprise(&mut self, mut seed: u64) -> Result<()> {
        const DIGITS: [&str; 9] =
            ["110", "110", "101", "1110", "1110", "1101", "1101", "1011", "11101"];
        let mut pick = |choices: usize| {
            seed = scrambled(seed);
            (seed % choices as u64) as usize
        };
        let arrangement =
            ["nested", "nested", "nested", "cross", "cross", "corners", "triangle"][pick(7)];
        let digits: Digits = DIGITS[pick(DIGITS.len())].parse()?;
        let shift = Digits { value: 1 + pick(digits.value as usize / 2) as u64, ..digits };
        // Two seeds in a plane can make a carpet too intricate to grow.
        let suits = |rule: &&str| *rule != CARPET || ["nested", "triangle"].contains(&arrangement);
        let sure: Vec<&str> =
            RULES.iter().filter(|rule| rule.2).map(|rule| rule.1).filter(suits).collect();
        self.rule = sure[pick(2 * sure.len() - 1) / 2].parse()?;
        self.palette = Some(Palette::NAMED[3 + pick(Palette::NAMED.len() - 3)].1);
        self.recipe = Recipe::usual();
        self.change(&RecipeChanges {
            digits: Some(digits),
            shift: Some(shift),
            arrangement: Some(arrangement.parse()?),
            ..RecipeChanges::default()
        })
    }

    /// The text of a scenario file.
    pub(super) fn scenario(&self, title: &str, palette: Palette) -> String {
        let title = toml::Value::from(title);
        format!(
            "title = {title}\nrule = \"{}\"\npalette = \"{palette}\"\n\n{}",
            self.rule, self.recipe
        )
    }

    fn request(&self) -> Request {
        let Recipe { figure, digits, shift, levels, arrangement } = self.recipe.clone();
        let fractal = RecipeChanges {
            figure: Some(figure),
            digits: Some(digits),
            shift: Some(shift),
            levels: Some(levels),
            arrangement: Some(arrangement),
        };
        let overrides = Overrides { rule: Some(self.rule), ..Overrides::default() };
        Request { fractal, overrides, ..Request::of("fractal") }
    }
}

impl Viewer {
    /// Opens the studio on the current fractal, or else on one from the gallery.
    pub fn open_studio(&mut self) {
        self.workspace.display.sidebar = true;
        self.workspace.display.page = Page::Fractal;
        if !matches!(&self.scene, Scene::Board(board) if board.recipe.is_some()) {
            self.open(crate::source::scenario::FIRST_FRACTAL.into());
        }
    }

    /// Copies the current board's recipe into the studio.
    fn adopt_recipe(&mut self) {
        let Scene::Board(board) = &self.scene else { return };
        let Some(recipe) = board.recipe.clone() else { return };
        let rule = board.playing.world.rule;
        self.studio = Studio { rule, recipe, palette: board.palette, is_dirty: false };
    }

    /// Changes can come faster than boards open, so only the latest is requested. A refused change is reverted.
    pub(super) fn refresh_studio(&mut self) {
        if self.files.is_opening() || self.workspace.dialog.is_some() {
            return;
        }
        if !std::mem::take(&mut self.studio.is_dirty) {
            return self.adopt_recipe();
        }
        let link = Link { palette: self.studio.palette, ..Link::to(self.studio.request()) };
        self.open_link(link);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_surprise_is_a_fractal_even_on_one_thread_and_few_are_alike() {
        let mut seen = std::collections::BTreeSet::new();
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        for seed in 0..100 {
            let mut studio = Studio::default();
            studio.surprise(seed).unwrap();
            let setup = one_thread.install(|| studio.request().open(&[])).unwrap();
            assert!(setup.run_length > 1 << 30);
            seen.insert(studio.scenario("", Palette::PURE));
        }
        assert!(seen.len() >= 60);
    }
}
