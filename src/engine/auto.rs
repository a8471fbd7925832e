//! How `auto` chooses between tiles and HashLife, and when it changes its mind.

use std::sync::{Arc, OnceLock};

use super::hashlife::HashLife;
use super::tiles::Grid;
use super::{Engine, Engines};
use crate::Result;
use crate::device::Search;
use crate::model::{Board, World};

/// Runs at least this long are worth trying as a jump. Under a rule that grows at the speed of
/// light, the work of tiles goes up with the cube of the length.
const LONG_JUMP: u64 = 1 << 16;
const LONG_JUMP_AT_LIGHT_SPEED: u64 = 1 << 11;

/// Life in more tiles than this, if it hardly fills them, is too spread out for them.
const MANY_TILES: usize = 4096;

/// HashLife is judged after this many of its calls, which is a moment, and at each doubling of that.
const PATIENCE: u64 = 64;

/// It may take about an eighth of the time that tiles would need for the rest of the run.
const TILE_GENERATIONS_A_CALL: u128 = 32_000;

#[derive(Clone)]
pub struct Auto {
    pub search: Search,
    /// Opened only when it is first needed.
    tiles: Arc<OnceLock<Result<Engines>>>,
    /// The length of the run that is to come, if that is known.
    pub generations: u64,
}

impl Auto {
    pub fn new(search: Search) -> Self {
        Self { search, tiles: Arc::default(), generations: 0 }
    }

    pub fn tiles(&self) -> Result<Engines> {
        self.tiles.get_or_init(|| Engines::tiles(&self.search)).clone()
    }

    pub fn first_choice(&self, board: &Board) -> Result<Engines> {
        let is_scattered = || {
            let blocks = board.pattern.blocks().len();
            let tiles = if blocks > MANY_TILES {
                Grid::new(board.world.space).keys_of(&board.pattern).len()
            } else {
                0
            };
            tiles > MANY_TILES && blocks < 8 * tiles
        };
        let suits = HashLife::check_world(board.world).is_ok()
            && (board.folded.is_some() || is_long(board.world, self.generations) || is_scattered());
        if suits { Engines::hashlife() } else { self.tiles() }
    }
}

fn is_long(world: World, generations: u64) -> bool {
    let at_light_speed = world.rule.lives(false, 1) || world.rule.lives(false, 2);
    generations >= if at_light_speed { LONG_JUMP_AT_LIGHT_SPEED } else { LONG_JUMP }
}

/// Watches a simulation that `auto` started.
pub struct Pilot {
    auto: Auto,
    /// HashLife's calls since it last reached a goal.
    calls: u64,
    /// HashLife is not tried again before this generation.
    next_try: u64,
}

impl Pilot {
    pub fn new(auto: Auto) -> Self {
        Self { auto, calls: 0, next_try: 0 }
    }

    /// After a call of `advance` towards `goal`, gives other engines if they should take over.
    /// `is_full` is whether that call ran out of room.
    pub fn reconsider(
        &mut self,
        engine: &mut dyn Engine,
        on: &Engines,
        world: World,
        goal: u64,
        is_full: bool,
    ) -> Option<Engines> {
        HashLife::check_world(world).ok()?;
        let (generation, left) = (engine.generation(), goal - engine.generation());
        if !matches!(on, Engines::HashLife(_)) {
            let is_wanted = generation >= self.next_try && (is_full || is_long(world, left));
            return is_wanted.then(Engines::hashlife)?.ok();
        }
        self.calls = if left == 0 { 0 } else { self.calls + 1 };
        if !is_full && (self.calls < PATIENCE || !self.calls.is_power_of_two()) {
            return None;
        }
        let allowed = u128::from(self.calls) * TILE_GENERATIONS_A_CALL;
        if !is_full && u128::from(left) > allowed {
            return None;
        }
        let tiles = engine.live_tiles(world.space.extent()).ok()?.len() as u128;
        if !is_full && tiles * u128::from(left) > allowed {
            return None;
        }
        self.calls = 0;
        self.next_try =
            if is_full { u64::MAX } else { generation.saturating_add(LONG_JUMP).saturating_mul(2) };
        self.auto.tiles().ok()
    }
}
