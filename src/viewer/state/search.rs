//! The window's soup search, which keeps running while the user opens its finds.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use image::RgbImage;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::jobs::{Job, OnCancel, Progress};
use super::workspace::Workspace;
use crate::fault::{Cause, Fault, Result};
use crate::format::hashsoup::{Soups, Symmetry};
use crate::host::{Instant, yield_now};
use crate::model::{Space, World};
use crate::render::preview;
use crate::study::search::{Finds, Haul, Origin, Search, fresh_seed};
use crate::words;

pub const FIND: UVec2 = UVec2::new(120, 84);

const FINDS_OF_A_KIND: usize = 7;
const STATUS_INTERVAL: Duration = Duration::from_millis(500);

pub struct Searching {
    pub seed: String,
    pub symmetry: Symmetry,
    /// The total number of soups to run.
    pub soups: u64,
    pub bulletin: Option<SearchStatus>,
    /// Why the search stopped, if it failed.
    pub fault: Option<Fault>,
    /// Where the job leaves its latest status.
    inbox: Arc<Mutex<Option<SearchStatus>>>,
    job: Option<Job<()>>,
}

pub struct SearchStatus {
    pub haul: Haul,
    pub finds: Vec<Finds>,
    /// Previews, keyed by each find's specimen.
    pub pictures: FxHashMap<String, Arc<RgbImage>>,
    pub pace: String,
}

impl Default for Searching {
    fn default() -> Self {
        Self {
            seed: fresh_seed(),
            symmetry: Symmetry::NONE,
            soups: 1_000_000,
            bulletin: None,
            fault: None,
            inbox: Arc::default(),
            job: None,
        }
    }
}

impl Searching {
    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Searches open space under `world`'s rule and law. The last search is resumed if it was of the same soups.
    pub fn start(&mut self, world: World, workspace: &mut Workspace) {
        let world = World { rule: world.rule.base(), space: Space::INFINITE, ..world };
        let soups = Soups { seed: self.seed.clone(), symmetry: self.symmetry, world };
        self.bulletin.take_if(|bulletin| bulletin.haul.origin != Origin::of(&soups));
        let earlier = self.bulletin.as_ref().map(|bulletin| bulletin.haul.clone());
        (self.fault, self.inbox) = Default::default();
        let (launcher, inbox, wanted) =
            (workspace.launcher.clone(), Arc::clone(&self.inbox), self.soups);
        self.job = Some(workspace.jobs.spawn("Searching", OnCancel::Drop, async move |progress| {
            let backend = launcher.backend().await?;
            let search = Search::new(soups, 0..wanted, earlier, backend)?;
            run_search(search, wanted, &inbox, progress).await
        }));
    }

    pub fn stop(&mut self) {
        self.job = None;
    }

    pub(super) fn refresh(&mut self) {
        if let Some(Err(fault)) = Job::collect(&mut self.job) {
            self.fault = Some(fault).filter(|fault| fault.cause != Cause::Cancelled);
        }
        self.bulletin = self.inbox.lock().take().or(self.bulletin.take());
    }
}

async fn run_search(
    mut search: Search,
    wanted: u64,
    inbox: &Mutex<Option<SearchStatus>>,
    progress: &Progress,
) -> Result<()> {
    let (began, at_first) = (Instant::now(), search.remaining());
    let mut pictures: FxHashMap<String, Arc<RgbImage>> = FxHashMap::default();
    loop {
        let since = Instant::now();
        let mut outcome = Ok(());
        while outcome.is_ok() && search.remaining() > 0 && since.elapsed() < STATUS_INTERVAL {
            progress.report(wanted - search.remaining(), wanted)?;
            outcome = search.advance().await;
        }
        let rate = (at_first - search.remaining()) as f64 / began.elapsed().as_secs_f64().max(1e-3);
        let pace = format!("{} soups a second, on {}", words::rate(rate), search.engine());
        let haul = search.haul().await?.clone();
        let finds = haul.finds(FINDS_OF_A_KIND);
        let known = std::mem::take(&mut pictures);
        for find in finds.iter().flat_map(|kind| &kind.finds) {
            yield_now().await;
            let picture = match known.get(&find.specimen) {
                Some(picture) => Arc::clone(picture),
                None => preview(&find.board()?, FIND)?.into(),
            };
            pictures.insert(find.specimen.clone(), picture);
        }
        *inbox.lock() = Some(SearchStatus { haul, finds, pictures: pictures.clone(), pace });
        if outcome.is_err() || search.remaining() == 0 {
            return outcome;
        }
    }
}
