//! Huge pages for large tables that are read at random.
//!
//! With pages of 4 KiB, nearly every such read misses the TLB. Most Linux systems give huge pages only on request, and
//! only where a whole one lies in the table.

use std::ops::{Deref, Range};

use bytemuck::Zeroable;

use crate::engine::prefetch::LINE;

const HUGE_PAGE: usize = 2 << 20;

/// A shorter table would gain a few percent. But a virtual machine may have given its free huge pages back to its host,
/// and each then takes milliseconds to get, which can double the time of a short run.
const FEWEST_ITEMS: usize = 1 << 20;

pub struct Pages<T> {
    memory: Box<[T]>,
    used: Range<usize>,
}

impl<T: Zeroable> Pages<T> {
    /// The system provides the memory only as it is written. Items that divide a cache line start on one.
    pub fn zeroed(length: usize) -> Self {
        let is_huge = length >= FEWEST_ITEMS && cfg!(target_os = "linux");
        let alignment = if is_huge { HUGE_PAGE } else { LINE };
        let bytes = (length * size_of::<T>()).next_multiple_of(alignment);
        let memory: Box<[T]> = bytemuck::zeroed_slice_box((bytes + alignment) / size_of::<T>() + 2);
        let skipped = memory.as_ptr().cast::<u8>().align_offset(alignment);
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code)]
        if is_huge {
            // SAFETY: the range lies inside the memory, and this advice changes none of its contents.
            // If it is refused, the pages stay small.
            unsafe {
                let start = memory.as_ptr().byte_add(skipped);
                libc::madvise(start.cast_mut().cast(), bytes, libc::MADV_HUGEPAGE);
            }
        }
        let first = skipped.div_ceil(size_of::<T>());
        Self { memory, used: first..first + length }
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.memory[self.used.clone()]
    }
}
