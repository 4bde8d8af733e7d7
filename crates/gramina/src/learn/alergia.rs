//! ALERGIA (Carrasco and Oncina, 1994) and RLIPS (the same, 1999): states merge if their suffix
//! distributions pass Hoeffding's test.

use std::cell::RefCell;

use super::merge::{BlueId, Criterion, Graph, PrefixTree, State};
use crate::Symbol;
use crate::model::StateId;

/// The steps that [`Criterion::sift`] looks at.
const PROBED: usize = 4;

pub struct Alergia<'a> {
    tree: &'a PrefixTree,
    /// The greatest count of a transition from each node of the tree.
    peaks: Vec<(u32, Symbol)>,
    /// The part of Hoeffding's bound that α decides.
    margin: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    ends: u32,
    /// The greatest count of a transition, and its symbol.
    peak: (u32, Symbol),
}

impl<'a> Alergia<'a> {
    pub fn new(tree: &'a PrefixTree, alpha: f64) -> Self {
        let mut peaks = vec![(0, 0); tree.nodes().len()];
        for node in &tree.nodes()[1..] {
            peaks[node.parent as usize] =
                peaks[node.parent as usize].max((node.visits, node.symbol));
        }
        Self { tree, peaks, margin: (0.5 * (2.0 / alpha).ln()).sqrt() }
    }

    /// Whether two states pass the test, and so do their successors on each symbol that both
    /// have. `blue` must root a tree, which ends the recursion.
    fn compatible(&self, graph: &Graph<'_, Self>, red: StateId, blue: StateId) -> bool {
        // Breadth first: the largest counts, which fail soonest, are at the top.
        QUEUE.with_borrow_mut(|queue| {
            queue.clear();
            queue.push((red, blue));
            let mut head = 0;
            while let Some(&(red, blue)) = queue.get(head) {
                if !self.alike(graph, red, blue, queue) {
                    return false;
                }
                head += 1;
            }
            true
        })
    }

    /// Hoeffding's test of an event's counts in two states with these numbers of visits.
    #[inline]
    fn closeness(&self, n: u32, m: u32) -> impl Fn(u32, u32) -> bool {
        // Both sides of the inequality are times n m, which spares the divisions.
        let (n, m) = (f64::from(n), f64::from(m));
        let bound = self.margin * (m * n.sqrt() + n * m.sqrt());
        move |ours, theirs| (f64::from(ours) * m - f64::from(theirs) * n).abs() < bound
    }

    /// Tests one pair of states, and queues their successors.
    #[inline]
    fn alike(
        &self,
        graph: &Graph<'_, Self>,
        red: StateId,
        blue: StateId,
        queue: &mut Vec<(StateId, StateId)>,
    ) -> bool {
        let (a, b) = (graph.state(red), graph.state(blue));
        // No frequencies differ by more than 1, and counts only fall further down the tree.
        if self.margin * self.margin >= b.visits.into() {
            return true;
        }
        let close = self.closeness(a.visits, b.visits);
        let (peak, commonest) = a.data.peak;
        if !close(a.data.ends, b.data.ends) || !close(peak, b.data.peak.0) {
            return false;
        }
        // What the red state spends on symbols that the blue one lacks.
        let (mut missed, mut missed_peak) = (a.visits - a.data.ends, peak);
        for (symbol, their_next, theirs) in graph.transitions(blue) {
            let ours = graph.transition(red, symbol);
            let count = ours.map_or(0, |(_, count)| count);
            if !close(count, theirs) {
                return false;
            }
            missed -= count;
            missed_peak *= u32::from(symbol != commonest);
            if let Some((our_next, _)) = ours {
                queue.push((our_next, their_next));
            }
        }
        // The red state may have thousands of transitions, so look at them only as a last resort.
        let fine = |(symbol, _, ours)| close(ours, 0) || graph.transition(blue, symbol).is_some();
        close(missed.min(peak), 0) || (close(missed_peak, 0) && graph.transitions(red).all(fine))
    }
}

thread_local! {
    /// Most tests take less time than an allocation would.
    static QUEUE: RefCell<Vec<(StateId, StateId)>> = const { RefCell::new(Vec::new()) };
}

impl Criterion for Alergia<'_> {
    type Data = Counts;
    const COUNTS: bool = true;

    fn data(&self, node: StateId) -> Counts {
        Counts { ends: self.tree.nodes()[node as usize].ends, peak: self.peaks[node as usize] }
    }

    fn join(&self, a: State<Counts>, b: State<Counts>) -> Option<(Counts, f64)> {
        Some((Counts { ends: a.data.ends + b.data.ends, peak: a.data.peak.max(b.data.peak) }, 0.0))
    }

    fn join_transitions(&self, counts: &mut Counts, symbol: Symbol, a: u32, b: u32) -> f64 {
        counts.peak = counts.peak.max((a + b, symbol));
        0.0
    }

    /// Most red states fail on the first few of the blue state's commonest steps.
    fn sift(&self, graph: &mut Graph<'_, Self>, blue: BlueId, reds: &mut Vec<u32>) {
        let next =
            |&state: &StateId| Some(graph.transition(state, graph.state(state).data.peak.1)?.0);
        let (mut path, mut length) = ([State::default(); PROBED], 0);
        for state in std::iter::successors(Some(graph.blue(blue).state), next).take(PROBED) {
            path[length] = graph.state(state);
            length += usize::from(self.margin * self.margin < path[length].data.peak.0.into());
        }
        reds.retain(|&red| {
            let mut state = graph.reds()[red as usize];
            for State { visits, data: Counts { peak: (theirs, symbol), .. } } in &path[..length] {
                let ours = graph.transition(state, *symbol);
                let close = self.closeness(graph.state(state).visits, *visits);
                match (close(ours.map_or(0, |(_, count)| count), *theirs), ours) {
                    (true, Some((next, _))) => state = next,
                    (close, _) => return close,
                }
            }
            true
        });
    }

    fn score(&self, graph: &mut Graph<'_, Self>, blue: BlueId, red: StateId) -> Option<f64> {
        self.compatible(graph, red, graph.blue(blue).state).then_some(0.0)
    }
}

/// ALERGIA's test on the counts of the unmerged tree, at each state's least prefix.
pub struct Rlips<'a> {
    test: &'a Alergia<'a>,
    tree: Graph<'a, Alergia<'a>>,
    ranks: Vec<u32>,
}

impl<'a> Rlips<'a> {
    /// The test that RLIPS applies: its level is `alpha` over the number of strings.
    pub fn test(tree: &'a PrefixTree, alpha: f64) -> Alergia<'a> {
        Alergia::new(tree, alpha / f64::from(tree.nodes()[0].visits))
    }

    pub fn new(test: &'a Alergia<'a>) -> Self {
        Self { test, tree: Graph::new(test.tree, test), ranks: test.tree.ranks() }
    }
}

impl Criterion for Rlips<'_> {
    /// The tree node of the state's least prefix.
    type Data = StateId;

    fn data(&self, node: StateId) -> StateId {
        node
    }

    fn join(&self, a: State<StateId>, b: State<StateId>) -> Option<(StateId, f64)> {
        Some((std::cmp::min_by_key(a.data, b.data, |&node| self.ranks[node as usize]), 0.0))
    }

    fn score(&self, graph: &mut Graph<'_, Self>, blue: BlueId, red: StateId) -> Option<f64> {
        let (red, blue) = (graph.state(red).data, graph.state(graph.blue(blue).state).data);
        self.test.compatible(&self.tree, red, blue).then_some(0.0)
    }
}
