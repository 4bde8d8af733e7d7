//! Finds the rows of a file that are copies of others.
//!
//! Two events of a case with the same time and activity are *twins*. Real logs have some, above all
//! where times are whole days, so twins alone prove nothing. They are copies if every event has them,
//! or if cases go back in time to list them, as where overlapping exports were put end to end.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::direction::Steps;
use super::events::Timed;
use super::time::Scale;
use crate::error::message;
use crate::read::Repeats;
use crate::{Result, Setting};

/// It takes this many distinct events, all with twins, to show copies. A rule of thumb.
const MIN_TIMED_EVENTS: u64 = 3;
/// Without times, an activity that recurs anywhere in a case is a twin, so it takes more.
const MIN_UNTIMED_EVENTS: u64 = 20;
/// Up to this many events, comparing all pairs is faster than hashing.
const MAX_COMPARED: usize = 16;

/// What shows whether twins are copies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Twins {
    /// The greatest common divisor of how often each distinct event is listed.
    divisor: u64,
    /// The distinct events with times and without. Counting stops once the divisor is 1.
    timed_events: u64,
    untimed_events: u64,
    /// The pieces that are out of order, but only because of twins.
    replayed: u64,
    /// The pieces that are out of order even without their twins.
    disordered: u64,
}

/// Which rows are copies.
pub(super) enum Copies {
    None,
    /// Each event is listed this many times.
    Each(usize),
    /// Every twin that has a time.
    Twins,
    /// Those with a row of another time between them and their first twin. It holds their
    /// [`stretches`].
    Distant(Vec<u32>),
}

impl Twins {
    /// Adds the `events` of a piece whose times have this `scale`. Returns the steps between them, less
    /// those to twins if they go both ways, since time goes back where a second copy starts.
    pub fn add(&mut self, timed: Timed<'_>, events: &[u32], scale: Scale) -> Steps {
        if self.divisor != 1 {
            self.count_listings(timed, events, scale);
        }
        let steps = Steps::of(timed, events);
        if steps.is_monotone() {
            return steps;
        }
        let steps = Steps::of(timed, &distinct(timed, events));
        if steps.is_monotone() {
            self.replayed += 1;
        } else {
            self.disordered += 1;
        }
        steps
    }

    fn count_listings(&mut self, timed: Timed<'_>, events: &[u32], scale: Scale) {
        let mut identities: Vec<_> = events.iter().map(|&event| timed.identity(event)).collect();
        identities.sort_unstable();
        for listings in identities.chunk_by(|a, b| a == b) {
            self.divisor = gcd(self.divisor, listings.len() as u64);
            self.timed_events += u64::from(scale != Scale::Missing);
            self.untimed_events += u64::from(scale == Scale::Missing);
        }
    }

    /// Adds the evidence of another part of the same files.
    pub fn merge(&mut self, other: &Self) {
        self.divisor = gcd(self.divisor, other.divisor);
        self.timed_events += other.timed_events;
        self.untimed_events += other.untimed_events;
        self.replayed += other.replayed;
        self.disordered += other.disordered;
    }

    /// Which rows are copies, unless the user has `given` that they are not.
    pub fn decide(&self, timed: Timed<'_>, given: Option<Repeats>) -> Result<Copies> {
        let each = (self.divisor > 1).then_some(Copies::Each(self.divisor as usize));
        match (given, each) {
            (Some(Repeats::Keep), _) => Ok(Copies::None),
            (Some(Repeats::Drop), Some(each)) if self.timed_events == 0 => Ok(each),
            (Some(Repeats::Drop), _) => Ok(Copies::Twins),
            (None, Some(each)) if self.timed_events >= MIN_TIMED_EVENTS => Ok(each),
            (None, Some(_)) if self.untimed_events >= MIN_UNTIMED_EVENTS => {
                Err(timed.log.place(0).error(message![
                    format!("every case seems to list each event {} times; give ", self.divisor),
                    Setting::Repeats.to(Repeats::Drop),
                    " if rows were copied, or else ",
                    Setting::Repeats.to(Repeats::Keep),
                ]))
            }
            (None, _) if self.replayed > self.disordered => Ok(Copies::Distant(stretches(timed))),
            (None, _) => Ok(Copies::None),
        }
    }
}

impl Copies {
    /// Removes the copies from the sorted `events` of a piece whose times have this `scale`.
    pub fn remove(&self, timed: Timed<'_>, events: &mut Vec<u32>, scale: Scale) {
        match self {
            Self::Twins if scale != Scale::Missing => *events = distinct(timed, events),
            &Self::Each(times) => {
                let moments = events.chunk_by(|&a, &b| timed.time(a) == timed.time(b));
                *events = moments.flat_map(|tied| one_copy(timed, tied, times)).collect();
            }
            Self::Distant(stretches) if scale != Scale::Missing => {
                let mut first_stretches = FxHashMap::default();
                events.retain(|&event| {
                    let stretch = stretches[event as usize];
                    stretch == *first_stretches.entry(timed.identity(event)).or_insert(stretch)
                });
            }
            Self::None | Self::Twins | Self::Distant(_) => {}
        }
    }
}

/// For each event, the first row of the stretch of rows that have its time.
fn stretches(timed: Timed<'_>) -> Vec<u32> {
    let mut first = 0;
    let start_of = |event| {
        if timed.time(event) != timed.time(first) {
            first = event;
        }
        first
    };
    (0..timed.log.events.len() as u32).map(start_of).collect()
}

/// The `events` without the later twins.
fn distinct(timed: Timed<'_>, events: &[u32]) -> Vec<u32> {
    if events.len() <= MAX_COMPARED {
        let is_twin =
            |a: u32, b: u32| timed.kind(a) == timed.kind(b) && timed.time(a) == timed.time(b);
        let is_first = |&(at, &event): &(usize, &u32)| {
            !events[..at].iter().any(|&other| is_twin(event, other))
        };
        return events.iter().enumerate().filter(is_first).map(|(_, &event)| event).collect();
    }
    let mut seen = FxHashSet::with_capacity_and_hasher(events.len(), Default::default());
    events.iter().copied().filter(|&event| seen.insert(timed.identity(event))).collect()
}

/// One copy of `tied` events, of which each is listed so many `times`. The copies follow each other
/// whole, as in `a a b a a b`, or event by event, as in `a a a a b b`.
fn one_copy(timed: Timed<'_>, tied: &[u32], times: usize) -> Vec<u32> {
    let length = tied.len() / times;
    if tied.iter().zip(&tied[length..]).all(|(&a, &b)| timed.kind(a) == timed.kind(b)) {
        return tied[..length].to_vec();
    }
    let mut listings = FxHashMap::<u32, usize>::default();
    let is_first_copy = |&event: &u32| {
        let count = listings.entry(timed.kind(event)).or_default();
        *count += 1;
        *count % times == 1
    };
    tied.iter().copied().filter(is_first_copy).collect()
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
