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

#[derive(Clone, Copy, PartialEq)]
enum Field {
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

/// Takes the header off the text `after` a timestamp. `has_host` says that syslog has written it.
pub(super) fn split(after: &str, has_host: bool) -> Parts<'_> {
    let after = after.trim_start_matches([']', ')', ',', ':', '"', '|']);
    let mut parts = Parts { level: None, component: "", message: after };
    let mut rest = after;
    let mut previous = Field::Word;
    // The plain words since the last field that was surely header, and the last of them.
    let mut word_count = 0;
    let mut word = "";
    for _ in 0..MAX_FIELDS {
        let text;
        (text, rest) = next_field(rest);
        let field = classify(text, parts.level.is_none(), previous);
        previous = field;
        let follows_host =
            word_count == 1 && parts.level.is_none() && (has_host || text.ends_with("]:"));
        match field {
            Field::Number => continue,
            Field::Level(level) if word_count == 0 || !text.contains(char::is_lowercase) => {
                parts.level = Some(level);
            }
            Field::Tag if word_count == 0 || follows_host => {
                return Parts { component: name(text), message: rest, ..parts };
            }
            Field::Bracketed | Field::Logger | Field::Barred if word_count == 0 => {
                parts.component = if name(text).is_empty() { parts.component } else { name(text) };
            }
            Field::Dash if word_count == 0 => {}
            Field::Dash if word_count == 1 => parts.component = name(word),
            _ if text.is_empty()
                || parts.level.is_some() && word_count > 0
                || word_count == MAX_WORDS =>
            {
                break;
            }
            Field::Level(_)
            | Field::Bracketed
            | Field::Tag
            | Field::Logger
            | Field::Barred
            | Field::Dash
            | Field::Word => {
                word_count += 1;
                word = text;
                continue;
            }
        }
        word_count = 0;
        parts.message = rest;
    }
    parts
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
fn classify(text: &str, wants_level: bool, previous: Field) -> Field {
    let bytes = text.as_bytes();
    if wants_level {
        let bare = text.trim_matches(['[', ']', ' ', ':', '|']);
        let letter =
            || Level::of_letter(bare).filter(|_| previous == Field::Number || bare != text);
        if let Some(level) = Level::of(bare).or_else(letter) {
            return Field::Level(level);
        }
    }
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$:".contains(byte);
    match bytes {
        [] => Field::Word,
        _ if !bytes.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) => {
            Field::Dash
        }
        [b'[', .., b']'] | [b'[', .., b']', b':'] => Field::Bracketed,
        [.., b'|'] => Field::Barred,
        [.., b']', b':'] => Field::Tag,
        // glog ends a header as in `main.go:12]`.
        [.., b']'] if !bytes.contains(&b'[') => Field::Tag,
        _ if bytes
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .any(u8::is_ascii_digit) =>
        {
            Field::Number
        }
        [.., b':'] if !bytes.contains(&b'=') => Field::Tag,
        [.., last] if *last != b'.' && bytes.contains(&b'.') && bytes.iter().all(is_name) => {
            Field::Logger
        }
        _ if bytes.iter().any(u8::is_ascii_digit) => Field::Number,
        _ => Field::Word,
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
