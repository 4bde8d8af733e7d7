//! How long the wait is for each edge of a picture.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::chains::Route;
use super::flow::EdgeId;
use crate::model::{DiagramState, StateId, TimedStep, Wait};
use crate::{Durations, Model, Symbol};

/// The waits before the symbol of each edge.
pub(crate) struct Times(FxHashMap<EdgeId, Durations>);

impl Times {
    /// `None` unless `model` has durations, and `states`, its diagram, have symbols on their edges.
    pub(super) fn of(model: &Model, states: &[DiagramState<'_>]) -> Option<Self> {
        let timing = model.training.timing.as_ref()?;
        let steps = timing
            .pooled(|step| &step.durations, |step: &TimedStep| [Some((step.wait, step.symbol))]);
        let mut sequels = FxHashMap::<Wait, Vec<(Symbol, &Durations)>>::default();
        for (&(wait, symbol), durations) in &steps {
            sequels.entry(wait).or_default().push((symbol, durations));
        }
        let by_symbol = |waits: Vec<Wait>| {
            let mut pools = FxHashMap::<Symbol, Durations>::default();
            for &(symbol, durations) in waits.iter().filter_map(|wait| sequels.get(wait)).flatten()
            {
                pools.entry(symbol).or_default().merge(durations);
            }
            pools
        };
        let mut ways_in = vec![BTreeSet::<Symbol>::new(); states.len()];
        for edge in states.iter().flat_map(|state| &state.edges) {
            ways_in[edge.target].insert(model.alphabet.symbol(edge.symbol?));
        }
        let mut times = FxHashMap::default();
        for (id, state) in states.iter().enumerate() {
            let waits = ways_in[id].iter().map(|&after| Wait { after, state: Some(id as StateId) });
            let (own, rare): (Vec<Wait>, Vec<Wait>) =
                waits.partition(|wait| sequels.contains_key(wait));
            let mut own = by_symbol(own);
            // A rare wait is pooled over all states, so it would swamp the state's own.
            let mut rare = by_symbol(rare.into_iter().map(Wait::in_any_state).collect());
            for (place, edge) in state.edges.iter().enumerate() {
                let symbol = model.alphabet.symbol(edge.symbol?);
                let durations = own.remove(&symbol).or_else(|| rare.remove(&symbol));
                times.extend(durations.map(|durations| ((id, place), durations)));
            }
        }
        Some(Self(times))
    }

    /// `None` if its symbol has only ever come first, or was never timed.
    pub fn of_edge(&self, edge: EdgeId) -> Option<&Durations> {
        self.0.get(&edge)
    }

    /// The mean seconds from coming to the source of `route` to coming to its target. Unlike medians, means add up.
    pub fn mean(&self, route: &Route<'_>) -> Option<f64> {
        let means =
            route.edges().filter_map(|(edge, share)| Some(share * self.of_edge(edge)?.mean()));
        means.reduce(|sum, mean| sum + mean)
    }
}
