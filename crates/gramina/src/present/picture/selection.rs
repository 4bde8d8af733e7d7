//! Ranks the links of an automaton by whole paths.
//!
//! Each link is added with the likeliest way to it from what is drawn already, and the likeliest way on to
//! that or to an end. So after each such path, every drawn branch comes from a start and reaches an end.
//! The limits were chosen by eye.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::flow::{EdgeId, Family, Flow, Link};
use crate::model::DiagramState;

/// A symbol is common if it comes so often in a string, on average. That is a little under a tenth,
/// since a model does not count the cases that were cut off.
const MIN_COMMON_RATE: f64 = 0.08;
const MAX_COMMON_SYMBOLS: usize = 60;
/// A link is a common outcome if it is the last of this share of the strings.
const MIN_OUTCOME_SHARE: f64 = 0.03;
/// So many of the busiest links are essential, whatever they read.
const BUSIEST_LINKS: usize = 25;

/// The links in the order in which they are worth drawing.
pub(super) struct Selection {
    pub links: Vec<usize>,
    /// After each path, how many links there are.
    pub path_ends: Vec<usize>,
    /// How many links it takes to show all that is essential.
    pub essential: usize,
    /// For each state, the last link of the likeliest way from a start.
    pub ways_in: Vec<Option<usize>>,
}

/// What a picture must show, besides the busiest links.
pub(super) struct Essentials<'a> {
    pub symbols: BTreeMap<&'a str, CommonSymbol>,
    pub pinned: Vec<Pin>,
}

/// A state, and perhaps the target of some of its edges.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub from: usize,
    pub to: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct CommonSymbol {
    pub usage: f64,
    /// The link that reads it most, and how often that does.
    pub home: usize,
    usage_at_home: f64,
}

/// The symbols that many strings of a distribution have.
pub(super) fn common_symbols<'a>(
    states: &[DiagramState<'a>],
    flow: &Flow,
) -> BTreeMap<&'a str, CommonSymbol> {
    let mut all = BTreeMap::<&str, CommonSymbol>::new();
    for (id, link) in flow.links.iter().enumerate() {
        for (symbol, amount) in symbols_of(states, link) {
            let entry = all.entry(symbol).or_default();
            entry.usage += amount;
            // Every use of a diamond reads each of its symbols, by one edge or another.
            let here = if link.length > 1 { link.usage } else { amount };
            if here > entry.usage_at_home {
                entry.home = id;
                entry.usage_at_home = here;
            }
        }
    }
    let is_common = |symbol: &CommonSymbol| {
        flow.strings > 0.0 && symbol.usage >= MIN_COMMON_RATE * flow.strings
    };
    let mut common: Vec<_> = all.into_iter().filter(|(_, symbol)| is_common(symbol)).collect();
    common.sort_by(|(_, a), (_, b)| b.usage.total_cmp(&a.usage));
    common.into_iter().take(MAX_COMMON_SYMBOLS).collect()
}

/// The symbol of each edge of `link`, and how often it is read there.
fn symbols_of<'a>(
    states: &[DiagramState<'a>],
    link: &Link,
) -> impl Iterator<Item = (&'a str, f64)> {
    link.edges.iter().filter_map(|&((state, place), share)| {
        Some((states[state].edges[place].symbol?, share * link.usage))
    })
}

impl Selection {
    /// Takes at most `max_paths` paths.
    pub fn new(
        states: &[DiagramState<'_>],
        flow: &Flow,
        family: Family,
        essentials: &Essentials<'_>,
        max_paths: usize,
    ) -> Self {
        let mut paths = Paths::new(flow);
        let mut by_usage: Vec<usize> = (0..flow.links.len()).collect();
        by_usage.sort_by(|&a, &b| flow.links[b].usage.total_cmp(&flow.links[a].usage));

        let mut first: Vec<(usize, f64)> =
            by_usage.iter().take(BUSIEST_LINKS).map(|&id| (id, flow.links[id].usage)).collect();
        first.extend(essentials.symbols.values().map(|symbol| (symbol.home, symbol.usage)));
        first.extend(outcomes(flow));
        first.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let mut first: Vec<usize> = first.into_iter().map(|(id, _)| id).collect();
        first.extend(
            essentials.pinned.iter().filter_map(|&pin| paths.showing(states, &by_usage, pin)),
        );
        if family == Family::Machine {
            // No state of a machine matters less for being seldom reached.
            first.extend(paths.ways_in.iter().flatten());
        }

        paths.add_first();
        paths.add_all(&first, max_paths);
        let essential = paths.links.len();
        paths.add_all(&by_usage, max_paths);
        Self { links: paths.links, path_ends: paths.path_ends, essential, ways_in: paths.ways_in }
    }
}

/// The links that many strings end with, each with its usage.
fn outcomes(flow: &Flow) -> impl Iterator<Item = (usize, f64)> {
    let is_outcome =
        |link: &Link| link.usage * flow.places[link.to].end > MIN_OUTCOME_SHARE * flow.strings;
    flow.links
        .iter()
        .enumerate()
        .filter(move |(_, link)| is_outcome(link))
        .map(|(id, link)| (id, link.usage))
}

/// The paths so far, and the means to add another.
struct Paths<'a> {
    flow: &'a Flow,
    /// For each state, the last link of the likeliest way from a start, and the first of that to an end.
    ways_in: Vec<Option<usize>>,
    ways_out: Vec<Option<usize>>,
    has_state: Vec<bool>,
    has_link: Vec<bool>,
    links: Vec<usize>,
    path_ends: Vec<usize>,
}

