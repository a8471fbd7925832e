//! Large tables that are read at random.

use bytemuck::Zeroable;

/// The system provides the memory only as it is written.
pub fn zeroed<T: Zeroable>(length: usize) -> Box<[T]> {
    let table = bytemuck::zeroed_slice_box(length);
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&table);
    table
}

/// With pages of 4 KiB, nearly every read of a large table also misses the processor's cache of
/// addresses. Most Linux systems give larger pages only on request.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn ask_for_huge_pages<T>(table: &[T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = table.as_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(table).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        let first = start.wrapping_add(skipped).cast_mut().cast();
        // SAFETY: the range lies inside the table, and this advice changes none of its contents.
        // If it is refused, the pages stay small.
        unsafe { libc::madvise(first, length, libc::MADV_HUGEPAGE) };
    }
}
