//! HashLife: a quadtree that remembers what each square becomes, so that a regular pattern can jump
//! by trillions of generations. It is for infinite boards.

mod base;
mod bundle;
mod count;
mod garbage;
mod glider_edits;
mod jump;
mod leaf;
mod pages;
mod root;
mod scratch;
mod small_leaf;
mod store;
mod streams;
mod survey;
mod table;
#[cfg(test)]
mod tests;

use async_trait::async_trait;
use fearless_simd::Level;
use rustc_hash::FxHashSet;

use self::base::Base;
use self::bundle::{Bundling, Separated};
use self::count::Counts;
use self::garbage::Survivors;
use self::jump::{Jump, Worker};
use self::root::{BLOCK_LEVEL, Planes, Root};
use self::store::{NO_CLAIMS, Store};
use self::streams::Streams;
use self::table::Id;
use super::thread_count::ThreadCount;
use super::tiles::{Grid, TILE_SIDE, Tile, in_reading_order};
use super::{Coverage, Engine, out_of_range};
use crate::engine::support::Support;
use crate::fault::{Fault, Result};
use crate::model::{
    BinGrid, Block, Board, Census, Layout, Pattern, Point, Quadtree, Rect, Rule, StateCounts, View,
    World,
};
use crate::{host, words};

/// The budget on a machine that has a few times this much memory, or does not say how much it has.
const USUAL_BUDGET: usize = 2 << 30;

/// The squares that a thread computes in one call, which takes a few milliseconds.
const FUEL: u32 = 1 << 14;

/// Jumps stay on one thread until one uses up the fuel divided by this, and go back when one takes less. Such a short
/// jump is slower when it is shared.
const FUEL_SHARE_ALONE: u32 = 8;

/// So is one whose batches have fewer squares than this in the mean, as when only one cell moves.
const SMALLEST_SHARED_BATCH: u32 = 5;

/// A root in a store of more bytes than this may take seconds to count. So its jump does not end until it has been
/// counted, `COUNTING_FUEL` squares a call, and a run that is stopped can report at once.
const LARGE_STORE: usize = 128 << 20;
const COUNTING_FUEL: u64 = 1 << 15;

/// Up to this many live tiles, it is quicker to visit each than to count them all by their kinds.
const MOST_TILES_VISITED: u64 = 1 << 16;

/// Jumps start this short and grow, so that a pattern which does not compress still shows progress.
const FIRST_JUMP: u64 = 1 << 4;
const LONGEST_JUMP: u64 = 1 << 59;

/// A short jump visits nearly every square. A pattern that comes as a tree may have very many, and probably compresses.
const FIRST_JUMP_OF_A_TREE: u64 = 1 << 10;

/// The form in which the board is stepped.
enum Form {
    Plain,
    Bundled,
    /// Without its streams.
    Lifted(Streams),
}

pub struct HashLife {
    store: Store,
    counts: Counts,
    /// The board, in its `form`.
    stepped: Root,
    form: Form,
    /// The same in its plain form, if that has been made.
    root: Option<Root>,
    layout: Layout,
    bundling: Bundling,
    vectors: Level,
    separated: Separated,
    /// When it has `travelled` so far, the tree is searched for streams. `None` except under Conway's rule in separate planes.
    next_survey: Option<u64>,
    /// The grid of tiles for `live_tiles` and `cells`.
    grid: Grid,
    generation: u64,
    budget: usize,
    fuel: u32,
    /// The longest jump to try, a power of two.
    longest: u64,
    /// The generations since loading. Jumps end at multiples of their length, to meet the same
    /// squares that earlier ones did.
    travelled: u64,
    /// The start of a jump that is under way, with room to grow around it.
    under_way: Option<Root>,
    /// Whether jumps have enough work to share among threads.
    is_shared: bool,
    /// Whether the jump under way is finished but for its census.
    is_counting: bool,
    /// One for each thread.
    workers: Vec<Worker>,
    threads: ThreadCount,
}

impl HashLife {
    /// The bytes that HashLife may use: about a third of the memory, or what `LIFEPLUS_HASHLIFE_MIB` says. Collecting
    /// garbage may take as much again.
    pub fn budget() -> Result<usize> {
        const NAME: &str = "LIFEPLUS_HASHLIFE_MIB";
        let usual = match host::installed_memory() {
            Some(all) => (all / 3).max(USUAL_BUDGET.min(all / 2)),
            None => host::share_of_memory(6, USUAL_BUDGET),
        };
        let Some(given) = std::env::var_os(NAME) else { return Ok(usual) };
        match given.to_str().and_then(|text| text.parse::<usize>().ok()) {
            Some(mebibytes @ 1..=65_536) => Ok(mebibytes.saturating_mul(1 << 20)),
            _ => Err(Fault::input(format!("{NAME} must be from 1 to 65536"))),
        }
    }

