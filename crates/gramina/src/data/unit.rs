//! What the symbols on one side of a pair are.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::text::{Split, Text};

/// What the symbols on one side of a pair are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// What stands between spaces.
    #[strum(to_string = "words")]
    Words,
    /// Characters.
    #[strum(to_string = "letters")]
    Letters,
    /// Characters with their accents apart, and Korean syllables as their letters (Unicode's NFD).
    #[strum(to_string = "decomposed letters")]
    DecomposedLetters,
}

impl Unit {
    /// How text splits into them, once it is decomposed.
    pub fn split(self) -> Split {
        if self == Self::Words { Split::Words } else { Split::Chars }
    }

    /// The names of the symbols of `text`.
    pub(crate) fn names(self, text: Text<'_>) -> Vec<String> {
        let names = text.symbols(self.split());
        if self == Self::DecomposedLetters {
            return names.flat_map(|name| name.nfd()).map(String::from).collect();
        }
        names.map(String::from).collect()
    }

    /// `names` with any decomposed letters put together again.
    pub(crate) fn composed(self, names: Vec<String>) -> Vec<String> {
        if self == Self::DecomposedLetters {
            names.concat().nfc().map(String::from).collect()
        } else {
            names
        }
    }
}

impl From<Split> for Unit {
    fn from(split: Split) -> Self {
        if split == Split::Words { Self::Words } else { Self::Letters }
    }
}
