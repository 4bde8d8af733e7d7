//! Counting n-grams, and estimating Markov chains from them by interpolated modified Kneser-Ney
//! (Chen and Goodman, 1998).

use crate::model::{Markov, StateId, Table, Transition};
use crate::{Sample, Symbol};

const NONE: u32 = u32::MAX;
/// The context that holds only the start of the string.
const OPENING: StateId = 1;

#[derive(Clone, Copy)]
struct Gram {
    context: StateId,
    event: Symbol,
    count: u32,
    /// How many different symbols have been seen before it, once longer grams are counted.
    lefts: u32,
    /// The context that it is itself, and the one that it is less its first symbol.
    state: StateId,
    shorter: StateId,
}

/// One event of the sample.
#[derive(Clone, Copy)]
struct Position {
    event: Symbol,
    count: u32,
    /// The gram of the greatest length so far that ends here.
    gram: u32,
    /// The context before it of that same length, if the string reaches back so far.
    context: StateId,
}

/// The n-grams of a sample, counted one length at a time as chains ask for them.
pub(super) struct Grams {
    symbols: usize,
    positions: Vec<Position>,
    by_event: Vec<u32>,
    /// In order of context, and so of length, then of event.
    grams: Vec<Gram>,
    /// For each length, where its grams end and how many contexts they and shorter ones have.
    levels: Vec<(usize, StateId)>,
    states: StateId,
}

/// `items` in order of their keys, which are below `keys`. Ties keep their order.
fn counting_sort(items: impl Iterator<Item = (u32, u32)> + Clone, keys: usize) -> Vec<u32> {
    let mut starts = vec![0; keys + 1];
    items.clone().for_each(|(key, _)| starts[key as usize + 1] += 1);
    (1..=keys).for_each(|key| starts[key] += starts[key - 1]);
    let mut sorted = vec![0; starts[keys]];
    for (key, item) in items {
        sorted[starts[key as usize]] = item;
        starts[key as usize] += 1;
    }
    sorted
}

impl Grams {
    pub fn new(sample: &Sample) -> Self {
        let symbols = sample.alphabet().len();
        let mut positions = Vec::with_capacity(sample.size());
        for example in sample.examples() {
            let events = example.string.iter().copied().chain([symbols as Symbol]);
            positions.extend(events.map(|event| Position {
                event,
                count: example.count,
                gram: NONE,
                context: 0,
            }));
        }
        let by_event = counting_sort(positions.iter().map(|p| p.event).zip(0..), symbols + 1);
        Self {
            symbols,
            positions,
            by_event,
            grams: Vec::new(),
            levels: Vec::new(),
            states: OPENING + 1,
        }
    }

    /// Counts the grams that are one longer than any so far.
    fn lengthen(&mut self) {
        let (first, end) = (self.levels.is_empty(), self.symbols as Symbol);
        let contexts = if first { 1 } else { self.states };
        let live = self.by_event.iter().map(|&at| (self.positions[at as usize].context, at));
        let sorted = counting_sort(live.filter(|&(context, _)| context != NONE), contexts as usize);
        for at in sorted {
            let position = &mut self.positions[at as usize];
            let Position { context, event, count, gram } = *position;
            if self.grams.last().is_none_or(|last| (last.context, last.event) != (context, event)) {
                let shorter = self.grams.get_mut(gram as usize).map_or(0, |suffix| {
                    suffix.lefts += 1;
                    suffix.state
                });
                let state = if event == end { NONE } else { self.states };
                self.states += u32::from(event != end);
                self.grams.push(Gram { context, event, count: 0, lefts: 0, state, shorter });
            }
            position.gram = self.grams.len() as u32 - 1;
            self.grams[position.gram as usize].count += count;
        }
        self.levels.push((self.grams.len(), contexts));

        let opening = if first { OPENING } else { NONE };
        let mut next = opening;
        for position in &mut self.positions {
            let after = if position.context == NONE {
                NONE
            } else {
                self.grams[position.gram as usize].state
            };
            position.context =
                std::mem::replace(&mut next, if position.event == end { opening } else { after });
        }
    }

    /// The chain on grams of up to `k` events, for k of at least 1.
    pub fn chain(&mut self, k: usize) -> Markov {
        while self.levels.len() < k {
            self.lengthen();
        }
        let states = self.levels[k - 1].1 as usize;
        let (mut ends, mut shorter, mut discounts) =
            (vec![0.0; states], vec![0; states], Vec::new());
        let (mut transitions, mut start) = (Vec::with_capacity(self.levels[k - 1].0), 0);
        for (level, &(end, _)) in self.levels[..k].iter().enumerate() {
            let longest = level + 1 == k;
            let mut spectrum = [0.0; 6];
            for gram in &self.grams[std::mem::replace(&mut start, end)..end] {
                // A shorter gram is used only when the longer ones fail, so what counts is in how
                // many contexts it is seen. Nothing comes before one that opens a string.
                let count = if longest || gram.lefts == 0 { gram.count } else { gram.lefts };
                spectrum[count.min(5) as usize] += 1.0;
                if gram.state == NONE {
                    ends[gram.context as usize] = count.into();
                    continue;
                }
                if !longest {
                    shorter[gram.state as usize] = gram.shorter;
                }
                let target = if longest { gram.shorter } else { gram.state };
                transitions.push((
                    gram.context,
                    Transition { symbol: gram.event, target, weight: count.into() },
                ));
            }
            discounts.push(discounts_of(spectrum));
        }
        let rows = transitions.chunk_by(|a, b| a.0 == b.0);
        let mut rows = rows.peekable();
        let rows = (0..states as StateId).map(|state| {
            let row = rows.next_if(|row| row[0].0 == state).unwrap_or_default();
            row.iter().map(|&(_, transition)| transition)
        });
        Markov::new(Table::from_sorted(self.symbols, rows), ends, shorter, discounts)
    }
}

/// The discounts of counts of 1, 2 and more, given how many grams have each small count.
fn discounts_of(spectrum: [f64; 6]) -> [f64; 3] {
    let y = spectrum[1] / (spectrum[1] + 2.0 * spectrum[2]);
    let estimates =
        [1, 2, 3].map(|c| c as f64 - (c + 1) as f64 * y * spectrum[c + 1] / spectrum[c]);
    // The estimates assume many rare grams. With few symbols or strings they mean nothing, and may
    // be negative or undefined.
    let sound =
        spectrum[1..5].iter().all(|&grams| grams >= 3.0) && estimates.iter().all(|&d| d > 0.05);
    if sound { estimates } else { [0.6, 1.0, 1.3] }
}
