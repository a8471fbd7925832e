//! A link says what to open and how to show it. Its text is the part of an address after the `#`, whose keys
//! `docs/browser.md` lists. That text is untrusted, so it must not be able to name a file.

use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use glam::DVec2;

use super::Viewer;
use super::board::VisibleArea;
use super::scene::Scene;
use super::tabs::Placement;
use super::workspace::{Display, Launcher};
use crate::engine::{EngineKind, Runnable};
use crate::fault::{Cause, Fault, Result};
use crate::model::{Colour, Look, Palette, Point, Size};
use crate::ops::{self, Observer};
use crate::options::Options;
use crate::render::{Cut, Orbit};
use crate::source::scenario::{GALLERY, Section, built_in};
use crate::source::{Opened, Request, Setup};
use crate::viewer::speed::Speed;
use crate::{parse, words};

/// A link has at most one of these keys.
const SOURCES: [&str; 4] = ["scenario", "rle", "soup", "board"];

/// These keys are the source's options of the same names. No option that names a file may be among them.
const SOURCE_OPTIONS: [&str; 12] = [
    "colours",
    "edges",
    "colour",
    "seed",
    "density",
    "symmetry",
    "move",
    "figure",
    "digits",
    "shift",
    "levels",
    "arrangement",
];

/// Other sites add keys that start with these to the addresses that they pass on.
const TRACKING_KEYS: [&str; 3] = ["utm_", "fbclid", "gclid"];

/// The most unknown keys that a notice names.
const MOST_KEYS_NAMED: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Link {
    pub request: Request,
    /// A later board of the same run, which saves stepping that far.
    pub checkpoint: Option<Box<Request>>,
    pub engine: Option<EngineKind>,
    pub generation: Option<u64>,
    pub motion: Option<Motion>,
    pub speed: Option<Speed>,
    pub step: Option<u64>,
    /// Overrides a scenario's palette.
    pub palette: Option<Palette>,
    /// Always set in a link that was read from text. If unset, the current display is kept.
    pub drawing: Option<Drawing>,
    pub area: Option<VisibleArea>,
    pub orbit: Option<Orbit>,
    pub cut: Option<Cut>,
    /// Whether the board has edits that are in no file.
    pub is_unsaved: bool,
    /// Whether the view follows the life.
    pub follows: bool,
    /// The index of the tour's stop, if the tour made this link.
    pub stop: Option<usize>,
    pub placement: Placement,
    /// Replaces the source's own title.
    pub title: Option<String>,
    pub unknown_keys: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Paused,
    Running,
    /// Running, even past the end of a scenario.
    Endless,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drawing {
    pub look: Look,
    pub planes: Colour,
    pub decomposed: bool,
    pub symbols: bool,
    pub grid: bool,
}

impl Default for Drawing {
    fn default() -> Self {
        Self {
            look: Look::default(),
            planes: Colour::WHITE,
            decomposed: false,
            symbols: false,
            grid: true,
        }
    }
}

impl Motion {
    const ALL: [Self; 3] = [Self::Paused, Self::Running, Self::Endless];

    pub fn name(self) -> &'static str {
        ["no", "yes", "forever"][self as usize]
    }
}

impl Link {
    pub fn to(request: Request) -> Self {
        Self { request, ..Self::default() }
    }

    /// Parses what follows the `#`. Text with no source opens the scenario `usual`.
    pub fn read(text: &str, usual: &str) -> Result<Self> {
        // An omitted key takes its default, and not the reader's choice for other boards.
        let mut link = Self {
            drawing: Some(Drawing::default()),
            step: Some(1),
            ..Self::to(Request::of(usual))
        };
        let text = TRACKING_KEYS.iter().fold(text.to_owned(), |text, key| {
            text.replace(&format!("?{key}"), &format!("&{key}"))
        });
        let pairs = || form_urlencoded::parse(text.as_bytes());
        if pairs().filter(|(key, _)| SOURCES.contains(&&**key)).count() > 1 {
            return Err(link.label_fault(Fault::input("it has more than one board")));
        }
        // The source is read first, since other keys may change what it has set.
        let (source, rest): (Vec<_>, Vec<_>) =
            pairs().partition(|(key, _)| SOURCES.contains(&&**key));
        for (key, value) in source.into_iter().chain(rest) {
            link.set(&key, &value).map_err(|fault| {
                link.label_fault(fault.at(format_args!("`{}`", words::printable(&key))))
            })?;
        }
        Ok(link)
    }

    /// Parses `text`, if it is the address of a board and nothing else.
    pub fn within(text: &str) -> Option<Result<Self>> {
        let (page, link) = text.trim().split_once('#')?;
        let is_address = ["http://", "https://"].iter().any(|start| page.starts_with(start));
        let has_source =
            form_urlencoded::parse(link.as_bytes()).any(|(key, _)| SOURCES.contains(&&*key));
        (is_address && !page.contains(char::is_whitespace) && has_source)
            .then(|| Self::read(link, "empty"))
    }

