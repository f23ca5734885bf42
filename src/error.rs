//! The one error type. Messages name the offending value; callers prefix the op or file.

use std::fmt;

/// What went wrong, coarsely. The discriminants are the `nd_status` codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A value that no call could accept: a null pointer, an unknown op, an index out of range.
    Argument = 1,
    /// Ranks, sizes or strides that do not fit together, or do not fit their storage.
    Shape,
    /// An element type that the call does not take.
    DType,
    /// A valid request that this library does not serve.
    Unsupported,
    /// A size that overflows or exceeds memory.
    Memory,
    /// The operating system refused a file operation.
    Io,
    /// A file or image whose content is malformed.
    Format,
    /// A caught panic: a bug in this library.
    Internal,
}

/// An error with a message for people. One pointer wide, so that `Result` is cheap on the happy path.
#[derive(Clone, Debug)]
pub struct Error(Box<(ErrorKind, String)>);

/// The result of everything below the C boundary.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Builds an error. The `fail!` and `ensure!` macros are the usual way here.
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    /// The kind of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// Prefixes the message with the op, argument or file that it concerns.
    #[cold]
    #[must_use]
    pub fn within(mut self, subject: impl fmt::Display) -> Self {
        self.0.1 = format!("{subject}: {}", self.0.1);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, format_args!("{error}"))
    }
}

/// Adds [`Error::within`] to results.
pub trait Within {
    /// Prefixes the message of an error with `subject`.
    #[must_use]
    fn within(self, subject: impl fmt::Display) -> Self;
}

impl<T> Within for Result<T> {
    #[inline(always)]
    fn within(self, subject: impl fmt::Display) -> Self {
        self.map_err(|error| error.within(subject))
    }
}

/// An [`Error`] of the given [`ErrorKind`] with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format_args!($($message)+))
    };
}

/// Returns an error from the enclosing function.
macro_rules! fail {
    ($($error:tt)+) => {
        return Err($crate::error::error!($($error)+))
    };
}

/// Returns an error from the enclosing function unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        match $condition {
            true => {}
            false => $crate::error::fail!($($error)+),
        }
    };
}

pub(crate) use {ensure, error, fail};
