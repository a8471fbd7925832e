//! `lifeplus figures`.

use super::{Answer, console};
use crate::fault::Result;
use crate::source::figures::{FIGURES, Family};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  lifeplus figures gosper")]
pub struct Arguments {
    /// List only patterns with this text in their name, discoverer or description
    search: Option<String>,
}

impl Arguments {
    pub fn execute(self) -> Result<Answer> {
        let wanted = self.search.unwrap_or_default().to_lowercase();
        let mut found = false;
        for family in Family::ALL {
            let mut heading = Some(family.name());
            for figure in FIGURES.iter().filter(|figure| figure.family == family) {
                let notes = figure.read()?.notes;
                let [about, author] = [notes.comments, notes.author.unwrap_or_default()];
                let line = format!("  {:18} {} ({author})", figure.name, about.trim());
                if format!("{} {line}", family.name()).to_lowercase().contains(&wanted) {
                    heading.take().map(console::print).transpose()?;
                    console::print(line)?;
                    found = true;
                }
            }
        }
        Ok(Answer::of(found))
    }
}
