//! The onward prefix tree of some pairs, and the merging of its states with their outputs pushed back.
//!
//! In an *onward* transducer every output is written as early as it can be. To merge two states, two transitions on one input keep
//! the part of their outputs that they share, and each pushes the rest back to all that follows it. That changes whole strings
//! where the merge engine changes labels, so this takes the engine's tree, and keeps an undo log of its own.

use std::ops::Range;

use crate::learn::merge::PrefixTree;
use crate::model::{START, StateId};
use crate::{Sample, Symbol};

/// A string in [`Onward::symbols`].
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    start: usize,
    end: usize,
}

impl Span {
    fn range(self) -> Range<usize> {
        self.start..self.end
    }

    fn len(self) -> usize {
        self.end - self.start
    }

    fn split(self, at: usize) -> (Self, Self) {
        (Self { end: self.start + at, ..self }, Self { start: self.start + at, ..self })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub input: Symbol,
    pub target: StateId,
    pub output: Span,
    /// How many pairs take it.
    pub visits: u32,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    /// In order of their inputs.
    pub edges: Vec<Edge>,
    pub end: Option<Span>,
    pub is_red: bool,
}

/// How to take one change back.
enum Undo {
    End(StateId, Option<Span>),
    Edge(StateId, usize, Edge),
    Added(StateId, usize),
}

pub(super) struct Onward {
    pub nodes: Vec<Node>,
    /// What all outputs start with.
    pub first: Span,
    symbols: Vec<Symbol>,
    /// How many of those the last merge that was kept has left.
    kept_symbols: usize,
    log: Vec<Undo>,
    /// The edges still to fold, each with the state that it goes to.
    pending: Vec<(StateId, Edge)>,
    /// How many edges have been folded, kept or not.
    pub work: u64,
}

impl Onward {
    /// No input of `sample` may have two outputs. `tree` is that of its distinct inputs.
    pub fn new(sample: &Sample, tree: &PrefixTree) -> Self {
        let mut onward = Self {
            nodes: vec![Node::default(); tree.nodes().len()],
            first: Span::default(),
            symbols: Vec::new(),
            kept_symbols: 0,
            log: Vec::new(),
            pending: Vec::new(),
            work: 0,
        };
        // For each node, what the outputs of all the pairs through it start with.
        let mut shared: Vec<Option<Span>> = vec![None; tree.nodes().len()];
        for (pair, &node) in sample.pairs().zip(tree.examples()) {
            let start = onward.symbols.len();
            onward.symbols.extend(pair.output);
            shared[node as usize] = Some(Span { start, end: onward.symbols.len() });
            onward.nodes[node as usize].end = shared[node as usize];
        }
        for (at, prefix) in tree.nodes().iter().enumerate().skip(1).rev() {
            let own = shared[at].unwrap_or_default();
            let parent = &mut shared[prefix.parent as usize];
            *parent = Some(parent.map_or(own, |other| own.split(onward.common(own, other)).0));
        }
        let written = |node: usize| shared[node].unwrap_or_default();
        for (at, prefix) in tree.nodes().iter().enumerate() {
            onward.nodes[at].end = onward.nodes[at].end.map(|end| end.split(written(at).len()).1);
            let output = written(at).split(written(prefix.parent as usize).len()).1;
            let edge =
                Edge { input: prefix.symbol, target: at as StateId, output, visits: prefix.visits };
            onward.nodes[prefix.parent as usize].edges.extend((at > 0).then_some(edge));
        }
        onward.first = written(START as usize);
        onward.keep();
        onward
    }

    pub fn string(&self, span: Span) -> &[Symbol] {
        &self.symbols[span.range()]
    }

    /// The length of what two strings start with.
    fn common(&self, a: Span, b: Span) -> usize {
        self.string(a).iter().zip(self.string(b)).take_while(|(a, b)| a == b).count()
    }

    fn joined(&mut self, a: Span, b: Span) -> Span {
        if a.len() == 0 || b.len() == 0 {
            return if a.len() == 0 { b } else { a };
        }
        if a.end == b.start {
            return Span { start: a.start, end: b.end };
        }
        let start = self.symbols.len();
        self.symbols.extend_from_within(a.range());
        self.symbols.extend_from_within(b.range());
        Span { start, end: self.symbols.len() }
    }

