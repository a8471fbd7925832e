//! Scenarios: a world, layers of figures and moves, written in TOML.

mod gallery;
#[cfg(test)]
mod gallery_tests;
mod layers;
mod schema;
mod shots;
#[cfg(test)]
mod tests;
mod volume;

use std::ops::Range;
use std::path::Path;

pub use gallery::{BuiltIn, GALLERY, built_in};
#[cfg(feature = "window")]
pub use gallery::{FIRST_FRACTAL, FIRST_SHOWN, Section};
use serde::de::DeserializeOwned;
use toml::Spanned;

use self::schema::{File, LayerEntry};
#[cfg(feature = "window")]
pub use self::shots::shots_as_toml;
use super::{DiveTarget, Opened, Recipe, RecipeChanges, Request, Setup};
use crate::engine::Backend;
use crate::fault::{Cause, Fault, Result};
use crate::format::{self, Notes, Overrides, Text, rules};
use crate::message::Message;
use crate::model::{Block, Board, Pattern, Size, World};
use crate::words;

/// A scenario's entry in a list of scenarios.
pub struct Summary {
    pub title: String,
    /// As one line.
    pub description: String,
    pub run_length: u64,
    pub world: String,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub has_palette: bool,
    /// `None` for a volume or an infinite board.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub size: Option<Size>,
}

/// A scenario of a flat board.
struct Scenario<'a> {
    text: Text,
    /// Where its layers' files are.
    folder: &'a Path,
    file: File,
}

/// Whether the first line after the comments is TOML, and not an RLE header.
pub fn is_scenario(text: &Text) -> bool {
    let Some(line) = text.lines().find(|line| !line.starts_with('#')) else { return false };
    match line.split_once('=').map(|(key, value)| (key.trim().to_lowercase(), value.trim_start())) {
        Some((key, value)) if ["x", "y", "rule"].contains(&key.as_str()) => {
            value.starts_with(['"', '\''])
        }
        Some((key, _)) => {
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_-\"".contains(c))
        }
        None => {
            let table = line.strip_prefix("[[").map(str::trim_start);
            // LifeViewer's scripts are in capitals.
            table.is_some_and(|name| {
                name.starts_with(char::is_lowercase) && !format::starts_with_value(name)
            }) || ["[layer", "[fractal", "[shot"].iter().any(|start| line.starts_with(start))
        }
    }
}

/// `folder` holds the files that the layers name.
pub async fn load(
    text: Text,
    folder: &Path,
    request: &Request,
    backends: &[Backend],
) -> Result<Opened> {
    let text = text.with_plain_blanks();
    if volume::is_volume(&text) {
        return Ok(Opened::Volume(volume::open(&text, folder, request)?.into()));
    }
    let scenario = Scenario { file: parse(&text)?, text, folder };
    Ok(Opened::Flat(scenario.set_up(request, backends).await?.into()))
}

fn summary(text: Text) -> Result<Summary> {
    if volume::is_volume(&text) {
        return volume::summary(&text);
    }
    let scenario = Scenario { file: parse(&text)?, text, folder: Path::new("") };
    Ok(Summary {
        title: scenario.title().into(),
        description: scenario.file.description.split_whitespace().collect::<Vec<&str>>().join(" "),
        run_length: scenario.run_length(scenario.recipe()?.as_ref()),
        world: scenario.world()?.to_string(),
        has_palette: scenario.file.palette.is_some(),
        size: scenario.file.size.as_ref().map(|size| size.get_ref().0),
    })
}

fn parse<T: DeserializeOwned>(text: &Text) -> Result<T> {
    toml::from_str(&text.contents).map_err(|cause| {
        let place = cause.span().unwrap_or_default();
        let advice =
            schema::advice(cause.message(), text.contents.get(place.clone()).unwrap_or_default());
        text.error_at(place.start, format!("{}{advice}", cause.message()))
    })
}

/// Adds the line and column of `span` to an input error, and the file's name to any other.
fn located<T>(text: &Text, span: Range<usize>, result: Result<T, impl Into<Fault>>) -> Result<T> {
    result.map_err(|fault| match fault.into() {
        fault if fault.cause == Cause::Input => text.error_at(span.start, fault),
        other => other.at(&text.name),
    })
}

