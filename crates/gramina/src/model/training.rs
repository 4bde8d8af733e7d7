//! How a model was learned, as its file stores it.
//!
//! Each learner returns a record of its own type. [`Training`] has room for all of those, so that
//! the summary and the model file need not know the learners.

use serde::{Deserialize, Serialize};

use super::{Calibration, Timing};
use crate::{Class, Reading, Symbol};

/// A DFA compresses its sample if it needs less than this share of the bits. A greedy learner can
/// shave a little off even random labels, so a saving near zero shows nothing.
const LEAST_COMPRESSION: f64 = 0.9;

/// How a model was learned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Training {
    /// The name of the method, or of wherever else the model comes from.
    pub method: String,
    /// How many strings it was learned from.
    pub strings: u64,
    /// How many of those were taken for copies of others, and so were not counted.
    #[serde(skip_serializing_if = "is_zero")]
    pub copies: u64,
    /// How many were not counted because the start or the end of their log had cut them off.
    #[serde(skip_serializing_if = "is_zero")]
    pub cut_off: u64,
    /// The labels of the strings that a distribution was learned from, if the user named them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub normal: Vec<String>,
    /// The precision of the merging test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha: Option<f64>,
    /// The length of the longest n-grams.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// Whether the time limit or the user ended the work before it was done.
    pub stopped_early: bool,
    /// Whether no complete DFA with fewer states agrees with the sample.
    pub proved_minimal: bool,
    /// No complete DFA with fewer states than this does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_bound: Option<usize>,
    /// The share of the training labels that the model thinks wrong, if it was allowed to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<f64>,
    /// The regular expression that the DFA was learned as.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regex: Option<String>,
    /// Other expressions that explain the sample nearly as well.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub close_rivals: Vec<CloseRival>,
    /// An expression for the strings that a PDFA was learned from, if they are short values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offered_regex: Option<OfferedRegex>,
    /// Whether it was held within a given language.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub within: bool,
    /// Whether it was made to include one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub includes: bool,
    /// How far to trust a DFA.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The share of held-out inputs whose output was wholly right, if it was learned from pairs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accuracy: Option<f64>,
    /// How far to trust a classifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_validation: Option<CrossValidation>,
    /// The method that this one was preferred to, if the data chose between two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rival: Option<Rival>,
    /// What was tried on the way to this model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
    /// What anomaly detection sets its threshold by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calibration: Option<Calibration>,
    /// How long its steps take, if it was learned from events with times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timing: Option<Timing>,
    /// The share of normal strings that detection may flag, unless it is told another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub false_alarms: Option<f64>,
    /// How its strings were read, and so how later ones are.
    #[serde(skip_serializing_if = "Reading::is_empty")]
    pub reading: Reading,
    /// The whole sample, if the model is to be updated.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sample: Vec<StoredExample>,
    /// What a learner that asks can promise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queries: Option<Queries>,
    /// What it took to learn a machine from a live system, and what that guarantees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interaction: Option<Interaction>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// A training string that a model keeps. A model file holds it as `[string, class, count]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "(Vec<Symbol>, Class, u32)", into = "(Vec<Symbol>, Class, u32)")]
pub struct StoredExample {
    /// Its symbols.
    pub string: Vec<Symbol>,
    /// Its label.
    pub class: Class,
    /// How often it occurs.
    pub count: u32,
}

impl From<(Vec<Symbol>, Class, u32)> for StoredExample {
    fn from((string, class, count): (Vec<Symbol>, Class, u32)) -> Self {
        Self { string, class, count }
    }
}

impl From<StoredExample> for (Vec<Symbol>, Class, u32) {
    fn from(example: StoredExample) -> Self {
        (example.string, example.class, example.count)
    }
}

/// One of the models that a learner chose among.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// How it was made, for people to read.
    pub name: String,
    /// How many states it has.
    pub states: usize,
    /// What `score` measures.
    pub measure: Measure,
    /// How well it did.
    pub score: f64,
    /// Whether the result is this model, or holds it.
    pub chosen: bool,
}

