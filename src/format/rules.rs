//! Finds the rule that some text stands for: a notation, a name, or one of Golly's `.rule` files.

use std::path::{Path, PathBuf};

use super::{Input, Text, TextStream};
use crate::model::{ColourLaw, Rule};
use crate::{Error, Result};

pub const LONGEST_FILE: usize = 1 << 23;

/// Lists folders of `.rule` files, as `PATH` lists those of programs.
const FOLDERS: &str = "LIFEPLUS_RULES";

/// A rule, with the colour law that its name implies.
pub type Found = (Rule, Option<ColourLaw>);

/// For text that the user has typed, which may be a path.
pub fn typed(text: &str, beside: Option<&Path>) -> Result<Found> {
    match built_in(text) {
        Err(_) if is_path(text) => {
            Ok((read(TextStream::new(Input::open(Path::new(text), false)?))?, None))
        }
        _ => find(text, beside),
    }
}

/// Whether [`typed`] might make more of some text than a notation.
pub fn may_be_found(text: &str) -> bool {
    is_path(text) || Rule::is_file_name(text)
}

fn is_path(text: &str) -> bool {
    text.to_ascii_lowercase().ends_with(".rule")
        || Path::new(text).is_file() && !Rule::is_file_name(text)
}

pub fn built_in(text: &str) -> Result<Found> {
    match text.trim().eq_ignore_ascii_case("immigration") {
        true => Ok((Rule::CONWAY, Some(ColourLaw::Majority))),
        false => Ok((text.parse()?, None)),
    }
}

/// For a name in a file, which can lead only to a file in the folder `beside` that, or in one that
/// the user has listed. Failing those, a `.rule` file that has been opened before will do.
pub fn find(text: &str, beside: Option<&Path>) -> Result<Found> {
    let name = text.trim();
    let refusal = match built_in(name) {
        Err(refusal) if Rule::is_file_name(name) => refusal,
        settled => return settled,
    };
    let listed: Vec<PathBuf> =
        std::env::var_os(FOLDERS).iter().flat_map(std::env::split_paths).collect();
    let folders = beside.into_iter().chain(listed.iter().map(PathBuf::as_path));
    match folders.map(|folder| folder.join(format!("{name}.rule"))).find(|file| file.is_file()) {
        Some(file) => Ok((read(TextStream::new(Input::open(&file, false)?))?, None)),
        None => Rule::already_read(name).map(|rule| (rule, None)).ok_or_else(|| {
            let advice = match crate::host::IS_PAGE {
                true => format!("If it has a file, open {name}.rule first"),
                false => format!(
                    "There is no {name}.rule beside the pattern, or in the folders of {FOLDERS}"
                ),
            };
            Error::input(format!("{refusal}. {advice}"))
        }),
    }
}

pub fn is_rule_file(text: &Text) -> bool {
    let first = text.lines().find(|line| !line.starts_with('#'));
    first.and_then(|line| line.get(..5)).is_some_and(|mark| mark.eq_ignore_ascii_case("@RULE"))
}

pub fn read(stream: TextStream<'_>) -> Result<Rule> {
    let text = stream.rest(LONGEST_FILE)?.with_plain_blanks();
    Rule::from_file(&text.name, text.all_lines())
}
