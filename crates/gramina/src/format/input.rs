//! A file of strings, in any format.

use std::io::Read;
use std::path::Path;

use super::source::Source;
use super::{counted, lines};
use crate::{Error, Record, Result};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    /// One string a line.
    Lines,
    /// `+`, `-` or `?`, then the string.
    Stamina,
    /// A header, then `label length symbols`.
    Abbadingo,
    /// A header, then `length symbols`.
    Pautomac,
}

#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Told from the first lines if not given.
    pub format: Option<Format>,
    /// Whether a model is to be applied to the strings, and not learned from them.
    pub queries: bool,
}

/// An open input whose format is known. It is read as a stream.
pub struct Input {
    source: Source,
    format: Format,
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::new(Source::open(path)?, options)
    }

    /// `name` stands for the input in messages.
    pub fn from_reader(
        name: &str,
        reader: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self> {
        Self::new(Source::new(name.into(), reader)?, options)
    }

    fn new(mut source: Source, options: &ReadOptions) -> Result<Self> {
        let format = match options.format {
            Some(format) => format,
            None => {
                let head = source.head()?;
                counted::recognise(&head, !options.queries)
                    .unwrap_or_else(|| lines::recognise(&head))
            }
        };
        Ok(Self { source, format })
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Calls `each` on every string, in order. An input without any is an error.
    pub fn read(self, mut each: impl FnMut(Record<'_>) -> Result<()>) -> Result<()> {
        let (name, mut empty) = (self.source.name.clone(), true);
        let each = |record: Record<'_>| {
            empty = false;
            each(record)
        };
        match self.format {
            Format::Lines | Format::Stamina => lines::read(self.source, self.format, each)?,
            Format::Abbadingo | Format::Pautomac => counted::read(self.source, self.format, each)?,
        }
        if empty {
            return Err(Error::Data(format!(
                "{name} holds no strings; write one a line, and ε for the empty string"
            )));
        }
        Ok(())
    }
}
