//! The changes between two logs, in words.

use crate::apply::Change;
use crate::display::{duration, number, printable, quoted};

/// A row with tabs between how it has changed, what has, where, the two values, and an example.
pub fn change(change: &Change) -> String {
    let symbol = change.symbol.as_deref().map_or("(end)".into(), printable);
    let after: Vec<String> = change.after.iter().map(|name| quoted(name)).collect();
    let place = match (after.is_empty(), change.from_start) {
        (true, true) => "at the start".into(),
        (true, false) => "anywhere".into(),
        (false, true) => format!("after starting with {}", after.join(", ")),
        (false, false) => format!("after {}", after.join(", ")),
    };
    let values = match change.quantile {
        Some(quantile) => {
            let [earlier, later] = change.values.map(duration);
            format!("{earlier} → {later} at percentile {}", number(100.0 * quantile))
        }
        None => change.values.map(|share| number(100.0 * share) + "%").join(" → "),
    };
    let example = change.example_id.clone().unwrap_or_else(|| change.example.join(", "));
    format!("{}\t{symbol}\t{place}\t{values}\tas in {}", change.trend, printable(&example))
}
