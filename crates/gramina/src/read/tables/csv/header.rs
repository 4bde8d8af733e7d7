//! Finds the header and the delimiter of a table in its first lines, and judges whether those lines
//! are a table at all.
//!
//! Each line is split at each delimiter. The header is the first that has known names of columns.
//! A table without one gets numbers for names.

use std::cmp::Reverse;

use super::parser::split_line;
use crate::Classes;
use crate::read::logs::time::TimeParser;
use crate::read::strings::title;
use crate::read::tables::names::known_count;
use crate::read::{Format, ReadOptions, options};

/// Where two serve equally, the earlier is taken.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// The most lines of title above the header. A round number, meant to be generous.
const MAX_TITLE_LINES: usize = 20;
/// A line of this many bytes is no header, and is not worth splitting. A round number.
const MAX_HEADER_BYTES: usize = 1 << 20;
/// It takes this many rows to tell a column by its contents.
const MIN_ROWS: usize = 2;
/// This many known names prove that a line is a header. One may be a word in the data.
const PROVING_NAMES: usize = 2;

/// A line that may be the header, split at one delimiter.
pub(super) struct Header {
    /// Its index among the first lines.
    pub index: usize,
    pub delimiter: u8,
    pub names: Vec<String>,
    /// Whether the file has these names. If not, they are made up, and this line is data.
    pub is_written: bool,
    /// How many of the names are usual, or given by the user.
    known_count: usize,
}

/// How good a header is. The fields are compared in order, and greater is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Counted only up to [`PROVING_NAMES`], so that a row of data cannot outbid a proven header.
    proof: usize,
    has_columns: bool,
    earliness: Reverse<usize>,
    known_count: usize,
    width: usize,
}

impl Header {
    fn rank(&self) -> Rank {
        Rank {
            proof: self.known_count.min(PROVING_NAMES),
            has_columns: self.known_count > 0 || self.names.len() > 1,
            earliness: Reverse(self.index),
            known_count: self.known_count,
            width: self.names.len(),
        }
    }

    /// Whether its one known name, such as `text`, is likely to be data. To take it for the header
    /// would drop the rows above.
    fn seems_data(&self, head: &[String], options: &ReadOptions) -> bool {
        let is_certain = options.reading.columns.names_any() || self.has_sequence_column();
        if self.known_count != 1 || is_certain || self.index == 0 {
            return false;
        }
        // A title would fill fewer cells than the header does.
        let above = split_line(&head[self.index - 1], self.delimiter);
        above.iter().filter(|cell| !cell.is_empty()).count() >= self.names.len()
    }

    fn has_sequence_column(&self) -> bool {
        self.names.iter().any(|name| name.eq_ignore_ascii_case("sequence"))
    }
}

/// The likeliest header among the first lines of a file, or names for its columns if it has none.
pub(super) fn find(head: &[String], options: &ReadOptions) -> Option<Header> {
    let given = options.reading.header;
    let header = likeliest(head, options, if given == Some(false) { 0 } else { MAX_TITLE_LINES })?;
    let learned_without = options.learned().is_some_and(|learned| learned.header == Some(false));
    let label_column = label_column(head, header.delimiter);
    let is_data = header.known_count < PROVING_NAMES && (learned_without || label_column.is_some());
    if given.unwrap_or(!is_data) {
        return Some(header);
    }
    // The lines were trimmed, so some may have lost empty cells at their ends.
    let width = head.iter().map(|line| split_line(line, header.delimiter).len()).max()?;
    let is_numbered = learned_without || options.reading.columns.names_any();
    let names: Vec<String> = match (label_column, width) {
        (Some(0), _) if !is_numbered => vec!["label".into(), "sequence".into()],
        (Some(_), _) if !is_numbered => vec!["sequence".into(), "label".into()],
        (_, 1) if !is_numbered => vec!["sequence".into()],
        _ => (1..=width).map(|number| number.to_string()).collect(),
    };
    Some(Header { names, is_written: false, ..header })
}

