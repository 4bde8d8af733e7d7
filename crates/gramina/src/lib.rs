//! Learn automata from example strings: DFAs from positive and negative examples, probabilistic
//! automata from positive ones.
//!
//! Reading, learning, predicting and saving take a line each:
//!
//! ```
//! use gramina::Sample;
//! use gramina::learn::{Learner, Search};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let picture = folder.path().join("model.svg");
//! let sample = Sample::read("../../examples/multiples-of-three.txt")?;
//! let model = Search::default().fit(&sample)?;
//! assert_eq!(model.predict("1001")?, "+");
//! model.save(picture)?;
//! # Ok::<(), gramina::Error>(())
//! ```
//!
//! A program that chooses the method at run time names it in [`learn::Options`]:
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
//! The modules follow the data: [`read`] makes a [`Sample`], [`learn`] makes a [`Model`] of it, and
//! [`apply`], [`present`] and [`write`](mod@write) use that. [`model`] has the automata.
//!
//! The library never prints. Parallel work runs on the current `rayon` thread pool, and its
//! results do not depend on the pool's size.

#![deny(missing_docs)]

pub mod apply;
mod control;
mod data;
// Only the front ends in this repository are meant to use it.
#[doc(hidden)]
pub mod display;
mod error;
pub mod exchange;
pub mod learn;
pub mod model;
pub mod present;
pub mod read;
pub mod write;

pub use control::{Control, Progress, Rng};
pub use data::alphabet::{Alphabet, Symbol};
pub use data::classes::{ACCEPT, Class, Classes, REJECT};
pub use data::columns::{Column, Columns};
pub use data::durations::Durations;
pub use data::reading::Reading;
pub use data::record::{Line, RawLines, Record};
pub use data::sample::{Example, Pair, Sample, SampleBuilder};
pub use data::tally::Tally;
pub use data::templates::Templates;
pub use data::text::{EMPTY_STRING, Split, Text};
pub use data::unit::Unit;
pub use error::{Error, ErrorKind, Mention, Message, Place, Result, Setting};
pub use model::Model;

/// Runs the examples of the Rust guide as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Guide;
