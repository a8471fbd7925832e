//! The library's options as flags, and its messages in the words of the command line.

use std::ffi::OsString;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use super::suggestions::Suggesting;
use crate::fault::Fault;
use crate::message::Term;
use crate::options::{Options, Spec};

/// The first `COUNT` options of `T`, set from their flags.
#[derive(Clone, Default)]
pub struct Flags<T, const COUNT: usize = { usize::MAX }>(pub T);

pub fn vocabulary(term: Term<'_>) -> Option<String> {
    let flag = |name: &str| match name {
        "generations" | "output" => format!("-{}", &name[..1]),
        _ => format!("--{name}"),
    };
    Some(match term {
        Term::Option(name, None | Some("true")) => flag(name),
        Term::Option(name, Some(value)) => format!("{} {value}", flag(name)),
        Term::Command("stop") => "Ctrl-C".into(),
        Term::Command(command) => format!("`lifeplus {command}`"),
    })
}

/// Each value is first set on a default `T`, so that clap reports a bad one with its flag.
fn flag<T: Options>(spec: &'static Spec<T>) -> Arg {
    let flag =
        Arg::new(spec.name).long(spec.name).help(spec.help.trim()).help_heading(spec.heading);
    let Some(placeholder) = spec.placeholder else { return flag.action(ArgAction::SetTrue) };
    let set = spec.set;
    let tried = OsStringValueParser::new().try_map(move |text: OsString| {
        set(&mut T::default(), &text).map(|()| text).map_err(|fault| fault.into_error(vocabulary))
    });
    flag.value_name(placeholder)
        .action(if spec.help.ends_with("repeatable") { ArgAction::Append } else { ArgAction::Set })
        .allow_negative_numbers(true)
        .allow_hyphen_values(placeholder.contains(','))
        .hide_possible_values(true)
        .value_parser(Suggesting(tried, (spec.suggestions)()))
}

impl<T: Options, const COUNT: usize> Args for Flags<T, COUNT> {
    fn augment_args(command: Command) -> Command {
        command.args(T::SPECS.iter().take(COUNT).map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Options, const COUNT: usize> FromArgMatches for Flags<T, COUNT> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(T::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let refused = |fault: Fault| clap::Error::raw(clap::error::ErrorKind::InvalidValue, fault);
        for spec in T::SPECS.iter().take(COUNT) {
            // A switch that is not given has the value `false`.
            for text in matches.get_raw(spec.name).into_iter().flatten() {
                (spec.set)(&mut self.0, text).map_err(refused)?;
            }
        }
        Ok(())
    }
}
