//! Apgcodes, the names that Catagolue gives to objects: `xs4_33` is the block.
//!
//! After the prefix, the cells are cut into strips five rows high, with a `z` between strips. Each
//! column of a strip is one digit of base 32, with its top cell as the lowest bit. `w` and `x` are
//! two and three empty columns, and `y` with a digit of base 36 is four or more. Coloured cells are
//! three such *layers*, red, green and blue, with `_` between them. Under a Generations rule the layers
//! are the bits of a number that stands for the state.

use rustc_hash::FxHashMap;

use crate::fault::{Fault, Result};
use crate::model::{Colour, Pattern, Plane, Point, Rect, State, set_bits};

const STRIP: i64 = 5;

/// The most empty columns that a `y` stands for.
const LONGEST_GAP: i64 = 39;

/// Whether text starts as an apgcode does. `yl` and `ov_` codes count, though they hold no cells.
pub fn is_apgcode(text: &str) -> bool {
    let Some((prefix, _)) = text.split_once('_') else { return false };
    let number = ["xs", "xp", "xq", "yl"].iter().find_map(|kind| prefix.strip_prefix(kind));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
        || ["ov_s", "ov_p", "ov_q"].iter().any(|start| text.starts_with(start))
}

/// Decodes cells, with the first strip's corner at the origin. A code of one layer gets the colour `plain`.
pub fn read(code: &str, plain: State) -> Result<Pattern> {
    let layers = layers(code)?;
    let colours = match layers.len() {
        1 => vec![plain],
        2 | 3 => Plane::ALL.map(|plane| plane.colour().into()).into(),
        _ => return Err(Fault::input("an apgcode has at most three layers: red, green and blue")),
    };
    let mut cells = Pattern::default();
    for (layer, colour) in layers.into_iter().zip(colours) {
        for cell in read_layer(layer)? {
            cells.set_state(cell, State(cells.state(cell).0 | colour.0));
        }
    }
    Ok(cells)
}

/// As [`read`], under a Generations rule of so many `states`. A cell's number is 1 in state 1, and
/// 4(states − s) − 2 in a later state s.
pub fn read_generations(code: &str, states: u16) -> Result<Pattern> {
    let number_of = |state: u16| if state == 1 { 1 } else { 4 * u32::from(states - state) - 2 };
    let invalid = || Fault::input(format!("this is not an apgcode of a rule of {states} states"));
    let mut numbers: FxHashMap<Point, u32> = FxHashMap::default();
    for (bit, layer) in (0..).zip(layers(code)?) {
        for cell in read_layer(layer)? {
            *numbers.entry(cell).or_default() |= 1_u32.checked_shl(bit).ok_or_else(invalid)?;
        }
    }
    let with_state = |(cell, number): (Point, u32)| {
        let state = (1..states).find(|&state| number_of(state) == number).ok_or_else(invalid)?;
        Ok((cell, State(state as u8)))
    };
    numbers.into_iter().map(with_state).collect::<Result<Vec<_>>>().map(Pattern::from_states)
}

fn layers(code: &str) -> Result<Vec<&str>> {
    if !code.starts_with('x') {
        return Err(Fault::input(format!(
            "`{code}` does not hold its cells; open one of the soups that make it"
        )));
    }
    Ok(code.split('_').skip(1).collect())
}

fn read_layer(layer: &str) -> Result<Vec<Point>> {
    let mut digits = layer.chars().map(|symbol| {
        let digit = symbol.to_digit(36).filter(|_| !symbol.is_ascii_uppercase());
        let stray =
            || Fault::input(format!("an apgcode has only 0 to 9 and a to z, and no `{symbol}`"));
        digit.map(|digit| (symbol, digit)).ok_or_else(stray)
    });
    let cut_short = || Fault::input("the apgcode is cut short");
    if layer.is_empty() {
        return Err(cut_short());
    }
    let mut cells = Vec::new();
    let mut at = Point::ORIGIN;
    while let Some(digit) = digits.next() {
        match digit? {
            ('w', _) => at.x += 2,
            ('x', _) => at.x += 3,
            ('y', _) => at.x += 4 + i64::from(digits.next().ok_or_else(cut_short)??.1),
            ('z', _) => at = Point::new(0, at.y + STRIP),
            (_, column) => {
                cells.extend(set_bits(column.into()).map(|row| at + Point::new(0, row.into())));
                at.x += 1;
            }
        }
    }
    Ok(cells)
}

/// Encodes the part after the prefix, for the cells in their given orientation and phase.
pub fn write(cells: &[(Point, Colour)], is_coloured: bool) -> String {
    let corner = Rect::around(cells.iter().map(|cell| cell.0)).map_or(Point::ORIGIN, Rect::corner);
    let layer = |planes: Colour| {
        let own = cells.iter().filter(|cell| (cell.1 & planes).is_alive());
        write_layer(own.map(|cell| cell.0 - corner))
    };
    match is_coloured {
        true => Plane::ALL.map(|plane| layer(plane.colour())).join("_"),
        false => layer(Colour::WHITE),
    }
}

fn write_layer(cells: impl Iterator<Item = Point>) -> String {
    let digit = |value: i64| char::from_digit(value as u32, 36).unwrap_or_default();
    let mut places: Vec<[i64; 3]> = cells.map(|Point { x, y }| [y / STRIP, x, y % STRIP]).collect();
    places.sort_unstable();
    let mut code = String::new();
    let (mut strip, mut x) = (0, 0);
    for column in places.chunk_by(|a, b| a[..2] == b[..2]) {
        while strip < column[0][0] {
            code.push('z');
            (strip, x) = (strip + 1, 0);
        }
        while x < column[0][1] {
            let gap = (column[0][1] - x).min(LONGEST_GAP);
            match gap {
                1..=3 => code.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => code.extend(['y', digit(gap - 4)]),
            }
            x += gap;
        }
        code.push(digit(column.iter().map(|[.., row]| 1 << row).sum()));
        x += 1;
    }
    if code.is_empty() { "0".into() } else { code }
}
