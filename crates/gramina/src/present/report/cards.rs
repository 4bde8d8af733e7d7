//! The cards that open when a reader picks a state or an edge of a picture.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::cases::Cases;
use super::section::{Action, Cell, Mark, Section, in_runs};
use crate::display::{duration, short_percent, thousands};
use crate::model::TimedStep;
use crate::present::picture::{EdgeId, Family, Overview, Picture, Route};
use crate::present::text::SLOW_QUANTILE;
use crate::{Durations, Symbol};

/// The most rows in a table of a state's card, and of an edge's. Both keep the page small.
const MAX_STATE_ROWS: usize = 40;
const MAX_EDGE_ROWS: usize = 3;

/// What is gathered of a state that is drawn.
#[derive(Default)]
struct Drawn {
    ways_in: Vec<EdgeId>,
    /// Of the cases that come there.
    endings: BTreeMap<Option<Symbol>, f64>,
    time_left: Option<Durations>,
}

pub(super) struct Cards<'a> {
    scene: usize,
    overview: &'a Overview<'a>,
    cases: Option<&'a Cases<'a>>,
    states: BTreeMap<usize, Drawn>,
    /// The place among `route_cards` of each route so far, by its edges and the bits of its usage.
    routes: FxHashMap<(Vec<EdgeId>, u64), usize>,
    route_cards: Vec<Section>,
}

