//! The steps of a merging method, for people to follow. `learn::trace` records them, and the
//! summary and the report show them.

use std::fmt;

use super::Model;

/// One decision, with the merges that were tried for it.
#[derive(Clone, Debug)]
pub struct Step {
    /// The merges that were tried, in order.
    pub attempts: Vec<Attempt>,
    /// What was decided, in words.
    pub outcome: String,
    /// The automaton afterwards, if it is small enough to draw.
    pub snapshot: Option<Snapshot>,
}

/// A merge that was tried. States are named by their least prefixes.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// The state that was to be decided.
    pub blue: String,
    /// The settled state that it was tried with.
    pub red: String,
    /// Whether the criterion allowed the merge.
    pub allowed: bool,
    /// Why, in words.
    pub reason: String,
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { blue, red, allowed, reason } = self;
        let verdict = if *allowed { "allowed" } else { "refused" };
        write!(f, "{blue} with {red}: {verdict}, {reason}")
    }
}

/// The automaton between two steps.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The automaton, with the names of its symbols.
    pub model: Model,
    /// The name and colour of each state.
    pub states: Vec<(String, Colour)>,
}

/// A state's part in red-blue merging.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colour {
    /// Not yet reached.
    #[default]
    White,
    /// Settled.
    Red,
    /// Next to be decided.
    Blue,
}
