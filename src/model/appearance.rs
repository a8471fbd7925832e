//! How the states of a rule look: their colours, names and icons. Colours are packed as `0xRRGGBB`.

use super::Palette;

/// Each list is indexed by state. A state with no name has an empty one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Appearance {
    pub colours: Vec<u32>,
    pub names: Vec<String>,
    pub icons: Icons,
}

/// Square icons for the states from 1 up, in any number of sizes. Black is transparent. As in Golly, icons that are
/// all in greys are tinted by their states' colours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Icons {
    /// Each side, smallest first, with the pixels of every icon.
    sizes: Vec<(usize, Vec<u32>)>,
}

impl Icons {
    /// The fewest pixels across a cell at which icons are shown.
    pub const SMALLEST: u32 = 7;

    /// `covers` says whether a state's shape covers a point, whose coordinates are from −1 to 1.
    pub fn drawn(states: u16, covers: impl Fn(u8, f32, f32) -> bool) -> Self {
        let size = |side: usize| {
            let along = |at: usize| (2 * at + 1) as f32 / side as f32 - 1.0;
            let pixel = |at: usize| {
                covers((1 + at / side / side) as u8, along(at % side), along(at / side % side))
            };
            let all = 0..(usize::from(states) - 1) * side * side;
            (side, all.map(|at| 0xff_ffff * u32::from(pixel(at))).collect())
        };
        Self { sizes: [7, 15, 31].map(size).into() }
    }

    pub fn add(&mut self, size: (usize, Vec<u32>)) {
        self.sizes.retain(|(side, _)| *side != size.0);
        self.sizes.push(size);
        self.sizes.sort_by_key(|(side, _)| *side);
    }
}

impl Appearance {
    /// As in Golly, the states run from red to yellow.
    pub fn usual(states: u16) -> Self {
        let live = Self::gradient(&[0xff0000, 0xffff00], usize::from(states) - 1);
        Self::named([0].into_iter().chain(live).map(|colour| (colour, "")))
    }

    pub fn named(states: impl IntoIterator<Item = (u32, impl Into<String>)>) -> Self {
        let (colours, names) =
            states.into_iter().map(|(colour, name)| (colour, name.into())).unzip();
        Self { colours, names, icons: Icons::default() }
    }

    /// `count` even steps from the first of some `stops` to the last.
    pub fn gradient(stops: &[u32], count: usize) -> Vec<u32> {
        let steps = count.max(2) - 1;
        let colour = |step: usize| {
            let along = step * (stops.len() - 1);
            let stop = (along / steps).min(stops.len() - 2);
            mixed(stops[stop], stops[stop + 1], (along - stop * steps) as u32, steps as u32)
        };
        (0..count).map(colour).collect()
    }

    /// The colours of the states in a palette that the user has chosen. Up to eight states take its colours in order, and
    /// more run evenly through its hues.
    pub fn colours_in(&self, palette: Palette) -> Vec<u32> {
        let given = palette.colours();
        match given.get(..self.colours.len()) {
            Some(colours) => colours.into(),
            None => {
                let stops = [7, 3, 1, 5, 4].map(|state| given[state]);
                [vec![given[0]], Self::gradient(&stops, self.colours.len() - 1)].concat()
            }
        }
    }

    /// The side and the finished pixels of the icons that best suit a cell, from state 1 up. `colours` are the states'.
    pub fn icons_for(&self, cell_side: u32, colours: &[u32]) -> Option<(usize, Vec<u32>)> {
        let sizes = &self.icons.sizes;
        let fitting = sizes.iter().rfind(|(side, _)| *side as u32 <= cell_side);
        let (side, pixels) = fitting.or(sizes.first()).filter(|_| cell_side >= Icons::SMALLEST)?;
        let is_grey = pixels.iter().all(|pixel| *pixel == 0x01_0101 * (pixel & 0xff));
        let finished = |(at, &pixel): (usize, &u32)| match pixel {
            _ if is_grey => mixed(colours[0], colours[1 + at / side / side], pixel & 0xff, 0xff),
            0 => colours[0],
            own => own,
        };
        Some((*side, pixels.iter().enumerate().map(finished).collect()))
    }
}

/// The colour that is `share` parts in `whole` of the way from one colour to another.
fn mixed(from: u32, to: u32, share: u32, whole: u32) -> u32 {
    let level = |at: u32| ((from >> at & 255) * (whole - share) + (to >> at & 255) * share) / whole;
    level(0) | level(8) << 8 | level(16) << 16
}
