//! The results of applying a model, in words. `present::json` has the same for programs.

use super::{columns, header};
use crate::Model;
use crate::apply::{
    Accuracy, Completeness, Evaluation, Event, OutputDifference, OutputErrors, Perplexity,
    UnknownSymbols, UnusedTransition,
};
use crate::display::{count, number, percent, printable, quoted};

/// The most unused parts of a DFA that are named.
const MAX_NAMED: usize = 20;

/// Events and their probabilities, on one line.
pub(crate) fn events(events: &[(Event<'_>, f64)]) -> String {
    let each = events.iter().map(|&(event, probability)| {
        let name = match event {
            Event::Symbol(name) => printable(name),
            Event::Unknown => "(unknown)".into(),
            Event::End => "(end)".into(),
        };
        format!("{name} {}", number(probability))
    });
    each.collect::<Vec<_>>().join(", ")
}

/// A note on the symbols that a model lacks.
pub fn unknown_symbols(UnknownSymbols { strings, first, place }: &UnknownSymbols) -> String {
    let strings = count(*strings, "string");
    format!(
        "{strings} had symbols that the model has not seen, such as {} at {place}",
        quoted(first)
    )
}

/// What an evaluation of the input called `name` could not use.
pub fn evaluation_notes(evaluation: &Evaluation, name: &str) -> Vec<String> {
    let mut notes: Vec<String> = evaluation.unknown_symbols.iter().map(unknown_symbols).collect();
    if evaluation.accuracy.is_none()
        && evaluation.perplexity.is_none()
        && evaluation.outputs.is_none()
    {
        notes.push(format!("{name} has no labels, so there is no accuracy to measure"));
    } else if evaluation.unlabelled > 0 {
        notes.push(format!("left out {}", count(evaluation.unlabelled, "unlabelled string")));
    }
    if evaluation.normal_is_unknown {
        notes.push("no label was named as normal, so all strings count as normal".into());
    }
    if evaluation.negative > 0 && evaluation.detection.is_none() {
        notes.push(format!("left out {}", count(evaluation.negative, "negative string")));
    }
    notes
}

/// Each measure of an evaluation of `model`.
pub fn evaluation(model: &Model, evaluation: &Evaluation) -> String {
    let parts = [
        evaluation.accuracy.as_ref().map(accuracy),
        evaluation.outputs.map(output_errors),
        evaluation.first_wrong.as_ref().map(|place| format!("The first that is wrong: {place}")),
        evaluation.completeness.as_ref().map(|unused| completeness(model, unused)),
        evaluation.perplexity.map(|value| perplexity(value, evaluation.next_accuracy)),
        evaluation.detection.as_ref().map(super::anomalies::detection),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

fn output_errors(errors: OutputErrors) -> String {
    format!(
        "Accuracy {:.4} on {} ({} wrong, a word error of {}), symbol error rate {:.4}",
        errors.accuracy(),
        count(errors.pairs, "pair"),
        errors.wrong_pairs,
        percent(1.0 - errors.accuracy()),
        errors.symbol_error_rate()
    )
}

fn accuracy(accuracy: &Accuracy) -> String {
    let confusion = &accuracy.confusion;
    let strings = count(confusion.strings(), "string");
    let mut heading = format!("Accuracy {:.4} on {strings}", confusion.accuracy());
    heading += &format!(" (guessing gives {:.4})", confusion.guessing());
    if accuracy.labels.len() == 2
        && let Some(bcr) = confusion.bcr()
    {
        heading += &format!(", balanced classification rate {bcr:.4}");
    }
    let labels = accuracy.labels.iter().map(|label| printable(label).into_owned());
    let mut rows = vec![vec!["true \\ predicted".to_owned()]];
    rows[0].extend(labels.clone());
    rows[0].extend(header(["recall", "precision"]));
    let share = |share: Option<f64>| share.map_or("–".into(), |share| format!("{share:.4}"));
    for ((label, counts), class) in labels.zip(accuracy.matrix()).zip(0..) {
        let mut row = vec![label];
        row.extend(counts.iter().map(u64::to_string));
        row.extend([confusion.recall(class), confusion.precision(class)].map(share));
        rows.push(row);
    }
    format!("{heading}\n\n{}", columns(&rows))
}

fn completeness(model: &Model, completeness: &Completeness) -> String {
    let not = if completeness.is_complete() { "" } else { "not " };
    let transition = |&UnusedTransition { source, symbol, target }: &UnusedTransition| {
        format!("{source} on {} → {target}", printable(model.alphabet.name(symbol)))
    };
    let transitions = completeness.unused_transitions.iter().map(transition);
    let states = completeness.unused_accepting_states.iter().map(u32::to_string);
    format!(
        "The positive strings are {not}structurally complete for this DFA{}{}",
        unused("transitions", transitions),
        unused("accepting states", states)
    )
}

/// A further line that names the first few of `all`, or nothing if there are none.
fn unused(what: &str, all: impl ExactSizeIterator<Item = String>) -> String {
    let total = all.len();
    if total == 0 {
        return String::new();
    }
    let mut named: Vec<String> = all.take(MAX_NAMED).collect();
    if total > MAX_NAMED {
        named.push(format!("and {} more", total - MAX_NAMED));
    }
    format!("\nUnused {what}: {}", named.join(", "))
}

fn perplexity(perplexity: Perplexity, next_accuracy: Option<f64>) -> String {
    let strings = count(perplexity.strings, "string");
    let events = count(perplexity.events, "event");
    let mut text = format!("Perplexity {:.4} on {strings} ({events})", perplexity.value());
    if let Some(accuracy) = next_accuracy {
        text += &format!("\nThe likeliest next event is right {} of the time", percent(accuracy));
    }
    if perplexity.impossible > 0 {
        let impossible = count(perplexity.impossible, "string");
        text += &format!("\nThe model is not smoothed, and gives probability zero to {impossible}");
    }
    text
}

/// What stands for the output of a transition that a machine lacks.
pub(crate) const NO_TRANSITION: &str = "(no transition)";

/// What follows an output or a transition that no trace has shown.
pub(crate) const GUESS: &str = " (guess)";

/// Each difference between two machines with these `names`: its inputs, and the last output of each.
pub fn differences(differences: &[OutputDifference], names: [&str; 2]) -> String {
    let mut text = format!("Not equivalent: {}", count(differences.len(), "distinct difference"));
    for OutputDifference { inputs, outputs, are_guesses } in differences {
        let line = if inputs.is_empty() { crate::EMPTY_STRING.into() } else { inputs.join(" ") };
        text += &format!("\n\n{}", printable(&line));
        for ((name, output), &is_guess) in names.iter().zip(outputs).zip(are_guesses) {
            text += &format!(
                "\n  {}: {}{}",
                printable(name),
                printable(output.as_deref().unwrap_or(NO_TRANSITION)),
                if is_guess { GUESS } else { "" }
            );
        }
    }
    text
}
