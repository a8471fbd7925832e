//! Runs any netlist on the CPU, with no code generated.
//!
//! A *register* holds one signal for a batch of 4,608 cells, and an instruction applies one gate to three registers, so
//! the cost of choosing the gate is shared among many vectors. There are 38 gates, apart from the order of inputs, and
//! each has its own compiled loop. An isotropic rule's features are computed by compiled code as the cells are fetched,
//! so such a rule needs few instructions.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use super::circuit::{Gates, Polynomial, unrolled};
use super::lookup;
use crate::model::logic::{
    COUNTING_FEATURES, Convolution, FEATURES, Gate, Logic, Lookup, Netlist, Response, Signal,
    Source, Sums, Tuned, features,
};
use crate::model::{BIT_PLANES, BitPlanes, each_bit_plane};

/// The words in a register: nine of the widest vectors, which is once across a window. An odd number of
/// cache lines also keeps the same word of each register from falling in the same few sets of the cache.
const BATCH: usize = 144;

/// The first registers: one that stays zero, the generation's parity, the features, and the cells.
const ZERO: u8 = 0;
const ODD: u8 = 1;
const FIRST_FEATURE: usize = 2;
const FIRST_CELL: usize = FIRST_FEATURE + FEATURES;
const FIRST_SPARE: usize = FIRST_CELL + 9 * BIT_PLANES;

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Register([u32; BATCH]);

/// A value for each register. They start as zero.
pub type Signals<V> = [V; 256];

type Registers = Signals<Register>;

thread_local! {
    static REGISTERS: Cell<Option<Box<Registers>>> = const { Cell::new(None) };
}

/// A rule's logic, as the CPU runs it.
pub enum Code {
    Counted(Gates),
    History(Gates),
    Hexagonal(Polynomial<6>),
    /// For even generations, and for odd ones.
    Alternating([Gates; 2]),
    /// The code for the cells in state 1, and what follows from it.
    Excitable(Box<Code>, Response),
    Program(Program),
    Sums(Arc<Sums>),
    Convolution(Arc<Convolution>),
}

impl Code {
    pub fn of(logic: &Logic) -> Self {
        match logic {
            Logic::Counted(counted) => Self::Counted(Gates::of(*counted)),
            Logic::Tuned(Tuned::History(counted), _) => Self::History(Gates::of(*counted)),
            Logic::Tuned(Tuned::Hexagonal([birth, survival]), _) => {
                Self::Hexagonal(Polynomial::new(*birth, *survival))
            }
            Logic::Tuned(Tuned::Alternating(both), _) => Self::Alternating(both.map(Gates::of)),
            Logic::Tuned(Tuned::Excitable(plane, response), _) => {
                Self::Excitable(Self::of(plane).into(), *response)
            }
            Logic::Gates(netlist) | Logic::Tuned(Tuned::Table(_), netlist) => {
                Self::Program(Program::of(netlist))
            }
            Logic::Lookup(lookup) => Self::Program(Program::looking_up(Arc::clone(lookup))),
            Logic::Sums(sums) => Self::Sums(Arc::clone(sums)),
            Logic::Convolution(convolution) => Self::Convolution(Arc::clone(convolution)),
        }
    }
}

/// The input and output of one generation, as a sequence of vectors.
pub trait Buffers<S: Simd> {
    fn vectors(&self) -> usize;

    /// Gives `loader` one batch of a plane's vectors, in order.
    fn fetch(&self, simd: S, plane: usize, batch: Range<usize>, loader: impl Loader<S>);

    /// Stores the next generation of a batch.
    fn put(&mut self, plane: usize, batch: Range<usize>, next: &[u32]);
}

/// Fills some registers from one plane, one vector after another.
pub trait Loader<S: Simd> {
    /// Takes a vector of cells and those around them, in reading order.
    fn take(&mut self, nine: [S::u32s; 9]);
}

