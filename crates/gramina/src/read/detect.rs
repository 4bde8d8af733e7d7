//! Tells an input's format from its name and its first lines.
//!
//! Any text is valid as `lines`, so that comes last. Files that would be read as `lines` only by
//! mistake, such as a model or strings under a title, are refused.

use super::logs::xes;
use super::source::Source;
use super::strings::{counted, fasta, lines, pairs, title};
use super::tables::{csv, jsonl};
use super::{Format, ReadOptions, raw};
use crate::data::columns::Role;
use crate::display::quoted;
use crate::error::message;
use crate::{Error, Reading, Result, Setting};

/// The format of `source`, which stays unread.
pub(super) fn format(source: &mut Source, options: &ReadOptions) -> Result<Format> {
    let by_name = Format::for_name(&source.name);
    // A whole XES log may be on one line, so it is told before any line is asked for.
    if by_name == Some(Format::Xes) || xes::recognise(source.start()?) {
        return Ok(Format::Xes);
    }
    let head = source.head()?;
    let name = &source.name;
    refuse_lookalikes(name, &head)?;

    if is_raw_log(name, &head, options, by_name) {
        return Ok(Format::Log);
    }
    if let Some(format @ (Format::Jsonl | Format::Fasta)) = by_name {
        return Ok(format);
    }
    let opens_json = head.first().is_some_and(|line| line.starts_with(['{', '[']));
    if (name.ends_with(".json") && opens_json) || jsonl::recognise(&head) {
        return Ok(Format::Jsonl);
    }
    if is_text_to_translate(name, &head, options) {
        return Ok(if pairs::recognise(&head, options) { Format::Pairs } else { Format::Lines });
    }
    if fasta::recognise(&head) {
        return Ok(Format::Fasta);
    }
    if is_said_to_be_table(&options.reading) {
        return Ok(Format::Csv);
    }

    if lines::recognise(&head).is_none()
        && !csv::has_header(&head, options)
        && pairs::recognise(&head, options)
    {
        return Ok(Format::Pairs);
    }

    // The formats of the competitions outrank a table, unless the file's name says otherwise.
    let competition = counted::recognise(&head, options).or_else(|| lines::recognise(&head));
    let may_be_table = competition.is_none() || by_name == Some(Format::Csv);
    if may_be_table && csv::recognise(&head, options, by_name) {
        return Ok(Format::Csv);
    }
    if let Some(format) = competition {
        return Ok(format);
    }
    if !options.queries && title::is_title(&head) {
        return Err(Error::data(message![
            format!("{name} starts with {}, which may be a title; ", quoted(&head[0])),
            "if so remove it, and if not give ",
            Setting::Format.to(Format::Lines),
        ]));
    }
    Ok(Format::Lines)
}

fn is_said_to_be_table(reading: &Reading) -> bool {
    reading.columns.names_any() || reading.delimiter.is_some() || reading.header == Some(true)
}

/// What is to be translated may look like anything, so only a name, a header or an option makes it a table.
fn is_text_to_translate(name: &str, head: &[String], options: &ReadOptions) -> bool {
    let translates = options.learned.as_ref().is_some_and(|learned| learned.translates);
    let had_no_header = options.learned().is_some_and(|reading| reading.header == Some(false));
    let is_csv = name.to_lowercase().contains(".csv");
    translates
        && !(is_csv
            || had_no_header
            || is_said_to_be_table(&options.reading)
            || csv::has_header(head, options))
}

fn is_raw_log(name: &str, head: &[String], options: &ReadOptions, by_name: Option<Format>) -> bool {
    let given = &options.reading;
    if given.case_pattern.is_some() || given.window.is_some() {
        return by_name != Some(Format::Csv);
    }
    let has_contents = [Role::Sequence, Role::Symbol, Role::Input]
        .into_iter()
        .any(|role| given.columns.named(role).is_some());
    if has_contents
        || given.delimiter.is_some()
        || given.header.is_some()
        || by_name == Some(Format::Csv)
    {
        return false;
    }
    match options.learned() {
        // A pipe may start anywhere, even within a stack trace.
        Some(learned) => learned.templates.is_some(),
        None if jsonl::recognise(head) => raw::is_json_log(head, options),
        None => raw::is_text_log(name, head) && !csv::has_header(&head[..1], options),
    }
}

/// Fails on files that people mistake for an input, and that some reader would accept.
fn refuse_lookalikes(name: &str, head: &[String]) -> Result<()> {
    if is_fastq(head) {
        return Err(Error::data(message![
            format!("{name} seems to be FASTQ; convert it to FASTA, or give "),
            Setting::Format.to(Format::Lines),
        ]));
    }
    if head.first().is_some_and(|line| line.starts_with(r#"{"format":"gramina""#)) {
        return Err(Error::data(format!(
            "{name} is a model; give a file of strings or events here"
        )));
    }
    Ok(())
}

fn is_fastq(head: &[String]) -> bool {
    let [title, residues, separator, scores, ..] = head else { return false };
    title.starts_with('@') && separator.starts_with('+') && residues.len() == scores.len()
}
