//! The pieces of SVG that pictures are made of: text, curves, arrowheads and the file around them.

use std::borrow::Cow;

use super::geometry::{Point, Segment, Size};
use crate::display::printable;

/// The size of all text, in pixels. The measures below go with it.
const FONT_SIZE: u32 = 12;
pub(super) const LINE_HEIGHT: f64 = 14.0;
/// How far a line's baseline lies below its middle.
pub(super) const BASELINE_DROP: f64 = 4.0;

/// The colour of text and outlines.
const INK: &str = "#1f2933";
/// The colour of the lines that matter most.
pub(super) const DARK_BLUE: &str = "#3e5c85";

/// `text` as it must stand in SVG.
pub(super) fn escape(text: &str) -> Cow<'_, str> {
    // XML has no way to write these two characters.
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    quick_xml::escape::escape(text)
}

/// About the room that `lines` take. The viewer chooses the font, so it cannot be known exactly.
pub(super) fn text_size(lines: &[String]) -> Size {
    let widths = lines.iter().map(|line| line.chars().map(char_width).sum());
    Size { width: widths.fold(0.0, f64::max), height: LINE_HEIGHT * lines.len() as f64 }
}

/// A rough width in the widest of the usual sans-serif fonts, so that text keeps within its room in all of them.
fn char_width(c: char) -> f64 {
    const NARROW: f64 = 4.7;
    const USUAL: f64 = 7.6;
    const WIDE: f64 = 9.0;
    const SQUARE: f64 = 12.0;
    match c {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | 'I' | ' ' | '\u{a0}' | '.' | ',' | ':' | '/' | '-'
        | '(' | ')' => NARROW,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '+' | '<' | '>' | '=' | '#' => SQUARE,
        'A'..='Z' | '&' | '\u{c0}'..'\u{1100}' => WIDE,
        // The first of the East Asian scripts starts here.
        '\u{1100}'.. => SQUARE,
        _ => USUAL,
    }
}

/// `lines`, one below another from the point `top`. Any `attributes` must start with a space.
pub(super) fn text_from(lines: &[String], top: Point, attributes: &str) -> String {
    let first_baseline = top.y + LINE_HEIGHT / 2.0 + BASELINE_DROP;
    let elements = lines.iter().enumerate().map(|(index, line)| {
        let y = first_baseline + LINE_HEIGHT * index as f64;
        format!(r#"<text x="{:.1}" y="{y:.1}"{attributes}>{}</text>"#, top.x, escape(line))
    });
    elements.collect()
}

/// The attributes of a `rect` of `size` around `centre`.
pub(super) fn rect_attributes(centre: Point, size: Size) -> String {
    let Size { width, height } = size;
    let Point { x, y } = centre.shifted(-width / 2.0, -height / 2.0);
    format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#)
}

/// The data of a `path` that starts at `tail`.
pub(super) fn path(tail: Point, segments: &[Segment]) -> String {
    let command = |segment: &Segment| match segment {
        Segment::Straight(end) => format!("L{end}"),
        Segment::Curve([first, second, end]) => format!("C{first} {second} {end}"),
    };
    format!("M{tail}{}", segments.iter().map(command).collect::<String>())
}

/// A triangle that points from the middle of its `base` to its `tip`.
pub(super) fn arrowhead(base: Point, tip: Point, half_width: f64) -> String {
    let along = Point::ORIGIN.towards(tip.shifted(-base.x, -base.y), half_width);
    let right = base.shifted(-along.y, along.x);
    let left = base.shifted(along.y, -along.x);
    format!(r#"<polygon points="{tip} {right} {left}" fill="currentColor"/>"#)
}

/// An SVG file that shows, on white, the part of `body` of `size` from the corner `top_left`.
pub(super) fn document(top_left: Point, size: Size, body: &str) -> String {
    let Point { x, y } = top_left;
    let Size { width, height } = size;
    let dimensions = format!(r#"width="{width:.0}" height="{height:.0}""#);
    let view = format!(r#"viewBox="{x:.0} {y:.0} {width:.0} {height:.0}""#);
    let font = format!(r#"font-family="Helvetica,Arial,sans-serif" font-size="{FONT_SIZE}""#);
    let style = format!(r#"text-anchor="middle" fill="{INK}" color="{INK}""#);
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" {dimensions} {view} {font} {style}>
<rect x="{x:.0}" y="{y:.0}" {dimensions} fill="#fff"/>
{body}
</svg>
"##
    )
}
