//! Which engines `auto` may use, and which it starts on. A [`Race`] chooses among them during the run.

mod meter;
mod race;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use parking_lot::Mutex;
pub use race::{Outlook, Race, Runner};

use super::EngineKind;
use super::gpu::{Shape, tuning};
use super::tiles::Grid;
use crate::device::{AdapterChoice, Gpu};
use crate::fault::{Cause, Fault, Result};
use crate::host::Instant;
use crate::model::Board;
use crate::model::logic::{Logic, Tuned};

/// Sparse life in more tiles than this starts on HashLife.
const MANY_TILES: usize = 4096;

/// A pattern of up to this many blocks is quick to load into HashLife. Where a rule must be looked up, the tile engines
/// are so slow that HashLife is given any pattern but a large soup.
const FEW_BLOCKS: usize = 1024;
const FEW_CELLS: u128 = 1 << 21;

/// A vast run starts on HashLife too. So does a long one, under a two-state rule, of a pattern of few cells.
const VAST_RUN: u64 = 1 << 32;
const LONG_RUN: u64 = 1 << 13;
const SPARSE_CELLS: u128 = 1 << 17;

/// A window's software adapter is not tried on this many cells: it would compile for seconds, and then lose.
const HUGE_BOARD: u128 = 4096 * 4096;

/// A GPU that has failed so many times is not opened again.
const MOST_FAILURES: u32 = 3;

#[derive(Clone)]
pub struct Auto {
    pub(super) adapters: AdapterChoice,
    gpu: Arc<Mutex<GpuRecord>>,
    epoch: Instant,
    pub outlook: Outlook,
}

#[derive(Default)]
struct GpuRecord {
    /// `None` until the GPU is first needed, and `Some(None)` if there is none.
    found: Option<Option<(Gpu, Shape)>>,
    failures: u32,
}

impl Auto {
    pub fn new(adapters: AdapterChoice) -> Self {
        Self { adapters, gpu: Arc::default(), epoch: Instant::now(), outlook: Outlook::Unknown }
    }

    /// Seconds since this `Auto` was made.
    pub fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64()
    }

    /// The GPU and the shape of its kernels, if there is a suitable adapter.
    pub async fn gpu(&self) -> Result<Option<(Gpu, Shape)>> {
        if let Some(found) = &self.gpu.lock().found {
            return Ok(found.clone());
        }
        let found = match self.open_gpu().await {
            Ok(gpu) => gpu.map(|gpu| tuning::tuned(gpu, &self.adapters)),
            Err(fault) => self.fall_back_or_fail(EngineKind::Gpu, fault).map(|()| None)?,
        };
        Ok(self.gpu.lock().found.insert(found).clone())
    }

    /// The GPU for work that the cores do at the same time. A software adapter would only take cores from that work, so
    /// it is used only if it is named.
    pub async fn gpu_beside_cores(&self) -> Result<Option<Gpu>> {
        let gpu = self.gpu().await?.map(|(gpu, _)| gpu);
        Ok(gpu.filter(|gpu| gpu.summary().is_hardware() || self.adapters.name.is_some()))
    }

    /// A software adapter has a tenth of the CPU engine's speed, so it is used only if it is named or already open.
    async fn open_gpu(&self) -> Result<Option<Gpu>> {
        if self.adapters.reason_not_to_step().is_some() {
            return Ok(None);
        }
        if self.has_adapter() {
            return self.adapters.open().await.map(Some);
        }
        self.adapters.open_hardware().await
    }

    /// See [`Runner::fall_back_or_fail`]. A named adapter must exist, but the run goes on if it later fails.
    pub fn fall_back_or_fail(&self, kind: EngineKind, fault: Fault) -> Result<()> {
        let is_required = self.adapters.name.is_some() && self.gpu.lock().failures == 0;
        match kind {
            EngineKind::Gpu if is_required && fault.cause != Cause::GpuFailed => {
                return Err(fault);
            }
            EngineKind::Gpu => self.go_on_without_gpu(&fault),
            _ => self.adapters.tell(fault.at(format_args!("going on without the {kind} engine"))),
        }
        Ok(())
    }

    /// Drops the device, since DirectX opens no new one while the old is held. A later race may open another, unless
    /// the device is a window's, which the window replaces.
    pub fn go_on_without_gpu(&self, fault: &Fault) {
        self.adapters.tell(fault.clone().at("running on the CPU"));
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

    /// Which of the GPU and CPU engines to try, in order of preference.
    pub fn steppers(&self) -> Vec<EngineKind> {
        let prefers_gpu = self.has_adapter() && self.gpu.lock().failures == 0;
        match self.adapters.name {
            _ if self.adapters.reason_not_to_step().is_some() => vec![EngineKind::Cpu],
            Some(_) if prefers_gpu => vec![EngineKind::Gpu],
            None if prefers_gpu => vec![EngineKind::Gpu, EngineKind::Cpu],
            _ => vec![EngineKind::Cpu, EngineKind::Gpu],
        }
    }

    /// The engines to try for a flat board. Nothing has been timed yet, so the quickest to load comes first.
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
        let run = match self.outlook {
            Outlook::Until(last) => last.saturating_sub(board.generation),
            _ => 0,
        };
        let is_long = run >= VAST_RUN || run >= LONG_RUN && is_sparse_life(board);
        let hashlife_first =
            board.tree.is_some() || is_long || is_machine(board) || is_scattered(board);
        kinds.insert(usize::from(!hashlife_first), EngineKind::HashLife);
        kinds
    }
}

/// Tables are slow on the tile engines, and their patterns are mostly machines, whose parts repeat.
fn is_machine(board: &Board) -> bool {
    match *board.world.rule.logic(board.world.law) {
        Logic::Lookup(_) => board.pattern.census().population.any <= FEW_CELLS,
        Logic::Tuned(Tuned::Table(_), _) => board.pattern.blocks().len() <= FEW_BLOCKS,
        _ => false,
    }
}

/// Most such patterns are made of things that repeat, or soon leave them.
fn is_sparse_life(board: &Board) -> bool {
    board.world.layout().has_colours()
        && board.pattern.blocks().len() <= MANY_TILES
        && board.pattern.census().population.any <= SPARSE_CELLS
}

fn is_scattered(board: &Board) -> bool {
    let blocks = board.pattern.blocks().len();
    blocks > MANY_TILES && {
        let tiles = Grid::new(board.world.space).keys_of(&board.pattern).len();
        tiles > MANY_TILES && blocks < 8 * tiles
    }
}
