//! Learns one half of a translator: it aligns the pairs in one direction, counts their graphones, and trains the network.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::align::{Unaligned, align};
use super::descent::{self, Course, Lesson};
use super::slots::frequencies;
use crate::learn::smoothing::kneser_ney::Grams;
use crate::model::Markov;
use crate::model::translator::expert::{Expert, MAX_CHOICES};
use crate::model::translator::features::{Features, Token};
use crate::model::translator::order::Reordering;
use crate::{Alphabet, Control, Pair, Sample, Symbol};

/// Words that occur at most so often show what becomes of unknown ones.
const MAX_RARE_COUNT: u32 = 2;

/// A pair whose every token, the end included, has a chunk.
struct Aligned {
    input: Vec<Token>,
    chunks: Vec<Vec<Symbol>>,
    /// How many times it is learned. A pair that is often repeated counts for more, but does not drown the others.
    repeats: u32,
}

/// The aligned pairs of a sample, as numbers.
pub(super) struct Graphones {
    chunks: Vec<Vec<Symbol>>,
    choices: Vec<Vec<(Symbol, u32)>>,
    /// The symbol, the chunk and the place among the symbol's choices of each graphone. One that is never chosen has the greatest place.
    all: Vec<(Symbol, u32, usize)>,
    /// The tokens, the graphones and the repeats of each pair. The real pairs come first.
    pairs: Vec<(Vec<Token>, Vec<Symbol>, u32)>,
    real_count: usize,
}

impl Graphones {
    /// With a reordering, they are those of the `backward` expert.
    pub fn new(
        sample: &Sample,
        outputs: &Alphabet,
        features: &Features,
        max_chunk: usize,
        backward: Option<&Reordering>,
        control: &Control,
    ) -> Self {
        let mut aligned = aligned(sample, features, max_chunk, backward, control);
        let real_count = aligned.len();
        if features.vowels.is_none() {
            aligned.extend(with_unknown_words(&aligned, sample, outputs));
        }
        let (unknown, copy) = (features.unknown(), [outputs.unknown()]);
        let graphones = || {
            aligned.iter().flat_map(|pair| {
                pair.input.iter().zip(&pair.chunks).map(|(token, chunk)| (token.symbol, &chunk[..]))
            })
        };
        // An unknown symbol is never dropped. With no rare words to go by, it is passed through.
        let is_allowed =
            |&(symbol, chunk): &(Symbol, &[Symbol])| symbol != unknown || !chunk.is_empty();
        let passing = (!graphones().filter(is_allowed).any(|(symbol, _)| symbol == unknown))
            .then_some((unknown, &copy[..]));
        let chunks = ranked(graphones().chain(passing).map(|(_, chunk)| chunk));
        let chunk_numbers: FxHashMap<&[Symbol], u32> = chunks.iter().copied().zip(0..).collect();

        let mut choices = vec![Vec::new(); features.end().symbol as usize + 1];
        let mut all = Vec::new();
        let mut numbers = FxHashMap::default();
        for (graphone @ (symbol, chunk), number) in
            ranked(graphones().chain(passing)).into_iter().zip(0..)
        {
            let own = &mut choices[symbol as usize];
            all.push((
                symbol,
                chunk_numbers[chunk],
                if is_allowed(&graphone) { own.len() } else { usize::MAX },
            ));
            own.extend(is_allowed(&graphone).then_some((number, chunk_numbers[chunk])));
            numbers.insert(graphone, number);
        }
        let numbered = |Aligned { input, chunks, repeats }: &Aligned| {
            let graphones =
                input.iter().zip(chunks).map(|(token, chunk)| numbers[&(token.symbol, &chunk[..])]);
            (input.clone(), graphones.collect(), *repeats)
        };
        let pairs = aligned.iter().map(numbered).collect();
        Self {
            chunks: chunks.into_iter().map(Vec::from).collect(),
            choices,
            all,
            pairs,
            real_count,
        }
    }

    /// The chain on n-grams of up to `k` graphones.
    pub fn chain(&self, k: usize) -> Markov {
        let strings = self.pairs[..self.real_count]
            .iter()
            .map(|(_, graphones, repeats)| (&graphones[..], *repeats));
        Grams::of_strings(self.all.len(), strings.collect()).chain(k)
    }

