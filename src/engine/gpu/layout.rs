//! How tiles are laid out in textures, given an adapter's limits.

use glam::UVec3;

use crate::device::{AdapterKind, AdapterSummary, Constants, Gpu};
use crate::engine::cpu;
use crate::engine::tiles::{Slot, TILE_SIDE};
use crate::model::Layout;

/// 32 cells of a row: a word for each of four bit-planes.
pub type Texel = [u32; 4];

pub const TILE_ROWS: u32 = TILE_SIDE as u32;
pub const TILE_WORDS: u32 = TILE_ROWS / 32;
/// The bytes of one part of a tile.
pub const PART_BYTES: u64 = (TILE_WORDS * TILE_ROWS) as u64 * size_of::<Texel>() as u64;

/// Every adapter lets a shader read this many textures, and a browser no more.
const MOST_BANKS: u32 = 16;

/// Drivers make no single allocation larger than this.
const LARGEST_BANK: u64 = 4 << 30;

/// Each layer of each bank is an atlas of the same size, so growing moves no tile.
#[derive(Clone, Copy, Debug)]
pub struct PoolLayout {
    columns: u32,
    rows: u32,
    most_layers: u32,
    /// A tile has a *part* for every four bit-planes. Its parts lie side by side, and have consecutive addresses.
    pub parts: u32,
    pub most_banks: u32,
    /// The total over all banks, if memory allows.
    pub most_tiles: u32,
}

impl PoolLayout {
    /// On the GL back end, an array texture of one layer, or of 6 or 12 square ones, is taken
    /// for another kind of texture and reads as zeros. Layers here are always taller than wide.
    const FEWEST_LAYERS: u32 = 2;

    /// 64 texels: GPUs store textures in blocks up to that wide, and would pad anything narrower.
    const FEWEST_COLUMNS: u32 = 8;

    pub fn of(gpu: &Gpu, cells: Layout) -> Self {
        Self::new(&gpu.device.limits(), &gpu.summary(), cells)
    }

    /// Chooses the smallest layers with which a bank can still reach the largest allowed size.
    pub fn new(limits: &wgpu::Limits, adapter: &AdapterSummary, cells: Layout) -> Self {
        let parts = cells.bit_planes().div_ceil(4) as u32;
        // wgpu has no limit on a texture's bytes, but drivers limit all allocations alike.
        let bank_slots = (limits.max_buffer_size.min(LARGEST_BANK) / PART_BYTES) as u32;
        let side = limits.max_texture_dimension_2d;
        let layers = limits.max_texture_array_layers;
        let layer_slots = bank_slots.div_ceil(layers).next_power_of_two();
        let rows = layer_slots.div_ceil(Self::FEWEST_COLUMNS).min(1 << (side / TILE_ROWS).ilog2());
        let columns =
            (layer_slots / rows).clamp(Self::FEWEST_COLUMNS, rows * TILE_ROWS / TILE_WORDS / 2);
        let most_layers = (bank_slots / (columns * rows)).clamp(Self::FEWEST_LAYERS, layers);
        let most_banks = limits.max_sampled_textures_per_shader_stage.min(MOST_BANKS);
        // Only a discrete card has memory of its own. Other adapters use the host's, where no allocation fails until
        // the machine is swapping. In a page, the board must always fit back on the host.
        let has_own_memory = adapter.kind == AdapterKind::Discrete && !crate::host::IS_PAGE;
        let memory = if has_own_memory { u32::MAX } else { cpu::most_tiles(cells) };
        let most_tiles = (most_banks * most_layers * columns * rows / parts - 1).min(memory);
        Self { columns, rows, most_layers, parts, most_banks, most_tiles }
    }

    pub fn layer_slots(self) -> Slot {
        self.columns * self.rows / self.parts
    }

    pub fn tile_bytes(self) -> u64 {
        PART_BYTES * u64::from(self.parts)
    }

    /// The possible size of bank, in slots, that is nearest to `wanted`.
    pub fn bank_slots(self, wanted: Slot) -> Slot {
        let layers = wanted.div_ceil(self.layer_slots());
        layers.clamp(Self::FEWEST_LAYERS, self.most_layers) * self.layer_slots()
    }

    /// A bank's size in texels. `slots` comes from [`Self::bank_slots`].
    pub fn bank_size(self, slots: Slot) -> UVec3 {
        UVec3::new(self.columns * TILE_WORDS, self.rows * TILE_ROWS, slots / self.layer_slots())
    }

    /// The top-left texel of a part, by its address within its bank.
    pub fn corner(self, index: u32) -> wgpu::Origin3d {
        let row = index / self.columns;
        wgpu::Origin3d {
            x: index % self.columns * TILE_WORDS,
            y: row % self.rows * TILE_ROWS,
            z: row / self.rows,
        }
    }

    /// What `common/pool.wgsl` needs.
    pub fn constants(self) -> Constants {
        Constants::default()
            .with("LAYER_COLUMNS", self.columns)
            .with("LAYER_ROWS", self.rows)
            .with("PARTS", self.parts)
    }

    /// [`Self::constants`], and a `load_word` that reads from any of the banks, which are bound from binding `first`
    /// on. WGSL has no arrays of textures. With one bank the compiler drops the switch.
    pub fn with_load_word(self, banks: usize, first: usize) -> Constants {
        let binding = |bank: usize| {
            format!("@group(0) @binding({}) var bank{bank}: texture_2d_array<u32>;\n", first + bank)
        };
        let case = |bank: usize| {
            let label = if bank == 0 { "default".into() } else { format!("case {bank}u") };
            format!("{label}: {{ cells = load_from(bank{bank}, slot, word, row); }}\n")
        };
        let bindings: String = (0..banks).map(binding).collect();
        let cases: String = (0..banks).map(case).collect();
        self.constants().with_code(&format!(
            "{bindings}fn load_word(slot: u32, word: i32, row: i32) -> Planes {{
                var cells: Planes;
                switch slot >> 24u {{ {cases} }}
                return cells;
            }}\n"
        ))
    }
}

#[test]
fn a_board_in_unified_memory_is_limited_as_the_cpus_is() {
    let limits = wgpu::Limits { max_buffer_size: LARGEST_BANK, ..wgpu::Limits::default() };
    let most = |kind: AdapterKind| {
        let adapter =
            AdapterSummary { name: "a".into(), backend: "metal", kind, driver: "b".into() };
        PoolLayout::new(&limits, &adapter, Layout::default()).most_tiles
    };
    assert_eq!(most(AdapterKind::Discrete), (1 << 21) - 1);
    assert_eq!(
        most(AdapterKind::Integrated),
        cpu::most_tiles(Layout::default()).min((1 << 21) - 1)
    );
}
