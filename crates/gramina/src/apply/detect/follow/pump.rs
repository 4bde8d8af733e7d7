//! Feeds an input to a monitor, and keeps its time running while no event comes.

use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use super::{Monitor, Totals};
use crate::apply::Finding;
use crate::read::{Input, Summary};
use crate::{Error, Result};

/// How often silent cases are looked for while no event comes. A round number.
const TICK: Duration = Duration::from_millis(20);

impl<'a> Monitor<'a> {
    /// Reads `input` to its end, and calls `each` on every finding as soon as it is made.
    pub fn follow(
        self,
        input: Input<'_>,
        each: impl FnMut(Finding<'a>) -> Result<()> + Send,
    ) -> Result<(Summary, Totals)> {
        let shared = Mutex::new((self, each));
        let with_monitor = |work: &mut dyn FnMut(&mut Self)| {
            let (monitor, each) = &mut *shared.lock().expect("the other thread has not panicked");
            work(monitor);
            monitor.findings().try_for_each(each)?;
            Ok::<_, Error>(monitor.totals())
        };
        let (reading, read) = channel::<()>();
        let with_monitor = &with_monitor;
        let summary = thread::scope(|scope| {
            // A read cannot time out, so another thread looks at the clock.
            let watch = scope.spawn(move || {
                let mut last_seen = (0, Instant::now());
                while read.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    with_monitor(&mut |monitor| match last_seen {
                        (events, since) if events == monitor.totals.events => {
                            monitor.wait(since.elapsed())
                        }
                        _ => last_seen = (monitor.totals.events, Instant::now()),
                    })?;
                }
                Ok(())
            });
            let summary =
                input.follow(|event| with_monitor(&mut |monitor| monitor.observe(event)).map(drop));
            drop(reading);
            watch.join().expect("the watch has not panicked").and(summary)
        })?;
        Ok((summary, with_monitor(&mut Self::finish)?))
    }
}
