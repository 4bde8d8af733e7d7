//! The prefix tree acceptor, and RPNI (Oncina and García, 1992).

use super::labels::Labels;
use super::merge::{Graph, Partition, PrefixTree, first_fit};
use crate::model::{Dfa, StateId};
use crate::{Control, REJECT, Sample};

/// The order in which RPNI takes the prefixes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    serde::Deserialize,
)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// By length, then lexicographically. Only this order identifies the target in the limit.
    #[default]
    Shortlex,
    /// The opposite.
    Reverse,
}

/// The tree of the positive strings. The negative ones hang in it without weight, which gives the
/// same verdicts as parsing them at each trial.
pub(super) fn positive_tree(sample: &Sample) -> PrefixTree {
    let polar = sample.classes().is_polar();
    PrefixTree::weighted(sample, |example| {
        if polar && example.label == Some(REJECT) { 0 } else { example.count }
    })
}

pub(super) fn pta(sample: &Sample) -> Dfa {
    let tree = positive_tree(sample);
    let labels = Labels(&tree);
    let graph = Graph::new(&tree, &labels);
    labels.dfa(&graph, graph.table())
}

/// The DFA, and whether the search ran to its end.
pub(super) fn rpni(sample: &Sample, order: Order, control: &Control) -> (Dfa, bool) {
    let tree = positive_tree(sample);
    let labels = Labels(&tree);
    match order {
        Order::Shortlex => {
            let mut graph = Graph::new(&tree, &labels);
            let finished = first_fit(&tree, &mut graph, usize::MAX, control);
            (labels.dfa(&graph, graph.table()), finished)
        }
        Order::Reverse => {
            let mut partition = Partition::new(&tree, &labels);
            let finished = longest_first(&tree, &mut partition, control, |_, _, _| {});
            (labels.dfa(partition.graph(), partition.table()), finished)
        }
    }
}

/// RPNI from the leaves up. Here a state roots no tree, so red and blue do not apply. `watch` hears
/// of each state, the earlier ones that it was tried with, and whether the last of those took it.
pub(super) fn longest_first(
    tree: &PrefixTree,
    partition: &mut Partition<'_, Labels<'_>>,
    control: &Control,
    mut watch: impl FnMut(StateId, &[StateId], bool),
) -> bool {
    let ranks = tree.ranks();
    let rank = |node: StateId| (tree.nodes()[node as usize].visits > 0, ranks[node as usize]);
    let mut nodes: Vec<_> = (0..ranks.len() as StateId).filter(|&node| rank(node).0).collect();
    nodes.sort_unstable_by_key(|&node| rank(node));
    let mut earlier: Vec<StateId> = Vec::new();
    for (done, &node) in nodes.iter().rev().enumerate() {
        if control.should_stop() {
            return false;
        }
        control.report("merging", done, nodes.len());
        if partition.block(node) == node {
            earlier.retain(|&block| partition.block(block) == block);
            let fit = earlier.iter().position(|&block| partition.merge(block, node, rank));
            watch(node, &earlier[..fit.map_or(earlier.len(), |at| at + 1)], fit.is_some());
            if fit.is_none() {
                earlier.push(node);
            }
        }
    }
    true
}
