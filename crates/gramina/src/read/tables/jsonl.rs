//! JSON Lines: on each line, an object with the fields of a table's row, or a list of symbols.
//!
//! There is no header, and lines may differ in their fields. So each field is a column from the line
//! where it first occurs. The fields of a nested object are columns too, named as in `trace.id`.

use std::borrow::Cow;
use std::fmt;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::names::{is_known, key};
use super::rows::{Row, blank_symbol, cleaned, list_symbol};
use super::table::{PREVIEW_ROWS, Table};
use crate::display::quoted;
use crate::read::ReadOptions;
use crate::read::part::{Destination, Shape};
use crate::read::source::Source;
use crate::{Error, Place, Result};

/// Past this many columns, only fields with usual or given names are added. A round number, which
/// bounds the work if every line has other fields.
const MAX_COLUMNS: usize = 1_000;
/// Objects are opened down to this depth. A round number, which bounds the work on a line.
const MAX_DEPTH: usize = 8;

/// Whether a file with these first lines is JSON Lines. Strings of brackets can be valid JSON, so
/// some line must also have quotes in it.
pub(crate) fn recognise(head: &[String]) -> bool {
    let is_quoted_json = |line: &String| {
        let Some(rest) = line.strip_prefix(['{', '[']) else { return false };
        rest.trim_start().starts_with(['"', '{'])
            && line.contains('"')
            && serde_json::from_str::<&RawValue>(line).is_ok()
    };
    let bracketed_count = head.iter().filter(|line| line.starts_with(['{', '['])).count();
    head.iter().any(is_quoted_json) && 2 * bracketed_count > head.len()
}

pub(crate) fn read(mut source: Source, to: Destination<'_>) -> Result<Shape> {
    let (options, file) = (to.options, to.name);
    let mut table = Table::new(to, 1, Vec::new(), &[]);
    let mut columns = ColumnIndex { options, by_name: FxHashMap::default() };
    for line in source.head()?.iter().take(PREVIEW_ROWS) {
        // A fault is reported below, where its line is known.
        if let Ok(object) = columns.object(Place { file, line: 1 }, line, &mut table) {
            table.preview(&object);
        }
    }
    source.lines(|place, line| {
        let object = columns.object(place, line, &mut table)?;
        table.layout_at(&object)?;
        table.add(&object)
    })?;
    table.finish()
}

/// A name and its value. The value is left unparsed, so that numbers keep their spelling, and long
/// ids every digit.
type Field<'a> = (Cow<'a, str>, &'a RawValue);

/// Adds the fields of the `object` at this `path` and `depth`, and those of the objects in it.
fn flatten<'a>(
    path: &str,
    object: &'a str,
    depth: usize,
    all: &mut Vec<Field<'a>>,
) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_str(object);
    let fields = parser.deserialize_map(FieldsVisitor)?;
    parser.end()?;
    for (name, value) in fields {
        let name = if depth == 0 { name } else { format!("{path}.{name}").into() };
        if value.get().starts_with('{') && depth < MAX_DEPTH {
            flatten(&name, value.get(), depth + 1, all)?;
        } else {
            all.push((name, value));
        }
    }
    Ok(())
}

/// The name and the text of each field of an `object`. `None` if it is not one.
pub(crate) fn texts(object: &str) -> Option<Vec<(Cow<'_, str>, Cow<'_, str>)>> {
    let mut fields = Vec::new();
    flatten("", object, 0, &mut fields).ok()?;
    Some(fields.into_iter().filter_map(|(name, value)| Some((name, text_of(value)?))).collect())
}

/// A value as text, unless it is a list or an object. `null` is empty.
fn text_of(value: &RawValue) -> Option<Cow<'_, str>> {
    let raw = value.get();
    if raw == "null" {
        Some("".into())
    } else if raw.starts_with(['{', '[']) {
        None
    } else if raw.contains('\\') {
        serde_json::from_str::<String>(raw).ok().map(Cow::Owned)
    } else {
        Some(raw.trim_matches('"').into())
    }
}

