//! Turns the lines of a raw log into events, over all its files.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::case::{self, Grouping};
use super::census::Census;
use super::entry::Parser;
use super::spool::Spool;
use super::{ids, lines};
use crate::data::interner::Interner;
use crate::data::templates::{RARE_LINE, Templates};
use crate::display::{count, printable};
use crate::error::message;
use crate::read::logs::events::{Event, EventLog};
use crate::read::logs::time::Timestamp;
use crate::read::part::Destination;
use crate::read::source::Source;
use crate::read::{Arrival, Cases, ReadOptions, Summary};
use crate::{Column, Error, Place, Result, Setting};

/// The id is guessed from so many lines. A round number, in which most logs have many whole cases.
const GUESSING_LINES: usize = 20_000;

/// What the files of a raw log have shown so far.
#[derive(Default)]
pub(crate) struct RawLog {
    pub census: Census,
    pub spool: Option<Spool>,
    /// Whether its lines have timestamps. `None` until a file has been read.
    is_timed: Option<bool>,
    pub pattern: Option<String>,
    window: Option<String>,
    grouping: Option<Grouping>,
    entry_count: u64,
    without_id: u64,
    continuations: u64,
    /// Whether the last entry is in the spool, so that its further lines go there too.
    is_last_kept: bool,
}

impl RawLog {
    pub fn read(&mut self, mut source: Source, to: &mut Destination<'_>) -> Result<()> {
        let options = to.options;
        let is_timed = lines::has_timestamps(&mut source, options)?;
        if self.is_timed.is_none() {
            self.start(options)?;
        }
        self.is_timed = Some(is_timed);
        if !is_timed && self.grouping.as_ref().is_some_and(Grouping::has_window) {
            return Err(Error::data(message![
                Setting::Window,
                format!(" needs timestamps, and {} has none", to.name)
            ]));
        }
        // Lines wait here until there are enough to guess the id from.
        let mut waiting = Vec::new();
        lines::read(source, Parser::new(options, is_timed), |place, line, entry| {
            if self.grouping.is_some() {
                return self.add(place, line, entry, to);
            }
            waiting.push((place.line, line.to_owned()));
            if waiting.len() == GUESSING_LINES {
                self.guess_id(&mut waiting, is_timed, to)
            } else {
                Ok(())
            }
        })?;
        if waiting.is_empty() { Ok(()) } else { self.guess_id(&mut waiting, is_timed, to) }
    }

    fn start(&mut self, options: &ReadOptions) -> Result<()> {
        (self.pattern, self.window) = case::chosen(options)?;
        self.spool = options.keeps_lines.then(Spool::new);
        if self.pattern.is_some() || self.window.is_some() { self.group(options) } else { Ok(()) }
    }

    fn group(&mut self, options: &ReadOptions) -> Result<()> {
        self.grouping =
            Some(Grouping::new(self.pattern.as_deref(), self.window.as_deref(), options.dates())?);
        Ok(())
    }

    /// Guesses the id from the `waiting` lines, and then adds them.
    fn guess_id(
        &mut self,
        waiting: &mut Vec<(u64, String)>,
        is_timed: bool,
        to: &mut Destination<'_>,
    ) -> Result<()> {
        let mut parser = Parser::new(to.options, is_timed);
        let mut census = Census::default();
        let mut entries = Vec::new();
        for (_, line) in waiting.iter() {
            if parser.parse(line) {
                entries.push((line.as_str(), census.add(parser.shape.as_str(), 0)));
            }
        }
        let templates = census.templates();
        let mut names = Interner::default();
        let number = |shape: &String| names.intern(templates.find(shape).unwrap_or(shape));
        let numbers: Vec<u32> = census.shapes().iter().map(number).collect();
        for (_, shape) in &mut entries {
            *shape = numbers[*shape as usize];
        }
        let guess = ids::guess(&entries)
            .map_err(|doubt| Error::data(message![format!("{}: ", to.name), doubt]));
        self.pattern = Some(guess?);
        self.group(to.options)?;
        let mut parser = Parser::new(to.options, is_timed);
        for (line, text) in waiting.drain(..) {
            let is_entry = parser.parse(&text);
            self.add(Place { file: to.name, line }, &text, is_entry.then_some(&parser), to)?;
        }
        Ok(())
    }

