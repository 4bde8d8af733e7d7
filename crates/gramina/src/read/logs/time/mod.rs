//! Timestamps as people and programs spell them: numbers, times of day and dates.

mod spelling;

use jiff::civil::{self, Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

use self::spelling::Speller;
use crate::data::columns::NONE;
use crate::display::quoted;
use crate::error::message;
use crate::read::{Dates, ReadOptions};
use crate::{Message, Setting};

const SECONDS_PER_HOUR: i32 = 3600;
pub(crate) const SECONDS_PER_DAY: i64 = 86_400;
const NANOS_PER_SECOND: u32 = 1_000_000_000;
/// The day on which a bare time of day is put, so that it counts seconds since midnight.
const ANY_DAY: Date = civil::date(1970, 1, 1);
/// The year in which a date without one is put: a leap year, so that 29 February exists.
const LEAP_YEAR: i16 = 2000;

/// A point in time, which can be compared with others on the same [`Scale`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Moment {
    /// Whole seconds, or whatever unit a bare number has.
    pub seconds: i64,
    /// Billionths of that unit.
    nanos: u32,
}

impl Moment {
    /// The moment that is `count` units after zero, with `per_second` units to the second.
    pub fn from_units(count: i64, per_second: i64) -> Self {
        let nanos = count.rem_euclid(per_second) * (i64::from(NANOS_PER_SECOND) / per_second);
        Self { seconds: count.div_euclid(per_second), nanos: nanos as u32 }
    }

    /// A time on a day. Without an `offset`, it counts as in UTC.
    fn at(date: Date, time: Time, offset: Option<Offset>) -> Option<Self> {
        let whole = date.at(time.hour(), time.minute(), time.second(), 0);
        let seconds = offset.unwrap_or(Offset::UTC).to_timestamp(whole).ok()?.as_second();
        Some(Self { seconds, nanos: time.subsec_nanosecond() as u32 })
    }

    /// A text that parses as this moment on this `scale`, unless it is beyond the calendar.
    pub fn spell(self, scale: Scale) -> Option<String> {
        if scale == Scale::Number {
            return Some(self.as_f64().to_string());
        }
        let instant = jiff::Timestamp::new(self.seconds, self.nanos as i32).ok()?;
        let utc = Offset::UTC.to_datetime(instant);
        Some(match scale {
            Scale::Clock => utc.time().to_string(),
            Scale::Zoned => instant.to_string(),
            _ if utc.time() == Time::MIN => utc.date().to_string(),
            Scale::Missing | Scale::Number | Scale::Yearless | Scale::Local => utc.to_string(),
        })
    }

    pub fn as_f64(self) -> f64 {
        self.seconds as f64 + f64::from(self.nanos) / f64::from(NANOS_PER_SECOND)
    }

    pub fn from_seconds(seconds: f64) -> Self {
        let whole = seconds.floor();
        let nanos = (seconds - whole) * f64::from(NANOS_PER_SECOND);
        Self { seconds: whole as i64, nanos: nanos as u32 }
    }

    pub fn later(self, seconds: i64) -> Self {
        Self { seconds: self.seconds + seconds, ..self }
    }

    /// The units in a second, if it could be a recent time since 1970, in seconds or in a thousandth,
    /// millionth or billionth of one.
    fn epoch_unit(self) -> Option<i64> {
        const YEARS_1995_TO_2049: std::ops::Range<i64> = 800_000_000..2_500_000_000;
        let mut units = [0, 3, 6, 9].into_iter().map(|zeros| 10_i64.pow(zeros));
        units.find(|unit| YEARS_1995_TO_2049.contains(&(self.seconds / unit)))
    }

    /// Its seconds, if it is on a clock. A small number may well count from the start of its case.
    #[inline]
    pub fn on_clock(self, scale: Scale) -> Option<f64> {
        match scale {
            Scale::Missing => None,
            Scale::Number => Some(self.as_f64() / self.epoch_unit()? as f64),
            Scale::Clock | Scale::Yearless | Scale::Local | Scale::Zoned => Some(self.as_f64()),
        }
    }

