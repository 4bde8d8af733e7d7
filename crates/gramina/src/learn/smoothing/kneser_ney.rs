//! Counting n-grams, and estimating Markov chains from them by interpolated modified Kneser-Ney
//! (Chen and Goodman, 1998).
//!
//! A gram is a context and the event that follows it. The start of a string counts as a symbol of
//! the context, and its end as an event. Each gram that does not end a string is in turn a context
//! of longer grams, and the contexts are the states of the chain.

use rustc_hash::FxHashMap;

use crate::model::{Markov, StateId, Table, Transition};
use crate::{Sample, Symbol};

/// No gram, or no context. An `Option` would double the size of the largest arrays.
const NONE: u32 = u32::MAX;
/// The context that holds nothing.
const EMPTY_CONTEXT: StateId = Markov::EMPTY;
/// The context that holds only the start of the string.
const START_CONTEXT: StateId = 1;

/// The estimates of the discounts are trusted only if each count from 1 to 4 belongs to this many
/// grams, and each estimate is above the least discount. Both are margins, and not derived.
const MIN_GRAMS_PER_COUNT: f64 = 3.0;
const MIN_DISCOUNT: f64 = 0.05;
/// The discounts of counts of 1, 2 and more where the estimates are not trusted. A rule of thumb.
const DEFAULT_DISCOUNTS: [f64; 3] = [0.6, 1.0, 1.3];

#[derive(Clone, Copy)]
struct Gram {
    context: StateId,
    event: Symbol,
    count: u32,
    /// How many different symbols have been seen before it, once longer grams are counted.
    continuation_count: u32,
    /// The gram itself as a context, or [`NONE`] if it ends a string.
    as_context: StateId,
    /// The gram less its first symbol, as a context.
    suffix_context: StateId,
}

/// The grams of one length.
struct Level {
    /// Their places in [`Grams::grams`], in order of context and then of event.
    sorted: Vec<u32>,
    /// How many contexts these and all shorter grams have.
    context_count: StateId,
}

/// The n-grams of a sample, counted one length at a time as chains ask for them.
pub(crate) struct Grams<'a> {
    /// Each with its count.
    strings: Vec<(&'a [Symbol], u32)>,
    symbol_count: usize,
    /// The shortest first.
    grams: Vec<Gram>,
    /// One for each length so far, from 1.
    levels: Vec<Level>,
    /// For each event of the sample, the gram of the greatest length so far that ends there. It is
    /// [`NONE`] if the event is too near the start of its string.
    gram_at: Vec<u32>,
    /// How many contexts have been numbered.
    context_count: StateId,
}

impl<'a> Grams<'a> {
    /// Counts nothing until a chain is asked for.
    pub fn new(sample: &'a Sample) -> Self {
        let strings = sample.examples().map(|example| (example.string, example.count));
        Self::of_strings(sample.alphabet().len(), strings.collect())
    }

