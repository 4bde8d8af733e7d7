//! Collapsed Gibbs sampling of the hidden states (Shibata and Yoshinaka, 2012).
//!
//! Every event of the sample is given a state, and each sweep draws all of those again, one by one.
//! With the probabilities integrated out, a state's chance depends only on the counts of all the
//! others. As is usual, the effect of a position on its own neighbours' counts is left out. The
//! counts are averaged over many sweeps, so they overfit less than those of Baum-Welch do.
//!
//! The chain's methods are always inlined, for the reason that [`super::vector`] gives.

use rand::RngExt;

use super::forward::Trellis;
use super::parameters::{Parameters, Prior};
use crate::model::vector::{LANES, blocks, blocks_mut, pick, vectorised};
use crate::{Control, Rng, Sample, Symbol};

/// The most events to sample over. Each copy of a string needs states of its own, which bounds the
/// memory and the time. It is also below 2²⁴, up to which an `f32` counts exactly.
pub(super) const MAX_EVENTS: u64 = 10_000_000;

/// How long a chain runs.
#[derive(Clone, Copy)]
pub(super) struct Sweeps {
    pub total: usize,
    /// How many of the last sweeps are averaged. Those before them are the burn-in.
    pub averaged: usize,
}

/// Starts a chain from `counts`, and replaces them with its mean counts.
pub(super) fn sample_counts(
    counts: &mut Parameters,
    sample: &Sample,
    prior: Prior,
    sweeps: Sweeps,
    rng: &mut Rng,
    control: &Control,
) {
    let model = counts.estimate(Prior::weak(counts.shape));
    let burn_in = sweeps.total - sweeps.averaged;
    vectorised(
        #[inline(always)]
        || {
            let mut chain = Chain::new(&model, sample, rng);
            for done in 0..sweeps.total {
                if control.should_stop() {
                    break;
                }
                control.report("sampling", done, sweeps.total);
                chain.sweep(prior, rng);
                // A running mean. During the burn-in it is the latest sweep alone.
                let share = 1.0 / (done.saturating_sub(burn_in) + 1) as f32;
                counts.blend(1.0 - share, share, &chain.counts);
            }
        },
    );
}

/// An event of the sample, with the state that emits it.
#[derive(Clone, Copy)]
struct Position {
    event: Symbol,
    state: u32,
}

/// All that bears on the state at one position, besides the counts: its Markov blanket.
#[derive(Clone, Copy)]
struct Blanket {
    event: Symbol,
    /// `None` at the start of a string.
    previous: Option<Position>,
    /// `None` at the end of a string.
    next_state: Option<usize>,
}

/// A state for every event, and the counts that follow from those.
struct Chain {
    positions: Vec<Position>,
    counts: Parameters,
    /// The counts of moves with source and target swapped, so that those into a state form a row.
    transposed_moves: Vec<f32>,
    /// For each matrix, the number of moves from each state.
    departures: Vec<f32>,
    /// The number of emissions from each state.
    visits: Vec<f32>,
}

impl Chain {
    /// Draws each string's states from their posterior under `model`.
    #[inline(always)]
    fn new(model: &Parameters, sample: &Sample, rng: &mut Rng) -> Self {
        let shape = model.shape;
        let mut chain = Self {
            positions: Vec::new(),
            counts: Parameters::zeros(shape),
            transposed_moves: vec![0.0; model.moves.len()],
            departures: vec![0.0; shape.matrix_count() * shape.stride()],
            visits: vec![0.0; shape.stride()],
        };
        let mut trellis = Trellis::new(model);
        let mut weights = vec![0.0; shape.stride()];
        for example in sample.examples() {
            for _ in 0..example.count {
                for &symbol in example.string {
                    trellis.push(symbol);
                }
                chain.draw_backwards(model, &mut trellis, &mut weights, rng);
            }
        }
        chain
    }

    /// Adds the string in `trellis`, which it empties, by drawing its states from the last to the
    /// first. `weights` is room for a vector.
    #[inline(always)]
    fn draw_backwards(
        &mut self,
        model: &Parameters,
        trellis: &mut Trellis<'_>,
        weights: &mut [f32],
        rng: &mut Rng,
    ) {
        let shape = model.shape;
        let first_position = self.positions.len();
        let ends = &model.emissions[shape.column(shape.end())];
        for ((weight, belief), end) in weights.iter_mut().zip(trellis.belief()).zip(ends) {
            *weight = belief * end;
        }
        let mut state = pick(weights, rng.random());
        self.positions.push(Position { event: shape.end(), state: state as u32 });
        self.count_emission(shape.end(), state, 1.0);

        while !trellis.steps().is_empty() {
            let (step, emitters) = trellis.last();
            let target = state;
            weights.fill(0.0);
            for emitter in emitters {
                let source = emitter.state as usize;
                weights[source] =
                    emitter.weight * model.moves[shape.row(step.symbol, source)][target];
            }
            state = pick(weights, rng.random());
            self.positions.push(Position { event: step.symbol, state: state as u32 });
            self.count_emission(step.symbol, state, 1.0);
            self.count_move(step.symbol, state, target, 1.0);
            trellis.pop();
        }
        self.counts.initial[state] += 1.0;
        self.positions[first_position..].reverse();
    }

