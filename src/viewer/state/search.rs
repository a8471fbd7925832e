//! The window's soup search, which keeps running while the user opens its finds.

use std::path::Path;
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
use crate::format::{has_extension, rules};
use crate::host::{Instant, yield_now};
use crate::model::{Space, World};
use crate::ops::HaulFiles;
use crate::render::preview;
use crate::study::search::{Finds, Haul, Origin, Search, fresh_seed};
use crate::words;

pub const FIND: UVec2 = UVec2::new(120, 84);

const USUAL_SOUPS: u64 = 1_000_000;
const FINDS_OF_A_KIND: usize = 7;
const STATUS_INTERVAL: Duration = Duration::from_millis(500);

/// The user is asked before a haul is dropped, if its unsaved soups would take this long to run again.
const WORTH_ASKING: Duration = Duration::from_secs(60);

pub struct Searching {
    pub seed: String,
    pub symmetry: Symmetry,
    /// The total number of soups to run.
    pub soups: u64,
    pub bulletin: Option<SearchStatus>,
    /// The world of a haul that was opened, which is searched in place of the board's.
    resumed: Option<Soups>,
    /// How many of the haul's soups are in a file.
    saved: u64,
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
    /// Soups a second.
    pub rate: f64,
}

impl Default for Searching {
    fn default() -> Self {
        Self {
            seed: fresh_seed(),
            symmetry: Symmetry::NONE,
            soups: USUAL_SOUPS,
            bulletin: None,
            resumed: None,
            saved: 0,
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

    /// Whether there is a haul that would take a long time to find again.
    pub fn is_unsaved(&self) -> bool {
        self.bulletin.as_ref().is_some_and(|SearchStatus { haul, rate, .. }| {
            haul.soups.saturating_sub(self.saved) as f64 > rate * WORTH_ASKING.as_secs_f64()
        })
    }

    /// The soups that Start would search: those of open space under `world`'s rule and law, or those of a haul that was
    /// opened, until the seed or the symmetry is changed.
    fn chosen(&self, world: World) -> Soups {
        let world = World { rule: world.rule.base(), space: Space::INFINITE, ..world };
        let is_unchanged =
            |soups: &Soups| (&soups.seed, soups.symmetry) == (&self.seed, self.symmetry);
        (self.resumed.clone().filter(is_unchanged)).unwrap_or_else(|| Soups {
            seed: self.seed.clone(),
            symmetry: self.symmetry,
            world,
        })
    }

    /// Whether a search under `world` would add to the haul that there is.
    pub(super) fn goes_on_under(&self, world: World) -> bool {
        let origin = Origin::of(&self.chosen(world));
        self.bulletin.as_ref().is_some_and(|bulletin| bulletin.haul.origin == origin)
    }

    pub(super) fn start(&mut self, world: World, workspace: &mut Workspace) {
        let soups = self.chosen(world);
        self.resumed.take_if(|resumed| *resumed != soups);
        if !self.goes_on_under(world) {
            (self.bulletin, self.saved) = (None, 0);
        }
        let earlier = self.bulletin.as_ref().map(|bulletin| bulletin.haul.clone());
        self.spawn(soups, self.soups, earlier, workspace);
    }

    /// Shows a haul from a file, for Start to go on with.
    pub(super) fn resume(&mut self, haul: Haul, workspace: &mut Workspace) -> Result<()> {
        let soups = soups_of(&haul.origin)?;
        (self.seed, self.symmetry) = (soups.seed.clone(), soups.symmetry);
        if haul.soups >= self.soups {
            self.soups = haul.soups.saturating_add(USUAL_SOUPS).min(Soups::MOST);
        }
        (self.resumed, self.bulletin, self.saved) = (Some(soups.clone()), None, haul.soups);
        self.spawn(soups, 0, Some(haul), workspace);
        Ok(())
    }

    /// A `.png` is a picture of the finds, and any other file is the haul.
    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        let status =
            self.bulletin.as_ref().ok_or_else(|| Fault::input("no soups have been searched"))?;
        HaulFiles::to(&[path.into()])?.replace(&status.haul)?;
        if !has_extension(path, "png") {
            self.saved = status.haul.soups;
        }
        Ok(())
    }

    fn spawn(
        &mut self,
        soups: Soups,
        wanted: u64,
        earlier: Option<Haul>,
        workspace: &mut Workspace,
    ) {
        (self.fault, self.inbox) = Default::default();
        let (launcher, inbox) = (workspace.launcher.clone(), Arc::clone(&self.inbox));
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

/// Fails for a haul of a bounded board, or of a rule whose file has changed.
fn soups_of(origin: &Origin) -> Result<Soups> {
    let (rule, law) = (rules::typed(&origin.rule, None)?.0, origin.colours.parse()?);
    let space = Space::INFINITE;
    let soups = Soups {
        seed: origin.seed.clone(),
        symmetry: origin.symmetry.parse()?,
        world: World { rule, law, space },
    };
    Origin::of(&soups).check_same(origin).map(|()| soups)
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
        let pace = match wanted {
            0 => "Start goes on from here.".into(),
            _ => format!("{} soups a second, on {}", words::rate(rate), search.engine()),
        };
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
        *inbox.lock() = Some(SearchStatus { haul, finds, pictures: pictures.clone(), pace, rate });
        if outcome.is_err() || search.remaining() == 0 {
            return outcome;
        }
    }
}
