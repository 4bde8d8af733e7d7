//! What a model's durations say: where the time goes, and how long a case has left.

use rustc_hash::FxHashMap;

use crate::model::{Distribution, StateId, TimedStep, Timing, Wait};
use crate::{Durations, Error, Model, Result, Symbol};

/// The interval of the time left runs between these quantiles.
const LOW_QUANTILE: f64 = 0.1;
const HIGH_QUANTILE: f64 = 0.9;

/// A case has no time left if it ends where it stands with this probability. A rule of thumb.
const ENDED: f64 = 0.8;

/// A step, and how much of the time of all cases it takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Bottleneck<'a> {
    /// The event that it starts with.
    pub after: &'a str,
    /// The event that ends it.
    pub symbol: &'a str,
    /// The states in which cases wait for that, if the model tells.
    pub states: Vec<StateId>,
    /// How long it takes.
    pub durations: Durations,
    /// Its share of the time.
    pub share: f64,
}

/// The seconds from the last event of a case to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Remaining {
    /// The median in training.
    pub seconds: f64,
    /// A tenth of the training cases took less than this.
    pub low: f64,
    /// A tenth took more than this.
    pub high: f64,
}

/// Predicts the time that open cases have left.
pub struct Forecaster<'a> {
    model: &'a Model,
    distribution: &'a dyn Distribution,
    /// By where a case stands, and under `None` for anywhere.
    forecasts: FxHashMap<Option<Wait>, Remaining>,
}

impl<'a> Forecaster<'a> {
    /// Fails unless the model has durations.
    pub fn new(model: &'a Model) -> Result<Self> {
        let Some(timing) = &model.training.timing else {
            return Err(Error::model(
                "the model has no durations; learn a probabilistic one from events with times",
            ));
        };
        let keys = |step: &TimedStep| {
            let [own, any] = step.waits();
            [own.map(Some), any.map(Some), Some(None)]
        };
        let pools = timing
            .pooled(|step| &step.remaining, keys)
            .into_iter()
            .filter(|(_, all)| all.count() > 0.0);
        let forecast = |all: Durations| Remaining {
            seconds: all.median(),
            low: all.quantile(LOW_QUANTILE),
            high: all.quantile(HIGH_QUANTILE),
        };
        let forecasts = pools.map(|(key, all)| (key, forecast(all))).collect();
        Ok(Self { model, distribution: model.distribution()?, forecasts })
    }

    /// The time left after `string`, going by the training cases that have gone on from there.
    pub fn remaining(&self, string: &[Symbol]) -> Remaining {
        if self.distribution.end(&self.distribution.run(string)) >= ENDED {
            return Remaining::default();
        }
        let wait = Wait::along(Timing::states_of(&self.model.automaton), string).last();
        let mut keys = [wait, wait.map(Wait::in_any_state), None].into_iter();
        keys.find_map(|key| self.forecasts.get(&key).copied()).unwrap_or_default()
    }
}

impl Model {
    /// The waits from one event to the next, by the time that they take in all. It is empty unless the
    /// model has durations.
    pub fn bottlenecks(&self) -> Vec<Bottleneck<'_>> {
        let Some(timing) = &self.training.timing else { return Vec::new() };
        let total: f64 = timing.steps().iter().map(|step| step.durations.total()).sum();
        let mut pairs = FxHashMap::<_, Bottleneck<'_>>::default();
        for step in timing.steps() {
            let [after, symbol] =
                [step.wait.after, step.symbol].map(|symbol| self.alphabet.name(symbol));
            let new = Bottleneck {
                after,
                symbol,
                states: Vec::new(),
                durations: Durations::default(),
                share: 0.0,
            };
            let pair = pairs.entry((after, symbol)).or_insert(new);
            pair.states.extend(step.wait.state);
            pair.durations.merge(&step.durations);
            pair.share = pair.durations.total() / total;
        }
        let mut ranked: Vec<_> = pairs.into_values().filter(|pair| pair.share > 0.0).collect();
        ranked.sort_by(|a, b| {
            b.share.total_cmp(&a.share).then((a.after, a.symbol).cmp(&(b.after, b.symbol)))
        });
        ranked
    }
}
