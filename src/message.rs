//! Sentences for the user that each front end can word in its own way.
//!
//! An option is `--size` on the command line, `size=` in Python and a field in the window, so the
//! library never spells one out. It writes a *template*, in which square brackets hold a [`Term`]:
//!
//! | in a template | means |
//! |---|---|
//! | `[size]` | the option of that name |
//! | `[edges=open]` | the option with that value; a switch is `[trust=true]` |
//! | `[scale\|fit]` | one of these options, of those that the front end has |
//! | `[!rules]` | the command of that name |
//!
//! A template must hold none of the user's text.

use std::fmt;

use crate::words;

/// Something that a front end may offer its user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term<'a> {
    /// An option's name, and perhaps a value for it.
    Option(&'a str, Option<&'a str>),
    Command(&'a str),
}

/// Gives a front end's words for a term, or `None` if it has no such thing.
pub type Vocabulary = fn(Term<'_>) -> Option<String>;

/// The vocabulary of a Rust caller, who has every option and no commands.
pub fn library(term: Term<'_>) -> Option<String> {
    match term {
        Term::Option(name, None | Some("true")) => Some(format!("`{name}`")),
        Term::Option(name, Some(value)) => Some(format!("`{name}` = {value}")),
        Term::Command(_) => None,
    }
}

/// An error's text or a notice. It prints in the [`library`]'s vocabulary.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(String),
    /// A template that is always shown.
    Statement(String),
    /// A template that is left out if the front end lacks one of its terms.
    Advice(String),
}

impl Message {
    /// A message about options, from a template.
    pub fn about(template: impl Into<String>) -> Self {
        Self(vec![Part::Statement(template.into())])
    }

    /// Appends a template that says what to do. The template must start with its own punctuation.
    pub fn advise(mut self, template: impl Into<String>) -> Self {
        self.0.push(Part::Advice(template.into()));
        self
    }

    pub fn followed_by(mut self, rest: impl Into<Self>) -> Self {
        self.0.extend(rest.into().0);
        self
    }

    /// The text in a front end's vocabulary. Any user input in it is made safe to print.
    pub fn worded(&self, vocabulary: Vocabulary) -> String {
        let parts = self.0.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.clone()),
            Part::Statement(template) => fill(template, &|term| vocabulary(term).or(library(term))),
            Part::Advice(template) => fill(template, &vocabulary),
        });
        words::message(&parts.collect::<String>())
    }
}

fn fill(template: &str, vocabulary: &dyn Fn(Term<'_>) -> Option<String>) -> Option<String> {
    let Some((before, rest)) = template.split_once('[') else { return Some(template.into()) };
    let (terms, after) = rest.split_once(']')?;
    let terms = terms.split('|').map(|term| match (term.strip_prefix('!'), term.split_once('=')) {
        (Some(command), _) => Term::Command(command),
        (_, Some((name, value))) => Term::Option(name, Some(value)),
        _ => Term::Option(term, None),
    });
    let choices = match &terms.filter_map(vocabulary).collect::<Vec<String>>()[..] {
        [] => return None,
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    };
    Some(format!("{before}{choices}{}", fill(after, vocabulary)?))
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded(library))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_has_only_what_the_front_end_offers_and_the_users_text_stays_text() {
        let only_fit: Vocabulary =
            |term| (term == Term::Option("fit", None)).then(|| "size".into());
        let message = Message::from("[scale].png is too large")
            .advise("; lower [scale|fit|region]")
            .advise(", or add [trust=true]");
        assert_eq!(message.worded(only_fit), "[scale].png is too large; lower size");
        assert_eq!(
            message.to_string(),
            "[scale].png is too large; lower `scale`, `fit` or `region`, or add `trust`"
        );
    }
}
