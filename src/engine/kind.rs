//! The kinds of engine, by name.

use std::fmt;
use std::str::FromStr;

use crate::{Error, parse};

/// A way of stepping a board. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// The engine that finishes soonest. Engines are timed during the run, and swapped as the pattern changes.
    #[default]
    Auto,
    /// Compute shaders.
    Gpu,
    /// Vector instructions, on all cores.
    Cpu,
    /// The rules written plainly: slow, and the standard for the others.
    Reference,
    /// A memoised quadtree, for long jumps of regular patterns on the infinite plane.
    HashLife,
}

impl EngineKind {
    pub(crate) const ALL: [Self; 5] =
        [Self::Auto, Self::Gpu, Self::Cpu, Self::HashLife, Self::Reference];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Reference => "reference",
            Self::HashLife => "hashlife",
        }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(parse::choose(text, "an engine", &Self::ALL, Self::name)?)
    }
}
