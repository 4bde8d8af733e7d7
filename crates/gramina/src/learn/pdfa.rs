//! Learning PDFAs: merging by a criterion, choosing it and its α on held-out strings, and smoothing.

use rayon::prelude::*;

use super::alergia::{Alergia, Rlips};
use super::grams::Grams;
use super::held_out::{calibrate, record, thin, tuning_folds};
use super::labels::Labels;
use super::mdi::Mdi;
use super::merge::{Criterion, Graph, PrefixTree, first_fit};
use super::search::{Improver, Problem, Theory};
use super::smoothing::{self, Events};
use super::{Method, Options, SmoothingKind, recount};
use crate::eval::Fold;
use crate::model::{Candidate, Markov, Pdfa, Smoothing, Table, Training};
use crate::{Control, Sample};

/// The most states that tuning looks for under `pdfa`, and under a criterion that the user names.
const READABLE: usize = 500;
const LARGEST: usize = 10_000;
/// The work that the search by Bayesian evidence may do on the held-out folds together, and again
/// on the whole sample.
const EVIDENCE_WORK: u64 = 60_000_000;

/// The most events that `pdfa` finds its states from. The rest only add their counts.
const STRUCTURE: usize = 600_000;

fn with_counts(mut table: Table, tree: &PrefixTree) -> Pdfa {
    table.clear_weights();
    let ends = tree.weigh(&mut table);
    Pdfa::from_counts(table, ends)
}

/// The PDFA that a method makes of a tree, and whether the merging ran to its end. `None` if it
/// grew past `max_states`.
fn merge(
    method: Method,
    alpha: f64,
    tree: &PrefixTree,
    max_states: usize,
    control: &Control,
) -> Option<(Pdfa, bool)> {
    fn run(
        criterion: &impl Criterion,
        tree: &PrefixTree,
        max_states: usize,
        control: &Control,
    ) -> Option<(Pdfa, bool)> {
        let mut graph = Graph::new(tree, criterion);
        let finished = first_fit(tree, &mut graph, max_states, control);
        (graph.reds().len() <= max_states).then(|| (with_counts(graph.table().0, tree), finished))
    }
    match method {
        Method::Alergia => run(&Alergia::new(tree, alpha), tree, max_states, control),
        Method::Rlips => run(&Rlips::new(&Rlips::test(tree, alpha)), tree, max_states, control),
        Method::Mdi => run(&Mdi::new(tree, alpha), tree, max_states, control),
        _ => Some((with_counts(Graph::new(tree, &Labels(tree)).table().0, tree), true)),
    }
}

fn merge_all(method: Method, alpha: f64, sample: &Sample, control: &Control) -> (Pdfa, bool) {
    merge(method, alpha, &PrefixTree::new(sample), usize::MAX, control)
        .expect("nothing bounds its size")
}

/// ALERGIA's automaton at a usual α, for a learner that only needs a place to start.
pub(super) fn quick(sample: &Sample, control: &Control) -> Pdfa {
    merge_all(Method::Alergia, 0.05, sample, &control.quiet().capped(EVIDENCE_WORK)).0
}

/// The most probable PDFA that beam search and repair find within `work`, perhaps from a `start`.
fn by_evidence(
    sample: &Sample,
    start: Option<&Pdfa>,
    work: u64,
    control: &Control,
) -> Option<Pdfa> {
    let mut improver = Improver::new(Problem::new(Theory::Draws, sample), READABLE);
    start.inspect(|start| improver.adopt("start", start.table(), work, control));
    // A start was searched for at length on nearly the same strings, and needs only mending.
    let work = if start.is_some() { work / 4 } else { work };
    improver.run(work.min(5_000 * sample.size() as u64), 1, control);
    Some(recount::on(improver.best?.dfa.table(), sample))
}

/// A method's α on a scale that runs from 0, where it merges least, to [`LOOSEST`], and that means
/// the same for samples of any size.
fn alpha_at(method: Method, level: f64, sample: &Sample) -> f64 {
    match method {
        // From a quarter of a bit for each state, doubling at each level.
        Method::Mdi => (level - 2.0).exp2() / sample.strings() as f64,
        // From α = 1; Hoeffding's bound doubles about every fourth level.
        _ => (1.0 - (level / 2.0).exp2()).exp2(),
    }
}

