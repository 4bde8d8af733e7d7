//! Reads one or more files or tables as one input.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;

use super::logs::Evidence;
use super::logs::events::EventLog;
use super::part::{Arrival, Destination, LiveSink, Opened, Origin, Part, Sink, with_label};
use super::raw::{Lister, RawLog, TemplateList, excerpts};
use super::source::{Live, Source};
use super::strings::lists::Lists;
use super::summary::{PartSummary, Summary, list_names};
use super::survey::{Examples, Survey};
use super::tables::refuse_row_numbers;
use super::{Format, ReadOptions, RecordBatch, source};
use crate::{Error, Reading, Record, Result, Text};

/// Files and tables that are read together. Whole strings are passed on as they come, and the cases
/// of event logs after the last file, because any file may have more of a case.
///
/// ```
/// use gramina::read::{Input, ReadOptions};
///
/// let monday = "case,activity,time\n7,Order,2026-03-02 23:00\n7,Pay,2026-03-02 23:50\n";
/// let tuesday = "case,activity,time\n7,Ship,2026-03-03 00:30\n";
/// let input = Input::new(&ReadOptions::default())
///     .reader("monday.csv", monday.as_bytes())
///     .reader("tuesday.csv", tuesday.as_bytes());
///
/// let mut lengths = Vec::new();
/// input.read(|record| {
///     lengths.push(record.times.len());
///     Ok(())
/// })?;
/// assert_eq!(lengths, [3]);
/// # Ok::<(), gramina::Error>(())
/// ```
#[must_use]
pub struct Input<'a> {
    parts: Vec<Part<'a>>,
    options: ReadOptions,
}

/// What is known once every part has been read, and before the events are put together.
struct Gathered {
    log: EventLog,
    raw: RawLog,
    summary: Summary,
    examples: Examples,
    /// Whether any part had whole strings.
    has_strings: bool,
}

impl<'a> Input<'a> {
    /// An input that has nothing in it yet.
    pub fn new(options: &ReadOptions) -> Self {
        Self { parts: Vec::new(), options: options.clone() }
    }

