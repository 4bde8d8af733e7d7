//! Turns one row of a table into a string or an event, whatever the table's format.

use std::borrow::Cow;

use super::layout::Layout;
use crate::data::columns::NONE;
use crate::display::quoted;
use crate::error::message;
use crate::read::clean;
use crate::read::logs::events::{Event, ID_JOINT, JOINT};
use crate::read::logs::time::{TimeParser, Timestamp, When};
use crate::read::part::{Arrival, Destination};
use crate::{Error, Place, Record, Result, Setting, Text};

/// One row of a table. Its cells are decoded only on demand, since most columns are not used.
pub(super) trait Row {
    fn place(&self) -> Place<'_>;

    /// The cleaned text in a column. It is empty if the row has nothing there.
    fn cell(&self, column: usize) -> Result<Cow<'_, str>>;

    /// Whether it has nothing in a column, or one of the texts in `missing`.
    fn lacks(&self, column: usize, missing: &[String]) -> bool {
        self.cell(column).is_ok_and(|text| is_missing(&text, missing))
    }

    /// The symbols in a column, if it holds a list and not a text.
    fn list(&self, _column: usize) -> Result<Option<Vec<Cow<'_, str>>>> {
        Ok(None)
    }

    /// The time in a column, if it holds a value that needs no parsing.
    fn timestamp(&self, _column: usize) -> Option<Timestamp> {
        None
    }
}

/// A row, and the texts that stand for a missing value in it.
pub(super) struct Cells<'a, R> {
    pub row: &'a R,
    pub missing: &'a [String],
}

impl<'a, R: Row> Cells<'a, R> {
    #[inline]
    pub fn add_event(
        &self,
        layout: &Layout,
        times: &mut TimeParser,
        to: &mut Destination<'_>,
    ) -> Result<()> {
        let place = self.row.place();
        let case = self.required(&layout.case, ID_JOINT, "case")?;
        let activity = self.required(&layout.symbol, JOINT, "activity")?;
        let phase = self.joined(layout.lifecycle.as_slice(), "")?;
        let (when, time_text) = self.when(&layout.time, times)?;
        // NULL and the like are real answers in protocols, so they stand.
        let output = layout.output.map(|column| self.row.cell(column)).transpose()?;
        let output = output.as_deref().map(without_zero_decimal);
        if let Some(live) = &mut to.live {
            let Some(symbol) = to.log.live_symbol(&activity, &phase, to.options) else {
                return Ok(());
            };
            let seconds = to
                .log
                .live_times
                .seconds(when.timestamp, to.options.dates())
                .filter(|_| !to.log.has_step_numbers);
            let case = Some(&*case);
            return live(Arrival {
                place,
                case,
                symbol: &symbol,
                is_new_line: false,
                seconds,
                line: None,
            });
        }
        let piece = to.log.case(place.line, &case, when.timestamp.scale);
        if let Some(label) = self.label(layout)? {
            to.log.label(place, piece, without_zero_decimal(&label))?;
        }
        to.log.add(
            place,
            piece,
            &Event { activity: &activity, output, phase: &phase, when, time_text: &time_text },
        )
    }

    pub fn add_string(&self, layout: &Layout, to: &mut Destination<'_>) -> Result<()> {
        let place = self.row.place();
        let list = match layout.sequence[..] {
            [column] => self.row.list(column)?,
            _ => Some(self.values(&layout.sequence)?),
        };
        let (cell, symbols): (Cow<'_, str>, Vec<&str>);
        let text = if let Some(list) = &list {
            // A column of a wide table that has gaps is often saved as floats.
            let is_wide = layout.sequence.len() > 1;
            symbols = list
                .iter()
                .map(|symbol| if is_wide { without_zero_decimal(symbol) } else { symbol })
                .collect();
            Text::List(&symbols)
        } else {
            cell = self.row.cell(layout.sequence[0])?;
            Text::from_line(&cell)
        };
        let output_list = layout.output.map(|column| self.row.list(column)).transpose()?.flatten();
        let outputs: Vec<&str> = output_list.iter().flatten().map(|name| &**name).collect();
        let text_column = layout.output.filter(|_| output_list.is_none());
        let output_cell = text_column.map(|column| self.row.cell(column)).transpose()?;
        let output = layout
            .output
            .map(|_| output_cell.as_deref().map_or(Text::List(&outputs), Text::from_line));
        // An id such as NA only names the string, so it stands.
        let id = Cells { missing: &[], ..*self }.joined(&layout.case, JOINT)?;
        let label = self.label(layout)?;
        let count = layout.count.map_or(Ok("".into()), |column| self.row.cell(column))?;
        (to.strings)(Record {
            id: Some(&*id).filter(|id| !id.is_empty()),
            label: label.as_deref().map(without_zero_decimal),
            output,
            count: parse_count(place, &count)?,
            ..Record::new(place, text)
        })
    }

    #[inline]
    fn label(&self, layout: &Layout) -> Result<Option<Cow<'a, str>>> {
        let label = layout.label.map(|column| self.row.cell(column)).transpose()?;
        Ok(label.filter(|label| !label.is_empty()))
    }

