//! The best predictor that the effort allows: a Markov chain, a PDFA and many HMMs and PNFAs,
//! interpolated with weights that are fitted on held-out strings.
//!
//! It trains in rounds. After each, `weights` shows which models help, and `recipes` proposes more
//! like those. The constants are rules of thumb that trade time for fit.

mod recipes;
mod weights;

use std::cmp::Reverse;

use rand::RngExt;
use rayon::prelude::*;

use self::weights::{event_counts, event_probabilities, fit_weights};
use crate::learn::hidden::{HiddenKind, Recipe};
use crate::learn::ngram::choose_k;
use crate::learn::select::held_out::thin;
use crate::learn::select::{Fold, Selection, folds};
use crate::learn::smoothing::kneser_ney::Grams;
use crate::learn::{Learner, LearnsFrom, PdfaLearner};
use crate::model::{Automaton, Calibration, Candidate, Measure, Mixture, Pdfa};
use crate::{Control, Result, Rng, Sample};

/// The share of a time limit that goes to training. The rest is for the weights and calibration.
const TRAINING_SHARE: f64 = 0.96;
/// The share of what is left that goes to choosing k, and then to the PDFA.
const SIMPLE_MODEL_SHARE: f64 = 0.1;

/// A sample with fewer strings holds out a quarter of them. Any other holds out a tenth, or about so
/// many events if that is less.
const SMALL_SAMPLE: u64 = 500;
const HELD_OUT_EVENTS: u64 = 50_000;

/// The models that are trained side by side in one round.
const ROUND_SIZE: usize = 4;
/// The rounds without a time limit. With one, there is a round for every so many events, as a small
/// sample is soon exhausted, and at most the third number.
const ROUNDS: usize = 4;
const EVENTS_PER_TIMED_ROUND: usize = 500;
const MAX_ROUNDS: usize = 30;
/// The chance that a PNFA starts from the PDFA, and not at random.
const MERGED_START_CHANCE: f64 = 0.6;

/// The iterations of EM on the weights after each round, and at the end.
const ROUND_ITERATIONS: usize = 300;
const FINAL_ITERATIONS: usize = 500;
/// A part is dropped if it has less than this share of an even weight.
const LEAST_WEIGHT_SHARE: f64 = 0.02;
/// Calibration uses only the heaviest few parts, on at most so many events, as it would take long
/// for all parts to read all strings.
const CALIBRATION_PARTS: usize = 4;
const CALIBRATION_EVENTS: usize = 30_000;

/// Many probabilistic models, interpolated. It predicts best, but takes longest, and is not one
/// automaton that could be drawn.
#[derive(Clone, Copy, Debug, Default)]
pub struct MixtureLearner;

/// One of the models.
struct Part {
    name: String,
    /// How it was trained, if its states are hidden.
    recipe: Option<Recipe>,
    /// It as learned from the whole sample.
    whole: Automaton,
    /// It as learned without the held-out strings.
    blind: Automaton,
    /// The probability that `blind` gives each held-out event.
    probabilities: Vec<f32>,
}

impl Learner for MixtureLearner {
    type Automaton = Mixture;
    type Record = Selection;

    const NAME: &str = "mixture";
    const LEARNS_FROM: LearnsFrom = LearnsFrom::PositiveStrings;
    const IS_ANYTIME: bool = true;

    fn train(&self, sample: &Sample, control: &Control) -> Result<(Mixture, Selection)> {
        let quiet = &control.share(TRAINING_SHARE).quiet();
        let rng = &mut control.rng(0);
        let k = choose_k(None, sample, &quiet.share(SIMPLE_MODEL_SHARE)).k;
        let chain_of = |sample: &Sample| Automaton::from(Grams::new(sample).chain(k));
        let Some(fold) = hold_out(sample, rng) else {
            return Ok((Mixture::new(vec![(1.0, chain_of(sample))])?, Selection::default()));
        };

        let merging = quiet.share(SIMPLE_MODEL_SHARE);
        let pdfa_of = |sample| PdfaLearner::default().train_uncalibrated(sample, false, &merging).0;
        let (blind_pdfa, pdfa) = rayon::join(|| pdfa_of(&fold.train), || pdfa_of(sample));
        let trainer = PartTrainer { sample, fold: &fold, start: &blind_pdfa, control: quiet };
        let mut parts = vec![
            trainer.part(format!("markov, k = {k}"), None, chain_of(&fold.train), chain_of(sample)),
            trainer.part("pdfa".into(), None, blind_pdfa.clone().into(), pdfa.into()),
        ];

        let counts = event_counts(&fold.held_out);
        let rounds = round_count(sample, control);
        let mut next_recipes = recipes::first(sample, ROUND_SIZE);
        for round in (0..rounds).take_while(|_| !quiet.should_stop()) {
            control.report("training", round, rounds);
            parts.extend(trainer.train_round(round, next_recipes));
            let weights = weigh(&parts, &counts, ROUND_ITERATIONS);
            let with_recipe = |(part, weight): (&Part, f64)| Some((part.recipe?, weight));
            let earned: Vec<_> = parts.iter().zip(weights).filter_map(with_recipe).collect();
            next_recipes =
                (0..ROUND_SIZE).filter_map(|_| recipes::vary(&earned, sample, rng)).collect();
        }

        let weights = weigh(&parts, &counts, FINAL_ITERATIONS);
        let stand_in = heaviest_blind(&parts, &weights)?.into();
        let held_out = thin(&fold.held_out, CALIBRATION_EVENTS, control);
        let calibration = Calibration::of(sample, [(&stand_in, &held_out)]);
        let (mixture, candidates) = keep_helpful(parts, &weights)?;
        Ok((mixture, Selection { candidates, calibration, stopped_early: false }))
    }
}

