//! A `World`, which is the laws of a board, and a `Board`, which is its cells at one generation.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{Axis, ColourLaw, Layout, Pattern, Quadtree, Rect, Rule, Space, StateCounts};
use crate::fault::{Fault, Result};

/// Everything that decides what a pattern becomes. The default is Conway's infinite plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct World {
    /// When cells are born and survive.
    pub rule: Rule,
    /// How the planes act on one another.
    pub law: ColourLaw,
    /// Where cells can live.
    pub space: Space,
}

impl World {
    /// The world with this rule, colour law and space.
    pub fn new(rule: Rule, law: ColourLaw, space: Space) -> Self {
        Self { rule, law, space }
    }

    /// Refuses a colour law or a kind of side that the rule does not support.
    pub(crate) fn checked(self) -> Result<Self> {
        let Self { rule, law, space } = self;
        let Some(kind) = rule.unlike_life() else { return Ok(self) };
        let is_twisted = space.twist.is_some() && !rule.takes_twisted_boards();
        let narrowest = rule.narrowest_torus();
        let refused = if law == ColourLaw::Majority {
            "the majority law".into()
        } else if space.axes().into_iter().any(Axis::reflects) {
            "a reflecting side".into()
        } else if is_twisted {
            format!("the twisted sides of a {space} board")
        } else if space.axes().iter().any(|axis| axis.wraps() && axis.size() < narrowest) {
            format!("a board that wraps in fewer than {narrowest} cells")
        } else {
            return Ok(self);
        };
        Err(Fault::input(format!("{rule} {kind}, and cannot run with {refused}")))
    }

    /// How many bit-planes a cell has, and what they mean.
    pub fn layout(self) -> Layout {
        match self.rule.layout() {
            Layout::Planes(_) => Layout::Planes(self.law),
            states => states,
        }
    }
}

impl fmt::Display for World {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.layout() {
            Layout::Planes(law) => write!(out, "{}, {law}, {}", self.rule, self.space),
            Layout::States(states) => write!(out, "{}, {states} states, {}", self.rule, self.space),
        }
    }
}

/// A pattern in its world at some generation: all that a run needs in order to resume.
///
/// ```
/// use lifeplus::{Board, EngineKind, Simulation, Space, Layout, StateCounts};
///
/// let glider = Board::from_rle("x = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!")?;
/// assert_eq!(glider.world().space, Space::sized(8, 8, "wrap")?);
///
/// let mut simulation = Simulation::new(&glider, EngineKind::Cpu)?;
/// simulation.step(32)?;
/// let (home, mut rle) = (simulation.board()?, Vec::new());
/// assert_eq!(home.pattern(), glider.pattern());
///
/// home.write_rle(&mut rle)?;
/// assert_eq!(Board::from_rle(str::from_utf8(&rle)?)?.generation(), 32);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub(crate) world: World,
    pub(crate) pattern: Pattern,
    /// More cells, superposed on `pattern`, which may be far too many to unpack. It is `None` in
    /// every board that the public API returns.
    pub(crate) tree: Option<Arc<Quadtree>>,
    pub(crate) generation: u64,
}

impl Board {
    /// A board at generation 0. It is an error for a live cell to lie beyond a side, or to be in a
    /// state that the rule does not have, and for the rule not to take the law or the sides.
    pub fn new(world: World, pattern: Pattern) -> crate::Result<Self> {
        Ok(Self::of(world, pattern)?)
    }

    /// As [`Self::new`], but the error is a [`Fault`].
    pub(crate) fn of(world: World, pattern: Pattern) -> Result<Self> {
        Self { world, pattern, tree: None, generation: 0 }.checked()
    }

    pub(crate) fn checked(self) -> Result<Self> {
        self.world.checked()?.space.check_fits(&self.pattern)?;
        self.check_states().map(|()| self)
    }

    pub(crate) fn check_states(&self) -> Result<()> {
        let may_be_deep = self.pattern.blocks().any(|(_, block)| block.may_be_deep())
            || self.tree.as_ref().is_some_and(|tree| tree.may_be_deep());
        if self.world.layout().states() >= 8 && !may_be_deep {
            return Ok(());
        }
        self.world.rule.check_state(self.states().highest()).map(drop)
    }

    /// How many cells are in each state.
    pub fn states(&self) -> StateCounts {
        let mut counts = StateCounts::none(self.world.layout());
        counts += self.pattern.states();
        counts += self.tree.as_ref().map(|tree| tree.states()).unwrap_or_default();
        counts
    }

    /// Unpacks `tree` into `pattern`. Fails if that needs too much memory, or a cell is off the board.
    pub(crate) fn laid_out(&self) -> Result<Cow<'_, Self>> {
        let Some(tree) = &self.tree else { return Ok(Cow::Borrowed(self)) };
        let mut pattern = tree.to_pattern()?;
        pattern.superpose(&self.pattern);
        Ok(Cow::Owned(Self { generation: self.generation, ..Self::of(self.world, pattern)? }))
    }

    /// The region to print or draw. See [`Space::frame`].
    pub(crate) fn frame(&self) -> Rect {
        self.world.space.frame(self.pattern.bounds())
    }

    /// The rule, colour law and space.
    pub fn world(&self) -> World {
        self.world
    }

    /// The live cells.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// How many generations have passed.
    pub fn generation(&self) -> u64 {
        self.generation
    }
}
