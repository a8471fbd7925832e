//! A circuit of gates with three inputs each, and a builder in which one is written as a formula.
//!
//! Three inputs are what one instruction takes on AVX-512 and on most GPUs. Every gate gives 0 when
//! its inputs are all 0; the builder keeps any negation on the wire, and folds it into the next gate.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use rustc_hash::FxHashMap;

use super::{FEATURES, Signal};
use crate::model::Layout;

/// Where a signal comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// An earlier gate.
    Gate(u16),
    Cell {
        place: u8,
        plane: u8,
    },
    /// Whether the generation is odd.
    Odd,
    Zero,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    /// Bit `a + 2b + 4c` is the output for those inputs.
    pub table: u8,
    pub inputs: [Source; 3],
}

pub struct Netlist {
    /// Each gate comes just before its first user, so that few signals are in use at once.
    pub gates: Vec<Gate>,
    /// One, or one for each bit-plane.
    pub outputs: Vec<Source>,
    /// The gates that give [features](super::features) of the first plane, for an engine that has a
    /// quicker way to compute the features.
    pub features: [Option<Source>; FEATURES],
}

impl Gate {
    /// The truth tables of the three inputs themselves.
    pub const INPUTS: [u8; 3] = [0xaa, 0xcc, 0xf0];

    /// Evaluates a gate with this truth `table`, bit by bit.
    pub fn apply<V: Signal>(table: u8, inputs: [V; 3]) -> V {
        let term = |row: u8| {
            let [a, b, c] =
                [0, 1, 2].map(|i| if row >> i & 1 == 1 { inputs[i] } else { !inputs[i] });
            a & b & c
        };
        let rows = (0..8).filter(|row| table >> row & 1 == 1);
        rows.fold(inputs[0] & !inputs[0], |all, row| all | term(row))
    }
}

#[derive(Default)]
pub struct Builder {
    gates: RefCell<Vec<Gate>>,
    known: RefCell<FxHashMap<Gate, u16>>,
}

#[derive(Clone, Copy)]
pub struct Wire<'a> {
    builder: &'a Builder,
    source: Source,
    is_negated: bool,
}

