//! Lays a [`Drawing`] out and writes it as SVG.
//!
//! Each node, arrow and label is a group with a class and `data-` attributes, by which the report's
//! scripts find it. Lengths are in pixels, and were chosen by eye.

use super::drawing::{Arrow, Drawing, Icon, Node, OUTLINE_GAP};
use super::geometry::{Bounds, Outline, Point, Segment, Size};
use super::labels::{FINAL_FILL, PLAIN_FILL};
use super::layout::{HEAD_LENGTH, Layout, Line};
use super::svg::{self, DARK_BLUE, LINE_HEIGHT, escape, text_size};

/// The room around the picture, and between its graph and its words.
const MARGIN: f64 = 16.0;
const GREY: &str = "#52606d";
const DASHES: &str = r#" stroke-dasharray="4 2.5""#;

/// The width of an arrow of weight 0, and what a weight of 1 adds to it.
const MIN_STROKE: f64 = 0.9;
const STROKE_PER_WEIGHT: f64 = 4.0;
/// An arrow of more than this weight is dark, and the others are pale.
const HEAVY_WEIGHT: f64 = 0.4;
const PALE_BLUE: &str = "#627a9d";
/// An arrowhead has a least width, and grows with that of its line.
const MIN_HEAD_HALF_WIDTH: f64 = 2.6;
const HEAD_HALF_WIDTH_PER_STROKE: f64 = 0.7;

/// The room for an icon of the legend, and the size of a state there.
const ICON: Size = Size { width: 36.0, height: 20.0 };
const ICON_RADIUS: f64 = 8.0;
/// The legend's text is broken into lines of so many characters.
const KEY_CHARS: usize = 56;

impl Drawing {
    /// The text of an SVG file.
    pub fn to_svg(&self) -> String {
        let layout = Layout::of(self);
        let mut canvas = Canvas { drawing: self, body: String::new(), bounds: Bounds::EMPTY };
        for (index, (arrow, line)) in self.arrows.iter().zip(&layout.lines).enumerate() {
            canvas.draw_arrow(index, arrow, line);
            canvas.draw_label(index, arrow, layout.labels[index]);
        }
        for (node, &outline) in self.nodes.iter().zip(&layout.nodes) {
            canvas.draw_node(node, outline);
        }
        for line in &layout.starts {
            canvas.cover(line);
            canvas.body += &format!("<g class=\"start\">{}</g>\n", arrow(line, 0.0));
        }
        canvas.draw_words();
        let Bounds { left, top, right, bottom } = canvas.bounds;
        let size = Size { width: right - left + 2.0 * MARGIN, height: bottom - top + 2.0 * MARGIN };
        svg::document(Point { x: left - MARGIN, y: top - MARGIN }, size, &canvas.body)
    }
}

impl Icon {
    /// An SVG file of the icon alone.
    pub fn to_svg(self) -> String {
        svg::document(Point::ORIGIN, ICON, &self.elements(Point { x: 0.0, y: ICON.height / 2.0 }))
    }

    /// `left` is the middle of the left side of its room.
    fn elements(self, left: Point) -> String {
        let at = |x: f64| left.shifted(x, 0.0);
        let arrow_to = |tip: f64, weight: f64| {
            arrow(
                &Line {
                    tail: at(1.0),
                    segments: vec![Segment::Straight(at(tip - HEAD_LENGTH))],
                    tip: at(tip),
                },
                weight,
            )
        };
        let right = ICON.width - OUTLINE_GAP;
        let circle = Outline {
            centre: at(right - ICON_RADIUS),
            size: Size::square(2.0 * ICON_RADIUS),
            radius: ICON_RADIUS,
        };
        match self {
            Self::None => String::new(),
            Self::Start => arrow_to(right - 2.0 * ICON_RADIUS, 0.0) + &rect(circle, PLAIN_FILL, ""),
            Self::End => {
                rect(circle, FINAL_FILL, "") + &rect(circle.inset(OUTLINE_GAP), FINAL_FILL, "")
            }
            Self::Hidden => rect(circle, PLAIN_FILL, DASHES),
            Self::Arrow => {
                format!(r#"<g color="{DARK_BLUE}">{}</g>"#, arrow_to(right, HEAVY_WEIGHT))
            }
            Self::Filled(fill) => rect(circle, fill, ""),
        }
    }
}

/// The elements so far, and the rectangle that holds them.
struct Canvas<'a> {
    drawing: &'a Drawing,
    body: String,
    bounds: Bounds,
}

