//! Turns the events of a log into strings, once it has them all.

use std::borrow::Cow;

use super::events::{EventLog, OUTPUT_JOINT, Timed};
use super::evidence::{Evidence, TimeEvidence};
use super::joining::{self, Case};
use super::time::{Scale, or_keep_file_order};
use super::{direction, lifecycle};
use crate::display::count;
use crate::error::message;
use crate::read::raw::Spool;
use crate::read::summary::Summary;
use crate::read::{Cases, Dates, Lifecycle, ReadOptions, Repeats, Rows};
use crate::{EMPTY_STRING, Error, Line, RawLines, Record, Result, Setting, Text};

/// The cases of a log under one reading of its dates.
struct Assembly<'a> {
    timed: Timed<'a>,
    cases: Vec<Case>,
    is_newest_first: bool,
    log_span: Option<(f64, f64)>,
}

/// The lines of a case of a raw log.
struct CaseLines<'a> {
    spool: &'a Spool,
    events: &'a [u32],
}

impl RawLines for CaseLines<'_> {
    fn get(&self, index: usize) -> Option<Line> {
        self.spool.get(*self.events.get(index)?).ok()
    }
}

impl Assembly<'_> {
    fn has_same_strings(&self, other: &Self) -> bool {
        let kind = |&event: &u32| self.timed.kind(event);
        let are_same =
            |(a, b): (&Case, &Case)| a.events.iter().map(kind).eq(b.events.iter().map(kind));
        self.cases.len() == other.cases.len() && self.cases.iter().zip(&other.cases).all(are_same)
    }
}

