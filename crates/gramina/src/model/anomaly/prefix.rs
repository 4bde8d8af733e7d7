//! The signals of a case that has not ended yet.
//!
//! Only the highest surprise and the rarest symbol are known of it, and both can only rise. So a case
//! that is flagged early would as a rule be flagged at its end too, and costs no further false alarm.

use super::Calibration;
use super::signals::{Signals, Surprise, bits_of};
use crate::Symbol;

/// What the events of a case have shown so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prefix {
    /// The least probability of any event after its allowance, and that event's index.
    least: f64,
    position: usize,
    /// The symbol that the fewest training strings have.
    rarest: Option<Symbol>,
}

impl Prefix {
    pub const EMPTY: Self = Self { least: 1.0, position: 0, rarest: None };
}

impl Calibration {
    /// Adds the `symbol` at `position`, which had this `probability`. Returns whether a signal has risen.
    #[inline]
    pub(crate) fn extend(
        &self,
        prefix: &mut Prefix,
        position: usize,
        symbol: Symbol,
        probability: f64,
    ) -> bool {
        let allowed = probability * self.presence.allowance(symbol);
        let is_least_likely = allowed < prefix.least;
        if is_least_likely {
            prefix.least = allowed;
            prefix.position = position;
        }
        let is_rarest = prefix
            .rarest
            .is_none_or(|rarest| self.presence.having(symbol) < self.presence.having(rarest));
        if is_rarest {
            prefix.rarest = Some(symbol);
        }
        is_least_likely || is_rarest
    }

    /// Its signals. Those that need a whole string have their usual values.
    pub(crate) fn prefix_signals(&self, prefix: Prefix) -> Signals {
        Signals {
            surprise: Surprise {
                position: prefix.position,
                highest: bits_of(prefix.least),
                mean: self.terms.mean.usual,
            },
            distance: self.terms.distance.usual,
            rarity: prefix.rarest.map(|symbol| self.presence.rarity_of(symbol)).unwrap_or_default(),
            disorder: f64::NEG_INFINITY,
        }
    }
}