    /// This link at half the width and height, if it names one of the huge scenarios, which suit any size.
    pub fn halved(&self) -> Option<Self> {
        const SMALLEST: u64 = 512;
        let Request { source, contents, overrides, .. } = &self.request;
        let entry = built_in(source.to_str()?)
            .filter(|entry| entry.section == Section::Huge && contents.is_none())?;
        let size = overrides.size.or(entry.summary().ok()?.size)?;
        let mut link = Self { area: None, checkpoint: None, ..self.clone() };
        link.request.overrides.size = Some(Size::new(size.width / 2, size.height / 2));
        (size.width.min(size.height) >= 2 * SMALLEST).then_some(link)
    }

    /// Marks an input fault as damage to the link, if the link was read from text.
    pub fn label_fault(&self, fault: Fault) -> Fault {
        match fault.cause {
            Cause::Input if self.drawing.is_some() => fault.at("this link is damaged"),
            _ => fault,
        }
    }

    pub async fn open(&self, launcher: &Launcher, observer: &dyn Observer) -> Result<Scene> {
        let mut launcher = launcher.clone();
        self.configure(&mut launcher);
        let backend = launcher.backend().await?;
        let backends = std::slice::from_ref(&backend);
        let mut opened = ops::open(&self.request, backends, observer).await?;
        let checkpoint = match &self.checkpoint {
            Some(request) => Some(request.prepare(backends).await?),
            None => None,
        };
        match &mut opened {
            Opened::Flat(setup) => self.set_start(setup),
            Opened::Volume(setup) => self.set_start(setup),
        }
        if !self.unknown_keys.is_empty() {
            let keys = self.unknown_keys.join(", ");
            let notice =
                format!("Life+ does not know these keys of the link, and ignores them: {keys}");
            observer.notice(notice.into());
        }
        let stops = self.motion != Some(Motion::Endless);
        launcher.resumed_scene(opened, checkpoint, backend, stops).await
    }

    fn configure(&self, launcher: &mut Launcher) {
        launcher.engine = self.engine.unwrap_or(launcher.engine);
        launcher.speed =
            self.speed.or(self.drawing.map(|_| Speed::default())).unwrap_or(launcher.speed);
        launcher.step = self.step.unwrap_or(launcher.step);
    }

    fn set_start<L: Runnable>(&self, setup: &mut Setup<L>) {
        setup.title = self.title.clone().unwrap_or(std::mem::take(&mut setup.title));
        setup.opens_at = self.generation.or(setup.opens_at);
        setup.opens_running =
            self.motion.map(|motion| motion != Motion::Paused).or(setup.opens_running);
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let request = &mut self.request;
        let drawing = self.drawing.get_or_insert_default();
        let look = &mut drawing.look;
        match key {
            "scenario" => request.source = scenario(value)?,
            "rle" => *request = in_memory(value.as_bytes().into()),
            "board" => *request = encoded_file(value)?,
            "checkpoint" => self.checkpoint = Some(encoded_file(value)?.into()),
            "soup" => {
                request.source = "soup".into();
                request.overrides.size = Some(value.parse()?);
            }
            "name" if request.contents.is_some() => {
                request.source = value.replace(['/', '\\'], " ").into()
            }
            "name" => return Err(Fault::input("only an `rle` or a `board` takes a name")),

            "rule" => {
                let (rule, law) = crate::format::rules::built_in(value)?;
                (request.overrides.rule, request.overrides.law) =
                    (Some(rule), request.overrides.law.or(law));
            }
            "size" => request.overrides.size = Some(value.parse()?),
            _ if let Some(spec) =
                Request::spec(key).filter(|spec| SOURCE_OPTIONS.contains(&spec.name)) =>
            {
                (spec.set)(request, value.as_ref())?
            }

            "engine" => self.engine = Some(value.parse()?),
            "generation" => self.generation = Some(parse::generation(value)?),
            "run" => {
                self.motion = Some(parse::choose(value, "an answer", &Motion::ALL, Motion::name)?)
            }
            "speed" => self.speed = Some(Speed::near(parse::count(1..=u64::MAX)(value)?)),
            "step" => self.step = Some(parse::count(1..=u64::MAX)(value)?),

            "palette" => self.palette = Some(value.parse()?),
            "planes" if value == Colour::EMPTY.name() => drawing.planes = Colour::EMPTY,
            "planes" => drawing.planes = value.parse()?,
            "flat" => look.is_flat = switch(value)?,
            _ if let Some(spec) = Look::spec(key) => (spec.set)(look, value.as_ref())?,
            "decomposed" => drawing.decomposed = switch(value)?,
            "symbols" => drawing.symbols = switch(value)?,
            "grid" => drawing.grid = switch(value)?,
            "view" => self.area = Some(parse_view(value)?),
            "follow" => self.follows = switch(value)?,
            "orbit" => self.orbit = Some(value.parse()?),
            "cut" => self.cut = Some(value.parse()?),

            "unsaved" => self.is_unsaved = switch(value)?,
            "tab" => {
                self.placement = Placement::Restored(parse::count(0..=u16::MAX.into())(value)?)
            }
            // The page handles this key.
            "embed" => {}
            _ if TRACKING_KEYS.iter().any(|start| key.starts_with(start)) => {}
            _ if self.unknown_keys.len() < MOST_KEYS_NAMED => {
                let start: String = key.chars().take(40).collect();
                self.unknown_keys.push(format!("`{}`", words::printable(&start)))
            }
            _ => {}
        }
        Ok(())
    }
}

