//! The lines before an RLE file's cells: its size, position, generation and world.

use std::str::FromStr;

use super::LONGEST_SPAN;
use crate::format::text::is_blank;
use crate::format::{Document, Text};
use crate::model::{Axis, ColourLaw, Edges, Side, Size, Space, World};
use crate::{Error, Result};

/// Starts our own comment lines, which hold what Golly has no notation for.
const OUR_LINE: &str = "#CLIFEPLUS";
const GOLLY_LINE: &str = "#CXRLE";

#[derive(Default)]
pub struct Header {
    /// All but the cells.
    pub document: Document,
    /// Whether the rule is LifeHistory, in which the odd states are the live ones.
    pub history: bool,
    /// Where the cells start.
    pub body: usize,
}

pub fn read(text: &Text<'_>) -> Result<Header> {
    let mut header = Header { body: text.contents.len(), ..Header::default() };
    let (mut ours, mut has_size) = (Vec::new(), false);
    for line in text.lines() {
        if let Some(fields) = after_word(line, GOLLY_LINE) {
            header.read_position(text, fields)?;
        } else if let Some(fields) = after_word(line, OUR_LINE) {
            ours.extend(fields.split_whitespace());
        } else if let Some(rule) = line.strip_prefix("#r").filter(|rule| is_old_rule(rule)) {
            header.read_rule(text, rule.trim())?;
        } else if line.starts_with('#') {
            continue;
        } else if field(line)
            .is_some_and(|(key, _)| ["x", "y", "rule"].contains(&&*key.to_lowercase()))
        {
            has_size = true;
            if let Some(cells) = header.read_size_and_rule(text, line)? {
                header.body = text.offset_of(cells);
                break;
            }
        } else {
            header.body = text.offset_of(line);
            break;
        }
    }
    header.read_our_fields(text, &ours)?;
    if !has_size {
        check_is_rle(text, &text.contents[header.body..])?;
    }
    Ok(header)
}

/// With no header, only the cells can show that this is RLE.
fn check_is_rle(text: &Text<'_>, body: &str) -> Result<()> {
    let is_run = |c: char| c.is_ascii_alphanumeric() || ".$".contains(c) || is_blank(c);
    let first_line = body.split(['\n', '\r', '!']).next().unwrap_or_default();
    if body.is_empty() {
        let what = if text.lines().next().is_none() { "is empty" } else { "has only comments" };
        Err(Error::input(format!("{}: the file {what}", text.name)))
    } else if body.starts_with('!')
        || !first_line.chars().all(is_run)
        || !body.contains(|c: char| c.is_ascii_digit() || "$!".contains(c))
    {
        Err(text.error_in(body, "this is not an RLE pattern, which starts like `x = 3, y = 3`"))
    } else {
        Ok(())
    }
}

impl Header {
    /// `Pos=x,y Gen=g`.
    fn read_position(&mut self, text: &Text<'_>, mut rest: &str) -> Result<()> {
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
        text: &Text<'_>,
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
                _ if is_rule && !value.is_empty() => self.read_rule(text, value)?,
                _ => {}
            }
        }
        let rest = rest.trim_start_matches(is_separator);
        if rest.contains(['$', '!']) {
            return Ok(Some(rest));
        }
        expect_end(text, rest, "x = …, y = … or rule = …").map(|()| None)
    }

    fn read_rule(&mut self, text: &Text<'_>, notation: &str) -> Result<()> {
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
    fn read_our_fields(&mut self, text: &Text<'_>, fields: &[&str]) -> Result<()> {
        let (world, mut size, mut edges) = (&mut self.document.world, None, None::<Edges>);
        for part in fields {
            match part.split_once('=').map(|(key, value)| (key.to_lowercase(), value)) {
                Some((key, value)) if key == "colours" => world.law = parse(text, value)?,
                Some((key, value)) if key == "edges" => edges = Some(parse(text, value)?),
                Some((key, value)) if key == "size" => {
                    let fault =
                        || text.error_in(value, format!("`{value}` is not a size such as 64x48"));
                    size = Some(two_lengths(value, &['x', 'X']).ok_or_else(fault)?);
                }
                _ => return expect_end(text, part, "colours=…, size=… or edges=…"),
            }
        }
        if let Some(last) = fields.last() {
            world.space =
                world.space.with(size, edges).map_err(|cause| text.error_in(last, cause))?;
        }
        Ok(())
    }
}

