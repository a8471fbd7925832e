//! `auto`: the engines that it can choose from, and the one that it starts on. The choosing is a
//! [`Race`].

mod meter;
mod race;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub use race::{Outlook, Race, Runner};

use super::hashlife::HashLife;
use super::tiles::Grid;
use super::{EngineKind, Engines};
use crate::device::Search;
use crate::model::Board;
use crate::{Error, Result};

/// Life in more tiles than this, if it hardly fills them, is not first laid out in tiles.
const MANY_TILES: usize = 4096;

/// Nor is a board that has so many generations to go, which no tile engine makes one by one.
const VAST_RUN: u64 = 1 << 32;

#[derive(Clone)]
pub struct Auto {
    pub search: Search,
    /// Opened only when it is first needed.
    gpu: Arc<OnceLock<Result<Option<Engines>>>>,
    epoch: Instant,
    pub outlook: Outlook,
}

impl Auto {
    pub fn new(search: Search) -> Self {
        Self { search, gpu: Arc::default(), epoch: Instant::now(), outlook: Outlook::Unknown }
    }

    /// In seconds.
    pub fn now(&self) -> f64 {
        self.epoch.elapsed().as_secs_f64()
    }

    /// The engines of one kind, if they are to be had.
    pub fn engines(&self, kind: EngineKind) -> Result<Option<Engines>> {
        match kind {
            EngineKind::Gpu => self.gpu.get_or_init(|| self.open_gpu()).clone(),
            _ => Engines::choose(kind, &self.search).map(Some),
        }
    }

    /// A software adapter is the CPU at a tenth of its speed, and is used only if it is named or a
    /// window has opened it. An adapter that is named must work; without any other, the CPU will do.
    fn open_gpu(&self) -> Result<Option<Engines>> {
        let gpu = match self.has_adapter() {
            true => self.search.open().map(Some),
            false => self.search.open_hardware(),
        };
        let vetted = |gpu| Engines::vetted(gpu, &self.search);
        gpu.and_then(|gpu| gpu.map(vetted).transpose())
            .or_else(|cause| self.excuse(EngineKind::Gpu, cause).map(|()| None))
    }

    /// See [`Runner::excuse`].
    pub fn excuse(&self, kind: EngineKind, fault: Error) -> Result<()> {
        match kind {
            EngineKind::Gpu if self.search.name.is_some() => return Err(fault),
            EngineKind::Gpu => self.search.tell(format!("running on the CPU: {fault}")),
            _ => self.search.tell(format!("going on without the {kind} engine: {fault}")),
        }
        Ok(())
    }

    fn has_adapter(&self) -> bool {
        self.search.name.is_some() || self.search.opened.is_some()
    }

    /// The engines that step cell by cell, with the one to start on first.
    pub fn steppers(&self) -> &'static [EngineKind] {
        match self.search.name {
            Some(_) => &[EngineKind::Gpu],
            None if self.has_adapter() => &[EngineKind::Gpu, EngineKind::Cpu],
            None => &[EngineKind::Cpu, EngineKind::Gpu],
        }
    }

    /// The engines that could run a flat board, with the one to start on first. Nothing has been
    /// timed yet, so that is the one that the board is quickest to load into.
    pub fn kinds_for(&self, board: &Board) -> Vec<EngineKind> {
        let mut kinds = self.steppers().to_vec();
        if HashLife::check_world(board.world).is_ok() {
            let is_vast = matches!(self.outlook, Outlook::Until(last) if last.saturating_sub(board.generation) >= VAST_RUN);
            let starts = board.folded.is_some() || is_vast || is_scattered(board);
            kinds.insert(usize::from(!starts), EngineKind::HashLife);
        }
        kinds
    }

    /// What `load` makes with the first of these kinds that has room for it.
    pub fn first<T>(
        &self,
        kinds: &[EngineKind],
        mut load: impl FnMut(Engines) -> Result<T>,
    ) -> Result<T> {
        let mut refusal = None;
        for &kind in kinds {
            match self.engines(kind)?.map(&mut load) {
                Some(Err(full @ Error::Limit(_))) => _ = refusal.get_or_insert(full),
                Some(loaded) => return loaded,
                None => {}
            }
        }
        Err(refusal.unwrap_or_else(|| Error::Gpu("there is no engine that can run this".into())))
    }

    /// Starts a race among these kinds.
    pub fn race<R: Runner<Field = Self>>(
        &self,
        kinds: &[EngineKind],
        load: impl FnMut(Engines) -> Result<R>,
    ) -> Result<Race<R>> {
        // A fault in the settings is reported now, and not taken for a refusal of the board.
        if kinds.contains(&EngineKind::HashLife) {
            HashLife::budget()?;
        }
        if self.search.name.is_some() {
            self.engines(EngineKind::Gpu)?;
        }
        let mut race = Race::among(kinds, self.clone(), self.first(kinds, load)?);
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
