//! HashLife: a quadtree that remembers what each square becomes, so that a regular pattern can jump
//! by trillions of generations. It is for infinite boards under superposition.

mod count;
mod figure;
mod jump;
mod store;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use rustc_hash::FxHashSet;

use self::count::Counts;
use self::figure::Figure;
use self::jump::Jump;
use self::store::{Id, Store};
use super::circuit::{Circuit, Conway, Orthogonal, Table};
use super::tiles::{Grid, in_reading_order};
use super::{Coverage, Engine};
use crate::model::{
    BinGrid, Block, Board, Census, ColourLaw, Neighbourhood, Pattern, Point, Quadtree, Rect, Rule,
    Side, Space, View, World,
};
use crate::{Error, Result, words};

const USUAL_BUDGET: usize = 2 << 30;

/// The squares that are worked out in one call: a few milliseconds.
const FUEL: u32 = 1 << 14;

/// Jumps start this short and grow, so that a pattern which does not compress still shows progress.
const FIRST_POWER: u32 = 6;
const HIGHEST_POWER: u32 = 59;

const BLOCK_LEVEL: u32 = Block::SIDE.ilog2();

pub struct HashLife {
    store: Store,
    counts: Counts,
    figure: Figure,
    rule: Rule,
    generation: u64,
    budget: usize,
    fuel: u32,
    /// The longest jump to try, as a power of two.
    power: u32,
    unfinished: Vec<Id>,
}

impl HashLife {
    /// The bytes that it may use: 2 GiB, or what `LIFEPLUS_HASHLIFE_MIB` says.
    pub fn budget() -> Result<usize> {
        const NAME: &str = "LIFEPLUS_HASHLIFE_MIB";
        let Some(given) = std::env::var_os(NAME) else { return Ok(USUAL_BUDGET) };
        let mebibytes = given
            .to_str()
            .and_then(|text| text.parse::<usize>().ok())
            .filter(|mib| (1..=65_536).contains(mib));
        mebibytes
            .map(|mib| mib.saturating_mul(1 << 20))
            .ok_or_else(|| Error::input(format!("{NAME} must be from 1 to 65536")))
    }

    pub fn check_world(World { law, space, .. }: World) -> Result<()> {
        let fault = match law {
            ColourLaw::Majority => format!("the {law} colour law"),
            _ if space.sides() != [Side::Open; 4] => format!("a {space} board"),
            _ => return Ok(()),
        };
        Err(Error::input(format!(
            "the hashlife engine runs only infinite boards under superposition, not {fault}"
        )))
    }

    pub fn new(board: &Board, budget: usize) -> Result<Self> {
        Self::check_world(board.world)?;
        let mut store = Store::default();
        let mut figure = Figure::of(&mut store, &Quadtree::of(&board.pattern)?);
        if let Some(tree) = &board.folded {
            figure = Figure::of(&mut store, tree)
                .merged(&mut store, figure, |ours, theirs| ours | theirs);
        }
        let (counts, rule, generation) = (Counts::default(), board.world.rule, board.generation);
        Ok(Self {
            store,
            counts,
            figure,
            rule,
            generation,
            budget,
            fuel: FUEL,
            power: FIRST_POWER,
            unfinished: Vec::new(),
        })
    }

    /// The figure `1 << power` generations on, unless the fuel runs out.
    fn jump(&mut self, circuit: impl Circuit, power: u32) -> Option<Figure> {
        // The result is the middle half, so life starts in the middle quarter, with room to grow.
        let level = (self.figure.level + 2).max(power + 3);
        let Figure { mut planes, .. } = self.figure.padded_to(&mut self.store, level);
        self.unfinished = planes.into();
        let (store, unfinished) = (&mut self.store, &mut self.unfinished);
        let mut jump =
            Jump { store, circuit, vectors: Level::new(), power, fuel: self.fuel, unfinished };
        for plane in &mut planes {
            *plane = jump.result(*plane, level)?;
        }
        self.unfinished.clear();
        Some(Figure { planes, level: level - 1 }.trimmed(&mut self.store))
    }

    /// Results are given up only if keeping them would leave too little room.
    fn make_room(&mut self) -> Result<()> {
        if self.store.bytes() + self.counts.bytes() <= self.budget {
            return Ok(());
        }
        for (keep_results, enough) in [(true, self.budget / 2), (false, self.budget / 4 * 3)] {
            self.collect_garbage(keep_results);
            if self.store.bytes() <= enough {
                return Ok(());
            }
        }
        Err(Error::Limit(format!(
            "at generation {} the pattern does not compress into HashLife's {}; \
             use --engine gpu or cpu, or raise LIFEPLUS_HASHLIFE_MIB",
            words::grouped(self.generation),
            words::memory(self.budget as u128),
        )))
    }

