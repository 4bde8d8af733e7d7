//! Tells a raw log from strings and from tables, by its first lines.

use super::entry::{Field, json_fields, logfmt_fields, plain};
use super::stamp;
use super::words::{Level, is_level_key, is_message_key, is_time_key};
use crate::read::ReadOptions;
use crate::read::tables::has_usual_layout;

/// Stack traces can outnumber the lines that they belong to. So it is enough that one line in this
/// many has a timestamp, or that so many start with one.
const LINES_PER_TIMESTAMP: usize = 4;
const ENOUGH_TIMESTAMPS: usize = 3;

/// The first lines that can start an entry.
fn unindented(head: &[String]) -> impl Iterator<Item = &String> + Clone {
    // The lines come trimmed, so the frames of a stack trace are known by their first word.
    head.iter()
        .filter(|line| !["at ", "File \"", "... "].iter().any(|start| line.starts_with(start)))
}

/// Whether the entries among these first lines have timestamps, as `has_time` tells of one line.
pub(super) fn is_timed(head: &[String], mut has_time: impl FnMut(&str) -> bool) -> bool {
    let timed: Vec<_> =
        unindented(head).map(|line| plain(line)).filter(|line| has_time(line)).collect();
    let leading =
        timed.iter().filter(|line| stamp::find(line).is_some_and(|span| stamp::is_leading(&span)));
    LINES_PER_TIMESTAMP * timed.len() >= unindented(head).count()
        || leading.count() >= ENOUGH_TIMESTAMPS
}

/// Whether a file with this `name` and these first lines is a raw log in plain text or logfmt.
pub fn is_text_log(name: &str, head: &[String]) -> bool {
    let is_named = name.contains(".log");
    let is_entry =
        |line: &str| logfmt_fields(line).is_some() || has_timestamp_and_message(line, is_named);
    let entry_count = head.iter().filter(|line| is_entry(&plain(line))).count();
    let starts_with_entry = head.first().is_some_and(|line| is_entry(&plain(line)));
    if (starts_with_entry || entry_count >= ENOUGH_TIMESTAMPS) && is_timed(head, is_entry) {
        // Only labelled strings start with a plus.
        return !head.iter().any(|line| line.starts_with("+ "));
    }
    let has_level = |line: &&String| {
        let mut words =
            line.split([' ', ':', '[', ']', '=']).filter(|word| !word.is_empty()).take(2);
        words.any(|word| Level::of(word).is_some())
    };
    is_named && 2 * unindented(head).filter(has_level).count() > unindented(head).count()
}

/// The message must follow the timestamp, unless the file `is_named` as a log.
fn has_timestamp_and_message(line: &str, is_named: bool) -> bool {
    let Some(span) = stamp::find(line) else { return false };
    let (before, after) = (&line[..span.start], &line[span.end..]);
    let is_cell = before.trim_end_matches('"').ends_with([',', ';', '\t', '|'])
        || matches!(after.trim_start_matches('"').as_bytes(), [b',' | b';', next, ..] if *next != b' ');
    !is_cell
        && (after.contains(char::is_alphabetic)
            || (is_named && before.contains(char::is_alphabetic)))
}

/// Whether JSON Lines with these first lines have messages, and are no table of strings or events.
pub(crate) fn is_json_log(head: &[String], options: &ReadOptions) -> bool {
    let objects: Vec<Vec<Field<'_>>> = head.iter().filter_map(|line| json_fields(line)).collect();
    let has_message = |fields: &&Vec<Field<'_>>| {
        let has = |is_key: fn(&str) -> bool| fields.iter().any(|(key, _)| is_key(key));
        let has_header = has(is_level_key) || has(is_time_key);
        (has(is_message_key) && has_header) || (has(|key| key == "event") && has(is_level_key))
    };
    let names: Vec<String> = objects.iter().flatten().map(|(key, _)| key.to_string()).collect();
    2 * objects.iter().filter(has_message).count() > objects.len()
        && !has_usual_layout(options, &names)
}
