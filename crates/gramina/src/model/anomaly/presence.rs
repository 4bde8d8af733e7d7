//! Which symbols normal strings have, however often and wherever.
//!
//! A failure often shows as a kind of event that normal strings never have, or as the lack of one
//! that they all have. The share of strings with each symbol hardly changes if a few anomalies are
//! among them, so this signal stands up to dirty training data.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::{Sample, Symbol};

/// The most symbols whose absence is noticed. One bit of a word stands for each.
const MAX_USUAL: usize = u128::BITS as usize;
/// Added to each count of strings, so that a new symbol has a finite surprise.
const PSEUDO_COUNT: f64 = 0.5;

/// How many training strings have each symbol.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub(super) struct Presence {
    strings: u64,
    with_symbol: Vec<u64>,
    /// The symbols that most strings have, the commonest first.
    #[serde(skip)]
    usual: Vec<Symbol>,
    /// For each symbol, the bit of its place in `usual`, or zero.
    #[serde(skip)]
    usual_bits: Vec<u128>,
    /// The [allowance](Self::allowance) of each symbol, and last of the unknown one.
    #[serde(skip)]
    allowances: Vec<f64>,
}

#[derive(Deserialize)]
struct Stored {
    strings: u64,
    with_symbol: Vec<u64>,
}

/// The rarest fact about which symbols a string has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rarity {
    /// The surprise at a normal string's having, or lacking, the symbol.
    pub bits: f64,
    pub symbol: Symbol,
    pub is_missing: bool,
}

impl From<Stored> for Presence {
    fn from(Stored { strings, with_symbol }: Stored) -> Self {
        let count = |symbol: &Symbol| with_symbol[*symbol as usize];
        let symbols = 0..with_symbol.len() as Symbol;
        let mut usual: Vec<Symbol> = symbols.filter(|symbol| count(symbol) > strings / 2).collect();
        usual.sort_by_key(|symbol| Reverse(count(symbol)));
        usual.truncate(MAX_USUAL);
        let mut usual_bits = vec![0; with_symbol.len()];
        for (place, &symbol) in usual.iter().enumerate() {
            usual_bits[symbol as usize] = 1 << place;
        }
        let allowance = |&having: &u64| {
            ((strings as f64 + PSEUDO_COUNT) / (having as f64 + PSEUDO_COUNT)).sqrt()
        };
        let allowances = with_symbol.iter().chain([&0]).map(allowance).collect();
        Self { strings, with_symbol, usual, usual_bits, allowances }
    }
}

impl Presence {
    pub fn of(sample: &Sample) -> Self {
        let mut with_symbol = vec![0; sample.alphabet().len()];
        let mut last_example = vec![usize::MAX; with_symbol.len()];
        for (at, example) in sample.examples().enumerate() {
            for &symbol in example.string {
                let is_first = last_example[symbol as usize] != at;
                with_symbol[symbol as usize] += u64::from(is_first) * u64::from(example.count);
                last_example[symbol as usize] = at;
            }
        }
        Stored { strings: sample.strings(), with_symbol }.into()
    }

    pub fn fits(&self, symbols: usize) -> bool {
        self.with_symbol.len() <= symbols
    }

    /// A rare symbol is surprising wherever it stands, which says little about the order of events.
    /// So in judging the order, its probability is multiplied by this, which takes half of its
    /// rarity off its surprise.
    #[inline]
    pub fn allowance(&self, symbol: Symbol) -> f64 {
        self.allowances.get(symbol as usize).copied().unwrap_or(1.0)
    }

    /// `own` of the counted strings are `string` itself: 1 if it is from the sample, and else 0.
    pub fn rarity(&self, string: &[Symbol], own: u64) -> Rarity {
        if self.strings == 0 {
            return Rarity::default();
        }
        let mut rarest = Rarity::default();
        let mut fewest = self.strings;
        let mut usual_seen = 0;
        for &symbol in string {
            let having = self.having(symbol);
            usual_seen |= self.usual_bits.get(symbol as usize).copied().unwrap_or(0);
            if having < fewest {
                fewest = having;
                rarest.symbol = symbol;
            }
        }
        if let Some(&symbol) = self.usual.get(usual_seen.trailing_ones() as usize) {
            let lacking = self.strings.saturating_sub(self.with_symbol[symbol as usize]);
            if lacking < fewest {
                fewest = lacking;
                rarest = Rarity { symbol, is_missing: true, ..rarest };
            }
        }
        Rarity { bits: self.bits(fewest, own), ..rarest }
    }

    /// The rarity of a new string's having `symbol`.
    pub fn rarity_of(&self, symbol: Symbol) -> Rarity {
        Rarity { bits: self.bits(self.having(symbol), 0), symbol, is_missing: false }
    }

    /// How many strings have `symbol`.
    #[inline]
    pub fn having(&self, symbol: Symbol) -> u64 {
        self.with_symbol.get(symbol as usize).copied().unwrap_or(0)
    }

    /// The surprise at what so many `strings` show, if `own` of them do not count.
    fn bits(&self, strings: u64, own: u64) -> f64 {
        let others = |strings: u64| strings.saturating_sub(own) as f64 + PSEUDO_COUNT;
        (others(self.strings) / others(strings)).log2()
    }
}
