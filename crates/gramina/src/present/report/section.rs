//! The words and tables of a report, and what their buttons do.
//!
//! Users' text is made printable here, and escaped by `page/section.html`.

use askama::Template;
use serde::Serialize;

use crate::display::{duration, printable, short_percent};
use crate::{EMPTY_STRING, Symbol};

/// A table shows so many rows until the reader asks for all. Two such tables fit on a laptop's screen.
const FIRST_ROWS: usize = 5;
/// The most runs of one activity that are named in a case.
const MAX_RUNS: usize = 40;

/// A part of the page's side panel, or a card that opens over it.
#[derive(Template)]
#[template(path = "section.html")]
pub(super) struct Section {
    /// Its name in the page, by which an [`Action`] opens a card.
    pub id: String,
    pub title: String,
    /// Whether only its title shows at first.
    pub is_folded: bool,
    blocks: Vec<Block>,
}

enum Block {
    Text(String),
    /// A word on how to read what is beside it.
    Note(String),
    /// Lines that keep their spacing.
    Lines(String),
    Table(Table),
}

impl Section {
    pub fn new(id: impl Into<String>, title: &str) -> Self {
        Self { id: id.into(), title: printable(title).into(), is_folded: false, blocks: Vec::new() }
    }

    pub fn folded(self) -> Self {
        Self { is_folded: true, ..self }
    }

    pub fn text(&mut self, text: &str) {
        self.blocks.push(Block::Text(printable(text).into()));
    }

    pub fn note(&mut self, text: &str) {
        self.blocks.push(Block::Note(printable(text).into()));
    }

    pub fn lines<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        self.blocks.push(Block::Lines(lines.map(printable).collect::<Vec<_>>().join("\n")));
    }

    /// Adds a table without its empty columns, if it has any rows.
    pub fn table<R: Into<Vec<Cell>>>(
        &mut self,
        header: &[&str],
        rows: impl IntoIterator<Item = R>,
    ) {
        self.table_showing(FIRST_ROWS, header, rows);
    }

    /// The same, with so many rows in view at first.
    pub fn table_showing<R: Into<Vec<Cell>>>(
        &mut self,
        first_rows: usize,
        header: &[&str],
        rows: impl IntoIterator<Item = R>,
    ) {
        let mut rows: Vec<Vec<Cell>> = rows.into_iter().map(Into::into).collect();
        let mut head = Vec::new();
        for (column, &name) in header.iter().enumerate().rev() {
            if rows.iter().any(|row| !row[column].text.is_empty()) {
                let is_number = rows.iter().any(|row| row[column].is_number);
                head.insert(0, Cell { is_number, ..Cell::text(name) });
            } else {
                for row in &mut rows {
                    row.remove(column);
                }
            }
        }
        // A button for one more row would take as much room as the row.
        let first_rows = if rows.len() == first_rows + 1 { rows.len() } else { first_rows };
        if !rows.is_empty() {
            self.blocks.push(Block::Table(Table { head, rows, first_rows }));
        }
    }
}

struct Table {
    head: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
    first_rows: usize,
}

#[derive(Default)]
pub(super) struct Cell {
    text: String,
    is_number: bool,
    /// The percentage of its width that is shaded.
    bar: Option<u8>,
    /// As JSON. It has none of the user's text, so it stands in single quotes without escapes.
    action: Option<String>,
}

impl Cell {
    pub fn text(text: &str) -> Self {
        Self { text: printable(text).into(), ..Self::default() }
    }

    pub fn number(text: impl ToString) -> Self {
        Self { is_number: true, ..Self::text(&text.to_string()) }
    }

    /// It is empty if the `seconds` are not known.
    pub fn duration(seconds: Option<f64>) -> Self {
        Self::number(seconds.map(duration).unwrap_or_default())
    }

    pub fn share(share: f64) -> Self {
        Self::number(short_percent(share)).with_bar(share)
    }

    pub fn with_bar(self, share: f64) -> Self {
        Self { bar: Some((100.0 * share).round() as u8), ..self }
    }

    /// Makes it a button, unless there is nothing to open or light.
    pub fn with_action(self, action: &Action) -> Self {
        let is_useful =
            action.card.is_some() || !action.path.is_empty() || !action.marks.is_empty();
        Self { action: serde_json::to_string(action).ok().filter(|_| is_useful), ..self }
    }
}

/// What a button does.
#[derive(Clone, Default, Serialize)]
pub(super) struct Action {
    /// The scene that it shows.
    pub scene: usize,
    /// The id of the card that it opens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card: Option<String>,
    /// The states of a path that it lights.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
}

/// What to point out on a picture: the edges with a symbol or, where none is drawn, the states that they would leave.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Mark {
    /// `None` is every state.
    pub from: Option<Vec<usize>>,
    pub symbol: Option<Symbol>,
}

impl Mark {
    pub fn state(state: usize) -> Self {
        Self { from: Some(vec![state]), symbol: None }
    }
}

/// The activities of a case in order, with those that repeat counted. A long case loses its middle.
pub(super) fn in_runs(names: &[String]) -> String {
    let spell = |run: &[String]| {
        if run.len() > 1 { format!("{} ×{}", run[0], run.len()) } else { run[0].clone() }
    };
    let mut runs: Vec<String> = names.chunk_by(|a, b| a == b).map(spell).collect();
    if runs.len() > MAX_RUNS {
        runs.splice(MAX_RUNS / 2..runs.len() - MAX_RUNS / 2, ["…".into()]);
    }
    if runs.is_empty() { EMPTY_STRING.into() } else { in_order(&runs) }
}

/// `names` with arrows between them, from left to right in any script.
pub(super) fn in_order(names: &[impl AsRef<str>]) -> String {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let is_right_to_left = |c: char| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}');
    // Without the mark, a browser would swap two such names and leave the arrow as it is.
    let arrow = if names.iter().any(|name| name.contains(is_right_to_left)) {
        "\u{200e} → "
    } else {
        " → "
    };
    names.join(arrow)
}
