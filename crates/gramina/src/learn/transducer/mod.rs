//! Learning from pairs whose two sides may differ in length.
//!
//! | Module | Job |
//! |---|---|
//! | `choose` | Chooses among a Mealy machine and these two learners |
//! | `ostia`, `onward` | Learn a subsequential transducer by merging states |
//! | `translator` | Learns a stochastic transducer, and chooses its settings |
//! | `reorder`, `align`, `expert`, `slots`, `descent`, `weights` | Its order of words, its chunks, its chains, its features, its networks, and how those are weighed |
//! | `units`, `held_out` | The symbols to try for each side, and the pairs to try them on |

mod align;
mod choose;
mod descent;
mod expert;
mod held_out;
mod onward;
mod ostia;
mod reorder;
mod slots;
mod translator;
mod units;
mod weights;

pub(super) use self::choose::best_of_pairs;
pub use self::ostia::Ostia;
pub use self::translator::TranslatorLearner;
use crate::model::{Candidate, Training};
use crate::{Alphabet, Sample, Split, Unit};

/// The record of a learner of transducers.
#[derive(Clone, Debug)]
pub struct TransducerRecord {
    /// What the inputs are, and what the outputs are.
    pub units: [Unit; 2],
    /// The length of a translator's longest n-grams.
    pub k: Option<usize>,
    /// The share of held-out inputs whose output was wholly right.
    pub accuracy: Option<f64>,
    /// The symbols and the chunks that were tried.
    pub candidates: Vec<Candidate>,
    /// Whether a domain was given.
    pub within: bool,
    /// Whether the time limit or the user ended the work before it was done.
    pub stopped_early: bool,
    alphabet: Alphabet,
}

impl TransducerRecord {
    /// `sample` is in these `units`.
    fn new(sample: &Sample, units: [Unit; 2]) -> Self {
        let alphabet = sample.alphabet().clone();
        Self {
            units,
            k: None,
            accuracy: None,
            candidates: Vec::new(),
            within: false,
            stopped_early: false,
            alphabet,
        }
    }

    fn symbols(&self) -> (&Alphabet, Split) {
        (&self.alphabet, self.units[0].split())
    }
}

impl From<TransducerRecord> for Training {
    fn from(
        TransducerRecord { k, accuracy, candidates, within, stopped_early, .. }: TransducerRecord,
    ) -> Self {
        Self { k, accuracy, candidates, within, stopped_early, ..Self::default() }
    }
}

fn outputs_of(sample: &Sample) -> &Alphabet {
    sample.output_alphabet().expect("a learner of pairs is given only pairs")
}
