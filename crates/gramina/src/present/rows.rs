//! A row for each string with what a model predicts of it, as text with tabs or as JSON.
//!
//! An input may have millions of strings, and general formatting would take longer than predicting
//! does. So a row is written piece by piece, and each label is spelled only once.

use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::{json as as_json, text};
use crate::apply::{Forecaster, Remaining};
use crate::display::{duration, number, printable};
use crate::model::{Kind, Prediction, Transduce};
use crate::{EMPTY_STRING, Model, Place, Record, Symbol, Text};

/// The most next events in a row of text. JSON has them all.
const MAX_NEXT_EVENTS: usize = 10;
/// A batch takes a fraction of a second.
const BATCH_ROWS: usize = 1_024;

/// The form of the rows, and what they have besides the label or the probability. What a model
/// cannot give is left out.
#[derive(Clone, Copy, Debug, Default)]
pub struct RowOptions {
    /// Whether each row is a JSON object.
    pub json: bool,
    /// Adds the probability of each event that may follow the string.
    pub next: bool,
    /// Adds the states that the string passes through.
    pub path: bool,
    /// Adds the time that the case has left, with an interval.
    pub remaining: bool,
    /// Gives so many of the likeliest outputs of a translator: as text in a row each, and in JSON as a list.
    pub best: Option<usize>,
}

/// Writes the predictions of one model.
pub struct RowWriter<'a> {
    model: &'a Model,
    options: RowOptions,
    /// Each class as a row spells it.
    labels: Vec<String>,
    forecaster: Option<Forecaster<'a>>,
}

impl<'a> RowWriter<'a> {
    /// A writer for the strings that `model` is asked about.
    pub fn new(model: &'a Model, options: RowOptions) -> Self {
        let spell = |name: &String| {
            if options.json { json!(name).to_string() } else { printable(name).into_owned() }
        };
        let forecaster = options.remaining.then(|| Forecaster::new(model).ok()).flatten();
        Self {
            model,
            options,
            forecaster,
            labels: model.classes.names().iter().map(spell).collect(),
        }
    }

