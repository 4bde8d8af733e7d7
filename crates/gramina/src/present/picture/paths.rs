//! Follows strings through a diagram, whose states need not be numbered as the automaton's are.

use crate::model::DiagramState;
use crate::{Model, Symbol};

/// `from`, and the states that `names` lead to from there, for as long as they have edges.
pub(super) fn follow<'n>(
    states: &[DiagramState<'_>],
    from: usize,
    mut names: impl Iterator<Item = &'n str>,
) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(from), move |&state| {
        let edges = &states[state].edges;
        let name = names.next()?;
        let place = edges.binary_search_by(|edge| edge.symbol.cmp(&Some(name))).ok()?;
        Some(edges[place].target)
    })
}

/// The states that `names` pass through, as far as they have a path: the likeliest, if the states are hidden.
/// `states` is the diagram of `model`.
pub(super) fn path(
    model: &Model,
    states: &[DiagramState<'_>],
    start: usize,
    names: &[String],
) -> Vec<usize> {
    let string: Vec<Symbol> = names.iter().map(|name| model.alphabet.symbol(name)).collect();
    let finder = model.automaton.path_finder().filter(|_| model.automaton.table().is_none());
    match finder.and_then(|finder| finder.path(&string)).filter(|path| !path.is_empty()) {
        Some(path) => path.into_iter().map(|state| state as usize).collect(),
        None => {
            let known = string.iter().take_while(|&&symbol| symbol != model.alphabet.unknown());
            follow(states, start, known.map(|&symbol| model.alphabet.name(symbol))).collect()
        }
    }
}
