//! How a transducer's text becomes symbols, and its symbols text.

use serde::{Deserialize, Serialize};

use crate::{Alphabet, Symbol, Text, Unit};

/// The symbols on the two sides of a transducer or a translator. The names of the inputs are the model's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sides {
    /// What the inputs are, and what the outputs are.
    pub units: [Unit; 2],
    /// The names of the outputs.
    pub outputs: Box<Alphabet>,
}

impl Sides {
    /// The names of the inputs in `text`. One that the `alphabet` has only in another case is read as that.
    pub(crate) fn inputs(&self, text: Text<'_>, alphabet: &Alphabet) -> Vec<String> {
        let is_known = |name: &String| alphabet.symbol(name) != alphabet.unknown();
        let mut names = match self.units[0] {
            Unit::Words => {
                alphabet.split(text, self.units[0].split()).into_iter().map(String::from).collect()
            }
            Unit::Letters | Unit::DecomposedLetters => self.units[0].names(text),
        };
        for name in names.iter_mut().filter(|name| !is_known(name)) {
            if let Some(other) =
                [name.to_lowercase(), name.to_uppercase()].into_iter().find(is_known)
            {
                *name = other;
            }
        }
        names
    }

    /// The names of some `outputs`, of which any that are passed through come from these `inputs`.
    pub(crate) fn names_of(&self, outputs: &[Symbol], inputs: &[&str]) -> Vec<String> {
        let name = |&output: &Symbol| match output.checked_sub(self.outputs.unknown()) {
            Some(place) => inputs[place as usize].into(),
            None => self.outputs.name(output).into(),
        };
        outputs.iter().map(name).collect()
    }

    /// A line for a summary.
    pub(super) fn describe(&self) -> String {
        format!("It reads {} and writes {}", self.units[0], self.units[1])
    }
}
