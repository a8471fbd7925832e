//! Every rule that has been read, so that a [`Rule`](super::Rule) can be a number that is `Copy`.
//!
//! A `Rule` may be held anywhere, so its text is never freed. Its *definition*, which is the parsed
//! rule and its compiled logic, is far larger. Only the latest definitions are cached, and any other
//! is rebuilt from the text on demand. An engine holds its own reference to the logic that it runs.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::family::Family;
use crate::model::Appearance;
use crate::model::logic::Logic;

/// How many definitions are kept.
pub const MOST_DEFINED: usize = 256;

pub struct Definition {
    pub family: Box<dyn Family>,
    pub logic: OnceLock<Arc<Logic>>,
    /// The logic under the majority law, if that differs.
    pub majority: OnceLock<Arc<Logic>>,
    pub appearance: OnceLock<Arc<Appearance>>,
}

pub struct Entry {
    pub notation: &'static str,
    /// The text of a `.rule` file, for a rule that its notation only names.
    pub file: Option<&'static str>,
    pub definition: Option<Arc<Definition>>,
}

#[derive(Default)]
pub struct Registry {
    pub entries: Vec<Entry>,
    /// Indices into `entries`, by the text of a rule's file, or else by its notation.
    pub numbers: FxHashMap<&'static str, u32>,
    /// The rules that have a definition, oldest first.
    defined: VecDeque<u32>,
}

impl Registry {
    /// Gives the rule's number, which is new only if its text is.
    pub fn add(&mut self, notation: &str, file: Option<&str>, family: Box<dyn Family>) -> u32 {
        let number = self.numbers.get(file.unwrap_or(notation)).copied().unwrap_or_else(|| {
            let keep = |text: &str| -> &'static str { Box::leak(text.into()) };
            let entry = Entry { notation: keep(notation), file: file.map(keep), definition: None };
            self.numbers.insert(entry.file.unwrap_or(entry.notation), self.entries.len() as u32);
            self.entries.push(entry);
            self.entries.len() as u32 - 1
        });
        self.define(number, family);
        number
    }

    /// Gives a rule's definition, which is made from `family` unless it has one.
    pub fn define(&mut self, number: u32, family: Box<dyn Family>) -> Arc<Definition> {
        if let Some(known) = &self.entries[number as usize].definition {
            return Arc::clone(known);
        }
        self.defined.push_back(number);
        if self.defined.len() > MOST_DEFINED
            && let Some(oldest) = self.defined.pop_front()
        {
            self.entries[oldest as usize].definition = None;
        }
        let definition = Definition {
            family,
            logic: OnceLock::new(),
            majority: OnceLock::new(),
            appearance: OnceLock::new(),
        };
        Arc::clone(self.entries[number as usize].definition.insert(definition.into()))
    }
}
