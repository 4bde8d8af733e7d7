//! Learning models from samples.
//!
//! Each method is a type that holds its settings and implements [`Learner`]. Whatever is not set is
//! chosen to suit the sample.
//!
//! ```
//! use gramina::Sample;
//! use gramina::learn::{Alergia, Learner};
//!
//! let log = Sample::read("../../examples/orders.csv")?;
//! let fit = Alergia::default().alpha(0.05).fit(&log)?;
//! assert!(fit.automaton().table().state_count() < 20);
//! assert_eq!(fit.record().alpha, Some(0.05));
//! # Ok::<(), gramina::Error>(())
//! ```
//!
//! | From | To | Learners, the default first |
//! |---|---|---|
//! | Labelled strings | A DFA | [`Search`], [`Pta`], [`Rpni`], [`Edsm`], [`Exact`], [`Enumerate`], [`Genetic`] |
//! | Labelled strings | An NFA | [`NfaLearner`] |
//! | Positive strings, and any negative ones | A regular expression | [`RegexLearner`] |
//! | Strings of several classes | A classifier | [`ClassifierLearner`] |
//! | Positive strings | A PDFA | [`PdfaLearner`], [`Ppta`], [`Alergia`], [`Rlips`], [`Mdi`] |
//! | Positive strings | An n-gram model | [`MarkovLearner`], [`MarkovPdfaLearner`], [`Ktss`] |
//! | Positive strings | Hidden states | [`HmmLearner`], [`PnfaLearner`], [`MixtureLearner`] |
//! | Pairs of inputs and outputs | A machine | [`MealyLearner`], [`MooreLearner`], [`MdpLearner`] |
//! | Pairs whose sides may differ in length | A transducer | [`TranslatorLearner`], [`Ostia`] |
//! | An oracle's answers | A DFA | [`query`], [`SampleQuery`] |
//! | A live [`System`] | A Mealy machine | [`MealyQuery`] |
//!
//! A program that chooses the method at run time calls [`learn`] with [`Options`]. [`merge`] is the
//! engine under most of the methods, and takes new merge criteria.

mod anytime;
mod combine;
mod curve;
mod dfa;
mod ensemble;
mod fit;
mod hidden;
mod knowledge;
mod learner;
mod machine;
pub mod merge;
mod method;
mod nfa;
mod ngram;
mod outliers;
mod pdfa;
mod query;
mod regex;
mod select;
mod smoothing;
mod trace;
mod transducer;

pub use combine::combine;
pub use curve::{Curve, CurveMeasure, Point, curve};
pub use dfa::*;
pub use ensemble::*;
pub use fit::Fit;
pub use hidden::{HiddenLearner, HmmLearner, PnfaLearner, Start, Topology, Trainer};
pub use knowledge::Knowledge;
pub use learner::{Learner, LearnsFrom, Tracer};
pub use machine::{MachineRecord, MdpLearner, MealyLearner, MooreLearner};
pub use method::{Method, Options, learn, trace};
pub use nfa::{NfaLearner, NfaRecord};
pub use ngram::*;
pub use outliers::{OutlierSearch, Outliers};
pub use pdfa::*;
pub use query::{
    Answers, MealyQuery, QueryMethod, QueryOptions, Simulation, System, Traces,
    characteristic_sample, query, query_target,
};
pub use regex::{Judge, RegexLearner, RegexRecord, SampleQuery};
pub use select::{Fold, Selection, folds};
pub use smoothing::SmoothingKind;
pub use transducer::{Ostia, TransducerRecord, TranslatorLearner};
