//! An automaton as places and links, with how much passes through each.
//!
//! A *link* is all the edges from one state to another, or else a [diamond](super::diamonds). Each use of an edge
//! belongs to one link, so a diamond takes its share out of the edges and the states that it covers.

use std::collections::BTreeMap;

use super::diamonds;
use super::usage::{Usage, chance};
use crate::Model;
use crate::model::DiagramState;

/// A state is shown as a start if so many strings start there, or if none is likelier.
const MIN_START: f64 = 0.02;
/// It is shown as an end if so many of its visits end there, or so many of all strings. Below that, the
/// end is most often the work of smoothing.
const MIN_END: f64 = 0.005;
const MIN_SHARE_OF_ENDS: f64 = 0.01;
/// A smaller share of an edge or a state is only what rounding has left of it.
pub(super) const NEGLIGIBLE: f64 = 1e-9;

/// What an automaton says of a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    /// Its class.
    Acceptor,
    /// Its probability.
    Distribution,
    /// Its outputs.
    Machine,
}

impl Family {
    pub fn of(model: &Model) -> Self {
        if model.transducer().is_ok() {
            Self::Machine
        } else if model.distribution().is_ok() {
            Self::Distribution
        } else {
            Self::Acceptor
        }
    }
}

/// An edge of a diagram: its source, and its place among the edges of that.
pub(crate) type EdgeId = (usize, usize);

/// A state.
pub(super) struct Place {
    /// Less those within a diamond.
    pub visits: f64,
    /// The share of those that end here.
    pub end: f64,
    pub is_start: bool,
    pub is_end: bool,
    /// How many links leave it.
    pub exits: usize,
}

pub(crate) struct Link {
    pub from: usize,
    pub to: usize,
    /// How often it is taken.
    pub usage: f64,
    /// That, as a share of the visits to its source.
    pub chance: f64,
    /// How many symbols it reads: more than one if it is a diamond.
    pub length: usize,
    /// Its edges, the most used first, each with the share of the link's uses that take it.
    pub edges: Vec<(EdgeId, f64)>,
}

pub(super) struct Flow {
    pub places: Vec<Place>,
    pub links: Vec<Link>,
    /// The likeliest start.
    pub start: usize,
    /// How many strings make up the usage of a distribution.
    pub strings: f64,
}

impl Flow {
    pub fn new(states: &[DiagramState<'_>], usage: &Usage, folds_diamonds: bool) -> Self {
        let mut visits = usage.visits.clone();
        let mut edges = usage.edges.clone();
        let mut links = Vec::new();
        if folds_diamonds {
            links = diamonds::take_out(states, &mut visits, &mut edges);
        }
        for (from, state) in states.iter().enumerate() {
            links.extend(bundles(from, state, [&usage.edges[from], &edges[from]]));
        }

        let start = likeliest_start(states);
        let ends = |id: usize| usage.visits[id] * states[id].end.unwrap_or(0.0);
        let strings: f64 = (0..states.len()).map(ends).sum();
        // What is left in a state that a diamond covers is a larger share of its remaining visits.
        let growth = |id: usize| if visits[id] > 0.0 { usage.visits[id] / visits[id] } else { 1.0 };
        let mut places = Vec::new();
        for (id, state) in states.iter().enumerate() {
            let is_common = |end: f64| end >= MIN_END || ends(id) > MIN_SHARE_OF_ENDS * strings;
            places.push(Place {
                visits: visits[id],
                end: (state.end.unwrap_or(0.0) * growth(id)).min(1.0),
                is_start: id == start || state.initial >= MIN_START,
                is_end: state.accepting && state.end.is_none_or(is_common),
                exits: 0,
            });
        }
        let mut totals: Vec<f64> = places.iter().map(|place| place.end).collect();
        for link in &mut links {
            link.chance *= growth(link.from);
            totals[link.from] += link.chance;
            places[link.from].exits += 1;
        }
        // The chances of an acceptor or a machine are only weights so far.
        for link in &mut links {
            link.chance /= totals[link.from].max(f64::MIN_POSITIVE);
        }
        Self { places, links, start, strings }
    }
}

/// The first, on a tie.
pub(crate) fn likeliest_start(states: &[DiagramState<'_>]) -> usize {
    (0..states.len())
        .rev()
        .max_by(|&a, &b| states[a].initial.total_cmp(&states[b].initial))
        .unwrap_or(0)
}

/// A link for each target of `state`, whose number is `from`. `whole` is the usage of its edges, and
/// `left` what the diamonds have left of that.
fn bundles(from: usize, state: &DiagramState<'_>, [whole, left]: [&[f64]; 2]) -> Vec<Link> {
    let share_left =
        |place: usize| if whole[place] > 0.0 { left[place] / whole[place] } else { 1.0 };
    let chance_left = |place: usize| chance(state, &state.edges[place]) * share_left(place);
    let mut places_by_target = BTreeMap::<usize, Vec<usize>>::new();
    for (place, edge) in state.edges.iter().enumerate() {
        if share_left(place) > NEGLIGIBLE {
            places_by_target.entry(edge.target).or_default().push(place);
        }
    }
    let link = |(to, mut places): (usize, Vec<usize>)| {
        places.sort_by(|&a, &b| left[b].total_cmp(&left[a]));
        let usage = places.iter().map(|&place| left[place]).sum();
        let chance: f64 = places.iter().map(|&place| chance_left(place)).sum();
        let edge =
            |&place: &usize| ((from, place), chance_left(place) / chance.max(f64::MIN_POSITIVE));
        Link { from, to, usage, chance, length: 1, edges: places.iter().map(edge).collect() }
    };
    places_by_target.into_iter().map(link).collect()
}
