//! Values for shells to complete, on flags that are read by our own parsers.

use std::ffi::OsStr;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};

/// A parser, with names for a shell to complete. The parser may accept other text too.
#[derive(Clone)]
pub struct Suggesting<P>(pub P, pub Vec<&'static str>);

/// Parses with [`FromStr`], and suggests `names`.
pub fn suggesting<T: FromStr>(
    names: impl Into<Vec<&'static str>>,
) -> Suggesting<impl Fn(&str) -> Result<T, T::Err> + Clone> {
    Suggesting(|text: &str| text.parse(), names.into())
}

impl<P: TypedValueParser> TypedValueParser for Suggesting<P> {
    type Value = P::Value;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        value: &OsStr,
    ) -> Result<P::Value, clap::Error> {
        self.0.parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.1.is_empty()).then(|| Box::new(self.1.iter().map(PossibleValue::new)) as _)
    }
}
