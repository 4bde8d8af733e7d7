//! What every method of learning has in common.
//!
//! A method writes [`Learner::train`]. The steps around it are written once, in
//! [`Learner::fit_with`]: checking the settings, picking the strings to learn from, and joining the
//! automaton to its alphabet.

use std::time::Duration;

use super::Fit;
use crate::error::message;
use crate::model::{OfKind, Step, Timing, Training};
use crate::{
    ACCEPT, Alphabet, Classes, Control, Error, Model, REJECT, Result, Sample, Setting, Split,
};

/// Counting, checking and writing a model go on after a time limit has stopped its search. This
/// much time is kept back for them, for each event of the sample. It is a rough estimate.
const FINISHING_NANOS_PER_EVENT: u64 = 700;

/// Runs a method again on the strings that it learned a model from, and lists its steps.
pub type Tracer = fn(&Sample, &Model) -> Result<Vec<Step>>;

/// A method of learning, with its settings.
pub trait Learner {
    /// The kind of automaton that it learns.
    type Automaton: OfKind;
    /// What it says of how it chose the automaton.
    type Record: Clone + Into<Training>;

    /// What models and messages call it.
    const NAME: &'static str;
    /// Which strings of a sample it uses.
    const LEARNS_FROM: LearnsFrom;
    /// Whether it has a model worth keeping whenever it is stopped.
    const IS_ANYTIME: bool = false;

    /// Fails if a setting is out of its range, or at odds with another.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Whether it learns from [`Sample::without_copies`]. Any method that trusts how often strings
    /// occur should, and so those that give probabilities or classes by them do.
    fn drops_copies(&self) -> bool {
        Self::LEARNS_FROM == LearnsFrom::PositiveStrings || !Self::Automaton::KIND.offers().language
    }

    /// The algorithm itself. The settings have passed [`Self::check`], and `sample` holds only
    /// strings that it [learns from](Self::LEARNS_FROM), and at least one.
    fn train(&self, sample: &Sample, control: &Control) -> Result<(Self::Automaton, Self::Record)>;

    /// The symbols that the automaton reads, if they are not those of the sample.
    fn own_symbols(_record: &Self::Record) -> Option<(&Alphabet, Split)> {
        None
    }

    /// Its way of explaining itself step by step, if it has one.
    fn tracer(&self) -> Option<Tracer> {
        None
    }

    /// Learns a model of `sample`.
    fn fit(&self, sample: &Sample) -> Result<Fit<Self::Automaton, Self::Record>> {
        self.fit_with(sample, &Control::default())
    }

    /// As [`Self::fit`], with a seed, a time limit or an observer of progress.
    fn fit_with(
        &self,
        sample: &Sample,
        control: &Control,
    ) -> Result<Fit<Self::Automaton, Self::Record>> {
        self.check()?;
        check_pairs(Self::NAME, Self::LEARNS_FROM, sample)?;
        if Self::LEARNS_FROM == LearnsFrom::Labels {
            check_positives_are_labelled(sample)?;
        }
        if Self::Automaton::KIND.offers().distribution {
            sample.check_normal_is_known(Self::NAME)?;
        }
        let sample = &Self::LEARNS_FROM.select(sample);
        if sample.strings() == 0 {
            return Err(Error::data(format!(
                "{} learns from positive strings, and all of these are negative",
                Self::NAME
            )));
        }
        let finishing = Duration::from_nanos(FINISHING_NANOS_PER_EVENT * sample.size() as u64);
        let is_distribution = Self::Automaton::KIND.offers().distribution;
        let whole =
            if is_distribution && self.drops_copies() { &sample.without_cut_off() } else { sample };
        let counted = if self.drops_copies() { &whole.without_copies() } else { whole };
        let (automaton, record) = self.train(counted, &control.leaving(finishing))?;

        // An acceptor of positive strings answers in the sample's words for yes and no.
        let is_polar_acceptor =
            Self::Automaton::KIND.offers().classify && sample.classes().is_polar();
        let keeps_classes = Self::LEARNS_FROM == LearnsFrom::Labels || is_polar_acceptor;
        let (alphabet, split) =
            Self::own_symbols(&record).unwrap_or((sample.alphabet(), sample.split()));
        let mut model = Model {
            training: Training {
                method: Self::NAME.into(),
                strings: sample.strings(),
                copies: whole.strings() - counted.strings(),
                cut_off: sample.strings() - whole.strings(),
                reading: sample.reading().clone(),
                ..record.clone().into()
            },
            split,
            alphabet: alphabet.clone(),
            classes: if keeps_classes { sample.classes().clone() } else { Classes::default() },
            automaton: automaton.into(),
        };
        if is_distribution {
            prepare_detection(&mut model, sample, counted);
        }
        Ok(Fit::new(model, record))
    }
}

