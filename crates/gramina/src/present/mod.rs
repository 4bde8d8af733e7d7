//! Showing models and results: as text for people, as JSON for programs, as pictures, and as the
//! report.

pub mod json;
pub(crate) mod picture;
pub mod report;
mod rows;
pub mod text;

pub use self::picture::{draw_curve, draw_lattice};
pub use self::rows::{RowBatch, RowOptions, RowWriter};
use crate::Sample;
use crate::model::Step;

/// What pictures and reports show.
#[derive(Clone, Copy, Debug, Default)]
pub struct View<'a> {
    /// The most edges in a picture. Without it, as many as stay readable.
    pub max_edges: Option<usize>,
    /// The steps for a report to replay.
    pub trace: &'a [Step],
    /// What a report calls the input.
    pub name: Option<&'a str>,
    /// What the model was learned from, for a report to count. Without it, a report estimates from the model.
    pub sample: Option<&'a Sample>,
}
