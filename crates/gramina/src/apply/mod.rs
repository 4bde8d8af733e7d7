//! Using a model. Each job is written once here, and the command and Python only pass it on.
//!
//! | Job | For one text or file | For a stream of [`Record`](crate::Record)s |
//! |---|---|---|
//! | Predict | [`Model::predict`], [`Model::log2_prob`], [`Model::next`] | [`Encoder`], with a capability of the model |
//! | Translate | [`Model::translate`] | [`Model::translations`] |
//! | Measure | [`Model::evaluate`] | [`Evaluator`] |
//! | Find anomalies | [`Model::detect`] | [`Detector`], or [`Monitor`] for events as they arrive |
//! | Durations | [`Model::bottlenecks`] | [`Forecaster`] |
//! | Compare | [`Model::compare`] | |
//! | Find changes | [`Behaviour::diff`] | |
//! | Draw strings | [`Model::draw_trace`] | [`Sampler`] |
//! | Make tests | [`Model::conformance_suite`] | |

mod compare;
mod conformance;
mod coverage;
mod detect;
mod detection;
mod diff;
mod divergence;
mod durations;
mod evaluate;
mod metrics;
mod next_event;
mod output_errors;
mod outputs;
mod predict;
mod quotient;
mod sample;
mod translate;
mod translation_errors;

pub use self::compare::{Comparison, Difference};
pub(crate) use self::conformance::{Conformance, all_strings};
pub use self::coverage::{Completeness, Coverage, UnusedTransition};
pub use self::detect::{Delay, Detector, Deviation, Edit, Finding, Monitor, Score, Totals};
pub use self::detection::Detection;
pub(crate) use self::diff::Source;
pub use self::diff::{Behaviour, Change, Trend};
pub use self::divergence::{Estimate, Expectations};
pub use self::durations::{Bottleneck, Forecaster, Remaining};
pub use self::evaluate::{Accuracy, Evaluation, Evaluator};
pub(crate) use self::metrics::edit_distance;
pub use self::metrics::{Confusion, Perplexity};
pub use self::output_errors::OutputErrors;
pub use self::outputs::OutputDifference;
pub use self::predict::{Encoder, Event, Mislabelled, UnknownSymbols};
pub use self::sample::{Sampler, Trace};
pub(crate) use self::sample::{draw_unsmoothed, pick};
pub use self::translate::Translation;
#[cfg(doc)]
use crate::Model;
