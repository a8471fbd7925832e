//! Random numbers that are the same on every machine and in every release.

pub const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// The output function of SplitMix64 (Steele, Lea and Flood), which needs no state between calls.
pub fn scrambled(seed: u64) -> u64 {
    let z = seed.wrapping_add(GOLDEN_RATIO);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}
