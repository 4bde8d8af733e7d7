//! The expectation step of Baum-Welch: how often a model is expected to use each of its parameters
//! in generating a sample.
//!
//! This is the forward-backward algorithm, run depth first on the sample's prefix tree. Strings that
//! share a prefix share its forward pass. The backward pass is linear, so they share that too: their
//! backward vectors are summed where they branch, and the sum is carried up once.
//!
//! Everything that a job calls is always inlined, for the reason that [`super::vector`] gives.

use rayon::prelude::*;

use super::forward::Trellis;
use super::parameters::Parameters;
use crate::model::vector::{
    Entry, add_scaled, add_to_rows, combine_rows, dot, list_above, vectorised,
};
use crate::{Example, Sample, Symbol};

/// About how many events one parallel job takes. It is a round number, and few enough for sums in
/// single precision.
const EVENTS_PER_JOB: usize = 40_000;
/// The most jobs. It is a margin for memory, since each job holds a full set of counts.
const MAX_JOBS: usize = 64;

/// What a model expects of some strings.
pub(super) struct Expectation {
    pub counts: Parameters,
    /// In nats.
    pub log_likelihood: f64,
}

/// The expected counts of `sample` under `model`.
pub(super) fn expect(model: &Parameters, sample: &Sample) -> Expectation {
    let transposed_moves = transpose_moves(model);
    let examples: Vec<_> = sample.examples().collect();
    // The jobs depend only on the sample and are summed in order, so threads cannot change the sums.
    let job_count = sample.size().div_ceil(EVENTS_PER_JOB).next_multiple_of(2).min(MAX_JOBS);
    let jobs = examples.par_chunks(examples.len().div_ceil(job_count).max(1));
    let run = |examples: &[Example<'_>]| {
        vectorised(
            #[inline(always)]
            || ForwardBackward::new(model, &transposed_moves).run(examples),
        )
    };
    let mut parts = jobs.map(run).collect::<Vec<_>>().into_iter();
    let Some(mut total) = parts.next() else {
        return Expectation { counts: Parameters::zeros(model.shape), log_likelihood: 0.0 };
    };
    for part in parts {
        total.counts.blend(1.0, 1.0, &part.counts);
        total.log_likelihood += part.log_likelihood;
    }
    total
}

/// The moves with source and target swapped, so that the backward pass also reads whole rows.
fn transpose_moves(model: &Parameters) -> Vec<f32> {
    let shape = model.shape;
    let mut transposed = vec![0.0; model.moves.len()];
    for symbol in 0..shape.matrix_count() as Symbol {
        for source in 0..shape.states {
            let row = &model.moves[shape.row(symbol, source)][..shape.states];
            for (target, &probability) in row.iter().enumerate() {
                transposed[shape.row(symbol, target).start + source] = probability;
            }
        }
    }
    transposed
}

/// One job's walk over the prefix tree.
struct ForwardBackward<'a> {
    model: &'a Parameters,
    transposed_moves: &'a [f32],
    /// The path from the root to the present node.
    trellis: Trellis<'a>,
    /// For each node on the path, the log-probability of its prefix.
    log_prefixes: Vec<f64>,
    /// For each node on the path, the weighted sum of the backward vectors of the strings below it.
    backward: Vec<f32>,
    /// Until the end, each move's count lacks one factor, which is the move's own probability.
    counts: Parameters,
    /// Room for the positive entries of one backward vector.
    targets: Vec<Entry>,
    /// Room for a backward vector that has been carried back over a move, but not over an emission.
    onward: Vec<f32>,
}

impl<'a> ForwardBackward<'a> {
    #[inline(always)]
    fn new(model: &'a Parameters, transposed_moves: &'a [f32]) -> Self {
        Self {
            model,
            transposed_moves,
            trellis: Trellis::new(model),
            log_prefixes: vec![0.0],
            backward: vec![0.0; model.shape.stride()],
            counts: Parameters::zeros(model.shape),
            targets: Vec::new(),
            onward: vec![0.0; model.shape.stride()],
        }
    }

