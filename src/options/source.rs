//! What to open, and the options that change it.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use super::value::{Either, RuleChoice};
use super::{Options, options};
use crate::fault::{Fault, Result};
use crate::format::{Notes, PictureKind};
use crate::model::{
    Board, Colour, ColourLaw, Edges, Encoding, Extent, Move, Point3, Rule, Size, Symmetry,
};
use crate::source::recipe::{Arrangement, Digits, MOST_BITS, SeedFigure};
use crate::source::scenario::GALLERY;
use crate::source::{Given, Layer, Request};

/// A file, a scenario, a soup or cells in memory, with options that change its world.
///
/// Nothing is read until the source is used, and it can be used any number of times. A value that
/// is out of an option's range is reported then too.
///
/// ```
/// use lifeplus::{Colour, Control, Rule, Side, Size, Source};
///
/// let torus = Source::new("soup").size(Size::new(256, 256)).edges(Side::Wrap.into());
/// let soup = torus.rule(Rule::ORTHOGONAL).option("density", "0.1")?;
/// assert_eq!(soup.board(&Control::default())?.world().rule, Rule::ORTHOGONAL);
///
/// // The format is detected from the content.
/// let file = Source::bytes("a blinker", "!Name: Blinker\nOOO\n").colour(Colour::RED);
/// assert_eq!(file.board(&Control::default())?.pattern().census().population.red, 3);
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    request: Request,
    /// The first error from a typed method.
    refusal: Option<Fault>,
}

impl Source {
    /// A pattern, picture or scenario file; the name of a scenario or of a figure; an apgcode; one
    /// of a search's soups; `empty`; `soup`; or `-` for standard input.
    pub fn new(name: impl Into<PathBuf>) -> Self {
        Self::of(Request::of(name))
    }

    /// The contents of a pattern, picture or scenario file, which messages call `name`. A scenario
    /// that is given this way cannot read other files.
    pub fn bytes(name: &str, contents: impl AsRef<[u8]>) -> Self {
        Self::of(Request { contents: Some(contents.as_ref().into()), ..Request::of(name) })
    }

    /// A board of just this `size`, with absorbing sides: a width and a height, and for a volume a
    /// depth. The cells go from left to right, then row by row, then layer by layer.
    ///
    /// ```
    /// use lifeplus::{Control, Encoding, Simulation, Source};
    ///
    /// let blinker = Source::array(Encoding::State, &[3, 3], &[0, 0, 0, 5, 5, 5, 0, 0, 0])?;
    /// let mut simulation = Simulation::open(&blinker, &Control::default())?;
    /// simulation.step(1)?;
    /// let whole = simulation.frame()?;
    /// assert_eq!(simulation.array(Encoding::State, whole)?, [0, 5, 0, 0, 5, 0, 0, 5, 0]);
    /// # Ok::<(), lifeplus::Error>(())
    /// ```
    pub fn array(encoding: Encoding, size: &[u64], cells: &[u8]) -> crate::Result<Self> {
        Ok(Self::given("the array", Given::array(encoding, size, cells)?))
    }

    /// The names of the built-in scenarios, in the order of their numbers.
    pub fn scenarios() -> impl Iterator<Item = &'static str> {
        GALLERY.iter().map(|entry| entry.name)
    }

    /// Sets an option by its name on the command line, which is its method's name with `-` for `_`,
    /// or `move` for [`Self::add_move`].
    ///
    /// The value is written as on the command line, and for a switch is `true` or `false`. Layers and
    /// moves add up, and any other value replaces the last.
    pub fn option(mut self, name: &str, value: impl Display) -> crate::Result<Self> {
        self.request.set(name, &value.to_string())?;
        Ok(self)
    }

    /// Makes the board a volume of this width, height and depth.
    #[must_use]
    pub fn volume(self, size: [u64; 3]) -> Self {
        self.edit("size", |request| {
            (request.overrides.size, request.volume.size) = (None, Some(Extent::new(size)?));
            Ok(())
        })
    }

    pub(crate) fn of(request: Request) -> Self {
        Self { request, refusal: None }
    }

    pub(crate) fn given(name: &str, given: Given) -> Self {
        Self::of(Request { given: Some(Arc::new(given)), ..Request::of(name) })
    }

    pub(crate) fn request(&self) -> Result<&Request> {
        self.refusal.clone().map_or(Ok(&self.request), Err)
    }

    fn edit(mut self, name: &str, edit: impl FnOnce(&mut Request) -> Result<()>) -> Self {
        let refusal = edit(&mut self.request).err().map(|fault| fault.at(name));
        Self { refusal: self.refusal.or(refusal), ..self }
    }
}

