//! Learning a classifier: cross-validation chooses among families of models, and joins those whose
//! mistakes differ.

use rayon::prelude::*;

use super::grams::Grams;
use super::held_out::minimise;
use super::hidden::{self, Shape, Topology};
use super::pdfa;
use crate::eval::{Fold, folds};
use crate::model::{
    Automaton, BackOff, Candidate, Classifier, Edits, Family, Smoothing, Training, normalise,
};
use crate::{Class, Control, Error, Result, Sample};

const FOLDS: u32 = 5;
/// Enough held-out strings to tell families apart.
const ENOUGH_STRINGS: u64 = 2_500;
/// The most held-out events, times the classes that must each read them.
const READINGS: usize = 5_000_000;
/// The operations that trying one family may take without a time limit.
const WORK: usize = 600_000_000;
const MAX_FAMILIES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Markov(usize),
    Pdfa,
    ErrorCorrecting,
    /// With this many states for each event of the class's mean string.
    LeftToRight {
        per_symbol: bool,
        scale: f64,
    },
    Ergodic(usize),
}

/// In order of cost, or of promise where that is alike.
const KINDS: [Kind; 16] = [
    Kind::Markov(1),
    Kind::Markov(2),
    Kind::Markov(3),
    Kind::Markov(4),
    Kind::Markov(6),
    Kind::Pdfa,
    Kind::LeftToRight { per_symbol: false, scale: 1.0 },
    Kind::LeftToRight { per_symbol: true, scale: 1.0 },
    Kind::Ergodic(4),
    Kind::ErrorCorrecting,
    Kind::LeftToRight { per_symbol: false, scale: 1.4 },
    Kind::LeftToRight { per_symbol: true, scale: 1.4 },
    Kind::LeftToRight { per_symbol: false, scale: 0.6 },
    Kind::LeftToRight { per_symbol: false, scale: 1.7 },
    Kind::LeftToRight { per_symbol: true, scale: 1.2 },
    Kind::Ergodic(16),
];

impl Kind {
    fn name(self) -> String {
        match self {
            Self::Markov(k) => format!("markov, k = {k}"),
            Self::Pdfa => "pdfa".into(),
            Self::ErrorCorrecting => "error-correcting pdfa".into(),
            Self::LeftToRight { per_symbol, scale } => format!(
                "left-to-right {}, {scale} × the length",
                if per_symbol { "pnfa" } else { "hmm" }
            ),
            Self::Ergodic(states) => format!("ergodic hmm, {states} states"),
        }
    }

    fn shape(self, class: &Sample) -> Option<Shape> {
        let (symbols, length) =
            (class.alphabet().len(), class.events() as f64 / class.strings().max(1) as f64);
        match self {
            Self::LeftToRight { per_symbol, scale } => Some(Shape {
                states: (scale * length) as usize + 1,
                symbols,
                per_symbol,
                topology: Topology::LeftToRight,
            }),
            Self::Ergodic(states) => {
                Some(Shape { states, symbols, per_symbol: false, topology: Topology::Ergodic })
            }
            _ => None,
        }
    }

    /// Roughly the operations in learning one class, and in reading an event with the result.
    fn cost(self, class: &Sample) -> (usize, usize) {
        match self.shape(class) {
            Some(shape) if !shape.fits_in_memory(class) => (usize::MAX, 0),
            Some(shape) => (
                shape.parameters() * 60 + class.size() * shape.stride() * (2 + shape.states / 32),
                2 * shape.states,
            ),
            None if self == Self::ErrorCorrecting => {
                (100 * class.size(), 2 * class.size().isqrt() + class.alphabet().len())
            }
            None => (100 * class.size(), 5),
        }
    }

    fn fit(self, class: &Sample, control: &Control) -> Result<Automaton> {
        if let Some(shape) = self.shape(class) {
            return hidden::brief(shape, class, control);
        }
        let chain = |k| Box::new(Grams::new(class).chain(k));
        let smoothing = match self {
            Self::Markov(k) => return Ok(Automaton::Markov(chain(k))),
            Self::Pdfa => Smoothing::BackOff {
                weights: BackOff { discount: 0.7, strength: 2.0, share: 0.05 },
                chain: chain(2),
            },
            _ => Smoothing::ErrorCorrecting(Edits {
                insertion: 0.04,
                deletion: 0.04,
                substitution: 0.04,
            }),
        };
        Ok(Automaton::Pdfa(pdfa::quick(class, control).with_smoothing(smoothing).into()))
    }
}

