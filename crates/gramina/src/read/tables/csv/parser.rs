//! Cuts delimited text into rows and cells, with the `csv` crate. It adds the line of each row, and
//! tests for the rows that are not data.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::Read;

use csv::{ByteRecord, ReaderBuilder};

use crate::read::clean::{CTRL_Z, clean};
use crate::read::source::{CHUNK, Records, not_text};
use crate::read::tables::rows::Row;
use crate::{Error, Place, Result};

/// What the first cell of a row of totals says.
const TOTALS: [&str; 3] = ["total", "totals", "grand total"];

pub(super) struct Parser<'a, R> {
    file: &'a str,
    reader: csv::Reader<Records<R>>,
    /// The last row. It is reused, so that a row costs no allocation.
    record: ByteRecord,
    /// The rows that have been read ahead, each with its line and its line breaks.
    ahead: VecDeque<(ByteRecord, u64, usize)>,
}

impl<'a, R: Read> Parser<'a, R> {
    pub fn new(file: &'a str, text: Records<R>, delimiter: u8) -> Self {
        let reader = reader_builder(delimiter).buffer_capacity(CHUNK).from_reader(text);
        Self { file, reader, record: ByteRecord::new(), ahead: VecDeque::new() }
    }

    /// Calls `each` on up to `count` rows, which stay unread.
    pub fn peek(&mut self, count: usize, mut each: impl FnMut(&CsvRow<'_>)) -> Result<()> {
        let mut ahead = VecDeque::new();
        while ahead.len() < count
            && let Some(row) = self.next_row()?
        {
            each(&row);
            ahead.push_back((row.record.clone(), row.place.line, row.line_breaks));
        }
        self.ahead = ahead;
        Ok(())
    }

    #[inline]
    pub fn next_row(&mut self) -> Result<Option<CsvRow<'_>>> {
        if let Some((record, line, line_breaks)) = self.ahead.pop_front() {
            self.record = record;
            return Ok(Some(CsvRow {
                place: Place { file: self.file, line },
                record: &self.record,
                line_breaks,
            }));
        }
        let file = self.file;
        let has_row = self
            .reader
            .read_byte_record(&mut self.record)
            .map_err(|cause| Error::io(format_args!("cannot read {file}"))(cause.into()))?;
        if !has_row {
            return Ok(None);
        }
        self.reader.get_mut().end_record();
        // The crate's own start of a row includes the blank lines before it. So the row's line is
        // counted back from its end: over the line breaks in its cells, and the one that ends it.
        let line_breaks = memchr::memchr_iter(b'\n', self.record.as_slice()).count();
        let line = self.reader.position().line() - line_breaks as u64;
        if line_breaks > 0 && self.reader.get_ref().is_exhausted() {
            // No line break ended this row, but the end of the file did.
            return Err(Place { file, line }.error("a quote in this row is never closed"));
        }
        let place = Place { file, line: line - 1 };
        Ok(Some(CsvRow { place, record: &self.record, line_breaks }))
    }
}

pub(super) struct CsvRow<'a> {
    pub place: Place<'a>,
    pub record: &'a ByteRecord,
    /// The line breaks inside its quoted cells.
    pub line_breaks: usize,
}

impl CsvRow<'_> {
    /// All its cells, cleaned. Bytes that are not UTF-8 are replaced.
    pub fn cells(&self) -> Vec<String> {
        cells(self.record)
    }

    pub fn is_blank(&self) -> bool {
        self.record.as_slice().iter().all(|&byte| byte.is_ascii_whitespace() || byte == CTRL_Z)
    }

    /// Whether it is just `""`, which is how a table with one column holds the empty string.
    pub fn is_empty_string(&self) -> bool {
        self.record.len() == 1 && self.record[0].is_empty()
    }

    /// Whether it is the rule that databases and Markdown draw under the header.
    pub fn is_rule(&self) -> bool {
        let bytes = self.record.as_slice();
        self.record.len() > 1
            && bytes.iter().all(|byte| b"-+: ".contains(byte))
            && memchr::memmem::find(bytes, b"---").is_some()
    }

    /// Whether it is the header again, as in files that were joined end to end. With one column it
    /// could as well be a string, so it takes two.
    pub fn repeats_header(&self, names: &[String]) -> bool {
        let (Some(cell), Some(name)) = (self.record.get(1), names.get(1)) else { return false };
        // One cell is compared first, because cleaning them all is slow.
        cell.trim_ascii() == name.as_bytes() && self.cells() == names
    }

    pub fn is_totals(&self) -> bool {
        let mut cells = self.record.iter().map(<[u8]>::trim_ascii);
        let first = cells.find(|cell| !cell.is_empty()).unwrap_or_default();
        self.record.len() > 1
            && TOTALS.iter().any(|word| first.eq_ignore_ascii_case(word.as_bytes()))
    }
}

impl Row for CsvRow<'_> {
    fn place(&self) -> Place<'_> {
        self.place
    }

    #[inline]
    fn lacks(&self, column: usize, missing: &[String]) -> bool {
        let bytes = self.record.get(column).unwrap_or_default().trim_ascii();
        bytes.is_empty() || missing.iter().any(|mark| mark.as_bytes() == bytes)
    }

    #[inline]
    fn cell(&self, column: usize) -> Result<Cow<'_, str>> {
        match str::from_utf8(self.record.get(column).unwrap_or_default()) {
            Ok(text) if !text.contains('\0') => Ok(clean_cell(text)),
            Ok(_) | Err(_) => Err(not_text(self.place)),
        }
    }
}

/// The cleaned cells of a single line.
pub(super) fn split_line(line: &str, delimiter: u8) -> Vec<String> {
    // Setting up a parser takes far longer than splitting a line does, and only quotes need one.
    if !line.contains('"') {
        return line.split(char::from(delimiter)).map(|cell| clean(cell).into()).collect();
    }
    let mut records = reader_builder(delimiter).from_reader(line.as_bytes()).into_byte_records();
    match records.next() {
        Some(Ok(record)) => cells(&record),
        Some(Err(_)) | None => Vec::new(),
    }
}

/// The crate neither looks for a header nor checks widths, because a title may come first.
fn reader_builder(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

fn cells(record: &ByteRecord) -> Vec<String> {
    record.iter().map(|bytes| clean_cell(&String::from_utf8_lossy(bytes)).into_owned()).collect()
}

fn clean_cell(text: &str) -> Cow<'_, str> {
    // The crate sees no quotes that come after a space, as in `a, "b"`, so they are removed here.
    if text.starts_with(' ')
        && let Some(opened) = text.trim().strip_prefix('"')
        && let Some(inner) = opened.strip_suffix('"')
    {
        return clean(&inner.replace("\"\"", "\"")).into_owned().into();
    }
    clean(text)
}