    /// Adds a file, or standard input for `-`.
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        self.with(source::name_of(path), Origin::Path(path.into()))
    }

    /// Adds any stream of bytes. `name` stands for it in messages, and may suggest its format.
    pub fn reader(self, name: &str, reader: impl Read + Send + 'static) -> Self {
        self.with(name.into(), Origin::Stream(Box::new(reader)))
    }

    /// As [`Self::reader`], for a stream whose writer may take its time. Its lines are read as they come.
    pub fn pipe(self, name: &str, reader: impl Read + Send + 'static) -> Self {
        self.reader(name, Live::new(reader))
    }

    /// Adds an Arrow table. Messages call its rows lines.
    pub fn table(self, name: &str, batches: Vec<RecordBatch>) -> Self {
        self.with(name.into(), Origin::Batches(batches))
    }

    /// Adds the strings that `produce` passes to its argument.
    pub fn records(
        self,
        name: &str,
        produce: impl FnOnce(Sink<'_>) -> Result<()> + Send + 'a,
    ) -> Self {
        self.with(name.into(), Origin::Records(Box::new(produce)))
    }

    /// Gives a `label` to all strings of what was added last.
    pub fn labelled(mut self, label: &str) -> Self {
        if let Some(part) = self.parts.last_mut() {
            part.label = Some(label.into());
        }
        self
    }

    fn with(mut self, name: String, origin: Origin<'a>) -> Self {
        self.parts.push(Part { name, origin, label: None });
        self
    }

    /// What messages call the input.
    pub fn name(&self) -> String {
        list_names(self.parts.iter().map(|part| part.name.as_str()).collect())
    }

    /// The same without the folders of its files, for a report.
    pub fn short_name(&self) -> String {
        list_names(self.parts.iter().map(|part| crate::display::base_name(&part.name)).collect())
    }

    /// Calls `each` on every string, in order. An input of files without any strings is an error.
    pub fn read(self, mut each: impl FnMut(Record<'_>) -> Result<()>) -> Result<Summary> {
        let Self { parts, options } = self;
        let mut lists = Lists::new(&options);
        let Gathered { mut log, raw, mut summary, has_strings, .. } =
            gather(parts, &options, &mut |record| lists.add(record, &mut each), None)?;
        raw.finish(&options, &mut log, &mut summary);
        lists.finish(&mut summary, &mut each)?;
        if log.is_empty() {
            options.check_without_events()?;
            return Ok(summary);
        }
        let pieces = log.events_by_piece();
        let evidence = match &options.survey {
            Some(whole) => whole.evidence.clone(),
            None => Evidence::gather(&log, &pieces, false),
        };
        // In a table of pairs, an id that no two rows share only names each pair.
        let are_whole = (log.has_outputs || options.has_outputs())
            && evidence.event_count == evidence.piece_count;
        if !has_strings && !are_whole {
            options.check_without_strings()?;
        }
        for part in &summary.parts {
            refuse_row_numbers(part, &options, &evidence)?;
        }
        let mut lists = Lists::new(&options);
        log.finish(
            pieces,
            &options,
            &evidence,
            raw.outlet.spool.as_ref(),
            &mut summary,
            |record, label| {
                let record = with_label(record, label)?;
                if !are_whole {
                    return each(record);
                }
                let output = record.output.map(only_cell);
                lists.add(
                    Record { text: only_cell(record.text), output, times: &[], ..record },
                    &mut each,
                )
            },
        )?;
        lists.finish(&mut summary, &mut each)?;
        Ok(summary)
    }

    /// Calls `each` on every event as soon as it has been read. Nothing is kept, and nothing is sorted.
    pub fn follow(self, mut each: impl FnMut(Arrival<'_>) -> Result<()>) -> Result<Summary> {
        let options = ReadOptions { queries: true, keeps_lines: false, ..self.options };
        let refuse = &mut |record: Record<'_>| Err(not_followed(record.place.file));
        let Gathered { mut log, raw, mut summary, .. } =
            gather(self.parts, &options, refuse, Some(&mut each))?;
        if !log.is_empty() {
            return Err(not_followed("an XES log"));
        }
        raw.finish(&options, &mut log, &mut summary);
        Ok(summary)
    }

    /// The kinds of line in its files, which are taken for raw logs.
    pub fn templates(self) -> Result<TemplateList> {
        let name = self.name();
        let mut lister = Lister::default();
        for part in self.parts {
            lister.read(open_log(part, &self.options)?, &self.options)?;
        }
        let list = lister.finish();
        if list.counts.is_empty() {
            Err(Error::data(format!("{name} holds no lines")))
        } else {
            Ok(list)
        }
    }

    /// If its first file is a raw log, the reading by which [`Self::excerpts`] deals all its files alike.
    pub fn settle_raw_log(self) -> Result<Option<Reading>> {
        let Some(part) = self.parts.into_iter().next() else { return Ok(None) };
        let Opened::Text(source, Format::Log) = part.origin.open(&part.name, &self.options)? else {
            return Ok(None);
        };
        excerpts::settle(source, &self.options).map(Some)
    }

    /// For each of its files, so many excerpts, of which each has whole cases. Those at one index are
    /// a part of the log, to be [surveyed](Survey) and read with [`ReadOptions::is_excerpt`].
    pub fn excerpts(self, count: NonZeroUsize) -> Result<Vec<Vec<String>>> {
        let deal =
            |part| excerpts::deal(open_log(part, &self.options)?, &self.options, count.get());
        self.parts.into_iter().map(deal).collect()
    }

    /// What this part of a table shows of how to read the whole.
    pub fn survey(self) -> Result<Survey> {
        let Gathered { log, raw, mut summary, examples, .. } =
            gather(self.parts, &self.options, &mut |_| Ok(()), None)?;
        let columns = summary.parts.pop().map(|part| part.columns).unwrap_or_default();
        Ok(Survey {
            columns,
            examples,
            census: raw.census,
            line_counts: raw.counts,
            evidence: Evidence::gather(&log, &log.events_by_piece(), true),
        })
    }
}

/// Reads all `parts`. It passes their whole strings on, and keeps their events unless they are `live`.
fn gather(
    parts: Vec<Part<'_>>,
    options: &ReadOptions,
    strings: Sink<'_>,
    mut live: Option<LiveSink<'_>>,
) -> Result<Gathered> {
    options.check()?;
    let mut log = EventLog::new(options.pick(|reading| &reading.dates).copied());
    let mut summary = Summary { reading: options.reading.clone(), ..Summary::default() };
    let mut raw = RawLog::default();
    let mut examples = Examples::default();
    let mut formats = Vec::new();
    let mut string_count = 0_u64;
    let part_count = parts.len();
    for Part { name, origin, label } in parts {
        let opened = origin.open(&name, options)?;
        let format = opened.format();
        formats.push(format);
        if formats.len() == part_count {
            options.check_formats(&formats)?;
        }
        log.start_file(&name, label.as_deref());
        let counts_before = (string_count, log.piece_count());
        let strings = &mut |record: Record<'_>| {
            string_count += 1;
            strings(with_label(record, label.as_deref())?)
        };
        let may_be_empty = live.is_some() || options.is_excerpt;
        let live = live.as_mut().map(|live| &mut **live as LiveSink<'_>);
        let shape = opened
            .read(Destination { options, name: &name, strings, log: &mut log, live }, &mut raw)?;
        if !may_be_empty && formats.len() == part_count {
            raw.check_has_cases(&name, &log)?;
        }
        if !may_be_empty && format.is_some() && counts_before == (string_count, log.piece_count()) {
            // A day without events is a part of a log like any other, but a class needs its strings.
            let error = no_strings(&name, format);
            if label.is_some() || (formats.len() == part_count && counts_before == (0, 0)) {
                return Err(error);
            }
            summary.notes.push(error.to_string().into());
        }
        examples.merge(shape.examples);
        summary.parts.push(PartSummary { name, format, columns: shape.columns });
    }
    Ok(Gathered { log, raw, summary, examples, has_strings: string_count > 0 })
}

/// Opens a part as a raw log, whatever it looks like.
fn open_log(part: Part<'_>, options: &ReadOptions) -> Result<Source> {
    let options = ReadOptions { format: Some(Format::Log), ..options.clone() };
    options.check()?;
    options.check_formats(&[options.format])?;
    match part.origin.open(&part.name, &options)? {
        Opened::Text(source, _) => Ok(source),
        Opened::Parquet(_) | Opened::Batches(_) | Opened::Records(_) => {
            Err(Error::data(format!("{} is not a file of lines", part.name)))
        }
    }
}

/// The text of a list that has one symbol.
fn only_cell(text: Text<'_>) -> Text<'_> {
    if let Text::List(&[cell]) = text { Text::from_line(cell) } else { text }
}

fn not_followed(name: &str) -> Error {
    Error::usage(format!("only events can be followed as they come, and {name} has whole strings"))
}

fn no_strings(name: &str, format: Option<Format>) -> Error {
    let mut message = format!("{name} holds no strings");
    if format == Some(Format::Lines) {
        message += "; write one a line, and ε for the empty string";
    }
    Error::data(message)
}