/// The registers of a plane's nine places, or of the features.
struct Filling<'a, const N: usize> {
    registers: &'a mut [Register; N],
    /// A bit for each that is used.
    used: u16,
    word: usize,
}

impl<'a, const N: usize> Filling<'a, N> {
    #[inline(always)]
    fn new(registers: &'a mut [Register], used: u16) -> Self {
        Self { registers: &mut registers.as_chunks_mut().0[0], used, word: 0 }
    }

    /// The first `always` signals are stored even if they are not used, which is quicker than asking.
    #[inline(always)]
    fn store<S: Simd>(&mut self, signals: [S::u32s; N], always: usize) {
        const { assert!(N <= 11) };
        // This check lets the compiler drop those below.
        assert!(self.word <= BATCH - S::u32s::LEN);
        unrolled!(index in 0 1 2 3 4 5 6 7 8 9 10 => {
            if let Some(signal) = signals.get(index) && (index < always || self.used >> index & 1 == 1) {
                signal.store_slice(&mut self.registers[index].0[self.word..][..S::u32s::LEN]);
            }
        });
        self.word += S::u32s::LEN;
    }
}

impl<S: Simd> Loader<S> for Filling<'_, 9> {
    #[inline(always)]
    fn take(&mut self, nine: [S::u32s; 9]) {
        self.store::<S>(nine, 0);
    }
}

impl<S: Simd> Loader<S> for Filling<'_, FEATURES> {
    #[inline(always)]
    fn take(&mut self, nine: [S::u32s; 9]) {
        self.store::<S>(features(nine), COUNTING_FEATURES);
    }
}

#[derive(Default)]
pub struct Program {
    /// A bit for each feature that is used.
    features: u16,
    uses_parity: bool,
    /// For each plane, a bit for each place of the 3×3 that is used.
    places: BitPlanes<u16>,
    instructions: Vec<Instruction>,
    /// If set, each cell is looked up in this, and `instructions` is empty.
    lookup: Option<Arc<Lookup>>,
    /// The register of each plane's next generation.
    outputs: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Instruction {
    table: u8,
    inputs: [u8; 3],
    output: u8,
}

/// Evaluates `$body` with a gate's truth table as the constant `$name`.
macro_rules! with_table {
    ($table:expr, $name:ident => $body:expr) => {
        with_table!($table, $name => $body;
            2 6 8 10 14 22 24 26 30 40 42 44 46 60 62 104 106 110 126 128 130 134 136 138 142 150 152
            154 158 168 172 174 188 190 232 234 238 254
        )
    };
    ($table:expr, $name:ident => $body:expr; $($each:literal)+) => {
        match $table {
            $($each => {
                const $name: u8 = $each;
                $body
            })+
            _ => unreachable!("a gate is canonical, has two inputs or three, and keeps 0"),
        }
    };
}

impl Program {
    fn looking_up(lookup: Arc<Lookup>) -> Self {
        let planes = lookup.layout().bit_planes();
        let read: u16 = lookup.order().iter().map(|place| 1 << place).sum();
        let places = each_bit_plane(|plane| if plane < planes { read } else { 0 });
        let outputs = (FIRST_SPARE as u8..).take(planes).collect();
        Self { places, lookup: Some(lookup), outputs, ..Self::default() }
    }

