//! Splits the text of a list into its items.

/// What people put between the items of a list. Where one holds another, the longer comes first.
pub(crate) const SEPARATORS: [&str; 9] = ["-->", "->", "=>", "→", ">>", ">", "|", ";", ","];

const QUOTES: [char; 2] = ['\'', '"'];

/// Whether `text` has the last byte of any separator, or a bracket. Most strings are quickly cleared.
#[inline]
pub(super) fn may_be_list(text: &str) -> bool {
    const END_OF_ARROW: u8 = "→".as_bytes()[2];
    text.bytes().fold(false, |found, byte| {
        found | matches!(byte, b'>' | b'|' | b';' | b',' | b'[' | END_OF_ARROW)
    })
}

/// The trimmed items of `text`, of which some may be empty. A list as a program prints it loses its
/// brackets and its quotes.
pub(super) fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut rest = printed(text).unwrap_or(text).trim();
    let mut items = Vec::new();
    while !rest.is_empty() {
        let (item, after) = take_quoted(rest, separator)
            .or_else(|| rest.split_once(separator))
            .unwrap_or((rest, ""));
        // A space in quotes is a symbol, as in a printed list of characters.
        items.push(if item == " " && rest.starts_with(QUOTES) { item } else { item.trim() });
        rest = after.trim_start();
    }
    items
}

/// What is inside the brackets of `[5, 22]`, `['a' 'b']` or `('a', 'b')`.
pub(super) fn printed(text: &str) -> Option<&str> {
    let within = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let is_quoted = |inner: &&str| inner.starts_with(QUOTES);
    // In `[[a]]` and `[ a ]`, the brackets are symbols.
    let is_flat = |inner: &&str| !inner.contains(['[', ']']) && !inner.ends_with(' ');
    let list = within('[', ']').filter(|inner| is_quoted(inner) || is_flat(inner));
    list.or_else(|| within('(', ')').filter(is_quoted))
}

/// Whether `text` is printed with quotes around its first item.
pub(super) fn has_quotes(text: &str) -> bool {
    printed(text).is_some_and(|inner| inner.starts_with(QUOTES))
}

/// If `text` starts with an item in quotes, that item, and what follows its separator.
fn take_quoted<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let (item, after) = text[1..].split_once(quote)?;
    let rest = after.strip_prefix(separator).or_else(|| after.trim_start().strip_prefix(separator));
    Some((item, rest.or(after.is_empty().then_some(""))?))
}
