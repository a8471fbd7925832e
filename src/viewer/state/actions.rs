//! Everything that a key, a button or a menu can do. One table gives each its keys and its words,
//! so that the menus, the tooltips and the help cannot disagree. The main keys are Golly's.

use crate::host::IS_PAGE;
use crate::model::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pan,
    Draw,
    Line,
    Rectangle,
    Flood,
    Erase,
    Select,
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    RunOrPause,
    Step,
    Leap,
    StepBack,
    Reset,
    Faster,
    Slower,
    Fit,
    Follow,
    Dive,
    LivingDive,
    TieSpeed,
    AddShot,
    Shots,
    ZoomIn,
    ZoomOut,
    /// Scrolls right and down, in eighths of the view.
    Scroll(i8, i8),
    /// Moves the pattern in hand, or else the selected cells, so many cells right and down.
    Nudge(i8, i8),
    Decompose,
    Symbols,
    Trails,
    Activity,
    Looks,
    FullScreen,
    History,
    Slice,
    MoveCut(i8),
    Grid,
    Minimap,
    Sidebar,
    Compare,
    Race,
    ExportReport,
    Hint,
    Census,
    Search,
    Predecessor,
    Game,
    Use(Tool),
    Ink(State),
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Cancel,
    Clear,
    Fill,
    Recolour,
    AdvanceSelection,
    FlipLeftRight,
    FlipTopBottom,
    TurnRight,
    TurnLeft,
    TakeCell,
    PutDown,
    Recipes,
    Ghost,
    Lanes,
    Periods,
    Explore,
    Labels,
    Notes,
    NewTab,
    DuplicateTab,
    CloseTab,
    /// Goes so many tabs to the right.
    SwitchTab(i8),
    SideBySide,
    Gallery,
    Library,
    Rules,
    Browse,
    Studio,
    New,
    NewSoup,
    Open,
    OpenPicture,
    TakePhoto,
    Save,
    ExportPicture,
    ExportFilm,
    ExportForGolly,
    Share,
    Menu,
    Tour,
    Help,
    Quit,
}

pub struct Binding {
    pub action: Action,
    pub label: &'static str,
    pub keys: &'static [&'static str],
    pub tip: &'static str,
}

impl Binding {
    /// The key that menus show, or an empty string.
    pub fn key(&self) -> &'static str {
        self.own_keys().next().unwrap_or_default()
    }

    /// The keys that work on this platform. A web page cannot or should not take the browser's shortcuts.
    pub fn own_keys(&self) -> impl Iterator<Item = &'static str> {
        const RESERVED: [&str; 10] = [
            "Ctrl+N",
            "Ctrl+Shift+N",
            "Ctrl+Q",
            "Ctrl+R",
            "Ctrl+T",
            "Ctrl+W",
            "Ctrl+Tab",
            "Ctrl+Shift+Tab",
            "F5",
            "F11",
        ];
        self.keys.iter().copied().filter(|key| !(IS_PAGE && RESERVED.contains(key)))
    }
}

const fn bind(
    action: Action,
    label: &'static str,
    keys: &'static [&'static str],
    tip: &'static str,
) -> Binding {
    Binding { action, label, keys, tip }
}

