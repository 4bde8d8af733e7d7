//! Detection on events as they arrive, with a state for each open case.
//!
//! An event is judged at once, by what its case has shown so far. A case is judged as a whole when it
//! ends or falls silent. The constants are round numbers.

mod cases;
mod clock;
mod pump;

use std::time::Duration;

use self::cases::{Case, Cases, Status};
use self::clock::Clock;
use super::{Delay, Detector, Finding, Score};
use crate::data::durations::between;
use crate::model::{Limits, Reason, Run, START, Table, Timing, Wait};
use crate::read::{Arrival, window_seconds};
use crate::{Line, Place, Record, Result, Symbol, Text};

/// Past so many open cases, those that have been silent longest are closed.
const MAX_OPEN: usize = 1_000_000;

/// So many others are remembered, in case a further event comes.
const MAX_CLOSED: usize = 50_000;

/// Room is made for one case in so many at a time.
const PARTS_PER_SWEEP: usize = 4;

/// A case has ended if it does so with the first probability, and may have if with the second.
const SURE_END: f64 = 0.999;
const POSSIBLE_END: f64 = 0.05;

/// A program may hold its lines back for a while. So when none comes, the model's limits on a wait start
/// to run only after so many seconds.
const GRACE_SECONDS: f64 = 2.0;

/// What a [`Monitor`] has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    /// The events, with or without a case.
    pub events: u64,
    /// Their cases.
    pub cases: u64,
    /// The findings.
    pub findings: u64,
    /// The cases that are waiting for an event.
    pub open: u64,
    /// The cases that were closed early, as too many were open.
    pub crowded_out: u64,
}

/// Examines interleaved events, and reports a case as soon as it goes wrong or falls silent.
///
/// ```
/// use gramina::apply::{Detector, Monitor};
/// use gramina::learn::{Learner, PdfaLearner};
/// use gramina::read::{Input, ReadOptions};
///
/// let model = PdfaLearner::default().fit(&gramina::Sample::read("../../examples/orders.csv")?)?;
/// let events = "case,activity\n1,Receive order\n2,Receive order\n1,Refund\n";
/// let input = Input::new(&ReadOptions::default().for_model(&model)).reader("today", events.as_bytes());
///
/// let mut flagged = Vec::new();
/// Monitor::new(Detector::new(&model, None)?, None)?.follow(input, |finding| {
///     flagged.push(finding.event);
///     Ok(())
/// })?;
/// assert_eq!(flagged[0].as_deref(), Some("Refund"));
/// # Ok::<(), gramina::Error>(())
/// ```
pub struct Monitor<'a> {
    detector: Detector<'a>,
    table: Option<&'a Table>,
    start: Run,
    /// The seconds after which a silent case is over, in place of the model's limits.
    timeout: Option<f64>,
    /// The longest of the model's limits on a wait, in seconds.
    longest_wait: Option<f64>,
    cases: Cases,
    clock: Clock,
    totals: Totals,
    findings: Vec<Finding<'a>>,
}

impl<'a> Monitor<'a> {
    /// Without `case_timeout`, a case may be silent for as long as the model's durations allow.
    pub fn new(detector: Detector<'a>, case_timeout: Option<Duration>) -> Result<Self> {
        let window =
            detector.model.training.reading.window.as_deref().map(window_seconds).transpose()?;
        Ok(Self {
            table: Timing::states_of(&detector.model.automaton),
            start: detector.distribution.start(),
            timeout: case_timeout.map(|timeout| timeout.as_secs_f64()).or(window),
            longest_wait: detector.limits.as_ref().map(Limits::longest_wait),
            detector,
            cases: Cases::default(),
            clock: Clock::new(),
            totals: Totals::default(),
            findings: Vec::new(),
        })
    }

    /// What it has seen so far.
    pub fn totals(&self) -> Totals {
        Totals { open: self.cases.open_count() as u64, ..self.totals }
    }

