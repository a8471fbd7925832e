//! A board as text: a row a line, and a letter for each colour.

use std::io::{self, Write};

use crossterm::style::{Color, Stylize};

use crate::model::{Board, Colour, Point, Size};
use crate::{Error, Result, words};

/// The most symbols in a file. Each is a byte.
const MOST_SYMBOLS: u128 = 1 << 30;

pub fn check_size(size: Size) -> Result<()> {
    if size.area() > MOST_SYMBOLS {
        let limit = words::grouped(MOST_SYMBOLS);
        return Err(Error::input(format!(
            "{size} cells are over the limit of {limit} for symbols; use .rle"
        )));
    }
    Ok(())
}

/// With `coloured`, each letter is in its own colour, for a terminal.
pub fn write(board: &Board, coloured: bool, out: &mut dyn Write) -> io::Result<()> {
    let frame = board.world.space.frame(board.pattern.bounds());
    check_size(frame.size()).map_err(io::Error::other)?;
    let symbols: [String; 8] = std::array::from_fn(|state| {
        let colour = Colour::from_state(state as u8);
        // The terminal's own eight bright colours are in the order of our states.
        let symbol = colour.symbol();
        if coloured {
            symbol.with(Color::AnsiValue(8 + colour.state())).to_string()
        } else {
            symbol.into()
        }
    });
    for y in frame.y..frame.end().y {
        for x in frame.x..frame.end().x {
            out.write_all(
                symbols[board.pattern.get(Point::new(x, y)).state() as usize].as_bytes(),
            )?;
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}
