//! Turns the lines of a raw log into events, over all its files.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::case::{self, Grouping};
use super::census::Census;
use super::outlet::Outlet;
use super::parser::{Entry, Parser};
use super::shape::Shape;
use super::spool::Spool;
use super::{ids, lines};
use crate::read::logs::time::Timestamp;

use crate::data::templates::{LEVELS, RARE_LINE, Templates};
use crate::display::{count, duration, printable, quoted};
use crate::error::message;
use crate::read::logs::events::{Event, EventLog};

use crate::read::part::Destination;
use crate::read::source::Source;
use crate::read::{Cases, ReadOptions, Summary};
use crate::{Column, Error, Place, Result, Setting};

const SECONDS_PER_MINUTE: f64 = 60.0;

/// How many lines start an entry, how many of those have no id, and how many others there are.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct LineCounts {
    entry_count: u64,
    without_id: u64,
    continuations: u64,
    has_bare_lines: bool,
}

impl LineCounts {
    pub fn merge(&mut self, other: Self) {
        self.entry_count += other.entry_count;
        self.without_id += other.without_id;
        self.continuations += other.continuations;
        self.has_bare_lines |= other.has_bare_lines;
    }
}

/// What the files of a raw log have shown so far.
#[derive(Default)]
pub(crate) struct RawLog {
    pub census: Census,
    pub outlet: Outlet,
    /// Whether any file has timestamps. `None` until a file has been read.
    is_timed: Option<bool>,
    pub pattern: Option<String>,
    window: Option<String>,
    grouping: Option<Grouping>,
    pub counts: LineCounts,
    /// The timestamp of the last entry, if that is no warning or error, and has had no bare line.
    last_routine: Option<Timestamp>,
}

impl RawLog {
    pub fn read(&mut self, mut source: Source, to: &mut Destination<'_>) -> Result<()> {
        let options = to.options;
        let is_timed = lines::has_timestamps(&mut source, options)?;
        if self.is_timed.is_none() {
            self.start(options)?;
        }
        self.is_timed = Some(is_timed || self.is_timed == Some(true));
        if !is_timed && self.grouping.as_ref().is_some_and(Grouping::has_window) {
            return Err(Error::data(message![
                Setting::Window,
                format!(" needs timestamps, and {} has none", to.name)
            ]));
        }
        // Lines wait here until there are enough to guess the id from.
        let mut waiting = Vec::new();
        lines::read(source, options, is_timed, |place, line, entry| {
            if self.grouping.is_some() {
                return self.add(place, line, entry, to);
            }
            waiting.push((place.line, line.to_owned()));
            if waiting.len() == ids::GUESSING_LINES {
                self.guess_id(&mut waiting, is_timed, to)
            } else {
                Ok(())
            }
        })?;
        if waiting.is_empty() { Ok(()) } else { self.guess_id(&mut waiting, is_timed, to) }
    }

    fn start(&mut self, options: &ReadOptions) -> Result<()> {
        (self.pattern, self.window) = case::chosen(options)?;
        self.outlet.spool = options.keeps_lines.then(Spool::new);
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
        self.pattern = Some(ids::guess_from(
            waiting.iter().map(|(_, line)| line.as_str()),
            Parser::new(to.options, is_timed),
            to.name,
        )?);
        self.group(to.options)?;
        let mut parser = Parser::new(to.options, is_timed);
        for (line, text) in waiting.drain(..) {
            self.add(Place { file: to.name, line }, &text, parser.parse(&text), to)?;
        }
        Ok(())
    }

    #[inline]
    fn add(
        &mut self,
        place: Place<'_>,
        line: &str,
        entry: Option<Entry<'_>>,
        to: &mut Destination<'_>,
    ) -> Result<()> {
        let Some((timestamp, entry)) =
            entry.and_then(|mut entry| Some((entry.timestamp()?, entry)))
        else {
            return self.add_continuation(place, line, to);
        };
        let id = self.grouping.as_mut().and_then(|grouping| grouping.case(line, timestamp));
        self.counts.entry_count += 1;
        self.counts.without_id += u64::from(id.is_none());

        // The lines of one minute that have no id count as one case.
        let case = || match id {
            Some(id) => FxBuildHasher.hash_one(id) as u32,
            None => (timestamp.seconds(None).unwrap_or_default() / SECONDS_PER_MINUTE) as u32,
        };
        let (activity, is_new) = activity(entry.shape, case, &mut self.census, to.options)?;
        let is_routine = !is_new && !LEVELS.iter().any(|level| activity.starts_with(level));
        self.last_routine = is_routine.then_some(timestamp);
        let event = Event {
            activity,
            output: None,
            phase: "",
            when: timestamp.into(),
            time_text: entry.time_text,
        };
        self.outlet.pass(place, line, id, &event, is_new, to)
    }

