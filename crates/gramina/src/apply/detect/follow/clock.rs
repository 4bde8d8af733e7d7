//! What time it is in a log that is still being written.

use std::time::Instant;

/// Lines are waited for up to so many seconds, and with each event that allowance shrinks by this
/// factor. Both are round numbers.
const MAX_LATENESS: f64 = 60.0;
const LATENESS_DECAY: f64 = 0.999;

pub(super) struct Clock {
    /// It stands in for the timestamps of events that have none.
    started: Instant,
    /// The times of the first event and of the last.
    span: Option<(f64, f64)>,
    /// The earlier of the last two times. One wrong timestamp cannot put it forward.
    confirmed: f64,
    /// How far the times have lately gone back, as they do where several machines write one log.
    lateness: f64,
    pub has_timestamps: bool,
}

impl Clock {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            span: None,
            confirmed: f64::MIN,
            lateness: 0.0,
            has_timestamps: false,
        }
    }

    /// Takes note of an event, and returns its time.
    #[inline]
    pub fn observe(&mut self, timestamp: Option<f64>) -> f64 {
        self.has_timestamps |= timestamp.is_some();
        let time = match (timestamp, self.span) {
            (Some(time), _) => time,
            (None, Some((_, last))) if self.has_timestamps => last,
            (None, _) => self.started.elapsed().as_secs_f64(),
        };
        let (_, last) = self.span.get_or_insert((time, time));
        self.lateness =
            (LATENESS_DECAY * self.lateness).max(self.confirmed - time).min(MAX_LATENESS);
        self.confirmed = last.min(time);
        *last = time;
        time
    }

    /// The time up to which every event has come, while they keep coming.
    #[inline]
    pub fn now(&self) -> f64 {
        self.confirmed - self.lateness
    }

    /// The same, once none has come for so many `seconds`.
    pub fn after_pause(&self, seconds: f64) -> f64 {
        self.span.map_or(f64::MIN, |(_, last)| last - self.lateness + seconds)
    }

    /// The seconds from the first event to the last.
    pub fn age(&self) -> f64 {
        self.span.map_or(0.0, |(first, last)| last - first)
    }
}
