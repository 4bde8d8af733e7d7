//! An automaton in the form in which the page runs the strings that a reader types.

use std::collections::VecDeque;

use serde::Serialize;

use crate::data::alphabet::StandIn;
use crate::model::{DiagramEdge, DiagramState, Guess, Markov, OfKind, Pdfa, Smoothing, StateId};
use crate::present::picture::{Family, likeliest_start};
use crate::{Model, Split, Symbol};

/// The most transitions that the page holds for running strings. It is a round number that keeps the
/// page to some megabytes.
const MAX_TRANSITIONS: usize = 300_000;
/// The most symbols in the string that is offered as an example.
const MAX_EXAMPLE_LENGTH: usize = 60;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Runner {
    family: Family,
    split: Split,
    names: Vec<String>,
    stand_ins: Vec<StandIn>,
    states: Vec<State>,
    /// The class of a string that leaves the automaton, unless it only accepts and rejects.
    outside: Option<String>,
    /// What stands between the outputs of a transducer, which are one text.
    joiner: Option<&'static str>,
    is_smoothed: bool,
    /// `None` if the page cannot do that smoothing.
    smoothing: Option<BackingOff>,
    /// A string to try.
    pub example: String,
}

/// Single precision is enough for the three digits that the page shows.
#[derive(Serialize)]
struct State {
    start: f32,
    /// An acceptor's is 1 or 0.
    end: f32,
    /// Its class or its output.
    label: Option<String>,
    edges: Vec<Edge>,
}

/// Its symbol, its target, its probability, its output, and what is guessed of it.
#[derive(Serialize)]
#[serde(untagged)]
enum Edge {
    Plain(Symbol, usize, f32),
    Answering(Symbol, usize, f32, Option<String>, Option<&'static str>),
}

/// Counts that back off to a chain. Without a chain, they back off to the uniform distribution.
#[derive(Serialize)]
struct BackingOff {
    counts: Option<Vec<Row>>,
    chain: Option<Chain>,
}

#[derive(Serialize)]
struct Chain {
    start: StateId,
    contexts: Vec<Row>,
    shorter: Vec<Option<StateId>>,
}

/// The probabilities of a state's counts alone or, in a chain, with what the shorter contexts add.
#[derive(Serialize)]
struct Row {
    /// What it passes on.
    spare: f32,
    end: f32,
    edges: Vec<Edge>,
}

impl Runner {
    /// `None` if the model is not one graph, or is too large.
    pub fn of(model: &Model) -> Option<Self> {
        let mut size = model.automaton.transitions();
        if model.automaton.drawable()?.emits_on_states() {
            // Each move becomes an edge for every symbol, the unknown one included.
            size *= model.alphabet.len() + 1;
        }
        if size > MAX_TRANSITIONS {
            return None;
        }
        let states = model.diagram_without_emissions().ok()?;
        Some(Self {
            family: Family::of(model),
            split: model.split,
            names: model.alphabet.names().map(String::from).collect(),
            stand_ins: model.alphabet.stand_ins().to_vec(),
            states: states.iter().map(|state| State::new(model, state)).collect(),
            outside: model.classes.names().first().filter(|_| !model.classes.is_polar()).cloned(),
            joiner: model
                .sides()
                .map(|sides| if sides.units[1].split() == Split::Words { " " } else { "" }),
            is_smoothed: model.automaton.structure().is_smoothed(),
            smoothing: BackingOff::of(model),
            example: model.spell(&example(model, &states)),
        })
    }
}

impl State {
    fn new(model: &Model, state: &DiagramState<'_>) -> Self {
        let edge = |edge: &DiagramEdge<'_>| {
            let symbol = model.alphabet.symbol(edge.symbol.unwrap_or_default());
            let probability = edge.probability.unwrap_or(1.0) as f32;
            let guess = edge
                .guess
                .map(|guess| if guess == Guess::Target { "target" } else { "transition" });
            match (edge.output, guess) {
                (None, None) => Edge::Plain(symbol, edge.target, probability),
                (output, _) => Edge::Answering(
                    symbol,
                    edge.target,
                    probability,
                    output.map(String::from),
                    guess,
                ),
            }
        };
        Self {
            start: state.initial as f32,
            end: state.end.unwrap_or(f64::from(state.accepting)) as f32,
            label: state.class.or(state.output).map(String::from),
            edges: state.edges.iter().map(edge).collect(),
        }
    }
}

impl BackingOff {
    fn of(model: &Model) -> Option<Self> {
        if let Some(chain) = Markov::within(&model.automaton) {
            return Some(Self { counts: None, chain: Some(Chain::new(chain)) });
        }
        let pdfa = Pdfa::within(&model.automaton)?;
        let chain = match pdfa.smoothing() {
            Smoothing::Additive(_) => None,
            Smoothing::BackOff { chain, .. }
                if chain.table().transitions().len() <= MAX_TRANSITIONS =>
            {
                Some(Chain::new(chain))
            }
            Smoothing::None | Smoothing::BackOff { .. } | Smoothing::ErrorCorrecting(_) => {
                return None;
            }
        };
        let row = |state: StateId| {
            let own = |count: f64| pdfa.probability(state, count, 0.0) as f32;
            let edges = pdfa
                .table()
                .row(state)
                .iter()
                .map(|t| Edge::Plain(t.symbol, t.target as usize, own(t.weight)));
            let spare = pdfa.probability(state, 0.0, 1.0) as f32;
            Row { spare, end: own(pdfa.ends()[state as usize]), edges: edges.collect() }
        };
        Some(Self { counts: Some(pdfa.table().ids().map(row).collect()), chain })
    }
}

impl Chain {
    fn new(chain: &Markov) -> Self {
        let row = |context: StateId| {
            let probability = |symbol| chain.step_from(context, symbol).1 as f32;
            let edges = chain
                .table()
                .row(context)
                .iter()
                .map(|t| Edge::Plain(t.symbol, t.target as usize, probability(t.symbol)));
            Row {
                spare: chain.spare(context) as f32,
                end: chain.end_in(context) as f32,
                edges: edges.collect(),
            }
        };
        Self {
            start: chain.start_context(),
            contexts: chain.table().ids().map(row).collect(),
            shorter: chain.table().ids().map(|context| chain.shorter(context)).collect(),
        }
    }
}

/// A shortest string that ends well, by the likeliest edges first. If none does, as in a machine, it is the
/// way to the farthest state.
fn example(model: &Model, states: &[DiagramState<'_>]) -> Vec<Symbol> {
    /// An example should not stop where few do.
    const MIN_END: f64 = 0.05;
    let mut queue = VecDeque::from([(likeliest_start(states), Vec::new())]);
    let mut is_reached = vec![false; states.len()];
    let mut farthest = Vec::new();
    while let Some((state, string)) = queue.pop_front() {
        let ends_well =
            states[state].accepting && states[state].end.is_none_or(|end| end >= MIN_END);
        if (ends_well && !string.is_empty()) || string.len() == MAX_EXAMPLE_LENGTH {
            return string;
        }
        let mut edges: Vec<_> =
            states[state].edges.iter().filter(|edge| edge.guess.is_none()).collect();
        edges.sort_by(|a, b| b.probability.unwrap_or(0.0).total_cmp(&a.probability.unwrap_or(0.0)));
        for edge in edges {
            let symbol = model.alphabet.symbol(edge.symbol.unwrap_or_default());
            if symbol != model.alphabet.unknown()
                && !std::mem::replace(&mut is_reached[edge.target], true)
            {
                queue.push_back((edge.target, [&string[..], &[symbol]].concat()));
            }
        }
        farthest = string;
    }
    farthest
}
