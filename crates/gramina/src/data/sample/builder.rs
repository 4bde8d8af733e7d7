//! Gathers records into a sample: splits them into symbols, sorts them and counts repeats.
//!
//! The input is seen only once, and the alphabet and the classes are known only at its end. So
//! symbols and labels are first numbered as they come, and renumbered when the sample is finished.

use std::sync::Arc;

use super::pairs::{self, OutputBuilder, Outputs};
use super::sort::distinct_rows;
use super::spaces::Spaces;
use super::timed::StoredTimes;
use super::values::Spacings;
use super::{MAX_CLASSES, MAX_EVENTS, Row, Sample, Shared};
use crate::data::classes::LabelCount;
use crate::data::interner::Interner;
use crate::data::reservoir::Reservoir;
use crate::{Alphabet, Classes, Error, Reading, Record, Result, Split, Symbol, Text};

/// A longer string with spaces is no value, but a text or a trace. It is a round number.
const MAX_VALUE_BYTES: usize = 10_000;

/// Builds a [`Sample`] from one [`Record`] after another.
///
/// ```
/// use gramina::{Place, Record, SampleBuilder, Text};
///
/// let mut builder = SampleBuilder::new(None);
/// let place = Place { file: "visits", line: 1 };
/// builder.add(Record { count: 3, ..Record::new(place, Text::List(&["log in", "pay"])) })?;
/// assert_eq!(builder.finish()?.strings(), 3);
/// # Ok::<(), gramina::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SampleBuilder {
    /// `None` if the strings are to tell. Until they have, each is held as words.
    split: Option<Split>,
    spaces: Spaces,
    /// The rows whose words are not parted by single spaces, with their text, while the split is open.
    odd_spacings: Vec<(usize, String)>,
    /// Whether the strings were guessed to be of words, and are short enough to be values.
    may_be_values: bool,
    is_for_values: bool,
    reading: Reading,
    symbol_names: Interner,
    label_names: Interner,
    outputs: OutputBuilder,
    /// All strings, end to end.
    symbols: Vec<Symbol>,
    rows: Vec<Row>,
    /// The times of some rows, by their indices.
    times: Reservoir<usize>,
    files: Vec<String>,
    /// The symbols and string ends so far, repeats included.
    event_count: u64,
    /// Whether some string has a label that is a sign, as [`Sample::labels_are_signs`] means it.
    has_signs: bool,
}

impl SampleBuilder {
    /// Without `split`, strings split into words if they have spaces inside, else into characters.
    pub fn new(split: Option<Split>) -> Self {
        Self { split, may_be_values: split.is_none(), ..Self::default() }
    }

    /// Says that the sample is for a regular expression. That learner tells values with spaces from
    /// words by itself, so strings of which only some have a space are no error.
    pub fn for_values(self) -> Self {
        Self { is_for_values: true, ..self }
    }

    /// Puts these symbols in the alphabet, whether or not a list of words has them.
    pub(crate) fn with_symbols(mut self, alphabet: &Alphabet) -> Self {
        for name in alphabet.names() {
            self.symbol_names.intern(name);
        }
        self
    }

    /// Notes how the strings were read, so that a model can remember it.
    pub fn with_reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// Adds a string. Fails if the sample grows too large, or has too many different labels.
    pub fn add(&mut self, record: Record<'_>) -> Result<()> {
        let Record { place, label, text, count, .. } = record;
        if count == 0 {
            return Ok(());
        }
        if let Some(output) = record.output {
            self.outputs.add(text, output);
        }
        if ![0, self.rows.len() + 1].contains(&self.outputs.len()) {
            return Err(pairs::mixed(place));
        }
        self.has_signs = self.has_signs || (label.is_some() && record.has_sign());
        let start = self.symbols.len();
        for name in text.symbols(self.split.unwrap_or(Split::Words)) {
            self.symbols.push(self.symbol_names.intern(name));
        }
        let end = self.symbols.len();
        if !matches!(text, Text::Plain(_)) {
            self.split.get_or_insert(Split::Words);
            self.may_be_values = false;
        }
        if let (None, Text::Plain(text), 2..) = (self.split, text, end - start) {
            self.spaces.add(self.rows.len(), text, count);
            self.note_spacing(text);
        }
        if !record.times.is_empty() && record.times.len() == end - start && record.output.is_none()
        {
            self.times.add(record.times, record.log_span, || self.rows.len());
        }
        if self.files.last().is_none_or(|file| file != place.file) {
            self.files.push(place.file.into());
        }
        self.rows.push(Row {
            start: start as u32,
            end: end as u32,
            label: label.map(|label| self.label_names.intern(label)),
            output: 0,
            count,
            file: self.files.len() as u32 - 1,
            line: place.line.try_into().unwrap_or(u32::MAX),
        });
        if self.label_names.names().len() > MAX_CLASSES {
            let message = format!(
                "more than {MAX_CLASSES} different labels; check that they are labels and not ids"
            );
            return Err(Error::limit(message).at(place));
        }
        self.count_events(end - start + 1, count)
    }

    fn note_spacing(&mut self, text: &str) {
        self.may_be_values &= text.len() <= MAX_VALUE_BYTES;
        if self.may_be_values
            && (text.contains("  ") || text.contains('\t') || text.trim_ascii() != text)
        {
            self.odd_spacings.push((self.rows.len(), text.into()));
        }
    }

