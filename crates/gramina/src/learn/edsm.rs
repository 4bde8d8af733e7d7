//! Evidence-driven state merging on the blue fringe (Lang, Pearlmutter and Price, 1998).
//!
//! The definition scores every red-blue pair at every step. Three facts spare most of that work
//! without changing the result. A pair in conflict stays so. A promotion changes no score. A score
//! cannot exceed the number of strings under the blue state.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::labels::Labels;
use super::merge::{BlueId, Graph, Move, PrefixTree, Team};
use crate::model::{Dfa, StateId};
use crate::{Control, Sample, Symbol};

type LabelGraph<'a> = Graph<'a, Labels<'a>>;

/// With more blue states than this, as large alphabets give, a merge touches few of them, and it
/// pays to find out which.
const CROWD: usize = 1_000;
/// The most slots that are worth watching for one blue state.
const MAX_WATCHED: usize = 512;
/// The symbol under which a state's label is watched.
const LABEL: Symbol = Symbol::MAX;

/// The DFA, and whether the search ran to its end.
pub(super) fn edsm(sample: &Sample, control: &Control) -> (Dfa, bool) {
    let tree = PrefixTree::new(sample);
    let labels = Labels(&tree);
    let mut search = Search {
        team: Team::new(Graph::new(&tree, &labels)),
        awake: Vec::new(),
        asleep: Asleep::default(),
    };
    let finished = search.run(control);
    let graph = search.team.into_graph();
    (labels.dfa(&graph, graph.table()), finished)
}

/// Blue states are ordered by their parent's place among the reds, then by symbol.
type Place = (u32, Symbol);

/// Orders merges, the best first: by score, then by blue state, then by red state.
type Rank = (Reverse<u32>, Place, u32);

/// What is known of one blue state's merges.
struct Options {
    blue: BlueId,
    place: Place,
    /// The reds, among the first `tried`, that are not known to conflict.
    fits: Vec<u32>,
    tried: u32,
    /// How many of `fits` have been scored on the present graph, and the best of those.
    scored: usize,
    best: Option<Rank>,
    /// What their scores depend on, while it is little enough to watch.
    reads: Option<Vec<(StateId, Symbol)>>,
}

impl Options {
    fn forget_scores(&mut self, watch: bool) {
        (self.scored, self.best, self.reads) = (0, None, watch.then(Vec::new));
    }

    fn is_complete(&self, graph: &LabelGraph<'_>) -> bool {
        self.scored == self.fits.len() && self.tried as usize == graph.reds().len()
    }

    /// Scores merges until one fits or, if `all`, until none is left.
    fn score(&mut self, graph: &mut LabelGraph<'_>, all: bool) {
        while (all || self.best.is_none()) && !self.is_complete(graph) {
            if self.scored == self.fits.len() {
                let mut fresh: Vec<u32> = (self.tried..graph.reds().len() as u32).collect();
                self.tried = graph.reds().len() as u32;
                graph.sieve(self.blue, &mut fresh);
                self.fits.extend(fresh);
                continue;
            }
            let red = self.fits[self.scored];
            let Some(score) = graph.score(self.blue, graph.reds()[red as usize]) else {
                self.fits.swap_remove(self.scored);
                continue;
            };
            let rank = (Reverse(score as u32), self.place, red);
            self.best = Some(self.best.map_or(rank, |best| best.min(rank)));
            self.scored += 1;
            if let Some(reads) = &mut self.reads {
                for (into, from, _) in graph.latest_folds().take(MAX_WATCHED + 1) {
                    reads.push((into, LABEL));
                    reads.extend(graph.transitions(from).map(|(symbol, ..)| (into, symbol)));
                }
                self.reads.take_if(|reads| reads.len() > MAX_WATCHED);
            }
        }
    }
}

/// Blue states whose scores all stand until a merge changes something that they read.
#[derive(Default)]
struct Asleep {
    options: FxHashMap<BlueId, Options>,
    ranking: BTreeMap<Option<Rank>, BlueId>,
    watches: BTreeSet<((StateId, Symbol), BlueId)>,
}

impl Asleep {
    fn insert(&mut self, mut options: Options) {
        let reads = options.reads.iter_mut().flat_map(std::mem::take);
        self.watches.extend(reads.map(|slot| (slot, options.blue)));
        self.ranking.insert(options.best, options.blue);
        self.options.insert(options.blue, options);
    }

