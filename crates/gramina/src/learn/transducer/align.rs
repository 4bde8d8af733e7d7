//! Aligns pairs by EM, so that each input gets a chunk of the outputs.
//!
//! The first rounds learn how many outputs each input has and, apart from that, which they are, as IBM's models do.
//! That has few parameters, and so does not get stuck. The later rounds learn whole chunks. The constants were chosen on held-out pairs.

use rustc_hash::FxHashMap;

use crate::{Control, Symbol};

const SYMBOL_ROUNDS: usize = 4;
const CHUNK_ROUNDS: usize = 4;
/// After so many rounds, steps less likely than this are dropped.
const FULL_ROUNDS: usize = 2;
const MIN_POSTERIOR: f64 = 1e-4;
/// The prior odds of an empty chunk and of each output after the first, against one output; and of each at the end.
const EMPTY_ODDS: f64 = 0.5;
const LONGER_ODDS: f64 = 0.3;
const END_ODDS: f64 = 0.05;
/// An alignment strays at most so many outputs from an even spread. It keeps the work linear in the length of a pair.
const MAX_STRAY: usize = 25;
/// The time is looked at after so many pairs.
const PAIRS_PER_LOOK: usize = 16;
/// What is added to every count, so that no pair is impossible.
const LEAST_COUNT: f64 = 1e-6;

/// An input whose last symbol is the end, and its output.
pub(super) type Unaligned<'a> = (&'a [Symbol], &'a [Symbol]);

/// The input at `at` writes `length` outputs from `start`.
#[derive(Clone, Copy)]
struct Step {
    at: u16,
    start: u16,
    length: u16,
}

impl Step {
    fn span(self) -> std::ops::Range<usize> {
        self.start.into()..(self.start + self.length).into()
    }
}

/// For each pair, how many outputs each input writes. That is at most `max_chunk`, unless the pair needs more.
/// `end` is the greatest input symbol. If the time runs out, the outputs of some pairs are only spread evenly.
pub(super) fn align(
    pairs: &[Unaligned<'_>],
    end: Symbol,
    max_chunk: usize,
    control: &Control,
) -> Vec<Vec<u16>> {
    if pairs.iter().all(|(input, output)| input.len() == output.len() + 1) {
        // Each input has its own tag.
        return pairs
            .iter()
            .map(|(_, output)| output.iter().map(|_| 1).chain([0]).collect())
            .collect();
    }
    let mut lexicon = Lexicon::new(pairs, end, max_chunk);
    let mut lattices: Vec<Vec<Step>> = vec![Vec::new(); pairs.len()];
    let mut trellis = Trellis::default();
    'rounds: for round in 1..=SYMBOL_ROUNDS {
        let mut counts = lexicon.no_counts();
        for (index, (&pair, kept)) in pairs.iter().zip(&mut lattices).enumerate() {
            if index % PAIRS_PER_LOOK == 0 && control.should_stop() {
                break 'rounds;
            }
            let steps = if round <= FULL_ROUNDS {
                all_steps(pair, max_chunk)
            } else {
                std::mem::take(kept)
            };
            let posteriors = trellis.posteriors(
                pair,
                &steps,
                steps.iter().map(|&step| lexicon.weight(index, pair, step)),
            );
            lexicon.count(index, pair, &steps, posteriors, &mut counts);
            if round >= FULL_ROUNDS {
                kept.extend(
                    steps
                        .iter()
                        .zip(posteriors)
                        .filter(|&(_, &posterior)| posterior > MIN_POSTERIOR)
                        .map(|(&step, _)| step),
                );
            }
        }
        lexicon.estimate(&counts);
    }
    align_chunks(pairs, &lattices, &lexicon, &mut trellis)
}

