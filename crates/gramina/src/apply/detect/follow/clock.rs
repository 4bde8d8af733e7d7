//! What time it is in a log that is still being written.

use std::time::Instant;

/// With each event, the allowance for lines that come late shrinks by this factor. So one wrong
/// timestamp blinds a monitor only for a while.
const LATENESS_DECAY: f64 = 0.999;

pub(super) struct Clock {
    /// It stands in for the timestamps of events that have none.
    started: Instant,
    /// The times of the first event and of the last.
    span: Option<(f64, f64)>,
    /// How far the times have lately gone back, as they do where several machines write one log.
    lateness: f64,
    pub has_timestamps: bool,
}

impl Clock {
    pub fn new() -> Self {
        Self { started: Instant::now(), span: None, lateness: 0.0, has_timestamps: false }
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
        self.lateness = (LATENESS_DECAY * self.lateness).max(*last - time);
        *last = time;
        time
    }

    /// The time up to which every event has come, if none has for so many `idle_seconds`.
    #[inline]
    pub fn now(&self, idle_seconds: f64) -> f64 {
        self.span.map_or(f64::MIN, |(_, last)| last - self.lateness + idle_seconds)
    }

    /// The seconds from the first event to the last.
    pub fn age(&self) -> f64 {
        self.span.map_or(0.0, |(first, last)| last - first)
    }
}