    #[inline]
    fn add(
        &mut self,
        place: Place<'_>,
        line: &str,
        entry: Option<&Parser>,
        to: &mut Destination<'_>,
    ) -> Result<()> {
        let Some(entry) = entry else {
            self.continuations += 1;
            return self
                .spool
                .as_mut()
                .filter(|_| self.is_last_kept)
                .map_or(Ok(()), |spool| spool.extend(line));
        };
        let timestamp =
            if self.is_timed == Some(true) { entry.timestamp } else { Timestamp::MISSING };
        let id = self.grouping.as_mut().and_then(|grouping| grouping.case(line, timestamp));
        self.entry_count += 1;
        self.without_id += u64::from(id.is_none());

        let shape = entry.shape.as_str();
        let (activity, is_new) = match learned_templates(to.options) {
            Some(templates) => {
                templates.find(shape).map_or((shape, true), |template| (template, false))
            }
            None => {
                // A line without an id is a case of its own, but its copies are not.
                let number =
                    self.census.add(shape, FxBuildHasher.hash_one(id.unwrap_or(line)) as u32);
                (self.census.shapes()[number as usize].as_str(), false)
            }
        };
        if let Some(live) = &mut to.live {
            let seconds = timestamp.seconds(to.options.dates());
            return live(Arrival {
                place,
                case: id,
                symbol: activity,
                is_new_line: is_new,
                seconds,
                line: Some(line),
            });
        }
        self.is_last_kept = id.is_some() || (is_new && self.spool.is_some());
        let piece = match id {
            Some(id) => to.log.case(place.line, id, timestamp.scale),
            None if self.is_last_kept => to.log.start_case(place.line, None, timestamp.scale),
            None => return Ok(()),
        };
        let event = Event {
            activity,
            output: None,
            phase: "",
            when: timestamp.into(),
            time_text: &entry.time_text,
        };
        to.log.add(place, piece, &event)?;
        self.spool.as_mut().map_or(Ok(()), |spool| spool.add(place.line, line))
    }

    /// Fails if a file has had lines, and yet no events.
    pub fn check_has_cases(&self, name: &str, log: &EventLog) -> Result<()> {
        if self.entry_count == 0 && self.continuations > 0 {
            let fault = format!(
                "no line of {name} has a timestamp, as a raw log's must; if they are strings, give "
            );
            return Err(Error::data(message![fault, Setting::Format.to("lines")]));
        }
        match &self.pattern {
            Some(pattern) if self.entry_count > 0 && log.is_empty() => Err(Error::data(message![
                format!(
                    "no line of {name} has an id that fits {}; give another ",
                    printable(pattern)
                ),
                Setting::CasePattern
            ])),
            _ => Ok(()),
        }
    }

    /// Mines the templates, gives them to `log` for symbols, and says in `summary` what was done.
    pub fn finish(&self, options: &ReadOptions, log: &mut EventLog, summary: &mut Summary) {
        let Some(is_timed) = self.is_timed else { return };
        let reading = &mut summary.reading;
        reading.case_pattern.clone_from(&self.pattern);
        reading.window.clone_from(&self.window);
        if !is_timed {
            reading.columns.time = Some(Column::Absent);
        }
        // Files of raw lines are cut by size or by date, and seldom between cases.
        log.usual_cases = Some(Cases::Join);
        summary.remarks.extend(
            self.pattern.iter().map(|pattern| format!("cases by the id {}", printable(pattern))),
        );
        summary
            .remarks
            .extend(self.window.iter().map(|window| format!("a case for each {window}")));
        if self.continuations > 0 {
            summary
                .remarks
                .push(format!("{} joined to the line above", count(self.continuations, "line")));
        }
        if self.without_id > 0 {
            let note = format!(
                "left out {} of {}, for lack of an id",
                self.without_id,
                count(self.entry_count, "line")
            );
            summary.notes.push(note.into());
        }
        if learned_templates(options).is_some() {
            return;
        }
        let vetted = options.survey.as_ref().map_or(&self.census, |whole| &whole.census).vet();
        if vetted.rare_count > 0 {
            let lines = count(vetted.rare_count, "line");
            let note = format!(
                "{lines} had a template that only one case has; their words may be values, so they count as \"{RARE_LINE}\""
            );
            summary.notes.push(note.into());
        }
        log.renamed = vetted.symbols;
        summary.reading.templates = Some(vetted.templates);
    }
}

fn learned_templates(options: &ReadOptions) -> Option<&Templates> {
    options.learned()?.templates.as_ref()
}
