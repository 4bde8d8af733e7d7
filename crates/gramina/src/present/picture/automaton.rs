//! Draws an automaton: whole if it is small, and otherwise by its commonest paths.
//!
//! Users call each arrow an edge, though it may stand for several of the automaton's. Apart from
//! [`MAX_EDGES`], the limits were chosen by eye.

use rustc_hash::{FxHashMap, FxHashSet};

use super::chains::{Route, routes};
use super::drawing::{Arrow, Direction, Drawing, Node, Shape};
use super::flow::{EdgeId, Family, Flow, Link};
use super::labels::{self, Hidden};
use super::paths::{follow, path};
use super::selection::{Essentials, Pin, Selection, common_symbols};
use super::times::Times;
use super::usage::Usage;
use super::{caption, legend};
use crate::model::{Colour, Diagram, DiagramEdge, Guess};
use crate::{Error, Model, Result, Split};

/// The most edges in a picture. It is a round number that bounds the time for the layout, which
/// grows faster than their number.
const MAX_EDGES: usize = 300;
/// The same for the picture of everything that a report has besides.
const MAX_REPORT_EDGES: usize = 400;
/// Unless the user asks otherwise, a model with no more edges than this is drawn whole, though perhaps folded. A log's rare
/// edges are noise, but those of an exact model are not.
const MAX_WHOLE_EDGES: usize = 70;
const MAX_WHOLE_LOG_EDGES: usize = 30;
/// How many edges are drawn of a larger model: more if it takes more to show what is essential.
const MIN_PARTIAL_EDGES: usize = 30;
const MAX_PARTIAL_EDGES: usize = 120;
/// The fewest links that are folded into a chain, in a model that is small enough to draw whole, and in another.
const MIN_SMALL_CHAIN: usize = 3;
const MIN_CHAIN: usize = 2;

/// A picture runs downward if it has more states than this, or a label with a longer line.
const MAX_RIGHTWARD_STATES: usize = 12;
const MAX_RIGHTWARD_CHARS: usize = 14;
/// The weight of an arrow that has neither counts nor probabilities.
const UNMEASURED_WEIGHT: f64 = 0.1;
/// The most characters of a state's name that go in a circle.
const MAX_CIRCLE_CHARS: usize = 5;

/// The text of an SVG file with at most `max_edges` edges, or else as many as stay readable.
pub(crate) fn write(model: &Model, max_edges: Option<usize>) -> Result<String> {
    let overview = Overview::new(model, &[])?;
    Ok(overview.picture(overview.detail(max_edges)?).drawing.to_svg())
}

/// How much of an automaton a picture shows. The greater shows more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    /// So many of the best links, with chains and diamonds folded.
    Best(usize),
    /// Every state and edge, with nothing folded.
    Everything,
}

pub(crate) struct Picture<'a> {
    pub drawing: Drawing,
    /// What each of its arrows stands for.
    pub routes: Vec<Route<'a>>,
}

/// An automaton with its paths ranked, ready to be drawn at any level of detail.
pub(crate) struct Overview<'a> {
    pub model: &'a Model,
    pub family: Family,
    /// Its diagram, without guesses, and with every probability as a share of the visits to a state.
    pub states: Diagram<'a>,
    pub usage: Usage,
    pub times: Option<Times>,
    flow: Flow,
    /// The same without diamonds, if that is small enough to draw.
    plain_flow: Option<Flow>,
    essentials: Essentials<'a>,
    selection: Selection,
}

