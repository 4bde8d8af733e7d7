//! Goes through the lines of one file of a raw log, and reads each.

use super::entry::plain;
use super::excerpts;
use super::parser::{Entry, Parser};
use super::recognise::is_timed;
use crate::read::ReadOptions;
use crate::read::source::Source;
use crate::{Column, Place, Result};

/// Whether the lines of `source` have timestamps. A model's log has them if its training log had.
pub(super) fn has_timestamps(source: &mut Source, options: &ReadOptions) -> Result<bool> {
    let learned = options.learned().filter(|learned| learned.templates.is_some());
    if options.reading.columns.time == Some(Column::Absent) {
        return Ok(false);
    }
    if let Some(learned) = learned {
        return Ok(learned.columns.time != Some(Column::Absent));
    }
    if options.is_excerpt {
        return Ok(true);
    }
    let mut parser = Parser::new(options, true);
    Ok(is_timed(&source.head()?, |line| parser.parse(line).is_some()))
}

/// Calls `each` on every line that is not blank, with the entry that it starts.
pub(super) fn read(
    source: Source,
    options: &ReadOptions,
    is_timed: bool,
    mut each: impl FnMut(Place<'_>, &str, Option<Entry<'_>>) -> Result<()>,
) -> Result<()> {
    let mut parser = Parser::new(options, is_timed);
    source.log_lines(|place, line| {
        let (place, line) =
            if options.is_excerpt { excerpts::unnumber(place, line) } else { (place, line) };
        let line = plain(line);
        if line.is_empty() {
            return Ok(());
        }
        each(place, &line, parser.parse(&line))
    })
}

/// The first so many lines that are not blank.
pub(super) fn first(source: Source, count: usize) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    source.log_lines(|_, line| {
        if lines.len() < count {
            lines.extend(Some(plain(line).into_owned()).filter(|line| !line.is_empty()));
        }
        Ok(())
    })?;
    Ok(lines)
}
