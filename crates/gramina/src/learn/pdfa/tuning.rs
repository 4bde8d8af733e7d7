//! Chooses a merging test and its α by how well the automata predict held-out strings.
//!
//! Each test maps its α to a common scale of *levels*, from 0, where it merges least, to
//! [`LOOSEST`]. A level means about the same for samples of any size. The constants are rules of
//! thumb.

use rayon::prelude::*;

use super::Plan;
use super::merging::{Merging, Test, by_evidence};
use crate::learn::merge::PrefixTree;
use crate::learn::select::Fold;
use crate::learn::select::held_out::{HeldOutScore, WORTHWHILE_BITS};
use crate::learn::smoothing::HeldOutEvents;
use crate::learn::smoothing::kneser_ney::Grams;
use crate::model::{Candidate, Markov, Pdfa};
use crate::{Control, Sample};

/// The share of a time limit that goes to tuning. The rest is for the whole sample.
pub(super) const TUNING_SHARE: f64 = 0.6;

/// Levels are tried in pairs from here down, so it must be odd for the last pair to reach 0.
const LOOSEST: u32 = 11;
/// Where a test starts if another has been tried before it. Looser levels seldom beat that one.
const LOOSEST_WITH_RIVAL: u32 = 7;
/// The level for a sample with no string to spare.
const USUAL_LEVEL: f64 = 4.0;
/// A level that costs this many more bits an event than the best is past the optimum.
const CLEARLY_WORSE_BITS: f64 = 0.03;
/// The steps, in turn, by which the best whole level is refined.
const REFINEMENTS: [f64; 2] = [0.5, 0.25];
/// About how many levels a test tries. Only the progress bar uses it.
const TYPICAL_ATTEMPTS: usize = 16;

/// The automata that one way of merging makes of the folds.
struct Attempt {
    /// The test and its level, or `None` for Bayesian evidence, which has nothing to tune.
    test: Option<(&'static Test, f64)>,
    automata: Vec<Pdfa>,
    /// The bits for each held-out event.
    bits: f64,
}

impl Attempt {
    fn states(&self) -> usize {
        self.automata[0].table().state_count()
    }
}

/// A fold, with what every attempt on it needs.
struct PreparedFold<'a> {
    fold: &'a Fold,
    tree: PrefixTree,
    /// To back off to so weak a model makes the automaton earn the score itself.
    unigram: Markov,
}

/// The level of one test that has done best so far.
struct BestLevel {
    level: f64,
    bits: f64,
}

/// Tries ways of merging on the folds of a sample, and keeps the best.
pub(super) struct Tuner<'a> {
    sample: &'a Sample,
    folds: Vec<PreparedFold<'a>>,
    /// A test is given up once its automaton grows past this.
    pub max_states: usize,
    best: Option<Attempt>,
    tried: Vec<Candidate>,
}