/// Adds what detection needs besides the calibration. `counted` is `sample` as it was learned from.
fn prepare_detection(model: &mut Model, sample: &Sample, counted: &Sample) {
    let Model { training, automaton, .. } = model;
    if let Some((calibration, distribution)) =
        training.calibration.as_mut().zip(automaton.distribution())
    {
        calibration.note_common_strings(distribution, counted);
    }
    training.timing = Timing::of(automaton, &sample.timed_cases(training.copies > 0));
    if let Some(timing) = &mut training.timing {
        // A raw log starts wherever it was rotated or tailed, whether or not this one has shown that.
        timing.starts_late |= training.reading.templates.is_some();
    }
}

/// Which strings of a sample a method uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LearnsFrom {
    /// Those with labels. If none has one, all count as positive.
    Labels,
    /// All but those labelled negative. It learns from how often they occur, and ignores labels.
    PositiveStrings,
    /// All of them, with their outputs.
    Pairs,
}

impl LearnsFrom {
    /// Those strings of `sample`.
    pub fn select(self, sample: &Sample) -> Sample {
        match self {
            Self::Labels if sample.examples().any(|example| example.label.is_some()) => {
                sample.filter(|example| example.label.is_some())
            }
            Self::Labels => sample.with_label(Some(ACCEPT)),
            Self::PositiveStrings
                if sample.classes().is_polar() && !sample.has_uniform_labels() =>
            {
                sample.filter(|example| example.label != Some(REJECT)).with_label(None)
            }
            Self::PositiveStrings | Self::Pairs => sample.with_label(None),
        }
    }
}

/// Fails unless the sample has pairs just if the `method` learns from them.
fn check_pairs(method: &str, learns_from: LearnsFrom, sample: &Sample) -> Result<()> {
    match (learns_from == LearnsFrom::Pairs, sample.output_alphabet().is_some()) {
        (true, false) => Err(Error::data(message![
            format!("{method} learns from pairs, and these strings have no outputs; give a table "),
            "with ",
            Setting::InputColumn,
            " and ",
            Setting::OutputColumn,
            ", or lines with a tab between the two and ",
            Setting::Format.to("pairs"),
        ])),
        (false, true) => Err(Error::data(message![
            format!(
                "{method} learns from strings, and these are pairs of inputs and outputs; give "
            ),
            Setting::Method.to_any(["mealy", "moore", "mdp", "ostia", "translator"]),
            ", or read them as strings with ",
            Setting::Format.to("lines"),
            " or ",
            Setting::SequenceColumn,
        ])),
        (true, true) | (false, false) => Ok(()),
    }
}

/// A user who labels only the negative strings most likely means the rest as positive. To leave
/// those out would give a DFA that rejects everything.
fn check_positives_are_labelled(sample: &Sample) -> Result<()> {
    let has = |label| sample.strings_labelled(label) > 0;
    if sample.classes().is_polar() && has(Some(REJECT)) && has(None) && !has(Some(ACCEPT)) {
        return Err(Error::data(message![
            "there are negative and unlabelled strings but no positive ones; if the unlabelled \
             ones are positive, give ",
            Setting::Positive,
        ]));
    }
    Ok(())
}

/// Fails unless a `setting` keeps to a `rule`, which is worded to follow the setting's name.
pub(super) fn check_rule(holds: bool, setting: Setting, rule: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::usage(message![setting, " ", rule])) }
}

/// Defines a learner's setters. Each takes the learner by value, and sets the field of its name.
macro_rules! setters {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $field(mut self, $field: $type) -> Self {
            self.$field = $field.into();
            self
        }
    )*};
}
pub(super) use setters;
