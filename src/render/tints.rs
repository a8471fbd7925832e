//! The colours and icons of a rule's states, as one shot draws them. This is the CPU version of `look/tints.wgsl`.

use glam::{UVec2, Vec3};

use super::{BoardShot, Style};
use crate::model::{Densities, Shading, Span, Tiling, unpacked};

/// A table with a column for each state. Its first row is the states' colours, and the others are the pixels of their
/// icons. Column 0 is for life whose state is not known, and has the mean of the colours.
pub struct Tints {
    pub size: UVec2,
    pub table: Vec<u32>,
    /// 0 if there are no icons.
    pub icon_side: u32,
}

impl Tints {
    /// `None` unless the shot shows a rule's states.
    pub fn of(shot: &BoardShot) -> Option<Self> {
        let look = shot.look;
        let appearance = look.rule.appearance().filter(|_| look.shading == Shading::Planes)?;
        let colours = look.state_colours();
        let has_icons = shot.view.tiling() == Tiling::Squares
            && matches!(shot.style, Style::Colour | Style::Ruled);
        let icons = appearance.icons_for(shot.view.cell_side(), &colours).filter(|_| has_icons);
        let (side, pixels) = icons.unwrap_or_default();
        let mean = colours[1..].iter().map(|&colour| unpacked(colour)).sum::<Vec3>()
            / (colours.len() - 1) as f32;
        let [red, green, blue] = super::levels(mean);
        let mean = u32::from_be_bytes([0, red, green, blue]);
        let mut table = [&[mean], &colours[1..]].concat();
        for pixel in 0..side * side {
            table.push(mean);
            table.extend(pixels.iter().skip(pixel).step_by(side * side));
        }
        Some(Self {
            size: UVec2::new(colours.len() as u32, 1 + (side * side) as u32),
            table,
            icon_side: side as u32,
        })
    }

    /// The colour of the life under a pixel.
    pub fn under(&self, densities: &Densities, [columns, rows]: [Span; 2], cell_side: u32) -> Vec3 {
        let within = UVec2::new(columns.within as u32, rows.within as u32);
        let place = (within * self.icon_side / cell_side.max(1))
            .min(UVec2::splat(self.icon_side.max(1) - 1));
        let row = if self.icon_side > 0 { 1 + place.y * self.icon_side + place.x } else { 0 };
        let mut sum = self.of_state(0, 0).extend(1.0) * 1e-9;
        for (y, height) in rows.bins() {
            for (x, width) in columns.bins() {
                let [share, .., state] = densities.bin([x, y].into()).unwrap_or_default();
                sum += self.of_state(state.into(), row).extend(1.0)
                    * (width * height * f32::from(share));
            }
        }
        sum.truncate() / sum.w
    }

    /// A mean state that is not whole has a colour between those of the states on either side.
    fn of_state(&self, state: u32, row: u32) -> Vec3 {
        let entry = |state: u32| {
            unpacked(self.table[(row * self.size.x + state.min(self.size.x - 1)) as usize])
        };
        let whole = state / Densities::ONE_STATE;
        entry(whole).lerp(
            entry(whole + 1),
            (state % Densities::ONE_STATE) as f32 / Densities::ONE_STATE as f32,
        )
    }
}
