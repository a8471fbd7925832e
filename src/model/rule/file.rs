//! Golly's `.rule` files: a name, then a `@TABLE` or a `@TREE`, and perhaps `@COLORS`.

use super::table::Table;
use super::tree::Tree;
use super::{Family, Neighbourhood, Parsed, REGISTRY, Rule, Surroundings};
use crate::model::Palette;
use crate::model::logic::{Diagram, Logic};
use crate::{Error, Result};

const LONGEST_NAME: usize = 100;

/// A line's number, and its text with no comment.
pub type Line<'a> = (usize, &'a str);

/// The number of the line that is wrong, and why.
pub type Read<T> = std::result::Result<T, (usize, String)>;

/// A rule as one of the two sections gives it.
pub trait Listing: Send + Sync {
    fn states(&self) -> u8;

    fn neighbourhood(&self) -> Neighbourhood;

    fn next(&self, states: [u8; 9]) -> u8;

    /// It fails if that would take too long.
    fn diagram(&self) -> Parsed<Diagram>;

    fn is_isotropic(&self) -> bool {
        false
    }
}

struct Listed {
    listing: Box<dyn Listing>,
    diagram: Diagram,
    palette: Option<Palette>,
}

impl Rule {
    /// Errors start with the file's `name` and the line.
    pub(crate) fn from_file<'a>(name: &str, lines: impl Iterator<Item = &'a str>) -> Result<Self> {
        Self::from_part_of_file(name, 1, lines)
    }

    /// As [`Self::from_file`], for `lines` of which the first has the number `first_line`.
    pub(crate) fn from_part_of_file<'a>(
        name: &str,
        first_line: usize,
        lines: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let uncommented =
            |line: &str| line.split('#').next().unwrap_or_default().replace(char::is_control, " ");
        let lines: Vec<String> = lines.map(uncommented).collect();
        let lines: Vec<Line<'_>> = (first_line..)
            .zip(lines.iter().map(|line| line.trim()))
            .filter(|(_, line)| !line.is_empty())
            .collect();
        read(&lines).map_err(|(line, reason)| Error::input(format!("{name}:{line}: {reason}")))
    }

    /// Whether this could be the name of a `.rule` file, which then has no folder in it.
    pub(crate) fn is_file_name(name: &str) -> bool {
        let is_usual = |c: char| c.is_alphanumeric() || "-_+.".contains(c);
        (1..=LONGEST_NAME).contains(&name.len())
            && name.chars().all(is_usual)
            && !name.starts_with('.')
    }
}

fn read(lines: &[Line<'_>]) -> Read<Rule> {
    let sections: Vec<&[Line<'_>]> =
        lines.chunk_by(|_, (_, line)| !line.starts_with('@')).collect();
    let section = |marks: &[&str]| {
        let is_marked = |word: &str| marks.iter().any(|mark| mark.eq_ignore_ascii_case(word));
        sections
            .iter()
            .copied()
            .find(|lines| lines[0].1.split_whitespace().next().is_some_and(is_marked))
    };
    let first = lines.first().map_or(1, |(number, _)| *number);
    let (number, title) = section(&["@RULE"])
        .ok_or((first, "a rule file starts with `@RULE` and its name".into()))?[0];
    let name = title.split_whitespace().nth(1).filter(|name| Rule::is_file_name(name));
    let name =
        name.ok_or((number, "`@RULE` needs a name, of letters, digits, `-` and `_`".into()))?;
    let body = section(&["@TABLE", "@TREE"])
        .ok_or((number, format!("{name} has no `@TABLE` or `@TREE`")))?;
    let colours = section(&["@COLORS"]).unwrap_or_default();

    let kept = body.iter().chain(colours).flat_map(|&(_, line)| [line, "\n"]);
    let text = format!("@RULE {name}\n{}", kept.collect::<String>());
    if let Some(&known) = REGISTRY.read().by_text.get(&*text) {
        return Ok(known);
    }
    let (number, mark) = body[0];
    let listing: Box<dyn Listing> = match mark.to_ascii_uppercase().starts_with("@TABLE") {
        true => Box::new(Table::read(number, &body[1..])?),
        false => Box::new(Tree::read(number, &body[1..])?),
    };
    if listing.next([0; 9]) != 0 {
        return Err((number, "under this rule all of empty space would come alive".into()));
    }
    let diagram = listing.diagram().map_err(|reason| (number, reason))?;
    let palette = colours.get(1..).map(|lines| palette(lines, listing.states()));
    Ok(REGISTRY.write().add(
        name.into(),
        Some(text),
        Box::new(Listed { listing, diagram, palette }),
    ))
}

/// A line is a state and its colour, or the two ends of a gradient. As in Golly, any other is a remark.
fn palette(lines: &[Line<'_>], states: u8) -> Palette {
    let mut colours = Palette::gradient([0xff0000, 0xffff00], states);
    let packed = |levels: &[u8]| u32::from_be_bytes([0, levels[0], levels[1], levels[2]]);
    for (_, line) in lines {
        let numbers: Vec<u8> =
            line.split_whitespace().map_while(|word| word.parse::<u8>().ok()).collect();
        match numbers[..] {
            [_, _, _, _, _, _] => {
                let gradient = Palette::gradient([packed(&numbers), packed(&numbers[3..])], states);
                colours[1..].copy_from_slice(&gradient[1..]);
            }
            [state, _, _, _, ..] if state < states => {
                colours[usize::from(state)] = packed(&numbers[1..])
            }
            _ => {}
        }
    }
    Palette::of_states(&colours)
}

impl Family for Listed {
    fn states(&self) -> u8 {
        self.listing.states()
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.listing.neighbourhood()
    }

    fn next(&self, around: &Surroundings) -> u8 {
        self.listing.next(around.states)
    }

    fn compile(&self) -> Logic {
        self.diagram.compile(self.states())
    }

    fn is_isotropic(&self) -> bool {
        self.listing.is_isotropic()
    }

    fn palette(&self) -> Option<Palette> {
        self.palette
    }
}
