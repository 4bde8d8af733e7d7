//! The times of all events, in each way that their dates can be read.
//!
//! A date such as 01/02/2024 has several readings, and a later one such as 25/02/2024 may rule some
//! out. So all readings are kept to the end of the input.

use super::time::{Moment, Timestamp, When, looks_like_day_and_month};
use crate::display::quoted;
use crate::error::message;
use crate::read::Dates;
use crate::{Error, Message, Place, Result, Setting};

/// The times of all events, in the order of the input.
#[derive(Default)]
pub(super) struct Timeline {
    /// The order of a date's parts, if the user gave it.
    given: Option<Dates>,
    /// One for each of [`Dates::ALL`]. Until a date is ambiguous, only the first keeps moments.
    readings: [Version; 3],
    /// What orders events of one moment. It ends after the last event that has a rank.
    ranks: Vec<Moment>,
    event_count: usize,
    first_ambiguous: Option<AmbiguousDate>,
    /// Whether some timestamp is unlike 25.03, which shows that those like it are numbers.
    pub decimals_are_numbers: bool,
}

/// The input as it reads with one order of a date's parts.
#[derive(Default)]
struct Version {
    moments: Vec<Moment>,
    /// The first event whose date does not exist in this order, and its place in words.
    ruled_out_by: Option<(usize, String)>,
}

struct AmbiguousDate {
    file: String,
    line: u64,
    text: String,
}

impl Timeline {
    pub fn new(given: Option<Dates>) -> Self {
        Self { given, ..Self::default() }
    }

    /// Adds the time of the next event, which was parsed from `text`.
    pub fn add(&mut self, place: Place<'_>, text: &str, when: When) -> Result<()> {
        let When { timestamp, rank } = when;
        if let Some(rank) = rank {
            self.ranks.resize(self.event_count, Moment::default());
            self.ranks.push(rank);
        }
        self.event_count += 1;
        if !self.decimals_are_numbers && timestamp.is_number() && !looks_like_day_and_month(text) {
            self.decimals_are_numbers = true;
        }
        if self.first_ambiguous.is_none() {
            if let Some(moment) = timestamp.unambiguous() {
                self.readings[0].moments.push(moment);
                return Ok(());
            }
            let (file, line) = (place.file.into(), place.line);
            self.first_ambiguous = Some(AmbiguousDate { file, line, text: text.into() });
            let [first, others @ ..] = &mut self.readings;
            for other in others {
                other.moments = first.moments.clone();
            }
        }
        self.rule_out(place, text, timestamp)?;
        for (reading, moment) in self.readings.iter_mut().zip(timestamp.readings) {
            if let (None, Some(moment)) = (&reading.ruled_out_by, moment) {
                reading.moments.push(moment);
            }
        }
        Ok(())
    }

    /// Rules out the orders that `timestamp` or the user contradicts. Fails if none is left.
    fn rule_out(&mut self, place: Place<'_>, text: &str, timestamp: Timestamp) -> Result<()> {
        for order in Dates::ALL {
            let is_allowed = self.given.is_none_or(|given| given == order);
            if !is_allowed || timestamp.reading(order).is_none() {
                let culprit = || (self.event_count, place.to_string());
                self.readings[order as usize].ruled_out_by.get_or_insert_with(culprit);
            }
        }
        let culprits = self.readings.each_ref().map(|reading| reading.ruled_out_by.as_ref());
        let [Some(day_first), Some(month_first), Some(_)] = culprits else { return Ok(()) };
        let cause = match self.given {
            Some(given) => message![Setting::Dates.to(given)],
            None => {
                let (_, earlier) = day_first.min(month_first);
                message![format!("{earlier}, which has its day and month in another order")]
            }
        };
        Err(place.error(message![format!("the date {} contradicts ", quoted(text)), cause]))
    }

    /// Whether some date reads differently in different orders.
    pub fn is_ambiguous(&self) -> bool {
        self.first_ambiguous.is_some()
    }

    pub fn allows(&self, order: Dates) -> bool {
        self.readings[order as usize].ruled_out_by.is_none()
    }

    /// The moment of each event, in an `order` that it [allows](Self::allows).
    pub fn moments(&self, order: Dates) -> &[Moment] {
        &self.readings[if self.is_ambiguous() { order as usize } else { 0 }].moments
    }

    #[inline]
    pub fn rank(&self, event: u32) -> Moment {
        self.ranks.get(event as usize).copied().unwrap_or_default()
    }

    /// The error for dates that give different strings in these `orders`.
    pub fn ambiguity(&self, orders: &[Dates]) -> Error {
        let date = self.first_ambiguous.as_ref().expect("only ambiguous dates have several orders");
        let choices = orders.iter().enumerate().map(|(index, &order)| {
            message![if index == 0 { "" } else { " or " }, Setting::Dates.to(order)]
        });
        Place { file: &date.file, line: date.line }.error(message![
            quoted(&date.text),
            " can be read in more than one way, and the order of events depends on it; give ",
            choices.collect::<Message>(),
        ])
    }
}
