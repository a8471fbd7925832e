//! What to open, and what to change about it.

use std::fmt::Display;
use std::path::PathBuf;
use std::slice::from_ref;
use std::sync::Arc;

use super::live::Keeping;
use super::options::{Named, WorldOptions};
use super::{Control, Scene, Simulation, VolumeSimulation};
use crate::engine::Backend;
use crate::format::Notes;
use crate::model::{Board, Encoding};
use crate::source::scenario::GALLERY;
use crate::source::{Given, Opened, Request, Setup};
use crate::{Result, fault};

/// Anything that the command line takes as a SOURCE, or cells that are already in memory.
///
/// Nothing is read until it is used, and it can be used any number of times.
///
/// ```
/// use lifeplus::{Control, Rule, Source};
///
/// let soup = Source::new("soup")
///     .option("size", "256x256")?
///     .option("edges", "wrap")?
///     .option("rule", Rule::ORTHOGONAL)?
///     .option("density", 0.1)?;
/// assert_eq!(soup.board(&Control::default())?.world().rule, Rule::ORTHOGONAL);
///
/// // Any format is told by its content.
/// let file = Source::bytes("a blinker", "!Name: Blinker\nOOO\n").option("colour", "red")?;
/// assert_eq!(file.board(&Control::default())?.pattern().census().population.red, 3);
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Source {
    pub(super) request: Request,
    options: Named,
}

impl Source {
    /// A pattern, picture or scenario file; the name of a scenario or of a figure; an apgcode; one
    /// of a search's soups; `empty`; `soup`; or `-` for standard input.
    pub fn new(name: impl Into<PathBuf>) -> Self {
        Self::of(Request::of(name))
    }

    /// What such a file holds. Messages call it `name`. It is in no folder, so it can name no other file.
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
    pub fn array(encoding: Encoding, size: &[u64], cells: &[u8]) -> Result<Self> {
        Ok(Self::given("the array", Given::array(encoding, size, cells)?))
    }

    /// The names of the built-in scenarios, in the order of their numbers.
    pub fn scenarios() -> impl Iterator<Item = &'static str> {
        GALLERY.iter().map(|entry| entry.name)
    }

    /// Gives it one of the command line's world options, by name: `rule`, `colours`, `size`, `edges`,
    /// `colour`, `layer`, `move`, `seed`, `density`, `symmetry`, `picture`,
    /// `dither`, `invert`, `trust`, or a fractal's `digits`,
    /// `shift`, `levels`, `arrangement` and `figure`.
    ///
    /// The value is written as it is there, and for a flag is `true` or `false`. Layers and moves add
    /// up, and any other value replaces the last.
    pub fn option(mut self, name: &str, value: impl Display) -> Result<Self> {
        let mut options = std::mem::take(&mut self.options);
        options.add(name, value.to_string());
        self.with(options)
    }

    /// Loads it into an engine, whether it is flat or a volume. A scenario that is shown as a history
    /// opens as its flat board: only [`run`](crate::run) stacks the generations.
    pub fn open(&self, control: &Control) -> Result<Scene> {
        let backend = control.backend()?;
        Ok(match self.load(from_ref(&backend), control)? {
            Opened::Flat(setup) => {
                Scene::Flat(Keeping::start(*setup, &backend, control, Simulation)?)
            }
            Opened::Volume(setup) => {
                Scene::Volume(Keeping::start(*setup, &backend, control, VolumeSimulation)?)
            }
        })
    }

    /// Reads a flat board without loading an engine. Moves of later generations are left out.
    pub fn board(&self, control: &Control) -> Result<Board> {
        let setup = self.flat(control)?;
        control.notices(setup.late_moves(0));
        Ok(setup.after_first_moves()?.0)
    }

    pub(crate) fn of(request: Request) -> Self {
        Self { request, options: Named::default() }
    }

    pub(super) fn given(name: &str, given: Given) -> Self {
        Self::of(Request { given: Some(Arc::new(given)), ..Request::of(name) })
    }

    /// With just these options.
    pub(crate) fn with(self, options: Named) -> Result<Self> {
        let Request { source, contents, given, .. } = self.request;
        let request =
            Request { contents, given, ..options.parse::<WorldOptions>()?.request(source) };
        Ok(Self { request, options })
    }

    /// To run on all of `backends`.
    pub(crate) fn load(&self, backends: &[Backend], control: &Control) -> fault::Result<Opened> {
        let mut opened = control.attend(0, async |_| self.request.prepare(backends).await)?;
        control.notices(opened.take_notices());
        Ok(opened)
    }

    /// For work that is done on the CPU, and on flat boards alone.
    pub(crate) fn flat(&self, control: &Control) -> fault::Result<Setup> {
        self.load(&[Backend::cpu()], control)?.into_flat()
    }
}

impl From<Board> for Source {
    fn from(board: Board) -> Self {
        Self::given("the board", Given::board(board, Notes::default(), Vec::new()))
    }
}
