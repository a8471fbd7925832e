//! The generation that a living dive, in which the board runs during the zoom, shows at each scale.
//!
//! A view that is W cells across shows the generation that is W / 16 before the one at the bottom of
//! the dive, or on the way up, after it. While the zoom is steady, light then crosses the same share of
//! the picture in each second, so there is motion at every scale, and the dive still ends on the
//! generation for which its target was chosen.
//!
//! A fractal's picture follows the binary digits of its generation, and the digits that are finer
//! than a pixel decide only how bright it is. So time moves by whole pixels, which leaves those digits
//! alone. HashLife is also quickest at such jumps.

use crate::model::{Exposure, View};

/// Generations for each cell across the view.
const LAG: f64 = 1.0 / 16.0;

/// Time also passes at this many generations a second, so that gliders fly while the camera rests.
const SLOWEST: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// The generation at the bottom of the dive, and the cells across the view there.
    pub bottom: u64,
    pub closest: f64,
    pub is_fractal: bool,
}

impl Clock {
    pub fn new(generation: u64, bottom: &View, is_fractal: bool) -> Self {
        Self { bottom: generation, closest: bottom.cells_across(), is_fractal }
    }

    /// The generations between the bottom of the dive and a `view` that is `seconds` away from it.
    pub fn lag(&self, view: &View, seconds: f64) -> u64 {
        let exact = LAG * (view.cells_across() - self.closest).max(0.0) + SLOWEST * seconds;
        let is_coarse = self.is_fractal || view.level() >= Exposure::SQUARE_LEVEL;
        let stride = if is_coarse { 1 << view.level() } else { 1 };
        // A view that only rounding has moved must not get another generation.
        ((exact / stride as f64 - 1e-3).ceil() as u64).saturating_mul(stride)
    }

    pub fn going_down(&self, view: &View, seconds: f64) -> u64 {
        self.bottom.saturating_sub(self.lag(view, seconds))
    }

    pub fn going_up(&self, view: &View, seconds: f64) -> u64 {
        self.bottom.saturating_add(self.lag(view, seconds))
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::model::{Point, Size, Tiling};
    use crate::study::dive::Dive;

    #[test]
    fn time_runs_forwards_by_whole_pixels_and_ends_at_the_bottom() {
        let whole = Size::new(1 << 40, 1 << 40).centred();
        let dive =
            Dive { whole, target: Point::ORIGIN, tiling: Tiling::Squares, is_on_glider: false };
        let top = dive.top(UVec2::new(1280, 720), 0);
        let depth = dive.octaves(&top);
        let clock = Clock::new((1 << 39) - 1, &dive.view(&top, depth), true);
        let mut last = 0;
        for frame in 0..=1000 {
            let left = 1.0 - f64::from(frame) / 1000.0;
            let view = dive.view(&top, depth * (1.0 - left));
            let generation = clock.going_down(&view, 30.0 * left);
            assert!(generation >= last && generation.trailing_ones() >= view.level(), "{frame}");
            last = generation;
        }
        assert_eq!(last, clock.bottom);
    }
}
