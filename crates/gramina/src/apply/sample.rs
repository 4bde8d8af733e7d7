//! Drawing random strings from models.
//!
//! A probabilistic model says how likely each string is. An acceptor does not, so its strings come
//! from a short random walk that then heads for a state of the wanted class.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::model::{Classify, Dfa, Distribution, Kind, Mdp, OfKind, START, StateId};
use crate::{ACCEPT, Class, Control, Error, Model, Result, Rng, Symbol};

/// The longest string that is drawn from a distribution.
const MAX_LENGTH: usize = 100_000_000;

/// A walk wanders for up to twice the logarithm of the number of states, which reaches most states
/// of a random DFA, and this many steps more, which varies the strings of a tiny one.
const EXTRA_WANDERING: usize = 8;

/// How many inputs a machine's trace has. These are round numbers.
const TRACE_LENGTHS: RangeInclusive<usize> = 5..=20;

/// Some inputs, and the outputs that answer them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// In the model's alphabet.
    pub inputs: Vec<Symbol>,
    /// In its output alphabet.
    pub outputs: Vec<Symbol>,
}

impl Model {
    /// A trace of a machine with 5 to 20 inputs, each drawn evenly from those that its state takes.
    pub fn draw_trace(&self, rng: &mut Rng) -> Result<Trace> {
        let mut trace = Trace::default();
        let mut state = START;
        for _ in 0..rng.random_range(TRACE_LENGTHS) {
            let step = match Mdp::within(&self.automaton) {
                Some(mdp) => draw_step(mdp, state, rng),
                None => {
                    let machine = self.machine()?;
                    let input = machine.table().row(state).choose(rng).map(|edge| edge.symbol);
                    input.and_then(|input| Some((input, machine.step(state, input)?)))
                }
            };
            let Some((input, (next, output))) = step else { break };
            trace.inputs.push(input);
            trace.outputs.push(output);
            state = next;
        }
        Ok(trace)
    }
}

/// An input of `state`, and a state that it leads to with its output.
fn draw_step(mdp: &Mdp, state: StateId, rng: &mut Rng) -> Option<(Symbol, (StateId, Symbol))> {
    let input = *mdp.inputs(state).collect::<Vec<_>>().choose(rng)?;
    let (targets, chances): (Vec<_>, Vec<_>) = mdp.successors(state, input).unzip();
    let target = targets[pick(&chances, rng)];
    Some((input, (target, mdp.output(target)?)))
}

/// A source of random strings.
///
/// ```
/// use gramina::apply::Sampler;
/// use gramina::{Control, Model};
///
/// let model = Model::load("regex:(ab)+")?;
/// let mut string = Vec::new();
/// Sampler::new(&model)?.draw(&mut Control::default().rng(0), &mut string)?;
/// assert!(model.spell(&string).starts_with("ab"));
/// # Ok::<(), gramina::Error>(())
/// ```
pub struct Sampler<'a>(Source<'a>);

enum Source<'a> {
    Distribution(&'a dyn Distribution),
    Classes { priors: Vec<f64>, distributions: Vec<&'a dyn Distribution> },
    Walks { dfa: Box<Dfa>, goals: Vec<Goal> },
}

/// A class, and each state's distance from the nearest state of that class.
struct Goal {
    class: Class,
    distances: Vec<Option<u32>>,
}

impl<'a> Sampler<'a> {
    /// Draws from a probabilistic model's distribution, less the unknown symbol. From a classifier
    /// it draws a class by its prior, and then a string of that class. From an acceptor it draws
    /// accepted strings or, if it has class names, strings of every class equally often.
    pub fn new(model: &'a Model) -> Result<Self> {
        match model.automaton.distribution() {
            Some(distribution) => Ok(Self(Source::Distribution(distribution))),
            None if model.classes.is_polar() => Self::of_classes(model, Wanted::Accepted),
            None => Self::of_classes(model, Wanted::Named),
        }
    }

    /// As [`Self::new`], but an acceptor also gives rejected strings, as often as accepted ones.
    pub fn labelled(model: &'a Model) -> Result<Self> {
        if model.automaton.distribution().is_some() {
            return Err(Error::usage("a probabilistic model has no labels to draw"));
        }
        Self::of_classes(model, Wanted::All)
    }

    fn of_classes(model: &'a Model, wanted: Wanted) -> Result<Self> {
        if let Some(class_models) = model.automaton.classifier().and_then(Classify::class_models) {
            return Ok(Self(Source::Classes {
                priors: class_models.iter().map(|class| class.prior).collect(),
                distributions: class_models.iter().map(|class| class.distribution()).collect(),
            }));
        }
        let Some(language) = model.automaton.language() else {
            let kind = model.automaton.kind();
            return Err(Error::model(format!("no strings can be drawn from a {kind}")));
        };
        let mut dfa = language.to_dfa()?;
        // A walk reaches the strings that leave the automaton only by way of a dead state.
        if wanted == Wanted::All || model.dfa().is_none() {
            dfa = dfa.complete()?;
        }
        let mut goals = Vec::new();
        for class in 0..model.classes.names().len() as Class {
            if wanted == Wanted::Accepted && class != ACCEPT {
                continue;
            }
            let distances = dfa.table().distances(|state| dfa.class(Some(state)) == class);
            if distances[START as usize].is_some() {
                goals.push(Goal { class, distances });
            }
        }
        if goals.is_empty() {
            return Err(Error::model("the DFA accepts no string, so there is none to draw"));
        }
        Ok(Self(Source::Walks { dfa: Box::new(dfa), goals }))
    }

    /// Replaces `string` with a new one, and returns its class if the model has classes.
    pub fn draw(&self, rng: &mut Rng, string: &mut Vec<Symbol>) -> Result<Option<Class>> {
        string.clear();
        match &self.0 {
            Source::Distribution(distribution) => {
                draw_from(*distribution, rng, string)?;
                Ok(None)
            }
            Source::Classes { priors, distributions } => {
                let class = pick(priors, rng);
                draw_from(distributions[class], rng, string)?;
                Ok(Some(class as Class))
            }
            Source::Walks { dfa, goals } => {
                let goal = &goals[rng.random_range(0..goals.len())];
                goal.walk(dfa, rng, string);
                Ok(Some(goal.class))
            }
        }
    }
}

/// Which of an acceptor's strings to draw.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Accepted,
    /// Those of every class name that stay inside the automaton.
    Named,
    All,
}

