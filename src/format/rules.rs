//! Finds the rule that some text stands for: a notation, a name, or one of Golly's `.rule` files.

use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::text::is_blank;
use super::{Input, Text, TextStream};
use crate::fault::Result;
use crate::model::{ColourLaw, Rule, is_rule_file_name};

pub const LONGEST_FILE: usize = 1 << 23;

/// The environment variable that lists folders of `.rule` files, in the form of `PATH`.
const FOLDERS: &str = "LIFEPLUS_RULES";

/// Where Golly is installed, on systems that have it. Its `Patterns` and `Rules` are in these folders.
pub const GOLLY: [&str; 3] = ["/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly"];

/// A rule, with the colour law that its name implies.
pub type Found = (Rule, Option<ColourLaw>);

/// Finds a rule that the user has typed, which may be a path.
pub fn typed(text: &str, beside: Option<&Path>) -> Result<Found> {
    match built_in(text) {
        Err(_) if is_path(text) => {
            Ok((read(TextStream::new(Input::open(Path::new(text), false)?))?, None))
        }
        _ => find(text, beside),
    }
}

/// Whether [`typed`] would look for a file if `text` were not a built-in rule.
pub fn may_be_found(text: &str) -> bool {
    is_path(text) || is_rule_file_name(text)
}

fn is_path(text: &str) -> bool {
    text.to_ascii_lowercase().ends_with(".rule")
        || Path::new(text).is_file() && !is_rule_file_name(text)
}

pub fn built_in(text: &str) -> Result<Found> {
    match text.trim().eq_ignore_ascii_case("immigration") {
        true => Ok((Rule::CONWAY, Some(ColourLaw::Majority))),
        false => Ok((Rule::read(text)?, None)),
    }
}

/// Finds a rule that a file names, which cannot be a path. A `.rule` file is looked for in the folder `beside`,
/// in the folders of [`FOLDERS`], among the rules already read, and in Golly's folders.
pub fn find(text: &str, beside: Option<&Path>) -> Result<Found> {
    let name = text.trim();
    let refusal = match built_in(name) {
        Err(refusal) if is_rule_file_name(name) => refusal,
        outcome => return outcome,
    };
    let listed: Vec<PathBuf> =
        std::env::var_os(FOLDERS).iter().flat_map(std::env::split_paths).collect();
    let found = read_from(beside.map(PathBuf::from).into_iter().chain(listed), name)
        .or_else(|| Rule::already_read(name).map(Ok))
        .or_else(|| read_from(gollys_folders(), name));
    let missing = || {
        let advice = match crate::host::IS_PAGE {
            true => format!("If it has a file, open {name}.rule first"),
            false => format!(
                "There is no {name}.rule beside the pattern, in the folders of {FOLDERS}, or among Golly's rules"
            ),
        };
        refusal.followed_by(format!(". {advice}"))
    };
    Ok((found.ok_or_else(missing)??, None))
}

/// As [`find`], for a pattern that may be in a zip. A rule file in the zip wins over any other.
pub(super) fn find_with(
    text: &str,
    archive: Option<&Archive>,
    beside: Option<&Path>,
) -> Result<Found> {
    match archive.filter(|_| built_in(text).is_err()).and_then(|archive| archive.rule(text.trim()))
    {
        Some(file) => Ok((read(TextStream::new(file?))?, None)),
        None => find(text, beside),
    }
}

/// Reads the rule of this name from the first of the `folders` that has it.
fn read_from(folders: impl Iterator<Item = PathBuf>, name: &str) -> Option<Result<Rule>> {
    let mut files = folders.map(|folder| folder.join(format!("{name}.rule")));
    let file = files.find(|file| file.is_file())?;
    Some(Input::open(&file, false).and_then(|input| read(TextStream::new(input))))
}

/// The folder of the rules that the user has added to Golly, then the folders of Golly's own.
fn gollys_folders() -> impl Iterator<Item = PathBuf> {
    let users = match cfg!(any(windows, target_os = "macos")) {
        true => dirs::data_dir().map(|folder| folder.join("Golly")),
        false => dirs::home_dir().map(|folder| folder.join(".golly")),
    };
    users.into_iter().chain(GOLLY.map(PathBuf::from)).map(|folder| folder.join("Rules"))
}

/// Whether a trimmed line is the first of a rule's text.
pub fn starts_rule(line: &str) -> bool {
    line.split(is_blank).next().is_some_and(|mark| mark.eq_ignore_ascii_case("@RULE"))
}

pub fn is_rule_file(text: &Text) -> bool {
    text.lines().find(|line| !line.starts_with('#')).is_some_and(starts_rule)
}

pub fn read(mut stream: TextStream<'_>) -> Result<Rule> {
    parse(stream.rest(LONGEST_FILE)?)
}

/// `text` is a `.rule` file, or the end of a file that holds one.
pub fn parse(text: Text) -> Result<Rule> {
    let text = text.with_plain_blanks();
    Rule::from_file(&text.name, text.line_at(0), text.all_lines())
}