    /// Its seconds. A number whose unit does not show is taken for seconds.
    #[inline]
    pub fn in_seconds(self, scale: Scale) -> f64 {
        self.on_clock(scale).unwrap_or(self.as_f64())
    }

    /// A whole or decimal number, with a point or a comma.
    fn from_number(text: &str) -> Option<Self> {
        // A float would lose the last digits of a long whole number.
        if let Ok(seconds) = text.parse() {
            return Some(Self { seconds, nanos: 0 });
        }
        // Most dates leave here, before they cost an allocation.
        if !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.,eE".contains(&byte)) {
            return None;
        }
        let value: f64 = text.replace(',', ".").parse().ok()?;
        value.is_finite().then(|| Self::from_seconds(value))
    }

    /// Its first two decimals, rounded. They are the month if 25.03 is really a date.
    pub fn hundredths(self) -> u32 {
        let hundredth = NANOS_PER_SECOND / 100;
        (self.nanos + hundredth / 2) / hundredth
    }
}

/// The kind of a timestamp. It displays as messages describe it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Scale {
    #[strum(to_string = "no timestamp")]
    Missing,
    #[strum(to_string = "a number")]
    Number,
    #[strum(to_string = "a time of day")]
    Clock,
    #[strum(to_string = "a date without a year")]
    Yearless,
    #[strum(to_string = "a date without a time zone")]
    Local,
    #[strum(to_string = "a date with a time zone")]
    Zoned,
}

/// How a [`Scale`] starts over, as times of day do at midnight.
pub(crate) struct Cycle {
    /// The seconds in one round.
    pub length: i64,
    /// A case that spans more seconds than this may really be a short one that passes the restart.
    pub max_safe_span: i64,
    /// When it starts over, in words.
    pub restart: &'static str,
    /// What the timestamps lack to tell one round from the next, in words.
    pub missing: &'static str,
}

impl Scale {
    pub fn is_date(self) -> bool {
        matches!(self, Self::Yearless | Self::Local | Self::Zoned)
    }

    fn has_year(self) -> bool {
        matches!(self, Self::Local | Self::Zoned)
    }

    /// How it starts over, if it does. The spans are judgements: half a day, and a quarter year.
    pub fn cycle(self) -> Option<Cycle> {
        match self {
            Self::Clock => Some(Cycle {
                length: SECONDS_PER_DAY,
                max_safe_span: SECONDS_PER_DAY / 2,
                restart: "midnight",
                missing: "dates",
            }),
            Self::Yearless => Some(Cycle {
                length: 366 * SECONDS_PER_DAY,
                max_safe_span: 90 * SECONDS_PER_DAY,
                restart: "the new year",
                missing: "years",
            }),
            Self::Missing | Self::Number | Self::Local | Self::Zoned => None,
        }
    }
}

/// All that the text of a timestamp can mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timestamp {
    pub scale: Scale,
    /// Its moment for each of [`Dates::ALL`], or `None` where no such date exists. At least one
    /// exists, and most spellings give the same for all.
    pub readings: [Option<Moment>; 3],
}

impl Timestamp {
    pub const MISSING: Self = Self::new(Scale::Missing, Moment { seconds: 0, nanos: 0 });

    /// A timestamp that can be read in only one way.
    pub const fn new(scale: Scale, moment: Moment) -> Self {
        Self { scale, readings: [Some(moment); 3] }
    }

    pub fn is_number(&self) -> bool {
        self.scale == Scale::Number
    }

    /// Whether it could be a recent time since 1970.
    pub fn may_be_epoch(&self) -> bool {
        self.is_number() && self.unambiguous().and_then(Moment::epoch_unit).is_some()
    }