#[rustfmt::skip]
pub const MENUS: [(&str, &[Binding]); 7] = [
    ("File", &[
        bind(Action::Gallery, "Gallery", &["G"], "Choose one of the built-in scenarios"),
        bind(Action::Library, "Library", &["Ctrl+L"], "Choose a well-known pattern to stamp on the board"),
        bind(Action::Rules, "Rules…", &["Ctrl+Shift+L"], "Choose another rule, from previews"),
        bind(Action::Studio, "Studio", &["Ctrl+F"], "Make a fractal"),
        bind(Action::New, "New", &["Ctrl+N"], "Open an empty board"),
        bind(Action::NewSoup, "New soup…", &["Ctrl+Shift+N"], "Start with a random board of any size"),
        bind(Action::Browse, "Browse a folder…", &["Ctrl+Shift+O"], "Look through a folder of patterns, such as Golly's"),
        bind(Action::Open, "Open…", &["Ctrl+O"], "Open a pattern, a picture or a scenario"),
        bind(Action::OpenPicture, "Open a picture…", &[], "Bring a photograph or a drawing to life"),
        bind(Action::TakePhoto, "Take a photograph…", &[], "Bring what the camera sees to life"),
        bind(Action::Save, "Save…", &["Ctrl+S"], "Save the board as it stands"),
        bind(Action::ExportPicture, "Export a picture…", &["Ctrl+E"], "Save the view, the board or the selection, at any size"),
        bind(Action::ExportForGolly, "Export for Golly…", &[], "Save the colours as the states of a rule, so that Golly runs them"),
        bind(Action::ExportFilm, "Export a film…", &["Ctrl+Shift+E"], "Record the coming generations, or a zoom down to single cells"),
        bind(Action::Share, "Share…", &["Ctrl+U"], "Make a link to the board as it stands, or embed it in a web page"),
        bind(Action::Quit, "Quit", &["Ctrl+Q"], "Close the window"),
    ]),
    ("Edit", &[
        bind(Action::Undo, "Undo", &["Ctrl+Z", "Z"], "Go back to just before the last edit"),
        bind(Action::Redo, "Redo", &["Ctrl+Shift+Z", "Ctrl+Y"], "Make the last undone edit again"),
        bind(Action::Cut, "Cut", &["Ctrl+X"], "Copy the selection as RLE, and clear it"),
        bind(Action::Copy, "Copy", &["Ctrl+C"], "Copy the selection, or the board, as RLE"),
        bind(Action::Paste, "Paste", &["Ctrl+V", "V"], "Pick up a pattern from the clipboard"),
        bind(Action::SelectAll, "Select all", &["Ctrl+A", "A"], "Select every live cell"),
        bind(Action::Cancel, "Deselect", &["Escape"], "Drop the selection, or what is being pasted"),
        bind(Action::Clear, "Clear", &["Delete", "Backspace"], "Empty the selection"),
        bind(Action::Fill, "Fill at random", &["Ctrl+5"], "Fill the selection in the pen's colour; white gives all colours"),
        bind(Action::Recolour, "Recolour", &["Ctrl+K"], "Give the selection, or what is being pasted, the pen's colour"),
        bind(Action::AdvanceSelection, "Advance the selection", &["Ctrl+Space"], "Step only the selected cells, by one generation"),
        bind(Action::FlipLeftRight, "Flip left to right", &["X"], "Mirror the selection, or what is being pasted"),
        bind(Action::FlipTopBottom, "Flip top to bottom", &["Y"], "Mirror the selection, or what is being pasted"),
        bind(Action::TurnRight, "Turn clockwise", &[">"], "Rotate the selection, or what is being pasted"),
        bind(Action::TurnLeft, "Turn anticlockwise", &["<"], "Rotate the selection, or what is being pasted"),
        bind(Action::Use(Tool::Pan), "Pan", &["H", "F5"], "Drag to move the view"),
        bind(Action::Use(Tool::Draw), "Draw", &["D", "F2"], "Draw cells in the pen's colour"),
        bind(Action::Use(Tool::Line), "Line", &["/"], "Drag out a straight line"),
        bind(Action::Use(Tool::Rectangle), "Rectangle", &["O"], "Drag out the outline of a rectangle"),
        bind(Action::Use(Tool::Flood), "Flood", &["U"], "Fill a patch of one colour, within the selection or the view"),
        bind(Action::Use(Tool::Erase), "Erase", &["E", "0"], "Erase cells"),
        bind(Action::Use(Tool::Select), "Select", &["S", "F4"], "Drag out a selection, or drag it to move its cells"),
    ]),
    ("Run", &[
        bind(Action::RunOrPause, "Run", &["Enter"], "Run or pause"),
        bind(Action::Step, "Step", &["Space"], "Step the board, or what is being pasted"),
        bind(Action::Leap, "Leap", &["Tab"], "Jump a second's worth of generations at once"),
        bind(Action::StepBack, "Back", &["B"], "Go back one step, or wind back what is being pasted"),
        bind(Action::Reset, "Reset", &["Ctrl+R", "R"], "Go back to the board as it was last edited"),
        bind(Action::Faster, "Faster", &["+", "="], "Double the speed"),
        bind(Action::Slower, "Slower", &["-", "_"], "Halve the speed"),
        bind(Action::TieSpeed, "Tie speed to zoom", &[";"], "Run faster as you zoom out, so that there is motion at every scale"),
        bind(Action::Compare, "Compare", &["C"], "Run the GPU and the CPU side by side, and check every cell"),
        bind(Action::Race, "Race", &["Ctrl+Enter"], "Run the GPU and the CPU each at full speed, and check that they agree"),
        bind(Action::ExportReport, "Export a report…", &["Ctrl+Shift+Enter"], "Time the GPU and the CPU on boards of many sizes, and save a chart to post"),
        bind(Action::Hint, "Hint", &["K"], "Shade each cell by what adding or removing it would do to the population"),
        bind(Action::Census, "Census", &["Ctrl+I"], "Identify the selection, and list the objects that the board settles into"),
        bind(Action::Search, "Soup search…", &["Ctrl+Shift+F"], "Run random soups by the thousand, and open the objects found"),
        bind(Action::Predecessor, "Predecessor…", &["Ctrl+B"], "Find a pattern that evolves into the selection, or the board"),
        bind(Action::Game, "Play the game", &["Ctrl+G"], "White against black, on a chessboard"),
    ]),
    ("View", &[
        bind(Action::Fit, "Fit", &["F"], "Show every live cell"),
        bind(Action::Follow, "Follow", &["T"], "Keep a moving pattern in view"),
        bind(Action::Dive, "Dive", &["J"], "Zoom from the whole pattern down to single cells, and back; a running board keeps running"),
        bind(Action::LivingDive, "Living dive", &["."], "Dive while the board runs, slowing as the view zooms in"),
        bind(Action::AddShot, "Add a shot", &[","], "Record this view and generation as a keyframe of a film"),
        bind(Action::Shots, "Shots…", &[], "Time and caption the recorded shots, and film them"),
        bind(Action::ZoomIn, "Zoom in", &["]"], "Double the scale"),
        bind(Action::ZoomOut, "Zoom out", &["["], "Halve the scale"),
        bind(Action::Decompose, "Planes", &["P"], "Show red, green, blue and their superposition side by side"),
        bind(Action::Symbols, "Symbols", &["W"], "Show a letter for each colour, in black and white"),
        bind(Action::Trails, "Trails", &["Q"], "Let moving life leave trails that fade"),
        bind(Action::Activity, "Heat map", &["9"], "Light up where things are still happening"),
        bind(Action::Looks, "Looks", &["8"], "Choose the palette, trails, glow and exposure"),
        bind(Action::History, "History as a volume…", &["Ctrl+H"], "Stack the coming generations in 3D, and rotate the stack"),
        bind(Action::Slice, "Slice", &["N"], "Show one layer of a 3D board, to draw in"),
        bind(Action::Grid, "Grid", &["L"], "Draw lines between cells when zoomed in"),
        bind(Action::Labels, "Labels", &[], "Show the board's text labels"),
        bind(Action::Minimap, "Minimap", &["M"], "Show a map of the whole board when part of it is out of view"),
        bind(Action::Sidebar, "Sidebar", &["I"], "Show the populations, the rule and other settings"),
        bind(Action::FullScreen, "Full screen", &["F11"], "Fill the screen, or go back to a window"),
    ]),
    ("Build", &[
        bind(Action::Recipes, "How to make it…", &["Ctrl+M"], "Find collisions of gliders that make the selection, or another object"),
        bind(Action::TakeCell, "Take one cell", &["Insert"], "Take a cell of the pen's colour in hand, to place exactly"),
        bind(Action::PutDown, "Put down", &[], "Put down the pattern in hand"),
        bind(Action::Ghost, "Ghost", &["Ctrl+Shift+G"], "While a pattern is in hand, show what the board would become with it"),
        bind(Action::Lanes, "Lanes", &["\\"], "Show the strip that each spaceship sweeps"),
        bind(Action::Periods, "Periods", &["Ctrl+P"], "Colour each cell of the selected oscillator, or of the board, by its period"),
        bind(Action::Use(Tool::Label), "Label", &["'"], "Put text on the board, or change or drag a label"),
        bind(Action::Notes, "Name and comments…", &["Ctrl+Shift+M"], "Read and edit the pattern's name, author and comments"),
        bind(Action::Explore, "Explore rules…", &["Ctrl+J"], "Watch soups under neighbouring or random rules, and choose one"),
    ]),
    ("Tabs", &[
        bind(Action::NewTab, "New tab", &["Ctrl+T"], "Open an empty board, and keep this one"),
        bind(Action::DuplicateTab, "Duplicate", &["Ctrl+D"], "Copy the board, as it stands, into a new tab"),
        bind(Action::CloseTab, "Close tab", &["Ctrl+W"], "Close this board"),
        bind(Action::SwitchTab(1), "Next tab", &["Ctrl+Tab", "}"], "Go to the tab on the right"),
        bind(Action::SwitchTab(-1), "Previous tab", &["Ctrl+Shift+Tab", "{"], "Go to the tab on the left"),
        bind(Action::SideBySide, "Side by side", &["|"], "Show this board beside the last one, and run the two in step"),
    ]),
    ("Help", &[
        bind(Action::Tour, "Tour", &["F3"], "See what Life+ is, in short steps"),
        bind(Action::Help, "Controls", &["?", "F1"], "Show every key and gesture"),
    ]),
];

