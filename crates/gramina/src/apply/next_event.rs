//! Measures how often the likeliest next event is the one that comes.

use rustc_hash::FxHashMap;

use crate::Symbol;
use crate::model::{Distribution, Run, likeliest};

/// Each guess looks at every symbol, so it is not made for a larger alphabet. A round number.
const MAX_SYMBOLS: usize = 1_000;

/// The most states whose guesses are remembered. A round number, which bounds the memory.
const MAX_REMEMBERED: usize = 1_000_000;

/// How many events were guessed, and how many rightly.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hits {
    right: u64,
    all: u64,
}

impl Hits {
    pub fn join(&mut self, other: Self) {
        self.right += other.right;
        self.all += other.all;
    }

    pub fn accuracy(self) -> Option<f64> {
        (self.all > 0).then(|| self.right as f64 / self.all as f64)
    }
}

#[derive(Default)]
pub(super) struct Guesser {
    /// The index of the likeliest event in each state so far.
    guesses: FxHashMap<[u32; 2], usize>,
    events: Vec<f64>,
}

impl Guesser {
    /// Guesses what follows each symbol of a `string` that occurs `count` times, be it a symbol or the end.
    pub fn hits(&mut self, distribution: &dyn Distribution, string: &[Symbol], count: u32) -> Hits {
        let mut hits = Hits::default();
        if distribution.symbol_count() > MAX_SYMBOLS {
            return hits;
        }
        let end = distribution.event_count() - 1;
        let mut run = distribution.start();
        for (at, &symbol) in string.iter().enumerate() {
            distribution.step(&mut run, symbol);
            let next = string.get(at + 1).map_or(end, |&next| next as usize);
            hits.right += u64::from(self.guess(distribution, &run) == next) * u64::from(count);
            hits.all += u64::from(count);
        }
        hits
    }

    fn guess(&mut self, distribution: &dyn Distribution, run: &Run) -> usize {
        let key = distribution.state_key(run);
        if let Some(&guess) = key.and_then(|key| self.guesses.get(&key)) {
            return guess;
        }
        self.events.resize(distribution.event_count(), 0.0);
        distribution.next(run, &mut self.events);
        let guess = likeliest(&self.events) as usize;
        if let Some(key) = key.filter(|_| self.guesses.len() < MAX_REMEMBERED) {
            self.guesses.insert(key, guess);
        }
        guess
    }
}
