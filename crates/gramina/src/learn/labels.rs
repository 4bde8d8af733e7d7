//! The criterion of RPNI and EDSM: states with different labels never merge.

use super::merge::{Criterion, Graph, PrefixTree, State};
use crate::model::{Dfa, StateId, Table};
use crate::{Class, REJECT};

/// Scores a merge by the labels that fold onto equal labels.
///
/// A state's data is its class plus one, or zero if it has none, so that a join needs no branch.
pub struct Labels<'a>(pub &'a PrefixTree);

impl Criterion for Labels<'_> {
    type Data = u32;

    fn data(&self, node: StateId) -> u32 {
        self.0.nodes()[node as usize].label.map_or(0, |class| class + 1)
    }

    #[inline]
    fn join(&self, a: State<u32>, b: State<u32>) -> Option<(u32, f64)> {
        let (low, high) = (a.data.min(b.data), a.data.max(b.data));
        (u64::from(low) * u64::from(high - low) == 0).then_some((high, f64::from(low.min(1))))
    }
}

impl Labels<'_> {
    /// The DFA of a graph's table. A state without a label rejects.
    pub(crate) fn dfa(graph: &Graph<'_, Self>, (table, states): (Table, Vec<StateId>)) -> Dfa {
        let class = |&state: &StateId| -> Class {
            graph.state(state).data.checked_sub(1).unwrap_or(REJECT)
        };
        Dfa { classes: states.iter().map(class).collect(), table }
    }
}
