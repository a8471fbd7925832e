//! The textures that hold every tile, twice: the current generation, and the one before.
//!
//! The textures come in *banks*, each a pair of array textures. A pool grows by adding a bank, so it can fill a card
//! whose textures are each far smaller, and never needs room for a copy of itself.

use wgpu::{BindingResource, TexelCopyTextureInfo};

use super::layout::PoolLayout;
use crate::device::{Commands, Gpu};
use crate::engine::tiles::Slot;
use crate::fault::{Fault, Result};
use crate::model::Layout;
use crate::words;

/// Each bank adds a branch to the kernels, so a first bank of fewer slots than this (64 MiB a copy) grows by being
/// replaced.
const FEW_SLOTS: Slot = 2048;

/// Which of a slot's two copies.
#[derive(Clone, Copy)]
pub enum Age {
    Current,
    /// The generation before the last pass, which the next pass overwrites.
    Older,
}

struct Bank {
    /// One past this bank's last slot.
    end: Slot,
    /// The current generation first.
    copies: [wgpu::TextureView; 2],
}

pub struct Pool {
    gpu: Gpu,
    pub cells: Layout,
    pub layout: PoolLayout,
    banks: Vec<Bank>,
}

impl Drop for Pool {
    fn drop(&mut self) {
        let copies = self.banks.iter().flat_map(|bank| &bank.copies);
        copies.for_each(|copy| crate::device::release(copy.texture()));
    }
}

impl Pool {
    pub fn new(gpu: &Gpu, cells: Layout) -> Self {
        Self { gpu: gpu.clone(), cells, layout: PoolLayout::of(gpu, cells), banks: Vec::new() }
    }

    /// A pool for kernel checks. Each bank but the last has only two slots, so that a few tiles span many banks.
    pub async fn spread_over(gpu: &Gpu, cells: Layout, banks: usize) -> Result<Self> {
        let mut pool = Self::new(gpu, cells);
        for first in (0..).step_by(2).take(banks) {
            pool.banks.last_mut().into_iter().for_each(|last| last.end = first);
            let bank = pool.allocate(first, 1).await?;
            pool.banks.push(bank.ok_or_else(|| pool.refusal(first))?);
        }
        Ok(pool)
    }

    /// Grows to hold at least `slots`, with some to spare, but no more than `most`. On failure no new bank is kept.
    pub async fn reserve(
        &mut self,
        commands: &mut Commands,
        slots: Slot,
        most: Slot,
    ) -> Result<()> {
        let banks = self.banks();
        let held = self.slots();
        let few = self.layout.bank_slots(FEW_SLOTS);
        if held < slots && banks == 1 && held < few {
            let bank = self.allocate(0, (slots + slots / 4).min(most)).await?;
            if let Some(bank) = bank.filter(|bank| bank.end > held) {
                self.move_to(commands, bank);
            }
        }
        while self.slots() < slots {
            // The second bank adds an eighth, and the fifth and later ones double the pool.
            let spare = self.slots() >> 4_usize.saturating_sub(self.banks());
            let wanted = (slots - self.slots()).max(spare.min(most - self.slots()));
            let may_grow = self.banks() < self.layout.most_banks as usize;
            let bank = if may_grow { self.allocate(self.slots(), wanted).await? } else { None };
            let Some(bank) = bank else {
                self.banks.truncate(banks);
                return Err(self.refusal(slots));
            };
            self.banks.push(bank);
        }
        Ok(())
    }

    /// Allocates a bank of about `wanted` slots, or of as many as there is memory for.
    async fn allocate(&self, first: Slot, wanted: Slot) -> Result<Option<Bank>> {
        let mut slots = self.layout.bank_slots(wanted);
        loop {
            let copy = |()| {
                let size = self.layout.bank_size(slots);
                let usage = wgpu::TextureUsages::STORAGE_BINDING;
                let format = wgpu::TextureFormat::Rgba32Uint;
                self.gpu.texture("bank", size, format, usage).create_view(&Default::default())
            };
            let copies = self.gpu.try_allocate(|| [(); 2].map(copy)).await?;
            if copies.is_some() || slots == self.layout.bank_slots(1) {
                return Ok(copies.map(|copies| Bank { end: first + slots, copies }));
            }
            slots = self.layout.bank_slots(slots / 2);
        }
    }

    fn move_to(&mut self, commands: &mut Commands, larger: Bank) {
        for (old, new) in self.banks[0].copies.iter().zip(&larger.copies) {
            // The GL back end copies only one layer at a time.
            for z in 0..old.texture().depth_or_array_layers() {
                let [from, to] =
                    [old, new].map(|copy| texels_at(copy, wgpu::Origin3d { x: 0, y: 0, z }));
                let layer = wgpu::Extent3d { depth_or_array_layers: 1, ..old.texture().size() };
                commands.encoder.copy_texture_to_texture(from, to, layer);
            }
        }
        self.banks[0] = larger;
    }

    fn refusal(&self, slots: Slot) -> Fault {
        Fault::full(format!(
            "the board needs {} for {} of 256×256 cells, which is more than {} has free",
            words::memory(2 * u128::from(self.layout.tile_bytes()) * u128::from(slots)),
            words::counted(slots, "tile"),
            self.gpu.summary(),
        ))
    }

    pub fn swap(&mut self) {
        self.banks.iter_mut().for_each(|bank| bank.copies.reverse());
    }

    pub fn banks(&self) -> usize {
        self.banks.len()
    }

    pub fn bytes(&self) -> u64 {
        2 * u64::from(self.slots()) * self.layout.tile_bytes()
    }

    pub fn binding(&self, bank: usize, age: Age) -> BindingResource<'_> {
        BindingResource::TextureView(&self.banks[bank].copies[age as usize])
    }

    pub fn bindings(&self, age: Age) -> impl Iterator<Item = BindingResource<'_>> {
        (0..self.banks()).map(move |bank| self.binding(bank, age))
    }

    pub fn bank_of(&self, slot: Slot) -> usize {
        self.find(slot).0
    }

    /// A slot as the shaders know it.
    pub fn address(&self, slot: Slot) -> u32 {
        let (bank, index) = self.find(slot);
        (bank as u32) << 24 | (index * self.layout.parts)
    }

    /// One copy of each part of each slot, as the source or destination of a transfer.
    pub fn places(&self, age: Age, slots: &[Slot]) -> Vec<TexelCopyTextureInfo<'_>> {
        let place = |(bank, index): (usize, Slot)| {
            let parts = index * self.layout.parts..(index + 1) * self.layout.parts;
            parts.map(move |part| {
                texels_at(&self.banks[bank].copies[age as usize], self.layout.corner(part))
            })
        };
        slots.iter().flat_map(|&slot| place(self.find(slot))).collect()
    }

    /// A slot's bank, and its index there.
    fn find(&self, slot: Slot) -> (usize, Slot) {
        let bank = self.banks.partition_point(|bank| bank.end <= slot);
        (bank, slot - self.banks[..bank].last().map_or(0, |before| before.end))
    }

    fn slots(&self) -> Slot {
        self.banks.last().map_or(0, |last| last.end)
    }
}

fn texels_at(copy: &wgpu::TextureView, origin: wgpu::Origin3d) -> TexelCopyTextureInfo<'_> {
    TexelCopyTextureInfo { origin, ..copy.texture().as_image_copy() }
}