impl<'a> Overview<'a> {
    /// Each of the `pinned` strings of names has its last step drawn, as far as there is room. Fails if the
    /// model is made of several automata.
    pub fn new(model: &'a Model, pinned: &[&[String]]) -> Result<Self> {
        let family = Family::of(model);
        let states = as_drawn(model.diagram()?);
        let usage = Usage::of(&states);
        let plain_flow = Flow::new(&states, &usage, false);
        let is_small =
            plain_flow.links.len() <= MAX_REPORT_EDGES && states.len() <= MAX_REPORT_EDGES + 1;
        // Characters and hidden states seldom stand for steps that run in parallel.
        let is_deterministic = model.automaton.table().is_some();
        let folds_diamonds =
            family == Family::Distribution && is_deterministic && model.split == Split::Words;
        let plain_flow = is_small.then_some(plain_flow);
        let flow = Flow::new(&states, &usage, folds_diamonds);
        let pin =
            |names: &&[String]| last_step(&path(model, &states, flow.start, names), names.len());
        let essentials = Essentials {
            symbols: common_symbols(&states, &flow),
            pinned: pinned.iter().map(pin).collect(),
        };
        let selection = Selection::new(&states, &flow, family, &essentials, MAX_EDGES + 1);
        let times = Times::of(model, &states);
        Ok(Self { model, family, states, usage, times, flow, plain_flow, essentials, selection })
    }

    /// How much to draw, if the user asks for at most `wanted` edges.
    pub fn detail(&self, wanted: Option<usize>) -> Result<Detail> {
        let edge_count = self.plain_flow.as_ref().map_or(usize::MAX, |flow| flow.links.len());
        match wanted {
            Some(wanted) if wanted.min(MAX_EDGES) >= edge_count => Ok(Detail::Everything),
            Some(wanted) if wanted <= MAX_EDGES => Ok(self.within(wanted)),
            Some(_) => Err(Error::limit(format!(
                "a picture holds at most {MAX_EDGES} edges; write the whole model as .dot"
            ))),
            None if !self.is_small() => {
                let essential = Detail::Best(self.selection.essential);
                Ok(essential
                    .max(self.within(MIN_PARTIAL_EDGES))
                    .min(self.within(MAX_PARTIAL_EDGES)))
            }
            None => {
                let all = self.selection.links.len();
                let is_folded = self.routes(all).iter().any(|route| route.length() > 1);
                Ok(if is_folded && self.model.split == Split::Words {
                    Detail::Best(all)
                } else {
                    Detail::Everything
                })
            }
        }
    }

    /// The most that a picture can hold.
    pub fn greatest_detail(&self) -> Detail {
        if self.plain_flow.is_some() { Detail::Everything } else { self.within(MAX_EDGES) }
    }

    /// The most whole paths that take at most so many `edges`. If not even one fits, the start of it.
    pub fn within(&self, edges: usize) -> Detail {
        let Selection { links, path_ends, .. } = &self.selection;
        // A further path hardly ever makes fewer routes, and the search ends on one that fits.
        let fitting = path_ends.partition_point(|&links| self.routes(links).len() <= edges);
        let whole_paths = path_ends[..fitting].last().copied().filter(|&links| links > 0);
        Detail::Best(whole_paths.unwrap_or(edges.min(links.len())))
    }

    fn is_small(&self) -> bool {
        let max_edges = if self.shows_counts() { MAX_WHOLE_LOG_EDGES } else { MAX_WHOLE_EDGES };
        self.plain_flow.as_ref().is_some_and(|flow| flow.links.len() <= max_edges)
    }

    /// Whether it is drawn as a log is, with a count beside each probability.
    pub fn shows_counts(&self) -> bool {
        self.family == Family::Distribution
            && self.usage.is_counted
            && self.model.split == Split::Words
    }

    pub fn is_deterministic(&self) -> bool {
        self.model.automaton.table().is_some()
    }

    pub fn start(&self) -> usize {
        self.flow.start
    }

    /// See [`path`].
    pub fn path(&self, names: &[String]) -> Vec<usize> {
        path(self.model, &self.states, self.start(), names)
    }

