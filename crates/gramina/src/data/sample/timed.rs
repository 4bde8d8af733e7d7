//! The times of a sample's cases, and which cases the ends of their log have cut off.
//!
//! A case that stops just before its log does may have ended, or may be waiting for its next event. If
//! c cases have gone on from the same last events, a share s of them after a longer wait, and e have
//! ended there, then the odds that it is waiting are c s to e. EM finds e. The start of a log is the
//! same, with the cases read backwards. The constants are rules of thumb.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Row, Sample};
use crate::Symbol;
use crate::data::durations::{Durations, tick_of};
use crate::data::reservoir::{Times, margins};

/// A case is cut off if that is at least this probable.
const SURE: f64 = 0.9;

/// A round is one pass over the cases, so a fixed number is cheap and needs no test of convergence.
const EM_ROUNDS: usize = 30;

/// Two events are a context only if so many cases have them. Otherwise one event is.
const MIN_CASES: f64 = 10.0;

/// No case waits longer than all but this share of the others would.
const LEAST_CHANCE: f64 = 1e-4;

/// A case whose times are kept.
#[derive(Clone, Debug)]
pub(super) struct StoredTimes {
    /// The distinct row that has its string, with its own count.
    pub row: Row,
    /// How many strings had been added before it.
    pub index: usize,
    pub times: Times,
    pub is_sampled: bool,
}

/// A case of a random sample of those that have times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimedCase<'a> {
    pub string: &'a [Symbol],
    pub times: &'a Times,
    /// How many strings had been added to the sample before it.
    pub index: usize,
    /// Whether it is cut off at its start, and at its end.
    pub is_cut: [bool; 2],
}

/// One end of a log. It is an index into [`margins`].
#[derive(Clone, Copy, PartialEq)]
enum End {
    Start,
    Finish,
}

/// The event of a case that is nearest to one end, and perhaps the next.
type Context = (Symbol, Option<Symbol>);

/// What follows one context, on the way to one end.
#[derive(Default)]
struct Sequel {
    waits: Durations,
    longest_wait: f64,
    /// For each case that stops there, how many of the `waits` are as long as its margin.
    longer_waits: Vec<f64>,
    /// How many of those have really ended.
    ended: f64,
}

impl Sequel {
    fn is_common(&self) -> bool {
        self.waits.count() + self.longer_waits.len() as f64 >= MIN_CASES
    }

    fn waits_as_long_as(&self, margin: f64) -> f64 {
        if margin < self.longest_wait { self.waits.count_above(margin).max(1.0) } else { 0.0 }
    }

    /// Where hardly any case really ends, a margin within any normal wait is enough.
    fn is_cut(&self, margin: f64) -> bool {
        let longer_waits = self.waits_as_long_as(margin);
        let is_no_end = self.ended < (1.0 - SURE) * self.waits.count()
            && 2.0 * self.ended < self.longer_waits.len() as f64;
        self.chance_of_cut(longer_waits) >= SURE || (is_no_end && longer_waits > 0.0)
    }

    fn chance_of_cut(&self, longer_waits: f64) -> f64 {
        if longer_waits == 0.0 { 0.0 } else { longer_waits / (longer_waits + self.ended) }
    }
}

impl Sample {
    /// The sample without the cases that were under way when their log started or ended.
    pub fn without_cut_off(&self) -> Self {
        let mut cut = FxHashMap::<(u32, u32), u32>::default();
        for (case, _) in
            self.judged_times().into_iter().filter(|(_, is_cut)| is_cut.contains(&true))
        {
            *cut.entry((case.row.start, case.row.end)).or_default() += case.row.count;
        }
        let less = |row: &Row| Row {
            count: row.count.saturating_sub(cut.get(&(row.start, row.end)).copied().unwrap_or(0)),
            ..*row
        };
        let rows: Vec<Row> = self.rows.iter().map(less).filter(|row| row.count > 0).collect();
        if rows.is_empty() { self.clone() } else { self.with_rows(rows) }
    }