    fn collect_garbage(&mut self, keep_results: bool) {
        self.counts = Counts::default();
        let mut roots: Vec<&mut Id> =
            self.figure.planes.iter_mut().chain(&mut self.unfinished).collect();
        self.store.collect_garbage(&mut roots, keep_results);
    }

    fn check_range(&self, figure: Figure) -> Result<()> {
        let in_range = match figure.level {
            ..Quadtree::HIGHEST_LEVEL => Ok(()),
            Quadtree::HIGHEST_LEVEL => {
                count::bounds(&self.store, figure).map_or(Ok(()), Rect::check_within_limit)
            }
            _ => Err(Rect::beyond_limit()),
        };
        in_range.map_err(|cause| {
            Error::Limit(format!("after generation {}, {cause}", words::grouped(self.generation)))
        })
    }
}

impl Engine for HashLife {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn advance(&mut self, goal: u64) -> Result<()> {
        self.make_room()?;
        let (power, is_first_try) =
            (self.power.min((goal - self.generation).ilog2()), self.unfinished.is_empty());
        let jumped = match (self.rule, self.rule.neighbourhood) {
            (Rule::CONWAY, _) => self.jump(Conway, power),
            (Rule::ORTHOGONAL, _) => self.jump(Orthogonal, power),
            (rule, Neighbourhood::Moore) => self.jump(Table::<true>::new(rule), power),
            (rule, Neighbourhood::VonNeumann) => self.jump(Table::<false>::new(rule), power),
        };
        if let Some(figure) = jumped {
            self.check_range(figure)?;
            (self.figure, self.generation) = (figure, self.generation + (1 << power));
            self.power = self.power.max(power + 1 + u32::from(is_first_try)).min(HIGHEST_POWER);
        }
        Ok(())
    }

    fn flip(&mut self, flips: &Pattern) -> Result<()> {
        let flips = Figure::of(&mut self.store, &Quadtree::of(flips)?);
        self.figure = self.figure.merged(&mut self.store, flips, |cells, flips| cells ^ flips);
        Ok(())
    }

    fn census(&mut self) -> Result<Census> {
        Ok(self.counts.census(&self.store, self.figure))
    }

    fn live_tiles(&mut self, within: Rect) -> Result<Vec<Point>> {
        let (grid, mut keys, mut blocks) = (Grid::new(Space::INFINITE), FxHashSet::default(), 0);
        self.figure.visit(&self.store, within, BLOCK_LEVEL, &mut |corner, planes| {
            blocks += 1;
            if blocks > Pattern::BLOCK_LIMIT {
                return Err(Error::Limit(
                    "there are too many cells to lay out; a picture or a .mc file can hold them"
                        .into(),
                ));
            }
            let life = figure::block(&self.store, planes).bounds().map(|life| life.shifted(corner));
            keys.extend(life.into_iter().flat_map(|life| grid.keys_under(life).points()));
            Ok(())
        })?;
        Ok(in_reading_order(keys))
    }

    fn cells(&mut self, tiles: &[Point]) -> Result<Pattern> {
        let mut pattern = Pattern::default();
        for tile in tiles.iter().map(|&key| Grid::new(Space::INFINITE).cells(key)) {
            self.figure.visit(&self.store, tile, BLOCK_LEVEL, &mut |corner, planes| {
                let mut block = figure::block(&self.store, planes);
                let kept = Rect::new(corner, Block::SIZE).intersection(tile).unwrap_or(tile);
                block.crop(kept.shifted(Point::ORIGIN - corner));
                pattern.superpose_block(corner, &block);
                Ok(())
            })?;
        }
        Ok(pattern)
    }

    fn tree(&mut self) -> Result<Option<Quadtree>> {
        self.figure.to_tree(&self.store).map(Some)
    }

    fn coverage(&mut self, view: &View) -> Result<Coverage> {
        let bins =
            BinGrid::under(view, Quadtree::CENTRE, self.census()?.bounds, Coverage::LONGEST_SIDE);
        // The root is astride the centre, so bins can be no larger than its quarters.
        let figure = self.figure.padded_to(&mut self.store, bins.level + 1);
        self.counts.densities(&self.store, figure, bins).map(Coverage::Host)
    }
}