impl Goal {
    /// Wanders for a while, then heads straight for the class. Wandering alone could take
    /// exponentially long to arrive.
    fn walk(&self, dfa: &Dfa, rng: &mut Rng, string: &mut Vec<Symbol>) {
        let longest = 2 * dfa.state_count().ilog2() as usize + EXTRA_WANDERING;
        let wandering = rng.random_range(0..=longest);
        let distance = |state: StateId| self.distances[state as usize].unwrap_or(u32::MAX);
        let mut state = START;
        loop {
            // While it wanders, any state from which the class can be reached will do.
            let bound = if string.len() < wandering { u32::MAX } else { distance(state) };
            let row = dfa.table().row(state).iter();
            let onward: Vec<_> = row.filter(|next| distance(next.target) < bound).collect();
            let Some(transition) = onward.choose(rng) else { return };
            string.push(transition.symbol);
            state = transition.target;
        }
    }
}

fn draw_from(
    distribution: &dyn Distribution,
    rng: &mut Rng,
    string: &mut Vec<Symbol>,
) -> Result<()> {
    let unknown = distribution.symbol_count();
    let end = unknown + 1;
    let mut events = vec![0.0; distribution.event_count()];
    let mut run = distribution.start();
    while string.len() < MAX_LENGTH {
        distribution.next(&run, &mut events);
        events[unknown] = 0.0;
        let event = pick(&events, rng);
        if event == end {
            return Ok(());
        }
        distribution.step(&mut run, event as Symbol);
        string.push(event as Symbol);
    }
    Err(Error::limit(format!("a drawn string grew past {MAX_LENGTH} symbols")))
}

/// A random place in `weights`, in proportion to them.
pub(crate) fn pick(weights: &[f64], rng: &mut Rng) -> usize {
    let mut left = rng.random::<f64>() * weights.iter().sum::<f64>();
    for (at, weight) in weights.iter().enumerate() {
        left -= weight;
        if left < 0.0 {
            return at;
        }
    }
    // Rounding has overshot, so the last possible place takes it.
    weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(weights.len() - 1)
}

/// Draws strings from a probabilistic model until they have about so many `events`, or a second or so has
/// gone into that, and calls `each` on them.
pub(super) fn draw_events(
    model: &Model,
    events: usize,
    mut each: impl FnMut(&[Symbol]),
) -> Result<()> {
    const MAX_WORK: usize = 2_000_000_000;
    let mut left = (MAX_WORK / model.distribution()?.step_cost()).clamp(1, events);
    let sampler = Sampler::new(model)?;
    let mut rng = Control::default().rng(0);
    let mut string = Vec::new();
    while left > 0 {
        sampler.draw(&mut rng, &mut string)?;
        each(&string);
        left = left.saturating_sub(string.len() + 1);
    }
    Ok(())
}

/// The distinct strings of [`draw_events`], with their counts. Smoothing is left out, as it makes strings that no log has had.
pub(crate) fn draw_unsmoothed(model: &Model, events: usize) -> Result<BTreeMap<Vec<Symbol>, f64>> {
    let unsmoothed = model.convert(Kind::Pnfa);
    let mut drawn = BTreeMap::<Vec<Symbol>, f64>::new();
    draw_events(unsmoothed.as_ref().unwrap_or(model), events, |string| {
        *drawn.entry(string.into()).or_default() += 1.0
    })?;
    Ok(drawn)
}
