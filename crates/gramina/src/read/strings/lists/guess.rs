//! Judges whether plain strings are lists, and with which separator.
//!
//! Lists are made of a few names that recur. Prose and addresses have commas too, but their parts
//! seldom recur, and the strings of a formal language have other marks among theirs. Between those,
//! the user is asked. The shares are rules of thumb.

use rustc_hash::FxHashSet;

use super::items::{SEPARATORS, has_quotes, printed, split};
use crate::data::columns::NONE;
use crate::display::quoted;
use crate::error::message;
use crate::{Error, Place, Record, Result, Setting, Text};

/// At least this share of the strings must be lists of several items.
pub(super) const MIN_LIST_SHARE: f64 = 1.0 / 3.0;
/// This share counts as nearly all.
const NEARLY_ALL: f64 = 0.9;
/// Names recur if at most this share of them are distinct.
const MAX_DISTINCT_SHARE: f64 = 2.0 / 3.0;
/// A longer item than this many bytes is probably prose.
const MAX_NAME_LENGTH: usize = 100;
/// What a name may have beside letters and digits.
const NAME_MARKS: &str = " _-./:&'#@,";

/// The separator of the `records`, if they are lists. Fails if that is in doubt.
pub(super) fn guess<'a>(records: impl Iterator<Item = Record<'a>>) -> Result<Option<&'static str>> {
    let strings: Vec<Counted<'a>> = records.filter_map(Counted::new).collect();
    let weight = |test: &dyn Fn(&str) -> bool| -> f64 {
        strings.iter().filter(|string| test(string.text)).map(|string| string.weight).sum()
    };
    let total = weight(&|_| true);
    let is_printed = total > 0.0 && weight(&|text| printed(text).is_some()) >= NEARLY_ALL * total;
    if is_printed && weight(&has_quotes) > 0.0 {
        // numpy prints no commas.
        let has_any =
            |marks: [&str; 2]| weight(&|text| marks.iter().any(|mark| text.contains(mark))) > 0.0;
        let has_spaces = has_any(["' '", "\" \""]) && !has_any(["', '", "\", \""]);
        return Ok(Some(if has_spaces { " " } else { "," }));
    }
    let weights = SEPARATORS.map(|separator| weight(&|text| text.contains(separator)));
    let most = weights.into_iter().fold(0.0, f64::max);
    let is_usual = |&(_, weight): &(&str, f64)| weight > 0.0 && weight >= NEARLY_ALL * most;
    let usual = SEPARATORS.into_iter().zip(weights).find(is_usual).map(|(separator, _)| separator);
    let Some(separator) = usual.or(is_printed.then_some(" ")) else { return Ok(None) };
    Candidate::new(separator, &strings).judge(total, is_printed)
}

/// A string that is not empty, and how often it occurs.
struct Counted<'a> {
    place: Place<'a>,
    text: &'a str,
    weight: f64,
}

impl<'a> Counted<'a> {
    fn new(record: Record<'a>) -> Option<Self> {
        let Text::Plain(text) = record.text else { return None };
        (!text.is_empty()).then_some(Self {
            place: record.place,
            text,
            weight: record.count.into(),
        })
    }
}

/// What the strings are like as lists with one separator. The numbers count repeats.
#[derive(Default)]
struct Candidate<'a> {
    separator: &'static str,
    first_list: Option<Place<'a>>,
    /// The strings with several items that are all names, and those with an item that is not.
    lists: f64,
    misfits: f64,
    names: f64,
    distinct_names: FxHashSet<&'a str>,
    lengths: FxHashSet<usize>,
    /// The lists that have a space before their separator, and after it.
    spaced_before: f64,
    spaced_after: f64,
    /// The lists that could be one number, such as 1,000,000.
    thousands: f64,
}

