//! Learns which neighbouring words change places in translation.
//!
//! A word is linked to an output if each is the other's best in their pair, by Dice's coefficient. Logistic regression
//! then predicts whether the links of two neighbours cross. The constants are rules of thumb.

use rustc_hash::FxHashMap;

use super::slots::frequencies;
use crate::model::translator::order::Reordering;
use crate::{Pair, Sample, Symbol, Unit};

const MIN_DICE: f32 = 0.2;
const PASSES: usize = 20;
const RATE: f32 = 0.3;
/// Where each tendency starts, so that a word stays unless the pairs say otherwise.
const RELUCTANCE: f32 = -1.5;

/// Only words move, and not if each has its own tag.
pub(super) fn learn(sample: &Sample, units: [Unit; 2], output_count: usize) -> Reordering {
    if units != [Unit::Words; 2] || sample.pairs().all(|pair| pair.input.len() == pair.output.len())
    {
        return Reordering::default();
    }
    let inputs = frequencies(sample.alphabet().len(), sample.pairs().map(|pair| pair.input));
    let outputs = frequencies(output_count, sample.pairs().map(|pair| pair.output));
    let mut together = FxHashMap::<(Symbol, Symbol), u32>::default();
    for pair in sample.pairs() {
        for &input in pair.input {
            for &output in pair.output {
                *together.entry((input, output)).or_default() += 1;
            }
        }
    }
    let dice = |input: Symbol, output: Symbol| {
        let [a, b] = [inputs[input as usize], outputs[output as usize]];
        2.0 * together[&(input, output)].min(a).min(b) as f32 / (a + b) as f32
    };
    let mut neighbours = Vec::new();
    for pair in sample.pairs() {
        let links = links(pair, dice);
        for (words, places) in pair.input.windows(2).zip(links.windows(2)) {
            if let [Some(first), Some(second)] = *places {
                neighbours.push((words[0] as usize, words[1] as usize, f32::from(first > second)));
            }
        }
    }
    let mut tendencies = vec![[RELUCTANCE; 2]; inputs.len()];
    for pass in 0..PASSES {
        for &(first, second, crosses) in &neighbours {
            let chance = 1.0 / (1.0 + libm::expf(-tendencies[first][0] - tendencies[second][1]));
            let step = RATE * (1.0 - pass as f32 / PASSES as f32) * (crosses - chance);
            tendencies[first][0] += step;
            tendencies[second][1] += step;
        }
    }
    Reordering(tendencies)
}

/// For each input of `pair`, the place of its output. A word that occurs twice on either side has none.
fn links(pair: Pair<'_>, dice: impl Fn(Symbol, Symbol) -> f32) -> Vec<Option<usize>> {
    let only_best = |scores: Vec<f32>| {
        let top = scores.iter().copied().fold(MIN_DICE, f32::max);
        let mut places = (0..scores.len()).filter(|&at| scores[at] == top);
        places.next().filter(|_| places.next().is_none())
    };
    let inputs: Vec<_> = pair
        .output
        .iter()
        .map(|&output| only_best(pair.input.iter().map(|&input| dice(input, output)).collect()))
        .collect();
    let link = |(at, &input): (usize, &Symbol)| {
        only_best(pair.output.iter().map(|&output| dice(input, output)).collect())
            .filter(|&place| inputs[place] == Some(at))
    };
    pair.input.iter().enumerate().map(link).collect()
}
