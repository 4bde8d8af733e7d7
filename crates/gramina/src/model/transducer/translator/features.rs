//! What a translator's network sees at one place of an input: the symbols around it, and the last outputs.
//!
//! Each feature is the number of a row of weights. Stored models depend on this numbering, so it must never change.

use serde::{Deserialize, Serialize};

use crate::Symbol;

/// How many letters it sees on each side, and how many words.
const LETTER_REACH: usize = 5;
const WORD_REACH: usize = 3;
/// It also sees which words stand this far to each side, but not where.
const BAG_REACH: usize = 14;
/// How many of the last outputs it sees.
const LAST_OUTPUTS: usize = 3;
/// The values of each of a word's traits.
const TRAIT_VALUES: [usize; 3] = [8, 128, 256];

/// The slot that rare and unknown symbols share.
pub(crate) const RARE: u32 = 0;
/// So many of the commonest symbols, and of the commonest chunks, have slots of their own. It bounds a model's size.
pub(crate) const MAX_SLOTS: usize = 3_000;

/// An input symbol. After the alphabet come the unknown symbol, and then the end of the string.
#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub symbol: Symbol,
    /// Its shape, and hashes of its last two and three letters. They say most of a word that is unknown.
    pub traits: [u8; 3],
}

impl Token {
    pub fn new(symbol: Symbol, name: &str) -> Self {
        let length = name.chars().count();
        let shape = match name.chars().filter(char::is_ascii_digit).count() {
            0 if name.starts_with(char::is_uppercase) => 0,
            0 if length <= 3 => 1,
            0 => 2,
            digits if digits < length => 3,
            digits => 3 + digits.min(4) as u8,
        };
        let ending = |letters: usize, values: usize| {
            let hash = name
                .chars()
                .rev()
                .take(letters)
                .fold(0_u32, |hash, c| (hash ^ u32::from(c)).wrapping_mul(0x9e37_79b1));
            ((hash >> 16) as usize % values) as u8
        };
        Self { symbol, traits: [shape, ending(2, TRAIT_VALUES[1]), ending(3, TRAIT_VALUES[2])] }
    }
}

