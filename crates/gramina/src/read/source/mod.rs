//! A named stream of text: a file or standard input, perhaps gzipped, in any encoding.
//!
//! Standard input cannot be rewound, so the start is kept in a buffer while the format is told
//! from it. The rest is read in chunks, and only a line has to fit in memory.

mod bytes;
mod gzip;
mod live;
mod records;

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

pub(super) use self::bytes::{Bytes, name_of};
pub(super) use self::live::Live;
use self::live::{Unpaused, read_until_pause};
pub(crate) use self::records::Records;
use super::clean::{clean, trim};
use crate::error::message;
use crate::{Error, Place, Result, Setting};

const MIB: usize = 1 << 20;
/// The most bytes in a line. A round number, which keeps a file without line ends from filling
/// the memory.
const MAX_LINE: usize = 256 * MIB;
/// The bytes read at a time, a usual size for a buffer.
pub(super) const CHUNK: usize = 1 << 16;
/// The most bytes read at a time within a long line, and so the most by which the buffer can
/// pass [`MAX_LINE`].
const MAX_CHUNK: usize = MAX_LINE / 8;

/// The head of a file is read until it has this many lines: enough for the longest title above a
/// table, its header and a few rows.
const MIN_HEAD_LINES: usize = 25;
/// The head has at most this many lines. A round number, ample to tell a format by.
const MAX_HEAD_LINES: usize = 100;
/// Past this many bytes, the head makes do with the lines that it has. A round number.
const MAX_HEAD_BYTES: usize = 16 * MIB;

pub(crate) struct Source {
    /// What messages call it.
    pub name: String,
    reader: Box<dyn Read + Send>,
    /// What has been read and not yet used.
    buffer: Vec<u8>,
    /// Whether the reader has [paused](live), so that more would have to be waited for.
    is_paused: bool,
}

