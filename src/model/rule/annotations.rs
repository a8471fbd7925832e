//! Annotated rules, which end in `History` or `Super`: how they are named, and how a board is stripped of its
//! annotations. With no walls, its live cells obey the plain rule.

use std::sync::Arc;

use super::family::{Parsed, Recognised, recognised};
use super::history::{self, History};
use super::plane::PlaneRule;
use super::superset::{self, Super};
use super::{Neighbourhood, Rule, names};
use crate::fault::Result;
use crate::model::{Board, Colour, Move, State, World};

/// The notation of the rule that `text` annotates, if it ends in `History` or `Super`.
pub fn base_of(text: &str) -> Option<&str> {
    let without = |text: &str, suffix: &str| {
        let start = text.len().checked_sub(suffix.len()).filter(|&start| start > 0)?;
        text.get(start..)?.eq_ignore_ascii_case(suffix).then_some(start)
    };
    let end =
        |text: &str| ["history", "super"].into_iter().find_map(|suffix| without(text, suffix));
    let base = text[..end(text)?].trim_end();
    end(base).is_none().then(|| names::notation(base).unwrap_or(base))
}

/// Adds the annotations that `text` ends with to its base rule. A rule that cannot have walls stays as it is.
pub fn annotate(text: &str, (notation, family): Recognised) -> Parsed<Recognised> {
    if family.states() > 2 {
        return Err("only a two-state rule can be annotated".into());
    }
    let plane = match PlaneRule::parse(&notation) {
        _ if matches!(family.neighbourhood(), Neighbourhood::Wide { .. }) => None,
        parsed => Some(parsed.unwrap_or_else(|_| PlaneRule::like(&*family))),
    };
    Ok(match plane.filter(|plane| !plane.has_b0()) {
        Some(plane) if text.ends_with(['r', 'R']) => recognised(Super(plane)),
        Some(plane) => recognised(History(plane)),
        None => (notation, family),
    })
}

impl Rule {
    pub(crate) const WALL: State = State(history::WALL);
    pub(crate) const LAST_ANNOTATION: State = State(superset::STATES as u8 - 1);

    /// The plain rule that `text` annotates, if `text` ends in `History` or `Super`.
    pub(crate) fn annotated_by(text: &str) -> Option<Self> {
        base_of(text.trim())?.parse().ok().filter(|base: &Self| base.states() == 2)
    }

    /// The two-state rule of an annotated rule.
    pub(crate) fn without_history(self) -> Option<Self> {
        Self::annotated_by(&self.to_string()).filter(|_| self.file().is_none())
    }

    /// The two-state rule of an annotated rule. Any other rule is its own base.
    pub(crate) fn base(self) -> Self {
        self.without_history().unwrap_or(self)
    }
}

impl Board {
    /// The live cells in one `colour` under the plain rule, with the `moves` to match. Returns `None`
    /// if the rule is not annotated, or if the board or a move has a wall.
    pub(crate) fn unannotated(
        &self,
        moves: &[Move],
        colour: impl Into<State> + Copy,
    ) -> Result<Option<(Self, Vec<Move>)>> {
        let Some(rule) = self.world.rule.without_history() else { return Ok(None) };
        let has_wall = self.states()[Rule::WALL] > 0;
        if has_wall || moves.iter().any(|planned| planned.state == Rule::WALL) {
            return Ok(None);
        }
        // The odd states, which are alive, are the red plane.
        let tree = self.tree.as_ref().map(|tree| tree.recoloured(Colour::RED, colour));
        let board = Self {
            world: World { rule, ..self.world },
            pattern: self.pattern.recoloured(Colour::RED, colour),
            tree: tree.transpose()?.map(Arc::new),
            generation: self.generation,
        };
        Ok(Some((board, moves.iter().map(|planned| planned.unannotated(colour)).collect())))
    }
}

impl Move {
    /// Converts a move that sets an annotated state to one that sets a cell to `colour` or empties it.
    pub(crate) fn unannotated(self, colour: impl Into<State>) -> Self {
        Self { state: if self.state.0 % 2 == 1 { colour.into() } else { State::EMPTY }, ..self }
    }
}
