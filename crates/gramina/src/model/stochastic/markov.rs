//! Markov chains with interpolated discounting, held as back-off automata.
//!
//! Each state is a *context*: the last few symbols of the string. A context keeps its counts less a
//! discount, and passes the probability that it has spared to the context one symbol shorter. The
//! empty context passes it to the uniform distribution. The learner chooses the counts and the
//! discounts, which is what makes this Kneser-Ney smoothing.

use serde::{Deserialize, Serialize};

use super::{Pdfa, Pnfa};
use crate::error::require;
use crate::model::capability::{Likelihood, add_uniform, deterministic_cost};
use crate::model::table::is_weight;
use crate::model::{
    Dfa, Diagram, Distribution, Draw, Language, Legend, Run, Size, StateId, Structure, Table,
};
use crate::{Error, Result, Symbol};

/// A chain in which each symbol depends on the k - 1 before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Markov {
    /// For each length of context, the discounts of counts of 1, 2, and more.
    discounts: Vec<[f64; 3]>,
    /// For each context, the one without its first symbol.
    shorter: Vec<StateId>,
    /// For each context, the count of the end.
    ends: Vec<f64>,
    table: Table,
    #[serde(skip)]
    contexts: Vec<Context>,
    /// The probability of each transition, with what the shorter contexts add to it.
    #[serde(skip)]
    probabilities: Vec<f64>,
}

/// What follows from a context's counts.
#[derive(Clone, Copy, Debug)]
struct Context {
    length: usize,
    /// The sum of its counts.
    total: f64,
    /// The probability that it passes to the shorter context.
    spare: f64,
    /// The probability of the end, with what the shorter contexts add to it.
    end: f64,
}

/// The form in a model file, before it is checked.
#[derive(Deserialize)]
struct Stored {
    discounts: Vec<[f64; 3]>,
    shorter: Vec<StateId>,
    ends: Vec<f64>,
    table: Table,
}

impl TryFrom<Stored> for Markov {
    type Error = Error;

    fn try_from(Stored { discounts, shorter, ends, table }: Stored) -> Result<Self> {
        let states = table.state_count();
        let same_lengths = shorter.len() == states && ends.len() == states;
        require(same_lengths, "a chain's lists differ in length")?;
        let k = discounts.len();
        require(k == 1 || (k > 1 && states > 1), "a chain has no start")?;
        for of_length in &discounts {
            for (&discount, count) in of_length.iter().zip([1.0, 2.0, 3.0]) {
                require(discount > 0.0 && discount <= count, "a discount is out of range")?;
            }
        }
        let mut lengths = vec![0];
        for &shorter in &shorter[1..] {
            match lengths.get(shorter as usize) {
                Some(&length) if length + 1 < k => lengths.push(length + 1),
                _ => return Err(Error::model("a context backs off to no shorter one")),
            }
        }
        require(ends.iter().all(|&end| is_weight(end)), "an end's weight is out of range")?;
        let has_counts = |state: StateId| {
            ends[state as usize] > 0.0 || table.row(state).iter().any(|t| t.weight > 0.0)
        };
        require(table.ids().all(has_counts), "a context has no counts")?;
        Ok(Self::new(table, ends, shorter, discounts))
    }
}

impl Markov {
    /// The empty context, where backing off ends.
    pub(crate) const EMPTY: StateId = 0;

    /// A context must come after the one that it backs off to. If k > 1, context 1 is the start.
    pub(crate) fn new(
        table: Table,
        ends: Vec<f64>,
        shorter: Vec<StateId>,
        discounts: Vec<[f64; 3]>,
    ) -> Self {
        let probabilities = Vec::with_capacity(table.transitions().len());
        let mut chain =
            Self { discounts, shorter, ends, table, contexts: Vec::new(), probabilities };
        for context in chain.table.ids() {
            chain.derive_probabilities(context);
        }
        chain
    }

    /// Appends the probabilities of `context`. They build on those of the contexts before it.
    fn derive_probabilities(&mut self, context: StateId) {
        let shorter = self.shorter(context);
        let length = shorter.map_or(0, |shorter| self.length(shorter) + 1);
        let end_count = self.ends[context as usize];
        let counts = self.table.row(context).iter().map(|t| t.weight).chain([end_count]);
        let total: f64 = counts.clone().sum();
        let spare = counts.map(|count| self.discount(length, count)).sum::<f64>() / total;

        for at in self.table.span(context) {
            let transition = self.table.transitions()[at];
            let (_, lower) = match shorter {
                Some(shorter) => self.step_from(shorter, transition.symbol),
                None => (Self::EMPTY, self.uniform()),
            };
            let own = self.discounted(length, transition.weight) / total;
            self.probabilities.push(own + spare * lower);
        }
        let lower = shorter.map_or(self.uniform(), |shorter| self.end_in(shorter));
        let end = self.discounted(length, end_count) / total + spare * lower;
        self.contexts.push(Context { length, total, spare, end });
    }

    /// The length of the longest n-grams.
    pub fn k(&self) -> usize {
        self.discounts.len()
    }

