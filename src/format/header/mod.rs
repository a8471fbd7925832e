//! The lines that start with `#` or `!`. All the text formats share them, since files in the wild
//! borrow them freely from one another.

mod rule;

use std::str::FromStr;

pub use self::rule::{Letters, is_notation};
use super::alphabet::Alphabet;
use super::fields::{Row, field, is_separator, numbers, split_before, value_with_commas};
use super::grid::{nearest_grid, read_grid, read_size};
use super::text::is_blank;
use super::{Document, Reading, Text, rules};
use crate::fault::{Fault, Result};
use crate::model::{ColourLaw, Edges, Point, Rect, Rule, Size, World};

/// Starts our own comment lines, which hold what Golly has no notation for.
const OUR_LINE: &str = "#CLIFEPLUS";

/// Starts each line of the `.rule` file that a macrocell or Life 1.06 file needs. These come before the rule's name.
const RULE_LINE: &str = "#CRULE";

#[derive(Default)]
pub struct Header<'a> {
    /// All but the cells.
    pub document: Document,
    reading: Reading<'a>,
    /// The rule as an RLE's size line gives it, with any grid. It wins over a `#R` line.
    pub stated_rule: Option<String>,
    /// Whether the file names a `History` or a `Super` rule.
    is_annotated: bool,
    /// Whether that rule has annotations which the rule that we run lacks.
    has_more_annotations: bool,
    is_immigration: bool,
    rule_file: String,
    /// Whether the file has a line that only we write.
    is_ours: bool,
    states_generation: bool,
    /// Whether a hexagonal `MAP` is known to be in Golly's order, as `map=golly` says.
    has_gollys_map: bool,
    /// Whether a line has said `#Life 1.05`, `#Life 1.06` or `[M2]`.
    pub is_declared: bool,
    /// About the first comment that could be a row of cells.
    pub doubt: Option<Fault>,
    /// About the first comment that could be a row of numbers which starts with an error, such as `#N/A`.
    pub spreadsheet_error: Option<Fault>,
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

impl<'a> Header<'a> {
    pub fn new(reading: Reading<'a>) -> Self {
        Self { reading, ..Self::default() }
    }

    /// Takes in a line if it is a comment, and says whether it was.
    pub fn read_comment(&mut self, text: &Text, line: &str) -> Result<bool> {
        if !is_comment(line) {
            return Ok(false);
        }
        let line = line.trim_matches(is_blank);
        if self.doubt.is_none() && line.len() > 1 && Alphabet::HASHES.spells(line) {
            let said =
                "this is ambiguous: `#` is a live cell only where the whole file is `#` and `.`";
            self.doubt = Some(text.error_in(line, said));
        }
        if self.spreadsheet_error.is_none() && could_be_numbers(line) {
            let said =
                "this is ambiguous: it may be a comment, or a row with a spreadsheet's error in it";
            self.spreadsheet_error = Some(text.error_in(line, said));
        }
        let (word, rest) = split_before(line, is_blank);
        let value = rest.trim_start_matches(is_blank);
        let notes = &mut self.document.notes;
        let noted = match word.to_ascii_uppercase().as_str() {
            "#CXRLE" => return self.read_position(text, rest).map(|()| true),
            OUR_LINE => {
                self.is_ours = true;
                return self.read_our_line(text, rest).map(|()| true);
            }
            RULE_LINE if self.rule_file.len() < rules::LONGEST_FILE => {
                self.rule_file.extend([value, "\n"]);
                Ok(())
            }
            "#R" if is_rule(word, value) && self.stated_rule.is_some() => Ok(()),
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
                // Golly does not write Life 1.06.
                self.is_ours |= value.starts_with("(lifeplus") || value == "1.06";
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

    /// Once the document has its cells.
    pub fn finish(mut self, name: &str) -> Result<Document> {
        let space = self.document.world.space.with(self.size, self.edges);
        self.document.world.space =
            space.map_err(|cause| cause.at(format_args!("{name}: {OUR_LINE}")))?;
        self.check_scripts(name)?;
        self.migrate_map(name);
        if self.letters() == Letters::Annotations {
            self.settle_annotations(name).map_err(|cause| cause.at(name))?;
        }
        Ok(self.document)
    }

    /// Refuses a pattern of which a script would add a part. In a run that has been saved, the script is only a comment.
    fn check_scripts(&mut self, name: &str) -> Result<()> {
        if !has_paste(&self.document.notes.comments) {
            return Ok(());
        }
        let said = format!(
            "{name}: its LifeViewer script adds cells with PASTE, which Life+ does not run"
        );
        if self.is_ours || self.states_generation {
            self.document.notices.push(said.into());
            return Ok(());
        }
        Err(Fault::input(format!(
            "{said}; copy the whole pattern from LifeViewer, or remove the script"
        )))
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

    /// Any of `colours=majority`, `size=45x37`, `edges=open,left=reflect` and `map=golly`.
    pub fn read_our_line(&mut self, text: &Text, fields: &str) -> Result<()> {
        for part in fields.split_whitespace() {
            let (key, value) = part.split_once('=').unwrap_or((part, &part[part.len()..]));
            match key.to_lowercase().as_str() {
                "colours" => self.document.world.law = parse(text, value)?,
                // Released files under a `History` rule say `states=7`.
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

/// The cell that `line` gives.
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

/// Whether a LifeViewer script among some comments adds cells to the pattern.
fn has_paste(comments: &str) -> bool {
    comments.split("[[").skip(1).any(|rest| {
        let script = rest.split("]]").next().unwrap_or_default();
        let mut commands = script.split('"').step_by(2).flat_map(str::split_whitespace);
        commands.any(|word| word.eq_ignore_ascii_case("PASTE"))
    })
}
