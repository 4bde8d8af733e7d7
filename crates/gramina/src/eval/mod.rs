//! Measuring models: metrics, and splits of a sample.

mod folds;
mod metrics;

pub use folds::{Fold, distinct_folds, folds};
pub use metrics::{Confusion, Perplexity};
