//! What detection finds, in the plain types from which Python makes its records.

use gramina::apply::{Detector, Event, Finding};
use gramina::{Line, Place, Record, Symbol, Text};
use pyo3::exceptions::PyIndexError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyTuple};
use rustc_hash::FxHashMap;

use crate::error::raise;
use crate::model::Model;

/// A symbol's name, or `None` for the end, with a probability. The unknown symbol is left out.
pub type Events = Vec<(Option<String>, f64)>;

/// The fields of each finding, as the `__dict__` of Python's record. `expected` is left out where it is
/// empty, and so has yet to be worked out. So are the fields that have their defaults.
pub fn fields<'py>(
    py: Python<'py>,
    findings: Vec<Finding<'_>>,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    // Most texts recur, so each is made once.
    let mut texts = FxHashMap::<String, Bound<'py, PyString>>::default();
    let mut text =
        |text: String| texts.entry(text).or_insert_with_key(|text| PyString::new(py, text)).clone();
    let mut all = Vec::with_capacity(findings.len());
    for Finding { id, line, score, symbol, event, expected, repair, lines, .. } in findings {
        let fields = PyDict::new(py);
        match id {
            Some(id) => fields.set_item(intern!(py, "id"), id)?,
            None => fields.set_item(intern!(py, "id"), line)?,
        }
        fields.set_item(intern!(py, "anomalous"), score.anomalous)?;
        fields.set_item(intern!(py, "score"), score.value)?;
        fields.set_item(intern!(py, "position"), score.position + 1)?;
        fields.set_item(intern!(py, "event"), event.map(&mut text))?;
        if !expected.is_empty() {
            fields.set_item(intern!(py, "expected"), events(expected).into_py_dict(py)?)?;
        }
        fields.set_item(intern!(py, "reason"), text(score.reason.to_string()))?;
        fields.set_item(intern!(py, "symbol"), symbol.map(&mut text))?;
        if score.open {
            fields.set_item(intern!(py, "open"), true)?;
        }
        if let Some(delay) = score.delay {
            fields.set_item(intern!(py, "seconds"), delay.seconds)?;
            fields.set_item(intern!(py, "usual_seconds"), delay.usual_seconds)?;
        }
        if score.anomalous {
            let edits = repair
                .into_iter()
                .map(|edit| (edit.deviation.to_string(), edit.position + 1, edit.symbol));
            fields.set_item(intern!(py, "repair"), PyTuple::new(py, edits)?)?;
            fields.set_item(
                intern!(py, "lines"),
                PyTuple::new(py, lines.into_iter().map(|line| (line.number, line.text)))?,
            )?;
        }
        all.push(fields);
    }
    Ok(all)
}

/// What it takes to say later what was expected in each of many strings.
#[pyclass(frozen, module = "gramina._native")]
pub struct Expectations {
    pub model: Py<Model>,
    /// The symbols before the position of each finding.
    pub prefixes: Vec<Vec<Symbol>>,
}

#[pymethods]
impl Expectations {
    fn at(&self, index: usize) -> PyResult<Events> {
        let prefix = self.prefixes.get(index).ok_or_else(|| PyIndexError::new_err(index))?;
        self.model.get().0.expected(prefix).map(events).map_err(raise)
    }
}

/// A string that is kept, so that many can be examined at once.
pub struct Kept {
    id: Option<String>,
    line: u64,
    string: Vec<Symbol>,
    /// The names of its symbols, if the model does not know them all.
    own_names: Option<Vec<String>>,
    times: Vec<f64>,
    log_span: Option<(f64, f64)>,
    /// The lines that its finding shows. They cannot be fetched later.
    lines: Vec<Line>,
}

impl Kept {
    pub fn new(
        model: &gramina::Model,
        detector: &Detector<'_>,
        record: Record<'_>,
        string: &[Symbol],
    ) -> Self {
        let names = || model.alphabet.split(record.text, model.split).into_iter().map(String::from);
        let own_names = string.contains(&model.alphabet.unknown()).then(|| names().collect());
        Self {
            id: record.id.map(String::from),
            line: record.place.line,
            string: string.to_vec(),
            own_names,
            times: record.times.to_vec(),
            log_span: record.log_span,
            lines: record
                .lines
                .map_or(Vec::new(), |_| detector.score_record(record, string).lines_of(record)),
        }
    }

    /// Its finding, and its symbols before the finding's position. As in the command, what was expected
    /// there is worked out only for an anomaly.
    pub fn examine<'a>(
        mut self,
        model: &gramina::Model,
        detector: &Detector<'a>,
    ) -> (Finding<'a>, Vec<Symbol>) {
        let names: Vec<&str> = match &self.own_names {
            Some(names) => names.iter().map(String::as_str).collect(),
            None => self.string.iter().map(|&symbol| model.alphabet.name(symbol)).collect(),
        };
        let record = Record::new(Place { file: "", line: self.line }, Text::List(&names));
        let record = Record {
            id: self.id.as_deref(),
            times: &self.times,
            log_span: self.log_span,
            ..record
        };
        let score = detector.score_record(record, &self.string);
        let describe = if score.anomalous { Detector::finding } else { Detector::brief_finding };
        let finding = describe(detector, record, &self.string, score);
        self.string.truncate(score.position);
        (Finding { id: self.id, lines: self.lines, ..finding }, self.string)
    }
}

pub fn events(events: Vec<(Event<'_>, f64)>) -> Events {
    let named = events.into_iter().filter_map(|(event, probability)| match event {
        Event::Symbol(name) => Some((Some(name.into()), probability)),
        Event::Unknown => None,
        Event::End => Some((None, probability)),
    });
    named.collect()
}
