//! The formats of the Abbadingo and PAutomaC competitions, which count their strings and symbols.
//!
//! ```text
//! abbadingo    pautomac
//! 2 2          2 2         the header: the number of strings, and the size of the alphabet
//! 1 3 a b b    3 a b b     a row: the label (in abbadingo), the length, and the symbols
//! 0 2 a b      2 a b
//! ```
//!
//! FlexFringe adds attributes after colons, as in the header `2 2:d/size` and the symbol `a:0.5`. If the
//! header declares any, they are dropped.
//!
//! Such lines could also be strings of numbers, so a file is recognised by its lengths being right.

use rustc_hash::FxHashSet;

use crate::error::message;
use crate::read::source::Source;
use crate::read::{Format, ReadOptions};
use crate::{Error, Place, Record, Result, Setting, Text};

/// The label of a string that has none.
const UNLABELLED: &str = "-1";

// These thresholds are judgements of what is too much for chance, and were not measured.

/// The most lines of title above the header.
const MAX_TITLE_LINES: usize = 5;
/// Up to this many rows may have the right lengths by chance, so the header must be right too.
const MAX_CHANCE_ROWS: usize = 3;
/// Without a header, it takes this many rows with the right lengths to tell the format.
const MIN_ROWS_WITHOUT_HEADER: usize = 5;
/// The first lines of a file show at most this many rows, so a larger count cannot be checked.
const MAX_CHECKABLE_STRINGS: u64 = 100;
/// Such a count is believed if this many rows start with a binary label and a number.
const MIN_ROWS_OF_LONG_FILE: usize = 20;

#[derive(Clone, Copy)]
struct Header {
    string_count: u64,
    alphabet_size: u64,
    has_attributes: bool,
}

impl Header {
    fn parse(line: &str) -> Option<Self> {
        let (strings, symbols) = first_field(line);
        // A declaration has a slash between its type and its name, unlike a time such as 12:30.
        let has_attributes = line.contains(':') && line.contains('/') && !symbols.contains(' ');
        let number =
            |field| if has_attributes { without_attributes(field) } else { field }.parse().ok();
        Some(Self {
            string_count: number(strings)?,
            alphabet_size: number(symbols)?,
            has_attributes,
        })
    }
}

struct Row<'a> {
    label: Option<&'a str>,
    /// The length field, if it is a number.
    stated_length: Option<usize>,
    symbols: &'a str,
}

impl<'a> Row<'a> {
    #[inline]
    fn parse(line: &'a str, format: Format) -> Self {
        let (label, rest) =
            if format == Format::Abbadingo { first_field(line) } else { (UNLABELLED, line) };
        let (length, symbols) = first_field(rest);
        Self {
            label: (label != UNLABELLED).then_some(label),
            stated_length: without_attributes(length).parse().ok(),
            symbols,
        }
    }

    /// The number of symbols. Counting the ends of words needs no branch, unlike splitting.
    #[inline]
    fn length(&self) -> usize {
        let bytes = self.symbols.as_bytes();
        let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
        let ends = pairs.filter(|(a, b)| !a.is_ascii_whitespace() & b.is_ascii_whitespace());
        // The line is trimmed, so no space follows its last word.
        ends.count() + usize::from(!bytes.is_empty())
    }

    #[inline]
    fn has_right_length(&self) -> bool {
        self.stated_length == Some(self.length())
    }
}

/// A field up to its attributes, or up to the data that FlexFringe has after a slash.
#[inline]
fn without_attributes(field: &str) -> &str {
    field.split([':', '/']).next().unwrap_or(field)
}

/// The first word of `text`, and what follows it.
#[inline]
fn first_field(text: &str) -> (&str, &str) {
    let end = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
    let (first, rest) = text.split_at(end);
    (first, rest.trim_ascii_start())
}

/// Which of the two formats a file with these first lines is in, if either.
pub(crate) fn recognise(head: &[String], options: &ReadOptions) -> Option<Format> {
    let Some((title_lines, header)) = find_header(head) else {
        // Such a file is recognised only so that its missing header is reported.
        let rows = Evidence::gather(head);
        let is_convincing = rows.right_count == head.len()
            && head.len() >= MIN_ROWS_WITHOUT_HEADER
            && rows.lengths_vary;
        return is_convincing.then_some(rows.format);
    };
    let lines = &head[title_lines + 1..];
    let rows = Evidence::gather(lines);
    if lines.is_empty() {
        // To learn from two numbers alone is surely a mistake, but to ask about them is not.
        return (!options.queries && title_lines == 0).then_some(rows.format);
    }
    let count_is_right = header.string_count == lines.len() as u64;
    let alphabet_is_right = title_lines == 0 && rows.alphabet_size as u64 <= header.alphabet_size;
    let is_beyond_chance = lines.len() > MAX_CHANCE_ROWS
        || (count_is_right && header.alphabet_size > 0)
        || alphabet_is_right;
    // Half of the rows suffice, so that a slip is reported and not read as symbols.
    let lengths_are_right = 2 * rows.right_count >= lines.len();
    let is_long_file =
        header.string_count > MAX_CHECKABLE_STRINGS && lines.len() >= MIN_ROWS_OF_LONG_FILE;
    let labels_are_right = rows.have_binary_labels && (count_is_right || is_long_file);
    (is_beyond_chance && (lengths_are_right || labels_are_right)).then_some(rows.format)
}

