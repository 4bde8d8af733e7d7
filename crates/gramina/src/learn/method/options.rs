//! Every learner's settings in one type, for callers that choose the method at run time.

use std::borrow::Cow;

use super::Method;
use crate::learn::learner::check_rule;
use crate::learn::{Knowledge, LearnsFrom, Noise, Order, SmoothingKind, Start, Topology, Trainer};
use crate::model::{Kind, check_false_alarms};
use crate::{REJECT, Result, Sample, SampleBuilder, Setting, Split};

/// What to learn. Whatever is left open is chosen to suit the sample.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// How to learn; see [`Self::method_for`].
    pub method: Option<Method>,
    /// The order in which RPNI takes the prefixes.
    pub order: Option<Order>,
    /// Lets the search take some labels for wrong.
    pub noise: Option<Noise>,
    /// The most states that a DFA may have.
    pub max_states: Option<usize>,
    /// The precision of ALERGIA, RLIPS or MDI.
    pub alpha: Option<f64>,
    /// How a probabilistic model treats what it has not seen.
    pub smoothing: Option<SmoothingKind>,
    /// The length of the longest n-grams.
    pub k: Option<usize>,
    /// The most outputs that a translator writes for one input.
    pub max_chunk: Option<usize>,
    /// The number of hidden states.
    pub states: Option<usize>,
    /// Which moves the hidden states may make.
    pub topology: Option<Topology>,
    /// The algorithm that trains them.
    pub trainer: Option<Trainer>,
    /// Where that training starts.
    pub start: Option<Start>,
    /// Exactly this many iterations or sweeps of the trainer, with no other training.
    pub iterations: Option<usize>,
    /// Keeps the sample in the model, for [`Incremental`](crate::learn::Incremental).
    pub incremental: bool,
    /// The share of normal strings that anomaly detection may flag, unless it is told another.
    pub false_alarms: Option<f64>,
    /// The labels of the strings that a distribution is to be learned from.
    pub normal: Vec<String>,
    /// What is known of the language of a DFA.
    #[serde(skip)]
    pub knowledge: Knowledge,
}

impl Options {
    /// A method with its default settings.
    pub fn new(method: Method) -> Self {
        Self { method: Some(method), ..Self::default() }
    }

    /// The method that it names, or else the one that suits `sample`: `search` for positive and
    /// negative strings, `classifier` for named classes, and otherwise `pdfa`, or `regex` if
    /// there is noise or knowledge. The first two are only the usual choice if it [lets the data choose](Self::lets_data_choose).
    /// For pairs it is `ostia` with a domain, `translator` with its settings, and otherwise `mealy`, which then merges as any
    /// method that is named does.
    pub fn method_for(&self, sample: &Sample) -> Method {
        if sample.output_alphabet().is_some() && self.method.is_none_or(Method::also_takes_pairs) {
            return match (self.method, &self.knowledge.within, self.k.or(self.max_chunk)) {
                (None, Some(_), _) => Method::Ostia,
                (None, _, Some(_)) => Method::Translator,
                _ => Method::Mealy,
            };
        }
        if let Some(method) = self.method {
            return method;
        }
        let needs_language = self.noise.is_some() || !self.knowledge.is_empty();
        let has_dfa_options = self.incremental || needs_language || self.max_states.is_some();
        if !has_dfa_options && (!self.normal.is_empty() || sample.has_uniform_labels()) {
            return Method::Pdfa;
        }
        let classes = sample.classes();
        let wants_dfa = if classes.is_polar() {
            sample.strings_labelled(Some(REJECT)) > 0
        } else {
            self.noise.is_some() || self.max_states.is_some()
        };
        if self.incremental {
            Method::Rpni
        } else if wants_dfa {
            Method::Search
        } else if needs_language {
            Method::Regex
        } else if !classes.is_polar() && classes.names().len() > 1 {
            Method::Classifier
        } else {
            Method::Pdfa
        }
    }

