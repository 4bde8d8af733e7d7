//! Stochastic transducers, which give each input its likeliest outputs.
//!
//! Two `expert`s propose outputs, one reading forward and one backward. Each has a `network` over the `features` of a place.
//! Their scores and that of a Markov chain of the outputs alone are weighed into one.

pub(crate) mod expert;
pub(crate) mod features;
pub(crate) mod network;
pub(crate) mod order;

use serde::{Deserialize, Serialize};

use self::expert::{Expert, Proposal};
use self::features::{Features, Token};
use self::order::Reordering;
use super::Sides;
use crate::display::count;
use crate::error::require;
use crate::model::{Distribution, Markov, Size, Structure, Transduce};
use crate::{Alphabet, Error, Result, Symbol, Unit};

/// How many hypotheses an expert keeps, unless more outputs are wanted. A round number.
pub(crate) const BEAM: usize = 10;
/// An expert's score of an output is at most this many nats below that of its best.
const MAX_DISLIKE: f32 = 16.0;
/// The same for an output that it has not proposed, if it is sure of its best, and if it is not at all.
const SURE_DISLIKE: f32 = 12.0;
const UNSURE_DISLIKE: f32 = 4.0;
/// The chance that it is right to pass a letter through. No pairs can show it.
const PASSING_CHANCE: f64 = 0.5;

/// The scores of an output: by each expert's network and chain, by the chain of the outputs, and its length.
pub(crate) type Scores = [f32; 6];

/// A stochastic transducer: for each input, a distribution over outputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Box<Parts>")]
pub struct Translator(pub(crate) Box<Parts>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Parts {
    pub sides: Sides,
    pub features: Features,
    /// The second reads and writes backward, once the input has had the `reordering`.
    pub experts: [Expert; 2],
    pub reordering: Reordering,
    pub output_chain: Markov,
    pub weights: Scores,
    /// How often a right output is among those that the experts propose.
    pub coverage: f64,
}

impl TryFrom<Box<Parts>> for Translator {
    type Error = Error;

    fn try_from(parts: Box<Parts>) -> Result<Self> {
        /// No fitted weight comes near this.
        const MAX_WEIGHT: f32 = 1e3;
        let outputs = parts.sides.outputs.len();
        require(
            parts.features.fits(outputs) && parts.output_chain.symbol_count() == outputs,
            "a translator's alphabets differ in size",
        )?;
        require(
            parts.experts.iter().all(|expert| expert.fits(&parts.features)),
            "a translator's chunks or network are not valid ones",
        )?;
        let reads_words = parts.sides.units[0] == Unit::Words;
        require(
            parts.features.vowels.is_none() == reads_words,
            "a translator's features are for other symbols",
        )?;
        let are_in_range = parts.weights.iter().all(|weight| weight.abs() < MAX_WEIGHT)
            && (0.0..=1.0).contains(&parts.coverage);
        require(are_in_range, "a translator's weight is out of range")?;
        Ok(Self(parts))
    }
}

impl Translator {
    /// The outputs that either expert proposes for `string`, whose symbols have these `names`.
    pub(crate) fn candidates(
        &self,
        string: &[Symbol],
        names: &[&str],
        beam: usize,
    ) -> Vec<(Vec<Symbol>, Scores)> {
        let Parts { sides, features, experts, reordering, output_chain, .. } = &*self.0;
        let token = |(at, &symbol): (usize, &Symbol)| {
            Token::new(symbol.min(features.unknown()), names.get(at).unwrap_or(&""))
        };
        let input: Vec<Token> =
            string.iter().enumerate().map(token).chain([features.end()]).collect();
        let forward = experts[0].propose(features, &input, beam);
        let mut order = reordering.order(string);
        order.reverse();
        let input: Vec<Token> = order.iter().map(|&at| input[at]).chain([features.end()]).collect();
        let mut backward = experts[1].propose(features, &input, beam);
        let copy = sides.outputs.unknown();
        for proposal in &mut backward {
            proposal.outputs.reverse();
            for output in proposal.outputs.iter_mut().filter(|output| **output >= copy) {
                *output = copy + order[(*output - copy) as usize] as Symbol;
            }
        }
        let mut candidates: Vec<(Vec<Symbol>, Scores)> = Vec::new();
        for Proposal { outputs, .. } in forward.iter().chain(&backward) {
            if candidates.iter().all(|(other, _)| other != outputs) {
                let ([a, b], [c, d]) =
                    (scores_of(&forward, outputs), scores_of(&backward, outputs));
                let known: Vec<Symbol> = outputs.iter().map(|&output| output.min(copy)).collect();
                let alone = (output_chain.log2_prob(&known) * std::f64::consts::LN_2) as f32;
                candidates.push((outputs.clone(), [a, b, c, d, alone, outputs.len() as f32]));
            }
        }
        candidates
    }
}

/// What an expert that has made these `proposals` thinks of some `outputs`.
fn scores_of(proposals: &[Proposal], outputs: &[Symbol]) -> [f32; 2] {
    let own = proposals.iter().find(|proposal| proposal.outputs == outputs);
    let best = proposals[0].scores;
    // An expert that is unsure of its own best has less to say against another output.
    let dislike = UNSURE_DISLIKE + (SURE_DISLIKE - UNSURE_DISLIKE) * libm::expf(best[0]);
    [0, 1]
        .map(|at| own.map_or(best[at] - dislike, |own| own.scores[at].max(best[at] - MAX_DISLIKE)))
}

/// The probability of each of some candidates with these `scores`, given that one of them is right.
pub(crate) fn posteriors<'a>(
    weights: &Scores,
    scores: impl Iterator<Item = &'a Scores>,
) -> Vec<f64> {
    let weighed = |scores: &Scores| {
        scores
            .iter()
            .zip(weights)
            .map(|(&score, &weight)| f64::from(score) * f64::from(weight))
            .sum()
    };
    let totals: Vec<f64> = scores.map(weighed).collect();
    let top = totals.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let odds: Vec<f64> = totals.into_iter().map(|total| libm::exp(total - top)).collect();
    let sum: f64 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / sum).collect()
}