const LOOSEST: u32 = 11;
/// The level for a sample with no string to spare.
const USUAL: f64 = 4.0;

struct Attempt {
    /// [`Method::Pdfa`] stands for Bayesian evidence, which has no level.
    method: Method,
    level: f64,
    /// One for each fold.
    automata: Vec<Pdfa>,
    /// Bits for each held-out event.
    bits: f64,
}

struct Tuner<'a> {
    sample: &'a Sample,
    folds: &'a [Fold],
    /// Each fold's tree and unigram. Backing off to so weak a model makes the automaton earn the
    /// score itself.
    parts: Vec<(PrefixTree, Markov)>,
    max_states: usize,
    best: Option<Attempt>,
    tried: &'a mut Vec<Candidate>,
}

impl<'a> Tuner<'a> {
    fn new(
        sample: &'a Sample,
        folds: &'a [Fold],
        max_states: usize,
        tried: &'a mut Vec<Candidate>,
    ) -> Self {
        let part = |fold: &Fold| (PrefixTree::new(&fold.train), Grams::new(&fold.train).chain(1));
        Self {
            sample,
            folds,
            parts: folds.par_iter().map(part).collect(),
            max_states,
            best: None,
            tried,
        }
    }

    fn attempt(&self, method: Method, level: f64, control: &Control) -> Option<Attempt> {
        let automata =
            self.folds.par_iter().zip(&self.parts).map(|(Fold { train, .. }, (tree, _))| {
                match method {
                    Method::Pdfa => by_evidence(
                        train,
                        None,
                        EVIDENCE_WORK / self.folds.len().min(4) as u64,
                        control,
                    ),
                    _ => merge(
                        method,
                        alpha_at(method, level, train),
                        tree,
                        self.max_states,
                        control,
                    )
                    .filter(|run| run.1)
                    .map(|run| run.0),
                }
            });
        let automata: Vec<_> = automata.collect::<Option<_>>()?;
        let mut events = Events::default();
        for ((fold, (_, unigram)), pdfa) in self.folds.iter().zip(&self.parts).zip(&automata) {
            events.add(pdfa, Some(unigram), &fold.held_out);
        }
        Some(Attempt { method, level, bits: events.fit_back_off().1, automata })
    }

    /// Records an attempt, and keeps it if it is the best.
    fn offer(&mut self, attempt: Attempt) {
        let name = match attempt.method {
            Method::Pdfa => "Bayesian evidence".into(),
            method => format!("{method}, α = {:.3e}", alpha_at(method, attempt.level, self.sample)),
        };
        // A level is picked from many by these very strings, so evidence wins a near tie.
        let bar =
            |best: &Attempt| best.bits - if best.method == Method::Pdfa { 0.002 } else { 0.0 };
        let chosen = self.best.as_ref().is_none_or(|best| attempt.bits < bar(best));
        record(self.tried, name, attempt.automata[0].table().states(), attempt.bits, chosen);
        if chosen {
            self.best = Some(attempt);
        }
    }

    /// Tries a method's levels. Small automata are quick to find, so it starts with those, and
    /// turns to refining once larger ones do clearly worse.
    fn tune(&mut self, method: Method, control: &Control) {
        // The least bits of this method, and their level.
        let mut least = (f64::INFINITY, USUAL);
        let rival = self.best.as_ref().map_or(f64::INFINITY, |best| best.bits);
        let mut try_pair = |levels: [f64; 2], least: &mut (f64, f64)| {
            control.report("choosing α", self.tried.len() % 16, 16);
            let attempt = |level: f64| {
                (level >= 0.0).then(|| self.attempt(method, level, &control.quiet())).flatten()
            };
            let attempts = rayon::join(|| attempt(levels[0]), || attempt(levels[1]));
            let last = attempts.1.as_ref().map(|attempt| attempt.bits);
            for attempt in [attempts.0, attempts.1].into_iter().flatten() {
                *least =
                    if attempt.bits < least.0 { (attempt.bits, attempt.level) } else { *least };
                self.offer(attempt);
            }
            last
        };
        for level in (1..=LOOSEST)
            .rev()
            .step_by(2)
            .map(f64::from)
            .filter(|&level| level < 8.0 || rival.is_infinite())
        {
            if try_pair([level, level - 1.0], &mut least).is_none_or(|last| last > least.0 + 0.03) {
                break;
            }
        }
        let promising = least.0 < rival;
        for step in [0.5, 0.25].into_iter().filter(|_| promising) {
            try_pair([least.1 + step, least.1 - step], &mut least);
        }
    }
}

