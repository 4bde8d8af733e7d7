//! Turns trained counts into an [`Hmm`] or a [`Pnfa`].
//!
//! Training keeps every possible move, but most are hardly ever made. Dropping those, and rounding
//! the probabilities, makes the model quick to run and its file small.

use super::parameters::{Parameters, Prior};
use super::shape::HiddenKind;
use crate::model::vector::add_scaled;
use crate::model::{Automaton, Hmm, Pnfa, StateId, Transition};
use crate::{Result, Symbol};

/// A move with an expected count below this is dropped. It is a round number, far below one use.
const RARE_COUNT: f32 = 0.03;
/// How many of the most entered targets share the probability of the dropped moves. They are always
/// kept, so that every state has somewhere to go. Any small number would serve.
const FALLBACK_TARGETS: usize = 3;
/// The significant digits of each probability, whose rounding is small beside the estimates' error.
const DIGITS: i32 = 4;

/// The model that `counts` and `prior` give, less its rare moves.
pub(super) fn freeze(counts: &Parameters, prior: Prior) -> Result<Automaton> {
    let matrices = 0..counts.shape.matrix_count() as Symbol;
    let estimate = Estimate {
        counts,
        probabilities: counts.estimate(prior),
        arrivals: matrices.map(|symbol| arrivals(counts, symbol)).collect(),
    };
    match counts.shape.kind {
        HiddenKind::Hmm => estimate.hmm().map(Automaton::Hmm),
        HiddenKind::Pnfa => estimate.pnfa().map(Automaton::Pnfa),
    }
}

/// How often each state is entered on `symbol`.
fn arrivals(counts: &Parameters, symbol: Symbol) -> Vec<f32> {
    let shape = counts.shape;
    let mut arrivals = vec![0.0; shape.stride()];
    for source in 0..shape.states {
        add_scaled(&mut arrivals, 1.0, &counts.moves[shape.row(symbol, source)]);
    }
    arrivals
}

/// The dense probabilities, with the counts that say which moves to keep.
struct Estimate<'a> {
    counts: &'a Parameters,
    probabilities: Parameters,
    /// For each matrix, how often each state is entered.
    arrivals: Vec<Vec<f32>>,
}

impl Estimate<'_> {
    fn hmm(&self) -> Result<Hmm> {
        let shape = self.counts.shape;
        let mut emissions = Vec::new();
        let mut moves = Vec::new();
        for state in 0..shape.states {
            let events = 0..=shape.end();
            emissions
                .push(events.map(|event| (event, round(self.emission(state, event)))).collect());
            // An HMM moves alike on every symbol.
            let kept = self.kept_moves(state, 0).into_iter();
            moves.push(kept.map(|(target, probability)| (target, round(probability))).collect());
        }
        Hmm::new(shape.symbols, self.initial(), emissions, moves)
    }

    fn pnfa(&self) -> Result<Pnfa> {
        let shape = self.counts.shape;
        let mut ends = Vec::new();
        let mut rows = Vec::new();
        for state in 0..shape.states {
            ends.push(round(self.emission(state, shape.end())));
            let mut row = Vec::new();
            for symbol in 0..shape.end() {
                for (target, probability) in self.kept_moves(state, symbol) {
                    let weight = round(self.emission(state, symbol) * probability);
                    row.push(Transition { symbol, target, weight });
                }
            }
            rows.push(row);
        }
        Pnfa::new(shape.symbols, self.initial(), ends, rows)
    }

    fn initial(&self) -> Vec<f64> {
        let unpadded = &self.probabilities.initial[..self.counts.shape.states];
        unpadded.iter().copied().map(round).collect()
    }

    fn emission(&self, state: usize, event: Symbol) -> f32 {
        self.probabilities.emissions[self.counts.shape.column(event)][state]
    }

    /// The targets that `state` keeps on `symbol`, in order, each with its probability.
    fn kept_moves(&self, state: usize, symbol: Symbol) -> Vec<(StateId, f32)> {
        let shape = self.counts.shape;
        let counts = &self.counts.moves[shape.row(symbol, state)];
        let probabilities = &self.probabilities.moves[shape.row(symbol, state)];
        let arrivals = &self.arrivals[shape.matrix(symbol)];

        let mut targets: Vec<_> = shape.successors(state).collect();
        targets.sort_by(|&a, &b| arrivals[b].total_cmp(&arrivals[a]));
        let (fallbacks, others) = targets.split_at(targets.len().min(FALLBACK_TARGETS));

        let mut kept = Vec::new();
        let mut dropped = 0.0;
        for &target in others {
            if counts[target] < RARE_COUNT {
                dropped += probabilities[target];
            } else {
                kept.push((target as StateId, probabilities[target]));
            }
        }
        let share = dropped / fallbacks.len() as f32;
        for &target in fallbacks {
            kept.push((target as StateId, probabilities[target] + share));
        }
        kept.sort_unstable_by_key(|&(target, _)| target);
        kept
    }
}

/// Rounds to [`DIGITS`] significant digits.
fn round(probability: f32) -> f64 {
    /// Keeps the logarithm of zero finite.
    const TINY: f64 = 1e-30;
    let probability = f64::from(probability);
    let exponent = probability.max(TINY).log10().floor() as i32;
    let scale = 10f64.powi(DIGITS - 1 - exponent);
    (probability * scale).round() / scale
}
