//! The signals of which an anomaly score is made, and how they add up.
//!
//! No one signal serves all data. One wrong event shows in the highest surprise, but long normal
//! strings have surprising events too. An intruder's trace may be a little unlikely throughout. And
//! where each step is plausible, only the counts of the symbols show that one is missing.

use serde::{Deserialize, Serialize};

use super::presence::Rarity;
use crate::Symbol;
use crate::model::Distribution;
use crate::model::capability::Likelihood;

/// The bits of an impossible event, and the least score of a string that has one. No smoothed event
/// comes near it.
pub(super) const IMPOSSIBLE: f64 = 1000.0;

/// How surprising the events of a string are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surprise {
    /// The index of the least probable event: the string's length if it is the end.
    pub position: usize,
    /// The most bits of any event, after allowing for the rarity of its symbol.
    pub highest: f64,
    /// The bits of the mean event.
    pub mean: f64,
}

impl Surprise {
    /// `allowance` gives a factor for the probability of each symbol.
    #[inline]
    pub fn of(
        distribution: &dyn Distribution,
        string: &[Symbol],
        allowance: impl Fn(Symbol) -> f64,
    ) -> Self {
        let mut run = distribution.start();
        let mut likelihood = Likelihood::ONE;
        let mut least = f64::MAX;
        let mut least_allowed = 1.0f64;
        let mut position = 0;
        for at in 0..=string.len() {
            let (probability, factor) = match string.get(at) {
                Some(&symbol) => (distribution.step(&mut run, symbol), allowance(symbol)),
                None => (distribution.end(&run), 1.0),
            };
            likelihood.multiply(probability);
            least_allowed = least_allowed.min(probability * factor);
            if probability < least {
                least = probability;
                position = at;
            }
        }
        let highest = bits_of(least_allowed);
        let total = 0.0 - likelihood.log2_with(1.0);
        Self { position, highest, mean: (total / (string.len() + 1) as f64).min(IMPOSSIBLE) }
    }

    pub fn is_impossible(self) -> bool {
        self.highest >= IMPOSSIBLE
    }
}

pub(super) fn bits_of(probability: f64) -> f64 {
    // Subtracting from zero, unlike negating, never gives -0.
    (0.0 - probability.log2()).min(IMPOSSIBLE)
}

/// All that is measured of one string.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signals {
    pub surprise: Surprise,
    /// How far its counts of each symbol are from those of normal strings.
    pub distance: f64,
    pub rarity: Rarity,
    /// How many bits more the model needs for it than the frequencies of its symbols do.
    pub disorder: f64,
}

/// Why a string has its score: the signal that is past a gap, or else the one that adds most above
/// its usual value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    /// One event is very unlikely where it stands.
    UnlikelyEvent,
    /// Its events are unlikely on the whole.
    UnlikelyThroughout,
    /// It has more or fewer of some symbols than normal strings have.
    UnusualCounts,
    /// It has a symbol that hardly any normal string has.
    RareSymbol,
    /// It lacks a symbol that nearly every normal string has.
    MissingSymbol,
    /// It has a line of a raw log that fits no template.
    NewLine,
    /// One of its steps has taken too long.
    SlowStep,
    /// It has fallen silent where cases go on.
    Stalled,
}

/// How one signal enters the score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Term {
    pub weight: f64,
    /// The signal adds nothing up to here.
    pub floor: f64,
    /// Its median in normal strings.
    pub usual: f64,
    /// The training strings beyond this were set aside as anomalies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
}

impl Term {
    fn of(self, signal: f64) -> f64 {
        self.weight * (signal - self.floor).max(0.0)
    }

    /// How much more `signal` adds than it does in a usual string.
    fn excess(self, signal: f64) -> f64 {
        self.of(signal) - self.of(self.usual)
    }

    fn is_past_limit(self, signal: f64) -> bool {
        self.limit.is_some_and(|limit| signal > limit)
    }
}

/// The term of each signal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Terms {
    pub highest: Term,
    pub mean: Term,
    pub distance: Term,
    pub rarity: Term,
    /// The training strings with more disorder were set aside. It adds nothing else to a score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_disorder: Option<f64>,
    /// Added to the score of a string that is past a limit, to put it above all that are not.
    pub penalty: f64,
}

/// The score is the highest surprise alone, in bits.
impl Default for Terms {
    fn default() -> Self {
        let none = Term::default();
        let highest = Term { weight: 1.0, ..none };
        Self { highest, mean: none, distance: none, rarity: none, max_disorder: None, penalty: 0.0 }
    }
}

impl Terms {
    /// Whether no score can be negative or overflow. The bound is far above any that is learned.
    pub fn are_bounded(&self) -> bool {
        let terms = [self.highest, self.mean, self.distance, self.rarity];
        let numbers = terms.into_iter().flat_map(|term| [term.weight, term.floor]);
        numbers.chain([self.penalty]).all(|number| (0.0..1e30).contains(&number))
    }

    pub fn score(&self, signals: &Signals) -> f64 {
        let mut score = self.highest.of(signals.surprise.highest)
            + self.mean.of(signals.surprise.mean)
            + self.distance.of(signals.distance)
            + self.rarity.of(signals.rarity.bits);
        if self.is_past_limit(signals) {
            score += self.penalty;
        }
        if signals.surprise.is_impossible() { score.max(IMPOSSIBLE) } else { score }
    }

    pub fn is_past_limit(&self, signals: &Signals) -> bool {
        self.highest.is_past_limit(signals.surprise.highest)
            || self.is_past_rarity_limit(signals)
            || self.max_disorder.is_some_and(|limit| signals.disorder > limit)
    }

    pub fn is_past_rarity_limit(&self, signals: &Signals) -> bool {
        self.rarity.is_past_limit(signals.rarity.bits)
    }

    /// The reason for the score of a string of so many `events`.
    pub fn reason(&self, signals: &Signals, events: usize) -> Reason {
        let Signals { surprise, distance, rarity, .. } = *signals;
        let of_rarity = if rarity.is_missing { Reason::MissingSymbol } else { Reason::RareSymbol };
        if self.is_past_rarity_limit(signals) {
            return of_rarity;
        }
        if surprise.is_impossible() || self.highest.is_past_limit(surprise.highest) {
            return Reason::UnlikelyEvent;
        }
        // One fault raises the mean too, by its own event and the next. That is not its reason.
        let mean_of_rest = surprise.mean - 2.0 * surprise.highest / events as f64;
        let excesses = [
            (Reason::UnlikelyThroughout, self.mean.excess(mean_of_rest)),
            (Reason::UnusualCounts, self.distance.excess(distance)),
            (of_rarity, self.rarity.excess(rarity.bits)),
        ];
        let mut best = (Reason::UnlikelyEvent, self.highest.excess(surprise.highest).max(0.0));
        for (reason, excess) in excesses {
            if excess > best.1 {
                best = (reason, excess);
            }
        }
        best.0
    }
}
