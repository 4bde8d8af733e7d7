//! The capability of being shown as states and edges.
//!
//! Pictures, tables and the formats of other tools are all written from a [`Diagram`], so none of
//! them needs to know the kinds.

use crate::model::Guess;
use crate::{Alphabet, Classes, EMPTY_STRING, Result, Symbol};

/// An automaton as named states and edges, without its smoothing. A state's place is its number.
pub type Diagram<'a> = Vec<DiagramState<'a>>;

/// An automaton that is one graph.
pub trait Draw {
    /// Its states and edges, as the literature draws its kind.
    fn diagram<'a>(&self, legend: Legend<'a>) -> Diagram<'a>;

    /// An equivalent diagram with a symbol on every edge, for formats that know no emissions.
    fn diagram_without_emissions<'a>(&self, legend: Legend<'a>) -> Result<Diagram<'a>> {
        Ok(self.diagram(legend))
    }

    /// Whether its states emit the symbols.
    fn emits_on_states(&self) -> bool {
        false
    }
}

/// What turns an automaton's numbers into names.
#[derive(Clone, Copy, Debug)]
pub struct Legend<'a> {
    /// The names of the symbols.
    pub alphabet: &'a Alphabet,
    /// The names of the classes.
    pub classes: &'a Classes,
    /// The names of the outputs, if it has any.
    pub outputs: Option<&'a Alphabet>,
    /// Whether the weights of a deterministic automaton are counts of training strings.
    pub has_counts: bool,
}

impl<'a> Legend<'a> {
    /// The name of a symbol, which may be the unknown one.
    pub fn symbol(&self, symbol: Symbol) -> &'a str {
        if symbol == self.alphabet.unknown() {
            self.alphabet.unknown_name()
        } else {
            self.alphabet.name(symbol)
        }
    }

    /// The name of a state's output. One that is not known shows as the empty string does.
    pub fn output(&self, output: Option<Symbol>) -> &'a str {
        self.outputs.zip(output).map_or(EMPTY_STRING, |(names, output)| names.name(output))
    }

    /// A transition's weight, if that is a count.
    pub fn count(&self, weight: f64) -> Option<f64> {
        self.has_counts.then_some(weight)
    }
}

/// One state of a [`Diagram`].
#[derive(Clone, Debug, Default)]
pub struct DiagramState<'a> {
    /// The probability of starting here.
    pub initial: f64,
    /// Whether an accepted or a possible string can end here.
    pub accepting: bool,
    /// The class of the strings that end here, in an acceptor.
    pub class: Option<&'a str>,
    /// What a Moore machine or a decision process answers on coming here.
    pub output: Option<&'a str>,
    /// The probability of ending here, in a probabilistic automaton.
    pub end: Option<f64>,
    /// How often the training strings come here, if that is known.
    pub visits: Option<f64>,
    /// What an HMM emits here, with the probabilities.
    pub emissions: Vec<(&'a str, f64)>,
    /// The edges that leave it.
    pub edges: Vec<DiagramEdge<'a>>,
}

impl<'a> DiagramState<'a> {
    /// A state of a probabilistic automaton, given its probabilities of starting and of ending.
    pub fn probabilistic(initial: f64, end: f64, edges: Vec<DiagramEdge<'a>>) -> Self {
        Self { initial, accepting: end > 0.0, end: Some(end), edges, ..Self::default() }
    }
}

/// One edge of a [`Diagram`].
#[derive(Clone, Debug, Default)]
pub struct DiagramEdge<'a> {
    /// The state that it leads to.
    pub target: usize,
    /// The symbol that it reads. The moves of an HMM have none.
    pub symbol: Option<&'a str>,
    /// What a Mealy machine answers.
    pub output: Option<&'a str>,
    /// The probability of taking it, in a probabilistic automaton.
    pub probability: Option<f64>,
    /// How often the training strings take it, if that is known.
    pub count: Option<f64>,
    /// What is only guessed of it, as no trace has shown that.
    pub guess: Option<Guess>,
    /// What an HMM emits on the way, with the probabilities.
    pub emissions: Vec<(&'a str, f64)>,
}