    /// Leads the edge at `place` of `parent` to `red`, and folds what it led to into that. It gives the evidence: how many ends
    /// and outputs have met their like. `None` means that some do not agree. Either [`Self::keep`] or [`Self::undo`] must follow.
    pub fn merge(&mut self, parent: StateId, place: usize, red: StateId) -> Option<usize> {
        let edge = self.nodes[parent as usize].edges[place];
        self.set_edge(parent, place, Edge { target: red, ..edge });
        self.pending.clear();
        let mut evidence = self.fold_node(red, edge.target, Span::default())?;
        // Depth first, so nothing is pushed back to a state while edges wait to be folded into it.
        while let Some((state, edge)) = self.pending.pop() {
            self.work += 1;
            evidence += self.fold_edge(state, edge)?;
        }
        Some(evidence)
    }

    /// Folds the end of `from` into that of `into`, and queues its edges, all with `pushed` before their outputs.
    fn fold_node(&mut self, into: StateId, from: StateId, pushed: Span) -> Option<usize> {
        let mut evidence = 0;
        if let Some(end) = self.nodes[from as usize].end {
            let end = self.joined(pushed, end);
            match self.nodes[into as usize].end {
                Some(own) if self.string(own) != self.string(end) => return None,
                Some(own) => evidence = 1 + own.len(),
                None => self.set_end(into, end),
            }
        }
        for place in (0..self.nodes[from as usize].edges.len()).rev() {
            let edge = self.nodes[from as usize].edges[place];
            let output = self.joined(pushed, edge.output);
            self.pending.push((into, Edge { output, ..edge }));
        }
        Some(evidence)
    }

    fn fold_edge(&mut self, state: StateId, edge: Edge) -> Option<usize> {
        let edges = &mut self.nodes[state as usize].edges;
        let place = match edges.binary_search_by_key(&edge.input, |own| own.input) {
            Ok(place) => place,
            Err(place) => {
                edges.insert(place, edge);
                self.log.push(Undo::Added(state, place));
                return Some(0);
            }
        };
        let own = edges[place];
        let common = self.common(own.output, edge.output);
        let (output, own_rest) = own.output.split(common);
        if own_rest.len() > 0 {
            // Other edges lead to a red state too, so nothing can be pushed back to it.
            if self.nodes[own.target as usize].is_red {
                return None;
            }
            self.push_back(own.target, own_rest);
        }
        self.set_edge(
            state,
            place,
            Edge { output, visits: own.visits.saturating_add(edge.visits), ..own },
        );
        Some(common + self.fold_node(own.target, edge.target, edge.output.split(common).1)?)
    }

    fn push_back(&mut self, state: StateId, pushed: Span) {
        if let Some(end) = self.nodes[state as usize].end {
            let end = self.joined(pushed, end);
            self.set_end(state, end);
        }
        for place in 0..self.nodes[state as usize].edges.len() {
            let edge = self.nodes[state as usize].edges[place];
            let output = self.joined(pushed, edge.output);
            self.set_edge(state, place, Edge { output, ..edge });
        }
    }

    fn set_end(&mut self, state: StateId, end: Span) {
        self.log.push(Undo::End(state, self.nodes[state as usize].end.replace(end)));
    }

    fn set_edge(&mut self, state: StateId, place: usize, edge: Edge) {
        self.log.push(Undo::Edge(
            state,
            place,
            std::mem::replace(&mut self.nodes[state as usize].edges[place], edge),
        ));
    }

    pub fn keep(&mut self) {
        self.log.clear();
        self.kept_symbols = self.symbols.len();
    }

    pub fn undo(&mut self) {
        while let Some(change) = self.log.pop() {
            match change {
                Undo::End(state, end) => self.nodes[state as usize].end = end,
                Undo::Edge(state, place, edge) => self.nodes[state as usize].edges[place] = edge,
                Undo::Added(state, place) => _ = self.nodes[state as usize].edges.remove(place),
            }
        }
        self.symbols.truncate(self.kept_symbols);
    }
}
