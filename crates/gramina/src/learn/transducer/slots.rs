//! Decides what a translator's network knows of each symbol.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::model::translator::features::{Features, MAX_SLOTS, RARE, Slots};
use crate::{Sample, Symbol, Unit};

/// How often each of so many `symbols` occurs in the distinct `strings`.
pub(super) fn frequencies<'a>(
    symbols: usize,
    strings: impl Iterator<Item = &'a [Symbol]>,
) -> Vec<u32> {
    let mut counts = vec![0; symbols];
    for &symbol in strings.flatten() {
        counts[symbol as usize] += 1;
    }
    counts
}

pub(super) fn features(sample: &Sample, input_unit: Unit, output_count: usize) -> Features {
    let inputs = frequencies(sample.alphabet().len(), sample.pairs().map(|pair| pair.input));
    let outputs = frequencies(output_count, sample.pairs().map(|pair| pair.output));
    Features {
        inputs: slots(&inputs),
        outputs: slots(&outputs),
        vowels: (input_unit != Unit::Words).then(|| vowels(sample)),
    }
}

fn slots(frequencies: &[u32]) -> Slots {
    let mut ranked: Vec<usize> =
        (0..frequencies.len()).filter(|&symbol| frequencies[symbol] > 0).collect();
    ranked.sort_by_key(|&symbol| Reverse(frequencies[symbol]));
    ranked.truncate(MAX_SLOTS);
    let mut of_symbols = vec![RARE; frequencies.len()];
    for (&symbol, slot) in ranked.iter().zip(RARE + 1..) {
        of_symbols[symbol] = slot;
    }
    Slots { of_symbols, count: ranked.len() + 1 }
}

/// Sukhotin's algorithm: a vowel is a letter that stands beside consonants more often than beside vowels.
fn vowels(sample: &Sample) -> Vec<bool> {
    let mut neighbours = vec![FxHashMap::<Symbol, i64>::default(); sample.alphabet().len()];
    for pair in sample.pairs() {
        for (&a, &b) in pair.input.iter().zip(pair.input.iter().skip(1)).filter(|(a, b)| a != b) {
            *neighbours[a as usize].entry(b).or_default() += 1;
            *neighbours[b as usize].entry(a).or_default() += 1;
        }
    }
    let mut leads: Vec<i64> = neighbours.iter().map(|own| own.values().sum()).collect();
    let mut vowels = vec![false; leads.len()];
    while let Some(vowel) = (0..leads.len())
        .filter(|&letter| !vowels[letter] && leads[letter] > 0)
        .max_by_key(|&letter| leads[letter])
    {
        vowels[vowel] = true;
        for (&other, count) in &neighbours[vowel] {
            leads[other as usize] -= 2 * count;
        }
    }
    vowels
}
