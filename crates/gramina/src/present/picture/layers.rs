//! Puts the nodes and labels of a [`Drawing`] in layers, and orders each layer, by the `dagre` crate.
//!
//! All is worked out as if the drawing ran downward. Every arrow gets a place of its own in each layer that it
//! crosses, and its label stands to the right of one of those. Lengths are in pixels, and were chosen by eye.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use super::drawing::Arrow;
use super::geometry::Size;

/// The least room between two nodes in a layer, and between two arrows.
const NODE_GAP: f64 = 22.0;
const ARROW_GAP: f64 = 12.0;
/// The room between an arrow and its label.
pub(super) const LABEL_GAP: f64 = 7.0;
/// How much more `dagre` tries to keep the commonest arrow short and straight than the rarest.
const MAX_EXTRA_PULL: f64 = 8.0;

/// A place in a layer.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub layer: usize,
    pub x: f64,
}

/// The way of an arrow between the layers of its two nodes. A loop has none.
#[derive(Default)]
pub(super) struct Way {
    pub spots: Vec<Spot>,
    /// The one that has its label.
    pub label: usize,
}

pub(super) struct Layers {
    pub count: usize,
    /// The centre of each node.
    pub nodes: Vec<Spot>,
    /// That of each arrow.
    pub ways: Vec<Way>,
}

impl Layers {
    /// `nodes` and `labels` have the size of each, and `loops` the room to keep on the right of each node.
    pub fn new(nodes: &[Size], loops: &[Size], arrows: &[Arrow], labels: &[Size]) -> Self {
        let graph = run_dagre(nodes, loops, arrows, labels);
        let centre = |index: usize| {
            let node = graph.node(&name(index));
            node.and_then(|node| node.x.zip(node.y)).unwrap_or_default()
        };
        let edge = |(index, arrow): (usize, &Arrow)| {
            graph.edge(&name(arrow.from), &name(arrow.to), Some(&name(index)))
        };
        let edges: Vec<Option<&EdgeLabel>> = arrows.iter().enumerate().map(edge).collect();
        // The first and the last point of an edge are on its nodes.
        let bends = |edge: &EdgeLabel| -> Vec<(f64, f64)> {
            let inner = edge.points.iter().take(edge.points.len().saturating_sub(1)).skip(1);
            inner.map(|point| (point.x, point.y)).collect()
        };

        // All that is in one layer has the same height on the page.
        let points =
            (0..nodes.len()).map(centre).chain(edges.iter().flatten().flat_map(|edge| bends(edge)));
        let mut heights: Vec<i64> = points.map(|(_, y)| y.round() as i64).collect();
        heights.sort_unstable();
        heights.dedup();
        let spot = |(x, y): (f64, f64)| Spot {
            layer: heights.partition_point(|&own| own < y.round() as i64),
            x,
        };
        let way = |edge: &EdgeLabel| {
            let spots: Vec<Spot> = bends(edge).into_iter().map(spot).collect();
            let label_layer = edge.y.map(|y| spot((0.0, y)).layer);
            Way {
                label: spots.iter().position(|spot| Some(spot.layer) == label_layer).unwrap_or(0),
                spots,
            }
        };
        Self {
            count: heights.len(),
            nodes: (0..nodes.len()).map(centre).map(spot).collect(),
            ways: edges.into_iter().map(|edge| edge.map(way).unwrap_or_default()).collect(),
        }
    }
}

fn run_dagre(
    nodes: &[Size],
    loops: &[Size],
    arrows: &[Arrow],
    labels: &[Size],
) -> Graph<NodeLabel, EdgeLabel> {
    let mut graph =
        Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    for (index, &Size { width, height }) in nodes.iter().enumerate() {
        graph.set_node(name(index), Some(NodeLabel { width, height, ..NodeLabel::default() }));
    }
    for (index, arrow) in arrows.iter().enumerate().filter(|(_, arrow)| !arrow.is_loop()) {
        let label = EdgeLabel {
            width: labels[index].width,
            height: labels[index].height,
            weight: 1 + (MAX_EXTRA_PULL * arrow.weight * arrow.weight) as i32,
            labelpos: LabelPos::Right,
            label_offset: LABEL_GAP,
            ..EdgeLabel::default()
        };
        graph.set_edge(name(arrow.from), name(arrow.to), Some(label), Some(&name(index)));
    }
    // One edge stands for all the loops of a node. Only the room that `dagre` keeps for it is used.
    for (index, &Size { width, height }) in
        loops.iter().enumerate().filter(|(_, room)| room.width > 0.0)
    {
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(name(index), name(index), Some(label), None);
    }
    let options =
        LayoutOptions { nodesep: NODE_GAP, edgesep: ARROW_GAP, ..LayoutOptions::default() };
    dagre::layout(&mut graph, Some(options));
    graph
}

/// Padded, so that the names sort as the nodes and arrows are ordered.
fn name(index: usize) -> String {
    format!("n{index:04}")
}
