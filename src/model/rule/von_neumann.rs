//! John von Neumann's 29-state automaton, and its 32-state extensions by Renato Nobili and by Tim Hutton.
//!
//! | states | are |
//! |---|---|
//! | 0 | ground |
//! | 1 to 8 | *sensitised*: a cell under construction. Its state records the bits that it has been sent |
//! | 9 to 16 | *ordinary* arrows, which carry signals: east, north, west and south, quiet and then excited |
//! | 17 to 24 | *special* arrows, in the same order. Each kind of arrow destroys the other |
//! | 25 to 28 | *confluent*: an AND gate that delays a signal by two generations, and passes it to all sides |
//! | 29 to 31 | a confluent cell at a crossing, with a signal going across, up or down, or both |
//!
//! Nobili adds crossings, and confluent cells that hold a bit when they have no output. Under Hutton's rule one line
//! of ordinary arrows can write a cell and retract, and the cell is turned to suit the arrow that writes it. Where the
//! published descriptions leave a case open, such as two arrows that write one cell, the outcome is Golly's.

use std::fmt;

use super::Neighbourhood;
use super::family::{Family, Parsed, Recognised, Surroundings, recognised};
use crate::model::logic::{CENTRE, Diagram, Forks, Logic, Lookup};
use crate::model::{Appearance, Icons};

const GROUND: u8 = 0;
const SENSITISED: u8 = 1;
const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
const CONFLUENT: u8 = 25;
const CROSSING: u8 = 29;

/// Added to an arrow's state to excite it.
const EXCITED: u8 = 4;

/// The places of the 3×3 to the east, north, west and south, which are the directions 0 to 3.
const SIDES: [usize; 4] = [5, 1, 3, 7];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    VonNeumann,
    Nobili,
    Hutton,
}

pub fn parse(text: &str) -> Option<Parsed<Recognised>> {
    let all = [Variant::VonNeumann, Variant::Nobili, Variant::Hutton];
    Some(Ok(recognised(all.into_iter().find(|variant| variant.to_string() == text)?)))
}

#[derive(Clone, Copy)]
struct Arrow {
    /// [`ORDINARY`] or [`SPECIAL`].
    kind: u8,
    direction: u8,
    is_excited: bool,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let index = state.checked_sub(ORDINARY).filter(|_| state < CONFLUENT)?;
        let kind = if state < SPECIAL { ORDINARY } else { SPECIAL };
        Some(Self { kind, direction: index % 4, is_excited: index & EXCITED != 0 })
    }

    fn state(self, kind: u8, is_excited: bool) -> u8 {
        kind + self.direction + EXCITED * u8::from(is_excited)
    }
}

/// What a cell's four neighbours mean to it. Each set of sides has a bit for each direction.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Situation {
    own: u8,
    /// The arrows that point at the cell, the ordinary ones among those, and the excited ones.
    inputs: u8,
    ordinary_inputs: u8,
    excited_inputs: u8,
    /// The arrows that do not point at the cell.
    outputs: u8,
    /// The confluent cells that are sending it a signal.
    confluent_signals: u8,
    /// If the cell is an arrow, the state that it points at. Only a state that can matter is recorded.
    ahead: Option<u8>,
}

impl Situation {
    /// Adds the state of one place. The centre must come first.
    fn with(mut self, place: usize, state: u8) -> Self {
        let Some(side) = SIDES.iter().position(|&at| at == place) else {
            return Self { own: state, ..self };
        };
        let own_arrow = Arrow::of(self.own);
        let add = |set: &mut u8, is_in: bool| *set |= u8::from(is_in) << side;
        match Arrow::of(state) {
            Some(arrow) if usize::from(arrow.direction) == (side + 2) % 4 => {
                add(&mut self.inputs, self.own >= CONFLUENT);
                add(&mut self.ordinary_inputs, arrow.kind == ORDINARY);
                add(&mut self.excited_inputs, arrow.is_excited);
            }
            Some(_) => add(&mut self.outputs, self.own >= CONFLUENT),
            None => {
                let is_sending = [27, 28, 31, CROSSING + side as u8 % 2].contains(&state);
                add(&mut self.confluent_signals, is_sending && own_arrow.is_some());
            }
        }
        if own_arrow.is_some_and(|arrow| usize::from(arrow.direction) == side) {
            let is_quiet_special = (SPECIAL..SPECIAL + EXCITED).contains(&state);
            self.ahead =
                (state < ORDINARY).then_some(state).or(is_quiet_special.then_some(SPECIAL));
        }
        self
    }

