//! What the states and arrows in a picture of an automaton say, and how states look.
//!
//! A label must be small enough to leave the graph visible, so unlikely things are left out, and
//! long names and lists are cut short. The limits were chosen by eye.

use std::collections::BTreeMap;

use super::automaton::Overview;
use super::chains::Route;
use super::drawing::{Figure, Node, Shape};
use super::flow::{Family, Link, Place};
use crate::Split;
use crate::display::{count, duration, printable, short_percent, thousands};
use crate::model::DiagramEdge;

/// The least share of a state's visits that an emission needs to be shown, and hidden exits to be counted.
const MIN_EMISSION: f64 = 0.01;
const MIN_HIDDEN: f64 = 0.05;
/// The least share of them that must end there for it to be green.
const MIN_GREEN_END: f64 = 0.25;

/// The most lines in a list of symbols or emissions, unless they are common symbols.
const MAX_LINES: usize = 4;
/// The most steps that are named in a chain.
const MAX_CHAIN_STEPS: usize = 40;
/// The most inputs that are named before one output.
const MAX_LISTED_INPUTS: usize = 3;
/// The most characters shown of a name.
const MAX_NAME_CHARS: usize = 60;
/// An acceptor's symbols share a line while it has fewer characters than this.
const SHARED_LINE_CHARS: usize = 16;
/// A longer line is broken.
const MAX_LINE_CHARS: usize = 36;
/// SVG drops ordinary spaces at the start of a line.
const INDENT: &str = "\u{a0}\u{a0}\u{a0}";

pub(super) const PLAIN_FILL: &str = "#f5f7fa";
pub(super) const FINAL_FILL: &str = "#d9f0e0";
/// Named classes take these in turn.
const CLASS_FILLS: [&str; 8] =
    [PLAIN_FILL, FINAL_FILL, "#fde3cf", "#dbe7fb", "#f3dcf1", "#fbf3c4", "#d3f1f2", "#e9e2d8"];

/// What leaves a state by ways that are not drawn.
#[derive(Clone, Copy)]
pub(super) struct Hidden {
    pub exits: usize,
    /// Of its visits.
    pub share: f64,
}

/// The node for the state numbered `id`. Its first line is that number.
pub(super) fn state_node(
    overview: &Overview<'_>,
    id: usize,
    place: &Place,
    hidden: Hidden,
) -> Node {
    let state = &overview.states[id];
    let classes = &overview.model.classes;
    // The outline already tells accepting states from rejecting ones.
    let class_name = if classes.is_polar() { None } else { state.class };

    let mut lines = vec![id.to_string()];
    if place.is_start && state.initial < 1.0 {
        lines.push(format!("start {}", short_percent(state.initial)));
    }
    lines.extend(class_name.or(state.output).map(shortened));
    lines.extend(abridged(emission_lines(&state.emissions), MAX_LINES));
    if place.is_end && state.end.is_some() {
        lines.push(format!(
            "end {}",
            share_and_count(overview, place.end, place.end * place.visits)
        ));
    }
    if hidden.exits > 0 && overview.family != Family::Distribution {
        lines.push(count(hidden.exits, "hidden exit"));
    } else if hidden.exits > 0 && hidden.share >= MIN_HIDDEN {
        lines.push(format!("hidden exits {}", short_percent(hidden.share)));
    }

    let fill = match class_name.and_then(|name| classes.class(name)) {
        Some(class) => CLASS_FILLS[class as usize % CLASS_FILLS.len()],
        None if place.is_end && (state.end.is_none() || place.end >= MIN_GREEN_END) => FINAL_FILL,
        None => PLAIN_FILL,
    };
    Node {
        id,
        tooltip: format!("state {}", lines.join(", ")),
        shape: if lines.len() > 1 { Shape::Box } else { Shape::Circle },
        lines,
        fill,
        has_double_outline: place.is_end,
        has_hidden_exits: hidden.exits > 0,
        is_start: place.is_start,
    }
}

fn share_and_count(overview: &Overview<'_>, share: f64, count: f64) -> String {
    if overview.shows_counts() {
        format!("{} · {}", short_percent(share), thousands(count))
    } else {
        short_percent(share)
    }
}

/// The line under the symbols of `route`, if it has one.
pub(super) fn figure(overview: &Overview<'_>, route: &Route<'_>) -> Option<Figure> {
    let is_folded = route.length() > 1;
    let frequency = match overview.family {
        Family::Distribution if is_folded || overview.shows_counts() => {
            share_and_count(overview, route.chance(), route.usage())
        }
        Family::Acceptor if is_folded && overview.usage.is_counted => {
            format!("({})", route.usage())
        }
        Family::Distribution | Family::Acceptor | Family::Machine => return None,
    };
    let duration = overview.times.as_ref().map(|times| match times.mean(route) {
        Some(mean) => format!("mean {}", duration(mean)),
        None => "no wait known".into(),
    });
    Some(Figure { frequency, duration })
}

/// What `route` reads, a line for each thing, before any is broken.
pub(super) fn route_lines(overview: &Overview<'_>, route: &Route<'_>) -> Vec<String> {
    if route.length() == 1 {
        return choice_lines(overview, route.links[0]);
    }
    if overview.model.split == Split::Chars && route.length() == route.links.len() {
        let word: String = route.links.iter().flat_map(|link| overview.symbols_of(link)).collect();
        return vec![format!("“{}”", shortened(&word))];
    }
    let mut lines = Vec::new();
    for (at, link) in route.links.iter().take(MAX_CHAIN_STEPS).enumerate() {
        let then = if at == 0 { "" } else { "then " };
        let names = overview.symbols_of(link).into_iter().map(shortened);
        if link.length == 1 {
            lines.extend(names.map(|name| format!("{then}{name}")));
        } else {
            lines.push(format!("{then}in any order:"));
            lines.extend(names.map(|name| format!("•\u{a0}{name}")));
        }
    }
    if route.links.len() > MAX_CHAIN_STEPS {
        lines.push(format!("then {}", count(route.links.len() - MAX_CHAIN_STEPS, "more step")));
    }
    lines
}

