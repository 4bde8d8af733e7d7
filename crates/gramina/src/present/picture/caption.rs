//! Says what a picture of an automaton leaves out, in the counts of the model's summary.

use rustc_hash::FxHashSet;

use super::automaton::Overview;
use super::chains::Route;
use super::flow::{EdgeId, Family};
use crate::display::{count, short_percent};
use crate::model::DiagramEdge;

/// The lines above a picture of these `routes` and `shown` states. There are none if it has all the model.
pub(super) fn of(overview: &Overview<'_>, shown: &[usize], routes: &[Route<'_>]) -> Vec<String> {
    let edges: FxHashSet<EdgeId> =
        routes.iter().flat_map(Route::edges).map(|(edge, _)| edge).collect();
    let states: FxHashSet<usize> =
        edges.iter().map(|&(state, _)| state).chain(shown.iter().copied()).collect();
    // An HMM's move that emits stands for a transition on each symbol.
    let size = |edge: &DiagramEdge<'_>| edge.emissions.len().max(1);
    let transitions: usize = edges.iter().map(|&edge| size(overview.edge(edge))).sum();
    let drawable: usize = overview.states.iter().flat_map(|state| &state.edges).map(size).sum();
    let whole = overview.model.automaton.structure().size();
    if shown.len() == whole.states && transitions == whole.transitions {
        return Vec::new();
    }

    let mut lines = vec![format!(
        "Showing {} of {} and {transitions} of {}",
        states.len(),
        count(whole.states, "state"),
        count(whole.transitions, "transition")
    )];
    if states.len() > shown.len() {
        lines.push(format!(
            "Edges of several steps stand for {} of those states",
            states.len() - shown.len()
        ));
    }
    if transitions < drawable
        && (overview.usage.is_counted || overview.family == Family::Distribution)
    {
        let links = routes.iter().flat_map(|route| &route.links);
        let drawn: f64 = links.map(|link| link.usage * link.length as f64).sum();
        let all: f64 = overview.usage.edges.iter().flatten().sum();
        lines.push(format!(
            "The edges left out carry {} of all events",
            short_percent((1.0 - drawn / all).max(0.0))
        ));
    }
    let never_drawn = count(whole.transitions.saturating_sub(drawable), "transition");
    if whole.transitions > drawable && overview.family == Family::Machine {
        lines.push(format!("Guesses are never drawn: {never_drawn}"));
    } else if whole.transitions > drawable {
        let states = count(whole.states - overview.states.len(), "state");
        lines
            .push(format!("What serves only to smooth is never drawn: {states} and {never_drawn}"));
    }
    lines
}
