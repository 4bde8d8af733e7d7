//! The cheapest changes that make an anomaly normal, as an alignment does in process mining.
//!
//! It is an A* search over a position in the string and a run through the model. An edit has a
//! fixed price, and an event costs only the bits by which it is more surprising than usual. The first
//! whole string that the detector does not flag is the repair. The constants are rules of thumb.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Detector, Score};
use crate::Symbol;
use crate::model::{Reason, Run};

/// The price of an edit, and the surprise that is free, in bits.
const EDIT_BITS: f64 = 8.0;
const FREE_BITS: f64 = 6.0;

/// To drop an event costs this much more, as a repair that explains it is the better one.
const DROP_BITS: f64 = 0.5;

/// Every bit costs this much besides, so that the likelier of two repairs wins.
const TIE_BREAK: f64 = 0.01;

/// An event is taken to have been skipped only where it has at least this probability.
const MIN_SKIPPED: f64 = 0.01;

/// A search visits at most so many nodes for each event, as if there were at least so many events. And
/// it does about so many operations in all.
const NODES_PER_EVENT: usize = 100;
const MIN_EVENTS: usize = 20;
const MAX_WORK: usize = 20_000_000;

/// Repairs are remembered until their strings have so many symbols in all.
const MAX_REMEMBERED: usize = 1_000_000;

/// How a string differs from a normal one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Deviation {
    /// A normal string has one more event, before the position.
    Skipped,
    /// It lacks the event at the position.
    Extra,
    /// It has the event at the position after the next one.
    Swapped,
}

/// One deviation in a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What sort it is.
    pub deviation: Deviation,
    /// An index into the string as it is.
    pub position: usize,
    /// The event that is skipped, or else the one at the position.
    pub symbol: String,
}

type Move = (Deviation, usize, Symbol);

/// The repairs so far, by their strings and whether those are open. The same anomalies recur.
#[derive(Default)]
pub(super) struct Repairs(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    changes: FxHashMap<(Vec<Symbol>, bool), Vec<Move>>,
    symbol_count: usize,
}

impl Detector<'_> {
    /// The repair of `string`, whose symbols have these `names`.
    pub(super) fn repair<'n>(
        &self,
        string: &[Symbol],
        score: Score,
        names: impl FnOnce() -> Vec<&'n str>,
    ) -> Vec<Edit> {
        if !score.anomalous || score.delay.is_some() || score.reason == Reason::UnlikelyThroughout {
            return Vec::new();
        }
        let names = names();
        let edit = |(deviation, position, symbol): Move| {
            let name = if deviation == Deviation::Skipped {
                self.model.alphabet.name(symbol)
            } else {
                names[position]
            };
            Edit { deviation, position, symbol: name.into() }
        };
        self.changes(string, score.open).into_iter().map(edit).collect()
    }

    /// Whether no normal string has `symbol`.
    fn is_foreign(&self, symbol: Symbol) -> bool {
        symbol == self.model.alphabet.unknown() || self.set_aside_symbols[symbol as usize]
    }

    fn changes(&self, string: &[Symbol], is_open: bool) -> Vec<Move> {
        let remembered = || self.repairs.0.lock().expect("no search holds the lock");
        let key = (string.to_vec(), is_open);
        if let Some(changes) = remembered().changes.get(&key) {
            return changes.clone();
        }
        // Where only the counts of its symbols are odd, repairs that lead to one state still differ.
        let search =
            |tells_edits_apart| Search::new(self, string, is_open, tells_edits_apart).run();
        let changes = search(false).or_else(|| search(true)).unwrap_or_default();
        let mut remembered = remembered();
        if remembered.symbol_count > MAX_REMEMBERED {
            *remembered = Remembered::default();
        }
        remembered.symbol_count += string.len() + 1;
        remembered.changes.insert(key, changes.clone());
        changes
    }
}

/// A repaired prefix of the string.
#[derive(Clone)]
struct Node {
    run: Run,
    /// How much of the string it has used up.
    position: usize,
    cost: f64,
    /// Its last change, in [`Search::changes`].
    last_change: Option<usize>,
    /// A hash of its changes that ignores their places.
    digest: u64,
    /// Its last two symbols, which stand for the state of a model that has no finite one.
    recent: [Symbol; 2],
}

/// What is to be done with a node, once its turn has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Accept,
    Advance,
    Edit,
}

struct Search<'a> {
    detector: &'a Detector<'a>,
    string: &'a [Symbol],
    is_open: bool,
    tells_edits_apart: bool,
    /// For each position, what it costs to drop the later symbols that no normal string has.
    unavoidable: Vec<f64>,
    nodes: Vec<Node>,
    /// Each change, with the one before it.
    changes: Vec<(Move, Option<usize>)>,
    /// Costs that are not negative order as their bits do.
    queue: BinaryHeap<Reverse<(u64, Task, usize)>>,
    visited: FxHashSet<(usize, [u32; 2], u64)>,
}

impl<'a> Search<'a> {
    fn new(
        detector: &'a Detector<'a>,
        string: &'a [Symbol],
        is_open: bool,
        tells_edits_apart: bool,
    ) -> Self {
        let mut unavoidable = vec![0.0; string.len() + 1];
        for (at, &symbol) in string.iter().enumerate().rev() {
            unavoidable[at] = unavoidable[at + 1]
                + if detector.is_foreign(symbol) { EDIT_BITS + DROP_BITS } else { 0.0 };
        }
        Self {
            detector,
            string,
            is_open,
            tells_edits_apart,
            unavoidable,
            nodes: Vec::new(),
            changes: Vec::new(),
            queue: BinaryHeap::new(),
            visited: FxHashSet::default(),
        }
    }