/// Golly's `:Tw,h` or `:Pw,h`, in which 0 is an open direction and one number stands for both.
fn read_grid(suffix: &str) -> Result<Space> {
    let unsupported = || {
        Error::input(format!(
            "cannot run the grid `{suffix}`: Life+ has tori (:Tw,h) and planes (:Pw,h), \
             but no twisted, shifted or spherical grids"
        ))
    };
    let (kind, lengths) = suffix.split_at_checked(2).ok_or_else(unsupported)?;
    let closed = match kind {
        ":T" | ":t" => Side::Wrap,
        ":P" | ":p" => Side::Absorb,
        _ => return Err(unsupported()),
    };
    let square = || lengths.parse().ok().map(|side| Size::new(side, side));
    let size = two_lengths(lengths, &[',']).or_else(square).ok_or_else(unsupported)?;
    let [x, y] =
        [size.width, size.height].map(|cells| if cells == 0 { Side::Open } else { closed });
    Space::new(size, [y, x, y, x])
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

/// The suffix under which Golly runs `space` just as we do, if there is one.
fn nearest_grid(space: Space) -> String {
    let length = |axis: Axis, closed: Side| match [axis.low(), axis.high()] {
        [Side::Open, Side::Open] => Some(0),
        ends => (ends == [closed; 2]).then_some(axis.size()),
    };
    let suffixes = [('T', Side::Wrap), ('P', Side::Absorb)].map(|(letter, closed)| {
        let (width, height) = length(space.x, closed).zip(length(space.y, closed))?;
        (width + height > 0).then(|| format!(":{letter}{width},{height}"))
    });
    suffixes.into_iter().flatten().next().unwrap_or_default()
}

fn parse<T: FromStr<Err = Error>>(text: &Text<'_>, value: &str) -> Result<T> {
    value.parse().map_err(|cause| text.error_in(value, cause))
}

fn expect_end(text: &Text<'_>, rest: &str, expected: &str) -> Result<()> {
    match rest.trim_start_matches(is_separator) {
        "" => Ok(()),
        rest => Err(text.error_in(rest, format!("expected {expected}"))),
    }
}

fn two_lengths(text: &str, separators: &[char]) -> Option<Size> {
    let (width, height) = text.split_once(separators)?;
    Some(Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
}

/// `#r 23/3` gives the rule in old files, but `#r` may as well start a remark.
fn is_old_rule(rest: &str) -> bool {
    rest.contains('/') && rest.trim().chars().all(|c| c.is_ascii_digit() || "/bsBS".contains(c))
}

fn is_separator(c: char) -> bool {
    c == ',' || is_blank(c)
}

fn split_before(text: &str, stop: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(stop).unwrap_or(text.len()))
}

/// The rest of a line that starts with `word`, in any case.
fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = split_before(line, is_blank);
    first.eq_ignore_ascii_case(word).then_some(rest)
}

/// The key of a leading `key = `, and what follows that.
fn field(text: &str) -> Option<(&str, &str)> {
    let (key, rest) =
        split_before(text.trim_start_matches(is_separator), |c| !c.is_ascii_alphabetic());
    let value = rest.trim_start_matches(is_blank).strip_prefix('=')?;
    (!key.is_empty()).then_some((key, value.trim_start_matches(is_blank)))
}

/// A value that may hold commas and spaces. It ends at the next field.
fn value_with_commas(text: &str) -> (&str, &str) {
    let (before_equals, _) = split_before(text, |c| c == '=');
    let end = match before_equals.len() == text.len() {
        true => text,
        false => before_equals.trim_end_matches(is_blank).trim_end_matches(char::is_alphabetic),
    };
    text.split_at(end.trim_end_matches(is_separator).len())
}

/// As [`value_with_commas`], but cells that follow the rule on its line are no part of it.
fn rule_value(text: &str) -> (&str, &str) {
    if text.contains(['$', '!']) { split_before(text, is_blank) } else { value_with_commas(text) }
}
