//! The lines that start with `#` or `!`. All the text formats share them, since files in the wild
//! borrow them freely from one another.

use std::str::FromStr;

use super::fields::{field, is_separator, numbers, split_before, value_with_commas};
use super::grid::{nearest_grid, read_grid, two_lengths};
use super::rows::Alphabet;
use super::text::is_blank;
use super::{Document, Reading, Text, rules};
use crate::model::{Colour, ColourLaw, Edges, Point, Quadtree, Rect, Rule, Size, World};
use crate::{Error, Result};

/// Starts our own comment lines, which hold what Golly has no notation for.
const OUR_LINE: &str = "#CLIFEPLUS";

/// Starts each line of the `.rule` file that a pattern needs. These come before the rule's name.
const RULE_LINE: &str = "#CRULE";

/// What the capital letters among the cells stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Letters {
    /// Or the states of a rule: `A` to `G`.
    Colours,
    /// The states of a `History` or a `Super` rule, of which the odd ones are alive.
    Annotations,
    Alive,
}

#[derive(Default)]
pub struct Header<'a> {
    /// All but the cells.
    pub document: Document,
    reading: Reading<'a>,
    /// The rule as it is annotated, and whether we saved it with its annotations.
    annotated: Option<Rule>,
    keeps_states: bool,
    is_immigration: bool,
    rule_file: String,
    /// Whether a line has said `#Life 1.05`, `#Life 1.06` or `[M2]`.
    pub is_declared: bool,
    /// About the first comment that could be a row of cells.
    pub doubt: Option<Error>,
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

    pub fn letters(&self) -> Letters {
        let is_annotated =
            self.annotated.or(self.reading.rule.and_then(Rule::without_history)).is_some();
        if is_annotated { Letters::Annotations } else { Letters::Colours }
    }

    /// Of a cell that is simply alive.
    pub fn colour(&self) -> Colour {
        if self.letters() == Letters::Annotations { Colour::RED } else { self.final_colour() }
    }

    fn final_colour(&self) -> Colour {
        let rule = self.reading.rule.unwrap_or(self.document.world.rule);
        let usual = rule.base().plain_colour();
        self.reading.colour.unwrap_or(if self.is_immigration { Colour::RED } else { usual })
    }

    /// States that we do not have are the rule's doing, and that is the thing to hear of.
    pub fn excuse(&self, fault: Error) -> Error {
        self.document.refusal.clone().unwrap_or(fault)
    }

    /// Takes in a line if it is a comment, and says whether it was.
    pub fn read_comment(&mut self, text: &Text, line: &str) -> Result<bool> {
        if !is_comment(line) {
            return Ok(false);
        }
        let line = line.trim_matches(is_blank);
        if self.doubt.is_none() && line.len() > 1 && Alphabet::Hashes.spells(line) {
            let said =
                "this is ambiguous: `#` is a live cell only where the whole file is `#` and `.`";
            self.doubt = Some(text.error_in(line, said));
        }
        if self.doubt.is_none()
            && !line.contains(is_blank)
            && [",0", ",1", ";0", ";1"].iter().any(|end| line.ends_with(end))
        {
            let said =
                "this is ambiguous: it may be a comment, or a row with a spreadsheet's error in it";
            self.doubt = Some(text.error_in(line, said));
        }
        let (word, rest) = split_before(line, is_blank);
        let value = rest.trim_start_matches(is_blank);
        let notes = &mut self.document.notes;
        let noted = match word.to_ascii_uppercase().as_str() {
            "#CXRLE" => return self.read_position(text, rest).map(|()| true),
            OUR_LINE => return self.read_our_line(text, rest).map(|()| true),
            RULE_LINE if self.rule_file.len() < rules::LONGEST_FILE => {
                self.rule_file.extend([value, "\n"]);
                Ok(())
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
        let found = match self.rule_file.is_empty() {
            true => rules::find(rule, self.reading.folder),
            false => Rule::from_file(RULE_LINE, self.rule_file.lines()).map(|rule| (rule, None)),
        };
        let world = &mut self.document.world;
        self.document.refusal = found.as_ref().err().map(|cause| text.error_in(rule, cause));
        if let Ok((found, law)) = found {
            (world.rule, world.law) = (found, law.unwrap_or(world.law));
            self.annotated = Rule::annotated_by(rule).filter(|_| found.file().is_none());
            self.is_immigration = law.is_some();
        }
        Ok(())
    }

    /// Once the document has its cells.
    pub fn finish(mut self, name: &str) -> Result<Document> {
        let space = self.document.world.space.with(self.size, self.edges);
        self.document.world.space =
            space.map_err(|cause| cause.at(format_args!("{name}: {OUR_LINE}")))?;
        if self.letters() == Letters::Annotations {
            self.settle_annotations().map_err(|cause| cause.at(name))?;
        }
        Ok(self.document)
    }

    /// Annotations change nothing and are dropped, unless there is a wall among them.
    fn settle_annotations(&mut self) -> Result<()> {
        let colour = self.final_colour();
        let document = &mut self.document;
        let states =
            document.tree.as_ref().map_or_else(|| document.cells.states(), Quadtree::states);
        let has_wall = states[usize::from(Rule::WALL.state())] > 0;
        let rule = self.reading.rule.unwrap_or(document.world.rule);
        if rule.without_history().is_some() && (has_wall || self.keeps_states) {
            document.is_annotated = true;
            return match document.highest_state {
                ..=6 => Ok(()),
                _ => Err(Error::input(
                    "it has a wall (state 6) and also states past 6; a pattern with walls runs as a History rule, which has only 7",
                )),
            };
        }
        if has_wall && self.reading.rule.is_none() {
            return Err(Error::input(format!(
                "it has a wall (state 6), which cannot be run with {rule}"
            )));
        }
        document.notices.extend(has_wall.then(|| format!("under {rule} the walls are left out")));
        document.world.rule = self.annotated.unwrap_or(document.world.rule);
        document.cells = document.cells.recoloured(Colour::RED, colour);
        document.tree =
            document.tree.take().map(|tree| tree.recoloured(Colour::RED, colour)).transpose()?;
        (document.two_state, document.highest_state) = (true, 0);
        Ok(())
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

    /// Any of `colours=majority`, `size=45x37`, `edges=open,left=reflect` and `states=7`.
    pub fn read_our_line(&mut self, text: &Text, fields: &str) -> Result<()> {
        for part in fields.split_whitespace() {
            let (key, value) = part.split_once('=').unwrap_or((part, &part[part.len()..]));
            match key.to_lowercase().as_str() {
                "colours" => self.document.world.law = parse(text, value)?,
                "states" => self.keeps_states = true,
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
    if rule.without_history().is_some() {
        lines += &format!("{OUR_LINE} states=7\n");
    }
    if read_grid(&suffix).unwrap_or_default() != space {
        lines += &format!("{OUR_LINE} size={}x{}\n", space.x.size(), space.y.size());
        lines += &format!("{OUR_LINE} edges={}\n", space.edges());
    }
    (format!("{rule}{suffix}"), lines)
}

/// The lines that carry a rule's file, so that the pattern needs no other.
pub fn write_rule_file(rule: Rule) -> String {
    rule.file().unwrap_or_default().lines().flat_map(|line| [RULE_LINE, " ", line, "\n"]).collect()
}

impl Letters {
    /// What a file's `state` is read as, if we have it. An annotation past 6 is just alive or dead.
    pub fn colour(self, state: u8) -> Option<Colour> {
        match (self, state) {
            (Self::Annotations, 7..) => Some(Colour::from_state(state % 2)),
            _ => (state < 8).then_some(Colour::from_state(state)),
        }
    }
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
