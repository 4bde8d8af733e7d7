//! Probabilistic deterministic finite automata.
//!
//! A PDFA holds counts and a [`Smoothing`]. Under most smoothings a run is in one state, and each
//! event's probability is its share of that state's counts plus a part from a back-off
//! distribution. Error correction makes the state uncertain, so [`Channel`] takes over those runs.

use serde::{Deserialize, Serialize};

use super::edits::Channel;
use super::smoothing::Division;
use super::{BackOff, Markov, Pnfa, Smoothing};
use crate::error::require;
use crate::model::capability::{Likelihood, add_uniform, deterministic_cost};
use crate::model::table::is_weight;
use crate::model::{
    Automaton, Dfa, Diagram, DiagramEdge, DiagramState, Distribution, Draw, FindPath, Language,
    Legend, OfKind, Run, START, Size, StateId, Structure, Table,
};
use crate::{Class, Error, Result, Symbol};

/// A deterministic automaton whose transitions and ends have probabilities.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Pdfa {
    ends: Vec<f64>,
    table: Table,
    smoothing: Smoothing,
    #[serde(skip)]
    derived: Derived,
}

/// What the counts and the smoothing imply, computed once.
#[derive(Clone, Debug, Default)]
struct Derived {
    weights: BackOff,
    /// For each state.
    divisions: Vec<Division>,
    /// The probability of each event where there is no chain to back off to.
    uniform: f64,
    channel: Option<Box<Channel>>,
}

/// Where a string stands, unless the smoothing is error-correcting.
#[derive(Clone, Copy, Debug)]
struct Position {
    /// `None` once the string has left the automaton.
    state: Option<StateId>,
    /// Its context in the back-off chain, if there is one.
    context: StateId,
}

/// The form in a model file, before it is checked.
#[derive(Deserialize)]
struct Stored {
    ends: Vec<f64>,
    table: Table,
    smoothing: Smoothing,
}

impl TryFrom<Stored> for Pdfa {
    type Error = Error;

    fn try_from(Stored { ends, table, smoothing }: Stored) -> Result<Self> {
        smoothing.validate(table.symbol_count())?;
        Ok(Self::new(table, ends)?.with_smoothing(smoothing))
    }
}

impl Pdfa {
    /// An unsmoothed PDFA. In each state, the weights of the transitions and of the end are
    /// scaled to sum to 1.
    pub fn new(table: Table, ends: Vec<f64>) -> Result<Self> {
        require(ends.len() == table.state_count(), "not every state has one end weight")?;
        require(ends.iter().all(|&end| is_weight(end)), "an end's weight is out of range")?;
        require(table.transitions().iter().all(|t| t.weight > 0.0), "a transition has no weight")?;
        let distances = table.distances(|state| ends[state as usize] > 0.0);
        require(distances.iter().all(Option::is_some), "strings that reach some state never end")?;
        Ok(Self::from_counts(table, ends))
    }

    /// As [`Self::new`], for counts of real strings, which need no check.
    pub(crate) fn from_counts(table: Table, ends: Vec<f64>) -> Self {
        let bare = Self { ends, table, smoothing: Smoothing::None, derived: Derived::default() };
        bare.with_smoothing(Smoothing::None)
    }

    pub(crate) fn with_smoothing(self, smoothing: Smoothing) -> Self {
        let weights = smoothing.back_off_weights(self.event_count());
        let divisions = self.table.ids().map(|state| {
            let discounted = self.counts(state).map(|count| count.min(weights.discount)).sum();
            weights.divide(self.total(state), discounted)
        });
        let mut derived = Derived {
            weights,
            divisions: divisions.collect(),
            uniform: 1.0 / self.event_count() as f64,
            channel: None,
        };
        if let Smoothing::ErrorCorrecting(edits) = smoothing {
            derived.channel = Some(Box::new(Channel::new(&self.table, &self.ends, edits)));
        }
        Self { smoothing, derived, ..self }
    }

    /// Its transitions, with their weights.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The weight of ending in each state.
    pub fn ends(&self) -> &[f64] {
        &self.ends
    }

    /// How it treats what it has not seen.
    pub fn smoothing(&self) -> &Smoothing {
        &self.smoothing
    }

    /// The DFA of the strings that it allows without smoothing.
    pub fn support(&self) -> Dfa {
        let classes = self.ends.iter().map(|&end| Class::from(end > 0.0));
        Dfa { classes: classes.collect(), table: self.table.clone() }
    }

    /// The weights of a state's transitions, then that of its end.
    pub(crate) fn counts(&self, state: StateId) -> impl Iterator<Item = f64> {
        self.table.row(state).iter().map(|t| t.weight).chain([self.ends[state as usize]])
    }

    /// The sum of a state's weights: for a learned PDFA, how often the training strings visit it.
    pub fn total(&self, state: StateId) -> f64 {
        self.counts(state).sum()
    }

    /// The probability in `state` of an event with this `count` and back-off probability.
    #[inline]
    pub(crate) fn probability(&self, state: StateId, count: f64, lower: f64) -> f64 {
        self.derived.weights.probability(self.derived.divisions[state as usize], count, lower)
    }

    fn start_position(&self) -> Position {
        let context = self.smoothing.chain().map_or(Markov::EMPTY, Markov::start_context);
        Position { state: Some(START), context }
    }

