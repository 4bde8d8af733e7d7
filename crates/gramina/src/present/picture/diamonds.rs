//! Finds the steps of a probabilistic automaton that come in any order.
//!
//! An automaton has a state for each subset of such steps, so they make a *diamond*: paths from one state to
//! another that all read the same symbols, with every two of those in both orders. Other paths may cross it.
//! The limits were chosen by eye, on process logs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::flow::{EdgeId, Link, NEGLIGIBLE};
use crate::model::{DiagramEdge, DiagramState};

/// Diamonds are sought from so many of the busiest states, and among so many of the likeliest symbols of each.
const MAX_SOURCES: usize = 500;
const MAX_CHOICES: usize = 10;
/// The most steps in a diamond. Each further one multiplies its paths.
const MAX_LENGTH: usize = 6;
/// The search drops a path that is less likely than this, given its first step. That bounds their number.
const MIN_CHANCE: f64 = 0.004;
/// Of the strings that take a first step of a diamond, this share must go on through it.
const MIN_COMPLETION: f64 = 0.6;
/// Two steps come in either order if the rarer order has this share.
const MIN_ORDER_SHARE: f64 = 0.05;

#[derive(Clone)]
struct Path<'a> {
    edges: Vec<EdgeId>,
    symbols: Vec<&'a str>,
    to: usize,
    /// Given its source.
    chance: f64,
    /// That of its first edge.
    first_chance: f64,
}

/// Paths with the same source, symbols and target.
type Diamond<'a> = Vec<Path<'a>>;

/// A link for each diamond. What those carry is taken out of the `visits` of the states and the `usage` of the edges.
pub(super) fn take_out(
    states: &[DiagramState<'_>],
    visits: &mut [f64],
    usage: &mut [Vec<f64>],
) -> Vec<Link> {
    let whole_visits = visits.to_vec();
    let mut sources: Vec<usize> =
        (0..states.len()).filter(|&id| states[id].edges.len() > 1).collect();
    sources.sort_by(|&a, &b| visits[b].total_cmp(&visits[a]));
    sources.truncate(MAX_SOURCES);
    let mut diamonds: Vec<Diamond<'_>> =
        sources.iter().flat_map(|&from| diamonds_from(states, from)).collect();
    // A large diamond holds smaller ones, of which it leaves nothing.
    diamonds.sort_by_key(|paths| Reverse(paths[0].edges.len()));

    let mut links = Vec::new();
    for paths in diamonds {
        let (from, _) = paths[0].edges[0];
        let mut taken = 0.0;
        let mut by_edge = BTreeMap::<EdgeId, f64>::new();
        for path in &paths {
            let left = path.edges.iter().map(|&(state, place)| usage[state][place]);
            let amount = left.fold(visits[from] * path.chance, f64::min);
            taken += amount;
            for &(state, place) in &path.edges {
                usage[state][place] -= amount;
                *by_edge.entry((state, place)).or_default() += amount;
                if state != from {
                    visits[state] -= amount;
                }
            }
        }
        if taken > NEGLIGIBLE * whole_visits[from] {
            let mut edges: Vec<_> =
                by_edge.into_iter().map(|(edge, amount)| (edge, amount / taken)).collect();
            edges.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            let chance = taken / whole_visits[from];
            links.push(Link {
                from,
                to: paths[0].to,
                usage: taken,
                chance,
                length: paths[0].edges.len(),
                edges,
            });
        }
    }
    links
}

/// The diamonds that start in `from`, the largest first. No two share a first step.
fn diamonds_from<'a>(states: &[DiagramState<'a>], from: usize) -> Vec<Diamond<'a>> {
    let mut likeliest: Vec<&DiagramEdge<'a>> = states[from].edges.iter().collect();
    likeliest.sort_by(|a, b| probability(b).total_cmp(&probability(a)));
    let choices: Vec<&str> =
        likeliest.iter().take(MAX_CHOICES).filter_map(|edge| edge.symbol).collect();

    let mut candidates = BTreeMap::<_, Diamond<'a>>::new();
    for path in paths_from(states, from, &choices, MIN_CHANCE) {
        let mut symbols = path.symbols.clone();
        symbols.sort_unstable();
        candidates.entry((Reverse(symbols.len()), symbols, path.to)).or_default().push(path);
    }
    let mut diamonds = Vec::new();
    let mut used = Vec::new();
    for ((_, symbols, to), paths) in candidates {
        if paths.len() > 1
            && !symbols.iter().any(|symbol| used.contains(symbol))
            && is_diamond(&symbols, &paths)
        {
            // The rare orders belong to it too.
            let mut paths = paths_from(states, from, &symbols, 0.0);
            paths.retain(|path| path.to == to && path.symbols.len() == symbols.len());
            diamonds.push(paths);
            used.extend(symbols);
        }
    }
    diamonds
}

/// The paths of two steps or more that read none but these `symbols`, and each at most once.
fn paths_from<'a>(
    states: &[DiagramState<'a>],
    from: usize,
    symbols: &[&'a str],
    min_chance: f64,
) -> Vec<Path<'a>> {
    let empty =
        Path { edges: Vec::new(), symbols: Vec::new(), to: from, chance: 1.0, first_chance: 1.0 };
    let mut pending = vec![empty];
    let mut paths = Vec::new();
    while let Some(path) = pending.pop() {
        let edges = &states[path.to].edges;
        for &symbol in symbols.iter().filter(|symbol| !path.symbols.contains(symbol)) {
            let Ok(place) = edges.binary_search_by_key(&Some(symbol), |edge| edge.symbol) else {
                continue;
            };
            let longer = path.followed_by(symbol, place, &edges[place]);
            let is_loop = longer.edges.iter().any(|&(state, _)| state == longer.to);
            if is_loop || longer.chance < min_chance * longer.first_chance {
                continue;
            }
            if longer.edges.len() > 1 {
                paths.push(longer.clone());
            }
            if longer.edges.len() < MAX_LENGTH {
                pending.push(longer);
            }
        }
    }
    paths
}

impl<'a> Path<'a> {
    /// `edge` reads `symbol`, and has this `place` among the edges of the path's target.
    fn followed_by(&self, symbol: &'a str, place: usize, edge: &DiagramEdge<'_>) -> Self {
        Self {
            edges: [&self.edges[..], &[(self.to, place)]].concat(),
            symbols: [&self.symbols[..], &[symbol]].concat(),
            to: edge.target,
            chance: self.chance * probability(edge),
            first_chance: if self.edges.is_empty() { probability(edge) } else { self.first_chance },
        }
    }

    fn has_before(&self, first: &str, second: &str) -> bool {
        self.symbols.iter().take_while(|&&symbol| symbol != second).any(|&symbol| symbol == first)
    }
}

fn is_diamond(symbols: &[&str], paths: &[Path<'_>]) -> bool {
    let chance: f64 = paths.iter().map(|path| path.chance).sum();
    let first_steps: BTreeMap<_, _> =
        paths.iter().map(|path| (path.edges[0], path.first_chance)).collect();
    let is_common_order = |first: &str, second: &str| {
        let in_order = paths.iter().filter(|path| path.has_before(first, second));
        first == second || in_order.map(|path| path.chance).sum::<f64>() >= MIN_ORDER_SHARE * chance
    };
    chance >= MIN_COMPLETION * first_steps.values().sum::<f64>()
        && symbols.iter().all(|first| symbols.iter().all(|second| is_common_order(first, second)))
}

fn probability(edge: &DiagramEdge<'_>) -> f64 {
    edge.probability.unwrap_or(0.0)
}
