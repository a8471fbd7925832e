//! Three independent random planes. A soup depends only on its size, seed and density, and those
//! must give the same cells on every machine and in every release.

use crate::engine::Backend;
use crate::fault::Result;
use crate::host;
use crate::model::{
    BitPlanes, Block, ColourLaw, GOLDEN_RATIO, Pattern, Point, Rect, Rule, Size, Solid, Symmetry,
    World, each_bit_plane, scrambled,
};

/// Density is rounded to this many binary digits.
const DENSITY_DIGITS: u32 = 32;

/// With this density in each of three planes, half of the cells have some colour: 1 − ∛½. It is
/// written out because a cube root may be rounded differently from one machine to another.
const HALF_ALIVE: f64 = 0.206_299_474_015_900_26;

/// Enough to share among many cores, and few enough that a large soup can be cancelled.
const BLOCKS_PER_YIELD: usize = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Soup {
    pub seed: u64,
    /// The chance that a cell is alive in each plane.
    pub density: f64,
}

impl Default for Soup {
    fn default() -> Self {
        Self { seed: 1, density: 0.5 }
    }
}

impl Soup {
    /// The default for a soup of three planes. Half of the cells that the rule counts are alive: those
    /// of each plane under superposition, and those of any colour under majority.
    pub fn under(law: ColourLaw) -> Self {
        match law {
            ColourLaw::Superposition => Self::default(),
            ColourLaw::Majority => Self { density: HALF_ALIVE, ..Self::default() },
        }
    }

    pub fn with(self, seed: Option<u64>, density: Option<f64>) -> Self {
        Self { seed: seed.unwrap_or(self.seed), density: density.unwrap_or(self.density) }
    }

    /// Refuses a soup that would not fit, before any time is spent on making it.
    pub fn check_room(self, backends: &[Backend], world: World, size: Size) -> Result<()> {
        let cells = self.expected_cells(size);
        backends.iter().try_for_each(|backend| backend.check_fill(world, size, cells, "soup"))
    }

    /// About how many cells of `size` will be alive in any plane.
    fn expected_cells(self, size: Size) -> u128 {
        (size.area() as f64 * (1.0 - (1.0 - self.density).powi(3))) as u128
    }

    /// Fills `region`, on all cores.
    pub async fn fill(self, region: Rect) -> Result<Pattern> {
        let blocks = Size::new(region.width.div_ceil(64), region.height.div_ceil(64));
        Pattern::check_fill(region.size(), "soup")?;
        host::check_memory(blocks.area() * size_of::<Block>() as u128, "the soup")?;
        let indices: Vec<u64> = (0..blocks.area() as u64).collect();
        let block = async |index: &u64| -> Result<(Point, Box<Block>)> {
            Ok(self.block(index % blocks.width, index / blocks.width, region.size()))
        };
        let mut filled = Vec::with_capacity(indices.len());
        for part in indices.chunks(BLOCKS_PER_YIELD) {
            filled.extend(host::for_each(part, &block).await?);
            host::yield_now().await;
        }
        Ok(Pattern::from_blocks(filled).shifted(region.corner()))
    }

    /// Under a rule of several states, the red plane is the soup, and the other two choose among the rule's states for soups.
    pub async fn fill_under(self, rule: Rule, region: Rect, symmetry: Symmetry) -> Result<Pattern> {
        let size = region.size();
        symmetry.check(size)?;
        Pattern::check_fill(size, "soup")?;
        let planes = self.fill(Rect::new(Point::ORIGIN, symmetry.part_of(size))).await?;
        let states = rule.soup_states();
        let in_states = |_, [red, green, blue, ..]: BitPlanes<u64>| {
            let parts = [!green & !blue, green & !blue, !green & blue, green & blue];
            each_bit_plane(|bit| {
                let having = parts.iter().zip(states).filter(|(_, state)| state.0 >> bit & 1 == 1);
                red & having.fold(0, |all, (part, _)| all | part)
            })
        };
        let cells = if rule.layout().has_colours() { planes } else { planes.mapped(in_states) };
        Ok(symmetry.completed(cells, size).shifted(region.corner()))
    }

