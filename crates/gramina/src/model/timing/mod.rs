//! How long the steps of a model take.
//!
//! A *step* is the wait from one event to the next. It belongs to a transition, and to the event before
//! it, since a state may be reached by events that leave different work to be done. Where a state is
//! seldom reached by an event, or the model is no PDFA, the two events alone make the step.

mod limits;

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use self::limits::{Limit, Limits};
use super::{Automaton, OfKind, Pdfa, START, StateId, Table};
use crate::data::durations::{between, tick_of};
use crate::data::sample::TimedCase;
use crate::{Durations, Symbol};

/// It takes so many waits in a state, after one event, to keep them apart. A round number.
const MIN_WAITS: u32 = 50;

/// Where a case stands between two events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Wait {
    /// The last event.
    pub after: Symbol,
    /// The state that it has led to, unless the wait is for any.
    pub state: Option<StateId>,
}

impl Wait {
    /// The wait after `symbol`, which has come in `state`. `table` is that of [`Timing::states_of`].
    #[inline]
    pub(crate) fn after(table: Option<&Table>, state: Option<StateId>, symbol: Symbol) -> Self {
        Self {
            after: symbol,
            state: table.zip(state).and_then(|(table, state)| table.next(state, symbol)),
        }
    }

    /// The wait after each symbol of `string`.
    pub(crate) fn along(table: Option<&Table>, string: &[Symbol]) -> impl Iterator<Item = Self> {
        string.iter().scan(Some(START), move |state, &symbol| {
            let wait = Self::after(table, *state, symbol);
            *state = wait.state;
            Some(wait)
        })
    }

    pub(crate) fn in_any_state(self) -> Self {
        Self { state: None, ..self }
    }
}

/// The durations of one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimedStep {
    /// Where it starts.
    pub wait: Wait,
    /// The event that ends it.
    pub symbol: Symbol,
    /// How long it takes.
    pub durations: Durations,
    /// How long it is from its start to the end of the case.
    pub remaining: Durations,
}

/// The durations of all the steps of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    steps: Vec<TimedStep>,
    /// How many cases they were measured on.
    cases: u64,
    /// The least difference that the timestamps can show.
    tick: f64,
    /// Whether its logs may start in the middle of a case.
    pub(crate) starts_late: bool,
}

impl Timing {
    /// The timing of these `cases` in `automaton`. `None` if no time passes in them.
    pub(crate) fn of(automaton: &Automaton, cases: &[TimedCase<'_>]) -> Option<Self> {
        // The states of a case are not known unless its start is.
        let waits = |case: &TimedCase<'_>| -> Vec<Wait> {
            let table = Self::states_of(automaton).filter(|_| !case.is_cut[0]);
            Wait::along(table, &case.string[..case.string.len() - 1]).collect()
        };
        let mut counts = FxHashMap::<Wait, u32>::default();
        for wait in cases.iter().flat_map(waits) {
            *counts.entry(wait).or_default() += 1;
        }
        let mut steps = BTreeMap::<_, [Durations; 2]>::new();
        for case in cases {
            let times = &case.times.events;
            for (at, wait) in waits(case).into_iter().enumerate() {
                let wait = if counts[&wait] < MIN_WAITS { wait.in_any_state() } else { wait };
                let [durations, remaining] = steps.entry((wait, case.string[at + 1])).or_default();
                durations.add(between(times[at], times[at + 1]));
                if !case.is_cut[1] {
                    remaining.add(between(times[at], times[times.len() - 1]));
                }
            }
        }
        let step = |((wait, symbol), [durations, remaining]): (_, [_; 2])| TimedStep {
            wait,
            symbol,
            durations,
            remaining,
        };
        let steps: Vec<TimedStep> = steps.into_iter().map(step).collect();
        steps.iter().any(|step| step.durations.most() > 0.0).then(|| Self {
            steps,
            cases: cases.len() as u64,
            tick: tick_of(cases.iter().flat_map(|case| case.times.durations())),
            starts_late: cases.iter().any(|case| case.is_cut[0]),
        })
    }

    /// The transitions whose states tell waits apart.
    pub(crate) fn states_of(automaton: &Automaton) -> Option<&Table> {
        Pdfa::within(automaton).map(Pdfa::table)
    }

    /// Every step, in order of its wait.
    pub fn steps(&self) -> &[TimedStep] {
        &self.steps
    }

    /// How many cases it was measured on: all of them, or a random sample of a large log.
    pub fn cases(&self) -> u64 {
        self.cases
    }

    pub(crate) fn tick(&self) -> f64 {
        self.tick
    }

    /// Some `part` of the steps, joined wherever they have one of their `keys` in common.
    pub(crate) fn pooled<K: Hash + Eq, const N: usize>(
        &self,
        part: impl Fn(&TimedStep) -> &Durations,
        keys: impl Fn(&TimedStep) -> [Option<K>; N],
    ) -> FxHashMap<K, Durations> {
        let mut pools = FxHashMap::<K, Durations>::default();
        for step in &self.steps {
            for key in keys(step).into_iter().flatten() {
                pools.entry(key).or_default().merge(part(step));
            }
        }
        pools
    }

    /// Whether it could be that of a model with so many `symbols`.
    pub(crate) fn fits(&self, symbols: usize) -> bool {
        let is_valid = |step: &TimedStep| {
            (step.symbol.max(step.wait.after) as usize) < symbols
                && step.durations.count() > 0.0
                && step.durations.is_valid()
                && step.remaining.is_valid()
        };
        self.cases > 0 && self.tick > 0.0 && self.steps.iter().all(is_valid)
    }
}

impl TimedStep {
    /// Its wait in its own state, if it has one, and in any.
    pub(crate) fn waits(&self) -> [Option<Wait>; 2] {
        [self.wait.state.map(|_| self.wait), Some(self.wait.in_any_state())]
    }
}
