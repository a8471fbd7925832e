//! Golly's `History` rules: a two-state rule, with the odd states alive and the rest as annotations.
//!
//! | state | is |
//! |---|---|
//! | 1, 2 | alive; and dead, having been alive |
//! | 3, 4 | marked, alive and dead |
//! | 5 | alive since the start |
//! | 6 | a wall, which kills the live cells beside it |

use std::fmt;

use super::Neighbourhood;
use super::family::{Family, Surroundings};
use super::plane::PlaneRule;
use crate::model::Appearance;
use crate::model::logic::{Builder, CENTRE, Logic, Tuned, annotated};

pub const WALL: u8 = 6;

pub struct History(pub PlaneRule);

/// The colour and name of each state. A `Super` rule starts with the same states.
pub const STATES: [(u32, &str); 7] = [
    (0, "dead"),
    (0x00ff00, "alive"),
    (0x000080, "was alive"),
    (0xd8ffd8, "marked, alive"),
    (0xff0000, "marked, dead"),
    (0xffff00, "alive since the start"),
    (0x606060, "wall"),
];

impl Family for History {
    fn states(&self) -> u16 {
        7
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.0.neighbourhood
    }

    fn next(&self, around: &Surroundings) -> u8 {
        let own = around.states[CENTRE];
        let is_wall = |place: usize| around.states[place] == WALL;
        let is_killed = own % 2 == 1 && self.0.neighbourhood.places().into_iter().any(is_wall);
        match (own, self.0.lives(around, |state| state % 2 == 1) && !is_killed) {
            (0 | 2, true) => 1,
            (4, true) => 3,
            (1, false) => 2,
            (3 | 5, false) => 4,
            _ => own,
        }
    }

    fn compile(&self) -> Logic {
        let builder = Builder::default();
        let cells = builder.cells::<3>();
        let own = cells[CENTRE];
        let places = self.0.neighbourhood.places();
        let walls = places.iter().map(|&place| cells[place][1] & cells[place][2]);
        let is_killed = builder.any(walls) & own[0];
        let lives = builder.embed(&self.0.netlist(), cells.map(|[odd, ..]| odd)) & !is_killed;
        let netlist = builder.finish(&annotated(own, lives));
        match self.0.compile() {
            Logic::Counted(rule) if places.len() == if rule.has_diagonals { 8 } else { 4 } => {
                Logic::Tuned(Tuned::History(rule), netlist)
            }
            _ => Logic::Gates(netlist),
        }
    }

    fn is_isotropic(&self) -> bool {
        self.0.is_isotropic()
    }

    fn appearance(&self) -> Appearance {
        Appearance::named(STATES)
    }
}

impl fmt::Display for History {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = self.0.to_string();
        write!(out, "{}History", if base == "B3/S23" { "Life" } else { &base })
    }
}
