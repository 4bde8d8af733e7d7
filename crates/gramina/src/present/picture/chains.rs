//! Joins links that follow one another, with no choice between them, into one arrow.

use rustc_hash::FxHashMap;

use super::flow::{EdgeId, Flow, Link};

/// A state may vanish into a chain if this share of its visits go on along the chain, and this share
/// have come along it. Both were chosen by eye.
const MIN_GOING_ON: f64 = 0.9;
const MIN_COMING_ALONG: f64 = 0.75;
/// Of those that take the first link of a chain, this share must take all of it.
const MIN_GOING_THROUGH: f64 = 0.8;

/// What one arrow stands for: links, of which each starts where the one before ends.
pub(crate) struct Route<'a> {
    pub links: Vec<&'a Link>,
}

impl Route<'_> {
    pub fn from(&self) -> usize {
        self.links[0].from
    }

    pub fn to(&self) -> usize {
        self.links[self.links.len() - 1].to
    }

    /// The share of the visits to its source that go on all the way along it.
    pub fn chance(&self) -> f64 {
        self.links.iter().map(|link| link.chance).product()
    }

    /// How often that happens.
    pub fn usage(&self) -> f64 {
        self.links[0].usage * self.links[1..].iter().map(|link| link.chance).product::<f64>()
    }

    /// How many symbols it reads.
    pub fn length(&self) -> usize {
        self.links.iter().map(|link| link.length).sum()
    }

    /// Its edges, each with the share of the route's uses that take it.
    pub fn edges(&self) -> impl Iterator<Item = (EdgeId, f64)> {
        self.links.iter().flat_map(|link| link.edges.iter().copied())
    }
}

/// The routes that `links` make, in the order of their first links. A chain has at least `min_links`, and
/// passes only through states that `may_vanish`.
pub(super) fn routes<'a>(
    flow: &Flow,
    links: &[&'a Link],
    min_links: usize,
    may_vanish: impl Fn(usize) -> bool,
) -> Vec<Route<'a>> {
    let mut around = FxHashMap::<usize, [Vec<&Link>; 2]>::default();
    for &link in links {
        around.entry(link.to).or_default()[0].push(link);
        around.entry(link.from).or_default()[1].push(link);
    }
    let way_through = |state: usize| {
        let [ways_in, ways_out] = &around[&state];
        let (&[way_in], &[way_out]) = (&ways_in[..], &ways_out[..]) else { return None };
        (may_vanish(state) && is_passage(flow, way_in, way_out)).then_some(way_out)
    };
    let mut routes = Vec::new();
    for &first in links.iter().filter(|link| way_through(link.from).is_none()) {
        let chain: Vec<&Link> =
            std::iter::successors(Some(first), |link| way_through(link.to)).collect();
        for part in parts(&chain) {
            if part.len() >= min_links {
                routes.push(Route { links: part });
            } else {
                routes.extend(part.into_iter().map(|link| Route { links: vec![link] }));
            }
        }
    }
    routes
}

/// `chain`, cut wherever its small losses would add up to too much.
fn parts<'a>(chain: &[&'a Link]) -> Vec<Vec<&'a Link>> {
    let mut parts: Vec<Vec<&Link>> = Vec::new();
    let mut going_through = 0.0;
    for &link in chain {
        going_through *= link.chance;
        match parts.last_mut().filter(|_| going_through >= MIN_GOING_THROUGH) {
            Some(part) => part.push(link),
            None => {
                parts.push(vec![link]);
                going_through = 1.0;
            }
        }
    }
    parts
}

/// Whether the state between two links does next to nothing but lead from one to the other.
fn is_passage(flow: &Flow, way_in: &Link, way_out: &Link) -> bool {
    let place = &flow.places[way_in.to];
    // A choice of symbols would read as a sequence of them.
    let has_choice = |link: &Link| link.length == 1 && link.edges.len() > 1;
    !(place.is_start || place.is_end || has_choice(way_in) || has_choice(way_out))
        && (place.exits == 1 || way_out.chance > MIN_GOING_ON)
        && way_in.usage >= MIN_COMING_ALONG * place.visits
}
