//! Arrow tables, as Parquet files and data frames give them.
//!
//! The fields of a struct are columns of their own, named as in `trace.id`.

mod values;

use std::borrow::Cow;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};

use self::values::Values;
use super::rows::{Row, blank_symbol};
use super::table::Table;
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
        for index in 0..batch.num_rows() {
            line += 1;
            let row = ArrowRow { place: Place { file, line }, columns: &columns, index };
            if !columns.iter().all(|column| column.values.is_null(index)) {
                table.layout_at(&row)?;
                table.add(&row)?;
            }
        }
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

    fn list(&self, column: usize) -> Result<Option<Vec<Cow<'_, str>>>> {
        let values = &self.columns[column].values;
        if values.is_null(self.index) {
            return Err(blank_symbol(self.place));
        }
        let Some((items, indices)) = values.list(self.index) else { return Ok(None) };
        let symbol = |index| match self.text(column, items, index)? {
            // Cleaning would trim a space away, but among characters it is a symbol like any other.
            space if space == " " => Ok(space),
            text => Some(cleaned(text))
                .filter(|text| !text.is_empty())
                .ok_or_else(|| blank_symbol(self.place)),
        };
        indices.map(symbol).collect::<Result<_>>().map(Some)
    }

    #[inline]
    fn timestamp(&self, column: usize) -> Option<Timestamp> {
        self.columns[column].values.timestamp(self.index)
    }
}

#[inline]
fn cleaned(text: Cow<'_, str>) -> Cow<'_, str> {
    match text {
        Cow::Borrowed(text) => clean(text),
        // These are numbers and times, which are written clean.
        Cow::Owned(_) => text,
    }
}