    /// Moves `position` on by `symbol`, and returns the symbol's probability.
    #[inline(always)]
    fn advance(&self, position: &mut Position, symbol: Symbol) -> f64 {
        let lower = match self.smoothing.chain() {
            Some(chain) => chain.advance(&mut position.context, symbol),
            None => self.derived.uniform,
        };
        let Some(state) = position.state else { return lower };
        let transition = self.table.transition(state, symbol);
        position.state = transition.map(|transition| transition.target);
        self.probability(state, transition.map_or(0.0, |transition| transition.weight), lower)
    }

    fn end_at(&self, position: Position) -> f64 {
        let lower = match self.smoothing.chain() {
            Some(chain) => chain.end_in(position.context),
            None => self.derived.uniform,
        };
        match position.state {
            Some(state) => self.probability(state, self.ends[state as usize], lower),
            None => lower,
        }
    }

    fn add_next_at(&self, position: Position, mut weight: f64, events: &mut [f64]) {
        if let Some(state) = position.state {
            let share = |count| weight * self.probability(state, count, 0.0);
            for transition in self.table.row(state) {
                events[transition.symbol as usize] += share(transition.weight);
            }
            events[self.symbol_count() + 1] += share(self.ends[state as usize]);
            weight *= self.derived.divisions[state as usize].spare;
        }
        match self.smoothing.chain() {
            Some(chain) => chain.add_next_in(position.context, weight, events),
            None => add_uniform(weight, events),
        }
    }
}

impl Structure for Pdfa {
    fn title(&self) -> String {
        "PDFA".into()
    }

    fn size(&self) -> Size {
        self.table.size()
    }

    fn notes(&self) -> Vec<String> {
        vec![self.smoothing.describe()]
    }

    fn transition_function(&self) -> Option<&Table> {
        Some(&self.table)
    }

    fn is_smoothed(&self) -> bool {
        !matches!(self.smoothing, Smoothing::None)
    }

    fn convert_from(source: &Automaton) -> Option<Result<Self>> {
        Markov::within(source).map(|chain| Ok(chain.unsmoothed()))
    }
}

impl Distribution for Pdfa {
    fn symbol_count(&self) -> usize {
        self.table.symbol_count()
    }

    fn start(&self) -> Run {
        match &self.derived.channel {
            Some(channel) => Run::new(channel.start()),
            None => Run::new(self.start_position()),
        }
    }

    fn step(&self, run: &mut Run, symbol: Symbol) -> f64 {
        match &self.derived.channel {
            Some(channel) => channel.step(run.state_mut(), symbol),
            None => self.advance(run.state_mut(), symbol),
        }
    }

    fn end(&self, run: &Run) -> f64 {
        match &self.derived.channel {
            Some(channel) => channel.end(run.state()),
            None => self.end_at(*run.state()),
        }
    }

    fn add_next(&self, run: &Run, weight: f64, events: &mut [f64]) {
        match &self.derived.channel {
            Some(channel) => channel.add_next(run.state(), weight, events),
            None => self.add_next_at(*run.state(), weight, events),
        }
    }

    fn step_cost(&self) -> usize {
        let edits = if self.derived.channel.is_some() { self.table.transitions().len() } else { 0 };
        edits + deterministic_cost(self.symbol_count())
    }

    fn state_key(&self, run: &Run) -> Option<[u32; 2]> {
        if self.derived.channel.is_some() {
            return None;
        }
        let Position { state, context } = *run.state();
        Some([state.unwrap_or(StateId::MAX), context])
    }

    fn to_pnfa(&self) -> Option<Result<Pnfa>> {
        let initial = self.table.ids().map(|state| f64::from(state == START)).collect();
        let rows = self.table.ids().map(|state| self.table.row(state).to_vec()).collect();
        Some(Pnfa::new(self.symbol_count(), initial, self.ends.clone(), rows))
    }

    /// Most steps are so quick here that going through a [`Run`] would show.
    fn log2_prob(&self, string: &[Symbol]) -> f64 {
        if let Some(channel) = &self.derived.channel {
            let mut belief = channel.start();
            let likelihood = Likelihood::of(string, |symbol| channel.step(&mut belief, symbol));
            return likelihood.log2_with(channel.end(&belief));
        }
        let mut position = self.start_position();
        let likelihood = Likelihood::of(string, |symbol| self.advance(&mut position, symbol));
        likelihood.log2_with(self.end_at(position))
    }
}

impl Language for Pdfa {
    fn to_dfa(&self) -> Result<Dfa> {
        Ok(self.support())
    }
}

impl FindPath for Pdfa {
    fn path(&self, string: &[Symbol]) -> Option<Vec<StateId>> {
        self.table.path(string)
    }
}

impl Draw for Pdfa {
    fn diagram<'a>(&self, legend: Legend<'a>) -> Diagram<'a> {
        let states = self.table.ids().map(|state| {
            let total = self.total(state);
            let edges = self.table.row(state).iter().map(|transition| DiagramEdge {
                target: transition.target as usize,
                symbol: Some(legend.symbol(transition.symbol)),
                probability: Some(transition.weight / total),
                count: legend.count(transition.weight),
                ..DiagramEdge::default()
            });
            let end = self.ends[state as usize] / total;
            DiagramState {
                visits: legend.count(total),
                ..DiagramState::probabilistic(f64::from(state == START), end, edges.collect())
            }
        });
        states.collect()
    }
}