/// The index of the header among the first lines, and what it says.
fn find_header(head: &[String]) -> Option<(usize, Header)> {
    let mut candidates = head.iter().enumerate().take(MAX_TITLE_LINES + 1);
    let (index, header) = candidates.find_map(|(at, line)| Some((at, Header::parse(line)?)))?;
    let follows_row = head[..index].iter().any(|line| {
        Row::parse(line, Format::Abbadingo).has_right_length()
            || Row::parse(line, Format::Pautomac).has_right_length()
    });
    let denies_other_lines = head.len() > 1 && head[index].starts_with("0 ");
    if follows_row || denies_other_lines { None } else { Some((index, header)) }
}

/// How well some lines do as rows, in the format that suits them better.
struct Evidence {
    format: Format,
    /// The rows whose length field is right.
    right_count: usize,
    /// Whether each line starts with 0, 1 or -1, and then a number.
    have_binary_labels: bool,
    lengths_vary: bool,
    alphabet_size: usize,
}

impl Evidence {
    fn gather(lines: &[String]) -> Self {
        let rows = |format| lines.iter().map(move |line| Row::parse(line, format));
        let right_with_labels = rows(Format::Abbadingo).filter(Row::has_right_length).count();
        let right_without = rows(Format::Pautomac).filter(Row::has_right_length).count();
        let have_binary_labels = rows(Format::Abbadingo)
            .all(|row| matches!(row.label, None | Some("0" | "1")) && row.stated_length.is_some());
        let is_labelled = right_with_labels > right_without
            || (right_with_labels == right_without && have_binary_labels);
        let format = if is_labelled { Format::Abbadingo } else { Format::Pautomac };

        let lengths: FxHashSet<usize> = rows(format).map(|row| row.length()).collect();
        let alphabet: FxHashSet<&str> =
            rows(format).flat_map(|row| row.symbols.split_ascii_whitespace()).collect();
        Self {
            format,
            right_count: right_with_labels.max(right_without),
            have_binary_labels,
            lengths_vary: lengths.len() > 1,
            alphabet_size: alphabet.len(),
        }
    }
}

/// Calls `each` on every row, and checks the lengths and the number of rows.
pub(crate) fn read(
    source: Source,
    format: Format,
    mut each: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    let file = source.name.clone();
    let mut title_lines = 0;
    let mut header: Option<Header> = None;
    let mut header_line = 0;
    let mut row_count = 0;
    source.lines(|place, line| {
        let row = Row::parse(line, format);
        let Some(Header { string_count, has_attributes, .. }) = header else {
            // "0 0" is the empty string with the label 0.
            header = Header::parse(line).filter(|h| h.string_count > 0 || h.alphabet_size > 0);
            if header.is_some() {
                header_line = place.line;
                return Ok(());
            }
            title_lines += 1;
            let is_title = title_lines <= MAX_TITLE_LINES && !row.has_right_length();
            return if is_title { Ok(()) } else { Err(no_header(&file, format)) };
        };
        if !row.has_right_length() {
            return Err(wrong_length(place, format, &row));
        }
        row_count += 1;
        if row_count > string_count {
            let fault = format!("the header says {string_count} strings, but there are more");
            return Err(error(place, format, &fault, "correct the header"));
        }
        let bare: Vec<&str>;
        let text = if has_attributes {
            bare = row.symbols.split_ascii_whitespace().map(without_attributes).collect();
            Text::List(&bare)
        } else {
            Text::Words(row.symbols)
        };
        each(Record { label: row.label, format_defines_label: true, ..Record::new(place, text) })
    })?;
    match header {
        Some(Header { string_count, .. }) if row_count < string_count => {
            let place = Place { file: &file, line: header_line };
            let fault = format!(
                "the header says {string_count} strings, but the file ends after {row_count}"
            );
            Err(error(place, format, &fault, "get the whole file or correct the header"))
        }
        None if title_lines > 0 => Err(no_header(&file, format)),
        Some(_) | None => Ok(()),
    }
}

fn no_header(file: &str, format: Format) -> Error {
    let remedy = "add a line with the number of strings and the number of symbols";
    error(Place { file, line: 1 }, format, "the header is missing", remedy)
}

fn wrong_length(place: Place<'_>, format: Format, row: &Row<'_>) -> Error {
    let claim = match row.stated_length {
        Some(length) => format!("says {length}"),
        None => "is missing".into(),
    };
    let fault = format!("the length field {claim}, but {} symbols follow", row.length());
    error(place, format, &fault, "correct the line")
}

/// Any fault may mean that the format was guessed wrongly, so each says how to overrule the guess.
fn error(place: Place<'_>, format: Format, fault: &str, remedy: &str) -> Error {
    place.error(message![
        format!("{fault}; {remedy}, or give "),
        Setting::Format.to(Format::Lines),
        format!(" if the file is not in {format} format"),
    ])
}
