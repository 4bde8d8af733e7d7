//! A compact distribution of durations: a histogram on a logarithmic scale.

use serde::{Deserialize, Serialize};

/// Each bin is about 9% wider than the one before.
const BINS_PER_DOUBLING: f64 = 8.0;

/// The bin of all durations below a microsecond.
const ZERO: i16 = i16::MIN;
const MICROSECOND: f64 = 1e-6;

/// The tail is extrapolated from so many of the longest durations, or half of them if that is fewer.
const TAIL_COUNT: f64 = 20.0;

/// In a tail, the mean excess of the logarithm is at least this, however regular the durations are.
const LEAST_TAIL_SCALE: f64 = 0.03;

/// Among so many durations, it is at most so many times what its median suggests, so that a few
/// outliers cannot stretch it. Among fewer, those are too large a share to be outliers.
const ROBUST_COUNT: f64 = 2_000.0;
const MAX_TAIL_STRETCH: f64 = 1.5;

/// How long something takes, in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Durations {
    /// Rising bins, each with its count.
    bins: Vec<(i16, u32)>,
    least: f64,
    most: f64,
    total: f64,
}

impl Durations {
    pub(crate) fn add(&mut self, seconds: f64) {
        let bin = if seconds < MICROSECOND {
            ZERO
        } else {
            (BINS_PER_DOUBLING * libm::log2(seconds)).floor() as i16
        };
        self.widen(seconds, seconds, seconds);
        self.add_to_bin(bin, 1);
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        if !other.bins.is_empty() {
            self.widen(other.least, other.most, other.total);
        }
        for &(bin, count) in &other.bins {
            self.add_to_bin(bin, count);
        }
    }

    /// All the `parts` together. `None` if there are none.
    pub(crate) fn pool<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut pool: Option<Self> = None;
        for part in parts {
            pool.get_or_insert_default().merge(part);
        }
        pool
    }

    fn widen(&mut self, least: f64, most: f64, total: f64) {
        self.least = if self.bins.is_empty() { least } else { self.least.min(least) };
        self.most = self.most.max(most);
        self.total += total;
    }

    fn add_to_bin(&mut self, bin: i16, count: u32) {
        match self.bins.binary_search_by_key(&bin, |&(own, _)| own) {
            Ok(at) => self.bins[at].1 = self.bins[at].1.saturating_add(count),
            Err(at) => self.bins.insert(at, (bin, count)),
        }
    }

    /// Whether what a model file gives can be durations.
    pub(crate) fn is_valid(&self) -> bool {
        self.bins.is_sorted_by(|a, b| a.0 < b.0)
            && self.bins.iter().all(|&(_, count)| count > 0)
            && [0.0, self.least, self.most].is_sorted()
            && self.total >= 0.0
    }

    /// How many there are.
    pub fn count(&self) -> f64 {
        self.bins.iter().map(|&(_, count)| f64::from(count)).sum()
    }

    /// Their sum.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.total / self.count()
    }

    /// The longest.
    pub fn most(&self) -> f64 {
        self.most
    }

    /// The duration that this `share` of them do not exceed, to within a few percent.
    pub fn quantile(&self, share: f64) -> f64 {
        let mut wanted = share * self.count();
        for &(bin, count) in &self.bins {
            let count = f64::from(count);
            if wanted <= count {
                return point_in(bin, wanted / count).clamp(self.least, self.most);
            }
            wanted -= count;
        }
        self.most
    }

    /// Their median.
    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The upper ends of its bins.
    pub(crate) fn edges(&self) -> impl Iterator<Item = f64> {
        self.bins.iter().map(|&(bin, _)| point_in(bin, 1.0))
    }

    /// How many are in bins that reach above `seconds`.
    pub(crate) fn count_above(&self, seconds: f64) -> f64 {
        let below = self.bins.partition_point(|&(bin, _)| point_in(bin, 1.0) <= seconds);
        self.bins[below..].iter().map(|&(_, count)| f64::from(count)).sum()
    }

    /// The duration that a new one exceeds with this `chance`, on a clock that ticks every `tick`.
    ///
    /// Beyond what has been seen, the tail is taken to follow a power law, with Hill's estimate of its
    /// exponent. That is cautious for log-normal durations. The doubt in the estimate is allowed for.
    pub(crate) fn limit(&self, chance: f64, tick: f64) -> f64 {
        let count = self.count();
        let tail_count = TAIL_COUNT.min((count / 2.0).ceil());
        if chance * count >= tail_count {
            return self.quantile(1.0 - chance) + tick;
        }
        let from_top = |rank: f64| self.quantile(1.0 - rank / count) + tick;
        let anchor = from_top(tail_count);
        let excess = |rank: f64| libm::log(from_top(rank) / anchor);
        let excesses: Vec<f64> =
            (0..tail_count as u32).map(|rank| excess(f64::from(rank) + 0.5)).collect();
        // Where most steps take no time at all, only the others show how long one may take.
        let longer_count = excesses.iter().filter(|&&excess| excess > 0.0).count().max(1);
        let mut scale = excesses.iter().sum::<f64>() / longer_count as f64;
        if count >= ROBUST_COUNT {
            scale = scale.min(MAX_TAIL_STRETCH * excess(tail_count / 2.0) / std::f64::consts::LN_2);
        }
        let scale = scale.max(LEAST_TAIL_SCALE);
        let rarity = tail_count / ((count + 1.0) * chance);
        anchor * libm::exp(tail_count * scale * (libm::pow(rarity, 1.0 / tail_count) - 1.0))
    }
}

/// The duration that lies this `share` of the way through a `bin`.
fn point_in(bin: i16, share: f64) -> f64 {
    if bin == ZERO { 0.0 } else { libm::exp2((f64::from(bin) + share) / BINS_PER_DOUBLING) }
}

/// The seconds from one time to the next, without the error that large times have as floats.
#[inline]
pub(crate) fn between(earlier: f64, later: f64) -> f64 {
    ((later - earlier).max(0.0) / MICROSECOND).round() / (1.0 / MICROSECOND)
}

/// The coarsest usual tick of a clock that could have given these `durations`.
pub(crate) fn tick_of(durations: impl Iterator<Item = f64> + Clone) -> f64 {
    const TICKS: [f64; 4] = [86_400.0, 60.0, 1.0, 1e-3];
    let is_whole = |tick: f64, seconds: f64| {
        (seconds - tick * (seconds / tick).round()).abs() < MICROSECOND / 2.0
    };
    let divides_all = |&tick: &f64| durations.clone().all(|seconds| is_whole(tick, seconds));
    TICKS.into_iter().find(divides_all).unwrap_or(MICROSECOND)
}
