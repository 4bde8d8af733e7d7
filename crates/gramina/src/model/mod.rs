//! Automata, what they can do, and the [`Model`] that joins one to its alphabet and its history.
//!
//! Each family of automata has a folder. [`Automaton`] holds any kind, and hands out the
//! capabilities that the kind has: [`Classify`], [`Distribution`], [`Draw`], [`Language`],
//! [`FindPath`] and [`Transduce`].

mod acceptor;
mod anomaly;
mod capability;
mod classifier;
mod kinds;
mod partition;
pub(crate) mod regex;
mod stochastic;
mod table;
mod timing;
mod trace;
mod training;
mod transducer;
pub(crate) mod vector;
mod whole;

pub use self::acceptor::*;
pub use self::anomaly::{Calibration, Reason};
pub(crate) use self::anomaly::{
    DEFAULT_FALSE_ALARMS, Origin, Prefix, Signals, Surprise, Suspicion, Threshold,
    check_false_alarms,
};
pub use self::capability::*;
pub(crate) use self::classifier::{Aligner, likeliest, normalise_log2};
pub use self::classifier::{Classifier, Discriminants, Family, Feature, Prototypes, Regression};
pub use self::kinds::{Automaton, Kind, OfKind, Offers};
pub use self::stochastic::*;
pub use self::table::{START, StateId, Table, Transition};
pub(crate) use self::timing::{Limit, Limits};
pub use self::timing::{TimedStep, Timing, Wait};
pub use self::trace::{Attempt, Colour, Snapshot, Step};
pub use self::training::{
    Candidate, CloseRival, CrossValidation, Interaction, Measure, OfferedRegex, Queries, Rival,
    StoredExample, Training, Verdict,
};
pub(crate) use self::transducer::{CompleteMealy, translator};
pub use self::transducer::{Guess, Mdp, Mealy, Moore, Sides, Transducer, Translator};
pub use self::whole::Model;
