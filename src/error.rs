//! The public error type, with a variant for each thing that the user can do about a failure.

use std::sync::Arc;
use std::{fmt, io, mem};

/// Why something could not be done. The text is written for the user, and names the cause.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The request or the contents of a file are wrong, and have to change.
    Input(String),
    /// A file could not be read or written. The system's error is the [source](std::error::Error::source).
    Io(String, Arc<io::Error>),
    /// The work is valid, but is past one of the limits of Life+ or of the GPU.
    Limit(String),
    /// The system refused the memory that the work needs.
    Memory(String),
    /// There is no usable GPU, or it failed.
    Gpu(String),
    /// The work was cancelled through its `Control`, and has no result.
    Cancelled,
    /// A bug in Life+. Please report it.
    Bug(String),
}

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn input(message: impl AsRef<str>) -> Self {
        Self::Input(crate::words::message(message.as_ref()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Input(text)
            | Self::Io(text, _)
            | Self::Limit(text)
            | Self::Memory(text)
            | Self::Gpu(text)
            | Self::Bug(text) => text,
            Self::Cancelled => "cancelled",
        })
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::Io(_, source) = self { Some(&**source) } else { None }
    }
}

/// Two errors are equal if they are of one variant and have the same text.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        mem::discriminant(self) == mem::discriminant(other) && self.to_string() == other.to_string()
    }
}

impl Eq for Error {}
