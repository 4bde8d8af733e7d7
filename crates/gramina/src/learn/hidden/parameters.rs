//! The dense arrays in which HMMs and PNFAs are trained, and the step from counts to probabilities.

use std::ops::Range;

use super::shape::Shape;
use crate::model::vector::add_scaled;

/// A count below this becomes zero when counts are blended. It is a wide margin above the denormal
/// numbers, on which arithmetic is very slow, and which a fading count would otherwise reach.
const VANISHING_COUNT: f32 = 1e-12;

/// A symmetric Dirichlet prior: the pseudo-counts that are added before counts are normalised.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Prior {
    pub per_emission: f32,
    /// Also serves for each initial state.
    pub per_move: f32,
}

impl Prior {
    /// The prior of Baum-Welch, which only keeps every probability positive and far from the
    /// denormal numbers. Its values are round numbers that are small beside one observation.
    pub fn weak(shape: Shape) -> Self {
        const EMISSION_MASS: f32 = 0.5;
        const MAX_PER_EMISSION: f32 = 0.01;
        const MOVE_MASS: f32 = 0.01;
        Self {
            per_emission: (EMISSION_MASS / shape.event_count() as f32).min(MAX_PER_EMISSION),
            per_move: MOVE_MASS / shape.states as f32,
        }
    }

    /// The prior of Gibbs sampling, which also smooths. Its values are rules of thumb: a state's
    /// emissions share up to three observations, and its moves share one.
    pub fn smoothing(shape: Shape) -> Self {
        const EMISSION_MASS: f32 = 3.0;
        const MAX_PER_EMISSION: f32 = 0.3;
        const MOVE_MASS: f32 = 1.0;
        Self {
            per_emission: (EMISSION_MASS / shape.event_count() as f32).min(MAX_PER_EMISSION),
            per_move: MOVE_MASS / shape.states as f32,
        }
    }
}

/// A model's probabilities, or the counts that they are estimated from.
///
/// A state emits an event and then, unless that was the end, moves.
#[derive(Clone, Debug)]
pub(super) struct Parameters {
    pub shape: Shape,
    /// By state.
    pub initial: Vec<f32>,
    /// By event, then by state: see [`Shape::column`].
    pub emissions: Vec<f32>,
    /// By matrix, then by source, then by target: see [`Shape::row`].
    pub moves: Vec<f32>,
}

impl Parameters {
    pub fn zeros(shape: Shape) -> Self {
        let vectors = |count: usize| vec![0.0; count * shape.stride()];
        Self {
            shape,
            initial: vectors(1),
            emissions: vectors(shape.event_count()),
            moves: vectors(shape.matrix_count() * shape.states),
        }
    }

    /// Scales these counts by `keep`, and adds `scale` times those of `other`.
    pub fn blend(&mut self, keep: f32, scale: f32, other: &Self) {
        let pairs = [
            (&mut self.initial, &other.initial),
            (&mut self.emissions, &other.emissions),
            (&mut self.moves, &other.moves),
        ];
        for (ours, theirs) in pairs {
            for count in ours.iter_mut() {
                *count = if *count < VANISHING_COUNT { 0.0 } else { *count * keep };
            }
            add_scaled(ours, scale, theirs);
        }
    }

    /// The probabilities that these counts and `prior` give.
    pub fn estimate(&self, prior: Prior) -> Self {
        let shape = self.shape;
        let stride = shape.stride();
        let mut model = Self::zeros(shape);
        normalise(&self.initial, prior.per_move, shape.initial_states(), &mut model.initial);

        let rows = self.moves.chunks(stride).zip(model.moves.chunks_mut(stride));
        for ((counts, probabilities), source) in rows.zip((0..shape.states).cycle()) {
            normalise(counts, prior.per_move, shape.successors(source), probabilities);
        }

        // A state's emissions lie across the columns, so all states are totalled at once.
        let mut totals = vec![prior.per_emission * shape.event_count() as f32; stride];
        for counts in self.emissions.chunks(stride) {
            add_scaled(&mut totals, 1.0, counts);
        }
        let columns = self.emissions.chunks(stride).zip(model.emissions.chunks_mut(stride));
        for (counts, probabilities) in columns {
            let unpadded = &mut probabilities[..shape.states];
            for ((probability, count), total) in unpadded.iter_mut().zip(counts).zip(&totals) {
                *probability = (count + prior.per_emission) / total;
            }
        }
        model
    }
}

/// Writes the distribution over the `allowed` states that `counts` give, each with a pseudo-count.
fn normalise(counts: &[f32], pseudo_count: f32, allowed: Range<usize>, probabilities: &mut [f32]) {
    let counts = &counts[allowed.clone()];
    let total = counts.iter().sum::<f32>() + pseudo_count * counts.len() as f32;
    let scale = 1.0 / total;
    for (probability, count) in probabilities[allowed].iter_mut().zip(counts) {
        *probability = (count + pseudo_count) * scale;
    }
}
