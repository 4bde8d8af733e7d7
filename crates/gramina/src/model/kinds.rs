//! The register of the kinds of automaton.
//!
//! This is the only place that lists them. Everything else asks an [`Automaton`] for a capability,
//! or asks a [`Kind`] whether it has one, and so works for a new kind unchanged.

use serde::{Deserialize, Serialize};

use super::{Classify, Distribution, Draw, FindPath, Language, Structure, Table, Transduce};
use crate::{Error, Result};

/// Defines [`Automaton`] and [`Kind`] from lines of the form `Name(Type): capabilities;`.
///
/// A capability is a field of [`Capabilities`], and the type must implement that field's trait,
/// as well as [`Structure`].
/// `Name` in kebab case is the kind's name in model files, so it must never change.
macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident($type:ty): $($capability:ident),*;)*) => {
        /// An automaton of any kind.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Automaton {
            $($(#[$doc])* $kind($type),)*
        }

        /// The kind of an [`Automaton`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        impl Automaton {
            /// Its kind.
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$kind(_) => Kind::$kind,)*
                }
            }

            /// Its size and its description, which every kind has.
            pub fn structure(&self) -> &dyn Structure {
                match self {
                    $(Self::$kind(inner) => inner,)*
                }
            }

            #[inline(always)]
            fn capabilities(&self) -> Capabilities<'_> {
                match self {
                    $(Self::$kind(inner) => Capabilities {
                        $($capability: Some(inner),)*
                        ..Capabilities::default()
                    },)*
                }
            }
        }

        impl Kind {
            /// What its automata can do. This lets a job be refused before anything is learned.
            pub fn offers(self) -> Offers {
                match self {
                    $(Self::$kind => Offers { $($capability: true,)* ..Offers::default() },)*
                }
            }

            fn convert_from(self, source: &Automaton) -> Option<Result<Automaton>> {
                match self {
                    $(Self::$kind => Some(<$type>::convert_from(source)?.map(Automaton::$kind)),)*
                }
            }
        }

        $(impl From<$type> for Automaton {
            fn from(inner: $type) -> Self {
                Self::$kind(inner)
            }
        }

        impl OfKind for $type {
            const KIND: Kind = Kind::$kind;

            fn within(automaton: &Automaton) -> Option<&Self> {
                if let Automaton::$kind(inner) = automaton { Some(inner) } else { None }
            }
        })*
    };
}

kinds! {
    /// A deterministic automaton that accepts and rejects, or gives each string a class.
    Dfa(super::Dfa): classify, draw, language, path;
    /// A non-deterministic acceptor.
    Nfa(super::Nfa): classify, draw, language;
    /// A probabilistic deterministic automaton.
    Pdfa(super::Pdfa): distribution, draw, language, path;
    /// A smoothed n-gram model.
    Markov(super::Markov): distribution, draw, language;
    /// A probabilistic non-deterministic automaton.
    Pnfa(super::Pnfa): distribution, draw, path;
    /// A hidden Markov model that emits on states.
    Hmm(super::Hmm): distribution, draw, path;
    /// A hidden Markov model that emits on transitions.
    TransitionHmm(super::TransitionHmm): distribution, draw, path;
    /// Several distributions, interpolated.
    Mixture(super::Mixture): distribution;
    /// A distribution for each class, joined by Bayes' rule.
    Classifier(super::Classifier): classify;
    /// A deterministic machine with an output on each transition.
    Mealy(super::Mealy): draw, path, transduce;
    /// A deterministic machine with an output on each state.
    Moore(super::Moore): draw, path, transduce;
    /// A Markov decision process.
    Mdp(super::Mdp): draw, transduce;
    /// A subsequential transducer.
    Transducer(super::Transducer): draw, path, transduce;
    /// A stochastic transducer.
    Translator(super::Translator): transduce;
}

/// A type that a variant of [`Automaton`] holds.
pub trait OfKind: Structure + Into<Automaton> {
    /// The kind of that variant.
    const KIND: Kind;

    /// What `automaton` holds, if it is of this kind.
    fn within(automaton: &Automaton) -> Option<&Self>;
}

/// One automaton, seen through each trait that it implements.
#[derive(Default)]
struct Capabilities<'a> {
    classify: Option<&'a dyn Classify>,
    distribution: Option<&'a dyn Distribution>,
    draw: Option<&'a dyn Draw>,
    language: Option<&'a dyn Language>,
    path: Option<&'a dyn FindPath>,
    transduce: Option<&'a dyn Transduce>,
}

/// Which capabilities a [`Kind`] has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offers {
    /// [`Classify`]: it gives each string a class.
    pub classify: bool,
    /// [`Distribution`]: it gives each string a probability.
    pub distribution: bool,
    /// [`Draw`]: it is one graph of states and edges.
    pub draw: bool,
    /// [`Language`]: the strings that it allows are those of a DFA.
    pub language: bool,
    /// [`FindPath`]: it can say which states a string passes through.
    pub path: bool,
    /// [`Transduce`]: it answers a string with outputs.
    pub transduce: bool,
}

impl Automaton {
    /// Its way of giving strings classes, if it has one.
    #[inline]
    pub fn classifier(&self) -> Option<&dyn Classify> {
        self.capabilities().classify
    }

    /// Its distribution over strings, if it is probabilistic.
    #[inline]
    pub fn distribution(&self) -> Option<&dyn Distribution> {
        self.capabilities().distribution
    }

    /// Its states and edges, if it is one graph.
    pub fn drawable(&self) -> Option<&dyn Draw> {
        self.capabilities().draw
    }

    /// The strings that it allows, if a DFA can hold them.
    pub fn language(&self) -> Option<&dyn Language> {
        self.capabilities().language
    }

    /// Its way of finding a string's states, if it has one.
    pub fn path_finder(&self) -> Option<&dyn FindPath> {
        self.capabilities().path
    }

    /// Its way of answering with outputs, if it has one.
    #[inline]
    pub fn transducer(&self) -> Option<&dyn Transduce> {
        self.capabilities().transduce
    }

    /// How many states it has, in all of its parts.
    pub fn states(&self) -> usize {
        self.structure().size().states
    }

    /// How many transitions it has, in all of its parts.
    pub fn transitions(&self) -> usize {
        self.structure().size().transitions
    }

    /// Its transition function, if it is deterministic.
    pub fn table(&self) -> Option<&Table> {
        self.structure().transition_function()
    }

    /// The same distribution, less any smoothing, as another kind. As a DFA, it is the set of
    /// strings that a deterministic model allows.
    pub fn convert(&self, kind: Kind) -> Result<Self> {
        let own = self.kind();
        if own == kind {
            return Ok(self.clone());
        }
        kind.convert_from(self).unwrap_or_else(|| {
            Err(Error::model(format!("a model of kind {own} has no equivalent of kind {kind}")))
        })
    }
}
