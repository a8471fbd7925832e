//! Glow (bloom): the *halo* is a view's light, downsampled and blurred. Its radius is a share of the view's size,
//! so a poster glows as the window does.

use glam::{IVec2, UVec2, Vec2, Vec3};

/// The radius of the blur, in texels.
pub const REACH: usize = 9;

/// The light around a pixel at which its halo is at half strength.
pub const KNEE: f32 = 0.45;

/// The pixels across a texel.
pub fn texel_side(pixels: UVec2) -> u32 {
    // A thin strip of a picture still has few texels.
    (pixels.min_element() / 140).max(pixels.max_element() / 1000).max(2)
}

/// The blur's weights from the middle outwards: the sum of a narrow Gaussian and a wide one.
pub fn weights() -> [f32; REACH + 1] {
    let bell = |step: usize, width: f32| (-0.5 * (step as f32 / width).powi(2)).exp() / width;
    let weights: [f32; REACH + 1] = std::array::from_fn(|step| bell(step, 1.4) + bell(step, 4.0));
    let total = 2.0 * weights.iter().sum::<f32>() - weights[0];
    weights.map(|weight| weight / total)
}

/// The CPU version of `blur.wgsl`, and of the part of `superpose.wgsl` that reads its result.
pub struct Halo {
    light: Vec<Vec3>,
    size: IVec2,
    side: f32,
}

impl Halo {
    /// `light` is the downsampled light, row by row, of a picture of this many `pixels`.
    pub fn new(light: Vec<Vec3>, pixels: UVec2) -> Self {
        let side = texel_side(pixels);
        let size = pixels.map(|length| length.div_ceil(side)).as_ivec2();
        Self { light, size, side: side as f32 }.blurred(IVec2::X).blurred(IVec2::Y)
    }

    pub fn around(&self, pixel: UVec2) -> Vec3 {
        let place = (pixel.as_vec2() + 0.5) / self.side - 0.5;
        let first = place.floor().as_ivec2();
        let Vec2 { x, y } = place - place.floor();
        let row = |first: IVec2| self.texel(first).lerp(self.texel(first + IVec2::X), x);
        row(first).lerp(row(first + IVec2::Y), y)
    }

    fn blurred(self, axis: IVec2) -> Self {
        let weights = weights();
        let blur = |index: i32| {
            let texel = IVec2::new(index % self.size.x, index / self.size.x);
            let tap =
                |step: i32| weights[step.unsigned_abs() as usize] * self.texel(texel + step * axis);
            (-(REACH as i32)..=REACH as i32).map(tap).sum()
        };
        Self { light: (0..self.size.element_product()).map(blur).collect(), ..self }
    }

    fn texel(&self, place: IVec2) -> Vec3 {
        let IVec2 { x, y } = place.clamp(IVec2::ZERO, self.size - 1);
        self.light[(y * self.size.x + x) as usize]
    }
}
