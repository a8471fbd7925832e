//! Turns what the user names as a source, with their options, into a board that is ready to run.

pub mod figures;
mod given;
mod layer;
mod photo;
mod picture;
pub mod recipe;
pub mod scenario;
mod setup;
mod soup;
mod volume;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use given::Given;
pub use layer::Layer;
pub use recipe::{Recipe, RecipeChanges};
pub use setup::{DiveTarget, Openable, Opened, Setup};
pub use soup::Soup;
pub use volume::VolumeOptions;

use crate::engine::Backend;
use crate::fault::{Fault, Result};
use crate::format::{
    self, Contents, Document, Input, Overrides, PictureKind, Place, Reading, Role, rle3, rules,
    shown_name,
};
use crate::host::at_once;
use crate::message::Message;
use crate::model::{Board, Colour, Layout, Move, Pattern, Size, State, Symmetry, World};

const LONGEST_SCENARIO: usize = 1 << 24;

/// The cells of a soup with a longer side are too small to see, so the window opens on a `CLOSE_UP` of its middle.
const LARGEST_SEEN_WHOLE: u64 = 512;
const CLOSE_UP: Size = Size::new(300, 190);

/// A source, and everything that the user has asked to change about it.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A built-in scenario's name or number, `empty`, `soup`, `-`, or else a file.
    pub source: PathBuf,
    /// The file's bytes, if it came from a link or a browser and not from the disk.
    pub contents: Option<Arc<[u8]>>,
    /// Cells in memory. If set, `source` is only a name.
    pub given: Option<Arc<Given>>,
    pub overrides: Overrides,
    /// A rule's name or path, which [`Self::prepare`] looks up and puts in `overrides`.
    pub rule_name: Option<String>,
    /// For the cells of a two-state source.
    pub colour: Option<Colour>,
    pub seed: Option<u64>,
    pub density: Option<f64>,
    pub symmetry: Option<Symmetry>,
    pub picture: Option<PictureKind>,
    pub dither: bool,
    pub invert: bool,
    /// Lifts the limit on how far a small file may expand.
    pub trust: bool,
    pub layers: Vec<Layer>,
    pub moves: Vec<Move>,
    pub volume: VolumeOptions,
    pub fractal: RecipeChanges,
}

