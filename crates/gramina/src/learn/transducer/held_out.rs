//! Holds pairs out by their inputs, the same ones whatever the symbols are, and counts the errors on them.

use std::hash::BuildHasher;

use rand::RngExt;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use unicode_normalization::UnicodeNormalization;

use crate::apply::edit_distance;
use crate::model::Transduce;
use crate::{Control, Example, Pair, Sample, Symbol};

/// A fold is one of so many parts, or of more if it would have more inputs than this. Folds are added until they
/// have the least. These are round numbers.
const PARTS: usize = 10;
const SMALL_PARTS: usize = 5;
const MAX_INPUTS: usize = 2_000;
const MIN_INPUTS: usize = 150;

pub(super) struct Fold {
    pub train: Sample,
    pub held_out: Sample,
}

/// The folds of `sample`, none of whose parts is empty. Each trains on about `max_pairs` at most.
pub(super) fn folds(sample: &Sample, max_pairs: usize, control: &Control) -> Vec<Fold> {
    let pairs = sample.pairs().count();
    let parts =
        if pairs < PARTS * MIN_INPUTS { SMALL_PARTS } else { PARTS.max(pairs / MAX_INPUTS) };
    let salt: u64 = control.rng(0).random();
    // A number from 0 to 1 that depends on the text alone.
    let draw = |example: Example<'_>| {
        let letters =
            example.string.iter().flat_map(|&symbol| sample.alphabet().name(symbol).nfd());
        let text: String = letters.filter(|&c| c != ' ').collect();
        let hash = FxBuildHasher.hash_one((FxBuildHasher.hash_one(text), salt));
        (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) as f64 / u64::MAX as f64
    };
    let part_of = |draw: f64| (draw * parts as f64) as usize;
    let is_kept = |draw: f64| (draw * parts as f64).fract() * (pairs as f64) < max_pairs as f64;
    let fold = |part: usize| Fold {
        train: sample.filter(|example| {
            Some(draw(example)).is_some_and(|draw| part_of(draw) != part && is_kept(draw))
        }),
        held_out: sample.filter(|example| part_of(draw(example)) == part),
    };
    let count = (MIN_INPUTS * parts).div_ceil(pairs).min(parts);
    (0..count)
        .map(fold)
        .filter(|fold| fold.train.strings() > 0 && fold.held_out.strings() > 0)
        .collect()
}

/// An input, and all its right outputs.
pub(super) struct Test<'a> {
    pub input: &'a [Symbol],
    pub names: Vec<&'a str>,
    right: Vec<&'a [Symbol]>,
    sample: &'a Sample,
}

pub(super) fn tests(sample: &Sample) -> Vec<Test<'_>> {
    let pairs: Vec<Pair<'_>> = sample.pairs().collect();
    let mut tests = Vec::new();
    for same in pairs.chunk_by(|a, b| a.input == b.input) {
        let input = same[0].input;
        let names = input.iter().map(|&symbol| sample.alphabet().name(symbol)).collect();
        tests.push(Test {
            input,
            names,
            right: same.iter().map(|pair| pair.output).collect(),
            sample,
        });
    }
    tests
}

impl Test<'_> {
    /// The errors of giving these `outputs`, if any were given.
    pub fn errors(&self, outputs: Option<&[Symbol]>) -> Errors {
        let Some((outputs, alphabet)) = outputs.zip(self.sample.output_alphabet()) else {
            return Errors { inputs: 1, wrong: 1, shares: 1.0 };
        };
        let resolve = |&output: &Symbol| {
            output
                .checked_sub(alphabet.unknown())
                .map_or(output, |at| alphabet.symbol(self.names[at as usize]))
        };
        let outputs: Vec<Symbol> = outputs.iter().map(resolve).collect();
        let share =
            |right: &&[Symbol]| edit_distance(&outputs, right) as f64 / right.len().max(1) as f64;
        let share = self.right.iter().map(share).fold(1.0, f64::min);
        Errors { inputs: 1, wrong: usize::from(share > 0.0), shares: share }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Errors {
    pub inputs: usize,
    /// Those whose output is not wholly right.
    pub wrong: usize,
    /// The sum of the shares of each output that are wrong.
    shares: f64,
}

impl Errors {
    /// Those of `transducer` on the `held_out` pairs, whose symbols it has.
    pub fn of(transducer: &dyn Transduce, held_out: &Sample) -> Self {
        let errors = |test: &Test<'_>| {
            let translations = transducer.translations(test.input, &test.names, 1);
            test.errors(translations.first().map(|(outputs, _)| &outputs[..]))
        };
        tests(held_out).par_iter().map(errors).collect::<Vec<_>>().into_iter().sum()
    }

    pub fn accuracy(self) -> f64 {
        (self.inputs - self.wrong) as f64 / self.inputs.max(1) as f64
    }

    /// Lower is better. The wrong symbols decide where hardly any output is wholly right.
    pub fn loss(self) -> f64 {
        self.wrong as f64 + self.shares
    }

    /// Whether these are fewer than the `other` by more than chance would often make them.
    pub fn is_clearly_below(self, other: Self) -> bool {
        self.loss() < other.loss() - other.loss().sqrt()
    }
}

impl std::iter::Sum for Errors {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            inputs: a.inputs + b.inputs,
            wrong: a.wrong + b.wrong,
            shares: a.shares + b.shares,
        })
    }
}