    /// Draws the state at each position again, given all the others.
    #[inline(always)]
    fn sweep(&mut self, prior: Prior, rng: &mut Rng) {
        let shape = self.counts.shape;
        let zeros = vec![0.0; shape.stride()];
        let mut weights = vec![0.0; shape.stride()];
        let mut previous = None;
        for at in 0..self.positions.len() {
            let Position { event, state: old_state } = self.positions[at];
            let is_end = event == shape.end();
            let next_state =
                if is_end { None } else { Some(self.positions[at + 1].state as usize) };
            let blanket = Blanket { event, previous, next_state };

            self.count_position(blanket, old_state as usize, -1.0);
            self.weigh_states(blanket, prior, &zeros, &mut weights);
            self.rule_out_states(blanket, &mut weights);
            let state = pick(&weights, rng.random());
            self.count_position(blanket, state, 1.0);

            self.positions[at].state = state as u32;
            previous = if is_end { None } else { Some(Position { event, state: state as u32 }) };
        }
    }

    /// Sets each state's weight to the chance of entering it, emitting the event, and leaving it
    /// for the next state. After the end there is no move, and `zeros` then stand for its counts,
    /// which makes that factor the same for all states without a branch in the loop.
    #[inline(always)]
    fn weigh_states(&self, blanket: Blanket, prior: Prior, zeros: &[f32], weights: &mut [f32]) {
        let shape = self.counts.shape;
        let event = blanket.event;
        let emission_mass = prior.per_emission * shape.event_count() as f32;
        // The last two states of a left-to-right model have fewer moves, which is ignored.
        let move_mass = prior.per_move * shape.successors(0).len() as f32;

        let entering = blocks(match blanket.previous {
            Some(from) => &self.counts.moves[shape.row(from.event, from.state as usize)],
            None => &self.counts.initial,
        });
        let leaving = blocks(match blanket.next_state {
            Some(target) => &self.transposed_moves[shape.row(event, target)],
            None => zeros,
        });
        let departures = blocks(match blanket.next_state {
            Some(_) => &self.departures[shape.matrix(event) * shape.stride()..],
            None => zeros,
        });
        let emitted = blocks(&self.counts.emissions[shape.column(event)]);
        let visits = blocks(&self.visits);

        for (block, weights) in blocks_mut(weights).iter_mut().enumerate() {
            // With the blocks copied out, the inner loop has no bounds to check and cannot alias.
            let entering = entering[block];
            let leaving = leaving[block];
            let departures = departures[block];
            let emitted = emitted[block];
            let visits = visits[block];
            for lane in 0..LANES {
                let numerator = (entering[lane] + prior.per_move)
                    * (emitted[lane] + prior.per_emission)
                    * (leaving[lane] + prior.per_move);
                let denominator = (visits[lane] + emission_mass) * (departures[lane] + move_mass);
                weights[lane] = numerator / denominator;
            }
        }
    }

    /// Zeroes the weights of the padding, and of the states that the topology forbids here.
    #[inline(always)]
    fn rule_out_states(&self, blanket: Blanket, weights: &mut [f32]) {
        let shape = self.counts.shape;
        let mut allowed = match blanket.previous {
            Some(from) => shape.successors(from.state as usize),
            None => shape.initial_states(),
        };
        if let Some(target) = blanket.next_state {
            let sources = shape.predecessors(target);
            allowed = allowed.start.max(sources.start)..allowed.end.min(sources.end);
        }
        // These tests spare a call to fill nothing, which is the usual case.
        if allowed.start > 0 {
            weights[..allowed.start].fill(0.0);
        }
        if allowed.end < weights.len() {
            weights[allowed.end..].fill(0.0);
        }
    }

    /// Adds `change` to every count that one position's state takes part in.
    #[inline(always)]
    fn count_position(&mut self, blanket: Blanket, state: usize, change: f32) {
        self.count_emission(blanket.event, state, change);
        match blanket.previous {
            Some(from) => self.count_move(from.event, from.state as usize, state, change),
            None => self.counts.initial[state] += change,
        }
        if let Some(target) = blanket.next_state {
            self.count_move(blanket.event, state, target, change);
        }
    }

    #[inline(always)]
    fn count_emission(&mut self, event: Symbol, state: usize, change: f32) {
        let shape = self.counts.shape;
        self.counts.emissions[shape.column(event).start + state] += change;
        self.visits[state] += change;
    }

    #[inline(always)]
    fn count_move(&mut self, symbol: Symbol, source: usize, target: usize, change: f32) {
        let shape = self.counts.shape;
        self.counts.moves[shape.row(symbol, source).start + target] += change;
        self.transposed_moves[shape.row(symbol, target).start + source] += change;
        self.departures[shape.matrix(symbol) * shape.stride() + source] += change;
    }
}
