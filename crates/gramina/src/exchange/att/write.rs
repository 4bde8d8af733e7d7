//! Writes a model as the text that `fstcompile --acceptor` reads, and its symbol table.
//!
//! Probabilities become weights of -ln p, as OpenFst's log and tropical semirings expect.

use std::fmt;

use super::{EPSILON, EPSILONS, transducer};
use crate::exchange::words::escape;
use crate::model::Diagram;
use crate::{Model, Result};

/// The arcs and the final states.
pub(crate) fn write(model: &Model) -> Result<String> {
    if let Some(sides) = model.sides() {
        return Ok(transducer::write(model, sides));
    }
    Ok(Acceptor(model.diagram_without_emissions()?).to_string())
}

/// The symbol table that goes with [`write()`]. OpenFst keeps number 0 for the empty label.
pub(crate) fn write_symbols(model: &Model) -> String {
    if let Some(sides) = model.sides() {
        return transducer::write_symbols(model, sides);
    }
    let mut names: Vec<_> = model.alphabet.names().collect();
    // Only an automaton that is not deterministic can have edges for the unknown symbol.
    if model.automaton.table().is_none() {
        names.push(model.alphabet.unknown_name());
    }
    symbol_table(names)
}

pub(super) fn label(name: &str) -> String {
    escape(name, &EPSILONS)
}

pub(super) fn symbol_table<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut table = format!("{EPSILON}\t0\n");
    for (name, number) in names.into_iter().zip(1..) {
        table += &format!("{}\t{number}\n", label(name));
    }
    table
}

struct Acceptor<'a>(Diagram<'a>);

impl fmt::Display for Acceptor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(states) = self;
        let first = &states[0];
        if first.initial < 1.0 {
            // The format has a single start, so a new one leads to each of the model's.
            let start = states.len();
            for (id, state) in states.iter().enumerate() {
                if state.initial > 0.0 {
                    writeln!(f, "{start}\t{id}\t{EPSILON}{}", weight(Some(state.initial)))?;
                }
            }
        } else if first.edges.is_empty() && !first.accepting {
            // The start would have no line, and whatever came first would be taken for it.
            return writeln!(f, "0\tInfinity");
        }
        for (id, state) in states.iter().enumerate() {
            for edge in &state.edges {
                let label = label(edge.symbol.unwrap_or_default());
                writeln!(f, "{id}\t{}\t{label}{}", edge.target, weight(edge.probability))?;
            }
            if state.accepting {
                writeln!(f, "{id}{}", weight(state.end))?;
            }
        }
        Ok(())
    }
}

/// The last field of a line, with the tab before it, if there is a probability.
pub(super) fn weight(probability: Option<f64>) -> String {
    // Subtracting from 0 gives certainty the weight `0`, where negating would give `-0`.
    probability.map_or(String::new(), |p| format!("\t{}", 0.0 - p.ln()))
}
