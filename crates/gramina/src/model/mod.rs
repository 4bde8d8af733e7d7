//! Automata, and the model that joins one to its alphabet and its history.

mod automaton;
mod dfa;
mod distribution;
mod edits;
mod equivalence;
mod hmm;
mod markov;
mod minimise;
mod mixture;
mod pdfa;
mod pnfa;
mod sampling;
mod table;
mod training;

use serde::{Deserialize, Serialize};

pub use automaton::{Automaton, Kind};
pub use dfa::Dfa;
pub use distribution::{Cursor, Distribution};
pub use edits::Edits;
pub use hmm::{Emitting, Hmm, Weights};
pub use markov::Markov;
pub use mixture::Mixture;
pub use pdfa::{BackOff, Pdfa, Smoothing};
pub use pnfa::Pnfa;
pub use sampling::Sampler;
pub(crate) use sampling::pick;
pub use table::{START, StateId, Table, Transition};
pub use training::{Candidate, Training, Verdict};

use crate::error::require;
use crate::{Alphabet, Classes, Result, Split, Symbol, Text};

/// An automaton with all that is needed to apply it to text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    pub training: Training,
    pub split: Split,
    pub alphabet: Alphabet,
    pub classes: Classes,
    pub automaton: Automaton,
}

impl Model {
    pub fn dfa(&self) -> Option<&Dfa> {
        match &self.automaton {
            Automaton::Dfa(dfa) => Some(dfa),
            _ => None,
        }
    }

    /// The symbols of `text`, split as the training strings were.
    pub fn encode(&self, text: &str) -> Vec<Symbol> {
        let mut string = Vec::new();
        self.encode_into(Text::Plain(text), &mut string);
        string
    }

    /// Replaces `string` with the symbols of `text`.
    #[inline]
    pub fn encode_into(&self, text: Text<'_>, string: &mut Vec<Symbol>) {
        string.clear();
        for name in text.symbols(self.split) {
            string.push(self.alphabet.symbol(name));
        }
    }

    /// `string` as it is written on a line.
    pub fn spell(&self, string: &[Symbol]) -> String {
        self.alphabet.spell(string, self.split)
    }

    /// Checks that the parts, each valid alone, fit together.
    pub(crate) fn validate(&self) -> Result<()> {
        let symbols = self.automaton.symbols();
        require(symbols == self.alphabet.len(), "the automaton and the alphabet differ in size")?;
        let classes = self.classes.names().len();
        require(
            self.dfa()
                .is_none_or(|dfa| dfa.classes().iter().all(|&class| (class as usize) < classes)),
            "a state has a class that the model does not name",
        )
    }
}
