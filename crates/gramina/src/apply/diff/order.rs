//! Changes in how often a symbol follows a context. The constants are rules of thumb.

use rustc_hash::FxHashMap;

use super::{Behaviour, Change, Trend, evidence, is_significant};
use crate::data::templates::RARE_LINE;
use crate::{Alphabet, Symbol};

/// The most symbols in a context.
const MAX_CONTEXT: usize = 3;

/// The levels of the tests on contexts of one symbol, and of those on all others.
const SHORT_LEVEL: f64 = 0.01;
const OTHER_LEVEL: f64 = 0.003;

/// A change is described by one symbol of context, unless that has less than this share of the evidence.
const ENOUGH_EVIDENCE: f64 = 0.8;

/// What is seen fewer times cannot be significant, and so does not count as a test.
const MIN_HITS: f64 = 5.0;

/// In a large log anything is significant, so the odds must also change by this factor.
const MIN_ODDS_RATIO: f64 = 1.1;

/// Stands before a string and after it.
const EDGE: Symbol = Symbol::MAX;

/// Fills the start of a context that is shorter than the longest.
const BLANK: Symbol = Symbol::MAX - 1;

type Context = [Symbol; MAX_CONTEXT];

/// Sums over the cases, each of which is n times in a context and follows it x times with one symbol.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// Of x, of x², and of x n. For the context itself, x is n.
    count: f64,
    squares: f64,
    products: f64,
    /// The index of the weightiest such case.
    example: Option<usize>,
}

/// One side's sums, in the symbols of both. Those of a context itself are under the symbol [`BLANK`].
type Counts = FxHashMap<(Context, Symbol), Sums>;

fn length(context: &Context) -> usize {
    context.iter().filter(|&&symbol| symbol != BLANK).count()
}

fn count(side: &Behaviour, alphabet: &Alphabet, longest: usize) -> Counts {
    let symbols = side.alphabet.numbered_in(alphabet);
    let mut counts = Counts::default();
    let mut events = Vec::new();
    for (index, case) in side.cases.iter().enumerate().filter(|(_, case)| case.weight > 0.0) {
        let mut history = [BLANK; MAX_CONTEXT];
        history[MAX_CONTEXT - 1] = EDGE;
        events.clear();
        for symbol in case
            .string
            .iter()
            .map(|&symbol| symbols.get(symbol as usize).copied().unwrap_or(alphabet.unknown()))
            .chain([EDGE])
        {
            for kept in 0..=longest.min(length(&history)) {
                let mut context = history;
                context[..MAX_CONTEXT - kept].fill(BLANK);
                events.push((context, symbol));
            }
            history.rotate_left(1);
            history[MAX_CONTEXT - 1] = symbol;
        }
        events.sort_unstable();
        for in_context in events.chunk_by(|a, b| a.0 == b.0) {
            let alike = in_context.chunk_by(|a, b| a == b).map(|same| (same[0], same.len()));
            for (key, times) in alike.chain([((in_context[0].0, BLANK), in_context.len())]) {
                let sums = counts.entry(key).or_default();
                sums.count += case.weight * times as f64;
                sums.squares += case.weight * (times * times) as f64;
                sums.products += case.weight * (times * in_context.len()) as f64;
                sums.example = sums
                    .example
                    .filter(|&other| side.cases[other].weight >= case.weight)
                    .or(Some(index));
            }
        }
    }
    counts
}

/// The test of one symbol in one context.
struct Test {
    context: Context,
    symbol: Symbol,
    trend: Trend,
    shares: [f64; 2],
    bits: f64,
    examples: [Option<usize>; 2],
}