impl Request {
    pub fn of(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// Like [`Self::load`], but refuses a volume.
    pub fn open(&self, backends: &[Backend]) -> Result<Setup> {
        self.load(backends)?.into_flat()
    }

    /// The blocking form of [`Self::prepare`].
    pub fn load(&self, backends: &[Backend]) -> Result<Opened> {
        at_once(self.prepare(backends))
    }

    /// A soup that is too large for any of the `backends` is refused before it is made.
    pub async fn prepare(&self, backends: &[Backend]) -> Result<Opened> {
        let mut overrides = self.overrides;
        if let Some(name) = &self.rule_name {
            let (rule, law) = rules::typed(name, self.folder())?;
            overrides = Overrides { rule: Some(rule), law: overrides.law.or(law), ..overrides };
        }
        Self { overrides, rule_name: None, ..self.clone() }.open_source(backends).await
    }

    /// The word or path to look up. Empty if the source is already in memory.
    fn name(&self) -> &str {
        self.source.to_str().filter(|_| self.is_named()).unwrap_or_default()
    }

    fn is_named(&self) -> bool {
        self.contents.is_none() && self.given.is_none()
    }

    /// The colour for live cells that have none of their own.
    fn live_colour(&self) -> State {
        self.colour
            .map_or(self.overrides.rule.unwrap_or_default().layout().plain_cell(), State::from)
    }

    async fn open_source(&self, backends: &[Backend]) -> Result<Opened> {
        let name = self.name();
        let opened = match (name, scenario::built_in(name)) {
            ("empty" | "soup", _) if self.volume.size.is_some() => {
                if self.symmetry.is_some_and(|symmetry| symmetry != Symmetry::None) {
                    return Err(Fault::misuse("[symmetry] is for flat soups"));
                }
                Opened::Volume(self.empty_or_soup_volume(name)?.into())
            }
            ("empty", _) => {
                let board = Board::of(self.overrides.apply(World::default())?, Pattern::default())?;
                Opened::Flat(Setup::new(name, board).into())
            }
            ("soup", _) => Opened::Flat(self.open_soup(backends).await?.into()),
            (_, Some(built_in)) => {
                scenario::load(built_in.text(), Path::new(""), self, backends).await?
            }
            (_, None) => match &self.given {
                Some(given) => self.open_given(given)?,
                None => self.open_file(backends).await?,
            },
        };
        let has_recipe = matches!(&opened, Opened::Flat(setup) if setup.recipe.is_some());
        if self.fractal != RecipeChanges::default() && !has_recipe {
            return Err(Fault::misuse(
                "[figure], [digits], [shift], [levels] and [arrangement] are for a fractal; \
                 give `fractal` as the source",
            ));
        }
        Ok(match opened {
            Opened::Flat(setup) => Opened::Flat(self.complete(*setup)?.into()),
            Opened::Volume(setup) => Opened::Volume(self.complete_volume(*setup)?.into()),
        })
    }

    /// Where to look for rule files: the source's folder, or the current one for an apgcode or a soup's name.
    fn folder(&self) -> Option<&Path> {
        if format::is_code(self.name()) && !self.source.is_file() {
            return Some(Path::new(""));
        }
        self.source.parent().filter(|_| self.contents.is_none())
    }

    /// Adds the user's layers and moves, and notices of options that change nothing.
    fn complete(&self, mut setup: Setup) -> Result<Setup> {
        let VolumeOptions { size, rule, moves } = &self.volume;
        if size.is_some() {
            return Err(Fault::input(format!("{} is flat", setup.title))
                .advise("; [history] makes a volume of it"));
        }
        if (rule.is_some() && self.overrides.rule.is_none()) || !moves.is_empty() {
            return Err(Fault::misuse(
                "a rule or a move in three dimensions needs a [size] of WxHxD",
            ));
        }
        for layer in &self.layers {
            let cells = layer.cells(setup.board.world.space, self.trust, &mut setup.notices)?;
            setup.board.pattern.superpose(&cells);
        }
        setup.board.check_states()?;
        for &wanted in &self.moves {
            setup.add_move(wanted).map_err(|cause| cause.at(format_args!("the move {wanted}")))?;
        }
        let Setup { two_state, has_soup, has_photo, is_picture, .. } = setup;
        let is_random = self.density.is_some() || (self.seed.is_some() && !has_photo);
        let is_filtered = self.dither || self.invert;
        for (is_given, applies, options) in [
            (self.colour.is_some(), two_state, "[colour] is for two-state sources, and changes"),
            (is_random, has_soup, "[seed] and [density] are for soups, and change"),
            (self.symmetry.is_some(), has_soup, "[symmetry] is for soups, and changes"),
            (is_filtered, is_picture, "[dither] and [invert] are for pictures, and change"),
            (self.picture.is_some(), is_picture, "[picture] is for pictures, and changes"),
        ] {
            if is_given && !applies {
                setup.notices.push(Message::about(format!("{options} nothing here")));
            }
        }
        Ok(setup)
    }

    /// Every file that the request reads, including its scenario's `layer_files`.
    pub fn claims<'a>(
        &'a self,
        layer_files: &'a [PathBuf],
    ) -> impl Iterator<Item = (Role, PathBuf)> {
        let layers = self.layers.iter().map(|layer| &layer.file).chain(layer_files);
        let source = self.is_named().then_some((Role::Source, &self.source));
        let all = source.into_iter().chain(layers.map(|file| (Role::Layer, file)));
        all.filter(|(_, file)| file.is_file()).map(|(role, file)| (role, file.clone()))
    }

