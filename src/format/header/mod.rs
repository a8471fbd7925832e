//! The lines that start with `#` or `!`. All the text formats share them, since files in the wild
//! borrow them freely from one another.

mod rule;

use std::rc::Rc;
use std::str::FromStr;

pub use self::rule::{Letters, is_notation};
use super::alphabet::Alphabet;
use super::archive::Archive;
use super::fields::{Row, field, is_separator, numbers, split_before, value_with_commas};
use super::grid::{nearest_grid, read_grid, read_size};
use super::script::Script;
use super::text::is_blank;
use super::{Document, Reading, Text, rules};
use crate::fault::{Fault, Result};
use crate::model::{ColourLaw, Edges, Point, Rect, Rule, Size, World};

/// Starts the Life+ comment lines, which hold what Golly has no notation for.
const OUR_LINE: &str = "#CLIFEPLUS";

/// Starts each line of the `.rule` file that a macrocell or Life 1.06 file needs. These come before the rule's name.
const RULE_LINE: &str = "#CRULE";

#[derive(Default)]
pub struct Header<'a> {
    /// Everything read so far, apart from the cells.
    pub document: Document,
    reading: Reading<'a>,
    /// The zip that the file is in.
    archive: Option<Rc<Archive>>,
    /// The rule as an RLE's size line gives it, with any grid. It wins over a `#R` line.
    pub stated_rule: Option<String>,
    /// Whether the file names a `History` or a `Super` rule.
    is_annotated: bool,
    /// Whether the named rule has annotations that the rule which is run lacks.
    has_more_annotations: bool,
    is_immigration: bool,
    rule_file: String,
    /// Whether the file has a line that only Life+ writes.
    is_ours: bool,
    states_generation: bool,
    /// Whether a hexagonal `MAP` is known to be in Golly's order, as `map=golly` says.
    has_gollys_map: bool,
    /// Whether a line says `#Life 1.05`, `#Life 1.06` or `[M2]`.
    pub is_declared: bool,
    /// An error for the first comment that could be a row of `#` cells.
    pub hash_ambiguity: Option<Fault>,
    /// An error for the first comment that could be a row of numbers starting with, say, `#N/A`.
    pub spreadsheet_error: Option<Fault>,
    /// The position of the next rows, from a `#P` line.
    pub block: Option<Point>,
    /// `size` and `edges` are from `#CLIFEPLUS` lines, and override any grid that follows the rule.
    size: Option<Size>,
    edges: Option<Edges>,
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(is_blank);
    line.starts_with(['#', '!'])
        || line.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("[M2]"))
}

impl<'a> Header<'a> {
    pub fn new(reading: Reading<'a>, archive: Option<Rc<Archive>>) -> Self {
        Self { reading, archive, ..Self::default() }
    }

    /// Reads a line if it is a comment, and returns whether it was.
    pub fn read_comment(&mut self, text: &Text, line: &str) -> Result<bool> {
        if !is_comment(line) {
            return Ok(false);
        }
        let line = line.trim_matches(is_blank);
        if self.hash_ambiguity.is_none() && line.len() > 1 && Alphabet::HASHES.matches_line(line) {
            let message =
                "this is ambiguous: `#` is a live cell only where the whole file is `#` and `.`";
            self.hash_ambiguity = Some(text.error_in(line, message));
        }
        if self.spreadsheet_error.is_none() && could_be_numbers(line) {
            let message =
                "this is ambiguous: it may be a comment, or a row with a spreadsheet's error in it";
            self.spreadsheet_error = Some(text.error_in(line, message));
        }
        let (word, rest) = split_before(line, is_blank);
        let value = rest.trim_start_matches(is_blank);
        let is_number =
            value.starts_with(|c: char| c.is_ascii_digit()) && !value.contains(is_blank);
        match word.to_ascii_uppercase().as_str() {
            "#CXRLE" => self.read_position(text, rest)?,
            OUR_LINE => {
                self.is_ours = true;
                self.read_our_line(text, rest)?;
            }
            RULE_LINE if self.rule_file.len() < rules::LONGEST_FILE => {
                self.rule_file.extend([value, "\n"]);
            }
            "#R" if is_rule(word, value) && self.stated_rule.is_some() => {}
            "#R" if is_rule(word, value) => self.read_rule(text, value)?,
            "#G" if is_number => self.read_generation(text, value)?,
            "#P" if value.is_empty() || numbers::<2>(value).is_some() => {
                self.block = Some(point(text, line, numbers(value).unwrap_or_default())?);
            }
            mark if mark.starts_with("[M2]") || (mark == "#LIFE" && value.starts_with("1.0")) => {
                self.is_declared = true;
                // Golly does not write Life 1.06.
                self.is_ours |= value.starts_with("(lifeplus") || value == "1.06";
            }
            _ => self.document.notes.add_line(line).map_err(|cause| text.error_in(line, cause))?,
        }
        Ok(true)
    }

    /// Completes the document, which must already have its cells.
    pub fn finish(mut self, name: &str) -> Result<Document> {
        let space = self.document.world.space.with(self.size, self.edges);
        self.document.world.space =
            space.map_err(|cause| cause.at(format_args!("{name}: {OUR_LINE}")))?;
        self.check_scripts(name)?;
        self.migrate_map(name);
        if let Letters::Annotations(_) = self.letters() {
            self.resolve_annotations(name).map_err(|cause| cause.at(name))?;
        }
        Ok(self.document)
    }

