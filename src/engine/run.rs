//! A running board or volume: an engine, and the moves still to be made.

use std::collections::VecDeque;

use super::auto::{Outlook, Race, Runner};
use super::lattice::laid_out;
use super::loaded::{Backup, Loaded};
use super::{Backend, Runnable};
use crate::fault::{Cause, Fault, Result};
use crate::host::yield_now;
use crate::model::StateCounts;
use crate::model::{
    Board, Colour, Densities, Move, Pattern, Point, Rect, Space, State, View, World,
};

/// Nothing here blocks, so a front end may poll its futures or [`Wait`](crate::device::Wait) for them.
pub struct Run<L: Runnable = Board> {
    race: Race<Loaded<L>>,
    /// Sorted by generation.
    moves: VecDeque<Move<L::Cell>>,
    /// The generation at which a GPU failed. The next engine replays to there before it answers anything, so callers
    /// never see the generation go back.
    replay_to: u64,
}

impl<L: Runnable> Run<L> {
    /// `moves` must be on the board, and none may be earlier than the board's generation.
    pub async fn start(backend: &Backend, board: &L, moves: &[Move<L::Cell>]) -> Result<Self> {
        let race = match backend {
            Backend::Auto(auto) => auto.race(board).await?,
            named => Race::alone(Loaded::new(named.clone(), board).await?),
        };
        let mut moves = moves.to_vec();
        moves.sort_by_key(|planned| planned.generation);
        let mut run = Self { race, moves: moves.into(), replay_to: 0 };
        run.with_recovery(async |run| run.make_due_moves().await).await?;
        Ok(run)
    }

    #[cfg(test)]
    pub fn of_engine(engine: Box<dyn super::Engine<L>>, backend: Backend, world: L::World) -> Self {
        let race = Race::alone(Loaded { engine, backend, world, backup: None });
        Self { race, moves: VecDeque::new(), replay_to: 0 }
    }

    /// The back end that is running, which is never `Auto`.
    pub fn backend(&self) -> &Backend {
        &self.race.leader().backend
    }

    pub fn world(&self) -> L::World {
        self.race.leader().world
    }

    pub fn generation(&self) -> u64 {
        self.reached().max(self.replay_to)
    }

    /// The moves still to be made.
    pub fn moves(&self) -> Vec<Move<L::Cell>> {
        self.moves.iter().copied().collect()
    }

    /// Tells `auto` how much work is to come.
    pub fn expect(&mut self, outlook: Outlook) {
        self.race.outlook = outlook;
    }

    /// Does a few milliseconds of work towards generation `goal`, if that is in the future.
    pub async fn advance(&mut self, goal: u64) -> Result<()> {
        yield_now().await;
        self.with_recovery(async |run| run.proceed(goal).await).await
    }

    pub async fn run_to(&mut self, goal: u64) -> Result<()> {
        while self.generation() < goal {
            self.advance(goal).await?;
        }
        Ok(())
    }

    pub async fn step(&mut self, generations: u64) -> Result<()> {
        self.run_to(generation_after(self.generation(), generations)?).await
    }

    pub async fn get(&mut self, cell: L::Cell) -> Result<State> {
        let place = L::locate(self.world(), cell)?;
        Ok(self.cells_near(&Pattern::from_iter([(place, Colour::WHITE)])).await?.state(place))
    }

    /// Gives a cell a colour or a state, or empties it.
    pub async fn set(&mut self, cell: L::Cell, state: impl Into<State>) -> Result<()> {
        let made = [Move { generation: self.generation(), cell, state: state.into() }];
        self.after_replay(async |run| run.make_moves(&made).await).await
    }

    /// See [`Engine::flip`](super::Engine::flip). A flip cannot be replayed as a move, so this drops the backup, and
    /// the caller must keep a history.
    #[cfg(any(test, feature = "window"))]
    pub async fn flip(&mut self, flips: &Pattern) -> Result<()> {
        self.after_replay(async |_| Ok(())).await?;
        let leader = self.race.edit();
        leader.backup = None;
        leader.engine.flip(flips).await
    }

    pub async fn census(&mut self) -> Result<L::Census> {
        self.ask(async |leader| leader.engine.census().await).await
    }

    /// The keys of the tiles that may hold life, in reading order.
    pub async fn live_tiles(&mut self) -> Result<Vec<Point>> {
        self.tiles_in(L::space(self.world()).extent()).await
    }

    pub async fn cells(&mut self, tiles: &[Point]) -> Result<Pattern> {
        yield_now().await;
        self.ask(async |leader| leader.engine.cells(tiles).await).await
    }

    pub async fn all_cells(&mut self) -> Result<Pattern> {
        let tiles = self.live_tiles().await?;
        self.cells(&tiles).await
    }

    /// The cells of every tile that `pattern` touches.
    pub async fn cells_near(&mut self, pattern: &Pattern) -> Result<Pattern> {
        self.cells(&L::tiles_of(self.world(), pattern)).await
    }

    /// A copy of the board. HashLife's stays a tree.
    pub async fn snapshot(&mut self) -> Result<L> {
        self.ask(async |leader| leader.snapshot().await).await
    }

    /// The most memory that a snapshot could take, or 0 under HashLife, where that is unknown.
    #[cfg(feature = "window")]
    pub async fn bytes(&mut self) -> Result<usize> {
        if let Backend::HashLife(_) = self.backend() {
            return Ok(0);
        }
        Ok(self.ask(async |leader| leader.engine.bytes().await).await? as usize)
    }

    pub async fn image(&mut self, request: &L::ImageRequest) -> Result<L::Image> {
        self.ask(async |leader| leader.engine.image(request).await).await
    }

