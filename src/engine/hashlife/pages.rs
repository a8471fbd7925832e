//! The memory of a table, and what Linux is told about it.
//!
//! With pages of 4 KiB, nearly every read of a large table misses the TLB. Most systems give huge pages only on request, and
//! only where a whole one lies in the table. A smaller table asks for many pages in one call, since a page fault for each
//! would be a quarter of the time of a short run.

use std::ops::{Deref, Range};

use bytemuck::Zeroable;
use rayon::prelude::*;

use crate::engine::prefetch::LINE;

const HUGE_PAGE: usize = 2 << 20;

/// A shorter table would gain a few percent. But a virtual machine may have given its free huge pages back to its host,
/// and each then takes milliseconds to get, which can double the time of a short run.
const FEWEST_ITEMS: usize = 1 << 20;

/// The bytes that are asked for at a time.
const RUN: usize = 64 << 10;

pub struct Pages<T> {
    memory: Box<[T]>,
    used: Range<usize>,
}

impl<T: Zeroable + Sync> Pages<T> {
    /// The system provides the memory only as it is written. Items that divide a cache line start on one.
    pub fn zeroed(length: usize) -> Self {
        let is_huge = length >= FEWEST_ITEMS && cfg!(target_os = "linux");
        let alignment = if is_huge { HUGE_PAGE } else { LINE };
        let bytes = (length * size_of::<T>()).next_multiple_of(alignment);
        let memory: Box<[T]> = bytemuck::zeroed_slice_box((bytes + alignment) / size_of::<T>() + 2);
        let skipped = memory.as_ptr().cast::<u8>().align_offset(alignment);
        if is_huge {
            advise(memory.as_ptr().wrapping_byte_add(skipped).cast(), bytes, Advice::HugePages);
        }
        let first = skipped.div_ceil(size_of::<T>());
        Self { memory, used: first..first + length }
    }

    /// Has the system provide all of the memory now.
    pub fn populate(&self) {
        self.par_chunks(4 * RUN / size_of::<T>()).for_each(populate);
    }

    /// Takes note that some items are about to be `written`, as all before them have been.
    pub fn populate_ahead(&self, written: Range<usize>) {
        let run = RUN / size_of::<T>();
        let next = written.end / run * run;
        if written.start < next {
            self.get(next..next + run).inspect(|items| populate(items));
        }
    }
}

/// A few pages are not worth a call.
fn populate<T>(items: &[T]) {
    if size_of_val(items) >= RUN / 2 {
        advise(items.as_ptr().cast(), size_of_val(items), Advice::Populate);
    }
}

enum Advice {
    HugePages,
    Populate,
}

/// If the advice is refused, the memory is only slower.
fn advise(start: *const u8, bytes: usize, advice: Advice) {
    cfg_select! {
        target_os = "linux" => {
            let advice = match advice {
                Advice::HugePages => libc::MADV_HUGEPAGE,
                Advice::Populate => libc::MADV_POPULATE_WRITE,
            };
            // SAFETY: neither advice changes the contents of any memory.
            #[expect(unsafe_code)]
            unsafe {
                let before = start.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
                libc::madvise(start.wrapping_sub(before).cast_mut().cast(), before + bytes, advice);
            }
        }
        _ => _ = (start, bytes, advice),
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.memory[self.used.clone()]
    }
}