    pub const SUPPORT: Support =
        Support { wide_rules: false, sides: false, alternating_rules: false, volumes: false };

    pub fn new(board: &Board, budget: usize) -> Result<Self> {
        let mut store = Store::default();
        let mut root = Root::of_pattern(&mut store, &board.pattern)?;
        if let Some(tree) = &board.tree {
            root = Root::of(&mut store, tree).merged(&mut store, root, |a, b| a | b);
        }
        let logic = board.world.rule.logic(board.world.law);
        let bundling = Bundling::of(&logic, board.world.layout());
        let fuel = if let Bundling::Small(_) = bundling { FUEL } else { FUEL / logic.weight() };
        Ok(Self {
            store,
            counts: Counts::new(None),
            stepped: root,
            form: Form::Plain,
            root: Some(root),
            layout: board.world.layout(),
            next_survey: (board.world.rule == Rule::CONWAY && bundling.height() == 0).then_some(0),
            bundling,
            vectors: Level::new(),
            separated: Separated::default(),
            grid: Grid::new(board.world.space),
            generation: board.generation,
            budget,
            fuel,
            longest: if board.tree.is_some() { FIRST_JUMP_OF_A_TREE } else { FIRST_JUMP },
            travelled: 0,
            under_way: None,
            is_shared: false,
            is_counting: false,
            workers: (0..rayon::current_num_threads()).map(|_| Worker::default()).collect(),
            threads: ThreadCount::up_to(rayon::current_num_threads()),
        })
    }

    /// The board as it is now. It is made from its stepped form only when it is asked about.
    fn root(&mut self) -> Root {
        let root = self.root.unwrap_or_else(|| match &self.form {
            Form::Lifted(streams) => streams.restored(&mut self.store, self.stepped),
            Form::Plain | Form::Bundled => self.unbundled(self.stepped),
        });
        *self.root.insert(root)
    }

    fn set_plain(&mut self, root: Root) {
        (self.stepped, self.form, self.root) = (root, Form::Plain, Some(root));
    }

    fn is_lifted(&self) -> bool {
        matches!(self.form, Form::Lifted(_))
    }

    fn unbundled(&mut self, stepped: Root) -> Root {
        match self.form {
            Form::Bundled => self.bundling.unbundled(&mut self.store, stepped, &mut self.separated),
            Form::Plain | Form::Lifted(_) => stepped,
        }
    }

    /// Puts the board in the form for the next jump of a `run` of so many generations, and returns that jump's length.
    fn prepare(&mut self, run: u64) -> Result<u64> {
        match self.form {
            Form::Plain if self.bundling.height() > 0 => {
                let bundled = self.bundling.bundled(&mut self.store, self.stepped, self.budget);
                self.stepped = bundled.ok_or_else(|| self.out_of_room())?;
                self.form = Form::Bundled;
            }
            Form::Plain if self.next_survey.is_some_and(|due| due <= self.travelled) => {
                if let Some((streams, rest)) = Streams::lifted(&mut self.store, self.stepped, run) {
                    (self.stepped, self.form) = (rest, Form::Lifted(streams));
                }
                self.next_survey = Some(self.travelled.saturating_mul(4).max(FIRST_JUMP_OF_A_TREE));
            }
            _ => {}
        }
        let travelled = self.travelled;
        let within =
            |longest: u64| if run <= longest { run } else { longest - travelled % longest };
        let Form::Lifted(streams) = &mut self.form else { return Ok(within(self.longest)) };
        let jump = within(self.longest.min(streams.longest_jump()));
        if let Some(rest) = streams.readied(&mut self.store, self.stepped, jump, run) {
            self.stepped = rest;
        } else {
            let root = self.root();
            self.set_plain(root);
        }
        Ok(jump)
    }

