//! Acceptors in AT&T text format, as OpenFst prints them.

use std::collections::{BTreeMap, BTreeSet};

use super::source::Source;
use crate::alphabet::Interner;
use crate::error::quoted;
use crate::model::{Automaton, Dfa, Table, Training, Transition};
use crate::{Alphabet, Class, Classes, Error, Model, Result, Split};

const EPSILON: [&str; 4] = ["<eps>", "<epsilon>", "@0@", "@_EPSILON_SYMBOL_@"];

/// Reads a deterministic acceptor. Weights are dropped, which leaves the language.
pub(super) fn read(source: Source) -> Result<Model> {
    let name = source.name.clone();
    // Numbering by first appearance makes the first line's source the start.
    let mut states = Interner::default();
    let (mut arcs, mut finals) = (BTreeMap::new(), BTreeSet::new());
    source.lines(|place, line| {
        let fields: Vec<_> = line.split_ascii_whitespace().collect();
        let is_weight = |field: &str| field.parse::<f64>().is_ok();
        let mut state = |field: &str| match field.parse::<u64>() {
            Ok(number) => Ok(states.intern(&number.to_string())),
            Err(_) => {
                Err(place.error(format_args!("{} is not the number of a state", quoted(field))))
            }
        };
        let (source, target, label) = match fields[..] {
            [only] => return state(only).map(|state| _ = finals.insert(state)),
            // OpenFst gives infinite weight to a state that is not final.
            [only, weight] if is_weight(weight) => {
                return state(only).map(|state| {
                    finals.extend(weight.parse().is_ok_and(f64::is_finite).then_some(state))
                });
            }
            [source, target, label] => (source, target, label),
            [source, target, label, fourth] if fourth == label || is_weight(fourth) => {
                (source, target, label)
            }
            [source, target, label, output, weight] if output == label && is_weight(weight) => {
                (source, target, label)
            }
            _ => {
                return Err(
                    place.error("expected `source target label` or `state`, as in an acceptor")
                );
            }
        };
        let (source, target) = (state(source)?, state(target)?);
        let earlier = arcs.insert((source, label.to_owned()), target);
        if EPSILON.contains(&label) || earlier.is_some_and(|earlier| earlier != target) {
            return Err(place.error(
                "the acceptor is not deterministic; run fstrmepsilon and fstdeterminize on it",
            ));
        }
        Ok(())
    })?;
    if states.names().is_empty() {
        return Err(Error::Model(format!("{name} holds no automaton")));
    }
    let alphabet = Alphabet::new(arcs.keys().map(|(_, label)| label.as_str()));
    let mut rows = vec![Vec::new(); states.names().len()];
    for ((source, label), target) in &arcs {
        rows[*source as usize].push(Transition {
            symbol: alphabet.symbol(label),
            target: *target,
            weight: 0.0,
        });
    }
    let classes =
        (0..rows.len() as u32).map(|state| Class::from(finals.contains(&state))).collect();
    let dfa = Dfa::new(Table::new(alphabet.len(), rows)?, classes)?;
    let split = if alphabet.names().all(|name| name.chars().count() == 1) {
        Split::Chars
    } else {
        Split::Words
    };
    let training = Training { method: "imported".into(), ..Training::default() };
    Ok(Model {
        training,
        split,
        alphabet,
        classes: Classes::default(),
        automaton: Automaton::Dfa(dfa),
    })
}
