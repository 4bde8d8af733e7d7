//! Learns a translator, and chooses its symbols, its chunks, its order and its weights on held-out pairs.

use rayon::prelude::*;

use super::expert::Graphones;
use super::held_out::{Errors, Fold, folds, tests};
use super::{TransducerRecord, outputs_of, reorder, slots, units, weights};
use crate::learn::learner::{check_rule, setters};
use crate::learn::ngram::check_k;
use crate::learn::smoothing::kneser_ney::Grams;
use crate::learn::{Learner, LearnsFrom};
use crate::model::translator::{BEAM, Parts, Scores, posteriors};
use crate::model::{Candidate, Measure, Sides, Structure, Translator};
use crate::{Alphabet, Control, Error, Result, Sample, Setting, Split, Unit};

/// The most symbols on one side of a pair, and in a chunk that is asked for. Aligning takes memory as the product
/// of the two sides, and time as the square of the chunk.
const MAX_LENGTH: usize = 500;
const MAX_CHUNK: usize = 20;
/// Symbols and chunks are chosen on about so many pairs. A round number.
const MAX_TRIAL_PAIRS: usize = 4_000;
/// The orders that are tried, the usual one first.
const LETTER_ORDERS: [usize; 3] = [5, 3, 7];
const WORD_ORDERS: [usize; 3] = [3, 2, 5];
/// Another order must make the held-out outputs this many nats likelier.
const CLEAR_GAIN: f64 = 3.0;
/// That of the chain of the outputs alone.
const OUTPUT_ORDER: usize = 5;
/// The share of the time left that choosing may take, and then fitting the weights.
const TRIAL_SHARE: f64 = 0.3;
const FITTING_SHARE: f64 = 0.45;
/// What is assumed of how often a right output is proposed, if no pairs are held out.
const USUAL_COVERAGE: f64 = 0.97;

/// Learns a stochastic transducer from pairs, such as words and their pronunciations.
///
/// ```
/// use gramina::Sample;
/// use gramina::learn::{Learner, TranslatorLearner};
///
/// let lexicon = [("ship", "SH IH P"), ("shot", "SH AA T"), ("tip", "T IH P"), ("pot", "P AA T")];
/// let fit = TranslatorLearner::default().fit(&Sample::from_pairs(&lexicon)?)?;
/// assert_eq!(fit.translate("shop", 1)?[0].text, "SH AA P");
/// # Ok::<(), gramina::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct TranslatorLearner {
    pub(in crate::learn) k: Option<usize>,
    pub(in crate::learn) max_chunk: Option<usize>,
}

impl TranslatorLearner {
    setters! {
        /// The length of the longest n-grams of inputs with their chunks. By default it is chosen on held-out pairs.
        k: usize,
        /// The most outputs for one input, unless a pair needs more. By default it is chosen on held-out pairs.
        /// With this and `k`, no pairs are held out at all.
        max_chunk: usize,
    }
}

/// All that a translator is trained by.
#[derive(Clone, Copy)]
struct Plan {
    units: [Unit; 2],
    max_chunk: usize,
    k: usize,
    weights: Scores,
    coverage: f64,
}

impl Learner for TranslatorLearner {
    type Automaton = Translator;
    type Record = TransducerRecord;

    const NAME: &str = "translator";
    const LEARNS_FROM: LearnsFrom = LearnsFrom::Pairs;

    fn check(&self) -> Result<()> {
        check_k(self.k)?;
        let is_in_range = self.max_chunk.is_none_or(|length| (1..=MAX_CHUNK).contains(&length));
        check_rule(is_in_range, Setting::MaxChunk, &format!("must be from 1 to {MAX_CHUNK}"))
    }

    fn own_symbols(record: &TransducerRecord) -> Option<(&Alphabet, Split)> {
        Some(record.symbols())
    }

    fn train(&self, sample: &Sample, control: &Control) -> Result<(Translator, TransducerRecord)> {
        let mut splits = self.splits(sample)?;
        let holds_out = self.k.is_none() || self.max_chunk.is_none();
        let mut candidates = Vec::new();
        let (mut plan, sample) = if holds_out {
            self.choose(splits, &mut candidates, &control.share(TRIAL_SHARE).quiet())
        } else {
            splits.swap_remove(0)
        };
        let errors =
            holds_out.then(|| self.tune(&mut plan, &sample, &control.share(FITTING_SHARE).quiet()));
        let (translator, _) = train(plan, &sample, control);
        let record = TransducerRecord {
            k: Some(plan.k),
            accuracy: errors.filter(|errors| errors.inputs > 0).map(Errors::accuracy),
            candidates,
            stopped_early: control.should_stop(),
            ..TransducerRecord::new(&sample, plan.units)
        };
        Ok((translator, record))
    }
}

