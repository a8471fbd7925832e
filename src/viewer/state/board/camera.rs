//! Where the viewer is looking, and how it glides from one scale to another.

use glam::{DVec2, UVec2};

use crate::model::{Point, Rect, View};
use crate::study::dive::Dive;

/// The time in which a zoom covers two thirds of what is left of it.
const GLIDE_SECONDS: f64 = 0.045;

const OCTAVES_A_SECOND: f64 = 1.6;
const REST_IN_OCTAVES: f64 = 3.0;

pub struct Camera {
    pub view: View,
    pub follows: bool,
    /// What the view was fitted to, until the user moves it. It stays fitted through resizing.
    fitted: Option<Rect>,
    /// Where a zoom is going, and the pixel that stays still on the way.
    glide: Option<(View, DVec2)>,
    /// Around what it is fitted to, in pixels.
    margin: u32,
    /// A dive, and how far it has gone in octaves: down, through a rest, and up again.
    flight: Option<(Dive, f64)>,
}

impl Camera {
    pub fn new(cells: Rect, size: UVec2) -> Self {
        Self {
            view: View::framing(cells, size),
            follows: false,
            fitted: Some(cells),
            glide: None,
            margin: 0,
            flight: None,
        }
    }

    pub fn fit(&mut self, cells: Rect) {
        let view = self.framing(cells, self.view.size());
        *self = Self { view, fitted: Some(cells), glide: None, flight: None, ..*self };
    }

    pub fn resize(&mut self, size: UVec2) {
        self.reframe(size, 0);
    }

    /// A view that was fitted stays so, with a `margin` of pixels.
    pub fn reframe(&mut self, size: UVec2, margin: u32) {
        if (size, margin) != (self.view.size(), self.margin) {
            self.settle();
            self.margin = margin;
            self.view =
                self.fitted.map_or(self.view.resized(size), |cells| self.framing(cells, size));
        }
    }

    fn framing(&self, cells: Rect, size: UVec2) -> View {
        View::framing(cells, size - 2 * self.margin).resized(size)
    }

    /// The view to count cells for. On the way out that is one which is yet to come, so that its
    /// edges are ready in time.
    pub fn outlook(&self) -> View {
        if let Some((dive, gone)) = self.flight {
            let top = self.top(dive);
            let left = Self::round_trip(&top) - gone;
            if left < Dive::octaves(&top) + 1.0 {
                return dive.view(
                    &top,
                    ((2.0 * left.min(gone) - 0.6).floor() / 2.0).clamp(0.0, Dive::octaves(&top)),
                );
            }
        }
        let is_wider = |target: &View| target.cells_per_pixel() > self.view.cells_per_pixel();
        self.glide.map(|(target, _)| target).filter(is_wider).unwrap_or(self.view)
    }

    fn top(&self, dive: Dive) -> View {
        dive.top(self.view.size(), self.margin)
    }

    fn round_trip(top: &View) -> f64 {
        2.0 * Dive::octaves(top) + REST_IN_OCTAVES
    }

    /// Moves the picture by so many pixels.
    pub fn drag(&mut self, pixels: DVec2) {
        self.settle();
        self.look(self.view.dragged(pixels));
    }

    pub fn centre_on(&mut self, cell: Point) {
        self.look(self.view.centred_on(cell));
    }

    /// The user's own choice of view ends any following.
    pub fn look(&mut self, view: View) {
        *self = Self { view, follows: false, fitted: None, glide: None, flight: None, ..*self };
    }

    /// Magnifies about a pixel, or about the middle.
    pub fn zoom(&mut self, factor: f64, pointer: Option<DVec2>) {
        let pointer = pointer.unwrap_or((self.view.size() / 2).as_dvec2());
        let from = self.glide.map_or(self.view, |(target, _)| target);
        (self.glide, self.fitted, self.flight) =
            (Some((from.zoomed(factor, pointer), pointer)), None, None);
    }

    /// Takes the view in which the life was last found, if it is following.
    pub fn follow(&mut self, view: View) {
        if self.follows && self.glide.is_none() && view.size() == self.view.size() {
            (self.view, self.fitted) = (view, None);
        }
    }

    pub fn dive(&mut self, dive: Dive) {
        self.look(self.top(dive));
        self.flight = Some((dive, 0.0));
    }

    pub fn is_diving(&self) -> bool {
        self.flight.is_some()
    }

    /// Turns a dive round where it is. Says whether there was one.
    pub fn turn_back(&mut self) -> bool {
        let Some((dive, gone)) = self.flight else { return false };
        self.flight = Some((dive, Self::round_trip(&self.top(dive)) - gone));
        true
    }

    /// Says whether it is still moving. A dive that is on its way up waits sooner than show any of
    /// the figure beyond the cells that have been `counted`.
    pub fn animate(&mut self, seconds: f64, counted: Option<Rect>) -> bool {
        if let Some((dive, gone)) = self.flight {
            let top = self.top(dive);
            let gone = gone + seconds.min(0.1) * OCTAVES_A_SECOND;
            let left = Self::round_trip(&top) - gone;
            let next = dive.view(&top, gone.min(left).clamp(0.0, Dive::octaves(&top)));
            let shown = next.cells().intersection(dive.whole);
            let is_rising = next.cells_per_pixel() > self.view.cells_per_pixel();
            if is_rising && counted.zip(shown).is_some_and(|(counted, shown)| !counted.holds(shown))
            {
                return true;
            }
            self.view = next;
            self.flight = Some((dive, gone));
            if left <= 0.0 {
                self.fit(dive.whole);
            }
            return true;
        }
        let Some((target, pointer)) = self.glide else { return false };
        let left = self.view.cells_per_pixel() / target.cells_per_pixel();
        let factor = left.powf(1.0 - (-seconds / GLIDE_SECONDS).exp());
        self.view = self.view.zoomed(factor, pointer);
        if (left / factor).ln().abs() < 0.01 {
            self.settle();
        }
        self.glide.is_some()
    }

    pub fn settle(&mut self) {
        self.view = self.glide.take().map_or(self.view, |(target, _)| target);
    }
}
