//! Lets the parts of one table be read apart, as on several machines, and yet alike.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::logs::Evidence;
use super::raw::{Census, LineCounts};
use crate::Columns;

/// What the columns of a table hold.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Examples {
    pub row_count: u64,
    /// Each column that has a value, by its name.
    pub columns: BTreeMap<String, Seen>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Seen {
    pub first: String,
    /// The rows that have a value, if the column may hold times.
    pub filled: u64,
}

impl Examples {
    pub fn merge(&mut self, later: Self) {
        self.row_count += later.row_count;
        for (name, Seen { first, filled }) in later.columns {
            self.columns.entry(name).or_insert(Seen { first, filled: 0 }).filled += filled;
        }
    }
}

/// What a table shows of how to read it.
///
/// Take an [`Input::survey`](super::Input::survey) of each part, and merge them. With that in
/// [`ReadOptions::survey`](super::ReadOptions::survey), every part has the same columns. Then give
/// each case to one part, keeping the order of the rows, and survey the parts again. With the merged
/// result, each part gives the strings that the whole table would.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey {
    /// The columns that are used.
    pub columns: Columns,
    pub(super) examples: Examples,
    pub(super) evidence: Evidence,
    pub(super) census: Census,
    pub(super) line_counts: LineCounts,
}

impl Survey {
    /// Adds the survey of a later part.
    pub fn merge(&mut self, later: Self) {
        self.examples.merge(later.examples);
        self.evidence.merge(later.evidence);
        self.census.merge(later.census);
        self.line_counts.merge(later.line_counts);
    }
}
