//! A camera that orbits a volume, with z downwards, and the cut that hides part of the volume.

#[cfg(any(test, feature = "window"))]
use std::f32::consts::FRAC_PI_2;
use std::str::FromStr;

use glam::{Mat3, UVec2, UVec3, Vec3};

use crate::Error;
use crate::fault::Result;
use crate::model::{Colour, Palette, Point3};

/// Half the picture's shorter side, over the distance to it.
const SPREAD: f32 = 0.3;

/// Where a volume is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// In radians. At zero the camera looks from the side of greatest y, with x to its right.
    pub(crate) yaw: f32,
    /// In radians upwards. From straight above, layers look as flat boards do.
    pub(crate) pitch: f32,
    /// At 1, the whole board fits the picture from any angle.
    pub(crate) zoom: f32,
    /// What is looked at, in cells from the middle of the board.
    pub(crate) offset: Vec3,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: 32_f32.to_radians(), pitch: 24_f32.to_radians(), zoom: 1.0, offset: Vec3::ZERO }
    }
}

impl FromStr for Orbit {
    type Err = Error;

    /// `YAW,PITCH` in degrees, and perhaps `,ZOOM`.
    fn from_str(text: &str) -> crate::Result<Self> {
        let numbers: Option<Vec<f32>> =
            text.split(',').map(|number| number.trim().parse().ok()).chain([Some(1.0)]).collect();
        match numbers.as_deref() {
            Some(&[turn, tilt, zoom] | &[turn, tilt, zoom, _]) => Self::new(turn, tilt, zoom),
            _ => Err(Error::input(format!(
                "`{text}` is not a view such as 30,20 or 30,20,1.5: a turn to ±360°, a tilt to ±90°, and a zoom"
            ))),
        }
    }
}

impl Orbit {
    /// A turn of up to 360° and a tilt of up to 90°, either way, and a zoom from 0.1 to 1,000.
    pub fn new(turn: f32, tilt: f32, zoom: f32) -> crate::Result<Self> {
        let [-360.0..=360.0, -90.0..=90.0, 0.1..=1000.0] = [turn, tilt, zoom] else {
            return Err(Error::input(
                "a view has a turn to ±360°, a tilt to ±90°, and a zoom from 0.1 to 1,000",
            ));
        };
        Ok(Self { yaw: turn.to_radians(), pitch: tilt.to_radians(), zoom, offset: Vec3::ZERO })
    }

    /// Looks straight at a cut across this axis.
    #[cfg(any(test, feature = "window"))]
    pub(crate) fn facing(axis: usize) -> Self {
        let (yaw, pitch) = [(FRAC_PI_2, 0.0), (0.0, 0.0), (0.0, FRAC_PI_2)][axis];
        Self { yaw, pitch, ..Self::default() }
    }

    /// Turns by these radians, in the direction that the pointer drags the volume.
    #[cfg(feature = "window")]
    pub(crate) fn turn(&mut self, by: glam::Vec2) {
        self.yaw -= by.x;
        self.pitch = (self.pitch + by.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    #[cfg(feature = "window")]
    pub(crate) fn magnify(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(0.25, 1000.0);
    }

    /// The picture's right and down, and the way that the camera looks.
    fn axes(&self) -> Mat3 {
        let ((sin, cos), (rise, level)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let right = Vec3::new(cos, -sin, 0.0);
        let forward = Vec3::new(-sin * level, -cos * level, rise);
        Mat3::from_cols(right, forward.cross(right), forward)
    }
}

/// A cutting plane across an axis. It hides the part of the volume on the side of the default camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub(crate) axis: usize,
    /// The coordinate of the slice that is exposed.
    pub(crate) at: i64,
}

impl Cut {
    /// The cut across the axis `'x'`, `'y'` or `'z'`, at this coordinate.
    pub fn new(axis: char, at: i32) -> crate::Result<Self> {
        let found = "xyz".find(axis.to_ascii_lowercase()).map(|axis| Self { axis, at: at.into() });
        found.ok_or_else(|| Error::input(format!("`{axis}` is not an axis; choose from x, y, z")))
    }

    pub(crate) const AXES: [&str; 3] = ["x", "y", "z"];

    /// The cut's coordinate, counted from the corner of a board of this size.
    pub(crate) fn place(self, size: UVec3) -> Result<u32> {
        let mut cell = glam::I64Vec3::ZERO;
        cell[self.axis] = self.at;
        Ok(Point3(cell).place(size)?[self.axis])
    }
}

impl FromStr for Cut {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let (name, at) = text.split_once('=').unwrap_or_default();
        let axis = Self::AXES.iter().position(|axis| axis.eq_ignore_ascii_case(name.trim()));
        let cut =
            axis.zip(at.trim().parse::<i32>().ok()).map(|(axis, at)| Self { axis, at: at.into() });
        cut.ok_or_else(|| Error::input(format!("`{text}` is not a cut such as z=0 or x=-5")))
    }
}

/// A picture to be taken of a volume.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VolumeShot {
    pub board: UVec3,
    pub pixels: UVec2,
    pub orbit: Orbit,
    /// A cut's axis, and its coordinate counted from the corner.
    pub cut: Option<(usize, u32)>,
    /// Whether only the slice at the cut is shown, with no perspective.
    pub is_slice: bool,
    pub palette: Palette,
    pub planes: Colour,
}