impl<'a> Paths<'a> {
    fn new(flow: &'a Flow) -> Self {
        let places = || flow.places.iter().enumerate();
        let starts = places().filter(|(_, place)| place.is_start).map(|(id, _)| (id, 1.0));
        // An acceptor's ends have no probabilities. Squaring the others leads a path on past a state where few end.
        let ends = places()
            .filter(|(_, place)| place.is_end)
            .map(|(id, place)| (id, if place.end > 0.0 { place.end * place.end } else { 1.0 }));
        Self {
            flow,
            ways_in: likeliest_ways(flow, starts, |link| [link.from, link.to]),
            ways_out: likeliest_ways(flow, ends, |link| [link.to, link.from]),
            has_state: vec![false; flow.places.len()],
            has_link: vec![false; flow.links.len()],
            links: Vec::new(),
            path_ends: Vec::new(),
        }
    }

    /// The busiest link that has the edges of a pin or, if that is a state alone, the likeliest way there.
    fn showing(
        &self,
        states: &[DiagramState<'_>],
        by_usage: &[usize],
        Pin { from, to }: Pin,
    ) -> Option<usize> {
        let is_wanted = |&((state, place), _): &(EdgeId, f64)| {
            state == from && Some(states[state].edges[place].target) == to
        };
        let own = by_usage.iter().find(|&&id| self.flow.links[id].edges.iter().any(is_wanted));
        own.copied().or(self.ways_in[from])
    }

    /// Adds the likeliest path of all.
    fn add_first(&mut self) {
        self.go_on_from(self.flow.start);
        self.path_ends.push(self.links.len());
    }

    fn add_all(&mut self, links: &[usize], max_paths: usize) {
        for &id in links {
            let from = self.flow.links[id].from;
            let can_be_reached = self.flow.places[from].is_start || self.ways_in[from].is_some();
            if !self.has_link[id] && can_be_reached && self.path_ends.len() < max_paths {
                self.add_path_through(id);
            }
        }
    }

    fn add_path_through(&mut self, id: usize) {
        let mut way_back = vec![id];
        let mut state = self.flow.links[id].from;
        while let Some(before) = self.ways_in[state].filter(|_| !self.has_state[state]) {
            way_back.push(before);
            state = self.flow.links[before].from;
        }
        for &id in way_back.iter().rev() {
            self.add_link(id);
        }
        self.go_on_from(self.flow.links[id].to);
        self.path_ends.push(self.links.len());
    }

    /// Follows the likeliest way to an end, until it meets a state that reaches one already.
    fn go_on_from(&mut self, mut state: usize) {
        let mut passed: Vec<usize> = self.links[self.path_ends.last().copied().unwrap_or(0)..]
            .iter()
            .map(|&id| self.flow.links[id].from)
            .collect();
        while !self.has_state[state] {
            passed.push(state);
            let Some(next) = self.ways_out[state] else { break };
            self.add_link(next);
            state = self.flow.links[next].to;
        }
        for state in passed {
            self.has_state[state] = true;
        }
    }

    fn add_link(&mut self, id: usize) {
        if !std::mem::replace(&mut self.has_link[id], true) {
            self.links.push(id);
        }
    }
}

/// Dijkstra's algorithm: for each state, the last link of its likeliest way from one of the `roots`, which
/// come with their own probabilities. `ends` gives the state that a link is followed from, and that which it leads to.
fn likeliest_ways(
    flow: &Flow,
    roots: impl Iterator<Item = (usize, f64)>,
    ends: impl Fn(&Link) -> [usize; 2],
) -> Vec<Option<usize>> {
    // In whole millibits, which have a total order. The least cost of 1 makes the shorter of two sure ways win.
    let cost = |chance: f64| 1 + (-1000.0 * libm::log2(chance.max(f64::MIN_POSITIVE))) as u64;
    let mut leaving = vec![Vec::new(); flow.places.len()];
    for (id, link) in flow.links.iter().enumerate() {
        leaving[ends(link)[0]].push(id);
    }
    let mut costs = vec![u64::MAX; flow.places.len()];
    let mut ways = vec![None; flow.places.len()];
    let mut queue = BinaryHeap::new();
    for (state, chance) in roots {
        costs[state] = cost(chance);
        queue.push(Reverse((costs[state], state)));
    }
    while let Some(Reverse((so_far, state))) = queue.pop() {
        if so_far > costs[state] {
            continue;
        }
        for &id in &leaving[state] {
            let [_, next] = ends(&flow.links[id]);
            let total = so_far + cost(flow.links[id].chance);
            if total < costs[next] {
                costs[next] = total;
                ways[next] = Some(id);
                queue.push(Reverse((total, next)));
            }
        }
    }
    ways
}
