//! The crate's internal error type. Code matches on its [`Cause`], and each front end words its [`Message`].
//! The public API converts it to an [`Error`].

use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;

use crate::Error;
use crate::message::{self, Message, Vocabulary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The request or a file is wrong.
    Input,
    /// The work needs more memory, disk or time than there is, on any engine.
    Limit,
    /// The system refused the memory.
    Memory,
    /// This engine has no room for the board, which is still intact. Another engine may have room.
    Full,
    /// A live cell would pass the limit for coordinates. The board is unchanged.
    OutOfRange,
    /// No adapter can do the work.
    NoGpu,
    /// A device was lost, dropped work, or computed wrongly. Nothing on it can be trusted.
    GpuFailed,
    Cancelled,
    Bug,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub cause: Cause,
    pub message: Message,
    source: Option<Arc<io::Error>>,
}

pub type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn new(cause: Cause, message: impl Into<Message>) -> Self {
        Self { cause, message: message.into(), source: None }
    }

    pub fn input(message: impl Into<Message>) -> Self {
        Self::new(Cause::Input, message)
    }

    pub fn limit(message: impl Into<Message>) -> Self {
        Self::new(Cause::Limit, message)
    }

    pub fn full(message: impl Into<Message>) -> Self {
        Self::new(Cause::Full, message)
    }

    pub fn no_gpu(message: impl Into<Message>) -> Self {
        Self::new(Cause::NoGpu, message)
    }

    pub fn gpu_failed(message: impl Into<Message>) -> Self {
        Self::new(Cause::GpuFailed, message)
    }

    pub fn bug(message: impl Into<Message>) -> Self {
        Self::new(Cause::Bug, message)
    }

    pub fn cancelled() -> Self {
        Self::new(Cause::Cancelled, "cancelled")
    }

    /// Options that do not go together. See [`Message::about`].
    pub fn misuse(template: impl Into<String>) -> Self {
        Self::input(Message::about(template))
    }

    /// An I/O failure, with `what` in front, as in "cannot read a.rle". If `source` wraps a `Fault`, as when the
    /// data being written is itself wrong, that fault's cause is kept.
    pub fn io(what: impl Display, source: io::Error) -> Self {
        match source.downcast::<Self>() {
            Ok(ours) => ours.at(what),
            Err(source) => Self::with_source(format!("{what}: {source}"), source.into()),
        }
    }

    fn with_source(text: String, source: Arc<io::Error>) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let is_limit = matches!(source.kind(), StorageFull | QuotaExceeded | FileTooLarge);
        let cause = if is_limit { Cause::Limit } else { Cause::Input };
        Self { source: Some(source), ..Self::new(cause, text) }
    }

    /// The same fault, with the file or option that caused it in front.
    pub fn at(self, place: impl Display) -> Self {
        Self { message: Message::from(format!("{place}: ")).followed_by(self.message), ..self }
    }

    /// See [`Message::advise`].
    pub fn advise(self, template: impl Into<String>) -> Self {
        Self { message: self.message.advise(template), ..self }
    }

    pub fn followed_by(self, rest: impl Into<Message>) -> Self {
        Self { message: self.message.followed_by(rest), ..self }
    }

    pub fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub fn into_error(self, vocabulary: Vocabulary) -> Error {
        let text = self.message.worded(vocabulary);
        match (self.cause, self.source) {
            (_, Some(source)) => Error::Io(text, source),
            (Cause::Input, _) => Error::Input(text),
            (Cause::Limit | Cause::Full | Cause::OutOfRange, _) => Error::Limit(text),
            (Cause::Memory, _) => Error::Memory(text),
            (Cause::NoGpu | Cause::GpuFailed, _) => Error::Gpu(text),
            (Cause::Cancelled, _) => Error::Cancelled,
            (Cause::Bug, _) => Error::Bug(text),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(out)
    }
}

impl std::error::Error for Fault {}

impl PartialEq for Fault {
    fn eq(&self, other: &Self) -> bool {
        self.cause == other.cause && self.message == other.message
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(text) => Self::input(text),
            Error::Io(text, source) => Self::with_source(text, source),
            Error::Limit(text) => Self::limit(text),
            Error::Memory(text) => Self::new(Cause::Memory, text),
            Error::Gpu(text) => Self::gpu_failed(text),
            Error::Cancelled => Self::cancelled(),
            Error::Bug(text) => Self::bug(text),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        fault.into_error(message::library)
    }
}

impl From<Fault> for Message {
    fn from(fault: Fault) -> Self {
        fault.message
    }
}
