//! How a board's live cells are spread, which decides the exposure of a distant view.
//!
//! A soup fills its area evenly, so from afar it needs more contrast. A fractal, or a few gliders in
//! a vast space, is dust: its density falls towards zero as the bins grow, so it needs more light.
//!
//! The choice is made from the populations of aligned squares of 256 cells and more. Every engine
//! knows those exactly, and they are summed as integers, so a board has the same exposure on all
//! engines. It does not depend on the view, so panning does not flicker and the pieces of a poster match.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{BinGrid, Densities, Density, Grain, Point, View};

/// For each plane, the sums of the powers 0 to 3 of the populations of the occupied squares.
/// A sum can saturate only on a board of more than 2⁶⁴ cells, which is then taken for dust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moments([[u128; 4]; 3]);

impl Moments {
    /// Counts `copies` squares that each have this `population` in one plane.
    pub fn add(&mut self, plane: usize, population: u128, copies: u128) {
        let mut term = if population > 0 { copies } else { 0 };
        for sum in &mut self.0[plane] {
            *sum = sum.saturating_add(term);
            term = term.saturating_mul(population);
        }
    }

    /// The moments of the squares of side `1 << level`. `squares` gives the *key* (column and row)
    /// and the populations of each square of [`Exposure::SQUARE_LEVEL`].
    pub fn of_squares(squares: impl Iterator<Item = (Point, [u128; 3])>, level: u32) -> Self {
        let mut moments = Self::default();
        let mut add =
            |counts: [u128; 3]| (0..3).for_each(|plane| moments.add(plane, counts[plane], 1));
        match level - Exposure::SQUARE_LEVEL {
            0 => squares.for_each(|(_, counts)| add(counts)),
            levels => merged(squares, levels).into_values().for_each(add),
        }
        moments
    }

    /// How many squares are occupied, summed over the planes.
    pub fn squares(self) -> f64 {
        self.sum(0).element_sum()
    }

    fn sum(self, power: usize) -> DVec3 {
        DVec3::from(self.0.map(|sums| sums[power] as f64))
    }

    /// The mean of a power of the population, with each square counted by its own population, so
    /// that the thin fringe of a soup hardly counts.
    fn weighted_mean(self, power: usize) -> f64 {
        self.sum(power + 1).element_sum() / self.sum(1).element_sum()
    }
}

/// Sums the populations of `squares` into squares that are `1 << levels` times as wide.
fn merged(
    squares: impl Iterator<Item = (Point, [u128; 3])>,
    levels: u32,
) -> FxHashMap<Point, [u128; 3]> {
    let mut larger: FxHashMap<Point, [u128; 3]> = FxHashMap::default();
    for (key, counts) in squares {
        let totals = larger.entry(Point::new(key.x >> levels, key.y >> levels)).or_default();
        *totals = [0, 1, 2].map(|plane| totals[plane] + counts[plane]);
    }
    larger
}

/// A board's grain for bins of one size.
#[derive(Clone, Copy, Debug)]
pub struct Exposure {
    pub grain: Grain,
    /// Each plane's population at which a bin is full. Large bins of dust are too thin for a
    /// [`Density`] to hold, so their gain is applied here and not in the grain.
    full_bin: DVec3,
}

impl Exposure {
    /// The smallest squares whose populations every engine knows are `1 << SQUARE_LEVEL` cells across.
    pub const SQUARE_LEVEL: u32 = 8;

    /// The exposure for the `bins` of a view. The `moments` callback is given levels of
    /// [`Self::SQUARE_LEVEL`] and above. A view of single cells needs no exposure, and never calls it.
    pub fn new(view: &View, bins: BinGrid, moments: impl FnMut(u32) -> Moments) -> Self {
        match view.cells_per_pixel() <= 1.0 && bins.level == 0 {
            true => Self { grain: Grain::Plain, full_bin: DVec3::ONE },
            false => Self::at_level(bins.level, moments),
        }
    }

    fn at_level(level: u32, mut moments: impl FnMut(u32) -> Moments) -> Self {
        let squares = moments(Self::SQUARE_LEVEL);
        let evenness = evenness(squares, &mut moments);
        if evenness >= 0.0 {
            return Self { grain: soup(squares, evenness), full_bin: DVec3::splat(area(level)) };
        }
        let [gain, next_gain] = [level, level + 1].map(|level| {
            // Below the smallest known squares, dust is taken to thin out by the same factor at each level.
            let known = level.max(Self::SQUARE_LEVEL);
            let moments = if known == Self::SQUARE_LEVEL { squares } else { moments(known) };
            dust_gain(moments, known).powf(-evenness * f64::from(level) / f64::from(known))
        });
        let applied = if level >= Self::SQUARE_LEVEL { gain } else { DVec3::ONE };
        let [gain, next_gain] = [gain, next_gain].map(|gain| (gain / applied).as_vec3());
        Self { grain: Grain::Dust { gain, next_gain }, full_bin: area(level) / applied }
    }

    /// The density of a bin of [`Self::SQUARE_LEVEL`] or above, from each plane's population in it.
    pub fn density(&self, populations: [u128; 3]) -> Density {
        /// The least density of an occupied bin, so that rounding does not change its hue.
        const FAINTEST: f64 = 1.0 / 256.0;
        let shares = DVec3::from(populations.map(|count| count as f64)) / self.full_bin;
        let densest = shares.max_element().max(f64::MIN_POSITIVE);
        let scaled = shares / densest * densest.clamp(FAINTEST, 1.0);
        (scaled * f64::from(Densities::FULL)).ceil().as_u16vec3().extend(0).to_array()
    }

