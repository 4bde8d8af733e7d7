//! Parses an acceptor in the AT&T text format.
//!
//! A transducer whose outputs equal its inputs is read too, since that is how many tools print an
//! acceptor. A label is a name if a symbol table comes with the file. Without one, OpenFst takes labels
//! for numbers, of which 0 is the empty one.

use super::EPSILONS;
use super::build::{Acceptor, Arc};
use crate::data::alphabet::Interner;
use crate::display::quoted;
use crate::exchange::words::unescape;
use crate::model::StateId;
use crate::read::clean;
use crate::read::source::Source;
use crate::{Error, Model, Result};

/// The number of the empty label.
const ZERO: &str = "0";

pub(in crate::exchange) fn read(source: Source, symbols: Option<Source>) -> Result<Model> {
    let name = source.name.clone();
    let mut parser = Parser::default();
    source.raw_lines(|place, line| parser.add_line(line).map_err(|error| error.at(place)))?;
    let mut acceptor = Acceptor { state_count: parser.states.names().len(), ..parser.acceptor };
    if acceptor.state_count == 0 {
        return Err(Error::model(format!("{name} holds no automaton")));
    }
    let fault = |error: Error| Error::model(format!("{name}: {error}"));
    let epsilon = match symbols {
        Some(symbols) => named_epsilon(symbols)?,
        None => numbered_epsilon(&acceptor.arcs).map_err(fault)?,
    };
    for arc in &mut acceptor.arcs {
        let is_symbol =
            |label: &String| !EPSILONS.contains(&label.as_str()) && Some(label) != epsilon.as_ref();
        arc.label = arc.label.take().filter(is_symbol).map(|label| unescape(&label));
    }
    acceptor.into_model().map_err(fault)
}

/// The name that a symbol table gives to the number 0.
fn named_epsilon(symbols: Source) -> Result<Option<String>> {
    let mut epsilon = None;
    symbols.lines(|_, line| {
        if let [name, ZERO] = line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            epsilon = Some(name.to_owned());
        }
        Ok(())
    })?;
    Ok(epsilon)
}

/// The label `0`, if all labels are numbers. Fails if they may as well be the names of digits.
fn numbered_epsilon(arcs: &[Arc]) -> Result<Option<String>> {
    let mut labels = arcs.iter().filter_map(|arc| arc.label.as_deref());
    if !labels.clone().all(|label| label.parse::<u64>().is_ok())
        || !labels.clone().any(|label| label == ZERO)
    {
        return Ok(None);
    }
    if labels.all(|label| label.len() == 1) {
        return Err(Error::model(
            "the label 0 may be a digit, or the empty label as in OpenFst; \
             put the symbol table beside the file as NAME.syms, or write <eps> for the empty label",
        ));
    }
    Ok(Some(ZERO.into()))
}

/// The lines so far.
#[derive(Default)]
struct Parser {
    /// Numbers the states in order of first appearance, which makes the start state 0.
    states: Interner,
    acceptor: Acceptor,
}

impl Parser {
    fn add_line(&mut self, line: &str) -> Result<()> {
        if line.split('\t').skip(2).any(|field| field == " ") {
            return Err(Error::data(
                r"OpenFst cannot read a label that is a space; write it as \x20",
            ));
        }
        let line = clean(line);
        let fields: Vec<_> = line.split_ascii_whitespace().collect();
        let weight =
            |field: &str| field.parse::<f64>().ok().filter(|weight| *weight > f64::NEG_INFINITY);
        match fields[..] {
            [] => Ok(()),
            [state] => self.add_final(state, None),
            [state, last] if weight(last).is_some() => self.add_final(state, weight(last)),
            [source, target, label] => self.add_arc(source, target, label, None),
            // An acceptor's arc with the label 0 and the weight 0 means the same either way.
            [source, target, label, output] if output == label && label != ZERO => {
                self.add_arc(source, target, label, None)
            }
            [source, target, label, last] if weight(last).is_some() => {
                self.add_arc(source, target, label, weight(last))
            }
            [source, target, label, output, last] if output == label && weight(last).is_some() => {
                self.add_arc(source, target, label, weight(last))
            }
            _ => Err(Error::data("expected `source target label` or `state`, as in an acceptor")),
        }
    }

    fn add_final(&mut self, state: &str, weight: Option<f64>) -> Result<()> {
        let state = self.state(state)?;
        // OpenFst gives infinite weight to a state that is not final, and lets the last line stand.
        if weight == Some(f64::INFINITY) {
            self.acceptor.finals.remove(&state);
        } else {
            self.acceptor.finals.insert(state, weight);
        }
        Ok(())
    }

    fn add_arc(
        &mut self,
        source: &str,
        target: &str,
        label: &str,
        weight: Option<f64>,
    ) -> Result<()> {
        let (source, target) = (self.state(source)?, self.state(target)?);
        // An arc of infinite weight can never be taken.
        if weight != Some(f64::INFINITY) {
            self.acceptor.arcs.push(Arc { source, target, label: Some(label.into()), weight });
        }
        Ok(())
    }

    /// The state that `field` numbers. It is parsed so that `01` and `1` are the same.
    fn state(&mut self, field: &str) -> Result<StateId> {
        match field.parse::<u64>() {
            Ok(number) => Ok(self.states.intern(&number.to_string())),
            Err(_) => Err(Error::data(format!("{} is not the number of a state", quoted(field)))),
        }
    }
}