    pub fn of(netlist: &Netlist) -> Self {
        let features = (FIRST_FEATURE as u8..).zip(netlist.features);
        let mut homes: FxHashMap<Source, u8> =
            features.filter_map(|(register, source)| Some((source?, register))).collect();
        let mut program = Self::default();

        // The last gate that reads each signal. Gates that only the features need have no reader.
        let mut last_reader: FxHashMap<Source, usize> =
            netlist.outputs.iter().map(|&output| (output, usize::MAX)).collect();
        let mut needed = Vec::new();
        for (index, gate) in netlist.gates.iter().enumerate().rev() {
            let own = Source::Gate(index as u16);
            if last_reader.contains_key(&own) && !homes.contains_key(&own) {
                gate.inputs.iter().for_each(|&input| _ = last_reader.entry(input).or_insert(index));
                needed.push((index, gate));
            }
        }

        let mut spare: Vec<u8> = (FIRST_SPARE as u8..=u8::MAX).rev().collect();
        for (index, gate) in needed.into_iter().rev() {
            let inputs = gate.inputs.map(|input| program.register(input, &homes));
            for (input, register) in gate.inputs.iter().zip(inputs) {
                if last_reader[input] == index && usize::from(register) >= FIRST_SPARE {
                    spare.push(register);
                }
            }
            let output = spare.pop().expect("no netlist has so many signals in use at once");
            homes.insert(Source::Gate(index as u16), output);
            let instruction = Instruction { table: gate.table, inputs, output };
            program.instructions.push(instruction.canonical());
        }
        program.outputs =
            netlist.outputs.iter().map(|&output| program.register(output, &homes)).collect();
        program
    }

    /// Returns the register of `source`, and marks that input to be loaded.
    fn register(&mut self, source: Source, homes: &FxHashMap<Source, u8>) -> u8 {
        match (homes.get(&source), source) {
            (Some(&register), _) => {
                if usize::from(register) < FIRST_CELL {
                    self.features |= 1 << (usize::from(register) - FIRST_FEATURE);
                }
                register
            }
            (_, Source::Cell { place, plane }) => {
                self.places[usize::from(plane)] |= 1 << place;
                FIRST_CELL as u8 + 9 * plane + place
            }
            (_, Source::Odd) => {
                self.uses_parity = true;
                ODD
            }
            _ => ZERO,
        }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, simd: S, buffers: &mut impl Buffers<S>, is_odd: bool) {
        let lanes = S::u32s::LEN;
        // A closure would not be compiled for the instruction set, so the registers are taken out.
        let mut registers = REGISTERS.take().unwrap_or_else(bytemuck::zeroed_box);
        if self.uses_parity {
            registers[usize::from(ODD)].0.fill(if is_odd { u32::MAX } else { 0 });
        }
        let mut first = 0;
        while first < buffers.vectors() {
            let batch = first..buffers.vectors().min(first + BATCH / lanes);
            if self.features != 0 {
                let loader =
                    Filling::<FEATURES>::new(&mut registers[FIRST_FEATURE..], self.features);
                buffers.fetch(simd, 0, batch.clone(), loader);
            }
            for (plane, &places) in self.places[..self.outputs.len()].iter().enumerate() {
                if places != 0 {
                    let loader =
                        Filling::<9>::new(&mut registers[FIRST_CELL + 9 * plane..], places);
                    buffers.fetch(simd, plane, batch.clone(), loader);
                }
            }
            self.run(simd.level(), &mut registers, batch.len() * lanes);
            for (plane, &output) in self.outputs.iter().enumerate() {
                buffers.put(plane, batch.clone(), &registers[usize::from(output)].0);
            }
            first = batch.end;
        }
        REGISTERS.set(Some(registers));
    }

    /// One even generation of a square that fits in a signal for each of its `planes`. `nine` gives the square as seen
    /// from each place of the 3×3, so cells at its edge come out wrong.
    #[inline(always)]
    pub fn step_square<V: Signal>(
        &self,
        signals: &mut Signals<V>,
        planes: &mut [V],
        nine: impl Fn(V) -> [V; 9],
    ) {
        let nines = signals[FIRST_CELL..].as_chunks_mut::<9>().0;
        for (places, &cells) in nines.iter_mut().zip(&*planes) {
            *places = nine(cells);
        }
        if self.features != 0 {
            let features = features(nines[0]);
            signals[FIRST_FEATURE..FIRST_CELL].copy_from_slice(&features);
        }
        for &Instruction { table, inputs: [a, b, c], output } in &self.instructions {
            let [a, b, c] =
                [signals[usize::from(a)], signals[usize::from(b)], signals[usize::from(c)]];
            signals[usize::from(output)] = with_table!(table, TABLE => of_three(TABLE, a, b, c));
        }
        for (cells, &output) in planes.iter_mut().zip(&self.outputs) {
            *cells = signals[usize::from(output)];
        }
    }

