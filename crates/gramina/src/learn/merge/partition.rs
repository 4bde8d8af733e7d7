//! Merges of any two states, for searches that do not keep to red and blue.

use super::{Criterion, Graph, PrefixTree};
use crate::model::{StateId, Table};

/// A partition of the prefix tree whose quotient is deterministic.
///
/// Any state may have several transitions into it, so a removed state leaves a forwarding address
/// in place of redirecting them.
pub(crate) struct Partition<'a, C: Criterion> {
    graph: Graph<'a, C>,
    forward: Vec<StateId>,
}

fn block(forward: &[StateId], mut node: StateId) -> StateId {
    while forward[node as usize] != node {
        node = forward[node as usize];
    }
    node
}

impl<C: Criterion> Clone for Partition<'_, C> {
    fn clone(&self) -> Self {
        Self { graph: self.graph.clone(), forward: self.forward.clone() }
    }
}

impl<'a, C: Criterion> Partition<'a, C> {
    /// Every node in a block of its own.
    pub fn new(tree: &PrefixTree, criterion: &'a C) -> Self {
        Self {
            graph: Graph::new(tree, criterion),
            forward: (0..tree.nodes().len() as StateId).collect(),
        }
    }

    pub fn graph(&self) -> &Graph<'a, C> {
        &self.graph
    }

    /// The node that stands for the block of `node`.
    pub fn block(&self, node: StateId) -> StateId {
        block(&self.forward, node)
    }

    /// Merges the blocks of two nodes, unless the criterion refuses a fold. Of two blocks, the
    /// merged one is named after that with the greater `precedence`.
    pub fn merge<K: Ord>(
        &mut self,
        a: StateId,
        b: StateId,
        precedence: impl Fn(StateId) -> K,
    ) -> bool {
        self.graph.commit();
        let (mark, forward) = (self.graph.mark(), &mut self.forward);
        let mut removed = Vec::new();
        let score = self.graph.fold(a, b, f64::NEG_INFINITY, |a, b| {
            let (a, b) = (block(forward, a), block(forward, b));
            let (into, from) = if precedence(a) >= precedence(b) { (a, b) } else { (b, a) };
            (into != from).then(|| {
                forward[from as usize] = into;
                removed.push(from);
                (into, from)
            })
        });
        if score.is_none() {
            self.graph.rewind(mark);
            removed.into_iter().for_each(|node| forward[node as usize] = node);
        }
        score.is_some()
    }

    /// The quotient, as [`Graph::table`] gives it.
    pub fn table(&self) -> (Table, Vec<StateId>) {
        self.graph.table_of(|node| self.block(node))
    }
}
