//! The options of a source and of an output. Each is declared once, as a flag of the command line,
//! and the library takes it by the same name.

mod look;
mod output;
mod suggestions;
mod world;

use std::error::Error as _;

use clap::{Args, Command};

pub use self::look::LookOptions;
pub use self::output::OutputOptions;
pub use self::suggestions::Suggesting;
pub use self::world::{Either, LawOptions, WorldOptions};
use crate::{Error, Result, words};

/// Options and their values, in the order in which they were given.
#[derive(Clone, Debug, Default)]
pub struct Named(Vec<(String, String)>);

impl Named {
    /// In a name, `_` may stand for `-`.
    pub fn add(&mut self, name: &str, value: String) {
        self.0.push((name.trim_start_matches('-').replace('_', "-"), value));
    }

    /// Takes out those that are options of `T`.
    #[cfg(feature = "python")]
    pub fn take<T: Args>(&mut self) -> Self {
        let command = command::<T>();
        Self(self.0.extract_if(.., |(name, _)| find(&command, name).is_some()).collect())
    }

    /// A later value replaces an earlier, unless the option can be repeated.
    pub fn parse<T: Args>(&self) -> Result<T> {
        let command = command::<T>();
        let mut arguments: Vec<String> = Vec::new();
        for (name, value) in &self.0 {
            let option = find(&command, name).ok_or_else(|| unknown(&command, name))?;
            let flag = format!("--{name}");
            match (option.get_action().takes_values(), &*value.to_lowercase()) {
                (true, _) => arguments.push(format!("{flag}={value}")),
                (false, "true") => arguments.push(flag),
                (false, "false") => arguments.retain(|earlier| *earlier != flag),
                _ => {
                    return Err(Error::input(format!(
                        "{name} is true or false, and not `{value}`"
                    )));
                }
            }
        }
        let matches = command.try_get_matches_from(arguments);
        matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(refusal)
    }
}

fn command<T: Args>() -> Command {
    T::augment_args(Command::new("lifeplus"))
        .no_binary_name(true)
        .disable_help_flag(true)
        .args_override_self(true)
}

fn find<'a>(command: &'a Command, name: &str) -> Option<&'a clap::Arg> {
    command.get_arguments().find(|option| option.get_long() == Some(name))
}

fn unknown(command: &Command, name: &str) -> Error {
    let names: Vec<&str> = command.get_arguments().filter_map(clap::Arg::get_long).collect();
    Error::input(format!("`{name}` is not an option here; choose from {}", names.join(", ")))
}

/// What clap would print, less its usage.
fn refusal(error: clap::Error) -> Error {
    let option = error.get(clap::error::ContextKind::InvalidArg).map(ToString::to_string);
    if let Some((option, cause)) = option.zip(error.source()) {
        let flag = option.split(' ').next().unwrap_or_default();
        return Error::input(format!("{flag}: {cause}"));
    }
    let said = error.to_string();
    let first = said.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    Error::input(words::printable(&first.split_whitespace().collect::<Vec<&str>>().join(" ")))
}
