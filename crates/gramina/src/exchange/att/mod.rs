//! Acceptors in the AT&T text format, as OpenFst prints and compiles them.
//!
//! A line `source target label` is an arc, and a line `state` makes that state final. Either may
//! end in a weight. The first line's first state is the start.

mod build;
mod read;
mod transducer;
mod write;

pub(super) use read::read;
pub(crate) use write::{write, write_symbols};

/// The label of an empty transition, as gramina writes it.
const EPSILON: &str = "<eps>";
/// The labels that this and other tools give to an empty transition.
const EPSILONS: [&str; 4] = [EPSILON, "<epsilon>", "@0@", "@_EPSILON_SYMBOL_@"];