    /// A random sample of its cases that have times. If it `has_copies`, those are left out.
    pub(crate) fn timed_cases(&self, has_copies: bool) -> Vec<TimedCase<'_>> {
        let sampled = self.judged_times().into_iter().filter(|(case, _)| case.is_sampled);
        let mut cases: Vec<_> = sampled
            .map(|(case, is_cut)| TimedCase {
                string: self.string_of(case),
                times: &case.times,
                index: case.index,
                is_cut,
            })
            .collect();
        if has_copies {
            cases.dedup_by(|a, b| a.string == b.string && a.times == b.times);
        }
        cases
    }

    fn string_of(&self, case: &StoredTimes) -> &[Symbol] {
        case.row.string(&self.shared.symbols)
    }

    /// The stored cases that this part of a sample has, with whether each is cut off at each end.
    fn judged_times(&self) -> Vec<(&StoredTimes, [bool; 2])> {
        if self.shared.times.is_empty() {
            return Vec::new();
        }
        let own: FxHashSet<(u32, u32)> = self.rows.iter().map(|row| (row.start, row.end)).collect();
        let cases: Vec<&StoredTimes> = self
            .shared
            .times
            .iter()
            .filter(|case| own.contains(&(case.row.start, case.row.end)))
            .collect();
        if !come_and_go(&cases) {
            return cases.into_iter().map(|case| (case, [false; 2])).collect();
        }
        let sampled = cases.iter().filter(|case| case.is_sampled);
        let tick = tick_of(sampled.flat_map(|case| case.times.durations()));
        let judge = |end| self.are_cut(&cases, end, tick);
        let (starts, finishes) = rayon::join(|| judge(End::Start), || judge(End::Finish));
        cases.into_iter().zip(starts.into_iter().zip(finishes).map(<[bool; 2]>::from)).collect()
    }

    /// Whether each of the `cases` is cut off at one `end`. Their clock has this `tick`.
    fn are_cut(&self, cases: &[&StoredTimes], end: End, tick: f64) -> Vec<bool> {
        let sampled = || cases.iter().filter(|case| case.is_sampled);
        let mut sequels = FxHashMap::<Context, Sequel>::default();
        for case in sampled() {
            let string = self.string_of(case);
            for (at, seconds) in case.times.durations().enumerate() {
                let part = if end == End::Finish { &string[..=at] } else { &string[at + 1..] };
                for context in contexts(part, end) {
                    sequels.entry(context).or_default().waits.add(seconds);
                }
            }
        }
        for sequel in sequels.values_mut() {
            sequel.longest_wait = sequel.waits.limit(LEAST_CHANCE, tick);
        }
        let margin = |case: &StoredTimes| {
            margins(&case.times.events, case.times.log_span)
                .map_or(f64::INFINITY, |both| both[end as usize])
        };
        for case in sampled() {
            for context in contexts(self.string_of(case), end) {
                let sequel = sequels.entry(context).or_default();
                sequel.longer_waits.push(sequel.waits_as_long_as(margin(case)));
                sequel.ended += 1.0;
            }
        }
        for sequel in sequels.values_mut() {
            for _ in 0..EM_ROUNDS {
                sequel.ended = sequel
                    .longer_waits
                    .iter()
                    .map(|&longer| 1.0 - sequel.chance_of_cut(longer))
                    .sum();
            }
        }
        let is_cut = |case: &&StoredTimes| {
            let [long, short] =
                contexts(self.string_of(case), end).map(|context| sequels.get(&context));
            long.filter(|sequel| sequel.is_common())
                .or(short)
                .is_some_and(|sequel| sequel.is_cut(margin(case)))
        };
        cases.iter().map(is_cut).collect()
    }
}

/// The long context of `string` at one `end`, and the short one.
fn contexts(string: &[Symbol], end: End) -> [Context; 2] {
    let (nearest, next) = match end {
        End::Start => (string[0], string.get(1)),
        End::Finish => (string[string.len() - 1], string.iter().nth_back(1)),
    };
    [(nearest, Some(next.copied().unwrap_or(Symbol::MAX))), (nearest, None)]
}

/// Whether cases start over a longer time than one takes. If all start together, as runs of a test
/// may, the end of the log says nothing about any of them.
fn come_and_go(cases: &[&StoredTimes]) -> bool {
    let starts = || cases.iter().map(|case| case.times.events[0]);
    let spread = starts().fold(f64::MIN, f64::max) - starts().fold(f64::MAX, f64::min);
    let sampled = || cases.iter().filter(|case| case.is_sampled);
    2 * sampled().filter(|case| case.times.durations().sum::<f64>() < spread).count()
        > sampled().count()
}
