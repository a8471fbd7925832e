//! The live cells of a board under a `History` rule, which without walls evolve by the plain rule.

use std::sync::Arc;

use super::Rule;
use crate::Result;
use crate::model::{Board, Colour, Move, Plane, World};

impl Board {
    /// The live cells in one `colour` under the plain rule, with the `moves` to match. It is `None` if
    /// the rule is no `History` rule, or if the board or a move has a wall.
    pub(crate) fn unannotated(
        &self,
        moves: &[Move],
        colour: Colour,
    ) -> Result<Option<(Self, Vec<Move>)>> {
        let Some(rule) = self.world.rule.without_history() else { return Ok(None) };
        let has_wall = self.states()[usize::from(Rule::WALL.state())] > 0;
        if has_wall || moves.iter().any(|planned| planned.colour == Rule::WALL) {
            return Ok(None);
        }
        // The odd states, which are alive, are the red plane.
        let folded = self.folded.as_ref().map(|tree| tree.recoloured(Colour::RED, colour));
        let board = Self {
            world: World { rule, ..self.world },
            pattern: self.pattern.recoloured(Colour::RED, colour),
            folded: folded.transpose()?.map(Arc::new),
            generation: self.generation,
        };
        Ok(Some((board, moves.iter().map(|planned| planned.unannotated(colour)).collect())))
    }
}

impl Move {
    /// For a move that sets a state of a `History` rule, the one that sets a cell of `colour` or empties it.
    pub(crate) fn unannotated(self, colour: Colour) -> Self {
        Self { colour: if self.colour.has(Plane::Red) { colour } else { Colour::EMPTY }, ..self }
    }
}
