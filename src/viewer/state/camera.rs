//! Where the viewer is looking, and how it glides from one scale to another.

use glam::{DVec2, UVec2};

use crate::model::{Point, Rect, View};

/// The time in which a zoom covers two thirds of what is left of it.
const GLIDE_SECONDS: f64 = 0.045;

pub struct Camera {
    pub view: View,
    pub follows: bool,
    /// What the view was fitted to, until the user moves it. It stays fitted through resizing.
    fitted: Option<Rect>,
    /// Where a zoom is going, and the pixel that stays still on the way.
    glide: Option<(View, DVec2)>,
}

impl Camera {
    pub fn new(cells: Rect, size: UVec2) -> Self {
        Self { view: View::framing(cells, size), follows: false, fitted: Some(cells), glide: None }
    }

    pub fn fit(&mut self, cells: Rect) {
        *self = Self { follows: self.follows, ..Self::new(cells, self.view.size()) };
    }

    pub fn resize(&mut self, size: UVec2) {
        if size != self.view.size() {
            self.settle();
            self.view =
                self.fitted.map_or(self.view.resized(size), |cells| View::framing(cells, size));
        }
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
        *self = Self { view, follows: false, fitted: None, glide: None };
    }

    /// Magnifies about a pixel, or about the middle.
    pub fn zoom(&mut self, factor: f64, pointer: Option<DVec2>) {
        let pointer = pointer.unwrap_or((self.view.size() / 2).as_dvec2());
        let from = self.glide.map_or(self.view, |(target, _)| target);
        (self.glide, self.fitted) = (Some((from.zoomed(factor, pointer), pointer)), None);
    }

    /// Takes the view in which the life was last found, if it is following.
    pub fn follow(&mut self, view: View) {
        if self.follows && self.glide.is_none() && view.size() == self.view.size() {
            (self.view, self.fitted) = (view, None);
        }
    }

    /// Says whether it is still moving.
    pub fn animate(&mut self, seconds: f64) -> bool {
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
