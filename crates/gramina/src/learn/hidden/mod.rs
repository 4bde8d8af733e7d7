//! Learning HMMs and PNFAs, whose states are hidden.
//!
//! Both are trained as dense arrays of counts (`parameters`), laid out by a [`Shape`]. A [`Recipe`]
//! makes the first counts (`initial`), improves them (`baum_welch`, `gibbs`) and turns them into a
//! sparse model (`freeze`). `learner` chooses the number of states.

mod baum_welch;
mod expectation;
mod forward;
mod freeze;
mod gibbs;
mod initial;
mod learner;
mod parameters;
mod recipe;
mod shape;

pub use self::learner::{HiddenLearner, HmmLearner, PnfaLearner};
pub(crate) use self::recipe::{Recipe, Trained, train_briefly};
pub use self::recipe::{Start, Trainer};
pub use self::shape::Topology;
pub(crate) use self::shape::{HiddenKind, Shape};