/// The strings of each class. One that has none borrows a string, as its prior of zero rules it out.
fn by_class(sample: &Sample) -> (Vec<Sample>, Vec<f64>) {
    let (classes, mut first) = (sample.by_class(), true);
    let spare = sample.recount(|_| std::mem::take(&mut first).into());
    let priors = classes.iter().map(|class| class.strings() as f64).collect();
    (
        classes
            .into_iter()
            .map(|class| if class.strings() > 0 { class } else { spare.clone() })
            .collect(),
        priors,
    )
}

/// The held-out strings of all folds, and what each family thinks of them.
struct Trial {
    folds: Vec<(Vec<Sample>, Sample)>,
    /// Each string's class and count.
    truths: Vec<(Class, f64)>,
    log_priors: Vec<f64>,
    /// For each family tried, the log-likelihood of each string in each class.
    tried: Vec<(Kind, usize, Vec<f64>)>,
}

impl Trial {
    fn new(sample: &Sample, priors: &[f64], control: &Control) -> Self {
        let wanted = (u64::from(FOLDS) * ENOUGH_STRINGS)
            .div_ceil(sample.strings())
            .min(FOLDS.into()) as usize;
        let stride =
            (sample.size() / FOLDS as usize * wanted * priors.len()).div_ceil(READINGS).max(1);
        let part = |Fold { train, held_out }| {
            let ((classes, seen), mut places) = (by_class(&train), (0..stride).cycle());
            let known =
                |label: Option<Class>| label.is_some_and(|class| seen[class as usize] > 0.0);
            (
                classes,
                held_out.recount(|e| {
                    if places.next() == Some(0) && known(e.label) { e.count } else { 0 }
                }),
            )
        };
        let folds: Vec<_> =
            folds(sample, FOLDS, &mut control.rng(0)).take(wanted).map(part).collect();
        let truths = folds
            .iter()
            .flat_map(|fold| fold.1.examples())
            .map(|e| (e.label.unwrap_or(0), e.count.into()))
            .collect();
        Self {
            folds,
            truths,
            log_priors: priors.iter().map(|prior| prior.log2()).collect(),
            tried: Vec::new(),
        }
    }

    fn cost(&self, kind: Kind) -> usize {
        let each = self.folds.iter().flat_map(|(classes, held_out)| {
            classes.iter().map(|class| kind.cost(class)).map(move |cost| (cost, held_out))
        });
        let sizes = self.folds.first().map_or(0, |fold| fold.1.size());
        each.fold(0, |sum, ((learning, reading), _)| {
            sum.saturating_add(learning).saturating_add(reading * sizes)
        })
    }

    fn attempt(&mut self, kind: Kind, control: &Control) -> Option<()> {
        let (mut scores, mut states) = (Vec::new(), 0);
        for (classes, held_out) in &self.folds {
            let column = |class: &Sample| {
                let model = (!control.should_stop()).then(|| kind.fit(class, control).ok())??;
                let mut cursor = model.distribution()?.cursor();
                let column = held_out.examples().map(|e| {
                    (!control.should_stop()).then(|| cursor.log2_prob(e.string).max(-1e9))
                });
                Some((model.states(), column.collect::<Option<Vec<_>>>()?))
            };
            let columns: Vec<_> = classes.par_iter().map(column).collect::<Option<_>>()?;
            states = columns.iter().map(|column| column.0).sum();
            scores.extend(
                (0..held_out.examples().len())
                    .flat_map(|at| columns.iter().map(move |column| column.1[at])),
            );
        }
        self.tried.push((kind, states, scores));
        Some(())
    }

    /// The mean bits of surprise at the true class, and the accuracy, of weighted families.
    fn measure(&self, team: &[(usize, f64)]) -> (f64, f64) {
        let (mut bits, mut right, mut all, mut scores) = (0.0, 0.0, 0.0, self.log_priors.clone());
        for (at, &(class, count)) in self.truths.iter().enumerate() {
            scores.copy_from_slice(&self.log_priors);
            for &(family, weight) in team {
                let own = &self.tried[family].2[at * scores.len()..];
                scores.iter_mut().zip(own).for_each(|(score, own)| *score += weight * own);
            }
            normalise(&mut scores);
            // The floor keeps one wrong label from deciding the matter.
            bits -= count * (scores[class as usize] + 1e-4).log2().min(0.0);
            right += count * f64::from(scores.iter().all(|&p| p <= scores[class as usize]));
            all += count;
        }
        (bits / all, right / all)
    }