    /// The text in a column, which is empty if it stands for a missing value.
    #[inline]
    fn value(&self, column: usize) -> Result<Cow<'a, str>> {
        let text = self.row.cell(column)?;
        Ok(if is_missing(&text, self.missing) { "".into() } else { text })
    }

    /// The values in `columns` that are not missing.
    fn values(&self, columns: &[usize]) -> Result<Vec<Cow<'a, str>>> {
        let values = columns.iter().map(|&column| self.value(column));
        values.filter(|value| !value.as_ref().is_ok_and(|value| value.is_empty())).collect()
    }

    /// The values in `columns`, with `joint` between them. It is empty if all are missing.
    #[inline]
    fn joined(&self, columns: &[usize], joint: &str) -> Result<Cow<'a, str>> {
        match *columns {
            [] => Ok("".into()),
            [column] => self.value(column),
            _ => {
                let values: Vec<_> =
                    columns.iter().map(|&column| self.value(column)).collect::<Result<_>>()?;
                let is_missing = values.iter().all(|value| value.is_empty());
                Ok(if is_missing { "".into() } else { values.join(joint).into() })
            }
        }
    }

    /// The same, for columns that hold `what` every event needs.
    #[inline]
    fn required(&self, columns: &[usize], joint: &str, what: &str) -> Result<Cow<'a, str>> {
        let value = self.joined(columns, joint)?;
        if !value.is_empty() {
            return Ok(value);
        }
        let fault = format!("this event has no {what}; fill it in, or remove the row");
        let mark = self.row.cell(columns[0])?;
        Err(self.row.place().error(if mark.is_empty() {
            message![fault]
        } else {
            message![
                fault,
                format!(". If {} is a name, give ", quoted(&mark)),
                Setting::Missing.to(NONE)
            ]
        }))
    }

    /// The time in `columns`, and its text.
    #[inline]
    fn when(&self, columns: &[usize], times: &mut TimeParser) -> Result<(When, Cow<'a, str>)> {
        let (when, text) = match *columns {
            [] => return Ok((Timestamp::MISSING.into(), "".into())),
            [column] => {
                if let Some(timestamp) = self.row.timestamp(column) {
                    return Ok((timestamp.into(), "".into()));
                }
                let text = self.value(column)?;
                (times.parse(&text).map(When::from), text)
            }
            [ref first @ .., last] => {
                let mut text = self.joined(first, " ")?.into_owned() + " ";
                let last_start = text.len();
                text += &self.value(last)?;
                (times.parse_cells(&text, last_start), text.into())
            }
        };
        let when = when.ok_or_else(|| self.row.place().error(times.fault(text.trim())))?;
        Ok((when, text))
    }
}

#[inline]
pub(super) fn is_missing(text: &str, marks: &[String]) -> bool {
    text.is_empty() || marks.iter().any(|mark| mark == text)
}

/// Turns `1.0` into `1`. A column of whole numbers with a gap in it is often saved as floats.
fn without_zero_decimal(cell: &str) -> &str {
    let whole = cell.strip_suffix(".0").or(cell.strip_suffix(",0"));
    whole.filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell)
}

/// How many strings a row stands for, which is one if its `cell` is empty.
pub(crate) fn parse_count(place: Place<'_>, cell: &str) -> Result<u32> {
    if cell.is_empty() {
        return Ok(1);
    }
    without_zero_decimal(cell).parse().map_err(|_| {
        place.error(message![
            format!("the count {} is not a whole number; ", quoted(cell)),
            "write it in digits alone, or give ",
            Setting::CountColumn.to(NONE),
        ])
    })
}

/// An `item` of a list at `place` as a symbol.
pub(super) fn list_symbol<'a>(place: Place<'_>, item: Cow<'a, str>) -> Result<Cow<'a, str>> {
    // Cleaning would trim a space away, but among characters it is a symbol like any other.
    let symbol = if item == " " { item } else { cleaned(item) };
    if symbol.is_empty() { Err(blank_symbol(place)) } else { Ok(symbol) }
}

#[inline]
pub(super) fn cleaned(text: Cow<'_, str>) -> Cow<'_, str> {
    match text {
        Cow::Borrowed(text) => clean(text),
        Cow::Owned(text) if clean(&text) == text => text.into(),
        Cow::Owned(text) => clean(&text).into_owned().into(),
    }
}

/// The error for a sequence that is null, or that has a null or a blank among its symbols.
pub(super) fn blank_symbol(place: Place<'_>) -> Error {
    place.error("the sequence, or a symbol in it, is null or blank; fill it in or remove it, or write ε for a blank output")
}
