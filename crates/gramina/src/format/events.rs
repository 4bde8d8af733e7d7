//! Events, gathered into one string for each case.

use super::time::{Moment, Scale, Stamp};
use crate::alphabet::Interner;
use crate::sample::MAX_EVENTS;
use crate::{Error, Place, Record, Result, Text, quoted};

/// What a date such as 01/02/2024 means.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    serde::Deserialize,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Dates {
    DayFirst,
    MonthFirst,
}

/// The cells of one event. An empty one is missing.
pub(super) struct Event<'a> {
    pub case: &'a str,
    pub activity: &'a str,
    pub time: &'a str,
    pub label: &'a str,
}

struct Case {
    line: u64,
    scale: Scale,
    label: Option<u32>,
    events: usize,
}

#[derive(Default)]
pub(super) struct Log {
    dates: Option<Dates>,
    ids: Interner,
    activities: Interner,
    labels: Interner,
    cases: Vec<Case>,
    /// Each event's case and activity.
    events: Vec<(u32, u32)>,
    /// Each event's moment with the day first and, once that makes a difference, the month first.
    moments: [Vec<Moment>; 2],
    /// For each of those readings, the first line that rules it out.
    ruled_out: [Option<u64>; 2],
    /// The first date that both fit.
    doubtful: Option<(u64, String)>,
}

pub(super) fn stamp(place: Place<'_>, time: &str) -> Result<Stamp> {
    Stamp::parse(time).ok_or_else(|| {
        place.error(format_args!(
            "{} is not a date, a time or a number; write it as 2024-12-31 23:59:00, or give --time-column none to keep the file's order",
            quoted(time)
        ))
    })
}

impl Log {
    pub fn new(dates: Option<Dates>) -> Self {
        Self { dates, ..Self::default() }
    }

    pub fn add(&mut self, place: Place<'_>, event: Event<'_>) -> Result<()> {
        if let Some((what, _)) = [("case", event.case), ("activity", event.activity)]
            .iter()
            .find(|cell| cell.1.is_empty())
        {
            return Err(place
                .error(format_args!("this event has no {what}; fill it in, or remove the row")));
        }
        if self.events.len() == MAX_EVENTS {
            return Err(Error::Limit(format!(
                "{place}: the table has more than {MAX_EVENTS} events"
            )));
        }
        let stamp = stamp(place, event.time)?;
        let id = self.ids.intern(event.case);
        if id as usize == self.cases.len() {
            self.cases.push(Case { line: place.line, scale: stamp.scale, label: None, events: 0 });
        }
        let case = &mut self.cases[id as usize];
        if case.scale != stamp.scale {
            return Err(place.error(format_args!(
                "case {} has {} here but {} at line {}, so its events cannot be ordered; make them alike, or give --time-column none to keep the file's order",
                quoted(event.case), stamp.scale, case.scale, case.line
            )));
        }
        if !event.label.is_empty() {
            let label = self.labels.intern(event.label);
            if *case.label.get_or_insert(label) != label {
                return Err(place.error(format_args!(
                    "case {} has a second label, {}; give each case one, or give --label-column none",
                    quoted(event.case), quoted(event.label)
                )));
            }
        }
        case.events += 1;
        self.events.push((id, self.activities.intern(event.activity)));
        self.add_moment(place, event.time, stamp)
    }

    fn add_moment(
        &mut self,
        place: Place<'_>,
        time: &str,
        Stamp { readings, .. }: Stamp,
    ) -> Result<()> {
        for (at, reading) in readings.iter().enumerate() {
            if reading.is_none() || self.dates.is_some_and(|dates| dates as usize != at) {
                self.ruled_out[at].get_or_insert(place.line);
            }
        }
        if let [Some(a), Some(b)] = self.ruled_out {
            let reason = match self.dates {
                Some(dates) => format!("--dates {dates}"),
                None => {
                    format!("line {}: one has the day first, and the other the month", a.min(b))
                }
            };
            return Err(place.error(format_args!("the date {} contradicts {reason}", quoted(time))));
        }
        if readings[0] != readings[1] && self.doubtful.is_none() {
            self.doubtful = Some((place.line, quoted(time)));
            self.moments[1] = self.moments[0].clone();
        }
        let kept = 1 + usize::from(self.doubtful.is_some());
        for (moments, reading) in self.moments.iter_mut().zip(readings).take(kept) {
            moments.push(reading.unwrap_or_default());
        }
        Ok(())
    }

    /// Calls `each` on every case, in order of first appearance.
    pub fn finish(self, file: &str, mut each: impl FnMut(Record<'_>) -> Result<()>) -> Result<()> {
        let mut next: Vec<usize> = self
            .cases
            .iter()
            .scan(0, |end, case| Some(std::mem::replace(end, *end + case.events)))
            .collect();
        let mut order = vec![0; self.events.len()];
        for (&(case, _), event) in self.events.iter().zip(0u32..) {
            order[next[case as usize]] = event;
            next[case as usize] += 1;
        }
        let spans = || self.cases.iter().zip(&next).map(|(case, &end)| end - case.events..end);
        let month_first = self.doubtful.is_some() && self.ruled_out[0].is_some();
        let activity = |&event: &u32| self.events[event as usize].1;
        for span in spans() {
            let sort = |events: &mut [u32], reading: usize| {
                events.sort_unstable_by_key(|&event| (self.moments[reading][event as usize], event))
            };
            let events = &mut order[span];
            sort(events, month_first.into());
            if let (Some((line, date)), [None, None]) = (&self.doubtful, self.ruled_out) {
                let mut other = events.to_vec();
                sort(&mut other, 1);
                if !other.iter().map(activity).eq(events.iter().map(activity)) {
                    return Err(Place { file, line: *line }.error(format_args!(
                        "{date} may have the day or the month first, and the order of events depends on it; give --dates day-first or --dates month-first"
                    )));
                }
            }
        }
        let mut names = Vec::new();
        for ((case, id), span) in self.cases.iter().zip(self.ids.names()).zip(spans()) {
            names.clear();
            names.extend(
                order[span]
                    .iter()
                    .map(|event| self.activities.names()[activity(event) as usize].as_str()),
            );
            let label = case.label.map(|label| self.labels.names()[label as usize].as_str());
            each(Record {
                id: Some(id),
                label,
                ..Record::new(Place { file, line: case.line }, Text::List(&names))
            })?;
        }
        Ok(())
    }
}
