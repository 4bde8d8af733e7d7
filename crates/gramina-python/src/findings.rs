//! What detection finds, in the plain types from which Python makes its records.

use gramina::apply::{Detector, Event, Finding};
use gramina::{Place, Record, Symbol, Text};
use pyo3::exceptions::PyIndexError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};
use rustc_hash::FxHashMap;

use crate::error::raise;
use crate::model::Model;

/// A symbol's name, or `None` for the end, with a probability. The unknown symbol is left out.
pub type Events = Vec<(Option<String>, f64)>;

/// The fields of each finding, as the `__dict__` of Python's record. `expected` is left out where it is
/// empty, and so has yet to be worked out.
pub fn fields<'py>(
    py: Python<'py>,
    findings: Vec<Finding<'_>>,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    // Most texts recur, so each is made once.
    let mut texts = FxHashMap::<String, Bound<'py, PyString>>::default();
    let mut text =
        |text: String| texts.entry(text).or_insert_with_key(|text| PyString::new(py, text)).clone();
    let mut all = Vec::with_capacity(findings.len());
    for Finding { id, line, score, symbol, event, expected } in findings {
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
}

impl Kept {
    pub fn new(model: &gramina::Model, record: Record<'_>, string: &[Symbol]) -> Self {
        let names = || model.alphabet.split(record.text, model.split).into_iter().map(String::from);
        let own_names = string.contains(&model.alphabet.unknown()).then(|| names().collect());
        Self {
            id: record.id.map(String::from),
            line: record.place.line,
            string: string.to_vec(),
            own_names,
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
        let score = detector.score(&self.string);
        let describe = if score.anomalous { Detector::finding } else { Detector::brief_finding };
        let finding = describe(detector, record, &self.string, score);
        self.string.truncate(score.position);
        (Finding { id: self.id, ..finding }, self.string)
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
