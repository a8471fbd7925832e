//! The cells of a scenario's layers, and how they are added to its board.

use std::path::Path;

use toml::Spanned;

use super::schema::{LayerEntry, SoupArea};
use super::{Scenario, located};
use crate::engine::{Backend, advanced};
use crate::fault::{Fault, Result};
use crate::format::{self, Document, Input, Reading};
use crate::model::{Board, ColourLaw, Orientation, Pattern, Plane, Point, Rect, Size, World};
use crate::source::{Request, Soup, photo};

/// The name of the built-in photograph.
const SUNSET: &str = "sunset";

const ONE_SOURCE: &str =
    "a layer needs exactly one of `figure`, `file`, `rle`, `soup`, `photo` and `line`";

impl Scenario<'_> {
    /// A layer's cells as they are written, in the layer's colour.
    pub(super) async fn figure(
        &self,
        spanned: &Spanned<LayerEntry>,
        world: World,
        request: &Request,
        backends: &[Backend],
    ) -> Result<Document> {
        let layer = spanned.get_ref();
        let reading = Reading { rule: Some(world.rule), ..Reading::default() };
        let refusal = |said: &str| Err(self.text.error_at(spanned.span().start, said));
        let LayerEntry { figure, file, rle, soup: area, photo, line: length, .. } = layer;
        let given = [
            figure.is_some(),
            file.is_some(),
            rle.is_some(),
            area.is_some(),
            photo.is_some(),
            length.is_some(),
        ];
        if given.into_iter().filter(|&is_given| is_given).count() > 1 {
            return refusal(ONE_SOURCE);
        }
        let is_seeded = layer.seed.is_some() && photo.is_none();
        if area.is_none() && (is_seeded || layer.density.is_some() || layer.symmetry.is_some()) {
            return refusal("`seed`, `density` and `symmetry` are for a layer with `soup`");
        }
        let read = |input: Result<Input<'_>>| input.and_then(|input| format::read(input, reading));
        let (span, figure) = if let Some(name) = figure {
            (spanned.span(), read(name.0.input()))
        } else if let Some(file) = file {
            (file.span(), read(request.layer_input(&self.folder.join(file.get_ref()))))
        } else if let Some(rle) = rle {
            (rle.span(), read(Input::quoted(rle.get_ref())))
        } else if let Some(area) = area {
            let own_law = self.world()?.law;
            (area.span(), soup(layer, area.get_ref().0, world, own_law, request, backends).await)
        } else if let Some(file) = photo {
            let seed = seed(layer, request);
            (file.span(), self.photo(file.get_ref(), world, seed, request, backends).await)
        } else if let Some(share) = length {
            (share.span(), line(*share.get_ref(), world, backends))
        } else {
            return refusal(ONE_SOURCE);
        };
        let mut figure = located(&self.text, span, figure)?;
        let users_colour = request.colour.filter(|_| figure.two_state);
        if let Some(colour) = layer.colour.map(|colour| colour.0).or(users_colour) {
            // Of a `History` figure only the live cells are kept, unless it has walls, which are painted too.
            if !figure.has_wall() {
                figure.drop_annotations(&self.text.name, colour.into())?;
            }
            figure.cells = figure.cells.painted(colour);
        }
        Ok(figure)
    }

    async fn photo(
        &self,
        file: &Path,
        world: World,
        seed: u64,
        request: &Request,
        backends: &[Backend],
    ) -> Result<Document> {
        let picture = match file == Path::new(SUNSET) {
            true => photo::sunset().into(),
            false => format::read_picture(request.layer_input(&self.folder.join(file))?)?,
        };
        photo::generate(&picture, world, seed, backends).await
    }

    /// Flips and turns a figure, advances it alone in open space, and superposes a copy at each place.
    pub(super) async fn add_layer(
        &self,
        layer: &LayerEntry,
        figure: Document,
        board: &mut Board,
    ) -> Result<()> {
        let orientation = Orientation { flip: layer.flip, quarter_turns: layer.turn.0 };
        let (mut cells, size) = orientation.apply(figure.cells, figure.size);
        if layer.advance.0 > 0 {
            let world =
                if board.world.layout().has_colours() { self.world()? } else { board.world };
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

/// A layer with a colour gets one random plane, and any other gets three.
///
/// Under the scenario's `own_law` the default density is 0.5, so that the cells are those that its author saw.
/// Under another law, the default is that law's.
async fn soup(
    layer: &LayerEntry,
    area: SoupArea,
    world: World,
    own_law: ColourLaw,
    request: &Request,
    backends: &[Backend],
) -> Result<Document> {
    let size = area.size(world.space);
    if matches!(area, SoupArea::Board) && size.area() == 0 {
        return Err(Fault::input("a soup can fill only a board that has a `size`"));
    }
    let is_as_written = layer.colour.is_some() || world.law == own_law;
    let usual = if is_as_written { Soup::default() } else { Soup::under(world.law) };
    let density = request.density.or(layer.density.map(|density| density.0));
    let soup = usual.with(Some(seed(layer, request)), density);
    soup.check_room(backends, world, size)?;
    let symmetry = request.symmetry.or(layer.symmetry.map(|symmetry| symmetry.0));
    let region = Rect::new(Point::ORIGIN, size);
    let cells = soup.fill_under(world.rule, region, symmetry.unwrap_or_default()).await?;
    let cells = if layer.colour.is_some() { cells.plane(Plane::Red) } else { cells };
    Ok(Document { cells, size, ..Document::default() })
}

/// The user's seed is combined with each layer's own, so that different soups stay different.
fn seed(layer: &LayerEntry, request: &Request) -> u64 {
    layer.seed.unwrap_or(Soup::default().seed) ^ request.seed.unwrap_or(0).rotate_left(32)
}

/// A row of cells whose length is a `share` of the board's shorter side. The length is odd, so that
/// the row has a middle cell to be turned about.
fn line(share: f64, world: World, backends: &[Backend]) -> Result<Document> {
    let board = world.space.size();
    if board.area() == 0 || !(0.0..=1.0).contains(&share) {
        return Err(Fault::input(
            "`line` needs a board with a `size`, and is from 0 to 1 of its shorter side",
        ));
    }
    let side = board.width.min(board.height);
    let half = ((side - 1) as f64 * share / 2.0) as u64;
    let size = Size::new(2 * half + 1, 1);
    // A line soon spreads over a square.
    let square = Size::new(size.width, size.width);
    Pattern::check_fill(square, "board")?;
    backends.iter().try_for_each(|backend| backend.check_fill(world, square, 0, "board"))?;
    let colour = world.layout().plain_cell();
    let cells =
        Pattern::from_states(Rect::new(Point::ORIGIN, size).points().map(|cell| (cell, colour)));
    Ok(Document { cells, size, two_state: true, ..Document::default() })
}