/// What has been written so far, as slots, the last first.
#[derive(Clone, Copy)]
pub(crate) struct History {
    outputs: [u32; LAST_OUTPUTS],
    chunk: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Features {
    /// The slot of each input symbol, and of each output symbol.
    pub inputs: Slots,
    pub outputs: Slots,
    /// Whether each input is a vowel. `None` if they are words.
    pub vowels: Option<Vec<bool>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Slots {
    pub of_symbols: Vec<u32>,
    /// With [`RARE`].
    pub count: usize,
}

impl Slots {
    #[inline]
    pub fn of(&self, symbol: Symbol) -> u32 {
        self.of_symbols.get(symbol as usize).copied().unwrap_or(RARE)
    }

    fn fits(&self, symbols: usize) -> bool {
        let are_in_range = self.of_symbols.iter().all(|&slot| (slot as usize) < self.count);
        self.of_symbols.len() == symbols
            && are_in_range
            && (1..=MAX_SLOTS + 1).contains(&self.count)
    }
}

impl Features {
    pub fn unknown(&self) -> Symbol {
        self.inputs.of_symbols.len() as Symbol
    }

    pub fn end(&self) -> Token {
        Token::new(self.unknown() + 1, "")
    }

    pub(super) fn fits(&self, outputs: usize) -> bool {
        let inputs = self.unknown() as usize;
        self.inputs.fits(inputs)
            && self.outputs.fits(outputs)
            && self.vowels.as_ref().is_none_or(|all| all.len() == inputs)
    }

    fn reach(&self) -> usize {
        if self.vowels.is_some() { LETTER_REACH } else { WORD_REACH }
    }

    /// The rows for one place around a symbol: its slots, the start and the end of the string, and a vowel or not.
    fn place_rows(&self) -> usize {
        self.inputs.count + 4
    }

    fn input_rows(&self) -> usize {
        let of_words = if self.vowels.is_some() {
            0
        } else {
            2 * self.inputs.count + TRAIT_VALUES.iter().sum::<usize>()
        };
        (2 * self.reach() + 1) * self.place_rows() + of_words
    }

    /// How many features there are, given so many `chunks`.
    pub fn count(&self, chunks: usize) -> usize {
        self.input_rows() + LAST_OUTPUTS * (self.outputs.count + 1) + chunks.min(MAX_SLOTS) + 2
    }

    /// Adds the features of the input around the place `at`. The first is that of its own symbol.
    #[inline]
    pub fn add_of_input(&self, input: &[Token], at: usize, features: &mut Vec<u32>) {
        let reach = self.reach();
        let slots = self.inputs.count;
        for place in [reach].into_iter().chain((0..=2 * reach).filter(|&place| place != reach)) {
            let first = place * self.place_rows();
            // The last token is the end of the string.
            let symbol = (at + place)
                .checked_sub(reach)
                .map(|at| input[..input.len() - 1].get(at).map(|token| token.symbol));
            let row = match symbol {
                None => slots,
                Some(None) => slots + 1,
                Some(Some(symbol)) => self.inputs.of(symbol) as usize,
            };
            features.push((first + row) as u32);
            let is_vowel = self
                .vowels
                .as_ref()
                .zip(symbol.flatten())
                .and_then(|(vowels, symbol)| vowels.get(symbol as usize));
            features.extend(
                is_vowel.map(|&is_vowel| (first + slots + 2 + usize::from(is_vowel)) as u32),
            );
        }
        if self.vowels.is_none() {
            self.add_of_words(input, at, features);
        }
    }

    fn add_of_words(&self, input: &[Token], at: usize, features: &mut Vec<u32>) {
        let mut first = (2 * WORD_REACH + 1) * self.place_rows();
        let before = &input[at.saturating_sub(BAG_REACH)..at];
        let after = &input[at + 1..input.len().min(at + 1 + BAG_REACH)];
        for bag in [before, after] {
            features.extend(bag.iter().map(|token| first as u32 + self.inputs.of(token.symbol)));
            first += self.inputs.count;
        }
        for (value, values) in input[at].traits.into_iter().zip(TRAIT_VALUES) {
            features.push(first as u32 + u32::from(value));
            first += values;
        }
    }

    /// The history before anything is written.
    pub fn start(&self) -> History {
        History { outputs: [self.outputs.count as u32; LAST_OUTPUTS], chunk: 0 }
    }

    /// `history` after the chunk with this `number` and these `outputs`.
    #[inline]
    pub fn after(&self, mut history: History, number: u32, outputs: &[Symbol]) -> History {
        for &output in outputs {
            history.outputs.rotate_right(1);
            history.outputs[0] = self.outputs.of(output);
        }
        History { chunk: 1 + number.min(MAX_SLOTS as u32), ..history }
    }

    #[inline]
    pub fn of_history(&self, History { outputs, chunk }: History) -> [u32; LAST_OUTPUTS + 1] {
        let first = |place: usize| (self.input_rows() + place * (self.outputs.count + 1)) as u32;
        [
            first(0) + outputs[0],
            first(1) + outputs[1],
            first(2) + outputs[2],
            first(LAST_OUTPUTS) + chunk,
        ]
    }

    /// How many rows score so many `chunks`.
    pub fn part_count(&self, chunks: usize) -> usize {
        2 * (self.outputs.count + 1) + chunks.min(MAX_SLOTS) + 1
    }

    /// The rows that score a chunk: by its first output, by its last, and by its `number`. So rare chunks learn from common ones.
    #[inline]
    pub fn parts(&self, number: u32, outputs: &[Symbol]) -> [u32; 3] {
        let none = self.outputs.count as u32;
        let [first, last] = [outputs.first(), outputs.last()]
            .map(|output| output.map_or(none, |&output| self.outputs.of(output)));
        [first, none + 1 + last, 2 * (none + 1) + number.min(MAX_SLOTS as u32)]
    }
}
