//! The scaled forward algorithm (Rabiner, 1989), along a string that can grow and shrink at its end.
//!
//! Baum-Welch and the start of a Gibbs chain both run forward, and then take the steps back one by
//! one. The methods are always inlined, for the reason that [`super::vector`] gives.

use super::parameters::Parameters;
use crate::Symbol;
use crate::model::vector::{Entry, combine_rows, dot, list_above};

/// A state less likely than this to have emitted a symbol is skipped. Once training has found some
/// structure, most are. The value is about the precision of an `f32` near 1.
const NEGLIGIBLE: f32 = 1e-7;

/// One symbol of the string.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub symbol: Symbol,
    /// The probability of the symbol, given those before it.
    pub probability: f32,
    /// Where this step's part of [`Trellis::emitters`] starts.
    first_emitter: usize,
}

/// What the forward algorithm knows about each prefix of a string.
pub(super) struct Trellis<'a> {
    model: &'a Parameters,
    steps: Vec<Step>,
    /// For each step in turn, the states that may have emitted its symbol, each with that chance.
    emitters: Vec<Entry>,
    /// For each prefix in turn, from the empty one, the distribution of the state that follows it.
    beliefs: Vec<f32>,
}

impl<'a> Trellis<'a> {
    /// The trellis of the empty string.
    pub fn new(model: &'a Parameters) -> Self {
        Self { model, steps: Vec::new(), emitters: Vec::new(), beliefs: model.initial.clone() }
    }

    #[inline(always)]
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The distribution of the state after the whole string.
    #[inline(always)]
    pub fn belief(&self) -> &[f32] {
        &self.beliefs[self.beliefs.len() - self.model.shape.stride()..]
    }

    /// Appends a symbol, and returns its probability.
    #[inline(always)]
    pub fn push(&mut self, symbol: Symbol) -> f32 {
        let shape = self.model.shape;
        let stride = shape.stride();
        let length = self.beliefs.len();
        self.beliefs.resize(length + stride, 0.0);
        let (before, after) = self.beliefs[length - stride..].split_at_mut(stride);
        let emissions = &self.model.emissions[shape.column(symbol)];
        let probability = dot(before, emissions);

        // Until the new belief is written, its room holds each state's chance of being the emitter.
        let scale = 1.0 / probability;
        for (chance, (belief, emission)) in after.iter_mut().zip(before.iter().zip(emissions)) {
            *chance = belief * emission * scale;
        }
        let first_emitter = self.emitters.len();
        list_above(&mut self.emitters, after, NEGLIGIBLE);

        let matrix = &self.model.moves[shape.row(symbol, 0).start..];
        combine_rows(after, matrix, &self.emitters[first_emitter..]);
        self.steps.push(Step { symbol, probability, first_emitter });
        probability
    }

    /// The last step, and the states that may have emitted its symbol. There must be one.
    #[inline(always)]
    pub fn last(&self) -> (Step, &[Entry]) {
        let step = self.steps[self.steps.len() - 1];
        (step, &self.emitters[step.first_emitter..])
    }

    /// Drops the last step, if there is one.
    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(step) = self.steps.pop() {
            self.emitters.truncate(step.first_emitter);
            self.beliefs.truncate(self.beliefs.len() - self.model.shape.stride());
        }
    }
}