impl From<Board> for Source {
    fn from(board: Board) -> Self {
        Self::given("the board", Given::board(board, Notes::default(), Vec::new()))
    }
}

/// How many of the first options make a world, and so apply to a search as well.
pub const WORLD_OPTIONS: usize = 4;

options! {
    request: Request, through Source::edit;

    ["World"]
    /// A name from `lifeplus rules`, a notation such as B36/S23, B2-a/S12 or 345/2/4, or a .rule
    /// file; for a volume, 3D4,5/5 or 5766
    "rule" "RULE", rule(rule: Rule as RuleChoice) => choose_rule(request, rule);
    /// How the planes mix: `superposition` or `majority`
    "colours" "LAW", colours(law: ColourLaw) => request.overrides.law = Some(law);
    /// The board's size, to which a picture is scaled; without one the board is infinite, and with a
    /// depth it is a volume
    "size" "WxH[xD]", size(size: Size as Either<Size, Extent>)
        => Either(request.overrides.size, request.volume.size) = size;
    /// `absorb`, `reflect`, `wrap` or `open`, then any of top, right, bottom and left that differ,
    /// as in open,bottom=reflect; or `klein`, `klein-sideways`, `cross-surface`, `sphere`, or
    /// a shifted torus, as in wrap,shift-x=5
    "edges" "KIND[,SIDE=KIND]...", edges(edges: Edges) => request.overrides.edges = Some(edges);

    ["Cells"]
    /// The colour of a two-state source's cells (default: white)
    "colour" "NAME", colour(colour: Colour) => request.colour = Some(colour);
    /// Superpose another pattern in one colour, with its top-left at X,Y; repeatable
    "layer" "COLOUR=FILE[@X,Y]", layer(layer: Layer) => request.layers.push(layer);
    /// Set a cell, as in 12:+red@3,-4, or empty it, as in 12:-@3,-4, at generation 12; repeatable
    "move" "MOVE", add_move(planned: Move as Either<Move, Move<Point3>>) => {
        request.moves.extend(planned.0);
        request.volume.moves.extend(planned.1);
    };
    /// The random seed of a soup or of a photograph's cells (default: 1)
    "seed" "N", seed(seed: u64) => request.seed = Some(seed);
    /// The share of a soup's cells that are alive in each plane (default: 0.5; under majority
    /// 0.206, so that half of the cells have a colour)
    "density" "0..1", density(density: f64) in 0.0..=1.0 => request.density = Some(density);
    /// Make a soup symmetric: `left-right`, `top-bottom`, `fourfold` or `eightfold`
    "symmetry" "NAME", symmetry(symmetry: Symmetry) => request.symmetry = Some(symmetry);
    /// What a picture is of: `board`, with a cell for each pixel; `ink`, a drawing on paper; or `photo`,
    /// which becomes a living board that looks like it from afar (default: board)
    "picture" "KIND", picture(kind: PictureKind) => request.picture = Some(kind);
    /// Turn a picture's shades into densities of single cells; only generation 0 looks like the picture
    "dither", dither(is_on: bool) => request.dither = is_on;
    /// Read a picture as its negative
    "invert", invert(is_on: bool) => request.invert = is_on;
    /// Lift the safety limit on how many cells a small file may expand to
    "trust", trust(is_on: bool) => request.trust = is_on;

    ["Fractal (these change the recipe of `fractal`, or of any scenario with one)"]
    /// The binary digits that repeat in the generation, such as 110
    "digits" "BINARY", digits(digits: Digits) => request.fractal.digits = Some(digits);
    /// The binary digits that repeat in the distance between seeds, or in the delay between nested ones
    "shift" "BINARY", shift(digits: Digits) => request.fractal.shift = Some(digits);
    /// How many times the digits repeat
    "levels" "N", levels(levels: u32) in 1..=MOST_BITS => request.fractal.levels = Some(levels);
    /// Where each plane has its seeds (starting cells): `row`, `triangle`, `tee`, `cross`, `corners`, `wings`, `hexagon`,
    /// or RLE with a cell for each; `nested` puts them on one spot, one after another
    "arrangement" "NAME", arrangement(places: Arrangement) => request.fractal.arrangement = Some(places);
    /// The cells of each seed: `cell`, `domino`, `square`, `corner`, `plus`, `saltire`, `ring`, a
    /// built-in figure, or RLE
    "figure" "NAME", figure(figure: SeedFigure) => request.fractal.figure = Some(figure);
}

fn choose_rule(request: &mut Request, choice: RuleChoice) {
    (Either(request.overrides.rule, request.volume.rule), request.rule_name) = match choice {
        RuleChoice::Known(rules) => (rules, None),
        RuleChoice::File(name) => (Either(None, None), Some(name)),
    };
}
