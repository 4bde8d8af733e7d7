//! Changes in how long a step takes.
//!
//! Each duration in turn splits the step's waits into short and long ones, and the split with the most
//! evidence counts. So a few cases that are far slower show as well as all being a little slower. The
//! constants are rules of thumb.

use super::behaviour::Step;
use super::{Behaviour, Change, Trend, evidence, is_significant};
use crate::Symbol;

/// The chance that two logs with the same durations show a change in any step. It is small, as the
/// other kinds of change add their own.
const LEVEL: f64 = 0.005;

/// The splits of one step overlap, and count as so many tests.
const TESTS_PER_STEP: usize = 15;

/// A step must have been taken so many times on each side.
const MIN_COUNT: f64 = 5.0;

/// In a large log anything is significant, so the duration must also change by this factor.
const MIN_FACTOR: f64 = 1.2;

pub(super) fn changes([earlier, later]: [&Behaviour; 2]) -> Vec<Change> {
    let in_earlier = later.alphabet.numbered_in(&earlier.alphabet);
    let mut shared = Vec::new();
    for (&(after, symbol), new) in &later.steps {
        let old = earlier.steps.get(&(in_earlier[after as usize], in_earlier[symbol as usize]));
        if let Some(old) =
            old.filter(|old| old.durations.count().min(new.durations.count()) >= MIN_COUNT)
        {
            shared.push(([after, symbol], [old, new]));
        }
    }
    let tick = if earlier.tick == later.tick { 0.0 } else { earlier.tick.max(later.tick) };
    let tests = TESTS_PER_STEP * shared.len();
    let changes = shared.into_iter().filter_map(|(pair, steps)| change(later, pair, steps, tick));
    changes.filter(|change| is_significant(change.weight, tests, LEVEL)).collect()
}

/// The change in the `steps` between a `pair` of the symbols of `later`, if it is large.
fn change(later: &Behaviour, pair: [Symbol; 2], steps: [&Step; 2], tick: f64) -> Option<Change> {
    let totals = steps.map(|step| step.durations.count());
    let split = |seconds| steps.map(|step| step.durations.count_above(seconds));
    let splits = steps.iter().flat_map(|step| step.durations.edges()).map(split);
    let judged = splits.map(|long| (long, evidence(long, totals)));
    let (long, _) = judged.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let design_effect = (steps[0].squares + steps[1].squares) / (totals[0] + totals[1]);

    // The middle of the quantiles that lie on one side of the split before, and on the other after.
    let shares = [long[0] / totals[0], long[1] / totals[1]];
    let quantile = 1.0 - (shares[0] + shares[1]) / 2.0;
    let values = steps.map(|step| step.durations.quantile(quantile));
    let is_slower = values[1] > values[0];
    let [least, most] = if is_slower { values } else { [values[1], values[0]] };
    // A clock that is coarser on one side makes a duration up to a tick shorter or longer.
    if most < MIN_FACTOR * least || most - least <= tick {
        return None;
    }
    let case = match steps[1].extremes {
        Some(extremes) => later.cases.get(extremes[usize::from(is_slower)].1),
        None => later
            .cases
            .iter()
            .filter(|case| case.string.windows(2).any(|own| own == pair))
            .max_by(|a, b| a.weight.total_cmp(&b.weight)),
    };
    let (example_id, example) = case.map(|case| later.example(case)).unwrap_or_default();
    Some(Change {
        trend: if is_slower { Trend::Slower } else { Trend::Faster },
        symbol: Some(later.alphabet.name(pair[1]).into()),
        after: later.alphabet.names_of(&pair[..1]),
        from_start: false,
        values,
        quantile: Some(quantile),
        weight: evidence(long, totals) / design_effect,
        example_id,
        example,
    })
}
