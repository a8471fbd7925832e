//! Golly's `History` rules: a two-state rule, with the odd states alive and the rest as annotations.
//!
//! | state | is |
//! |---|---|
//! | 1, 2 | alive; and dead, having been alive |
//! | 3, 4 | marked, alive and dead |
//! | 5 | alive since the start |
//! | 6 | a wall, which kills the live cells beside it |

use std::fmt;

use super::family::{Family, Parsed, Recognised, Surroundings, recognised};
use super::plane::PlaneRule;
use super::{Neighbourhood, names};
use crate::model::Palette;
use crate::model::logic::{Builder, CENTRE, Logic, annotated};

pub const WALL: u8 = 6;

struct History(PlaneRule);

/// Adds annotations to a rule. A rule that cannot have walls stays as it is.
pub fn annotate((notation, family): Recognised) -> Parsed<Recognised> {
    match PlaneRule::parse(&notation) {
        _ if family.states() > 2 => Err("only a two-state rule can be annotated".into()),
        Ok(plane) if !plane.has_b0() => Ok(recognised(History(plane))),
        _ => Ok((notation, family)),
    }
}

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

impl Family for History {
    fn states(&self) -> u8 {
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
        let cells = builder.cells();
        let own = cells[CENTRE];
        let places = self.0.neighbourhood.places();
        let walls = places.iter().map(|&place| cells[place][1] & cells[place][2]);
        let is_killed = walls.fold(builder.zero(), |any, wall| any | wall) & own[0];
        let lives = builder.embed(&self.0.netlist(), cells.map(|[odd, ..]| odd)) & !is_killed;
        let netlist = builder.finish(&annotated(own, lives));
        match self.0.compile() {
            Logic::Counted(rule) if places.len() == if rule.has_diagonals { 8 } else { 4 } => {
                Logic::History(rule, netlist)
            }
            _ => Logic::Gates(netlist),
        }
    }

    fn is_isotropic(&self) -> bool {
        self.0.is_isotropic()
    }

    fn palette(&self) -> Option<Palette> {
        Some(Palette::of_states(&[0, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060]))
    }
}

impl fmt::Display for History {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = self.0.to_string();
        write!(out, "{}History", if base == "B3/S23" { "Life" } else { &base })
    }
}
