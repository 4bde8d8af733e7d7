//! Measures anomaly detection on labelled strings: the area under the ROC curve, and precision and
//! recall at the model's threshold.
//!
//! It is not known which label is normal until all have been seen. So each label gets its own
//! tally, with a histogram of its scores.

use std::collections::BTreeMap;

use super::next_event::Hits;
use super::{Perplexity, Score};
use crate::{ACCEPT, Classes};

/// Scores are counted in bins of one part in this many, so that memory stays bounded.
const BINS_PER_UNIT: f64 = 1000.0;

/// Labels that say by themselves that their strings are normal.
const NORMAL_WORDS: [&str; 3] = ["normal", "benign", "ok"];

/// How well a model's anomaly score tells the other strings from those with a normal label.
#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    /// The labels that were taken for normal.
    pub normal: Vec<String>,
    /// How many strings have any other.
    pub anomalies: u64,
    /// The chance that one of those has a higher score than a normal string.
    pub auc: f64,
    /// The share of the flagged strings that are anomalies. `None` if none is flagged.
    pub precision: Option<f64>,
    /// The share of the anomalies that are flagged.
    pub recall: f64,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
    /// The share of the normal strings that are flagged.
    pub false_alarms: f64,
}

/// What a probabilistic model makes of some strings.
#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    pub perplexity: Perplexity,
    pub next_events: Hits,
    flagged: u64,
    /// How many strings have a score in each bin.
    scores: BTreeMap<u64, u64>,
}

impl Group {
    pub fn add_score(&mut self, score: Score, count: u32) {
        self.flagged += u64::from(score.anomalous) * u64::from(count);
        *self.scores.entry((score.value * BINS_PER_UNIT) as u64).or_default() += u64::from(count);
    }

    pub fn join(&mut self, other: &Self) {
        self.perplexity.strings += other.perplexity.strings;
        self.perplexity.events += other.perplexity.events;
        self.perplexity.log2_prob += other.perplexity.log2_prob;
        self.perplexity.impossible += other.perplexity.impossible;
        self.next_events.join(other.next_events);
        self.flagged += other.flagged;
        for (&bin, &count) in &other.scores {
            *self.scores.entry(bin).or_default() += count;
        }
    }

    /// How many strings were scored.
    fn strings(&self) -> f64 {
        self.scores.values().sum::<u64>() as f64
    }

    /// The chance that one of its strings scores above one of `lower`. A tie counts half.
    fn auc_over(&self, lower: &Self) -> f64 {
        let mut theirs = lower.scores.iter().peekable();
        let mut below = 0;
        let mut wins = 0.0;
        for (&bin, &count) in &self.scores {
            while let Some((_, &passed)) = theirs.next_if(|&(&other, _)| other < bin) {
                below += passed;
            }
            let tied = lower.scores.get(&bin).copied().unwrap_or(0);
            wins += count as f64 * (below as f64 + tied as f64 / 2.0);
        }
        wins / (self.strings() * lower.strings())
    }
}

impl Detection {
    /// `None` unless there are strings of both sorts.
    pub(super) fn new(labels: Vec<String>, normal: &Group, anomalous: &Group) -> Option<Self> {
        if normal.strings() == 0.0 || anomalous.strings() == 0.0 {
            return None;
        }
        let found = anomalous.flagged as f64;
        let flagged = found + normal.flagged as f64;
        Some(Self {
            normal: labels,
            anomalies: anomalous.perplexity.strings,
            auc: anomalous.auc_over(normal),
            precision: (flagged > 0.0).then(|| found / flagged),
            recall: found / anomalous.strings(),
            f1: 2.0 * found / (flagged + anomalous.strings()),
            false_alarms: normal.flagged as f64 / normal.strings(),
        })
    }
}

/// Whether two labels are spellings of one.
pub(super) fn is_same_label(a: &str, b: &str) -> bool {
    let polar = Classes::default();
    let same_polarity = polar.class(a).is_some_and(|class| polar.class(b) == Some(class));
    same_polarity || Classes::Named(vec![a.into()]).class(b).is_some()
}

/// Which labels are normal, if neither the user nor the model has said. Of two labels whose words do
/// not tell, it is the one whose strings the model finds less strange. One label among
/// unlabelled strings marks the anomalies.
pub(super) fn guess_normal(
    groups: &[(String, Group)],
    are_signs: bool,
    has_unlabelled: bool,
) -> Vec<String> {
    let labels = groups.iter().map(|(label, _)| label.clone());
    if are_signs {
        let polar = Classes::default();
        let positive: Vec<_> = labels.filter(|label| polar.class(label) == Some(ACCEPT)).collect();
        return if positive.is_empty() { vec!["accept".into()] } else { positive };
    }
    let is_normal_word =
        |label: &String| NORMAL_WORDS.iter().any(|word| label.eq_ignore_ascii_case(word));
    let by_word: Vec<String> = labels.clone().filter(is_normal_word).collect();
    match groups {
        _ if !by_word.is_empty() => by_word,
        [_] if has_unlabelled => vec![String::new()],
        [(first, a), (second, b)] => vec![if a.auc_over(b) > 0.5 { second } else { first }.clone()],
        _ => labels.collect(),
    }
}
