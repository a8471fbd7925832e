//! Compiled rules. Every family of rules compiles to one of six kinds of [`Logic`], which are all
//! that the shaders, the CPU engine, HashLife and the SAT solver know.

mod convolution;
mod diagram;
mod features;
mod netlist;
mod synthesis;
mod transitions;

use std::ops::{BitAnd, BitOr, BitXor, Not, RangeInclusive};
use std::sync::Arc;

pub use convolution::{Convolution, Runs, Tap};
pub use diagram::{Diagram, Forks};
pub use features::{COUNTING_FEATURES, FEATURES, features};
pub use netlist::{Builder, Gate, Netlist, Source, Wire};
pub use transitions::Transitions;

use super::{Layout, set_bits};

/// The *places* of a 3×3 are numbered 0 to 8 in reading order.
pub const CENTRE: usize = 4;

/// Anything that gates work on: a word of cells, a vector of words, or a [`Wire`].
pub trait Signal:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<V: Copy + BitAnd<Output = V> + BitOr<Output = V> + BitXor<Output = V> + Not<Output = V>> Signal
    for V
{
}

pub enum Logic {
    /// Birth and survival go by the number of neighbours. Each engine has tuned adders for this,
    /// which serve the majority law too.
    Counted(Counted),
    /// A circuit from the 3×3 of one plane to its centre, or from all bit-planes to all of them.
    Gates(Netlist),
    /// Gates, for a rule that the CPU also has a quicker way to step.
    Tuned(Tuned, Netlist),
    /// For a rule of several states whose gates would be too many.
    Lookup(Arc<Lookup>),
    /// Birth and survival go by the number of live cells in a square, a diamond or a disc of a short range.
    Sums(Arc<Sums>),
    /// Any other rule of Larger than Life.
    Convolution(Arc<Convolution>),
}

pub enum Tuned {
    /// A counted rule with Golly's `History` annotations.
    History(Counted),
    /// The numbers of neighbours, of the six on a hexagonal grid, that give a birth and a survival.
    Hexagonal([u16; 2]),
    /// One rule for even generations and one for odd ones, as `B0` needs.
    Alternating([Counted; 2]),
    /// A rule of several states in which a cell sees only which of its neighbours are in state 1. The logic is a
    /// two-state rule for those cells, and says where the rule *fires*.
    Excitable(Box<Logic>, Response),
    /// A table of several states. For a few cells, looking them up is quicker than the gates.
    Table(Arc<Lookup>),
}

/// What becomes of a cell under an [excitable](Tuned::Excitable) rule.
#[derive(Clone, Copy)]
pub enum Response {
    /// Generations, with this many states. See [`fade`].
    Fading(u16),
    /// WireWorld: a head, state 1, becomes a tail and then wire, state 3. Wire becomes a head where the rule fires.
    Wire,
}

impl Response {
    /// Steps the `bits` of a cell, lowest first.
    #[inline(always)]
    pub fn step<V: Signal>(self, bits: &mut [V], fires: V) {
        match self {
            Self::Fading(states) => fade(bits, fires, states),
            Self::Wire => {
                let (low, high) = (bits[0], bits[1]);
                (bits[0], bits[1]) = (high, (low | high) & !(low & high & fires));
            }
        }
    }
}

/// A rule that is looked up for one cell at a time.
#[derive(Clone)]
pub enum Lookup {
    Diagram(Diagram),
    Transitions(Transitions),
}

impl Lookup {
    pub fn layout(&self) -> Layout {
        let (Self::Diagram(Diagram { states, .. }) | Self::Transitions(Transitions { states, .. })) =
            self;
        Layout::States(*states)
    }

    /// The places of the 3×3, in the order in which they are looked at.
    pub fn order(&self) -> &[usize] {
        let (Self::Diagram(Diagram { order, .. }) | Self::Transitions(Transitions { order, .. })) =
            self;
        order
    }

    /// See [`Logic::weight`].
    pub fn weight(&self) -> u32 {
        match self {
            Self::Diagram(diagram) => 10 * diagram.order.len() as u32,
            Self::Transitions(transitions) => 100 + 20 * transitions.groups() as u32,
        }
    }

    /// What a shader reads.
    pub fn table(&self) -> &[u32] {
        let (Self::Diagram(Diagram { branches: table, .. })
        | Self::Transitions(Transitions { table, .. })) = self;
        table
    }

