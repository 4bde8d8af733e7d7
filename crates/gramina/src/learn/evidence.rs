//! Merging by Bayesian evidence: the gain in the marginal likelihood of the counts.
//!
//! The prior says that a state allows a few of all events, with probabilities from a Dirichlet
//! distribution. States with conflicting labels never merge.

use std::sync::OnceLock;

use libm::lgamma;

use super::merge::{BlueId, Criterion, Graph, Label, PrefixTree, State};
use crate::Symbol;
use crate::model::{StateId, Table};

/// The counts and the numbers of events for which terms are tabulated.
const COUNTS: u32 = 512;
const KINDS: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Prior {
    /// The Dirichlet parameter of each allowed event: the greater, the more even their shares.
    pub evenness: f64,
    /// The chance that a state allows yet another event.
    pub breadth: f64,
}

/// The natural logarithm of a state's marginal likelihood is one [`Terms::state`] plus a
/// [`Terms::event`] for each event that it has seen.
pub(super) struct Terms {
    prior: Prior,
    /// The symbols and the end.
    events: u32,
    by_count: Vec<f64>,
    by_kinds: Vec<OnceLock<Vec<f64>>>,
}

impl Terms {
    pub fn new(symbols: usize, prior: Prior) -> Self {
        let by_count = (0..16 * COUNTS)
            .map(|count| lgamma(f64::from(count) + prior.evenness) - lgamma(prior.evenness));
        Self {
            prior,
            events: symbols as u32 + 1,
            by_count: by_count.collect(),
            by_kinds: vec![OnceLock::new(); KINDS],
        }
    }

    #[inline]
    fn event(&self, count: u32) -> f64 {
        let direct =
            || lgamma(f64::from(count) + self.prior.evenness) - lgamma(self.prior.evenness);
        self.by_count.get(count as usize).copied().unwrap_or_else(direct)
    }

    #[inline]
    fn pooled(&self, a: u32, b: u32) -> f64 {
        self.event(a + b) - self.event(a) - self.event(b)
    }

    /// For a state with `visits`, spread over `kinds` of event.
    #[inline]
    fn state(&self, visits: u32, kinds: u32) -> f64 {
        match self.by_kinds.get(kinds as usize).filter(|_| visits < COUNTS) {
            Some(row) => row.get_or_init(|| {
                (0..COUNTS).map(|visits| self.sum_over_sizes(visits, kinds)).collect()
            })[visits as usize],
            None => self.sum_over_sizes(visits, kinds),
        }
    }

    /// Sums over how many events the state allows. The terms soon vanish.
    fn sum_over_sizes(&self, visits: u32, kinds: u32) -> f64 {
        if kinds == 0 {
            return 0.0;
        }
        let Prior { evenness, breadth } = self.prior;
        let (n, seen, all) =
            (f64::from(visits), f64::from(kinds.min(self.events)), f64::from(self.events));
        let (mut terms, mut count) = ([0.0; 32], 0);
        // The chance of the size, and that a set of that size holds the events seen.
        let mut chance = (seen - 1.0) * breadth.ln()
            + ((1.0 - breadth) / (1.0 - breadth.powf(all))).ln()
            + lgamma(seen + 1.0)
            + lgamma(all - seen + 1.0)
            - lgamma(all + 1.0);
        while count < terms.len()
            && seen + (count as f64) <= all
            && (count == 0 || terms[count - 1] > terms[0] - 5.0)
        {
            let size = seen + count as f64;
            terms[count] = chance + lgamma(size * evenness) - lgamma(n + size * evenness);
            count += 1;
            chance += (breadth * (size + 1.0) / count as f64).ln();
        }
        let top = terms[..count].iter().copied().fold(f64::NEG_INFINITY, f64::max);
        top + terms[..count].iter().map(|term| (term - top).exp()).sum::<f64>().ln()
    }

    /// The log marginal likelihood of a whole automaton's counts.
    pub fn total(&self, table: &Table, ends: &[f64]) -> f64 {
        let state = |state: StateId| {
            let counts = table.row(state).iter().map(|t| t.weight).chain([ends[state as usize]]);
            let counts = counts.map(|count| count as u32).filter(|&count| count > 0);
            self.state(counts.clone().sum(), counts.clone().count() as u32)
                + counts.map(|count| self.event(count)).sum::<f64>()
        };
        table.ids().map(state).sum()
    }
}

pub(super) struct Evidence<'a> {
    tree: &'a PrefixTree,
    terms: &'a Terms,
    kinds: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    label: Label,
    ends: u32,
    /// How many different events it has seen.
    kinds: u32,
}

impl<'a> Evidence<'a> {
    pub fn new(tree: &'a PrefixTree, terms: &'a Terms) -> Self {
        let mut kinds: Vec<_> = tree.nodes().iter().map(|node| u32::from(node.ends > 0)).collect();
        tree.nodes()[1..]
            .iter()
            .for_each(|node| kinds[node.parent as usize] += u32::from(node.visits > 0));
        Self { tree, terms, kinds }
    }
}

impl Criterion for Evidence<'_> {
    type Data = Counts;
    const COUNTS: bool = true;

    fn data(&self, node: StateId) -> Counts {
        let prefix = self.tree.nodes()[node as usize];
        Counts { label: prefix.label, ends: prefix.ends, kinds: self.kinds[node as usize] }
    }

    #[inline]
    fn join(&self, a: State<Counts>, b: State<Counts>) -> Option<(Counts, f64)> {
        let (label, _) = a.data.label.join(b.data.label)?;
        let kinds = a.data.kinds + b.data.kinds - u32::from(a.data.ends.min(b.data.ends) > 0);
        let apart =
            self.terms.state(a.visits, a.data.kinds) + self.terms.state(b.visits, b.data.kinds);
        Some((
            Counts { label, ends: a.data.ends + b.data.ends, kinds },
            self.terms.pooled(a.data.ends, b.data.ends) - apart,
        ))
    }

    #[inline]
    fn join_transitions(&self, counts: &mut Counts, _: Symbol, a: u32, b: u32) -> f64 {
        counts.kinds -= u32::from(a.min(b) > 0);
        self.terms.pooled(a, b)
    }

    #[inline]
    fn joined(&self, state: State<Counts>) -> f64 {
        self.terms.state(state.visits, state.data.kinds)
    }

    fn score(&self, graph: &mut Graph<'_, Self>, blue: BlueId, red: StateId) -> Option<f64> {
        // The largest counts fold first, and a merge that they speak so strongly against is lost.
        graph.trial(blue, red, -15.0).map(|trial| trial.score)
    }
}