impl Test {
    /// `None` if there is too little to test, as where one side never comes to the context.
    fn new((context, symbol): (Context, Symbol), counts: &[Counts; 2]) -> Option<Self> {
        let visits = [*counts[0].get(&(context, BLANK))?, *counts[1].get(&(context, BLANK))?];
        let own =
            counts.each_ref().map(|side| side.get(&(context, symbol)).copied().unwrap_or_default());
        let [hits, totals] = [own, visits].map(|both| both.map(|sums| sums.count));
        let (all_hits, all) = (hits[0] + hits[1], totals[0] + totals[1]);
        if all_hits.min(all - all_hits) < MIN_HITS {
            return None;
        }
        let share = all_hits / all;
        let spread = |at: usize| {
            own[at].squares - 2.0 * share * own[at].products + share * share * visits[at].squares
        };
        let design_effect = ((spread(0) + spread(1)) / (all * share * (1.0 - share))).max(1.0);
        let shares = [hits[0] / totals[0], hits[1] / totals[1]];
        let trend = match shares {
            [0.0, _] => Trend::New,
            [_, 0.0] => Trend::Gone,
            [earlier, later] if later > earlier => Trend::Likelier,
            _ => Trend::Rarer,
        };
        // Any change shifts the shares of all symbols, so those count only if they start or end at zero.
        let is_telling = length(&context) > 0 || matches!(trend, Trend::New | Trend::Gone);
        let bits = evidence(hits, totals) / design_effect;
        is_telling.then_some(Self {
            context,
            symbol,
            trend,
            shares,
            bits,
            examples: own.map(|sums| sums.example),
        })
    }

    fn is_short(&self) -> bool {
        length(&self.context) == 1
    }

    fn rises(&self) -> bool {
        self.shares[1] > self.shares[0]
    }

    fn is_large(&self) -> bool {
        let [earlier, later] = self.shares.map(|share| share / (1.0 - share));
        earlier.max(later) >= MIN_ODDS_RATIO * earlier.min(later)
    }

    /// Whether the two are one change, seen with more context or less.
    fn overlaps(&self, other: &Self) -> bool {
        let lasts = [self, other].map(|test| test.context[MAX_CONTEXT - 1]);
        self.symbol == other.symbol
            && self.rises() == other.rises()
            && (lasts[0] == lasts[1] || lasts.contains(&BLANK))
    }

    fn to_change(&self, sides: [&Behaviour; 2], alphabet: &Alphabet) -> Change {
        let side = usize::from(self.rises());
        let case = &sides[side].cases[self.examples[side].expect("its share there is above zero")];
        let (example_id, example) = sides[side].example(case);
        let name = |&symbol: &Symbol| (symbol < BLANK).then(|| alphabet.name(symbol).to_owned());
        Change {
            trend: self.trend,
            symbol: name(&self.symbol),
            after: self.context.iter().filter_map(name).collect(),
            from_start: self.context.contains(&EDGE),
            values: self.shares,
            quantile: None,
            weight: self.bits,
            example_id,
            example,
        }
    }
}

pub(super) fn changes(sides: [&Behaviour; 2]) -> Vec<Change> {
    let alphabet = Alphabet::new(sides.iter().flat_map(|side| side.alphabet.names()));
    // What a model says of a long context comes from how its states were merged, as much as from its log.
    let longest = if sides.iter().any(|side| side.is_drawn()) { 1 } else { MAX_CONTEXT };
    let counts: [Counts; 2] =
        rayon::join(|| count(sides[0], &alphabet, longest), || count(sides[1], &alphabet, longest))
            .into();
    let keys = counts[0].keys().chain(counts[1].keys().filter(|key| !counts[0].contains_key(key)));
    // Rare lines are pooled only on the side whose templates were mined first.
    let ignored = [BLANK, alphabet.symbol(RARE_LINE), alphabet.unknown()];
    let mut tests: Vec<Test> = keys
        .filter(|(_, symbol)| !ignored.contains(symbol))
        .filter_map(|&key| Test::new(key, &counts))
        .collect();
    let short_count = tests.iter().filter(|test| test.is_short()).count();
    let other_count = tests.len() - short_count;
    tests.retain(|test| {
        let (family, level) =
            if test.is_short() { (short_count, SHORT_LEVEL) } else { (other_count, OTHER_LEVEL) };
        test.is_large() && is_significant(test.bits, family, level)
    });
    let merit = |test: &Test| if test.is_short() { test.bits } else { ENOUGH_EVIDENCE * test.bits };
    let place = |test: &Test| (length(&test.context), test.context, test.symbol);
    tests.sort_by(|a, b| merit(b).total_cmp(&merit(a)).then(place(a).cmp(&place(b))));
    let mut chosen = FxHashMap::<Symbol, Vec<Test>>::default();
    for test in tests {
        let rivals = chosen.entry(test.symbol).or_default();
        if !rivals.iter().any(|rival| rival.overlaps(&test)) {
            rivals.push(test);
        }
    }
    chosen.values().flatten().map(|test| test.to_change(sides, &alphabet)).collect()
}
