//! The symbols of a sample or a model, which turn text into numbers and back.
//!
//! Symbols are numbered in the order of their names, so that the order of the input cannot affect
//! a model.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub(crate) use super::interner::Interner;
use super::text::{EMPTY_STRING, Split, Text};
use crate::error::{Error, Result, require};

/// A symbol's place in its [`Alphabet`].
pub type Symbol = u32;

/// When names hold spaces, a name is sought across at most this many spaces and commas for each
/// word of the longest. It keeps splitting linear, and is a generous margin.
const MAX_SEPARATORS_PER_WORD: usize = 8;

/// A set of symbols, ordered as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Alphabet {
    interner: Interner,
    /// The most words in a name. Activities such as "Receive order" have several.
    max_words: usize,
    unknown_name: String,
    /// In order of their characters.
    stand_ins: Vec<StandIn>,
}

/// The characters from the first to the second, inclusive, that are not in an alphabet, read as
/// this symbol. That is how a small alphabet holds a class of a regular expression, such as `\w`.
pub(crate) type StandIn = (char, char, Symbol);

impl Alphabet {
    /// The alphabet of these `names`, which may come in any order and may repeat.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names: Vec<&str> = names.into_iter().collect();
        names.sort_unstable();
        let mut interner = Interner::default();
        for name in &names {
            interner.intern(name);
        }
        let word_counts = names.iter().map(|name| name.split_ascii_whitespace().count());
        let max_words = word_counts.max().unwrap_or(1);
        let mut unknown_name = String::from("(unknown)");
        while interner.get(&unknown_name).is_some() {
            unknown_name = format!("({unknown_name})");
        }
        Self { interner, max_words, unknown_name, stand_ins: Vec::new() }
    }

    /// The alphabet of these `names`. It renumbers `symbols`, which are their numbers so far, to match.
    pub(super) fn renumbering(names: &Interner, symbols: &mut [Symbol]) -> Self {
        let alphabet = Self::new(names.names().iter().map(String::as_str));
        let renumbered: Vec<Symbol> =
            names.names().iter().map(|name| alphabet.symbol(name)).collect();
        for symbol in symbols {
            *symbol = renumbered[*symbol as usize];
        }
        alphabet
    }

    /// The same with these `stand_ins`. Fails unless they are in order, and for its own symbols.
    pub(crate) fn with_stand_ins(self, stand_ins: Vec<StandIn>) -> Result<Self> {
        let is_valid = |&(first, last, symbol): &StandIn| first <= last && symbol < self.unknown();
        let are_valid = stand_ins.iter().all(is_valid) && stand_ins.is_sorted_by(|a, b| a.1 < b.0);
        require(are_valid, "the ranges of characters are out of order")?;
        Ok(Self { stand_ins, ..self })
    }

    /// Whether it reads some characters that it does not list.
    pub(crate) fn has_stand_ins(&self) -> bool {
        !self.stand_ins.is_empty()
    }

    pub(crate) fn stand_ins(&self) -> &[StandIn] {
        &self.stand_ins
    }

    /// The symbols of both. Where they read characters outside them, it has one of each range that
    /// they may treat differently.
    pub(crate) fn union(&self, other: &Self) -> Self {
        let is_known =
            |name: &String| self.interner.get(name).or(other.interner.get(name)).is_some();
        let ranges = self.stand_ins.iter().chain(&other.stand_ins);
        let starts = ranges.flat_map(|&(first, last, _)| [Some(first), (last..=char::MAX).nth(1)]);
        let starts: Vec<char> = starts.flatten().collect::<BTreeSet<_>>().into_iter().collect();
        let mut parts = Vec::new();
        for (at, &first) in starts.iter().enumerate() {
            let last =
                starts.get(at + 1).and_then(|&next| (first..next).next_back()).unwrap_or(char::MAX);
            let witness = (first..=last).map(String::from).find(|name| !is_known(name));
            parts.extend(witness.map(|witness| (first, last, witness)));
        }
        let witnesses = parts.iter().map(|(.., witness)| witness.as_str());
        let both = Self::new(self.names().chain(other.names()).chain(witnesses));
        let stand_ins = parts
            .iter()
            .map(|(first, last, witness)| (*first, *last, both.symbol(witness)))
            .collect();
        Self { stand_ins, ..both }
    }

    /// What each of its symbols is in `other`.
    pub(crate) fn numbered_in(&self, other: &Self) -> Vec<Symbol> {
        self.names().map(|name| other.symbol(name)).collect()
    }

    /// The number of symbols, not counting [`Self::unknown`].
    pub fn len(&self) -> usize {
        self.interner.names().len()
    }

    /// Whether it has no symbols.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The names of the symbols, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.interner.names().iter().map(String::as_str)
    }

    /// The one symbol that stands for everything outside the alphabet.
    pub fn unknown(&self) -> Symbol {
        self.len() as Symbol
    }

    /// What exports call that symbol: a name that no other has.
    pub(crate) fn unknown_name(&self) -> &str {
        &self.unknown_name
    }

    /// The symbol called `name`, or [`Self::unknown`].
    #[inline(always)]
    pub fn symbol(&self, name: &str) -> Symbol {
        self.interner.get(name).unwrap_or_else(|| self.stand_in(name).unwrap_or(self.unknown()))
    }

    #[cold]
    fn stand_in(&self, name: &str) -> Option<Symbol> {
        let char: char = name.parse().ok()?;
        let at = self.stand_ins.partition_point(|&(_, last, _)| last < char);
        self.stand_ins.get(at).filter(|&&(first, ..)| first <= char).map(|&(.., symbol)| symbol)
    }

    /// The name of `symbol`, or the replacement character U+FFFD if it is not in the alphabet.
    pub fn name(&self, symbol: Symbol) -> &str {
        self.interner.names().get(symbol as usize).map_or("\u{fffd}", String::as_str)
    }

    /// The names of the symbols of `string`.
    pub(crate) fn names_of(&self, string: &[Symbol]) -> Vec<String> {
        string.iter().map(|&symbol| self.name(symbol).into()).collect()
    }

    /// Replaces `string` with the symbols of `text`.
    #[inline]
    pub fn encode(&self, text: Text<'_>, split: Split, string: &mut Vec<Symbol>) {
        string.clear();
        if let Text::Plain(text) = text
            && self.has_phrases()
        {
            string.extend(self.split_phrases(text).map(|name| self.symbol(name)));
        } else {
            for name in text.symbols(split) {
                string.push(self.symbol(name));
            }
        }
    }

    /// The names of the symbols that [`Self::encode`] gives.
    pub fn split<'a>(&self, text: Text<'a>, split: Split) -> Vec<&'a str> {
        if let Text::Plain(text) = text
            && self.has_phrases()
        {
            self.split_phrases(text).collect()
        } else {
            text.symbols(split).collect()
        }
    }

    /// `string` as it is written on a line.
    pub fn spell(&self, string: &[Symbol], split: Split) -> String {
        if string.is_empty() {
            return EMPTY_STRING.into();
        }
        let separator = match split {
            Split::Words if self.has_phrases() => ", ",
            Split::Words => " ",
            Split::Chars => "",
        };
        let names: Vec<&str> = string.iter().map(|&symbol| self.name(symbol)).collect();
        names.join(separator)
    }

    /// Whether `text` has spaces that cannot be symbols.
    pub(crate) fn is_spaced(&self, text: Text<'_>) -> bool {
        text.plain().is_some_and(|text| text.contains(' ')) && self.interner.get(" ").is_none()
    }

    /// Whether some name has several words, so that a space does not always end a symbol.
    #[inline]
    fn has_phrases(&self) -> bool {
        self.max_words > 1
    }

    /// Splits `text` into names that may hold spaces, with commas or spaces between them. The longest name wins.
    /// The report's `symbols.js` does the same.
    fn split_phrases<'a>(&self, mut text: &'a str) -> impl Iterator<Item = &'a str> {
        let has_commas = text.contains(',');
        std::iter::from_fn(move || {
            text = text.trim_start_matches(is_separator);
            let length =
                self.known_length(text).unwrap_or_else(|| self.unknown_length(text, has_commas));
            let (name, rest) = text.split_at(length);
            text = rest;
            if name.is_empty() { None } else { Some(name) }
        })
    }

    /// The length of the longest name that `text` starts with.
    fn known_length(&self, text: &str) -> Option<usize> {
        let separators = text.match_indices(is_separator).map(|(at, _)| at);
        let ends = separators.take(MAX_SEPARATORS_PER_WORD * self.max_words).chain([text.len()]);
        ends.filter(|&end| self.interner.get(&text[..end]).is_some()).last()
    }

    /// An unknown name runs to the next comma or, in a string without commas, to the next name that is known.
    fn unknown_length(&self, text: &str, has_commas: bool) -> usize {
        let mut separators = text.match_indices(is_separator).map(|(at, _)| at);
        let end = if has_commas {
            text.find(',')
        } else {
            separators.find(|&at| self.known_length(&text[at + 1..]).is_some())
        };
        text[..end.unwrap_or(text.len())].trim_ascii_end().len()
    }
}

fn is_separator(c: char) -> bool {
    c.is_ascii_whitespace() || c == ','
}

impl PartialEq for Alphabet {
    fn eq(&self, other: &Self) -> bool {
        self.interner.names() == other.interner.names() && self.stand_ins == other.stand_ins
    }
}

/// An alphabet in a model file.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "the alphabet is not a list of names")]
enum Stored {
    Names(Vec<String>),
    WithRanges { names: Vec<String>, ranges: Vec<StandIn> },
}

/// Sorting the names here would renumber the model's symbols, so they must already be in order.
impl TryFrom<Stored> for Alphabet {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        let (names, ranges) = match stored {
            Stored::Names(names) => (names, Vec::new()),
            Stored::WithRanges { names, ranges } => (names, ranges),
        };
        require(names.is_sorted_by(|a, b| a < b), "the alphabet is out of order")?;
        Self::new(names.iter().map(String::as_str)).with_stand_ins(ranges)
    }
}

impl From<Alphabet> for Stored {
    fn from(alphabet: Alphabet) -> Self {
        let names = alphabet.interner.names().to_vec();
        let ranges = alphabet.stand_ins;
        if ranges.is_empty() { Self::Names(names) } else { Self::WithRanges { names, ranges } }
    }
}
