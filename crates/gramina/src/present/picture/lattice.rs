//! Draws a lattice of quotients, from the prefix tree down to the automaton of one state.
//!
//! Each box is a quotient, and an arrow is one merge. Lattices grow very fast, so of a large one
//! only the part that matters for learning is shown.

use super::drawing::{Arrow, Direction, Drawing, Node, Shape};
use crate::model::{Lattice, Quotient};

/// The most quotients to draw. A prefix tree of five states has 52, and one of six has 203.
const MAX_NODES: usize = 52;

const BORDER_FILL: &str = "#9fdcb1";
const CONSISTENT_FILL: &str = "#e8f6ec";
const INCONSISTENT_FILL: &str = "#fbe3e0";
const KEY: &str =
    "Green ones reject every negative string, and those with a double outline are the border set";

/// The place of the prefix tree, which has most states, among the quotients.
const TREE: usize = 0;

/// Which quotients are drawn.
#[derive(Clone, Copy)]
enum Part {
    Whole,
    Consistent,
    TreeAndBorder,
}

/// An SVG file with the whole lattice if it is small, else its consistent part, else only the
/// prefix tree and the border set.
pub fn draw_lattice(lattice: &Lattice) -> String {
    let quotients = lattice.quotients();
    let part = Part::that_fits(quotients);
    let shown: Vec<_> =
        (0..quotients.len()).filter(|&id| part.holds(id, &quotients[id])).take(MAX_NODES).collect();

    let mut arrows = Vec::new();
    for (from, &finer) in shown.iter().enumerate() {
        for (to, &coarser) in shown.iter().enumerate() {
            let joined = match part {
                Part::Whole | Part::Consistent => quotients[coarser].covers(&quotients[finer]),
                // The quotients between are left out, so an arrow stands for several merges.
                Part::TreeAndBorder => finer == TREE && coarser != TREE,
            };
            if joined {
                arrows.push(Arrow { from, to, ..Arrow::default() });
            }
        }
    }
    let heading = format!(
        "Showing {} {} of {} quotients; each line in a box is one state",
        part.description(),
        shown.len(),
        quotients.len()
    );
    let nodes = shown.iter().map(|&id| node(lattice, id)).collect();
    let caption = vec![heading, KEY.into()];
    Drawing { nodes, arrows, caption, legend: Vec::new(), direction: Direction::Downward }.to_svg()
}

impl Part {
    fn that_fits(quotients: &[Quotient]) -> Self {
        if quotients.len() <= MAX_NODES {
            Self::Whole
        } else if quotients.iter().filter(|quotient| quotient.consistent).count() <= MAX_NODES {
            Self::Consistent
        } else {
            Self::TreeAndBorder
        }
    }

    fn holds(self, id: usize, quotient: &Quotient) -> bool {
        match self {
            Self::Whole => true,
            Self::Consistent => quotient.consistent,
            Self::TreeAndBorder => id == TREE || quotient.border,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Whole => "all",
            Self::Consistent => "the consistent",
            Self::TreeAndBorder => "the prefix tree and the border:",
        }
    }
}

fn node(lattice: &Lattice, id: usize) -> Node {
    let quotient = &lattice.quotients()[id];
    let fill = if quotient.border {
        BORDER_FILL
    } else if quotient.consistent {
        CONSISTENT_FILL
    } else {
        INCONSISTENT_FILL
    };
    Node {
        id,
        lines: lattice.blocks(quotient),
        tooltip: if quotient.deterministic { "a DFA" } else { "an NFA" }.into(),
        shape: Shape::Box,
        fill,
        has_double_outline: quotient.border,
        has_hidden_exits: false,
        is_start: false,
    }
}
