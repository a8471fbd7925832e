//! Fills the ghosts of a twisted board: one dispatch gathers their cells, and one for each bank writes them.

use glam::UVec2;

use super::layout::{PoolLayout, Texel};
use super::pool::{Age, Pool};
use crate::device::{Commands, Gpu, Shader, StorageBuffer, wgsl};
use crate::engine::tiles::{GhostWord, Glue, Slot, Tap};

const WORKGROUP: u32 = 64;

/// The [`Glue`] tables on the GPU. A slot's address never changes, so they are uploaded once.
pub struct GluePass {
    words: StorageBuffer,
    taps: StorageBuffer,
    gathered: wgpu::Buffer,
    workgroups: UVec2,
    /// A number of banks, and the gather and scatter pipelines for that number.
    pipelines: (usize, [wgpu::ComputePipeline; 2]),
}

pub fn shaders(layout: PoolLayout, banks: usize) -> [Shader; 2] {
    let common = wgsl!("common/four_planes", "common/pool", "glue/word");
    [
        Shader::new(
            "gather ghosts",
            layout.with_load_word(banks, 3),
            &[common, wgsl!("glue/gather")],
        ),
        Shader::new("scatter ghosts", layout.constants(), &[common, wgsl!("glue/scatter")]),
    ]
}

fn pipelines(gpu: &Gpu, pool: &Pool) -> (usize, [wgpu::ComputePipeline; 2]) {
    (pool.banks(), shaders(pool.layout, pool.banks()).map(|shader| shader.compute_pipeline(gpu)))
}

impl GluePass {
    pub fn new(commands: &mut Commands, pool: &Pool, glue: &Glue) -> Self {
        let (mut words, mut taps) = (Vec::new(), Vec::new());
        for part in 0..pool.layout.parts {
            let address = |slot: Slot| pool.address(slot) + part;
            let before = taps.len() as u32;
            let placed = |&word: &GhostWord| GhostWord {
                slot: address(word.slot),
                first_tap: before + word.first_tap,
                ..word
            };
            words.extend(glue.words.iter().map(placed));
            taps.extend(glue.taps.iter().map(|&tap| Tap { slot: address(tap.slot), ..tap }));
        }
        let bytes = (words.len() * size_of::<Texel>()) as u64;
        Self {
            words: commands.persistent_table(&words),
            taps: commands.persistent_table(&taps),
            gathered: commands.gpu.buffer("ghosts", bytes, wgpu::BufferUsages::STORAGE),
            workgroups: UVec2::new((words.len() as u32).div_ceil(WORKGROUP), 1),
            pipelines: pipelines(&commands.gpu, pool),
        }
    }

    pub fn record(&mut self, commands: &mut Commands, pool: &Pool) {
        if self.pipelines.0 != pool.banks() {
            self.pipelines = pipelines(&commands.gpu, pool);
        }
        let (_, [gather, scatter]) = &self.pipelines;
        let (words, gathered) = (self.words.binding(), self.gathered.as_entire_binding());
        let own = [words.clone(), gathered.clone(), self.taps.binding()];
        let resources: Vec<_> = own.into_iter().chain(pool.bindings(Age::Current)).collect();
        commands.dispatch(gather, [(resources, self.workgroups)]);

        let banks = commands.uniforms((0..pool.banks() as u32).map(|bank| [bank; 4]));
        let into = |bank: usize| {
            let texture = pool.binding(bank, Age::Current);
            ([words.clone(), gathered.clone(), banks.binding(bank), texture], self.workgroups)
        };
        commands.dispatch(scatter, (0..pool.banks()).map(into));
    }
}