    /// The sides from which an excited arrow of this kind points at the cell.
    fn signals(self, kind: u8) -> u8 {
        self.excited_inputs
            & if kind == ORDINARY { self.ordinary_inputs } else { !self.ordinary_inputs }
    }

    fn next(self, variant: Variant) -> u8 {
        match (Arrow::of(self.own), variant) {
            _ if self.own >= CONFLUENT => self.confluent(variant),
            (Some(arrow), Variant::Hutton) if arrow.kind == ORDINARY => {
                self.huttons_ordinary(arrow)
            }
            (Some(arrow), Variant::Hutton) => self.huttons_special(arrow),
            (Some(arrow), _) => self.arrow(arrow),
            (None, Variant::Hutton) => self.huttons_construction(),
            (None, _) => self.construction(self.excited_inputs != 0),
        }
    }

    /// Ground and the sensitised states form a binary tree, whose leaves are the quiet arrows and the confluent state.
    fn construction(self, bit: bool) -> u8 {
        const NEXT: [[u8; 2]; 9] =
            [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];
        NEXT[usize::from(self.own)][usize::from(bit)]
    }

    /// Whether an arrow gets a signal from these sides. It takes none from the side that it points to.
    fn feeds(arrow: Arrow, sides: u8) -> bool {
        sides & !(1 << arrow.direction) != 0
    }

    fn arrow(self, arrow: Arrow) -> u8 {
        let is_fed = Self::feeds(arrow, self.signals(arrow.kind) | self.confluent_signals);
        let is_destroyed = self.signals(arrow.kind) != self.excited_inputs;
        if is_destroyed { GROUND } else { arrow.state(arrow.kind, is_fed) }
    }

    fn confluent(self, variant: Variant) -> u8 {
        let signals = self.signals(ORDINARY);
        let [across, upright] = [0b0101, 0b1010];
        let has_two_outputs = self.outputs.count_ones() == 2;
        let is_crossing = match variant {
            Variant::VonNeumann => false,
            Variant::Nobili => {
                has_two_outputs
                    && [across, upright].iter().all(|axis| self.ordinary_inputs & axis != 0)
            }
            Variant::Hutton if self.own == CONFLUENT => {
                has_two_outputs && self.inputs.count_ones() == 2
            }
            Variant::Hutton => self.own >= CROSSING,
        };
        let is_fed = signals != 0 && signals == self.ordinary_inputs;
        let is_memory = variant == Variant::Nobili && self.outputs == 0 && self.own < CROSSING;
        match (signals & across != 0, signals & upright != 0) {
            _ if self.signals(SPECIAL) != 0 => GROUND,
            (true, false) if is_crossing => CROSSING,
            (false, true) if is_crossing => CROSSING + 1,
            (true, true) if is_crossing => CROSSING + 2,
            _ if is_crossing => CONFLUENT,
            _ if is_memory && !is_fed => self.own,
            _ => CONFLUENT + 2 * u8::from([26, 28].contains(&self.own)) + u8::from(is_fed),
        }
    }

    /// An ordinary signal is a 1, and anything else a 0. A finished arrow is turned by the direction of its writer.
    fn huttons_construction(self) -> u8 {
        let bit = self.signals(ORDINARY) != 0;
        let from = |direction: u8| 1 << ((direction + 2) % 4);
        let writer = (0..4).find(|&direction| self.excited_inputs & from(direction) != 0);
        let made = self.construction(bit);
        match (Arrow::of(made), writer) {
            (_, Some(direction)) if made == GROUND => ORDINARY + direction,
            (None, _) => made,
            (_, Some(direction))
                if made == SPECIAL && self.signals(SPECIAL) & from(direction) != 0 =>
            {
                CONFLUENT + direction
            }
            (Some(arrow), Some(direction)) => arrow.kind + (arrow.direction + direction) % 4,
            (_, None) => [7, 17, 15, 8][usize::from(self.own - 5)],
        }
    }

    /// The end of a line that is writing a cell sends a 0 by becoming an excited special arrow.
    fn huttons_ordinary(self, arrow: Arrow) -> u8 {
        let is_fed = Self::feeds(arrow, self.signals(ORDINARY) | self.confluent_signals);
        match (self.ahead, arrow.is_excited, is_fed) {
            _ if self.signals(SPECIAL) != 0 => GROUND,
            // The cell ahead is an arrow, or is about to be one, and the line retracts.
            (Some(8 | SPECIAL), _, true) | (Some(4), true, true) | (Some(5), false, true) => GROUND,
            // The cell ahead is about to be confluent.
            (Some(7), true, true) => SENSITISED,
            (Some(7), true, false) => GROUND,
            (Some(0..4), true, false) => arrow.state(SPECIAL, true),
            _ => arrow.state(ORDINARY, is_fed),
        }
    }

