//! Learn automata from example strings: DFAs from positive and negative examples, probabilistic
//! automata from positive ones.
//!
//! ```
//! use gramina::{Control, Sample, learn::{self, Method, Options}};
//!
//! let sample = Sample::labelled(&["abb", "bab"], &["ab"])?;
//! let model = learn::learn(&sample, &Options::new(Method::Rpni), &Control::default())?;
//! let dfa = model.dfa().expect("RPNI learns a DFA");
//! assert!(dfa.accepts(&model.encode("abb")));
//! assert!(!dfa.accepts(&model.encode("ab")));
//! # Ok::<(), gramina::Error>(())
//! ```
//!
//! The library never prints. Parallel work runs on the current `rayon` thread pool, and its
//! results do not depend on the pool's size.

mod alphabet;
mod classes;
mod control;
mod error;
pub mod eval;
pub mod format;
pub mod learn;
pub mod model;
mod sample;

pub use alphabet::{Alphabet, EMPTY_STRING, Split, Symbol, Text};
pub use classes::{ACCEPT, Class, Classes, REJECT};
pub use control::{Control, Progress, Rng};
pub use error::{Error, Place, Result, printable, quoted};
pub use model::Model;
pub use sample::{Example, Record, Sample, SampleBuilder};
