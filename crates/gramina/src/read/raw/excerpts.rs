//! Deals the lines of a raw log into excerpts by their cases, so that several machines can read it.
//!
//! An excerpt has each line after its number and a tab.

use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::case::{self, Grouping};
use super::parser::Parser;
use super::{ids, lines};
use crate::read::ReadOptions;
use crate::read::source::Source;
use crate::{Column, Place, Reading, Result};

/// The reading that leaves nothing to be guessed of the log whose first file is `source`.
pub(crate) fn settle(mut source: Source, options: &ReadOptions) -> Result<Reading> {
    let is_timed = lines::has_timestamps(&mut source, options)?;
    let mut reading = options.reading.clone();
    (reading.case_pattern, reading.window) = case::chosen(options)?;
    if !is_timed {
        reading.columns.time = Some(Column::Absent);
    }
    if reading.case_pattern.is_none() && reading.window.is_none() {
        let name = source.name.clone();
        let first = lines::first(source, ids::GUESSING_LINES)?;
        reading.case_pattern = Some(ids::guess_from(
            first.iter().map(String::as_str),
            Parser::new(options, is_timed),
            &name,
        )?);
    }
    Ok(reading)
}

/// So many excerpts of one file, by `options` that have been settled.
pub(crate) fn deal(source: Source, options: &ReadOptions, count: usize) -> Result<Vec<String>> {
    let reading = &options.reading;
    let mut grouping =
        Grouping::new(reading.case_pattern.as_deref(), reading.window.as_deref(), options.dates())?;
    let mut excerpts = vec![String::new(); count];
    let mut last = 0;
    lines::read(
        source,
        options,
        reading.columns.time != Some(Column::Absent),
        |place, line, entry| {
            if let Some(timestamp) = entry.and_then(|mut entry| entry.timestamp()) {
                last = FxBuildHasher.hash_one(grouping.case(line, timestamp).unwrap_or(line))
                    as usize
                    % count;
            }
            writeln!(excerpts[last], "{}\t{line}", place.line).expect("a string takes any text");
            Ok(())
        },
    )?;
    Ok(excerpts)
}

/// A line of an excerpt, and its place in the file that it came from.
pub(super) fn unnumber<'a, 'b>(place: Place<'a>, line: &'b str) -> (Place<'a>, &'b str) {
    let (number, text) = line.split_once('\t').unwrap_or_default();
    (Place { line: number.parse().unwrap_or(place.line), ..place }, text)
}