impl Structure for Translator {
    fn title(&self) -> String {
        "Translator".into()
    }

    /// That of its chains of graphones.
    fn size(&self) -> Size {
        let [forward, backward] = self.0.experts.each_ref().map(|expert| expert.chain.size());
        Size {
            states: forward.states + backward.states,
            transitions: forward.transitions + backward.transitions,
            symbols: self.0.features.unknown() as usize,
        }
    }

    fn notes(&self) -> Vec<String> {
        let longest = self
            .0
            .experts
            .iter()
            .flat_map(|expert| &expert.chunks)
            .map(Vec::len)
            .max()
            .unwrap_or(0);
        vec![format!(
            "{}, up to {} for one input",
            self.0.sides.describe(),
            count(longest, "output")
        )]
    }
}

impl Transduce for Translator {
    fn output_alphabet(&self) -> &Alphabet {
        &self.0.sides.outputs
    }

    fn transduce(&self, string: &[Symbol]) -> Option<Vec<Symbol>> {
        self.translations(string, &[], 1).into_iter().next().map(|(outputs, _)| outputs)
    }

    fn translations(
        &self,
        string: &[Symbol],
        names: &[&str],
        count: usize,
    ) -> Vec<(Vec<Symbol>, f64)> {
        let candidates = self.candidates(string, names, count.max(BEAM));
        let posteriors = posteriors(&self.0.weights, candidates.iter().map(|(_, scores)| scores));
        let has_new_letter =
            self.0.features.vowels.is_some() && string.contains(&self.0.features.unknown());
        let coverage = self.0.coverage * if has_new_letter { PASSING_CHANCE } else { 1.0 };
        let scaled = posteriors.into_iter().map(|posterior| coverage * posterior);
        let mut ranked: Vec<(Vec<Symbol>, f64)> =
            candidates.into_iter().map(|(outputs, _)| outputs).zip(scaled).collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        ranked
    }

    fn sides(&self) -> Option<&Sides> {
        Some(&self.0.sides)
    }
}
