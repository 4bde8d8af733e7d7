//! What a transducer or a translator makes of a text.

use crate::{Error, Model, Result, Symbol, Text};

/// The most outputs that may be asked for. A round number that bounds the search.
const MAX_OUTPUTS: usize = 1_000;

/// One output for an input.
#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    /// The names of its symbols.
    pub symbols: Vec<String>,
    /// Those joined, with spaces if they are words.
    pub text: String,
    /// The probability that it is right. A transducer's one output has 1.
    pub probability: f64,
}

impl Model {
    /// Up to `count` outputs for `text`, the likeliest first. Hopeless ones are left out, and a transducer has none
    /// for an input that it has no path for.
    pub fn translate(&self, text: &str, count: usize) -> Result<Vec<Translation>> {
        self.translations(Text::Plain(&crate::read::clean(text)), count)
    }

    /// The same for the text of a record.
    pub fn translations(&self, text: Text<'_>, count: usize) -> Result<Vec<Translation>> {
        let transducer = self.transducer()?;
        let Some(sides) = transducer.sides() else {
            let kind = self.automaton.kind();
            return Err(Error::model(format!(
                "a model of kind {kind} answers each input by itself, and does not translate"
            )));
        };
        if !(1..=MAX_OUTPUTS).contains(&count) {
            return Err(Error::usage(format!("ask for 1 to {MAX_OUTPUTS} outputs")));
        }
        let names = self.names(text);
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let string: Vec<Symbol> = names.iter().map(|name| self.alphabet.symbol(name)).collect();
        let translation = |(outputs, probability): (Vec<Symbol>, f64)| {
            let symbols = sides.units[1].composed(sides.names_of(&outputs, &names));
            Translation { text: sides.units[1].split().join(&symbols), symbols, probability }
        };
        Ok(transducer
            .translations(&string, &names, count)
            .into_iter()
            .take(count)
            .map(translation)
            .collect())
    }
}
