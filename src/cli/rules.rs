//! `lifeplus rules`.

use super::{Answer, console};
use crate::fault::Result;
use crate::model::NAMED_RULES;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplus rules states")]
pub struct Arguments {
    /// List only rules with this text in their name, notation or description
    search: Option<String>,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let wanted = self.search.unwrap_or_default().to_lowercase();
        let lines = NAMED_RULES
            .iter()
            .map(|rule| format!("{:19} {:33} {}", rule.name, rule.notation, rule.about));
        let found: Vec<String> =
            lines.filter(|line| line.to_lowercase().contains(&wanted)).collect();
        found.iter().try_for_each(console::print)?;
        Ok(Answer::of(!found.is_empty()))
    }
}
