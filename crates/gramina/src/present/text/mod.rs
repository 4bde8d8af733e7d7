//! Text for people: summaries, transition tables, and the results of each job.

mod anomalies;
mod changes;
mod classes;
mod learning;
mod results;
mod summary;
mod transitions;

pub use self::anomalies::{finding, flagged, followed, outliers, set_aside};
pub(crate) use self::anomalies::{least_likely, oddity, raw_lines, reason, repair};
pub use self::changes::change;
pub(crate) use self::changes::{change_place, change_values};
pub use self::learning::{
    alternatives, curve, describe_sample, lattice, learning_notes, mislabelled, steps,
};
pub(crate) use self::results::{GUESS, NO_TRANSITION, events};
pub use self::results::{differences, evaluation, evaluation_notes, unknown_symbols};
pub(crate) use self::summary::{SLOW_QUANTILE, size, summary_without_classes};
pub use self::summary::{details, overview, summary};
pub use self::transitions::transition_table;
use crate::apply::Estimate;

/// The widest that a column is padded to. A longer cell only pushes its own row out of line.
const MAX_COLUMN_WIDTH: usize = 60;

/// Rows of cells in aligned columns. The first row says how many there are.
pub(crate) fn columns(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.first().map_or(0, Vec::len)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width).min(MAX_COLUMN_WIDTH);
        }
    }
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A value, with its standard error if it has one.
pub fn estimate(Estimate { value, error }: Estimate) -> String {
    match error {
        Some(error) => format!("{value:.4} ± {error:.4}"),
        None => format!("{value:.4}"),
    }
}

/// The first row of a table.
fn header<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(String::from).into()
}