impl<'a> Tuner<'a> {
    pub fn new(sample: &'a Sample, folds: &'a [Fold], max_states: usize) -> Self {
        let prepare = |fold: &'a Fold| PreparedFold {
            fold,
            tree: PrefixTree::new(&fold.train),
            unigram: Grams::new(&fold.train).chain(1),
        };
        let folds = folds.par_iter().map(prepare).collect();
        Self { sample, folds, max_states, best: None, tried: Vec::new() }
    }

    /// Tries the search by Bayesian evidence, and returns how many states it found.
    pub fn try_evidence(&mut self, control: &Control) -> Option<usize> {
        let control = &control.quiet();
        let attempt = self.attempt(None, |part| by_evidence(&part.fold.train, None, control))?;
        let states = attempt.states();
        self.offer(attempt);
        Some(states)
    }

    /// Tries the levels of a test. Small automata are quick to find, so it starts with those, and
    /// turns to refining once larger ones do clearly worse.
    pub fn try_levels(&mut self, test: &'static Test, control: &Control) {
        let rival_bits = self.best.as_ref().map_or(f64::INFINITY, |best| best.bits);
        let loosest = if rival_bits.is_finite() { LOOSEST_WITH_RIVAL } else { LOOSEST };
        let mut best = BestLevel { level: USUAL_LEVEL, bits: f64::INFINITY };
        for level in (1..=loosest).rev().step_by(2).map(f64::from) {
            let stricter_bits = self.try_pair(test, [level, level - 1.0], &mut best, control);
            if stricter_bits.is_none_or(|bits| bits > best.bits + CLEARLY_WORSE_BITS) {
                break;
            }
        }
        if best.bits < rival_bits {
            for step in REFINEMENTS {
                self.try_pair(test, [best.level + step, best.level - step], &mut best, control);
            }
        }
    }

    /// The best way of merging. If none could be tried, it is `fallback` at the usual level.
    pub fn into_plan(self, fallback: &'static Test) -> Plan {
        let at_level =
            |test: &'static Test, level| Merging::Test(test, (test.alpha_at)(level, self.sample));
        let Some(Attempt { test, automata, .. }) = self.best else {
            return Plan::untuned(at_level(fallback, USUAL_LEVEL));
        };
        let merging = match test {
            Some((test, level)) => at_level(test, level),
            None => Merging::Evidence(automata[0].clone().into()),
        };
        Plan { merging, fold_automata: Some(automata), candidates: self.tried, rival_k: None }
    }

    /// Tries two levels side by side, and returns the bits of the second, if it could be tried.
    fn try_pair(
        &mut self,
        test: &'static Test,
        levels: [f64; 2],
        best: &mut BestLevel,
        control: &Control,
    ) -> Option<f64> {
        control.report("choosing α", self.tried.len() % TYPICAL_ATTEMPTS, TYPICAL_ATTEMPTS);
        let attempt = |level| self.attempt_level(test, level, &control.quiet());
        let (first, second) = rayon::join(|| attempt(levels[0]), || attempt(levels[1]));
        let second_bits = second.as_ref().map(|attempt| attempt.bits);
        for (attempt, level) in [first, second].into_iter().zip(levels) {
            let Some(attempt) = attempt else { continue };
            if attempt.bits < best.bits {
                *best = BestLevel { level, bits: attempt.bits };
            }
            self.offer(attempt);
        }
        second_bits
    }

    fn attempt_level(&self, test: &'static Test, level: f64, control: &Control) -> Option<Attempt> {
        if level < 0.0 {
            return None;
        }
        self.attempt(Some((test, level)), |part| {
            let alpha = (test.alpha_at)(level, &part.fold.train);
            let merged = (test.merge)(&part.tree, alpha, self.max_states, control)?;
            merged.finished.then_some(merged.pdfa)
        })
    }

    /// Scores what `learn` makes of each fold. `None` if there are no folds, or it fails on one.
    fn attempt(
        &self,
        test: Option<(&'static Test, f64)>,
        learn: impl Fn(&PreparedFold<'_>) -> Option<Pdfa> + Sync,
    ) -> Option<Attempt> {
        if self.folds.is_empty() {
            return None;
        }
        let automata: Vec<Pdfa> = self.folds.par_iter().map(&learn).collect::<Option<_>>()?;
        let mut events = HeldOutEvents::default();
        for (part, pdfa) in self.folds.iter().zip(&automata) {
            events.add(pdfa, Some(&part.unigram), &part.fold.held_out);
        }
        let (_, bits) = events.fit_back_off();
        Some(Attempt { test, automata, bits })
    }

    /// Records an attempt, and keeps it if it is the best.
    fn offer(&mut self, attempt: Attempt) {
        let states = attempt.states();
        let chosen = self.best.as_ref().is_none_or(|best| {
            // A level is picked from many by these very strings, so evidence wins a near tie. The
            // larger its rival, the more that one's score is a matter of luck.
            let growth = (states as f64 / best.states() as f64).max(1.0);
            let margin = if best.test.is_none() { WORTHWHILE_BITS * growth.powi(2) } else { 0.0 };
            attempt.bits < best.bits - margin
        });
        let name = match attempt.test {
            Some((test, level)) => {
                format!("{}, α = {:.3e}", test.name, (test.alpha_at)(level, self.sample))
            }
            None => "Bayesian evidence".into(),
        };
        HeldOutScore { name, states, bits: attempt.bits }.record(&mut self.tried, chosen);
        if chosen {
            self.best = Some(attempt);
        }
    }
}
