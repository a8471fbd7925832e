//! The library's messages in the words of the window.

use crate::message::{Message, Term};

/// Advice about an option that the window has no control for is left out.
pub fn worded(message: &Message) -> String {
    message.worded(|term| {
        let words = match term {
            Term::Option("size", None) => "board size",
            Term::Option("edges", Some("open")) => "open sides",
            Term::Option("edges", None) => "its sides",
            Term::Option("fit", None) => "picture size",
            Term::Option("region", None) => "selection",
            Term::Option("print", None) => "a picture with symbols",
            Term::Option("engine", Some(engine)) => return Some(format!("the {engine} engine")),
            Term::Option("rule", Some(rule)) => return Some(format!("the rule {rule}")),
            _ => return None,
        };
        Some(words.into())
    })
}
