//! How a pass is divided among invocations. What is best depends on the kind of adapter.

use std::fmt;
use std::str::FromStr;

use crate::device::AdapterSummary;
use crate::engine::tiles::{Grid, deepest_pass};
use crate::fault::{Fault, Result};
use crate::model::logic::Logic;
use crate::model::{Axis, Side, World};

/// The ways in which a kernel can step a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// `step_strips.wgsl`: an invocation streams a strip through a stage for each generation.
    Strips,
    /// `step_bands.wgsl`: a workgroup holds a strip in registers, and exchanges rows.
    Bands,
    /// `step_sums.wgsl`, for Larger than Life of a short range.
    Sums,
    /// `step_states.wgsl`: an invocation steps a few words once. It is for more than eight states, and for lookups.
    States,
    /// The four passes of `wide`, for a convolution.
    Convolution,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub method: Method,
    /// The most generations in a pass, up to 16. Deeper passes load and store less.
    pub depth: u32,
    /// Words across a strip: 1, 2, 4 or 8. Wider strips waste less on margins, but hold more.
    pub width: u32,
    /// Rows that an invocation works on at a time.
    pub rows: u32,
}

impl Shape {
    /// A CPU pays dearly for texture access and barriers, but its registers spill into cache.
    pub const SOFTWARE: Self = Self { method: Method::Strips, depth: 8, width: 8, rows: 2 };

    /// A GPU needs tens of thousands of invocations, each within about 128 registers.
    pub const HARDWARE: Self = Self { method: Method::Bands, depth: 16, width: 4, rows: 3 };

    /// NVIDIA's lanes have up to 255 registers. Taller bands exchange fewer of their rows.
    const NVIDIA: Self = Self { rows: 5, ..Self::HARDWARE };

    /// The least code that steps a tile by any depth.
    pub const COMPACT: Self = Self { method: Method::Bands, depth: 16, width: 1, rows: 3 };

    const SUMS: Self = Self { method: Method::Sums, depth: 1, width: 1, rows: 9 };

    const STATES: Self = Self { method: Method::States, depth: 1, width: 1, rows: 4 };
    const CONVOLUTION: Self = Self { method: Method::Convolution, depth: 1, width: 1, rows: 1 };

    /// Every shape that a user can be given. `lifeplus bench --tune` chooses among them.
    pub const ALL: [Self; 9] = [
        Self::HARDWARE,
        Self::NVIDIA,
        Self { rows: 9, ..Self::HARDWARE },
        Self { method: Method::Bands, depth: 16, width: 2, rows: 3 },
        Self { method: Method::Bands, depth: 16, width: 2, rows: 5 },
        Self { method: Method::Strips, depth: 4, width: 4, rows: 2 },
        Self { method: Method::Strips, depth: 8, width: 4, rows: 2 },
        Self::SOFTWARE,
        Self { method: Method::Strips, depth: 16, width: 8, rows: 1 },
    ];

    /// Shrinks the shape for a costly world: majority keeps a fourth plane, reflection triples the code, and a rule may
    /// have many gates. The band kernel narrows to save registers, and is both wide and tall only for a counted rule.
    /// The strip kernel has a copy of the rule for each generation, so it goes less deep to compile in time.
    pub fn fitted_to(mut self, world: World) -> Self {
        const FEW_GATES: usize = 110;
        const MANY_GATES: usize = 220;
        let reflects = world.space.axes().into_iter().any(Axis::reflects);
        // The gates for all three planes.
        let gates = match &*world.rule.logic(world.law) {
            Logic::Convolution(_) => return Self::CONVOLUTION,
            Logic::Lookup(_) => return Self::STATES,
            _ if world.layout().is_deep() => return Self::STATES,
            Logic::Counted(_) => 0,
            Logic::Gates(netlist) | Logic::Tuned(_, netlist) => {
                netlist.gates.len() * if netlist.outputs.len() == 1 { 3 } else { 1 }
            }
            Logic::Sums(_) => return Self::SUMS,
        };
        let heaviness = u32::from(gates > FEW_GATES) + u32::from(gates > MANY_GATES);
        if self.method == Method::Strips {
            let halvings = (heaviness + u32::from(reflects)).min(2);
            self.depth = if halvings > 0 { self.depth.min(8 >> halvings) } else { self.depth };
        } else {
            let walled = world.space.sides().into_iter().any(Side::is_wall);
            let busy_sides = reflects || (walled && Grid::new(world.space).has_seam());
            let halvings =
                u32::from(busy_sides) + u32::from(world.layout().is_coupled()).max(heaviness);
            let is_light = halvings == 0 && gates == 0;
            if self.width == Self::HARDWARE.width && !is_light {
                self.rows = self.rows.min(Self::HARDWARE.rows);
            }
            self.width = (self.width >> halvings).max(1);
        }
        Self { depth: self.depth.min(deepest_pass(world)), ..self }
    }

    pub fn for_adapter(adapter: &AdapterSummary) -> Self {
        match adapter.is_hardware() {
            true if adapter.name.contains("NVIDIA") => Self::NVIDIA,
            true => Self::HARDWARE,
            false => Self::SOFTWARE,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = ["strips", "bands", "sums", "states", "convolution"][self.method as usize];
        write!(out, "{method} {}×{}×{}", self.depth, self.width, self.rows)
    }
}

impl FromStr for Shape {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|shape| shape.to_string() == text);
        found.ok_or_else(|| Fault::input(format!("`{text}` is not a kernel shape")))
    }
}
