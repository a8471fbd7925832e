//! A board in an engine, which can be copied out of it and into another.

use std::borrow::Cow;
use std::time::Duration;

use super::auto::{Auto, Runner};
use super::{Backend, Engine, EngineKind, Lattice};
use crate::fault::{Fault, Result};
use crate::host::Instant;
use crate::model::Move;

/// Seconds to move a board, for each of its bytes and for each of its live cells.
const MOVING_A_BYTE: f64 = 1.6e-9;
const MOVING_A_CELL: f64 = 1e-9;

/// Backups are at least this far apart, and take at most a fiftieth of the time.
const BACKUP_INTERVAL: Duration = Duration::from_secs(20);
const RUNNING_TO_BACKING_UP: u32 = 50;

/// The CPU engine could not take over a board of more bytes than this.
const LARGEST_BACKUP: f64 = (3_u64 << 30) as f64;

pub struct Loaded<L: Lattice> {
    pub engine: Box<dyn Engine<L>>,
    pub backend: Backend,
    pub world: L::World,
    pub backup: Option<Backup<L>>,
}

/// The last board that is known to be good, for `auto` to go on from if the GPU fails.
pub struct Backup<L: Lattice> {
    pub board: L,
    /// Those that have been made since.
    pub moves: Vec<Move<L::Cell>>,
    renewal: Instant,
}

impl<L: Lattice> Backup<L> {
    pub fn new(board: L) -> Self {
        Self { board, moves: Vec::new(), renewal: Instant::now() + BACKUP_INTERVAL }
    }
}

impl<L: Lattice> Loaded<L> {
    pub async fn new(backend: Backend, board: &L) -> Result<Self> {
        let engine = board.load(&backend).await?;
        Ok(Self { engine, backend, world: board.world(), backup: None })
    }

    pub async fn snapshot(&mut self) -> Result<L> {
        self.engine.snapshot(self.world).await
    }

    pub async fn renew_backup(&mut self) -> Result<()> {
        let began = Instant::now();
        let Some(backup) = self.backup.as_mut().filter(|backup| began >= backup.renewal) else {
            return Ok(());
        };
        if self.engine.bytes().await? <= LARGEST_BACKUP {
            *backup = Backup::new(self.engine.snapshot(self.world).await?);
        }
        backup.renewal = began + BACKUP_INTERVAL.max(began.elapsed() * RUNNING_TO_BACKING_UP);
        Ok(())
    }
}

impl<L: Lattice> Runner for Loaded<L> {
    type Field = Auto;

    fn now(auto: &Auto) -> f64 {
        auto.now()
    }

    fn excuse(auto: &Auto, kind: EngineKind, fault: Fault) -> Result<()> {
        auto.excuse(kind, fault)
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

    async fn moving_time(&mut self) -> Result<f64> {
        let cells = L::flattened(self.engine.census().await?).population.any as f64;
        Ok(self.engine.bytes().await? * MOVING_A_BYTE + cells * MOVING_A_CELL)
    }

    async fn copied_to(&mut self, kind: EngineKind, auto: &Auto) -> Result<Option<Self>> {
        let Some(backend) = auto.backend(kind).await? else { return Ok(None) };
        auto.load(backend, Cow::Owned(self.snapshot().await?)).await.map(Some)
    }
}
