//! Noticing strings whose symbols have commas or arrows between them, in place of spaces.

use rustc_hash::FxHashSet;

use crate::{Error, Place, Result, quoted};

const SEPARATORS: [&str; 5] = [",", ";", "|", "->", "→"];
/// The strings that are looked at.
const ENOUGH: usize = 200;

#[derive(Clone, Debug, Default)]
pub(super) struct Lists {
    strings: usize,
    /// How many may be lists of names, and how many are a lone name.
    lists: usize,
    lone: usize,
    /// The names in those lists.
    items: Vec<String>,
    /// Where the first list is, and its separator.
    first: Option<(String, &'static str)>,
}

/// A digit or a single letter is as likely to be one of a string's characters.
fn is_name(item: &str) -> bool {
    item.starts_with(char::is_alphabetic)
        && (2..60).contains(&item.chars().count())
        && item.chars().all(|c| c.is_alphanumeric() || " _-.".contains(c))
}

impl Lists {
    #[inline]
    pub fn add(&mut self, place: Place<'_>, text: &str) {
        if self.strings == ENOUGH {
            return;
        }
        self.strings += 1;
        let Some(separator) = SEPARATORS.into_iter().find(|&mark| text.contains(mark)) else {
            return self.lone += usize::from(is_name(text));
        };
        let items = text.split(separator).map(str::trim).take(1_000);
        if items.clone().all(is_name) {
            self.lists += 1;
            self.items.extend(items.map(String::from));
            self.first.get_or_insert_with(|| (place.to_string(), separator));
        }
    }

    /// Fails if the strings are all names, most of them in lists, and the same names keep coming.
    pub fn check(&self) -> Result<()> {
        let distinct = self.items.iter().collect::<FxHashSet<_>>().len();
        let listed = self.lists + self.lone == self.strings && self.lists > 2 * self.lone;
        match &self.first {
            Some((place, separator)) if listed && 3 * distinct <= 2 * self.items.len() => {
                Err(Error::Data(format!(
                    "{place}: the strings seem to be lists with {} between their symbols; put spaces there instead, or write the lists as JSON Lines. If it is part of the text, give --symbols words or --symbols chars",
                    quoted(separator)
                )))
            }
            _ => Ok(()),
        }
    }
}