    /// Takes the findings that have not been taken yet.
    pub fn findings(&mut self) -> impl Iterator<Item = Finding<'a>> {
        self.findings.drain(..)
    }

    /// Examines the next event.
    pub fn observe(&mut self, event: Arrival<'_>) {
        self.totals.events += 1;
        let time = self.clock.observe(event.seconds);
        let symbol = self.detector.model.alphabet.symbol(event.symbol);
        match event.case {
            Some(id) => {
                let slot = self.slot_of(id, symbol, event);
                self.step(slot, symbol, time, event);
                self.await_next(slot, time);
            }
            None if event.is_new_line => self.report_stray(symbol, event),
            None => {}
        }
        self.close_silent(self.clock.now(), 0.0);
        self.make_room();
    }

    /// Says that no event has come for this long since the last one.
    pub fn wait(&mut self, idle: Duration) {
        let grace = if self.timeout.is_some() { 0.0 } else { GRACE_SECONDS };
        if idle.as_secs_f64() > grace {
            self.close_silent(self.clock.after_pause(idle.as_secs_f64()), grace);
        }
    }

    /// Says that the input has ended. Without times, nothing shows that a case was cut off.
    pub fn finish(&mut self) {
        self.close_silent(self.clock.after_pause(0.0), 0.0);
        let is_timed =
            self.clock.has_timestamps && (self.detector.limits.is_some() || self.timeout.is_some());
        for slot in self
            .cases
            .by_age(|status| status == Status::Resting || (status == Status::Open && !is_timed))
        {
            self.close(slot, None);
        }
    }

    /// The slot of the case that an event belongs to.
    #[inline]
    fn slot_of(&mut self, id: &str, symbol: Symbol, event: Arrival<'_>) -> usize {
        let known = self.cases.find(id);
        if let Some(slot) =
            known.filter(|&slot| !self.is_reused(&self.cases.slots[slot], symbol, event))
        {
            return slot;
        }
        let slot = known.unwrap_or_else(|| self.cases.insert(id, &self.start));
        let case = &mut self.cases.slots[slot];
        case.restart(&self.start, event.place.line);
        case.started_late =
            self.clock.has_timestamps && self.detector.starts_late(symbol, self.clock.age());
        self.totals.cases += 1;
        slot
    }

    /// Whether an event starts a new case under the id of an old one, as a process may.
    #[inline]
    fn is_reused(&self, case: &Case, symbol: Symbol, event: Arrival<'_>) -> bool {
        let is_long_after =
            |longest| event.seconds.is_some_and(|time| time - case.last_time > longest);
        case.status == Status::Closed
            && self.longest_wait.is_some_and(is_long_after)
            && self.detector.is_likely_start(symbol)
    }

    /// Moves a case on by `symbol`, and reports it if that goes wrong.
    #[inline]
    fn step(&mut self, slot: usize, symbol: Symbol, time: f64, event: Arrival<'_>) {
        let case = &mut self.cases.slots[slot];
        case.push(symbol, event);
        if symbol == self.detector.model.alphabet.unknown() {
            case.unknown_names.push(event.symbol.into());
        }
        let probability = self.detector.distribution.step(&mut case.run, symbol);
        let has_risen = self.detector.calibration.extend(
            &mut case.prefix,
            case.string.len() - 1,
            symbol,
            probability,
        );
        let verdict = self.judge(&self.cases.slots[slot], symbol, has_risen, event);

        let case = &mut self.cases.slots[slot];
        let state = case.wait.map_or(Some(START), |wait| wait.state).filter(|_| !case.started_late);
        case.wait = Some(Wait::after(self.table, state, symbol));
        case.has_stalled = false;
        case.last_time = time;
        case.last_event = self.totals.events;
        if let Some(score) = verdict {
            case.is_reported |= score.reason != Reason::SlowStep;
            self.report(slot, score);
        }
    }

    /// What is wrong with the `event` that a `case` has just had. `has_risen` says that a signal has.
    #[inline]
    fn judge(
        &self,
        case: &Case,
        symbol: Symbol,
        has_risen: bool,
        event: Arrival<'_>,
    ) -> Option<Score> {
        let detector = &self.detector;
        let position = case.string.len() - 1;
        let so_far = || Score {
            open: true,
            position,
            ..detector.score_of(&detector.calibration.prefix_signals(case.prefix), position + 1)
        };
        if event.is_new_line {
            return Some(detector.of_new_line(so_far(), position));
        }
        if case.is_reported {
            return None;
        }
        let step = detector.limits.as_ref().zip(case.wait);
        // Of a case that started late, only each pair of events can be judged.
        let is_suspect = if case.started_late {
            step.is_some_and(|(limits, wait)| !limits.has_step(wait.after, symbol))
        } else {
            has_risen
        };
        if let Some(score) = is_suspect.then(so_far).filter(|score| score.anomalous) {
            return Some(score);
        }
        let (limits, wait) = step.filter(|_| !case.has_stalled)?;
        let limit = limits.of_step(wait, symbol)?;
        let seconds = between(case.last_time, event.seconds?);
        (seconds > limit.longest).then(|| detector.of_slow_step(so_far(), position, seconds, limit))
    }

    /// Decides how long a case that has just had an event, at `time`, may be silent.
    #[inline]
    fn await_next(&mut self, slot: usize, time: f64) {
        let case = &self.cases.slots[slot];
        let end = self.detector.distribution.end(&case.run);
        let limits = self.detector.limits.as_ref().filter(|_| self.clock.has_timestamps);
        let patience = self.timeout.or_else(|| Some(limits?.of_wait(case.wait?)?.longest));
        let has_never_gone_on = limits.is_some() && patience.is_none();
        if end >= SURE_END || has_never_gone_on {
            self.close(slot, None);
        } else if let Some(patience) = patience {
            self.cases.set_status(slot, Status::Open);
            self.cases.set_due(slot, time + patience);
        } else {
            self.cases
                .set_status(slot, if end >= POSSIBLE_END { Status::Resting } else { Status::Open });
        }
    }

    #[inline]
    fn close_silent(&mut self, now: f64, grace: f64) {
        while let Some(slot) = self.cases.next_due(now - grace) {
            self.close(slot, Some(now));
        }
    }

    /// Judges a case as a whole. `now` is given if it has fallen silent.
    fn close(&mut self, slot: usize, now: Option<f64>) {
        self.cases.set_status(slot, Status::Closed);
        let case = &mut self.cases.slots[slot];
        if case.is_reported || case.forgotten > 0 || case.started_late {
            return;
        }
        let mut score = self.detector.score(&case.string);
        if !score.anomalous {
            return;
        }
        if let Some(now) = now.filter(|_| score.position == case.string.len()) {
            let limit = self
                .detector
                .limits
                .as_ref()
                .zip(case.wait)
                .and_then(|(limits, wait)| limits.of_wait(wait));
            let delay = Delay {
                seconds: between(case.last_time, now),
                usual_seconds: limit.map(|limit| limit.usual),
            };
            score = Score { reason: Reason::Stalled, delay: Some(delay), ..score };
        }
        case.has_stalled = true;
        case.is_reported = score.reason != Reason::Stalled;
        self.report(slot, score);
    }

    #[inline]
    fn make_room(&mut self) {
        if self.cases.open_count() > MAX_OPEN {
            for slot in self
                .cases
                .by_age(|status| status == Status::Open)
                .into_iter()
                .take(MAX_OPEN / PARTS_PER_SWEEP)
            {
                self.close(slot, None);
                self.cases.remove(slot);
                self.totals.crowded_out += 1;
            }
        }
        // A sweep looks at every slot, so it waits until it can free a fair share of them.
        if self.cases.other_count() > MAX_CLOSED.max(self.cases.slots.len() / PARTS_PER_SWEEP) {
            let oldest =
                self.cases.by_age(|status| matches!(status, Status::Resting | Status::Closed));
            for &slot in &oldest[..oldest.len() / PARTS_PER_SWEEP] {
                if self.cases.slots[slot].status == Status::Resting {
                    self.close(slot, None);
                }
                self.cases.remove(slot);
            }
        }
    }

    #[cold]
    fn report(&mut self, slot: usize, score: Score) {
        let case = &self.cases.slots[slot];
        let alphabet = &self.detector.model.alphabet;
        let mut unknown_names = case.unknown_names.iter();
        let name = |&symbol: &Symbol| {
            if symbol == alphabet.unknown() {
                unknown_names.next().expect("each unknown event has left its name").as_str()
            } else {
                alphabet.name(symbol)
            }
        };
        let names: Vec<&str> = case.string.iter().map(name).collect();
        let record = Record {
            id: Some(&case.id),
            ..Record::new(Place { file: "", line: case.line }, Text::List(&names))
        };
        // What is expected, and a repair, depend on all the events before.
        let describe = if case.forgotten > 0 || case.started_late {
            Detector::brief_finding
        } else {
            Detector::finding
        };
        let mut finding = describe(&self.detector, record, &case.string, score);
        finding.score.position += case.forgotten;
        finding.lines = case.lines.iter().filter(|line| !line.text.is_empty()).cloned().collect();
        self.findings.push(finding);
        self.totals.findings += 1;
    }

    /// Reports a line that has no id, and fits no template.
    #[cold]
    fn report_stray(&mut self, symbol: Symbol, event: Arrival<'_>) {
        let score = self.detector.of_new_line(self.detector.score(&[symbol]), 0);
        let finding = self.detector.brief_finding(
            Record::new(event.place, Text::List(&[event.symbol])),
            &[symbol],
            score,
        );
        let lines = event.line.map(|text| Line { number: event.place.line, text: text.into() });
        self.findings.push(Finding { lines: lines.into_iter().collect(), ..finding });
        self.totals.findings += 1;
    }
}