    /// The root after `generations`, in the form in which it is stepped. `None` if the fuel runs out or a table fills.
    fn jump(&mut self, generations: u64) -> Option<Root> {
        let (bundling, root) = (&self.bundling, self.stepped);
        // The result is the middle half, so life starts in the middle quarter, with room to grow.
        let long_enough = generations.next_power_of_two().ilog2() + 3 + bundling.height();
        let level = (root.level + 2).max(long_enough);
        let start = root.padded_to(&mut self.store, level);
        let is_new = self.under_way.replace(start).is_none();
        let base = Base { bundling, vectors: self.vectors };
        let jump = Jump::new(&mut self.store, start, base, generations);
        let fuel_alone = self.fuel.div_ceil(FUEL_SHARE_ALONE);
        let mut planes = None;
        if !self.is_shared {
            planes = jump.run(&mut self.workers[..1], fuel_alone);
            let Worker { fuel, batches, .. } = self.workers[0];
            self.is_shared = fuel == 0 && batches * SMALLEST_SHARED_BATCH <= fuel_alone;
        }
        if self.is_shared && planes.is_none() {
            // Two threads may step the same square, but each new one is made only once, so those measure the progress.
            let (began, before) = (host::Instant::now(), jump.store.squares());
            planes = jump.run(&mut self.workers[..self.threads.get()], self.fuel);
            let made = jump.store.squares() - before;
            self.threads.record(made as f64, began.elapsed().as_secs_f64());
            self.is_shared = !is_new || planes.is_none() || made >= fuel_alone as usize;
        }
        let planes = planes?;
        // The quarters of a root that is to be trimmed must be above its bundles.
        Some(
            Root { planes, level: level - 1 }
                .trimmed(&mut self.store, bundling.height().saturating_sub(1)),
        )
    }

    fn make_room(&mut self) -> Result<()> {
        // A sweep would restart a count that is under way.
        let counts = if self.is_counting { 0 } else { self.counts.bytes() };
        let separated = self.separated.capacity() * size_of::<(Id, u32, Planes)>();
        if self.store.bytes() + counts + separated <= self.budget && self.store.grow() {
            return Ok(());
        }
        if self.collect_garbage(self.budget / 2, self.budget / 4 * 3) && self.store.grow() {
            return Ok(());
        }
        Err(self.out_of_room())
    }

    fn out_of_room(&self) -> Fault {
        Fault::full(format!(
            "at generation {} the pattern does not compress into HashLife's {}",
            words::grouped(self.generation),
            words::memory(self.budget as u128),
        ))
        .advise("; use [engine=gpu|engine=cpu]")
        .followed_by(if host::IS_PAGE { "" } else { ", or raise LIFEPLUS_HASHLIFE_MIB" })
    }

    /// Keeps the results if the store would then take at most `with_results` bytes. Returns false, and frees nothing,
    /// if even without them it would take more than `at_most`.
    fn collect_garbage(&mut self, with_results: usize, at_most: usize) -> bool {
        let census = self.root.and_then(|root| self.counts.known_census(root));
        let roots_in_use =
            self.root.iter_mut().chain(&mut self.under_way).chain([&mut self.stepped]);
        let mut roots: Vec<(&mut Id, u32)> = roots_in_use
            .flat_map(|Root { planes, level }| planes.iter_mut().map(|id| (id, *level)))
            .collect();
        for Worker { claims, unfinished, .. } in &mut self.workers {
            *claims = NO_CLAIMS;
            roots.extend(unfinished.iter_mut().map(|(id, level)| (id, *level)));
        }
        let fitting =
            [(true, with_results), (false, at_most)].into_iter().find_map(|(keep, bytes)| {
                Some(Survivors::of(&self.store, &roots, keep)).filter(|kept| kept.bytes() <= bytes)
            });
        let Some(survivors) = fitting else { return false };
        survivors.sweep(&mut self.store, &mut roots);
        self.separated = Separated::default();
        self.counts = Counts::new(self.root.zip(census));
        true
    }

    fn is_in_range(&self, root: Root) -> bool {
        let is_within = || count::bounds(&self.store, root).is_none_or(Rect::is_within_limit);
        root.level < Quadtree::HIGHEST_LEVEL || root.level == Quadtree::HIGHEST_LEVEL && is_within()
    }
}

#[async_trait(?Send)]
impl Engine for HashLife {
    fn generation(&self) -> u64 {
        self.generation
    }

