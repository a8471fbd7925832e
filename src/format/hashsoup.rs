//! Catagolue's soups. The SHA-256 of a text fills 16×16 cells, which a symmetry then repeats.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::fault::{Fault, Result};
use crate::model::{Colour, Plane, Point, World, padded_planes, set_bits};
use crate::parse;

/// The prefixes of the names of a one-plane soup and of a three-plane soup.
pub const PLAIN: &str = "hashsoup/";
pub const COLOURED: &str = "coloursoup/";

/// One plane, in a square of 32 cells about the origin. Bit 0 of a row is its leftmost cell.
pub type Rows = [u32; 32];

/// Half the side of the square, which is also the side of the area that the hash fills.
const HALF: i64 = 16;

/// The bits of an image of the square. The transforms are applied in this order.
const TRANSPOSE: u8 = 4;
const FLIP_X: u8 = 1;
const FLIP_Y: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    pub name: &'static str,
    images: &'static [u8],
    /// For x and y, 1 if a flip is about the line between two cells, and 0 if it is through one.
    gaps: [i64; 2],
}

impl Symmetry {
    pub const NONE: Self = Self::of("C1", &[0], [0, 0]);

    pub const ALL: [Self; 16] = [
        Self::NONE,
        Self::of("C2_1", &[0, 3], [0, 0]),
        Self::of("C2_2", &[0, 3], [0, 1]),
        Self::of("C2_4", &[0, 3], [1, 1]),
        Self::of("C4_1", &[0, 3, 5, 6], [0, 0]),
        Self::of("C4_4", &[0, 3, 5, 6], [1, 1]),
        Self::of("D2_+1", &[0, 2], [0, 0]),
        Self::of("D2_+2", &[0, 2], [0, 1]),
        Self::of("D2_x", &[0, 4], [0, 0]),
        Self::of("D4_+1", &[0, 1, 2, 3], [0, 0]),
        Self::of("D4_+2", &[0, 1, 2, 3], [1, 0]),
        Self::of("D4_+4", &[0, 1, 2, 3], [1, 1]),
        Self::of("D4_x1", &[0, 3, 4, 7], [0, 0]),
        Self::of("D4_x4", &[0, 3, 4, 7], [1, 1]),
        Self::of("D8_1", &[0, 1, 2, 3, 4, 5, 6, 7], [0, 0]),
        Self::of("D8_4", &[0, 1, 2, 3, 4, 5, 6, 7], [1, 1]),
    ];

    /// `C2_2` with its halves one above the other for every seed, as in hauls of format 1.
    pub const C2_2_FOR_ANY_SEED: Self = Self::of("C2_2k", &[0, 3], [0, 1]);

    const fn of(name: &'static str, images: &'static [u8], gaps: [i64; 2]) -> Self {
        Self { name, images, gaps }
    }

    /// The number of copies of each cell.
    pub fn images(self) -> usize {
        self.images.len()
    }

    /// Whether Catagolue puts the two halves of this seed's soups side by side, and not one above the other.
    pub fn is_sideways_for(self, seed: &str) -> bool {
        self.name == "C2_2" && seed.starts_with("l_")
    }

    pub fn for_seed(self, seed: &str) -> Self {
        if self.is_sideways_for(seed) { Self { gaps: [1, 0], ..self } } else { self }
    }

    /// `text` is the seed followed by the soup's number.
    pub fn soup(self, text: &str) -> Rows {
        self.for_seed(text).lay_out(Sha256::digest(text).into())
    }

