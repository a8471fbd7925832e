//! Generations: a cell that does not survive fades through the higher states, in which it is no
//! neighbour and cannot be born.

use std::fmt;

use super::Neighbourhood;
use super::family::{Family, Parsed, Recognised, Surroundings, check_states, recognised};
use super::plane::{MapOrder, PlaneRule};
use crate::model::logic::{Builder, CENTRE, Logic, Wire};

struct Generations {
    base: PlaneRule,
    states: u8,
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
    Some(base.and_then(|base| match check_states(states)? {
        2 => Ok(recognised(base)),
        _ if base.has_b0() => Err("it is a Generations rule with B0".into()),
        states => Ok(recognised(Generations { base, states })),
    }))
}

impl Family for Generations {
    fn states(&self) -> u8 {
        self.states
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.base.neighbourhood
    }

    fn next(&self, around: &Surroundings) -> u8 {
        match (around.states[CENTRE], self.base.lives(around, |state| state == 1)) {
            (0 | 1, true) => 1,
            (0, false) => 0,
            (fading, _) => (fading + 1) % self.states,
        }
    }

    fn compile(&self) -> Logic {
        let builder = Builder::default();
        // With four states or fewer, the third bit is never set.
        let used = |[a, b, c]: [_; 3]| [a, b, if self.states > 4 { c } else { builder.zero() }];
        let cells = builder.cells().map(used);
        let lives = builder.embed(&self.base.netlist(), cells.map(|bits| Wire::is_state(bits, 1)));
        let own = cells[CENTRE];
        let is_alive = lives & !(own[1] | own[2]);
        let next = [0, 1, 2].map(|bit| {
            // The truth table of this bit of the next state, for a cell that moves on by one state.
            let sets_bit = |state: &u8| ((state + 1) % self.states) >> bit & 1 == 1;
            let faded =
                builder.gate((1..self.states).filter(sets_bit).map(|state| 1 << state).sum(), own);
            if bit == 0 { faded | is_alive } else { faded & !is_alive }
        });
        Logic::Gates(builder.finish(&next))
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
