//! Scenarios: a world, layers of figures and a script of moves, written in TOML.

#[cfg(test)]
mod claims;
mod gallery;
mod schema;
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

use self::schema::{File, Layer, SoupArea};
use super::{Aim, Ingredients, Opened, Recipe, Request, Setup, Soup};
use crate::engine::{Backend, advanced};
use crate::fault::{Cause, Fault, Result};
use crate::format::{self, Document, Input, Notes, Overrides, Reading, Text, rules};
use crate::model::{
    Block, Board, Colour, ColourLaw, Orientation, Pattern, Plane, Point, Rect, Size, World,
};
use crate::words;

/// What a list of scenarios says of one.
pub struct Summary {
    pub title: String,
    /// As one line.
    pub description: String,
    pub run_length: u64,
    pub world: String,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub has_palette: bool,
}

/// A flat one.
struct Scenario<'a> {
    text: Text,
    /// Where its layers' files are.
    folder: &'a Path,
    file: File,
}

/// Whether the first line that is no comment is a scenario's, and not the header of an RLE file.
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
            }) || line.starts_with("[layer")
                || line.starts_with("[fractal")
        }
    }
}

/// `folder` is where its layers' files are.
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
    Ok(Opened::Flat(
        Scenario { file: parse(&text)?, text, folder }.set_up(request, backends).await?.into(),
    ))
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
    })
}

fn parse<T: DeserializeOwned>(text: &Text) -> Result<T> {
    toml::from_str(&text.contents).map_err(|cause| {
        let place = cause.span().unwrap_or_default();
        let advice =
            schema::advice(cause.message(), text.contents.get(place.clone()).unwrap_or_default());
        text.error_at(place.start, format_args!("{}{advice}", cause.message())).into()
    })
}

