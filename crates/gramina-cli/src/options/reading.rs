//! The options that say how to read strings, and opening a file by them.

use std::path::PathBuf;

use clap::Args;
use clap::builder::BoolishValueParser;
use gramina::read::{Cases, Dates, Format, Input, Lifecycle, ReadOptions, Repeats, Rows, Summary};
use gramina::{Column, Columns, Model};

use super::choice;
use crate::show::{notes, status};

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// The input's format [default: told from its contents]
    #[arg(long, value_parser = choice::<Format>(), ignore_case = true)]
    format: Option<Format>,
    /// The text's encoding, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The character between the cells of a table, or tab
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<String>,
    /// Whether a table has a header; without one, its columns are called 1, 2, ...
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,
    /// What stands between the symbols in a cell or on a line, or none
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    separator: Option<String>,
    /// In a table with a string in each row, its column; or FIRST..LAST, with a symbol in each
    #[arg(long, value_name = "NAME")]
    sequence_column: Vec<String>,
    /// The column of labels, or none
    #[arg(long, value_name = "NAME")]
    label_column: Option<Column>,
    /// The column that says how many strings a row stands for, or none
    #[arg(long, value_name = "NAME")]
    count_column: Option<Column>,
    /// In a table with an event in each row, the column of its case; may repeat
    #[arg(long, value_name = "NAME")]
    case_column: Vec<String>,
    /// The column of its activity; may repeat
    #[arg(long, value_name = "NAME")]
    symbol_column: Vec<String>,
    /// In a table of pairs or of a machine's events, the column of the input; may repeat
    #[arg(long, value_name = "NAME")]
    input_column: Vec<String>,
    /// The column of the output, or none
    #[arg(long, value_name = "NAME")]
    output_column: Option<Column>,
    /// The column of an event's timestamp, or none to keep the file's order; may repeat
    #[arg(long, value_name = "NAME")]
    time_column: Vec<String>,
    /// What stands for a missing value, or none [default in CSV: NA, NULL and the like]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    missing: Option<String>,
    /// What 01/02/2024 means, where the file does not tell
    #[arg(long, value_parser = choice::<Dates>(), ignore_case = true)]
    dates: Option<Dates>,
    /// How timestamps are written, such as '%y%m%d %H%M%S'
    #[arg(long, value_name = "FORMAT")]
    time_format: Option<String>,
    /// Which lifecycle events count: all as different symbols, the completions, or all as one symbol
    #[arg(long, value_parser = choice::<Lifecycle>(), ignore_case = true)]
    lifecycle: Option<Lifecycle>,
    /// Whether an id in several files is one case
    #[arg(long, value_parser = choice::<Cases>(), ignore_case = true)]
    cases: Option<Cases>,
    /// The order of the rows, which orders events with equal times
    #[arg(long, value_parser = choice::<Rows>(), ignore_case = true)]
    rows: Option<Rows>,
    /// Whether an event with the case, activity and time of another counts
    #[arg(long, value_parser = choice::<Repeats>(), ignore_case = true)]
    repeats: Option<Repeats>,

    /// In a raw log, a regular expression for the id of a line's case [default: guessed]
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    case_pattern: Option<String>,

    /// In a raw log, take the lines of each such span for a case, as in 60s
    #[arg(long, value_name = "TIME")]
    window: Option<String>,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        let column = |names: &Vec<String>| (!names.is_empty()).then(|| names.clone().into());
        let reading = gramina::Reading {
            columns: Columns {
                sequence: column(&self.sequence_column),
                label: self.label_column.clone(),
                count: self.count_column.clone(),
                case: column(&self.case_column),
                symbol: column(&self.symbol_column),
                input: column(&self.input_column),
                output: self.output_column.clone(),
                time: column(&self.time_column),
            },
            encoding: self.encoding.clone(),
            delimiter: self.delimiter.clone(),
            header: self.header,
            separator: self.separator.clone(),
            missing: self.missing.clone(),
            dates: self.dates,
            time_format: self.time_format.clone(),
            lifecycle: self.lifecycle,
            cases: self.cases,
            rows: self.rows,
            repeats: self.repeats,
            case_pattern: self.case_pattern.clone(),
            window: self.window.clone(),
            ..gramina::Reading::default()
        };
        ReadOptions { format: self.format, reading, ..ReadOptions::default() }
    }

    /// The strings to measure a model on.
    pub fn tests(&self, paths: &[PathBuf], model: &Model) -> Input<'static> {
        paths.iter().fold(Input::new(&self.options().for_model(model)), Input::file)
    }

    /// Strings that each get an answer, which may show their lines if the input `keeps_lines`.
    pub fn queries(&self, paths: &[PathBuf], model: &Model, keeps_lines: bool) -> Input<'static> {
        let options = ReadOptions { queries: true, keeps_lines, ..self.options() };
        paths.iter().fold(Input::new(&options.for_model(model)), Input::file)
    }

    /// Says how tests or queries were read, if a guess meant that some fields were no symbols.
    pub fn announce(&self, summary: &Summary) {
        let is_plain = summary.parts.iter().all(|part| part.format == Some(Format::Lines));
        if self.format.is_none() && !is_plain {
            status(format_args!("Read {summary}"));
        }
        notes(summary);
    }
}
