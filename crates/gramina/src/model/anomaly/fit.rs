//! Fits the anomaly score to a sample, from its held-out strings.
//!
//! 1. The strings past the `limits` are set aside as anomalies.
//! 2. Each signal is divided by the spread of its upper tail in the rest, so that all are on one
//!    scale.
//! 3. Some signals are only noise on some data. So faults are planted in copies of the strings, and
//!    those signals are weighted by how well they find them.
//!
//! The constants are rules of thumb.

use rand::RngExt;
use rayon::prelude::*;

use super::disorder::Unigram;
use super::limits::{Suspicion, find_limits};
use super::presence::Presence;
use super::profiles::Profiles;
use super::signals::{Signals, Term, Terms};
use super::{Calibration, Origin};
use crate::model::Automaton;
use crate::{Control, Example, Rng, Sample, Symbol};

/// The most strings of each held-out part that get a fault, and about the most events in those.
const MAX_FAULTS: usize = 300;
const MAX_FAULT_EVENTS: usize = 30_000;

/// A tail's spread is measured between the median and this quantile, which a few anomalies hardly
/// move. In an exponential tail, the two lie ln 10 spreads apart.
const TAIL_QUANTILE: f64 = 0.95;
/// The least spread of each signal, for samples whose strings are all alike.
const LEAST_HIGHEST_SPREAD: f64 = 0.7;
const LEAST_MEAN_SPREAD: f64 = 0.05;
const LEAST_DISTANCE_SPREAD: f64 = 0.1;
const LEAST_RARITY_SPREAD: f64 = 0.5;
/// The signals that ignore order say little about most faults. So they count only this much, and
/// only above these quantiles.
const ORDERLESS_WEIGHT: f64 = 0.5;
const DISTANCE_FLOOR_QUANTILE: f64 = 0.9;
const RARITY_FLOOR_QUANTILE: f64 = 0.95;

/// A held-out string, with its signals.
pub(super) struct Measured<'a> {
    pub string: &'a [Symbol],
    pub signals: Signals,
    pub count: u64,
}

impl Calibration {
    /// Fits the score on held-out parts of `sample`. Each comes with a stand-in for the model that
    /// has not seen that part. `None` if no string is held out.
    pub(crate) fn of<'a>(
        sample: &Sample,
        parts: impl IntoIterator<Item = (&'a Automaton, &'a Sample)>,
    ) -> Option<Self> {
        Self::with_suspicion(sample, parts, Suspicion::OF_TRAINING)
    }

    pub(crate) fn with_suspicion<'a>(
        sample: &Sample,
        parts: impl IntoIterator<Item = (&'a Automaton, &'a Sample)>,
        suspicion: Suspicion,
    ) -> Option<Self> {
        let (profiles, presence) = rayon::join(|| Profiles::of(sample), || Presence::of(sample));
        let unigram = Some(Unigram::of(sample));
        let mut calibration =
            Self { profiles, presence, unigram, caution: suspicion.caution, ..Self::default() };
        let rng = &mut Control::default().rng(0);
        let mut held_out = Vec::new();
        let mut faulty = Vec::new();
        for (stand_in, part) in parts {
            let distribution = stand_in.distribution()?;
            let examples: Vec<Example<'_>> = part.examples().collect();
            held_out.par_extend(examples.par_iter().map(|example| Measured {
                string: example.string,
                signals: calibration.signals(distribution, example.string, Origin::Sample),
                count: example.count.into(),
            }));
            let strings = plant_faults(part, rng);
            faulty.par_extend(
                strings
                    .par_iter()
                    .map(|string| calibration.signals(distribution, string, Origin::New)),
            );
        }
        if held_out.is_empty() {
            return None;
        }
        let limits = find_limits(sample, &calibration.presence, &held_out, suspicion);
        let terms = fit_terms(&held_out, &faulty, limits);
        let aside = held_out.iter().filter(|each| terms.is_past_limit(&each.signals));
        calibration.set_aside = aside.map(|each| each.count).sum();
        calibration.terms = terms;
        calibration.unigram.take_if(|_| terms.max_disorder.is_none());
        calibration.keep_scores(
            held_out.iter().map(|each| (terms.score(&each.signals), each.count)).collect(),
        );
        Some(calibration)
    }
}

/// Strings that are drawn evenly from `sample`, each with one event skipped, added, or swapped with
/// the next.
fn plant_faults(sample: &Sample, rng: &mut Rng) -> Vec<Vec<Symbol>> {
    let symbols = sample.alphabet().len() as Symbol;
    if symbols == 0 {
        return Vec::new();
    }
    let by_strings = sample.strings().div_ceil(MAX_FAULTS as u64);
    let stride = by_strings.max(sample.events().div_ceil(MAX_FAULT_EVENTS as u64)).max(1);
    let mut faulty = Vec::new();
    let mut passed = 0u64;
    for example in sample.examples() {
        let drawn_before = passed.div_ceil(stride);
        passed += u64::from(example.count);
        for _ in drawn_before..passed.div_ceil(stride) {
            faulty.push(with_fault(example.string, symbols, rng));
        }
    }
    faulty
}

