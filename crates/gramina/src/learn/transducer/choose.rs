//! Lets held-out pairs choose among a Mealy machine, OSTIA and the translator, when the user names no method.
//!
//! The simpler model is tried first, and stays unless the next is better. The limits are rules of thumb.

use super::held_out::{Errors, Fold, folds};
use super::{Ostia, TranslatorLearner};
use crate::learn::{Learner, MealyLearner};
use crate::model::Rival;
use crate::{Control, ErrorKind, Model, Result, Sample, Split};

/// With fewer distinct pairs, held-out ones cannot show that traces are something else.
const MIN_PAIRS: usize = 30;
/// Pairs look like the traces of a system if they have at most so many inputs, and this share has an output for each.
const MAX_TRACE_INPUTS: usize = 100;
const MIN_TRACE_SHARE: f64 = 0.5;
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
    let is_small = sample.pairs().count() < MIN_PAIRS;
    let machine = MealyLearner::default()
        .fit_with(sample, &control.share(if is_small { 1.0 } else { TIME_SHARE }));
    let machine = match machine {
        Err(error)
            if ![ErrorKind::Data, ErrorKind::Limit].contains(&error.kind())
                || (are_traces && is_small) =>
        {
            return Err(error);
        }
        Ok(fit)
            if (are_traces && is_small)
                || MIN_STEPS_PER_TRANSITION * fit.automaton.transitions() <= sample.size() =>
        {
            return Ok(fit.into_model());
        }
        other => other.map(|fit| fit.into_model()),
    };
    let (machine, fault) = match machine {
        Ok(model) => (Some(with_accuracy(model, machine_errors(sample, control))), None),
        Err(fault) => (None, Some(fault)),
    };
    let mut best = machine;
    for challenger in [exact, stochastic] {
        if best
            .as_ref()
            .is_some_and(|best| accuracy(best) >= DECISIVE_ACCURACY || control.should_stop())
        {
            break;
        }
        match (challenger(sample, best.as_ref().map_or(0.0, accuracy), control), best.is_some()) {
            (Ok(Some(other)), _) => best = Some(better(best, other, are_traces)),
            (Err(error), false) => return Err(fault.filter(|_| are_traces).unwrap_or(error)),
            (Ok(None), _) | (Err(_), true) => {}
        }
    }
    let best = best.expect("the translator gives a model or an error");
    match fault {
        Some(fault) if are_traces && accuracy(&best) < CONVINCING_ACCURACY => Err(fault),
        _ => Ok(best),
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
        && (share_with(0) >= if is_tiny { MIN_TRACE_SHARE } else { CONVINCING_ACCURACY }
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
        let errors = |Fold { train, held_out }| {
            Some(Errors::of(&ostia.merge(&train, units, true, &control).ok()??, &held_out))
        };
        let all: Option<Errors> =
            folds(&sample.in_units(units)?, usize::MAX, &control).into_iter().map(errors).sum();
        best = all.map_or(0.0, Errors::accuracy).max(best);
    }
    let fit = (best > to_beat).then(|| ostia.fit_with(sample, &control).ok()).flatten();
    Ok(fit.map(|fit| {
        let mut model = fit.into_model();
        model.training.accuracy = Some(best);
        model
    }))
}

fn stochastic(sample: &Sample, _to_beat: f64, control: &Control) -> Result<Option<Model>> {
    Ok(Some(TranslatorLearner::default().fit_with(sample, control)?.into_model()))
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