impl Action {
    /// Whether the action only moves through time or space, and so needs no panel and changes no cell.
    pub fn is_for_watching(self) -> bool {
        use Action::*;
        self.moves_in_time()
            || matches!(self, Faster | Slower | Fit | Follow | ZoomIn | ZoomOut | Scroll(..))
    }

    /// Whether the action is the viewer's, whatever kind of scene is on show.
    pub(super) fn is_for_tabs(self) -> bool {
        use Action::*;
        matches!(self, NewTab | DuplicateTab | CloseTab | SwitchTab(_) | SideBySide)
    }

    pub(super) fn needs_gpu(self) -> bool {
        matches!(self, Self::Compare | Self::Race | Self::ExportReport)
    }

    pub(super) fn moves_in_time(self) -> bool {
        matches!(self, Self::RunOrPause | Self::Step | Self::Leap | Self::StepBack | Self::Reset)
    }

    /// `key` is written as in [`MENUS`], with letters in capitals.
    pub fn of_key(key: &str) -> Option<Self> {
        match key {
            "Left" => Some(Self::Scroll(-1, 0)),
            "Right" => Some(Self::Scroll(1, 0)),
            "Up" => Some(Self::Scroll(0, -1)),
            "Down" => Some(Self::Scroll(0, 1)),
            "PageUp" => Some(Self::MoveCut(-1)),
            "PageDown" => Some(Self::MoveCut(1)),
            "1" | "2" | "3" | "4" | "5" | "6" | "7" => key.parse().ok().map(State).map(Self::Ink),
            _ => bindings()
                .find(|binding| binding.own_keys().any(|own| own == key))
                .map(|binding| binding.action),
        }
    }

    pub fn binding(self) -> Option<&'static Binding> {
        bindings().find(|binding| binding.action == self)
    }

    /// Whether holding the action's key down repeats it.
    pub fn repeats(self) -> bool {
        use Action::*;
        matches!(self, Step | AdvanceSelection | Leap | StepBack | Undo | Redo)
            || matches!(
                self,
                Faster | Slower | ZoomIn | ZoomOut | Scroll(..) | Nudge(..) | MoveCut(_)
            )
    }
}

pub fn bindings() -> impl Iterator<Item = &'static Binding> {
    MENUS.iter().flat_map(|(_, bindings)| *bindings)
}