    /// Whether [`learn`](super::learn) returns a DFA or a classifier, whichever is more accurate on
    /// `sample`. It does for labelled strings, unless the method or one of its settings is given. For pairs it then
    /// returns a Mealy machine, a transducer or a translator.
    pub fn lets_data_choose(&self, sample: &Sample) -> bool {
        let is_open = self.method.is_none() && self.given().is_empty();
        is_open
            && matches!(
                self.method_for(sample),
                Method::Search | Method::Classifier | Method::Mealy
            )
    }

    /// A builder of the sample to learn from, whose strings `split` so or as it guesses.
    pub fn sample_builder(&self, split: Option<Split>) -> SampleBuilder {
        let builder = SampleBuilder::new(split);
        let may_be_regex =
            self.method.map_or(self.noise.is_some(), |method| method == Method::Regex);
        if may_be_regex { builder.for_values() } else { builder }
    }

    /// The strings of `sample` that its method learns from.
    pub fn select(&self, sample: &Sample) -> Result<Sample> {
        let method = self.method_for(sample);
        let part = self.normal_part(sample)?;
        if method.kind().offers().distribution {
            part.check_normal_is_known(&method.to_string())?;
        }
        Ok(method.learns_from().select(&part))
    }

    /// `sample` with its labels as these options mean them.
    pub(super) fn normal_part<'a>(&self, sample: &'a Sample) -> Result<Cow<'a, Sample>> {
        if self.method == Some(Method::Regex) && sample.classes().is_polar() {
            return Ok(Cow::Owned(sample.with_plain_files_positive()));
        }
        if self.normal.is_empty() {
            return Ok(Cow::Borrowed(sample));
        }
        sample.with_normal(&self.normal).map(Cow::Owned)
    }

    /// Fails if an option does not apply to `method`, or is out of its range.
    pub fn check(&self, method: Method) -> Result<()> {
        if let Some(&setting) = self.unused_by(method).first() {
            let takes = |other| !self.unused_by(other).contains(&setting);
            return Err(method.does_not_take(setting, takes));
        }
        let caps_product = self.max_states.is_some() && !self.knowledge.is_empty();
        check_rule(
            !caps_product,
            Setting::MaxStates,
            "does not apply with prior knowledge, whose states the result may need",
        )?;
        if let Some(rate) = self.false_alarms {
            check_false_alarms(rate)?;
        }
        method.learner(self).check()
    }

    /// The options that are given, but that `method` has no use for.
    fn unused_by(&self, method: Method) -> Vec<Setting> {
        let mut rest = self.clone();
        let learner = method.take_learner(&mut rest);
        if method == Method::Ostia {
            rest.knowledge.includes.clone_from(&self.knowledge.includes);
        }
        // These are no learner's settings. They say how to use the sample and the model.
        if learner.kind().offers().distribution {
            rest.false_alarms = None;
        }
        if learner.learns_from() == LearnsFrom::PositiveStrings {
            rest.normal.clear();
        }
        if learner.kind() == Kind::Dfa
            && learner.learns_from() == LearnsFrom::Labels
            && !self.incremental
        {
            rest.knowledge = Knowledge::default();
        }
        rest.given()
    }

    fn given(&self) -> Vec<Setting> {
        let all = [
            (Setting::Noise, self.noise.is_some()),
            (Setting::MaxStates, self.max_states.is_some()),
            (Setting::Order, self.order.is_some()),
            (Setting::Incremental, self.incremental),
            (Setting::FalseAlarms, self.false_alarms.is_some()),
            (Setting::Normal, !self.normal.is_empty()),
            (Setting::Within, self.knowledge.within.is_some()),
            (Setting::Includes, self.knowledge.includes.is_some()),
            (Setting::Alpha, self.alpha.is_some()),
            (Setting::Smoothing, self.smoothing.is_some()),
            (Setting::K, self.k.is_some()),
            (Setting::MaxChunk, self.max_chunk.is_some()),
            (Setting::States, self.states.is_some()),
            (Setting::Topology, self.topology.is_some()),
            (Setting::Trainer, self.trainer.is_some()),
            (Setting::Start, self.start.is_some()),
            (Setting::Iterations, self.iterations.is_some()),
        ];
        all.into_iter().filter(|&(_, is_given)| is_given).map(|(setting, _)| setting).collect()
    }
}
