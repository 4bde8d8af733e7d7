//! Models that remember the last k − 1 symbols: k-testable languages, and Markov chains, their
//! probabilistic form. The counting is in `smoothing/kneser_ney`; this file chooses k.

mod ktss;
mod markov;

use std::sync::Mutex;

pub use self::ktss::Ktss;
pub use self::markov::{MarkovLearner, MarkovPdfaLearner};
use super::learner::check_rule;
use super::select::held_out::{HeldOutScore, bits_per_event, choose_size, tuning_folds};
use super::smoothing::kneser_ney::Grams;
use crate::model::{Calibration, Candidate, Distribution, Training};
use crate::{Control, Result, Sample, Setting};

/// The longest n-grams that may be asked for, and the longest to try unasked. Both are round
/// numbers, far beyond what ordinary samples can estimate.
const MAX_K: usize = 100;
const MAX_TRIED_K: usize = 12;
/// The k for a sample with no string to spare: the least that gives any context.
const USUAL_K: usize = 2;
/// The share of a time limit that goes to choosing k. The rest is for the whole sample.
const TUNING_SHARE: f64 = 0.7;

/// The record of a learner of n-gram models.
#[derive(Clone, Debug)]
pub struct NgramRecord {
    /// The length of the longest n-grams, whether given or chosen.
    pub k: usize,
    /// The lengths that were tried on held-out strings, with their perplexities.
    pub candidates: Vec<Candidate>,
    /// What anomaly detection sets its threshold by, if the model is a distribution and there were
    /// strings to hold out.
    pub calibration: Option<Calibration>,
}

impl From<NgramRecord> for Training {
    fn from(NgramRecord { k, candidates, calibration }: NgramRecord) -> Self {
        Self { k: Some(k), candidates, calibration, ..Self::default() }
    }
}

pub(super) fn check_k(k: Option<usize>) -> Result<()> {
    let is_valid = k.is_none_or(|k| (1..=MAX_K).contains(&k));
    check_rule(is_valid, Setting::K, &format!("must be from 1 to {MAX_K}"))
}

/// The `given` k, or else the one whose Markov chain predicts held-out strings best.
pub(super) fn choose_k(given: Option<usize>, sample: &Sample, control: &Control) -> NgramRecord {
    let untuned = |k| NgramRecord { k, candidates: Vec::new(), calibration: None };
    if let Some(k) = given {
        return untuned(k);
    }
    let folds = tuning_folds(sample, control);
    if folds.is_empty() {
        return untuned(USUAL_K);
    }
    // Each length is counted from the one before, so only the scoring can run side by side.
    let grams = Mutex::new(folds.iter().map(|fold| Grams::new(&fold.train)).collect::<Vec<_>>());
    let lengths: Vec<usize> = (1..=MAX_TRIED_K).collect();
    let (best, candidates) = choose_size(&lengths, &control.share(TUNING_SHARE), |k| {
        let chains: Vec<_> = grams.lock().ok()?.iter_mut().map(|grams| grams.chain(k)).collect();
        let bits = bits_per_event(&folds, chains.iter().map(|chain| chain as &dyn Distribution));
        let states = chains[0].table().state_count();
        Some((HeldOutScore { name: format!("k = {k}"), states, bits }, k))
    });
    NgramRecord { candidates, ..untuned(best.unwrap_or(1)) }
}
