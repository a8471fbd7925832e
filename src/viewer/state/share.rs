//! Writes the link to a scene. An unedited board is named by its source, and any other is embedded as a gzipped file.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use flume::Receiver;

use super::Viewer;
use super::jobs::{Job, OnCancel, Progress, await_reply};
use super::link::{Drawing, Motion};
use super::link_keys::Keys;
use super::playing::{Playing, Readout, replay_to};
use super::scene::Scene;
use super::tabs::TabId;
use super::workspace::Workspace;
use crate::engine::{Backend, EngineKind, Lattice};
use crate::fault::{Cause, Fault, Result};
use crate::host::IS_PAGE;
use crate::render::{Cut, Orbit};
use crate::source::Setup;
use crate::viewer::messages::{Command, Playable, Status};
use crate::words;

const JOB: &str = "Making a link";

/// Every browser accepts an address of this many characters.
const LONGEST_LINK: usize = 64_000;

/// A replay of up to this many generations is quick enough to need no checkpoint.
const BRIEF_REPLAY: u64 = 1000;

/// In bytes of memory, which is enough for a soup of 8192×8192.
const LARGEST_EARLIER_BOARD: usize = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    WithOthers,
    /// For restoring a tab after a reload or a crash. Such a link may be of any length.
    ForLater,
}

impl Sharing {
    /// The most live cells that are worth packing.
    fn most_cells(self) -> u128 {
        if self == Self::WithOthers { 1 << 22 } else { 1 << 24 }
    }

    fn refusal(self) -> Fault {
        let limit = words::grouped(LONGEST_LINK as u64);
        Fault::limit(match self {
            Self::WithOthers => format!(
                "this board is too large for a link of {limit} characters; save it as a file"
            ),
            Self::ForLater => {
                let loss = if IS_PAGE { "reload" } else { "crash" };
                format!("this board is too large to be kept through a {loss}; save it as a file")
            }
        })
    }

    fn on_cancel(self) -> OnCancel {
        if self == Self::WithOthers { OnCancel::Drop } else { OnCancel::DropSilently }
    }
}

impl Viewer {
    /// Starts making the link to the scene of a tab, if it is open.
    pub fn share(&mut self, tab: TabId, sharing: Sharing) -> Option<Job<String>> {
        let keys = SceneKeys {
            named: self.scene_keys(tab, sharing, true)?,
            embedded: self.scene_keys(tab, sharing, false)?,
        };
        let scene = self.tabs.scene(tab, &mut self.scene)?;
        let workspace = &mut self.workspace;
        Some(match scene {
            Scene::Board(board) => {
                let lead_in = workspace.display.look.lead_in().into();
                link_to(&mut board.playing, workspace, keys, sharing, lead_in)
            }
            Scene::Volume(volume) => link_to(&mut volume.playing, workspace, keys, sharing, 0),
            Scene::Game(scene) => {
                let record = scene.game.record();
                workspace.jobs.spawn(JOB, sharing.on_cancel(), async move |_| {
                    let mut file = GzEncoder::new(Vec::new(), Compression::best());
                    file.write_all(record?.as_bytes()).map_err(gzip_fault)?;
                    Ok(keys.embedded.with_file(&file.finish().map_err(gzip_fault)?))
                })
            }
        })
    }

