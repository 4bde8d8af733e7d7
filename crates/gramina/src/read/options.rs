//! What a caller can say about an input, in place of the readers' guesses.

use encoding_rs::Encoding;
use serde::Deserialize;

use super::{Dates, Format, Survey};
use crate::data::columns::{NONE, Role};
use crate::display::quoted;
use crate::error::message;
use crate::{Alphabet, Column, Columns, Error, Model, Reading, Result, Setting, Split};

/// How users write a tab, which is hard to type as it is.
const TAB_NAMES: [&str; 2] = ["tab", "\\t"];

/// How to read an input. By default, everything is told from its name and its contents.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The format, which is otherwise told from the first lines.
    pub format: Option<Format>,
    /// Whether each string gets an answer of its own, as in prediction. The user then sees a title
    /// or an odd string for what it is, so neither is a reason to refuse the file. And a pipe is
    /// read as its lines come, with its format told from the first that do.
    pub queries: bool,
    /// Whether the strings of a raw log come with their [lines](crate::Record::lines). A line that has no
    /// id and fits none of the model's templates is then a string of its own.
    pub keeps_lines: bool,
    /// How the caller will split the strings, if the user has said. Characters are no lists.
    pub symbols: Option<Split>,
    /// Whether the caller learns from pairs, so that a tab is taken to part the two sides.
    pub expects_pairs: bool,
    /// What the user says of this input. A choice that does not apply to it is an error.
    pub reading: Reading,
    /// What a model remembers of its own input, which serves wherever it applies. See
    /// [`Self::for_model`].
    #[serde(skip)]
    pub learned: Option<Learned>,
    /// Whether the input is made of what [`Input::excerpts`](super::Input::excerpts) has given.
    pub is_excerpt: bool,
    /// What a whole table has shown, if this input is one part of it.
    pub survey: Option<Survey>,
}

/// How a model's strings were read.
#[derive(Clone, Debug)]
pub struct Learned {
    reading: Reading,
    /// Its symbols, if they are words.
    pub(super) words: Option<Alphabet>,
    has_outputs: bool,
    /// Whether it is a transducer or a translator, whose inputs may be any text.
    pub(super) translates: bool,
}

impl ReadOptions {
    /// The same options, which read as `model` was learned wherever they are silent.
    pub fn for_model(self, model: &Model) -> Self {
        let mut reading = model.training.reading.clone();
        if model.training.strings == 0 {
            // It has seen no log, so its symbols cannot have come from lifecycle values.
            reading.lifecycle = Some(super::Lifecycle::Ignore);
        }
        let words = (model.split == Split::Words).then(|| model.alphabet.clone());
        let (has_outputs, translates) = (model.transducer().is_ok(), model.sides().is_some());
        Self { learned: Some(Learned { reading, words, has_outputs, translates }), ..self }
    }

    /// The same, for strings that were read by `reading` and have these `words` for symbols.
    pub(crate) fn for_reading(self, reading: Reading, words: Option<Alphabet>) -> Self {
        Self {
            learned: Some(Learned { reading, words, has_outputs: false, translates: false }),
            ..self
        }
    }

    pub(super) fn learned(&self) -> Option<&Reading> {
        self.learned.as_ref().map(|learned| &learned.reading)
    }

    /// Whether the input is for a model that has outputs.
    pub(super) fn has_outputs(&self) -> bool {
        self.learned.as_ref().is_some_and(|learned| learned.has_outputs)
    }

    /// One choice, as the user has made it or else as the model remembers it.
    pub(super) fn pick<T>(&self, field: impl Fn(&Reading) -> &Option<T>) -> Option<&T> {
        field(&self.reading).as_ref().or_else(|| field(self.learned()?).as_ref())
    }

    /// The order of a date's parts, if the user has said it or the model's log has shown it.
    pub(super) fn dates(&self) -> Option<Dates> {
        self.pick(|reading| &reading.dates).copied().or_else(|| self.learned()?.found_dates)
    }

    /// The columns that the user names and, for other roles, those of the model that the input `has`.
    pub(super) fn columns(&self, has: impl Fn(Role, &str) -> bool) -> Columns {
        let is_there = |role, column: &Column| {
            *column == Column::Absent || column.names().into_iter().all(|name| has(role, name))
        };
        match self.learned() {
            Some(learned) => self.reading.columns.or(&learned.columns, is_there),
            None => self.reading.columns.clone(),
        }
    }

    /// The separator that is given or remembered. It is `Some(None)` if there is said to be none.
    pub(super) fn separator(&self) -> Option<Option<&str>> {
        let separator = self.pick(|reading| &reading.separator)?;
        Some((separator != NONE && !separator.is_empty()).then(|| with_tab(separator)))
    }

    /// Fails on a choice that no input could have.
    pub(super) fn check(&self) -> Result<()> {
        let reading = &self.reading;
        if let Some(name) = reading.encoding.as_ref().filter(|_| encoding(reading).is_none()) {
            let fault = format!(" is {}, and should be a name such as windows-1252", quoted(name));
            return Err(Error::usage(message![Setting::Encoding, fault]));
        }
        if reading.delimiter.is_some() && delimiter(reading).is_none() {
            return Err(Error::usage(message![
                Setting::Delimiter,
                " is one ASCII character, or tab"
            ]));
        }
        if self.symbols == Some(Split::Chars) && self.has_separator() {
            return Err(Error::usage(message![
                Setting::Separator,
                " does not go with ",
                Setting::Symbols.to(Split::Chars)
            ]));
        }
        for role in [Role::Label, Role::Count, Role::Output] {
            if let Some(Column::Several(_)) = reading.columns.get(role) {
                return Err(Error::usage(message![role.setting(), " names only one column"]));
            }
        }
        Ok(())
    }

