//! The learners. [`learn`] runs any of them; [`merge`] is the engine under most.

mod alergia;
mod classifier;
mod combine;
mod curve;
mod dfa;
mod edsm;
mod enumerate;
mod evidence;
mod exact;
mod genetic;
mod grams;
mod held_out;
mod hidden;
mod incremental;
mod labels;
mod majority;
mod markov;
mod mdi;
pub mod merge;
mod mixture;
mod options;
mod pdfa;
mod query;
mod recount;
mod rpni;
mod search;
mod smoothing;
mod trace;
mod votes;

pub use combine::combine;
pub use curve::{Point, curve};
pub use dfa::minimal_dfas;
pub use hidden::{Start, Topology, Trainer};
pub use incremental::Incremental;
pub use labels::Labels;
pub use options::{Method, Noise, Options, SmoothingKind};
pub use query::{Answers, QueryMethod, QueryOptions, characteristic_sample, query, query_target};
pub use rpni::Order;
pub use trace::trace;

use crate::model::{Automaton, Training};
use crate::{ACCEPT, Classes, Control, Error, Model, REJECT, Result, Sample};

/// Learns a model of `sample`.
pub fn learn(sample: &Sample, options: &Options, control: &Control) -> Result<Model> {
    let method = options.method_for(sample);
    options.check(method)?;
    let polar_dfa = method.uses_labels() && sample.classes().is_polar();
    if let (true, 0, 1.., 1..) = (
        polar_dfa,
        sample.strings_labelled(Some(ACCEPT)),
        sample.strings_labelled(Some(REJECT)),
        sample.strings_labelled(None),
    ) {
        return Err(Error::Data("there are negative and unlabelled strings but no positive ones; if the unlabelled ones are positive, give their file as --accept".into()));
    }
    let sample = &method.usable(sample);
    if sample.strings() == 0 {
        return Err(Error::Data(format!(
            "{method} learns from positive strings, and all of these are negative"
        )));
    }
    // Counting, checking and writing a model go on after its search has stopped.
    let control = &control.leaving(std::time::Duration::from_nanos(700 * sample.size() as u64));
    let mut training =
        Training { method: method.to_string(), strings: sample.strings(), ..Training::default() };
    let automaton = match method {
        Method::Classifier => classifier::learn(sample, control, &mut training)?,
        _ if method.uses_labels() => {
            Automaton::Dfa(dfa::learn(method, sample, options, control, &mut training)?)
        }
        Method::Ktss | Method::Markov => {
            markov::learn(method, sample, options, control, &mut training)
        }
        Method::Hmm | Method::Pnfa => {
            hidden::learn(method, sample, options, control, &mut training)?
        }
        Method::Mixture => mixture::learn(sample, control, &mut training)?,
        _ => Automaton::Pdfa(pdfa::learn(method, sample, options, control, &mut training).into()),
    };
    if let Some(calibration) = &mut training.calibration {
        calibration.false_alarms = options.false_alarms;
    }
    if options.incremental {
        training.sample = sample
            .examples()
            .map(|e| (e.string.to_vec(), e.label.unwrap_or(ACCEPT), e.count))
            .collect();
        training.verdict = None;
    }
    let classes = if method.uses_labels() || (method == Method::Ktss && sample.classes().is_polar())
    {
        sample.classes().clone()
    } else {
        Classes::default()
    };
    Ok(Model {
        training,
        split: sample.split(),
        alphabet: sample.alphabet().clone(),
        classes,
        automaton,
    })
}
