//! Alan Hensel's letters, which name the arrangements of each number of a cell's eight neighbours,
//! up to rotation and reflection. An arrangement is nine bits, in reading order.

use std::sync::LazyLock;

/// The letters for 1 to 4 neighbours, over a picture of each. The letters for 7 to 5 neighbours
/// name the same pictures with live and dead neighbours exchanged.
const PICTURES: [[&str; 4]; 4] = [
    [
        "c   e", //
        "#.. .#.", "... ...", "... ...",
    ],
    [
        "a   c   e   i   k   n",
        "##. #.# .#. ... #.. ..#",
        "... ... #.. #.# ..# ...",
        "... ... ... ... ... #..",
    ],
    [
        "a   c   e   i   j   k   n   q   r   y",
        "##. #.# .#. ### .## .#. #.# .## #.. #..",
        "#.. ... #.# ... #.. ..# #.. ... #.# ..#",
        "... #.. ... ... ... #.. ... #.. ... #..",
    ],
    [
        "a   c   e   i   j   k   n   q   r   t   w   y   z",
        "### #.# .#. #.# .#. ##. ### .## ##. #.. .## #.# ..#",
        "#.. ... #.# #.# #.# ..# ... ..# #.# #.# #.. ..# #.#",
        "... #.# .#. ... #.. #.. #.. #.. ... #.. #.. #.. #..",
    ],
];

pub const RING: usize = 0b111_101_111;

/// Where each place of the 3×3 goes in a quarter turn, and in a mirror.
const TURN: [usize; 9] = [2, 5, 8, 1, 4, 7, 0, 3, 6];
const MIRROR: [usize; 9] = [2, 1, 0, 5, 4, 3, 8, 7, 6];

/// The letters for `count` neighbours, in alphabetical order.
pub fn letters(count: u32) -> impl Iterator<Item = char> + Clone {
    let row = count.min(8 - count).checked_sub(1).map_or("", |row| PICTURES[row as usize][0]);
    row.chars().filter(|&letter| letter != ' ')
}

/// An arrangement of no neighbours, or of all eight, has no letter.
pub fn letter(arrangement: usize) -> Option<char> {
    static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
        let mut found = [None; 512];
        for ([_, rows @ ..], count) in PICTURES.iter().zip(1..) {
            for (index, letter) in letters(count).enumerate() {
                let is_drawn =
                    |place: &usize| rows[place / 3].as_bytes()[4 * index + place % 3] == b'#';
                for image in images((0..9).filter(is_drawn).map(|place| 1 << place).sum()) {
                    found[image] = Some(letter);
                    if count < 4 {
                        found[image ^ RING] = Some(letter);
                    }
                }
            }
        }
        found
    });
    LETTERS[arrangement & RING]
}

/// An arrangement in each of its eight turns and reflections.
pub fn images(mut arrangement: usize) -> [usize; 8] {
    std::array::from_fn(|index| {
        let way = if index == 4 { MIRROR } else { TURN };
        arrangement = (0..9).map(|place| (arrangement >> place & 1) << way[place]).sum();
        arrangement
    })
}
