//! How long each step may take, at one rate of false alarms.
//!
//! The rate is shared evenly among the steps of an average case, so no calibration is needed.

use rustc_hash::FxHashMap;

use super::{TimedStep, Timing, Wait};
use crate::{Durations, Symbol};

/// Fewer durations than this say nothing about their tail. A round number.
const MIN_DURATIONS: f64 = 10.0;

/// After such a rare event, a case may wait so many times as long as any has. A round number.
const PATIENCE: f64 = 10.0;

/// However regular a step is, it is not slow until it takes so many times its median, and so many
/// ticks of the clock more.
const MIN_SLOWDOWN: f64 = 2.0;
const MIN_TICKS: f64 = 2.5;

/// The seconds that a step takes as a rule, and at most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub usual: f64,
    pub longest: f64,
}

pub(crate) struct Limits {
    /// `None` for a step that has been seen too seldom to have a limit.
    steps: FxHashMap<(Wait, Symbol), Option<Limit>>,
    waits: FxHashMap<Wait, Limit>,
    /// The longest wait before each symbol, if the model's logs may start within a case.
    leads: FxHashMap<Symbol, Limit>,
}

impl Limits {
    /// The limits that about this `rate` of normal cases exceed somewhere.
    pub fn new(timing: &Timing, rate: f64) -> Self {
        let step_count: f64 = timing.steps.iter().map(|step| step.durations.count()).sum();
        let chance = rate * (timing.cases as f64 / step_count).min(1.0);
        let limit = |durations: &Durations| {
            let usual = durations.median();
            let longest = if durations.count() < MIN_DURATIONS {
                PATIENCE * durations.most()
            } else {
                durations.limit(chance, timing.tick)
            };
            Limit { usual, longest: longest.max(MIN_SLOWDOWN * usual + MIN_TICKS * timing.tick) }
        };
        let steps = timing.pooled(
            |step| &step.durations,
            |step| step.waits().map(|wait| Some((wait?, step.symbol))),
        );
        let waits = timing.pooled(|step| &step.durations, TimedStep::waits);
        let leads = timing
            .pooled(|step| &step.durations, |step| [timing.starts_late.then_some(step.symbol)]);
        let step_limit = |(wait, symbol): (Wait, Symbol), own: &Durations| {
            let own_limit = (own.count() >= MIN_DURATIONS).then(|| limit(own))?;
            stands_out(own, own_limit, &steps[&(wait.in_any_state(), symbol)]).then_some(own_limit)
        };
        let wait_limit = |wait: Wait, own: &Durations| {
            Some(limit(own))
                .filter(|&own_limit| stands_out(own, own_limit, &waits[&wait.in_any_state()]))
        };
        Self {
            steps: steps.iter().map(|(&key, own)| (key, step_limit(key, own))).collect(),
            waits: waits
                .iter()
                .filter_map(|(&key, own)| Some((key, wait_limit(key, own)?)))
                .collect(),
            leads: leads.iter().map(|(&key, all)| (key, limit(all))).collect(),
        }
    }

    /// The limit of the step from `wait` to `symbol`, if it has one.
    #[inline]
    pub fn of_step(&self, wait: Wait, symbol: Symbol) -> Option<Limit> {
        let find = |wait| *self.steps.get(&(wait, symbol))?;
        find(wait).or_else(|| find(wait.in_any_state()))
    }

    /// The limit of a `wait` for any next event. `None` if no case has gone on after its event.
    #[inline]
    pub fn of_wait(&self, wait: Wait) -> Option<Limit> {
        self.waits.get(&wait).or_else(|| self.waits.get(&wait.in_any_state())).copied()
    }

    /// The longest that a case may wait anywhere.
    pub fn longest_wait(&self) -> f64 {
        self.waits.values().map(|limit| limit.longest).fold(0.0, f64::max)
    }

    /// Whether any case has had `symbol` right `after` another.
    pub fn has_step(&self, after: Symbol, symbol: Symbol) -> bool {
        self.steps.contains_key(&(Wait { after, state: None }, symbol))
    }

    /// Whether the event before `symbol` may lie before the start of a log that is so many `seconds` old.
    pub fn may_precede_log(&self, symbol: Symbol, seconds: f64) -> bool {
        self.leads.get(&symbol).is_some_and(|lead| seconds < lead.longest)
    }
}

/// Whether the `limit` of the durations in one state can be trusted beside those in `any`. If longer ones
/// are rare there, the state may have had none by chance.
fn stands_out(own: &Durations, limit: Limit, any: &Durations) -> bool {
    let expected = own.count() * any.count_above(limit.longest) / any.count();
    own.count() == any.count() || any.most() <= limit.longest || expected >= MIN_DURATIONS
}
