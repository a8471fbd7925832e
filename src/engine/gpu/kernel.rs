//! The compile-time parameters of a step kernel, and the WGSL that they give.

use std::fmt;
use std::sync::Arc;

use super::layout::{PoolLayout, TILE_ROWS};
use super::shape::{Method, Shape};
use super::{convolution, logic};
use crate::device::{Shader, wgsl};
use crate::engine::tiles::{EqualPlanes, Grid, MARGIN};
use crate::model::logic::Logic;
use crate::model::{Plane, Side, World};

/// The strip kernel's workgroup is one vector of a software adapter, so that its threads share
/// the work evenly.
pub const STRIP_WORKGROUP: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub shape: Shape,
    pub world: World,
    pub equal_planes: EqualPlanes,
    pub banks: usize,
}

impl Kernel {
    /// A kernel that steps every plane in one bank, with `shape` fitted to the world.
    pub fn new(shape: Shape, world: World) -> Self {
        let equal_planes = EqualPlanes::none(world);
        Self { shape: shape.fitted_to(world), world, equal_planes, banks: 1 }
    }

    /// For bands, enough invocations to hold a strip and its margins.
    pub fn workgroup(self) -> u32 {
        match self.shape.method {
            Method::Strips => STRIP_WORKGROUP,
            Method::Sums | Method::States | Method::Convolution => {
                TILE_ROWS.div_ceil(self.shape.rows)
            }
            Method::Bands => (TILE_ROWS + 2 * MARGIN).div_ceil(self.shape.rows),
        }
    }

    pub fn logic(self) -> Arc<Logic> {
        self.world.rule.logic(self.equal_planes.law())
    }

    /// For each plane, the first that is the same, or 3 if it is empty.
    pub fn sources(self) -> [u32; 3] {
        Plane::ALL.map(|plane| self.equal_planes.source(plane).map_or(3, |source| source as u32))
    }

    /// The shader that writes the next generation. A convolution has three more before it.
    pub fn shader(self, layout: PoolLayout) -> Shader {
        let Self { shape, world: World { space, .. }, equal_planes, banks } = self;
        let method = match shape.method {
            Method::Strips => wgsl!("common/sides", "step_strips"),
            Method::Bands => wgsl!("common/sides", "step_bands"),
            Method::Sums => wgsl!("step_sums"),
            Method::States => wgsl!("step_states"),
            Method::Convolution => return convolution::store_shader(self, layout),
        };
        let walls = space.axes().map(|axis| axis.low().is_wall() || axis.high().is_wall());
        let constants = layout
            .with_load_word(banks, 3)
            .with("DEPTH", shape.depth)
            .with("WIDTH", shape.width)
            .with("ROWS", shape.rows)
            .with("WORKGROUP", self.workgroup())
            .with("SEAM", Grid::new(space).has_seam())
            .with_vector("SOURCES", self.sources())
            .with_vector("WALLS", walls)
            .with("REFLECTS", space.sides().contains(&Side::Reflect))
            .with_vector("REFLECT_LOW", space.axes().map(|axis| axis.low() == Side::Reflect))
            .with_vector("REFLECT_HIGH", space.axes().map(|axis| axis.high() == Side::Reflect));
        let (constants, logic) =
            logic::declare(constants, &self.logic(), equal_planes.law(), shape.method, 3 + banks);
        let (planes, law) = match shape.method {
            Method::States => (wgsl!("common/four_planes", "common/states"), ""),
            _ => (
                wgsl!("common/three_planes", "common/gates", "common/window"),
                logic::law(equal_planes.law()),
            ),
        };
        let common = wgsl!("common/pool", "common/bits", "common/job", "common/work");
        Shader::new("step", constants, &[common, planes, law, logic, method]).unrolled()
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let World { rule, law, space } = self.world;
        write!(out, "{}, {rule}, {law}, {}", self.shape, space.edges())?;
        if self.banks > 1 { write!(out, ", {} banks", self.banks) } else { Ok(()) }
    }
}
