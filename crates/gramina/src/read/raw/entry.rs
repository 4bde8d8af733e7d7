//! Reads one line of a raw log, in plain text, logfmt or JSON, as a time and a shape.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use regex::Regex;

use super::header::{self, Parts};
use super::shape::{Shape, quotation};
use super::stamp::{self, Clock};
use super::words::{Level, is_level_key, is_message_key, is_outcome_key, is_time_key};
use crate::read::ReadOptions;
use crate::read::logs::time::Timestamp;
use crate::read::tables::jsonl;

/// A message with fewer words than this, such as "request done", says too little without its source.
const MIN_TELLING_WORDS: usize = 4;

/// How the lines of a stack trace start, where they are not indented.
const TRACE_STARTS: [&str; 3] = ["Caused by:", "Traceback (", "goroutine "];

/// A name and a value of a structured line.
pub(super) type Field<'a> = (Cow<'a, str>, Cow<'a, str>);

/// Reads the lines of one file.
pub(super) struct Parser {
    clock: Clock,
    /// Whether the log has timestamps, so that a line without one goes on from the line before.
    is_timed: bool,
    message_key: Finder<'static>,
    /// What the last line has said.
    pub shape: Shape,
    pub timestamp: Timestamp,
    pub time_text: String,
}

impl Parser {
    pub fn new(options: &ReadOptions, is_timed: bool) -> Self {
        Self {
            clock: Clock::new(options),
            is_timed,
            message_key: Finder::new("msg="),
            shape: Shape::default(),
            timestamp: Timestamp::MISSING,
            time_text: String::new(),
        }
    }

    /// Reads a `line`, and returns whether it starts an entry. If not, it is a part of the last one.
    pub fn parse(&mut self, line: &str) -> bool {
        if line.starts_with([' ', '\t'])
            && !line.trim_start().starts_with(|c: char| c.is_ascii_digit())
        {
            return false;
        }
        self.timestamp = Timestamp::MISSING;
        self.time_text.clear();
        let may_be_logfmt = || self.message_key.find(line.as_bytes()).is_some();
        let fields = json_fields(line).or_else(|| may_be_logfmt().then(|| logfmt_fields(line))?);
        match fields {
            Some(fields) => self.parse_fields(&fields),
            None => self.parse_text(line),
        }
        if self.is_timed {
            !self.time_text.is_empty()
        } else {
            !TRACE_STARTS.iter().any(|start| line.starts_with(start))
        }
    }

    fn parse_text(&mut self, line: &str) {
        let Some((timestamp, span)) = self.clock.find(line) else {
            return self.set_shape(&header::split(line, false));
        };
        let (before, text, after) = (&line[..span.start], &line[span.clone()], &line[span.end..]);
        self.timestamp = timestamp;
        self.time_text += text;
        let mut parts = if before.starts_with('<') && before.ends_with(">1 ") {
            header::split_syslog(after)
        } else if after.contains(char::is_alphabetic) || before.is_empty() {
            header::split(after, text.starts_with(char::is_alphabetic))
        } else {
            header::split(before, false)
        };
        let above = || before.split([' ', '[', ']', '=', '|']).find_map(Level::of);
        let glued = || Level::of_letter(&text[..1]).filter(|_| text.as_bytes()[1].is_ascii_digit());
        parts.level = parts.level.or_else(above).or_else(|| text.is_ascii().then(glued)?);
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
    fn parse_fields(&mut self, fields: &[Field<'_>]) {
        let value = |is_key: fn(&str) -> bool| {
            fields.iter().find(|(key, _)| is_key(key)).map(|(_, value)| &**value)
        };
        let dated = || {
            fields
                .iter()
                .map(|(_, value)| &**value)
                .find(|value| stamp::find(value) == Some(0..value.len()))
        };
        if let Some(text) = value(is_time_key).or_else(dated)
            && let Some(timestamp) = self.clock.parse(text)
        {
            self.timestamp = timestamp;
            self.time_text += text;
        }
        let message = value(is_message_key);
        let text = message.or_else(|| value(|key| key == "event")).unwrap_or_default();
        let text = text.lines().next().unwrap_or_default();
        // A container's log wraps whole lines, each with a header of its own.
        let parts = match stamp::find(text) {
            Some(span) if span.start <= 1 => header::split(&text[span.end..], false),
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

/// The fields of a line that is a JSON object.
pub(super) fn json_fields(line: &str) -> Option<Vec<Field<'_>>> {
    line.starts_with('{').then(|| jsonl::texts(line))?
}

/// The fields of a line that is all `key=value`.
fn logfmt_fields(line: &str) -> Option<Vec<Field<'_>>> {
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
    Some(fields)
}

/// `line` without the codes that colour it in a terminal, and without what is blank at its end.
#[inline]
pub(super) fn plain(line: &str) -> Cow<'_, str> {
    const ESCAPE: u8 = 0x1b;
    static COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*[mK]").expect("the pattern is valid"));
    let line = line.trim_ascii_end().trim_start_matches(['\0', '\u{feff}']);
    match memchr::memchr(ESCAPE, line.as_bytes()) {
        Some(_) => COLOUR.replace_all(line, ""),
        None => line.into(),
    }
}
