//! Makes a model of an acceptor's arcs: a DFA if they have no weights, and otherwise a PDFA or a PNFA.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Automaton, Dfa, Nfa, Pdfa, Pnfa, START, StateId, Table, Transition};
use crate::{ACCEPT, Alphabet, Error, Model, REJECT, Result};

/// How far the probabilities of a state may be from a sum of 1. OpenFst prints few digits.
const TOLERANCE: f64 = 0.01;
/// The most arcs that removing the empty ones may visit. A round number, which bounds the work.
const MAX_STEPS: usize = 20_000_000;

pub(super) struct Arc {
    pub source: StateId,
    pub target: StateId,
    /// `None` is the empty label.
    pub label: Option<String>,
    /// -ln p, if the line has it.
    pub weight: Option<f64>,
}

#[derive(Default)]
pub(super) struct Acceptor {
    pub state_count: usize,
    pub arcs: Vec<Arc>,
    /// The final states, with their weights.
    pub finals: BTreeMap<StateId, Option<f64>>,
}

impl Acceptor {
    pub fn into_model(self) -> Result<Model> {
        let mut weights =
            self.arcs.iter().map(|arc| arc.weight).chain(self.finals.values().copied());
        let has_costs = weights.clone().flatten().any(|weight| weight != 0.0);
        // The weights of a distribution over one string are all 0, but they are written out.
        let is_distribution =
            weights.all(|weight| weight.is_some()) && !self.finals.is_empty() && self.sums_to_one();
        if has_costs || is_distribution { self.distribution() } else { self.language() }
    }

    fn labels(&self) -> impl Iterator<Item = &str> {
        self.arcs.iter().filter_map(|arc| arc.label.as_deref())
    }

    fn language(&self) -> Result<Model> {
        let alphabet = Alphabet::new(self.labels());
        let mut arcs_from = vec![Vec::new(); self.state_count];
        for arc in &self.arcs {
            arcs_from[arc.source as usize].push(arc);
        }
        // Each state takes over the arcs and the end of every state that empty arcs lead it to.
        let mut rows = vec![BTreeSet::new(); self.state_count];
        let mut accepting = vec![false; self.state_count];
        let mut steps = 0;
        for state in 0..self.state_count {
            let mut reached = BTreeSet::from([state as StateId]);
            let mut pending = vec![state as StateId];
            while let Some(next) = pending.pop() {
                accepting[state] |= self.finals.contains_key(&next);
                for arc in &arcs_from[next as usize] {
                    match &arc.label {
                        Some(label) => _ = rows[state].insert((alphabet.symbol(label), arc.target)),
                        None => pending.extend(reached.insert(arc.target).then_some(arc.target)),
                    }
                }
                steps += usize::from(next as usize != state) * arcs_from[next as usize].len();
            }
            if steps > MAX_STEPS {
                return Err(Error::limit("it has too many empty arcs; run fstrmepsilon on it"));
            }
        }
        let nfa = Nfa::new(alphabet.len(), accepting, rows)?;
        let dfa =
            if nfa.is_deterministic() { as_it_is(&nfa, &alphabet)? } else { nfa.determinise()? };
        Model::new("imported", alphabet, Automaton::Dfa(dfa))
    }

    /// Whether the probabilities of each state's arcs and of its end sum to 1.
    fn sums_to_one(&self) -> bool {
        let mut sums = self.ends();
        for arc in &self.arcs {
            sums[arc.source as usize] += probability(arc.weight);
        }
        sums.iter().all(|sum| (sum - 1.0).abs() <= TOLERANCE)
    }

    fn ends(&self) -> Vec<f64> {
        let end = |state| self.finals.get(&state).map_or(0.0, |&weight| probability(weight));
        (0..self.state_count as StateId).map(end).collect()
    }

    fn distribution(&self) -> Result<Model> {
        if !self.sums_to_one() {
            return Err(Error::model(
                "its weights are not -ln p of probabilities that sum to 1 in each state; push them with \
                 fstpush in the log semiring, or drop them with fstmap and its type rmweight",
            ));
        }
        let (empty, labelled): (Vec<&Arc>, Vec<&Arc>) =
            self.arcs.iter().partition(|arc| arc.label.is_none());
        let mut initial = vec![0.0; self.state_count];
        if empty.is_empty() {
            initial[START as usize] = 1.0;
        }
        // Empty arcs from a start of their own give the initial probabilities.
        let is_start_apart = self
            .arcs
            .iter()
            .all(|arc| arc.target != START && (arc.source == START) == arc.label.is_none());
        if !empty.is_empty() && (!is_start_apart || self.finals.contains_key(&START)) {
            return Err(Error::model("it has both weights and empty arcs; run fstrmepsilon on it"));
        }
        let mut ends = self.ends();
        for arc in &empty {
            initial[arc.target as usize] += probability(arc.weight);
            ends[START as usize] = 1.0;
        }
        let rows = |alphabet: &Alphabet| {
            let mut rows = vec![Vec::new(); self.state_count];
            for &Arc { source, target, ref label, weight } in labelled.iter().copied() {
                let symbol = alphabet.symbol(label.as_deref().unwrap_or_default());
                rows[source as usize].push(Transition {
                    symbol,
                    target,
                    weight: probability(weight),
                });
            }
            rows
        };
        let alphabet = Alphabet::new(self.labels());
        let symbols = self.without_unknown();
        // A table can be made only from deterministic rows.
        if empty.is_empty()
            && let Ok(table) = Table::new(alphabet.len(), rows(&alphabet))
        {
            return Model::new("imported", alphabet, Automaton::Pdfa(Pdfa::new(table, ends)?));
        }
        let pnfa = Pnfa::new(symbols.len(), initial, ends, rows(&symbols))?;
        Model::new("imported", symbols, Automaton::Pnfa(pnfa))
    }

    /// The labels, less the one that an export of a PNFA has for its unknown symbol.
    fn without_unknown(&self) -> Alphabet {
        let unknown = self
            .labels()
            .filter(|label| label.trim_matches(['(', ')']) == "unknown" && label.starts_with('('));
        let unknown = unknown.max_by_key(|label| label.len());
        Alphabet::new(self.labels().filter(|&label| Some(label) != unknown))
    }
}

fn probability(weight: Option<f64>) -> f64 {
    libm::exp(-weight.unwrap_or(0.0))
}

/// A deterministic `nfa` as a DFA with the same states.
fn as_it_is(nfa: &Nfa, alphabet: &Alphabet) -> Result<Dfa> {
    let transition = |&(symbol, target)| Transition { symbol, target, weight: 0.0 };
    let rows = nfa.rows().iter().map(|row| row.iter().map(transition).collect()).collect();
    let classes = nfa.accepting().iter().map(|&accepts| if accepts { ACCEPT } else { REJECT });
    Dfa::new(Table::new(alphabet.len(), rows)?, classes.collect())
}
