//! Fits the weights of a translator's scores, so that the right outputs of held-out inputs are likely.

use crate::Unit;
use crate::model::translator::{Scores, posteriors};

/// The weights without held-out pairs, for letters and for words. They are about the means of those that were
/// fitted on several samples.
const FOR_LETTERS: Scores = [0.28, 0.18, 0.28, 0.18, 0.08, 0.15];
const FOR_WORDS: Scores = [0.45, 0.05, 0.45, 0.05, 0.15, 0.15];
/// How strongly the weights are drawn to those. With less, a few hundred held-out inputs make them worse.
const PRIOR_STRENGTH: f64 = 150.0;
/// The rounds and the rate of AdaGrad, which are enough for so few weights.
const ROUNDS: usize = 120;
const RATE: f64 = 0.1;

/// The scores of each candidate for one input, and whether it is right.
pub(super) type Candidates = Vec<(Scores, bool)>;

pub(super) fn usual(input: Unit) -> Scores {
    if input == Unit::Words { FOR_WORDS } else { FOR_LETTERS }
}

pub(super) fn fit(usual: Scores, inputs: &[Candidates]) -> Scores {
    let is_telling = |candidates: &&Candidates| {
        candidates.len() > 1 && candidates.iter().any(|&(_, is_right)| is_right)
    };
    let mut weights = usual;
    let mut squares = usual.map(|_| 1.0);
    for _ in 0..ROUNDS {
        let mut gradient: [f64; 6] =
            std::array::from_fn(|at| PRIOR_STRENGTH * f64::from(usual[at] - weights[at]));
        for candidates in inputs.iter().filter(is_telling) {
            let chances = posteriors(&weights, candidates.iter().map(|(scores, _)| scores));
            let right: f64 = chances
                .iter()
                .zip(candidates)
                .filter(|(_, (_, is_right))| *is_right)
                .map(|(chance, _)| chance)
                .sum();
            for (chance, (scores, is_right)) in chances.into_iter().zip(candidates) {
                let error =
                    if *is_right { chance / right.max(f64::MIN_POSITIVE) } else { 0.0 } - chance;
                for (at, slope) in gradient.iter_mut().enumerate() {
                    *slope += error * f64::from(scores[at] - candidates[0].0[at]);
                }
            }
        }
        for (at, slope) in gradient.into_iter().enumerate() {
            squares[at] += slope * slope;
            weights[at] += (RATE * slope / squares[at].sqrt()) as f32;
        }
    }
    weights
}
