//! What the columns of a table have held so far: the first value of each, and how full those are that
//! may hold times.

use super::rows::Row;
use crate::read::logs::time::{TimeParser, Timestamp};
use crate::read::survey::{Examples, Seen};

/// Stands for the first value of a column if that is a list, and if it is anything else but a text.
const LIST: &str = "[]";
const OTHER: &str = "{}";

/// What one column has held.
#[derive(Clone, Default)]
pub(super) struct Content {
    /// Its first value. Empty if it has had none yet.
    pub first: String,
    /// What that is as a time, if it can be read as one.
    pub timestamp: Option<Timestamp>,
    /// The rows that have a value. They are counted only if the first is a date or a time of day.
    filled: u64,
}

impl Content {
    pub fn is_list(&self) -> bool {
        self.first == LIST
    }

    fn is_counted(&self) -> bool {
        self.timestamp.is_some_and(|timestamp| !timestamp.is_number())
    }
}

pub(super) struct Contents<'a> {
    pub columns: Vec<Content>,
    row_count: u64,
    /// The columns that have had no value yet, and those whose values are counted.
    watched: Vec<usize>,
    /// What the whole table holds, if this is a part of it. Its own rows then change nothing.
    whole: Option<&'a Examples>,
    times: TimeParser,
}

impl<'a> Contents<'a> {
    pub fn new(whole: Option<&'a Examples>, times: TimeParser) -> Self {
        let row_count = whole.map_or(0, |whole| whole.row_count);
        Self { columns: Vec::new(), row_count, watched: Vec::new(), whole, times }
    }

    pub fn add_column(&mut self, name: &str) {
        let seen = self.whole.and_then(|whole| whole.columns.get(name));
        let content = seen.map(|seen| Content { filled: seen.filled, ..self.content(&seen.first) });
        self.watched.push(self.columns.len());
        self.columns.push(content.unwrap_or_default());
    }

    /// Takes in a row, in which the texts in `missing` are no values.
    #[inline]
    pub fn observe(&mut self, row: &impl Row, missing: &[String]) {
        if self.whole.is_some() {
            return;
        }
        self.row_count += 1;
        let mut watched = std::mem::take(&mut self.watched);
        watched.retain(|&column| {
            if row.lacks(column, missing) {
                return true;
            }
            if self.columns[column].first.is_empty() {
                let other =
                    if row.list(column).is_ok_and(|list| list.is_some()) { LIST } else { OTHER };
                self.columns[column] = self.content(&row.cell(column).unwrap_or(other.into()));
            }
            let content = &mut self.columns[column];
            content.filled += 1;
            content.first.is_empty() || content.is_counted()
        });
        self.watched = watched;
    }

    #[cold]
    fn content(&mut self, first: &str) -> Content {
        let parsed = self.times.parse(first).or_else(|| TimeParser::default().parse(first));
        Content { first: first.into(), timestamp: parsed.filter(|_| !first.is_empty()), filled: 0 }
    }

    /// Whether a column of dates or times of day is blank in most rows, as the date of a refund is.
    pub fn is_sparse(&self, column: usize) -> bool {
        let content = &self.columns[column];
        content.is_counted() && 2 * content.filled < self.row_count
    }

    /// The same by the columns' `names`, for a survey.
    pub fn into_examples(self, names: Vec<String>) -> Examples {
        let seen =
            self.columns.into_iter().map(|Content { first, filled, .. }| Seen { first, filled });
        let columns =
            names.into_iter().zip(seen).filter(|(_, seen)| !seen.first.is_empty()).collect();
        Examples { row_count: self.row_count, columns }
    }
}
