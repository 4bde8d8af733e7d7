//! Says which case a line belongs to: by the id in it, by its time, or by both.

use regex::bytes::{CaptureLocations, Regex, RegexBuilder};

use super::words::is_absent;
use crate::data::columns::Role;
use crate::display::quoted;
use crate::error::message;
use crate::read::logs::events::ID_JOINT;
use crate::read::logs::time::{Moment, Timestamp};
use crate::read::{Dates, ReadOptions};
use crate::{Error, Reading, Result, Setting};

/// Finds an id: the first group that takes part in a match, or else the whole match.
pub(super) struct CasePattern {
    regex: Regex,
    groups: CaptureLocations,
}

impl CasePattern {
    pub fn new(pattern: &str) -> Result<Self> {
        // With Unicode, `\b` and `\w` are far slower, and ids are in ASCII.
        let regex =
            RegexBuilder::new(pattern).unicode(!pattern.is_ascii()).build().map_err(|fault| {
                let cause =
                    fault.to_string().lines().last().unwrap_or_default().replace("error: ", "");
                Error::usage(message![
                    Setting::CasePattern,
                    format!(" is not a regular expression: {cause}")
                ])
            })?;
        Ok(Self { groups: regex.capture_locations(), regex })
    }

    #[inline]
    pub fn find<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let span = if self.groups.len() == 1 {
            self.regex.find(line.as_bytes())?.range()
        } else {
            self.regex.captures_read(&mut self.groups, line.as_bytes())?;
            let (start, end) = (1..self.groups.len()).find_map(|group| self.groups.get(group))?;
            start..end
        };
        line.get(span).filter(|id| !id.is_empty() && !is_absent(id))
    }
}

/// The pattern for the value of `key`, as in `key=7`, `key: 7` and `"key": "7"`.
pub(super) fn keyed(key: &str) -> String {
    format!(r#"\b{}(?:=|"?: ?)["\x27]?([\w@.+/-]*\w)"#, regex::escape(key))
}

/// How the lines of a log are grouped.
pub(super) struct Grouping {
    pattern: Option<CasePattern>,
    /// In seconds.
    window: Option<f64>,
    dates: Option<Dates>,
    /// The number of the last window and its name, and the last id that was made of that.
    last_window: Option<(i64, String)>,
    id: String,
}

/// The pattern and the window that the user gives or, if neither, those that the model remembers.
pub(super) fn chosen(options: &ReadOptions) -> Result<(Option<String>, Option<String>)> {
    let of = |reading: &Reading| {
        let by_key = match reading.columns.named(Role::Case).map(|column| column.names()).as_deref()
        {
            None => None,
            Some([name]) => Some(keyed(name.rsplit('.').next().unwrap_or(name))),
            Some(_) => {
                let fault = " names only one field of a raw log; for more, give ";
                return Err(Error::usage(message![
                    Setting::CaseColumn,
                    fault,
                    Setting::CasePattern
                ]));
            }
        };
        Ok((reading.case_pattern.clone().or(by_key), reading.window.clone()))
    };
    match (of(&options.reading)?, options.learned()) {
        ((None, None), Some(learned)) => of(learned),
        (given, _) => Ok(given),
    }
}

/// The seconds in a `window` such as `90`, `60s` or `5m`.
pub(crate) fn window_seconds(window: &str) -> Result<f64> {
    const LEAST: f64 = 1e-6;
    let seconds =
        window.parse().ok().or_else(|| Some(humantime::parse_duration(window).ok()?.as_secs_f64()));
    seconds.filter(|seconds| (LEAST..f64::MAX).contains(seconds)).ok_or_else(|| {
        Error::usage(message![
            Setting::Window,
            format!(" is {}, and should be a time such as 60s", quoted(window))
        ])
    })
}

impl Grouping {
    pub fn new(pattern: Option<&str>, window: Option<&str>, dates: Option<Dates>) -> Result<Self> {
        Ok(Self {
            pattern: pattern.map(CasePattern::new).transpose()?,
            window: window.map(window_seconds).transpose()?,
            dates,
            last_window: None,
            id: String::new(),
        })
    }

    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    /// The case of a `line` that has this `timestamp`.
    #[inline]
    pub fn case<'a>(&'a mut self, line: &'a str, timestamp: Timestamp) -> Option<&'a str> {
        let id = match &mut self.pattern {
            Some(pattern) => Some(pattern.find(line)?),
            None => None,
        };
        let Some(window) = self.window else { return id };
        let number = (timestamp.seconds(self.dates)? / window).floor() as i64;
        self.last_window.take_if(|(last, _)| *last != number);
        let (_, name) = self.last_window.get_or_insert_with(|| {
            let start = Moment::from_seconds(number as f64 * window);
            (number, start.spell(timestamp.scale).unwrap_or_else(|| number.to_string()))
        });
        let Some(id) = id else { return Some(name) };
        self.id.clear();
        self.id.extend([id, ID_JOINT, name]);
        Some(&self.id)
    }
}
