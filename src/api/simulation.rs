//! A flat board or a volume in an engine.

use std::fmt;

use super::{Control, Picture};
use crate::Result;
use crate::engine::{EngineKind, Run, Runnable};
use crate::fault::{self, Fault};
use crate::model::{
    Board, Census, Colour, Cuboid, Encoding, Extent, Point, Point3, Population, Rect, Size, State,
    Volume, World,
};
use crate::ops::{self, Context, Observer, OpenBoard, Reopenable, blank_array};
use crate::options::{Output, Source};
use crate::source::Opened;

/// A flat board loaded into an engine.
///
/// One cell under the orthogonal rule, a trillion generations on:
///
/// ```
/// use lifeplus::{Board, Colour, ColourLaw, EngineKind, Pattern, Point, Rule, Simulation, Space, World};
///
/// let world = World::new(Rule::ORTHOGONAL, ColourLaw::Superposition, Space::INFINITE);
/// let mut simulation = Simulation::new(&Board::new(world, Pattern::default())?, EngineKind::HashLife)?;
/// simulation.set(Point::new(0, 0), Colour::MAGENTA)?;
/// simulation.step(1_000_000_000_000)?;
/// assert_eq!(simulation.census()?.population.red, 4_u128.pow(1_000_000_000_000_u64.count_ones()));
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Debug)]
pub struct Simulation(pub(crate) Blocking<Board>);

/// A three-dimensional [`Simulation`]. Cells are `[x, y, z]`, counted from the middle.
///
/// Under the orthogonal rule one cell becomes 6ⁿ, where n is the number of ones in the generation in binary:
///
/// ```
/// use lifeplus::{Colour, Control, Source, VolumeSimulation};
///
/// let empty = Source::new("empty").option("size", "32x32x32")?.option("rule", "orthogonal")?;
/// let mut volume = VolumeSimulation::open(&empty, &Control::default())?;
/// volume.set([0, 0, 0], Colour::CYAN)?;
/// volume.step(0b111)?;
/// assert_eq!(volume.population()?.any, 6 * 6 * 6);
/// assert_eq!(volume.get([0, 0, 7])?, Colour::CYAN);
/// # Ok::<(), lifeplus::Error>(())
/// ```
#[derive(Debug)]
pub struct VolumeSimulation(pub(crate) Blocking<Volume>);

/// Whichever kind of board a source turns out to be.
#[derive(Debug)]
pub enum Scene {
    /// A board of two dimensions.
    Flat(Simulation),
    /// A board of three dimensions.
    Volume(VolumeSimulation),
}

/// An open board, with the control for all its work.
pub struct Blocking<L: Runnable> {
    pub board: OpenBoard<L>,
    pub control: Control,
}

impl<L: Reopenable> Blocking<L> {
    /// Waits for an operation on the board.
    pub fn call<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut OpenBoard<L>, &dyn Observer) -> fault::Result<T>,
    ) -> Result<T> {
        self.control.block_on(async |observer| work(&mut self.board, observer).await)
    }

    /// Like [`Self::call`], for work that needs only the engine.
    pub fn ask<T>(
        &mut self,
        question: impl AsyncFnOnce(&mut Run<L>) -> fault::Result<T>,
    ) -> Result<T> {
        self.call(async |board, _| question(&mut board.run).await)
    }

    fn open(source: &Source, control: &Control) -> Result<Self> {
        control.block_on(async |observer| {
            let (opened, backend) = control.open(source).await?;
            let board = OpenBoard::start(L::of(opened)?, &backend, observer).await?;
            Ok(Self { board, control: control.clone() })
        })
    }

    fn save(&mut self, output: &Output) -> Result<()> {
        let adapters = self.control.adapters();
        let control = self.control.clone();
        self.call(async |board, observer| {
            let options = output.options()?;
            if options.is_still() {
                return board.save(options.prepare()?.on(adapters), observer).await;
            }
            // Dives and spins are films, so they are made by a run of zero generations.
            let source = board.source(Vec::new()).await?;
            let backend = control.backend().await?;
            let finished =
                ops::run(source.request()?, Some(0), options, backend, adapters, observer);
            if finished.await?.1 { Err(Fault::cancelled()) } else { Ok(()) }
        })
    }

    fn picture(&mut self, output: &Output) -> Result<Picture> {
        let adapters = self.control.adapters();
        self.call(async |board, observer| {
            let options = output.options()?;
            if !options.is_still() || !options.files.is_empty() {
                return Err(Fault::input(
                    "a picture takes no file, and none of the options for films and tables",
                ));
            }
            board.picture(options.export()?.on(adapters), observer).await.map(Picture)
        })
    }
}

