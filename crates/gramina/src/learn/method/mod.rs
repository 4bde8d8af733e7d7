//! Learning by a method that is chosen at run time, as the command and Python do.
//!
//! [`Options`] has a field for every setting of every learner. `register` turns a [`Method`] and
//! the options into that method's typed learner, behind [`AnyLearner`].

mod choose;
mod options;
mod register;

use strum::VariantArray;

pub use self::options::Options;
pub use self::register::Method;
use super::{Learner, LearnsFrom, Tracer, regex, transducer};
use crate::error::message;
use crate::model::{Kind, OfKind, Step, Training};
use crate::{Control, Error, Model, Result, Sample, Setting};

/// Learns a model of `sample`, by the method that `options` name or the one that suits it.
///
/// ```
/// use gramina::learn::{Options, learn};
/// use gramina::{Control, Sample};
///
/// let log = Sample::read("../../examples/orders.csv")?;
/// let options = Options { k: Some(2), ..Options::new("markov".parse().unwrap()) };
/// let model = learn(&log, &options, &Control::default())?;
/// assert_eq!(model.training.k, Some(2));
/// # Ok::<(), gramina::Error>(())
/// ```
pub fn learn(sample: &Sample, options: &Options, control: &Control) -> Result<Model> {
    let method = options.method_for(sample);
    options.check(method)?;
    if options.lets_data_choose(sample) && method == Method::Mealy {
        return transducer::best_of_pairs(sample, control);
    }
    if options.lets_data_choose(sample) {
        return choose::dfa_or_classifier(sample, method, control);
    }
    let sample = options.normal_part(sample)?;
    let learn = |sample: &Sample, control: &Control| method.learner(options).learn(sample, control);
    let mut model = if !options.knowledge.is_empty() && method != Method::Ostia {
        options.knowledge.constrain(&sample, options.noise.is_some(), control, learn)?
    } else if options.method.is_none() && method == Method::Pdfa {
        let offer = || regex::offer(&method.learns_from().select(&sample), control);
        let (model, offered_regex) = rayon::join(|| learn(&sample, control), offer);
        let model = model?;
        Model { training: Training { offered_regex, ..model.training }, ..model }
    } else {
        learn(&sample, control)?
    };
    if let Some(named) = options.method.filter(|&named| named != method) {
        model.training.method = named.to_string();
    }
    model.training.false_alarms = options.false_alarms;
    model.training.normal.clone_from(&options.normal);
    Ok(model)
}

/// The steps by which `options` made `model` of `sample`, starting with the prefix tree.
pub fn trace(sample: &Sample, options: &Options, model: &Model) -> Result<Vec<Step>> {
    let method = options.method_for(sample);
    let tracer = method.learner(options).tracer().ok_or_else(|| method.cannot_trace())?;
    let sample = options.select(sample)?;
    let sample = if model.training.cut_off > 0 { sample.without_cut_off() } else { sample };
    tracer(&if model.training.copies > 0 { sample.without_copies() } else { sample }, model)
}

impl Method {
    /// The kind of model that it gives with its default settings.
    pub fn kind(self) -> Kind {
        self.default_learner().kind()
    }

    /// Which strings of a sample it uses.
    pub fn learns_from(self) -> LearnsFrom {
        self.default_learner().learns_from()
    }

    /// Whether it learns a DFA from labelled strings, and a Mealy machine from pairs.
    pub fn also_takes_pairs(self) -> bool {
        matches!(self, Self::Rpni | Self::Edsm | Self::Search)
    }

    /// Whether it has a model worth keeping whenever it is stopped.
    pub fn is_anytime(self) -> bool {
        self.default_learner().is_anytime()
    }

    /// Fails unless [`trace`] can explain it.
    pub fn check_traceable(self) -> Result<()> {
        if self.is_traceable() { Ok(()) } else { Err(self.cannot_trace()) }
    }

    fn is_traceable(self) -> bool {
        self.default_learner().tracer().is_some()
    }

    fn cannot_trace(self) -> Error {
        self.does_not_take(Setting::Trace, Self::is_traceable)
    }

    /// The error for a `setting` that this method does not have. It lists those that `take` it.
    fn does_not_take(self, setting: Setting, takes: impl Fn(Self) -> bool) -> Error {
        let others = Self::VARIANTS.iter().filter(|&&method| takes(method));
        Error::usage(message![
            setting,
            format!(" does not apply to {self}; it is for "),
            Setting::Method.to_any(others),
        ])
    }

    fn learner(self, options: &Options) -> Box<dyn AnyLearner> {
        self.take_learner(&mut options.clone())
    }

    fn default_learner(self) -> Box<dyn AnyLearner> {
        self.learner(&Options::default())
    }
}

/// A [`Learner`] without its associated types, so that any can be held in one variable.
trait AnyLearner {
    fn kind(&self) -> Kind;
    fn learns_from(&self) -> LearnsFrom;
    fn is_anytime(&self) -> bool;
    fn check(&self) -> Result<()>;
    fn tracer(&self) -> Option<Tracer>;
    fn learn(&self, sample: &Sample, control: &Control) -> Result<Model>;
}

impl<L: Learner> AnyLearner for L {
    fn kind(&self) -> Kind {
        L::Automaton::KIND
    }

    fn learns_from(&self) -> LearnsFrom {
        L::LEARNS_FROM
    }

    fn is_anytime(&self) -> bool {
        L::IS_ANYTIME
    }

    fn check(&self) -> Result<()> {
        Learner::check(self)
    }

    fn tracer(&self) -> Option<Tracer> {
        Learner::tracer(self)
    }

    fn learn(&self, sample: &Sample, control: &Control) -> Result<Model> {
        Ok(self.fit_with(sample, control)?.into_model())
    }
}

impl<L: Learner + 'static> From<L> for Box<dyn AnyLearner> {
    fn from(learner: L) -> Self {
        Box::new(learner)
    }
}