    fn run(mut self) -> Option<Vec<Move>> {
        let distribution = self.detector.distribution;
        let run = distribution.start();
        self.push(Node {
            run,
            position: 0,
            cost: 0.0,
            last_change: None,
            digest: 0,
            recent: [Symbol::MAX; 2],
        });
        let affordable = MAX_WORK / distribution.step_cost();
        let mut events = vec![0.0; distribution.event_count()];
        for _ in 0..affordable.min(NODES_PER_EVENT * self.string.len().max(MIN_EVENTS)) {
            let Reverse((_, task, index)) = self.queue.pop()?;
            match task {
                Task::Advance => self.advance(index),
                Task::Edit => self.edit(index, &mut events),
                Task::Accept => {
                    let changes = self.changes_of(index);
                    if !changes.is_empty() && self.is_normal(&changes) {
                        return Some(changes);
                    }
                }
            }
        }
        None
    }

    fn push(&mut self, node: Node) {
        let cost = node.cost;
        self.nodes.push(node);
        self.schedule(cost, Task::Advance, self.nodes.len() - 1);
    }

    fn schedule(&mut self, cost: f64, task: Task, index: usize) {
        if cost.is_finite() {
            let estimate = cost + self.unavoidable[self.nodes[index].position];
            self.queue.push(Reverse((estimate.to_bits(), task, index)));
        }
    }

    /// Goes on with the string as it is. The edits wait until nothing cheaper is left.
    fn advance(&mut self, index: usize) {
        let distribution = self.detector.distribution;
        let node = &self.nodes[index];
        let state = distribution.state_key(&node.run).unwrap_or(node.recent);
        if !self.visited.insert((
            node.position,
            state,
            if self.tells_edits_apart { node.digest } else { 0 },
        )) {
            return;
        }
        let cost = node.cost;
        match self.string.get(node.position) {
            Some(&symbol) if self.detector.is_foreign(symbol) => {
                self.push_changed(
                    self.extended(node, &[], 1),
                    (Deviation::Extra, node.position, symbol),
                );
            }
            Some(&symbol) => self.push(self.extended(node, &[symbol], 1)),
            None if self.is_open => self.schedule(cost, Task::Accept, index),
            None => self.schedule(cost + price(distribution.end(&node.run)), Task::Accept, index),
        }
        self.schedule(cost + EDIT_BITS, Task::Edit, index);
    }

    /// Tries each edit at a node. `events` is room for the probabilities of the next ones.
    fn edit(&mut self, index: usize, events: &mut [f64]) {
        let node = self.nodes[index].clone();
        let distribution = self.detector.distribution;
        distribution.next(&node.run, events);
        for (symbol, _) in (0..distribution.symbol_count() as Symbol)
            .zip(&*events)
            .filter(|&(_, &p)| p >= MIN_SKIPPED)
        {
            self.push_changed(
                self.extended(&node, &[symbol], 0),
                (Deviation::Skipped, node.position, symbol),
            );
        }
        if let [first, ref rest @ ..] = self.string[node.position..] {
            self.push_changed(
                self.extended(&node, &[], 1),
                (Deviation::Extra, node.position, first),
            );
            if let Some(&second) = rest.first().filter(|&&second| second != first) {
                self.push_changed(
                    self.extended(&node, &[second, first], 2),
                    (Deviation::Swapped, node.position, first),
                );
            }
        }
    }

    /// `node` after some more `symbols`, which use up so many of the string.
    fn extended(&self, node: &Node, symbols: &[Symbol], used: usize) -> Node {
        let mut next = Node { position: node.position + used, ..node.clone() };
        for &symbol in symbols {
            let probability = self.detector.distribution.step(&mut next.run, symbol);
            next.cost +=
                if self.detector.is_foreign(symbol) { f64::INFINITY } else { price(probability) };
            next.recent = [next.recent[1], symbol];
        }
        next
    }

    fn push_changed(&mut self, node: Node, change: Move) {
        let digest = node.digest.wrapping_add(FxBuildHasher.hash_one((change.0, change.2, 1)));
        let cost =
            node.cost + EDIT_BITS + if change.0 == Deviation::Extra { DROP_BITS } else { 0.0 };
        self.changes.push((change, node.last_change));
        self.push(Node { cost, last_change: Some(self.changes.len() - 1), digest, ..node });
    }

    fn changes_of(&self, index: usize) -> Vec<Move> {
        let chain = std::iter::successors(self.nodes[index].last_change, |&at| self.changes[at].1);
        let mut changes: Vec<Move> = chain.map(|at| self.changes[at].0).collect();
        changes.reverse();
        changes
    }

    fn is_normal(&self, changes: &[Move]) -> bool {
        let mut string = self.string.to_vec();
        for &(deviation, position, symbol) in changes.iter().rev() {
            match deviation {
                Deviation::Skipped => string.insert(position, symbol),
                Deviation::Extra => _ = string.remove(position),
                Deviation::Swapped => string.swap(position, position + 1),
            }
        }
        let ended = self.detector.score(&string);
        let score = if self.is_open { self.detector.score_open(&string, ended) } else { ended };
        !score.anomalous
    }
}

fn price(probability: f64) -> f64 {
    let bits = (0.0 - probability.log2()).max(0.0);
    (bits - FREE_BITS).max(0.0) + TIE_BREAK * bits
}
