//! Finds how the cases of a log end.
//!
//! The last event is often mere paperwork. So *outcomes* are sought first: activities that come late in a case,
//! exclude one another, and between them cover most cases. A case without one ends with its last activity. The limits are rules of thumb.

use std::collections::{BTreeMap, BTreeSet};

use super::cases::Variant;
use crate::{Alphabet, Symbol};

/// An outcome comes, on average, after this share of the events of a case.
const MIN_LATENESS: f64 = 0.7;
/// The least and the greatest share of the cases that have one.
const MIN_SHARE: f64 = 0.002;
const MAX_SHARE: f64 = 0.95;
/// Fewer cases than this exclude others by mere chance.
const MIN_CASES: f64 = 5.0;
/// The share that the outcomes besides the commonest must have between them.
const MIN_MINORITY: f64 = 0.05;
/// Two activities exclude each other, or go together, if all but this share of their cases agree.
const TOLERANCE: f64 = 0.02;
/// The share of the cases that outcomes must cover.
const MIN_COVERAGE: f64 = 0.5;

/// So many of the commonest late activities are considered. It bounds the work.
const MAX_CANDIDATES: usize = 50;

pub(super) struct Endings {
    outcomes: Vec<Symbol>,
    /// Of each symbol. An outcome's has the activities that always go with it.
    names: Vec<String>,
}

/// A late activity.
#[derive(Clone, Copy, Default)]
struct Candidate {
    symbol: Symbol,
    cases: f64,
    /// The sum over those cases of the share of each that has passed by its last occurrence.
    lateness: f64,
}

impl Endings {
    pub fn of(alphabet: &Alphabet, variants: &[Variant]) -> Self {
        let total: f64 = variants.iter().map(|variant| variant.count).sum();
        let overlaps = Overlaps::new(candidates(alphabet, variants, total), variants);
        let sum = |set: &[usize], of: fn(&Candidate) -> f64| {
            set.iter().map(|&at| of(&overlaps.candidates[at])).sum::<f64>()
        };
        let sets = (0..overlaps.candidates.len()).rev().map(|first| overlaps.exclusive_set(first));
        let is_telling = |set: &Vec<usize>| {
            let cases = sum(set, |it| it.cases);
            let commonest = set.iter().map(|&at| overlaps.candidates[at].cases).fold(0.0, f64::max);
            cases >= MIN_COVERAGE * total && cases - commonest >= MIN_MINORITY * total
        };
        let covering = sets.filter(is_telling);
        let best =
            covering.max_by(|a, b| sum(a, |it| it.lateness).total_cmp(&sum(b, |it| it.lateness)));

        let plain = |name: &str| {
            if best.is_some() { format!("{name} (as the last activity)") } else { name.into() }
        };
        let mut names: Vec<String> = alphabet.names().map(plain).collect();
        let mut outcomes = Vec::new();
        for at in best.unwrap_or_default() {
            let symbol = overlaps.candidates[at].symbol;
            let together: Vec<&str> =
                overlaps.companions(at).into_iter().map(|symbol| alphabet.name(symbol)).collect();
            names[symbol as usize] = together.join(" + ");
            outcomes.push(symbol);
        }
        Self { outcomes, names }
    }

    pub fn has_outcomes(&self) -> bool {
        !self.outcomes.is_empty()
    }

    /// The last outcome of a case, or else its last activity. `None` if it is empty.
    pub fn of_case(&self, string: &[Symbol]) -> Option<Symbol> {
        string.iter().rev().find(|symbol| self.outcomes.contains(symbol)).or(string.last()).copied()
    }

    pub fn name(&self, ending: Option<Symbol>) -> &str {
        ending
            .and_then(|symbol| self.names.get(symbol as usize))
            .map_or("(no activity)", String::as_str)
    }
}

/// The late activities, the commonest first.
fn candidates(alphabet: &Alphabet, variants: &[Variant], total: f64) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = (0..=alphabet.unknown())
        .map(|symbol| Candidate { symbol, ..Candidate::default() })
        .collect();
    let mut last_seen_in = vec![usize::MAX; all.len()];
    for (index, Variant { string, count, .. }) in variants.iter().enumerate() {
        for (at, &symbol) in string.iter().enumerate().rev() {
            if std::mem::replace(&mut last_seen_in[symbol as usize], index) != index {
                all[symbol as usize].cases += count;
                all[symbol as usize].lateness += count * (at + 1) as f64 / string.len() as f64;
            }
        }
    }
    // The unknown symbol.
    all.pop();
    all.retain(|it| {
        (MIN_SHARE..MAX_SHARE).contains(&(it.cases / total))
            && it.lateness >= MIN_LATENESS * it.cases
    });
    all.retain(|it| it.cases >= MIN_CASES);
    all.sort_by(|a, b| b.cases.total_cmp(&a.cases));
    all.truncate(MAX_CANDIDATES);
    all
}

/// Which candidates occur together.
struct Overlaps {
    candidates: Vec<Candidate>,
    /// How many cases have both of each two.
    shared: Vec<Vec<f64>>,
}

impl Overlaps {
    fn new(candidates: Vec<Candidate>, variants: &[Variant]) -> Self {
        let places: BTreeMap<Symbol, usize> =
            candidates.iter().map(|it| it.symbol).zip(0..).collect();
        let mut shared = vec![vec![0.0; candidates.len()]; candidates.len()];
        for variant in variants {
            let own: BTreeSet<usize> =
                variant.string.iter().filter_map(|symbol| places.get(symbol)).copied().collect();
            for &a in &own {
                for &b in &own {
                    shared[a][b] += variant.count;
                }
            }
        }
        Self { candidates, shared }
    }

    /// `first`, and each further candidate that hardly occurs with any so far.
    fn exclusive_set(&self, first: usize) -> Vec<usize> {
        let mut chosen = vec![first];
        for (at, candidate) in self.candidates.iter().enumerate() {
            let excludes = |&other: &usize| {
                self.shared[at][other]
                    <= TOLERANCE * candidate.cases.min(self.candidates[other].cases)
            };
            if chosen.iter().all(excludes) {
                chosen.push(at);
            }
        }
        chosen
    }

    /// The activities that have the same cases as the candidate `at`, with its own, the earliest first.
    fn companions(&self, at: usize) -> Vec<Symbol> {
        let goes_with = |&(other, candidate): &(usize, &Candidate)| {
            self.shared[at][other]
                >= (1.0 - TOLERANCE) * candidate.cases.max(self.candidates[at].cases)
        };
        let mut together: Vec<&Candidate> =
            self.candidates.iter().enumerate().filter(goes_with).map(|(_, it)| it).collect();
        together.sort_by(|a, b| (a.lateness / a.cases).total_cmp(&(b.lateness / b.cases)));
        together.iter().map(|it| it.symbol).collect()
    }
}
