//! Strings from Python, wherever they are: in memory, in files, or in tables.

use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_pyarrow::FromPyArrow;
use gramina::read::{
    Format, Input, ReadOptions, RecordBatch, Sink, Summary, Survey, TemplateList, is_text_log,
};
use gramina::{Control, Error, Record, Result, Split, Tally, Text};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::Serialize;

use crate::error::{DataError, notes};
use crate::memory::InMemory;
use crate::model::Model;
use crate::options::parse;
use crate::work::run;

enum Source {
    Memory(InMemory),
    Parts(Vec<Part>),
    Tally(Tally),
}

enum Part {
    File(PathBuf),
    Text(Arc<[u8]>),
    Arrow(Vec<RecordBatch>),
}

impl Part {
    fn new(part: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Ok(text) = part.cast::<PyBytes>() {
            return Ok(Self::Text(text.as_bytes().into()));
        }
        if !part.hasattr("__arrow_c_stream__")? {
            return Ok(Self::File(part.extract()?));
        }
        let batches = RecordBatchStreamReader::from_pyarrow_bound(part)?.collect::<Result<_, _>>();
        batches
            .map(Self::Arrow)
            .map_err(|cause| DataError::new_err(format!("cannot read the table: {cause}")))
    }
}

/// Strings that can be read any number of times.
#[pyclass(frozen, module = "gramina._native")]
pub struct Strings {
    source: Arc<Source>,
    options: ReadOptions,
    /// If these are given, they replace the labels or the counts that the source has.
    labels: Option<Vec<Option<String>>>,
    counts: Option<Vec<u32>>,
}

/// A string as it came, so that it can be passed back.
#[derive(IntoPyObject)]
enum OwnedText {
    Plain(String),
    List(Vec<String>),
}

type Listing = (Vec<(String, u64)>, Vec<(u64, usize)>);

#[pymethods]
impl Strings {
    #[new]
    fn new(items: &Bound<'_, PyAny>, options: &str, model: Option<&Model>) -> PyResult<Self> {
        Self::of(Source::Memory(InMemory::new(items)?), options, model)
    }

    /// Each part is a path, an Arrow table, or the bytes of a file.
    #[staticmethod]
    fn parts(parts: Vec<Bound<'_, PyAny>>, options: &str, model: Option<&Model>) -> PyResult<Self> {
        Self::of(
            Source::Parts(parts.iter().map(Part::new).collect::<PyResult<_>>()?),
            options,
            model,
        )
    }

    /// The same strings, with a label or a count for each in place of their own.
    fn annotated(&self, labels: Option<Vec<Option<String>>>, counts: Option<Vec<u32>>) -> Self {
        Self { source: self.source.clone(), options: self.options.clone(), labels, counts }
    }

    /// What this part of a table shows of how to read the whole, as JSON.
    fn survey(&self, py: Python<'_>) -> PyResult<String> {
        run(py, |_| Ok(to_json(&self.input().survey()?)))
    }

    /// Each string's case id, if it has one.
    fn ids(&self, py: Python<'_>) -> PyResult<Vec<Option<String>>> {
        let mut ids = Vec::new();
        run(py, |control| {
            self.read(control, |record| {
                ids.push(record.id.map(String::from));
                Ok(())
            })
        })?;
        Ok(ids)
    }

    /// The strings that a tally stands for.
    #[staticmethod]
    fn of_tally(tally: &str, options: &str) -> PyResult<Self> {
        Self::of(Source::Tally(parse_tally(tally)?), options, None)
    }

    /// Each string as it came, with its label and its count.
    fn rows(&self, py: Python<'_>) -> PyResult<Vec<(OwnedText, Option<String>, u32)>> {
        let mut rows = Vec::new();
        run(py, |control| {
            self.read(control, |record| {
                let string = if let Text::Plain(text) = record.text {
                    OwnedText::Plain(text.into())
                } else {
                    OwnedText::List(record.text.symbols(Split::Words).map(String::from).collect())
                };
                rows.push((string, record.label.map(String::from), record.count));
                Ok(())
            })
        })?;
        Ok(rows)
    }

    /// Their tally and the reading that a model should remember, both as JSON, and the notes on it.
    fn tally(&self, py: Python<'_>) -> PyResult<(String, String, Vec<String>)> {
        let mut tally = Tally::default();
        let summary = run(py, |control| self.read(control, |record| tally.add(record)))?;
        Ok((to_json(&tally), to_json(&summary.reading), notes(&summary)))
    }

    /// Each template with its count, and each line's number with the index of its template, if `by_line`.
    fn templates(&self, py: Python<'_>, by_line: bool) -> PyResult<Listing> {
        let TemplateList { counts, lines } = run(py, |_| self.input().templates())?;
        Ok((counts, if by_line { lines } else { Vec::new() }))
    }

