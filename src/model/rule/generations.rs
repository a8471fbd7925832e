//! Generations: a cell that does not survive fades through the higher states, in which it is no
//! neighbour and cannot be born.

use std::fmt;

use super::Neighbourhood;
use super::family::{Family, Parsed, Recognised, Surroundings, check_states, recognised};
use super::plane::{MapOrder, PlaneRule};
use crate::model::Layout;
use crate::model::logic::{Builder, CENTRE, Logic, Response, Tuned, is_state};

struct Generations {
    base: PlaneRule,
    states: u16,
}

/// `345/2/4`, `B2/S345/C4`, `MAP…/4`, or Catagolue's `g4b2s345`.
pub fn parse(text: &str) -> Option<Parsed<Recognised>> {
    let (base, states) = match text.strip_prefix(['g', 'G']) {
        Some(rest) => {
            let (states, base) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            (base.trim_start_matches('/').to_owned(), states)
        }
        None => {
            let (base, last) = text.rsplit_once('/')?;
            let last = last.strip_prefix(['c', 'C', 'g', 'G']).unwrap_or(last);
            let states = last.trim_end_matches(['v', 'V', 'h', 'H']);
            (format!("{base}{}", &last[states.len()..]), states)
        }
    };
    let states = states.parse().ok().filter(|_| !states.starts_with('+'))?;
    // A MAP may contain a `/` of its own, and `B3/23` is a two-state rule with its `S` missing.
    let has_two_halves = !base.to_ascii_lowercase().starts_with("map")
        && (base.contains(['/', 's', 'S', '_']) || text.starts_with(['g', 'G']));
    let base = PlaneRule::recognise(&base, MapOrder::Generations)
        .filter(|parsed| has_two_halves || parsed.as_ref().is_ok_and(|rule| rule.is_map))?;
    Some(base.and_then(|base| with_states(base, check_states(states)?)))
}

/// A rule on the 3×3 whose cells fade, if it has more than two states.
pub fn with_states(base: PlaneRule, states: u16) -> Parsed<Recognised> {
    match states {
        2 => Ok(recognised(base)),
        _ if base.has_b0() => Err("it is a Generations rule with B0".into()),
        _ => Ok(recognised(Generations { base, states })),
    }
}

/// The next state of a cell, given whether the rule has it born or surviving.
pub fn faded(state: u8, lives: bool, states: u16) -> u8 {
    match (state, lives) {
        (0 | 1, true) => 1,
        (0, false) => 0,
        (fading, _) => ((u16::from(fading) + 1) % states) as u8,
    }
}

impl Family for Generations {
    fn states(&self) -> u16 {
        self.states
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.base.neighbourhood
    }

    fn next(&self, around: &Surroundings) -> u8 {
        faded(around.states[CENTRE], self.base.lives(around, |state| state == 1), self.states)
    }

    fn compile(&self) -> Logic {
        let builder = Builder::default();
        let mut cells = builder.states(Layout::States(self.states));
        let alive = cells.each_ref().map(|bits| is_state(bits, 1));
        let (plane, response) = (self.base.compile(), Response::Fading(self.states));
        let lives = match &plane {
            Logic::Gates(netlist) | Logic::Tuned(_, netlist) => builder.embed(netlist, alive),
            _ => builder.embed(&self.base.netlist(), alive),
        };
        response.step(&mut cells[CENTRE], lives);
        Logic::Tuned(Tuned::Excitable(plane.into(), response), builder.finish(&cells[CENTRE]))
    }

    fn is_isotropic(&self) -> bool {
        self.base.is_isotropic()
    }

    fn is_generations(&self) -> bool {
        true
    }
}

impl fmt::Display for Generations {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { base, states } = self;
        if base.is_map {
            return write!(out, "{}/{states}", base.map(MapOrder::Generations));
        }
        let (survivals, births) = (base.half(true), base.half(false));
        write!(out, "{survivals}/{births}/{states}{}", base.suffix())
    }
}