/// The line and the delimiter that make the best header, under at most `title_lines`.
fn likeliest(head: &[String], options: &ReadOptions, title_lines: usize) -> Option<Header> {
    let lacks_names = options.pick(|reading| &reading.header) == Some(&false);
    let delimiters: Vec<u8> = match options::delimiter(&options.reading) {
        Some(given) => vec![given],
        // With no names to go by, a tab on every line is surer than what cells may hold.
        None if lacks_names && head.iter().all(|line| line.contains('\t')) => vec![b'\t'],
        None => {
            options.learned().and_then(options::delimiter).into_iter().chain(DELIMITERS).collect()
        }
    };
    let mut best: Option<Header> = None;
    for (index, line) in head.iter().enumerate().take(title_lines + 1) {
        if line.len() >= MAX_HEADER_BYTES {
            continue;
        }
        for &delimiter in &delimiters {
            let names = split_line(line, delimiter);
            let known_count = if title_lines == 0 { 0 } else { known_count(options, &names) };
            let header = Header { index, delimiter, names, is_written: true, known_count };
            let is_better = best.as_ref().is_none_or(|best| header.rank() > best.rank());
            if is_better && !header.seems_data(head, options) {
                best = Some(header);
            }
        }
    }
    best
}

/// If all `lines` have two cells, the column that has only polar labels, unless both have.
fn label_column(lines: &[String], delimiter: u8) -> Option<usize> {
    let rows: Vec<Vec<String>> = lines.iter().map(|line| split_line(line, delimiter)).collect();
    if rows.len() < MIN_ROWS || rows.iter().any(|cells| cells.len() != 2) {
        return None;
    }
    let polar = Classes::default();
    let has_labels = |column: usize| rows.iter().all(|cells| polar.class(&cells[column]).is_some());
    (has_labels(0) != has_labels(1)).then(|| usize::from(has_labels(1)))
}

/// Whether one of these first lines surely names the columns of a table.
pub(crate) fn has_header(head: &[String], options: &ReadOptions) -> bool {
    find(head, options).is_some_and(|header| {
        header.is_written && (header.known_count >= PROVING_NAMES || header.has_sequence_column())
    })
}

/// Whether a file with these first lines is a table. `by_name` is what its extension suggests.
pub(crate) fn recognise(head: &[String], options: &ReadOptions, by_name: Option<Format>) -> bool {
    let Some(header) = find(head, options) else { return false };
    let width = header.names.len();
    let rows: Vec<Vec<String>> =
        head[header.index + 1..].iter().map(|line| split_line(line, header.delimiter)).collect();
    let full_count = rows.iter().filter(|cells| cells.len() == width).count();
    let all_are_full = full_count == rows.len();

    // Rows without a header must not pass for strings, with their labels or dates as symbols.
    let has_labels = label_column(&head[header.index + 1..], header.delimiter).is_some();
    if has_labels
        || (width >= 2 && rows.len() >= MIN_ROWS && all_are_full && has_dates(&rows, width))
    {
        return true;
    }
    let separator = options.separator().flatten().map(str::trim_ascii);
    if header.known_count < PROVING_NAMES
        && separator.is_some_and(|text| text.as_bytes() == [header.delimiter])
    {
        return width == 1 && header.known_count == 1;
    }
    if !header.is_written
        && width >= 2
        && (options.reading.header.is_some() || by_name.is_some() || all_are_full)
    {
        return true;
    }
    if by_name == Some(Format::Csv) {
        let is_quoted =
            |line: &String| line.len() > 1 && line.starts_with('"') && line.ends_with('"');
        return header.known_count > 0
            || width > 1
            || head.iter().any(is_quoted)
            || title::stands_out(head);
    }
    let is_first_line = header.index == 0;
    if width == 1 {
        return is_first_line && header.has_sequence_column();
    }
    if header.known_count >= PROVING_NAMES {
        return 2 * full_count >= rows.len();
    }
    // Words between tabs or bars are as likely to be a string as a header.
    let has_usual_delimiter = matches!(header.delimiter, b',' | b';');
    header.known_count == 1 && is_first_line && all_are_full && has_usual_delimiter
}

/// Whether some column is all dates.
fn has_dates(rows: &[Vec<String>], width: usize) -> bool {
    let mut times = TimeParser::default();
    let mut is_date = |cell: &str| times.parse(cell).is_some_and(|time| time.scale.is_date());
    (0..width).any(|column| rows.iter().all(|cells| is_date(&cells[column])))
}