    /// Writes the row of a record, whose symbols are `string`.
    #[inline]
    pub fn write<W: Write + ?Sized>(
        &self,
        out: &mut W,
        record: Record<'_>,
        string: &[Symbol],
    ) -> io::Result<()> {
        let automaton = &self.model.automaton;
        self.write_id(out, record)?;
        if let Some(classifier) = automaton.classifier() {
            self.write_prediction(out, &classifier.predict(string))?;
        }
        if let Some(distribution) = automaton.distribution() {
            self.write_log2_prob(out, distribution.log2_prob(string))?;
        }
        if self.model.sides().is_some() {
            self.write_translations(out, record)?;
        } else if automaton.transducer().is_some() {
            self.write_outputs(out, string)?;
        }
        if self.options.path
            && let Some(finder) = automaton.path_finder()
        {
            self.start_field(out, r#","path":"#)?;
            write!(out, "{}", json!(finder.path(string)))?;
        }
        if self.options.next
            && let Ok(events) = self.model.next_after(string)
        {
            self.start_field(out, r#","next":"#)?;
            if self.options.json {
                write!(out, "{}", as_json::events(&events))?;
            } else {
                write!(out, "{}", text::events(&events[..events.len().min(MAX_NEXT_EVENTS)]))?;
            }
        }
        if let Some(forecaster) = &self.forecaster {
            self.write_remaining(out, forecaster.remaining(string))?;
        }
        out.write_all(if self.options.json { b"}\n" } else { b"\n" })
    }

    fn write_remaining<W: Write + ?Sized>(
        &self,
        out: &mut W,
        Remaining { seconds, low, high }: Remaining,
    ) -> io::Result<()> {
        if self.options.json {
            let [seconds, low, high] = [seconds, low, high].map(Value::from);
            write!(
                out,
                r#","remaining_seconds":{seconds},"remaining_low":{low},"remaining_high":{high}"#
            )
        } else {
            write!(out, "\t{} left\t{} to {}", duration(seconds), duration(low), duration(high))
        }
    }

    #[inline]
    fn start_field<W: Write + ?Sized>(&self, out: &mut W, json_key: &str) -> io::Result<()> {
        if self.options.json { out.write_all(json_key.as_bytes()) } else { out.write_all(b"\t") }
    }

    /// A string without an id goes by its line. `serde_json` writes numbers faster than `write!`.
    #[inline]
    fn write_id<W: Write + ?Sized>(&self, out: &mut W, record: Record<'_>) -> io::Result<()> {
        if self.options.json {
            out.write_all(br#"{"id":"#)?;
        }
        match record.id {
            Some(id) if self.options.json => Ok(serde_json::to_writer(out, id)?),
            Some(id) => out.write_all(printable(id).as_bytes()),
            None => Ok(serde_json::to_writer(out, &record.place.line)?),
        }
    }

    #[inline]
    fn write_prediction<W: Write + ?Sized>(
        &self,
        out: &mut W,
        prediction: &Prediction,
    ) -> io::Result<()> {
        let class = prediction.class as usize;
        self.start_field(out, r#","prediction":"#)?;
        out.write_all(self.labels[class].as_bytes())?;
        let Some(&posterior) = prediction.posteriors.get(class) else { return Ok(()) };
        if !self.options.json {
            return write!(out, "\t{}", number(posterior));
        }
        let names = self.model.classes.names().iter().cloned();
        let posteriors: Value = names.zip(prediction.posteriors.iter().copied()).collect();
        write!(out, r#","posterior":{},"posteriors":{posteriors}"#, json!(posterior))
    }

    fn write_translations<W: Write + ?Sized>(
        &self,
        out: &mut W,
        record: Record<'_>,
    ) -> io::Result<()> {
        let all = self
            .model
            .translations(record.text, self.options.best.unwrap_or(1))
            .map_err(io::Error::other)?;
        if self.options.json {
            let best = all.first();
            write!(
                out,
                r#","output":{},"prob":{}"#,
                json!(best.map(|it| &it.symbols)),
                json!(best.map(|it| it.probability))
            )?;
            let each = all.iter().map(|it| json!({"output": it.symbols, "prob": it.probability}));
            return self
                .options
                .best
                .map_or(Ok(()), |_| write!(out, r#","best":{}"#, each.collect::<Value>()));
        }
        if all.is_empty() {
            return write!(out, "\t{}", text::NO_TRANSITION);
        }
        for (at, translation) in all.iter().enumerate() {
            if at > 0 {
                out.write_all(b"\n")?;
                self.write_id(out, record)?;
            }
            write!(
                out,
                "\t{}",
                printable(if translation.symbols.is_empty() {
                    EMPTY_STRING
                } else {
                    &translation.text
                })
            )?;
            if self.model.automaton.kind() == Kind::Translator {
                write!(out, "\t{}", number(translation.probability))?;
            }
        }
        Ok(())
    }

    /// Outputs may hold spaces and commas, so as text each has a column of its own.
    fn write_outputs<W: Write + ?Sized>(&self, out: &mut W, string: &[Symbol]) -> io::Result<()> {
        let outputs = self.model.outputs(string).ok().flatten();
        let machine = self.model.automaton.transducer().and_then(Transduce::as_mealy);
        let first_guess = machine.and_then(|machine| machine.first_guess(string));
        if self.options.json {
            out.write_all(br#","output":"#)?;
            serde_json::to_writer(&mut *out, &outputs)?;
            return first_guess.map_or(Ok(()), |at| write!(out, r#","first_guess":{}"#, at + 1));
        }
        for (at, output) in outputs.unwrap_or_else(|| vec![text::NO_TRANSITION]).iter().enumerate()
        {
            let mark = if first_guess.is_some_and(|first| first <= at) { text::GUESS } else { "" };
            write!(out, "\t{}{mark}", printable(output))?;
        }
        Ok(())
    }

    #[inline]
    fn write_log2_prob<W: Write + ?Sized>(&self, out: &mut W, log2_prob: f64) -> io::Result<()> {
        self.start_field(out, r#","log2_prob":"#)?;
        if self.options.json || log2_prob.is_finite() {
            Ok(serde_json::to_writer(out, &log2_prob)?)
        } else {
            out.write_all(b"-inf")
        }
    }
}

/// Works out the rows of a translator side by side. It holds records back, and so is for files and not for pipes.
pub struct RowBatch<'a> {
    writer: &'a RowWriter<'a>,
    /// The id, the line and the symbols of each.
    waiting: Vec<(Option<String>, u64, Vec<String>)>,
}

impl<'a> RowBatch<'a> {
    /// A batch with no records yet.
    pub fn new(writer: &'a RowWriter<'a>) -> Self {
        Self { writer, waiting: Vec::new() }
    }

    /// Adds a record, and gives the rows so far if they are enough.
    pub fn add(&mut self, record: Record<'_>) -> io::Result<Vec<u8>> {
        let names = self.writer.model.names(record.text);
        self.waiting.push((record.id.map(String::from), record.place.line, names));
        if self.waiting.len() < BATCH_ROWS { Ok(Vec::new()) } else { self.take() }
    }

    /// The rows of the records that wait.
    pub fn take(&mut self) -> io::Result<Vec<u8>> {
        let writer = self.writer;
        let row = |(id, line, names): (Option<String>, u64, Vec<String>)| {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let record = Record::new(Place { file: "", line }, Text::List(&names));
            let mut row = Vec::new();
            writer.write(&mut row, Record { id: id.as_deref(), ..record }, &[]).map(|()| row)
        };
        let rows: io::Result<Vec<Vec<u8>>> = self.waiting.par_drain(..).map(row).collect();
        Ok(rows?.concat())
    }
}
