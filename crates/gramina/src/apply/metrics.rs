//! Accuracy and perplexity, gathered one string at a time.

use std::collections::BTreeMap;

use crate::model::{CrossValidation, Distribution};
use crate::{ACCEPT, Class, REJECT, Sample};

/// A confusion matrix: how often each class was predicted for each true class.
#[derive(Clone, Debug, Default)]
pub struct Confusion {
    /// By true class, and then by predicted class.
    counts: BTreeMap<(Class, Class), u64>,
}

impl Confusion {
    /// Adds `count` strings of class `actual` that were given class `predicted`.
    pub fn add(&mut self, actual: Class, predicted: Class, count: u32) {
        *self.counts.entry((actual, predicted)).or_default() += u64::from(count);
    }

    /// How many strings of class `actual` were given class `predicted`.
    pub fn get(&self, actual: Class, predicted: Class) -> u64 {
        self.counts.get(&(actual, predicted)).copied().unwrap_or(0)
    }

    /// How many strings there were.
    pub fn strings(&self) -> u64 {
        self.counts.values().sum()
    }

    /// How many strings were of class `actual`.
    pub fn strings_of(&self, actual: Class) -> u64 {
        self.counts.range((actual, 0)..=(actual, Class::MAX)).map(|(_, count)| count).sum()
    }

    /// The share of the strings that were given their true class.
    pub fn accuracy(&self) -> f64 {
        let diagonal = self.counts.iter().filter(|((actual, predicted), _)| actual == predicted);
        diagonal.map(|(_, count)| count).sum::<u64>() as f64 / self.strings() as f64
    }

    /// The accuracy of always predicting the commonest class.
    pub fn guessing(&self) -> f64 {
        let commonest = self.counts.keys().map(|&(actual, _)| self.strings_of(actual)).max();
        commonest.unwrap_or(0) as f64 / self.strings() as f64
    }

    /// The share of a class's strings that were given that class, if it has any.
    pub fn recall(&self, class: Class) -> Option<f64> {
        let strings = self.strings_of(class);
        (strings > 0).then(|| self.get(class, class) as f64 / strings as f64)
    }

    /// The share of the strings that were given a class that are of that class, if any was given it.
    pub fn precision(&self, class: Class) -> Option<f64> {
        let column = self.counts.iter().filter(|((_, predicted), _)| *predicted == class);
        let strings: u64 = column.map(|(_, count)| count).sum();
        (strings > 0).then(|| self.get(class, class) as f64 / strings as f64)
    }

    /// The balanced classification rate of two classes: the harmonic mean of their recalls.
    pub fn bcr(&self) -> Option<f64> {
        Some(2.0 / (1.0 / self.recall(REJECT)? + 1.0 / self.recall(ACCEPT)?))
    }
}

impl From<&Confusion> for CrossValidation {
    fn from(confusion: &Confusion) -> Self {
        // The counts of one sample fit in 32 bits.
        let cells = confusion.counts.iter();
        Self {
            accuracy: confusion.accuracy(),
            guessing: confusion.guessing(),
            confusion: cells
                .map(|(&(actual, given), &count)| (actual, given, count as u32))
                .collect(),
        }
    }
}

impl From<&CrossValidation> for Confusion {
    fn from(validation: &CrossValidation) -> Self {
        let mut confusion = Self::default();
        for &(actual, predicted, count) in &validation.confusion {
            confusion.add(actual, predicted, count);
        }
        confusion
    }
}

/// The likelihood of some strings. Every symbol and every end of a string is an event.
#[derive(Clone, Copy, Debug, Default)]
pub struct Perplexity {
    /// How many strings there were.
    pub strings: u64,
    /// How many events they had.
    pub events: u64,
    /// The base-2 logarithm of the probability of all of them.
    pub log2_prob: f64,
    /// How many of them have probability zero.
    pub impossible: u64,
}

impl Perplexity {
    /// The likelihood of a sample that has the distribution's alphabet.
    pub fn of(distribution: &dyn Distribution, sample: &Sample) -> Self {
        let mut total = Self::default();
        for example in sample.examples() {
            total.add(example.string.len(), distribution.log2_prob(example.string), example.count);
        }
        total
    }

    /// Adds `count` copies of a string of this `length`.
    pub fn add(&mut self, length: usize, log2_prob: f64, count: u32) {
        self.strings += u64::from(count);
        self.events += (length as u64 + 1) * u64::from(count);
        self.log2_prob += log2_prob * f64::from(count);
        if !log2_prob.is_finite() {
            self.impossible += u64::from(count);
        }
    }

    /// The perplexity: as many equally likely events would be as hard to predict.
    pub fn value(&self) -> f64 {
        (-self.log2_prob / self.events as f64).exp2()
    }
}

/// The fewest insertions, deletions and substitutions that turn one string into the other.
pub(crate) fn edit_distance<T: PartialEq>(a: &[T], b: &[T]) -> usize {
    if a == b {
        0
    } else {
        strsim::generic_levenshtein(&a.iter().collect::<Vec<_>>(), &b.iter().collect::<Vec<_>>())
    }
}