    fn wake(&mut self, blue: BlueId) -> Option<Options> {
        self.options.remove(&blue).inspect(|options| _ = self.ranking.remove(&options.best))
    }

    /// Wakes those whose scores the latest merge, that of `merged`, may have changed.
    fn wake_touched(&mut self, graph: &LabelGraph<'_>, merged: BlueId, awake: &mut Vec<Options>) {
        let mut written = vec![(graph.blue(merged).parent, graph.blue(merged).symbol)];
        let mut touched = vec![merged];
        for (into, from, label) in graph.latest_folds() {
            touched.extend(graph.blue_id(into));
            written.extend((label != graph.state(into).data).then_some((into, LABEL)));
            written.extend(graph.moved(into, from).map(|(symbol, _)| (into, symbol)));
        }
        for slot in written {
            let watchers = self.watches.extract_if((slot, 0)..=(slot, BlueId::MAX), |_| true);
            touched.extend(watchers.map(|(_, blue)| blue));
        }
        awake.extend(touched.into_iter().filter_map(|blue| self.wake(blue)));
    }
}

struct Search<'a> {
    team: Team<'a, Labels<'a>>,
    awake: Vec<Options>,
    asleep: Asleep,
}

impl Search<'_> {
    fn run(&mut self, control: &Control) -> bool {
        let (mut known, mut settled) = (0, 0);
        while !control.should_stop() {
            let graph = self.team.graph();
            self.awake.extend(graph.fringe().iter().zip(0..).skip(known).map(|(blue, id)| {
                Options {
                    blue: id,
                    place: (graph.red_index(blue.parent).unwrap_or_default(), blue.symbol),
                    fits: Vec::new(),
                    tried: 0,
                    scored: 0,
                    best: None,
                    reads: None,
                }
            }));
            known = graph.fringe().len();
            let Some(step) = self.promotion().or_else(|| self.best_merge()) else { return true };
            self.apply(step);
            settled += self.team.graph().latest_folds().len().max(1);
            control.report("merging", settled, self.team.graph().size());
        }
        false
    }

    /// The promotion of the first blue state that fits no red one.
    fn promotion(&mut self) -> Option<Move> {
        let unsure = self.awake.iter_mut().filter(|options| options.best.is_none());
        self.team.for_each(unsure.collect(), |graph, options| options.score(graph, false));
        let lonely = self.awake.iter().filter(|options| options.best.is_none());
        lonely.min_by_key(|options| options.place).map(|options| Move::Promote(options.blue))
    }

    fn best_merge(&mut self) -> Option<Move> {
        let (Reverse(bar), ..) = self.leader()?.0;
        let graph = self.team.graph();
        let hopeful = self.awake.iter_mut().filter(|options| {
            let ceiling = graph.state(graph.blue(options.blue).state).visits;
            (ceiling >= bar || options.reads.is_some()) && !options.is_complete(graph)
        });
        let hopeful = hopeful.collect();
        self.team.for_each(hopeful, |graph, options| options.score(graph, true));
        let ((.., red), blue) = self.leader()?;
        Some(Move::Merge(blue, self.team.graph().reds()[red as usize]))
    }

    /// The best merge among those scored.
    fn leader(&self) -> Option<(Rank, BlueId)> {
        let asleep = self.asleep.ranking.first_key_value().map(|(&rank, &blue)| (rank, blue));
        let all = self.awake.iter().map(|options| (options.best, options.blue)).chain(asleep);
        all.filter_map(|(rank, blue)| Some((rank?, blue))).min()
    }

    fn apply(&mut self, step: Move) {
        self.team.apply(step);
        let graph = self.team.graph();
        if let Move::Merge(blue, _) = step {
            let crowded = self.awake.len() + self.asleep.options.len() > CROWD;
            for options in self.awake.extract_if(.., |options| options.reads.is_some()) {
                self.asleep.insert(options);
            }
            if !self.asleep.options.is_empty() {
                self.asleep.wake_touched(graph, blue, &mut self.awake);
            }
            self.awake.iter_mut().for_each(|options| options.forget_scores(crowded));
        } else {
            // Everyone must try the new red state. Their watches stay in force.
            self.awake.extend(self.asleep.options.drain().map(|(_, options)| options));
            self.asleep.ranking.clear();
        }
        self.awake.retain(|options| graph.blue(options.blue).open);
    }
}
