//! Scores a case by its times as well as its order: its slow steps, and the ends of its log.

use super::{Delay, Detector, Score};
use crate::data::durations::between;
use crate::data::reservoir::margins;
use crate::model::{Limit, Limits, Prefix, Reason, Timing, Wait};
use crate::{Record, Symbol};

/// A case is taken to have started before its log only if its first event is less likely than this.
const MAX_LATE_START: f64 = 0.01;

/// A case that may still go on is called open unless it has at least this chance of having ended.
const MIN_END_CHANCE: f64 = 0.5;

/// A line that fits no template scores at least so much above the threshold.
const NEW_LINE_MARGIN: f64 = 1.0;

impl Detector<'_> {
    /// How strange a record is, in its order and in its times. `string` has its symbols.
    pub fn score_record(&self, record: Record<'_>, string: &[Symbol]) -> Score {
        self.score_timed(string, record.times, record.log_span)
    }

    pub(crate) fn score_timed(
        &self,
        string: &[Symbol],
        times: &[f64],
        log_span: Option<(f64, f64)>,
    ) -> Score {
        let mut score = self.score(string);
        if self.model.training.reading.templates.is_some()
            && let Some(position) =
                string.iter().position(|&symbol| symbol == self.model.alphabet.unknown())
        {
            return self.of_new_line(score, position);
        }
        let Some(limits) = self.limits.as_ref().filter(|_| times.len() == string.len()) else {
            return score;
        };
        let mut table = Timing::states_of(&self.model.automaton);
        if let Some([before, after]) = margins(times, log_span) {
            if self.starts_late(string[0], before)
                && string.windows(2).all(|pair| limits.has_step(pair[0], pair[1]))
            {
                score = self.of_nothing();
                table = None;
            }
            let last_wait = Wait::along(table, string).last().and_then(|wait| limits.of_wait(wait));
            if last_wait.is_some_and(|limit| after < limit.longest) {
                score = self.score_open(string, score);
            }
        }
        if score.anomalous {
            score
        } else {
            self.slowest(limits, Wait::along(table, string), string, times, score)
        }
    }

    /// Whether a case whose first event is `symbol`, so many `seconds` into its log, has had earlier ones.
    pub(super) fn starts_late(&self, symbol: Symbol, seconds: f64) -> bool {
        self.limits.as_ref().is_some_and(|limits| limits.may_precede_log(symbol, seconds))
            && !self.is_likely_start(symbol)
    }

    pub(super) fn is_likely_start(&self, symbol: Symbol) -> bool {
        self.distribution.step(&mut self.distribution.start(), symbol) >= MAX_LATE_START
    }

    /// The score of a case of which nothing is known.
    fn of_nothing(&self) -> Score {
        Score {
            anomalous: false,
            ..self.score_of(&self.calibration.prefix_signals(Prefix::EMPTY), 0)
        }
    }

    /// The score of a case that may yet go on, and that has this score if it has `ended`.
    pub(super) fn score_open(&self, string: &[Symbol], ended: Score) -> Score {
        let mut run = self.distribution.start();
        let mut prefix = Prefix::EMPTY;
        for (at, &symbol) in string.iter().enumerate() {
            self.calibration.extend(
                &mut prefix,
                at,
                symbol,
                self.distribution.step(&mut run, symbol),
            );
        }
        let so_far = self.score_of(&self.calibration.prefix_signals(prefix), string.len());
        let score = if ended.anomalous { so_far } else { ended };
        Score { open: self.distribution.end(&run) < MIN_END_CHANCE, ..score }
    }

    /// `score`, unless some step is too slow. Then it is that of the one that is furthest past its limit.
    fn slowest(
        &self,
        limits: &Limits,
        waits: impl Iterator<Item = Wait>,
        string: &[Symbol],
        times: &[f64],
        mut score: Score,
    ) -> Score {
        for (wait, position) in waits.zip(1..string.len()) {
            let seconds = between(times[position - 1], times[position]);
            if let Some(limit) =
                limits.of_step(wait, string[position]).filter(|limit| seconds > limit.longest)
            {
                let slow = self.of_slow_step(score, position, seconds, limit);
                score = if slow.value > score.value { slow } else { score };
            }
        }
        score
    }

    /// The score is above the threshold by the logarithm of how far the step is past its limit.
    pub(super) fn of_slow_step(
        &self,
        score: Score,
        position: usize,
        seconds: f64,
        limit: Limit,
    ) -> Score {
        Score {
            anomalous: true,
            value: self.threshold.score + (seconds / limit.longest).log2(),
            reason: Reason::SlowStep,
            position,
            delay: Some(Delay { seconds, usual_seconds: Some(limit.usual) }),
            ..score
        }
    }

    pub(super) fn of_new_line(&self, score: Score, position: usize) -> Score {
        let value = score.value.max(self.threshold.score + NEW_LINE_MARGIN);
        Score { anomalous: true, value, reason: Reason::NewLine, position, ..score }
    }
}