impl EventLog {
    /// Calls `each` on every case, in order of first appearance, with the label that the user gives
    /// to its file. No case is passed on if any is in doubt. What was decided goes into `summary`.
    pub fn finish(
        &self,
        pieces: Vec<Vec<u32>>,
        options: &ReadOptions,
        evidence: &Evidence,
        spool: Option<&Spool>,
        summary: &mut Summary,
        mut each: impl FnMut(Record<'_>, Option<&str>) -> Result<()>,
    ) -> Result<()> {
        let possible = self.possible_orders(options, evidence);
        let assembly = self.assemble(pieces, &possible, options, evidence)?;
        if let [(order, times)] = possible[..]
            && times.is_ambiguous
        {
            summary.reading.found_dates = Some(order).filter(|_| options.reading.dates.is_none());
        }
        self.describe(&assembly, options, summary);
        let symbols = self.symbols(options, evidence, summary)?;
        let Assembly { timed, cases, log_span, .. } = assembly;
        let mut names = Vec::new();
        let mut outputs = Vec::new();
        let mut times = Vec::new();
        for case in cases {
            let piece = &self.pieces[case.piece as usize];
            names.clear();
            outputs.clear();
            times.clear();
            for &event in &case.events {
                if let Some(symbol) = &symbols[timed.kind(event) as usize] {
                    match self.has_outputs.then(|| symbol.split_once(OUTPUT_JOINT)).flatten() {
                        Some((input, output)) => {
                            names.push(input);
                            outputs.push(if output.is_empty() { EMPTY_STRING } else { output });
                        }
                        None => names.push(symbol),
                    }
                    times.push(timed.moment(event).in_seconds(piece.scale));
                }
            }
            let id = self.id(case.piece);
            let is_timed = piece.scale != Scale::Missing && !self.has_step_numbers;
            let lines = spool.map(|spool| CaseLines { spool, events: &case.events });
            let record = Record {
                id: id.as_deref(),
                label: case.label.map(|label| self.labels.name(label)),
                times: if is_timed { &times } else { &[] },
                log_span: log_span.filter(|_| is_timed),
                lines: lines.as_ref().map(|lines| lines as &dyn RawLines),
                output: (!outputs.is_empty()).then_some(Text::List(&outputs)),
                ..Record::new(self.place(case.piece), Text::List(&names))
            };
            each(record, self.files[piece.file].label.as_deref())?;
        }
        Ok(())
    }

    /// The cases. If several orders of the dates are `possible`, all must give the same strings.
    fn assemble(
        &self,
        pieces: Vec<Vec<u32>>,
        possible: &[(Dates, &TimeEvidence)],
        options: &ReadOptions,
        evidence: &Evidence,
    ) -> Result<Assembly<'_>> {
        let mut unused = Some(pieces);
        let mut assemblies = possible.iter().map(|&(order, times)| {
            let pieces = unused.take().unwrap_or_else(|| self.events_by_piece());
            assemble_in_order(
                Timed::new(self, order),
                pieces,
                options,
                times,
                evidence.decimals_are_numbers,
            )
        });
        let Some(first) = assemblies.next() else {
            return Err(self.place(0).error("some dates have the day first, and others the month"));
        };
        let agrees = |other: Result<Assembly<'_>>| match (&first, other) {
            (Ok(first), Ok(other)) => first.has_same_strings(&other),
            (first, other) => first.is_err() && other.is_err(),
        };
        if self.timeline.is_ambiguous() && !assemblies.all(agrees) {
            let orders: Vec<Dates> = possible.iter().map(|&(order, _)| order).collect();
            return Err(self.timeline.ambiguity(&orders));
        }
        first
    }

    /// The orders in which the dates may be meant, each with what the times then show.
    fn possible_orders<'e>(
        &self,
        options: &ReadOptions,
        evidence: &'e Evidence,
    ) -> Vec<(Dates, &'e TimeEvidence)> {
        let allowed = |order: Dates| {
            let times = evidence.orders[order as usize].as_ref();
            Some((order, times.filter(|_| self.timeline.allows(order))?))
        };
        let mut possible: Vec<_> = Dates::ALL.into_iter().filter_map(allowed).collect();
        // A short year seldom comes first, and to take a day for it would spread a log over decades.
        if let [others @ .., (Dates::YearFirst, times)] = &possible[..]
            && others.iter().any(|(_, other)| other.duration() <= times.duration())
        {
            possible.pop();
        }
        let learned = options.learned().and_then(|learned| learned.found_dates);
        possible
            .iter()
            .find(|&&(order, _)| Some(order) == learned)
            .map(|&found| vec![found])
            .unwrap_or(possible)
    }

    fn describe(&self, assembly: &Assembly<'_>, options: &ReadOptions, summary: &mut Summary) {
        if assembly.is_newest_first {
            summary.remarks.push("newest first".into());
        }
        if assembly.cases.len() < self.pieces.len() {
            summary.remarks.push("cases joined across files".into());
        } else if self.has_shared_ids() && options.pick(|reading| &reading.cases).is_none() {
            summary.notes.push(message![
                "some ids are in several files, and were read as separate cases; to join them, give ",
                Setting::Cases.to(Cases::Join),
            ]);
        }
        let kept: usize = assembly.cases.iter().map(|case| case.events.len()).sum();
        if kept < self.events.len() {
            summary.notes.push(message![
                format!(
                    "left out {} as copies of others; ",
                    count(self.events.len() - kept, "event")
                ),
                "to count them, give ",
                Setting::Repeats.to(Repeats::Keep),
            ]);
        }
    }

    fn lifecycle(&self, options: &ReadOptions) -> Lifecycle {
        // Whoever names the column of the symbol has said what a symbol is.
        let by_default = if self.is_symbol_named { Lifecycle::Ignore } else { Lifecycle::All };
        options.pick(|reading| &reading.lifecycle).copied().unwrap_or(by_default)
    }

    /// The symbol of an event that is passed on at once, or `None` if it does not count.
    pub fn live_symbol<'a>(
        &self,
        activity: &'a str,
        phase: &str,
        options: &ReadOptions,
    ) -> Option<Cow<'a, str>> {
        let phases = &options.learned().unwrap_or(&options.reading).phases;
        lifecycle::symbol(activity, &phase.to_lowercase(), self.lifecycle(options), phases)
    }

    /// The symbol of each kind of event, or `None` if it does not count.
    fn symbols(
        &self,
        options: &ReadOptions,
        evidence: &Evidence,
        summary: &mut Summary,
    ) -> Result<Vec<Option<String>>> {
        let is_wanted = |given| given != Lifecycle::Ignore;
        if options.reading.lifecycle.is_some_and(is_wanted) && !evidence.has_phases {
            let message =
                message![Setting::Lifecycle, " does not apply, as no event has a lifecycle"];
            return Err(Error::usage(message));
        }
        let chosen = options.pick(|reading| &reading.lifecycle).copied();
        let lifecycle = self.lifecycle(options);
        let has_several = evidence.phases.values().any(|phases| phases.len() > 1);
        if has_several && chosen.is_none() && self.is_symbol_named && options.learned.is_none() {
            summary.notes.push(message![
                "events that start and complete an activity are one symbol; to tell them apart, give ",
                Setting::Lifecycle.to(Lifecycle::All),
            ]);
        }
        if lifecycle == Lifecycle::All {
            summary.reading.phases = lifecycle::unusual(&evidence.phases);
        }
        let phases = options.learned().map_or(&evidence.phases, |learned| &learned.phases);
        let mut symbols = self.kinds.symbols(lifecycle, phases);
        for symbol in symbols.iter_mut().flatten() {
            if let Some(renamed) = self.renamed.get(symbol) {
                symbol.clone_from(renamed);
            }
        }
        let is_whole_log = options.learned.is_none() && options.survey.is_none();
        if is_whole_log && !symbols.is_empty() && symbols.iter().all(Option::is_none) {
            let remedy = Setting::Lifecycle.to(Lifecycle::All);
            return Err(Error::data(message![
                "no event has the lifecycle \"complete\"; give ",
                remedy
            ]));
        }
        Ok(symbols)
    }
}