/// Puts a place in the file on an error that the file has caused.
fn placing<T>(text: &Text, span: Range<usize>, result: Result<T, impl Into<Fault>>) -> Result<T> {
    result.map_err(|fault| match fault.into() {
        fault if fault.cause == Cause::Input => text.error_at(span.start, fault).into(),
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
            placing(&self.text, name.span(), rules::find(name.get_ref(), Some(self.folder)))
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
        placing(&self.text, place.unwrap_or_default(), own.apply(World::default()))
    }

    fn recipe(&self) -> Result<Option<Recipe>> {
        let Some(table) = &self.file.fractal else { return Ok(None) };
        let recipe = Recipe::usual().with(&table.get_ref().clone().into());
        placing(&self.text, table.span(), recipe).map(Some)
    }

    fn run_length(&self, recipe: Option<&Recipe>) -> u64 {
        self.file.generations.or(recipe.map(Recipe::generation)).unwrap_or_default()
    }

    /// Sows the seeds of the scenario's own recipe, with the user's changes.
    async fn sow(&self, own: Recipe, changes: &Ingredients, setup: &mut Setup) -> Result<()> {
        let recipe = own.with(changes)?;
        let is_changed = *changes != Ingredients::default();
        setup.board = Board::new(setup.board.world, recipe.cells())?;
        if is_changed {
            let Recipe { digits, shift, levels, .. } = recipe;
            let description = format!(
                "Generation {digits} × {levels} in binary, with the planes shifted by {shift} × {levels}."
            );
            *setup = Setup::new("A fractal", setup.board.clone());
            setup.notes = Notes::new(&setup.title, &description);
            setup.palette = self.file.palette.map(|palette| palette.0);
        }
        // A built-in one under another rule may be wanted for just a few generations.
        if is_changed
            || recipe.is_nested()
            || GALLERY.iter().all(|entry| entry.toml != self.text.contents)
        {
            setup.moves = recipe.rehearse(&setup.board).await?;
        }
        setup.run_length =
            if is_changed { recipe.generation() } else { self.run_length(Some(&recipe)) };
        setup.opens_at = setup.opens_at.or(Some(setup.run_length));
        setup.view = setup.view.or(recipe.reach());
        if let (Aim::Anywhere, Some(within)) = (setup.dive, recipe.reach()) {
            setup.dive =
                Aim::Repeating { unit: recipe.unit(), period: recipe.digits.count, within };
        }
        setup.recipe = Some(recipe);
        Ok(())
    }

    async fn set_up(&self, request: &Request, backends: &[Backend]) -> Result<Setup> {
        let world = request.overrides.apply(self.world()?)?;
        let mut setup = Setup::new(self.title(), Board::new(world, Pattern::default())?);
        setup.run_length = self.run_length(None);
        setup.view = self.file.view.map(|view| view.0);
        setup.opens_at = self.file.opens_at;
        setup.dive = self.file.dive.map_or(Aim::Anywhere, |cell| Aim::Cell(cell.0));
        setup.thumbnail = self.file.thumbnail;
        setup.shows_history = self.file.history;
        setup.palette = self.file.palette.map(|palette| palette.0);
        setup.notes = Notes::new(self.title(), &self.file.description);
        if let Some(recipe) = self.recipe()? {
            self.sow(recipe, &request.fractal, &mut setup).await?;
        }
        // Soups say their sizes, so too many of those are refused before any is made.
        let mut blocks = 0;
        let mut plan = |layer: &Spanned<Layer>, each: u128| {
            let copies = layer.get_ref().at.as_ref().map_or(1, |places| places.0.len());
            blocks = each.saturating_mul(copies as u128).saturating_add(blocks);
            self.check_blocks(layer, if request.trust { 0 } else { blocks })
        };
        for layer in &self.file.layer {
            let Some(area) = &layer.get_ref().soup else { continue };
            let size = if let SoupArea::Sized(size) = area.get_ref().0 {
                size
            } else {
                world.space.size()
            };
            plan(layer, Size::new(size.width.div_ceil(64), size.height.div_ceil(64)).area())?;
        }
        for layer in &self.file.layer {
            let mut figure = self.figure(layer, world, request, backends).await?;
            if layer.get_ref().soup.is_none() {
                plan(layer, figure.cells.blocks().len() as u128)?;
            }
            setup
                .layer_files
                .extend(layer.get_ref().file.iter().map(|file| self.folder.join(file.get_ref())));
            setup.notices.append(&mut figure.notices);
            setup.has_soup |= layer.get_ref().soup.is_some();
            setup.two_state |= figure.two_state && layer.get_ref().colour.is_none();
            placing(
                &self.text,
                layer.span(),
                self.lay(layer.get_ref(), figure, &mut setup.board).await,
            )?;
        }
        for planned in &self.file.moves {
            placing(&self.text, planned.span(), setup.add_move(planned.get_ref().0))?;
        }
        Ok(setup)
    }

    /// Refuses layers whose copies, up to this one, come to more than a pattern may hold.
    fn check_blocks(&self, layer: &Spanned<Layer>, blocks: u128) -> Result<()> {
        if blocks <= Pattern::BLOCK_LIMIT.into() {
            return Ok(());
        }
        let [needed, limit] = [blocks, Pattern::BLOCK_LIMIT.into()]
            .map(|blocks| words::memory(blocks.saturating_mul(size_of::<Block>() as u128)));
        let said = format!(
            "the layers come to {needed}, but the limit for a pattern is {limit}; if they overlap, add --trust"
        );
        Err(Fault::limit(self.text.error_at(layer.span().start, said).to_string()))
    }

    /// A layer's cells as they are written, in the layer's colour.
    async fn figure(
        &self,
        spanned: &Spanned<Layer>,
        world: World,
        request: &Request,
        backends: &[Backend],
    ) -> Result<Document> {
        let layer = spanned.get_ref();
        let reading = Reading { rule: Some(world.rule), ..Reading::default() };
        let mut figure = match (&layer.figure, &layer.file, &layer.rle, &layer.soup) {
            (Some(name), None, None, None) => Ok(format::read(name.0.input()?, reading)?),
            (None, Some(file), None, None) => placing(
                &self.text,
                file.span(),
                request
                    .layer_input(&self.folder.join(file.get_ref()))
                    .and_then(|cells| format::read(cells, reading)),
            ),
            (None, None, Some(rle), None) => placing(
                &self.text,
                rle.span(),
                Input::quoted(rle.get_ref()).and_then(|cells| format::read(cells, reading)),
            ),
            (None, None, None, Some(area)) => placing(
                &self.text,
                area.span(),
                soup(layer, area.get_ref().0, world, self.world()?.law, request, backends).await,
            ),
            _ => Err(self
                .text
                .error_at(
                    spanned.span().start,
                    "a layer needs exactly one of `figure`, `file`, `rle` and `soup`",
                )
                .into()),
        }?;
        if layer.soup.is_none() && (layer.seed.is_some() || layer.density.is_some()) {
            return Err(self
                .text
                .error_at(spanned.span().start, "`seed` and `density` are for a layer with `soup`")
                .into());
        }
        let for_plain = request.colour.filter(|_| figure.two_state);
        if let Some(colour) = layer.colour.map(|colour| colour.0).or(for_plain) {
            // The colour is for the live cells of an annotated figure, unless it has walls to paint too.
            if !figure.has_wall() {
                figure.drop_annotations(&self.text.name, colour)?;
            }
            figure.cells = figure.cells.recoloured(Colour::WHITE, colour);
        }
        Ok(figure)
    }

    /// Flips and turns a figure, advances it alone in open space, and superposes a copy at each place.
    async fn lay(&self, layer: &Layer, figure: Document, board: &mut Board) -> Result<()> {
        let orientation = Orientation { flip: layer.flip, quarter_turns: layer.turn.0 };
        let (mut cells, size) = orientation.apply(figure.cells, figure.size);
        if layer.advance.0 > 0 {
            let world = if board.world.rule.has_states() { board.world } else { self.world()? };
            cells = advanced(cells, world, 0, layer.advance.0).await?;
        }
        let corners: Vec<Point> =
            layer.at.as_ref().map_or(vec![size.centred().corner()], |places| places.0.clone());
        for (cells, corner) in std::iter::repeat_n(cells, corners.len()).zip(corners) {
            let placed = Document { cells, ..Document::default() }.placed_at(corner)?;
            board.world.space.check_fits(&placed)?;
            board.pattern.absorb(placed);
            if board.pattern.blocks().len() as u64 > Pattern::BLOCK_LIMIT {
                return Err(Fault::limit("the layers are over the limit for a pattern"));
            }
        }
        Ok(())
    }
}

/// With a colour, one random plane in that colour; without, three.
///
/// Under its `own_law` a scenario has the cells that its author saw. A law that the user has
/// chosen in place of that one brings its own default density.
async fn soup(
    layer: &Layer,
    area: SoupArea,
    world: World,
    own_law: ColourLaw,
    request: &Request,
    backends: &[Backend],
) -> Result<Document> {
    let size = match area {
        SoupArea::Board if world.space.size().area() == 0 => {
            return Err(Fault::input("a soup can fill only a board that has a `size`"));
        }
        SoupArea::Board => world.space.size(),
        SoupArea::Sized(size) => size,
    };
    // The user's seed is combined with each layer's own, so that different soups stay different.
    let seed =
        layer.seed.unwrap_or(Soup::default().seed) ^ request.seed.unwrap_or(0).rotate_left(32);
    let is_as_written = layer.colour.is_some() || world.law == own_law;
    let usual = if is_as_written { Soup::default() } else { Soup::under(world.law) };
    let soup = usual.with(Some(seed), request.density.or(layer.density.map(|density| density.0)));
    soup.check_room(backends, world, size)?;
    let cells = soup.fill_under(world.rule, Rect::new(Point::ORIGIN, size)).await?;
    let cells = if layer.colour.is_some() { cells.plane(Plane::Red) } else { cells };
    Ok(Document { cells, size, ..Document::default() })
}
