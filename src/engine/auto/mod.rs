//! `auto`: the engines that it can choose from, and the one that it starts on. The choosing is a
//! [`Race`].

mod meter;
mod race;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

use parking_lot::Mutex;
pub use race::{Outlook, Race, Runner};

use super::hashlife::HashLife;
use super::loaded::{Backup, Loaded};
use super::tiles::Grid;
use super::{Backend, EngineKind, Lattice};
use crate::device::{AdapterChoice, Gpu};
use crate::fault::{Cause, Fault, Result};
use crate::host::Instant;
use crate::model::Board;

/// Life in more tiles than this, if it hardly fills them, is not first laid out in tiles.
const MANY_TILES: usize = 4096;

/// Nor is a board that has so many generations to go, which no tile engine makes one by one.
const VAST_RUN: u64 = 1 << 32;

/// A window's software adapter cannot keep the pace on a board of so many cells, and would take
/// seconds over compiling kernels to show that.
const HUGE_BOARD: u128 = 4096 * 4096;

/// A GPU that has failed so many times is not opened again.
const MOST_FAILURES: u32 = 3;

#[derive(Clone)]
pub struct Auto {
    adapters: AdapterChoice,
    gpu: Arc<Mutex<GpuRecord>>,
    epoch: Instant,
    pub outlook: Outlook,
}

#[derive(Default)]
struct GpuRecord {
    /// It is looked for only when it is first needed, and there may be none.
    found: Option<Option<Backend>>,
    failures: u32,
}

impl Auto {
    pub fn new(adapters: AdapterChoice) -> Self {
        Self { adapters, gpu: Arc::default(), epoch: Instant::now(), outlook: Outlook::Unknown }
    }

    /// In seconds.
    pub fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64()
    }

    /// The back end of one kind, if it is to be had.
    pub async fn backend(&self, kind: EngineKind) -> Result<Option<Backend>> {
        if kind != EngineKind::Gpu {
            return Backend::choose(kind, &self.adapters).await.map(Some);
        }
        if let Some(found) = &self.gpu.lock().found {
            return Ok(found.clone());
        }
        let found = match self.open_gpu().await {
            Ok(gpu) => gpu.map(|gpu| Backend::tuned(gpu, &self.adapters)),
            Err(fault) => self.excuse(kind, fault).map(|()| None)?,
        };
        Ok(self.gpu.lock().found.insert(found).clone())
    }

    /// A software adapter is the CPU at a tenth of its speed, and is used only if it is named or a
    /// window has opened it.
    async fn open_gpu(&self) -> Result<Option<Gpu>> {
        if self.adapters.excuse().is_some() {
            return Ok(None);
        }
        if self.has_adapter() {
            return self.adapters.open().await.map(Some);
        }
        self.adapters.open_hardware().await
    }

    /// See [`Runner::excuse`]. An adapter that is named must be there, but may fail.
    pub fn excuse(&self, kind: EngineKind, fault: Fault) -> Result<()> {
        let is_insisted_on = self.adapters.name.is_some() && self.gpu.lock().failures == 0;
        match kind {
            EngineKind::Gpu if is_insisted_on && fault.cause != Cause::GpuFailed => {
                return Err(fault);
            }
            EngineKind::Gpu => self.go_on_without_gpu(&fault),
            _ => self.adapters.tell(format!("going on without the {kind} engine: {fault}")),
        }
        Ok(())
    }

    /// Lets go of the device, since DirectX gives no new one while the old is held. After a
    /// failure, a later race may open another; a window's device is the window's to replace.
    pub fn go_on_without_gpu(&self, fault: &Fault) {
        self.adapters.tell(format!("running on the CPU: {fault}"));
        if fault.cause == Cause::GpuFailed {
            let mut gpu = self.gpu.lock();
            gpu.failures += 1;
            let may_reopen = gpu.failures < MOST_FAILURES && self.adapters.opened.is_none();
            gpu.found = if may_reopen { None } else { Some(None) };
        }
    }

    fn has_adapter(&self) -> bool {
        self.adapters.name.is_some() || self.adapters.opened.is_some()
    }

    /// The engines that step cell by cell, with the one to start on first.
    pub fn steppers(&self) -> Vec<EngineKind> {
        let prefers_gpu = self.has_adapter() && self.gpu.lock().failures == 0;
        match self.adapters.name {
            _ if self.adapters.excuse().is_some() => vec![EngineKind::Cpu],
            Some(_) if prefers_gpu => vec![EngineKind::Gpu],
            None if prefers_gpu => vec![EngineKind::Gpu, EngineKind::Cpu],
            _ => vec![EngineKind::Cpu, EngineKind::Gpu],
        }
    }

    /// The engines that could run a flat board, with the one to start on first. Nothing has been
    /// timed yet, so that is the one that the board is quickest to load into.
    pub fn kinds_for(&self, board: &Board) -> Vec<EngineKind> {
        let mut kinds = self.steppers();
        let is_software =
            self.adapters.opened.as_ref().is_some_and(|gpu| !gpu.summary().is_hardware());
        if is_software
            && self.adapters.name.is_none()
            && board.world.space.size().area() >= HUGE_BOARD
        {
            kinds.retain(|&kind| kind != EngineKind::Gpu);
        }
        if HashLife::check_world(board.world).is_ok() {
            let is_vast = matches!(self.outlook, Outlook::Until(last) if last.saturating_sub(board.generation) >= VAST_RUN);
            let starts = board.folded.is_some() || is_vast || is_scattered(board);
            kinds.insert(usize::from(!starts), EngineKind::HashLife);
        }
        kinds
    }

    /// Keeps a backup of a board that goes to a GPU, unless that is a window's, which has a history.
    pub async fn load<L: Lattice>(&self, backend: Backend, board: Cow<'_, L>) -> Result<Loaded<L>> {
        let loaded = Loaded::new(backend, &*board).await?;
        let is_at_risk = loaded.backend.gpu().is_some() && self.adapters.opened.is_none();
        Ok(Loaded { backup: is_at_risk.then(|| Backup::new(board.into_owned())), ..loaded })
    }

    /// The board in the first of these kinds that has room for it.
    async fn first<L: Lattice>(&self, kinds: &[EngineKind], board: &L) -> Result<Loaded<L>> {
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
    pub async fn race<L: Lattice>(&self, board: &L) -> Result<Race<Loaded<L>>> {
        let kinds = board.kinds(self);
        // A fault in the settings is reported now, and not taken for a refusal of the board.
        if kinds.contains(&EngineKind::HashLife) {
            HashLife::budget()?;
        }
        if self.steppers() == [EngineKind::Gpu] {
            self.backend(EngineKind::Gpu).await?;
        }
        let mut race = Race::among(&kinds, self.clone(), self.first(&kinds, board).await?);
        race.outlook = self.outlook;
        Ok(race)
    }
}

fn is_scattered(board: &Board) -> bool {
    let blocks = board.pattern.blocks().len();
    blocks > MANY_TILES && {
        let tiles = Grid::new(board.world.space).keys_of(&board.pattern).len();
        tiles > MANY_TILES && blocks < 8 * tiles
    }
}
