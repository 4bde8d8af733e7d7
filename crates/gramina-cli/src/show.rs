//! Text for people: notes, summaries and tables.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use gramina::eval::Estimate;
use gramina::format::{Edge, Output, listing};
use gramina::model::{Automaton, Kind, Smoothing};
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
    let (training, automaton) = (&model.training, &model.automaton);
    let kind = match automaton {
        Automaton::Markov(_) => "Markov chain".into(),
        Automaton::TransitionHmm(_) => "HMM that emits on transitions,".into(),
        Automaton::Mixture(mixture) => {
            format!("Mixture of {}", count(mixture.parts().len(), "model"))
        }
        _ => automaton.kind().to_string().to_uppercase(),
    };
    let (states, transitions) =
        (count(automaton.states(), "state"), count(automaton.transitions(), "transition"));
    let mut lines = vec![format!(
        "{kind} with {states} and {transitions} over {}",
        count(model.alphabet.len(), "symbol")
    )];
    if training.strings > 0 {
        let mut line = format!(
            "Learned from {} by {}",
            count(training.strings, "string"),
            printable(&training.method)
        );
        let chosen = training
            .candidates
            .iter()
            .find(|candidate| candidate.chosen && candidate.measure.contains("held-out"));
        match (chosen, training.alpha, training.k) {
            (Some(chosen), ..) => {
                line += &format!(" ({}, chosen on held-out strings)", printable(&chosen.name))
            }
            (_, Some(alpha), _) => line += &format!(" with α = {}", number(alpha)),
            (.., Some(k)) => line += &format!(" with k = {k}"),
            _ => {}
        }
        lines.push(line);
    }
    if let Automaton::Pdfa(pdfa) = automaton {
        lines.push(match pdfa.smoothing() {
            Smoothing::None => "Not smoothed: unseen events have probability zero".into(),
            Smoothing::Additive(added) => {
                format!("Smoothed by adding {} to every count", number(*added))
            }
            Smoothing::BackOff { chain, .. } => {
                format!("Smoothed by backing off to {}-grams", chain.k())
            }
            Smoothing::ErrorCorrecting(edits) => {
                let [i, d, s] = [edits.insertion, edits.deletion, edits.substitution].map(number);
                format!(
                    "Smoothed by error correction: insertion {i}, deletion {d}, substitution {s}"
                )
            }
        });
    }
    lines.extend(crate::findings::verdict(training));
    if training.stopped_early {
        lines.push("Stopped early: more time may give a better model".into());
    }
    lines.join("\n")
}

/// A value, with its standard error if it has one.
pub fn estimate(estimate: Estimate) -> String {
    format!(
        "{:.4}{}",
        estimate.value,
        estimate.error.map_or(String::new(), |error| format!(" ± {error:.4}"))
    )
}

/// A line for each state or, of a mixture, for each part.
pub fn transition_table(model: &Model) -> String {
    if let Automaton::Mixture(mixture) = &model.automaton {
        let parts = mixture.parts().map(|(weight, part)| {
            vec![part.kind().to_string(), part.states().to_string(), number(weight)]
        });
        return columns(
            &[["part", "states", "weight"].map(String::from).into()]
                .into_iter()
                .chain(parts)
                .collect::<Vec<_>>(),
        );
    }
    let emissions = |emissions: &[(&str, f64)]| {
        emissions
            .iter()
            .map(|&(name, p)| format!("{} ({})", printable(name), number(p)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let edge = |edge: &Edge<'_>| {
        let symbol = edge.symbol.map_or(String::new(), |symbol| format!("{} ", printable(symbol)));
        let probability = edge.probability.map_or(String::new(), |p| format!(" ({})", number(p)));
        let emitted = if edge.emissions.is_empty() {
            String::new()
        } else {
            format!(" [{}]", emissions(&edge.emissions))
        };
        format!("{symbol}→ {}{probability}{emitted}", edge.target)
    };
    let states = listing(model).unwrap_or_default();
    let shown = [
        true,
        model.automaton.table().is_none(),
        model.dfa().is_some(),
        model.dfa().is_none(),
        model.automaton.kind() == Kind::Hmm,
        true,
    ];
    let rows = states.iter().enumerate().map(|(id, state)| {
        let (class, edges) = (
            printable(state.class.unwrap_or_default()).into(),
            state.edges.iter().map(edge).collect::<Vec<_>>(),
        );
        [
            id.to_string(),
            number(state.initial),
            class,
            number(state.end.unwrap_or(0.0)),
            emissions(&state.emissions),
            edges.join(", "),
        ]
    });
    let rows = [["state", "start", "label", "end", "emissions", "transitions"].map(String::from)]
        .into_iter()
        .chain(rows);
    columns(
        &rows
            .map(|row| {
                row.into_iter().zip(shown).filter(|cell| cell.1).map(|cell| cell.0).collect()
            })
            .collect::<Vec<_>>(),
    )
}