    /// The soup that a hash gives.
    pub fn lay_out(self, digest: [u8; 32]) -> Rows {
        let has_diagonal = self.images.contains(&TRANSPOSE);
        // If the only mirrors are diagonal, the half of the hash that they would discard fills the other quarters.
        let only_diagonals = has_diagonal && self.images.len() == 4;
        let centring = [FLIP_X, FLIP_Y].map(|flip| {
            if self.images.iter().any(|image| image & flip != 0) { HALF } else { HALF / 2 }
        });
        let mut rows = [0; 32];
        let mut set_images = |cell: Point| {
            for &image in self.images {
                let Point { x, y } = self.image(image, cell);
                rows[(y + centring[1]) as usize] |= 1 << (x + centring[0]);
            }
        };
        for (y, &bytes) in (0..).zip(digest.as_chunks::<2>().0) {
            for x in set_bits(u16::from_be_bytes(bytes).reverse_bits().into()).map(i64::from) {
                if !has_diagonal || x >= y {
                    set_images(Point::new(x, y));
                }
                if only_diagonals && x <= y {
                    set_images(self.image(FLIP_Y, Point::new(x, y)));
                }
            }
        }
        rows
    }

    fn image(self, image: u8, Point { x, y }: Point) -> Point {
        let (x, y) = if image & TRANSPOSE == 0 { (x, y) } else { (y, x) };
        Point::new(
            if image & FLIP_X == 0 { x } else { -self.gaps[0] - x },
            if image & FLIP_Y == 0 { y } else { -self.gaps[1] - y },
        )
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name)
    }
}

impl FromStr for Symmetry {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        // Catagolue writes G for C, and H for D, when a GPU has searched the same soups.
        let usual = text.trim().to_ascii_uppercase().replace('G', "C").replace('H', "D");
        let mut known = Self::ALL.into_iter().chain([Self::C2_2_FOR_ANY_SEED]);
        match known.find(|symmetry| symmetry.name.eq_ignore_ascii_case(&usual)) {
            Some(symmetry) => Ok(symmetry),
            None => parse::choose(text, "a symmetry", &Self::ALL, |symmetry| symmetry.name),
        }
    }
}

/// All the soups of one seed. Colour soup k has soups 3k, 3k + 1 and 3k + 2 as its planes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Soups {
    pub seed: String,
    pub symmetry: Symmetry,
    pub world: World,
}

impl Soups {
    /// The highest soup number, such that the numbers of all three planes fit in a `u64`.
    pub const MOST: u64 = 1 << 62;

    pub fn plain(&self, number: u64) -> Rows {
        self.symmetry.soup(&format!("{}{number}", self.seed))
    }

    pub fn coloured(&self, number: u64) -> [Rows; 3] {
        Plane::ALL.map(|plane| self.plain(3 * number + plane as u64))
    }

    /// The name that reopens a soup, with its rule, law and board.
    pub fn plain_source(&self, number: u64) -> String {
        self.source(PLAIN, "", number)
    }

    pub fn coloured_source(&self, number: u64) -> String {
        self.source(COLOURED, "/", number)
    }

    fn source(&self, start: &str, divider: &str, number: u64) -> String {
        let seed: String = form_urlencoded::byte_serialize(self.seed.as_bytes()).collect();
        format!(
            "{start}{}/{seed}{divider}{number}{}",
            self.symmetry,
            super::world_suffix(self.world)
        )
    }
}

/// The part of a soup's name that gives its rule and colour law. After an apgcode, it opens that object in open space.
pub fn rule_suffix(name: &str) -> &str {
    let slashes = if name.starts_with(COLOURED) { 3 } else { 2 };
    let rest = name.splitn(slashes + 1, '/').last().unwrap_or_default();
    let suffix = rest.trim_start_matches(|letter| !matches!(letter, '/' | '@'));
    suffix.split_once("@size=").map_or(suffix, |(suffix, _)| suffix)
}

/// The live cells of three planes, in reading order.
pub fn cells(planes: [Rows; 3]) -> impl Iterator<Item = (Point, Colour)> {
    (0..2 * HALF).flat_map(move |y| {
        let words = padded_planes(&planes.each_ref().map(|rows| u64::from(rows[y as usize])));
        let cell =
            move |x: u32| (Point::new(i64::from(x) - HALF, y - HALF), Colour::in_words(words, x));
        set_bits(Colour::WHITE.alive_in(words)).map(cell)
    })
}
