//! Strips the annotations from a `History` board. With no walls, its live cells obey the plain rule.

use std::sync::Arc;

use super::{Rule, history};
use crate::fault::Result;
use crate::model::{Board, Colour, Move, Plane, State, World};

impl Rule {
    pub(crate) const WALL: State = State(history::WALL);

    /// The plain rule that `text` annotates, if `text` ends in `History` or `Super`.
    pub(crate) fn annotated_by(text: &str) -> Option<Self> {
        history::base_of(text.trim())?.parse().ok().filter(|base: &Self| base.states() == 2)
    }

    /// Whether this rule, parsed from `text`, has every state that `text` implies. `Super` has more.
    pub(crate) fn keeps_annotations_of(self, text: &str) -> bool {
        self.without_history().is_some() && text.trim().to_ascii_lowercase().ends_with("history")
    }

    /// The two-state rule of a `History` rule.
    pub(crate) fn without_history(self) -> Option<Self> {
        Self::annotated_by(&self.to_string()).filter(|_| self.file().is_none())
    }

    /// The two-state rule of a `History` rule. Any other rule is its own base.
    pub(crate) fn base(self) -> Self {
        self.without_history().unwrap_or(self)
    }
}

impl Board {
    /// The live cells in one `colour` under the plain rule, with the `moves` to match. Returns `None`
    /// if the rule is not a `History` rule, or if the board or a move has a wall.
    pub(crate) fn unannotated(
        &self,
        moves: &[Move],
        colour: Colour,
    ) -> Result<Option<(Self, Vec<Move>)>> {
        let Some(rule) = self.world.rule.without_history() else { return Ok(None) };
        let has_wall = self.states()[Rule::WALL] > 0;
        if has_wall || moves.iter().any(|planned| State::from(planned.colour) == Rule::WALL) {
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
    /// Converts a move that sets a `History` state to one that sets a cell to `colour` or empties it.
    pub(crate) fn unannotated(self, colour: Colour) -> Self {
        Self { colour: if self.colour.has(Plane::Red) { colour } else { Colour::EMPTY }, ..self }
    }
}