/// The best that `method` does on the folds. Under `pdfa` every criterion competes.
fn tune(
    method: Method,
    sample: &Sample,
    folds: &[Fold],
    control: &Control,
    tried: &mut Vec<Candidate>,
) -> Option<Attempt> {
    let mut tuner =
        Tuner::new(sample, folds, if method == Method::Pdfa { READABLE } else { LARGEST }, tried);
    if method == Method::Pdfa {
        if let Some(attempt) = tuner.attempt(method, USUAL, &control.share(0.5).quiet()) {
            // Evidence finds about the right size, and far larger automata are slow to try.
            tuner.max_states = READABLE.min(3 * attempt.automata[0].table().states() + 20);
            tuner.offer(attempt);
        }
        tuner.tune(Method::Mdi, &control.share(0.6));
        tuner.tune(Method::Alergia, control);
    } else {
        tuner.tune(method, control);
    }
    tuner.best
}

pub(super) fn learn(
    method: Method,
    sample: &Sample,
    options: &Options,
    control: &Control,
    training: &mut Training,
) -> Pdfa {
    let kinds = match (options.smoothing, method) {
        (Some(SmoothingKind::None), _) => &[][..],
        (Some(_), _) => options.smoothing.as_slice(),
        (None, Method::Pdfa) => {
            &[SmoothingKind::BackOff, SmoothingKind::Additive, SmoothingKind::ErrorCorrecting]
        }
        (None, _) => &[SmoothingKind::BackOff],
    };
    let (all, chosen_for_user) = (sample, method == Method::Pdfa);
    let sample = &thin(all, if chosen_for_user { STRUCTURE } else { usize::MAX / 2 }, control);
    let tuned = method != Method::Ppta && options.alpha.is_none();
    let folds = if tuned || !kinds.is_empty() { tuning_folds(sample, control) } else { Vec::new() };
    let best = (tuned && !folds.is_empty())
        .then(|| tune(method, sample, &folds, &control.share(0.6), &mut training.candidates))
        .flatten();
    let untuned = if method == Method::Pdfa { Method::Mdi } else { method };
    let (method, level) = best.as_ref().map_or((untuned, USUAL), |best| (best.method, best.level));
    let alpha = options.alpha.unwrap_or_else(|| alpha_at(method, level, sample));
    training.alpha = (!matches!(method, Method::Ppta | Method::Pdfa)).then_some(alpha);

    let smoothing = || match &best {
        _ if kinds.is_empty() => Smoothing::None,
        Some(best) => smoothing::fit(kinds, all, &folds, &best.automata),
        None => {
            let automata: Vec<_> = folds
                .iter()
                .map(|fold| merge_all(method, alpha, &fold.train, &control.quiet()).0)
                .collect();
            smoothing::fit(kinds, all, &folds, &automata)
        }
    };
    let whole = || match best
        .as_ref()
        .filter(|best| best.method == Method::Pdfa)
        .map(|best| &best.automata[0])
    {
        Some(start) => (
            by_evidence(sample, Some(start), EVIDENCE_WORK, control)
                .unwrap_or_else(|| start.clone()),
            !control.should_stop(),
        ),
        None => merge_all(method, alpha, sample, control),
    };
    let (smoothing, (pdfa, finished)) = rayon::join(smoothing, whole);
    training.stopped_early = !finished;
    let pdfa = if sample.strings() < all.strings() { recount::on(pdfa.table(), all) } else { pdfa };
    let pdfa = pdfa.with_smoothing(smoothing);
    training.calibration =
        calibrate(all, chosen_for_user, control, |fold| recount::without(&pdfa, fold));
    pdfa
}
