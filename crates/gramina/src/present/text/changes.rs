//! The changes between two logs, in words.

use crate::apply::Change;
use crate::display::{duration, number, printable, quoted};

/// A quantile this near to one half is called the median.
const NEAR_MEDIAN: f64 = 0.02;

/// A row with tabs between how it has changed, what has, where, the two values, and an example.
pub fn change(change: &Change) -> String {
    let symbol = change.symbol.as_deref().map_or("(end)".into(), printable);
    let example = change.example_id.clone().unwrap_or_else(|| change.example.join(", "));
    let [place, values] = [change_place(change), change_values(change)];
    format!("{}\t{symbol}\t{place}\t{values}\tas in {}", change.trend, printable(&example))
}

pub(crate) fn change_place(change: &Change) -> String {
    let after: Vec<String> = change.after.iter().map(|name| quoted(name)).collect();
    match (after.is_empty(), change.from_start) {
        (true, true) => "at the start".into(),
        (true, false) => "anywhere".into(),
        (false, true) => format!("after starting with {}", after.join(", ")),
        (false, false) => format!("after {}", after.join(", ")),
    }
}

pub(crate) fn change_values(change: &Change) -> String {
    let Some(quantile) = change.quantile else {
        return change.values.map(|share| number(100.0 * share) + "%").join(" → ");
    };
    let [earlier, later] = change.values.map(duration);
    let is_median = (quantile - 0.5).abs() < NEAR_MEDIAN;
    let place = if is_median {
        "the median".into()
    } else {
        format!("percentile {}", number(100.0 * quantile))
    };
    format!("{earlier} → {later} at {place}")
}
