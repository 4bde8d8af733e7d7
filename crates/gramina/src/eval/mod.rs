//! Measuring models: metrics, splits of a sample, and what a sample can tell.

mod coverage;
mod divergence;
mod folds;
mod lattice;
mod metrics;

pub use coverage::Coverage;
pub use divergence::{Estimate, Expectations, expectations};
pub(crate) use folds::distinct_folds;
pub use folds::{Fold, folds};
pub use lattice::{Lattice, Quotient};
pub use metrics::{Confusion, Perplexity};