impl<L: Runnable> fmt::Debug for Blocking<L> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.fmt(out)
    }
}

/// The methods of both kinds of simulation. This is a macro because the public types cannot be generic over the
/// private `Lattice`.
macro_rules! shared_methods {
    () => {
        /// Loads a source, which must be of this kind of board. The simulation makes the source's moves
        /// as they fall due, and keeps `control` for all its later work.
        pub fn open(source: &Source, control: &Control) -> Result<Self> {
            Blocking::open(source, control).map(Self)
        }

        /// The engine that is running.
        pub fn engine(&self) -> EngineKind {
            self.0.board.run.backend().kind()
        }

        /// How many generations have passed.
        pub fn generation(&self) -> u64 {
            self.0.board.run.generation()
        }

        /// The generations that the source's scenario is meant to run for, or 0.
        pub fn run_length(&self) -> u64 {
            self.0.board.context.run_length
        }

        /// Advances the board. If this is cancelled, the board stays at the last whole generation.
        pub fn step(&mut self, generations: u64) -> Result<()> {
            self.0.call(async |board, observer| board.step(generations, observer).await)
        }

        /// The current board and its pending moves, to be studied or opened again. A flat board's source can
        /// represent far more cells than would fit in memory.
        pub fn source(&mut self) -> Result<Source> {
            self.0.call(async |board, _| board.source(board.run.moves()).await)
        }

        /// Draws the current board. `output` gives the picture's options, and must name no file. Drawing a volume
        /// needs an adapter.
        pub fn picture(&mut self, output: &Output) -> Result<Picture> {
            self.0.picture(output)
        }

        /// Writes the current board. To film a run, use [`run`](crate::run).
        pub fn save(&mut self, output: &Output) -> Result<()> {
            self.0.save(output)
        }
    };
}

impl Simulation {
    shared_methods!();

    /// Loads a copy of `board`. [`Self::engine`] tells which engine [`EngineKind::Auto`] is using. Notices are
    /// discarded, even of a GPU that fails; to receive them, [open](Self::open) the board as a source.
    pub fn new(board: &Board, engine: EngineKind) -> Result<Self> {
        let control = Control::default().engine(engine).on_notice(|_| ());
        let run =
            control.block_on(async |_| Run::start(&control.backend().await?, board, &[]).await)?;
        Ok(Self(Blocking { board: OpenBoard { run, context: Context::default() }, control }))
    }

    /// The rule, colour law and space.
    pub fn world(&self) -> World {
        self.0.board.run.world()
    }

    /// Gives a cell a colour, or empties it. Under a rule of several states, use [`Self::set_state`].
    pub fn set(&mut self, cell: Point, colour: Colour) -> Result<()> {
        self.0.ask(async |run| run.set(cell, colour).await)
    }

    /// The colour of a cell that is on the board. It is an error for its [state](Self::state) to be over 7.
    pub fn get(&mut self, cell: Point) -> Result<Colour> {
        self.state(cell)?.try_into()
    }

    /// Puts a cell in a state. It is an error for the world not to have that state.
    pub fn set_state(&mut self, cell: Point, state: State) -> Result<()> {
        self.0.ask(async |run| run.set(cell, state).await)
    }

    /// The state of a cell that is on the board.
    pub fn state(&mut self, cell: Point) -> Result<State> {
        self.0.ask(async |run| run.get(cell).await)
    }

    /// The populations and the bounding box, without copying the board.
    pub fn census(&mut self) -> Result<Census> {
        self.0.ask(async |run| run.census().await)
    }