    /// Computes at least the first `words` words of the output registers.
    #[inline(never)]
    fn run(&self, level: Level, registers: &mut Registers, words: usize) {
        if let Some(lookup) = &self.lookup {
            return dispatch!(level, simd => {
                for word in 0..words {
                    let input = |place: usize, plane: usize| registers[FIRST_CELL + 9 * plane + place].0[word];
                    let next = lookup::step_word(simd, lookup, self.outputs.len(), input);
                    for (register, next) in registers[FIRST_SPARE..].iter_mut().zip(&next[..self.outputs.len()]) {
                        register.0[word] = *next;
                    }
                }
            });
        }
        dispatch!(level, simd => {
            for instruction in &self.instructions {
                instruction.run(simd, registers);
            }
        });
    }
}

impl Instruction {
    /// The same gate, with its inputs in the order that gives the least truth table.
    fn canonical(self) -> Self {
        let reordered = |order: [usize; 3]| {
            let mut moved = [0; 3];
            (0..3).for_each(|place| moved[order[place]] = Gate::INPUTS[place]);
            let inputs = order.map(|old| self.inputs[old]);
            Self { table: Gate::apply(self.table, moved), inputs, ..self }
        };
        let others = [[0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]].map(reordered);
        std::iter::once(self).chain(others).min_by_key(|other| other.table).unwrap_or(self)
    }

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, registers: &mut Registers) {
        with_table!(self.table, TABLE => self.run_as::<S, TABLE>(simd, registers))
    }

    #[inline(always)]
    fn run_as<S: Simd, const TABLE: u8>(self, simd: S, registers: &mut Registers) {
        let [a, b, c] = self.inputs;
        let mut at = 0;
        while at < BATCH {
            let words = at..at + S::u32s::LEN;
            let a = S::u32s::from_slice(simd, &registers[usize::from(a)].0[words.clone()]);
            let b = S::u32s::from_slice(simd, &registers[usize::from(b)].0[words.clone()]);
            let c = S::u32s::from_slice(simd, &registers[usize::from(c)].0[words.clone()]);
            let output = of_three(TABLE, a, b, c);
            output.store_slice(&mut registers[usize::from(self.output)].0[words]);
            at += S::u32s::LEN;
        }
    }
}

#[inline(always)]
fn of_three<V: Signal>(table: u8, a: V, b: V, c: V) -> V {
    of_two(table, a, b) ^ c & of_two(table ^ table >> 4, a, b)
}

/// The two-input gate in the low four bits of `table`, which is a constant once this is inlined.
#[inline(always)]
fn of_two<V: Signal>(table: u8, a: V, b: V) -> V {
    let is_negated = table & 1 == 1;
    let plain = match if is_negated { !table } else { table } & 15 {
        2 => a & !b,
        4 => b & !a,
        6 => a ^ b,
        8 => a & b,
        10 => a,
        12 => b,
        14 => a | b,
        _ => a & !a,
    };
    if is_negated { !plain } else { plain }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gate_of_two_or_three_inputs_has_its_loop() {
        let mut registers = bytemuck::zeroed_box::<Registers>();
        (0..3).for_each(|input| registers[input].0.fill(Gate::INPUTS[input].into()));
        for table in (2..=254).step_by(2).filter(|table| !Gate::INPUTS.contains(table)) {
            let instruction = Instruction { table, inputs: [0, 1, 2], output: 3 }.canonical();
            dispatch!(Level::new(), simd => instruction.run(simd, &mut registers));
            assert_eq!(registers[3].0, [u32::from(table); BATCH]);
        }
    }
}