    async fn advance(&mut self, goal: u64) -> Result<()> {
        self.make_room()?;
        let generations = self.prepare(goal - self.generation)?;
        if let Some(result) = self.jump(generations) {
            let is_large = self.store.bytes() > LARGE_STORE;
            if !is_large && result.level < Quadtree::HIGHEST_LEVEL {
                self.root = None;
            } else {
                let root = self.unbundled(result);
                if !self.is_in_range(root) {
                    return Err(out_of_range(self.generation));
                }
                self.is_counting = is_large
                    && self.counts.census_within(&self.store, root, COUNTING_FUEL).is_none();
                if self.is_counting {
                    return Ok(());
                }
                self.root = (!self.is_lifted()).then_some(root);
            }
            (self.stepped, self.under_way) = (result, None);
            if let Form::Lifted(streams) = &mut self.form {
                streams.fly(generations);
            }
            self.generation += generations;
            self.travelled += generations;
            let doubled = 2 * generations.next_power_of_two();
            self.longest = self.longest.max(doubled).min(LONGEST_JUMP);
        }
        Ok(())
    }

    async fn flip(&mut self, flips: &Pattern) -> Result<()> {
        let flips = Root::of_pattern(&mut self.store, flips)?;
        if self.is_lifted() {
            self.next_survey = Some(self.travelled);
        }
        let flipped = self.root().merged(&mut self.store, flips, |cells, flips| cells ^ flips);
        self.set_plain(flipped);
        Ok(())
    }

    async fn census(&mut self) -> Result<Census> {
        let root = self.root();
        Ok(self.counts.census(&self.store, root))
    }

    async fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>> {
        let grid = self.grid;
        let mut keys = FxHashSet::default();
        let mut blocks = 0;
        self.root().visit(&self.store, within, BLOCK_LEVEL, &mut |corner, planes| {
            blocks += 1;
            if blocks > Pattern::BLOCK_LIMIT {
                return Err(Fault::limit(
                    "there are too many cells to list one by one; save a picture or a .mc file",
                ));
            }
            let life = root::block(&self.store, planes).bounds().map(|life| life.shifted(corner));
            keys.extend(life.into_iter().flat_map(|life| grid.keys_under(life).points()));
            Ok(())
        })?;
        Ok(in_reading_order(keys))
    }

    async fn bytes(&mut self) -> Result<f64> {
        let root = self.root();
        let tiles =
            self.counts.moments(&mut self.store, root, self.layout, TILE_SIDE.ilog2()).squares();
        // A state is counted in each of the three planes that it is drawn in.
        let tiles = if self.layout.has_colours() { tiles } else { tiles / 3.0 };
        Ok(tiles * Tile::bytes(self.layout) as f64)
    }

    fn is_surely_over(&mut self, bytes: f64) -> bool {
        let height = if let Form::Bundled = self.form { self.bundling.height() } else { 0 };
        let (root, level) = (self.stepped, TILE_SIDE.ilog2() + height);
        let tiles = (bytes / Tile::bytes(self.layout) as f64) as u64;
        tiles <= MOST_TILES_VISITED && root.has_more_squares(&self.store, level, tiles)
    }

    async fn cells(&mut self, tiles: &[Point]) -> Result<Pattern> {
        let (root, mut pattern) = (self.root(), Pattern::default());
        for tile in tiles.iter().map(|&key| self.grid.cells(key)) {
            root.visit(&self.store, tile, BLOCK_LEVEL, &mut |corner, planes| {
                let mut block = root::block(&self.store, planes);
                let kept = Rect::new(corner, Block::SIZE).intersection(tile).unwrap_or(tile);
                block.crop(kept.shifted(Point::ORIGIN - corner));
                pattern.superpose_block(corner, &block);
                Ok::<(), Fault>(())
            })?;
        }
        Ok(pattern)
    }

    async fn states(&mut self, _: World) -> Result<StateCounts> {
        let root = self.root();
        Ok(count::states(&self.store, root, self.layout))
    }

    async fn snapshot(&mut self, world: World) -> Result<Board> {
        let tree = Some(self.root().to_tree(&self.store)?.into());
        Ok(Board { world, pattern: Pattern::default(), tree, generation: self.generation })
    }

    async fn image(&mut self, view: &View) -> Result<Coverage> {
        let life = self.census().await?.bounds;
        let bins = BinGrid::under(view, self.grid.anchor(), life, Coverage::LONGEST_SIDE);
        // The root is astride the centre, so bins can be no larger than its quarters.
        let root = self.root().padded_to(&mut self.store, bins.level + 1);
        self.counts.densities(&mut self.store, root, self.layout, view, bins).map(Coverage::Host)
    }
}
