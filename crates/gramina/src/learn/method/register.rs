//! The register of the methods of learning.
//!
//! This is the only place that defines them. A line here gives a method its name in the command and
//! in Python, and says which of the [`Options`] it takes.

use std::mem::take;

use super::{AnyLearner, Options};
use crate::learn::{self, Knowledge, MarkovLearner, MarkovPdfaLearner, SmoothingKind};

/// Defines [`Method`] from lines of the form `Name => Learner { settings };`.
///
/// Each setting is a field both of the learner and of [`Options`]. `Name` in lower case is what
/// users type, and is the learner's [`NAME`](learn::Learner::NAME).
macro_rules! methods {
    ($($(#[$doc:meta])* $method:ident => $($path:ident)::+ { $($setting:ident),* };)*) => {
        /// A method of learning, by name. Each stands for a [`Learner`](learn::Learner).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames, strum::VariantArray)]
        #[strum(serialize_all = "lowercase")]
        #[serde(rename_all = "lowercase")]
        pub enum Method {
            $($(#[$doc])* $method,)*
        }

        impl Method {
            /// Its learner. The settings that it has are taken out of `options`, so any that
            /// are left do not apply to it.
            pub(super) fn take_learner(self, options: &mut Options) -> Box<dyn AnyLearner> {
                match self {
                    $(Self::$method => {
                        #[allow(clippy::needless_update, reason = "most have no other field")]
                        $($path)::+ {
                            $($setting: take(&mut options.$setting),)*
                            ..Default::default()
                        }.into()
                    })*
                }
            }
        }
    };
}

methods! {
    /// The prefix tree acceptor.
    Pta => learn::Pta {};
    /// A DFA by making the first merge that fits.
    Rpni => learn::Rpni { order, incremental };
    /// A DFA by making the merge with the most evidence.
    Edsm => learn::Edsm {};
    /// The best DFA that beam search, repair and a brief proof can find.
    Search => learn::Search { noise, max_states };
    /// The smallest consistent DFA, with proof.
    Exact => learn::Exact { max_states };
    /// The same, by trying every DFA in turn.
    Enumerate => learn::Enumerate { max_states };
    /// A small consistent DFA by genetic search.
    Genetic => learn::Genetic {};
    /// The regular expression that best compresses the positive strings.
    Regex => learn::RegexLearner { noise };
    /// A residual nondeterministic automaton.
    Nfa => learn::NfaLearner {};
    /// The probabilistic prefix tree acceptor.
    Ppta => learn::Ppta { smoothing };
    /// A PDFA by merging states whose frequencies are alike.
    Alergia => learn::Alergia { alpha, smoothing };
    /// The same, by the frequencies of the prefix tree alone.
    Rlips => learn::Rlips { alpha, smoothing };
    /// A PDFA by trading size against divergence from the sample.
    Mdi => learn::Mdi { alpha, smoothing };
    /// A PDFA by whichever criterion predicts held-out strings best.
    Pdfa => learn::PdfaLearner { smoothing };
    /// The k-testable acceptor.
    Ktss => learn::Ktss { k };
    /// A Markov chain.
    Markov => EitherMarkov { k, smoothing };
    /// A hidden Markov model.
    Hmm => learn::HmmLearner { states, topology, trainer, start, iterations };
    /// A probabilistic non-deterministic automaton.
    Pnfa => learn::PnfaLearner { states, topology, trainer, start, iterations };
    /// Many probabilistic models, interpolated.
    Mixture => learn::MixtureLearner {};
    /// A probabilistic model of each class.
    Classifier => learn::ClassifierLearner {};
    /// A Mealy machine, from pairs.
    Mealy => learn::MealyLearner { method, noise };
    /// A Moore machine, from pairs.
    Moore => learn::MooreLearner { method, noise };
    /// A Markov decision process, from pairs.
    Mdp => learn::MdpLearner { alpha };
    /// A subsequential transducer, from pairs.
    Ostia => WithinDomain { knowledge };
    /// A stochastic transducer, from pairs.
    Translator => learn::TranslatorLearner { k, max_chunk };
}

/// One name stands for two learners here, because the smoothing decides the kind of automaton.
#[derive(Default)]
struct EitherMarkov {
    k: Option<usize>,
    smoothing: Option<SmoothingKind>,
}

impl From<EitherMarkov> for Box<dyn AnyLearner> {
    fn from(EitherMarkov { k, smoothing }: EitherMarkov) -> Self {
        match smoothing {
            None | Some(SmoothingKind::BackOff) => MarkovLearner { k }.into(),
            Some(_) => MarkovPdfaLearner { k, smoothing }.into(),
        }
    }
}

/// OSTIA takes one part of the knowledge, as its domain.
#[derive(Default)]
struct WithinDomain {
    knowledge: Knowledge,
}

impl From<WithinDomain> for Box<dyn AnyLearner> {
    fn from(WithinDomain { knowledge }: WithinDomain) -> Self {
        learn::Ostia { within: knowledge.within }.into()
    }
}
