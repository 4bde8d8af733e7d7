//! Measuring models: metrics, and splits of a sample.

mod divergence;
mod folds;
mod metrics;

pub use divergence::{Estimate, Expectations, expectations};
pub use folds::{Fold, distinct_folds, folds};
pub use metrics::{Confusion, Perplexity};
