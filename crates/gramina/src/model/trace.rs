//! The steps of a merging method, for people to follow.

use super::Model;

/// One decision, with the merges that were tried for it.
#[derive(Clone, Debug)]
pub struct Step {
    pub attempts: Vec<Attempt>,
    /// What was decided, in words.
    pub outcome: String,
    /// The automaton afterwards, if the sample is small enough to draw.
    pub snapshot: Option<Snapshot>,
}

/// States are named by their least prefixes.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub blue: String,
    pub red: String,
    pub allowed: bool,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub model: Model,
    /// The name and colour of each state.
    pub states: Vec<(String, Colour)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colour {
    #[default]
    White,
    /// Settled.
    Red,
    /// Next to be decided.
    Blue,
}

impl std::fmt::Display for Attempt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { blue, red, allowed, reason } = self;
        write!(f, "{blue} with {red}: {}, {reason}", if *allowed { "allowed" } else { "refused" })
    }
}
