//! Reading and writing files.

mod att;
mod counted;
mod dot;
mod export;
mod input;
mod lines;
mod listing;
mod model_file;
mod output;
mod pautomac_model;
mod source;

pub use export::Export;
pub use input::{Format, Input, ReadOptions};
pub use lines::write_line;
pub use listing::{Edge, Listed, listing};
pub use model_file::{VERSION, load};
pub use output::Output;
