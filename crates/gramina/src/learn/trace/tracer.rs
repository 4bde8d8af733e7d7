//! Collects the steps of a trace, and stops the search if they grow too many.
//!
//! The tracer repeats each merge on a partition of its own. That partition refuses nothing, so it
//! can show what a refused merge would have led to, and it names each state by its least prefix.

use std::cmp::Reverse;

use super::snapshot::snapshot;
use crate::display::printable;
use crate::learn::merge::{Criterion, Partition, PrefixTree, State};
use crate::model::{Attempt, START, StateId, Step};
use crate::{Control, Error, Model, Result, Sample, Symbol};

/// The most merges that a trace lists, which bounds its size. A round number.
const MAX_ATTEMPTS: usize = 200_000;
/// The most merges that a trace lists, times the nodes of the tree. This bounds its time, since
/// explaining a merge may copy the whole partition. A round number.
const MAX_WORK: usize = 500_000_000;

/// The criterion that allows every merge.
pub(super) struct AllowAll;

impl Criterion for AllowAll {
    type Data = ();

    fn data(&self, _: StateId) {}

    fn join(&self, _: State<()>, _: State<()>) -> Option<((), f64)> {
        Some(((), 0.0))
    }
}

/// A trace in the making. States are given to it as any of their nodes in the tree.
pub(super) struct Tracer<'a> {
    pub sample: &'a Sample,
    pub model: &'a Model,
    pub tree: &'a PrefixTree,
    /// The merges so far.
    pub partition: Partition<'a, AllowAll>,
    pub reds: Vec<StateId>,
    /// Each node's place in the shortlex order.
    ranks: Vec<u32>,
    steps: Vec<Step>,
    attempt_count: usize,
    max_attempts: usize,
    control: Control,
}

impl<'a> Tracer<'a> {
    /// A trace whose first step shows the prefix tree, with these states red.
    pub fn new(
        sample: &'a Sample,
        model: &'a Model,
        tree: &'a PrefixTree,
        reds: Vec<StateId>,
    ) -> Self {
        let mut tracer = Self {
            sample,
            model,
            tree,
            partition: Partition::new(tree, &AllowAll),
            reds,
            ranks: tree.ranks(),
            steps: Vec::new(),
            attempt_count: 0,
            max_attempts: MAX_ATTEMPTS.min(MAX_WORK / tree.nodes().len()),
            control: Control::default(),
        };
        tracer.push_step(Vec::new(), "the prefix tree".into());
        tracer
    }

    /// The control to run the search under, through which the tracer can stop it.
    pub fn control(&self) -> Control {
        self.control.clone()
    }

    /// Counts the attempts of the next step. If they do not fit, stops the search and gives false.
    pub fn make_room_for(&mut self, attempts: usize) -> bool {
        self.attempt_count += attempts;
        let fits = self.attempt_count <= self.max_attempts;
        if !fits {
            self.control.stop();
        }
        fits
    }

    /// A merge that was tried, with the names that its states have now.
    pub fn attempt(&self, blue: StateId, red: StateId, allowed: bool, reason: String) -> Attempt {
        Attempt { blue: self.name(blue), red: self.name(red), allowed, reason }
    }

    /// Adds a step in which, after `attempts`, `blue` merges into `fit` or else turns red.
    pub fn record(&mut self, attempts: Vec<Attempt>, blue: StateId, fit: Option<StateId>) {
        let name = self.name(blue);
        if let Some(red) = fit {
            let outcome = format!("{name} merges into {}", self.name(red));
            self.partition = self.after_merging(red, blue);
            self.push_step(attempts, outcome);
        } else {
            self.reds.push(blue);
            self.push_step(attempts, format!("{name} stays a state of its own"));
        }
    }

    fn push_step(&mut self, attempts: Vec<Attempt>, outcome: String) {
        let snapshot = snapshot(self, self.steps.len());
        self.steps.push(Step { attempts, outcome, snapshot });
    }

    /// The steps, unless they were too many.
    pub fn finish(self) -> Result<Vec<Step>> {
        if self.attempt_count > self.max_attempts {
            return Err(Error::limit(format!(
                "a trace of this sample would list more than {} merges; trace a smaller one",
                self.max_attempts
            )));
        }
        Ok(self.steps)
    }

    /// The partition that merging two states would give.
    pub fn after_merging(&self, a: StateId, b: StateId) -> Partition<'a, AllowAll> {
        // A block goes by its least prefix among those that have weight.
        let precedence = |node: StateId| {
            let has_weight = self.tree.nodes()[node as usize].visits > 0;
            (has_weight, Reverse(self.ranks[node as usize]))
        };
        let mut partition = self.partition.clone();
        partition.merge(a, b, precedence);
        partition
    }

    /// The least prefix that leads to the state of `node`.
    pub fn name(&self, node: StateId) -> String {
        let mut prefix = Vec::new();
        let mut at = self.partition.block(node);
        while at != START {
            let node = self.tree.nodes()[at as usize];
            prefix.push(node.symbol);
            at = node.parent;
        }
        prefix.reverse();
        self.spell(&prefix)
    }

    /// A string as text that is safe to print.
    pub fn spell(&self, string: &[Symbol]) -> String {
        printable(&self.model.spell(string)).into()
    }
}
