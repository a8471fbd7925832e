//! The options of a source, of an output and of a look.
//!
//! Each option is declared once, in an [`options!`] list. The declaration makes a typed method on the
//! public builder, and a [`Spec`] that sets the same thing from text. The command line's flags,
//! Python's keywords, a link's keys and `option(name, value)` all go through the specs.

mod look;
mod output;
mod source;
mod value;

use std::ffi::OsStr;

pub use self::output::{Output, OutputOptions};
pub use self::source::{Source, WORLD_OPTIONS};
pub use self::value::Either;
use crate::fault::{Fault, Result};

/// An option's name, help and parser, for front ends that take text. `T` is what the option changes.
pub struct Spec<T> {
    pub name: &'static str,
    /// What stands for the value in a usage line. A switch has none, and is `true` or `false`.
    pub placeholder: Option<&'static str>,
    pub heading: &'static str,
    pub help: &'static str,
    /// Values for a shell to complete. Others may be valid too.
    pub suggestions: fn() -> Vec<&'static str>,
    pub set: fn(&mut T, &OsStr) -> Result<()>,
}

/// A value that has a list of options.
pub trait Options: Default + 'static {
    const SPECS: &[Spec<Self>];

    /// In a name, `_` may stand for `-`.
    fn spec(name: &str) -> Option<&'static Spec<Self>> {
        let name = name.trim_start_matches('-').replace('_', "-");
        Self::SPECS.iter().find(|spec| spec.name == name)
    }

    fn names() -> impl Iterator<Item = &'static str> {
        Self::SPECS.iter().map(|spec| spec.name)
    }

    /// Errors start with `name`.
    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let spec = Self::spec(name).ok_or_else(|| unknown(name, Self::names()))?;
        (spec.set)(self, value.as_ref()).map_err(|fault| fault.at(name))
    }
}

pub fn unknown(name: &str, known: impl Iterator<Item = &'static str>) -> Fault {
    let known: Vec<&str> = known.collect();
    Fault::input(format!("`{name}` is not an option here; choose from {}", known.join(", ")))
}

/// Declares the options of `$Target`. Each has its help as a doc comment, and then one line:
///
/// ```text
/// "name" "PLACEHOLDER", method(value: Type) in RANGE => how the value changes the target;
/// ```
///
/// A switch has no placeholder, and the range may be left out. The text is read as a `Type`, by
/// [`value::Value`], unless `as Wider` follows the type: text can say more than some types can.
/// `$Builder::$edit` lends the target to the typed method, and keeps any error for later.
macro_rules! options {
    (
        $target:ident: $Target:ty, through $Builder:ident::$edit:ident;
        $([$heading:literal] $(
            $(#[doc = $help:literal])+
            $name:literal $($placeholder:literal)?,
            $method:ident($value:ident: $Type:ty $(as $Wider:ty)?) $(in $range:expr)? => $set:expr;
        )+)+
    ) => {
        impl super::Options for $Target {
            const SPECS: &[super::Spec<Self>] = &[$($(super::Spec {
                name: $name,
                placeholder: options!(@first $(Some($placeholder),)? None),
                heading: $heading,
                help: concat!($($help),+),
                suggestions: <options!(@type $($Wider,)? $Type) as super::value::Value>::suggestions,
                set: |$target, text| {
                    let $value: options!(@type $($Wider,)? $Type) = super::value::Value::from_os(text)?;
                    $(super::value::Bounded::check_within($value, $range)?;)?
                    $set;
                    Ok(())
                },
            }),+),+];
        }

        impl $Builder {$($(
            $(#[doc = $help])+
            #[must_use]
            pub fn $method(self, $value: $Type) -> Self {
                self.$edit($name, |$target| {
                    super::value::Value::check(&$value)?;
                    $(let $value = <$Wider>::from($value);)?
                    $(super::value::Bounded::check_within($value, $range)?;)?
                    $set;
                    Ok(())
                })
            }
        )+)+}
    };
    (@first $first:expr $(, $rest:expr)?) => { $first };
    (@type $first:ty $(, $rest:ty)?) => { $first };
}
use options;
