//! The strings that a learner sees: distinct, counted and sorted.
//!
//! Learners often take parts of a sample, such as the folds of a cross-validation. So the symbols
//! are stored once and shared, and each part has only its own list of rows.

mod builder;
mod copies;
mod derive;
mod labels;
mod pairs;
mod sort;
mod spaces;
mod timed;
mod values;

use std::sync::Arc;

pub use builder::SampleBuilder;
pub use pairs::Pair;
pub(crate) use pairs::unequal_sides;
pub(crate) use timed::TimedCase;

use crate::display::quoted;
use crate::error::message;
use crate::{
    ACCEPT, Alphabet, Class, Classes, Error, Place, Reading, Record, Result, Setting, Split,
    Symbol, Text,
};

/// The most symbols and string ends in a sample. A round number that keeps every id and count
/// within 32 bits.
pub(crate) const MAX_EVENTS: usize = 500_000_000;
/// The most different labels in a sample. A round number, beyond which they are probably ids.
pub(crate) const MAX_CLASSES: usize = 10_000;

/// A distinct string with one label, and how often it occurs.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// Its symbols, in the sample's alphabet.
    pub string: &'a [Symbol],
    /// Its class, if it is labelled.
    pub label: Option<Class>,
    /// How often it occurs with this label.
    pub count: u32,
    /// Where it first occurs.
    pub place: Place<'a>,
}

/// An [`Example`] as it is stored, with indices in place of references.
#[derive(Clone, Copy, Debug)]
struct Row {
    /// Its string is `start..end` in [`Shared::symbols`].
    start: u32,
    end: u32,
    label: Option<Class>,
    /// An index into [`Shared::outputs`], if the sample has pairs.
    output: u32,
    count: u32,
    /// An index into [`Shared::files`].
    file: u32,
    line: u32,
}

impl Row {
    fn string<'a>(&self, symbols: &'a [Symbol]) -> &'a [Symbol] {
        &symbols[self.start as usize..self.end as usize]
    }

    fn length(&self) -> usize {
        (self.end - self.start) as usize
    }
}

/// What all parts of one sample share.
#[derive(Debug)]
struct Shared {
    alphabet: Alphabet,
    split: Split,
    classes: Classes,
    labels_are_signs: bool,
    reading: Reading,
    /// All strings, end to end.
    symbols: Vec<Symbol>,
    files: Vec<String>,
    outputs: Option<pairs::Outputs>,
    times: Vec<timed::StoredTimes>,
    /// What is needed to split the strings into characters, if they were only guessed to be of words.
    spacings: Option<values::Spacings>,
}

/// Examples in lexicographic order, so that the order of the input cannot affect a model.
///
/// Make one with [`Self::read`], [`Self::labelled`], [`Self::unlabelled`] or a [`SampleBuilder`].
#[derive(Clone, Debug)]
pub struct Sample {
    shared: Arc<Shared>,
    rows: Vec<Row>,
}

impl Sample {
    /// A sample of positive and negative strings, split as the lines of a file would be.
    pub fn labelled(positive: &[impl AsRef<str>], negative: &[impl AsRef<str>]) -> Result<Self> {
        let mut builder = SampleBuilder::new(None);
        add_lines(&mut builder, "positive strings", Some("accept"), positive)?;
        add_lines(&mut builder, "negative strings", Some("reject"), negative)?;
        builder.finish()
    }

    /// A sample without labels, split as the lines of a file would be.
    pub fn unlabelled(strings: &[impl AsRef<str>]) -> Result<Self> {
        let mut builder = SampleBuilder::new(None);
        add_lines(&mut builder, "strings", None, strings)?;
        builder.finish()
    }

    /// Its symbols. A part of a sample keeps the alphabet of the whole.
    pub fn alphabet(&self) -> &Alphabet {
        &self.shared.alphabet
    }

    /// How its text was split into symbols.
    pub fn split(&self) -> Split {
        self.shared.split
    }

    /// What its labels mean. A part of a sample keeps the classes of the whole.
    pub fn classes(&self) -> &Classes {
        &self.shared.classes
    }

    /// How it was read.
    pub fn reading(&self) -> &Reading {
        &self.shared.reading
    }

