//! Finding most of a blue state's conflicts at a small part of the cost of trials.

use std::hint::select_unpredictable;

use super::{BlueId, Graph, Links, NONE};
use crate::Symbol;
use crate::learn::merge::Criterion;
use crate::model::StateId;

/// With fewer walkers than this at a node, the walk costs more than the trials that it saves.
const FEW: usize = 2;

/// Scratch space.
#[derive(Default)]
pub(super) struct Sieve {
    /// A stack of lists, each of the candidates that can follow a suffix, with the links of the
    /// states that it takes them to.
    walkers: Vec<(u32, Links)>,
    /// Transitions of the blue state's tree, each with the list of the node that it leaves.
    pending: Vec<(Symbol, StateId, u32, u32)>,
    refused: Vec<bool>,
}

impl<C: Criterion> Graph<'_, C> {
    /// Drops from `reds`, which are places in [`Self::reds`], many that the criterion would refuse
    /// to merge with `blue`. The criterion must be one whose refusals no later fold can lift.
    ///
    /// It walks the blue state's tree once, from all the reds at a time, and writes nothing.
    pub fn sieve(&mut self, blue: BlueId, reds: &mut Vec<u32>) {
        if reds.len() < FEW {
            return;
        }
        let mut sieve = std::mem::take(&mut self.sieve);
        let root = self.blue(blue).state;
        self.work += if self.is_binary() {
            sieve.walk(self, root, reds, |links, symbol| links[symbol as usize & 1])
        } else {
            sieve.walk(self, root, reds, |links, symbol| {
                self.edges.find(*links, symbol).map_or(NONE, |edge| self.edges.get(edge).target)
            })
        };
        let mut kept = 0;
        for (at, &refused) in sieve.refused.iter().enumerate() {
            reds[kept] = reds[at];
            kept += usize::from(!refused);
        }
        reds.truncate(kept);
        self.sieve = sieve;
    }
}

impl Sieve {
    /// Fills `refused`, and returns the work done, in folds.
    fn walk<C: Criterion>(
        &mut self,
        graph: &Graph<'_, C>,
        root: StateId,
        reds: &[u32],
        next: impl Fn(&Links, Symbol) -> StateId,
    ) -> u64 {
        let nodes = &graph.nodes[..];
        let starts = reds.iter().map(|&red| nodes[graph.reds[red as usize] as usize]);
        self.refused.clear();
        self.refused.extend(
            starts
                .clone()
                .map(|ours| graph.criterion.join(ours.state, graph.state(root)).is_none()),
        );
        self.walkers.resize(self.walkers.len().max(reds.len()), Default::default());
        self.walkers
            .iter_mut()
            .zip((0..).zip(starts))
            .for_each(|(walker, (at, ours))| *walker = (at, ours.links));

        let (mut node, mut start, mut end, mut steps) = (root, 0, reds.len() as u32, 0);
        loop {
            if (end - start) as usize >= FEW {
                for (symbol, child, _) in graph.transitions(node) {
                    self.pending.push((symbol, child, start, end));
                }
            }
            let Some((symbol, child, from, to)) = self.pending.pop() else { return steps / 2 };
            if self.walkers.len() < (2 * to - from) as usize {
                self.walkers.resize(2 * to as usize, Default::default());
            }
            let (above, below) = self.walkers.split_at_mut(to as usize);
            let (theirs, refused, mut kept) = (graph.state(child), &mut self.refused[..], 0);
            for (at, links) in &above[from as usize..] {
                // A walker that cannot follow meets the blue state's own node, which never refuses.
                let next = next(links, symbol);
                let ours = &nodes[select_unpredictable(next == NONE, child, next) as usize];
                let refused = &mut refused[*at as usize];
                *refused |= graph.criterion.join(ours.state, theirs).is_none();
                below[kept] = (*at, ours.links);
                kept += usize::from((next != NONE) & !*refused);
            }
            (node, start, end, steps) = (child, to, to + kept as u32, steps + u64::from(to - from));
        }
    }
}