impl VolumeShot {
    /// The box of cells that is shown: its first corner, and the one just past its last.
    pub fn shown(&self) -> [UVec3; 2] {
        let (mut low, mut high) = (UVec3::ZERO, self.board);
        if let Some((axis, at)) = self.cut {
            low[axis] = if axis == 2 || self.is_slice { at } else { 0 };
            high[axis] = if axis != 2 || self.is_slice { at + 1 } else { high[axis] };
        }
        [low, high]
    }

    /// How many cells a pixel spans, at the distance of what is looked at.
    pub fn cells_per_pixel(&self) -> f32 {
        let board = self.board.as_vec3();
        let pixels = self.pixels.as_vec2();
        let extent = (self.orbit.axes().transpose() * board).truncate().abs();
        let fitting = match self.is_slice {
            true => 1.06 * (extent / pixels).max_element(),
            false => board.length() * SPREAD.hypot(1.0) / pixels.min_element(),
        };
        fitting / self.orbit.zoom
    }

    /// Matrices that turn a pixel's (x, y, 1) into the start of its ray, and into its direction.
    pub fn rays(&self) -> [Mat3; 2] {
        let axes = self.orbit.axes();
        let middle = self.pixels.as_vec2() / 2.0;
        let target = self.board.as_vec3() / 2.0 + self.orbit.offset;
        let across = |pitch: f32, centre: Vec3| {
            let right = axes.x_axis * pitch;
            let down = axes.y_axis * pitch;
            Mat3::from_cols(right, down, centre - right * middle.x - down * middle.y)
        };
        if self.is_slice {
            let behind = target - axes.z_axis * self.board.max_element() as f32;
            return [across(self.cells_per_pixel(), behind), across(0.0, axes.z_axis)];
        }
        let slope = SPREAD / middle.min_element();
        let eye = target - axes.z_axis * self.cells_per_pixel() / slope;
        [across(0.0, eye), across(slope, axes.z_axis)]
    }

    /// The orbit after the picture has been moved by so many pixels.
    #[cfg(feature = "window")]
    pub fn dragged(&self, pixels: glam::Vec2) -> Orbit {
        let moved = self.orbit.axes() * pixels.extend(0.0) * self.cells_per_pixel();
        let half = self.board.as_vec3() / 2.0;
        Orbit { offset: (self.orbit.offset - moved).clamp(-half, half), ..self.orbit }
    }

    /// The cell of a slice that is under a place in its picture.
    #[cfg(any(test, feature = "window"))]
    pub fn place_at(&self, pixel: glam::Vec2) -> Option<UVec3> {
        let (mut point, (axis, at)) = (self.rays()[0] * pixel.extend(1.0), self.cut?);
        point[axis] = at as f32;
        (point.min_element() >= 0.0 && point.cmplt(self.board.as_vec3()).all())
            .then(|| point.as_uvec3())
    }
}
