//! Reduces a message to its [shape](crate::data::templates): its words, without their punctuation,
//! and with a slot for whatever is plainly a value.
//!
//! A value has a digit, or is a path, an address, a quotation, or what follows `key=`.

use super::words::{
    is_calendar_word, is_domain, is_method, is_no_name, is_outcome_key, is_owner, is_preposition,
    is_unit, precedes_name,
};
use crate::data::templates::VALUE;

/// The rest of a message is ignored after this many words, or this many bytes. Both are round numbers.
const MAX_WORDS: usize = 60;
const MAX_BYTES: usize = 4_000;

/// A longer run of letters is no word, but a key or an encoding of something.
const MAX_WORD_BYTES: usize = 64;

/// The same holds of a longer run before an equals sign that no value follows.
const MAX_EMPTY_KEY_BYTES: usize = 20;

// The classes of a byte.
const BREAK: u8 = 1;
const DIGIT: u8 = 2;
const LETTER: u8 = 4;
/// It shows an address or a Windows path.
const MARK: u8 = 8;
const SLASH: u8 = 16;
const DOT: u8 = 32;
/// It starts a character of a script that has no spaces.
const WIDE: u8 = 64;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            ..=b' ' | b',' | b';' | b':' | b'=' | b'"' | b'|' | b'#' => BREAK,
            b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' => BREAK,
            b'0'..=b'9' => DIGIT,
            0xe3..=0xed => LETTER | WIDE,
            b'a'..=b'z' | b'A'..=b'Z' | 0x80.. => LETTER,
            b'@' | b'\\' => MARK,
            b'/' => SLASH,
            b'.' => DOT,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// A shape as it is built. It is reused for each line, to save an allocation.
#[derive(Default)]
pub(super) struct Shape {
    text: String,
    /// How many of its words are neither slots nor keys.
    pub word_count: usize,
    length: usize,
    ends_in_slot: bool,
}

impl Shape {
    pub fn as_str(&self) -> &str {
        if self.text.is_empty() { VALUE } else { &self.text }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.word_count = 0;
        self.length = 0;
        self.ends_in_slot = false;
    }

    pub fn add_message(&mut self, message: &str) {
        // A value at the start is as a rule what is left of a header, such as an id.
        self.ends_in_slot = true;
        let mut rest = &message[..message.floor_char_boundary(MAX_BYTES)];
        while self.length < MAX_WORDS && !rest.is_empty() {
            rest = match rest.as_bytes()[0] {
                b' ' => &rest[1..],
                b'"' | b'\'' => self.add_quotation(rest),
                byte if CLASSES[usize::from(byte)] == BREAK => &rest[1..],
                _ => self.add_piece(rest),
            };
        }
    }

    #[inline]
    pub fn add_word(&mut self, word: &str) {
        self.push(word);
        self.word_count += 1;
        self.ends_in_slot = false;
    }

    /// Adds a word with a colon.
    pub fn add_label(&mut self, word: &str) {
        self.add_word(word);
        self.text.push(':');
    }

    /// Adds `key=value`. The value stays only if it is one word that says what has happened.
    pub fn add_field(&mut self, key: &str, value: &str) {
        let is_word =
            |text: &str| text.bytes().all(|b| b.is_ascii_alphabetic() || b"_.-".contains(&b));
        let stays = is_outcome_key(key) && !value.is_empty() && is_word(value);
        self.push(key);
        self.text.push('=');
        self.text += if stays { value } else { VALUE };
        self.word_count += usize::from(stays);
        self.ends_in_slot = !stays;
    }

    #[inline]
    fn add_slot(&mut self) {
        if !self.ends_in_slot {
            self.push(VALUE);
            self.ends_in_slot = true;
        }
    }

    #[inline]
    fn push(&mut self, word: &str) {
        if !self.text.is_empty() {
            self.text.push(' ');
        }
        self.text += word;
        self.length += 1;
    }

