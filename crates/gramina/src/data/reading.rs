//! How an input is read: what the user has said of it, and what a model remembers of it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Columns, Templates};

/// The choices that turn an input into strings. A reader guesses those that are `None`.
///
/// A model keeps those that were given when it was learned, and those guesses that shaped its
/// symbols. It reads later inputs by them.
///
/// ```
/// use gramina::Reading;
/// use gramina::read::Lifecycle;
///
/// let reading = Reading { lifecycle: Some(Lifecycle::Complete), ..Reading::default() };
/// assert!(!reading.is_empty());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    /// The columns of a table, the attributes of an XES log, or the tags of FASTA.
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns,
    /// The encoding of the text, by a name such as `windows-1252`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The character between the cells of a row, or `tab`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<String>,
    /// Whether a table starts with the names of its columns. If not, they are called 1, 2 and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<bool>,
    /// What stands between the symbols in a cell or on a line, or `tab`, or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<String>,
    /// What a cell of an event holds in place of a missing value, or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
    /// The order of a date's parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dates: Option<Dates>,
    /// The spelling of timestamps, with the codes of `strptime`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_format: Option<String>,
    /// Which lifecycle events count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lifecycle: Option<Lifecycle>,
    /// Whether an id in several files is one case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<Cases>,
    /// The order of the rows, which orders the events that have equal times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Rows>,
    /// Whether an event that is listed again counts again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
    /// A regular expression for the id of a case in a raw log. Its first group is the id, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case_pattern: Option<String>,
    /// A time such as `60s`. The lines of a raw log in each such span are a case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<String>,
    /// The kinds of line in a raw log. The reader fills it in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub templates: Option<Templates>,
    /// Whether a raw log has had lines without a timestamp after routine ones. If not, such a line is a
    /// finding, as the last words of a program that crashes are. The reader fills it in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_bare_lines: bool,
    /// The order that the dates turned out to have. It serves where later ones do not show theirs. The
    /// reader fills it in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_dates: Option<Dates>,
    /// The lifecycle values of each activity that has any but `complete`. The reader fills it in.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub phases: Phases,
}

/// The lifecycle values of each activity, in lower case.
pub type Phases = BTreeMap<String, BTreeSet<String>>;

impl Reading {
    /// Whether it leaves everything to be guessed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// What a date such as 01/02/2024 means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)] // In model files.
#[derive(strum::Display, strum::EnumString, strum::VariantNames)] // As an option.
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Dates {
    /// 01/02/2024 is the first of February.
    DayFirst,
    /// 01/02/2024 is the second of January.
    MonthFirst,
    /// 24-01-02 is the second of January 2024.
    YearFirst,
}

impl Dates {
    /// Every order, each at the index `order as usize`.
    pub(crate) const ALL: [Self; 3] = [Self::DayFirst, Self::MonthFirst, Self::YearFirst];
}

/// What becomes of the events that start, complete or abort one activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)] // In model files.
#[derive(strum::Display, strum::EnumString, strum::VariantNames)] // As an option.
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Lifecycle {
    /// All count, as different symbols such as `Pack+start` and `Pack+complete`.
    All,
    /// Only those that complete it count.
    Complete,
    /// All count, as one symbol.
    Ignore,
}

/// What it means that several files have the same case id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)] // In model files.
#[derive(strum::Display, strum::EnumString, strum::VariantNames)] // As an option.
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Cases {
    /// They have parts of one case.
    Join,
    /// Each has a case of its own.
    Separate,
}

/// The order in which a file lists events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)] // In model files.
#[derive(strum::Display, strum::EnumString, strum::VariantNames)] // As an option.
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Rows {
    /// Of two events with the same time, the upper one came first.
    OldestFirst,
    /// The lower one came first.
    NewestFirst,
}

/// What becomes of an event with the case, the activity and the time of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)] // In model files.
#[derive(strum::Display, strum::EnumString, strum::VariantNames)] // As an option.
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Repeats {
    /// It happened again.
    Keep,
    /// It is a copy.
    Drop,
}
