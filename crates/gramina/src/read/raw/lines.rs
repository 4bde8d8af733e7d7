//! Goes through the lines of one file of a raw log, and reads each.

use super::entry::{Parser, plain};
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
    let mut parser = Parser::new(options, true);
    Ok(is_timed(&source.head()?, |line| parser.parse(&plain(line))))
}

/// Calls `each` on every line that is not blank, with the parser if the line starts an entry.
pub(super) fn read(
    source: Source,
    mut parser: Parser,
    mut each: impl FnMut(Place<'_>, &str, Option<&Parser>) -> Result<()>,
) -> Result<()> {
    source.log_lines(|place, line| {
        let line = plain(line);
        if line.is_empty() {
            return Ok(());
        }
        let is_entry = parser.parse(&line);
        each(place, &line, is_entry.then_some(&parser))
    })
}
