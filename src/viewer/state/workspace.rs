//! The state that outlasts any scene: the user's choices, the open dialog and the last message.

use std::sync::Arc;

use super::actions::{Action, Tool};
use super::exports::Exports;
use super::jobs::{Job, Jobs};
use super::purpose::Purpose;
use super::settings::SettingsStore;
use crate::device::AdapterChoice;
use crate::engine::{Backend, EngineKind};
use crate::fault::{Cause, Result};
use crate::format::{Label, Overrides, rules};
use crate::host::{IS_PAGE, Instant};
use crate::model::{
    Colour, ColourLaw, Look, Palette, Plane, Rule, Side, Size, State, Symmetry, World,
};
use crate::source::{Request, Soup};
use crate::study::predecessor::Query;
use crate::viewer::player::Wake;
use crate::viewer::speed::Speed;

/// All that is needed to start another board, on any thread. The engine, speed and step are the user's last choices; an
/// open board has its own.
#[derive(Clone)]
pub struct Launcher {
    pub engine: EngineKind,
    pub adapters: AdapterChoice,
    pub speed: Speed,
    /// The generations in a step.
    pub step: u64,
    pub(super) wake: Wake,
}

impl Launcher {
    /// `wake` is called, perhaps from another thread, whenever the viewer has an update to handle.
    pub fn new(
        engine: EngineKind,
        adapters: AdapterChoice,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self { engine, adapters, speed: Speed::default(), step: 1, wake: Arc::new(wake) }
    }

    pub async fn backend(&self) -> Result<Backend> {
        Backend::choose(self.engine, &self.adapters).await
    }
}

/// A page of the sidebar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Board,
    World,
    Look,
    Objects,
    Fractal,
}

/// How the board is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Display {
    pub planes: Colour,
    pub decomposed: bool,
    pub symbols: bool,
    pub grid: bool,
    pub minimap: bool,
    pub labels: bool,
    pub lanes: bool,
    pub periods: bool,
    /// Whether a pattern in hand has a ghost, and how many generations that looks ahead.
    pub ghost: bool,
    pub ghost_generations: u64,
    pub sidebar: bool,
    pub page: Page,
    /// Whether the chart has the whole run, and not just the last generations.
    pub charts_all: bool,
    /// Whether the step size grows as the view zooms out.
    pub ties_speed: bool,
    /// The look's own palette is ignored in favour of `palette`.
    pub look: Look,
    /// The user's palette, which overrides a scenario's.
    pub palette: Option<Palette>,
    /// How many times the user has chosen a palette.
    pub palette_choices: u32,
}

impl Display {
    pub fn shows(self, page: Page) -> bool {
        self.sidebar && self.page == page
    }

    /// Shows `page`, or the Board page if `page` is already shown.
    pub fn toggle_page(&mut self, page: Page) {
        self.page = if self.shows(page) { Page::Board } else { page };
        self.sidebar = true;
    }

    pub fn lone_plane(self) -> Option<Plane> {
        Plane::ALL.into_iter().find(|plane| plane.colour() == self.planes)
    }
}

/// What putting a pattern down does to the cells under its box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pasting {
    Or,
    Xor,
    Copy,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub tool: Tool,
    pub ink: State,
    /// Whether the ink was chosen as a colour, and not as one of a rule's states.
    pub is_for_colours: bool,
    /// The symmetry with which all painting is repeated.
    pub symmetry: Symmetry,
    pub pasting: Pasting,
}

impl Pen {
    /// The ink as a colour, for a board that has only colours. Any other ink is white there.
    pub fn colour(self) -> Colour {
        self.ink.colour().unwrap_or(Colour::WHITE)
    }

    /// The colour or state that the tool paints, if it paints.
    pub fn paint(self) -> Option<State> {
        match self.tool {
            Tool::Draw | Tool::Line | Tool::Rectangle | Tool::Flood => Some(self.ink),
            Tool::Erase => Some(State::EMPTY),
            Tool::Pan | Tool::Select | Tool::Label => None,
        }
    }
}