    /// Adds what the quote at the start of `text` opens, and returns the rest.
    fn add_quotation<'a>(&mut self, text: &'a str) -> &'a str {
        let Some((inside, rest)) = quotation(text) else { return &text[1..] };
        let is_key =
            !inside.is_empty() && inside.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_');
        match (rest.strip_prefix(':'), inside.split_once(' ')) {
            (Some(value), _) if is_key => return self.add_value(inside, value.trim_start()),
            (_, Some((method, target))) if is_method(method) => {
                self.add_word(method);
                // In an access log, where the status follows at once, the path is all that tells lines apart.
                let is_access_log = rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
                if let Some(resource) = resource(target).filter(|_| is_access_log) {
                    self.add_word(&format!("/{resource}"));
                }
                self.add_slot();
            }
            _ => self.add_slot(),
        }
        rest
    }

    /// Adds `key` and the value at the start of `text`, and returns the rest.
    fn add_value<'a>(&mut self, key: &str, text: &'a str) -> &'a str {
        let (value, rest) = quotation(text).unwrap_or_else(|| {
            text.split_at(text.bytes().position(|b| b" \t,;{".contains(&b)).unwrap_or(text.len()))
        });
        self.add_field(key, value.trim_end_matches([')', ']', '}', '.']));
        rest
    }

    /// Adds the word or the value at the start of `text`, and returns the rest.
    #[inline]
    fn add_piece<'a>(&mut self, text: &'a str) -> &'a str {
        let mut classes = 0;
        let mut end = 0;
        for &byte in text.as_bytes() {
            let class = CLASSES[usize::from(byte)];
            if class == BREAK {
                break;
            }
            classes |= class;
            end += 1;
        }
        let (piece, rest) = text.split_at(end);
        if piece.starts_with('/') || rest.starts_with("://") {
            self.add_slot();
            return &rest[rest.bytes().position(|byte| byte <= b' ').unwrap_or(rest.len())..];
        }
        if classes & WIDE != 0 {
            self.add_unspaced(piece);
        } else if classes & (DIGIT | MARK) != 0 {
            self.add_slot();
            // What is joined to a value is one too, as in `ipv4=on` and `7-[alice]`.
            return rest
                .strip_prefix(['=', '['])
                .map_or(rest, |value| value.trim_start_matches(char::is_alphabetic));
        } else if classes & LETTER != 0 {
            return self.add_letters(piece, classes, rest);
        }
        rest
    }

    /// Adds a `piece` that has no digit, and returns what is left of the `rest`.
    #[inline]
    fn add_letters<'a>(&mut self, piece: &str, classes: u8, rest: &'a str) -> &'a str {
        let word = if classes == LETTER { piece } else { piece.trim_end_matches(['.', '\'']) };
        let is_value = word.len() > MAX_WORD_BYTES
            || is_calendar_word(word)
            || is_hexadecimal(word)
            || (self.ends_in_slot && is_unit(word))
            || (classes & DOT != 0 && is_domain(word))
            || (classes & SLASH != 0 && (classes & DOT != 0 || word.matches('/').count() > 1));
        match rest.as_bytes() {
            // Base64 ends in equals signs.
            [b'=', b'=', ..] => self.add_slot(),
            [b'='] | [b'=', b' ', ..] if word.len() > MAX_EMPTY_KEY_BYTES => self.add_slot(),
            [b'=', ..] => return self.add_value(word, &rest[1..]),
            [b' ', b'=', ..] => return self.add_value(word, rest[2..].trim_start()),
            _ if is_value => self.add_slot(),
            [b':', ..] if is_owner(word) => return self.add_value(word, rest[1..].trim_start()),
            [b':', ..] => self.add_label(word),
            _ => {
                self.add_word(word);
                if let Some(rest) =
                    after_full_name(rest).filter(|_| is_preposition(word) || is_owner(word))
                {
                    self.add_slot();
                    return rest;
                }
                return if precedes_name(word) { self.skip_name(rest) } else { rest };
            }
        }
        rest
    }

    /// Adds a slot for the name that `text` starts with, if it does, and returns the rest. A log may
    /// have only one user, so that no comparison of lines would show the name to be a value.
    fn skip_name<'a>(&mut self, text: &'a str) -> &'a str {
        let words = text.strip_prefix(' ').unwrap_or_default().trim_start_matches(['[', '(', '<']);
        let (name, rest) =
            words.split_at(words.find(|c: char| !c.is_alphabetic()).unwrap_or(words.len()));
        let is_key = rest.starts_with('=') && rest[1..].starts_with(|c: char| c != ' ' && c != '=');
        if name.is_empty() || is_key || is_no_name(name) || (is_owner(name) && !precedes_name(name))
        {
            return text;
        }
        self.add_slot();
        rest.trim_start_matches(|c: char| c.is_alphanumeric() || "._-'".contains(c))
    }

    /// In a script without spaces, only the change to ASCII shows where a value starts.
    #[cold]
    fn add_unspaced(&mut self, piece: &str) {
        for run in piece.as_bytes().chunk_by(|a, b| a.is_ascii() == b.is_ascii()) {
            match str::from_utf8(run) {
                Ok(word) if !word.is_ascii() => self.add_word(word),
                _ => self.add_slot(),
            }
        }
    }
}

/// The first plain word in the path of a request, such as `orders` in `/api/v2/orders/17`. Later ones may be
/// names.
fn resource(target: &str) -> Option<&str> {
    let path = target.strip_prefix('/')?.split([' ', '?', '#']).next()?;
    let is_plain = |part: &&str| {
        !part.is_empty()
            && part.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
    };
    path.split('/').filter(is_plain).find(|&part| part != "api")
}

/// Whether `text` starts with a space and two capitalised words, as a full name does. Returns the rest.
fn after_full_name(text: &str) -> Option<&str> {
    let after_name = |text| {
        let name = str::strip_prefix(text, ' ')?.strip_prefix(char::is_uppercase)?;
        name.starts_with(char::is_lowercase).then(|| name.trim_start_matches(char::is_lowercase))
    };
    after_name(after_name(text)?).filter(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// Whether a word is an id that happens to have no digit. Few words are so long, and all from a to f.
fn is_hexadecimal(word: &str) -> bool {
    const MIN_DIGITS: usize = 6;
    let last_part = word.rsplit(['-', '_']).next().unwrap_or(word);
    last_part.len() >= MIN_DIGITS && last_part.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What is inside the quotes that `text` starts with, and what follows them.
pub(super) fn quotation(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let quote = *bytes.first().filter(|&&byte| byte == b'"' || byte == b'\'')?;
    // A quote after a backslash is escaped, and one before a letter is an apostrophe.
    let closes = |&at: &usize| {
        bytes[at - 1] != b'\\' && !bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic)
    };
    let end = memchr::memchr_iter(quote, bytes).skip(1).find(closes)?;
    Some((&text[1..end], &text[end + 1..]))
}