fn with_fault(string: &[Symbol], symbols: Symbol, rng: &mut Rng) -> Vec<Symbol> {
    let mut faulty = string.to_vec();
    let at = rng.random_range(0..=string.len());
    match rng.random_range(0..3) {
        0 if at < string.len() => _ = faulty.remove(at),
        1 if at + 1 < string.len() && string[at] != string[at + 1] => faulty.swap(at, at + 1),
        _ => faulty.insert(at, rng.random_range(0..symbols)),
    }
    faulty
}

fn fit_terms(held_out: &[Measured<'_>], faulty: &[Signals], limits: Terms) -> Terms {
    let is_normal = |each: &&Measured<'_>| {
        !limits.is_past_limit(&each.signals) && !each.signals.surprise.is_impossible()
    };
    let normal: Vec<&Measured<'_>> = held_out.iter().filter(is_normal).collect();
    let highest = Values::of(&normal, |signals| signals.surprise.highest);
    let mean = Values::of(&normal, |signals| signals.surprise.mean);
    let distance = Values::of(&normal, |signals| signals.distance);
    let rarity = Values::of(&normal, |signals| signals.rarity.bits);
    // The powers make a signal that finds only some faults count for very little.
    let highest_weight = highest.power(faulty).powi(3);
    let distance_weight = ORDERLESS_WEIGHT * distance.power(faulty).powi(2);
    let mut terms = Terms {
        highest: highest.term(highest_weight, LEAST_HIGHEST_SPREAD),
        mean: mean.term(1.0, LEAST_MEAN_SPREAD),
        distance: Term {
            floor: distance.quantile(DISTANCE_FLOOR_QUANTILE),
            ..distance.term(distance_weight, LEAST_DISTANCE_SPREAD)
        },
        rarity: Term {
            floor: rarity.quantile(RARITY_FLOOR_QUANTILE),
            ..rarity.term(ORDERLESS_WEIGHT, LEAST_RARITY_SPREAD)
        },
        max_disorder: None,
        penalty: 0.0,
    };
    terms.penalty = normal.iter().map(|each| terms.score(&each.signals)).fold(0.0, f64::max);
    terms.highest.limit = limits.highest.limit;
    terms.rarity.limit = limits.rarity.limit;
    terms.max_disorder = limits.max_disorder;
    terms
}

type Signal = fn(&Signals) -> f64;

/// The distribution of one signal among normal strings.
struct Values {
    signal: Signal,
    /// Rising values, each with the number of strings up to and including it.
    cumulative: Vec<(f64, u64)>,
    strings: u64,
}

impl Values {
    fn of(normal: &[&Measured<'_>], signal: Signal) -> Self {
        let mut cumulative: Vec<_> =
            normal.iter().map(|each| (signal(&each.signals), each.count)).collect();
        cumulative.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let mut strings = 0;
        for (_, count) in &mut cumulative {
            strings += *count;
            *count = strings;
        }
        Self { signal, cumulative, strings }
    }

    fn quantile(&self, share: f64) -> f64 {
        let wanted = share * self.strings as f64;
        let at = self.cumulative.partition_point(|&(_, strings)| (strings as f64) < wanted);
        self.cumulative.get(at).map_or(0.0, |&(value, _)| value)
    }

    /// The term in which one spread of the tail adds `weight`.
    fn term(&self, weight: f64, least_spread: f64) -> Term {
        let usual = self.quantile(0.5);
        let spread = (self.quantile(TAIL_QUANTILE) - usual) / std::f64::consts::LN_10;
        Term { weight: weight / spread.max(least_spread), usual, ..Term::default() }
    }

    /// How much likelier a `faulty` string is to be above a normal one than below it: 0 if the
    /// signal is no better than chance, and 1 if it is perfect.
    fn power(&self, faulty: &[Signals]) -> f64 {
        let strings_before = |at: usize| if at == 0 { 0 } else { self.cumulative[at - 1].1 };
        let mut lead = 0.0;
        for value in faulty.iter().map(self.signal) {
            let below = strings_before(self.cumulative.partition_point(|&(v, _)| v < value));
            let not_above = strings_before(self.cumulative.partition_point(|&(v, _)| v <= value));
            lead += below as f64 - (self.strings - not_above) as f64;
        }
        (lead / (faulty.len() as f64 * self.strings as f64).max(1.0)).max(0.0)
    }
}
