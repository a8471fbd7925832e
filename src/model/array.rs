//! Converts patterns to and from row-major arrays of bytes, which is how other programs hold cells.
//!
//! A pattern has a bit for each cell of each plane. Eight cells are converted at a time.

use rayon::prelude::*;

use super::{BitPlanes, Block, Colour, Pattern, Point, Rect, each_bit_plane, padded_planes};
use crate::fault::{Fault, Result};

/// The lowest bit of each byte of a word.
const ONES: u64 = u64::MAX / 0xff;

/// A band of 64 rows is converted this many columns at a time, to bound the blocks held at once.
const CHUNK: usize = 1 << 14;

/// How the bytes of an array stand for cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// A byte for each cell: 0 if the cell is empty. Any other byte is read as a live cell with no
    /// colour of its own, and a live cell is written as 1.
    Alive,
    /// A byte for each cell: its [state](crate::State). Under a two-state rule that is from 0 to 7.
    State,
    /// Three bytes for each cell: red, green and blue. A byte of 128 or more is read as alive in
    /// that plane, and a live plane is written as 255.
    Rgb,
}

impl Encoding {
    pub(crate) fn bytes_a_cell(self) -> usize {
        if self == Self::Rgb { 3 } else { 1 }
    }

    /// Packs the bytes of eight cells into eight bits for each plane.
    #[inline]
    fn pack(self, words: &[[u8; 8]]) -> BitPlanes<u64> {
        let word = |index: usize| u64::from_le_bytes(words[index]);
        match self {
            Self::Alive => padded_planes(
                &[low_bits((word(0) | ((word(0) & (0x7f * ONES)) + 0x7f * ONES)) >> 7); 3],
            ),
            Self::State => each_bit_plane(|plane| low_bits(word(0) >> plane)),
            Self::Rgb => {
                let lit =
                    (0..3).fold(0, |lit, index| lit | low_bits(word(index) >> 7) << (8 * index));
                padded_planes(&[0, 1, 2].map(|plane| every_third_bit(lit >> plane)))
            }
        }
    }

    /// Lookup tables, by plane, from eight cells' bits to their share of those cells' bytes.
    fn tables<const WORDS: usize>(self) -> BitPlanes<[[u64; WORDS]; 256]> {
        each_bit_plane(|plane| {
            let (channel, level) = match self {
                Self::Alive => (0, 1),
                Self::State => (0, 1 << plane),
                Self::Rgb if plane < 3 => (plane, u8::MAX),
                Self::Rgb => (0, 0),
            };
            std::array::from_fn(|bits| {
                let mut words = [[0; 8]; WORDS];
                for cell in (0..8).filter(|cell| bits >> cell & 1 == 1) {
                    words.as_flattened_mut()[cell * WORDS + channel] = level;
                }
                words.map(u64::from_ne_bytes)
            })
        })
    }

    /// Refuses a byte that is not a colour. `sides` are the array's width, height and any depth.
    pub(crate) fn check(self, sides: &[u64], bytes: &[u8]) -> Result<()> {
        let is_wrong = |byte: u8| byte > Colour::WHITE.state();
        let has_wrong = |bytes: &[u8]| is_wrong(bytes.iter().fold(0, |all, byte| all | byte));
        if self != Self::State || !bytes.par_chunks(1 << 16).any(has_wrong) {
            return Ok(());
        }
        let first = bytes.iter().position(|&byte| is_wrong(byte)).unwrap_or_default();
        let mut rest = first as u64;
        let mut place: Vec<String> = Vec::new();
        for (side, name) in sides.iter().zip(["column", "row", "layer"]) {
            place.insert(0, format!("{name} {}", rest % side));
            rest /= side;
        }
        let (byte, place) = (bytes[first], place.join(", "));
        Err(Fault::input(format!("the array has {byte} in {place}, but a state is from 0 to 7")))
    }
}

