//! Regular expressions, in the syntax that Python, Perl and Rust share.
//!
//! That syntax knows only characters, and a model's symbols may be words. So an expression with
//! spaces is taken to be over words, and an expression written for such a model matches the words
//! with spaces between them.

mod classes;
mod expression;
mod glushkov;
mod read;
mod translate;
mod write;

pub use read::regex;
pub(crate) use write::write;

/// What follows each word in an expression that gramina writes.
const WORD_END: &str = "(?: |$)";