    /// Refuses a pattern whose LifeViewer script adds cells. A saved run only gets a notice.
    fn check_scripts(&mut self, name: &str) -> Result<()> {
        if !Script::within(&self.document.notes.comments).pastes() {
            return Ok(());
        }
        let message = format!(
            "{name}: its LifeViewer script adds cells with PASTE, which Life+ does not run"
        );
        if self.is_ours || self.states_generation {
            self.document.notices.push(message.into());
            return Ok(());
        }
        Err(Fault::input(format!(
            "{message}; copy the whole pattern from LifeViewer, or remove the script"
        )))
    }

    /// Reads `Pos=x,y Gen=g`.
    fn read_position(&mut self, text: &Text, mut rest: &str) -> Result<()> {
        while let Some((key, after)) = field(rest) {
            let value;
            (value, rest) = value_with_commas(after);
            if key.eq_ignore_ascii_case("pos") {
                self.document.position = Some(parse(text, value)?);
            } else if key.eq_ignore_ascii_case("gen") {
                self.read_generation(text, value)?;
                // Golly leaves out a generation of 0.
                self.is_ours |= value == "0";
            }
        }
        expect_end(text, rest, "Pos=x,y or Gen=g")
    }

    fn read_generation(&mut self, text: &Text, value: &str) -> Result<()> {
        let fault =
            || text.error_in(value, format!("`{value}` is not a generation from 0 to 2⁶⁴ − 1"));
        self.states_generation = true;
        self.document.generation = value.replace(',', "").parse().map_err(|_| fault())?;
        Ok(())
    }

    /// Reads any of `colours=majority`, `size=45x37`, `edges=open,left=reflect` and `map=golly`.
    pub fn read_our_line(&mut self, text: &Text, fields: &str) -> Result<()> {
        for part in fields.split_whitespace() {
            let (key, value) = part.split_once('=').unwrap_or((part, &part[part.len()..]));
            match key.to_lowercase().as_str() {
                "colours" => self.document.world.law = parse(text, value)?,
                // Files that earlier releases saved under a `History` rule say `states=7`.
                "states" => {}
                "map" if value == "golly" => self.has_gollys_map = true,
                "edges" => self.edges = Some(parse(text, value)?),
                "size" => {
                    self.size = Some(read_size(value).map_err(|cause| text.error_in(value, cause))?)
                }
                _ => return expect_end(text, part, "colours=…, size=… or edges=…"),
            }
        }
        Ok(())
    }
}

/// Whether a comment has numbers in all its fields but the first, which is one word.
fn could_be_numbers(line: &str) -> bool {
    let row = Row::new(line);
    let mut fields = row.fields().skip(1).peekable();
    row.delimiter.is_some()
        && row.fields().next().is_some_and(|first| !first.contains(is_blank))
        && fields.peek().is_some()
        && fields
            .all(|field| field.is_empty() || field.starts_with('#') || field.parse::<f64>().is_ok())
}

/// Whether a `#R` or `#r` line gives a rule. In old RLE `#R` is a position, and `#r` may start a remark.
fn is_rule(mark: &str, value: &str) -> bool {
    !value.is_empty() && !value.contains(is_blank) && (mark == "#R" || value.contains(['/', '3']))
}

/// Returns the rule as Golly writes it, and the `#CLIFEPLUS` lines for the rest of the world.
pub fn write_world(World { rule, law, space }: World) -> (String, String) {
    let suffix = nearest_grid(space);
    let mut lines = String::new();
    if law != ColourLaw::default() {
        lines += &format!("{OUR_LINE} colours={law}\n");
    }
    if rule.in_generations_order().is_some() {
        lines += &format!("{OUR_LINE} map=golly\n");
    }
    if read_grid(&suffix).unwrap_or_default() != space {
        lines += &format!("{OUR_LINE} size={}x{}\n", space.x.size(), space.y.size());
        lines += &format!("{OUR_LINE} edges={}\n", space.edges());
    }
    (format!("{rule}{suffix}"), lines)
}

/// The comment lines that carry a rule's file, for a format that has no other place for it.
pub fn write_rule_file(rule: Rule) -> String {
    rule.file().unwrap_or_default().lines().flat_map(|line| [RULE_LINE, " ", line, "\n"]).collect()
}

/// As [`cell_at`], with an error that points to `line`.
pub fn point(text: &Text, line: &str, coordinates: [i128; 2]) -> Result<Point> {
    cell_at(coordinates).map_err(|cause| text.error_in(line, cause))
}

pub fn cell_at([x, y]: [i128; 2]) -> Result<Point> {
    let cell = x.try_into().ok().zip(y.try_into().ok()).map(|(x, y)| Point::new(x, y));
    cell.filter(|cell| cell.is_within_limit()).ok_or_else(Rect::beyond_limit)
}

pub fn expect_end(text: &Text, rest: &str, expected: &str) -> Result<()> {
    match rest.trim_start_matches(is_separator) {
        "" => Ok(()),
        rest => Err(text.error_in(rest, format!("expected {expected}"))),
    }
}

fn parse<T: FromStr<Err: Into<Fault>>>(text: &Text, value: &str) -> Result<T> {
    value.parse().map_err(|cause: T::Err| text.error_in(value, cause.into()))
}
