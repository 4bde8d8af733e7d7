//! Lets the parts of one table be read apart, as on several machines, and yet alike.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::logs::Evidence;
use crate::Columns;

/// The first value of each column that has any, by the column's name.
pub(super) type Examples = BTreeMap<String, String>;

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
}

impl Survey {
    /// Adds the survey of a later part.
    pub fn merge(&mut self, later: Self) {
        for (name, example) in later.examples {
            self.examples.entry(name).or_insert(example);
        }
        self.evidence.merge(later.evidence);
    }
}
