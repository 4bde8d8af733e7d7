//! Keeps the text of a log's entries, so that a finding can show them.
//!
//! A pipe cannot be read twice, and a log may be larger than the memory. So past a size, the text goes
//! to a temporary file that has no name.

use std::cell::RefCell;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use crate::{Error, Line, Result};

/// The most bytes that stay in memory. A round number.
const MAX_IN_MEMORY: usize = 64 << 20;

/// The text of each event, in the order of the input.
pub(crate) struct Spool {
    text: RefCell<BufWriter<SpooledTempFile>>,
    length: u64,
    /// Where each starts in `text`, and its line in its file.
    entries: Vec<(u64, u64)>,
}

impl Spool {
    pub(super) fn new() -> Self {
        let text = BufWriter::new(SpooledTempFile::new(MAX_IN_MEMORY)).into();
        Self { text, length: 0, entries: Vec::new() }
    }

    /// Adds the first line of the next event.
    pub(super) fn add(&mut self, number: u64, line: &str) -> Result<()> {
        self.entries.push((self.length, number));
        self.extend(line)
    }

    /// Adds a line to the last event.
    pub(super) fn extend(&mut self, line: &str) -> Result<()> {
        let text = self.text.get_mut();
        self.length += line.len() as u64 + 1;
        let written = text.write_all(line.as_bytes()).and_then(|()| text.write_all(b"\n"));
        written.map_err(Error::io("cannot keep the log's lines in a temporary file"))
    }

    /// The lines of an event. Nothing may be added once this has been called.
    pub fn get(&self, event: u32) -> io::Result<Line> {
        let (start, number) = self.entries[event as usize];
        let end = self.entries.get(event as usize + 1).map_or(self.length, |&(next, _)| next);
        let mut file = self.text.borrow_mut();
        file.seek(SeekFrom::Start(start))?;
        let mut text = String::new();
        file.get_mut().take(end - start - 1).read_to_string(&mut text)?;
        Ok(Line { number, text })
    }
}