/// A modal dialog.
#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Help,
    /// One of the menus, on a screen that has no menu bar.
    Menu(usize),
    Gallery,
    Library,
    Rules,
    Search,
    Recipes,
    Explorer,
    Notes(NotesForm),
    /// A label's text, and which of the board's labels it is unless it is new.
    Label(Label, Option<usize>),
    /// Offers this many tabs of a window that did not close normally.
    #[cfg(not(target_family = "wasm"))]
    Recover(usize),
    Soup(SoupForm),
    OpenPicture,
    Shots,
    /// Offers this smaller size for a scenario that does not fit.
    Smaller(Size),
    Picture,
    /// Asks about unsaved work, and holds the kind of save to offer.
    Unsaved(Purpose),
    /// Whether to change to a world that has no room for some of the cells.
    Crop(World),
    /// How many generations to film.
    Film(u64),
    /// How many generations to stack.
    History(u64),
    Predecessor(Query),
    /// Holds the part of a link after the `#`.
    Share(String),
    /// Asks for a file's name, where the system has no dialog of its own.
    Path {
        purpose: Purpose,
        text: String,
    },
}

impl Dialog {
    /// Whether an answer would change the board that was current when the dialog opened.
    pub(super) fn is_about_the_board(&self) -> bool {
        matches!(self, Self::Notes(_) | Self::Label(..) | Self::Crop(_))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct NotesForm {
    pub name: String,
    pub author: String,
    pub comments: String,
}

/// The fields of the New soup dialog.
#[derive(Clone, Debug, PartialEq)]
pub struct SoupForm {
    /// As typed.
    pub size: String,
    pub sides: Side,
    /// As typed. If unchanged, `world_rule` is used, since a rule from a file may not be found by its name.
    pub rule: String,
    pub world_rule: Rule,
    pub law: ColourLaw,
    pub symmetry: Symmetry,
    pub density: f64,
    pub seed: u64,
}

impl SoupForm {
    /// A torus under a world's rule and law.
    pub fn new(size: &str, World { rule, law, .. }: World) -> Self {
        Self {
            size: size.into(),
            sides: Side::Wrap,
            rule: rule.to_string(),
            world_rule: rule,
            law,
            symmetry: Symmetry::None,
            density: Soup::under(law).density,
            seed: 1 + super::random() % 999_999,
        }
    }

    pub fn request(&self) -> Result<Request> {
        let (rule, law) = match self.rule == self.world_rule.to_string() {
            true => (self.world_rule, None),
            false => rules::typed(&self.rule, None)?,
        };
        let size = self.size.parse()?;
        self.symmetry.check(size)?;
        // A rule that takes no colour law ignores the board's.
        let law = law.or(rule.unlike_life().is_none().then_some(self.law)).unwrap_or_default();
        let overrides = Overrides {
            rule: Some(rule),
            law: Some(law),
            size: Some(size),
            edges: Some(self.sides.into()),
        };
        overrides.apply(World::default())?;
        Ok(Request {
            overrides,
            seed: Some(self.seed),
            density: Some(self.density),
            symmetry: Some(self.symmetry).filter(|&symmetry| symmetry != Symmetry::None),
            ..Request::of("soup")
        })
    }
}

/// A notice or an error.
pub struct Toast {
    pub text: Result<String>,
    pub since: Instant,
    /// Whether the toast offers our own dialog for typing a file's name.
    pub offers_typing: bool,
}

/// The state of a player that is embedded in another web page.
pub struct Embedding {
    /// The address of the same board in the whole program.
    pub whole: String,
}

pub struct Workspace {
    pub launcher: Launcher,
    pub display: Display,
    pub pen: Pen,
    pub dialog: Option<Dialog>,
    pub message: Option<Toast>,
    pub jobs: Jobs,
    /// Text for the window to put on the clipboard, and whether the window is to read the clipboard.
    pub copied: Option<String>,
    pub wants_clipboard: bool,
    pub toggles_full_screen: bool,
    /// The apgcode of an object that the user has asked how to make.
    pub wants_recipes: Option<String>,
    /// Whether there is room for only one of the sidebar and the tour.
    pub is_compact: bool,
    /// In a browser, the page's address. The fields from here to `embedding` are also for a browser only.
    pub address: Option<String>,
    pub wants_file: bool,
    pub wants_picture: bool,
    pub wants_camera: bool,
    /// Whether the main pointer is a finger. Such a device is taken to have a camera.
    pub has_touch_screen: bool,
    /// Whether the user has asked the system for less motion.
    pub reduces_motion: bool,
    pub embedding: Option<Embedding>,
    pub exports: Exports,
    pub kept: SettingsStore,
}

impl Workspace {
    pub fn new(launcher: Launcher) -> Self {
        Self {
            jobs: Jobs::new(Arc::clone(&launcher.wake)),
            launcher,
            display: Display {
                planes: Colour::WHITE,
                decomposed: false,
                symbols: false,
                grid: true,
                minimap: true,
                labels: true,
                lanes: false,
                periods: false,
                ghost: true,
                ghost_generations: 64,
                sidebar: true,
                page: Page::Board,
                charts_all: false,
                ties_speed: false,
                look: Look::default(),
                palette: None,
                palette_choices: 0,
            },
            pen: Pen {
                is_for_colours: true,
                tool: Tool::Pan,
                ink: Colour::WHITE.into(),
                symmetry: Symmetry::None,
                pasting: Pasting::Or,
            },
            dialog: None,
            message: None,
            copied: None,
            wants_clipboard: false,
            toggles_full_screen: false,
            wants_recipes: None,
            is_compact: false,
            address: None,
            wants_file: false,
            wants_picture: false,
            wants_camera: false,
            has_touch_screen: false,
            reduces_motion: false,
            embedding: None,
            exports: Exports::default(),
            kept: SettingsStore::default(),
        }
    }

    /// Shows a notice or an error. A cancellation is not shown.
    pub fn say(&mut self, text: Result<String>) {
        if !text.as_ref().is_err_and(|fault| fault.cause == Cause::Cancelled) {
            self.message = Some(Toast { text, since: Instant::now(), offers_typing: false });
        }
    }

    /// Whether the action exists on this platform. Menus omit any action that does not.
    pub fn offers(&self, action: Action) -> bool {
        use Action::*;
        match action {
            // Even an embedded player has these.
            Dive | LivingDive | Decompose | Symbols | Trails | Activity | Grid | Hint | Undo => {
                true
            }
            _ if self.embedding.is_some() => action.is_for_watching(),
            Browse | Quit => self.address.is_none(),
            TakePhoto => self.has_touch_screen,
            Share => self.address.is_some(),
            _ => true,
        }
    }

    /// Why this device cannot do an action that it offers, if it cannot.
    pub fn lacks(&self, action: Action) -> Option<&'static str> {
        let reason = if IS_PAGE {
            "this browser has no WebGPU"
        } else {
            "this graphics driver has no compute shaders"
        };
        (action.needs_gpu() && self.launcher.adapters.only_draws()).then_some(reason)
    }

    /// Tells the user why an action does nothing.
    pub fn refuse(&mut self, action: Action, reason: &str) {
        let name = action.binding().map_or("That", |binding| binding.label.trim_end_matches('…'));
        self.say(Ok(format!("{name} is not available: {reason}.")));
    }

    /// Sets the user's palette, and saves it in the settings.
    pub fn choose_palette(&mut self, palette: Option<Palette>) {
        self.display.palette = palette;
        self.display.palette_choices += 1;
        self.kept.settings.palette = palette.map(|palette| palette.to_string());
    }

    /// Returns the value, or shows the error.
    pub fn unless_failed<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|fault| self.say(Err(fault))).ok()
    }

    /// Takes the result of the job in `slot` once the job has ended, or shows its error.
    pub fn collect<T>(&mut self, slot: &mut Option<Job<T>>) -> Option<T> {
        self.unless_failed(Job::collect(slot)?)
    }
}