    /// See [`follow`].
    pub fn follow<'n>(
        &self,
        from: usize,
        names: impl Iterator<Item = &'n str>,
    ) -> impl Iterator<Item = usize> {
        follow(&self.states, from, names)
    }

    /// The symbols along the likeliest way from a start to `state`.
    pub fn way_to(&self, state: usize) -> Vec<String> {
        let way_in = |state: usize| self.selection.ways_in[state].map(|id| &self.flow.links[id]);
        let back: Vec<&Link> =
            std::iter::successors(way_in(state), |link| way_in(link.from)).collect();
        back.iter()
            .rev()
            .flat_map(|link| self.symbols_of(link).into_iter().take(link.length))
            .map(String::from)
            .collect()
    }

    pub fn edge(&self, (state, place): EdgeId) -> &DiagramEdge<'a> {
        &self.states[state].edges[place]
    }

    /// The distinct symbols of `link`, the likeliest first.
    pub fn symbols_of(&self, link: &Link) -> Vec<&'a str> {
        let first_steps = link.edges.iter().filter(|((state, _), _)| *state == link.from);
        let symbols =
            first_steps.chain(&link.edges).filter_map(|&(edge, _)| self.edge(edge).symbol);
        let mut seen = FxHashSet::default();
        symbols.filter(|&symbol| seen.insert(symbol)).collect()
    }

    /// Whether `symbol` is common, and `link` is where a picture must show it.
    pub(super) fn is_home_of(&self, symbol: &str, link: &Link) -> bool {
        let home = self.essentials.symbols.get(symbol).map(|common| &self.flow.links[common.home]);
        home.is_some_and(|home| [home.from, home.to] == [link.from, link.to])
    }

    /// The routes that so many of the best links make.
    fn routes(&self, link_count: usize) -> Vec<Route<'_>> {
        let links: Vec<&Link> =
            self.selection.links[..link_count].iter().map(|&id| &self.flow.links[id]).collect();
        let may_vanish = |id: usize| {
            let has_symbols = self.states[id].edges.iter().all(|edge| edge.symbol.is_some());
            let is_pinned = self.essentials.pinned.iter().any(|pin| pin.from == id);
            self.family != Family::Machine
                && self.model.classes.is_polar()
                && has_symbols
                && !is_pinned
        };
        routes(
            &self.flow,
            &links,
            if self.is_small() { MIN_SMALL_CHAIN } else { MIN_CHAIN },
            may_vanish,
        )
    }

    pub fn picture(&self, detail: Detail) -> Picture<'_> {
        let (flow, routes) = match (detail, &self.plain_flow) {
            (Detail::Best(link_count), _) => (&self.flow, self.routes(link_count)),
            (Detail::Everything, plain_flow) => {
                let flow = plain_flow.as_ref().unwrap_or(&self.flow);
                // The layout lets the earlier arrows point forward.
                let mut links: Vec<&Link> = flow.links.iter().collect();
                links.sort_by(|a, b| b.usage.total_cmp(&a.usage));
                (flow, links.into_iter().map(|link| Route { links: vec![link] }).collect())
            }
        };
        let mut shown = vec![flow.start];
        let all_states = (detail == Detail::Everything).then_some(0..self.states.len());
        for state in routes
            .iter()
            .flat_map(|route| [route.from(), route.to()])
            .chain(all_states.into_iter().flatten())
        {
            if !shown.contains(&state) {
                shown.push(state);
            }
        }
        let node =
            |&id: &usize| labels::state_node(self, id, &flow.places[id], hidden(flow, &routes, id));
        let nodes: Vec<Node> = shown.iter().map(node).collect();
        let arrows = self.arrows(&shown, &routes);
        let mut lines = arrows.iter().flat_map(|arrow| &arrow.lines);
        let is_too_wide = shown.len() > MAX_RIGHTWARD_STATES
            || lines.any(|line| line.chars().count() > MAX_RIGHTWARD_CHARS);
        let drawing = Drawing {
            caption: caption::of(self, &shown, &routes),
            legend: legend::of(self, &nodes, &routes),
            direction: if is_too_wide { Direction::Downward } else { Direction::Rightward },
            nodes,
            arrows,
        };
        Picture { drawing, routes }
    }

    /// One step of a merging method, with each state in its colour and named by its least prefix.
    pub fn snapshot(&self, states: &[(String, Colour)]) -> Picture<'_> {
        let mut picture = self.picture(self.greatest_detail());
        for node in &mut picture.drawing.nodes {
            let (name, colour) = &states[node.id];
            node.lines[0] = labels::shortened(name);
            node.tooltip = format!("state {}", node.lines.join(", "));
            if name.chars().count() > MAX_CIRCLE_CHARS {
                node.shape = Shape::Box;
            }
            node.fill = legend::fill_of(*colour);
        }
        picture.drawing.legend.extend(legend::colours());
        // All steps run the same way, or the picture would turn as the automaton shrinks.
        picture.drawing.direction = Direction::Rightward;
        picture
    }

    /// An arrow for each route, between the `shown` states.
    fn arrows(&self, shown: &[usize], routes: &[Route<'_>]) -> Vec<Arrow> {
        let places: FxHashMap<usize, usize> = shown.iter().copied().zip(0..).collect();
        let time = |route: &Route<'_>| {
            Some(self.times.as_ref()?.mean(route).unwrap_or(0.0) * route.usage())
        };
        let top_usage = routes.iter().map(Route::usage).fold(f64::MIN_POSITIVE, f64::max);
        let top_time = routes.iter().filter_map(time).fold(f64::MIN_POSITIVE, f64::max);
        let is_measured = self.usage.is_counted || self.family == Family::Distribution;
        let arrow = |route: &Route<'_>| {
            let lines = labels::route_lines(self, route);
            let figure = labels::figure(self, route);
            let said = lines.iter().chain(figure.as_ref().map(|figure| &figure.frequency));
            Arrow {
                from: places[&route.from()],
                to: places[&route.to()],
                tooltip: said.map(|line| line.trim()).collect::<Vec<_>>().join(", "),
                lines: labels::wrapped(&lines),
                figure,
                // The square root keeps the differences between the lighter arrows visible.
                weight: if is_measured {
                    (route.usage() / top_usage).sqrt()
                } else {
                    UNMEASURED_WEIGHT
                },
                time_weight: time(route).map(|time| (time / top_time).sqrt()),
            }
        };
        routes.iter().map(arrow).collect()
    }
}

