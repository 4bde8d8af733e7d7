//! One file or table of an input, and handing it to the reader of its format.

use std::io::Read;
use std::path::PathBuf;

use super::logs::events::EventLog;
use super::logs::xes;
use super::raw::RawLog;
use super::source::{Bytes, Source};
use super::strings::{counted, fasta, lines, pairs};
use super::survey::Examples;
use super::tables::{arrow, csv, jsonl, parquet};
use super::{Format, ReadOptions, RecordBatch, detect, options};
use crate::display::quoted;
use crate::{Classes, Column, Columns, Place, Record, Result};

/// Takes one string after another.
pub type Sink<'a> = &'a mut dyn FnMut(Record<'_>) -> Result<()>;

/// One event, passed on as soon as it has been read.
#[derive(Clone, Copy, Debug)]
pub struct Arrival<'a> {
    /// Its line.
    pub place: Place<'a>,
    /// The id of its case. A line of a raw log may have none.
    pub case: Option<&'a str>,
    /// Its activity, or its template.
    pub symbol: &'a str,
    /// Whether it is a line of a raw log that fits none of the model's templates.
    pub is_new_line: bool,
    /// Its time, as in [`Record::times`].
    pub seconds: Option<f64>,
    /// Its text, if it comes from a raw log.
    pub line: Option<&'a str>,
}

/// Takes one event after another.
pub(super) type LiveSink<'a> = &'a mut dyn FnMut(Arrival<'_>) -> Result<()>;

/// Passes strings of the caller's own to a sink.
pub(super) type Producer<'a> = Box<dyn FnOnce(Sink<'_>) -> Result<()> + Send + 'a>;

pub(super) struct Part<'a> {
    pub name: String,
    pub origin: Origin<'a>,
    /// The label that the user gives to all its strings.
    pub label: Option<String>,
}

pub(super) enum Origin<'a> {
    /// It is opened only in its turn, as there may be more files than can be open at once.
    Path(PathBuf),
    Stream(Box<dyn Read + Send>),
    Batches(Vec<RecordBatch>),
    Records(Producer<'a>),
}

/// A part whose format is known.
pub(super) enum Opened<'a> {
    Text(Source, Format),
    Parquet(Bytes),
    Batches(Vec<RecordBatch>),
    Records(Producer<'a>),
}

/// Where a reader puts what it finds.
pub(super) struct Destination<'a> {
    pub options: &'a ReadOptions,
    /// What messages call the part.
    pub name: &'a str,
    /// Takes the whole strings, and `log` the events.
    pub strings: Sink<'a>,
    pub log: &'a mut EventLog,
    /// If there is one, it takes the events in place of `log`.
    pub live: Option<LiveSink<'a>>,
}

/// What a reader has seen of a table.
#[derive(Default)]
pub(super) struct Shape {
    /// The columns that it has used.
    pub columns: Columns,
    pub examples: Examples,
}

impl<'a> Origin<'a> {
    pub fn open(self, name: &str, options: &ReadOptions) -> Result<Opened<'a>> {
        let bytes = match self {
            Self::Path(path) => Bytes::open(&path, options.queries)?,
            Self::Stream(reader) => Bytes::new(name.into(), reader)?,
            Self::Batches(batches) => return Ok(Opened::Batches(batches)),
            Self::Records(producer) => return Ok(Opened::Records(producer)),
        };
        if options
            .format
            .map_or_else(|| parquet::recognise(&bytes), |given| given == Format::Parquet)
        {
            return Ok(Opened::Parquet(bytes));
        }
        let encoding = options::encoding(&options.reading)
            .or_else(|| xes::declared_encoding(bytes.start()))
            .or_else(|| options::encoding(options.learned()?));
        let mut source = bytes.decode(encoding);
        let format = match options.format {
            Some(format) => format,
            None => detect::format(&mut source, options)?,
        };
        Ok(Opened::Text(source, format))
    }
}

impl Opened<'_> {
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Text(_, format) => Some(*format),
            Self::Parquet(_) | Self::Batches(_) => Some(Format::Parquet),
            Self::Records(_) => None,
        }
    }

    /// `raw` has what the earlier files of a raw log have shown.
    pub fn read(self, mut to: Destination<'_>, raw: &mut RawLog) -> Result<Shape> {
        let options = to.options;
        let drops_labels = options.reading.columns.label == Some(Column::Absent);
        let mut each = |record: Record<'_>| {
            (to.strings)(Record { label: record.label.filter(|_| !drops_labels), ..record })
        };
        match self {
            Self::Batches(batches) => return arrow::read(batches.into_iter().map(Ok), to),
            Self::Parquet(bytes) => return parquet::read(bytes, to),
            Self::Records(producer) => producer(to.strings)?,
            Self::Text(source, format) => match format {
                Format::Csv => return csv::read(source, to),
                Format::Jsonl => return jsonl::read(source, to),
                Format::Log => raw.read(source, &mut to)?,
                Format::Xes => xes::read(source, options, to.log)?,
                Format::Lines | Format::Stamina => lines::read(source, format, each)?,
                Format::Pairs => pairs::read(source, each)?,
                Format::Abbadingo | Format::Pautomac => counted::read(source, format, each)?,
                Format::Fasta => fasta::read(source, options, &mut each)?,
                Format::Parquet => unreachable!("it is never opened as text"),
            },
        }
        Ok(Shape::default())
    }
}

/// `record` with the label that is `given` to its whole file. Fails if its own says otherwise.
#[inline]
pub(super) fn with_label<'a>(record: Record<'a>, given: Option<&'a str>) -> Result<Record<'a>> {
    let Some(given) = given else { return Ok(record) };
    if record.label.is_some_and(|own| own != given) {
        let polar = Classes::default();
        let contradicts =
            |own: &&str| polar.class(own).is_none_or(|class| polar.class(given) != Some(class));
        if let Some(own) = polar.given(record.label).filter(contradicts) {
            return Err(record.place.error(format!(
                "this string is labelled {}, but its file is given as {}; give the file without a label",
                quoted(own),
                quoted(given)
            )));
        }
    }
    Ok(Record { label: Some(given), ..record })
}
