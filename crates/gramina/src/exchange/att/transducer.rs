//! Writes a transducer or a translator as the text that `fstcompile` reads, with one symbol table for both sides.
//!
//! An arc writes one output, so a longer chunk becomes a path of arcs that read nothing. Of a translator, the file
//! holds the forward chain alone, with an empty arc wherever that backs off.

use std::collections::BTreeSet;

use super::EPSILON;
use super::write::{label, symbol_table, weight};
use crate::model::{OfKind, Sides, StateId, Transducer, Translator};
use crate::{Alphabet, Model, Symbol};

pub(super) fn write(model: &Model, sides: &Sides) -> String {
    let mut arcs = Arcs {
        inputs: &model.alphabet,
        outputs: &sides.outputs,
        text: String::new(),
        state_count: 0,
    };
    if let Some(transducer) = Transducer::within(&model.automaton) {
        arcs.add_transducer(transducer);
    } else if let Some(translator) = Translator::within(&model.automaton) {
        arcs.add_translator(translator);
    }
    arcs.text
}

pub(super) fn write_symbols(model: &Model, sides: &Sides) -> String {
    symbol_table(model.alphabet.names().chain(sides.outputs.names()).collect::<BTreeSet<_>>())
}

struct Arcs<'a> {
    inputs: &'a Alphabet,
    outputs: &'a Alphabet,
    text: String,
    state_count: StateId,
}

impl Arcs<'_> {
    fn add_transducer(&mut self, transducer: &Transducer) {
        let table = transducer.table();
        let last = table.state_count() as StateId;
        self.state_count = last + 1;
        for state in table.ids() {
            for at in table.span(state) {
                let transition = table.transitions()[at];
                self.add_path(
                    [state, transition.target],
                    Some(transition.symbol),
                    &transducer.outputs()[at],
                    None,
                );
            }
            if let Some(outputs) = transducer.end(state) {
                self.add_path([state, last], None, outputs, None);
            }
        }
        self.text += &format!("{last}\n");
    }

    fn add_translator(&mut self, translator: &Translator) {
        let expert = &translator.0.experts[0];
        let chain = &expert.chain;
        let end = self.inputs.unknown() + 1;
        let mut graphones = vec![None; chain.table().symbol_count()];
        for (input, choices) in
            (0..).zip(&expert.choices).filter(|&(input, _)| input != self.inputs.unknown())
        {
            for &(graphone, chunk) in choices {
                graphones[graphone as usize] = Some((input, &expert.chunks[chunk as usize]));
            }
        }
        let last = chain.table().state_count() as StateId;
        self.state_count = last + 1;
        // The source of the first line is the start.
        let start = chain.start_context();
        for context in
            [start].into_iter().chain(chain.table().ids().filter(|&context| context != start))
        {
            for transition in chain.table().row(context) {
                let Some((input, chunk)) = graphones[transition.symbol as usize] else { continue };
                let (target, probability) = chain.step_from(context, transition.symbol);
                let (target, input) =
                    if input == end { (last, None) } else { (target, Some(input)) };
                self.add_path([context, target], input, chunk, Some(probability));
            }
            if let Some(shorter) = chain.shorter(context) {
                self.add_path([context, shorter], None, &[], Some(chain.spare(context)));
            }
        }
        self.text += &format!("{last}\n");
    }

    fn add_path(
        &mut self,
        [mut from, to]: [StateId; 2],
        mut input: Option<Symbol>,
        outputs: &[Symbol],
        mut probability: Option<f64>,
    ) {
        for at in 0..outputs.len().max(1) {
            let is_last = at + 1 >= outputs.len();
            let next = if is_last { to } else { self.state_count };
            self.state_count += StateId::from(!is_last);
            let read = input.take().map_or(EPSILON.into(), |input| label(self.inputs.name(input)));
            let written =
                outputs.get(at).map_or(EPSILON.into(), |&output| label(self.outputs.name(output)));
            self.text +=
                &format!("{from}\t{next}\t{read}\t{written}{}\n", weight(probability.take()));
            from = next;
        }
    }
}
