//! Searches a batch of soups in one dispatch. `shaders/soups/main.wgsl` explains the method.

mod recipe;
mod results;
mod table;

use std::ops::Range;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use glam::UVec2;

pub use self::recipe::Recipe;
pub use self::results::{Ash, Fate, Results};
pub use self::table::{GroupTable, KnownGroup, KnownObject};
use super::{Method, logic};
use crate::device::{Constants, Gpu, Readback, Receipt, Shader, StorageBuffer, Throttle, wgsl};
use crate::fault::{Fault, Result};
use crate::host::Instant;
use crate::model::logic::Logic;
use crate::model::{HULL_REACH, World};

/// The generations between two checks of a soup's population. The period of every group in the table divides it.
pub const CYCLE: u64 = 60;

/// The generations in one of the shader's passes. Groups are separated by where their cells are during one.
pub const TRAIL: u64 = 4;

/// The limits on the shader's *effort* for one colour soup. The first keeps a dispatch short. The second is for Mesa's
/// software drivers, which end all loops after 65,535 iterations.
const HARDWARE_EFFORT: u32 = 100_000;
const SOFTWARE_EFFORT: u32 = 42_000;

/// Even a small batch takes as long as its slowest soup, so a batch may last this many slices.
const LONGER_SLICES: u32 = 10;

/// The largest buffer that is used, which holds the arenas of about a thousand workgroups.
const LARGEST_BUFFER: u64 = 256 << 20;

/// The fewest and the most colour soups in a batch. A smaller batch would be mostly a wait for its slowest soup.
const SMALLEST_BATCH: u64 = 128;
const LARGEST_BATCH: u64 = 1 << 17;

/// The words that a colour soup's report is given until it is known how many are needed.
const USUAL_REPORT: u64 = 1024;

pub struct SoupPass {
    gpu: Gpu,
    world: World,
    pub shader: Shader,
    recipe: Box<Recipe>,
    /// The table of groups, and a job that has only the fields that describe it.
    table: (StorageBuffer, Job),
    /// The workgroups' memory, and how many workgroups it is for.
    arenas: Option<(StorageBuffer, u64)>,
    throttle: Throttle,
    /// The room for reports, in words for each colour soup of a batch.
    report_words: u64,
    /// How long the host has spent on recording batches and reading their results.
    pub host_time: Duration,
}

/// What a batch is to do.
pub struct Order {
    pub colour_soups: Range<u64>,
    /// The colour soups that may be counted on the GPU, if they settle before generation `record`.
    pub counted: Range<u64>,
    pub record: u64,
}

/// Soups that have been submitted.
pub struct Batch {
    receipt: Receipt,
    readback: Readback,
    job: Job,
}

/// The fields of the shader's `Job` that come before its recipe.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Job {
    first: [u32; 3],
    soups: u32,
    counted: [u32; 2],
    record: u32,
    workgroups: u32,
    statuses: u32,
    reports: u32,
    index: u32,
    index_mask: u32,
    kinds: [u32; GroupTable::KINDS],
}

/// How many planes are run together.
fn planes(world: World) -> usize {
    if world.layout().is_coupled() { 3 } else { 1 }
}

/// At least the size of the shader's `Arena`, or the shader does not compile.
fn arena_bytes(world: World) -> u64 {
    if world.layout().is_coupled() { 336 << 10 } else { 144 << 10 }
}

pub fn next_prime(after: u32) -> u32 {
    let mut number = after + 1;
    while (2..=number.isqrt()).any(|factor| number.is_multiple_of(factor)) {
        number += 1;
    }
    number
}

pub fn shader(world: World, is_hardware: bool) -> Shader {
    let logic = world.rule.logic(world.law);
    // Any other rule has so many gates that it would take too long to compile.
    let unrolled = if matches!(*logic, Logic::Counted(_)) { TRAIL } else { 1 };
    let constants = Constants::default()
        .with("PLANES", planes(world))
        .with("PASS", format_args!("{TRAIL}u"))
        .with("UNROLLED", unrolled)
        .with("ORIGIN", format_args!("{}u", results::ORIGIN))
        .with("COUNTED", format_args!("{}u", results::COUNTED))
        .with_vector("SOURCES", [0, 1, 2])
        .with("CYCLE", format_args!("{CYCLE}u"))
        .with("KINDS", GroupTable::KINDS)
        .with("ARENA_BYTES", arena_bytes(world))
        .with("MOST_EFFORT", if is_hardware { HARDWARE_EFFORT } else { SOFTWARE_EFFORT })
        .with("KNOWN", format_args!("{}u", results::KNOWN))
        .with("HULL_REACH", HULL_REACH);
    let (constants, rule) = logic::declare(constants, &logic, world.law, Method::Bands, 4);
    let word = match planes(world) {
        1 => wgsl!("soups/one_plane"),
        _ => wgsl!("soups/three_planes"),
    };
    let search = wgsl!("soups/make", "soups/tiles", "soups/groups", "soups/count", "soups/main");
    let files =
        [wgsl!("common/three_planes", "common/gates"), logic::law(world.law), rule, word, search];
    Shader::new("soups", constants, &files).unrolled()
}

