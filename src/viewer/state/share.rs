//! Writes the link to a scene as it stands. A board that is still as its source makes it is named,
//! and any other goes whole, as a gzipped file.

use std::fmt::Display;
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::GzEncoder;
use glam::DVec2;

use super::Viewer;
use super::board::Sight;
use super::desk::Desk;
use super::jobs::{Care, Job};
use super::link::{Drawing, Motion};
use super::playing::{Playing, Readout};
use super::scene::{Scene, Seat};
use crate::engine::{EngineKind, Lattice};
use crate::fault::{Fault, Result};
use crate::model::{Look, Palette};
use crate::render::{Cut, Orbit};
use crate::source::{Request, Setup};
use crate::viewer::messages::Playable;
use crate::viewer::speed::Speed;
use crate::words;

/// Every browser takes an address of so many characters.
const LONGEST_LINK: usize = 64_000;

/// So many generations are soon made again.
const BRIEF_REPLAY: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    WithOthers,
    /// For a page to come back to, after a reload. That link may be of any length.
    ForLater,
}

impl Sharing {
    /// The most live cells that are worth packing.
    fn most_cells(self) -> u128 {
        if self == Self::WithOthers { 1 << 22 } else { 1 << 24 }
    }

    fn fits(self, link: &str) -> bool {
        self == Self::ForLater || link.len() <= LONGEST_LINK
    }

    fn refusal(self) -> Fault {
        let limit = words::grouped(LONGEST_LINK as u64);
        Fault::limit(match self {
            Self::WithOthers => format!(
                "this board is too large for a link of {limit} characters; save it as a file"
            ),
            Self::ForLater => {
                "this board is too large to be kept through a reload; save it as a file".into()
            }
        })
    }

    /// What the user sees of the job.
    fn job(self) -> (&'static str, Care) {
        ("Making a link", if self == Self::WithOthers { Care::Abandon } else { Care::Unseen })
    }
}

/// The text of a link, in the making.
#[derive(Clone, Default, PartialEq)]
pub struct Keys(String);

impl Keys {
    fn add(&mut self, key: &str, value: impl Display) {
        let value: String = form_urlencoded::byte_serialize(value.to_string().as_bytes()).collect();
        // These mean nothing after a `#`, and read better as they are.
        self.0 += &format!("&{key}={}", value.replace("%2C", ",").replace("%2F", "/"));
    }

    fn add_some(&mut self, key: &str, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.add(key, value));
    }

    fn add_unless<T: Display + PartialEq>(&mut self, key: &str, value: T, usual: T) {
        self.add_some(key, (value != usual).then_some(value));
    }

    fn add_switch(&mut self, key: &str, is_on: bool, usual: bool) {
        self.add_some(key, (is_on != usual).then_some(if is_on { "yes" } else { "no" }));
    }

    fn add_source(&mut self, request: &Request) {
        let Request { source, overrides, fractal, .. } = request;
        let size = overrides.size.map(|size| format!("{}x{}", size.width, size.height));
        if source.as_os_str() == "soup" {
            self.add_some("soup", size);
        } else {
            self.add("scenario", source.display());
            self.add_some("size", size);
        }
        self.add_some("rule", overrides.rule);
        self.add_some("colours", overrides.law);
        self.add_some("edges", overrides.edges);
        self.add_some("colour", request.colour);
        self.add_some("seed", request.seed);
        self.add_some("density", request.density);
        request.moves.iter().for_each(|planned| self.add("move", planned));
        request.volume.moves.iter().for_each(|planned| self.add("move", planned));
        self.add_some("figure", fractal.figure.as_ref().map(|figure| figure.name()));
        self.add_some("digits", fractal.digits);
        self.add_some("shift", fractal.shift);
        self.add_some("levels", fractal.levels);
        self.add_some("arrangement", fractal.arrangement.as_ref().map(|seeds| seeds.name()));
    }

    fn add_look(&mut self, look: Look) {
        let usual = Look::default();
        self.add_unless("colour-by", look.shading.name(), usual.shading.name());
        self.add_unless("trails", look.trails, usual.trails);
        self.add_unless("glow", look.glow, usual.glow);
        self.add_unless("exposure", look.exposure, usual.exposure);
        self.add_unless("margin", look.margin, usual.margin);
        self.add_switch("flat", look.is_flat, usual.is_flat);
    }

    fn add_sight(&mut self, sight: Option<Sight>) {
        let short = |pair: DVec2| format!("{},{}", pair.x as f32, pair.y as f32);
        let write = |Sight { middle, within, cells }: Sight| {
            let within =
                if within == DVec2::ZERO { String::new() } else { format!(",{}", short(within)) };
            format!("{},{},{}{within}", middle.x, middle.y, short(cells))
        };
        self.add_some("view", sight.map(write));
    }

    /// The file comes last, so that a link which has been cut short fails its checksum.
    fn with_file(mut self, gzipped: &[u8]) -> String {
        self.0 += "&board=";
        BASE64_URL_SAFE_NO_PAD.encode_string(gzipped, &mut self.0);
        self.text()
    }

    fn text(mut self) -> String {
        self.0.drain(..self.0.len().min(1));
        self.0
    }
}