/// Gathers the lowest bit of each byte. The product adds each bit into the top byte, with no carry.
fn low_bits(bytes: u64) -> u64 {
    (bytes & ONES).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// Gathers bits 0, 3, 6 and so on to 21: in pairs, then in fours, then all eight.
fn every_third_bit(bits: u64) -> u64 {
    let ones = bits & 0x24_9249;
    let pairs = (ones | ones >> 2) & 0x0c_30c3;
    let fours = (pairs | pairs >> 4) & 0x00_f00f;
    (fours | fours >> 8) & 0xff
}

impl Pattern {
    /// Reads whole rows of `width` cells, with the first cell at the origin.
    pub(crate) fn from_array(encoding: Encoding, width: usize, bytes: &[u8]) -> Self {
        let each = encoding.bytes_a_cell();
        let chunk = |band: usize, rows: &[u8], left: usize| {
            let mut blocks = vec![Box::new(Block::EMPTY); CHUNK.min(width - left).div_ceil(64)];
            for (y, row) in rows.chunks(width * each).enumerate() {
                for (block, cells) in blocks.iter_mut().zip(row[left * each..].chunks(64 * each)) {
                    let mut padded = [[0; 8]; 24];
                    padded.as_flattened_mut()[..cells.len()].copy_from_slice(cells);
                    let mut words = [0; _];
                    for eighth in 0..8 {
                        let bits = encoding.pack(&padded[eighth * each..]);
                        words = each_bit_plane(|plane| words[plane] | bits[plane] << (8 * eighth));
                    }
                    block.set_row(y, words);
                }
            }
            let corners = (left..).step_by(64).map(move |x| Point::new(x as i64, 64 * band as i64));
            corners.zip(blocks).filter(|(_, block)| !block.is_empty())
        };
        let blocks =
            bytes.par_chunks(64 * width * each).enumerate().flat_map_iter(|(band, rows)| {
                (0..width).step_by(CHUNK).flat_map(move |left| chunk(band, rows, left))
            });
        Self::from_blocks(blocks.collect())
    }

    /// Writes the cells of a region into `bytes`, which must be zeroed and of exactly the right length.
    pub(crate) fn fill_array(&self, encoding: Encoding, region: Rect, bytes: &mut [u8]) {
        match encoding {
            Encoding::Rgb => self.fill_by::<3>(&encoding.tables(), region, bytes),
            _ => self.fill_by::<1>(&encoding.tables(), region, bytes),
        }
    }

    fn fill_by<const WORDS: usize>(
        &self,
        tables: &BitPlanes<[[u64; WORDS]; 256]>,
        region: Rect,
        bytes: &mut [u8],
    ) {
        let width = region.width as usize;
        let chunk = |band: usize, rows: &mut [u8], left: usize| {
            let corner = |x: usize| region.corner() + Point::new(x as i64, 64 * band as i64);
            let columns = (left..width.min(left + CHUNK)).step_by(64);
            let blocks: Vec<Block> = columns.map(|x| self.block_at(corner(x))).collect();
            for (y, row) in rows.chunks_mut(width * WORDS).enumerate() {
                let pieces = blocks.iter().zip(row[left * WORDS..].chunks_mut(64 * WORDS));
                for (block, cells) in pieces.filter(|(block, _)| block.alive(y) != 0) {
                    let mut words = [[0; WORDS]; 8];
                    for (table, rows) in tables.iter().zip(block.planes()) {
                        for (eight, bits) in words.iter_mut().zip(rows[y].to_le_bytes()) {
                            *eight = std::array::from_fn(|word| {
                                eight[word] | table[usize::from(bits)][word]
                            });
                        }
                    }
                    let bytes: &[u8] = bytemuck::cast_slice(words.as_flattened());
                    cells.copy_from_slice(&bytes[..cells.len()]);
                }
            }
        };
        bytes.par_chunks_mut(64 * width * WORDS).enumerate().for_each(|(band, rows)| {
            (0..width).step_by(CHUNK).for_each(|left| chunk(band, rows, left));
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::{Plane, Size, State};
    use crate::testing::{points, seeded, soup};

    const ALL: [Encoding; 3] = [Encoding::Alive, Encoding::State, Encoding::Rgb];

    #[test]
    fn an_array_may_be_wider_than_a_chunk() {
        let region = Rect::new(Point::ORIGIN, Size::new(2 * CHUNK as u64 + 70, 66));
        let pattern = soup(region, 1);
        for encoding in [Encoding::State, Encoding::Rgb] {
            let mut bytes = vec![0; region.size().area() as usize * encoding.bytes_a_cell()];
            pattern.fill_array(encoding, region, &mut bytes);
            if encoding == Encoding::State {
                let states = region.points().map(|cell| pattern.get(cell).state());
                assert!(states.eq(bytes.iter().copied()));
            }
            assert!(Pattern::from_array(encoding, region.width as usize, &bytes) == pattern);
        }
    }

    proptest! {
        #![proptest_config(seeded(32))]

        #[test]
        fn an_array_has_each_cell_of_its_region(corner in points(90), width in 1..150_u64, height in 1..150_u64, seed: u64) {
            let (pattern, region) = (soup(Size::new(140, 90).centred(), seed), Rect::new(corner, Size::new(width, height)));
            for encoding in ALL {
                let wanted: Vec<u8> = region.points().map(|cell| pattern.get(cell)).flat_map(|colour: Colour| match encoding {
                    Encoding::Alive => vec![colour.is_alive().into()],
                    Encoding::State => vec![colour.state()],
                    Encoding::Rgb => Plane::ALL.map(|plane| 255 * u8::from(colour.has(plane))).into(),
                }).collect();
                let mut bytes = vec![0; wanted.len()];
                pattern.fill_array(encoding, region, &mut bytes);
                prop_assert_eq!(bytes, wanted);
            }
        }

        #[test]
        fn any_bytes_are_read_as_their_encoding_says(width in 1..150_u64, height in 1..70_u64, seed: u64) {
            for encoding in ALL {
                let each = encoding.bytes_a_cell();
                let byte = |index: u64| match crate::model::scrambled(seed ^ index) {
                    random if random % 3 == 0 => 0,
                    random => (random >> 8) as u8,
                };
                let bytes: Vec<u8> = (0..width * height * each as u64).map(byte).collect();
                let colours = bytes.chunks(each).map(|cell| State(match encoding {
                    Encoding::Alive => 7 * u8::from(cell[0] > 0),
                    Encoding::State => cell[0],
                    Encoding::Rgb => cell[0] / 128 + cell[1] / 128 * 2 + cell[2] / 128 * 4,
                }));
                let wanted = Pattern::from_states(Rect::new(Point::ORIGIN, Size::new(width, height)).points().zip(colours));
                prop_assert_eq!(Pattern::from_array(encoding, width as usize, &bytes), wanted);
            }
        }
    }
}
