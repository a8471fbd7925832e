//! A hint to the processor that some memory will soon be read.

/// The bytes in a cache line.
pub const LINE: usize = 64;

/// Starts to bring an item into the cache, and does not wait for it. WebAssembly has no such instruction.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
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
