//! Measuring a machine on test pairs.

use super::{Evaluation, Perplexity};
use crate::data::sample::unequal_sides;
use crate::model::{Mdp, OfKind, Transduce};
use crate::{Model, Record, Result, Split, Symbol, Text};

/// How many of a machine's answers are wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OutputErrors {
    /// The pairs that were measured.
    pub pairs: u64,
    /// Those with any wrong output.
    pub wrong_pairs: u64,
    /// Their outputs.
    pub symbols: u64,
    /// Those that are wrong. If the machine lacks a transition of a pair, all its outputs are. For a
    /// transducer or a translator, it is the edit distance from the right ones.
    pub wrong_symbols: u64,
}

impl OutputErrors {
    /// The share of the pairs whose whole output is right.
    pub fn accuracy(&self) -> f64 {
        (self.pairs - self.wrong_pairs) as f64 / self.pairs as f64
    }

    /// The share of the outputs that are wrong.
    pub fn symbol_error_rate(&self) -> f64 {
        self.wrong_symbols as f64 / self.symbols.max(1) as f64
    }
}

pub(super) struct OutputTally<'a> {
    transducer: &'a dyn Transduce,
    are_outputs_chars: bool,
    errors: OutputErrors,
    first_wrong: Option<String>,
    mdp: Option<&'a Mdp>,
    perplexity: Perplexity,
}

impl<'a> OutputTally<'a> {
    pub fn new(model: &'a Model, transducer: &'a dyn Transduce) -> Self {
        Self {
            transducer,
            are_outputs_chars: transducer
                .output_alphabet()
                .names()
                .all(|name| name.chars().count() == 1),
            errors: OutputErrors::default(),
            first_wrong: None,
            mdp: Mdp::within(&model.automaton),
            perplexity: Perplexity::default(),
        }
    }

    /// `inputs` are the symbols of `record`.
    pub fn add(&mut self, record: Record<'_>, inputs: &[Symbol]) -> Result<()> {
        let text = outputs_of(record)?;
        let names = self.transducer.output_alphabet();
        let are_chars = self.are_outputs_chars && inputs.len() != 1 && !names.is_spaced(text);
        let mut actual = Vec::new();
        names.encode(text, if are_chars { Split::Chars } else { Split::Words }, &mut actual);
        let Some(extra @ 0..=1) = actual.len().checked_sub(inputs.len()) else {
            return Err(record.place.error(unequal_sides(inputs.len(), actual.len())));
        };
        let (before, answers) = actual.split_at(extra);
        let starts = before.first().copied().zip(self.transducer.start_output());
        let wrong = usize::from(starts.is_some_and(|(actual, own)| actual != own))
            + match self.transducer.transduce(inputs) {
                Some(own) => own.iter().zip(answers).filter(|(own, actual)| own != actual).count(),
                None => answers.len(),
            };
        if wrong > 0 && self.mdp.is_none() {
            self.first_wrong.get_or_insert_with(|| record.place.to_string());
        }
        let repeats = u64::from(record.count);
        self.errors.pairs += repeats;
        self.errors.wrong_pairs += repeats * u64::from(wrong > 0);
        self.errors.symbols += repeats * actual.len() as u64;
        self.errors.wrong_symbols += repeats * wrong as u64;
        // A perplexity counts the end of a string too, which here is not predicted.
        if let (Some(mdp), Some(length)) = (self.mdp, inputs.len().checked_sub(1)) {
            self.perplexity.add(length, mdp.log2_prob(inputs, answers), record.count);
        }
        Ok(())
    }

    pub fn finish(self) -> Evaluation {
        Evaluation {
            strings: self.errors.pairs,
            outputs: Some(self.errors),
            first_wrong: self.first_wrong,
            perplexity: (self.perplexity.strings > 0).then_some(self.perplexity),
            ..Evaluation::default()
        }
    }
}

/// The outputs of a test pair. Fails if it has none.
pub(super) fn outputs_of(record: Record<'_>) -> Result<Text<'_>> {
    let fault = "this string has no outputs to measure against; `predict` gives the model's own";
    record.output.ok_or_else(|| record.place.error(fault))
}
