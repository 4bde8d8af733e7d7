//! Guesses which columns of an event table hold the timestamp.

use super::Clues;
use crate::Result;
use crate::data::columns::Role;
use crate::read::logs::time::{Scale, TimeParser};
use crate::read::tables::names;

impl Clues<'_> {
    /// The columns of the timestamp, in a table where the case and the symbol have `taken` some.
    pub(super) fn guess_time(&self, taken: &[usize]) -> Result<Vec<usize>> {
        // A column such as `case:start` describes the whole case, and cannot order its events.
        // Neither can one that is mostly blank.
        let free = self.matching(|at| {
            !taken.contains(&at)
                && !self.keys[at].starts_with("case")
                && !self.contents.is_sparse(at)
        });
        let named = self.candidates(Role::Time)?;
        let mut time = match self.time_in_parts(&free, &named) {
            Some(parts) => parts,
            None => self.day_and_clock(self.with_likely_contents(named, &free))?,
        };
        if time.len() == 1 {
            time.extend(
                self.in_group(names::SORTING).into_iter().find(|&at| self.is(at, Scale::Number)),
            );
        }
        Ok(time)
    }

    /// Columns such as `Month`, `Date` and `Time`, if they include the `named` ones and make one time.
    fn time_in_parts(&self, free: &[usize], named: &[usize]) -> Option<Vec<usize>> {
        let position = |part: &&str| free.iter().copied().find(|&at| self.keys[at] == **part);
        let mut parts: Vec<usize> = names::TIME_PARTS.iter().filter_map(position).collect();
        if let Some(clock) = parts.iter().position(|&at| self.is(at, Scale::Clock)) {
            // Any hour or minute after it only repeats it.
            parts.truncate(clock + 1);
        }
        let is_whole_date = |&at: &usize| self.scale(at).is_some_and(Scale::is_date);
        if parts.iter().any(is_whole_date)
            || parts.len() < 2
            || !named.iter().all(|at| parts.contains(at))
        {
            return None;
        }
        let texts: Vec<&str> =
            parts.iter().map(|&at| self.contents.columns[at].first.as_str()).collect();
        let text = texts.join(" ");
        let when =
            TimeParser::default().parse_cells(&text, text.len() - texts[texts.len() - 1].len());
        let is_date = when.is_some_and(|when| when.timestamp.scale.is_date());
        // 240301 and 235900 are in order as they are, with the first before the second.
        let are_digits = named.len() == 2
            && parts.len() == 2
            && parts.iter().all(|&at| self.is(at, Scale::Number));
        (is_date || are_digits).then_some(parts)
    }

    /// The columns whose names suggest a `time`, and those of the `free` ones whose contents do.
    fn with_likely_contents(&self, mut time: Vec<usize>, free: &[usize]) -> Vec<usize> {
        let others = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
            free.iter().copied().filter(|&at| test(at)).collect()
        };
        let is_date = |at: usize| self.scale(at).is_some_and(Scale::is_date);
        let is_clock = |at: usize| self.is(at, Scale::Clock);
        let is_number = |at: usize| self.is(at, Scale::Number);
        let is_whole_day =
            |at: usize| self.contents.columns[at].timestamp.is_some_and(|time| time.is_whole_day());
        let is_duration =
            |at: usize| names::DURATION_WORDS.iter().any(|word| self.keys[at].contains(word));

        if time.iter().all(|&at| is_number(at)) {
            // Either no name suggests a time, or it is a number, which may be a duration.
            time.extend(others(&|at| is_date(at) || (is_clock(at) && !is_duration(at))));
        } else if time.iter().all(|&at| is_clock(at)) {
            // A time of day needs its day.
            time.extend(others(&|at| is_date(at) || self.keys[at] == "day"));
        } else if matches!(time[..], [day] if is_whole_day(day)) {
            let is_hour = |at: usize| is_number(at) && names::HOUR.contains(&self.keys[at]);
            time.extend(others(&|at| (is_clock(at) && !is_duration(at)) || is_hour(at)));
        }
        if time.is_empty() {
            let names_time =
                |at: usize| names::EPOCH_WORDS.iter().any(|word| self.keys[at].contains(word));
            time = others(&|at| {
                names_time(at)
                    && self.contents.columns[at].timestamp.is_some_and(|time| time.may_be_epoch())
            });
        }
        if time.is_empty() {
            time = others(&|at| is_number(at) && names::STEP_NUMBER.contains(&self.keys[at]));
        }
        time
    }

    /// One column, or a day and then its time. Fails if the `candidates` are anything else.
    fn day_and_clock(&self, mut candidates: Vec<usize>) -> Result<Vec<usize>> {
        let is_clock = |at: usize| {
            self.is(at, Scale::Clock)
                || (self.is(at, Scale::Number) && self.keys[at].starts_with("hour"))
        };
        candidates.sort_by_key(|&at| is_clock(at));
        match candidates[..] {
            [day, clock] if !is_clock(day) && is_clock(clock) => Ok(candidates),
            _ => self.chosen(candidates, Role::Time),
        }
    }

    /// What kind of timestamp a column's first value is, if it can be read as one.
    fn scale(&self, column: usize) -> Option<Scale> {
        Some(self.contents.columns[column].timestamp?.scale)
    }

    fn is(&self, column: usize, scale: Scale) -> bool {
        self.scale(column) == Some(scale)
    }
}
