//! The public error type, with a variant for each thing that the user can do about a failure.

use std::fmt::Display;

use crate::words;

/// Why something could not be done. The text is written for the user, and names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request or a file is wrong, and has to change.
    #[error("{0}")]
    Input(String),
    /// The work is valid, but needs more memory or time than there is.
    #[error("{0}")]
    Limit(String),
    /// There is no usable GPU, or it failed.
    #[error("{0}")]
    Gpu(String),
    /// The work was called off through its `Control`, and has no result.
    #[error("cancelled")]
    Cancelled,
}

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::Input(words::message(&message.into()))
    }

    /// The same error, with the file or option that caused it in front.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{place}: {message}")),
            Self::Limit(message) => Self::Limit(format!("{place}: {message}")),
            Self::Gpu(message) => Self::Gpu(format!("{place}: {message}")),
            Self::Cancelled => self,
        }
    }
}