    /// Adds a line that belongs to the one above. A warning or an error is expected to have such lines.
    fn add_continuation(
        &mut self,
        place: Place<'_>,
        line: &str,
        to: &mut Destination<'_>,
    ) -> Result<()> {
        self.counts.continuations += 1;
        // `tail` and `journalctl` put in lines of their own.
        let is_bare = ![" ", "\t", "==> ", "-- "].iter().any(|start| line.starts_with(start));
        let Some(timestamp) = self.last_routine.take_if(|_| is_bare) else {
            return self.outlet.extend(line);
        };
        self.counts.has_bare_lines = true;
        let learned = to.options.learned().filter(|learned| learned.templates.is_some());
        if learned.is_none_or(|learned| learned.has_bare_lines) {
            return self.outlet.extend(line);
        }
        let mut shape = Shape::default();
        shape.add_message(line);
        let event = Event {
            activity: shape.as_str(),
            output: None,
            phase: "",
            when: timestamp.into(),
            time_text: "",
        };
        self.outlet.pass(place, line, None, &event, true, to)
    }

    /// Fails if a file has had lines, and yet no events.
    pub fn check_has_cases(&self, name: &str, log: &EventLog) -> Result<()> {
        if self.counts.entry_count == 0 && self.counts.continuations > 0 {
            let fault = format!(
                "no line of {name} has a timestamp, as a raw log's must; if they are strings, give "
            );
            return Err(Error::data(message![fault, Setting::Format.to("lines")]));
        }
        match &self.pattern {
            Some(pattern) if self.counts.entry_count > 0 && log.is_empty() => {
                Err(Error::data(message![
                    format!(
                        "no line of {name} has an id that fits {}; give another ",
                        printable(pattern)
                    ),
                    Setting::CasePattern
                ]))
            }
            _ => Ok(()),
        }
    }

    /// Says in `summary` how the lines were grouped, and which were not.
    fn describe(
        &self,
        counts: LineCounts,
        options: &ReadOptions,
        log: &EventLog,
        summary: &mut Summary,
    ) {
        if let Some(pattern) = &self.pattern {
            let example =
                log.first_id().map_or(String::new(), |id| format!(", such as {}", quoted(id)));
            summary.remarks.push(format!("cases by the id {}{example}", printable(pattern)));
        }
        if let Some(Ok(seconds)) = self.window.as_deref().map(case::window_seconds) {
            summary.remarks.push(format!("a case for each {}", duration(seconds)));
        }
        if log.piece_count() == 1 && options.learned.is_none() && !options.is_excerpt {
            summary.notes.push(message![
                "all the lines are one case, which says little; give a shorter ",
                Setting::Window,
                ", or another ",
                Setting::CasePattern
            ]);
        }
        let LineCounts { entry_count, without_id, continuations, .. } = counts;
        if continuations > 0 {
            summary
                .remarks
                .push(format!("{} joined to the line above", count(continuations, "line")));
        }
        if without_id > 0 {
            summary.notes.push(
                format!(
                    "left out {without_id} of {}, for lack of an id",
                    count(entry_count, "line")
                )
                .into(),
            );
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
        let counts = options.survey.as_ref().map_or(self.counts, |whole| whole.line_counts);
        self.describe(counts, options, log, summary);
        if learned_templates(options).is_some() {
            log.renamed =
                self.census.shapes().iter().cloned().zip(self.census.template_of_each()).collect();
            summary.new_lines = self.outlet.new_lines(&log.renamed);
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
        summary.reading.has_bare_lines = counts.has_bare_lines;
        summary.reading.templates = Some(vetted.templates);
    }
}

/// The activity of a line with this `shape`, and whether that fits none of a model's templates. A shape
/// that has yet to be mined is counted in `census`, under the hash of its `case`.
#[inline]
fn activity<'a>(
    shape: &'a str,
    case: impl FnOnce() -> u32,
    census: &'a mut Census,
    options: &'a ReadOptions,
) -> Result<(&'a str, bool)> {
    Ok(match learned_templates(options).map(|templates| templates.find(shape)) {
        Some(Some(template)) => (template, false),
        Some(None) if options.queries => (shape, true),
        unknown => {
            let number = census.add(shape, case())?;
            (&census.shapes()[number as usize], unknown.is_some())
        }
    })
}

fn learned_templates(options: &ReadOptions) -> Option<&Templates> {
    options.learned()?.templates.as_ref()
}
