//! The shots of a film: where the camera is at some generations, and how it gets from each to the next.

use super::{Rect, Tiling, View};

/// The seconds in the longest film.
pub const LONGEST_FILM: f64 = 3600.0;

/// A keyframe of the camera.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraShot {
    pub generation: u64,
    /// The cells to show. `None` keeps the previous shot's view, or at first shows the whole board.
    pub view: Option<Rect>,
    /// The time that the camera takes to get here. On the first shot, it rests for that long.
    pub seconds: f64,
    /// Shown during `seconds`.
    pub caption: String,
    /// Whether the camera tracks the live cells in view on the way. `view` then gives only the scale.
    pub follows: bool,
}

impl CameraShot {
    pub const USUAL_SECONDS: f64 = 3.0;
    pub const LONGEST_CAPTION: usize = 300;
}

/// Smoothstep: the fraction of its way that the camera has covered at a fraction of the time.
pub fn eased(time: f64) -> f64 {
    time * time * (3.0 - 2.0 * time)
}

/// Interpolates two views, for `along` from 0 to 1. The scale changes exponentially, and the centre
/// moves in proportion to the view's width, so that one point of the picture stays still.
pub fn view_between(from: &View, to: &View, along: f64) -> View {
    let [near, far] =
        if to.cells_per_pixel() < from.cells_per_pixel() { [to, from] } else { [from, to] };
    let scale = scale_between(from, to, along);
    let moved = travelled(from, to, along);
    let from_near = if std::ptr::eq(near, from) { moved } else { 1.0 - moved };
    // The nearer view's cell is the anchor, since the further one could not place a cell exactly.
    let middle = (near.size() / 2).as_dvec2();
    let anchor = near.cell_at(middle);
    let [in_near, in_far] =
        [near, far].map(|view| (view.place_of(anchor) - middle) * view.cells_per_pixel());
    near.anchored(anchor, middle + in_near.lerp(in_far, from_near) / scale, scale)
}

/// The fraction of its path across the board that the camera has covered. Generations advance by
/// this fraction too, so a zoom shows motion at every scale.
pub fn travelled(from: &View, to: &View, along: f64) -> f64 {
    let [first, last] = [from, to].map(View::cells_per_pixel);
    match (last / first - 1.0).abs() < 1e-3 {
        true => along,
        false => (scale_between(from, to, along) - first) / (last - first),
    }
}

fn scale_between(from: &View, to: &View, along: f64) -> f64 {
    from.cells_per_pixel() * (to.cells_per_pixel() / from.cells_per_pixel()).powf(along)
}

/// The view at another scale, about the same centre.
pub fn rescaled(view: &View, cells_per_pixel: f64) -> View {
    let middle = view.size().as_dvec2() / 2.0;
    let anchor = view.cell_at(middle);
    let offset = (view.place_of(anchor) - middle) * view.cells_per_pixel() / cells_per_pixel;
    view.anchored(anchor, middle + offset, cells_per_pixel)
}

/// All of `cells`, as large as fits in a picture of this size.
pub fn shot_view(cells: Rect, tiling: Tiling, size: glam::UVec2) -> View {
    View::tiled(tiling, cells, |all| View::fitted(all, size))
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, UVec2};

    use super::*;
    use crate::model::{Point, Size};

    #[test]
    fn a_zoom_of_forty_octaves_keeps_one_place_still_and_ends_on_its_cells() {
        let size = UVec2::new(640, 360);
        let target = Point::new(3 << 40, -1 << 39);
        let far = shot_view(Size::new(1 << 44, 1 << 43).centred(), Tiling::Squares, size);
        let near = shot_view(Size::new(16, 9).centred().shifted(target), Tiling::Squares, size);
        for (from, to) in [(&far, &near), (&near, &far)] {
            for step in 3..8 {
                let place = view_between(from, to, f64::from(step) / 10.0).place_of(target);
                assert!(place.distance(far.place_of(target)) < 1.0, "{place}");
            }
            let ends = [0.0, 1.0].map(|along| view_between(from, to, along).place_of(target));
            for (end, wanted) in ends.into_iter().zip([from, to]) {
                assert!(end.abs_diff_eq(wanted.place_of(target), 0.1), "{end}");
            }
        }
        let beside = near.dragged(DVec2::new(-200.0, 0.0));
        let halfway = view_between(&near, &beside, 0.5).place_of(target);
        assert!(halfway.abs_diff_eq(near.place_of(target) - DVec2::X * 100.0, 0.1), "{halfway}");
    }
}