impl<'a> Candidate<'a> {
    fn new(separator: &'static str, strings: &[Counted<'a>]) -> Self {
        let mut found = Self { separator, ..Self::default() };
        let (before, after) = (format!(" {separator}"), format!("{separator} "));
        for &Counted { place, text, weight } in strings {
            let items = split(text, separator);
            if !items.iter().all(|item| is_name(item)) {
                found.misfits += weight;
                continue;
            }
            found.names += weight * items.len() as f64;
            found.distinct_names.extend(&items);
            found.lengths.insert(items.len());
            if let [first, rest @ ..] = &items[..]
                && !rest.is_empty()
            {
                let share = |holds: bool| if holds { weight } else { 0.0 };
                let is_group = |item: &&str| item.len() == 3 && item.parse::<u16>().is_ok();
                found.first_list.get_or_insert(place);
                found.lists += weight;
                found.spaced_before += share(text.contains(&before));
                found.spaced_after += share(text.contains(&after));
                found.thousands +=
                    share(separator == "," && first.len() <= 3 && rest.iter().all(is_group));
            }
        }
        found
    }

    fn judge(&self, total: f64, is_printed: bool) -> Result<Option<&'static str>> {
        let Some(place) = self.first_list else { return Ok(None) };
        if self.lists < MIN_LIST_SHARE * total || self.is_language() {
            return Ok(None);
        }
        if is_printed && self.fits() {
            return Ok(Some(self.separator));
        }
        if !self.is_arrow() && self.is_prose_or_numbers() {
            return Ok(None);
        }
        if self.is_beyond_doubt() {
            Ok(Some(self.separator))
        } else {
            Err(doubt(place, self.separator))
        }
    }

    /// Whether the strings that are no lists are the negative examples of a language, or most of it.
    fn is_language(&self) -> bool {
        self.misfits > self.lists || (!self.fits() && self.are_characters())
    }

    fn is_prose_or_numbers(&self) -> bool {
        let is_like_name_and_title =
            self.are_pairs() && self.separator == "," && self.mostly(self.spaced_after);
        let are_round_numbers = self.thousands == self.lists && self.distinct_names.contains("000");
        !self.names_recur() || is_like_name_and_title || are_round_numbers
    }

    fn is_beyond_doubt(&self) -> bool {
        let has_phrases = self.distinct_names.iter().any(|name| name.contains(' '));
        // In `a,b` the comma is as much a character as the others, and in `x y ; z` as much a word.
        let may_be_word = !self.is_arrow() && has_phrases && self.mostly(self.spaced_before);
        let may_be_symbol = self.are_characters() || may_be_word || self.thousands == self.lists;
        // Items that are always as many may be the columns of a table.
        let is_varied =
            self.is_arrow() || self.lengths.len() > 1 || (has_phrases && !self.are_pairs());
        self.fits() && self.names_recur() && is_varied && !may_be_symbol
    }

    fn fits(&self) -> bool {
        self.lists >= NEARLY_ALL * (self.lists + self.misfits)
    }

    fn mostly(&self, list_count: f64) -> bool {
        list_count >= NEARLY_ALL * self.lists
    }

    fn names_recur(&self) -> bool {
        self.distinct_names.len() as f64 <= MAX_DISTINCT_SHARE * self.names
    }

    fn are_characters(&self) -> bool {
        self.distinct_names.iter().all(|name| name.chars().count() == 1)
    }

    fn are_pairs(&self) -> bool {
        self.lengths.iter().all(|&length| length == 2)
    }

    fn is_arrow(&self) -> bool {
        !matches!(self.separator, "," | ";" | "|")
    }
}

/// The error for strings, from `place` on, that may or may not be lists.
pub(super) fn doubt(place: Place<'_>, separator: &str) -> Error {
    place.error(message![
        format!("the strings may be lists with {} between their symbols; give ", quoted(separator)),
        Setting::Separator.to(separator),
        " if so, or else ",
        Setting::Separator.to(NONE),
    ])
}

fn is_name(item: &str) -> bool {
    // Brackets that close within a name, as in "Approve (manager)", are no formula's.
    let has_pairs = item.matches('(').count() == item.matches(')').count() && item.contains(' ');
    let fits =
        |c: char| c.is_alphanumeric() || NAME_MARKS.contains(c) || (has_pairs && "()".contains(c));
    item.contains(char::is_alphanumeric) && item.len() <= MAX_NAME_LENGTH && item.chars().all(fits)
}