/// `states` without guesses, which would pass for what the traces have shown, and with all their
/// probabilities as shares of the visits to a state.
fn as_drawn(mut states: Diagram<'_>) -> Diagram<'_> {
    for state in &mut states {
        state.edges.retain(|edge| edge.guess != Some(Guess::Transition));
        for edge in &mut state.edges {
            let Some(probability) = &mut edge.probability else { continue };
            if edge.symbol.is_none() && edge.emissions.is_empty() {
                // An HMM that emits on its states gives the probability of a move if it has not ended.
                *probability *= 1.0 - state.end.unwrap_or(0.0);
            }
            for (_, emission) in &mut edge.emissions {
                *emission *= *probability;
            }
        }
    }
    states
}

/// The edge that a string of this `length` takes last or, if its `path` is shorter, the state where that ends.
fn last_step(path: &[usize], length: usize) -> Pin {
    match *path {
        [.., from, to] if path.len() > length => Pin { from, to: Some(to) },
        _ => Pin { from: path[path.len() - 1], to: None },
    }
}

/// What leaves `state` by other ways than these `routes`. Those that branch off a chain count at its source.
fn hidden(flow: &Flow, routes: &[Route<'_>], state: usize) -> Hidden {
    let place = &flow.places[state];
    let mut hidden = Hidden { exits: place.exits, share: 1.0 - place.end };
    for route in routes.iter().filter(|route| route.from() == state) {
        hidden.share -= route.chance();
        hidden.exits +=
            route.links[1..].iter().map(|link| flow.places[link.from].exits - 1).sum::<usize>();
        hidden.exits -= 1;
    }
    hidden
}
