//! Failures as the inside of the program knows them: by a cause, which decisions match on.
//!
//! The model and the formats have only bad input and stated limits to report, and use the public
//! [`Error`] as it is. Everything above them uses a [`Fault`], which becomes an `Error` on its way out.

use std::fmt::Display;

use crate::{Error, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The request or a file is wrong.
    Input,
    /// The work needs more memory, disk or time than there is, on any engine.
    Limit,
    /// This engine has no room for the board, and still holds it whole. Another may have room.
    Full,
    /// Life would pass the limit for coordinates. The board is as it was.
    OutOfRange,
    /// There is no adapter that can do this.
    NoGpu,
    /// A device was lost, dropped work, or computed wrongly. Nothing on it can be trusted.
    GpuFailed,
    /// The user has called the work off.
    Cancelled,
    /// Life+ itself is wrong.
    Bug,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub cause: Cause,
    /// For the user.
    message: String,
}

pub type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: words::message(&message.into()) }
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Cause::Input, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Cause::Limit, message)
    }

    pub fn full(message: impl Into<String>) -> Self {
        Self::new(Cause::Full, message)
    }

    pub fn no_gpu(message: impl Into<String>) -> Self {
        Self::new(Cause::NoGpu, message)
    }

    pub fn gpu_failed(message: impl Into<String>) -> Self {
        Self::new(Cause::GpuFailed, message)
    }

    /// The same fault, with the file or option that caused it in front.
    pub fn at(self, place: impl Display) -> Self {
        Self::new(self.cause, format!("{place}: {self}"))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => Self::input(message),
            Error::Limit(message) => Self::limit(message),
            Error::Gpu(message) => Self::gpu_failed(message),
            Error::Cancelled => Self::new(Cause::Cancelled, error.to_string()),
        }
    }
}

impl From<Fault> for Error {
    fn from(Fault { cause, message }: Fault) -> Self {
        match cause {
            Cause::Input => Self::Input(message),
            Cause::NoGpu | Cause::GpuFailed => Self::Gpu(message),
            Cause::Cancelled => Self::Cancelled,
            _ => Self::Limit(message),
        }
    }
}