    /// Each layer is a flat soup with a seed of its own.
    pub fn fill_volume(self, cells: &mut Solid) {
        let size = cells.size();
        let layer = Rect::new(Point::ORIGIN, Size::new(size.x.into(), size.y.into()));
        let soup = |z: u32| Self { seed: scrambled(self.seed) ^ u64::from(z), ..self };
        // A volume's layer is far below the limit for a flat soup.
        cells.superpose(|z| host::at_once(soup(z).fill(layer)).ok());
    }

    fn block(self, column: u64, row: u64, size: Size) -> (Point, Box<Block>) {
        let corner = Point::new(64 * column as i64, 64 * row as i64);
        let mut block = Box::new(Block::EMPTY);
        let stream = scrambled(scrambled(scrambled(self.seed) ^ column) ^ row);
        for (index, word) in (0..).zip(block.planes_mut().flatten()) {
            *word = self.word(stream.wrapping_add(GOLDEN_RATIO.wrapping_mul(index * 64)));
        }
        let inside =
            Size::new((size.width - 64 * column).min(64), (size.height - 64 * row).min(64));
        block.crop(Rect::new(Point::ORIGIN, inside));
        (corner, block)
    }

    /// 64 cells. Going up through the density's binary digits, OR with random bits halves the
    /// chance of a 0, and AND halves the chance of a 1.
    fn word(self, stream: u64) -> u64 {
        let threshold = (self.density * (1_u64 << DENSITY_DIGITS) as f64).round() as u64;
        if threshold >> DENSITY_DIGITS != 0 {
            return u64::MAX;
        }
        (threshold.trailing_zeros()..DENSITY_DIGITS).fold(0, |cells, digit| {
            let random = scrambled(stream.wrapping_add(GOLDEN_RATIO.wrapping_mul(digit.into())));
            if threshold >> digit & 1 == 1 { cells | random } else { cells & random }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::State;

    #[test]
    fn the_mixer_is_splitmix64() {
        assert_eq!(scrambled(0), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn a_soup_under_quadlife_has_four_colours_where_any_other_has_state_1() {
        let under = |rule: &str| {
            let region = Size::new(200, 200).centred();
            let soup = Soup::default().fill_under(rule.parse().unwrap(), region, Symmetry::None);
            host::at_once(soup).unwrap()
        };
        let cells = under("QuadLife");
        assert_eq!(cells.painted(State(1)), under("/2/30"));
        for state in 1..=4 {
            let count = cells.cell_states().filter(|(_, own)| own.0 == state).count();
            assert!((4700..5300).contains(&count), "{state}: {count}");
        }
    }

    #[test]
    fn planes_have_the_density_asked_for_and_are_independent() {
        let region = Size::new(1000, 700).centred();
        for density in [0.0, 0.03, 0.3, 0.5, 1.0] {
            let soup = Soup { seed: 5, density };
            let census = host::at_once(soup.fill(region)).unwrap().census();
            let near = |count: u128, wanted: f64| (count as f64 - wanted).abs() <= 2000.0;
            for count in census.population.planes() {
                assert!(near(count, 700_000.0 * density));
            }
            assert!(near(census.population.any, soup.expected_cells(region.size()) as f64));
            assert_eq!(census.bounds, (density > 0.0).then_some(region));
        }
    }

    #[test]
    fn under_majority_half_of_the_cells_are_alive() {
        let soup = Soup::under(ColourLaw::Majority);
        assert!(((1.0 - soup.density).powi(3) - 0.5).abs() < 1e-15);
        let cells = host::at_once(soup.fill(Size::new(1000, 700).centred())).unwrap();
        assert!(cells.census().population.any.abs_diff(350_000) < 2000);
    }

    #[test]
    fn seeds_give_different_soups() {
        let [one, two] = [1, 2]
            .map(|seed| host::at_once(Soup { seed, density: 0.5 }.fill(Size::new(9, 9).centred())));
        assert_ne!(one, two);
    }
}
