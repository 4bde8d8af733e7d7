//! Following a log as it is written, and comparing two.

use std::io::{self, PipeWriter, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;

use gramina::apply::{Behaviour, Detector, Monitor};
use gramina::present::{json, report};
use gramina::read::{Input, ReadOptions};
use gramina::{Error, Result};
use pyo3::prelude::*;

use crate::error::{notes, raise, warn};
use crate::model::Model;
use crate::options::parse;
use crate::reports::Report;
use crate::strings::Strings;
use crate::work::{POLL, duration, run};

/// Reading waits once Python is so many findings behind. A round number.
const MAX_PENDING: usize = 1_000;

enum News {
    /// As JSON.
    Finding(String),
    /// The notes on the input, or what has gone wrong.
    End(Result<Vec<String>>),
}

/// A monitor on a thread of its own. It reads a file, or else what it is fed.
#[pyclass(frozen, module = "gramina._native")]
pub struct Follower {
    news: Mutex<Receiver<News>>,
    feed: Mutex<Option<PipeWriter>>,
}

#[pymethods]
impl Follower {
    #[new]
    fn new(
        model: Py<Model>,
        path: Option<PathBuf>,
        options: &str,
        false_alarms: Option<f64>,
        case_timeout: Option<f64>,
    ) -> PyResult<Self> {
        let options: ReadOptions = parse(options)?;
        let case_timeout = duration("case_timeout", case_timeout)?;
        let (fed, feed) = io::pipe()?;
        let (sender, news) = sync_channel(MAX_PENDING);
        thread::spawn(move || {
            let Model(model) = model.get();
            let follow = || {
                let input = Input::new(&options.for_model(model));
                let input = if let Some(path) = path {
                    input.file(path)
                } else {
                    input.pipe("the lines", fed)
                };
                let monitor = Monitor::new(Detector::new(model, false_alarms)?, case_timeout)?;
                let (summary, _) = monitor.follow(input, |finding| {
                    let sent = sender.send(News::Finding(json::finding(&finding).to_string()));
                    sent.map_err(|_| Error::limit("nobody takes the findings"))
                })?;
                Ok(notes(&summary))
            };
            _ = sender.send(News::End(follow()));
        });
        Ok(Self { news: news.into(), feed: Some(feed).into() })
    }

    /// Passes on some text, and returns whether the monitor still reads.
    fn feed(&self, py: Python<'_>, text: &[u8]) -> bool {
        py.detach(|| {
            self.feed.lock().is_ok_and(|mut feed| {
                feed.as_mut().is_some_and(|feed| feed.write_all(text).is_ok())
            })
        })
    }

    /// Says that no more text will come.
    fn close(&self, py: Python<'_>) {
        py.detach(|| drop(self.feed.lock().map(|mut feed| feed.take())));
    }

    /// Says that no more findings will be taken. The monitor ends at its next one, or with its input.
    fn stop(&self, py: Python<'_>) {
        *self.news.lock().expect("receiving does not panic") = sync_channel(0).1;
        self.close(py);
    }

    /// Waits for the next finding, as JSON. `None` once the input has ended.
    fn next(&self, py: Python<'_>) -> PyResult<Option<String>> {
        loop {
            match py
                .detach(|| self.news.lock().expect("receiving does not panic").recv_timeout(POLL))
            {
                Ok(News::Finding(finding)) => return Ok(Some(finding)),
                Ok(News::End(notes)) => return warn(py, notes.map_err(raise)?).map(|()| None),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            }
        }
    }
}

/// Each change as JSON. A side is one of the `models`, or else one of the `logs`.
#[pyfunction]
pub fn diff(
    py: Python<'_>,
    models: [Option<Py<Model>>; 2],
    logs: [Option<Py<Strings>>; 2],
    names: [String; 2],
    report: Option<PathBuf>,
) -> PyResult<Vec<String>> {
    let report = Report::new(report)?;
    let mut remarks = Vec::new();
    let changes = run(py, |_| {
        let models = models.each_ref().map(|model| model.as_ref().map(|model| &model.get().0));
        let sides = Behaviour::sides(models, |side, other| {
            let log = logs[side].as_ref().ok_or_else(|| Error::usage("a side has no log"))?.get();
            let options = log.options().clone();
            let options = other.map_or(options.clone(), |other| other.like(options));
            let (behaviour, summary) = Behaviour::of_log(log.input_with(&options), other)?;
            remarks.extend(notes(&summary));
            Ok(behaviour)
        })?;
        let changes = sides[0].diff(&sides[1]);
        report.save(|| report::of_changes(sides.each_ref(), [&names[0], &names[1]], &changes))?;
        Ok(changes)
    })?;
    warn(py, remarks)?;
    Ok(changes.iter().map(|change| json::change(change).to_string()).collect())
}
