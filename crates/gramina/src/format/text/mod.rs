//! Text for people: numbers, columns, summaries and transition tables.

mod summary;
mod transitions;

pub use summary::{candidates, facts, summary};
pub use transitions::transition_table;

use crate::eval::Estimate;

/// "1 state", "2 states".
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// A number to three significant digits.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        size if (1e-3..1e6).contains(&size) => {
            format!("{value:.*}", (2.0 - (1.0005 * size).log10().floor()).max(0.0) as usize)
        }
        _ => format!("{value:.2e}"),
    }
}

/// Rows of cells in aligned columns.
pub fn columns(rows: &[Vec<String>]) -> String {
    let width = |at: usize| {
        rows.iter()
            .filter_map(|row| row.get(at))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> =
        (0..rows.first().map_or(0, Vec::len)).map(|at| width(at).min(60)).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A value, with its standard error if it has one.
pub fn estimate(estimate: Estimate) -> String {
    format!(
        "{:.4}{}",
        estimate.value,
        estimate.error.map_or(String::new(), |error| format!(" ± {error:.4}"))
    )
}

/// A share as a percentage, to one decimal.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