    /// Its seconds if dates have this `order` or, failing that, the first order in which it exists.
    #[inline]
    pub fn seconds(&self, order: Option<Dates>) -> Option<f64> {
        let in_order = order.and_then(|order| self.reading(order));
        let moment = in_order.or_else(|| self.readings.into_iter().flatten().next())?;
        (self.scale != Scale::Missing).then(|| moment.in_seconds(self.scale))
    }

    /// The same second, with another fraction.
    #[inline]
    pub fn with_nanos(self, nanos: u32) -> Self {
        Self { readings: self.readings.map(|moment| Some(Moment { nanos, ..moment? })), ..self }
    }

    /// Whether it is a date that does not say the time of day.
    pub fn is_whole_day(&self) -> bool {
        let mut moments = self.readings.iter().flatten();
        self.scale.has_year() && moments.all(|moment| moment.seconds % SECONDS_PER_DAY == 0)
    }

    /// Its moment if dates have their parts in this `order`.
    pub fn reading(&self, order: Dates) -> Option<Moment> {
        self.readings[order as usize]
    }

    /// Its moment, if that is the same in every order.
    pub fn unambiguous(&self) -> Option<Moment> {
        let [first, second, third] = self.readings;
        if first == second && first == third { first } else { None }
    }
}

/// When an event happened, as one or more cells say it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct When {
    pub timestamp: Timestamp,
    /// What orders events with equal timestamps, if a further column does.
    pub rank: Option<Moment>,
}

impl From<Timestamp> for When {
    fn from(timestamp: Timestamp) -> Self {
        Self { timestamp, rank: None }
    }
}

/// Parses timestamps in a given format, or else in any usual spelling.
#[derive(Default)]
pub(crate) struct TimeParser {
    format: Option<String>,
    speller: Speller,
}

impl TimeParser {
    pub fn new(options: &ReadOptions) -> Self {
        let format = options.pick(|reading| &reading.time_format).cloned();
        Self { format, speller: Speller::new(options.pick(|reading| &reading.dates).copied()) }
    }

    /// Parses a number, a time of day or a date. The empty text is [`Timestamp::MISSING`].
    pub fn parse(&mut self, text: &str) -> Option<Timestamp> {
        if text.is_empty() {
            return Some(Timestamp::MISSING);
        }
        if let Some(format) = &self.format {
            return in_format(format, text);
        }
        match Moment::from_number(text) {
            Some(number) => {
                self.speller.digits(text).or(Some(Timestamp::new(Scale::Number, number)))
            }
            None => self.speller.parse(text),
        }
    }

    /// Parses the `text` of several cells, the last of which starts at `last`. Together they are one
    /// timestamp, or else the last one orders the events for which the others are equal.
    pub fn parse_cells(&mut self, text: &str, last: usize) -> Option<When> {
        let (first, last) = (text[..last].trim_end(), &text[last..]);
        if first.is_empty() || last.is_empty() {
            return self.parse(text.trim()).map(When::from);
        }
        if self.format.is_none()
            && let Some(timestamp) = in_numbers(text)
        {
            return Some(timestamp.into());
        }
        // After a date, 20 could pass for an hour and 30 could not, so a number is never joined on.
        if let Some(number) = Moment::from_number(last)
            && let Some(timestamp) = self.parse(first)
        {
            return Some(When { timestamp, rank: Some(number) });
        }
        if let Some(timestamp) = self.parse(text) {
            return Some(timestamp.into());
        }
        Some(When { timestamp: self.parse(first)?, rank: Some(self.parse(last)?.unambiguous()?) })
    }

    /// What to tell the user of a `text` that it cannot parse.
    pub fn fault(&self, text: &str) -> Message {
        let text = quoted(text);
        or_keep_file_order(match &self.format {
            Some(format) => message![
                format!("{text} does not fit {}; correct it or ", quoted(format)),
                Setting::TimeFormat
            ],
            None => message![
                format!("{text} is not a date, a time or a number; "),
                "write it as 2024-12-31 23:59:00, or describe it with ",
                Setting::TimeFormat
            ],
        })
    }
}

