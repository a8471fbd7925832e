//! The bins that lie under a column or a row of pixels.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Span {
    /// The first bin, which may lie outside the grid.
    pub first: i32,
    /// How many bins, or zero beyond a side of the board.
    pub count: i32,
    /// How many pixels of the same cell come before these.
    pub within: i32,
    /// The weights of the first and last bins, out of [`Self::WHOLE`]. Bins between have full weight.
    pub ends: [u16; 2],
}

impl Span {
    pub const WHOLE: u16 = 256;

    /// Each bin, with its weight. The weights add up to at least 1.
    pub fn bins(self) -> impl Iterator<Item = (i32, f32)> {
        (0..self.count).map(move |index| (self.first + index, self.weight(index)))
    }

    /// Keeps, at full weight, the bins whose middles the span covers, or else the one most covered.
    pub fn sharpened(self) -> Self {
        let [first, last] =
            [self.ends[0] < Self::WHOLE / 2, self.ends[1] <= Self::WHOLE / 2].map(i32::from);
        let count = (self.count - first - last).max(self.count.min(1));
        Self { first: self.first + first, count, ends: [Self::WHOLE; 2], ..self }
    }

    pub(super) fn weight(self, index: i32) -> f32 {
        let ends = [(0, self.ends[0]), (self.count - 1, self.ends[1])];
        let end = ends.into_iter().find(|&(end, _)| end == index);
        end.map_or(1.0, |(_, weight)| f32::from(weight) / f32::from(Self::WHOLE))
    }
}