    /// The new states of `N` cells, of which only those in `wanted` need be right. `state_at` is given the index of a place
    /// in the order, and a cell.
    #[inline(always)]
    pub fn next_states<const N: usize>(
        &self,
        wanted: u64,
        state_at: impl Fn(usize, usize) -> u8,
    ) -> [u8; N] {
        let mut next = [0; N];
        match self {
            // The cells go down side by side, so that the processor need not wait for one branch before it fetches the next.
            Self::Diagram(diagram) => {
                let mut forks = [diagram.root(); N];
                for index in 0..diagram.order.len() {
                    for (cell, fork) in forks.iter_mut().enumerate() {
                        *fork =
                            diagram.branches[*fork as usize + usize::from(state_at(index, cell))];
                    }
                }
                next.iter_mut().zip(forks).for_each(|(next, state)| *next = state as u8);
            }
            Self::Transitions(transitions) => {
                for cell in set_bits(wanted).map(|cell| cell as usize) {
                    next[cell] = transitions.search(|index| state_at(index, cell));
                }
            }
        }
        next
    }

    /// Compiles to gates if there would be few enough.
    pub fn compile(self) -> Logic {
        match if let Self::Diagram(diagram) = &self { diagram.as_gates() } else { None } {
            Some(Logic::Gates(netlist)) if netlist.outputs.len() > 1 => {
                Logic::Tuned(Tuned::Table(self.into()), netlist)
            }
            gates => gates.unwrap_or_else(|| Logic::Lookup(self.into())),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counted {
    /// Bit n is set if n neighbours give a birth. Bit 0 never is, so empty space stays empty.
    pub birth: u16,
    pub survival: u16,
    /// If false, only the four cells up, down, left and right count.
    pub has_diagonals: bool,
}

pub struct Sums {
    /// How far the neighbourhood reaches up and down in each column, from the middle one outwards.
    pub heights: Vec<u32>,
    /// For a dead cell and a live one, the sums at which it is alive next. The cell itself counts.
    pub lives: [Vec<RangeInclusive<u32>>; 2],
}

impl Counted {
    pub const CONWAY: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3, has_diagonals: true };
    pub const ORTHOGONAL: Self = Self { birth: 1 << 1, survival: 0, has_diagonals: false };

    /// The rule that `lives` describes, as for [`Logic::of_plane`], if that is a counted one.
    pub fn of(lives: impl Fn(u16) -> bool) -> Option<Self> {
        [(true, 0b111_101_111), (false, 0b010_101_010)].into_iter().find_map(
            |(has_diagonals, ring)| {
                let [birth, survival] = counts_in(ring, &lives)?;
                Some(Self { birth, survival, has_diagonals })
            },
        )
    }

    pub fn lives(self, alive: bool, neighbours: u32) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

/// The numbers of live cells among the places of `ring` that give a birth and a survival, if nothing else matters.
fn counts_in(ring: u16, lives: impl Fn(u16) -> bool) -> Option<[u16; 2]> {
    let own = |cells: u16| usize::from(cells >> CENTRE & 1);
    let count = |cells: u16| 1 << (cells & ring).count_ones();
    let mut sets = [0; 2];
    (0..512).filter(|&cells| lives(cells)).for_each(|cells| sets[own(cells)] |= count(cells));
    (0..512).all(|cells| lives(cells) == (sets[own(cells)] & count(cells) != 0)).then_some(sets)
}

impl Sums {
    /// A kernel loads this many cells around a tile.
    pub const LONGEST_RANGE: u32 = 16;

    /// The most runs of counts for birth, and for survival. Each run is compiled into the shader.
    pub const MOST_RUNS: usize = 32;

    /// The bits in the sum of one column, and in the whole sum, at the longest range.
    pub const COLUMN_DIGITS: usize = 6;
    pub const DIGITS: usize = 11;
}

impl Logic {
    /// Compiles a two-state rule on the 3×3. `lives` is given each arrangement as a bit for each place.
    pub fn of_plane(lives: impl Fn(u16) -> bool) -> Self {
        match (Counted::of(&lives), counts_in(0b110_101_011, &lives)) {
            (Some(rule), _) => Self::Counted(rule),
            (_, Some(counts)) => Self::Tuned(Tuned::Hexagonal(counts), Netlist::of_plane(lives)),
            _ => Self::Gates(Netlist::of_plane(lives)),
        }
    }

    /// The table that gives each cell's next state, if there is one.
    pub fn lookup(&self) -> Option<&Arc<Lookup>> {
        match self {
            Self::Lookup(lookup) | Self::Tuned(Tuned::Table(lookup), _) => Some(lookup),
            _ => None,
        }
    }

    /// About how many times as much work a generation is as one of Conway's rule.
    pub fn weight(&self) -> u32 {
        match self {
            Self::Gates(netlist) | Self::Tuned(Tuned::Table(_), netlist) => {
                1 + netlist.gates.len() as u32 / 12
            }
            Self::Tuned(Tuned::Excitable(plane, _), _) => plane.weight(),
            Self::Counted(_) | Self::Tuned(..) => 1,
            Self::Lookup(lookup) => lookup.weight(),
            Self::Sums(sums) => 4 * sums.heights.len() as u32,
            Self::Convolution(convolution) => 4 * convolution.cost() as u32,
        }
    }
}

/// The next state of a `History` rule, as its three bits, from the present one and whether the cell is
/// alive next. States 1, 3 and 5 are alive, and become 2, 4 and 4 when they die. States 0 and 2 are
/// born as 1, and 4 as 3. State 6 is a wall, and stays.
#[inline(always)]
pub fn annotated<V: Signal>([alive, twos, fours]: [V; 3], lives: V) -> [V; 3] {
    let is_wall = twos & fours;
    let lives = lives & !is_wall;
    let is_marked = fours | alive & twos;
    // A live cell has state 3 if it was 3 or 4, and state 5 if it was 5.
    let if_alive = [alive & twos | !alive & fours, alive & fours];
    // A dead one has state 2 if it was 1 or 2, and state 4 if it was marked.
    let if_dead = [is_wall | (alive | twos) & !is_marked, is_marked];
    [lives, lives & if_alive[0] | !lives & if_dead[0], lives & if_alive[1] | !lives & if_dead[1]]
}

/// Whether the `bits` of a cell, lowest first, are this state.
#[inline(always)]
pub fn is_state<V: Signal>(bits: &[V], state: u8) -> V {
    let mut is_it = bits[0] | !bits[0];
    for (plane, &bit) in bits.iter().enumerate() {
        is_it = is_it & if state >> plane & 1 == 1 { bit } else { !bit };
    }
    is_it
}

/// Steps the `bits` of a cell under a rule whose cells fade. `lives` says whether a cell in state 0 or 1 is in
/// state 1 next. Any other cell that is not empty moves on by one state, and is empty after the last.
#[inline(always)]
pub fn fade<V: Signal>(bits: &mut [V], lives: V, states: u16) {
    let mut is_fading = lives & !lives;
    for &bit in &bits[1..] {
        is_fading = is_fading | bit;
    }
    let is_alive = lives & !is_fading;
    let goes_on = !is_alive & !is_state(bits, (states - 1) as u8);
    let mut carry = is_fading | bits[0];
    for bit in &mut *bits {
        (*bit, carry) = ((*bit ^ carry) & goes_on, *bit & carry);
    }
    bits[0] = bits[0] | is_alive;
}

/// Extends the circuit of one `plane` to the majority law. `parents` are the neighbours' places.
pub fn by_majority(plane: &Netlist, parents: &[usize]) -> Netlist {
    let builder = Builder::default();
    let cells = builder.cells();
    let alive = cells.map(|[red, green, blue]| red | green | blue);
    let lives = builder.embed(plane, alive);
    let all = builder.count(parents.iter().map(|&place| alive[place]));
    let of_most = [0, 1, 2].map(|plane| {
        // Whether this plane's count exceeds half of the live count, from the lowest bit up.
        let members = builder.count(parents.iter().map(|&place| cells[place][plane]));
        let halves = all[1..].iter().copied().chain([builder.zero()]);
        members.into_iter().zip(halves).fold(builder.zero(), |exceeds, (digit, half)| {
            digit & !half | exceeds & (digit | !half)
        })
    });
    let is_white = !(of_most[0] | of_most[1] | of_most[2]);
    let next = [0, 1, 2]
        .map(|plane| (cells[CENTRE][plane] | (of_most[plane] | is_white) & !alive[CENTRE]) & lives);
    builder.finish(&next)
}
