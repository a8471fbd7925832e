//! A board in an engine, its backup, and its move to another engine.

use std::borrow::Cow;
use std::time::Duration;

use super::auto::{Auto, Race, Runner};
use super::hashlife::HashLife;
use super::{Backend, Engine, EngineKind, Runnable};
use crate::fault::{Cause, Fault, Result};
use crate::host::Instant;
use crate::model::Move;

/// Seconds to move a board, for each of its bytes and for each of its live cells.
const SECONDS_PER_BYTE: f64 = 1.6e-9;
const SECONDS_PER_CELL: f64 = 1e-9;

/// Backups are at least this far apart, and take at most a fiftieth of the time.
const BACKUP_INTERVAL: Duration = Duration::from_secs(20);
const RUN_TIME_PER_BACKUP: u32 = 50;

/// The CPU engine could not take over a board of more bytes than this.
const LARGEST_BACKUP: f64 = (3_u64 << 30) as f64;

pub struct Loaded<L: Runnable> {
    pub engine: Box<dyn Engine<L>>,
    pub backend: Backend,
    pub world: L::World,
    pub backup: Option<Backup<L>>,
}

/// The last board that is known to be good, for `auto` to go on from if the GPU fails.
pub struct Backup<L: Runnable> {
    pub board: L,
    /// The moves made since `board` was copied.
    pub moves: Vec<Move<L::Cell>>,
    due: Instant,
}

impl<L: Runnable> Backup<L> {
    pub fn new(board: L) -> Self {
        Self { board, moves: Vec::new(), due: Instant::now() + BACKUP_INTERVAL }
    }
}

impl<L: Runnable> Loaded<L> {
    pub async fn new(backend: Backend, board: &L) -> Result<Self> {
        let engine = board.load(&backend).await?;
        Ok(Self { engine, backend, world: board.world(), backup: None })
    }

    pub async fn snapshot(&mut self) -> Result<L> {
        self.engine.snapshot(self.world).await
    }

    pub async fn renew_backup(&mut self) -> Result<()> {
        let began = Instant::now();
        let Some(backup) = self.backup.as_mut().filter(|backup| began >= backup.due) else {
            return Ok(());
        };
        if self.engine.bytes().await? <= LARGEST_BACKUP {
            *backup = Backup::new(self.engine.snapshot(self.world).await?);
        }
        backup.due = began + BACKUP_INTERVAL.max(began.elapsed() * RUN_TIME_PER_BACKUP);
        Ok(())
    }
}

impl<L: Runnable> Runner for Loaded<L> {
    type Context = Auto;

    fn now(auto: &Auto) -> f64 {
        auto.now()
    }

    fn fall_back_or_fail(auto: &Auto, kind: EngineKind, fault: Fault) -> Result<()> {
        auto.fall_back_or_fail(kind, fault)
    }

    fn kind(&self) -> EngineKind {
        self.backend.kind()
    }

    fn generation(&self) -> u64 {
        self.engine.generation()
    }

    fn setup_time(&self) -> f64 {
        self.backend.setup_time().as_secs_f64()
    }

    async fn advance(&mut self, goal: u64) -> Result<()> {
        self.engine.advance(goal).await
    }

    async fn finish(&mut self) -> Result<()> {
        self.backend.finish().await
    }

    async fn moving_time(&mut self, limit: f64) -> Result<f64> {
        if self.engine.is_surely_over(limit / SECONDS_PER_BYTE) {
            return Ok(limit);
        }
        let cells = L::flattened(self.engine.census().await?).population.any as f64;
        Ok(self.engine.bytes().await? * SECONDS_PER_BYTE + cells * SECONDS_PER_CELL)
    }

    async fn copied_to(&mut self, kind: EngineKind, auto: &Auto) -> Result<Option<Self>> {
        let Some(backend) = auto.backend(kind).await? else { return Ok(None) };
        auto.load(backend, Cow::Owned(self.snapshot().await?)).await.map(Some)
    }
}

impl Auto {
    /// None for a GPU if there is no suitable adapter.
    pub async fn backend(&self, kind: EngineKind) -> Result<Option<Backend>> {
        match kind {
            EngineKind::Gpu => Ok(self.gpu().await?.map(|(gpu, shape)| Backend::Gpu(gpu, shape))),
            _ => Backend::choose(kind, &self.adapters).await.map(Some),
        }
    }

    /// A board that goes to a GPU is backed up, except in a window, which has its own history.
    pub async fn load<L: Runnable>(
        &self,
        backend: Backend,
        board: Cow<'_, L>,
    ) -> Result<Loaded<L>> {
        let loaded = Loaded::new(backend, &*board).await?;
        let is_at_risk = loaded.backend.gpu().is_some() && self.adapters.opened.is_none();
        Ok(Loaded { backup: is_at_risk.then(|| Backup::new(board.into_owned())), ..loaded })
    }

    /// Loads the board into the first of `kinds` that has room.
    pub(super) async fn load_first<L: Runnable>(
        &self,
        kinds: &[EngineKind],
        board: &L,
    ) -> Result<Loaded<L>> {
        let mut refusal = None;
        for &kind in kinds {
            let Some(backend) = self.backend(kind).await? else { continue };
            match self.load(backend, Cow::Borrowed(board)).await {
                Err(full) if full.cause == Cause::Full => _ = refusal.get_or_insert(full),
                Err(fault) if matches!(fault.cause, Cause::NoGpu | Cause::GpuFailed) => {
                    self.go_on_without_gpu(&fault);
                    return Loaded::new(Backend::cpu(), board).await;
                }
                loaded => return loaded,
            }
        }
        Err(refusal.unwrap_or_else(|| Fault::no_gpu("there is no engine that can run this")))
    }

    /// Starts a race among the engines that could run a board.
    pub async fn race<L: Runnable>(&self, board: &L) -> Result<Race<Loaded<L>>> {
        let kinds = board.kinds(self);
        // A bad setting is reported here, or it would later be mistaken for a refusal of the board.
        if kinds.contains(&EngineKind::HashLife) {
            HashLife::budget()?;
        }
        if self.steppers() == [EngineKind::Gpu] {
            self.backend(EngineKind::Gpu).await?;
        }
        let mut race = Race::among(&kinds, self.clone(), self.load_first(&kinds, board).await?);
        race.outlook = self.outlook;
        Ok(race)
    }
}
