//! Tells the strings that follow none of the usual order: scrambled cases, or those of another process.
//!
//! In a log with many rare variants, such strings are not much more surprising than the rarest normal
//! ones. But a rare variant still keeps most of the usual order, so the model explains it better than
//! the frequencies of its symbols do. A string's *disorder* is the log of the odds that it came from
//! those frequencies alone, and not from the model (compare Eskin, 2000).

use serde::{Deserialize, Serialize};

use crate::{Sample, Symbol};

/// Added to each count, so that a symbol that the sample lacks has a finite surprise.
const PSEUDO_COUNT: f64 = 0.5;

/// The surprise at each event, whatever came before it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Unigram {
    symbols: Vec<f32>,
    end: f32,
    unknown: f32,
}

impl Unigram {
    pub fn of(sample: &Sample) -> Self {
        let mut counts = vec![0; sample.alphabet().len()];
        for example in sample.examples() {
            for &symbol in example.string {
                counts[symbol as usize] += u64::from(example.count);
            }
        }
        let events = (counts.iter().sum::<u64>() + sample.strings()) as f64;
        let bits = |count: u64| (events / (count as f64 + PSEUDO_COUNT)).log2() as f32;
        let symbols = counts.into_iter().map(bits).collect();
        Self { symbols, end: bits(sample.strings()), unknown: bits(0) }
    }

    /// The disorder of a string whose events have a `mean` surprise under the model.
    pub fn disorder(&self, string: &[Symbol], mean: f64) -> f64 {
        let bits = |&symbol: &Symbol| *self.symbols.get(symbol as usize).unwrap_or(&self.unknown);
        let orderless: f64 = string.iter().map(bits).chain([self.end]).map(f64::from).sum();
        mean * (string.len() + 1) as f64 - orderless
    }
}