impl Source {
    /// Opens a file in UTF-8, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Bytes::open(path, false)?.decode(None))
    }

    /// Wraps a `reader` of UTF-8.
    pub fn new(name: String, reader: impl Read + Send + 'static) -> Result<Self> {
        Ok(Bytes::new(name, Box::new(reader))?.decode(None))
    }

    /// The first bytes. They stay unread.
    pub fn start(&mut self) -> Result<&[u8]> {
        self.fill()?;
        Ok(&self.buffer)
    }

    /// The first lines that are not blank, cleaned. They stay unread.
    pub fn head(&mut self) -> Result<Vec<String>> {
        loop {
            let Chunk { end, is_last } = self.next_chunk()?;
            let lines: Vec<String> = self.buffer[..end]
                .split(|byte| matches!(byte, b'\n' | b'\r'))
                .filter(|line| !line.is_empty())
                .map(|line| clean(&String::from_utf8_lossy(line)).into_owned())
                .filter(|line| !line.is_empty())
                .take(MAX_HEAD_LINES)
                .collect();
            let is_all_for_now = self.is_paused && !lines.is_empty();
            if is_last || is_all_for_now || lines.len() >= MIN_HEAD_LINES || end > MAX_HEAD_BYTES {
                return Ok(lines);
            }
            self.is_paused = false;
        }
    }

    /// Whether [`Self::head`] has had to make do with the lines that have come so far.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Calls `each` on every line that is not blank, cleaned. A line ends in LF, CR or CRLF.
    pub fn lines(self, mut each: impl FnMut(Place<'_>, &str) -> Result<()>) -> Result<()> {
        self.scan_lines(Damage::Refuse, |place, raw, is_ascii| {
            let content = if is_ascii { Cow::Borrowed(trim(raw)) } else { clean(raw) };
            if content.is_empty() { Ok(()) } else { each(place, &content) }
        })
    }

    /// Calls `each` on every line as it is.
    pub fn raw_lines(self, mut each: impl FnMut(Place<'_>, &str) -> Result<()>) -> Result<()> {
        self.scan_lines(Damage::Refuse, |place, raw, _| each(place, raw))
    }

    /// As [`Self::raw_lines`], for a log, in which a program may have quoted any bytes.
    pub fn log_lines(self, mut each: impl FnMut(Place<'_>, &str) -> Result<()>) -> Result<()> {
        self.scan_lines(Damage::Replace, |place, raw, _| each(place, raw))
    }

    /// Calls `each` on every line, and says whether it is sure to be ASCII.
    fn scan_lines(
        mut self,
        damage: Damage,
        mut each: impl FnMut(Place<'_>, &str, bool) -> Result<()>,
    ) -> Result<()> {
        let mut line = 1;
        let mut after_return = false;
        loop {
            let Chunk { end, is_last } = self.next_chunk()?;
            // The encoding is checked once for the chunk, which is faster than for each line.
            let mut text = Cow::Borrowed(valid_prefix(&self.buffer[..end]));
            let is_valid = text.len() == end || damage == Damage::Replace;
            if is_valid && text.len() < end {
                text = String::from_utf8_lossy(&self.buffer[..end]);
            }
            let is_ascii = text.is_ascii();
            let line_ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
            let end_of_file = (is_valid && is_last).then_some(text.len());
            let mut start = 0;
            for stop in line_ends.chain(end_of_file) {
                let raw = &text[start..stop];
                each(Place { file: &self.name, line }, raw, is_ascii)?;
                let terminator = text.as_bytes().get(stop);
                let completes_crlf = after_return && raw.is_empty() && terminator == Some(&b'\n');
                line += u64::from(!completes_crlf);
                after_return = terminator == Some(&b'\r');
                start = stop + 1;
            }
            if !is_valid {
                return Err(not_text(Place { file: &self.name, line }));
            }
            if is_last {
                return Ok(());
            }
            self.buffer.drain(..end);
            self.is_paused = false;
        }
    }

    /// The whole text as bytes.
    pub fn into_reader(self) -> impl Read {
        Unpaused(io::Cursor::new(self.buffer).chain(self.reader))
    }

    /// The whole text, for a parser that finds its own records.
    pub fn into_records(self) -> Records<impl Read> {
        Records::new(self.into_reader())
    }

    /// Reads on, and finds the whole lines in the buffer.
    fn next_chunk(&mut self) -> Result<Chunk> {
        let bytes_read = self.fill()?;
        if bytes_read == 0 && !self.is_paused {
            return Ok(Chunk { end: self.buffer.len(), is_last: true });
        }
        let last_line_end = memchr::memrchr2(b'\n', b'\r', &self.buffer);
        Ok(Chunk { end: last_line_end.map_or(0, |at| at + 1), is_last: false })
    }

    /// Adds to the buffer, and returns the number of new bytes. Each call may double the buffer,
    /// so that scanning a long line again and again takes linear time in all. After a pause it adds
    /// nothing, until the caller has used what there is.
    fn fill(&mut self) -> Result<usize> {
        if self.is_paused {
            return Ok(0);
        }
        let name = &self.name;
        if self.buffer.len() > MAX_LINE {
            let message = format!("{name}: a line is longer than {} MiB", MAX_LINE / MIB);
            return Err(Error::limit(message));
        }
        let wanted = self.buffer.len().clamp(CHUNK, MAX_CHUNK);
        self.buffer.reserve(wanted);
        let length_before = self.buffer.len();
        let read = read_until_pause(&mut self.reader, wanted, &mut self.buffer);
        self.is_paused = read.map_err(Error::io(format_args!("cannot read {name}")))?;
        Ok(self.buffer.len() - length_before)
    }
}

/// What becomes of bytes that are not text.
#[derive(Clone, Copy, PartialEq)]
enum Damage {
    Refuse,
    Replace,
}

/// The part of the buffer that holds whole lines.
struct Chunk {
    end: usize,
    /// Whether the input ends here. Its last line may then lack a line end.
    is_last: bool,
}

/// `bytes` up to the first that is not UTF-8, or is zero. Zeros are a sign of binary data, or of
/// UTF-16 without a byte-order mark.
fn valid_prefix(bytes: &[u8]) -> &str {
    let text = match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()),
    };
    let first_zero = memchr::memchr(0, text.as_bytes());
    &text[..first_zero.unwrap_or(text.len())]
}

/// The error for a line that is not text.
pub(crate) fn not_text(place: Place<'_>) -> Error {
    place.error(message![
        "this is not UTF-8 text; save the file as UTF-8, or name its encoding, as in ",
        Setting::Encoding.to("windows-1252"),
    ])
}
