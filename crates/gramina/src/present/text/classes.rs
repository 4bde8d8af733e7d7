//! A classifier's part of a summary: what it is made of, and how far to trust it.

use super::summary::LEAST_USEFUL_GAIN;
use super::{columns, header};
use crate::apply::Confusion;
use crate::display::{percent, printable};
use crate::model::{Candidate, CrossValidation, Measure};
use crate::{Class, Model};

/// Classes are lopsided if one has this many times the strings of another. Accuracy then says
/// little of the smaller one.
const LOPSIDED: u64 = 3;
/// The most classes that are listed: about half a screen.
const MAX_LISTED: usize = 20;

/// The families that a classifier uses, and its accuracy. Other models have no such lines.
pub(super) fn cross_validation(model: &Model) -> Vec<String> {
    let is_winner =
        |tried: &&Candidate| tried.chosen && tried.measure == Measure::CrossValidatedAccuracy;
    let winners: Vec<&Candidate> = model.training.candidates.iter().filter(is_winner).collect();
    // If there are several families, the last candidate is their union.
    let Some((whole, parts)) = winners.split_last() else { return Vec::new() };
    let families = if parts.is_empty() { &winners[..] } else { parts };
    let names: Vec<&str> = families.iter().map(|family| family.name.as_str()).collect();
    let mut lines = vec![format!("Chosen by cross-validation: {}", printable(&names.join("; ")))];
    match &model.training.cross_validation {
        Some(validation) => lines.push(estimated_accuracy(validation)),
        // A file of format 1 has only this figure.
        None => {
            lines.push(format!("Accuracy on the folds that chose it: {}", percent(whole.score)))
        }
    }
    lines
}

fn estimated_accuracy(&CrossValidation { accuracy, guessing, .. }: &CrossValidation) -> String {
    let mut line = format!("Estimated accuracy on new strings: {}", percent(accuracy));
    line += &format!(" (guessing gives {})", percent(guessing));
    if accuracy - guessing < LEAST_USEFUL_GAIN * (1.0 - guessing) {
        line += ". Do not rely on this model";
    }
    line
}

/// A table of the recall and the precision of each class, if the classes are lopsided.
pub(super) fn lopsided_classes(model: &Model) -> Option<String> {
    let confusion = Confusion::from(model.training.cross_validation.as_ref()?);
    let classes = &model.classes;
    let all = 0..classes.names().len() as Class;
    let mut recalls: Vec<(Class, f64)> =
        all.filter_map(|class| Some((class, confusion.recall(class)?))).collect();
    let sizes = recalls.iter().map(|&(class, _)| confusion.strings_of(class));
    if sizes.clone().max()? < LOPSIDED * sizes.min()? {
        return None;
    }
    let mut which = "each".to_owned();
    if recalls.len() > MAX_LISTED {
        which = format!("the {MAX_LISTED} that are missed most");
        recalls.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        recalls.truncate(MAX_LISTED);
    }
    let mut rows = vec![header(["  class", "held out", "recall", "precision"])];
    for (class, recall) in recalls {
        rows.push(vec![
            format!("  {}", printable(classes.name(class))),
            confusion.strings_of(class).to_string(),
            percent(recall),
            confusion.precision(class).map_or("–".into(), percent),
        ]);
    }
    Some(format!("The classes differ in size. Estimates for {which}:\n{}", columns(&rows)))
}
