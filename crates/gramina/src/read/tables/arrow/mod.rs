//! Arrow tables, as Parquet files and data frames give them.
//!
//! The fields of a struct are columns of their own, named as in `trace.id`.

mod values;

use std::borrow::Cow;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};

use self::values::Values;
use super::rows::{Row, blank_symbol, cleaned, is_missing, list_symbol};
use super::table::{PREVIEW_ROWS, Table};
use crate::display::quoted;
use crate::read::clean;
use crate::read::logs::time::Timestamp;
use crate::read::part::{Destination, Shape};
use crate::{Place, Result};

pub(crate) fn read(
    batches: impl Iterator<Item = Result<RecordBatch>>,
    to: Destination<'_>,
) -> Result<Shape> {
    let file = to.name;
    let mut batches = batches.peekable();
    let names: Vec<String> = match batches.peek() {
        Some(Ok(first)) => columns(first).into_iter().map(|column| column.name).collect(),
        Some(Err(_)) | None => Vec::new(),
    };
    let mut table = Table::new(to, 1, names, &[]);
    let mut line = 0;
    for batch in batches {
        let batch = batch?;
        let columns = columns(&batch);
        if !columns.iter().map(|column| &column.name).eq(table.names()) {
            return Err(Place { file, line: line + 1 }
                .error("these rows have other columns than those above"));
        }
        let row = |index: usize| ArrowRow {
            place: Place { file, line: line + 1 + index as u64 },
            columns: &columns,
            index,
        };
        if line == 0 {
            for index in 0..batch.num_rows().min(PREVIEW_ROWS) {
                table.preview(&row(index));
            }
        }
        for index in 0..batch.num_rows() {
            // An empty row is no event. Among strings it is an error, as each row gets an answer.
            let has_events = table.layout_at(&row(index))?.has_events();
            if !has_events || !columns.iter().all(|column| column.values.is_null(index)) {
                table.add(&row(index))?;
            }
        }
        line += batch.num_rows() as u64;
    }
    table.finish()
}

struct Column<'a> {
    name: String,
    values: Values<'a>,
}

fn columns(batch: &RecordBatch) -> Vec<Column<'_>> {
    let mut columns = Vec::new();
    for (field, array) in batch.schema_ref().fields().iter().zip(batch.columns()) {
        flatten(clean(field.name()).into_owned(), array, &mut columns);
    }
    columns
}

fn flatten<'a>(name: String, array: &'a dyn Array, columns: &mut Vec<Column<'a>>) {
    let Some(nested) = array.as_struct_opt() else {
        return columns.push(Column { name, values: Values::new(array) });
    };
    for (field, inner) in nested.fields().iter().zip(nested.columns()) {
        flatten(format!("{name}.{}", field.name()), inner, columns);
    }
}

struct ArrowRow<'a, 'batch> {
    place: Place<'a>,
    columns: &'a [Column<'batch>],
    index: usize,
}

impl ArrowRow<'_, '_> {
    /// The text at `index` of the `values` of a `column`, or of the items of its lists.
    #[inline]
    fn text<'v>(
        &self,
        column: usize,
        values: &'v Values<'_>,
        index: usize,
    ) -> Result<Cow<'v, str>> {
        values.text(index).ok_or_else(|| {
            let name = quoted(&self.columns[column].name);
            self.place.error(format!("the value in the column {name} is not a text or a number"))
        })
    }
}

impl Row for ArrowRow<'_, '_> {
    fn place(&self) -> Place<'_> {
        self.place
    }

    #[inline]
    fn cell(&self, column: usize) -> Result<Cow<'_, str>> {
        Ok(cleaned(self.text(column, &self.columns[column].values, self.index)?))
    }

    #[inline]
    fn lacks(&self, column: usize, missing: &[String]) -> bool {
        // A time need not be spelled to see that it is there.
        if let Some(timestamp) = self.timestamp(column) {
            return timestamp == Timestamp::MISSING;
        }
        self.cell(column).is_ok_and(|text| is_missing(&text, missing))
    }

    fn list(&self, column: usize) -> Result<Option<Vec<Cow<'_, str>>>> {
        let values = &self.columns[column].values;
        if values.is_null(self.index) {
            return Err(blank_symbol(self.place));
        }
        let Some((items, indices)) = values.list(self.index) else { return Ok(None) };
        let symbol = |index| list_symbol(self.place, self.text(column, items, index)?);
        indices.map(symbol).collect::<Result<_>>().map(Some)
    }

    #[inline]
    fn timestamp(&self, column: usize) -> Option<Timestamp> {
        self.columns[column].values.timestamp(self.index)
    }
}
