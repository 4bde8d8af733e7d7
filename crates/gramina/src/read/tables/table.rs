//! Takes the rows of one table, whatever its format, and keeps its layout up to date.
//!
//! The layout is guessed from the first rows, and again whenever a new column appears. Once all rows are
//! in, it is guessed a last time, and must be what the rows were read by.

use super::contents::Contents;
use super::layout::{Clues, Layout};
use super::names::{self, given_columns, key};
use super::rows::{Cells, Row};
use crate::data::columns::{NONE, Role};
use crate::error::message;
use crate::read::logs::time::TimeParser;
use crate::read::part::{Destination, Shape};
use crate::{Column, Columns, Place, Result};

/// The rows that a reader shows to [`Table::preview`]. A round number.
pub(super) const PREVIEW_ROWS: usize = 100;

/// Takes the rows of one table.
pub(super) struct Table<'a> {
    to: Destination<'a>,
    /// The line of the header.
    line: u64,
    names: Vec<String>,
    keys: Vec<String>,
    contents: Contents<'a>,
    /// The rows that have been previewed, and have yet to be added.
    previewed: usize,
    layout: Option<Layout>,
    /// Whether a column has appeared since the layout was guessed.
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
        let options = to.options;
        let missing = match options.pick(|reading| &reading.missing) {
            Some(given) if given == NONE => Vec::new(),
            Some(given) => vec![given.clone()],
            None => missing.iter().map(|&text| text.into()).collect(),
        };
        let whole = options.survey.as_ref().map(|whole| &whole.examples);
        let mut table = Self {
            to,
            line,
            names: Vec::new(),
            keys: Vec::new(),
            contents: Contents::new(whole, TimeParser::new(options)),
            previewed: 0,
            layout: None,
            is_stale: true,
            may_grow: names.is_empty(),
            missing,
            times: TimeParser::new(options),
        };
        for name in names {
            table.add_column(name);
        }
        table
    }

    /// Adds a column, and returns its index.
    pub fn add_column(&mut self, name: String) -> usize {
        self.contents.add_column(&name);
        self.keys.push(key(&name));
        self.names.push(name);
        self.is_stale = true;
        self.names.len() - 1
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

    /// Looks at one of the first rows, before any is added, so that a blank hides nothing.
    pub fn preview(&mut self, row: &impl Row) {
        self.contents.observe(row, &self.missing);
        self.previewed += 1;
    }

    /// The layout to read this row by.
    #[inline]
    pub fn layout_at(&mut self, row: &impl Row) -> Result<&Layout> {
        if self.previewed > 0 {
            self.previewed -= 1;
        } else if self.layout.as_ref().is_none_or(Layout::has_events) {
            self.contents.observe(row, &self.missing);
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
        self.may_grow = false;
        self.guess(Place { file: self.to.name, line: self.line })?;
        let columns = self.layout.unwrap_or_default().columns(&self.names);
        Ok(Shape { columns, examples: self.contents.into_examples(self.names) })
    }

    /// Guesses the layout at the row at `place`. Fails if the rows above were read by another.
    #[cold]
    fn guess(&mut self, place: Place<'_>) -> Result<()> {
        let Self { to, names, keys, contents, .. } = self;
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
        let is_for_machine = to.options.has_outputs();
        let layout = Clues { given: &given, place: header, names, keys, contents, is_for_machine }
            .layout()?;
        if let Some(earlier) = &self.layout {
            check_same_roles(place, &given, &earlier.columns(names), &layout.columns(names))?;
        }
        if layout.has_events() {
            to.log.is_symbol_named |= given.named(Role::Symbol).is_some();
            to.log.has_step_numbers |=
                matches!(layout.time[..], [only] if names::STEP_NUMBER.contains(&keys[only]));
        }
        self.layout = Some(layout);
        self.is_stale = false;
        Ok(())
    }
}

/// Fails if a `later` guess takes the strings from other columns than an `earlier` one did.
fn check_same_roles(
    place: Place<'_>,
    given: &Columns,
    earlier: &Columns,
    later: &Columns,
) -> Result<()> {
    if earlier.symbol.is_some() != later.symbol.is_some() {
        return Err(place.error("some lines hold a sequence and others an event; keep to one"));
    }
    let roles: &[Role] = if later.symbol.is_some() {
        &[Role::Case, Role::Symbol, Role::Time]
    } else {
        &[Role::Sequence]
    };
    for &role in roles {
        let [earlier, later] =
            [earlier, later].map(|columns| columns.get(role).unwrap_or(&Column::Absent));
        let has_just_appeared = *earlier == Column::Absent && given.get(role).is_some();
        if earlier != later && !has_just_appeared {
            return Err(place.error(message![
                format!("the first rows suggest {earlier} for the {role}, and later ones {later}; choose with "),
                role.setting(),
            ]));
        }
    }
    Ok(())
}
