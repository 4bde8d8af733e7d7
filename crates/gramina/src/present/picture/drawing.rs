//! A graph to draw: what its nodes and arrows say and look like, but not yet where they go.
//!
//! Automata and lattices are both described in this form, so they share the layout and the SVG.
//! Lengths are in pixels, and were chosen by eye.

use super::geometry::Size;
use super::svg::text_size;

/// The room between a box's text and its sides, and between the text and its top and bottom.
const BOX_PADDING_X: f64 = 8.0;
const BOX_PADDING_Y: f64 = 6.0;
/// The room between the corners of a circle's text and its outline.
const CIRCLE_PADDING: f64 = 3.0;
const MIN_RADIUS: f64 = 15.0;
/// The room between the two lines of a double outline.
pub(super) const OUTLINE_GAP: f64 = 3.0;

/// A directed graph with labels.
///
/// Order matters: the layout breaks cycles by a search that starts at the first node and takes
/// earlier arrows first, so those tend to point forward.
pub(crate) struct Drawing {
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    /// Lines of text above the graph.
    pub caption: Vec<String>,
    /// What stands below it.
    pub legend: Vec<Key>,
    pub direction: Direction,
}

/// One entry of a legend.
pub(crate) struct Key {
    pub icon: Icon,
    pub text: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Icon {
    None,
    Start,
    End,
    Hidden,
    Arrow,
    /// A state of this colour.
    Filled(&'static str),
}

/// The way that most arrows point.
#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Rightward,
    Downward,
}

pub(crate) struct Node {
    /// What the report's script finds it by.
    pub id: usize,
    pub lines: Vec<String>,
    pub tooltip: String,
    pub shape: Shape,
    /// A colour, as CSS writes it.
    pub fill: &'static str,
    pub has_double_outline: bool,
    pub has_hidden_exits: bool,
    /// Whether an arrow from nowhere leads to it.
    pub is_start: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Shape {
    Circle,
    Box,
}

#[derive(Default)]
pub(crate) struct Arrow {
    /// The place of its source among the nodes.
    pub from: usize,
    /// The place of its target.
    pub to: usize,
    pub lines: Vec<String>,
    pub figure: Option<Figure>,
    pub tooltip: String,
    /// From 0 for the rarest to 1 for the commonest.
    pub weight: f64,
    /// The same for the time that it takes in all, if that is known.
    pub time_weight: Option<f64>,
}

/// The last line of a label. The report can show the duration in place of the frequency.
pub(crate) struct Figure {
    pub frequency: String,
    pub duration: Option<String>,
}

impl Arrow {
    pub(super) fn is_loop(&self) -> bool {
        self.from == self.to
    }

    /// The room that its label takes, with either figure.
    pub(super) fn label_size(&self) -> Size {
        let size_with = |last: Option<&String>| {
            text_size(&self.lines.iter().chain(last).cloned().collect::<Vec<_>>())
        };
        let size = size_with(self.figure.as_ref().map(|figure| &figure.frequency));
        let other = size_with(self.figure.as_ref().and_then(|figure| figure.duration.as_ref()));
        Size { width: size.width.max(other.width), ..size }
    }
}

impl Node {
    /// The least size of its outline.
    pub(super) fn size(&self) -> Size {
        let text = text_size(&self.lines);
        match self.shape {
            Shape::Box => Size {
                width: text.width + 2.0 * BOX_PADDING_X,
                height: text.height + 2.0 * BOX_PADDING_Y,
            },
            Shape::Circle => {
                let mut radius =
                    (text.width.hypot(text.height) / 2.0 + CIRCLE_PADDING).max(MIN_RADIUS);
                if self.has_double_outline {
                    radius += OUTLINE_GAP;
                }
                Size::square(2.0 * radius)
            }
        }
    }
}
