//! Tells whether a file lists its newest events first.
//!
//! It matters only for events of one case with equal times, which keep the file's order or its
//! reverse. A file whose times fall usually has those reversed too, but not if a spreadsheet has
//! sorted it. So the order that gives the more regular strings has the last word, and if neither
//! does, the user is asked. The constants are rules of thumb.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::events::Timed;
use crate::error::message;
use crate::read::Rows;
use crate::{Result, Setting};

/// A few events may be out of order in any file, so it takes this many falls to show a direction.
const MIN_FALLS: u64 = 5;
/// It takes only this many if no row of the file is later than the one above.
const MIN_FALLS_OF_SORTED_FILE: u64 = 2;
/// Times fall if they do so this many times as often as they rise.
const FALLS_PER_RISE: u64 = 4;
/// One order of equal times is more regular if its strings take at most this share of the other's bits.
const DECISIVE_SHARE: f64 = 0.9;
/// An order that the times themselves do not suggest must also save this many bits.
const DECISIVE_BITS: f64 = 10.0;

/// How often time rises and falls from one event to the next.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Steps {
    rises: u64,
    falls: u64,
}

impl Steps {
    pub fn is_monotone(self) -> bool {
        self.rises == 0 || self.falls == 0
    }

    pub fn of(timed: Timed<'_>, events: &[u32]) -> Self {
        let mut steps = Self::default();
        for pair in events.windows(2) {
            steps.add(timed, pair[0], pair[1]);
        }
        steps
    }

    #[inline]
    fn add(&mut self, timed: Timed<'_>, upper: u32, lower: u32) {
        match timed.time(upper).cmp(&timed.time(lower)) {
            Ordering::Less => self.rises += 1,
            Ordering::Greater => self.falls += 1,
            Ordering::Equal => {}
        }
    }

    fn merge(&mut self, other: Self) {
        self.rises += other.rises;
        self.falls += other.falls;
    }
}

/// The steps of one file.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Trend {
    within_cases: Steps,
    /// Counted only up to the first rise.
    between_rows: Steps,
}

impl Trend {
    fn merge(&mut self, other: Self) {
        self.within_cases.merge(other.within_cases);
        self.between_rows.merge(other.between_rows);
    }

    fn never_rises(self) -> bool {
        self.between_rows.rises == 0 && self.between_rows.falls > 0
    }

    fn falls(self) -> bool {
        let Steps { rises, falls } = self.within_cases;
        let least = if self.never_rises() { MIN_FALLS_OF_SORTED_FILE } else { MIN_FALLS };
        falls >= least && falls >= FALLS_PER_RISE * rises
    }
}

/// How often each kind of event follows each other. The empty key is the start or the end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Bigrams(BTreeMap<String, BTreeMap<String, u64>>);

impl Bigrams {
    /// The bigrams of `pieces` once they are sorted, with equal times in the order of `rows`.
    fn of<'a>(timed: Timed<'_>, pieces: impl Iterator<Item = &'a Vec<u32>>, rows: Rows) -> Self {
        let mut counts = FxHashMap::<_, u64>::default();
        for events in pieces {
            let mut events = events.clone();
            sort(timed, &mut events, rows);
            let mut previous = None;
            for kind in events.iter().map(|&event| Some(timed.kind(event))).chain([None]) {
                *counts.entry((previous, kind)).or_default() += 1;
                previous = kind;
            }
        }
        let key = |kind: Option<u32>| kind.map_or("", |kind| timed.log.kinds.key(kind));
        let mut bigrams = Self::default();
        for ((first, second), count) in counts {
            bigrams.add(key(first), key(second), count);
        }
        bigrams
    }

    fn add(&mut self, first: &str, second: &str, count: u64) {
        *self.0.entry(first.into()).or_default().entry(second.into()).or_default() += count;
    }

    fn merge(&mut self, other: &Self) {
        for (first, followers) in &other.0 {
            for (second, &count) in followers {
                self.add(first, second, count);
            }
        }
    }

    /// The length of the strings under their own bigram model.
    fn bits(&self) -> f64 {
        let mut bits = 0.0;
        for followers in self.0.values() {
            let total = followers.values().sum::<u64>() as f64;
            bits +=
                followers.values().map(|&n| n as f64 * libm::log2(total / n as f64)).sum::<f64>();
        }
        bits
    }
}

/// What shows the direction of each file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Directions {
    trends: Vec<Trend>,
    /// The strings of the falling files, with equal times in the file's order and in its reverse.
    kept: Bigrams,
    reversed: Bigrams,
}

impl Directions {
    pub fn new(file_count: usize) -> Self {
        Self { trends: vec![Trend::default(); file_count], ..Self::default() }
    }

    /// Adds the `steps` between the distinct events of a piece of this `file`.
    pub fn add(&mut self, file: usize, steps: Steps) {
        self.trends[file].within_cases.merge(steps);
    }