    /// `stream` tells its random choices from the other expert's.
    pub fn expert(&self, features: &Features, k: usize, stream: u64, control: &Control) -> Expert {
        let rows = [features.count(self.chunks.len()), features.part_count(self.chunks.len())];
        let network =
            descent::train(&self.course(features), rows, &mut control.rng(stream), control);
        Expert {
            chunks: self.chunks.clone(),
            choices: self.choices.clone(),
            chain: self.chain(k),
            network,
        }
    }

    fn course(&self, features: &Features) -> Course {
        let parts =
            |&(_, chunk): &(Symbol, u32)| features.parts(chunk, &self.chunks[chunk as usize]);
        let choices =
            self.choices.iter().map(|own| own.iter().take(MAX_CHOICES).map(parts).collect());
        let mut course =
            Course { lessons: Vec::new(), features: Vec::new(), choices: choices.collect() };
        for (input, graphones, repeats) in &self.pairs {
            let mut history = features.start();
            for (at, &graphone) in graphones.iter().enumerate() {
                let (symbol, chunk, right) = self.all[graphone as usize];
                if self.choices[symbol as usize].len() > 1 && right < MAX_CHOICES {
                    let first = course.features.len();
                    features.add_of_input(input, at, &mut course.features);
                    course.features.extend(features.of_history(history));
                    let lesson = |_| Lesson {
                        features: first..course.features.len(),
                        symbol: symbol as usize,
                        right,
                    };
                    course.lessons.extend((0..*repeats).map(lesson));
                }
                history = features.after(history, chunk, &self.chunks[chunk as usize]);
            }
        }
        course
    }
}

/// The distinct `items`, the commonest first.
fn ranked<T: Copy + Hash + Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut counts = FxHashMap::<T, u32>::default();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    let mut ranked: Vec<T> = counts.keys().copied().collect();
    ranked.sort_by_cached_key(|item| (Reverse(counts[item]), *item));
    ranked
}

fn aligned(
    sample: &Sample,
    features: &Features,
    max_chunk: usize,
    backward: Option<&Reordering>,
    control: &Control,
) -> Vec<Aligned> {
    let end = features.end();
    let oriented = |pair: Pair<'_>| {
        let [mut input, mut output] = [pair.input, pair.output].map(Vec::from);
        if let Some(reordering) = backward {
            input =
                reordering.order(pair.input).into_iter().rev().map(|at| pair.input[at]).collect();
            output.reverse();
        }
        input.push(end.symbol);
        (input, output)
    };
    let strings: Vec<_> = sample.pairs().map(oriented).collect();
    let pairs: Vec<Unaligned<'_>> =
        strings.iter().map(|(input, output)| (&input[..], &output[..])).collect();
    let mut tokens: Vec<Token> =
        sample.alphabet().names().zip(0..).map(|(name, symbol)| Token::new(symbol, name)).collect();
    // No pair has the unknown symbol, which comes between.
    tokens.extend([end, end]);

    let mut aligned = Vec::new();
    for ((lengths, &(input, mut output)), pair) in
        align(&pairs, end.symbol, max_chunk, control).into_iter().zip(&pairs).zip(sample.pairs())
    {
        let chunks = lengths
            .into_iter()
            .filter_map(|length| output.split_off(..usize::from(length)).map(Vec::from));
        let input = input.iter().map(|&symbol| tokens[symbol as usize]).collect();
        aligned.push(Aligned { input, chunks: chunks.collect(), repeats: 1 + pair.count.ilog2() });
    }
    aligned
}

/// The pairs that have rare words, with those made unknown. Where one is its own output, that is passed through.
fn with_unknown_words(aligned: &[Aligned], sample: &Sample, outputs: &Alphabet) -> Vec<Aligned> {
    let inputs = sample.alphabet();
    let counts = frequencies(inputs.len(), sample.pairs().map(|pair| pair.input));
    let is_rare = |token: &Token| {
        counts.get(token.symbol as usize).is_some_and(|&count| count <= MAX_RARE_COUNT)
    };
    let mut altered = Vec::new();
    for pair in aligned.iter().filter(|pair| pair.input.iter().any(is_rare)) {
        let (mut input, mut chunks) = (pair.input.clone(), pair.chunks.clone());
        for (token, chunk) in input.iter_mut().zip(&mut chunks).filter(|(token, _)| is_rare(token))
        {
            let same = outputs.symbol(inputs.name(token.symbol));
            for output in chunk.iter_mut().filter(|output| **output == same) {
                *output = outputs.unknown();
            }
            token.symbol = inputs.unknown();
        }
        altered.push(Aligned { input, chunks, repeats: 1 });
    }
    altered
}
