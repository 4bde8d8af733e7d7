//! The oracle, behind a memory of its answers.

use rustc_hash::FxHashMap;

use crate::{Alphabet, Control, Error, Result, Split, Symbol, quoted};

/// Strings, and whether each belongs to the language.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    known: FxHashMap<Box<[Symbol]>, bool>,
    /// Scratch space for joining a question's parts.
    question: Vec<Symbol>,
}

impl Answers {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an answer, and returns the earlier one for that string, if any.
    pub fn insert(&mut self, string: &[Symbol], answer: bool) -> Option<bool> {
        self.known.insert(string.into(), answer)
    }

    /// All of them, in an order that depends only on how they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[Symbol], bool)> {
        self.known.iter().map(|(string, &answer)| (&**string, answer))
    }
}

pub(super) struct Teacher<'a> {
    pub alphabet: &'a Alphabet,
    pub oracle: &'a mut dyn FnMut(&[Symbol]) -> Result<bool>,
    pub answers: &'a mut Answers,
    pub control: &'a Control,
    /// How many new strings it has put to the oracle.
    pub asked: u64,
}

impl Teacher<'_> {
    /// Whether the string that `parts` make up belongs.
    pub fn ask(&mut self, parts: &[&[Symbol]]) -> Result<bool> {
        let Answers { known, question } = &mut *self.answers;
        question.clear();
        parts.iter().for_each(|part| question.extend_from_slice(part));
        if let Some(&answer) = known.get(&question[..]) {
            return Ok(answer);
        }
        if self.control.should_stop() {
            return Err(Error::Limit("stopped before there was a first hypothesis".into()));
        }
        let answer = (self.oracle)(question)?;
        known.insert(question[..].into(), answer);
        self.asked += 1;
        Ok(answer)
    }

    /// Asks again, and fails if the answer has changed.
    pub fn confirm(&mut self, string: &[Symbol]) -> Result<()> {
        let known = self.ask(&[string])?;
        if (self.oracle)(string)? == known {
            return Ok(());
        }
        self.answers.known.remove(string);
        Err(Error::Data(format!(
            "the oracle answered {} for {}, which contradicts an earlier or a given answer; it must start afresh for each string",
            u8::from(!known),
            quoted(&self.alphabet.spell(string, Split::Words))
        )))
    }
}