    async fn tiles_in(&mut self, region: Rect) -> Result<Vec<Point>> {
        self.ask(async |leader| leader.engine.live_tiles(region).await).await
    }

    async fn ask<T>(&mut self, question: impl AsyncFn(&mut Loaded<L>) -> Result<T>) -> Result<T> {
        self.after_replay(async |run| run.race.ask(&question).await).await
    }

    async fn after_replay<T>(&mut self, work: impl AsyncFn(&mut Self) -> Result<T>) -> Result<T> {
        self.with_recovery(async |run| {
            while run.reached() < run.replay_to || run.due_moves() > 0 {
                run.proceed(run.replay_to).await?;
            }
            work(run).await
        })
        .await
    }

    /// Does `work` again from the backup, if there is one and the GPU fails.
    async fn with_recovery<T>(&mut self, work: impl AsyncFn(&mut Self) -> Result<T>) -> Result<T> {
        loop {
            match work(self).await {
                Err(fault) if fault.cause == Cause::GpuFailed => self.restore(fault).await?,
                done => return done,
            }
        }
    }

    fn reached(&self) -> u64 {
        self.race.leader().generation()
    }

    fn due_moves(&self) -> usize {
        self.moves.partition_point(|next| next.generation <= self.reached())
    }

    // These two futures are boxed, or every future that awaits them would hold them inline.

    fn proceed(&mut self, goal: u64) -> Boxed<'_> {
        Box::pin(async move {
            let stop = self.moves.front().map_or(goal, |next| next.generation.min(goal));
            if self.reached() < stop {
                self.race.advance(stop).await?;
            }
            self.make_due_moves().await?;
            self.race.leader_mut().renew_backup().await
        })
    }

    fn restore(&mut self, fault: Fault) -> Boxed<'_> {
        Box::pin(async move {
            let backup = self.race.leader_mut().backup.take();
            let (Some(Backup { board, moves, .. }), Some(auto)) = (backup, self.race.context())
            else {
                return Err(fault);
            };
            auto.go_on_without_gpu(&fault);
            let race = auto.race(&board).await?;
            let outlook = self.race.outlook;
            self.replay_to = self.generation();
            self.race = race;
            self.expect(outlook);
            self.moves = moves.into_iter().chain(self.moves.drain(..)).collect();
            Ok(())
        })
    }

    async fn make_due_moves(&mut self) -> Result<()> {
        let due: Vec<Move<L::Cell>> = self.moves.range(..self.due_moves()).copied().collect();
        if !due.is_empty() {
            self.make_moves(&due).await?;
            self.moves.drain(..due.len());
        }
        Ok(())
    }

    /// Makes moves. Under `auto`, an engine that has no room for them hands the board to another.
    async fn make_moves(&mut self, moves: &[Move<L::Cell>]) -> Result<()> {
        match self.make_on_leader(moves).await {
            Err(full) if full.cause == Cause::Full => {
                Box::pin(self.race.replace(self.backend().kind(), full)).await?;
                self.make_on_leader(moves).await
            }
            done => done,
        }
    }

    async fn make_on_leader(&mut self, moves: &[Move<L::Cell>]) -> Result<()> {
        let Loaded { engine, world, backup, .. } = self.race.edit();
        let places = moves
            .iter()
            .map(|made| L::check_state(*world, made.state).and(L::locate(*world, made.cell)));
        let places: Vec<Point> = places.collect::<Result<_>>()?;
        let mut flips: Pattern = places.iter().map(|&place| (place, Colour::WHITE)).collect();
        let before = engine.cells(&L::tiles_of(*world, &flips)).await?;
        for (place, made) in places.into_iter().zip(moves) {
            flips.set_state(place, before.state(place) ^ made.state);
        }
        engine.flip(&flips).await?;
        backup.iter_mut().for_each(|backup| backup.moves.extend(moves));
        Ok(())
    }
}

type Boxed<'a> = std::pin::Pin<Box<dyn Future<Output = Result<()>> + 'a>>;

impl Run {
    /// A copy of the board, with any tree expanded into cells.
    pub async fn board(&mut self) -> Result<Board> {
        self.ask(async |leader| laid_out(&mut *leader.engine, leader.world).await).await
    }

    pub async fn states(&mut self) -> Result<StateCounts> {
        self.ask(async |leader| leader.engine.states(leader.world).await).await
    }

    /// The coverage of a view, on the host.
    pub async fn densities(&mut self, view: &View) -> Result<Densities> {
        yield_now().await;
        self.ask(async |leader| leader.engine.image(view).await?.into_densities().await).await
    }

    pub async fn cells_in(&mut self, region: Rect) -> Result<Pattern> {
        let tiles = self.tiles_in(region).await?;
        let mut cells = self.cells(&tiles).await?;
        cells.crop(region);
        Ok(cells)
    }
}

pub fn generation_after(first: u64, generations: u64) -> Result<u64> {
    first.checked_add(generations).ok_or_else(|| {
        Fault::input(format!("{generations} more generations would pass the limit of 2⁶⁴ − 1"))
    })
}

/// Steps `cells`, which are at generation `from`, on an infinite board.
pub async fn advanced(
    cells: Pattern,
    world: World,
    from: u64,
    generations: u64,
) -> Result<Pattern> {
    let alone = Board::of(World { space: Space::INFINITE, ..world }, cells)?;
    // A rule can depend only on the generation's parity.
    let mut run =
        Run::start(&Backend::cpu(), &Board { generation: from % 2, ..alone }, &[]).await?;
    run.step(generations).await?;
    run.all_cells().await
}