impl Builder {
    fn wire(&self, source: Source) -> Wire<'_> {
        Wire { builder: self, source, is_negated: false }
    }

    pub fn zero(&self) -> Wire<'_> {
        self.wire(Source::Zero)
    }

    pub fn odd(&self) -> Wire<'_> {
        self.wire(Source::Odd)
    }

    /// The lowest `N` bits of each cell of the 3×3.
    pub fn cells<const N: usize>(&self) -> [[Wire<'_>; N]; 9] {
        std::array::from_fn(|place| std::array::from_fn(|plane| self.cell(place, plane)))
    }

    /// The bits of each cell of the 3×3, as many as a `layout` has.
    pub fn states(&self, layout: Layout) -> [Vec<Wire<'_>>; 9] {
        let bits =
            |place: usize| (0..layout.bit_planes()).map(move |plane| self.cell(place, plane));
        std::array::from_fn(|place| bits(place).collect())
    }

    fn cell(&self, place: usize, plane: usize) -> Wire<'_> {
        self.wire(Source::Cell { place: place as u8, plane: plane as u8 })
    }

    /// Whether any of the `wires` is set.
    pub fn any<'a>(&'a self, wires: impl IntoIterator<Item = Wire<'a>>) -> Wire<'a> {
        wires.into_iter().fold(self.zero(), BitOr::bitor)
    }

    /// Four binary digits, lowest first, of how many of the `wires` are set.
    pub fn count<'a>(&'a self, wires: impl Iterator<Item = Wire<'a>>) -> [Wire<'a>; 4] {
        let mut column: Vec<Wire<'a>> = wires.collect();
        [(); 4].map(|()| {
            let mut carries = Vec::new();
            while column.len() > 1 {
                let [a, b, c] = [(); 3].map(|()| column.pop().unwrap_or(self.zero()));
                column.insert(0, a ^ b ^ c);
                carries.push(a & b | (a ^ b) & c);
            }
            std::mem::replace(&mut column, carries).pop().unwrap_or(self.zero())
        })
    }

    /// Copies in the netlist of one `plane`, with `cells` as its inputs, and returns its output.
    pub fn embed<'a>(&'a self, plane: &Netlist, cells: [Wire<'a>; 9]) -> Wire<'a> {
        let find = |made: &[Wire<'a>], source: Source| match source {
            Source::Gate(index) => made[usize::from(index)],
            Source::Cell { place, .. } => cells[usize::from(place)],
            other => self.wire(other),
        };
        let mut made = Vec::new();
        for gate in &plane.gates {
            made.push(self.gate(gate.table, gate.inputs.map(|input| find(&made, input))));
        }
        find(&made, plane.outputs[0])
    }

    /// One gate on just these wires. Bit n of the truth `table` is its output when the wires spell n, lowest bit first.
    pub fn gate(&self, table: u8, wires: [Wire<'_>; 3]) -> Wire<'_> {
        self.over(table, wires, self.sources(wires, 0))
    }

    /// As [`Self::gate`], but fused with the gates that drive the wires, if three inputs are enough.
    fn merged(&self, table: u8, wires: [Wire<'_>; 3]) -> Wire<'_> {
        let choices = [7, 3, 5, 6, 1, 2, 4].into_iter();
        let fitting = choices.map(|opened| self.sources(wires, opened)).find(|all| all.len() <= 3);
        self.over(table, wires, fitting.unwrap_or_else(|| self.sources(wires, 0)))
    }

    /// The distinct sources of the wires. A wire whose bit is set in `opened` gives its gate's inputs.
    fn sources(&self, wires: [Wire<'_>; 3], opened: u8) -> Vec<Source> {
        let mut sources = Vec::new();
        for (index, wire) in wires.into_iter().enumerate() {
            match wire.source {
                Source::Gate(gate) if opened >> index & 1 == 1 => {
                    sources.extend(self.gates.borrow()[usize::from(gate)].inputs)
                }
                source => sources.push(source),
            }
        }
        sources.retain(|&source| source != Source::Zero);
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// Rewrites a gate on `wires` as a gate on their `sources`, without the inputs that do not matter.
    fn over(&self, table: u8, wires: [Wire<'_>; 3], sources: Vec<Source>) -> Wire<'_> {
        let value = |wire: Wire<'_>| {
            self.table_of(wire.source, &sources) ^ 0_u8.wrapping_sub(wire.is_negated.into())
        };
        let whole = Gate::apply(table, wires.map(value));
        let matters = |index: &usize| (whole >> (1 << index) ^ whole) & !Gate::INPUTS[*index] != 0;
        let mut inputs = [Source::Zero; 3];
        let mut moved = [0; 3];
        for (place, index) in (0..3).filter(matters).enumerate() {
            (inputs[place], moved[index]) = (sources[index], Gate::INPUTS[place]);
        }
        let is_negated = whole & 1 == 1;
        let table = Gate::apply(if is_negated { !whole } else { whole }, moved);
        if inputs[1] == Source::Zero {
            return Wire { is_negated, ..self.wire(inputs[0]) };
        }
        let mut gates = self.gates.borrow_mut();
        let index = *self.known.borrow_mut().entry(Gate { table, inputs }).or_insert_with(|| {
            gates.push(Gate { table, inputs });
            gates.len() as u16 - 1
        });
        Wire { is_negated, ..self.wire(Source::Gate(index)) }
    }

    fn table_of(&self, source: Source, inputs: &[Source]) -> u8 {
        match (inputs.iter().position(|&input| input == source), source) {
            (Some(index), _) => Gate::INPUTS[index],
            (None, Source::Gate(index)) => {
                let gate = self.gates.borrow()[usize::from(index)];
                Gate::apply(gate.table, gate.inputs.map(|input| self.table_of(input, inputs)))
            }
            _ => 0,
        }
    }

    /// The netlist of just the gates that the `outputs` need. Each output must be 0 in empty space.
    pub fn finish(&self, outputs: &[Wire<'_>]) -> Netlist {
        self.finish_with_features(outputs, &[])
    }

    pub(super) fn finish_with_features(
        &self,
        outputs: &[Wire<'_>],
        features: &[Wire<'_>],
    ) -> Netlist {
        assert!(outputs.iter().all(|wire| !wire.is_negated));
        let mut moved = FxHashMap::default();
        let mut gates = Vec::new();
        let outputs = outputs.iter().map(|wire| self.keep(wire.source, &mut moved, &mut gates));
        let outputs = outputs.collect();
        let features =
            std::array::from_fn(|index| moved.get(&features.get(index)?.source).copied());
        Netlist { gates, outputs, features }
    }

    /// Copies the gates behind `source` to `kept`, and returns its new name. `moved` caches the names.
    fn keep(
        &self,
        source: Source,
        moved: &mut FxHashMap<Source, Source>,
        kept: &mut Vec<Gate>,
    ) -> Source {
        if let Some(&known) = moved.get(&source) {
            return known;
        }
        let mut new = source;
        if let Source::Gate(index) = source {
            let gate = self.gates.borrow()[usize::from(index)];
            let inputs = gate.inputs.map(|input| self.keep(input, moved, kept));
            new = Source::Gate(kept.len() as u16);
            kept.push(Gate { inputs, ..gate });
        }
        moved.insert(source, new);
        new
    }
}

impl<'a> Wire<'a> {
    /// A multiplexer: `one` where this wire is set, and `zero` where it is not.
    pub fn pick(self, zero: Self, one: Self) -> Self {
        let [choice, a, b] = Gate::INPUTS;
        self.builder.merged(a & !choice | b & choice, [self, zero, one])
    }

    /// Any function of a cell's state, as multiplexers that select by its `bits`. `outcomes` has one for each state.
    pub fn select(bits: &[Self], mut outcomes: Vec<Self>) -> Self {
        for bit in bits {
            outcomes =
                outcomes.chunks(2).map(|pair| bit.pick(pair[0], pair[pair.len() - 1])).collect();
        }
        outcomes[0]
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),+) => {$(
        impl $name for Wire<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let table = Gate::INPUTS[0].$method(Gate::INPUTS[1]);
                self.builder.merged(table, [self, other, self.builder.zero()])
            }
        }
    )+};
}
operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Wire<'_> {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}
