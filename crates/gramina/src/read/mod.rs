//! Reading strings, tables, event logs and raw logs.
//!
//! [`Sample::read`](crate::Sample::read) reads a whole file to learn from. An [`Input`] is one or more
//! files or tables, and passes on one string after another.
//!
//! The readers guess a file's format and a table's columns. Where a guess could go wrong
//! unnoticed, they fail instead, and name the field of [`Reading`](crate::Reading) that settles the
//! doubt.

mod clean;
mod detect;
mod format;
mod input;
mod logs;
mod options;
mod part;
mod raw;
mod sample;
pub(crate) mod source;
pub(crate) mod strings;
mod summary;
mod survey;
mod tables;

pub use arrow_array::RecordBatch;
pub use clean::clean;
pub use format::Format;
pub use input::Input;
pub use options::{Learned, ReadOptions};
pub use part::{Arrival, Sink};
pub(crate) use raw::window_seconds;
pub use raw::{TemplateList, is_text_log};

pub use summary::{NewLines, PartSummary, Summary};
pub use survey::Survey;

pub use crate::data::reading::{Cases, Dates, Lifecycle, Phases, Repeats, Rows};