fn align_chunks(
    pairs: &[Unaligned<'_>],
    lattices: &[Vec<Step>],
    lexicon: &Lexicon,
    trellis: &mut Trellis,
) -> Vec<Vec<u16>> {
    let mut numbers = FxHashMap::<(Symbol, &[Symbol]), usize>::default();
    let mut priors = Vec::new();
    let mut graphones: Vec<Vec<usize>> = Vec::new();
    for (index, (&pair, steps)) in pairs.iter().zip(lattices).enumerate() {
        let number = |&step: &Step| {
            *numbers.entry((pair.0[usize::from(step.at)], &pair.1[step.span()])).or_insert_with(
                || {
                    priors.push(lexicon.weight(index, pair, step).max(f64::MIN_POSITIVE));
                    priors.len() - 1
                },
            )
        };
        graphones.push(steps.iter().map(number).collect());
    }
    // Every path has the same inputs, so counts serve as well as probabilities.
    let mut counts = priors.clone();
    for _ in 0..CHUNK_ROUNDS {
        let mut next = priors.clone();
        for ((&pair, steps), own) in pairs.iter().zip(lattices).zip(&graphones) {
            for (&graphone, posterior) in
                own.iter().zip(trellis.posteriors(pair, steps, own.iter().map(|&it| counts[it])))
            {
                next[graphone] += posterior;
            }
        }
        counts = next;
    }
    let logs: Vec<f64> = counts.into_iter().map(libm::log).collect();
    let best = |((&pair, steps), own): ((_, &Vec<Step>), &Vec<usize>)| {
        likeliest(pair, steps, own.iter().map(|&it| logs[it]))
    };
    pairs.iter().zip(lattices).zip(&graphones).map(best).collect()
}

/// The longest chunk that a pair may have.
fn longest_chunk((input, output): Unaligned<'_>, max_chunk: usize) -> usize {
    max_chunk.max(output.len().div_ceil((input.len() - 1).max(1)))
}

/// The steps of all the alignments of a pair, in the order of their inputs.
fn all_steps(pair @ (input, output): Unaligned<'_>, max_chunk: usize) -> Vec<Step> {
    let longest = longest_chunk(pair, max_chunk);
    let mut steps = Vec::new();
    for at in 0..input.len() {
        // The later inputs cannot write more than the rest.
        let least_end = output.len().saturating_sub((input.len() - at - 1) * longest);
        let even = at * output.len() / input.len();
        let first = least_end.saturating_sub(longest).max(even.saturating_sub(MAX_STRAY + longest));
        for start in first..=output.len().min(at * longest).min(even + MAX_STRAY + longest) {
            let ends = start.max(least_end)..=output.len().min(start + longest);
            steps.extend(ends.map(|end| Step {
                at: at as u16,
                start: start as u16,
                length: (end - start) as u16,
            }));
        }
    }
    steps
}

/// How many outputs each input has, and which.
struct Lexicon {
    /// For each pair, a number for each of its inputs with each of its outputs.
    links: Vec<Vec<u32>>,
    /// The input of each link.
    inputs: Vec<Symbol>,
    end: usize,
    /// One more than the longest chunk.
    lengths: usize,
    probabilities: Table,
}

struct Table {
    of_links: Vec<f64>,
    /// For each input, of each length.
    of_lengths: Vec<f64>,
}

impl Lexicon {
    fn new(pairs: &[Unaligned<'_>], end: Symbol, max_chunk: usize) -> Self {
        let mut numbers = FxHashMap::<(Symbol, Symbol), u32>::default();
        let mut inputs = Vec::new();
        let mut links = Vec::new();
        for (input, output) in pairs {
            let both =
                input.iter().flat_map(|&input| output.iter().map(move |&output| (input, output)));
            let number = |link: (Symbol, Symbol)| {
                *numbers.entry(link).or_insert_with(|| {
                    inputs.push(link.0);
                    inputs.len() as u32 - 1
                })
            };
            links.push(both.map(number).collect());
        }
        let lengths =
            1 + pairs.iter().map(|&pair| longest_chunk(pair, max_chunk)).max().unwrap_or(0);
        let probabilities = Table { of_links: vec![1.0; inputs.len()], of_lengths: Vec::new() };
        let mut lexicon = Self { links, inputs, end: end as usize, lengths, probabilities };
        lexicon.probabilities.of_lengths =
            (0..(lexicon.end + 1) * lengths).map(|at| lexicon.prior(at)).collect();
        lexicon
    }

    /// That of an entry of the table of lengths.
    fn prior(&self, at: usize) -> f64 {
        let odds = match (at / self.lengths == self.end, at % self.lengths) {
            (true, length) => libm::pow(END_ODDS, length as f64),
            (false, 0) => EMPTY_ODDS,
            (false, length) => libm::pow(LONGER_ODDS, (length - 1) as f64),
        };
        odds.max(LEAST_COUNT * LEAST_COUNT)
    }

    fn no_counts(&self) -> Table {
        Table {
            of_links: vec![LEAST_COUNT; self.inputs.len()],
            of_lengths: vec![0.0; self.probabilities.of_lengths.len()],
        }
    }

    /// The entry of the table of lengths, and the links, of a step of the pair with this `index`.
    #[inline]
    fn entries(&self, index: usize, (input, output): Unaligned<'_>, step: Step) -> (usize, &[u32]) {
        let at = usize::from(step.at);
        (
            input[at] as usize * self.lengths + usize::from(step.length),
            &self.links[index][at * output.len()..][step.span()],
        )
    }

    #[inline]
    fn weight(&self, index: usize, pair: Unaligned<'_>, step: Step) -> f64 {
        let (length, links) = self.entries(index, pair, step);
        let Table { of_links, of_lengths } = &self.probabilities;
        of_lengths[length] * links.iter().map(|&link| of_links[link as usize]).product::<f64>()
    }

    fn count(
        &self,
        index: usize,
        pair: Unaligned<'_>,
        steps: &[Step],
        posteriors: &[f64],
        counts: &mut Table,
    ) {
        for (&step, posterior) in steps.iter().zip(posteriors) {
            let (length, links) = self.entries(index, pair, step);
            counts.of_lengths[length] += posterior;
            for &link in links {
                counts.of_links[link as usize] += posterior;
            }
        }
    }

    /// One more count in each total keeps a rare input from claiming all that stands near it.
    fn estimate(&mut self, counts: &Table) {
        let mut totals = vec![1.0; self.end + 1];
        for (&input, count) in self.inputs.iter().zip(&counts.of_links) {
            totals[input as usize] += count;
        }
        let of_links = self
            .inputs
            .iter()
            .zip(&counts.of_links)
            .map(|(&input, count)| count / totals[input as usize]);
        let mut of_lengths: Vec<f64> = counts
            .of_lengths
            .iter()
            .enumerate()
            .map(|(at, count)| count + self.prior(at))
            .collect();
        for row in of_lengths.chunks_mut(self.lengths) {
            let total: f64 = row.iter().sum();
            for count in row {
                *count /= total;
            }
        }
        self.probabilities = Table { of_links: of_links.collect(), of_lengths };
    }
}

/// Room for the forward-backward algorithm, with an entry for each number of inputs read and of outputs written.
#[derive(Default)]
struct Trellis {
    forward: Vec<f64>,
    backward: Vec<f64>,
    weights: Vec<f64>,
}

impl Trellis {
    /// The probability that the pair takes each of its `steps`, which have these `weights`.
    fn posteriors(
        &mut self,
        (input, output): Unaligned<'_>,
        steps: &[Step],
        weights: impl Iterator<Item = f64>,
    ) -> &[f64] {
        let Self { forward, backward, weights: own } = self;
        let width = output.len() + 1;
        for sums in [&mut *forward, backward] {
            sums.clear();
            sums.resize((input.len() + 1) * width, 0.0);
        }
        own.clear();
        own.extend(weights);
        forward[0] = 1.0;
        let mut first = 0;
        for of_input in steps.chunk_by(|a, b| a.at == b.at) {
            let weights = &mut own[first..first + of_input.len()];
            first += of_input.len();
            // Scaling the steps of each input keeps a long pair from rounding to zero.
            let total: f64 = of_input
                .iter()
                .zip(&*weights)
                .map(|(&step, weight)| forward[ends(step, width)[0]] * weight)
                .sum();
            for (&step, weight) in of_input.iter().zip(weights) {
                let [from, to] = ends(step, width);
                *weight /= total.max(f64::MIN_POSITIVE);
                forward[to] += forward[from] * *weight;
            }
        }
        backward[(input.len() + 1) * width - 1] = 1.0;
        for (&step, weight) in steps.iter().zip(own.iter_mut()).rev() {
            let [from, to] = ends(step, width);
            backward[from] += backward[to] * *weight;
            let posterior = forward[from] * *weight * backward[to];
            *weight = if posterior.is_finite() { posterior } else { 0.0 };
        }
        own
    }
}

/// The entries of a trellis that a step joins.
#[inline]
fn ends(step: Step, width: usize) -> [usize; 2] {
    let from = usize::from(step.at) * width + usize::from(step.start);
    [from, from + width + usize::from(step.length)]
}

/// The lengths along the likeliest path, by Viterbi's algorithm. If no path is left, the outputs are spread evenly.
fn likeliest(
    (input, output): Unaligned<'_>,
    steps: &[Step],
    logs: impl Iterator<Item = f64>,
) -> Vec<u16> {
    /// Of two paths with the same steps in another order, the one that writes later wins. Rounding must not decide.
    const DELAY: f64 = 1e-7;
    let width = output.len() + 1;
    let mut best = vec![(f64::NEG_INFINITY, 0); (input.len() + 1) * width];
    best[0].0 = 0.0;
    for (&step, log) in steps.iter().zip(logs) {
        let [from, to] = ends(step, width);
        let score = best[from].0 + log - DELAY * f64::from(step.start);
        if score > best[to].0 {
            best[to] = (score, step.length);
        }
    }
    let mut entry = best.len() - 1;
    if best[entry].0 == f64::NEG_INFINITY {
        let written = |read: usize| read * output.len() / input.len();
        return (0..input.len()).map(|at| (written(at + 1) - written(at)) as u16).collect();
    }
    let mut lengths = vec![0; input.len()];
    for length in lengths.iter_mut().rev() {
        *length = best[entry].1;
        entry -= width + usize::from(*length);
    }
    lengths
}
