//! Gathers records into a sample: splits them into symbols, sorts them and counts repeats.
//!
//! The input is seen only once, and the alphabet and the classes are known only at its end. So
//! symbols and labels are first numbered as they come, and renumbered when the sample is finished.

use std::sync::Arc;

use super::spaces::Spaces;
use super::{MAX_CLASSES, MAX_EVENTS, Row, Sample, Shared};
use crate::data::classes::LabelCount;
use crate::data::interner::Interner;
use crate::{Alphabet, Classes, Error, Reading, Record, Result, Split, Symbol, Text};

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
    reading: Reading,
    symbol_names: Interner,
    label_names: Interner,
    /// All strings, end to end.
    symbols: Vec<Symbol>,
    rows: Vec<Row>,
    files: Vec<String>,
    /// The symbols and string ends so far, repeats included.
    event_count: u64,
    /// Whether some string has a label that is a sign, as [`Sample::labels_are_signs`] means it.
    has_signs: bool,
}

impl SampleBuilder {
    /// Without `split`, strings split into words if they have spaces inside, else into characters.
    pub fn new(split: Option<Split>) -> Self {
        Self { split, ..Self::default() }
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
        self.has_signs = self.has_signs || (label.is_some() && record.has_sign());
        let start = self.symbols.len();
        for name in text.symbols(self.split.unwrap_or(Split::Words)) {
            self.symbols.push(self.symbol_names.intern(name));
        }
        let end = self.symbols.len();
        if !matches!(text, Text::Plain(_)) {
            self.split.get_or_insert(Split::Words);
        }
        if let (None, Text::Plain(text), 2..) = (self.split, text, end - start) {
            self.spaces.add(self.rows.len(), text, count);
        }
        if self.files.last().is_none_or(|file| file != place.file) {
            self.files.push(place.file.into());
        }
        self.rows.push(Row {
            start: start as u32,
            end: end as u32,
            label: label.map(|label| self.label_names.intern(label)),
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

    /// The sample of all that was added. Fails if that is nothing.
    pub fn finish(mut self) -> Result<Sample> {
        let (alphabet, classes) = self.renumber()?;
        Ok(self.into_sample(alphabet, classes))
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
            self.split =
                Some(self.spaces.split(&self.rows, &self.files, self.symbol_names.names())?);
            if self.split == Some(Split::Chars) {
                self.split_words_into_chars()?;
            }
        }
        Ok((self.renumber_symbols(), self.renumber_labels()))
    }

    fn into_sample(self, alphabet: Alphabet, classes: Classes) -> Sample {
        let rows = self.distinct_rows(alphabet.len());
        let shared = Shared {
            alphabet,
            split: self.split.unwrap_or(Split::Chars),
            classes,
            labels_are_signs: self.has_signs,
            reading: self.reading,
            symbols: self.symbols,
            files: self.files,
        };
        Sample { shared: Arc::new(shared), rows }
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

    /// Makes the alphabet, and renumbers the symbols to match.
    fn renumber_symbols(&mut self) -> Alphabet {
        let names = self.symbol_names.names();
        let alphabet = Alphabet::new(names.iter().map(String::as_str));
        let renumbered: Vec<Symbol> = names.iter().map(|name| alphabet.symbol(name)).collect();
        for symbol in &mut self.symbols {
            *symbol = renumbered[*symbol as usize];
        }
        alphabet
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

    /// Sorts the rows by string and label, and merges equal ones into the first of them.
    fn distinct_rows(&self, alphabet_size: usize) -> Vec<Row> {
        // Comparing numbers is much faster than comparing strings, and the first symbols settle
        // nearly every comparison. Only rows with equal prefixes are compared in full.
        let symbol_bits = usize::BITS - alphabet_size.max(1).leading_zeros();
        let entry = |(index, row): (usize, &Row)| SortEntry {
            prefix: pack_prefix(row.string(&self.symbols), symbol_bits),
            index,
        };
        let mut entries: Vec<SortEntry> = self.rows.iter().enumerate().map(entry).collect();
        entries.sort_unstable_by_key(|entry| entry.prefix);

        let string_and_label = |entry: &SortEntry| {
            let row = &self.rows[entry.index];
            (row.string(&self.symbols), row.label)
        };
        let mut distinct = Vec::with_capacity(entries.len());
        for ties in entries.chunk_by_mut(|a, b| a.prefix == b.prefix) {
            ties.sort_unstable_by_key(|entry| (string_and_label(entry), entry.index));
            for repeats in ties.chunk_by(|a, b| string_and_label(a) == string_and_label(b)) {
                let count = repeats.iter().map(|entry| self.rows[entry.index].count).sum();
                distinct.push(Row { count, ..self.rows[repeats[0].index] });
            }
        }
        distinct
    }
}

/// A row's index, with the start of its string as [`pack_prefix`] gives it.
#[derive(Clone, Copy)]
struct SortEntry {
    prefix: u64,
    index: usize,
}

/// As many first symbols as fit, in a number that orders as the strings do. Each symbol is raised
/// by one, so that the end of a string, which leaves zeros, comes before any symbol.
#[inline]
fn pack_prefix(string: &[Symbol], symbol_bits: u32) -> u64 {
    let shifts = (1..=u64::BITS / symbol_bits).map(|place| u64::BITS - place * symbol_bits);
    string.iter().zip(shifts).map(|(&symbol, shift)| u64::from(symbol + 1) << shift).sum()
}