impl Viewer {
    /// Applies a link's view and look to the scene that it has just opened.
    pub(super) fn apply_link(&mut self, link: Link) {
        let workspace = &mut self.workspace;
        link.configure(&mut workspace.launcher);
        if let Some(Drawing { look, planes, decomposed, symbols, grid }) = link.drawing {
            if let Some(readout) = self.scene.readout_mut() {
                readout.overruled_choice = Some(workspace.display.palette_choices);
            }
            workspace.display =
                Display { look, planes, decomposed, symbols, grid, ..workspace.display };
        }
        match &mut self.scene {
            Scene::Board(board) => {
                board.palette = link.palette.or(board.palette);
                link.area.into_iter().for_each(|area| board.camera.show(area));
                board.camera.follows |= link.follows;
            }
            Scene::Volume(volume) => {
                volume.palette = link.palette;
                volume.orbits[0] = link.orbit.unwrap_or_default();
                if let Some(cut) = link.cut
                    && let Ok(place) = cut.place(volume.size())
                {
                    volume.cut_across(cut.axis);
                    volume.cut.1 = place;
                }
            }
            Scene::Game(_) => {}
        }
        if link.speed.is_none() {
            self.apply_scenario_speed();
        }
        link.stop.into_iter().for_each(|index| self.reach_stop(index));
        if link.is_unsaved {
            self.scene.mark_unsaved();
        }
        let name = link.request.source.to_str().unwrap_or_default();
        let is_built_in = ["soup", "empty"].contains(&name) || built_in(name).is_some();
        let Request { contents, rule_name, overrides, .. } = &link.request;
        let is_portable = contents.is_none()
            && rule_name.is_none()
            && overrides.rule.is_none_or(|rule| rule.file().is_none());
        if let Some(readout) = self.scene.readout_mut() {
            readout.origin = (is_built_in && is_portable).then(|| link.request.into());
        }
    }
}

fn scenario(name: &str) -> Result<PathBuf> {
    let found = built_in(name).map(|entry| entry.name).or((name == "empty").then_some("empty"));
    found.map(PathBuf::from).ok_or_else(|| {
        let name = words::printable(name);
        let last = GALLERY.len() - 1;
        Fault::input(format!("there is no scenario `{name}`; the gallery has numbers 0 to {last}"))
    })
}

fn encoded_file(base64: &str) -> Result<Request> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(base64);
    bytes.map(in_memory).map_err(|_| Fault::input("some characters are missing or changed"))
}

fn in_memory(bytes: Vec<u8>) -> Request {
    Request { contents: Some(bytes.into()), ..Request::of("A shared board") }
}

/// Parses a yes or a no. A key with no value means yes.
fn switch(value: &str) -> Result<bool> {
    let name = |is_on: bool| if is_on { "yes" } else { "no" };
    Ok(value.is_empty() || parse::choose(value, "an answer", &[true, false], name)?)
}

fn parse_view(text: &str) -> Result<VisibleArea> {
    let read = || {
        let parts: Vec<&str> = text.split(',').collect();
        let ([x, y, across, down], within) = match parts[..] {
            [x, y, across, down] => ([x, y, across, down], DVec2::ZERO),
            [x, y, across, down, right, lower] => {
                ([x, y, across, down], DVec2::new(right.parse().ok()?, lower.parse().ok()?))
            }
            _ => return None,
        };
        let middle = Point::new(x.parse().ok()?, y.parse().ok()?);
        let cells = DVec2::new(across.parse().ok()?, down.parse().ok()?);
        let is_near = |at: i64| at.unsigned_abs() <= crate::model::COORDINATE_LIMIT as u64;
        let is_valid = cells.cmpgt(DVec2::ZERO).all() && cells.cmplt(DVec2::splat(1e21)).all();
        (is_valid && within.abs().cmple(DVec2::ONE).all() && is_near(middle.x) && is_near(middle.y))
            .then_some(VisibleArea { middle, within, cells })
    };
    read().ok_or_else(|| {
        Fault::input("a view is its middle cell and its size in cells, as in 0,0,160,90")
    })
}
