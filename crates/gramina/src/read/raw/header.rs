//! Tells a line's header from its message.
//!
//! After the timestamp come fields such as a host, a process, a level, a thread and a logger. Each
//! line is judged alone, so a file may mix formats, and a live line needs no others. A field is
//! header if it looks like one, or if a later field shows that the header has gone on.

use super::words::Level;

/// The most fields in a header, and the most plain words before its level. Both are generous.
const MAX_FIELDS: usize = 12;
const MAX_WORDS: usize = 4;

/// The host, the program, the process and the message id of RFC 5424.
const SYSLOG_FIELDS: usize = 4;

/// What a line says, without its header.
pub(super) struct Parts<'a> {
    pub level: Option<Level>,
    /// The program or the logger that has written it, or the empty text.
    pub component: &'a str,
    pub message: &'a str,
}

/// What a field looks like.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    Level(Level),
    /// As in `[main]`.
    Bracketed,
    /// As in `sshd[7]:`, which ends a header.
    Tag,
    /// As in `app.orders`.
    Logger,
    /// As in `orders|`.
    Barred,
    /// As in `-`.
    Dash,
    Number,
    Word,
}

/// What a field shows of where the header ends.
enum Verdict {
    /// It belongs to the header, and so does all before it.
    Header,
    /// The same, and it is the last that does.
    Last,
    /// It is a plain word, which a later field may yet show to be header.
    Word,
    /// It is a value, which the header and the message may both have.
    Value,
}

/// Takes the header off the text `after` a timestamp. `has_host` says that syslog has written it.
pub(super) fn split(after: &str, has_host: bool) -> Parts<'_> {
    let mut rest = after.trim_start_matches([']', ')', ',', ':', '"', '|']);
    let mut parts = Parts { level: None, component: "", message: rest };
    let mut look = Look::Word;
    // The plain words since the last field that was surely header.
    let mut words = Vec::new();
    for _ in 0..MAX_FIELDS {
        let text;
        (text, rest) = next_field(rest);
        look = classify(text, parts.level.is_none(), look);
        match parts.take(text, look, &words, has_host) {
            Verdict::Last => return Parts { message: rest, ..parts },
            Verdict::Header => {
                parts.message = rest;
                words.clear();
            }
            Verdict::Word => words.push(text),
            Verdict::Value => {}
        }
        let max_words = if parts.level.is_some() { 1 } else { MAX_WORDS };
        if text.is_empty() || words.len() > max_words {
            break;
        }
    }
    parts
}

impl<'a> Parts<'a> {
    /// Judges the field `text`, which follows some plain `words`, and notes a level or a component.
    fn take(&mut self, text: &'a str, look: Look, words: &[&'a str], has_host: bool) -> Verdict {
        let may_follow_host = self.level.is_none() && (has_host || text.ends_with("]:"));
        let (component, verdict) = match (look, words) {
            (Look::Number, _) => ("", Verdict::Value),
            (Look::Level(level), _) if words.is_empty() || !text.contains(char::is_lowercase) => {
                self.level = Some(level);
                ("", Verdict::Header)
            }
            (Look::Tag, []) => (name(text), Verdict::Last),
            (Look::Tag, [_]) if may_follow_host => (name(text), Verdict::Last),
            (Look::Bracketed | Look::Logger | Look::Barred | Look::Dash, []) => {
                (name(text), Verdict::Header)
            }
            (Look::Dash, [word]) if !word.starts_with('"') => (name(word), Verdict::Header),
            _ => ("", Verdict::Word),
        };
        if component.contains(char::is_alphabetic) {
            self.component = component;
        }
        verdict
    }
}

/// The same for a line in the format of RFC 5424.
pub(super) fn split_syslog(after: &str) -> Parts<'_> {
    let mut fields = [""; SYSLOG_FIELDS];
    let mut rest = after;
    for field in &mut fields {
        (*field, rest) = next_field(rest);
    }
    // What is left starts with the structured data, or with a dash in its place.
    Parts { level: None, component: name(fields[1]), message: next_field(rest).1 }
}

/// The first field of `text`, and the rest. Spaces inside square brackets do not end a field.
#[inline]
fn next_field(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    let mut depth = 0_u32;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'[' => depth += 1,
            b']' => depth = depth.saturating_sub(1),
            b' ' | b'\t' if depth == 0 => return text.split_at(at),
            b'|' if depth == 0 => return text.split_at(at + 1),
            _ => {}
        }
    }
    // A header is followed by a message.
    ("", text)
}

#[inline]
fn classify(text: &str, wants_level: bool, previous: Look) -> Look {
    let bytes = text.as_bytes();
    if wants_level {
        let bare = text.trim_matches(['[', ']', ' ', ':', '|']);
        let letter = || Level::of_letter(bare).filter(|_| previous == Look::Number || bare != text);
        if let Some(level) = Level::of(bare).or_else(letter) {
            return Look::Level(level);
        }
    }
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$:".contains(byte);
    match bytes {
        [] => Look::Word,
        _ if !bytes.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) => {
            Look::Dash
        }
        [b'[', .., b']'] | [b'[', .., b']', b':'] => Look::Bracketed,
        [.., b'|'] => Look::Barred,
        [.., b']', b':'] => Look::Tag,
        // glog ends a header as in `main.go:12]`.
        [.., b']'] if !bytes.contains(&b'[') => Look::Tag,
        _ if bytes
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .any(u8::is_ascii_digit) =>
        {
            Look::Number
        }
        [.., b':'] if !bytes.contains(&b'=') => Look::Tag,
        [.., last] if *last != b'.' && bytes.contains(&b'.') && bytes.iter().all(is_name) => {
            Look::Logger
        }
        _ if bytes.iter().any(u8::is_ascii_digit) => Look::Number,
        _ => Look::Word,
    }
}

/// The name in a field, without a process id. One with a digit may be a thread's, and is left out.
fn name(field: &str) -> &str {
    let field = field.trim_start_matches(['[', ' ']);
    let name =
        field[..field.find(['[', ']', '(', '|']).unwrap_or(field.len())].trim_end_matches(':');
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._-$/".contains(&byte));
    if is_plain { name } else { "" }
}