    /// `team` with one more family, and its bits.
    fn join(&self, team: &[(usize, f64)], family: usize) -> (Vec<(usize, f64)>, f64) {
        // Weights stay below 1: no model is surer than its own likelihoods say.
        let weighted = |[new, old]: [f64; 2]| -> Vec<_> {
            let scaled = team
                .iter()
                .map(|&(family, weight)| (family, (weight * (old / 4.0).exp2()).min(1.0)));
            scaled.chain([(family, (new / 2.0 - 2.0).exp2().min(1.0))]).collect()
        };
        let (point, bits) = minimise([0.0; 2], 12.0, |point| self.measure(&weighted(point)).0);
        (weighted(point), bits)
    }

    /// Left-to-right families are many and slow, so the others are tried only if the first does well.
    fn is_promising(&self, kind: Kind) -> bool {
        let aligns = |kind| matches!(kind, Kind::LeftToRight { .. });
        let Some(first) =
            self.tried.iter().position(|tried| aligns(tried.0)).filter(|_| aligns(kind))
        else {
            return true;
        };
        let bits = |family| self.join(&[], family).1;
        bits(first)
            < (0..first)
                .map(|simpler| 2.0 * bits(simpler) + 0.05)
                .fold(0.98 * self.measure(&[]).0, f64::min)
    }

    /// Adds the most helpful family for as long as it clearly helps.
    fn select(&self) -> Vec<(usize, f64)> {
        let (mut team, mut bits) = (Vec::<(usize, f64)>::new(), f64::INFINITY);
        while team.len() < MAX_FAMILIES {
            let free = (0..self.tried.len())
                .into_par_iter()
                .filter(|at| team.iter().all(|member| member.0 != *at));
            let joined: Vec<_> = free.map(|family| self.join(&team, family)).collect();
            match joined.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
                Some(best) if best.1 < 0.97 * bits - 0.003 => (team, bits) = best,
                _ => break,
            }
        }
        team
    }
}

pub(super) fn learn(
    sample: &Sample,
    control: &Control,
    training: &mut Training,
) -> Result<Automaton> {
    let (classes, priors) = by_class(sample);
    if priors.iter().filter(|&&strings| strings > 0.0).count() < 2 {
        return Err(Error::Data("a classifier needs strings of at least two classes; name the column of labels with --label-column".into()));
    }
    let (mut trial, trying) = (Trial::new(sample, &priors, control), control.share(0.7).quiet());
    let work = if control.time_left().is_some() { 10 * WORK } else { WORK };
    for (done, kind) in KINDS.into_iter().enumerate() {
        control.report("choosing a family", done, KINDS.len());
        let perfect = trial
            .tried
            .len()
            .checked_sub(1)
            .is_some_and(|last| trial.measure(&[(last, 1.0)]).0 < 0.003);
        if perfect || trial.truths.is_empty() {
            break;
        }
        if matches!(kind, Kind::Markov(..=3))
            || (trial.cost(kind) <= work && trial.is_promising(kind))
        {
            training.stopped_early |= trial.attempt(kind, &trying).is_none();
        }
    }
    let team = trial.select();
    let candidate = |name, states, team: &[_], chosen| Candidate {
        name,
        states,
        measure: "cross-validated accuracy".into(),
        score: trial.measure(team).1,
        chosen,
    };
    for (at, (kind, states, _)) in trial.tried.iter().enumerate() {
        training.candidates.push(candidate(
            kind.name(),
            *states,
            &[(at, 1.0)],
            team.iter().any(|member| member.0 == at),
        ));
    }
    if team.len() > 1 {
        let states = team.iter().map(|member| trial.tried[member.0].1).sum();
        training.candidates.push(candidate("those chosen, together".into(), states, &team, true));
    }
    let mut chosen: Vec<_> = team.iter().map(|&(at, weight)| (trial.tried[at].0, weight)).collect();
    chosen.extend(chosen.is_empty().then_some((Kind::Markov(2), 1.0)));
    let family = |(kind, weight): (Kind, f64)| {
        let models = classes.par_iter().map(|class| kind.fit(class, &control.quiet()));
        Ok(Family { weight, models: models.collect::<Result<_>>()? })
    };
    Ok(Automaton::Classifier(Classifier::new(
        priors,
        chosen.into_iter().map(family).collect::<Result<_>>()?,
    )?))
}