impl TranslatorLearner {
    /// The sample in each of the units that are worth trying, the likeliest first, each with its usual plan.
    fn splits(&self, sample: &Sample) -> Result<Vec<(Plan, Sample)>> {
        let mut splits = Vec::new();
        let mut fault = None;
        for units in units::candidates(sample, outputs_of(sample)) {
            let split = sample.in_units(units)?;
            if let Some(pair) =
                split.pairs().find(|pair| pair.input.len().max(pair.output.len()) > MAX_LENGTH)
            {
                let limit = format!(
                    "this pair has more than {MAX_LENGTH} symbols on one side; cut it into sentences or words"
                );
                fault = Some(Error::limit(limit).at(pair.place));
                continue;
            }
            let [inputs, outputs] = split
                .pairs()
                .fold([0, 0], |[a, b], pair| [a + pair.input.len(), b + pair.output.len()]);
            let max_chunk = self
                .max_chunk
                .unwrap_or(2 + (outputs as f64 / inputs.max(1) as f64).round().max(1.0) as usize);
            let k = self.k.unwrap_or(orders(units)[0]);
            splits.push((
                Plan {
                    units,
                    max_chunk,
                    k,
                    weights: weights::usual(units[0]),
                    coverage: USUAL_COVERAGE,
                },
                split,
            ));
        }
        fault.filter(|_| splits.is_empty()).map_or(Ok(splits), Err)
    }

    /// The best symbols, and then the best length of chunks for those. It notes the `candidates` that it tries.
    fn choose(
        &self,
        splits: Vec<(Plan, Sample)>,
        candidates: &mut Vec<Candidate>,
        control: &Control,
    ) -> (Plan, Sample) {
        let mut best: Option<(Plan, &Sample, Errors, usize)> = None;
        let mut consider = |best: &mut Option<_>, plan: Plan, sample| {
            let (errors, states) = trial(plan, sample, control);
            // A trial that the time limit has cut short says nothing.
            if control.should_stop() || errors.inputs == 0 {
                return;
            }
            if best.is_none_or(|(_, _, least, _)| errors.is_clearly_below(least)) {
                *best = Some((plan, sample, errors, candidates.len()));
            }
            let name = format!(
                "{} to {}, chunks of up to {}",
                plan.units[0], plan.units[1], plan.max_chunk
            );
            candidates.push(Candidate {
                name,
                states,
                measure: Measure::HeldOutAccuracy,
                score: errors.accuracy(),
                chosen: false,
            });
        };
        for (plan, sample) in &splits {
            consider(&mut best, *plan, sample);
        }
        let Some((usual, sample, ..)) = best else { return splits[0].clone() };
        let is_tagging = sample.pairs().all(|pair| pair.input.len() == pair.output.len());
        if self.max_chunk.is_none() && !is_tagging {
            for max_chunk in [usual.max_chunk - 1, usual.max_chunk + 3] {
                consider(&mut best, Plan { max_chunk, ..usual }, sample);
            }
        }
        let (plan, sample, _, place) = best.expect("it had a value before");
        candidates[place].chosen = true;
        (plan, sample.clone())
    }

    /// Sets the order and the weights of `plan`, and gives the errors with those.
    fn tune(&self, plan: &mut Plan, sample: &Sample, control: &Control) -> Errors {
        let orders = self.k.map_or(orders(plan.units).to_vec(), |k| vec![k]);
        let folds = folds(sample, usize::MAX, control);
        let mut by_order = vec![Vec::new(); orders.len()];
        for fold in folds.iter().take_while(|_| !control.should_stop()) {
            let (mut translator, graphones) = train(*plan, &fold.train, control);
            for (&k, outcomes) in orders.iter().zip(&mut by_order) {
                if k != translator.0.experts[0].chain.k() {
                    translator
                        .0
                        .experts
                        .par_iter_mut()
                        .zip(&graphones)
                        .for_each(|(expert, own)| expert.chain = own.chain(k));
                }
                outcomes.extend(outcomes_of(&translator, &fold.held_out));
            }
        }
        if control.should_stop() || folds.is_empty() {
            return Errors::default();
        }
        let fitted: Vec<_> =
            by_order.par_iter().map(|outcomes| fit(plan.weights, outcomes)).collect();
        let mut best = 0;
        for other in 1..orders.len() {
            // The likelihood is far steadier than the count of errors.
            if fitted[other].log_likelihood > fitted[best].log_likelihood + CLEAR_GAIN {
                best = other;
            }
        }
        let Fitted { weights, coverage, errors, .. } = fitted[best];
        *plan = Plan { k: orders[best], weights, coverage, ..*plan };
        errors
    }
}

