//! What models are learned from: symbols, labels, and samples of strings.
//!
//! A reader gives [`Record`](record::Record)s, whose symbols and labels are still text. A
//! [`SampleBuilder`](sample::SampleBuilder) numbers them and gathers them into a
//! [`Sample`](sample::Sample).

pub(crate) mod alphabet;
pub(crate) mod classes;
pub(crate) mod columns;
pub(crate) mod durations;
pub(crate) mod interner;
pub(crate) mod reading;
pub(crate) mod record;
pub(crate) mod reservoir;
pub(crate) mod sample;
pub(crate) mod tally;
pub(crate) mod templates;
pub(crate) mod text;
pub(crate) mod unit;