fn hold_out(sample: &Sample, rng: &mut Rng) -> Option<Fold> {
    let parts = if sample.strings() < SMALL_SAMPLE {
        4
    } else {
        (sample.events() / HELD_OUT_EVENTS).max(10)
    };
    folds(sample, parts as u32, rng).next()
}

fn round_count(sample: &Sample, control: &Control) -> usize {
    if control.time_left().is_none() {
        return ROUNDS;
    }
    (sample.size() / EVENTS_PER_TIMED_ROUND).clamp(ROUNDS, MAX_ROUNDS)
}

fn weigh(parts: &[Part], counts: &[f32], iterations: usize) -> Vec<f64> {
    let probabilities: Vec<&[f32]> = parts.iter().map(|part| &part.probabilities[..]).collect();
    fit_weights(&probabilities, counts, iterations)
}

/// The mixture of the heaviest few parts, as they are without the held-out strings.
fn heaviest_blind(parts: &[Part], weights: &[f64]) -> Result<Mixture> {
    let mut weighted: Vec<(f64, &Part)> = weights.iter().copied().zip(parts).collect();
    weighted.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    weighted.truncate(CALIBRATION_PARTS);
    Mixture::new(weighted.into_iter().map(|(weight, part)| (weight, part.blind.clone())).collect())
}

/// The mixture of the parts that have earned some weight, and a list of all.
fn keep_helpful(parts: Vec<Part>, weights: &[f64]) -> Result<(Mixture, Vec<Candidate>)> {
    let least_weight = LEAST_WEIGHT_SHARE / parts.len() as f64;
    let mut kept = Vec::new();
    let mut candidates = Vec::new();
    for (Part { name, whole, .. }, &weight) in parts.into_iter().zip(weights) {
        let chosen = weight > least_weight;
        let states = whole.states();
        candidates.push(Candidate {
            name,
            states,
            measure: Measure::Weight,
            score: weight,
            chosen,
        });
        if chosen {
            kept.push((weight, whole));
        }
    }
    Ok((Mixture::new(kept)?, candidates))
}

/// What the training of every part needs.
struct PartTrainer<'a> {
    sample: &'a Sample,
    fold: &'a Fold,
    /// The PDFA of the fold's training strings, from which a PNFA may start.
    start: &'a Pdfa,
    control: &'a Control,
}

impl PartTrainer<'_> {
    fn part(
        &self,
        name: String,
        recipe: Option<Recipe>,
        blind: Automaton,
        whole: Automaton,
    ) -> Part {
        let distribution = blind.distribution().expect("every part is probabilistic");
        let probabilities = event_probabilities(distribution, &self.fold.held_out);
        Part { name, recipe, whole, blind, probabilities }
    }

    fn train_round(&self, round: usize, mut recipes: Vec<Recipe>) -> Vec<Part> {
        // The largest come first, so that the threads finish together.
        recipes.sort_by_key(|recipe| Reverse(recipe.shape.states));
        let train = |(at, &recipe)| {
            let stream: usize = 1 + round * ROUND_SIZE + at;
            self.train(recipe, &mut self.control.rng(stream as u64))
        };
        recipes.par_iter().with_max_len(1).enumerate().filter_map(train).collect()
    }

    /// `None` if time ran out before it was trained on the fold.
    fn train(&self, recipe: Recipe, rng: &mut Rng) -> Option<Part> {
        let control = self.control;
        let starts_merged =
            recipe.shape.kind == HiddenKind::Pnfa && rng.random_bool(MERGED_START_CHANCE);
        let mut name = recipe.name();
        if starts_merged {
            name += ", merged start";
        }
        let start = starts_merged.then_some(self.start);
        let mut trained = recipe.train(&self.fold.train, start, rng, control);
        let blind = trained.automaton().ok().filter(|_| !control.should_stop())?;
        trained.extend(self.sample, rng, control);
        let extended = trained.automaton().ok().filter(|_| !control.should_stop());
        let whole = extended.unwrap_or_else(|| blind.clone());
        Some(self.part(name, Some(recipe), blind, whole))
    }
}
