//! Takes the rows of one table, whatever its format, and keeps its layout up to date.
//!
//! The layout is guessed at the first row. It is guessed again whenever a column gets its first
//! value, or a new column appears, so that a blank in the first row hides nothing.

use super::layout::{Clues, Example, Layout};
use super::names::{self, given_columns, key};
use super::rows::{Cells, Row};
use crate::data::columns::{NONE, Role};
use crate::error::message;
use crate::read::logs::time::TimeParser;
use crate::read::part::{Destination, Shape};
use crate::{Column, Place, Result};

/// Takes the rows of one table.
pub(super) struct Table<'a> {
    to: Destination<'a>,
    /// The line of the header.
    line: u64,
    names: Vec<String>,
    keys: Vec<String>,
    examples: Vec<Example>,
    /// The columns that have had no value yet.
    blank: Vec<usize>,
    layout: Option<Layout>,
    /// Whether something has changed since the layout was guessed.
    is_stale: bool,
    /// Whether later rows may bring more columns.
    may_grow: bool,
    /// The texts that stand for a missing value.
    missing: Vec<String>,
    times: TimeParser,
}

impl<'a> Table<'a> {
    /// A table whose header, at `line`, has these `names`. In its format, the texts in `missing`
    /// usually stand for a missing value.
    pub fn new(to: Destination<'a>, line: u64, names: Vec<String>, missing: &[&str]) -> Self {
        let missing = match to.options.pick(|reading| &reading.missing) {
            Some(given) if given == NONE => Vec::new(),
            Some(given) => vec![given.clone()],
            None => missing.iter().map(|&text| text.into()).collect(),
        };
        let times = TimeParser::new(to.options.pick(|reading| &reading.time_format).cloned());
        let mut table = Self {
            to,
            line,
            names: Vec::new(),
            keys: Vec::new(),
            examples: Vec::new(),
            blank: Vec::new(),
            layout: None,
            is_stale: true,
            may_grow: names.is_empty(),
            missing,
            times,
        };
        for name in names {
            table.add_column(name);
        }
        table
    }

    /// Adds a column, and returns its index.
    pub fn add_column(&mut self, name: String) -> usize {
        let column = self.names.len();
        let surveyed = self.to.options.survey.as_ref().and_then(|whole| whole.examples.get(&name));
        self.keys.push(key(&name));
        self.names.push(name);
        self.examples.push(Example::default());
        self.is_stale = true;
        match surveyed {
            Some(text) => self.set_example(column, text),
            None => self.blank.push(column),
        }
        column
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The first column whose name has this [`key`].
    pub fn column_with_key(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|other| other == key && !key.is_empty())
    }

    /// The number of cases so far.
    pub fn case_count(&self) -> usize {
        self.to.log.piece_count()
    }

    /// The layout, as all the rows up to this one show it.
    #[inline]
    pub fn layout_at(&mut self, row: &impl Row) -> Result<&Layout> {
        if self.layout.as_ref().is_none_or(Layout::has_events) {
            self.look_for_examples(row);
        }
        if self.is_stale {
            self.guess(row.place())?;
        }
        Ok(self.layout.get_or_insert_default())
    }

    /// Takes a row, for which [`Self::layout_at`] has been called.
    #[inline]
    pub fn add(&mut self, row: &impl Row) -> Result<()> {
        let Self { to, layout: Some(layout), missing, times, .. } = self else { return Ok(()) };
        let cells = Cells { row, missing };
        if layout.has_events() {
            cells.add_event(layout, times, to)
        } else {
            cells.add_string(layout, to)
        }
    }

    pub fn finish(mut self) -> Result<Shape> {
        if self.layout.is_none() {
            return Ok(Shape::default());
        }
        if std::mem::take(&mut self.may_grow) {
            self.guess(Place { file: self.to.name, line: self.line })?;
        }
        let columns = self.layout.unwrap_or_default().columns(&self.names);
        let examples =
            self.names.into_iter().zip(self.examples.into_iter().map(|example| example.text));
        Ok(Shape { columns, examples: examples.filter(|(_, text)| !text.is_empty()).collect() })
    }

    fn look_for_examples(&mut self, row: &impl Row) {
        let mut blank = std::mem::take(&mut self.blank);
        blank.retain(|&column| {
            // A value that is no text, such as a list, is still a value.
            let text = row.cell(column).unwrap_or("[]".into());
            let is_blank = text.is_empty() || self.missing.iter().any(|mark| *mark == text);
            if !is_blank {
                self.set_example(column, &text);
            }
            is_blank
        });
        self.blank = blank;
    }

    fn set_example(&mut self, column: usize, text: &str) {
        let timestamp = self.times.parse(text).or_else(|| TimeParser::default().parse(text));
        self.is_stale |=
            timestamp.is_some() || names::TIME_PARTS.contains(&self.keys[column].as_str());
        self.examples[column] = Example { text: text.into(), timestamp };
    }

    /// Guesses the layout at the row at `place`. Fails if the rows above were read by another.
    #[cold]
    fn guess(&mut self, place: Place<'_>) -> Result<()> {
        let Self { to, names, keys, examples, .. } = self;
        let mut given = given_columns(to.options, names);
        if self.may_grow {
            // The rows so far can do without these, and the last guess finds any that never come.
            for column in
                [&mut given.label, &mut given.count, &mut given.time].into_iter().flatten()
            {
                if column.names().into_iter().any(|name| names::find(names, name).is_empty()) {
                    *column = Column::Absent;
                }
            }
        }
        let header = if self.may_grow { place } else { Place { file: to.name, line: self.line } };
        let layout = Clues { given: &given, place: header, names, keys, examples }.layout()?;
        if let Some(earlier) = &self.layout {
            check_same_roles(place, earlier, &layout, names)?;
        }
        if layout.has_events() {
            to.log.is_symbol_named |= given.named(Role::Symbol).is_some();
        }
        self.layout = Some(layout);
        self.is_stale = false;
        Ok(())
    }
}

/// Fails if a `later` layout takes the symbols or the cases from other columns than an `earlier` one.
fn check_same_roles(
    place: Place<'_>,
    earlier: &Layout,
    later: &Layout,
    names: &[String],
) -> Result<()> {
    if earlier.has_events() != later.has_events() {
        return Err(place.error("some lines hold a sequence and others an event; keep to one"));
    }
    let roles: &[Role] =
        if later.has_events() { &[Role::Case, Role::Symbol] } else { &[Role::Sequence] };
    let (earlier, later) = (earlier.columns(names), later.columns(names));
    for &role in roles {
        if let (Some(earlier), Some(later)) = (earlier.get(role), later.get(role))
            && earlier != later
        {
            return Err(place.error(message![
                format!(
                    "the {role} may be in {later} here, and in {earlier} above; choose one with "
                ),
                role.setting(),
            ]));
        }
    }
    Ok(())
}
