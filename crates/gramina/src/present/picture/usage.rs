//! Measures how much each state and edge of an automaton is used, so that a picture can favour the commonest.
//!
//! Where the training strings were counted, that is the measure. Otherwise it is how often a random
//! walk is expected to come there: by the model's own probabilities or, in an acceptor, by
//! choosing evenly among the edges.

use crate::model::{DiagramEdge, DiagramState};

/// The chance that a walk through an acceptor takes one more step. It is a round number below 1, so
/// that walks end and edges near the start count for more.
const ACCEPTOR_GOES_ON: f64 = 0.9;

/// About the most states and edges to visit in following the walks. Like the least and the most
/// steps to follow them for, it is a round number: the result only has to rank the edges.
const MAX_WORK: usize = 50_000_000;
const MIN_STEPS: usize = 3;
const MAX_STEPS: usize = 200;

pub(crate) struct Usage {
    /// Of each state.
    pub visits: Vec<f64>,
    /// For each state, that of each of its edges.
    pub edges: Vec<Vec<f64>>,
    /// Whether these are counts of training strings.
    pub is_counted: bool,
}

impl Usage {
    pub(super) fn of(states: &[DiagramState<'_>]) -> Self {
        Self::counted(states).unwrap_or_else(|| Self::expected(states))
    }

    /// `None` unless every edge has a count, and some count is positive.
    fn counted(states: &[DiagramState<'_>]) -> Option<Self> {
        let mut visits = Vec::new();
        let mut edges: Vec<Vec<f64>> = Vec::new();
        for state in states {
            let counts: Vec<f64> =
                state.edges.iter().map(|edge| edge.count).collect::<Option<_>>()?;
            visits.push(state.visits.unwrap_or_else(|| counts.iter().sum()));
            edges.push(counts);
        }
        let is_any_taken = edges.iter().flatten().any(|&count| count > 0.0);
        is_any_taken.then_some(Self { visits, edges, is_counted: true })
    }

    fn expected(states: &[DiagramState<'_>]) -> Self {
        let visits = expected_visits(states);
        let mut edges = Vec::new();
        for (state, visits) in states.iter().zip(&visits) {
            edges.push(state.edges.iter().map(|edge| visits * chance(state, edge)).collect());
        }
        Self { visits, edges, is_counted: false }
    }
}

/// How often a walk is expected to be in each state. Each round takes in walks one step longer.
fn expected_visits(states: &[DiagramState<'_>]) -> Vec<f64> {
    let edge_count: usize = states.iter().map(|state| state.edges.len()).sum();
    let steps = (MAX_WORK / (edge_count + states.len())).clamp(MIN_STEPS, MAX_STEPS);
    let mut visits = vec![0.0; states.len()];
    for _ in 0..steps {
        let mut next: Vec<_> = states.iter().map(|state| state.initial).collect();
        for (state, visits) in states.iter().zip(visits) {
            for edge in &state.edges {
                next[edge.target] += visits * chance(state, edge);
            }
        }
        visits = next;
    }
    visits
}

/// The probability that a walk in `state` takes `edge` next.
pub(super) fn chance(state: &DiagramState<'_>, edge: &DiagramEdge<'_>) -> f64 {
    match edge.probability {
        None => ACCEPTOR_GOES_ON / state.edges.len() as f64,
        // The probabilities of a decision process sum to 1 on each input.
        Some(probability) if state.output.is_some() => probability / state.edges.len() as f64,
        Some(probability) => probability,
    }
}
