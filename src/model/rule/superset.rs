//! Golly's `Super` rules: a two-state rule with 26 states, which extend those of [`History`](super::history).
//! The odd states are alive.
//!
//! | state | is |
//! |---|---|
//! | 7, 8 | a second mark, alive and dead |
//! | 9 to 12 | two tints that pass from parents to children and leave a trail, each alive and dead |
//! | 13, 15 … 25 | seven tints that leave no trail |
//! | 14, 16 … 24 | labels, which are dead cells that vanish or change when life touches them |
//!
//! The rule is written once, on any [`Signal`]: on single truth values for the reference engine, and on wires for the
//! others. The tests hold it to Golly's results.

use std::fmt;

use super::family::{Family, Surroundings};
use super::plane::PlaneRule;
use super::{Neighbourhood, history};
use crate::model::Appearance;
use crate::model::logic::{Builder, CENTRE, Logic, Signal, is_state};

pub const STATES: u16 = 26;

type Bits<V> = [V; 5];

pub struct Super(pub PlaneRule);

/// The cells around one cell.
struct Neighbours<V> {
    cells: Vec<Bits<V>>,
    never: V,
}

impl<V: Signal> Neighbours<V> {
    fn any(&self, test: impl Fn(&Bits<V>) -> V) -> V {
        self.cells.iter().fold(self.never, |any, cell| any | test(cell))
    }

    fn has(&self, state: u8) -> V {
        self.any(|cell| is_state(cell, state))
    }

    /// Whether the neighbours that pass a `test` are all in one state, and if so its bits.
    fn shared(&self, test: impl Fn(&Bits<V>) -> V) -> (V, Bits<V>) {
        let ones: Bits<V> = std::array::from_fn(|bit| self.any(|cell| test(cell) & cell[bit]));
        let is_mixed = |bit: usize| ones[bit] & self.any(|cell| test(cell) & !cell[bit]);
        ((1..5).fold(ones[0], |is_shared, bit| is_shared & !is_mixed(bit)), ones)
    }

    /// The state of a cell that is born with no mark. A tint is inherited if all the parents have it. Parents in state 3
    /// do not count against a tint with no trail, nor do parents in state 7 against one with a trail.
    fn newborn(&self) -> Bits<V> {
        let is_tinted = |&[odd, _, _, eights, sixteens]: &Bits<V>| odd & (eights | sixteens);
        let (is_shared, tint) = self.shared(is_tinted);
        let has_trail =
            self.any(|&[odd, _, fours, eights, sixteens]| odd & eights & !fours & !sixteens);
        let [has_3, has_7] = [3, 7].map(|state| self.has(state));
        let is_plain =
            self.any(|&[odd, twos, _, eights, sixteens]| odd & !(twos | eights | sixteens));
        let is_opposed = is_plain | has_3 & (has_7 | has_trail) | has_7 & !has_trail;
        let is_blend = !(is_plain | has_3 | has_trail) & (tint[0] | has_7);
        let otherwise = choose(is_blend, self.constant(13), self.constant(1));
        choose(is_shared & !is_opposed, tint, otherwise)
    }

    /// The next state of a label, or of any other dead cell, if it is not born.
    fn relabelled(&self, own: Bits<V>) -> Bits<V> {
        let is_touched = self.any(|cell| cell[0]) | self.has(14);
        let changes = [
            (14, !self.never, 0),
            (16, is_touched, 14),
            (18, self.has(22), 22),
            (20, self.has(18), 18),
            (22, self.has(20), 20),
            (24, is_touched | self.has(18), 18),
        ];
        changes.into_iter().fold(own, |next, (from, when, to)| {
            choose(is_state(&own, from) & when, self.constant(to), next)
        })
    }

    /// `lives` is the plain rule's verdict on the live cells.
    fn next(&self, own: Bits<V>, lives: V) -> Bits<V> {
        let is = |state: u8| is_state(&own, state);
        let by_state = |changes: &[(u8, u8)], otherwise: Bits<V>| {
            changes
                .iter()
                .fold(otherwise, |next, &(from, to)| choose(is(from), self.constant(to), next))
        };
        let empty = self.constant(0);
        let born = by_state(&[(4, 3), (6, 6), (8, 7)], self.newborn());
        let died = by_state(&[(1, 2), (3, 4), (5, 4), (7, 8), (9, 10), (11, 12)], empty);
        let is_walled = self.has(history::WALL);
        let [is_alive, _, fours, eights, sixteens] = own;
        let next = choose(
            is_alive,
            choose(lives & !is_walled, own, died),
            choose(lives, born, self.relabelled(own)),
        );
        let is_past_12 = sixteens | eights & fours & !is(12);
        choose(is_walled & (is(7) | is(8) | is_past_12), empty, next)
    }

    fn constant(&self, state: u8) -> Bits<V> {
        std::array::from_fn(|bit| if state >> bit & 1 == 1 { !self.never } else { self.never })
    }
}

fn choose<V: Signal>(when: V, then: Bits<V>, otherwise: Bits<V>) -> Bits<V> {
    std::array::from_fn(|bit| when & then[bit] | !when & otherwise[bit])
}

impl Super {
    fn step<V: Signal>(&self, cells: [Bits<V>; 9], lives: V) -> Bits<V> {
        let around = self.0.neighbourhood.places().into_iter().map(|place| cells[place]);
        Neighbours { cells: around.collect(), never: lives & !lives }.next(cells[CENTRE], lives)
    }
}

impl Family for Super {
    fn states(&self) -> u16 {
        STATES
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.0.neighbourhood
    }

    fn next(&self, around: &Surroundings) -> u8 {
        let cells = around.states.map(|state| std::array::from_fn(|bit| state >> bit & 1 == 1));
        let next = self.step(cells, self.0.lives(around, |state| state % 2 == 1));
        next.into_iter().rfold(0, |higher, bit| higher << 1 | u8::from(bit))
    }

    fn compile(&self) -> Logic {
        let builder = Builder::default();
        let cells: [Bits<_>; 9] = builder.cells();
        let lives = builder.embed(&self.0.netlist(), cells.map(|[odd, ..]| odd));
        Logic::Gates(builder.finish(&self.step(cells, lives)))
    }

    fn is_isotropic(&self) -> bool {
        self.0.is_isotropic()
    }

    fn appearance(&self) -> Appearance {
        #[rustfmt::skip]
        const MORE: [(u32, &str); 19] = [
            (0xff69b4, "second mark, alive"), (0x800080, "second mark, dead"),
            (0x00bfff, "blue, alive"), (0x004080, "blue, was alive"),
            (0x40e0d0, "turquoise, alive"), (0x008040, "turquoise, was alive"),
            (0xffffff, "white, no trail"), (0xff6347, "label, vanishing"),
            (0xfa8072, "salmon, no trail"), (0xffa500, "label, until touched"),
            (0xffd700, "gold, no trail"), (0xf5deb3, "cycling label 1"),
            (0xc0c0c0, "silver, no trail"), (0xffc0cb, "cycling label 2"),
            (0xd2b48c, "tan, no trail"), (0xf0e68c, "cycling label 3"),
            (0x9acd32, "lime, no trail"), (0x303030, "hidden label"),
            (0x9370db, "violet, no trail"),
        ];
        Appearance::named(history::STATES.into_iter().chain(MORE))
    }
}

impl fmt::Display for Super {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = self.0.to_string();
        write!(out, "{}Super", if base == "B3/S23" { "Life" } else { &base })
    }
}
