//! Tests whether the positive strings are walks on the target, so that their frequencies are
//! evidence as well as their labels.
//!
//! Traces of a program are such walks, and random strings that a DFA has labelled are not. The two
//! assumptions describe different data, so their description lengths cannot choose between them. A
//! greedy run of each does, by cross-validation. The constants are rules of thumb.

use super::SIDE_WORK;
use crate::apply::Confusion;
use crate::learn::anytime::{Assumption, Problem};
use crate::learn::merge::Beam;
use crate::learn::merge::searches::edsm::edsm;
use crate::learn::select::description_length::{dfa_bits, label_bits};
use crate::learn::select::validate::{cross_validate, is_clearly_above};
use crate::model::Dfa;
use crate::{Control, Sample};

/// If EDSM's DFA has this many states, to run it again on each fold would take too long.
const TOO_MANY_STATES: usize = 3_000;
/// The labels need no help if that DFA takes no more than this share of their bits, or is right
/// this often on held-out strings.
const SETTLED_RATIO: f64 = 0.04;
const SETTLED_ACCURACY: f64 = 0.99;
/// The most work for each event in a greedy run by walks, and the size of target that it expects.
const WORK_PER_EVENT: u64 = 3_000;
const LIKELY_STATES: usize = 50;

/// How learning by walks does on held-out strings, beside learning by labels.
pub(super) enum Walks {
    /// Clearly better, with these results.
    Better(Confusion),
    /// No better, but clearly better than guessing.
    Promising,
    /// Not even that, or not worth the test.
    Useless,
}

/// `greedy` is EDSM's DFA of `sample`.
pub(super) fn try_walks(sample: &Sample, greedy: &Dfa, control: &Control) -> Walks {
    let is_worth_testing = sample.classes().is_polar()
        && greedy.state_count() < TOO_MANY_STATES
        && dfa_bits(greedy, sample) > SETTLED_RATIO * label_bits(sample);
    if !is_worth_testing {
        return Walks::Useless;
    }
    let Some(labels) = by_labels(sample, control) else { return Walks::Useless };
    if labels.accuracy() >= SETTLED_ACCURACY {
        return Walks::Useless;
    }
    let Some(walks) = by_walks(sample, control) else { return Walks::Useless };
    if !is_clearly_above(&walks, walks.guessing()) {
        Walks::Useless
    } else if is_clearly_above(&walks, labels.accuracy()) {
        Walks::Better(walks)
    } else {
        Walks::Promising
    }
}

fn by_labels(sample: &Sample, control: &Control) -> Option<Confusion> {
    cross_validate(sample, 1, control, |train| {
        let (dfa, finished) = edsm(train, &control.quiet());
        finished.then_some(dfa)
    })
}

fn by_walks(sample: &Sample, control: &Control) -> Option<Confusion> {
    let greedy = Beam {
        width: 1,
        wide_steps: 1,
        likely_states: LIKELY_STATES,
        max_states: usize::MAX,
        max_work: (WORK_PER_EVENT * sample.size() as u64).min(control.allowed(SIDE_WORK)),
    };
    cross_validate(sample, 1, control, |train| {
        Some(Problem::new(Assumption::Walks, train).solve(greedy, None, control).scored?.dfa)
    })
}
