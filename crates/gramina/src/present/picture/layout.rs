//! Decides where the nodes, arrows and labels of a [`Drawing`] go, given its [`Layers`].
//!
//! Each layer is a band that holds all its nodes and labels. An arrow runs straight across a band, in a
//! place of its own, and bends only in the gaps between bands. So no arrow can touch a label or another node.
//! A drawing that runs rightward is laid out downward, and then turned. Lengths are in pixels, and were chosen by eye.

use super::drawing::{Direction, Drawing, Shape};
use super::geometry::{Outline, Point, Segment, Size};
use super::layers::{LABEL_GAP, Layers, Spot};

const BOX_CORNER_RADIUS: f64 = 6.0;
/// The room that each arrow needs on the side of a node.
const PORT_WIDTH: f64 = 11.0;
pub(super) const HEAD_LENGTH: f64 = 9.0;
/// The length of the arrow from nowhere that marks a start.
const START_LENGTH: f64 = 22.0;

/// The height of a gap between two bands. It grows with the widest swerve in it, to keep arrows apart.
const MIN_GAP: f64 = 24.0;
const MAX_GAP: f64 = 90.0;
const GAP_PER_SWERVE: f64 = 0.1;

/// How far a loop's control points are from its node, and from the line to its label.
const LOOP_REACH: f64 = 34.0;
const LOOP_SPREAD: f64 = 20.0;
/// The room between the labels of two loops of a node.
const LOOP_GAP: f64 = 8.0;

/// The places of a drawing's parts, in the drawing's order.
pub(super) struct Layout {
    pub nodes: Vec<Outline>,
    pub lines: Vec<Line>,
    /// The centre of each arrow's label.
    pub labels: Vec<Point>,
    /// The arrows from nowhere.
    pub starts: Vec<Line>,
}

/// An arrow's line. It stops short of its `tip`, or its width would blunt the head.
pub(super) struct Line {
    pub tail: Point,
    pub segments: Vec<Segment>,
    pub tip: Point,
}

/// The top and the bottom of a layer.
type Band = [f64; 2];

/// An arrow's tail or head, or the head of the arrow that marks a start.
#[derive(Clone, Copy)]
enum End {
    Tail(usize),
    Head(usize),
    Start,
}

impl Layout {
    pub fn of(drawing: &Drawing) -> Self {
        let is_turned = matches!(drawing.direction, Direction::Rightward);
        let turn = |size: Size| {
            if is_turned { Size { width: size.height, height: size.width } } else { size }
        };
        let labels: Vec<Size> =
            drawing.arrows.iter().map(|arrow| turn(arrow.label_size())).collect();
        let nodes = widened(drawing, drawing.nodes.iter().map(|node| turn(node.size())).collect());
        let loops = loop_rooms(drawing, &labels);
        let layers = Layers::new(&nodes, &loops, &drawing.arrows, &labels);
        let bands = bands(drawing, &layers, &nodes, &loops, &labels);

        let mut outlines = Vec::new();
        for ((node, size), spot) in drawing.nodes.iter().zip(nodes).zip(&layers.nodes) {
            let radius = match node.shape {
                Shape::Box => BOX_CORNER_RADIUS,
                Shape::Circle => size.width.min(size.height) / 2.0,
            };
            outlines.push(Outline { centre: middle(&bands, *spot), size, radius });
        }
        let (ports, starts) = ports(drawing, &layers, &outlines);
        let mut layout = Self { nodes: outlines, lines: Vec::new(), labels: Vec::new(), starts };
        // Where the next label of each node's loops starts.
        let mut loop_tops: Vec<f64> = layout
            .nodes
            .iter()
            .zip(&loops)
            .map(|(node, room)| node.centre.y - room.height / 2.0)
            .collect();
        for (index, arrow) in drawing.arrows.iter().enumerate() {
            let (way, label) = (&layers.ways[index], labels[index]);
            if arrow.is_loop() {
                let height = loop_height(label);
                layout.add_loop(arrow.from, loop_tops[arrow.from] + height / 2.0, label);
                loop_tops[arrow.from] += height;
            } else {
                let ends = [arrow.from, arrow.to].map(|node| layers.nodes[node].layer);
                layout.lines.push(line_across(&bands, ports[index], ends, &way.spots));
                layout.labels.push(
                    middle(&bands, way.spots[way.label])
                        .shifted(LABEL_GAP + label.width / 2.0, 0.0),
                );
            }
        }
        if is_turned {
            layout.turn();
        }
        layout
    }

