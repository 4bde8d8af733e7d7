//! Pictures as SVG: automata, lattices and line charts.
//!
//! For an automaton, `usage` and `times` measure the edges. `flow` joins them into links, with the help of
//! `diamonds`. `selection` ranks those by whole paths, and `chains` joins the best into routes. `labels`,
//! `caption` and `legend` give the words, and `automaton` makes a `drawing` of it all. A `lattice` is made
//! into a drawing too. Then `layers` and `layout` place the drawing's parts, and `render` writes them.
//!
//! | Word | Means |
//! |---|---|
//! | Edge | A transition of the automaton's diagram. Users call an arrow that. |
//! | Link | All the edges from one state to another, or a diamond |
//! | Route | One link, or a chain of them |
//! | Arrow | A route as it is drawn |

mod automaton;
mod caption;
mod chains;
mod diamonds;
mod drawing;
mod flow;
mod geometry;
mod labels;
mod lattice;
mod layers;
mod layout;
mod legend;
mod paths;
mod plot;
mod render;
mod selection;
mod svg;
mod times;
mod usage;

pub(crate) use automaton::{Detail, Overview, Picture, write};
pub(crate) use chains::Route;
pub(crate) use flow::{EdgeId, Family, likeliest_start};
pub use lattice::draw_lattice;
pub use plot::draw_curve;