    /// The sample of all that was added. Fails if that is nothing.
    pub fn finish(mut self) -> Result<Sample> {
        let (alphabet, classes) = self.renumber()?;
        let sample = self.into_sample(alphabet, classes);
        // If spacing is all that tells a negative string from a positive one, spaces are symbols.
        let has_odd_spacings = sample.shared.spacings.as_ref().is_some_and(|odd| !odd.is_empty());
        if has_odd_spacings && sample.first_conflict().is_some() {
            let chars = sample.split_as(Split::Chars);
            if chars.first_conflict().is_none() {
                return Ok(chars);
            }
        }
        Ok(sample)
    }

    /// As [`Self::finish`], and the same strings again as they were added, neither sorted nor joined.
    pub(crate) fn finish_with_rows(mut self) -> Result<(Sample, Sample)> {
        let (alphabet, classes) = self.renumber()?;
        let rows = self.rows.clone();
        let sample = self.into_sample(alphabet, classes);
        let as_added = sample.with_rows(rows);
        Ok((sample, as_added))
    }

    fn renumber(&mut self) -> Result<(Alphabet, Classes)> {
        if self.rows.is_empty() {
            return Err(Error::data("there are no strings to learn from"));
        }
        if self.split.is_none() {
            self.outputs.is_input_guessed = true;
            self.split = Some(if self.outputs.len() > 0 {
                self.outputs.input_split()
            } else {
                let words = self.symbol_names.names();
                self.spaces.split(&self.rows, &self.files, words, !self.is_for_values)?
            });
            if self.split == Some(Split::Chars) {
                self.split_words_into_chars()?;
            }
        }
        let alphabet = Alphabet::renumbering(&self.symbol_names, &mut self.symbols);
        Ok((alphabet, self.renumber_labels()))
    }

    /// The outputs, if there are any. Each row is given the index of its own.
    fn number_outputs(&mut self) -> Option<Outputs> {
        let split = self.split.filter(|_| self.outputs.len() > 0)?;
        let (outputs, indices) = std::mem::take(&mut self.outputs).finish(split);
        for (row, index) in self.rows.iter_mut().zip(indices) {
            row.output = index;
        }
        self.may_be_values = false;
        Some(outputs)
    }

    fn into_sample(mut self, alphabet: Alphabet, classes: Classes) -> Sample {
        let outputs = self.number_outputs();
        let rows = distinct_rows(&self.rows, &self.symbols, alphabet.len());
        let is_guess = self.may_be_values && self.split == Some(Split::Words);
        let shared = Shared {
            times: self.stored_times(&rows),
            spacings: is_guess.then(|| self.spacings(&rows)),
            alphabet,
            split: self.split.unwrap_or(Split::Chars),
            classes,
            labels_are_signs: self.has_signs,
            reading: self.reading,
            symbols: self.symbols,
            files: self.files,
            outputs,
        };
        Sample { shared: Arc::new(shared), rows }
    }

    fn spacings(&self, distinct: &[Row]) -> Spacings {
        let mut spacings = Spacings::default();
        for (index, text) in &self.odd_spacings {
            let joined = self.joined_row(*index, distinct);
            spacings.entry(joined.start).or_default().push((self.rows[*index], text.clone()));
        }
        spacings
    }

    fn stored_times(&mut self, distinct: &[Row]) -> Vec<StoredTimes> {
        let cases = std::mem::take(&mut self.times).finish();
        let store = |(index, times, is_sampled): (usize, _, _)| {
            let row = Row { count: self.rows[index].count, ..self.joined_row(index, distinct) };
            StoredTimes { row, index, times, is_sampled }
        };
        cases.map(store).collect()
    }

    /// The one of the `distinct` rows that the row at `index` has been joined into.
    fn joined_row(&self, index: usize, distinct: &[Row]) -> Row {
        let key = |row: &Row| (row.string(&self.symbols), row.label);
        distinct[distinct.partition_point(|other| key(other) < key(&self.rows[index]))]
    }

    fn count_events(&mut self, events: usize, repeats: u32) -> Result<()> {
        self.event_count += events as u64 * u64::from(repeats);
        if self.event_count > MAX_EVENTS as u64 {
            return Err(Error::limit(format!(
                "the input has more than {MAX_EVENTS} symbols; learn from a part of it"
            )));
        }
        Ok(())
    }

    /// Splits the strings, which were held as words, into characters.
    fn split_words_into_chars(&mut self) -> Result<()> {
        let word_names = std::mem::take(&mut self.symbol_names);
        let words = std::mem::take(&mut self.symbols);
        for index in 0..self.rows.len() {
            let mut row = self.rows[index];
            let word_count = row.length();
            let text = match *row.string(&words) {
                [] => "",
                [word] => word_names.name(word),
                _ => self.spaces.text_of(index),
            };
            row.start = self.symbols.len() as u32;
            for name in Text::Plain(text).symbols(Split::Chars) {
                self.symbols.push(self.symbol_names.intern(name));
            }
            row.end = self.symbols.len() as u32;
            self.rows[index] = row;
            // Each word has already been counted as one symbol.
            self.count_events(row.length() - word_count, row.count)?;
        }
        Ok(())
    }

    /// Decides what the labels mean, and renumbers them to match.
    fn renumber_labels(&mut self) -> Classes {
        let labels = self.label_names.names();
        let mut counts: Vec<_> =
            labels.iter().map(|label| LabelCount { label, count: 0 }).collect();
        for row in &self.rows {
            if let Some(label) = row.label {
                counts[label as usize].count += row.count;
            }
        }
        let classes = Classes::from_counts(counts);
        let renumbered: Vec<_> = labels.iter().map(|label| classes.class(label)).collect();
        for row in &mut self.rows {
            row.label = row.label.and_then(|label| renumbered[label as usize]);
        }
        classes
    }
}
