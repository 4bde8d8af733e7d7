//! Graphviz DOT, in the dialect that AALpy and LearnLib read.

use std::io::{self, Write};

use super::listing;
use crate::{Model, printable};

/// `text` as it must stand between quotes.
fn escape(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// A line for each emission that is likely enough to show in three decimals.
fn lines(emissions: &[(&str, f64)]) -> String {
    emissions
        .iter()
        .filter(|&&(_, p)| p >= 0.0005)
        .map(|(name, p)| format!("\\n{} {p:.3}", escape(name)))
        .collect()
}

pub(super) fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let states = listing(model).map_err(io::Error::other)?;
    writeln!(out, "digraph automaton {{\nrankdir=LR;")?;
    for (id, state) in states.iter().enumerate() {
        let class = state.class.filter(|_| !model.classes.is_polar()).map(escape);
        let note = class.or(state.end.filter(|&end| end > 0.0).map(|end| format!("{end:.3}")));
        let note =
            note.map_or(String::new(), |note| format!("\\n{note}")) + &lines(&state.emissions);
        let shape = if state.accepting { "doublecircle" } else { "circle" };
        writeln!(out, "s{id} [label=\"s{id}{note}\", shape={shape}];")?;
    }
    for (id, state) in states.iter().enumerate() {
        for edge in &state.edges {
            let parts: Vec<_> = edge
                .symbol
                .map(escape)
                .into_iter()
                .chain(edge.probability.map(|p| format!("{p:.3}")))
                .collect();
            writeln!(
                out,
                "s{id} -> s{} [label=\"{}{}\"];",
                edge.target,
                parts.join(" "),
                lines(&edge.emissions)
            )?;
        }
    }
    writeln!(out, "__start0 [label=\"\", shape=none];")?;
    for (id, state) in states.iter().enumerate().filter(|(_, state)| state.initial > 0.0) {
        let label =
            if state.initial < 1.0 { format!("{:.3}", state.initial) } else { String::new() };
        writeln!(out, "__start0 -> s{id} [label=\"{label}\"];")?;
    }
    writeln!(out, "}}")
}
