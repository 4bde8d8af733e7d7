//! Automata that answer a string with another.

mod complete;
mod mdp;
mod mealy;
mod moore;
mod sides;
mod subsequential;
pub(crate) mod translator;

pub(crate) use self::complete::CompleteMealy;
pub use self::mdp::Mdp;
pub use self::mealy::{Guess, Mealy};
pub use self::moore::Moore;
pub use self::sides::Sides;
pub use self::subsequential::Transducer;
pub use self::translator::Translator;