    /// If they are a raw log, the reading that deals all its files alike, as JSON.
    fn settle_raw_log(&self, py: Python<'_>) -> PyResult<Option<String>> {
        Ok(run(py, |_| self.input().settle_raw_log())?.as_ref().map(to_json))
    }

    /// So many excerpts of each file of a raw log.
    fn excerpts(&self, py: Python<'_>, count: NonZeroUsize) -> PyResult<Vec<Vec<String>>> {
        run(py, |_| self.input().excerpts(count))
    }
}

impl Strings {
    fn of(source: Source, options: &str, model: Option<&Model>) -> PyResult<Self> {
        let mut options: ReadOptions = parse(options)?;
        if let Some(Model(model)) = model {
            options = options.for_model(model);
        }
        Ok(Self { source: Arc::new(source), options, labels: None, counts: None })
    }

    /// What messages call them.
    pub fn name(&self) -> String {
        self.input().name()
    }

    pub fn input(&self) -> Input<'_> {
        self.input_with(&self.options)
    }

    pub fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// The same strings, read by other `options`.
    pub fn input_with(&self, options: &ReadOptions) -> Input<'_> {
        let input = Input::new(options);
        let parts = match &*self.source {
            // The counts are part of the evidence for how strings split.
            Source::Memory(strings) => {
                let counts = self.counts.as_deref().unwrap_or_default();
                return input.records("the data", move |each: Sink<'_>| strings.read(counts, each));
            }
            Source::Tally(tally) => {
                return input.records("the data", |each: Sink<'_>| tally.read(each));
            }
            Source::Parts(parts) => parts,
        };
        parts.iter().zip(1..).fold(input, |input, (part, number)| {
            let noun = if options.format == Some(Format::Log) { "log" } else { "table" };
            let name =
                if parts.len() == 1 { format!("the {noun}") } else { format!("{noun} {number}") };
            match part {
                Part::File(path) => input.file(path),
                Part::Text(text) => input.reader(&name, Cursor::new(text.clone())),
                Part::Arrow(batches) => input.table(&name, batches.clone()),
            }
        })
    }

    /// Calls `each` on every string.
    pub fn read(
        &self,
        control: &Control,
        mut each: impl FnMut(Record<'_>) -> Result<()>,
    ) -> Result<Summary> {
        let mut seen = 0;
        let summary = self.input().read(|record| {
            if control.is_stopped() {
                return Err(Error::limit("stopped while reading"));
            }
            // Too few labels or counts are reported below, once the strings are counted.
            let label = match &self.labels {
                Some(labels) => labels.get(seen).and_then(Option::as_deref),
                None => record.label,
            };
            let given_count = self.counts.as_ref().and_then(|counts| counts.get(seen).copied());
            seen += 1;
            each(Record { label, count: given_count.unwrap_or(record.count), ..record })
        })?;
        check_length(self.labels.as_deref(), "labels", seen)?;
        check_length(self.counts.as_deref(), "counts", seen)?;
        Ok(summary)
    }
}

/// The survey of a table, as JSON, from those of its `parts` in order.
#[pyfunction]
pub fn merge_surveys(parts: Vec<String>) -> PyResult<Option<String>> {
    let parts: Vec<Survey> = parts.iter().map(|part| parse(part)).collect::<PyResult<_>>()?;
    let whole = parts.into_iter().reduce(|mut whole, part| {
        whole.merge(part);
        whole
    });
    Ok(whole.as_ref().map(to_json))
}

/// The sum of some tallies, all as JSON.
#[pyfunction]
pub fn merge_tallies(py: Python<'_>, parts: Vec<String>) -> PyResult<String> {
    py.detach(|| {
        let mut whole = Tally::default();
        for part in &parts {
            whole.merge(parse_tally(part)?);
        }
        Ok(to_json(&whole))
    })
}

/// Whether these first lines are those of a raw log in plain text.
#[pyfunction]
pub fn is_raw_log(lines: Vec<String>) -> bool {
    is_text_log("", &lines)
}

fn parse_tally(json: &str) -> PyResult<Tally> {
    serde_json::from_str(json)
        .map_err(|cause| DataError::new_err(format!("cannot read a tally: {cause}")))
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("it has only text for keys")
}

fn check_length<T>(given: Option<&[T]>, what: &str, strings: usize) -> Result<()> {
    match given.map(<[T]>::len) {
        Some(length) if length != strings => {
            Err(Error::data(format!("there are {strings} strings but {length} {what}")))
        }
        _ => Ok(()),
    }
}
