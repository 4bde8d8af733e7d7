//! Learning curves, which show identification in the limit: how a method's result changes as its
//! sample grows.

use super::select::{distinct_folds, folds};
use super::{Options, learn};
use crate::apply::{Confusion, Perplexity};
use crate::{ACCEPT, Control, Error, ErrorKind, Model, Pair, Result, Rng, Sample};

/// One part in this many is held out.
const PARTS: u32 = 5;
/// The most sizes on a curve. Ten halvings span a factor of about 500.
const MAX_POINTS: usize = 10;
/// A part with fewer strings is not halved again.
const MIN_STRINGS_TO_HALVE: u64 = 8;

/// How the results of one method change with the size of the sample.
#[derive(Clone, Debug)]
pub struct Curve {
    /// What the points' scores measure.
    pub measure: CurveMeasure,
    /// From the smallest sample to the largest.
    pub points: Vec<Point>,
}

/// What a curve measures on held-out strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum CurveMeasure {
    /// For models that classify, or have outputs.
    Accuracy,
    /// For probabilistic ones.
    Perplexity,
}

/// What was learned from one size of sample.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// How many strings it was learned from.
    pub strings: u64,
    /// How many states it has.
    pub states: usize,
    /// Its accuracy or its perplexity.
    pub score: f64,
}

/// Holds out a fifth of the sample, and learns from ever larger parts of the rest, each holding the
/// one before and twice its size.
pub fn curve(sample: &Sample, options: &Options, control: &Control) -> Result<Curve> {
    let method = options.method_for(sample);
    options.check(method)?;
    let sample = options.select(sample)?.without_copies();
    let options =
        Options { method: options.method.or(Some(method)), normal: Vec::new(), ..options.clone() };
    let rng = &mut control.rng(0);
    // Accuracy is measured on strings that training never saw, and perplexity on fresh draws.
    let (measure, fold) = if !method.kind().offers().distribution {
        (CurveMeasure::Accuracy, distinct_folds(&sample, PARTS, rng).next())
    } else {
        (CurveMeasure::Perplexity, folds(&sample, PARTS, rng).next())
    };
    let fold =
        fold.ok_or_else(|| Error::data("a learning curve needs at least two different strings"))?;
    let parts = nested_halves(fold.train, rng);

    let mut points = Vec::new();
    for (done, part) in parts.iter().rev().enumerate() {
        control.report("learning", done, parts.len());
        let left = parts.len() - done;
        let model = match learn(part, &options, &control.share(1.0 / left as f64).quiet()) {
            // A small part may lack one of the labels.
            Err(error) if error.kind() == ErrorKind::Data && left > 1 => continue,
            model => model?,
        };
        let score = score(&model, measure, &fold.held_out)?;
        points.push(Point { strings: part.strings(), states: model.automaton.states(), score });
    }
    Ok(Curve { measure, points })
}

/// `whole`, a random half of it, a random half of that, and so on.
fn nested_halves(whole: Sample, rng: &mut Rng) -> Vec<Sample> {
    let mut parts = vec![whole];
    while parts.len() < MAX_POINTS
        && let Some(last) = parts.last().filter(|last| last.strings() >= MIN_STRINGS_TO_HALVE)
    {
        let Some(half) = folds(last, 2, rng).next() else { break };
        parts.push(half.train);
    }
    parts
}

fn score(model: &Model, measure: CurveMeasure, held_out: &Sample) -> Result<f64> {
    if measure == CurveMeasure::Perplexity {
        return Ok(Perplexity::of(model.distribution()?, held_out).value());
    }
    if let Ok(transducer) = model.transducer() {
        let is_right = |pair: &Pair<'_>| {
            if model.sides().is_some() {
                // It has chosen symbols of its own.
                let [input, output] = held_out.names_of_pair(*pair);
                let [(input_unit, _), (output_unit, _)] = held_out.units();
                let best = model.translate(&input_unit.split().join(&input), 1).unwrap_or_default();
                return best
                    .first()
                    .is_some_and(|best| best.text == output_unit.split().join(&output));
            }
            transducer.transduce(pair.input).is_some_and(|own| pair.output.ends_with(&own))
        };
        let right: u64 = held_out.pairs().filter(is_right).map(|pair| u64::from(pair.count)).sum();
        return Ok(right as f64 / held_out.strings() as f64);
    }
    let classifier = model.classifier()?;
    let mut confusion = Confusion::default();
    for example in held_out.examples() {
        let predicted = classifier.predict(example.string).class;
        confusion.add(example.label.unwrap_or(ACCEPT), predicted, example.count);
    }
    Ok(confusion.accuracy())
}