fn orders([input, _]: [Unit; 2]) -> [usize; 3] {
    if input == Unit::Words { WORD_ORDERS } else { LETTER_ORDERS }
}

/// A translator, and what its chains are counted on.
fn train(plan: Plan, sample: &Sample, control: &Control) -> (Translator, [Graphones; 2]) {
    let outputs = outputs_of(sample);
    let features = slots::features(sample, plan.units[0], outputs.len());
    let reordering = reorder::learn(sample, plan.units, outputs.len());
    let half = |is_backward: bool, control: &Control| {
        let graphones = Graphones::new(
            sample,
            outputs,
            &features,
            plan.max_chunk,
            is_backward.then_some(&reordering),
            control,
        );
        (graphones.expert(&features, plan.k, 1 + u64::from(is_backward), control), graphones)
    };
    let output_chain = || {
        Grams::of_strings(outputs.len(), sample.pairs().map(|pair| (pair.output, 1)).collect())
            .chain(OUTPUT_ORDER)
    };
    let (forward, (backward, output_chain)) = rayon::join(
        || half(false, control),
        || rayon::join(|| half(true, &control.quiet()), output_chain),
    );
    let sides = Sides { units: plan.units, outputs: outputs.clone().into() };
    let Plan { weights, coverage, .. } = plan;
    let parts = Parts {
        sides,
        features,
        experts: [forward.0, backward.0],
        reordering,
        output_chain,
        weights,
        coverage,
    };
    (Translator(parts.into()), [forward.1, backward.1])
}

/// The errors of a plan on held-out pairs, and the states of its translator.
fn trial(plan: Plan, sample: &Sample, control: &Control) -> (Errors, usize) {
    let mut states = 0;
    let errors = |Fold { train: part, held_out }| {
        let (translator, _) = train(plan, &part, control);
        states = translator.size().states;
        Errors::of(&translator, &held_out)
    };
    (
        folds(sample, MAX_TRIAL_PAIRS, control)
            .into_iter()
            .filter(|_| !control.should_stop())
            .map(errors)
            .sum(),
        states,
    )
}

/// The scores and the errors of each candidate for one input.
type Outcome = Vec<(Scores, Errors)>;

fn outcomes_of(translator: &Translator, held_out: &Sample) -> Vec<Outcome> {
    let tests = tests(held_out);
    let outcomes = tests.par_iter().map(|test| {
        let candidates = translator.candidates(test.input, &test.names, BEAM);
        candidates
            .into_iter()
            .map(|(outputs, scores)| (scores, test.errors(Some(&outputs))))
            .collect()
    });
    outcomes.collect()
}

#[derive(Clone, Copy)]
struct Fitted {
    weights: Scores,
    coverage: f64,
    errors: Errors,
    log_likelihood: f64,
}

fn fit(usual: Scores, outcomes: &[Outcome]) -> Fitted {
    /// What a right output counts for at least, so that a few cannot decide.
    const LEAST_CHANCE: f64 = 0.01;
    let judged: Vec<weights::Candidates> = outcomes
        .iter()
        .map(|own| own.iter().map(|(scores, errors)| (*scores, errors.wrong == 0)).collect())
        .collect();
    let weights = weights::fit(usual, &judged);
    let covered = judged.iter().filter(|own| own.iter().any(|&(_, is_right)| is_right)).count();
    let mut errors = Vec::new();
    let mut log_likelihood = 0.0;
    for outcome in outcomes {
        let chances = posteriors(&weights, outcome.iter().map(|(scores, _)| scores));
        let ranked = || chances.iter().zip(outcome).map(|(&chance, (_, errors))| (chance, *errors));
        errors.extend(ranked().max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, errors)| errors));
        log_likelihood += libm::log(
            LEAST_CHANCE
                + ranked()
                    .filter(|(_, errors)| errors.wrong == 0)
                    .map(|(chance, _)| chance)
                    .sum::<f64>(),
        );
    }
    // Laplace's rule, with the usual coverage for its prior.
    let coverage = (covered as f64 + 2.0 * USUAL_COVERAGE) / (outcomes.len() as f64 + 2.0);
    Fitted { weights, coverage, errors: errors.into_iter().sum(), log_likelihood }
}