fn upload(gpu: &Gpu, table: &GroupTable) -> Result<(StorageBuffer, Job)> {
    let mut commands = gpu.commands();
    let buffer = commands.persistent_table(&[&table.entries[..], &table.index].concat());
    commands.submit()?;
    let (index, index_mask) = (table.entries.len() as u32, table.index.len() as u32 - 1);
    Ok((
        buffer,
        Job { statuses: table.counters(), index, index_mask, kinds: table.kinds, ..Job::zeroed() },
    ))
}

impl SoupPass {
    /// `world` must have a two-state rule on the 3×3, and no sides.
    pub fn new(gpu: &Gpu, world: World, recipe: Box<Recipe>) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            world,
            shader: shader(world, gpu.summary().is_hardware()),
            recipe,
            table: upload(gpu, &GroupTable::new(world))?,
            arenas: None,
            throttle: Throttle::new(SMALLEST_BATCH as f64).stretched(LONGER_SLICES),
            report_words: USUAL_REPORT,
            host_time: Duration::ZERO,
        })
    }

    /// Sets the table for the batches that are submitted from now on.
    pub fn set_table(&mut self, table: &GroupTable) -> Result<()> {
        upload(&self.gpu, table).map(|uploaded| self.table = uploaded)
    }

    fn binding_bytes(&self) -> u64 {
        let limits = self.gpu.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(LARGEST_BUFFER)
    }

    fn most_workgroups(&self) -> u64 {
        let dispatchable = self.gpu.device.limits().max_compute_workgroups_per_dimension;
        let fitting = self.binding_bytes() / arena_bytes(self.world);
        fitting.min(dispatchable.into())
    }

    /// Waits until another batch may be submitted, and returns how many colour soups it should have.
    pub async fn make_room(&mut self) -> Result<u64> {
        if self.most_workgroups() == 0 {
            return Err(Fault::gpu_failed(format!(
                "{} has no room for a soup",
                self.gpu.summary()
            )));
        }
        self.throttle.make_room().await?;
        // A software driver limits the iterations of an invocation, so its workgroups take only one soup each.
        let most = match self.gpu.summary().is_hardware() {
            true => LARGEST_BATCH,
            false => self.most_workgroups(),
        };
        let bindable = self.binding_bytes() / (8 * self.report_words);
        let wanted = (self.throttle.budget() as u64).max(SMALLEST_BATCH);
        Ok(wanted.min(most).min(bindable).max(1))
    }

    pub fn submit(&mut self, order: &Order) -> Result<Batch> {
        let began = Instant::now();
        let Order { colour_soups, counted, record } = order;
        let soups = colour_soups.end - colour_soups.start;
        let most_workgroups = self.most_workgroups();
        let workgroups = soups.min(most_workgroups);
        self.arenas.take_if(|(_, count)| *count < workgroups);
        let (arenas, _) = self.arenas.get_or_insert_with(|| {
            let count = workgroups.next_power_of_two().min(most_workgroups);
            (self.gpu.persistent_zeros(count * arena_bytes(self.world)), count)
        });
        let (table, described) = &self.table;
        let job = Job {
            first: recipe::in_decimal(3 * colour_soups.start),
            soups: soups as u32,
            counted: [counted.start, counted.end].map(|soup| (soup - colour_soups.start) as u32),
            record: (*record).try_into().unwrap_or(u32::MAX),
            workgroups: workgroups as u32,
            reports: described.statuses + soups as u32,
            ..*described
        };
        let mut commands = self.gpu.commands();
        let uploaded = commands.table(job, std::slice::from_ref(&*self.recipe));
        let reports = soups * self.report_words + 4 * USUAL_REPORT;
        let results =
            commands.zeros(4 * (results::HEADER + job.reports as usize + reports as usize));
        let resources = [&uploaded, table, &*arenas, &results].map(StorageBuffer::binding);
        let pipeline = self.shader.compute_pipeline(&self.gpu);
        commands.dispatch(&pipeline, [(resources, UVec2::new(job.workgroups, 1))]);
        let readback = commands.read_back(&results);
        // A software adapter may do all its work in the submission, so that is not counted.
        self.host_time += began.elapsed();
        Ok(Batch { receipt: self.throttle.submit(commands, soups as f64)?, readback, job })
    }

    /// Waits for a batch.
    pub async fn collect(&mut self, batch: &Batch) -> Result<Results> {
        batch.receipt.confirm().await?;
        let began = Instant::now();
        let words = batch.receipt.collect(&batch.readback).await?;
        let results = Results::new(words, batch.job, planes(self.world));
        self.report_words = 2 * results.words_reported().div_ceil(batch.job.soups.into()) + 8;
        self.host_time += began.elapsed();
        Ok(results)
    }
}

impl Batch {
    pub fn has_ended(&self) -> bool {
        self.receipt.has_ended()
    }
}
