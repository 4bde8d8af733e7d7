//! Chooses a PDFA's smoothing, and fits its weights, on held-out strings.
//!
//! A learned PDFA gives probability zero to whatever the sample lacks, and smoothing keeps some back
//! for that. The weights are fitted by compass search, on coordinates that are mapped so that any
//! point is valid and the origin is a usual value. The constants are rules of thumb.

mod events;
pub(super) mod kneser_ney;
pub(super) mod recount;

use rayon::prelude::*;

pub(super) use self::events::HeldOutEvents;
use self::events::logistic;
use self::kneser_ney::Grams;
use super::select::Fold;
use super::select::compass::minimise;
use super::select::held_out::{self, bits_per_event, every_nth};
use crate::Sample;
use crate::model::{BackOff, Distribution, Edits, Pdfa, Smoothing};

/// The longest n-grams to back off to.
const MAX_K: usize = 6;
/// A longer n-gram or a less usual kind makes the model larger or slower, so it must save this many
/// bits an event.
const WORTHWHILE_BITS: f64 = 0.015;
/// What a Markov chain gets of the probability, if the automaton adds little to it.
const CHAIN_SHARE: f64 = 0.9;

/// The pseudo-counts of a state under additive smoothing sum to between e⁻⁶ and e⁶.
const ADDITIVE_BOUND: f64 = 6.0;
/// The transitions that one trial of edit rates may follow: all of them for each held-out event.
/// If the user has asked for this kind, it may follow the second number.
const EDIT_WORK: usize = 3_000_000;
const REQUIRED_EDIT_WORK: usize = 5 * EDIT_WORK;
/// The bound on the coordinates of [`edit_rate`].
const EDIT_BOUND: f64 = 5.0;

/// How a PDFA treats what it has not seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)] // In `Options`.
#[derive(strum::Display, strum::EnumString, strum::VariantNames)] // As an option.
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum SmoothingKind {
    /// It gets probability zero.
    None,
    /// Every event in every state gets the same small count.
    Additive,
    /// Each state passes some of its probability on to a Markov chain.
    #[default]
    #[strum(to_string = "back-off", serialize = "backoff")]
    BackOff,
    /// Symbols may have been inserted, deleted or replaced.
    ErrorCorrecting,
}

/// A smoothing, and its bits for each held-out event.
struct Fitted {
    smoothing: Smoothing,
    bits: f64,
}

/// The best of `kinds` for `sample`, given an automaton learned from each of its `folds`. The first
/// kind stands unless another is clearly better. The result is no worse than the Markov chain of `rival_k`.
pub(super) fn fit(
    kinds: &[SmoothingKind],
    rival_k: Option<usize>,
    sample: &Sample,
    folds: &[Fold],
    automata: &[Pdfa],
) -> Smoothing {
    let mut best: Option<Fitted> = None;
    for kind in kinds {
        let fitted = match kind {
            SmoothingKind::None => None,
            SmoothingKind::Additive => Some(additive(sample, folds, automata)),
            SmoothingKind::BackOff => Some(back_off(sample, folds, automata)),
            SmoothingKind::ErrorCorrecting => error_correcting(folds, automata, kinds.len() == 1),
        };
        if let Some(fitted) = fitted
            && best.as_ref().is_none_or(|best| fitted.bits < best.bits - WORTHWHILE_BITS)
        {
            best = Some(fitted);
        }
    }
    match (best, rival_k) {
        (Some(best), Some(k)) => or_chain(k, best, sample, folds, automata),
        (Some(best), None) => best.smoothing,
        (None, _) => Smoothing::None,
    }
}

