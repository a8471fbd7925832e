//! Where the viewer is looking, and how it glides from one scale to another.

use glam::{DVec2, UVec2};

use crate::model::{Point, Rect, Tiling, View};
use crate::study::dive::Dive;

/// The time in which a zoom covers two thirds of what is left of it.
const GLIDE_SECONDS: f64 = 0.045;

const OCTAVES_A_SECOND: f64 = 1.6;
const LIVING_OCTAVES_A_SECOND: f64 = 1.0;
const REST_IN_OCTAVES: f64 = 3.0;

/// What a view shows, whatever its pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    /// The cell in the middle, and how far into it that is.
    pub middle: Point,
    pub within: DVec2,
    /// Across and down.
    pub cells: DVec2,
}

impl Sight {
    pub fn of(view: &View) -> Self {
        let centre = (view.size() / 2).as_dvec2();
        let middle = view.cell_at(centre);
        let scale = view.cells_per_pixel();
        let within =
            ((centre - view.place_of(middle)).round() * scale).clamp(-DVec2::ONE, DVec2::ONE);
        Self { middle, within, cells: view.size().as_dvec2() * scale }
    }

    /// Cells that were a whole number of pixels across, before their figures were rounded, are so again.
    fn view(self, size: UVec2, tiling: Tiling) -> View {
        let side = (size.max(UVec2::ONE).as_dvec2() / self.cells).min_element();
        let side = if (side.round() / side - 1.0).abs() < 1e-5 { side.round() } else { side };
        let place = (size / 2).as_dvec2() - (self.within * side).round();
        let view = View::framing(Rect::cell(self.middle), size).retiled(tiling);
        view.anchored(self.middle, place, side.recip()).zoomed(1.0, place)
    }
}

/// What a view stays fitted to, through resizing.
#[derive(Clone, Copy)]
enum Subject {
    Cells(Rect),
    Sight(Sight),
}

pub struct Camera {
    pub view: View,
    pub follows: bool,
    /// Until the user moves the view.
    fitted: Option<Subject>,
    /// Whether it has been fitted to other cells than it opened on.
    is_refitted: bool,
    /// Where a zoom is going, and the pixel that stays still on the way.
    glide: Option<(View, DVec2)>,
    /// Around what it is fitted to, in pixels.
    margin: u32,
    /// A dive, and how far it has gone in octaves: down, through a rest, and up again.
    flight: Option<(Dive, f64)>,
    octaves_a_second: f64,
}

impl Camera {
    pub fn new(cells: Rect, size: UVec2) -> Self {
        Self {
            view: View::framing(cells, size),
            follows: false,
            fitted: Some(Subject::Cells(cells)),
            is_refitted: false,
            glide: None,
            margin: 0,
            flight: None,
            octaves_a_second: OCTAVES_A_SECOND,
        }
    }

    pub fn fit(&mut self, cells: Rect) {
        let view = self.framing(cells, self.view.size());
        *self = Self {
            view,
            fitted: Some(Subject::Cells(cells)),
            is_refitted: true,
            glide: None,
            flight: None,
            ..*self
        };
    }

    pub fn show(&mut self, sight: Sight) {
        self.look(sight.view(self.view.size(), self.view.tiling()));
        self.fitted = Some(Subject::Sight(sight));
    }

    /// What another viewer needs in order to show the same. With a view that is only fitted to the
    /// board's cells, one that opens them alike needs nothing.
    pub fn sight(&self, opens_alike: bool) -> Option<Sight> {
        match self.fitted {
            Some(Subject::Sight(sight)) => Some(sight),
            Some(Subject::Cells(_)) if opens_alike && !self.is_refitted => None,
            _ => (self.view.size().min_element() > 0).then(|| Sight::of(&self.view)),
        }
    }

    pub fn resize(&mut self, size: UVec2) {
        self.reframe(size, 0);
    }

    /// A view that was fitted stays so, with a `margin` of pixels.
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
            Some(Subject::Cells(cells)) => self.framing(cells, size),
            Some(Subject::Sight(sight)) => sight.view(size, self.view.tiling()),
            None => self.view.resized(size),
        };
    }

    fn framing(&self, cells: Rect, size: UVec2) -> View {
        View::framing_tiled(self.view.tiling(), cells, size - 2 * self.margin).resized(size)
    }

    /// The view to count cells for. On the way out that is one which is yet to come, so that its
    /// edges are ready in time.
    pub fn outlook(&self) -> View {
        if let Some((dive, gone)) = self.flight {
            let top = self.top(dive);
            let left = Self::round_trip(dive, &top) - gone;
            if left < dive.octaves(&top) + 1.0 {
                return dive.view(
                    &top,
                    ((2.0 * left.min(gone) - 0.6).floor() / 2.0).clamp(0.0, dive.octaves(&top)),
                );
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
        2.0 * dive.octaves(top) + REST_IN_OCTAVES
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

    /// Follows two fingers, which have spread by a `factor` about a pixel, and moved.
    pub fn pinch(&mut self, factor: f64, middle: DVec2, moved: DVec2) {
        self.settle();
        self.look(self.view.dragged(moved).zoomed(factor, middle));
    }

    /// Takes the view in which the life was last found, if it is following.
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

    /// From the top of a living dive to the middle of its rest at the bottom.
    pub fn seconds_down(dive: Dive, top: &View) -> f64 {
        Self::round_trip(dive, top) / 2.0 / LIVING_OCTAVES_A_SECOND
    }

    /// In a living dive, the time since the middle of its rest. It is negative on the way down.
    pub fn seconds_past_bottom(&self) -> Option<f64> {
        let (dive, gone) = self.flight?;
        Some(gone / LIVING_OCTAVES_A_SECOND - Self::seconds_down(dive, &self.top(dive)))
    }

    pub fn is_diving(&self) -> bool {
        self.flight.is_some()
    }

    /// Turns a dive round where it is. Says whether there was one.
    pub fn turn_back(&mut self) -> bool {
        let Some((dive, gone)) = self.flight else { return false };
        self.flight = Some((dive, Self::round_trip(dive, &self.top(dive)) - gone));
        true
    }

    /// Says whether it is still moving. A dive that is on its way up waits sooner than show any of
    /// the figure beyond the cells that have been `counted`.
    pub fn animate(&mut self, seconds: f64, counted: Option<Rect>) -> bool {
        if let Some((dive, gone)) = self.flight {
            let top = self.top(dive);
            let gone = gone + seconds.min(0.1) * self.octaves_a_second;
            let left = Self::round_trip(dive, &top) - gone;
            let next = dive.view(&top, gone.min(left).clamp(0.0, dive.octaves(&top)));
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
