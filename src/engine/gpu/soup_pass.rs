//! Runs a batch of small soups in one dispatch, and reads back their ash. `soups.wgsl` explains the method.

use glam::UVec2;

use super::layout::Texel;
use super::{Method, logic};
use crate::device::{Constants, Gpu, Readback, Receipt, Shader, Throttle, wgsl};
use crate::fault::Result;
use crate::model::{Colour, Point, Rect, Size, World};

/// When a cell touches the rim, the cells within this distance of it are removed and reported.
const CUT: i64 = 7;

/// For `WATCH_TIME` generations after a touch, no other cell may come within `WATCH` of the place.
pub const WATCH_TIME: u64 = 32;
pub const WATCH: i64 = 16;

/// A dispatch lasts as long as its slowest soup, and one in fifty lives longer than this.
const LAST_GENERATION: u32 = 4096;

/// Even a small batch takes as long as its slowest soup, so a batch may last this many slices.
const LONGER_SLICES: u32 = 5;

/// The words in a soup's report, and those before its cells.
const REPORT: usize = 2048;
const HEADER: usize = 4;

/// Enough to fill the largest card many times over.
const LARGEST_BATCH: usize = 8192;

/// The rows of a soup's three planes.
pub type Soup = [Texel; 32];

pub struct SoupPass {
    gpu: Gpu,
    pub shader: Shader,
    /// The cells that a soup has to live in.
    pub arena: Rect,
    throttle: Throttle,
}

/// Soups that have been submitted.
pub struct Batch {
    receipt: Receipt,
    readback: Readback,
}

/// The results of a batch.
pub struct Reports {
    words: Vec<u32>,
    pub arena: Rect,
}

/// The end state of one plane of a soup, or under majority of all three.
pub struct Remains {
    /// The generation at which stepping stopped.
    pub generation: u64,
    /// The final cells and those removed earlier, each with the generation of its removal. Sorted by generation, then
    /// in reading order.
    pub cells: Vec<(u64, Point, Colour)>,
}

/// The shader for an arena that is `words` words wide.
pub fn shader(world: World, words: u32) -> Shader {
    let law = logic::law(world.law);
    let constants = Constants::default()
        .with("SPAN", words)
        .with("TOGETHER", world.layout().is_coupled())
        .with_vector("SOURCES", [0, 1, 2])
        .with("REPORT", REPORT)
        .with("CUT", CUT)
        .with("WATCH", WATCH)
        .with("WATCH_TIME", WATCH_TIME)
        .with("LAST_GENERATION", LAST_GENERATION);
    let (constants, logic) =
        logic::declare(constants, &world.rule.logic(world.law), world.law, Method::Bands, 2);
    Shader::new("soups", constants, &[wgsl!("common/gates"), law, logic, wgsl!("soups")]).unrolled()
}

impl SoupPass {
    /// `world` must have a two-state rule on the 3×3. The arena is 256 cells wide if a workgroup can hold that.
    pub fn new(gpu: &Gpu, world: World) -> Self {
        let limits = gpu.device.limits();
        let lanes =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let is_roomy =
            lanes >= 256 && limits.max_compute_workgroup_storage_size > 256 * 256 * 3 / 8 + 64;
        let side = if is_roomy { 256 } else { 128 };
        let first_batch = if gpu.summary().is_hardware() { 1024.0 } else { 4.0 };
        Self {
            gpu: gpu.clone(),
            shader: shader(world, side / 32),
            arena: Size::new(side.into(), side.into()).centred(),
            throttle: Throttle::new(first_batch).stretched(LONGER_SLICES),
        }
    }

    /// Waits until another batch may be submitted, and returns how many soups it should have.
    pub async fn make_room(&mut self) -> Result<usize> {
        // The search checks the first batch itself.
        self.shader.verify(&self.gpu, async { Ok(()) }).await?;
        self.throttle.make_room().await?;
        let limits = self.gpu.device.limits();
        let bindable = limits.max_storage_buffer_binding_size as usize / (4 * REPORT);
        let most =
            LARGEST_BATCH.min(bindable).min(limits.max_compute_workgroups_per_dimension as usize);
        // A software adapter needs a few soups per core, or it would wait for one slow soup after another.
        Ok((self.throttle.budget() as usize).max(4 * rayon::current_num_threads()).min(most))
    }

    pub fn submit(&mut self, soups: &[Soup]) -> Result<Batch> {
        let mut commands = self.gpu.commands();
        let table = commands.table((), soups);
        let reports = commands.zeros(soups.len() * 4 * REPORT);
        let pipeline = self.shader.compute_pipeline(&self.gpu);
        let resources = [table.binding(), reports.binding()];
        commands.dispatch(&pipeline, [(resources, UVec2::new(soups.len() as u32, 1))]);
        let readback = commands.read_back(&reports);
        Ok(Batch { receipt: self.throttle.submit(commands, soups.len() as f64)?, readback })
    }

    pub async fn collect(&self, batch: Batch) -> Result<Reports> {
        Ok(Reports { words: batch.receipt.collect(&batch.readback).await?, arena: self.arena })
    }
}

impl Reports {
    /// The remains of one plane, as white cells, or under majority of all three. None if the report overflowed.
    pub fn remains(&self, soup: usize, planes: Colour) -> Option<Remains> {
        let report = &self.words[soup * REPORT..][..REPORT];
        let colour = |word: u32| Colour::from_state((word >> 16 & 7) as u8);
        let listed = report.get(HEADER..report[0] as usize)?.iter().copied();
        let mut own: Vec<u32> = listed.filter(|&word| (colour(word) & planes).is_alive()).collect();
        own.sort_unstable_by_key(|word| word & !(7 << 16));
        let cell = |word: u32| {
            let place = Point::new((word & 255).into(), (word >> 8 & 255).into());
            let colour = if planes == Colour::WHITE { colour(word) } else { Colour::WHITE };
            ((word >> 19).into(), self.arena.corner() + place, colour)
        };
        Some(Remains {
            generation: report[1 + planes.state().trailing_zeros() as usize].into(),
            cells: own.into_iter().map(cell).collect(),
        })
    }
}
