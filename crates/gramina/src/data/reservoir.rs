//! Keeps the times of enough cases to learn durations from.
//!
//! It keeps a random sample, and the cases nearest to each end of the log, which that end may have cut
//! off. Which those are depends on their times alone. So the parts of a log may be read apart, in any
//! order, and together keep the same cases as the whole would. Cases with the very same times are kept or dropped together.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::durations::between;
use crate::Record;

/// How many cases are kept for each of the three reasons. A round number, which shows durations as
/// rare as the default rate of false alarms allows.
const KEPT: usize = 50_000;

/// The times of one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Times {
    pub events: Vec<f64>,
    pub log_span: Option<(f64, f64)>,
}

impl Times {
    pub fn of(record: Record<'_>) -> Self {
        Self { events: record.times.into(), log_span: record.log_span }
    }

    /// The seconds from each event to the next.
    pub fn durations(&self) -> impl Iterator<Item = f64> + Clone {
        self.events.windows(2).map(|pair| between(pair[0], pair[1]))
    }
}

/// The seconds from the start of a log to the first of some `times`, and from the last to its end.
pub(crate) fn margins(times: &[f64], log_span: Option<(f64, f64)>) -> Option<[f64; 2]> {
    let (start, end) = log_span?;
    Some([between(start, *times.first()?), between(*times.last()?, end)])
}

/// A case is kept if any of these is among the lowest: a hash, and its two margins.
type Ranks = [u64; 3];

fn ranks(times: &[f64], log_span: Option<(f64, f64)>) -> Ranks {
    let hash =
        times.iter().fold(0, |hash: u64, time| FxBuildHasher.hash_one((hash, time.to_bits())));
    // Floats that are not negative order as their bits do. The hash breaks ties.
    let rank = |margin: f64| u64::from((margin as f32).to_bits()) << u32::BITS | hash >> u32::BITS;
    let [before, after] = margins(times, log_span).map_or([u64::MAX; 2], |both| both.map(rank));
    [hash, before, after]
}

/// Timed cases, each with a `T` that says which case it is.
#[derive(Clone, Debug)]
pub(crate) struct Reservoir<T> {
    cases: Vec<(T, Times, Ranks)>,
    /// The highest ranks that are kept.
    bounds: Ranks,
    /// How many cases were left when it was last pruned.
    pruned_length: usize,
}

impl<T> Default for Reservoir<T> {
    fn default() -> Self {
        Self { cases: Vec::new(), bounds: [u64::MAX - 1; 3], pruned_length: KEPT }
    }
}

impl<T> Reservoir<T> {
    pub fn add(&mut self, times: &[f64], log_span: Option<(f64, f64)>, case: impl FnOnce() -> T) {
        let ranks = ranks(times, log_span);
        if is_within(ranks, self.bounds) {
            self.cases.push((case(), Times { events: times.to_vec(), log_span }, ranks));
        }
        if self.cases.len() > 2 * self.pruned_length {
            self.prune();
        }
    }

    /// The cases, each with whether it is in the random sample. Their order depends on their times.
    pub fn finish(mut self) -> impl Iterator<Item = (T, Times, bool)> {
        self.prune();
        self.cases.sort_by_key(|&(.., ranks)| ranks);
        self.cases
            .into_iter()
            .map(move |(case, times, [hash, ..])| (case, times, hash <= self.bounds[0]))
    }

    fn prune(&mut self) {
        if self.cases.len() > KEPT {
            for (reason, bound) in self.bounds.iter_mut().enumerate() {
                let mut all: Vec<u64> =
                    self.cases.iter().map(|(.., ranks)| ranks[reason]).collect();
                *bound = *all.select_nth_unstable(KEPT - 1).1.min(bound);
            }
            self.cases.retain(|&(.., ranks)| is_within(ranks, self.bounds));
            self.pruned_length = self.cases.len();
        }
    }
}

fn is_within(ranks: Ranks, bounds: Ranks) -> bool {
    ranks.iter().zip(bounds).any(|(&rank, bound)| rank <= bound)
}
