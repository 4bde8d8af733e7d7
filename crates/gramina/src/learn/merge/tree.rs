//! The prefix tree of a sample.

use crate::model::StateId;
use crate::{Class, Example, Sample, Symbol};

/// A node of the prefix tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prefix {
    pub parent: StateId,
    /// The symbol that leads here from the parent.
    pub symbol: Symbol,
    /// The weight of the strings that start with this prefix.
    pub visits: u32,
    /// The weight of the strings that end here.
    pub ends: u32,
    pub label: Option<Class>,
}

/// A node for each prefix of a sample, numbered by length and then lexicographically.
#[derive(Clone, Debug)]
pub struct PrefixTree {
    symbols: usize,
    nodes: Vec<Prefix>,
}

impl PrefixTree {
    /// The tree in which each string weighs as much as its count.
    pub fn new(sample: &Sample) -> Self {
        Self::weighted(sample, |example| example.count)
    }

    /// The tree in which each string has the given `weight`.
    ///
    /// Nodes that only weightless strings reach fold like any other, so their labels constrain
    /// merges, but they are never candidates and never appear in a result.
    pub fn weighted(sample: &Sample, weight: impl Fn(Example<'_>) -> u32) -> Self {
        // The sample is sorted, so a string's new prefixes are those past what it shares with the
        // string before it. Counting them by length tells where each length's numbers start.
        let (mut shared, mut next_id) = (Vec::with_capacity(sample.examples().len()), Vec::new());
        let mut previous: &[Symbol] = &[];
        for Example { string, .. } in sample.examples() {
            let common = string.iter().zip(previous).take_while(|(a, b)| a == b).count();
            next_id.resize(next_id.len().max(string.len()), 0);
            next_id[common..string.len()].iter_mut().for_each(|count| *count += 1);
            shared.push(common);
            previous = string;
        }
        let mut total = 1;
        for id in &mut next_id {
            total += std::mem::replace(id, total);
        }

        let mut nodes = vec![Prefix::default(); total as usize];
        for (example, common) in sample.examples().zip(shared) {
            let mut node = common.checked_sub(1).map_or(0, |depth| next_id[depth] - 1);
            for (&symbol, id) in example.string[common..].iter().zip(&mut next_id[common..]) {
                nodes[*id as usize] = Prefix { parent: node, symbol, ..Prefix::default() };
                node = *id;
                *id += 1;
            }
            let node = &mut nodes[node as usize];
            node.ends += weight(example);
            node.visits = node.ends;
            node.label = node.label.or(example.label);
        }
        for at in (1..nodes.len()).rev() {
            let Prefix { parent, visits, .. } = nodes[at];
            nodes[parent as usize].visits += visits;
        }
        Self { symbols: sample.alphabet().len(), nodes }
    }

    /// The size of the alphabet.
    pub fn symbols(&self) -> usize {
        self.symbols
    }

    /// The nodes, the root first.
    pub fn nodes(&self) -> &[Prefix] {
        &self.nodes
    }
}