/// A year, a month, a day, an hour, a minute and perhaps a second, with spaces between them.
fn in_numbers(text: &str) -> Option<Timestamp> {
    let format = match text.split(' ').count() {
        5 => "%Y %m %d %H %M",
        6 => "%Y %m %d %H %M %S%.f",
        _ => return None,
    };
    in_format(format, text)
}

fn in_format(format: &str, text: &str) -> Option<Timestamp> {
    let mut parts = BrokenDownTime::parse(format, text).ok()?;
    if let Some(instant) = parts.timestamp() {
        let utc = Offset::UTC.to_datetime(instant);
        return Some(Timestamp::new(Scale::Zoned, Moment::at(utc.date(), utc.time(), None)?));
    }
    let time = if parts.hour().is_some() { parts.to_time().ok()? } else { Time::MIN };
    let (scale, date) = match parts.to_date() {
        Ok(date) if parts.offset().is_some() => (Scale::Zoned, date),
        Ok(date) => (Scale::Local, date),
        Err(_) if parts.year().is_some() => return None,
        Err(_) if parts.day().is_none() && parts.hour().is_some() => (Scale::Clock, ANY_DAY),
        Err(_) => {
            parts.set_year(Some(LEAP_YEAR)).ok()?;
            (Scale::Yearless, parts.to_date().ok()?)
        }
    };
    Some(Timestamp::new(scale, Moment::at(date, time, parts.offset())?))
}

/// Whether a number, such as 25.03, could as well be a day and a month.
pub(super) fn looks_like_day_and_month(text: &str) -> bool {
    let Some((day, month)) = text.split_once('.') else { return false };
    let is_two_digits_up_to = |part: &str, last: u8| {
        part.len() == 2 && part.parse().is_ok_and(|number: u8| (1..=last).contains(&number))
    };
    is_two_digits_up_to(day, 31) && is_two_digits_up_to(month, 12)
}

/// Ends a message about timestamps with the remedy that always serves: to ignore them.
pub(super) fn or_keep_file_order(fault: impl Into<Message>) -> Message {
    let ignore = Setting::TimeColumn.to(NONE);
    message![fault.into(), ", or give ", ignore, " to keep the file's order"]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_moment_agree() {
        let spellings = [
            "2024-03-25T14:05:09",
            "2024-03-25 14:05:09.000Z",
            "2024/3/25 2:05:09 PM",
            "25.03.2024 14:05:09",
            "25/03/24 14:05:09",
            "3/25/2024 2:05:09 p.m.",
            "25-Mar-2024 14:05:09",
            "March 25th, 2024 at 14:05:09",
            "Mon, 25 Mar 2024 15:05:09 +0100",
            "25/Mar/2024:07:05:09 -0700",
            "Mon Mar 25 14:05:09 UTC 2024",
            "20240325T140509Z",
            "2024-03-25T19:35:09+05:30[Asia/Kolkata]",
            "2024-03-25 15:05:09,0 CET",
            "Mon Mar 25 2024 15:05:09 GMT+0100 (Central European Standard Time)",
            "2024年3月25日 14:05:09",
            "14:05:09 25/03/2024",
            "25.03.2024 14.05.09",
            "20240325_140509",
            "20240325-14:05:09:0",
        ];
        let expected = Moment { seconds: 1_711_375_509, nanos: 0 };
        for text in spellings {
            let readings = TimeParser::default().parse(text).expect(text).readings;
            // The last reading has the year first, which 25/03/24 allows too.
            assert_eq!(readings[0].or(readings[1]), Some(expected), "{text}");
        }
        for text in [
            "Mar-25",
            "Mar 25 11 AM",
            "Mar 25 0900",
            "yesterday",
            "2024-13-01",
            "31/31/2024",
            "2024-03-25 25:00",
            "nan",
            "1 2",
        ] {
            assert_eq!(TimeParser::default().parse(text), None, "{text}");
        }
    }
}