    /// Fails if some choice that the user has made applies to none of the `formats`.
    pub(super) fn check_formats(&self, formats: &[Option<Format>]) -> Result<()> {
        use Format::{Csv, Fasta, Jsonl, Lines, Log, Pairs, Parquet, Stamina, Xes};
        let reading = &self.reading;
        let names = |role| reading.columns.named(role).is_some();
        let choices: [(Setting, bool, &[Format]); 11] = [
            (Setting::CasePattern, reading.case_pattern.is_some(), &[Log]),
            (Setting::Window, reading.window.is_some(), &[Log]),
            (Setting::InputColumn, names(Role::Input), &[Csv, Jsonl, Parquet]),
            (Setting::OutputColumn, names(Role::Output), &[Csv, Jsonl, Parquet]),
            (Setting::Delimiter, reading.delimiter.is_some(), &[Csv]),
            (Setting::Header, reading.header == Some(true), &[Csv]),
            (Setting::SequenceColumn, names(Role::Sequence), &[Csv, Jsonl, Parquet]),
            (Setting::CountColumn, names(Role::Count), &[Csv, Jsonl, Parquet, Fasta]),
            (Setting::LabelColumn, names(Role::Label), &[Csv, Jsonl, Parquet, Fasta, Xes]),
            (Setting::CaseColumn, names(Role::Case), &[Csv, Jsonl, Parquet, Xes, Log]),
            (
                Setting::Separator,
                self.has_separator(),
                &[Lines, Stamina, Pairs, Csv, Jsonl, Parquet],
            ),
        ];
        // Strings in memory have no format, and are like lines.
        let is_any_of = |wanted: &[Format]| {
            formats.iter().any(|format| wanted.contains(&format.unwrap_or(Lines)))
        };
        let input =
            formats[0].map_or("strings in memory".into(), |format| format!("the format {format}"));
        let fault = format!(" does not apply to {input}");
        refuse_given(
            choices.map(|(setting, is_given, wanted)| (setting, is_given && !is_any_of(wanted))),
            &fault,
        )?;
        let has_text = formats.iter().flatten().any(|&format| format != Parquet);
        refuse_given([(Setting::Encoding, reading.encoding.is_some() && !has_text)], &fault)?;
        if is_any_of(&[Log]) {
            return self.check_raw_log(formats);
        }
        if is_any_of(&[Csv, Jsonl, Parquet, Xes]) { Ok(()) } else { self.check_without_events() }
    }

    /// Fails unless all the `formats` are that of a raw log, and no column is named that it lacks.
    fn check_raw_log(&self, formats: &[Option<Format>]) -> Result<()> {
        if let Some(other) = formats.iter().flatten().find(|&&format| format != Format::Log) {
            let fault =
                format!("some files are raw logs and others are {other}; if all are logs, give ");
            return Err(Error::data(message![fault, Setting::Format.to(Format::Log)]));
        }
        let choices = [Role::Symbol, Role::Time]
            .map(|role| (role.setting(), self.reading.columns.named(role).is_some()));
        refuse_given(choices, " does not apply to a raw log")
    }

    /// Fails if the user has made a choice about whole strings. To be called if the input has none.
    pub(super) fn check_without_strings(&self) -> Result<()> {
        let choices = [
            (Setting::SequenceColumn, self.reading.columns.named(Role::Sequence).is_some()),
            (Setting::CountColumn, self.reading.columns.named(Role::Count).is_some()),
            (Setting::Separator, self.has_separator()),
        ];
        refuse_given(choices, " does not apply, as this input has an event in each row")
    }

    fn has_separator(&self) -> bool {
        self.reading.separator.as_ref().is_some_and(|given| given != NONE)
    }

    /// Fails if the user has made a choice about events. To be called if the input has none.
    pub(super) fn check_without_events(&self) -> Result<()> {
        let reading = &self.reading;
        let choices = [
            (Setting::SymbolColumn, reading.columns.named(Role::Symbol).is_some()),
            (Setting::TimeColumn, reading.columns.named(Role::Time).is_some()),
            (Setting::Dates, reading.dates.is_some()),
            (Setting::TimeFormat, reading.time_format.is_some()),
            (Setting::Lifecycle, reading.lifecycle.is_some()),
            (Setting::Cases, reading.cases.is_some()),
            (Setting::Rows, reading.rows.is_some()),
            (Setting::Repeats, reading.repeats.is_some()),
        ];
        refuse_given(choices, " is for events, and this input has whole strings")
    }
}

/// Fails with this `fault` on the first of the `choices` that is given.
fn refuse_given(choices: impl IntoIterator<Item = (Setting, bool)>, fault: &str) -> Result<()> {
    match choices.into_iter().find(|&(_, is_given)| is_given) {
        Some((setting, _)) => Err(Error::usage(message![setting, fault])),
        None => Ok(()),
    }
}

pub(super) fn encoding(reading: &Reading) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(reading.encoding.as_ref()?.as_bytes())
}

pub(super) fn delimiter(reading: &Reading) -> Option<u8> {
    match with_tab(reading.delimiter.as_ref()?).as_bytes() {
        &[byte] if !b"\"\r\n".contains(&byte) => Some(byte),
        _ => None,
    }
}

fn with_tab(text: &str) -> &str {
    if TAB_NAMES.contains(&text) { "\t" } else { text }
}