    /// All the keys of a link except its board. A board that `is_named` gets its scenario's speed and view without
    /// keys.
    pub fn scene_keys(&self, tab: TabId, sharing: Sharing, is_named: bool) -> Option<Keys> {
        let scene = self.scene_of(tab)?;
        let display = self.workspace.display;
        let mut keys = Keys::default();
        keys.add_switch("unsaved", sharing == Sharing::ForLater && scene.is_unsaved(), false);
        let has_place = sharing == Sharing::ForLater && self.tabs.order().len() > 1;
        keys.add_some("tab", has_place.then(|| self.tabs.place_of(tab)));
        let Some(readout @ Readout { status, pause_at, own_speed, speed, step, .. }) =
            scene.readout()
        else {
            return Some(keys);
        };
        let motion = match (status.running, pause_at) {
            (false, _) => Motion::Paused,
            (true, Some(_)) => Motion::Running,
            (true, None) => Motion::Endless,
        };
        keys.add("run", motion.name());
        // An embedded board keeps the speed of its script, but not of its scenario.
        let is_implied =
            *speed == own_speed.unwrap_or_default() && (is_named || own_speed.is_none());
        keys.add_some("speed", (!is_implied).then(|| speed.rate()));
        keys.add_unless("step", *step, 1);
        let usual = Drawing::default();
        keys.add_unless("planes", display.planes, usual.planes);
        match scene {
            Scene::Board(board) => {
                let look = board.look(display);
                keys.add_some("palette", look.keeps_palette.then_some(look.palette));
                keys.add_look(look);
                keys.add_switch("decomposed", display.decomposed, usual.decomposed);
                keys.add_switch("symbols", display.symbols, usual.symbols);
                keys.add_switch("grid", display.grid, usual.grid);
                keys.add_view(board.camera.area(is_named && board.has_fixed_view));
                keys.add_switch("follow", board.camera.follows, false);
            }
            Scene::Volume(volume) => {
                let Orbit { yaw, pitch, zoom, .. } = volume.orbits[0];
                let [yaw, pitch] =
                    [yaw.to_degrees() % 360.0, pitch.to_degrees().clamp(-90.0, 90.0)];
                keys.add("orbit", format!("{yaw:.1},{pitch:.1},{:.2}", zoom.clamp(0.1, 1000.0)));
                let cut = format!("{}={}", Cut::AXES[volume.cut.0], volume.cut_at());
                keys.add_some("palette", readout.users_palette(display).or(volume.palette));
                keys.add_some("cut", volume.is_cut.then_some(cut));
            }
            Scene::Game(_) => {}
        }
        Some(keys)
    }
}

/// A scene's keys other than its board, in two versions: for a named board and for an embedded one.
struct SceneKeys {
    named: Keys,
    embedded: Keys,
}

/// A board that would be slow to replay is embedded if it fits. A paused board's look depends on the `lead_in`
/// generations before it.
fn link_to<L: Playable>(
    playing: &mut Playing<L>,
    workspace: &mut Workspace,
    SceneKeys { named: scene_keys, mut embedded }: SceneKeys,
    sharing: Sharing,
    lead_in: u64,
) -> Job<String> {
    let Readout { status, origin, last_edit, pause_at, title, .. } = &playing.readout;
    let Status { heading_for, running, last_edited, .. } = *status;
    let generation = heading_for.unwrap_or(status.generation);
    let named = origin.as_ref().filter(|_| *last_edit == 0).map(|origin| {
        let mut keys = Keys::default();
        keys.add_source(origin);
        keys
    });
    let link_by_name = move |mut keys: Keys, generation: u64| {
        keys.add("generation", generation);
        keys.append(&scene_keys);
        keys
    };
    let is_hashlife = status.engine_kind == EngineKind::HashLife;
    let is_brief = is_hashlife || generation <= pause_at.unwrap_or(0).max(BRIEF_REPLAY);
    let is_too_large = !is_hashlife && status.census.population.any > sharing.most_cells();
    if is_too_large || (is_brief && named.is_some()) {
        let link = named.map(|source| link_by_name(source, generation).text());
        return workspace
            .jobs
            .spawn(JOB, sharing.on_cancel(), async move |_| link.ok_or_else(|| sharing.refusal()));
    }
    embedded.add("name", title);

    // The link starts at an earlier board if Reset is to go back to that, or trails come from it.
    let first = match sharing {
        Sharing::ForLater if named.is_none() && (running || generation > last_edited) => Some(0),
        Sharing::WithOthers if lead_in > 0 && !running => Some(generation.saturating_sub(lead_in)),
        _ => None,
    };
    let earlier =
        first.map(|first| (first, playing.ask(|reply| Command::ForkBefore(first, reply))));
    playing.fork(workspace, JOB, sharing.on_cancel(), async move |now, _, progress| {
        let generation = heading_for.unwrap_or(0).max(now.board.generation());
        let named = named.map(|source| link_by_name(source, generation));
        let start = match earlier {
            Some((first, forked)) => earlier_board(&forked, first, progress).await?,
            None => None,
        };
        let start = start.filter(|start| start.board.generation() < now.board.generation());
        match sharing {
            Sharing::ForLater => link_for_later(named, embedded, start, now, generation).await,
            Sharing::WithOthers => {
                for setup in start.into_iter().chain([now]) {
                    let link = with_board(embedded.clone(), setup, generation, sharing).await?;
                    if link.len() <= LONGEST_LINK {
                        return Ok(link);
                    }
                }
                named.map(Keys::text).ok_or_else(|| sharing.refusal())
            }
        }
    })
}