    /// How many cells are in each state.
    pub fn states(&mut self) -> Result<crate::StateCounts> {
        self.0.ask(async |run| run.states().await)
    }

    /// A copy of the current board.
    pub fn board(&mut self) -> Result<Board> {
        self.0.ask(async |run| run.board().await)
    }

    /// The whole board if no side is open, or else the box around its live cells, or else one empty cell.
    pub fn frame(&mut self) -> Result<Rect> {
        let space = self.world().space;
        space.closed().map_or_else(|| Ok(space.frame(self.census()?.bounds)), Ok)
    }

    /// The cells of a region, row by row, in at most 16 GiB. Cells outside the board are empty.
    pub fn array(&mut self, encoding: Encoding, region: Rect) -> Result<Vec<u8>> {
        self.0.ask(async |run| {
            if encoding == Encoding::Rgb && run.world().layout().is_deep() {
                let rule = run.world().rule;
                return Err(Fault::input(format!(
                    "{rule} has over 8 states, which do not fit in red, green and blue"
                )));
            }
            let mut bytes = blank_array(encoding, &[region.width, region.height])?;
            if let Some(inside) = region.intersection(run.world().space.extent()) {
                region.check_within_limit()?;
                run.cells_in(inside).await?.fill_array(encoding, region, &mut bytes);
            }
            Ok(bytes)
        })
    }
}

impl VolumeSimulation {
    shared_methods!();

    /// The width, height and depth.
    pub fn size(&self) -> [u64; 3] {
        Extent::of(self.0.board.run.world().size).0
    }

    /// Gives a cell a colour, or empties it.
    pub fn set(&mut self, cell: [i64; 3], colour: Colour) -> Result<()> {
        self.0.ask(async |run| run.set(Point3(cell.into()), colour).await)
    }

    /// The colour of a cell that is on the board.
    pub fn get(&mut self, cell: [i64; 3]) -> Result<Colour> {
        self.0.ask(async |run| run.get(Point3(cell.into())).await)?.try_into()
    }

    /// How many cells are alive.
    pub fn population(&mut self) -> Result<Population> {
        self.0.ask(async |run| Ok(run.census().await?.flat.population))
    }

    /// The bounding box of the live cells, if there are any.
    pub fn bounds(&mut self) -> Result<Option<Cuboid>> {
        self.0.ask(async |run| Ok(run.census().await?.bounds(run.world().size)))
    }

    /// All the cells, row by row and then layer by layer.
    pub fn array(&mut self, encoding: Encoding) -> Result<Vec<u8>> {
        let size @ [width, height, depth] = self.size();
        let mut bytes = blank_array(encoding, &size)?;
        let cells = self.0.ask(async |run| run.snapshot().await)?.cells;
        let length = bytes.len() / depth as usize;
        let layer = Rect::new(Point::ORIGIN, Size::new(width, height));
        for (z, bytes) in (0..).zip(bytes.chunks_mut(length)) {
            cells.spread_layer(z, 0).fill_array(encoding, layer, bytes);
        }
        Ok(bytes)
    }
}

impl Source {
    /// Loads the source into an engine, whether it is flat or a volume. A scenario that is shown as a
    /// history opens as its flat board: only [`run`](crate::run) stacks the generations.
    pub fn open(&self, control: &Control) -> Result<Scene> {
        control.block_on(async |observer| {
            let (opened, backend) = control.open(self).await?;
            let control = control.clone();
            Ok(match opened {
                Opened::Flat(setup) => {
                    let board = OpenBoard::start(*setup, &backend, observer).await?;
                    Scene::Flat(Simulation(Blocking { board, control }))
                }
                Opened::Volume(setup) => {
                    let board = OpenBoard::start(*setup, &backend, observer).await?;
                    Scene::Volume(VolumeSimulation(Blocking { board, control }))
                }
            })
        })
    }

    /// Reads a flat board without loading an engine. Moves of later generations are left out.
    pub fn board(&self, control: &Control) -> Result<Board> {
        control.block_on(async |observer| {
            let setup = control.open_on_cpu(self).await?;
            observer.notices(setup.late_moves(0));
            Ok(setup.after_first_moves()?.0)
        })
    }
}
