//! Graphviz DOT, in the dialect that AALpy and LearnLib read.

use std::io::{self, Write};

use crate::model::Automaton;
use crate::{ACCEPT, Model, printable};

/// `text` as it must stand between quotes.
fn escape(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

pub(super) fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let table = model.automaton.table();
    writeln!(out, "digraph automaton {{\nrankdir=LR;")?;
    for state in table.ids() {
        let (note, accepting) = match &model.automaton {
            Automaton::Dfa(dfa) if model.classes.is_polar() => {
                (String::new(), dfa.class(Some(state)) == ACCEPT)
            }
            Automaton::Dfa(dfa) => {
                (format!("\\n{}", escape(model.classes.name(dfa.class(Some(state))))), false)
            }
            Automaton::Pdfa(pdfa) => match pdfa.ends()[state as usize] / pdfa.total(state) {
                0.0 => (String::new(), false),
                end => (format!("\\n{end:.3}"), true),
            },
        };
        let shape = if accepting { "doublecircle" } else { "circle" };
        writeln!(out, "s{state} [label=\"s{state}{note}\", shape={shape}];")?;
    }
    for state in table.ids() {
        let total: Option<f64> = match &model.automaton {
            Automaton::Dfa(_) => None,
            Automaton::Pdfa(pdfa) => Some(pdfa.total(state)),
        };
        for t in table.row(state) {
            let note = total.map_or(String::new(), |total| format!(" {:.3}", t.weight / total));
            writeln!(
                out,
                "s{state} -> s{} [label=\"{}{note}\"];",
                t.target,
                escape(model.alphabet.name(t.symbol))
            )?;
        }
    }
    writeln!(out, "__start0 [label=\"\", shape=none];\n__start0 -> s0 [label=\"\"];\n}}")
}
