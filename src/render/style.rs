//! The ways to draw a cell, and the constants that the shaders share with the CPU's pictures.

use crate::model::Colour;

/// The level of the densest plane in a pixel that has almost no live cells, so that a lone cell shows.
pub const DIMMEST: u32 = 112;

/// The brightness of the start of a trail, and of unchanging cells in a view of activity.
pub const TRAIL: f32 = 0.6;
pub const RESTING: f32 = 0.14;

/// The colours beyond the board and of grid lines, as offsets from the background. In the pure palette they read
/// back as empty.
pub const BEYOND: [u8; 3] = [30, 32, 38];
pub const GRID: [u8; 3] = [24, 26, 30];

/// The fewest pixels across a cell at which there is room for grid lines, and for a symbol.
pub const SMALLEST_RULED: u32 = 8;
pub const SMALLEST_LETTERED: u32 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Colour,
    /// With no blending, so that every pixel with a live cell [is lit](is_lit).
    Sharp,
    /// With lines between the cells, where they are large enough.
    Ruled,
    /// Black on white, with a letter for each colour. Cells too small for a letter are grey.
    Symbols,
}

pub const GLYPH_SIDE: u32 = 5;

/// Each state's symbol, a bit a pixel in reading order.
pub const GLYPHS: [u32; 8] = {
    const DRAWN: [&str; GLYPH_SIDE as usize] = [
        "..... ####. .#### #...# ####. #...# .#### #...#",
        "..... #...# #.... .#.#. #...# ##.## #.... #...#",
        "..#.. ####. #..## ..#.. ####. #.#.# #.... #.#.#",
        "..... #..#. #...# ..#.. #...# #...# #.... ##.##",
        "..... #...# .#### ..#.. ####. #...# .#### #...#",
    ];
    let mut glyphs = [0; 8];
    let mut pixel = 0;
    while pixel < 8 * 25 {
        let state = pixel / 25;
        let bit = pixel % 25;
        glyphs[state] |= ((DRAWN[bit / 5].as_bytes()[6 * state + bit % 5] == b'#') as u32) << bit;
        pixel += 1;
    }
    glyphs
};

/// Whether a cell's symbol covers a pixel `within` the cell, which is `cell_side` pixels across.
pub fn is_inked(colour: Colour, within: [i32; 2], cell_side: u32) -> bool {
    let dot = cell_side / SMALLEST_LETTERED;
    let margin = (cell_side - GLYPH_SIDE * dot) / 2;
    let [x, y] = within.map(|at| (at as u32).wrapping_sub(margin) / dot);
    x.max(y) < GLYPH_SIDE && GLYPHS[usize::from(colour.state())] >> (y * GLYPH_SIDE + x) & 1 == 1
}

/// Whether a sharp pixel in pure colours shows any live cell.
pub fn is_lit(levels: [u8; 3]) -> bool {
    levels.iter().any(|&level| u32::from(level) >= DIMMEST)
}
