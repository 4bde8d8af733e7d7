//! What automata can do, as traits. Each kind implements [`Structure`], and those of the others
//! that make sense for it.

mod classify;
mod distribution;
mod draw;
mod run;

pub use self::classify::{ClassModel, Classify, Prediction};
pub use self::distribution::Distribution;
pub(super) use self::distribution::{Likelihood, STEP_OVERHEAD, add_uniform, deterministic_cost};
pub use self::draw::{Diagram, DiagramEdge, DiagramState, Draw, Legend};
pub use self::run::Run;
use super::Sides;
use super::{Automaton, Dfa, Mealy, StateId, Table};
use crate::{Alphabet, Classes, Result, Symbol};

/// How large an automaton is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// The states of all its parts.
    pub states: usize,
    /// The transitions of all its parts.
    pub transitions: usize,
    /// The symbols of its alphabet.
    pub symbols: usize,
}

impl Size {
    /// The size of an automaton whose `parts` share one alphabet.
    pub(super) fn of_parts<'a>(parts: impl Iterator<Item = &'a Automaton>) -> Self {
        let mut total = Self { states: 0, transitions: 0, symbols: 0 };
        for part in parts {
            let size = part.structure().size();
            total.states += size.states;
            total.transitions += size.transitions;
            total.symbols = size.symbols;
        }
        total
    }
}

/// What every kind of automaton can say of itself.
pub trait Structure: Sync {
    /// What a summary calls it, before its size.
    fn title(&self) -> String;

    /// How large it is.
    fn size(&self) -> Size;

    /// Further lines for its summary.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// If it is made of other automata, a header and a row for each, to show in place of its
    /// transitions.
    fn list_parts(&self, _classes: &Classes) -> Option<Vec<Vec<String>>> {
        None
    }

    /// Its transition function, if it is deterministic.
    fn transition_function(&self) -> Option<&Table> {
        None
    }

    /// Whether some of its probability comes from smoothing, which conversions and drawings drop.
    fn is_smoothed(&self) -> bool {
        false
    }

    /// Whether `classes` names every class that it can give. A model file is checked by this.
    fn fits_classes(&self, _classes: &Classes) -> bool {
        true
    }

    /// The equivalent of an automaton of another kind, or `None` if there is no such conversion.
    fn convert_from(_source: &Automaton) -> Option<Result<Self>>
    where
        Self: Sized,
    {
        None
    }
}

/// An automaton whose possible strings form a useful regular language.
pub trait Language {
    /// The DFA of the strings that it accepts or, less any smoothing, can make.
    fn to_dfa(&self) -> Result<Dfa>;
}

/// An automaton that can say which states a string passes through.
pub trait FindPath {
    /// The only path of `string`, or its likeliest if the states are hidden. It has one state more
    /// than the string has symbols. `None` if the string has no path.
    fn path(&self, string: &[Symbol]) -> Option<Vec<StateId>>;
}

/// An automaton that answers a string of inputs with a string of outputs.
pub trait Transduce: Sync {
    /// The names of its outputs.
    fn output_alphabet(&self) -> &Alphabet;

    /// The outputs for `string`, unless it has none.
    fn transduce(&self, string: &[Symbol]) -> Option<Vec<Symbol>>;

    /// Its likeliest outputs for `string`, the best first, with their probabilities. It looks for at least `count`.
    ///
    /// `names` are those of the inputs, by which it may guess at unknown ones. An output that is `i` past the
    /// output alphabet stands for the input at `i`, passed through.
    fn translations(
        &self,
        string: &[Symbol],
        _names: &[&str],
        _count: usize,
    ) -> Vec<(Vec<Symbol>, f64)> {
        Vec::from_iter(self.transduce(string).map(|outputs| (outputs, 1.0)))
    }

    /// The symbols of its two sides, if it may write any number of outputs for an input.
    fn sides(&self) -> Option<&Sides> {
        None
    }

    /// The names of what it writes in one step.
    fn step_outputs(&self) -> &Alphabet {
        self.output_alphabet()
    }

    /// The output that it gives before any input, if it has one.
    fn start_output(&self) -> Option<Symbol> {
        None
    }

    /// The Mealy machine that gives the same outputs, if it is deterministic.
    fn as_mealy(&self) -> Option<&Mealy> {
        None
    }
}
