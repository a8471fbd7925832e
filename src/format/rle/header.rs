//! The lines before an RLE file's cells: its size, position, generation and world.

use std::str::FromStr;

use super::LONGEST_SPAN;
use super::fields::{after_word, field, is_separator, rule_value, split_before, value_with_commas};
use super::grid::{nearest_grid, read_grid, two_lengths};
use crate::format::text::is_blank;
use crate::format::{Document, Text};
use crate::model::{ColourLaw, Edges, Size, World};
use crate::{Error, Result};

/// Starts our own comment lines, which hold what Golly has no notation for.
const OUR_LINE: &str = "#CLIFEPLUS";
const GOLLY_LINE: &str = "#CXRLE";

#[derive(Default)]
pub struct Header {
    /// All but the cells.
    document: Document,
    /// Whether the rule is LifeHistory, in which the odd states are the live ones.
    pub history: bool,
    has_comments: bool,
    has_size_line: bool,
    /// From our own lines. They are applied last, over any grid that follows the rule.
    size: Option<Size>,
    edges: Option<Edges>,
}

impl Header {
    /// Reads some more lines. Gives the offset at which the cells start, if they do.
    pub fn read(&mut self, text: &Text) -> Result<Option<usize>> {
        let is_size_key =
            |(key, _): (&str, &str)| ["x", "y", "rule"].contains(&&*key.to_lowercase());
        for line in text.lines() {
            self.has_comments |= line.starts_with('#');
            if let Some(fields) = after_word(line, GOLLY_LINE) {
                self.read_position(text, fields)?;
            } else if let Some(fields) = after_word(line, OUR_LINE) {
                self.read_our_line(text, fields)?;
            } else if let Some(rule) = line.strip_prefix("#r").filter(|rule| is_old_rule(rule)) {
                self.read_rule(text, rule.trim())?;
            } else if field(line).is_some_and(is_size_key) {
                self.has_size_line = true;
                if let Some(cells) = self.read_size_and_rule(text, line)? {
                    return Ok(Some(text.offset_of(cells)));
                }
            } else if !line.starts_with('#') {
                let start = text.offset_of(line);
                if !self.has_size_line {
                    check_is_rle(text, &text.contents[start..])?;
                }
                return Ok(Some(start));
            }
        }
        Ok(None)
    }

    /// For a file that has ended with no cells.
    pub fn check_was_found(&self, name: &str) -> Result<()> {
        let what = if self.has_comments { "has only comments" } else { "is empty" };
        if self.has_size_line {
            Ok(())
        } else {
            Err(Error::input(format!("{name}: the file {what}")))
        }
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
                let generation = value.replace(',', "").parse();
                self.document.generation = generation.map_err(|_| {
                    text.error_in(value, format!("`{value}` is not a generation from 0 to 2⁶⁴ − 1"))
                })?;
            }
        }
        expect_end(text, rest, "Pos=x,y or Gen=g")
    }

    /// `x = 3, y = 3, rule = B3/S23`. Gives the cells, if a paste has joined them to this line.
    fn read_size_and_rule<'a>(
        &mut self,
        text: &Text,
        mut rest: &'a str,
    ) -> Result<Option<&'a str>> {
        while let Some((key, after)) = field(rest) {
            let is_rule = key.eq_ignore_ascii_case("rule");
            let value;
            (value, rest) =
                if is_rule { rule_value(after) } else { split_before(after, is_separator) };
            let length = || {
                let length = value.parse().ok().filter(|&cells| cells <= LONGEST_SPAN);
                length.ok_or_else(|| {
                    text.error_in(value, format!("`{value}` is not a number of cells"))
                })
            };
            match key {
                "x" | "X" => self.document.size.width = length()?,
                "y" | "Y" => self.document.size.height = length()?,
                _ if is_rule && value.is_empty() => {}
                _ if is_rule => self.read_rule(text, value)?,
                _ => self.document.notices.push(format!(
                    "{}: the header's `{key}` means nothing here, and is ignored",
                    text.name
                )),
            }
        }
        let rest = rest.trim_start_matches(is_separator);
        if rest.contains(['$', '!']) {
            return Ok(Some(rest));
        }
        expect_end(text, rest, "x = …, y = … or rule = …").map(|()| None)
    }

    fn read_rule(&mut self, text: &Text, notation: &str) -> Result<()> {
        // The article's own notation has a colon too, followed by a digit.
        let colon =
            notation.rfind(':').filter(|&at| notation[at + 1..].starts_with(char::is_alphabetic));
        let (rule, grid) = notation.split_at(colon.unwrap_or(notation.len()));
        if !grid.is_empty() {
            self.document.world.space =
                read_grid(grid).map_err(|cause| text.error_in(grid, cause))?;
        }
        self.history = rule.eq_ignore_ascii_case("LifeHistory");
        match parse(text, rule) {
            Ok(rule) => self.document.world.rule = rule,
            Err(_) if self.history => {}
            Err(refusal) => self.document.refusal = Some(refusal),
        }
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

/// With no header, only the cells can show that this is RLE. Most letters are cells, so a line of
/// prose would otherwise read as some.
fn check_is_rle(text: &Text, body: &str) -> Result<()> {
    let first_line = body.split(['\n', '\r', '!']).next().unwrap_or_default();
    let is_usual = |c: char| c.is_ascii_digit() || "boO.$ABCDEFG".contains(c) || is_blank(c);
    let is_cell = |c: char| is_usual(c) || (c.is_ascii_lowercase() && first_line.contains('$'));
    let has_syntax = body.contains(|c: char| c.is_ascii_digit() || "$!".contains(c));
    if !first_line.is_empty() && first_line.chars().all(is_cell) && has_syntax {
        return Ok(());
    }
    Err(text.error_in(
        body,
        "this is not an RLE pattern, which starts like `x = 3, y = 3`, nor a scenario, which starts \
         like `title = \"…\"`; a comment starts with `#C`",
    ))
}

/// The lines before the cells. The size line comes last, and Golly needs its own line first.
pub fn write(document: &Document) -> String {
    let World { rule, law, space } = document.world;
    let (corner, size) = (document.position.unwrap_or_default(), document.size);
    let mut lines =
        vec![format!("{GOLLY_LINE} Pos={},{} Gen={}", corner.x, corner.y, document.generation)];

    let suffix = nearest_grid(space);
    if law != ColourLaw::default() {
        lines.push(format!("{OUR_LINE} colours={law}"));
    }
    if read_grid(&suffix).unwrap_or_default() != space {
        lines.push(format!("{OUR_LINE} size={}x{}", space.x.size(), space.y.size()));
        lines.push(format!("{OUR_LINE} edges={}", space.edges()));
    }
    lines.push(format!("x = {}, y = {}, rule = {rule}{suffix}", size.width, size.height));
    lines.join("\n") + "\n"
}

fn parse<T: FromStr<Err = Error>>(text: &Text, value: &str) -> Result<T> {
    value.parse().map_err(|cause| text.error_in(value, cause))
}

fn expect_end(text: &Text, rest: &str, expected: &str) -> Result<()> {
    match rest.trim_start_matches(is_separator) {
        "" => Ok(()),
        rest => Err(text.error_in(rest, format!("expected {expected}"))),
    }
}

/// `#r 23/3` gives the rule in old files, but `#r` may as well start a remark.
fn is_old_rule(rest: &str) -> bool {
    rest.contains('/') && rest.trim().chars().all(|c| c.is_ascii_digit() || "/bsBS".contains(c))
}
