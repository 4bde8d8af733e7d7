//! The learners. [`learn`] runs any of them; [`merge`] is the engine under most.

mod alergia;
mod back_off;
mod edsm;
mod grams;
mod held_out;
mod labels;
mod mdi;
pub mod merge;
mod options;
mod pdfa;
mod rpni;

pub use labels::Labels;
pub use options::{Method, Options, SmoothingKind};
pub use rpni::Order;

use crate::model::{Automaton, Dfa, Training};
use crate::{Classes, Control, Error, Model, REJECT, Result, Sample};

/// Learns a model of `sample`.
pub fn learn(sample: &Sample, options: &Options, control: &Control) -> Result<Model> {
    let method = options.method.unwrap_or_else(|| Method::default_for(sample));
    options.check(method)?;
    let sample = &method.usable(sample);
    if sample.strings() == 0 {
        return Err(Error::Data(format!(
            "{method} learns from positive strings, and all of these are negative"
        )));
    }
    let mut training =
        Training { method: method.to_string(), strings: sample.strings(), ..Training::default() };
    let (automaton, classes) = if method.uses_labels() {
        (
            Automaton::Dfa(learn_dfa(method, sample, options, control, &mut training)?),
            sample.classes().clone(),
        )
    } else {
        (
            Automaton::Pdfa(pdfa::learn(method, sample, options, control, &mut training).into()),
            Classes::default(),
        )
    };
    Ok(Model {
        training,
        split: sample.split(),
        alphabet: sample.alphabet().clone(),
        classes,
        automaton,
    })
}

fn learn_dfa(
    method: Method,
    sample: &Sample,
    options: &Options,
    control: &Control,
    training: &mut Training,
) -> Result<Dfa> {
    sample.check_consistent()?;
    if method != Method::Pta
        && sample.classes().is_polar()
        && sample.strings_labelled(Some(REJECT)) == 0
    {
        return Err(Error::Data(format!(
            "{method} needs negative strings too: on positive ones alone it would accept everything. \
             Add some, or use a method for positive strings: mdi, alergia or rlips"
        )));
    }
    let (dfa, finished) = match method {
        Method::Rpni => rpni::rpni(sample, options.order.unwrap_or_default(), control),
        Method::Edsm => edsm::edsm(sample, control),
        _ => (rpni::pta(sample), true),
    };
    training.stopped_early = !finished;
    Ok(dfa)
}
