//! Golly's `.rule` files: a name, then a `@TABLE` or a `@TREE`, and perhaps `@COLORS`.

use super::Neighbourhood;
use super::family::{Family, Surroundings};
use super::listing::{Line, Listing, Read};
use super::table::Table;
use super::tree::Tree;
use crate::model::Palette;
use crate::model::logic::{Diagram, Logic};

const LONGEST_NAME: usize = 100;

/// A rule that was read from a `.rule` file.
struct FileRule {
    listing: Box<dyn Listing>,
    diagram: Diagram,
    palette: Option<Palette>,
}

/// The parts of a file that Life+ uses.
pub struct RuleFile<'a> {
    pub name: &'a str,
    /// The used parts as a file again, so that files which differ only in comments have equal text.
    pub text: String,
    body: Vec<Line<'a>>,
    colours: Vec<Line<'a>>,
}

/// Whether `name` is a valid name for a `.rule` file. A valid name cannot reach another folder.
pub fn is_file_name(name: &str) -> bool {
    let is_usual = |c: char| c.is_alphanumeric() || "-_+.".contains(c);
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_usual) && !name.starts_with('.')
}

/// The lines that are not blank once comments are removed, each with its number.
pub fn uncommented<'a>(
    first_line: usize,
    lines: impl Iterator<Item = &'a str>,
) -> Vec<(usize, String)> {
    let code = |line: &str| -> String {
        line.split('#').next().unwrap_or_default().replace(char::is_control, " ").trim().into()
    };
    (first_line..).zip(lines.map(code)).filter(|(_, line)| !line.is_empty()).collect()
}

impl<'a> RuleFile<'a> {
    pub fn of(lines: &'a [(usize, String)]) -> Read<Self> {
        let section = |marks: &[&str]| -> Option<Vec<Line<'a>>> {
            let is_marked = |word: &str| marks.iter().any(|mark| mark.eq_ignore_ascii_case(word));
            let mut sections = lines.chunk_by(|_, (_, line)| !line.starts_with('@'));
            let found = sections
                .find(|lines| lines[0].1.split_whitespace().next().is_some_and(is_marked))?;
            Some(found.iter().map(|(number, line)| (*number, line.as_str())).collect())
        };
        let first = lines.first().map_or(1, |(number, _)| *number);
        let (number, title) = section(&["@RULE"])
            .ok_or((first, "a rule file starts with `@RULE` and its name".into()))?[0];
        let name = title.split_whitespace().nth(1).filter(|name| is_file_name(name));
        let name =
            name.ok_or((number, "`@RULE` needs a name, of letters, digits, `-` and `_`".into()))?;
        let body = section(&["@TABLE", "@TREE"])
            .ok_or((number, format!("{name} has no `@TABLE` or `@TREE`")))?;
        let colours = section(&["@COLORS"]).unwrap_or_default();
        let kept = body.iter().chain(&colours).flat_map(|&(_, line)| [line, "\n"]);
        let text = format!("@RULE {name}\n{}", kept.collect::<String>());
        Ok(Self { name, text, body, colours })
    }

    pub fn family(&self) -> Read<Box<dyn Family>> {
        let (number, mark) = self.body[0];
        let listing: Box<dyn Listing> = match mark.to_ascii_uppercase().starts_with("@TABLE") {
            true => Box::new(Table::read(number, &self.body[1..])?),
            false => Box::new(Tree::read(number, &self.body[1..])?),
        };
        if listing.next([0; 9]) != 0 {
            return Err((number, "under this rule all of empty space would come alive".into()));
        }
        let diagram = listing.diagram().map_err(|reason| (number, reason))?;
        let palette = self.colours.get(1..).map(|lines| palette(lines, listing.states()));
        Ok(Box::new(FileRule { listing, diagram, palette }))
    }
}

/// Reads `@COLORS`. A line is a state and its colour, or the ends of a gradient. Golly skips others.
fn palette(lines: &[Line<'_>], states: u8) -> Palette {
    let mut colours = Palette::gradient([0xff0000, 0xffff00], states);
    let packed = |levels: &[u8]| u32::from_be_bytes([0, levels[0], levels[1], levels[2]]);
    for (_, line) in lines {
        let numbers: Vec<u8> =
            line.split_whitespace().map_while(|word| word.parse().ok()).collect();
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

impl Family for FileRule {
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
        false
    }

    fn palette(&self) -> Option<Palette> {
        self.palette
    }
}