impl Viewer {
    /// Gives the link to the scene in a seat, if there is one.
    pub fn share(&mut self, seat: Seat, sharing: Sharing) -> Option<Job<String>> {
        let named = self.manner(seat, sharing, true)?;
        let whole = self.manner(seat, sharing, false)?;
        let scene = [&mut self.scene]
            .into_iter()
            .chain(&mut self.waiting)
            .find(|scene| scene.seat() == seat)?;
        let desk = &mut self.desk;
        Some(match scene {
            Scene::Board(board) => link_to(&mut board.playing, desk, [named, whole], sharing),
            Scene::Volume(volume) => link_to(&mut volume.playing, desk, [named, whole], sharing),
            Scene::Game(scene) => {
                let record = scene.game.record();
                let (label, care) = sharing.job();
                desk.jobs.spawn(label, care, async move |_| {
                    let mut file = GzEncoder::new(Vec::new(), Compression::best());
                    file.write_all(record?.as_bytes()).map_err(unpacked)?;
                    Ok(whole.with_file(&file.finish().map_err(unpacked)?))
                })
            }
        })
    }

    /// All of a link but its board. One that `is_named` has its scenario's palette and view already.
    pub fn manner(&self, seat: Seat, sharing: Sharing, is_named: bool) -> Option<Keys> {
        let scene = self.seated(seat)?;
        let Desk { display, launcher, .. } = &self.desk;
        let mut keys = Keys::default();
        keys.add_switch("unsaved", sharing == Sharing::ForLater && scene.is_unsaved(), false);
        let Some(Readout { status, pause_at, .. }) = scene.readout() else { return Some(keys) };
        let motion = match (status.running, pause_at) {
            (false, _) => Motion::Paused,
            (true, Some(_)) => Motion::Running,
            (true, None) => Motion::Endless,
        };
        keys.add("run", motion.name());
        keys.add_unless("speed", launcher.speed.rate(), Speed::default().rate());
        keys.add_unless("step", launcher.step, 1);
        let usual = Drawing::default();
        keys.add_unless("planes", display.planes, usual.planes);
        match scene {
            Scene::Board(board) => {
                let look = board.look(*display);
                let is_plain = look.palette == Palette::VIVID && board.palette.is_none();
                keys.add_some("palette", (!is_plain).then_some(look.palette));
                keys.add_look(look);
                keys.add_switch("decomposed", display.decomposed, usual.decomposed);
                keys.add_switch("symbols", display.symbols, usual.symbols);
                keys.add_switch("grid", display.grid, usual.grid);
                keys.add_sight(board.camera.sight(is_named && board.is_framed_alike));
            }
            Scene::Volume(volume) => {
                let Orbit { yaw, pitch, zoom, .. } = volume.orbits[0];
                let [yaw, pitch] =
                    [yaw.to_degrees() % 360.0, pitch.to_degrees().clamp(-90.0, 90.0)];
                keys.add("orbit", format!("{yaw:.1},{pitch:.1},{:.2}", zoom.clamp(0.1, 1000.0)));
                let cut = format!("{}={}", Cut::AXES[volume.cut.0], volume.cut_at());
                keys.add_some("cut", volume.is_cut.then_some(cut));
            }
            Scene::Game(_) => {}
        }
        Some(keys)
    }

    pub fn seated(&self, seat: Seat) -> Option<&Scene> {
        [&self.scene].into_iter().chain(&self.waiting).find(|scene| scene.seat() == seat)
    }
}

/// A board whose replay would be long goes whole if it can.
fn link_to<L: Playable>(
    playing: &mut Playing<L>,
    desk: &mut Desk,
    [manner, mut whole]: [Keys; 2],
    sharing: Sharing,
) -> Job<String> {
    let Readout { status, origin, last_edit, pause_at, title, .. } = &playing.readout;
    let generation = status.heading_for.unwrap_or(status.generation);
    let named = origin.as_ref().filter(|_| *last_edit == 0).map(|origin| {
        let mut keys = Keys::default();
        keys.add_source(origin);
        keys.add("generation", generation);
        Keys(keys.0 + &manner.0).text()
    });
    let is_tree = status.engine_kind == EngineKind::HashLife;
    let is_brief = is_tree || generation <= pause_at.unwrap_or(0).max(BRIEF_REPLAY);
    let is_too_large = !is_tree && status.census.population.any > sharing.most_cells();
    let (label, care) = sharing.job();
    if is_too_large || (is_brief && named.is_some()) {
        return desk.jobs.spawn(label, care, async move |_| named.ok_or_else(|| sharing.refusal()));
    }
    whole.add("name", title);
    playing.fork(desk, label, care, async move |setup, _, _| {
        let link = pack(setup, whole, sharing).await?;
        Some(link).filter(|link| sharing.fits(link)).or(named).ok_or_else(|| sharing.refusal())
    })
}

async fn pack<L: Playable>(setup: Setup<L>, mut keys: Keys, sharing: Sharing) -> Result<String> {
    setup.moves.iter().for_each(|planned| keys.add("move", planned));
    let is_small = sharing == Sharing::WithOthers && Lattice::bytes(&setup.board) < 1 << 20;
    let effort = if is_small { Compression::default() } else { Compression::fast() };
    let mut file = std::io::BufWriter::new(GzEncoder::new(Vec::new(), effort));
    setup.board.write_to(&setup.notes, &mut file).await?;
    let file = file.into_inner().map_err(|cause| unpacked(cause.into_error()))?;
    Ok(keys.with_file(&file.finish().map_err(unpacked)?))
}

fn unpacked(cause: std::io::Error) -> Fault {
    Fault::limit(format!("cannot make a link: {cause}"))
}