/// The board at generation `first`, or at its last edit if that is later. None if it is too large for a link.
async fn earlier_board<L: Playable>(
    forked: &Receiver<Result<(Setup<L>, Backend)>>,
    first: u64,
    progress: &Progress,
) -> Result<Option<Setup<L>>> {
    let fork = match await_reply(forked).await {
        Err(fault) if fault.cause == Cause::Limit => return Ok(None),
        fork => fork?,
    };
    let setup = if fork.0.board.generation() < first {
        let mut run = replay_to(&fork, first, progress).await?;
        Setup { board: run.snapshot().await?, moves: run.moves(), ..fork.0 }
    } else {
        fork.0
    };
    Ok((Lattice::bytes(&setup.board) <= LARGEST_EARLIER_BOARD).then_some(setup))
}

/// A link to the board that Reset goes to, by its name or as `start`, with the board `now` as a checkpoint.
async fn link_for_later<L: Playable>(
    named: Option<Keys>,
    mut embedded: Keys,
    start: Option<Setup<L>>,
    now: Setup<L>,
    generation: u64,
) -> Result<String> {
    let sharing = Sharing::ForLater;
    match (named, start) {
        (Some(mut keys), _) => {
            keys.add_file("checkpoint", &gzipped(now, sharing).await?);
            Ok(keys.text())
        }
        (None, Some(start)) => {
            embedded.add_file("checkpoint", &gzipped(now, sharing).await?);
            with_board(embedded, start, generation, sharing).await
        }
        (None, None) => with_board(embedded, now, generation, sharing).await,
    }
}

/// The link that opens a board, and steps it to `generation`.
async fn with_board<L: Playable>(
    mut keys: Keys,
    setup: Setup<L>,
    generation: u64,
    sharing: Sharing,
) -> Result<String> {
    let usual = setup.notes.presentation().first.unwrap_or(0).max(setup.board.generation());
    keys.add_unless("generation", generation, usual);
    setup.moves.iter().for_each(|planned| keys.add("move", planned));
    Ok(keys.with_file(&gzipped(setup, sharing).await?))
}

async fn gzipped<L: Playable>(setup: Setup<L>, sharing: Sharing) -> Result<Vec<u8>> {
    let is_small = sharing == Sharing::WithOthers && Lattice::bytes(&setup.board) < 1 << 20;
    let effort = if is_small { Compression::default() } else { Compression::fast() };
    let mut file = std::io::BufWriter::new(GzEncoder::new(Vec::new(), effort));
    setup.board.write_to(&setup.notes, &mut file).await?;
    let file = file.into_inner().map_err(|cause| gzip_fault(cause.into_error()))?;
    file.finish().map_err(gzip_fault)
}

fn gzip_fault(cause: std::io::Error) -> Fault {
    Fault::limit(format!("cannot make a link: {cause}"))
}
