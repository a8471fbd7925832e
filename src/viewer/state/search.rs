//! A soup search that is being watched. It goes on while its finds are opened.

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
const BULLETIN_INTERVAL: Duration = Duration::from_millis(500);

pub struct Searching {
    pub seed: String,
    pub symmetry: Symmetry,
    /// How many are wanted in all.
    pub soups: u64,
    pub bulletin: Option<SearchStatus>,
    /// Why it stopped, if it did so early and by itself.
    pub fault: Option<Fault>,
    /// Where the job leaves its latest.
    inbox: Arc<Mutex<Option<SearchStatus>>>,
    job: Option<Job<()>>,
}

/// How a search stands.
pub struct SearchStatus {
    pub haul: Haul,
    pub finds: Vec<Finds>,
    /// By each find's specimen.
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

    /// Under a board's rule and law, in open space. It goes on from the last bulletin, if that is of the same soups.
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
            watch(Search::new(soups, 0..wanted, earlier, backend)?, wanted, &inbox, progress).await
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

async fn watch(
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
        while outcome.is_ok() && search.remaining() > 0 && since.elapsed() < BULLETIN_INTERVAL {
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
