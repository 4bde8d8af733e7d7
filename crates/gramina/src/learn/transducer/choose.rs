//! Lets held-out pairs choose among a Mealy machine, OSTIA and the translator, when the user names no method.
//!
//! The simpler model is tried first, and stays unless the next is better. The limits are rules of thumb.

use super::held_out::{Errors, Fold, folds};
use super::{Ostia, TranslatorLearner};
use crate::learn::{Fit, Learner, MealyLearner};
use crate::model::Rival;
use crate::{Control, Model, Result, Sample, Split};

/// With fewer distinct pairs, held-out ones cannot show that traces are something else.
const MIN_PAIRS: usize = 30;
/// Pairs look like the traces of a system if they have at most so many inputs, and this share has an output for each.
const MAX_TRACE_INPUTS: usize = 100;
const MIN_TRACE_SHARE: f64 = 0.95;
const MIN_TINY_TRACE_SHARE: f64 = 0.5;
/// Strings of more different characters than this are text.
const MAX_MACHINE_LETTERS: usize = 10;
/// A machine is plainly right if the traces have so many steps for each of its transitions.
const MIN_STEPS_PER_TRANSITION: usize = 20;
/// A model that is right so often has found the rule.
const DECISIVE_ACCURACY: f64 = 0.99;
/// Traces that no machine fits are taken for faulty, unless another model is right so often.
const CONVINCING_ACCURACY: f64 = 0.95;
/// By how much another model must beat a machine of traces.
const TRACE_MARGIN: f64 = 0.15;
/// The share of the time left for each model but the last.
const TIME_SHARE: f64 = 0.3;

pub(in crate::learn) fn best_of_pairs(sample: &Sample, control: &Control) -> Result<Model> {
    let are_traces = look_like_traces(sample);
    if are_traces && sample.pairs().count() < MIN_PAIRS {
        return Ok(MealyLearner::default().fit_with(sample, control)?.into_model());
    }
    // A transducer does all that a machine does, and writes text as text.
    let is_text = sample.split() == Split::Chars && sample.alphabet().len() > MAX_MACHINE_LETTERS;
    let machine =
        (!is_text).then(|| MealyLearner::default().fit_with(sample, &control.share(TIME_SHARE)));
    match machine {
        Some(Ok(fit))
            if MIN_STEPS_PER_TRANSITION * fit.automaton.transitions() <= sample.size() =>
        {
            Ok(fit.into_model())
        }
        Some(Ok(fit)) => challenge(
            Some(with_accuracy(fit.into_model(), machine_errors(sample, control))),
            are_traces,
            sample,
            control,
        ),
        Some(Err(fault)) if are_traces => {
            let other = challenge(None, are_traces, sample, control).ok();
            other.filter(|other| accuracy(other) >= CONVINCING_ACCURACY).ok_or(fault)
        }
        Some(Err(_)) | None => challenge(None, are_traces, sample, control),
    }
}

/// The best of a `machine`, OSTIA's transducer and the translator.
fn challenge(
    machine: Option<Model>,
    are_traces: bool,
    sample: &Sample,
    control: &Control,
) -> Result<Model> {
    let is_enough = |model: &Model| accuracy(model) >= DECISIVE_ACCURACY || control.should_stop();
    let mut best = machine;
    if !best.as_ref().is_some_and(is_enough)
        && let Some(transducer) = exact(sample, best.as_ref().map_or(0.0, accuracy), control)?
    {
        best = Some(better(best, transducer, are_traces));
    }
    match best {
        Some(best) if is_enough(&best) => Ok(best),
        _ => match TranslatorLearner::default().fit_with(sample, control) {
            Ok(translator) => Ok(better(best, translator.into_model(), are_traces)),
            Err(error) => best.ok_or(error),
        },
    }
}

/// Whether a user would expect a machine. A Moore machine's traces have one more output.
fn look_like_traces(sample: &Sample) -> bool {
    let share_with = |extra: usize| {
        let matched = sample.pairs().filter(|pair| pair.output.len() == pair.input.len() + extra);
        matched.count() as f64 / sample.pairs().count() as f64
    };
    let inputs_recur = 2 * sample.alphabet().len() < sample.size() - sample.pairs().count();
    let is_one_step_each = sample.pairs().all(|pair| pair.input.len() == 1)
        && sample.strings() > 2 * sample.alphabet().len() as u64;
    let is_tiny =
        sample.pairs().count() < MIN_PAIRS && sample.pairs().any(|pair| pair.input.len() > 1);
    sample.split() == Split::Words
        && sample.alphabet().len() <= MAX_TRACE_INPUTS
        && (inputs_recur || is_one_step_each || is_tiny)
        && (share_with(0) >= if is_tiny { MIN_TINY_TRACE_SHARE } else { MIN_TRACE_SHARE }
            || share_with(1) == 1.0)
}

fn machine_errors(sample: &Sample, control: &Control) -> Errors {
    let control = control.share(TIME_SHARE).quiet().brief();
    let errors = |Fold { train, held_out }| {
        Some(Errors::of(
            MealyLearner::default().fit_with(&train, &control).ok()?.automaton(),
            &held_out,
        ))
    };
    folds(sample, usize::MAX, &control).into_iter().filter_map(errors).sum()
}

/// OSTIA's transducer, if a brief try is more often right than this.
fn exact(sample: &Sample, to_beat: f64, control: &Control) -> Result<Option<Model>> {
    let ostia = Ostia::default();
    let control = control.share(TIME_SHARE).quiet();
    let mut best = 0.0;
    for units in ostia.units(sample) {
        best = ostia
            .errors(&sample.in_units(units)?, units, &control)
            .map_or(0.0, Errors::accuracy)
            .max(best);
    }
    Ok((best > to_beat)
        .then(|| ostia.fit_with(sample, &control).ok())
        .flatten()
        .map(Fit::into_model))
}

/// The one to keep, with the other as its rival. A machine of traces gives way only to a clearly better model.
fn better(first: Option<Model>, second: Model, are_traces: bool) -> Model {
    let Some(first) = first else { return second };
    let margin = if are_traces && first.machine().is_ok() { TRACE_MARGIN } else { 0.0 };
    // A model that is never right may only have memorised, and the later one at least answers.
    let is_useless = !are_traces && accuracy(&first) == 0.0;
    let (mut kept, other) = if is_useless || accuracy(&second) > accuracy(&first) + margin {
        (second, first)
    } else {
        (first, second)
    };
    kept.training.rival =
        other.training.accuracy.map(|accuracy| Rival { method: other.training.method, accuracy });
    kept
}

fn accuracy(model: &Model) -> f64 {
    model.training.accuracy.unwrap_or(0.0)
}

fn with_accuracy(mut model: Model, errors: Errors) -> Model {
    model.training.accuracy = (errors.inputs > 0).then(|| errors.accuracy());
    model
}