/// `fitted`, unless the Markov chain of this `k` predicts the held-out strings better by itself. Then it is
/// a back-off to that chain, which gets most of the probability.
fn or_chain(
    k: usize,
    fitted: Fitted,
    sample: &Sample,
    folds: &[Fold],
    automata: &[Pdfa],
) -> Smoothing {
    let chains: Vec<_> = folds.par_iter().map(|fold| Grams::new(&fold.train).chain(k)).collect();
    let chain_bits = bits_per_event(folds, chains.iter().map(|chain| chain as &dyn Distribution));
    if chain_bits > fitted.bits - held_out::WORTHWHILE_BITS {
        return fitted.smoothing;
    }
    let mut events = HeldOutEvents::default();
    for ((fold, pdfa), chain) in folds.iter().zip(automata).zip(&chains) {
        events.add(pdfa, Some(chain), &fold.held_out);
    }
    let (mut weights, bits) = events.fit_back_off();
    // The automaton was picked by these very strings, so a slight gain from it may be luck.
    if bits > chain_bits - WORTHWHILE_BITS {
        weights.share = CHAIN_SHARE;
    }
    Smoothing::BackOff { weights, chain: Grams::new(sample).chain(k).into() }
}

/// Additive smoothing is back-off to the uniform distribution, with only a strength to fit.
fn additive(sample: &Sample, folds: &[Fold], automata: &[Pdfa]) -> Fitted {
    let mut events = HeldOutEvents::default();
    for (fold, pdfa) in folds.iter().zip(automata) {
        events.add(pdfa, None, &fold.held_out);
    }
    let ([log_strength], bits) = minimise(ADDITIVE_BOUND, |[log_strength]| {
        events.bits(BackOff { strength: log_strength.exp(), ..BackOff::default() })
    });
    // The events are the symbols, the unknown symbol and the end.
    let event_count = sample.alphabet().len() + 2;
    Fitted { smoothing: Smoothing::Additive(log_strength.exp() / event_count as f64), bits }
}

/// Backs off to ever longer n-grams, for as long as that is worthwhile.
fn back_off(sample: &Sample, folds: &[Fold], automata: &[Pdfa]) -> Fitted {
    let mut grams: Vec<_> = folds.iter().map(|fold| Grams::new(&fold.train)).collect();
    let mut fit_at = |k: usize| {
        let mut events = HeldOutEvents::default();
        for ((fold, pdfa), grams) in folds.iter().zip(automata).zip(&mut grams) {
            events.add(pdfa, Some(&grams.chain(k)), &fold.held_out);
        }
        events.fit_back_off()
    };
    let mut k = 1;
    let (mut weights, mut bits) = fit_at(k);
    while k < MAX_K
        && let (longer_weights, longer_bits) = fit_at(k + 1)
        && longer_bits < bits - WORTHWHILE_BITS
    {
        k += 1;
        weights = longer_weights;
        bits = longer_bits;
    }
    let chain = Grams::new(sample).chain(k).into();
    Fitted { smoothing: Smoothing::BackOff { weights, chain }, bits }
}

/// If the held-out strings are too many to score, the rates are fitted on a part of them when
/// `required`, and otherwise not at all: their score would not compare with the others'.
fn error_correcting(folds: &[Fold], automata: &[Pdfa], required: bool) -> Option<Fitted> {
    let cost =
        |(fold, pdfa): (&Fold, &Pdfa)| fold.held_out.size() * pdfa.table().transitions().len();
    let work: usize = folds.iter().zip(automata).map(cost).sum();
    if work > EDIT_WORK && !required {
        return None;
    }
    let stride = work.div_ceil(REQUIRED_EDIT_WORK).max(1);
    let thinned =
        |fold: &Fold| Fold { held_out: every_nth(&fold.held_out, stride), ..fold.clone() };
    let folds: Vec<Fold> = folds.iter().map(thinned).collect();
    let smoothing_at = |point: [f64; 3]| {
        let [insertion, deletion, substitution] = point.map(edit_rate);
        Smoothing::ErrorCorrecting(Edits { insertion, deletion, substitution })
    };
    let (point, bits) = minimise(EDIT_BOUND, |point| {
        let smooth = |pdfa: &Pdfa| pdfa.clone().with_smoothing(smoothing_at(point));
        let smoothed: Vec<Pdfa> = automata.iter().map(smooth).collect();
        bits_per_event(&folds, smoothed.iter().map(|pdfa| pdfa as &dyn Distribution))
    });
    Some(Fitted { smoothing: smoothing_at(point), bits })
}

/// About 2% at the origin, from 0.001% at the lower bound, and never above one half.
fn edit_rate(coordinate: f64) -> f64 {
    logistic(1.5 * coordinate - 4.0).min(0.5)
}
