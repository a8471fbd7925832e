//! Memory for large tables that are read at random: huge pages, and prefetching.
//!
//! With pages of 4 KiB, nearly every such read misses the TLB. Most Linux systems give huge pages only on request, and
//! only where a whole one lies in the table.

use std::ops::{Deref, Range};

use bytemuck::Zeroable;

const HUGE_PAGE: usize = 2 << 20;

pub struct Pages<T> {
    memory: Box<[T]>,
    used: Range<usize>,
}

impl<T: Zeroable> Pages<T> {
    /// The system provides the memory only as it is written.
    pub fn zeroed(length: usize) -> Self {
        if length * size_of::<T>() < HUGE_PAGE || !cfg!(target_os = "linux") {
            return Self { memory: bytemuck::zeroed_slice_box(length), used: 0..length };
        }
        let bytes = (length * size_of::<T>()).next_multiple_of(HUGE_PAGE);
        let memory: Box<[T]> = bytemuck::zeroed_slice_box((bytes + HUGE_PAGE) / size_of::<T>() + 2);
        let start = memory.as_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code)]
        // SAFETY: the range lies inside the memory, and this advice changes none of its contents.
        // If it is refused, the pages stay small.
        unsafe {
            libc::madvise(start.add(skipped).cast_mut().cast(), bytes, libc::MADV_HUGEPAGE);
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

/// Starts to bring an item into the cache, and does not wait for it. WebAssembly has no such instruction.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    const LINE: usize = 64;
    let (first, size) = (std::ptr::from_ref(item).cast::<i8>(), size_of::<T>());
    let lines = if size > align_of::<T>() { size.div_ceil(LINE) + 1 } else { 1 };
    for line in 0..lines {
        let byte = first.wrapping_add((LINE * line).min(size - 1));
        // SAFETY: a prefetch changes nothing that a program can see, and every such processor has the instruction.
        cfg_select! {
            target_arch = "x86_64" => {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
                #[expect(unsafe_code)]
                unsafe { _mm_prefetch(byte, _MM_HINT_T0) };
            }
            target_arch = "aarch64" => {
                #[expect(unsafe_code)]
                unsafe { std::arch::asm!("prfm pldl1keep, [{}]", in(reg) byte, options(nostack, readonly, preserves_flags)) };
            }
            _ => _ = byte,
        }
    }
}
