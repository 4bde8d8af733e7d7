//! Makes text that looks the same read the same, whatever program saved it.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// Files that are joined end to end keep one of these at the start of each part.
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Old DOS programs end a file with Ctrl-Z.
pub(super) const CTRL_Z: u8 = 0x1a;

/// `text` as the readers see a line or a cell: trimmed, with its accents composed (NFC), and with
/// a plain space for each Unicode one.
#[inline]
pub fn clean(text: &str) -> Cow<'_, str> {
    // Most text is plain already, and that is quicker to see than to ensure.
    let ends = [text.as_bytes().first(), text.as_bytes().last()];
    if ends.into_iter().flatten().all(u8::is_ascii_graphic) && text.is_ascii() {
        return text.into();
    }
    normalise(trim(text))
}

#[inline]
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace() || c == BYTE_ORDER_MARK || c == char::from(CTRL_Z)
    })
}

pub(super) fn normalise(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    text.nfc().map(|c| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c }).collect()
}
