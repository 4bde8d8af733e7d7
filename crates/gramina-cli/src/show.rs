//! Text for people: notes, summaries and tables.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use gramina::format::Output;
use gramina::model::{Automaton, Smoothing, StateId};
use gramina::{Model, Result, printable};

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(message: impl Display) {
    _ = writeln!(std::io::stderr(), "{message}");
}

/// Writes a line to standard output.
pub fn print(text: impl Display) -> Result<()> {
    let mut output = Output::create(Path::new("-"))?;
    output.write(|out| writeln!(out, "{text}"))?;
    output.commit()
}

/// "1 state", "2 states".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// A number to three significant digits.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if (1e-3..1e6).contains(&size) => {
            format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize)
        }
        _ => format!("{value:.2e}"),
    }
}

/// Rows of cells in aligned columns.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |at: usize| {
        rows.iter()
            .filter_map(|row| row.get(at))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> =
        (0..rows.first().map_or(0, Vec::len)).map(|at| width(at).min(60)).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// What a model is and how it was learned, in a few lines.
pub fn summary(model: &Model) -> String {
    let (training, table) = (&model.training, model.automaton.table());
    let mut lines = vec![format!(
        "{} with {} and {} over {}",
        model.automaton.kind().to_uppercase(),
        count(table.states(), "state"),
        count(table.transitions().len(), "transition"),
        count(model.alphabet.len(), "symbol"),
    )];
    if training.strings > 0 {
        let alpha =
            training.alpha.map_or(String::new(), |alpha| format!(" with α = {}", number(alpha)));
        let tuned = if training.alpha.is_none() || training.candidates.is_empty() {
            ""
        } else {
            ", chosen on held-out strings"
        };
        let (method, strings) = (printable(&training.method), count(training.strings, "string"));
        lines.push(format!("Learned from {strings} by {method}{alpha}{tuned}"));
    }
    if let Automaton::Pdfa(pdfa) = &model.automaton {
        lines.push(match pdfa.smoothing() {
            Smoothing::None => "Not smoothed: unseen events have probability zero".into(),
            Smoothing::BackOff { chain, .. } => {
                format!("Smoothed by backing off to {}-grams", chain.k())
            }
        });
    }
    lines.extend(crate::findings::verdict(training));
    if training.stopped_early {
        lines.push("Stopped early: more time may give a smaller automaton".into());
    }
    lines.join("\n")
}

/// A line for each state: its class or end probability, and its transitions.
pub fn transition_table(model: &Model) -> String {
    let table = model.automaton.table();
    let row = |state: StateId| {
        let (own, total) = match &model.automaton {
            Automaton::Dfa(dfa) => {
                (printable(model.classes.name(dfa.classes()[state as usize])).into_owned(), None)
            }
            Automaton::Pdfa(pdfa) => {
                let total = pdfa.total(state);
                (number(pdfa.ends()[state as usize] / total), Some(total))
            }
        };
        let transitions = table.row(state).iter().map(|t| {
            let probability =
                total.map_or(String::new(), |total| format!(" ({})", number(t.weight / total)));
            format!("{} → {}{probability}", printable(model.alphabet.name(t.symbol)), t.target)
        });
        vec![state.to_string(), own, transitions.collect::<Vec<_>>().join(", ")]
    };
    let header = ["state", if model.dfa().is_some() { "label" } else { "end" }, "transitions"];
    columns(
        &[header.map(String::from).into()]
            .into_iter()
            .chain(table.ids().map(row))
            .collect::<Vec<_>>(),
    )
}
