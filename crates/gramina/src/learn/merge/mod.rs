//! The state-merging engine.
//!
//! Every merging method builds the [`PrefixTree`], chooses a pair of states, tests it and merges.
//! The [`Graph`] does the merging, a [`Criterion`] is the test, and a search makes the choices.

mod beam;
mod criterion;
mod edges;
mod follow;
mod graph;
mod greedy;
mod label;
mod partition;
mod team;
mod tree;

pub(crate) use beam::{Beam, Outcome};
pub use criterion::{Criterion, State};
pub use graph::{Blue, BlueId, Graph, Move, Trial};
pub use greedy::first_fit;
pub(crate) use greedy::first_fit_watched;
pub use label::Label;
pub(crate) use partition::Partition;
pub(crate) use team::Team;
pub use tree::{Prefix, PrefixTree};
