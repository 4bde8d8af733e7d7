//! Learning PDFAs: merging by a criterion, choosing its α on held-out strings, and smoothing.

use rayon::prelude::*;

use super::alergia::{Alergia, Rlips};
use super::back_off::{self, Events};
use super::grams::Grams;
use super::held_out::tuning_folds;
use super::mdi::Mdi;
use super::merge::{Criterion, Graph, PrefixTree, first_fit};
use super::{Method, Options, SmoothingKind};
use crate::eval::Fold;
use crate::model::{Candidate, Markov, Pdfa, Smoothing, Training};
use crate::{Control, Sample};

/// The PDFA that a method makes of a tree, and whether the merging ran to its end.
fn merge(method: Method, alpha: f64, tree: &PrefixTree, control: &Control) -> (Pdfa, bool) {
    fn run(
        criterion: &impl Criterion,
        tree: &PrefixTree,
        control: Option<&Control>,
    ) -> (Pdfa, bool) {
        let mut graph = Graph::new(tree, criterion);
        let finished = control.is_none_or(|control| first_fit(tree, &mut graph, control));
        let (mut table, _) = graph.table();
        let ends = tree.weigh(&mut table);
        (Pdfa::from_counts(table, ends), finished)
    }
    match method {
        Method::Alergia => run(&Alergia::new(tree, alpha), tree, Some(control)),
        Method::Rlips => run(&Rlips::new(&Rlips::test(tree, alpha)), tree, Some(control)),
        Method::Mdi => run(&Mdi::new(tree, alpha), tree, Some(control)),
        _ => run(&Alergia::new(tree, 1.0), tree, None),
    }
}

/// A method's α on a scale that runs from 0, where it merges least, to [`LOOSEST`], and that means
/// the same for samples of any size.
fn alpha_at(method: Method, level: f64, sample: &Sample) -> f64 {
    match method {
        // From a quarter of a bit for each state, doubling at each level.
        Method::Mdi => (level - 2.0).exp2() / sample.strings() as f64,
        // From α = 1; Hoeffding's bound doubles every fourth level.
        _ => (1.0 - (level / 2.0).exp2()).exp2(),
    }
}

const LOOSEST: u32 = 11;
/// The level for a sample with no string to spare.
const USUAL: f64 = 4.0;

struct Attempt {
    level: f64,
    /// One for each fold.
    automata: Vec<Pdfa>,
    /// Bits for each held-out event.
    bits: f64,
}

struct Tuner<'a> {
    folds: &'a [Fold],
    /// Each fold's tree and unigram. Backing off to so weak a model makes the automaton earn the
    /// score itself.
    parts: Vec<(PrefixTree, Markov)>,
}

impl<'a> Tuner<'a> {
    fn new(folds: &'a [Fold]) -> Self {
        let part = |fold: &Fold| (PrefixTree::new(&fold.train), Grams::new(&fold.train).chain(1));
        Self { folds, parts: folds.par_iter().map(part).collect() }
    }

    fn attempt(&self, method: Method, level: f64, control: &Control) -> Option<Attempt> {
        let automata = self.folds.par_iter().zip(&self.parts).map(|(fold, (tree, _))| {
            let (pdfa, finished) =
                merge(method, alpha_at(method, level, &fold.train), tree, control);
            finished.then_some(pdfa)
        });
        let automata: Vec<_> = automata.collect::<Option<_>>()?;
        let mut events = Events::default();
        for ((fold, (_, unigram)), pdfa) in self.folds.iter().zip(&self.parts).zip(&automata) {
            events.add(pdfa, unigram, &fold.held_out);
        }
        Some(Attempt { level, bits: events.fit().1, automata })
    }

    /// The best attempt. Small automata are quick to find, so the search starts with those, and
    /// turns to refining once larger ones do clearly worse.
    fn tune(
        &self,
        method: Method,
        sample: &Sample,
        control: &Control,
        tried: &mut Vec<Candidate>,
    ) -> Option<Attempt> {
        let mut best: Option<Attempt> = None;
        let mut try_pair = |levels: [f64; 2], best: &mut Option<Attempt>| {
            control.report("choosing α", tried.len(), LOOSEST as usize + 5);
            let attempts = levels.into_par_iter().filter(|&level| level >= 0.0);
            let attempts: Vec<_> = attempts
                .filter_map(|level| self.attempt(method, level, &control.quiet()))
                .collect();
            let last = attempts.last().map(|attempt| attempt.bits);
            for attempt in attempts {
                tried.push(Candidate {
                    name: format!("{method}, α = {:.3e}", alpha_at(method, attempt.level, sample)),
                    states: attempt.automata[0].table().states(),
                    measure: "held-out perplexity".into(),
                    score: attempt.bits.exp2(),
                    chosen: best.as_ref().is_none_or(|best| attempt.bits < best.bits),
                });
                if let [earlier @ .., Candidate { chosen: true, .. }] = &mut tried[..] {
                    earlier.iter_mut().for_each(|candidate| candidate.chosen = false);
                    *best = Some(attempt);
                }
            }
            last
        };
        for level in (1..=LOOSEST).rev().step_by(2).map(f64::from) {
            let last = try_pair([level, level - 1.0], &mut best);
            if last.zip(best.as_ref()).is_none_or(|(last, best)| last > best.bits + 0.03) {
                break;
            }
        }
        for step in [0.5, 0.25] {
            let level = best.as_ref()?.level;
            try_pair([level + step, level - step], &mut best);
        }
        best
    }
}

pub(super) fn learn(
    method: Method,
    sample: &Sample,
    options: &Options,
    control: &Control,
    training: &mut Training,
) -> Pdfa {
    let smoothed = options.smoothing != Some(SmoothingKind::None);
    let tuned = method != Method::Ppta && options.alpha.is_none();
    let folds = if smoothed || tuned { tuning_folds(sample, control) } else { Vec::new() };
    let tune =
        || Tuner::new(&folds).tune(method, sample, &control.share(0.7), &mut training.candidates);
    let best = (tuned && !folds.is_empty()).then(tune).flatten();
    let level = best.as_ref().map_or(USUAL, |best| best.level);
    let alpha = options.alpha.unwrap_or_else(|| alpha_at(method, level, sample));
    training.alpha = (method != Method::Ppta).then_some(alpha);

    let smoothing = || {
        let rehearse =
            |fold: &Fold| merge(method, alpha, &PrefixTree::new(&fold.train), &control.quiet()).0;
        let automata =
            best.map_or_else(|| folds.iter().map(rehearse).collect(), |best| best.automata);
        let (k, weights) = back_off::choose(&folds, &automata);
        Smoothing::BackOff { weights, chain: Grams::new(sample).chain(k).into() }
    };
    let whole = || merge(method, alpha, &PrefixTree::new(sample), control);
    let (smoothing, (pdfa, finished)) = rayon::join(|| smoothed.then(smoothing), whole);
    training.stopped_early = !finished;
    pdfa.with_smoothing(smoothing.unwrap_or(Smoothing::None))
}
