//! Errors that say where the fault is and what to do about it.

use std::borrow::Cow;
use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The options contradict each other or are out of range.
    #[error("{0}")]
    Usage(String),
    /// The strings are malformed, or do not suit the job.
    #[error("{0}")]
    Data(String),
    /// A model is malformed, or does not suit the job.
    #[error("{0}")]
    Model(String),
    /// The job is larger than a stated limit.
    #[error("{0}")]
    Limit(String),
    #[error("{context}: {cause}")]
    Io { context: String, cause: std::io::Error },
}

impl Error {
    /// Turns an I/O failure into an error that starts with `context`.
    pub fn io(context: impl fmt::Display) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { context: context.to_string(), cause }
    }
}

/// A line of an input.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: u64,
}

impl Place<'_> {
    pub(crate) fn error(self, message: impl fmt::Display) -> Error {
        Error::Data(format!("{self}: {message}"))
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}", self.file, self.line)
    }
}

/// `text` with its control characters spelled out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect::<String>().into()
}

/// The start of `text` in quotes, for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("\"{}…\"", printable(&text[..cut])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// Fails with [`Error::Model`] unless a model's `invariant` holds.
pub(crate) fn require(invariant: bool, fault: &str) -> Result<()> {
    if invariant { Ok(()) } else { Err(Error::Model(fault.into())) }
}
