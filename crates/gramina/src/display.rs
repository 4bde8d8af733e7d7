//! Words and numbers as messages and summaries show them.

use std::borrow::Cow;

/// The most characters of a user's text that a message quotes.
const QUOTED_CHARS: usize = 60;

/// `text` with its control characters spelled out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect::<String>().into()
}

/// The start of `text` in quotes, for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((cut, _)) => format!("\"{}…\"", printable(&text[..cut])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// A number with its noun: "1 state", "2 states".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// A number to three significant digits.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if size == 0.0 {
        return "0".into();
    }
    if !(1e-3..1e6).contains(&size) {
        return format!("{value:.2e}");
    }
    // 0.9996 rounds up to 1.00, so it must count as having a digit before the point.
    let magnitude = (1.0005 * size).log10().floor();
    let decimals = (2.0 - magnitude).max(0.0) as usize;
    format!("{value:.decimals$}")
}

/// A share as a percentage, to one decimal.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A share in few digits. It is not rounded to 0%, nor to 100% unless it is all but certain.
pub(crate) fn short_percent(share: f64) -> String {
    match 100.0 * share {
        99.5..99.9999 => ">99%".into(),
        percent @ 9.95.. => format!("{percent:.0}%"),
        percent @ 0.05.. => format!("{percent:.1}%"),
        _ if share > 0.0 => "<0.1%".into(),
        _ => "0%".into(),
    }
}

/// The nearest whole number, with commas between its thousands.
pub(crate) fn thousands(value: f64) -> String {
    let mut text = format!("{:.0}", value.abs());
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// A duration in the largest unit that it fills: "250 ms", "1.50 h".
pub fn duration(seconds: f64) -> String {
    const UNITS: [(f64, &str); 6] =
        [(86_400.0, "d"), (3_600.0, "h"), (60.0, "min"), (1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    match UNITS.into_iter().find(|&(size, _)| seconds >= size) {
        Some((size, unit)) => format!("{} {unit}", number(seconds / size)),
        None => "0 s".into(),
    }
}

/// What a report calls an input. It is shown to others, so a file's folders are left out.
pub fn base_name(name: &str) -> &str {
    let path = std::path::Path::new(name);
    path.file_name().and_then(|base| base.to_str()).filter(|_| path.exists()).unwrap_or(name)
}
