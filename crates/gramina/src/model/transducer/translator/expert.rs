//! One half of a translator, which reads in one direction, and its beam search.
//!
//! It writes a *chunk* of outputs, perhaps an empty one, for each input and for the end. An input with its chunk
//! is a *graphone*. A Markov chain scores the graphones so far, and a network each chunk in the context of the whole input.

use serde::{Deserialize, Serialize};

use super::features::{Features, History, Token};
use super::network::{Network, dot};
use crate::Symbol;
use crate::model::vector::vectorised;
use crate::model::{Distribution, Markov, StateId};

/// So many of the commonest chunks of a symbol are tried. It bounds the time of a step.
pub(crate) const MAX_CHOICES: usize = 100;
/// The search drops what is this many nats behind the best. With more it takes longer, and finds nothing better.
const MAX_LAG: f32 = 9.0;
/// The weight of the chain in the search, beside the network's 1.
const CHAIN_WEIGHT: f32 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Expert {
    /// The commonest first. The symbol past the output alphabet passes the input through.
    pub chunks: Vec<Vec<Symbol>>,
    /// The graphones of each token's symbol, the commonest first: each with its number in the chain, and that of its chunk.
    pub choices: Vec<Vec<(Symbol, u32)>>,
    pub chain: Markov,
    pub network: Network,
}

/// A whole output, with the natural logarithms of its probability by the network and by the chain.
pub(super) struct Proposal {
    pub outputs: Vec<Symbol>,
    pub scores: [f32; 2],
}

/// One way to translate the input so far.
#[derive(Clone, Copy)]
struct Hypothesis {
    scores: [f32; 2],
    context: StateId,
    history: History,
    /// Its last chunk, and its place in the beam before that.
    chunk: u32,
    parent: usize,
}

impl Hypothesis {
    fn score(&self) -> f32 {
        self.scores[0] + CHAIN_WEIGHT * self.scores[1]
    }
}

/// Room for the network's sums.
#[derive(Default)]
struct Scratch {
    features: Vec<u32>,
    of_input: Vec<f32>,
    hidden: Vec<f32>,
    /// The sum of the parts of each choice, end to end.
    chunks: Vec<f32>,
    scores: Vec<f32>,
}

impl Expert {
    pub(super) fn fits(&self, features: &Features) -> bool {
        let copy = features.outputs.of_symbols.len();
        let is_known = |&(graphone, chunk): &(Symbol, u32)| {
            (graphone as usize) < self.chain.symbol_count() && (chunk as usize) < self.chunks.len()
        };
        let passes_through =
            |&(_, chunk): &(Symbol, u32)| self.chunks[chunk as usize].contains(&(copy as Symbol));
        let [.., unknown, end] = &self.choices[..] else { return false };
        self.choices.len() == features.end().symbol as usize + 1
            && self.choices.iter().flatten().all(is_known)
            && !(unknown.is_empty() || end.is_empty())
            && self.chunks.iter().flatten().all(|&output| output as usize <= copy)
            && self.choices.iter().zip(0..).all(|(own, symbol)| {
                symbol == features.unknown() || !own.iter().any(passes_through)
            })
            && self
                .network
                .fits(features.count(self.chunks.len()), features.part_count(self.chunks.len()))
    }

    /// The choices that are tried for a symbol. One that no training pair has is unknown.
    #[inline]
    pub fn choices_of(&self, features: &Features, symbol: Symbol) -> &[(Symbol, u32)] {
        let own = &self.choices[symbol as usize];
        let all = if own.is_empty() { &self.choices[features.unknown() as usize] } else { own };
        &all[..all.len().min(MAX_CHOICES)]
    }

