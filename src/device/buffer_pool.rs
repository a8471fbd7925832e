//! Reuses small buffers. Creating one asks the driver how much memory is free, and a submission that plans and surveys
//! needs about nine.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use wgpu::{Buffer, BufferUsages};

use super::Gpu;

/// A larger buffer costs far more to fill than to create.
const LARGEST: u64 = 512 << 10;
const SMALLEST: u64 = 256;
const MOST: usize = 32;

/// Oldest first.
#[derive(Clone, Default)]
pub(super) struct BufferPool(Arc<Mutex<VecDeque<Buffer>>>);

impl BufferPool {
    /// No unsubmitted commands may use the buffer. It must be mapped if the host writes it, and unmapped if the host
    /// reads it.
    pub fn keep(&self, buffer: Buffer) {
        if buffer.size() <= LARGEST {
            let mut kept = self.0.lock();
            if kept.len() == MOST {
                kept.pop_front();
            }
            kept.push_back(buffer);
        }
    }

    fn take(&self, size: u64, usage: BufferUsages) -> Option<Buffer> {
        let mut kept = self.0.lock();
        let place =
            kept.iter().rposition(|spare| spare.size() == size && spare.usage() == usage)?;
        kept.remove(place)
    }
}

impl Gpu {
    /// A buffer of at least `bytes`, with any contents. If the host can write it, it comes mapped.
    pub(super) fn pooled_buffer(&self, bytes: u64, usage: BufferUsages) -> Buffer {
        let size = if bytes <= LARGEST { bytes.next_power_of_two().max(SMALLEST) } else { bytes };
        self.shared.buffer_pool.take(size, usage).unwrap_or_else(|| {
            let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
            let label = Some("pooled");
            let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation };
            self.device.create_buffer(&descriptor)
        })
    }
}

#[test]
fn submissions_that_are_alike_make_no_more_buffers_and_see_nothing_of_each_other() {
    use crate::testing::*;
    let gpu = limited_gpu(|_| ());
    let submit = |words: &[u32]| {
        let mut commands = gpu.commands();
        let tables = [commands.table((), words), commands.zeros(size_of_val(words))];
        let readbacks = tables.each_ref().map(|table| commands.read_back(table));
        let receipt = commands.submit().unwrap();
        let found = readbacks.map(|readback| receipt.collect::<u32>(&readback).wait().unwrap());
        assert_eq!(found, [words.to_vec(), vec![0; words.len()]]);
        drop(receipt);
        let mut kept = Vec::from(gpu.shared.buffer_pool.0.lock().clone());
        kept.sort();
        kept
    };
    let first = submit(&[1, 2, 3]);
    assert_eq!(first.len(), 6);
    assert_eq!(submit(&[4, 5]), first);
    assert_eq!(submit(&[6, 7, 8, 9]), first);
}
