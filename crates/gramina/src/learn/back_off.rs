//! Fitting a PDFA's back-off smoothing on held-out strings.

use rustc_hash::FxHashMap;

use super::grams::Grams;
use super::held_out::minimise;
use crate::Sample;
use crate::eval::Fold;
use crate::model::{BackOff, Markov, Pdfa, START};

/// The longest n-grams to back off to.
const MAX_K: usize = 6;
/// A longer n-gram makes the model larger and slower, so it must save this many bits an event.
const WORTHWHILE: f64 = 0.015;

/// Held-out events, each with all that its smoothed probability depends on.
#[derive(Default)]
pub(super) struct Events {
    inside: Vec<Event>,
    /// The bits of the events outside the automaton, which no weight changes.
    outside: f64,
    total: f64,
}

struct Event {
    times: f64,
    /// Its count in its state, the sum of that state's counts, and how many of them are positive.
    count: f64,
    visits: f64,
    kinds: f64,
    /// Its probability in the chain.
    lower: f64,
}

impl Events {
    /// Adds the events of `held_out`, which neither `pdfa` nor `chain` has seen.
    pub fn add(&mut self, pdfa: &Pdfa, chain: &Markov, held_out: &Sample) {
        let table = pdfa.table();
        let (mut places, mut totals) = (FxHashMap::default(), FxHashMap::default());
        for example in held_out.examples() {
            let (mut state, mut context, times) =
                (Some(START), chain.start(), f64::from(example.count));
            for symbol in example.string.iter().copied().map(Some).chain([None]) {
                let (next, lower) =
                    symbol.map_or((0, chain.end(context)), |symbol| chain.step(context, symbol));
                self.total += times;
                if let Some(from) = state {
                    let transition = symbol
                        .and_then(|symbol| table.find(from, symbol))
                        .map(|at| table.transitions()[at]);
                    let place = *places.entry((from, context, symbol)).or_insert_with(|| {
                        let (visits, kinds) = *totals.entry(from).or_insert_with(|| {
                            (
                                pdfa.total(from),
                                pdfa.counts(from).filter(|&count| count > 0.0).count() as f64,
                            )
                        });
                        let count = symbol.map_or(pdfa.ends()[from as usize], |_| {
                            transition.map_or(0.0, |t| t.weight)
                        });
                        self.inside.push(Event { times: 0.0, count, visits, kinds, lower });
                        self.inside.len() - 1
                    });
                    self.inside[place].times += times;
                    state = transition.map(|t| t.target);
                } else {
                    self.outside -= times * lower.log2();
                }
                context = next;
            }
        }
    }

    /// The best weights, and the bits an event that they give.
    pub fn fit(&self) -> (BackOff, f64) {
        let squash = |x: f64| 1.0 / (1.0 + (-x).exp());
        // Every coordinate is bounded, so some probability is always passed on, and some kept.
        let weights = |[d, s, l]: [f64; 3]| BackOff {
            discount: squash(d),
            strength: s.exp(),
            share: 0.9 * squash(2.0 * l - 6.0),
        };
        let (point, bits) = minimise([0.0; 3], 5.0, |point| {
            let weights = weights(point);
            let bits = self.inside.iter().map(|event| {
                let (unit, spare) = weights.divide(event.visits, weights.discount * event.kinds);
                -event.times
                    * (unit * (event.count - weights.discount).max(0.0) + spare * event.lower)
                        .log2()
            });
            bits.sum()
        });
        (weights(point), (bits + self.outside) / self.total.max(1.0))
    }
}

/// The length of n-gram and the weights that suit automata learned from each of `folds`.
pub(super) fn choose(folds: &[Fold], automata: &[Pdfa]) -> (usize, BackOff) {
    let mut grams: Vec<_> = folds.iter().map(|fold| Grams::new(&fold.train)).collect();
    let mut fit = |k: usize| {
        let mut events = Events::default();
        for ((fold, pdfa), grams) in folds.iter().zip(automata).zip(&mut grams) {
            events.add(pdfa, &grams.chain(k), &fold.held_out);
        }
        events.fit()
    };
    let (mut k, (mut weights, mut bits)) = (1, fit(1));
    while let Some(longer) =
        (k < MAX_K).then(|| fit(k + 1)).filter(|longer| longer.1 < bits - WORTHWHILE)
    {
        (k, (weights, bits)) = (k + 1, longer);
    }
    (k, weights)
}
