//! The scene of a volume: its cameras, its cut, and drawing in its slice.

use glam::{UVec2, UVec3, Vec2};

use super::actions::{Action, Tool};
use super::board::line;
use super::playing::Playing;
use super::workspace::{Display, Launcher, Workspace};
use crate::engine::Backend;
use crate::export::Options;
use crate::fault::Result;
use crate::model::{Colour, Look, Palette, Point, Point3, Volume};
use crate::render::{Cut, Orbit, VolumeModel, VolumeShot};
use crate::source::Setup;
use crate::viewer::messages::Command;
use crate::viewer::playback::StartOptions;

/// The angle by which an arrow key turns the volume.
const KEY_TURN: f32 = std::f32::consts::PI / 24.0;

pub struct VolumeScene {
    pub playing: Playing<Volume>,
    /// The cameras of the whole volume and of the slice.
    pub orbits: [Orbit; 2],
    /// The axis that the cut is across, and the cut's offset from the volume's corner.
    pub cut: (usize, u32),
    pub is_cut: bool,
    pub shows_slice: bool,
    /// The palette that a link set.
    pub palette: Option<Palette>,
    pub pointer: Option<UVec3>,
    /// The latest frame on the current device, and whether frames have been requested there.
    pub model: Option<VolumeModel>,
    pub has_requested: bool,
    last_drawn: Option<UVec3>,
}

impl VolumeScene {
    pub async fn new(
        mut setup: Setup<Volume>,
        backend: Backend,
        launcher: &Launcher,
        options: StartOptions<Volume>,
    ) -> Result<Self> {
        // A history from a file has no run length, but it too ends at its last layer.
        if let Some(history) = setup.board.history.as_ref().filter(|_| setup.run_length == 0) {
            setup.run_length = history.last_generation().saturating_sub(setup.board.generation);
            setup.opens_running.get_or_insert(false);
        }
        Ok(Self {
            cut: (2, setup.board.cells.size().z / 2),
            playing: Playing::new(setup, backend, launcher, options).await?,
            orbits: [Orbit::default(), Orbit::facing(2)],
            is_cut: false,
            shows_slice: false,
            palette: None,
            pointer: None,
            model: None,
            has_requested: false,
            last_drawn: None,
        })
    }

    pub fn size(&self) -> UVec3 {
        self.playing.world.size
    }

    pub fn palette(&self, display: Display) -> Palette {
        self.playing.readout.users_palette(display).or(self.palette).unwrap_or(Palette::PURE)
    }

    pub fn shot(&self, pixels: UVec2, is_slice: bool, display: Display) -> VolumeShot {
        VolumeShot {
            board: self.size(),
            pixels,
            orbit: self.orbits[usize::from(is_slice)],
            cut: (self.is_cut || is_slice).then_some(self.cut),
            is_slice,
            planes: display.planes,
            palette: self.palette(display),
        }
    }

    /// The options for a picture from the current camera.
    pub fn picture_options(&self, display: Display) -> Options {
        let cut = self.is_cut.then(|| Cut { axis: self.cut.0, at: self.cut_at() });
        Options {
            orbit: Some(self.orbits[0]),
            cut,
            plane: display.lone_plane(),
            look: Look { palette: self.palette(display), ..Look::default() },
            ..Options::default()
        }
    }

    pub fn cut_across(&mut self, axis: usize) {
        self.cut = (axis, self.size()[axis] / 2);
        self.orbits[1] = Orbit::facing(axis);
        self.is_cut = true;
    }

    /// The coordinate of the slice.
    pub fn cut_at(&self) -> i64 {
        Point3::of(UVec3::splat(self.cut.1), self.size()).0[self.cut.0]
    }

    pub fn refresh(&mut self, workspace: &mut Workspace) {
        for model in self.playing.refresh(workspace) {
            self.model.replace(model).into_iter().for_each(VolumeModel::release);
        }
    }

    pub fn request_frames(&mut self, workspace: &Workspace) {
        if let Some(gpu) = &workspace.launcher.adapters.opened
            && !self.has_requested
        {
            self.playing.send(Command::Count(gpu.clone()));
            self.has_requested = true;
        }
    }

    /// Whether an action applies to this volume. A history cannot be edited.
    pub fn why_not(&self, action: Action) -> Option<&'static str> {
        (!self.can(action)).then_some("it does not work on this volume")
    }

    fn can(&self, action: Action) -> bool {
        use Action::*;
        match action {
            Undo | Redo => true,
            Use(Tool::Draw | Tool::Erase) | Ink(_) => self.playing.world.world.is_some(),
            RunOrPause | Step | Leap | StepBack | Reset | Faster | Slower | Game | Fit | ZoomIn
            | ZoomOut | Scroll(..) | Slice | MoveCut(_) | Sidebar | Use(Tool::Pan) | Gallery
            | New | Open | Save | ExportPicture | ExportFilm | Help | Quit | Browse | Studio
            | NewSoup | OpenPicture | TakePhoto | Tour | FullScreen | Share | Menu => true,
            _ => false,
        }
    }

    /// Handles an action, and returns false if the viewer is still to handle it.
    pub fn act(&mut self, action: Action, workspace: &mut Workspace) -> bool {
        match action {
            Action::Cancel => workspace.message = None,
            _ if let Some(reason) = self.why_not(action) => workspace.refuse(action, reason),
            Action::Fit => self.orbits = [Orbit::default(), Orbit::facing(self.cut.0)],
            Action::ZoomIn => self.orbits[0].magnify(1.25),
            Action::ZoomOut => self.orbits[0].magnify(0.8),
            Action::Scroll(x, y) => self.orbits[0].turn(Vec2::new(x.into(), y.into()) * KEY_TURN),
            Action::Slice => {
                self.shows_slice ^= true;
                self.is_cut = self.shows_slice;
            }
            Action::MoveCut(by) => {
                let (axis, at) = self.cut;
                self.cut.1 = at.saturating_add_signed(by.into()).min(self.size()[axis] - 1);
                self.is_cut = true;
            }
            Action::Use(Tool::Draw | Tool::Erase) | Action::Ink(_) if !self.shows_slice => {
                self.act(Action::Slice, workspace);
                return false;
            }
            _ => return false,
        }
        true
    }

    /// Handles a press of the main button on the slice, or a drag across it.
    pub fn draw_in_slice(&mut self, place: Option<UVec3>, is_first: bool, workspace: &Workspace) {
        if is_first {
            self.playing.begin_gesture();
        }
        let last = std::mem::replace(&mut self.last_drawn, place).filter(|_| !is_first);
        let Some(place) = place.filter(|&place| Some(place) != last) else { return };
        let [u, v] = [1, 2].map(|turn| (self.cut.0 + turn) % 3);
        let flat = |place: UVec3| Point::new(place[u].into(), place[v].into());
        let spot = |Point { x, y }: Point| {
            let mut solid = place;
            (solid[u], solid[v]) = (x as u32, y as u32);
            Point3::of(solid, self.size())
        };
        let stroke = last.map_or(vec![flat(place)], |last| line(flat(last), flat(place)));
        let colour = workspace.pen.paint().unwrap_or_default().colour().unwrap_or(Colour::WHITE);
        let cells = stroke.into_iter().map(spot).collect();
        self.playing.edit((cells, colour, workspace.display.planes));
    }
}