    /// Opens a file that a scenario names. A scenario from a link or a browser may not read the disk.
    fn layer_input(&self, path: &Path) -> Result<Input<'static>> {
        match self.contents {
            Some(_) => Err(Fault::input(
                "this scenario is not on disk, so it cannot read files; give the cells as `rle`",
            )),
            None => Input::open(path, self.trust),
        }
    }

    /// False if the source or a layer is a pipe, which can be read only once.
    pub fn can_be_reopened(&self) -> bool {
        let is_once_only = |path: &Path| {
            path == Path::new("-") || path.metadata().is_ok_and(|about| !about.is_file())
        };
        !is_once_only(&self.source) && !self.layers.iter().any(|layer| is_once_only(&layer.file))
    }

    async fn open_soup(&self, backends: &[Backend]) -> Result<Setup> {
        let no_size = || Fault::input("a soup needs a size").advise(", as in [size=512x512]");
        let size = self.overrides.size.ok_or_else(no_size)?;
        let world = self.overrides.apply(World::default())?;
        let soup = Soup::under(world.law).with(self.seed, self.density);
        soup.check_room(backends, world, size)?;
        let symmetry = self.symmetry.unwrap_or_default();
        let cells = soup.fill_under(world.rule, size.centred(), symmetry).await?;
        Ok(Setup {
            has_soup: true,
            view: (size.width.max(size.height) > LARGEST_SEEN_WHOLE).then(|| CLOSE_UP.centred()),
            ..Setup::new("soup", Board::of(world, cells)?)
        })
    }

    async fn open_file(&self, backends: &[Backend]) -> Result<Opened> {
        let path = self.source.as_path();
        let name = shown_name(&self.source);
        let suggest_scenarios = |cause: Fault| {
            let is_bare_word = path.extension().is_none() && path.parent() == Some(Path::new(""));
            if !is_bare_word || path.exists() {
                return cause;
            }
            let cause = cause.followed_by("; nor is it a built-in scenario");
            cause.advise(" ([!scenarios] lists them)")
        };
        let input = match &self.contents {
            Some(bytes) => Input::new(&name, &bytes[..], self.trust)?,
            None => input_named(path, self.trust).map_err(suggest_scenarios)?,
        };
        let file = path.file_name().filter(|_| !format::is_code(&name));
        let title = shown_name(file.map_or(path, Path::new));
        let title = title.strip_prefix(figures::PREFIX).map_or(title.clone(), String::from);
        let reading = Reading {
            colour: self.colour.map(State::from),
            rule: self.overrides.rule,
            folder: self.folder(),
        };
        let document = match format::open(input)? {
            Contents::Picture(picture) => {
                return self.open_picture(&picture, &name, &title, backends).await;
            }
            Contents::Text(mut stream) => {
                if stream.peek(crate::game::is_record)? {
                    return Err(Fault::input(format!("{name} is a saved game"))
                        .advise("; continue it with [!play --resume FILE]"));
                }
                if stream.peek(rules::is_rule_file)? {
                    let world = World { rule: rules::read(*stream)?, ..World::default() };
                    let board = Board::of(self.overrides.apply(world)?, Pattern::default())?;
                    return Ok(Opened::Flat(Setup::new(&title, board).into()));
                }
                if stream.peek(scenario::is_scenario)? {
                    let text = stream.rest(LONGEST_SCENARIO)?;
                    let folder = path.parent().unwrap_or(Path::new(""));
                    return scenario::load(text, folder, self, backends).await;
                }
                if stream.peek(format::is_volume)? {
                    let figure = rle3::read(&mut stream, self.colour.unwrap_or(Colour::WHITE))?;
                    return Ok(Opened::Volume(self.volume_of(&figure, &title)?.into()));
                }
                format::read_text(&mut stream, reading)?
            }
        };
        self.open_document(document, &name, &title)
    }

    fn open_document(&self, mut document: Document, name: &str, title: &str) -> Result<Opened> {
        if self.volume.size.is_some() {
            document.drop_annotations(name, self.colour.unwrap_or(Colour::WHITE).into())?;
            Layout::default()
                .check(State(document.highest_state))
                .map_err(|cause| cause.at("in a volume"))?;
            let setup = self.volume_of(&document.laid_out(name)?.into(), title)?;
            return Ok(Opened::Volume(setup.into()));
        }
        let Document { two_state, is_picture, .. } = document;
        let mut notes = std::mem::take(&mut document.notes);
        if document.lacks_annotations && self.is_named() && self.source.is_file() {
            notes.annotated_source = Some(Place::of(&self.source));
        }
        notes.corner.get_or_insert(document.corner(document.world(&self.overrides)?.space));
        let mut notices = Vec::new();
        let board = document.into_board(name, &self.overrides, &mut notices)?;
        let setup = Setup { notes, notices, two_state, is_picture, ..Setup::new(title, board) };
        Ok(Opened::Flat(setup.into()))
    }
}

/// A file, or if there is no such file a built-in figure, an apgcode or a soup's name.
fn input_named(path: &Path, trusted: bool) -> Result<Input<'_>> {
    let word = path.to_str().filter(|_| !path.is_file()).unwrap_or_default();
    match word.parse::<figures::Figure>() {
        Ok(figure) => figure.input(),
        _ if format::is_code(word) => Input::quoted(word),
        _ => Input::open(path, trusted),
    }
}