impl<'a> Cards<'a> {
    pub fn new(
        scene: usize,
        overview: &'a Overview<'a>,
        pictures: &[Picture<'_>],
        cases: Option<&'a Cases<'a>>,
    ) -> Self {
        let nodes = pictures.iter().flat_map(|picture| &picture.drawing.nodes);
        let mut states: BTreeMap<usize, Drawn> =
            nodes.map(|node| (node.id, Drawn::default())).collect();
        for (from, state) in overview.states.iter().enumerate() {
            for (place, edge) in state.edges.iter().enumerate() {
                states.entry(edge.target).and_modify(|drawn| drawn.ways_in.push((from, place)));
            }
        }
        // A hidden state's cases are not known.
        if let Some(cases) = cases.filter(|_| overview.is_deterministic()) {
            for variant in &cases.variants {
                let ending = cases.endings.of_case(&variant.string);
                let names =
                    variant.string.iter().map(|&symbol| overview.model.alphabet.name(symbol));
                for state in overview.follow(overview.start(), names).collect::<BTreeSet<_>>() {
                    states.entry(state).and_modify(|drawn| {
                        *drawn.endings.entry(ending).or_default() += variant.count
                    });
                }
            }
        }
        if let Some(timing) = &overview.model.training.timing {
            for (state, left) in
                timing.pooled(|step| &step.remaining, |step: &TimedStep| [step.wait.state])
            {
                states
                    .entry(state as usize)
                    .and_modify(|drawn| drawn.time_left = (left.count() > 0.0).then_some(left));
            }
        }
        Self {
            scene,
            overview,
            cases,
            states,
            routes: FxHashMap::default(),
            route_cards: Vec::new(),
        }
    }

    /// The id of the card of `route`. The pictures of a scene share it.
    pub fn of_route(&mut self, route: &Route<'_>) -> String {
        let key = (route.edges().map(|(edge, _)| edge).collect(), route.usage().to_bits());
        let place = *self.routes.entry(key).or_insert(self.route_cards.len());
        let id = format!("edge-{}-{place}", self.scene);
        if place == self.route_cards.len() {
            self.route_cards.push(self.route_card(id.clone(), route));
        }
        id
    }

    pub fn finish(self) -> Vec<Section> {
        let mut cards: Vec<Section> =
            self.states.iter().map(|(&id, drawn)| self.state_card(id, drawn)).collect();
        cards.extend(self.route_cards);
        cards
    }

    /// `picture.js` spells it the same way.
    fn state_id(&self, state: usize) -> String {
        format!("state-{}-{state}", self.scene)
    }

    fn state_card(&self, id: usize, drawn: &Drawn) -> Section {
        let Overview { states, usage, family, .. } = self.overview;
        let mut card = Section::new(self.state_id(id), &format!("State {id}"));
        let mut facts = Vec::from_iter(
            states[id].class.map(|class| format!("Strings that end here get “{class}”.")),
        );
        facts.extend(states[id].output.map(|output| format!("Its output is “{output}”.")));
        if usage.is_counted && *family == Family::Distribution {
            facts.push(format!("Visits: {}.", thousands(usage.visits[id])));
        }
        facts.extend(
            states[id]
                .end
                .filter(|&end| end > 0.0)
                .map(|end| format!("{} of the visits end here.", short_percent(end))),
        );
        facts.extend(drawn.time_left.as_ref().map(|left| {
            format!("Those that go on have a median of {} left.", duration(left.median()))
        }));
        if !facts.is_empty() {
            card.text(&facts.join(" "));
        }
        let way = self.overview.way_to(id);
        if !way.is_empty() {
            card.note(&format!("A usual way here: {}", in_runs(&way)));
        }
        let mut emissions = states[id].emissions.clone();
        emissions.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let row = |&(name, share): &(&str, f64)| [Cell::text(name), Cell::share(share)];
        card.table(&["It emits", "Share"], emissions.iter().take(MAX_STATE_ROWS).map(row));
        self.add_ways(&mut card, id);
        if let Some(cases) = self.cases {
            cases.add_endings(&mut card, "How its cases end", &drawn.endings);
        }
        card
    }

    fn route_card(&self, id: String, route: &Route<'_>) -> Section {
        let Overview { usage, family, times, .. } = self.overview;
        let (from, to) = (route.from(), route.to());
        let mut card = Section::new(id, &format!("From state {from} to state {to}"));
        let mut facts = Vec::from_iter(
            usage.is_counted.then(|| format!("Times taken: {}.", thousands(route.usage()))),
        );
        if *family == Family::Distribution {
            facts.push(format!(
                "{} of the visits to state {from} go this way.",
                short_percent(route.chance())
            ));
        }
        facts.extend(
            times
                .as_ref()
                .and_then(|times| times.mean(route))
                .map(|mean| format!("It takes a mean of {}.", duration(mean))),
        );
        if !facts.is_empty() {
            card.text(&facts.join(" "));
        }
        card.table_showing(
            MAX_STATE_ROWS,
            &["Step", "Times", "Median wait", "1 in 20 over"],
            self.steps(route),
        );
        let row = |id: EdgeId| [Cell::text(&self.name(id)), self.count(self.usage(id))];
        card.table(&["Just before", "Times"], self.ways_in(from).take(MAX_EDGE_ROWS).map(row));
        card.table(&["Just after", "Times"], self.ways_out(to).take(MAX_EDGE_ROWS).map(row));
        card
    }

    /// A row for each step of `route`. A step of a diamond has an edge for each order.
    fn steps(&self, route: &Route<'_>) -> Vec<[Cell; 4]> {
        let mut rows = Vec::new();
        for link in route.links.iter().take(MAX_STATE_ROWS) {
            let mut steps: Vec<(String, Vec<EdgeId>, f64)> = Vec::new();
            for &(edge, share) in
                link.edges.iter().take(if link.length > 1 { usize::MAX } else { MAX_STATE_ROWS })
            {
                let name = self.name(edge);
                if let Some((_, edges, whole)) = steps.iter_mut().find(|(own, ..)| *own == name) {
                    edges.push(edge);
                    *whole += share;
                } else {
                    steps.push((name, vec![edge], share));
                }
            }
            for (name, edges, share) in steps {
                let waits = Durations::pool(edges.iter().filter_map(|&edge| self.wait(edge)));
                let [median, slow] = [0.5, SLOW_QUANTILE]
                    .map(|share| Cell::duration(waits.as_ref().map(|all| all.quantile(share))));
                rows.push([Cell::text(&name), self.count(share * link.usage), median, slow]);
            }
        }
        rows
    }

    fn add_ways(&self, card: &mut Section, state: usize) {
        let way_out = |id: EdgeId| {
            let edge = self.overview.edge(id);
            let wait = Cell::duration(self.wait(id).map(Durations::median));
            let share = edge.probability.map(Cell::share).unwrap_or_default();
            [
                Cell::text(&self.name(id)),
                self.link_to(edge.target),
                share,
                self.count(self.usage(id)),
                wait,
            ]
        };
        card.table(
            &["Ways out", "To", "Share", "Times", "Median wait"],
            self.ways_out(state).take(MAX_STATE_ROWS).map(way_out),
        );
        let way_in = |id @ (from, _): EdgeId| {
            [Cell::text(&self.name(id)), self.link_to(from), self.count(self.usage(id))]
        };
        card.table(
            &["Ways in", "From", "Times"],
            self.ways_in(state).take(MAX_STATE_ROWS).map(way_in),
        );
    }

    fn ways_out(&self, state: usize) -> impl Iterator<Item = EdgeId> {
        self.busiest_first(
            (0..self.overview.states[state].edges.len()).map(|place| (state, place)).collect(),
        )
    }

    fn ways_in(&self, state: usize) -> impl Iterator<Item = EdgeId> {
        self.busiest_first(self.states[&state].ways_in.clone())
    }

    fn busiest_first(&self, mut edges: Vec<EdgeId>) -> impl Iterator<Item = EdgeId> {
        edges.sort_by(|&a, &b| self.usage(b).total_cmp(&self.usage(a)));
        edges.into_iter()
    }

    /// The number of a state, as a button if it has a card.
    fn link_to(&self, state: usize) -> Cell {
        if !self.states.contains_key(&state) {
            return Cell::number(state);
        }
        let action = Action {
            scene: self.scene,
            card: Some(self.state_id(state)),
            marks: vec![Mark::state(state)],
            ..Action::default()
        };
        Cell::number(state).with_action(&action)
    }

    fn name(&self, id: EdgeId) -> String {
        let edge = self.overview.edge(id);
        match (edge.symbol, edge.output) {
            (Some(input), Some(output)) => format!("{input} / {output}"),
            (Some(" "), None) => "␣".into(),
            (Some(symbol), None) => symbol.into(),
            (None, _) => "(a move)".into(),
        }
    }

    fn usage(&self, (state, place): EdgeId) -> f64 {
        self.overview.usage.edges[state][place]
    }

    /// It is empty unless the usage was counted.
    fn count(&self, usage: f64) -> Cell {
        if self.overview.usage.is_counted {
            Cell::number(thousands(usage))
        } else {
            Cell::default()
        }
    }

    fn wait(&self, edge: EdgeId) -> Option<&Durations> {
        self.overview.times.as_ref()?.of_edge(edge)
    }
}