    /// Its contexts of every length, and their counts.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The longest contexts alone, with their plain frequencies.
    pub fn unsmoothed(&self) -> Pdfa {
        let symbols = self.table.symbol_count();
        let (table, contexts) = Table::explore(symbols, self.start_context(), |context, edges| {
            edges.extend(self.table.row(context).iter().map(|t| (t.symbol, t.target, t.weight)));
        });
        let ends = contexts.iter().map(|&context| self.ends[context as usize]);
        Pdfa::from_counts(table, ends.collect())
    }

    /// The context before the first symbol.
    pub(crate) fn start_context(&self) -> StateId {
        StateId::from(self.k() > 1)
    }

    pub(crate) fn length(&self, context: StateId) -> usize {
        self.contexts[context as usize].length
    }

    /// The probability that a context passes to the shorter one.
    pub(crate) fn spare(&self, context: StateId) -> f64 {
        self.contexts[context as usize].spare
    }

    /// Whether a training string ended in a context.
    pub(crate) fn has_ended(&self, context: StateId) -> bool {
        self.ends[context as usize] > 0.0
    }

    /// The context that it backs off to.
    pub(crate) fn shorter(&self, context: StateId) -> Option<StateId> {
        (context != Self::EMPTY).then(|| self.shorter[context as usize])
    }

    fn discount(&self, length: usize, count: f64) -> f64 {
        self.discounts[length][(count as usize).clamp(1, 3) - 1].min(count)
    }

    fn discounted(&self, length: usize, count: f64) -> f64 {
        count - self.discount(length, count)
    }

    fn uniform(&self) -> f64 {
        1.0 / self.event_count() as f64
    }

    /// The context after `symbol`, and the symbol's probability.
    #[inline(always)]
    pub(crate) fn step_from(&self, mut context: StateId, symbol: Symbol) -> (StateId, f64) {
        let mut spared = 1.0;
        loop {
            if let Some(at) = self.table.find(context, symbol) {
                return (self.table.transitions()[at].target, spared * self.probabilities[at]);
            }
            spared *= self.spare(context);
            match self.shorter(context) {
                Some(shorter) => context = shorter,
                None => return (Self::EMPTY, spared * self.uniform()),
            }
        }
    }

    /// Moves `context` on by `symbol`, and returns the symbol's probability.
    #[inline(always)]
    pub(crate) fn advance(&self, context: &mut StateId, symbol: Symbol) -> f64 {
        let (next, probability) = self.step_from(*context, symbol);
        *context = next;
        probability
    }

    /// The probability of the end in a context.
    pub(crate) fn end_in(&self, context: StateId) -> f64 {
        self.contexts[context as usize].end
    }

    /// [`Distribution::add_next`] in a context.
    pub(super) fn add_next_in(&self, context: StateId, mut weight: f64, events: &mut [f64]) {
        let ever_shorter = std::iter::successors(Some(context), |&context| self.shorter(context));
        for context in ever_shorter {
            let Context { length, total, spare, .. } = self.contexts[context as usize];
            let share = |count| weight * self.discounted(length, count) / total;
            for transition in self.table.row(context) {
                events[transition.symbol as usize] += share(transition.weight);
            }
            events[self.symbol_count() + 1] += share(self.ends[context as usize]);
            weight *= spare;
        }
        add_uniform(weight, events);
    }
}

impl Structure for Markov {
    fn title(&self) -> String {
        "Markov chain".into()
    }

    fn size(&self) -> Size {
        self.table.size()
    }

    fn transition_function(&self) -> Option<&Table> {
        Some(&self.table)
    }

    fn is_smoothed(&self) -> bool {
        true
    }
}

/// A run holds the [`StateId`] of its context.
impl Distribution for Markov {
    fn symbol_count(&self) -> usize {
        self.table.symbol_count()
    }

    fn start(&self) -> Run {
        Run::new(self.start_context())
    }

    fn step(&self, run: &mut Run, symbol: Symbol) -> f64 {
        self.advance(run.state_mut(), symbol)
    }

    fn end(&self, run: &Run) -> f64 {
        self.end_in(*run.state())
    }

    fn add_next(&self, run: &Run, weight: f64, events: &mut [f64]) {
        self.add_next_in(*run.state(), weight, events);
    }

    fn step_cost(&self) -> usize {
        deterministic_cost(self.symbol_count())
    }

    fn state_key(&self, run: &Run) -> Option<[u32; 2]> {
        Some([*run.state(), 0])
    }

    fn to_pnfa(&self) -> Option<Result<Pnfa>> {
        self.unsmoothed().to_pnfa()
    }

    /// Steps are so quick here that going through a [`Run`] would show.
    fn log2_prob(&self, string: &[Symbol]) -> f64 {
        let mut context = self.start_context();
        let likelihood = Likelihood::of(string, |symbol| self.advance(&mut context, symbol));
        likelihood.log2_with(self.end_in(context))
    }
}

impl Language for Markov {
    fn to_dfa(&self) -> Result<Dfa> {
        Ok(self.unsmoothed().support())
    }
}

impl Draw for Markov {
    fn diagram<'a>(&self, legend: Legend<'a>) -> Diagram<'a> {
        self.unsmoothed().diagram(legend)
    }
}
