//! Says which symbols are worth trying for each side of some pairs. The limits are rules of thumb.

use rustc_hash::FxHashSet;

use super::slots::frequencies;
use crate::{Alphabet, Sample, Symbol, Text, Unit};

/// Words serve alone if fewer than this share of them occur once, and not at all if more than that share do.
const FEW_NEW_WORDS: f64 = 0.05;
const MANY_NEW_WORDS: f64 = 0.6;
/// Shorter words than this, on average, are phonemes or the like.
const MIN_WORD_LETTERS: f64 = 2.5;
/// Decomposed letters are tried first if there are this much fewer of them.
const MUCH_FEWER: f64 = 0.75;

/// The units of the inputs and the outputs, the likeliest first.
pub(super) fn candidates(sample: &Sample, outputs: &Alphabet) -> Vec<[Unit; 2]> {
    let [input, output] = sample.units();
    let inputs = of_side(input, sample.alphabet(), sample.pairs().map(|pair| pair.input).collect());
    let outputs = of_side(output, outputs, sample.pairs().map(|pair| pair.output).collect());
    outputs.iter().flat_map(|&output| inputs.iter().map(move |&input| [input, output])).collect()
}

fn of_side(
    (unit, is_guess): (Unit, bool),
    alphabet: &Alphabet,
    mut strings: Vec<&[Symbol]>,
) -> Vec<Unit> {
    if unit != Unit::Words {
        return of_letters(alphabet);
    }
    strings.sort_unstable();
    strings.dedup();
    let counts = frequencies(alphabet.len(), strings.iter().copied());
    let words = f64::from(counts.iter().sum::<u32>()).max(1.0);
    let new_share = counts.iter().filter(|&&count| count == 1).count() as f64 / words;
    let letters: usize = alphabet
        .names()
        .zip(&counts)
        .map(|(name, &count)| name.chars().count() * count as usize)
        .sum();
    let are_spaced_symbols =
        (letters as f64) < MIN_WORD_LETTERS * words && words > 2.0 * strings.len() as f64;
    if !is_guess || are_spaced_symbols || new_share < FEW_NEW_WORDS {
        return vec![Unit::Words];
    }
    let mut units = of_letters(alphabet);
    if new_share < MANY_NEW_WORDS {
        // Most pairs of a lexicon have one word or two, and those of a translation more.
        let is_of_sentences = words > 3.0 * strings.len() as f64;
        units.insert(if is_of_sentences { 0 } else { units.len() }, Unit::Words);
    }
    units
}

fn of_letters(alphabet: &Alphabet) -> Vec<Unit> {
    let letters = |unit: Unit| {
        alphabet.names().flat_map(|name| unit.names(Text::Plain(name))).collect::<FxHashSet<_>>()
    };
    let [whole, decomposed] = [Unit::Letters, Unit::DecomposedLetters].map(letters);
    if whole == decomposed {
        vec![Unit::Letters]
    } else if (decomposed.len() as f64) < MUCH_FEWER * whole.len() as f64 {
        vec![Unit::DecomposedLetters, Unit::Letters]
    } else {
        vec![Unit::Letters, Unit::DecomposedLetters]
    }
}
