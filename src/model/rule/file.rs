//! Golly's `.rule` files: a name, then a `@TABLE` or a `@TREE`, and perhaps `@COLORS`, `@NAMES` and `@ICONS`.

use super::family::{Family, Surroundings};
use super::listing::{Line, Listing, Read};
use super::table::Table;
use super::tree::Tree;
use super::{Neighbourhood, decoration};
use crate::model::Appearance;
use crate::model::logic::{Logic, Lookup};

const LONGEST_NAME: usize = 100;

/// A rule that was read from a `.rule` file.
struct FileRule {
    listing: Box<dyn Listing>,
    lookup: Lookup,
    appearance: Appearance,
}

/// The parts of a file that Life+ uses.
pub struct RuleFile<'a> {
    pub name: &'a str,
    /// The used parts as a file again, so that files which differ only in comments have equal text.
    pub text: String,
    body: Vec<Line<'a>>,
    colours: Vec<Line<'a>>,
    names: Vec<Line<'a>>,
    icons: Vec<Line<'a>>,
}

/// Whether `name` is a valid name for a `.rule` file. A valid name cannot reach another folder.
pub fn is_file_name(name: &str) -> bool {
    let is_usual = |c: char| c.is_alphanumeric() || "-_+.".contains(c);
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_usual) && !name.starts_with('.')
}

/// A file's [`RuleFile::text`] without its names and icons.
pub fn undecorated(text: &str) -> &str {
    let is_decoration = |line: &str| {
        ["@NAMES", "@ICONS"].iter().any(|mark| line.to_ascii_uppercase().starts_with(mark))
    };
    let kept = text.split_inclusive('\n').take_while(|line| !is_decoration(line));
    &text[..kept.map(str::len).sum()]
}

/// The lines that are not blank once comments are removed, each with its number.
pub fn uncommented<'a>(
    first_line: usize,
    lines: impl Iterator<Item = &'a str>,
) -> Vec<(usize, String)> {
    let code = |line: &str| -> String {
        // In the quoted lines of an icon, `#` starts a colour or stands for a pixel.
        let quoted = line.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let code = match quoted {
            Some((text, _)) => &format!("\"{text}\""),
            None => line.split('#').next().unwrap_or_default(),
        };
        code.replace(char::is_control, " ").trim().into()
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
        let [colours, names, icons] =
            ["@COLORS", "@NAMES", "@ICONS"].map(|mark| section(&[mark]).unwrap_or_default());
        let kept = [&body, &colours, &names, &icons]
            .into_iter()
            .flatten()
            .flat_map(|&(_, line)| [line, "\n"]);
        let text = format!("@RULE {name}\n{}", kept.collect::<String>());
        Ok(Self { name, text, body, colours, names, icons })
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
        let lookup = listing.lookup().map_err(|reason| (number, reason))?;
        let appearance =
            decoration::read(listing.states(), &self.colours, &self.names, &self.icons)?;
        Ok(Box::new(FileRule { listing, lookup, appearance }))
    }
}

impl Family for FileRule {
    fn states(&self) -> u16 {
        self.listing.states()
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.listing.neighbourhood()
    }

    fn next(&self, around: &Surroundings) -> u8 {
        self.listing.next(around.states)
    }

    fn compile(&self) -> Logic {
        self.lookup.clone().compile()
    }

    fn is_isotropic(&self) -> bool {
        false
    }

    fn appearance(&self) -> Appearance {
        self.appearance.clone()
    }
}
