//! The neighbourhoods of Larger than Life, each of which is named by the text after `N`.

use std::fmt;

use crate::model::Tiling;
use crate::model::logic::Tap;
use crate::model::rule::family::Parsed;

/// A list of weights, or a custom neighbourhood, costs a step for each cell. This allows a range of 63.
const MOST_LISTED: usize = 1 << 14;

#[derive(Clone)]
pub struct Shape {
    pub range: u32,
    pub letter: char,
    /// For `W` and `@`, the digits as they were written, and the weight of each cell of the square in reading order.
    digits: String,
    listed: Vec<i32>,
    /// `H` if listed cells are drawn as hexagons, and `L` if they are triangles.
    pub grid: Option<char>,
}

impl Shape {
    pub fn read(range: u32, text: &str) -> Parsed<Self> {
        let letter = text.chars().next().unwrap_or('?');
        let mut shape =
            Self { range, letter, digits: String::new(), listed: Vec::new(), grid: None };
        match (letter, &text[text.ceil_char_boundary(1)..]) {
            ('L', "") if range > 250 => {
                Err("the range of a triangular neighbourhood is at most 250".into())
            }
            ('G', "") if range > 50 => {
                Err("the range of a Gaussian neighbourhood is at most 50".into())
            }
            (_, "") if "MNC2BD+X*#HA3LG".contains(letter) => Ok(shape),
            ('W' | '@', digits) => {
                shape.digits = shape.take_grid(digits).into();
                Ok(Self { listed: shape.read_digits()?, ..shape })
            }
            _ => Err(format!(
                "`N{text}` is not a neighbourhood; N is followed by one of M N C 2 B D + X * # H A 3 L G, or by W or @ and digits"
            )),
        }
    }

    /// Returns `text` without a last letter that names a grid.
    pub fn take_grid<'a>(&mut self, text: &'a str) -> &'a str {
        let rest = text.strip_suffix(['H', 'L']);
        self.grid = rest.and(text.chars().next_back()).or(self.grid);
        rest.unwrap_or(text)
    }

    fn read_digits(&self) -> Parsed<Vec<i32>> {
        let cells = (2 * self.range as usize + 1).pow(2);
        if cells > MOST_LISTED {
            return Err("the range of a weighted or custom neighbourhood is at most 63".into());
        }
        let digits = hexadecimal(&self.digits)?;
        // The highest bit of a weight is its sign.
        let signed = |number: i32, sign: i32| if number < sign { number } else { sign - number };
        match (self.letter, digits.len()) {
            ('W', length) if length == cells => {
                Ok(digits.iter().map(|&digit| signed(digit.into(), 8)).collect())
            }
            ('W', length) if length == 2 * cells => Ok(digits
                .chunks(2)
                .map(|pair| signed((16 * pair[0] + pair[1]).into(), 128))
                .collect()),
            ('W', length) => {
                Err(format!("NW is followed by {cells} or {} digits, not {length}", 2 * cells))
            }
            (_, length) if length == cells / 4 => {
                let bits = digits
                    .iter()
                    .flat_map(|&digit| [3, 2, 1, 0].map(|bit| i32::from(digit >> bit & 1)));
                let mut weights: Vec<i32> = bits.collect();
                weights.insert(cells / 2, 0);
                Ok(weights)
            }
            (_, length) => Err(format!("N@ is followed by {} digits, not {length}", cells / 4)),
        }
    }

    /// A triangle points up or down by the parity of its `x + y`, and its neighbourhood is flipped to match.
    pub fn is_triangular(&self) -> bool {
        self.letter == 'L' || self.grid == Some('L')
    }

    pub fn tiling(&self) -> Tiling {
        let is_hexagonal = "HA3".contains(self.letter) || self.grid == Some('H');
        if is_hexagonal { Tiling::Hexagons } else { Tiling::Squares }
    }

    /// Whether every turn and reflection of the square leaves it the same.
    pub fn is_isotropic(&self) -> bool {
        "MNC2BD+X*#G".contains(self.letter)
    }

    pub fn reach(&self) -> u32 {
        if self.letter == 'L' { 2 * self.range } else { self.range }
    }

    /// The weight of a cell within reach. Only `G` and `W` give the middle cell a weight.
    fn weight(&self, x: i32, y: i32) -> i32 {
        let range = self.range as i32;
        let [across, down] = [x.abs(), y.abs()];
        let is_in = match self.letter {
            _ if down > range => false,
            'G' => return (range + 1 - across) * (range + 1 - down),
            'W' | '@' => return self.listed[((y + range) * (2 * range + 1) + x + range) as usize],
            _ if (x, y) == (0, 0) => false,
            'N' => across + down <= range,
            'C' => x * x + y * y <= range * (range + 1),
            '2' => x * x + y * y <= range * range,
            'B' => (across + down) % 2 == 1,
            'D' => (across + down) % 2 == 0,
            '+' => x * y == 0,
            'X' => across == down,
            '*' => x * y == 0 || across == down,
            '#' => across == 1 || down == 1,
            'H' => (x - y).abs() <= range,
            'A' => x * y == 0 || x == y,
            '3' => (x * y == 0 && x + y < 0) || (x == y && x > 0),
            'L' => across + down <= 2 * range + i32::from(y < 0),
            _ => true,
        };
        is_in.into()
    }

    /// See [`Family::weights`](crate::model::rule::family::Family::weights).
    pub fn weights(&self) -> Vec<Vec<Tap>> {
        let reach = self.reach() as i32;
        let list = |flip: i32| {
            let row = |y: i32| {
                (-reach..=reach).map(move |x| Tap { x, y, weight: self.weight(x, flip * y) })
            };
            (-reach..=reach).flat_map(row).filter(|tap| tap.weight != 0).collect()
        };
        [1, -1].into_iter().take(1 + usize::from(self.is_triangular())).map(list).collect()
    }
}

pub fn hexadecimal(digits: &str) -> Parsed<Vec<u8>> {
    let value =
        |digit: char| digit.to_digit(16).ok_or(format!("`{digit}` is not a hexadecimal digit"));
    digits.chars().map(|digit| value(digit).map(|value| value as u8)).collect()
}

/// Without the grid's letter, which follows any weights of states.
impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "N{}{}", self.letter, self.digits.to_ascii_lowercase())
    }
}