/// Another method that was tried on the same sample.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rival {
    /// Its name.
    pub method: String,
    /// Its estimated accuracy on new strings.
    pub accuracy: f64,
}

/// An expression that explains a sample nearly as well as the one that was chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CloseRival {
    /// Its text.
    pub regex: String,
    /// How many more bits it takes to describe the sample.
    pub extra_bits: f64,
    /// A string that only one of the two matches, as it is written on a line.
    pub string: String,
    /// The symbols of that string.
    pub symbols: Vec<String>,
    /// Whether the rival is the one that matches it.
    pub matches: bool,
}

/// An expression that is offered beside a model of another kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OfferedRegex {
    /// Its text.
    pub regex: String,
    /// How many training strings it does not match.
    pub strays: u64,
}

/// What candidates are compared by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
pub enum Measure {
    /// The length of a description of the model and the sample. Lower is better.
    #[serde(rename = "bits")]
    #[strum(to_string = "bits")]
    DescriptionLength,
    /// The perplexity of strings that the model has not seen. Lower is better.
    #[serde(rename = "held-out perplexity")]
    #[strum(to_string = "held-out perplexity")]
    HeldOutPerplexity,
    /// The share of such strings that it classifies rightly.
    #[serde(rename = "cross-validated accuracy")]
    #[strum(to_string = "cross-validated accuracy")]
    CrossValidatedAccuracy,
    /// The share of held-out inputs whose output is wholly right.
    #[serde(rename = "held-out accuracy")]
    #[strum(to_string = "held-out accuracy")]
    HeldOutAccuracy,
    /// Its share of a mixture.
    #[serde(rename = "weight")]
    #[strum(to_string = "weight")]
    Weight,
}

/// Whether a DFA explains its sample or only memorises it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The bits that describe the DFA, and then the sample with its help.
    pub bits: f64,
    /// The bits that describe the sample without it.
    pub plain_bits: f64,
    /// Its accuracy on new strings, by cross-validation.
    pub accuracy: Option<f64>,
    /// The accuracy there of always giving the commonest label.
    pub guessing: Option<f64>,
}

impl Verdict {
    /// Whether the DFA clearly shortens the description of its sample.
    pub fn compresses(&self) -> bool {
        self.bits < LEAST_COMPRESSION * self.plain_bits
    }
}

/// How a classifier did on strings that had no part in learning or choosing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrossValidation {
    /// The share of them that it gave their true class.
    pub accuracy: f64,
    /// The accuracy there of always giving the commonest class.
    pub guessing: f64,
    /// A true class, a predicted class and how often they met, for each pair that did. It converts
    /// to a [`Confusion`](crate::apply::Confusion).
    pub confusion: Vec<(Class, Class, u32)>,
}

impl CrossValidation {
    /// Whether it could be that of a model with so many `classes`.
    pub(super) fn fits(&self, classes: usize) -> bool {
        let is_share = |share| (0.0..=1.0).contains(share);
        let is_known =
            |&(actual, given, _): &(Class, Class, u32)| (actual.max(given) as usize) < classes;
        is_share(&self.accuracy) && is_share(&self.guessing) && self.confusion.iter().all(is_known)
    }
}

/// The questions that a model took to learn, and what their answers guarantee.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Queries {
    /// The distinct strings that the learner asked about.
    pub membership: u64,
    /// The hypotheses that were tested.
    pub equivalence: u64,
    /// The further strings that those tests asked about.
    pub tests: u64,
    /// What is known of the result, in words.
    pub guarantee: String,
}

/// What was sent to a live system, and what its answers guarantee.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interaction {
    /// The inputs.
    pub inputs: u64,
    /// The resets.
    pub resets: u64,
    /// The inputs and resets until the result was first known. The rest went on testing it.
    pub until_found: u64,
    /// The answers that repeated questions have outvoted.
    pub outvoted: u64,
    /// The inputs whose last output was outvoted most often, if any was.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub least_steady: Vec<String>,
    /// What is known of the result, in words.
    pub guarantee: String,
}
