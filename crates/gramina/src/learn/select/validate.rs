//! Cross-validation of a way of learning DFAs: how often it is right on strings that it has not
//! seen.

use rayon::prelude::*;

use super::{Fold, distinct_folds};
use crate::apply::Confusion;
use crate::model::Dfa;
use crate::{Control, Sample};

/// Each fold holds out one part in this many.
const PARTS: u32 = 10;
/// Enough held-out strings for a standard error of about 2%. No more folds are run than that takes.
const ENOUGH_STRINGS: usize = 500;
/// A difference of this many standard errors arises by chance less than once in a hundred times.
const CLEAR_STANDARD_ERRORS: f64 = 2.5;

/// How the DFAs that `learn` makes label the strings held out from each. `None` if one was not
/// finished, or there is no string to spare.
///
/// A sample that has too few strings is dealt again, up to `max_deals` times. That evens out the luck
/// of each fold's DFA, but the strings then count more than once.
pub(crate) fn cross_validate(
    sample: &Sample,
    max_deals: u64,
    control: &Control,
    learn: impl Fn(&Sample) -> Option<Dfa> + Sync,
) -> Option<Confusion> {
    let wanted = (PARTS as usize * ENOUGH_STRINGS).div_ceil(sample.examples().len());
    let deal = |stream| distinct_folds(sample, PARTS, &mut control.rng(stream));
    let folds: Vec<Fold> = (0..max_deals).flat_map(deal).take(wanted).collect();
    let dfas: Vec<Dfa> = folds.par_iter().map(|fold| learn(&fold.train)).collect::<Option<_>>()?;
    // Where a string has several labels, only their counts say which is right.
    let counts_repeats = sample.check_consistent().is_err();
    let mut confusion = Confusion::default();
    for (fold, dfa) in folds.iter().zip(&dfas) {
        for example in fold.held_out.examples() {
            if let Some(label) = example.label {
                let count = if counts_repeats { example.count } else { 1 };
                confusion.add(label, dfa.classify(example.string), count);
            }
        }
    }
    (confusion.strings() > 0).then_some(confusion)
}

/// Whether the accuracy of `confusion` exceeds `rival` by more than chance would explain.
pub(crate) fn is_clearly_above(confusion: &Confusion, rival: f64) -> bool {
    let accuracy = confusion.accuracy();
    let strings = confusion.strings() as f64;
    // The second term keeps a perfect score on a few strings from seeming to have no error.
    let variance = (accuracy * (1.0 - accuracy) + 2.0 / strings) / strings;
    accuracy - rival > CLEAR_STANDARD_ERRORS * variance.sqrt()
}
