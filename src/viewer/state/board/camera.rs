//! The view of a board, and its animated zooms and dives.

use glam::{DVec2, UVec2};

use crate::model::{Point, Rect, Tiling, View};
use crate::study::dive::Dive;

/// The time constant of a zoom's exponential easing.
const GLIDE_SECONDS: f64 = 0.045;

const OCTAVES_A_SECOND: f64 = 1.6;
const LIVING_OCTAVES_A_SECOND: f64 = 1.0;
const PAUSE_IN_OCTAVES: f64 = 3.0;

/// The part of a board that a view shows, independent of the view's size in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VisibleArea {
    /// The cell at the centre of the view, and the centre's offset within that cell.
    pub middle: Point,
    pub within: DVec2,
    /// The width and height, in cells.
    pub cells: DVec2,
}

impl VisibleArea {
    pub fn of(view: &View) -> Self {
        let centre = (view.size() / 2).as_dvec2();
        let middle = view.cell_at(centre);
        let scale = view.cells_per_pixel();
        let within =
            ((centre - view.place_of(middle)).round() * scale).clamp(-DVec2::ONE, DVec2::ONE);
        Self { middle, within, cells: view.size().as_dvec2() * scale }
    }

    /// A link rounds its numbers, so a cell size that is very near a whole number of pixels is snapped to it.
    fn view(self, size: UVec2, tiling: Tiling) -> View {
        let side = (size.max(UVec2::ONE).as_dvec2() / self.cells).min_element();
        let side = if (side.round() / side - 1.0).abs() < 1e-5 { side.round() } else { side };
        let place = (size / 2).as_dvec2() - (self.within * side).round();
        let view = View::framing(Rect::cell(self.middle), size).retiled(tiling);
        view.anchored(self.middle, place, side.recip()).zoomed(1.0, place)
    }
}

/// What a view stays fitted to when it is resized.
#[derive(Clone, Copy)]
enum Fit {
    Cells(Rect),
    Area(VisibleArea),
}

#[derive(Clone)]
pub struct Camera {
    pub view: View,
    pub follows: bool,
    /// Cleared when the user moves the view.
    fitted: Option<Fit>,
    /// Whether the view has been fitted again since the board opened.
    is_refitted: bool,
    /// The target of a zoom, and the pixel that stays still on the way.
    glide: Option<(View, DVec2)>,
    /// The margin around a fitted view, in pixels.
    margin: u32,
    /// The current dive, and its progress in octaves: down, through a pause at the bottom, and up again.
    flight: Option<(Dive, f64)>,
    octaves_a_second: f64,
}

impl Camera {
    pub fn new(cells: Rect, size: UVec2) -> Self {
        Self {
            view: View::framing(cells, size),
            follows: false,
            fitted: Some(Fit::Cells(cells)),
            is_refitted: false,
            glide: None,
            margin: 0,
            flight: None,
            octaves_a_second: OCTAVES_A_SECOND,
        }
    }

    pub fn fit(&mut self, cells: Rect) {
        self.view = self.framing(cells, self.view.size());
        self.fitted = Some(Fit::Cells(cells));
        self.is_refitted = true;
        (self.glide, self.flight) = (None, None);
    }

    pub fn show(&mut self, area: VisibleArea) {
        self.look(area.view(self.view.size(), self.view.tiling()));
        self.fitted = Some(Fit::Area(area));
    }

    /// The area for a link to state. There is none if the source `has_fixed_view` and the user has not changed it.
    pub fn area(&self, has_fixed_view: bool) -> Option<VisibleArea> {
        match self.fitted {
            Some(Fit::Area(area)) => Some(area),
            Some(Fit::Cells(_)) if has_fixed_view && !self.is_refitted => None,
            _ => (self.view.size().min_element() > 0).then(|| VisibleArea::of(&self.view)),
        }
    }

    pub fn resize(&mut self, size: UVec2) {
        self.reframe(size, 0);
    }

    /// Resizes the view. A fitted view stays fitted, with a `margin` of pixels.
    pub fn reframe(&mut self, size: UVec2, margin: u32) {
        if (size, margin) != (self.view.size(), self.margin) {
            self.settle();
            self.margin = margin;
            self.refit(size);
        }
    }

    pub fn retile(&mut self, tiling: Tiling) {
        if tiling != self.view.tiling() {
            self.settle();
            (self.view, self.flight) = (self.view.retiled(tiling), None);
            self.refit(self.view.size());
        }
    }

