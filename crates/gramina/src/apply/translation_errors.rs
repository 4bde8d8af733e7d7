//! Measuring a transducer or a translator on test pairs.
//!
//! An input may have several right outputs, on any lines. So each distinct input is measured once, against the nearest of those.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Evaluation, OutputErrors, edit_distance};
use crate::model::Sides;
use crate::{Model, Record, Result, Split, Text};

/// The right outputs of an input, each with how often it occurs.
struct Test {
    right: BTreeMap<Vec<String>, u64>,
    /// Where it first occurs, and how many inputs come before.
    place: String,
    index: usize,
}

pub(super) struct TranslationTally<'a> {
    model: &'a Model,
    sides: &'a Sides,
    tests: BTreeMap<Vec<String>, Test>,
}

impl<'a> TranslationTally<'a> {
    pub fn new(model: &'a Model, sides: &'a Sides) -> Self {
        Self { model, sides, tests: BTreeMap::new() }
    }

    pub fn add(&mut self, record: Record<'_>, output: Text<'_>) {
        let names = match self.sides.units[1].split() {
            Split::Words => self.sides.outputs.split(output, Split::Words),
            Split::Chars => output.symbols(Split::Chars).collect(),
        };
        let index = self.tests.len();
        let new = || Test { right: BTreeMap::new(), place: record.place.to_string(), index };
        let test = self.tests.entry(self.model.names(record.text)).or_insert_with(new);
        *test.right.entry(names.into_iter().map(String::from).collect()).or_default() +=
            u64::from(record.count);
    }

    pub fn finish(self) -> Result<Evaluation> {
        let measured: Vec<_> = self
            .tests
            .par_iter()
            .map(|(input, test)| Ok((self.errors(input, test)?, test)))
            .collect::<Result<_>>()?;
        let mut all = OutputErrors::default();
        for (errors, _) in &measured {
            all.pairs += errors.pairs;
            all.wrong_pairs += errors.wrong_pairs;
            all.symbols += errors.symbols;
            all.wrong_symbols += errors.wrong_symbols;
        }
        let wrong =
            measured.iter().filter(|(errors, _)| errors.wrong_pairs > 0).map(|(_, test)| test);
        let first_wrong = wrong.min_by_key(|test| test.index).map(|test| test.place.clone());
        Ok(Evaluation {
            strings: all.pairs,
            outputs: Some(all),
            first_wrong,
            ..Evaluation::default()
        })
    }

    /// An input counts as often as its commonest output occurs.
    fn errors(&self, input: &[String], test: &Test) -> Result<OutputErrors> {
        let names: Vec<&str> = input.iter().map(String::as_str).collect();
        let best = self.model.translations(Text::List(&names), 1)?.pop();
        let own = best.as_ref().map_or(&[][..], |best| &best.symbols);
        let nearest = test
            .right
            .keys()
            .map(|right| (edit_distance(own, right) as u64, right.len() as u64))
            .min();
        let (edits, length) = nearest.unwrap_or_default();
        let repeats = test.right.values().copied().max().unwrap_or(0);
        let wrong_pairs = repeats * u64::from(edits > 0 || best.is_none());
        Ok(OutputErrors {
            pairs: repeats,
            wrong_pairs,
            symbols: repeats * length,
            wrong_symbols: repeats * edits,
        })
    }
}
