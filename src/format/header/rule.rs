//! The rule that a file names, and how that rule affects the reading of the cells.

use super::{Header, RULE_LINE};
use crate::fault::{Fault, Result};
use crate::format::grid::read_grid;
use crate::format::{Text, rules};
use crate::model::{Colour, ColourLaw, Rule, Space};

/// What the capital letters among the cells stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Letters {
    /// `A` to `G` are the colours, or the states of a rule.
    Colours,
    /// The states of a `History` or a `Super` rule, of which the odd ones are alive.
    Annotations,
    Alive,
}

impl Letters {
    /// The colour for a file's `state`, unless it is out of range. An annotation past 6 is just alive or dead.
    pub fn colour(self, state: u8) -> Option<Colour> {
        match (self, state) {
            (Self::Annotations, 7..) => Some(Colour::from_state(state % 2)),
            _ => (state < 8).then(|| Colour::from_state(state)),
        }
    }
}

impl Header<'_> {
    /// The rule that the cells are to run under.
    pub fn rule(&self) -> Rule {
        self.reading.rule.unwrap_or(self.document.world.rule)
    }

    fn keeps_annotations(&self) -> bool {
        self.rule().without_history().is_some()
    }

    pub fn letters(&self) -> Letters {
        if self.is_annotated || self.keeps_annotations() {
            Letters::Annotations
        } else {
            Letters::Colours
        }
    }

    /// The colour for a plain live cell. If annotations are to be dropped, this is state 1 until they are.
    pub fn colour(&self) -> Colour {
        if self.is_annotated && !self.keeps_annotations() {
            Colour::RED
        } else {
            self.final_colour()
        }
    }

    fn final_colour(&self) -> Colour {
        let usual =
            if self.is_immigration { Colour::RED } else { self.rule().layout().plain_cell() };
        self.reading.colour.unwrap_or(usual)
    }

    /// Prefers an error about the rule, if any, since an unsupported rule is the likely cause of `fault`.
    pub fn explain_by_rule(&self, fault: Fault) -> Fault {
        self.document.refusal.clone().unwrap_or(fault)
    }

    /// Reads a rule and any grid after it, replacing all that an earlier rule implied.
    pub fn read_rule(&mut self, text: &Text, notation: &str) -> Result<()> {
        let (rule, grid) = split_grid(notation);
        self.document.world.space = match grid {
            "" => Space::INFINITE,
            _ => read_grid(grid).map_err(|cause| text.error_in(grid, cause))?,
        };
        let found = match self.rule_file.is_empty() {
            true => rules::find(rule, self.reading.folder),
            false => Rule::from_file(RULE_LINE, 1, self.rule_file.lines()).map(|rule| (rule, None)),
        };
        self.set_rule(rule, found.map_err(|cause| text.error_in(rule, cause)));
        Ok(())
    }

    /// Reads the `@RULE` text after an RLE's cells, which overrides any other rule of its name.
    pub fn read_rule_text(&mut self, text: Text) {
        let place = text.excerpt(text.lines().next().unwrap_or(&text.contents));
        let stated = self.stated_rule.as_deref().filter(|_| self.document.refusal.is_none());
        let found = rules::parse(text).and_then(|rule| match stated.map(split_grid) {
            Some((name, _)) if !name.trim().eq_ignore_ascii_case(&rule.to_string()) => {
                let message =
                    format!("the rule is ambiguous: the header names {name}, but this is {rule}");
                Err(place.error_at(0, message))
            }
            _ => Ok((rule, None)),
        });
        self.set_rule("", found);
    }

    fn set_rule(&mut self, name: &str, found: Result<rules::Found>) {
        self.document.refusal = found.as_ref().err().cloned();
        let Ok((rule, law)) = found else { return };
        let world = &mut self.document.world;
        let stated_law = if self.is_immigration { ColourLaw::default() } else { world.law };
        (world.rule, world.law) = (rule, law.unwrap_or(stated_law));
        self.is_immigration = law.is_some();
        // Life+ writes a rule in one way only, never with `/2`, so any other spelling needs no conversion.
        self.has_gollys_map |= name != rule.to_string();
        self.is_annotated = Rule::annotated_by(name).is_some() && rule.file().is_none();
        self.has_more_annotations = self.is_annotated && !rule.keeps_annotations_of(name);
    }

    /// Converts a two-state hexagonal `MAP`, which Life+ files without `map=golly` have in the Generations order.
    pub(super) fn migrate_map(&mut self, name: &str) {
        let document = &mut self.document;
        let Some(meant) = document.world.rule.in_generations_order() else { return };
        let has_colours =
            self.states_generation && document.highest_state > 0 && !self.is_annotated;
        let is_checkpoint = document.notes.comments.contains("Checkpoint of run");
        if (self.is_ours || has_colours || is_checkpoint)
            && !self.has_gollys_map
            && meant != document.world.rule
        {
            document.world.rule = meant;
            document.notices.push(format!(
                "{name} was saved by an earlier Life+, and runs as it did; Golly writes its rule as {meant}"
            ).into());
        }
    }

    /// Keeps the annotations if the cells are to run under a `History` rule, and otherwise drops them.
    pub(super) fn resolve_annotations(&mut self, name: &str) -> Result<()> {
        let rule = self.rule();
        let colour = self.final_colour();
        let is_kept = self.keeps_annotations();
        let is_asked_to_drop = !is_kept && self.reading.rule.is_some();
        let document = &mut self.document;
        let highest_kept = if is_kept { Rule::WALL.0 } else { 1 };
        let loses_states = document.highest_state > highest_kept && !is_asked_to_drop;
        if loses_states && document.has_wall() {
            return Err(Fault::input(match is_kept {
                true => "it has a wall (state 6) and also states past 6; a pattern with walls runs as a History rule, which has only 7 states".into(),
                false => format!("it has a wall (state 6), which cannot be run with {rule}"),
            }));
        }
        if loses_states {
            document.notices.push(format!("{name}: it runs under {rule}, so its states past {highest_kept} are only alive or dead").into());
        }
        document.lacks_annotations =
            loses_states || (self.has_more_annotations && !is_asked_to_drop);
        document.is_annotated = true;
        if is_kept { Ok(()) } else { document.drop_annotations(name, colour) }
    }
}

/// Splits a rule from any grid after it. A colon before a digit is part of the rule, as in `D:1//0-6`.
fn split_grid(notation: &str) -> (&str, &str) {
    let colon =
        notation.rfind(':').filter(|&at| notation[at + 1..].starts_with(char::is_alphabetic));
    notation.split_at(colon.unwrap_or(notation.len()))
}

/// Whether some text is a rule that needs no file, with or without a grid.
pub fn is_notation(text: &str) -> bool {
    let (rule, grid) = split_grid(text);
    rules::built_in(rule).is_ok() && (grid.is_empty() || read_grid(grid).is_ok())
}