impl Canvas<'_> {
    fn cover(&mut self, line: &Line) {
        for &point in line.segments.iter().flat_map(Segment::points).chain([&line.tail]) {
            self.bounds.cover(point, Size::default());
        }
    }

    fn draw_arrow(&mut self, index: usize, own: &Arrow, line: &Line) {
        self.cover(line);
        let colour = if own.weight > HEAVY_WEIGHT { DARK_BLUE } else { PALE_BLUE };
        let mut attributes = format!(r#"class="edge" color="{colour}" {}"#, self.names(index));
        if let Some(weight) = own.time_weight {
            attributes += &format!(r#" data-time="{weight:.2}""#);
        }
        self.add_group(&attributes, &own.tooltip, &arrow(line, own.weight));
    }

    fn draw_label(&mut self, index: usize, arrow: &Arrow, centre: Point) {
        if arrow.lines.is_empty() {
            return;
        }
        let size = arrow.label_size();
        self.bounds.cover(centre, size);
        let corner = centre.shifted(-size.width / 2.0, -size.height / 2.0);
        let mut elements = svg::text_from(&arrow.lines, corner, "");
        if let Some(figure) = &arrow.figure {
            let mut attributes = format!(r#" class="figure" fill="{GREY}""#);
            attributes.extend(
                figure.duration.iter().map(|text| format!(r#" data-duration="{}""#, escape(text))),
            );
            let corner = corner.shifted(0.0, size.height - LINE_HEIGHT);
            elements +=
                &svg::text_from(std::slice::from_ref(&figure.frequency), corner, &attributes);
        }
        self.body += &format!(
            "<g class=\"label\" text-anchor=\"start\" {}>{elements}</g>\n",
            self.names(index)
        );
    }

    /// The attributes that say which arrow this is, and which nodes it joins.
    fn names(&self, index: usize) -> String {
        let Arrow { from, to, .. } = self.drawing.arrows[index];
        let [from, to] = [from, to].map(|node| self.drawing.nodes[node].id);
        format!(r#"data-edge="{index}" data-from="{from}" data-to="{to}""#)
    }

    fn draw_node(&mut self, node: &Node, outline: Outline) {
        self.bounds.cover(outline.centre, outline.size);
        let mut elements =
            rect(outline, node.fill, if node.has_hidden_exits { DASHES } else { "" });
        if node.has_double_outline {
            elements += &rect(outline.inset(OUTLINE_GAP), node.fill, "");
        }
        let top = outline.centre.shifted(0.0, -text_size(&node.lines).height / 2.0);
        elements += &svg::text_from(&node.lines, top, "");
        let end = if node.has_double_outline { " end" } else { "" };
        let hidden = if node.has_hidden_exits { " has-hidden-exits" } else { "" };
        let attributes = format!(r#"class="state{end}{hidden}" data-state="{}""#, node.id);
        self.add_group(&attributes, &node.tooltip, &elements);
    }

    fn add_group(&mut self, attributes: &str, tooltip: &str, elements: &str) {
        self.body += &format!("<g {attributes}><title>{}</title>{elements}</g>\n", escape(tooltip));
    }

    /// Puts the caption above the graph, and the legend below.
    fn draw_words(&mut self) {
        let Bounds { left, top, bottom, .. } = self.bounds;
        let Drawing { caption, legend, .. } = self.drawing;
        if !caption.is_empty() {
            self.draw_paragraph(
                caption,
                Point { x: left, y: top - MARGIN - text_size(caption).height },
                "caption",
            );
        }
        let mut corner = Point { x: left, y: bottom + MARGIN };
        for key in legend {
            let lines: Vec<String> =
                textwrap::wrap(key.text, KEY_CHARS).into_iter().map(String::from).collect();
            self.body += &key.icon.elements(corner.shifted(0.0, LINE_HEIGHT / 2.0));
            self.draw_paragraph(&lines, corner.shifted(ICON.width + OUTLINE_GAP, 0.0), "legend");
            corner.y += text_size(&lines).height + ICON.height - LINE_HEIGHT;
        }
    }

    fn draw_paragraph(&mut self, lines: &[String], corner: Point, class: &str) {
        let size = text_size(lines);
        self.bounds.cover(corner.shifted(size.width / 2.0, size.height / 2.0), size);
        self.body += &svg::text_from(
            lines,
            corner,
            &format!(r#" class="{class}" text-anchor="start" fill="{GREY}""#),
        );
    }
}

/// The line and the head of an arrow of this `weight`.
fn arrow(line: &Line, weight: f64) -> String {
    let stroke = MIN_STROKE + STROKE_PER_WEIGHT * weight;
    let base = line.segments.iter().flat_map(Segment::points).last().unwrap_or(&line.tail);
    let head =
        svg::arrowhead(*base, line.tip, MIN_HEAD_HALF_WIDTH + HEAD_HALF_WIDTH_PER_STROKE * stroke);
    let data = svg::path(line.tail, &line.segments);
    format!(
        r#"<path d="{data}" fill="none" stroke="currentColor" stroke-width="{stroke:.1}"/>{head}"#
    )
}

/// Circles too are drawn as rectangles, so that one rule of style serves both shapes.
fn rect(Outline { centre, size, radius }: Outline, fill: &str, attributes: &str) -> String {
    let place = svg::rect_attributes(centre, size);
    format!(r#"<rect {place} rx="{radius:.1}" fill="{fill}" stroke="currentColor"{attributes}/>"#)
}
