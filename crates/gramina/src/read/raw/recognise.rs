//! Tells a raw log from strings and from tables, by its first lines.

use super::entry::{Field, json_fields};
use super::stamp;
use super::words::{Level, is_level_key, is_message_key, is_time_key};
use crate::read::ReadOptions;
use crate::read::tables::has_usual_layout;

/// Stack traces can outnumber the lines that they belong to. So it is enough that one line in this
/// many has a timestamp, if so many lines or the first one do.
const LINES_PER_TIMESTAMP: usize = 4;
const ENOUGH_TIMESTAMPS: usize = 3;

/// The first lines that can start an entry.
fn unindented(head: &[String]) -> impl Iterator<Item = &String> + Clone {
    // The lines come trimmed, so the frames of a stack trace are known by their first word.
    head.iter()
        .filter(|line| !["at ", "File \"", "... "].iter().any(|start| line.starts_with(start)))
}

/// Whether most of the entries among these first lines have a timestamp.
pub(super) fn is_timed(head: &[String], has_time: impl FnMut(&&String) -> bool) -> bool {
    let lines = unindented(head);
    LINES_PER_TIMESTAMP * lines.clone().filter(has_time).count() >= lines.count()
}

/// Whether a file with this `name` and these first lines is a raw log in plain text or logfmt.
pub fn is_text_log(name: &str, head: &[String]) -> bool {
    let timed_count = head.iter().filter(|line| has_timestamp_and_message(line)).count();
    let starts_timed = head.first().is_some_and(|line| has_timestamp_and_message(line));
    if (starts_timed || timed_count >= ENOUGH_TIMESTAMPS)
        && is_timed(head, |line| has_timestamp_and_message(line))
    {
        // Only labelled strings start with a plus.
        return !head.iter().any(|line| line.starts_with("+ "));
    }
    let has_level = |line: &&String| {
        let mut words =
            line.split([' ', ':', '[', ']', '=']).filter(|word| !word.is_empty()).take(2);
        words.any(|word| Level::of(word).is_some())
    };
    name.contains(".log")
        && 2 * unindented(head).filter(has_level).count() > unindented(head).count()
}

fn has_timestamp_and_message(line: &str) -> bool {
    let Some(span) = stamp::find(line) else { return false };
    let (before, after) = (&line[..span.start], &line[span.end..]);
    let is_cell = before.trim_end_matches('"').ends_with([',', ';', '\t', '|'])
        || matches!(after.trim_start_matches('"').as_bytes(), [b',' | b';', next, ..] if *next != b' ');
    !is_cell && after.contains(char::is_alphabetic)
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
