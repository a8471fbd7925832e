//! What the GPU needs to make the soups of one seed and symmetry.

use bytemuck::{Pod, Zeroable};

use super::next_prime;

/// The shader's `Recipe`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Recipe {
    state: [u32; 8],
    tail: [u32; 64],
    tail_length: u32,
    seed_length: u32,
    /// The shader's `Job` must be a multiple of 16 bytes long.
    padding: [u32; 2],
    round_constants: [u32; 64],
    images: [[u32; 32]; 256],
}

impl Recipe {
    /// `lay_out` turns a hash into the rows of a soup. The cells that it gives must be the union of those of each bit.
    pub fn new(seed: &str, lay_out: impl Fn([u8; 32]) -> [u32; 32]) -> Box<Self> {
        let mut recipe: Box<Self> = bytemuck::zeroed_box();
        // SHA-256's constants are the fractional parts of the square and cube roots of the first primes.
        let primes = || std::iter::successors(Some(2), |&prime| Some(next_prime(prime)));
        let fraction = |root: f64| (root.fract() * 2_f64.powi(32)) as u32;
        for (word, prime) in recipe.state.iter_mut().zip(primes()) {
            *word = fraction(f64::from(prime).sqrt());
        }
        for (word, prime) in recipe.round_constants.iter_mut().zip(primes()) {
            *word = fraction(f64::from(prime).cbrt());
        }
        let (blocks, tail) = seed.as_bytes().as_chunks();
        sha2::block_api::compress256(&mut recipe.state, blocks);
        recipe.tail.iter_mut().zip(tail).for_each(|(word, &byte)| *word = byte.into());
        (recipe.tail_length, recipe.seed_length) = (tail.len() as u32, seed.len() as u32);
        for (bit, image) in recipe.images.iter_mut().enumerate() {
            let mut hash = [0; 32];
            hash[bit / 8] = 0x80 >> (bit % 8);
            *image = lay_out(hash);
        }
        recipe
    }
}

/// A number with eight decimal digits to a word, the lowest first.
pub fn in_decimal(number: u64) -> [u32; 3] {
    const BASE: u64 = 100_000_000;
    [number, number / BASE, number / BASE / BASE].map(|digits| (digits % BASE) as u32)
}