    /// The distinct examples, in lexicographic order.
    pub fn examples(&self) -> impl ExactSizeIterator<Item = Example<'_>> + Clone {
        self.rows.iter().map(|row| Example {
            string: row.string(&self.shared.symbols),
            label: row.label,
            count: row.count,
            place: Place { file: &self.shared.files[row.file as usize], line: row.line.into() },
        })
    }

    /// The number of strings, repeats included.
    pub fn strings(&self) -> u64 {
        self.rows.iter().map(|row| u64::from(row.count)).sum()
    }

    /// The number of strings with this label, repeats included.
    pub fn strings_labelled(&self, label: Option<Class>) -> u64 {
        self.rows.iter().filter(|row| row.label == label).map(|row| u64::from(row.count)).sum()
    }

    /// The number of symbols and string ends, repeats included.
    pub fn events(&self) -> u64 {
        self.rows.iter().map(|row| (row.length() as u64 + 1) * u64::from(row.count)).sum()
    }

    /// The number of symbols and string ends in the distinct examples: what a pass over it costs.
    pub fn size(&self) -> usize {
        self.rows.iter().map(|row| row.length() + 1).sum()
    }

    /// The same examples with new counts. A count of zero drops an example.
    pub fn recount<'a>(&'a self, mut count: impl FnMut(Example<'a>) -> u32) -> Self {
        let recounted = |(row, example): (&Row, _)| Row { count: count(example), ..*row };
        let mut rows: Vec<Row> = self.rows.iter().zip(self.examples()).map(recounted).collect();
        rows.retain(|row| row.count > 0);
        self.with_rows(rows)
    }

    /// The examples for which `keep` holds.
    pub fn filter<'a>(&'a self, keep: impl Fn(Example<'a>) -> bool) -> Self {
        self.recount(|example| if keep(example) { example.count } else { 0 })
    }

    /// The examples of each class. Unlabelled ones are left out.
    pub fn by_class(&self) -> Vec<Self> {
        let mut parts = vec![self.with_rows(Vec::new()); self.classes().names().len()];
        for row in &self.rows {
            if let Some(class) = row.label {
                parts[class as usize].rows.push(*row);
            }
        }
        parts
    }

    /// The same examples, all with one `label`.
    pub(crate) fn with_label(&self, label: Option<Class>) -> Self {
        self.with_rows(self.rows.iter().map(|row| Row { label, ..*row }).collect())
    }

    fn with_rows(&self, rows: Vec<Row>) -> Self {
        Self { shared: self.shared.clone(), rows }
    }

    /// Fails if a string has two labels.
    pub fn check_consistent(&self) -> Result<()> {
        let Some(conflict) = self.first_conflict() else { return Ok(()) };
        Err(Error::data(message![
            conflict,
            "; correct or remove one of them, or learn with ",
            Setting::Noise,
            " if some labels are wrong, or with ",
            Setting::Method.to("classifier"),
            " if no exact rule gives them",
        ]))
    }

    /// Fails unless it has positive strings, which `method` needs.
    pub(crate) fn check_has_positives(&self, method: &str) -> Result<()> {
        if !self.classes().is_polar() {
            return Err(Error::data(format!(
                "{method} learns from positive and negative strings, and {}; label them + and -, or 1 and 0",
                self.list_labels()
            )));
        }
        if self.strings_labelled(Some(ACCEPT)) == 0 {
            return Err(Error::data(format!(
                "{method} needs positive strings, and all of these are negative"
            )));
        }
        Ok(())
    }

    /// Says in words which string has two labels, and where, if any has.
    pub(crate) fn first_conflict(&self) -> Option<String> {
        // The examples are sorted, so those of one string are neighbours.
        for (first, second) in self.examples().zip(self.examples().skip(1)) {
            if let (Some(first_class), Some(second_class)) = (first.label, second.label)
                && first_class != second_class
                && first.string == second.string
            {
                return Some(format!(
                    "{} is labelled {} at {} and {} at {}",
                    quoted(&self.alphabet().spell(first.string, self.split())),
                    quoted(self.classes().name(first_class)),
                    first.place,
                    quoted(self.classes().name(second_class)),
                    second.place,
                ));
            }
        }
        None
    }
}

/// Adds `strings` as the lines of an input that messages call `file`.
fn add_lines(
    builder: &mut SampleBuilder,
    file: &str,
    label: Option<&str>,
    strings: &[impl AsRef<str>],
) -> Result<()> {
    for (string, line) in strings.iter().zip(1..) {
        let record = Record::new(Place { file, line }, Text::Plain(string.as_ref()));
        builder.add(Record { label, ..record })?;
    }
    Ok(())
}
