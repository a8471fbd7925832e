//! The rule that a file names, and how that rule affects the reading of the cells.

use super::{Header, RULE_LINE};
use crate::fault::{Fault, Result};
use crate::format::grid::read_grid;
use crate::format::{Notes, Text, rules};
use crate::model::{Colour, ColourLaw, Rule, Space, State};

/// What the capital letters among the cells stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Letters {
    /// The colours, or the states of a rule, up to this one.
    States(u8),
    /// The states of a `History` or a `Super` rule, of which the odd ones are alive. Any past this one are just alive or dead.
    Annotations(u8),
    Alive,
}

impl Letters {
    pub const COLOURS: Self = Self::States(7);

    /// The highest state that a file may give.
    pub fn highest(self) -> u8 {
        match self {
            Self::States(highest) => highest,
            Self::Annotations(_) => Rule::LAST_ANNOTATION.0,
            Self::Alive => u8::MAX,
        }
    }

    /// What a file's `state` becomes. If it is out of range, the error is words that follow its name.
    pub fn state(self, state: u32) -> Result<State, String> {
        match (self, u8::try_from(state).ok().filter(|&state| state <= self.highest())) {
            (Self::COLOURS, None) => {
                Err("is beyond the seven colours, `A` to `G` or 1 to 7".into())
            }
            (_, None) => Err(format!("is beyond the last state, which is {}", self.highest())),
            (Self::Annotations(kept), Some(state)) if state > kept => Ok(State(state % 2)),
            (_, Some(state)) => Ok(State(state)),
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
            Letters::Annotations(self.highest_annotation().max(Rule::WALL.0))
        } else if self.reading.rule.is_none()
            && (self.document.refusal.is_some() || self.rule().file().is_some())
        {
            // An `@RULE` after the cells may yet give the rule.
            Letters::States(u8::MAX)
        } else {
            Letters::States((self.rule().states().max(8) - 1) as u8)
        }
    }

    /// The highest state of an annotated file that the rule keeps.
    fn highest_annotation(&self) -> u8 {
        if self.keeps_annotations() { (self.rule().states() - 1) as u8 } else { 1 }
    }

    /// The colour for a plain live cell. If annotations are to be dropped, this is state 1 until they are.
    pub fn colour(&self) -> State {
        if self.is_annotated && !self.keeps_annotations() { State(1) } else { self.final_colour() }
    }

    fn final_colour(&self) -> State {
        let usual = if self.is_immigration {
            Colour::RED.into()
        } else {
            self.rule().layout().plain_cell()
        };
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
            true => rules::find_with(rule, self.archive.as_deref(), self.reading.folder),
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
        self.has_more_annotations = self.is_annotated && rule.without_history().is_none();
    }

    /// Converts a two-state hexagonal `MAP`, which Life+ files without `map=golly` have in the Generations order.
    pub(super) fn migrate_map(&mut self, name: &str) {
        let document = &mut self.document;
        let Some(meant) = document.world.rule.in_generations_order() else { return };
        let has_colours =
            self.states_generation && document.highest_state > 0 && !self.is_annotated;
        let is_checkpoint = document.notes.comments.contains(Notes::CHECKPOINT);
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

    /// Keeps the annotations if the cells are to run under an annotated rule, and otherwise drops them.
    pub(super) fn resolve_annotations(&mut self, name: &str) -> Result<()> {
        let rule = self.rule();
        let colour = self.final_colour();
        let is_kept = self.keeps_annotations();
        let is_asked_to_drop = !is_kept && self.reading.rule.is_some();
        let highest_kept = self.highest_annotation();
        let document = &mut self.document;
        let loses_states = document.highest_state > highest_kept && !is_asked_to_drop;
        if loses_states && document.has_wall() {
            return Err(Fault::input(match is_kept {
                true => format!(
                    "it has a wall (state 6) and also states past 6, which {rule} does not have"
                ),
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
