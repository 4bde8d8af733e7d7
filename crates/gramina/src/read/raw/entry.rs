//! Reads one line of a raw log, in plain text, logfmt or JSON, as a shape and a timestamp.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::header::{self, Parts};
use super::shape::{Shape, quotation};
use super::stamp::{self, StampReader};
use super::words::{Level, is_level_key, is_message_key, is_outcome_key, is_time_key};

use crate::data::templates::FAILED_STATUSES;
use crate::read::clean::normalise;
use crate::read::tables::jsonl;

/// A message with fewer words than this, such as "request done", says too little without its source.
const MIN_TELLING_WORDS: usize = 4;

/// A name and a value of a structured line.
pub(super) type Field<'a> = (Cow<'a, str>, Cow<'a, str>);

/// Finds the shape of a line, and its timestamp.
#[derive(Default)]
pub(super) struct Analyser {
    /// That of the last line.
    pub shape: Shape,
}

impl Analyser {
    /// Sets the shape, and returns the place of the timestamp.
    pub fn analyse(&mut self, line: &str, stamps: &mut StampReader) -> Option<Range<usize>> {
        match json_fields(line).or_else(|| logfmt_fields(line)) {
            Some(fields) => {
                self.analyse_fields(&fields);
                time_field(line, &fields, stamps)
            }
            None => {
                let span = stamps.find(line);
                self.analyse_text(line, span.clone());
                span
            }
        }
    }

    /// Adds the class of the HTTP status in `line` to the shape, if that is an error. Returns its place.
    pub fn add_status(&mut self, line: &str) -> Option<usize> {
        static STATUS: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?-u)(?:HTTP/[\d.]+" |(?i:status(?:_?code)?)(?:=|": ?)"?)\d\d\d\b"#;
            Regex::new(pattern).expect("the pattern is valid")
        });
        let start = STATUS.find(line)?.end() - "200".len();
        if let Some(class) = FAILED_STATUSES.iter().find(|class| class[..1] == line[start..=start])
        {
            self.shape.add_word(class);
        }
        Some(start)
    }

    fn analyse_text(&mut self, line: &str, time: Option<Range<usize>>) {
        let Some(span) = time else { return self.set_shape(&header::split(line, false)) };
        let (before, text, after) = (&line[..span.start], &line[span.clone()], &line[span.end..]);
        let mut parts = if before.starts_with('<') && before.ends_with(">1 ") {
            header::split_syslog(after)
        } else if after.contains(char::is_alphabetic) || before.is_empty() {
            header::split(after, text.starts_with(char::is_alphabetic))
        } else {
            header::split(before, false)
        };
        let above = || before.split([' ', '[', ']', '=', '|']).find_map(Level::of);
        let glued = || {
            Level::of_letter(text.get(..1)?)
                .filter(|_| text[1..].starts_with(|c: char| c.is_ascii_digit()))
        };
        parts.level = parts.level.or_else(above).or_else(glued);
        self.set_shape(&parts);
    }

    fn set_shape(&mut self, parts: &Parts<'_>) {
        let mut write = |component: &str| {
            self.shape.clear();
            if let Some(word) = parts.level.and_then(Level::word) {
                self.shape.add_word(word);
            }
            let before = self.shape.word_count;
            if !component.is_empty() {
                self.shape.add_label(component);
            }
            self.shape.add_message(parts.message);
            self.shape.word_count - before
        };
        if write("") < MIN_TELLING_WORDS && !parts.component.is_empty() {
            write(parts.component);
        }
    }

    /// The shape is the message, and the fields that say how it went. Others come and go.
    fn analyse_fields(&mut self, fields: &[Field<'_>]) {
        let value = |is_key: fn(&str) -> bool| {
            fields.iter().find(|(key, _)| is_key(key)).map(|(_, value)| &**value)
        };
        let message = value(is_message_key);
        let text = message.or_else(|| value(|key| key == "event")).unwrap_or_default();
        let text = text.lines().next().unwrap_or_default();
        // A container's log wraps whole lines, each with a header of its own.
        let parts = match stamp::find(text) {
            Some(span) if stamp::is_leading(&span) => header::split(&text[span.end..], false),
            _ => Parts {
                level: value(is_level_key).and_then(Level::of),
                component: "",
                message: text,
            },
        };
        self.set_shape(&parts);
        for (key, value) in fields {
            let is_word = !value.contains(|c: char| c.is_ascii_digit() || c == ' ');
            if is_outcome_key(key) && is_word && *value != text {
                self.shape.add_field(key, value);
            }
        }
    }
}

/// Where `line` has the value of the one of its `fields` that is its timestamp.
fn time_field(line: &str, fields: &[Field<'_>], stamps: &mut StampReader) -> Option<Range<usize>> {
    let named = fields.iter().filter(|(key, _)| is_time_key(key));
    let dated = fields.iter().filter(|(_, value)| stamp::find(value) == Some(0..value.len()));
    let (_, text) = named.chain(dated).find(|(_, value)| stamps.can_read(value))?;
    // A value without escapes is a part of the line, and so its address tells its place.
    let start = (text.as_ptr() as usize)
        .checked_sub(line.as_ptr() as usize)
        .filter(|&start| start < line.len());
    start.or_else(|| line.find(&**text)).map(|start| start..start + text.len())
}

/// The fields of a line that is a JSON object.
pub(super) fn json_fields(line: &str) -> Option<Vec<Field<'_>>> {
    line.starts_with('{').then(|| jsonl::texts(line))?
}

/// The fields of a line that is all `key=value`, and has a message.
pub(super) fn logfmt_fields(line: &str) -> Option<Vec<Field<'_>>> {
    let mut fields = Vec::new();
    let mut rest = line;
    while !rest.is_empty() {
        let (key, text) = rest.split_once('=').filter(|(key, _)| !key.contains(' '))?;
        let (value, after) = quotation(text).or_else(|| text.split_once(' ')).unwrap_or((text, ""));
        let value =
            if value.contains('\\') { value.replace("\\\"", "\"").into() } else { value.into() };
        fields.push((key.into(), value));
        rest = after.trim_start();
    }
    fields
        .iter()
        .any(|(key, _): &Field<'_>| is_message_key(key) || (key == "event" && fields.len() > 1))
        .then_some(fields)
}

/// `line` without the codes that colour it in a terminal, zero bytes, and what is blank at its end. Its spaces
/// and accents are those of any other input.
#[inline]
pub(super) fn plain(line: &str) -> Cow<'_, str> {
    const ESCAPE: u8 = 0x1b;
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*[mK]|\0").expect("the pattern is valid"));
    let line = line.trim_ascii_end().trim_start_matches('\u{feff}');
    // All of those are rare, and one pass finds any.
    if !line
        .bytes()
        .fold(false, |found, byte| found | (byte == ESCAPE) | (byte == 0) | !byte.is_ascii())
    {
        return line.into();
    }
    normalise(&COLOUR.replace_all(line, "")).into_owned().into()
}