    fn refit(&mut self, size: UVec2) {
        self.view = match self.fitted {
            Some(Fit::Cells(cells)) => self.framing(cells, size),
            Some(Fit::Area(area)) => area.view(size, self.view.tiling()),
            None => self.view.resized(size),
        };
    }

    fn framing(&self, cells: Rect, size: UVec2) -> View {
        View::framing_tiled(self.view.tiling(), cells, size - 2 * self.margin).resized(size)
    }

    /// The view to request coverage for. While zooming out this is a wider, future view, so that its edges are ready in
    /// time.
    pub fn coverage_view(&self) -> View {
        if let Some((dive, progress)) = self.flight {
            let top = self.top(dive);
            let left = Self::round_trip(dive, &top) - progress;
            if left < dive.octaves(&top) + 1.0 {
                let depth = (2.0 * left.min(progress) - 0.6).floor() / 2.0;
                return dive.view(&top, depth.clamp(0.0, dive.octaves(&top)));
            }
        }
        let is_wider = |target: &View| target.cells_per_pixel() > self.view.cells_per_pixel();
        self.glide.map(|(target, _)| target).filter(is_wider).unwrap_or(self.view)
    }

    /// The first view of a dive.
    pub fn top(&self, dive: Dive) -> View {
        Dive { tiling: self.view.tiling(), ..dive }.top(self.view.size(), self.margin)
    }

    fn round_trip(dive: Dive, top: &View) -> f64 {
        2.0 * dive.octaves(top) + PAUSE_IN_OCTAVES
    }

    pub fn drag(&mut self, pixels: DVec2) {
        self.settle();
        self.look(self.view.dragged(pixels));
    }

    pub fn centre_on(&mut self, cell: Point) {
        self.look(self.view.centred_on(cell));
    }

    /// Sets the view, and ends any following, fitting or animation.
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

    /// Applies a pinch that has spread by `factor` about the pixel `middle`, and moved.
    pub fn pinch(&mut self, factor: f64, middle: DVec2, moved: DVec2) {
        self.settle();
        self.look(self.view.dragged(moved).zoomed(factor, middle));
    }

    /// If following is on, adopts the view in which the player last found the live cells.
    pub fn follow(&mut self, view: View) {
        if self.follows
            && self.glide.is_none()
            && (view.size(), view.tiling()) == (self.view.size(), self.view.tiling())
        {
            (self.view, self.fitted) = (view, None);
        }
    }

    pub fn dive(&mut self, dive: Dive, is_living: bool) {
        self.look(self.top(dive));
        self.flight = Some((dive, 0.0));
        self.octaves_a_second = if is_living { LIVING_OCTAVES_A_SECOND } else { OCTAVES_A_SECOND };
    }

    /// The time from the top of a living dive to the middle of its pause at the bottom.
    pub fn seconds_down(dive: Dive, top: &View) -> f64 {
        Self::round_trip(dive, top) / 2.0 / LIVING_OCTAVES_A_SECOND
    }

    /// In a living dive, the time since the middle of its pause at the bottom. Negative on the way down.
    pub fn seconds_past_bottom(&self) -> Option<f64> {
        let (dive, progress) = self.flight?;
        Some(progress / LIVING_OCTAVES_A_SECOND - Self::seconds_down(dive, &self.top(dive)))
    }

    pub fn is_diving(&self) -> bool {
        self.flight.is_some()
    }

    /// Reverses the current dive, and returns whether there is one.
    pub fn reverse_dive(&mut self) -> bool {
        let Some((dive, progress)) = self.flight else { return false };
        self.flight = Some((dive, Self::round_trip(dive, &self.top(dive)) - progress));
        true
    }

    /// Advances any animation, and returns whether the view is still moving. A rising dive waits rather than show any
    /// of the pattern outside the cells that have been `counted`.
    pub fn animate(&mut self, seconds: f64, counted: Option<Rect>) -> bool {
        if let Some((dive, progress)) = self.flight {
            let top = self.top(dive);
            let progress = progress + seconds.min(0.1) * self.octaves_a_second;
            let left = Self::round_trip(dive, &top) - progress;
            let next = dive.view(&top, progress.min(left).clamp(0.0, dive.octaves(&top)));
            let shown = next.cells().intersection(dive.whole);
            let is_rising = next.cells_per_pixel() > self.view.cells_per_pixel();
            if is_rising && counted.zip(shown).is_some_and(|(counted, shown)| !counted.holds(shown))
            {
                return true;
            }
            self.view = next;
            self.flight = Some((dive, progress));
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