    /// The densities of bins that hold whole squares, from the key and the populations of each
    /// square of [`Self::SQUARE_LEVEL`]. The square with key (0, 0) starts at `anchor`.
    pub fn densities(
        &self,
        grid: BinGrid,
        anchor: Point,
        squares: impl Iterator<Item = (Point, [u128; 3])>,
    ) -> Densities {
        let mut bins = vec![[0; 4]; grid.size.element_product() as usize];
        for (key, populations) in merged(squares, grid.level - Self::SQUARE_LEVEL) {
            let corner = anchor + Point::new(key.x << grid.level, key.y << grid.level);
            if let Some(bin) = grid.index(corner) {
                bins[bin] = self.density(populations);
            }
        }
        Densities { grid, grain: self.grain, bins }
    }
}

fn area(level: u32) -> f64 {
    4_f64.powi(level as i32)
}

/// From 1 for a soup to −1 for dust. It changes gradually, so that a growing pattern does not flash.
///
/// A soup is dense, and it is as dense in large squares as in small ones. The large squares have a
/// third of the side that the live cells would fill if they were packed together.
fn evenness(squares: Moments, moments: &mut impl FnMut(u32) -> Moments) -> f64 {
    /// A board is neither soup nor dust at this density, and wholly one or the other at twice or half of it.
    const THIN: f64 = 1.0 / 128.0;
    /// The like threshold for large squares' density over small squares', with √2 in place of 2.
    const PATCHY: f64 = 0.35;
    let cells = squares.sum(1).max_element();
    if cells == 0.0 {
        return 0.0;
    }
    let population = squares.weighted_mean(1);
    let density = population / area(Exposure::SQUARE_LEVEL);
    let by_density = (density / THIN).log2();
    if by_density <= -1.0 {
        return -1.0;
    }
    let levels = ((cells / population).sqrt() / 3.0).log2().max(0.0);
    let [lower, upper] = [levels.floor(), levels.ceil()].map(|levels| {
        let level = Exposure::SQUARE_LEVEL + levels as u32;
        (moments(level).weighted_mean(1) / area(level) / density / PATCHY).log2()
    });
    let by_patchiness = 2.0 * (lower + (upper - lower) * levels.fract());
    by_density.min(by_patchiness).clamp(-1.0, 1.0)
}

fn soup(squares: Moments, weight: f64) -> Grain {
    /// Fewer squares say too little about how the density varies.
    const FEWEST_SQUARES: f64 = 16.0;
    let count = squares.sum(0).max_element();
    if count < FEWEST_SQUARES {
        return Grain::Plain;
    }
    let area = area(Exposure::SQUARE_LEVEL);
    let mean = squares.weighted_mean(1);
    let variance = (squares.weighted_mean(2) - mean * mean).max(0.0);
    Grain::Soup {
        cells: (count * area) as f32,
        density: (mean / area) as f32,
        deviation: (variance.sqrt() / area) as f32,
        weight: weight as f32,
    }
}

/// The gain that makes the average occupied square look bright. Each plane has its own gain, since
/// one plane may be a million times as sparse as another.
fn dust_gain(moments: Moments, level: u32) -> DVec3 {
    const BRIGHT: f64 = 0.6;
    let usual = moments.sum(1).max(DVec3::ONE) / moments.sum(0).max(DVec3::ONE);
    (BRIGHT * area(level) / usual).max(DVec3::ONE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Size;

    fn grain_of(squares: &[(Point, u128)]) -> Grain {
        let squares = || squares.iter().map(|&(key, population)| (key, [population; 3]));
        Exposure::at_level(2, |level| Moments::of_squares(squares(), level)).grain
    }

    #[test]
    fn ash_is_a_soup_wherever_it_lies_and_however_many_gliders_have_left_it() {
        for (side, shift) in [(4, 0), (5, 1), (12, 3), (24, 4), (33, 7), (100, 16)] {
            let keys = Size::new(side, side).centred().shifted(Point::new(shift, shift)).points();
            let gliders = (0..4 * side as i64).map(|far| (Point::new(200 + 9 * far, 9 * far), 5));
            let squares: Vec<_> = keys.map(|key| (key, 1900)).chain(gliders).collect();
            let grain = grain_of(&squares);
            assert!(matches!(grain, Grain::Soup { weight: 1.0, .. }), "{side}: {grain:?}");
        }
    }

    #[test]
    fn a_fractal_is_dust_though_each_square_of_it_is_as_dense_as_a_soup() {
        let keys = Size::new(1024, 1024).centred().shifted(Point::new(512, 512)).points();
        let sierpinski: Vec<_> =
            keys.filter(|key| key.x & key.y == 0).map(|key| (key, 3_u128.pow(8))).collect();
        let Grain::Dust { gain, next_gain } = grain_of(&sierpinski) else { panic!() };
        // It thins by 3/4 at each level, and the gain makes up for most of that.
        assert!((1.2..4.0 / 3.0).contains(&(next_gain.x / gain.x)), "{gain} and {next_gain}");
    }

    #[test]
    fn one_cell_in_a_vast_bin_is_bright_and_keeps_its_hue() {
        let cell = || [(Point::ORIGIN, [0, 1, 0])].into_iter();
        let exposure = Exposure::at_level(50, |level| Moments::of_squares(cell(), level));
        assert_eq!(exposure.density([0, 1, 0]), [0, 19661, 0, 0]);
        assert_eq!(exposure.density([0; 3]), [0; 4]);
    }
}