/// Lists the fields of an object. A map would sort them, and copy their names.
struct FieldsVisitor;

impl<'a> Visitor<'a> for FieldsVisitor {
    type Value = Vec<Field<'a>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        #[derive(Deserialize)]
        struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

        let mut fields = Vec::new();
        while let Some((Name(name), value)) = map.next_entry()? {
            fields.push((name, value));
        }
        Ok(fields)
    }
}

/// The column of each field's name.
struct ColumnIndex<'a> {
    options: &'a ReadOptions,
    by_name: FxHashMap<String, usize>,
}

impl ColumnIndex<'_> {
    /// Parses a `line`, and adds its new fields to `table`.
    fn object<'a>(
        &mut self,
        place: Place<'a>,
        line: &'a str,
        table: &mut Table<'_>,
    ) -> Result<Object<'a>> {
        let mut fields = Vec::new();
        let parsed = match line.strip_prefix('[') {
            Some(items) if items.trim_start().starts_with('{') => return Err(not_json(place, 2)),
            Some(_) => {
                serde_json::from_str(line).map(|list| fields.push(("sequence".into(), list)))
            }
            None => flatten("", line, 0, &mut fields),
        };
        parsed.map_err(|cause| not_json(place, cause.column()))?;
        let mut object = Object { place, values: Vec::with_capacity(fields.len()) };
        for (name, value) in fields {
            if let Some(column) = self.of(&name, &object, table) {
                object.values.push((column, value));
            }
        }
        Ok(object)
    }

    /// The column for the next field of `object`, which is added to `table` if it is new.
    fn of(&mut self, name: &str, object: &Object<'_>, table: &mut Table<'_>) -> Option<usize> {
        if let Some(&column) = self.by_name.get(name) {
            return Some(column);
        }
        if table.names().len() >= MAX_COLUMNS && !is_known(self.options, name) {
            return None;
        }
        // Some lines may have `Label` where others have `label`.
        let respelled =
            table.column_with_key(&key(name)).filter(|&column| object.value(column).is_none());
        let column = respelled.unwrap_or_else(|| table.add_column(name.into()));
        self.by_name.insert(name.into(), column);
        Some(column)
    }
}

/// The values on one line, each with its column.
struct Object<'a> {
    place: Place<'a>,
    values: Vec<(usize, &'a RawValue)>,
}

impl<'a> Object<'a> {
    /// If a line has a field twice, the last one counts.
    fn value(&self, column: usize) -> Option<&'a RawValue> {
        self.values.iter().rfind(|&&(at, _)| at == column).map(|&(_, value)| value)
    }

    fn text(&self, value: &'a RawValue) -> Result<Cow<'a, str>> {
        text_of(value).ok_or_else(|| {
            self.place.error(format!("{} is not a text or a number", quoted(value.get())))
        })
    }
}

impl Row for Object<'_> {
    fn place(&self) -> Place<'_> {
        self.place
    }

    fn cell(&self, column: usize) -> Result<Cow<'_, str>> {
        self.value(column).map_or(Ok("".into()), |value| self.text(value).map(cleaned))
    }

    fn list(&self, column: usize) -> Result<Option<Vec<Cow<'_, str>>>> {
        let raw = self.value(column).map_or("null", RawValue::get);
        if raw == "null" {
            return Err(blank_symbol(self.place));
        }
        if !raw.starts_with('[') {
            return Ok(None);
        }
        let items: Vec<&RawValue> =
            serde_json::from_str(raw).map_err(|cause| not_json(self.place, cause.column()))?;
        let symbol = |item| list_symbol(self.place, self.text(item)?);
        items.into_iter().map(symbol).collect::<Result<_>>().map(Some)
    }
}

fn not_json(place: Place<'_>, column: usize) -> Error {
    place.error(format!(
        "expected one JSON object or list on the line, but column {column} does not fit; \
         if the file is one large list, put each item on a line, as `jq -c .[]` does"
    ))
}