/// The cases under one reading of the dates.
fn assemble_in_order<'a>(
    timed: Timed<'a>,
    mut pieces: Vec<Vec<u32>>,
    options: &ReadOptions,
    evidence: &TimeEvidence,
    decimals_are_numbers: bool,
) -> Result<Assembly<'a>> {
    let log = timed.log;
    let given_rows = options.pick(|reading| &reading.rows).copied();
    let rows = match given_rows {
        Some(rows) => vec![rows; log.files.len()],
        None => evidence.directions.decide(timed, &pieces)?,
    };
    let repeats = options.pick(|reading| &reading.repeats).copied();
    let copies = evidence.twins.decide(timed, repeats)?;
    for (piece, events) in log.pieces.iter().zip(&mut pieces) {
        direction::sort(timed, events, rows[piece.file]);
        copies.remove(timed, events, piece.scale);
    }
    let given_cases = options.pick(|reading| &reading.cases).copied().or(log.usual_cases);
    let cases = joining::join(timed, pieces, given_cases, repeats)?;
    for case in &cases {
        check_order(timed, case, decimals_are_numbers, given_rows == Some(Rows::NewestFirst))?;
    }
    let is_newest_first = rows.contains(&Rows::NewestFirst);
    Ok(Assembly { timed, cases, is_newest_first, log_span: evidence.span })
}

/// Fails if the events of a case may be in the wrong order, because their timestamps leave something
/// out.
fn check_order(
    timed: Timed<'_>,
    case: &Case,
    decimals_are_numbers: bool,
    is_reversed: bool,
) -> Result<()> {
    let place = timed.log.place(case.piece);
    let events = &case.events;
    // As numbers, 01.04 comes before 25.03. As dates, it comes after.
    let months = events.iter().map(|&event| timed.moment(event).hundredths());
    let scale = timed.log.pieces[case.piece as usize].scale;
    if scale == Scale::Number && !decimals_are_numbers && !months.is_sorted() {
        return Err(place.error(or_keep_file_order(
            "this case's timestamps may be numbers or days and months, and the order of \
             events depends on it; add the years or a third decimal",
        )));
    }
    // Sorting puts 00:01 before 23:59. If the file had them the other way, it may be right.
    if let Some(cycle) = scale.cycle()
        && let [first, .., last] = events[..]
        && !events.is_sorted_by(|a, b| (a < b) != is_reversed)
        && timed.moment(last).seconds - timed.moment(first).seconds > cycle.max_safe_span
    {
        let fault = format!("this case may pass {}; add the {}", cycle.restart, cycle.missing);
        return Err(place.error(or_keep_file_order(fault)));
    }
    Ok(())
}