/// The lines of a link that reads any one of its symbols.
fn choice_lines(overview: &Overview<'_>, link: &Link) -> Vec<String> {
    let edges: Vec<&DiagramEdge<'_>> =
        link.edges.iter().map(|&(edge, _)| overview.edge(edge)).collect();
    if overview.family == Family::Distribution {
        probability_lines(overview, link)
    } else if edges[0].probability.is_some() {
        let line = |edge: &&DiagramEdge<'_>| {
            format!("{} {}", name_of(edge), short_percent(edge.probability.unwrap_or(0.0)))
        };
        abridged(edges.iter().map(line).collect(), MAX_LINES)
    } else if edges[0].output.is_some() {
        abridged(output_lines(&edges), MAX_LINES)
    } else {
        abridged(symbol_lines(&edges), MAX_LINES)
    }
}

fn name_of(edge: &DiagramEdge<'_>) -> String {
    shortened(edge.symbol.unwrap_or_default())
}

/// A line for each edge with its probability, and then those for its emissions.
fn probability_lines(overview: &Overview<'_>, link: &Link) -> Vec<String> {
    if let [(only, _)] = link.edges[..]
        && overview.shows_counts()
    {
        return vec![name_of(overview.edge(only))];
    }
    let mut lines = Vec::new();
    let mut max_lines = MAX_LINES;
    for &(id, share) in &link.edges {
        let edge = overview.edge(id);
        lines.push(
            format!("{} {}", name_of(edge), short_percent(share * link.chance)).trim().to_owned(),
        );
        lines.extend(emission_lines(&edge.emissions));
        if overview.shows_counts()
            && edge.symbol.is_some_and(|symbol| overview.is_home_of(symbol, link))
        {
            max_lines = max_lines.max(lines.len() + 1);
        }
    }
    abridged(lines, max_lines)
}

/// A line for each output, after the inputs that get it. Many inputs are only counted.
fn output_lines(edges: &[&DiagramEdge<'_>]) -> Vec<String> {
    let mut inputs_by_output = BTreeMap::<_, Vec<_>>::new();
    for edge in edges {
        inputs_by_output.entry(edge.output.unwrap_or_default()).or_default().push(name_of(edge));
    }
    let line = |(output, inputs): (&str, Vec<String>)| {
        let is_many = inputs.len() > MAX_LISTED_INPUTS;
        let inputs = if is_many { format!("{} inputs", inputs.len()) } else { inputs.join(", ") };
        format!("{inputs} / {}", shortened(output))
    };
    inputs_by_output.into_iter().map(line).collect()
}

/// An acceptor's symbols, several to a line, and then their total count.
fn symbol_lines(edges: &[&DiagramEdge<'_>]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for edge in edges {
        let symbol = name_of(edge);
        match lines.last_mut() {
            Some(line) if line.chars().count() + symbol.chars().count() < SHARED_LINE_CHARS => {
                *line += &format!(", {symbol}");
            }
            _ => lines.push(symbol),
        }
    }
    let count: f64 = edges.iter().filter_map(|edge| edge.count).sum();
    if count > 0.0
        && let Some(line) = lines.last_mut()
    {
        *line += &format!(" ({count})");
    }
    lines
}

/// A line for each emission that is likely enough, the likeliest first.
fn emission_lines(emissions: &[(&str, f64)]) -> Vec<String> {
    let mut likely: Vec<_> = emissions.iter().filter(|(_, p)| *p >= MIN_EMISSION).collect();
    likely.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    likely.iter().map(|(name, p)| format!("{} {}", shortened(name), short_percent(*p))).collect()
}

/// `lines` with the long ones broken, which makes a picture far narrower.
pub(super) fn wrapped(lines: &[String]) -> Vec<String> {
    let options =
        textwrap::Options::new(MAX_LINE_CHARS).subsequent_indent(INDENT).break_words(false);
    let mut wrapped: Vec<String> = Vec::new();
    for part in lines.iter().flat_map(|line| textwrap::wrap(line, &options)) {
        // A percentage on a line of its own would pass for that of the whole edge.
        let is_stray_share = part.starts_with(INDENT) && part.ends_with('%') && !part.contains(' ');
        match wrapped.last_mut().filter(|_| is_stray_share) {
            Some(line) => *line += &format!(" {}", part.trim_start()),
            None => wrapped.push(part.into()),
        }
    }
    wrapped
}

/// At most so many lines. If any are left out, the last says how many.
fn abridged(mut lines: Vec<String>, max_lines: usize) -> Vec<String> {
    if lines.len() > max_lines {
        let left_out = lines.split_off(max_lines - 1);
        lines.push(format!("and {} more", left_out.len()));
    }
    lines
}

/// A name made visible. A long one loses its middle, as names often differ only at their ends.
pub(super) fn shortened(name: &str) -> String {
    let mut chars: Vec<char> = printable(if name == " " { "␣" } else { name }).chars().collect();
    if chars.len() > MAX_NAME_CHARS {
        chars.splice(MAX_NAME_CHARS / 2..chars.len() - MAX_NAME_CHARS / 2, ['…']);
    }
    chars.into_iter().collect()
}
