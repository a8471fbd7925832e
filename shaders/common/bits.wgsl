// Masks of the cells of a word.

// The bits of a word from `first` on, for any `first`.
fn bits_from(first: i32) -> u32 {
    return select(~0u << u32(clamp(first, 0, 31)), 0u, first > 31);
}

fn bits_between(first: i32, end: i32) -> u32 {
    return bits_from(first) & ~bits_from(end);
}

fn all_or_none(condition: bool) -> u32 {
    return select(0u, ~0u, condition);
}
