//! The transition table, for a terminal. It has only the columns that mean something for the model.

use super::columns;
use crate::display::{number, printable};
use crate::model::{DiagramEdge, DiagramState, Draw, Guess, Kind};
use crate::{EMPTY_STRING, Model};

/// A column's name, and how to fill it for a state.
type Column = (&'static str, fn(&DiagramState<'_>) -> String);

const START: Column = ("start", |state| number(state.initial));
const LABEL: Column = ("label", |state| printable(state.class.unwrap_or_default()).into());
const OUTPUT: Column = ("output", |state| printable(state.output.unwrap_or_default()).into());
const LAST_OUTPUT: Column = ("at the end", |state| {
    if state.accepting {
        printable(state.output.unwrap_or(EMPTY_STRING)).into()
    } else {
        String::new()
    }
});
const END: Column = ("end", |state| number(state.end.unwrap_or(0.0)));
const EMISSIONS: Column = ("emissions", |state| emissions(&state.emissions));
const TRANSITIONS: Column =
    ("transitions", |state| state.edges.iter().map(edge).collect::<Vec<_>>().join(", "));

/// A line for each state or, if the model is made of several automata, for each part. It is
/// empty for a kind that has neither to show.
pub fn transition_table(model: &Model) -> String {
    if let Some(parts) = model.automaton.structure().list_parts(&model.classes) {
        return columns(&parts);
    }
    let Ok(diagram) = model.diagram() else { return String::new() };
    let shown = columns_of(model);
    let mut header = vec!["state".to_owned()];
    header.extend(shown.iter().map(|&(name, _)| name.to_owned()));
    let mut rows = vec![header];
    for (id, state) in diagram.iter().enumerate() {
        let mut row = vec![id.to_string()];
        row.extend(shown.iter().map(|(_, cell)| cell(state)));
        rows.push(row);
    }
    columns(&rows)
}

fn columns_of(model: &Model) -> &'static [Column] {
    let automaton = &model.automaton;
    if automaton.kind() == Kind::Mealy {
        &[TRANSITIONS]
    } else if automaton.kind() == Kind::Transducer {
        &[LAST_OUTPUT, TRANSITIONS]
    } else if automaton.transducer().is_some() {
        &[OUTPUT, TRANSITIONS]
    } else if automaton.distribution().is_none() {
        &[LABEL, TRANSITIONS]
    } else if automaton.table().is_some() {
        &[END, TRANSITIONS]
    } else if automaton.drawable().is_some_and(Draw::emits_on_states) {
        &[START, END, EMISSIONS, TRANSITIONS]
    } else {
        &[START, END, TRANSITIONS]
    }
}

fn emissions(emissions: &[(&str, f64)]) -> String {
    let each = emissions.iter().map(|&(name, p)| format!("{} ({})", printable(name), number(p)));
    each.collect::<Vec<_>>().join(", ")
}

fn edge(edge: &DiagramEdge<'_>) -> String {
    let mut text = match (edge.symbol.map(printable), edge.output.map(printable)) {
        (Some(input), Some(output)) => format!("{input} / {output} → {}", edge.target),
        (Some(symbol), None) => format!("{symbol} → {}", edge.target),
        (None, _) => format!("→ {}", edge.target),
    };
    if let Some(probability) = edge.probability {
        text += &format!(" ({})", number(probability));
    }
    text += match edge.guess {
        Some(Guess::Transition) => super::GUESS,
        Some(Guess::Target) => " (guessed target)",
        None => "",
    };
    if !edge.emissions.is_empty() {
        text += &format!(" [{}]", emissions(&edge.emissions));
    }
    text
}
