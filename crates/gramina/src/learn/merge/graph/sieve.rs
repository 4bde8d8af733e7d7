//! Finding most of a blue state's conflicts at a small part of the cost of trials.

use std::hint::select_unpredictable;

use super::{BlueId, Graph, NONE};
use crate::Symbol;
use crate::learn::merge::Criterion;
use crate::model::StateId;

/// With fewer walkers than this at a node, the walk costs more than the trials that it saves.
const FEW: usize = 4;

/// Scratch space.
#[derive(Default)]
pub(super) struct Sieve {
    /// A stack of lists, each of the candidates that can follow a suffix and where it takes them.
    walkers: Vec<(u32, StateId)>,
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
        if !C::REFUSES || reds.len() < FEW {
            return;
        }
        let mut sieve = std::mem::take(&mut self.sieve);
        let root = self.blue(blue).state;
        self.work += if self.is_binary() {
            sieve.walk(self, root, reds, |state, symbol| {
                self.nodes[state as usize].links[symbol as usize & 1]
            })
        } else {
            sieve.walk(self, root, reds, |state, symbol| {
                self.transition(state, symbol).map_or(NONE, |(next, _)| next)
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
        next: impl Fn(StateId, Symbol) -> StateId,
    ) -> u64 {
        let refuses =
            |ours: StateId, theirs| graph.criterion.join(graph.state(ours), theirs).is_none();
        let starts = reds.iter().map(|&red| graph.reds[red as usize]);
        self.refused.clear();
        self.refused.extend(starts.clone().map(|state| refuses(state, graph.state(root))));
        self.walkers.resize(self.walkers.len().max(reds.len()), (0, 0));
        self.walkers.iter_mut().zip((0..).zip(starts)).for_each(|(walker, start)| *walker = start);

        let (mut node, mut start, mut end, mut steps) = (root, 0, reds.len() as u32, 0);
        loop {
            if (end - start) as usize >= FEW {
                for (symbol, child, _) in graph.transitions(node) {
                    self.pending.push((symbol, child, start, end));
                }
            }
            let Some((symbol, child, from, to)) = self.pending.pop() else { return steps / 2 };
            self.walkers.resize(self.walkers.len().max((2 * to - from) as usize), (0, 0));
            let (above, below) = self.walkers.split_at_mut(to as usize);
            let (theirs, refused, mut kept) = (graph.state(child), &mut self.refused[..], 0);
            for &(at, state) in &above[from as usize..] {
                let next = next(state, symbol);
                let lost = next == NONE;
                let out =
                    refused[at as usize] | refuses(select_unpredictable(lost, child, next), theirs);
                refused[at as usize] = out;
                below[kept] = (at, next);
                kept += usize::from(!(lost | out));
            }
            (node, start, end, steps) = (child, to, to + kept as u32, steps + u64::from(to - from));
        }
    }
}