    fn huttons_special(self, arrow: Arrow) -> u8 {
        let ends_a_line = Self::feeds(arrow, self.ordinary_inputs);
        let is_fed = Self::feeds(arrow, self.signals(ORDINARY));
        match self.ahead.filter(|_| arrow.is_excited) {
            Some(GROUND) => arrow.state(SPECIAL, Self::feeds(arrow, self.signals(SPECIAL))),
            Some(1..=4) if ends_a_line => {
                arrow.state(if is_fed { ORDINARY } else { SPECIAL }, true)
            }
            Some(5..=8) if is_fed => GROUND,
            Some(5..=8) if ends_a_line => arrow.state(ORDINARY, false),
            _ => self.arrow(arrow),
        }
    }
}

const ORDER: [usize; 5] = [CENTRE, SIDES[0], SIDES[1], SIDES[2], SIDES[3]];

impl Family for Variant {
    fn states(&self) -> u16 {
        if *self == Self::VonNeumann { 29 } else { 32 }
    }

    fn soup_states(&self) -> [u8; 4] {
        [EXCITED, 1, 2, 3 + EXCITED].map(|arrow| ORDINARY + arrow)
    }

    fn neighbourhood(&self) -> Neighbourhood {
        Neighbourhood::VonNeumann
    }

    fn next(&self, around: &Surroundings) -> u8 {
        let read = |seen: Situation, place: usize| seen.with(place, around.states[place]);
        ORDER.into_iter().fold(Situation::default(), read).next(*self)
    }

    fn compile(&self) -> Logic {
        let forks = Forks::new(self.states(), &ORDER);
        let read = |seen: &Situation, place: usize, state: u8| seen.with(place, state);
        let diagram = Diagram::of_fold(forks, usize::MAX, Situation::default(), read, |seen| {
            seen.next(*self)
        });
        Lookup::Diagram(diagram.expect("there is no limit to pass")).compile()
    }

    fn is_isotropic(&self) -> bool {
        false
    }

    fn appearance(&self) -> Appearance {
        const BITS: [&str; 8] = ["", " 0", " 1", " 00", " 01", " 10", " 11", " 000"];
        const CONFLUENTS: [(u32, &str); 7] = [
            (0x00c878, "confluent"),
            (0xffa000, "confluent, excited next"),
            (0xffff40, "confluent, excited"),
            (0xff6000, "confluent, excited now and next"),
            (0xe0ffa0, "crossing, excited across"),
            (0xa0ffe0, "crossing, excited up or down"),
            (0xffffff, "crossing, excited both ways"),
        ];
        let describe = |state: u8| match Arrow::of(state) {
            Some(Arrow { kind, direction, is_excited }) => {
                let (name, colours) = match kind {
                    ORDINARY => ("ordinary", [0x6070ff, 0x30f040]),
                    _ => ("special", [0xff4848, 0xe060ff]),
                };
                let direction = ["east", "north", "west", "south"][usize::from(direction)];
                let excited = if is_excited { ", excited" } else { "" };
                (colours[usize::from(is_excited)], format!("{name} {direction}{excited}"))
            }
            None if state == GROUND => (0, "ground".into()),
            None if state < ORDINARY => (
                0xff6000 + 0x1200 * u32::from(state),
                format!("sensitised{}", BITS[usize::from(state - 1)]),
            ),
            None => {
                let (colour, name) = CONFLUENTS[usize::from(state - CONFLUENT)];
                (colour, name.into())
            }
        };
        // A point is given with both coordinates from −1 to 1, and y downwards.
        let covers = |state: u8, x: f32, y: f32| match Arrow::of(state) {
            Some(arrow) => {
                let (along, aside) =
                    [(x, y), (-y, x), (-x, y), (y, x)][usize::from(arrow.direction)];
                aside.abs() < if along < 0.0 { 0.25 } else { 0.9 - along }
            }
            None if state < ORDINARY => x.hypot(y) < 0.75,
            None => x.abs() + y.abs() < 1.0,
        };
        let states = self.states();
        Appearance {
            icons: Icons::drawn(states, covers),
            ..Appearance::named((0..states as u8).map(describe))
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["JvN29", "Nobili32", "Hutton32"][*self as usize])
    }
}
