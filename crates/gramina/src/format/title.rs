//! Telling a header or a title from the bare strings below it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Split, Text};

/// Whether the first line is made of names, and is the only one whose symbols are mostly its own.
pub(super) fn stands_out(head: &[String]) -> bool {
    let [first, rest @ ..] = head else { return false };
    let named = first.chars().all(|c| c.is_alphanumeric() || " _-:#/.,()".contains(c))
        && first.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 2);
    if !named || rest.len() < 3 {
        return false;
    }
    let split =
        if rest.iter().any(|line| line.contains(' ')) { Split::Words } else { Split::Chars };
    let symbols: Vec<FxHashSet<_>> =
        head.iter().map(|line| Text::Plain(line).symbols(split).take(1_000).collect()).collect();
    let mut lines = FxHashMap::<&str, usize>::default();
    symbols.iter().flatten().for_each(|symbol| *lines.entry(symbol).or_default() += 1);
    let strange = |own: &FxHashSet<&str>| {
        2 * own.iter().filter(|&symbol| lines[symbol] == 1).count() > own.len()
    };
    strange(&symbols[0]) && !symbols[1..].iter().any(strange)
}

/// Outside a table, a rare string may stand out too. So a title must also be marked as one, or be
/// the only line with a space, which would make one symbol of each other line.
pub(super) fn is_title(head: &[String]) -> bool {
    let [first, rest @ ..] = head else { return false };
    let marked = first.starts_with('#') || first.starts_with("//") || first.ends_with(':');
    (marked || (first.contains(' ') && rest.iter().all(|line| !line.contains(' '))))
        && stands_out(head)
}