    /// Adds the rest, once it has every piece. `is_part` says that other parts of the table may show it
    /// to fall, even if this one does not.
    pub fn finish(&mut self, timed: Timed<'_>, pieces: &[Vec<u32>], is_part: bool) {
        let log = timed.log;
        let ends =
            log.files.iter().skip(1).map(|next| next.first_event).chain([log.events.len() as u32]);
        for ((trend, file), end) in self.trends.iter_mut().zip(&log.files).zip(ends) {
            for lower in file.first_event + 1..end {
                trend.between_rows.add(timed, lower - 1, lower);
                if trend.between_rows.rises > 0 {
                    break;
                }
            }
        }
        let falls = self.falling_files();
        let falling =
            log.pieces.iter().zip(pieces).filter(|(piece, _)| is_part || falls[piece.file]);
        let falling = falling.map(|(_, events)| events);
        self.kept = Bigrams::of(timed, falling.clone(), Rows::OldestFirst);
        self.reversed = Bigrams::of(timed, falling, Rows::NewestFirst);
    }

    /// Adds the evidence of another part of the same files.
    pub fn merge(&mut self, other: &Self) {
        self.trends.resize(self.trends.len().max(other.trends.len()), Trend::default());
        for (trend, &more) in self.trends.iter_mut().zip(&other.trends) {
            trend.merge(more);
        }
        self.kept.merge(&other.kept);
        self.reversed.merge(&other.reversed);
    }

    /// Whether each file's times fall. One that shows too little goes with the others.
    fn falling_files(&self) -> Vec<bool> {
        let mut all = Trend::default();
        for &trend in &self.trends {
            all.merge(trend);
        }
        let falls = |trend: &Trend| trend.falls() || (trend.within_cases.rises == 0 && all.falls());
        self.trends.iter().map(falls).collect()
    }

    /// The order of the rows of each file. Fails if that is in doubt, and matters.
    pub fn decide(&self, timed: Timed<'_>, pieces: &[Vec<u32>]) -> Result<Vec<Rows>> {
        let is_flat = |trend: &Trend| trend.within_cases.rises + trend.within_cases.falls == 0;
        if self.trends.len() > 1
            && self.trends.iter().all(is_flat)
            && fit_together_reversed(timed, pieces)
        {
            return Ok(vec![Rows::NewestFirst; self.trends.len()]);
        }
        let falls = self.falling_files();
        let (kept, reversed) = (self.kept.bits(), self.reversed.bits());
        let are_ties_kept = kept + DECISIVE_BITS < DECISIVE_SHARE * reversed;
        let are_ties_known = are_ties_kept || reversed < DECISIVE_SHARE * kept;
        for (index, (piece, events)) in timed.log.pieces.iter().zip(pieces).enumerate() {
            let is_in_doubt = if falls[piece.file] {
                !are_ties_known
            } else {
                self.trends[piece.file].never_rises()
            };
            if is_in_doubt && depends_on_direction(timed, events) {
                return Err(timed.log.place(index as u32).error(message![
                    "this case has events with equal times, in a file that may list its newest events first; give ",
                    Setting::Rows.to(Rows::NewestFirst),
                    " if the lower of them came first, or else ",
                    Setting::Rows.to(Rows::OldestFirst),
                ]));
            }
        }
        let rows =
            |falls| if falls && !are_ties_kept { Rows::NewestFirst } else { Rows::OldestFirst };
        Ok(falls.into_iter().map(rows).collect())
    }
}

/// Sorts the `events` of a piece, which come in the order of a file with such `rows`.
pub(super) fn sort(timed: Timed<'_>, events: &mut [u32], rows: Rows) {
    if rows == Rows::NewestFirst {
        events.reverse();
    }
    timed.sort(events);
}

/// Whether the pieces of each id make far more regular strings if each is reversed. Nothing else shows
/// the direction of daily files whose times are whole days.
fn fit_together_reversed(timed: Timed<'_>, pieces: &[Vec<u32>]) -> bool {
    let mut by_id = FxHashMap::<u32, Vec<u32>>::default();
    for (piece, events) in timed.log.pieces.iter().zip(pieces) {
        if let Some(id) = piece.id {
            by_id.entry(id).or_default().extend(events);
        }
    }
    let [kept, reversed] = [Rows::OldestFirst, Rows::NewestFirst]
        .map(|rows| Bigrams::of(timed, by_id.values(), rows).bits());
    reversed + DECISIVE_BITS < DECISIVE_SHARE * kept
}

fn depends_on_direction(timed: Timed<'_>, events: &[u32]) -> bool {
    let [kept, reversed] = [Rows::OldestFirst, Rows::NewestFirst].map(|rows| {
        let mut events = events.to_vec();
        sort(timed, &mut events, rows);
        events.into_iter().map(move |event| timed.kind(event))
    });
    kept.ne(reversed)
}
