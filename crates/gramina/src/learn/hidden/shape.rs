//! The size and structure of a model under training, and where each of its parameters lies.
//!
//! Parameters are held in vectors with an entry for each state, padded with zeros to whole SIMD
//! blocks. The index functions run in the innermost loops, and so are always inlined.

use std::ops::Range;

use crate::model::vector::LANES;
use crate::{Sample, Symbol};

/// The most states. A round number, near which an HMM reaches [`MAX_PARAMETERS`].
const MAX_STATES: usize = 4096;
/// The most probabilities in a model. It is a margin for memory: one copy takes 80 MB, and
/// training holds several.
const MAX_PARAMETERS: usize = 20_000_000;
/// The most entries in the trellis of one string, which is its length times the states. This too is
/// a margin for memory: the forward vectors alone take 800 MB.
const MAX_TRELLIS: usize = 200_000_000;
/// The most multiplications in one pass over the sample, if the user names no size. It is a round
/// number that bounds the wait.
const MAX_WORK_PER_PASS: usize = 4_000_000_000;
/// The fewest events for each state, if the user names no size. A rule of thumb: with fewer, the
/// model could only memorise the sample.
const MIN_EVENTS_PER_STATE: u64 = 4;

/// How far a left-to-right model may advance in one move, which skips one state.
pub(super) const MAX_ADVANCE: usize = 2;

/// Which moves an HMM or a PNFA may make.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    serde::Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Topology {
    /// From any state to any.
    #[default]
    Ergodic,
    /// From the first state on: stay, step, or skip one state.
    LeftToRight,
}

/// The two kinds of model with hidden states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum HiddenKind {
    /// The next state depends only on the present one.
    Hmm,
    /// The next state depends also on the symbol emitted.
    Pnfa,
}

/// Everything about a model but its probabilities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape {
    pub kind: HiddenKind,
    pub states: usize,
    /// The size of the alphabet.
    pub symbols: usize,
    pub topology: Topology,
}

impl Shape {
    /// Whether a model of this shape can be trained on `sample` at all.
    pub fn fits_in_memory(self, sample: &Sample) -> bool {
        let longest = sample.examples().map(|example| example.string.len()).max().unwrap_or(0);
        self.states <= MAX_STATES
            && self.parameters() <= MAX_PARAMETERS
            && longest * self.stride() <= MAX_TRELLIS
    }

    /// Whether this shape is worth trying on `sample` when the user has not asked for it.
    pub fn suits(self, sample: &Sample) -> bool {
        self.fits_in_memory(sample)
            && self.states * self.stride() * sample.size() <= MAX_WORK_PER_PASS
            && self.states as u64 <= sample.events() / MIN_EVENTS_PER_STATE
    }

    /// How many numbers the moves and the emissions take, with their padding.
    pub fn parameters(self) -> usize {
        (self.matrix_count() * self.states + self.event_count()) * self.stride()
    }

    /// The padded length of a vector with an entry for each state.
    #[inline(always)]
    pub fn stride(self) -> usize {
        self.states.next_multiple_of(LANES)
    }

    /// The events are the symbols, then the unknown symbol, then the end of the string.
    #[inline(always)]
    pub(super) fn event_count(self) -> usize {
        self.symbols + 2
    }

    /// The event that ends a string.
    #[inline(always)]
    pub(super) fn end(self) -> Symbol {
        self.symbols as Symbol + 1
    }

    /// An HMM has one matrix of moves. A PNFA has one for each symbol, known or unknown.
    pub(super) fn matrix_count(self) -> usize {
        match self.kind {
            HiddenKind::Hmm => 1,
            HiddenKind::Pnfa => self.symbols + 1,
        }
    }

    /// The matrix that holds the moves on `symbol`.
    #[inline(always)]
    pub(super) fn matrix(self, symbol: Symbol) -> usize {
        match self.kind {
            HiddenKind::Hmm => 0,
            HiddenKind::Pnfa => symbol as usize,
        }
    }

    /// Where the moves from `state` on `symbol` lie.
    #[inline(always)]
    pub(super) fn row(self, symbol: Symbol, state: usize) -> Range<usize> {
        let start = (self.matrix(symbol) * self.states + state) * self.stride();
        start..start + self.stride()
    }

    /// Where every state's emission of `event` lies.
    #[inline(always)]
    pub(super) fn column(self, event: Symbol) -> Range<usize> {
        let start = event as usize * self.stride();
        start..start + self.stride()
    }

    /// The states in which a string may start.
    #[inline(always)]
    pub(super) fn initial_states(self) -> Range<usize> {
        match self.topology {
            Topology::Ergodic => 0..self.states,
            Topology::LeftToRight => 0..1,
        }
    }

    /// The states that may follow `state`.
    #[inline(always)]
    pub(super) fn successors(self, state: usize) -> Range<usize> {
        match self.topology {
            Topology::Ergodic => 0..self.states,
            Topology::LeftToRight => state..self.states.min(state + MAX_ADVANCE + 1),
        }
    }

    /// The states that `state` may follow.
    #[inline(always)]
    pub(super) fn predecessors(self, state: usize) -> Range<usize> {
        match self.topology {
            Topology::Ergodic => 0..self.states,
            Topology::LeftToRight => state.saturating_sub(MAX_ADVANCE)..state + 1,
        }
    }
}
