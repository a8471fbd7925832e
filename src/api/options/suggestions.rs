//! Values for shells to complete, on options that are read by our own parsers.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};

use crate::Error;

/// Suggests some names, but takes anything that `T` can be read from.
#[derive(Clone)]
pub struct Suggesting<T>(Vec<&'static str>, PhantomData<T>);

impl<T> Suggesting<T> {
    pub fn names(names: impl IntoIterator<Item = &'static str>) -> Self {
        Self(names.into_iter().collect(), PhantomData)
    }
}

impl<T: FromStr<Err = Error> + Clone + Send + Sync + 'static> TypedValueParser for Suggesting<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &Command,
        option: Option<&Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        (|text: &str| text.parse::<T>()).parse_ref(command, option, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
