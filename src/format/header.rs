//! The lines that start with `#` or `!`. All the text formats share them, since files in the wild
//! borrow them freely from one another.

use std::str::FromStr;

use super::fields::{field, is_separator, numbers, split_before, value_with_commas};
use super::grid::{nearest_grid, read_grid, two_lengths};
use super::text::is_blank;
use super::{Document, Text};
use crate::model::{ColourLaw, Edges, Point, Rect, Size, World};
use crate::{Error, Result};

/// Starts our own comment lines, which hold what Golly has no notation for.
const OUR_LINE: &str = "#CLIFEPLUS";

#[derive(Default)]
pub struct Header {
    /// All but the cells.
    pub document: Document,
    /// Whether the rule is LifeHistory, in which the odd states are the live ones.
    pub history: bool,
    /// Whether a line has said `#Life 1.05`, `#Life 1.06` or `[M2]`.
    pub is_declared: bool,
    /// Where a `#P` line has said that the next rows go.
    pub block: Option<Point>,
    /// From our own lines. They are applied last, over any grid that follows the rule.
    size: Option<Size>,
    edges: Option<Edges>,
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(is_blank);
    line.starts_with(['#', '!'])
        || line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("[M2]"))
}

impl Header {
    /// Takes in a line if it is a comment, and says whether it was.
    pub fn read_comment(&mut self, text: &Text, line: &str) -> Result<bool> {
        if !is_comment(line) {
            return Ok(false);
        }
        let line = line.trim_matches(is_blank);
        let (word, rest) = split_before(line, is_blank);
        let value = rest.trim_start_matches(is_blank);
        let notes = &mut self.document.notes;
        let noted = match word.to_ascii_uppercase().as_str() {
            "#CXRLE" => return self.read_position(text, rest).map(|()| true),
            OUR_LINE => return self.read_our_line(text, rest).map(|()| true),
            "#MCELL" => {
                return Err(
                    text.error_in(line, "MCell files are not read; save it as RLE in Golly")
                );
            }
            "#R" if is_rule(word, value) => return self.read_rule(text, value).map(|()| true),
            "#G" if value.starts_with(|c: char| c.is_ascii_digit())
                && !value.contains(is_blank) =>
            {
                return self.read_generation(text, value).map(|()| true);
            }
            "#P" if value.is_empty() || numbers::<2>(value).is_some() => {
                self.block = Some(point(text, line, numbers(value).unwrap_or_default())?);
                Ok(())
            }
            declared
                if declared.starts_with("[M2]")
                    || (declared == "#LIFE" && value.starts_with("1.0")) =>
            {
                self.is_declared = true;
                Ok(())
            }
            "#N" => notes.add_name(rest),
            "#O" => notes.add_author(rest),
            "#D" => notes.add_labelled(rest),
            "#C" => notes.add_comment(rest),
            _ if line.starts_with('!') => notes.add_labelled(&line[1..]),
            _ => notes.add_comment(&line[1..]),
        };
        noted.map(|()| true).map_err(|cause| text.error_in(line, cause))
    }

    /// A rule, with any grid after it.
    pub fn read_rule(&mut self, text: &Text, notation: &str) -> Result<()> {
        // The article's own notation has a colon too, followed by a digit.
        let colon =
            notation.rfind(':').filter(|&at| notation[at + 1..].starts_with(char::is_alphabetic));
        let (rule, grid) = notation.split_at(colon.unwrap_or(notation.len()));
        if !grid.is_empty() {
            self.document.world.space =
                read_grid(grid).map_err(|cause| text.error_in(grid, cause))?;
        }
        self.history = rule.eq_ignore_ascii_case("LifeHistory");
        let parsed = if self.history { Ok(World::default().rule) } else { parse(text, rule) };
        self.document.refusal = parsed.map(|rule| self.document.world.rule = rule).err();
        Ok(())
    }

    pub fn finish(mut self, name: &str) -> Result<Document> {
        let space = self.document.world.space.with(self.size, self.edges);
        self.document.world.space =
            space.map_err(|cause| cause.at(format_args!("{name}: {OUR_LINE}")))?;
        Ok(self.document)
    }

    /// `Pos=x,y Gen=g`.
    fn read_position(&mut self, text: &Text, mut rest: &str) -> Result<()> {
        while let Some((key, after)) = field(rest) {
            let value;
            (value, rest) = value_with_commas(after);
            if key.eq_ignore_ascii_case("pos") {
                self.document.position = Some(parse(text, value)?);
            } else if key.eq_ignore_ascii_case("gen") {
                self.read_generation(text, value)?;
            }
        }
        expect_end(text, rest, "Pos=x,y or Gen=g")
    }

    fn read_generation(&mut self, text: &Text, value: &str) -> Result<()> {
        let fault =
            || text.error_in(value, format!("`{value}` is not a generation from 0 to 2⁶⁴ − 1"));
        self.document.generation = value.replace(',', "").parse().map_err(|_| fault())?;
        Ok(())
    }

    /// Any of `colours=majority`, `size=45x37` and `edges=open,left=reflect`.
    fn read_our_line(&mut self, text: &Text, fields: &str) -> Result<()> {
        for part in fields.split_whitespace() {
            let (key, value) = part.split_once('=').unwrap_or((part, &part[part.len()..]));
            match key.to_lowercase().as_str() {
                "colours" => self.document.world.law = parse(text, value)?,
                "edges" => self.edges = Some(parse(text, value)?),
                "size" => {
                    let fault =
                        || text.error_in(value, format!("`{value}` is not a size such as 64x48"));
                    self.size = Some(two_lengths(value, &['x', 'X']).ok_or_else(fault)?);
                }
                _ => return expect_end(text, part, "colours=…, size=… or edges=…"),
            }
        }
        Ok(())
    }
}

/// `#R` gives the rule, but also a position in old RLE, and `#r` may as well start a remark.
fn is_rule(mark: &str, value: &str) -> bool {
    !value.is_empty() && !value.contains(is_blank) && (mark == "#R" || value.contains(['/', '3']))
}

/// The rule as Golly writes it, and the lines of ours that complete the world.
pub fn write_world(World { rule, law, space }: World) -> (String, String) {
    let suffix = nearest_grid(space);
    let mut lines = String::new();
    if law != ColourLaw::default() {
        lines += &format!("{OUR_LINE} colours={law}\n");
    }
    if read_grid(&suffix).unwrap_or_default() != space {
        lines += &format!("{OUR_LINE} size={}x{}\n", space.x.size(), space.y.size());
        lines += &format!("{OUR_LINE} edges={}\n", space.edges());
    }
    (format!("{rule}{suffix}"), lines)
}

/// The cell that `line` gives.
pub fn point(text: &Text, line: &str, [x, y]: [i128; 2]) -> Result<Point> {
    let cell = x.try_into().ok().zip(y.try_into().ok()).map(|(x, y)| Point::new(x, y));
    cell.filter(|cell| cell.is_within_limit())
        .ok_or_else(|| text.error_in(line, Rect::beyond_limit()))
}

pub fn expect_end(text: &Text, rest: &str, expected: &str) -> Result<()> {
    match rest.trim_start_matches(is_separator) {
        "" => Ok(()),
        rest => Err(text.error_in(rest, format!("expected {expected}"))),
    }
}

fn parse<T: FromStr<Err = Error>>(text: &Text, value: &str) -> Result<T> {
    value.parse().map_err(|cause| text.error_in(value, cause))
}
