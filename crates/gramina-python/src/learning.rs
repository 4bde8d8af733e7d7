//! The calls that make models.

use std::path::PathBuf;

use gramina::learn::{
    self as library, Answers, Knowledge, Options, OutlierSearch, QueryOptions, SampleQuery,
};
use gramina::present::{report, text};
use gramina::{Alphabet, Error, Place, Reading, Record, SampleBuilder, Split, Symbol, Text};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::error::{DataError, notes, raise, warn};
use crate::findings::fields;
use crate::model::Model;
use crate::options::{choice, parse};
use crate::reports::{Report, Source};
use crate::strings::Strings;
use crate::work::Effort;

/// `knowledge` is what to lie within, and what to include.
/// `earlier` is the reading that gave the strings, as JSON, if they were read from a table before.
#[pyfunction]
pub fn learn(
    py: Python<'_>,
    strings: &Strings,
    symbols: Option<&str>,
    options: &str,
    knowledge: [Option<PyRef<'_, Model>>; 2],
    earlier: Option<&str>,
    effort: &Effort,
) -> PyResult<(Model, Source)> {
    let [within, includes] = knowledge.map(|model| model.map(|model| model.0.clone()));
    let options = Options { knowledge: Knowledge { within, includes }, ..parse(options)? };
    let earlier: Option<Reading> = earlier.map(parse).transpose()?;
    let mut builder = options.sample_builder(split(symbols)?);
    let (model, sample, remarks) = effort.run(py, |control| {
        let summary = strings.read(control, |record| builder.add(record))?;
        let mut remarks = notes(&summary);
        let reading = match earlier {
            Some(earlier) => Reading { separator: summary.reading.separator, ..earlier },
            None => summary.reading,
        };
        let sample = builder.with_reading(reading).finish()?;
        let model = library::learn(&sample, &options, control)?;
        remarks.extend(text::learning_notes(&model, &sample));
        Ok((model, options.select(&sample)?, remarks))
    })?;
    warn(py, remarks)?;
    Ok((Model(model), Source { name: strings.input().short_name(), sample }))
}

/// The classes that these distinct labels make, and whether they are negative and positive.
#[pyfunction]
pub fn classes(labels: Vec<String>) -> PyResult<(Vec<String>, bool)> {
    let mut builder = SampleBuilder::new(None);
    let empty = Record::new(Place { file: "the labels", line: 1 }, Text::List(&[]));
    for label in &labels {
        builder.add(Record { label: Some(label), ..empty }).map_err(raise)?;
    }
    let sample = builder.finish().map_err(raise)?;
    Ok((sample.classes().names().to_vec(), sample.classes().is_polar()))
}

/// The fields of a finding for every string.
#[pyfunction]
pub fn outliers<'py>(
    py: Python<'py>,
    strings: &Strings,
    symbols: Option<&str>,
    false_alarms: Option<f64>,
    report: Option<PathBuf>,
    effort: &Effort,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let report = Report::new(report)?;
    let mut search = OutlierSearch::new(split(symbols)?);
    let (summary, outliers) = effort.run(py, |control| {
        let summary = strings.read(control, |record| search.add(record))?;
        let outliers = search.finish(false_alarms, control)?;
        report.save(|| report::of_outliers(&outliers, &strings.input().short_name()))?;
        Ok((summary, outliers))
    })?;
    warn(py, notes(&summary))?;
    fields(py, py.detach(|| outliers.findings(true).collect()))
}

fn split(symbols: Option<&str>) -> PyResult<Option<Split>> {
    let what = "a value of `symbols`; give \"words\" or \"chars\"";
    symbols.map(|name| choice(what, name)).transpose()
}

#[pyfunction]
pub fn combine(runs: Vec<PyRef<'_, Model>>) -> PyResult<Model> {
    library::combine(runs.iter().map(|run| run.0.clone()).collect()).map(Model).map_err(raise)
}

/// The oracle is called on this thread, with a list of symbols. `known` maps tuples of symbols to
/// answers, and gains every new one.
#[pyfunction]
pub fn query(
    oracle: &Bound<'_, PyAny>,
    alphabet: Vec<String>,
    known: &Bound<'_, PyDict>,
    options: &str,
    effort: &Effort,
) -> PyResult<Model> {
    let py = oracle.py();
    let options: QueryOptions = parse(options)?;
    let alphabet = Alphabet::new(alphabet.iter().map(String::as_str));
    let mut answers = answers_from(known, &alphabet)?;
    let names = |string: &[Symbol]| -> Vec<&str> {
        string.iter().map(|&symbol| alphabet.name(symbol)).collect()
    };
    let call_oracle = |string: &[Symbol]| -> PyResult<bool> {
        py.check_signals()?;
        oracle.call1((names(string),))?.extract()
    };
    let mut exception = None;
    let mut ask =
        |string: &[Symbol]| call_oracle(string).map_err(|raised| kept(raised, &mut exception));
    let result = library::query(&alphabet, &mut ask, &mut answers, &options, &effort.control());
    known.clear();
    for (string, answer) in answers.iter() {
        known.set_item(PyTuple::new(py, names(string))?, answer)?;
    }
    exception.map_or_else(|| result.map(Model).map_err(raise), Err)
}

/// The judge is called on this thread, with a list of symbols and whether they are characters.
#[pyfunction]
pub fn query_sample(
    judge: &Bound<'_, PyAny>,
    strings: &Strings,
    symbols: Option<&str>,
    options: &str,
    effort: &Effort,
) -> PyResult<Model> {
    let py = judge.py();
    let query: SampleQuery = parse(options)?;
    let mut builder = SampleBuilder::new(split(symbols)?).for_values();
    let (summary, sample) = effort.run(py, |control| {
        let summary = strings.read(control, |record| builder.add(record))?;
        let sample = builder.with_reading(summary.reading.clone()).finish()?;
        Ok((summary, sample))
    })?;
    warn(py, notes(&summary))?;
    let mut exception = None;
    let mut ask = |symbols: &[String], split| {
        let answer = py
            .check_signals()
            .and_then(|()| judge.call1((symbols, split == Split::Chars))?.extract());
        answer.map_err(|raised| kept(raised, &mut exception))
    };
    let result = query.run(&sample, &mut ask, &effort.control());
    exception.map_or_else(|| result.map(Model).map_err(raise), Err)
}

/// The library cannot carry a Python exception, so that waits in `exception` until the library returns.
pub fn kept(raised: PyErr, exception: &mut Option<PyErr>) -> Error {
    *exception = Some(raised);
    Error::data("the oracle failed")
}

fn answers_from(known: &Bound<'_, PyDict>, alphabet: &Alphabet) -> PyResult<Answers> {
    let mut answers = Answers::new();
    for (names, answer) in known {
        let mut string = Vec::new();
        for name in names.try_iter()? {
            string.push(alphabet.symbol(name?.extract()?));
        }
        if string.contains(&alphabet.unknown()) {
            let fault = format!("the answer for {names} has a symbol that is not in the alphabet");
            return Err(DataError::new_err(fault));
        }
        answers.insert(&string, answer.is_truthy()?);
    }
    Ok(answers)
}

#[pyfunction]
pub fn query_target(
    py: Python<'_>,
    target: &Model,
    options: &str,
    effort: &Effort,
) -> PyResult<Model> {
    let options: QueryOptions = parse(options)?;
    effort.run(py, |control| library::query_target(&target.0, options.method, control).map(Model))
}
