//! What has changed between two logs, or two probabilistic models.
//!
//! `order` tests how often each symbol follows each short context, and `time` how long each step takes.
//! Both use the G-test, which gives their changes one scale. The events of a case are not independent,
//! so G is divided by a design effect (Rao and Scott, 1981). The level of each family of tests is shared
//! among them, so that two samples of one process differ by chance less than once in fifty.

mod behaviour;
mod order;
mod time;

use std::cmp::Reverse;

pub use self::behaviour::Behaviour;
use self::behaviour::Case;
pub(crate) use self::behaviour::Source;
use crate::{Model, Result};

/// How something has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Trend {
    /// It has never happened before.
    New,
    /// It no longer happens.
    Gone,
    /// It happens more often.
    Likelier,
    /// It happens less often.
    Rarer,
    /// It takes longer to come.
    Slower,
    /// It comes sooner.
    Faster,
}

/// One change in what follows some symbols.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// How it has changed.
    pub trend: Trend,
    /// What follows. `None` is the end of the case.
    pub symbol: Option<String>,
    /// The last few symbols that lead there. If there are none, it is anywhere or at the start.
    pub after: Vec<String>,
    /// Whether those are the first symbols of the case.
    pub from_start: bool,
    /// Its probability there or, if it is slower or faster, its seconds, on each side.
    pub values: [f64; 2],
    /// The quantile that those seconds are. It is far from the median if only a few cases have changed.
    pub quantile: Option<f64>,
    /// The evidence for it, in bits.
    pub weight: f64,
    /// The id or the line of a case that shows it: of the first side if it is gone or rarer. One that was
    /// drawn from a model has none.
    pub example_id: Option<String>,
    /// The symbols of that case.
    pub example: Vec<String>,
}

impl Behaviour {
    /// How `later` differs from it, the weightiest change first.
    ///
    /// ```
    /// use gramina::apply::{Behaviour, Trend};
    /// use gramina::read::{Input, ReadOptions};
    ///
    /// let log = |options, text: String| Input::new(options).reader("log", std::io::Cursor::new(text));
    /// let options = ReadOptions::default();
    /// let (old, _) = Behaviour::of_log(log(&options, "open read close\n".repeat(200)), None)?;
    /// let options = old.like(options.clone());
    /// let text = "open read close\n".repeat(180) + &"open retry read close\n".repeat(20);
    /// let (new, _) = Behaviour::of_log(log(&options, text), Some(&old))?;
    ///
    /// let change = &old.diff(&new)[0];
    /// assert_eq!((change.trend, change.symbol.as_deref()), (Trend::New, Some("retry")));
    /// assert_eq!(change.after, ["open"]);
    /// # Ok::<(), gramina::Error>(())
    /// ```
    pub fn diff(&self, later: &Self) -> Vec<Change> {
        let mut changes = order::changes([self, later]);
        changes.extend(time::changes([self, later]));
        changes.extend(self.new_lines_of(later));
        // A rise and the fall that makes room for it may have the same evidence.
        let rank = |change: &Change| {
            (
                Reverse((change.weight as f32).to_bits()),
                change.trend,
                change.symbol.clone(),
                change.after.clone(),
            )
        };
        changes.sort_by_cached_key(rank);
        changes
    }

    /// The two sides of a diff, each of which is one of the `models` or else a log. `read` gives the
    /// log of a side, and is told the other side if that is known, so as to read alike.
    pub fn sides(
        models: [Option<&Model>; 2],
        mut read: impl FnMut(usize, Option<&Self>) -> Result<Self>,
    ) -> Result<[Self; 2]> {
        let later = models[1].map(|model| Self::of_model(model, models[0])).transpose()?;
        let earlier = models[0]
            .map_or_else(|| read(0, later.as_ref()), |model| Self::of_model(model, models[1]))?;
        let later = later.map_or_else(|| read(1, Some(&earlier)), Ok)?;
        Ok([earlier, later])
    }

    /// The new templates whose lines have no id, and so are in no case.
    fn new_lines_of<'a>(&self, later: &'a Self) -> impl Iterator<Item = Change> + use<'a> {
        // The chance that any of them is reported by luck. The other kinds of change add their own.
        const LEVEL: f64 = 0.002;
        let [old_count, new_count] =
            [self, later].map(|side| side.cases.iter().map(|case| case.weight).sum::<f64>());
        let changes = later.new_lines.iter().map(move |lines| {
            let count = lines.count as f64;
            Change {
                trend: Trend::New,
                symbol: Some(lines.template.clone()),
                after: Vec::new(),
                from_start: false,
                values: [0.0, count / (new_count + count)],
                quantile: None,
                weight: evidence([0.0, count], [old_count, new_count + count]),
                example_id: Some(format!("line {}", lines.first_line)),
                example: vec![lines.template.clone()],
            }
        });
        changes.filter(|change| is_significant(change.weight, later.new_lines.len(), LEVEL))
    }

    fn example(&self, case: &Case) -> (Option<String>, Vec<String>) {
        (case.id.clone(), self.alphabet.names_of(&case.string))
    }
}

/// The evidence in bits that two sides have different shares of `hits` in their `totals`.
fn evidence(hits: [f64; 2], totals: [f64; 2]) -> f64 {
    let share = (hits[0] + hits[1]) / (totals[0] + totals[1]);
    let term = |seen: f64, expected: f64| {
        if seen > 0.0 { seen * libm::log2(seen / expected) } else { 0.0 }
    };
    let side = |at: usize| {
        term(hits[at], share * totals[at]) + term(totals[at] - hits[at], (1.0 - share) * totals[at])
    };
    (side(0) + side(1)).max(0.0)
}

/// Whether chance gives so many `bits` in any of so many `tests` less often than the `level`.
fn is_significant(bits: f64, tests: usize, level: f64) -> bool {
    // G is twice the evidence in nats, and has a χ² distribution with one degree of freedom.
    libm::erfc((bits * std::f64::consts::LN_2).sqrt()) * (tests as f64) < level
}
