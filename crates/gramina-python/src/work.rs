//! Long calls: they release the GIL, report progress, and stop on Ctrl-C.
//!
//! The work runs on threads of its own, which end with the call, as a pool that outlived it would
//! not survive a fork. The calling thread is the only one that Python lets handle signals, so it
//! keeps watch.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gramina::{Control, Error, Progress};
use pyo3::prelude::*;

use crate::error::{UsageError, raise};

/// How often the watch looks for signals and progress: too often for a person to notice a delay.
pub const POLL: Duration = Duration::from_millis(50);
/// More threads than any usual machine has cores. It keeps a typing error from exhausting it.
const MAX_THREADS: usize = 256;

/// The latest progress that Python has not heard of: the stage, what is done, and the total.
type News = Mutex<Option<(String, u64, u64)>>;

/// The `seconds` that were given for the argument with this `name`.
pub fn duration(name: &'static str, seconds: Option<f64>) -> PyResult<Option<Duration>> {
    let duration = seconds.map(Duration::try_from_secs_f64).transpose();
    duration.map_err(|_| UsageError::new_err((format!("`{name}` is a number of seconds"), [name])))
}

/// The seed, the threads, the time limit and the observer of one call.
#[pyclass(frozen, module = "gramina._native")]
#[derive(Default)]
pub struct Effort {
    seed: u64,
    /// Zero means one for each core.
    threads: usize,
    time_limit: Option<Duration>,
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Effort {
    #[new]
    fn new(
        seed: Option<u64>,
        threads: Option<usize>,
        time_limit: Option<f64>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let time_limit = duration("time_limit", time_limit)?;
        Ok(Self {
            seed: seed.unwrap_or_default(),
            threads: threads.unwrap_or_default().min(MAX_THREADS),
            time_limit,
            progress,
        })
    }
}

/// Runs `work` with the default effort.
pub fn run<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Control) -> gramina::Result<T> + Send,
) -> PyResult<T> {
    Effort::default().run(py, work)
}

impl Effort {
    /// Starts the clock.
    pub fn control(&self) -> Control {
        let control = Control::default().with_seed(self.seed);
        match self.time_limit {
            Some(limit) => control.with_time_limit(limit),
            None => control,
        }
    }

    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Control) -> gramina::Result<T> + Send,
    ) -> PyResult<T> {
        let news = Arc::new(News::default());
        let mut control = self.control();
        if self.progress.is_some() {
            let news = news.clone();
            control = control.with_progress(move |Progress { stage, done, total }| {
                // The work never waits for the lock, as another report will follow.
                if let Ok(mut latest) = news.try_lock() {
                    *latest = Some((stage.to_owned(), done, total));
                }
            });
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool =
            pool.map_err(|cause| raise(Error::limit(format!("cannot start threads: {cause}"))))?;
        let control = &control;
        let result = py.detach(|| {
            let (sender, receiver) = channel();
            pool.in_place_scope(|scope| {
                scope.spawn(move |_| _ = sender.send(work(control)));
                self.wait(&receiver, &news, control)
            })
        })?;
        self.look(py, &news)?;
        Ok(result)
    }

    /// Keeps watch until the result comes. If Python raises an exception, it stops the work.
    fn wait<T>(
        &self,
        result: &Receiver<gramina::Result<T>>,
        news: &News,
        control: &Control,
    ) -> PyResult<T> {
        loop {
            match result.recv_timeout(POLL) {
                Ok(result) => return result.map_err(raise),
                Err(RecvTimeoutError::Timeout) => {}
                // The work has panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(raise(Error::model("the work failed")));
                }
            }
            if let Err(exception) = Python::attach(|py| self.look(py, news)) {
                control.stop();
                return Err(exception);
            }
        }
    }

    /// Passes on any news, and lets Python handle its signals.
    fn look(&self, py: Python<'_>, news: &News) -> PyResult<()> {
        let latest = news.lock().ok().and_then(|mut latest| latest.take());
        if let (Some(latest), Some(observer)) = (latest, &self.progress) {
            observer.call1(py, latest)?;
        }
        py.check_signals()
    }
}