impl Scenario<'_> {
    fn title(&self) -> &str {
        self.file.title.as_deref().unwrap_or(&self.text.name)
    }

    fn world(&self) -> Result<World> {
        let File { rule, colours, size, edges, .. } = &self.file;
        let find = |name: &Spanned<String>| {
            located(&self.text, name.span(), rules::find(name.get_ref(), Some(self.folder)))
        };
        let (found, law) = rule.as_ref().map(find).transpose()?.unzip();
        let own = Overrides {
            rule: found,
            law: colours.map(|law| law.0).or(law.flatten()),
            size: size.as_ref().map(|size| size.get_ref().0),
            edges: edges.as_ref().map(|edges| edges.get_ref().0),
        };
        let place = edges.as_ref().map(Spanned::span).or(size.as_ref().map(Spanned::span));
        let place = place.or(rule.as_ref().map(Spanned::span));
        located(&self.text, place.unwrap_or_default(), own.apply(World::default()))
    }

    fn recipe(&self) -> Result<Option<Recipe>> {
        let Some(table) = &self.file.fractal else { return Ok(None) };
        let recipe = Recipe::usual().with(&table.get_ref().clone().into());
        located(&self.text, table.span(), recipe).map(Some)
    }

    fn run_length(&self, recipe: Option<&Recipe>) -> u64 {
        self.file.generations.or(recipe.map(Recipe::generation)).unwrap_or_default()
    }

    /// Places the seeds of the scenario's `own` recipe, with the user's changes.
    async fn add_fractal(
        &self,
        own: Recipe,
        changes: &RecipeChanges,
        setup: &mut Setup,
    ) -> Result<()> {
        let recipe = own.with(changes)?;
        let is_changed = *changes != RecipeChanges::default();
        setup.board = Board::of(setup.board.world, recipe.cells())?;
        if is_changed {
            let Recipe { digits, shift, levels, .. } = recipe;
            let description = format!(
                "In binary, the generation is {digits} and the planes' shift is {shift}, each written {levels} times."
            );
            *setup = Setup::new("A fractal", setup.board.clone());
            setup.notes = Notes::new(&setup.title, &description);
            setup.palette = self.file.palette.map(|palette| palette.0);
        }
        // A built-in fractal skips the trial, since under another rule it may be wanted for just a few generations.
        let is_built_in = GALLERY.iter().any(|entry| entry.toml == self.text.contents);
        if is_changed || recipe.is_nested() || !is_built_in {
            setup.moves = recipe.trial_run(&setup.board).await?;
        }
        setup.run_length =
            if is_changed { recipe.generation() } else { self.run_length(Some(&recipe)) };
        setup.opens_at = setup.opens_at.or(Some(setup.run_length));
        setup.view = setup.view.or(recipe.reach());
        setup.dive = match (setup.dive, recipe.reach()) {
            (DiveTarget::Cell(cell), _) => DiveTarget::CellOfFractal(cell),
            (_, Some(within)) => {
                DiveTarget::Repeating { unit: recipe.unit(), period: recipe.digits.count, within }
            }
            (target, None) => target,
        };
        setup.recipe = Some(recipe);
        Ok(())
    }

    async fn set_up(&self, request: &Request, backends: &[Backend]) -> Result<Setup> {
        let world = request.overrides.apply(self.world()?)?;
        let file = &self.file;
        let mut setup = Setup {
            run_length: self.run_length(None),
            view: file.view.map(|view| view.0),
            opens_at: file.opens_at,
            dive: file.dive.map_or(DiveTarget::Anywhere, |cell| DiveTarget::Cell(cell.0)),
            thumbnail: file.thumbnail,
            shows_history: file.history,
            palette: file.palette.map(|palette| palette.0),
            notes: Notes::new(self.title(), &file.description),
            is_endless: file.endless,
            speed: file.speed.map(u64::from),
            ..Setup::new(self.title(), Board::of(world, Pattern::default())?)
        };
        let shots = self.shots()?;
        if let Some(recipe) = self.recipe()? {
            self.add_fractal(recipe, &request.fractal, &mut setup).await?;
        }
        // A changed recipe is another board, which the shots were not written for.
        if request.fractal == RecipeChanges::default() {
            setup.shots = shots;
        }
        // The sizes of soups are known beforehand, so too many are refused before any is made.
        let mut blocks = 0;
        let mut count_blocks = |layer: &Spanned<LayerEntry>, each: u128| {
            let copies = layer.get_ref().at.as_ref().map_or(1, |places| places.0.len());
            blocks = each.saturating_mul(copies as u128).saturating_add(blocks);
            self.check_blocks(layer, if request.trust { 0 } else { blocks })
        };
        for layer in &file.layer {
            let Some(area) = &layer.get_ref().soup else { continue };
            let size = area.get_ref().0.size(world.space);
            count_blocks(
                layer,
                Size::new(size.width.div_ceil(64), size.height.div_ceil(64)).area(),
            )?;
        }
        for layer in &file.layer {
            let LayerEntry { file, photo, soup, colour, .. } = layer.get_ref();
            let mut figure = self.figure(layer, world, request, backends).await?;
            if soup.is_none() {
                count_blocks(layer, figure.cells.blocks().len() as u128)?;
            }
            let files = file.iter().chain(photo).map(|file| self.folder.join(file.get_ref()));
            setup.layer_files.extend(files);
            if let Some(white) = figure.notes.white().filter(|_| setup.notes.white().is_none()) {
                setup.notes.set_white(white);
            }
            setup.notices.append(&mut figure.notices);
            setup.has_photo |= photo.is_some();
            setup.has_soup |= soup.is_some();
            setup.two_state |= figure.two_state && colour.is_none();
            let added = self.add_layer(layer.get_ref(), figure, &mut setup.board).await;
            located(&self.text, layer.span(), added)?;
        }
        for planned in &file.moves {
            located(&self.text, planned.span(), setup.add_move(planned.get_ref().0))?;
        }
        Ok(setup)
    }

    /// Refuses layers whose copies, up to this one, come to more than a pattern may hold.
    fn check_blocks(&self, layer: &Spanned<LayerEntry>, blocks: u128) -> Result<()> {
        if blocks <= Pattern::BLOCK_LIMIT.into() {
            return Ok(());
        }
        let [needed, limit] = [blocks, Pattern::BLOCK_LIMIT.into()]
            .map(|blocks| words::memory(blocks.saturating_mul(size_of::<Block>() as u128)));
        let said = format!("the layers come to {needed}, but the limit for a pattern is {limit}");
        let said = Message::from(said).advise("; if they overlap, add [trust=true]");
        Err(self.text.error_at(layer.span().start, said).with_cause(Cause::Limit))
    }
}