    /// Adds a loop on the right of `node`, with the middle of its `label` at the height `y`.
    fn add_loop(&mut self, node: usize, y: f64, label: Size) {
        let outline = self.nodes[node];
        let right = outline.centre.x + outline.size.width / 2.0;
        let inside = Point {
            x: right - outline.size.width.min(outline.size.height) / 2.0,
            ..outline.centre
        };
        let [above, below] =
            [y - LOOP_SPREAD, y + LOOP_SPREAD].map(|y| Point { x: right + LOOP_REACH, y });
        let tip = outline.crossing(inside, below);
        let segments = vec![Segment::Curve([above, below, tip.towards(below, HEAD_LENGTH)])];
        self.lines.push(Line { tail: outline.crossing(inside, above), segments, tip });
        self.labels.push(Point { x: right + LOOP_REACH + label.width / 2.0, y });
    }

    /// Turns it so that downward becomes rightward, and right becomes up.
    fn turn(&mut self) {
        let turn = |point: &mut Point| *point = Point { x: point.y, y: -point.x };
        for node in &mut self.nodes {
            turn(&mut node.centre);
            node.size = Size { width: node.size.height, height: node.size.width };
        }
        for line in self.lines.iter_mut().chain(&mut self.starts) {
            let points = line.segments.iter_mut().flat_map(Segment::points_mut);
            for point in points.chain([&mut line.tail, &mut line.tip]) {
                turn(point);
            }
        }
        for label in &mut self.labels {
            turn(label);
        }
    }
}

fn middle(bands: &[Band], spot: Spot) -> Point {
    let [top, bottom] = bands[spot.layer];
    Point { x: spot.x, y: top.midpoint(bottom) }
}

/// The `sizes` of the nodes, made wide enough for the arrows that leave or reach each.
fn widened(drawing: &Drawing, mut sizes: Vec<Size>) -> Vec<Size> {
    let mut degrees = vec![[0.0; 2]; sizes.len()];
    for arrow in drawing.arrows.iter().filter(|arrow| !arrow.is_loop()) {
        degrees[arrow.from][0] += 1.0;
        degrees[arrow.to][1] += 1.0;
    }
    for (size, [leaving, reaching]) in sizes.iter_mut().zip(degrees) {
        size.width = size.width.max(PORT_WIDTH * (f64::max(leaving, reaching) - 1.0));
    }
    sizes
}

fn loop_height(label: Size) -> f64 {
    label.height.max(LOOP_SPREAD) + LOOP_GAP
}

/// The room that the loops of each node take with their `labels`, which stand one below another.
fn loop_rooms(drawing: &Drawing, labels: &[Size]) -> Vec<Size> {
    let mut rooms = vec![Size::default(); drawing.nodes.len()];
    for (arrow, &label) in drawing.arrows.iter().zip(labels).filter(|(arrow, _)| arrow.is_loop()) {
        let room = &mut rooms[arrow.from];
        room.width = room.width.max(LOOP_REACH + label.width);
        room.height += loop_height(label);
    }
    rooms
}

/// The band of each layer, given the sizes of the `nodes`, of their `loops` and of the `labels`.
fn bands(
    drawing: &Drawing,
    layers: &Layers,
    nodes: &[Size],
    loops: &[Size],
    labels: &[Size],
) -> Vec<Band> {
    let mut heights = vec![0.0_f64; layers.count];
    for ((spot, node), room) in layers.nodes.iter().zip(nodes).zip(loops) {
        heights[spot.layer] = heights[spot.layer].max(node.height).max(room.height);
    }
    // In the gap below each layer.
    let mut swerves = vec![0.0_f64; layers.count];
    for ((arrow, way), label) in drawing.arrows.iter().zip(&layers.ways).zip(labels) {
        let Some(&Spot { layer, .. }) = way.spots.get(way.label) else { continue };
        heights[layer] = heights[layer].max(label.height);
        let spots =
            [&[layers.nodes[arrow.from]], &way.spots[..], &[layers.nodes[arrow.to]]].concat();
        for pair in spots.windows(2) {
            let upper = pair[0].layer.min(pair[1].layer);
            swerves[upper] = swerves[upper].max((pair[0].x - pair[1].x).abs());
        }
    }
    let mut top = 0.0;
    let mut bands = Vec::new();
    for (height, swerve) in heights.into_iter().zip(swerves) {
        bands.push([top, top + height]);
        top += height + (MIN_GAP + GAP_PER_SWERVE * swerve).min(MAX_GAP);
    }
    bands
}

