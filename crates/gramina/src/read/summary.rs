//! How an input was read: for the user to check, and for a model to remember.

use std::fmt;

use super::Format;
use crate::{Columns, Message, Reading};

/// What [`Input::read`](super::Input::read) found. It displays as a phrase, such as
/// `log.csv as csv (case "Ticket", symbol "Step")`.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// Each file or table.
    pub parts: Vec<PartSummary>,
    /// What a model should remember, for [`SampleBuilder::with_reading`](crate::SampleBuilder::with_reading).
    pub reading: Reading,
    /// What was decided, in a few words each.
    pub remarks: Vec<String>,
    /// What the user may not expect.
    pub notes: Vec<Message>,
    /// The lines of a raw log that have no id, and fit none of the templates that it was read by.
    pub new_lines: Vec<NewLines>,
}

/// The lines of one new template.
#[derive(Clone, Debug)]
pub struct NewLines {
    /// What they have in common.
    pub template: String,
    /// How many there are.
    pub count: u64,
    /// Where one of them is.
    pub first_line: u64,
}

/// How one file or table was read.
#[derive(Clone, Debug)]
pub struct PartSummary {
    /// What messages call it.
    pub name: String,
    /// Its format. A table in memory counts as Parquet, and strings in memory have none.
    pub format: Option<Format>,
    /// The columns that were used, if it is a table.
    pub columns: Columns,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut phrases = Vec::new();
        for alike in self.parts.chunk_by(|a, b| a.format == b.format && a.columns == b.columns) {
            let mut phrase = list_names(alike.iter().map(|part| part.name.as_str()).collect());
            if let Some(format) = alike[0].format {
                phrase += &format!(" as {format}");
            }
            if !alike[0].columns.is_empty() {
                phrase += &format!(" ({})", alike[0].columns);
            }
            phrases.push(phrase);
        }
        phrases.extend_from_slice(&self.remarks);
        f.write_str(&phrases.join(", "))
    }
}

/// A few names in full, or the first of many.
pub(super) fn list_names(names: Vec<&str>) -> String {
    const MAX_LISTED: usize = 3;
    match names[..] {
        [first, ..] if names.len() > MAX_LISTED => format!("{first} and {} more", names.len() - 1),
        _ => names.join(", "),
    }
}