    /// Visits `examples`, which are sorted, so that those with a common prefix are neighbours.
    #[inline(always)]
    fn run(mut self, examples: &[Example<'_>]) -> Expectation {
        let mut log_likelihood = 0.0;
        for example in examples {
            let pairs = self.trellis.steps().iter().zip(example.string);
            let shared = pairs.take_while(|&(step, &symbol)| step.symbol == symbol).count();
            self.ascend_to(shared);
            self.descend(&example.string[shared..]);
            log_likelihood += f64::from(example.count) * self.end_string(example.count);
        }
        self.ascend_to(0);

        let mut counts = self.counts;
        let starts = self.model.initial.iter().zip(&self.backward);
        counts.initial = starts.map(|(probability, backward)| probability * backward).collect();
        for (count, probability) in counts.moves.iter_mut().zip(&self.model.moves) {
            *count *= probability;
        }
        Expectation { counts, log_likelihood }
    }

    /// Runs the forward pass over `symbols`.
    #[inline(always)]
    fn descend(&mut self, symbols: &[Symbol]) {
        let mut log_prefix = self.log_prefixes[self.trellis.steps().len()];
        for &symbol in symbols {
            log_prefix += f64::from(self.trellis.push(symbol).ln());
            self.log_prefixes.push(log_prefix);
        }
        self.backward.resize(self.log_prefixes.len() * self.model.shape.stride(), 0.0);
    }

    /// Counts the end of `copies` strings at the present node, and returns the log-probability of one.
    #[inline(always)]
    fn end_string(&mut self, copies: u32) -> f64 {
        let shape = self.model.shape;
        let depth = self.trellis.steps().len();
        let belief = self.trellis.belief();
        let ends = &self.model.emissions[shape.column(shape.end())];
        let probability = dot(belief, ends);
        let weight = copies as f32 / probability;
        let end_counts = &mut self.counts.emissions[shape.column(shape.end())];
        for ((count, belief), end) in end_counts.iter_mut().zip(belief).zip(ends) {
            *count += weight * belief * end;
        }
        add_scaled(&mut self.backward[depth * shape.stride()..], weight, ends);
        self.log_prefixes[depth] + f64::from(probability.ln())
    }

    /// Runs the backward pass up to the node at `depth`.
    #[inline(always)]
    fn ascend_to(&mut self, depth: usize) {
        while self.trellis.steps().len() > depth {
            self.count_last_step();
            self.trellis.pop();
        }
        self.log_prefixes.truncate(depth + 1);
        self.backward.truncate((depth + 1) * self.model.shape.stride());
    }

    /// Counts the emission and the move that led to the present node, and adds that node's backward
    /// vector to its parent's.
    #[inline(always)]
    fn count_last_step(&mut self) {
        let shape = self.model.shape;
        let stride = shape.stride();
        let depth = self.trellis.steps().len();
        let (step, emitters) = self.trellis.last();
        let last_two = &mut self.backward[(depth - 1) * stride..(depth + 1) * stride];
        let (parent, child) = last_two.split_at_mut(stride);

        let matrix = shape.row(step.symbol, 0).start;
        add_to_rows(&mut self.counts.moves[matrix..], emitters, child);
        self.targets.clear();
        list_above(&mut self.targets, &child[..shape.states], 0.0);
        let onward = &mut self.onward[..];
        combine_rows(onward, &self.transposed_moves[matrix..], &self.targets);

        let emissions = &self.model.emissions[shape.column(step.symbol)];
        let emission_counts = &mut self.counts.emissions[shape.column(step.symbol)];
        let scale = 1.0 / step.probability;
        for emitter in emitters {
            let state = emitter.state as usize;
            emission_counts[state] += emitter.weight * onward[state];
            parent[state] += emissions[state] * scale * onward[state];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Control;
    use crate::learn::hidden::initial::random_counts;
    use crate::learn::hidden::parameters::Prior;
    use crate::learn::hidden::{HiddenKind, Shape, Topology};

    /// Sums over every path of every string.
    fn literal(model: &Parameters, sample: &Sample) -> Parameters {
        let shape = model.shape;
        let mut counts = Parameters::zeros(shape);
        for example in sample.examples() {
            let events = [example.string, &[shape.end()]].concat();
            let mut own = Parameters::zeros(shape);
            let mut total = 0.0;
            for code in 0..shape.states.pow(events.len() as u32) {
                let path: Vec<_> = (0..events.len() as u32)
                    .map(|t| code / shape.states.pow(t) % shape.states)
                    .collect();
                let emissions = events.iter().zip(&path).map(|(&a, &q)| shape.column(a).start + q);
                let moves = events
                    .iter()
                    .zip(path.windows(2))
                    .map(|(&a, pair)| shape.row(a, pair[0]).start + pair[1]);
                let factors = emissions
                    .clone()
                    .map(|at| model.emissions[at])
                    .chain(moves.clone().map(|at| model.moves[at]));
                let probability = model.initial[path[0]] * factors.product::<f32>();
                own.initial[path[0]] += probability;
                for at in emissions {
                    own.emissions[at] += probability;
                }
                for at in moves {
                    own.moves[at] += probability;
                }
                total += probability;
            }
            counts.blend(1.0, example.count as f32 / total, &own);
        }
        counts
    }

    #[test]
    fn expected_counts_match_a_sum_over_paths() {
        let sample = Sample::unlabelled(&["", "ab", "ab", "abba", "abb", "b", "baab"]).unwrap();
        for (kind, topology) in [
            (HiddenKind::Hmm, Topology::Ergodic),
            (HiddenKind::Pnfa, Topology::Ergodic),
            (HiddenKind::Hmm, Topology::LeftToRight),
        ] {
            let shape = Shape { kind, states: 4, symbols: 2, topology };
            let rng = &mut Control::default().rng(0);
            let counts = random_counts(shape, &[0.4, 0.3, 0.0, 0.3], 1.0, rng);
            let model = counts.estimate(Prior::weak(shape));
            let all =
                |counts: Parameters| [counts.initial, counts.emissions, counts.moves].concat();
            let fast = all(expect(&model, &sample).counts);
            let slow = all(literal(&model, &sample));
            assert!(fast.iter().zip(slow).all(|(a, b)| (a - b).abs() < 1e-4));
        }
    }
}
