//! The sections of a `.rule` file that say how states look: `@COLORS`, `@NAMES` and `@ICONS`.

use rustc_hash::FxHashMap;

use super::listing::{Line, Read};
use crate::model::{Appearance, Icons};

/// Golly's largest icons are 31 pixels across.
const LARGEST_ICON: usize = 31;

const LONGEST_NAME: usize = 60;

pub fn read(
    states: u16,
    colours: &[Line<'_>],
    names: &[Line<'_>],
    icons: &[Line<'_>],
) -> Read<Appearance> {
    let mut appearance = Appearance::usual(states);
    read_colours(colours, &mut appearance);
    for (state, name) in names.iter().filter_map(|(_, line)| line.split_once(char::is_whitespace)) {
        if let Some(known) =
            state.parse().ok().and_then(|state: usize| appearance.names.get_mut(state))
        {
            *known = name.trim().chars().take(LONGEST_NAME).collect();
        }
    }
    Ok(Appearance { icons: read_icons(states, icons)?, ..appearance })
}

/// A line is a state and its colour, or the ends of a gradient. Golly skips others.
fn read_colours(lines: &[Line<'_>], Appearance { colours, .. }: &mut Appearance) {
    let packed = |levels: &[u8]| u32::from_be_bytes([0, levels[0], levels[1], levels[2]]);
    for (_, line) in lines {
        let numbers: Vec<u8> =
            line.split_whitespace().map_while(|word| word.parse::<u8>().ok()).collect();
        match numbers[..] {
            [_, _, _, _, _, _] => {
                let ends = [packed(&numbers), packed(&numbers[3..])];
                let gradient = Appearance::gradient(&ends, colours.len() - 1);
                colours[1..].copy_from_slice(&gradient);
            }
            [state, _, _, _, ..] if usize::from(state) < colours.len() => {
                colours[usize::from(state)] = packed(&numbers[1..])
            }
            _ => {}
        }
    }
}

/// The section names one of Golly's shapes, or has an XPM picture for each size of icon.
fn read_icons(states: u16, lines: &[Line<'_>]) -> Read<Icons> {
    let mut icons = Icons::default();
    for part in lines.chunk_by(|_, (_, line)| *line != "XPM") {
        if part[0].1 == "XPM" {
            icons.add(read_xpm(states, part)?);
        }
    }
    let shape = |name: &str| -> Option<fn(u8, f32, f32) -> bool> {
        match name {
            "circles" => Some(|_, x, y| x.hypot(y) < 0.9),
            "diamonds" => Some(|_, x, y| x.abs() + y.abs() < 1.0),
            "hexagons" => Some(|_, x, y| (x - y).abs() < 1.0),
            // Each state is a lower left triangle, an upper right one, or both.
            "triangles" => Some(|state, x, y| state >> u8::from(x > y) & 1 == 1),
            _ => None,
        }
    };
    Ok(lines
        .iter()
        .find_map(|(_, line)| shape(line))
        .map_or(icons, |shape| Icons::drawn(states, shape)))
}

/// An XPM is a line of sizes, a line for each colour, and rows of pixels, all in quotes. The icons lie one below
/// another from state 1, and the last serves for any states that are left. Returns the side, and the pixels.
fn read_xpm(states: u16, lines: &[Line<'_>]) -> Read<(usize, Vec<u32>)> {
    let last = lines[lines.len() - 1].0;
    let mut quoted = lines
        .iter()
        .filter_map(|&(number, line)| Some((number, line.strip_prefix('"')?.strip_suffix('"')?)));
    let mut next = || quoted.next().ok_or((last, "the icons are cut off".to_owned()));
    let (number, sizes) = next()?;
    let sizes: Vec<usize> = sizes.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [side @ 1..=LARGEST_ICON, height @ (1..), colours, letters @ 1..=2, ..] = sizes[..] else {
        let expected = "a height, a number of colours, and 1 or 2 characters to a pixel";
        return Err((
            number,
            format!("icons start with a width of up to {LARGEST_ICON}, {expected}"),
        ));
    };
    if !height.is_multiple_of(side) {
        return Err((
            number,
            "icons are square, so their height is a multiple of their width".into(),
        ));
    }
    let mut key: FxHashMap<&[u8], u32> = FxHashMap::default();
    for _ in 0..colours {
        let (number, line) = next()?;
        let entry = line
            .split_at_checked(letters)
            .and_then(|(name, rest)| Some((name.as_bytes(), xpm_colour(rest)?)));
        key.extend([
            entry.ok_or((number, "expected a colour, such as \"A c #FF8000\"".to_owned()))?
        ]);
    }
    let mut pixels = Vec::new();
    for _ in 0..height {
        let (number, line) = next()?;
        let row: Option<Vec<u32>> =
            line.as_bytes().chunks(letters).map(|name| key.get(name).copied()).collect();
        let row = row.filter(|row| row.len() == side);
        pixels
            .extend(row.ok_or((number, format!("expected {side} pixels, in the colours above")))?);
    }
    let given: Vec<&[u32]> = pixels.chunks(side * side).collect();
    let icon = |index: usize| given[index.min(given.len() - 1)];
    Ok((side, (0..usize::from(states) - 1).flat_map(icon).copied().collect()))
}

/// Reads ` c #RRGGBB`, which may have four digits to a channel.
fn xpm_colour(text: &str) -> Option<u32> {
    let digits = text
        .split_whitespace()
        .nth(1)?
        .strip_prefix('#')
        .filter(|digits| [6, 12].contains(&digits.len()))?;
    let level = |channel: usize| {
        u8::from_str_radix(digits.get(channel * digits.len() / 3..)?.get(..2)?, 16).ok()
    };
    Some(u32::from_be_bytes([0, level(0)?, level(1)?, level(2)?]))
}
