//! The anomaly score, and the calibration that a model stores for it.
//!
//! The score is a weighted sum of `signals`: two from the automaton, one from `profiles` and one from
//! `presence`. `fit` sets the weights, and `limits` sets aside the training strings that lie beyond a
//! `gap`, or that show much `disorder`.
//!
//! A score means nothing alone. So learning scores strings that the model has not seen, and the model
//! keeps those scores: any rate of false alarms then gives a `threshold`.

mod disorder;
mod fit;
mod gap;
mod limits;
mod prefix;
mod presence;
mod profiles;
mod signals;
mod threshold;

use serde::{Deserialize, Serialize};

use self::disorder::Unigram;
pub(crate) use self::limits::Suspicion;
pub(crate) use self::prefix::Prefix;
use self::presence::Presence;
use self::profiles::Profiles;
pub use self::signals::Reason;
pub(crate) use self::signals::Signals;
pub(crate) use self::signals::Surprise;
use self::signals::Terms;
use self::threshold::Caution;
pub(crate) use self::threshold::{DEFAULT_FALSE_ALARMS, Threshold, check_false_alarms};
use super::Distribution;
use crate::{Sample, Symbol};

/// Stored scores are rounded up to one part in this many, which keeps their list short.
const STEPS_PER_UNIT: f64 = 20.0;

/// Added before rounding up, so that a stored score is strictly above the scores that it stands for.
const ROUNDING_MARGIN: f64 = 0.01;

/// A string is common if it occurs this often, and is this share of the sample. So at most a thousand
/// are.
const MIN_COMMON_COUNT: u32 = 3;
const MIN_COMMON_SHARE: f64 = 0.001;

fn round_up(score: f64) -> f64 {
    (score * STEPS_PER_UNIT + ROUNDING_MARGIN).ceil() / STEPS_PER_UNIT
}

/// How a model scores strings, and the scores of training strings that it had not seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// Falling scores, each with the number of strings that round up to it.
    scores: Vec<(f64, u64)>,
    /// How many of those strings were set aside as anomalies. They have the highest scores.
    set_aside: u64,
    /// Falling scores of the common training strings under the model itself, each with its share of
    /// the sample. Those set aside are left out.
    #[serde(default)]
    common: Vec<(f64, f64)>,
    caution: Caution,
    terms: Terms,
    profiles: Profiles,
    presence: Presence,
    /// Only a limit on disorder needs it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unigram: Option<Unigram>,
}

/// Whether a string is one of those that the profiles and the presence of symbols were counted on.
/// If so, it is left out of those counts, or it would vouch for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Sample,
    New,
}

impl Calibration {
    /// From the highest surprise alone, of each of some normal strings.
    pub(crate) fn from_surprises(bits: impl Iterator<Item = f64>) -> Self {
        let mut calibration = Self::default();
        calibration.keep_scores(bits.map(|bits| (bits, 1)).collect());
        calibration
    }

    /// Notes how the finished model scores the common strings of its sample. The held-out scores
    /// come from stand-ins for it, and the slightest difference could flag every case of a variant.
    pub(crate) fn note_common_strings(&mut self, distribution: &dyn Distribution, sample: &Sample) {
        let strings = sample.strings() as f64;
        let mut common = Vec::new();
        for example in sample.examples() {
            let share = f64::from(example.count) / strings;
            if example.count >= MIN_COMMON_COUNT && share >= MIN_COMMON_SHARE {
                let signals = self.signals(distribution, example.string, Origin::New);
                if !self.sets_aside(&signals) {
                    common.push((round_up(self.score(&signals)), share));
                }
            }
        }
        common.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        self.common = common;
    }

    /// Whether it could be that of a model with so many `symbols`.
    pub(crate) fn fits(&self, symbols: usize) -> bool {
        !self.scores.is_empty()
            && self.scores.is_sorted_by(|(a, _), (b, _)| a >= b)
            && self.set_aside as f64 <= self.strings()
            && self.presence.fits(symbols)
            && self.terms.are_bounded()
    }

    /// The share of the held-out training strings that were set aside as anomalies.
    pub fn share_set_aside(&self) -> f64 {
        self.set_aside as f64 / self.strings().max(1.0)
    }

    pub(crate) fn signals(
        &self,
        distribution: &dyn Distribution,
        string: &[Symbol],
        origin: Origin,
    ) -> Signals {
        let own = origin == Origin::Sample;
        let surprise = Surprise::of(distribution, string, |symbol| self.presence.allowance(symbol));
        let disorder = |unigram: &Unigram| unigram.disorder(string, surprise.mean);
        Signals {
            surprise,
            disorder: self.unigram.as_ref().map_or(0.0, disorder),
            distance: self.profiles.distance(string, own.into()),
            rarity: self.presence.rarity(string, own.into()),
        }
    }

    pub(crate) fn score(&self, signals: &Signals) -> f64 {
        self.terms.score(signals)
    }

    pub(crate) fn reason(&self, signals: &Signals, events: usize) -> Reason {
        self.terms.reason(signals, events)
    }

    /// Whether a string is like those that were set aside.
    pub(crate) fn sets_aside(&self, signals: &Signals) -> bool {
        self.terms.is_past_limit(signals)
    }

    /// Whether a string is set aside for having `symbol`.
    pub(crate) fn sets_aside_symbol(&self, symbol: Symbol) -> bool {
        self.terms.rarity.limit.is_some_and(|limit| self.presence.rarity_of(symbol).bits > limit)
    }

    fn strings(&self) -> f64 {
        self.scores.iter().map(|&(_, strings)| strings as f64).sum()
    }

    /// Stores scores, each with its number of strings.
    fn keep_scores(&mut self, mut scores: Vec<(f64, u64)>) {
        for (score, _) in &mut scores {
            *score = round_up(*score);
        }
        scores.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let pool =
            |equal: &[(f64, u64)]| (equal[0].0, equal.iter().map(|&(_, strings)| strings).sum());
        self.scores = scores.chunk_by(|(a, _), (b, _)| a == b).map(pool).collect();
    }
}