    /// Its distinct outputs for `input`, which ends with the end, the best first. An input that is passed through is
    /// written as its place after the output alphabet.
    pub(super) fn propose(
        &self,
        features: &Features,
        input: &[Token],
        beam: usize,
    ) -> Vec<Proposal> {
        let start = Hypothesis {
            scores: [0.0; 2],
            context: self.chain.start_context(),
            history: features.start(),
            chunk: 0,
            parent: 0,
        };
        let mut beams = vec![vec![start]];
        let mut scratch = Scratch::default();
        for at in 0..input.len() {
            let mut next = vectorised(
                #[inline(always)]
                || self.extend(features, input, at, &beams[at], &mut scratch),
            );
            next.sort_by(|a, b| b.score().total_cmp(&a.score()));
            let least = next[0].score() - MAX_LAG;
            beams.push(next.into_iter().take(beam).take_while(|it| it.score() >= least).collect());
        }
        let copy = features.outputs.of_symbols.len() as Symbol;
        let mut proposals: Vec<Proposal> = Vec::new();
        for (mut place, Hypothesis { scores, .. }) in beams[input.len()].iter().enumerate() {
            let mut outputs = Vec::new();
            for at in (0..input.len()).rev() {
                let Hypothesis { chunk, parent, .. } = beams[at + 1][place];
                let chunk = self.chunks[chunk as usize].iter().rev();
                outputs.extend(
                    chunk.map(|&output| if output == copy { copy + at as Symbol } else { output }),
                );
                place = parent;
            }
            outputs.reverse();
            if proposals.iter().all(|other| other.outputs != outputs) {
                proposals.push(Proposal { outputs, scores: *scores });
            }
        }
        proposals
    }

    /// Each hypothesis of a `beam`, with each choice for the input `at`, unless that is hopeless.
    #[inline(always)]
    fn extend(
        &self,
        features: &Features,
        input: &[Token],
        at: usize,
        beam: &[Hypothesis],
        scratch: &mut Scratch,
    ) -> Vec<Hypothesis> {
        let choices = self.choices_of(features, input[at].symbol);
        if choices.len() > 1 {
            self.prepare(features, input, at, choices, scratch);
        }
        let mut next = Vec::new();
        let mut best = f32::NEG_INFINITY;
        for (parent, before) in beam.iter().enumerate() {
            self.score(features, before.history, choices.len(), scratch);
            for (&(graphone, chunk), &score) in choices.iter().zip(&scratch.scores) {
                if before.score() + score < best - MAX_LAG {
                    continue;
                }
                let (context, probability) = self.chain.step_from(before.context, graphone);
                let scores = [
                    before.scores[0] + score,
                    before.scores[1] + libm::logf((probability as f32).max(f32::MIN_POSITIVE)),
                ];
                let history = features.after(before.history, chunk, &self.chunks[chunk as usize]);
                let hypothesis = Hypothesis { scores, context, history, chunk, parent };
                best = best.max(hypothesis.score());
                next.push(hypothesis);
            }
        }
        next
    }

    /// Sums what all hypotheses share at one place.
    #[inline(always)]
    fn prepare(
        &self,
        features: &Features,
        input: &[Token],
        at: usize,
        choices: &[(Symbol, u32)],
        scratch: &mut Scratch,
    ) {
        let width = self.network.features.width;
        scratch.features.clear();
        features.add_of_input(input, at, &mut scratch.features);
        scratch.of_input.clear();
        scratch.of_input.resize(width, 0.0);
        self.network.features.add_rows(&scratch.features, &mut scratch.of_input);
        scratch.chunks.clear();
        scratch.chunks.resize(choices.len() * width, 0.0);
        for (&(_, chunk), sum) in choices.iter().zip(scratch.chunks.chunks_mut(width)) {
            self.network.parts.add_rows(&features.parts(chunk, &self.chunks[chunk as usize]), sum);
        }
    }

    /// Sets the scratch's scores to the logarithms of the network's probabilities of so many `choices`.
    #[inline(always)]
    fn score(&self, features: &Features, history: History, choices: usize, scratch: &mut Scratch) {
        let Scratch { of_input, hidden, chunks, scores, .. } = scratch;
        scores.clear();
        if choices == 1 {
            return scores.push(0.0);
        }
        hidden.clone_from(of_input);
        self.network.features.add_rows(&features.of_history(history), hidden);
        for value in hidden.iter_mut() {
            *value = value.max(0.0);
        }
        for chunk in chunks.chunks(hidden.len()) {
            scores.push(dot(chunk, hidden));
        }
        let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        // The others add next to nothing.
        let near = scores.iter().filter(|&&score| score > top - MAX_LAG);
        let total = libm::logf(near.map(|score| libm::expf(score - top)).sum::<f32>().max(1.0));
        for score in scores {
            *score -= top + total;
        }
    }
}