/// The tail and the tip of each arrow but the loops, and the arrows that mark starts. Those on one side of a node are
/// spread along it, in the order in which they arrive.
fn ports(drawing: &Drawing, layers: &Layers, outlines: &[Outline]) -> (Vec<[Point; 2]>, Vec<Line>) {
    // For each node, the ends on its top and on its bottom, each with where it comes from.
    let mut sides = vec![[Vec::new(), Vec::new()]; outlines.len()];
    for (index, (arrow, way)) in drawing.arrows.iter().zip(&layers.ways).enumerate() {
        let Some((first, last)) = way.spots.first().zip(way.spots.last()) else { continue };
        for (node, next, end) in
            [(arrow.from, first, End::Tail(index)), (arrow.to, last, End::Head(index))]
        {
            sides[node][usize::from(next.layer > layers.nodes[node].layer)].push((next.x, end));
        }
    }
    let mut ports = vec![[Point::ORIGIN; 2]; drawing.arrows.len()];
    let mut starts = Vec::new();
    for ((node, outline), mut sides) in drawing.nodes.iter().zip(outlines).zip(sides) {
        if node.is_start {
            sides[0].push((outline.centre.x, End::Start));
        }
        for (mut ends, outward) in
            sides.into_iter().zip([-outline.size.height, outline.size.height])
        {
            ends.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            let spacing = PORT_WIDTH.min(outline.size.width / (ends.len() as f64 + 0.5));
            let leftmost = outline.centre.shifted(-spacing * (ends.len() as f64 - 1.0) / 2.0, 0.0);
            for (at, (_, end)) in ends.into_iter().enumerate() {
                let inside = leftmost.shifted(spacing * at as f64, 0.0);
                let port = outline.crossing(inside, inside.shifted(0.0, outward));
                match end {
                    End::Tail(index) => ports[index][0] = port,
                    End::Head(index) => ports[index][1] = port,
                    End::Start => starts.push(Line {
                        tail: port.shifted(0.0, -START_LENGTH),
                        segments: vec![Segment::Straight(port.shifted(0.0, -HEAD_LENGTH))],
                        tip: port,
                    }),
                }
            }
        }
    }
    (ports, starts)
}

/// The line from `tail` to `tip`, which are in the layers `first` and `last`, through these `spots`.
fn line_across(
    bands: &[Band],
    [tail, tip]: [Point; 2],
    [first, last]: [usize; 2],
    spots: &[Spot],
) -> Line {
    let is_downward = first < last;
    let entry = |layer: usize| bands[layer][usize::from(!is_downward)];
    let exit = |layer: usize| bands[layer][usize::from(is_downward)];
    let base = tip.shifted(0.0, if is_downward { -HEAD_LENGTH } else { HEAD_LENGTH });
    let last_entry = if is_downward { entry(last).min(base.y) } else { entry(last).max(base.y) };

    let mut segments = Vec::new();
    let mut here = Point { x: tail.x, y: exit(first) };
    let crossings = spots.iter().map(|spot| (spot.x, entry(spot.layer), exit(spot.layer)));
    for (x, entry, exit) in crossings.chain([(tip.x, last_entry, base.y)]) {
        if x != here.x {
            let halfway = here.y.midpoint(entry);
            segments.push(Segment::Straight(here));
            segments.push(Segment::Curve([
                Point { y: halfway, ..here },
                Point { x, y: halfway },
                Point { x, y: entry },
            ]));
        }
        here = Point { x, y: exit };
    }
    segments.push(Segment::Straight(base));
    Line { tail, segments, tip }
}
