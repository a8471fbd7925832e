//! Mirek Wójtowicz's MCell files: a keyword a line, with the cells as RLE after each `#L`.

use super::fields::split_before;
use super::grid::read_size;
use super::header::{Header, Letters};
use super::rle::Cells;
use super::text::is_blank;
use super::{Document, Text, TextStream};
use crate::fault::{Fault, Result};
use crate::model::{Side, Size, Space};

/// The MCell games whose rule notation Life+ reads.
const GAMES: [&str; 3] = ["life", "generations", "larger than life"];

pub fn is_mcell(text: &Text) -> bool {
    let first = text.lines().next().and_then(|line| line.get(..6));
    first.is_some_and(|mark| mark.eq_ignore_ascii_case("#MCell"))
}

pub fn read(stream: &mut TextStream<'_>, mut header: Header<'_>) -> Result<Document> {
    let allowance = stream.input.allowance.clone();
    let mut cells = None;
    let (mut board, mut side) = (Size::default(), Side::Absorb);
    let mut other_game = None;
    // A long rule is split over several lines. `#GOLLY` gives it for any game, and wins over `#RULE`.
    let mut own_rule: Option<Text> = None;
    let mut gollys_rule: Option<Text> = None;
    stream.each_line(|text, line| {
        let (word, rest) = split_before(line.trim_matches(is_blank), is_blank);
        let value = rest.trim_start_matches(is_blank);
        match &*word.to_ascii_uppercase() {
            "#GAME" if !GAMES.contains(&&*value.to_lowercase().replace(is_blank, " ")) => {
                other_game =
                    Some(text.error_in(value, format!("cannot run MCell's `{value}` rules")));
            }
            "#RULE" => add_part(&mut own_rule, text, value),
            "#GOLLY" => add_part(&mut gollys_rule, text, value),
            "#BOARD" => board = read_size(value).map_err(|cause| text.error_in(value, cause))?,
            "#WRAP" => side = if value == "0" { Side::Absorb } else { Side::Wrap },
            "#D" => {
                let notes = &mut header.document.notes;
                notes.add_comment(rest).map_err(|cause| text.error_in(line, cause))?;
            }
            "#L" => {
                let refusal = other_game.take().filter(|_| gollys_rule.is_none());
                read_rule(gollys_rule.take().or(own_rule.take()), &mut header)?;
                header.document.refusal = refusal.or(header.document.refusal.take());
                // Under a two-state rule, MCell's states are only ages.
                let has_ages = matches!(header.letters(), Letters::States(_))
                    && header.document.refusal.is_none()
                    && header.document.world.layout().has_colours();
                let letters = if has_ages { Letters::Alive } else { header.letters() };
                let cells = cells.get_or_insert_with(|| {
                    Cells::new("", letters, header.colour(), allowance.clone())
                        .with_mcell_prefixes()
                });
                let start = text.offset_of(value);
                cells
                    .read(text, start..start + value.len(), &mut header)
                    .map_err(|fault| header.explain_by_rule(fault))?;
            }
            _ => {}
        }
        Ok(())
    })?;
    read_rule(gollys_rule.or(own_rule), &mut header)?;
    let name = stream.name();
    let space = &mut header.document.world.space;
    if board.area() > 0 && !space.has_size() {
        *space = Space::new(board, [side; 4]).map_err(|cause| cause.at(name))?;
    }
    let no_cells = || Fault::input("the file has no cells, on lines that start with #L").at(name);
    header.document = cells.ok_or_else(no_cells)?.finish(name, true, header.document)?;
    header.finish(name)
}

fn add_part(rule: &mut Option<Text>, text: &Text, part: &str) {
    match rule {
        Some(start) => start.contents += part,
        None => *rule = Some(text.excerpt(part)),
    }
}

fn read_rule(rule: Option<Text>, header: &mut Header<'_>) -> Result<()> {
    rule.map_or(Ok(()), |rule| header.read_rule(&rule, &rule.contents))
}
