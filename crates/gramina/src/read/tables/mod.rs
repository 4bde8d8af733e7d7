//! Tables with a string or an event in each row.
//!
//! `csv`, `jsonl` and `arrow` cut a table into cells, and `parquet` leads to `arrow`. `layout` decides
//! from the columns' `names` and `contents` which of them hold what. `table` keeps that up to date as the rows come,
//! and `rows` turns each into a string or an event.

pub(super) mod arrow;
mod contents;
pub(super) mod csv;
pub(super) mod jsonl;
mod layout;
mod names;
pub(super) mod parquet;
mod rows;
mod table;

pub(super) use self::layout::refuse_row_numbers;
pub(super) use self::names::has_usual_layout;
pub(super) use self::rows::parse_count;