    /// The same for `strings` with their counts, over so many symbols.
    pub fn of_strings(symbol_count: usize, strings: Vec<(&'a [Symbol], u32)>) -> Self {
        Self {
            gram_at: vec![NONE; strings.iter().map(|(string, _)| string.len() + 1).sum()],
            strings,
            symbol_count,
            grams: Vec::new(),
            levels: Vec::new(),
            context_count: START_CONTEXT + 1,
        }
    }

    /// The chain on grams of up to `k` events, for k of at least 1.
    pub fn chain(&mut self, k: usize) -> Markov {
        while self.levels.len() < k {
            self.count_next_level();
        }
        let levels = &self.levels[..k];
        let state_count = levels[k - 1].context_count as usize;
        let mut ends = vec![0.0; state_count];
        let mut back_offs = vec![EMPTY_CONTEXT; state_count];
        let mut discounts = Vec::new();
        let mut transitions =
            Vec::with_capacity(levels.iter().map(|level| level.sorted.len()).sum());
        for (length, level) in (1..).zip(levels) {
            let is_longest = length == k;
            let mut counts_of_counts = CountsOfCounts::default();
            for &id in &level.sorted {
                let gram = self.grams[id as usize];
                // A shorter gram is used only when the longer ones fail, so what counts is in how
                // many contexts it is seen. Nothing comes before one that starts a string.
                let starts_string = gram.continuation_count == 0;
                let count =
                    if is_longest || starts_string { gram.count } else { gram.continuation_count };
                counts_of_counts.add(count);
                if gram.as_context == NONE {
                    ends[gram.context as usize] = count.into();
                    continue;
                }
                let target = if is_longest {
                    gram.suffix_context
                } else {
                    back_offs[gram.as_context as usize] = gram.suffix_context;
                    gram.as_context
                };
                let transition = Transition { symbol: gram.event, target, weight: count.into() };
                transitions.push((gram.context, transition));
            }
            discounts.push(counts_of_counts.discounts());
        }
        let table = table_of(self.symbol_count, state_count, &transitions);
        Markov::new(table, ends, back_offs, discounts)
    }

    /// Counts the grams that are one longer than any so far.
    ///
    /// The gram that ends at an event has the one that ended there before as its suffix, and the
    /// one that ended at the previous event as its context. So each event takes one look-up.
    fn count_next_level(&mut self) {
        let length = self.levels.len() + 1;
        let context_count = if length == 1 { 1 } else { self.context_count };
        // The context of a string's first event, and the suffix of a gram that has no shorter one.
        let first_context = match length {
            1 => EMPTY_CONTEXT,
            2 => START_CONTEXT,
            _ => NONE,
        };
        let no_suffix = if length == 1 { EMPTY_CONTEXT } else { NONE };

        let end = self.end();
        let mut ids = FxHashMap::default();
        let mut position = 0;
        for at in 0..self.strings.len() {
            let (string, count) = self.strings[at];
            let mut context = first_context;
            for &event in string.iter().chain([&end]) {
                let suffix = self.gram_at[position] as usize;
                let suffix_context =
                    self.grams.get(suffix).map_or(no_suffix, |gram| gram.as_context);
                let mut id = NONE;
                if context != NONE {
                    // One word hashes faster than a pair, and sorts in the same order.
                    let key = u64::from(context) << 32 | u64::from(event);
                    let add = || self.add_gram(context, event, suffix, suffix_context);
                    id = *ids.entry(key).or_insert_with(add);
                    self.grams[id as usize].count += count;
                }
                self.gram_at[position] = id;
                position += 1;
                context = suffix_context;
            }
        }
        let mut ids: Vec<_> = ids.into_iter().collect();
        ids.sort_unstable_by_key(|&(key, _)| key);
        let sorted = ids.iter().map(|&(_, id)| id).collect();
        self.levels.push(Level { sorted, context_count });
    }

    /// Adds a gram with no count yet, and returns its place. `suffix` is the place of the gram less
    /// its first symbol, if there is such a gram.
    fn add_gram(
        &mut self,
        context: StateId,
        event: Symbol,
        suffix: usize,
        suffix_context: StateId,
    ) -> u32 {
        if let Some(suffix) = self.grams.get_mut(suffix) {
            suffix.continuation_count += 1;
        }
        let mut as_context = NONE;
        if event != self.end() {
            as_context = self.context_count;
            self.context_count += 1;
        }
        let gram =
            Gram { context, event, count: 0, continuation_count: 0, as_context, suffix_context };
        self.grams.push(gram);
        self.grams.len() as u32 - 1
    }

    /// The event that ends a string. No sample holds the unknown symbol, so its number is free.
    fn end(&self) -> Symbol {
        self.symbol_count as Symbol
    }
}

/// The table of `transitions`, each of which comes with its source, in order of source.
fn table_of(symbols: usize, state_count: usize, transitions: &[(StateId, Transition)]) -> Table {
    let mut rest = transitions;
    let rows = (0..state_count as StateId).map(|state| {
        let length = rest.iter().take_while(|&&(source, _)| source == state).count();
        let (row, later) = rest.split_at(length);
        rest = later;
        row.iter().map(|&(_, transition)| transition)
    });
    Table::from_sorted(symbols, rows)
}

/// How many grams have each count up to 4. The last entry takes all greater counts.
#[derive(Default)]
struct CountsOfCounts([f64; 6]);

impl CountsOfCounts {
    fn add(&mut self, count: u32) {
        let last = self.0.len() - 1;
        self.0[last.min(count as usize)] += 1.0;
    }

    /// The discounts of counts of 1, 2 and more, by Chen and Goodman's formula and in its letters.
    fn discounts(&self) -> [f64; 3] {
        let Self(n) = self;
        let y = n[1] / (n[1] + 2.0 * n[2]);
        let estimates = [1, 2, 3].map(|c| c as f64 - (c + 1) as f64 * y * n[c + 1] / n[c]);
        // The estimates assume many rare grams. With few symbols or strings they mean nothing, and
        // may be negative or undefined.
        let enough_grams = n[1..=4].iter().all(|&grams| grams >= MIN_GRAMS_PER_COUNT);
        let large_enough = estimates.iter().all(|&discount| discount > MIN_DISCOUNT);
        if enough_grams && large_enough { estimates } else { DEFAULT_DISCOUNTS }
    }
}
