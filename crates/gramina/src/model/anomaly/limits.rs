//! Decides which training strings to set aside as anomalies: those beyond a `gap` in their rarity or
//! their surprise, and those with much `disorder`. The constants are rules of thumb.

use rustc_hash::FxHashSet;

use super::fit::Measured;
use super::gap::find_gap;
use super::presence::Presence;
use super::signals::{Signals, Terms};
use super::{Caution, DEFAULT_FALSE_ALARMS};
use crate::Sample;

/// A busy state is taken to have one event in this many. Its rarest event sets the cap on surprise.
const EVENTS_PER_BUSY_STATE: u64 = 16;

/// Strings that stand apart are set aside whatever they show, if they are at most this share.
const NEGLIGIBLE_SHARE: f64 = 0.005;

/// A string is disordered if it takes over so many bits more with the model than without.
const CLEAR_DISORDER: f64 = 4.0;
/// Disorder tells nothing unless the model saves so many bits on the usual string.
const MIN_USUAL_ORDER: f64 = 10.0;
/// Strings with less order than that may outnumber those with hardly any by this factor.
const MAX_STRAY_FACTOR: f64 = 1.25;
/// Of scrambled strings, at least this share is clearly disordered.
const MIN_CLEAR_SHARE: f64 = 0.2;

/// How readily training strings are taken for anomalies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Suspicion {
    /// The most of the sample that may be set aside.
    max_share: f64,
    /// The most that any one fault may occur.
    max_fault_share: f64,
    /// The fewest different faults that those strings must show, unless they are a negligible share.
    min_faults: usize,
    pub(super) caution: Caution,
}

impl Suspicion {
    /// For a sample that is meant to be normal. One or two rare variants may well be, while
    /// anomalies go wrong in many ways.
    pub const OF_TRAINING: Self =
        Self { max_share: 0.05, max_fault_share: 0.02, min_faults: 3, caution: Caution::HELD_OUT };
    /// For a user who asks for the odd strings.
    pub const OF_OUTLIERS: Self =
        Self { max_share: 0.1, max_fault_share: 0.1, min_faults: 1, caution: Caution::NONE };
}

/// Terms of which only the limits are set, and those only if the strings past them are suspect.
pub(super) fn find_limits(
    sample: &Sample,
    presence: &Presence,
    held_out: &[Measured<'_>],
    suspicion: Suspicion,
) -> Terms {
    let mut limits = find_gaps(sample, presence, held_out, suspicion);
    if !are_suspect(held_out, &limits, suspicion) {
        limits = Terms::default();
    }
    limits.max_disorder = find_max_disorder(held_out, &limits, suspicion);
    limits
}

fn find_gaps(
    sample: &Sample,
    presence: &Presence,
    held_out: &[Measured<'_>],
    suspicion: Suspicion,
) -> Terms {
    let least = -suspicion.max_fault_share.log2();
    // What is never seen counts as seen once, since its own surprise is only a matter of smoothing.
    let cap = |chances: u64| (chances as f64).log2();
    let max_rarity = cap(sample.strings());
    let mut limits = Terms::default();
    let rarities =
        held_out.iter().map(|each| (each.signals.rarity.bits.min(max_rarity), each.count));
    limits.rarity.limit = find_gap(rarities, least, suspicion.max_share);

    let busy_visits = sample.strings().max(sample.events() / EVENTS_PER_BUSY_STATE);
    let capped_surprise = |Measured { string, signals, count }: &Measured<'_>| {
        let symbol = string.get(signals.surprise.position);
        let allowance = symbol.map_or(1.0, |&symbol| presence.allowance(symbol));
        (signals.surprise.highest.min(cap(busy_visits) - allowance.log2()), *count)
    };
    // The strings past the first limit could have any surprise, and so could fill the second gap.
    let rest = held_out.iter().filter(|each| !limits.is_past_rarity_limit(&each.signals));
    limits.highest.limit = find_gap(rest.map(capped_surprise), least, suspicion.max_share);
    limits
}

/// Whether the strings past the `limits` are few, and show enough different faults.
fn are_suspect(held_out: &[Measured<'_>], limits: &Terms, suspicion: Suspicion) -> bool {
    // A fault is a symbol that is rare or missing, or else an unlikely event with the one before it.
    let mut faults = FxHashSet::default();
    for Measured { string, signals, .. } in held_out {
        if limits.is_past_rarity_limit(signals) {
            faults.insert(vec![signals.rarity.symbol]);
        } else if limits.is_past_limit(signals) {
            let position = signals.surprise.position;
            faults.insert(
                string[position.saturating_sub(1)..string.len().min(position + 1)].to_vec(),
            );
        }
    }
    let past = share(held_out, |signals| limits.is_past_limit(signals));
    past <= suspicion.max_share
        && (faults.len() >= suspicion.min_faults || past <= NEGLIGIBLE_SHARE)
}

/// A limit on disorder, if enough strings within the other `limits` are disordered to spoil the
/// threshold, and the usual string has enough order to tell.
fn find_max_disorder(
    held_out: &[Measured<'_>],
    limits: &Terms,
    suspicion: Suspicion,
) -> Option<f64> {
    let share_above = |bits: f64| share(held_out, |signals| signals.disorder > bits);
    // Many scrambled strings teach the model to expect their like, and then have a disorder near 0.
    // So do short normal strings, but those come without a tail of clearly disordered ones.
    let unordered = share_above(-CLEAR_DISORDER);
    let stand_apart = share_above(-MIN_USUAL_ORDER) <= MAX_STRAY_FACTOR * unordered
        && share_above(CLEAR_DISORDER) >= MIN_CLEAR_SHARE * unordered;
    let limit = if stand_apart { -CLEAR_DISORDER } else { CLEAR_DISORDER };

    let is_disordered =
        |signals: &Signals| signals.disorder > limit && !limits.is_past_limit(signals);
    let distinct = held_out.iter().filter(|each| is_disordered(&each.signals)).count();
    let disordered = share(held_out, is_disordered);
    let past = share(held_out, |signals| limits.is_past_limit(signals));
    let are_suspect = share_above(-MIN_USUAL_ORDER) < 0.5
        && distinct >= suspicion.min_faults
        && disordered > DEFAULT_FALSE_ALARMS
        && past + disordered <= suspicion.max_share;
    are_suspect.then_some(limit)
}

/// The share of the held-out strings that pass a `test`.
fn share(held_out: &[Measured<'_>], test: impl Fn(&Signals) -> bool) -> f64 {
    let passing = held_out.iter().filter(|each| test(&each.signals));
    let all: u64 = held_out.iter().map(|each| each.count).sum();
    passing.map(|each| each.count).sum::<u64>() as f64 / all as f64
}
