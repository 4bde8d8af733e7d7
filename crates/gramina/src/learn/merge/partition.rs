//! Merges of any two states, for searches that do not keep to red and blue.
//!
//! A blue state has one transition into it, which a merge redirects. Any other state may have
//! several, so here they are left alone, and a removed state forwards to the one that replaced it,
//! as in union-find.

use super::{Criterion, Graph, PrefixTree};
use crate::model::{StateId, Table};

/// A partition of the prefix tree whose quotient is deterministic.
pub(crate) struct Partition<'a, C: Criterion> {
    graph: Graph<'a, C>,
    /// For each node, the one that it was folded into, or itself if it stands for its block.
    forward: Vec<StateId>,
}

// Deriving this would ask for a criterion that can be cloned.
impl<C: Criterion> Clone for Partition<'_, C> {
    fn clone(&self) -> Self {
        Self { graph: self.graph.clone(), forward: self.forward.clone() }
    }
}

impl<'a, C: Criterion> Partition<'a, C> {
    /// Every node in a block of its own.
    pub fn new(tree: &PrefixTree, criterion: &'a C) -> Self {
        let forward = (0..tree.nodes().len() as StateId).collect();
        Self { graph: Graph::new(tree, criterion), forward }
    }

    /// The graph that holds each block's data, at the node that stands for it.
    pub fn graph(&self) -> &Graph<'a, C> {
        &self.graph
    }

    /// The node that stands for the block of `node`.
    pub fn block(&self, node: StateId) -> StateId {
        follow(&self.forward, node)
    }

    /// How many blocks it has.
    pub fn block_count(&self) -> usize {
        (0..).zip(&self.forward).filter(|&(node, &to)| node == to).count()
    }

    /// Merges the blocks of two nodes, and says whether the criterion allowed it. If not, nothing
    /// changes. Of the nodes of two blocks, that with the greater `precedence` stands for both.
    pub fn merge<K: Ord>(
        &mut self,
        a: StateId,
        b: StateId,
        precedence: impl Fn(StateId) -> K,
    ) -> bool {
        self.graph.commit();
        let mark = self.graph.mark();
        let forward = &mut self.forward;
        let mut removed = Vec::new();
        let resolve = |a, b| {
            let a = follow(forward, a);
            let b = follow(forward, b);
            if a == b {
                return None;
            }
            let (into, from) = if precedence(a) >= precedence(b) { (a, b) } else { (b, a) };
            forward[from as usize] = into;
            removed.push(from);
            Some((into, from))
        };
        let allowed = self.graph.fold(a, b, f64::NEG_INFINITY, resolve).is_some();
        if !allowed {
            self.graph.rewind(mark);
            for node in removed {
                forward[node as usize] = node;
            }
        }
        allowed
    }

    /// The quotient, as [`Graph::table`] gives it.
    pub fn table(&self) -> (Table, Vec<StateId>) {
        self.graph.table_of(|node| self.block(node))
    }
}

/// Follows the forwarding from `node` to its end. Paths are not compressed, so that a refused merge
/// is easy to take back.
fn follow(forward: &[StateId], mut node: StateId) -> StateId {
    while forward[node as usize] != node {
        node = forward[node as usize];
    }
    node
}
