//! Reads the usual spellings of a date and a time, with no format given.
//!
//! jiff reads ISO 8601 whole. From any other text the time of day is cut out. What is left is the
//! same for a whole day's events, so it is parsed once, by the formats that fit its shape.

use std::ops::Range;

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use rustc_hash::FxHashMap;

use super::{ANY_DAY, LEAP_YEAR, Moment, SECONDS_PER_HOUR, Scale, Timestamp};
use crate::read::Dates;

/// The formats of each shape of date, with the day, the month and the year first. In a shape, `Y` is
/// a year of four digits, `n` a short number, `M` a month's name, and `C` eight digits.
const FORMATS: [(&str, [&str; 3]); 9] = [
    ("Ynn", ["%Y %m %d"; 3]),
    ("C", ["%Y%m%d"; 3]),
    ("nnY", ["%d %m %Y", "%m %d %Y", ""]),
    ("nnn", ["%d %m %y", "%m %d %y", "%y %m %d"]),
    ("YMn", ["%Y %m %d"; 3]),
    ("nMY", ["%d %m %Y"; 3]),
    ("MnY", ["%m %d %Y"; 3]),
    ("nMn", ["%d %m %y"; 3]),
    ("Mnn", ["%m %d %y"; 3]),
];
/// Words that say nothing: the T of ISO 8601, "at", the endings of 1st to 4th, and the end of "p.m."
const FILLERS: [&str; 7] = ["t", "at", "st", "nd", "rd", "th", "m"];
const PUNCTUATION: [char; 11] = [' ', '@', '-', '/', '.', ',', ':', '_', '年', '月', '日'];
/// The usual time zones of Europe and North America, by their hours east of Greenwich.
const ZONES: [(i32, &str); 9] = [
    (0, "z utc gmt wet"),
    (1, "west bst cet"),
    (2, "cest eet"),
    (3, "eest"),
    (-4, "edt"),
    (-5, "est cdt"),
    (-6, "cst mdt"),
    (-7, "mst pdt"),
    (-8, "pst"),
];
/// The most days that are remembered. A round number, which bounds the memory.
const MAX_DAYS: usize = 100_000;

/// Parses timestamps, and remembers the days that it has seen.
#[derive(Default)]
pub(super) struct Speller {
    /// The order of a date's parts, if the user gave it.
    order: Option<Dates>,
    days: FxHashMap<String, Option<Day>>,
    /// The last text without its time of day. It is reused, to save an allocation.
    key: String,
}

impl Speller {
    pub fn new(order: Option<Dates>) -> Self {
        Self { order, ..Self::default() }
    }

    /// A number such as 31012026 as a date, if the user has said that its year comes last.
    pub fn digits(&self, text: &str) -> Option<Timestamp> {
        const FIRST_YEAR: i16 = 1900;
        let format = match self.order? {
            Dates::DayFirst => "%d%m%Y",
            Dates::MonthFirst => "%m%d%Y",
            Dates::YearFirst => return None,
        };
        let date = Date::strptime(format, format!("{text:0>8}"))
            .ok()
            .filter(|date| date.year() >= FIRST_YEAR)?;
        Some(Timestamp::new(Scale::Local, Moment::at(date, Time::MIN, None)?))
    }

    pub fn parse(&mut self, text: &str) -> Option<Timestamp> {
        if let Some(timestamp) = iso(text) {
            return Some(timestamp);
        }
        // A zone's name in brackets, as in GMT+0100 (Central European Time), repeats the offset.
        let text = text.split(['[', '(']).next()?;
        if let Some(clock) = find_clock(text) {
            return self.day(text, clock.clone())?.at(Some(time_of_day(&text[clock])?));
        }
        // With no colon, the last number is a time only if a whole date comes before it.
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        let start = text[..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').len();
        match self.day(text, start..end).filter(|day| day.scale.has_year()) {
            Some(day) => day.at(Some(time_of_day(&text[start..end])?)),
            None => self.day(text, text.len()..text.len())?.at(None),
        }
    }

    /// What `text` says outside its time of day, which is at `clock`.
    fn day(&mut self, text: &str, clock: Range<usize>) -> Option<Day> {
        let (before, after) = (&text[..clock.start], &text[clock.end..]);
        self.key.clear();
        self.key.extend([before, "\n", after]);
        if let Some(&day) = self.days.get(&self.key) {
            return day;
        }
        if self.days.len() == MAX_DAYS {
            self.days.clear();
        }
        let day = Day::parse(before, after, self.order);
        self.days.insert(self.key.clone(), day);
        day
    }
}

fn iso(text: &str) -> Option<Timestamp> {
    // A failure costs jiff an allocation, so most other spellings are turned away first.
    let bytes = text.as_bytes();
    if bytes.get(4) != Some(&b'-') && bytes.get(8) != Some(&b'T') {
        return None;
    }
    let pieces = Pieces::parse(text).ok()?;
    let offset = pieces.to_numeric_offset();
    let moment = Moment::at(pieces.date(), pieces.time().unwrap_or(Time::MIN), offset)?;
    Some(Timestamp::new(if offset.is_some() { Scale::Zoned } else { Scale::Local }, moment))
}

/// Where `text` has one or two digits and a colon, with the numbers that follow them.
fn find_clock(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = memchr::memchr_iter(b':', bytes).find_map(|colon| {
        let digits = bytes[..colon].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        matches!(digits, 1 | 2).then_some(colon - digits)
    })?;
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let belongs = |at: usize| is_digit(at) || (b":.,".contains(&bytes[at]) && is_digit(at + 1));
    Some(start..(start..bytes.len()).find(|&at| !belongs(at)).unwrap_or(bytes.len()))
}

/// The time in `14:05`, `14.05.09`, `140509` or `14:05:09,25`.
fn time_of_day(text: &str) -> Option<Time> {
    let mut parts = text.splitn(4, [':', '.', ',']);
    let first = parts.next()?;
    let [hour, minute, second] = if first.len() == "hhmmss".len() {
        [&first[..2], &first[2..4], &first[4..]]
    } else {
        [first, parts.next().unwrap_or("0"), parts.next().unwrap_or("0")]
    };
    let fraction = parts.next().unwrap_or("0");
    // After a colon come milliseconds, which some loggers do not pad: `:6` is before `:98`.
    let is_millis = text.strip_suffix(fraction).is_some_and(|rest| rest.ends_with(':'));
    let fraction = &fraction[..fraction.len().min(9)];
    let decimals = if is_millis { fraction.len().max(3) } else { fraction.len() };
    let nanos = fraction.parse::<i32>().ok()? * 10_i32.pow(9 - decimals as u32);
    // A leap second counts as the one before it.
    let second = if second == "60" { 59 } else { second.parse().ok()? };
    Time::new(hour.parse().ok()?, minute.parse().ok()?, second, nanos).ok()
}

/// All of a timestamp but its time of day.
#[derive(Clone, Copy)]
struct Day {
    scale: Scale,
    /// The date with the day, the month and the year first, where that exists.
    dates: [Option<Date>; 3],
    /// 0 for AM, and 12 for PM.
    half_day: Option<i8>,
    offset: Option<Offset>,
}

impl Day {
    /// Parses the text `before` and `after` a time of day.
    fn parse(before: &str, after: &str, order: Option<Dates>) -> Option<Self> {
        let (offset, after) = take_offset(after)?;
        let mut day =
            Self { scale: Scale::Clock, dates: [Some(ANY_DAY); 3], half_day: None, offset };
        let text = format!("{before} {after}").to_ascii_lowercase();
        let mut shape = String::new();
        let mut parts = Vec::new();
        for word in words(&text) {
            if word.starts_with(|c: char| c.is_ascii_digit()) {
                shape.push(shape_of_number(word)?);
                parts.push(word.to_owned());
            } else if let Some(month) = month(word) {
                shape.push('M');
                parts.push(month.to_string());
            } else {
                day.read_word(word)?;
            }
        }
        if shape.is_empty() {
            return Some(day);
        }
        day.scale = if day.offset.is_some() { Scale::Zoned } else { Scale::Local };
        if shape.len() == 2 {
            day.scale = Scale::Yearless;
            shape.push('Y');
            parts.push(LEAP_YEAR.to_string());
        }
        day.dates = dates(&text, &shape, &parts, order)?;
        Some(day)
    }

    /// Takes in a word that is no part of the date, unless it has no place in a timestamp.
    fn read_word(&mut self, word: &str) -> Option<()> {
        let is_weekday =
            || word.get(..3).is_some_and(|day| BrokenDownTime::parse("%a", day).is_ok());
        let zone = ZONES.iter().find(|(_, names)| names.split(' ').any(|name| name == word));
        match (word, zone) {
            ("am" | "a", _) => self.half_day = Some(0),
            ("pm" | "p", _) => self.half_day = Some(12),
            // An offset in digits is more exact than a name, and stands.
            (_, Some((hours, _))) => {
                self.offset = self.offset.or(Offset::from_seconds(hours * SECONDS_PER_HOUR).ok());
            }
            _ => return (FILLERS.contains(&word) || is_weekday()).then_some(()),
        }
        Some(())
    }

    fn at(self, time: Option<Time>) -> Option<Timestamp> {
        let time = match (time, self.half_day) {
            (Some(time), Some(half)) => time.with().hour(time.hour() % 12 + half).build().ok()?,
            (Some(time), None) => time,
            (None, None) if self.scale.has_year() => Time::MIN,
            // `Mar-25` may be a month of 2025, and in `Mar 25 11 AM` an hour has passed for the year.
            (None, _) => return None,
        };
        let readings = self.dates.map(|date| Moment::at(date?, time, self.offset));
        (readings != [None; 3]).then_some(Timestamp { scale: self.scale, readings })
    }
}

/// The readings of the date in `text`, whose `parts` have this `shape`.
fn dates(
    text: &str,
    shape: &str,
    parts: &[String],
    order: Option<Dates>,
) -> Option<[Option<Date>; 3]> {
    let (_, formats) = FORMATS.iter().find(|&&(known, _)| known == shape)?;
    let joined = parts.join(" ");
    let mut dates = formats.map(|format| Date::strptime(format, &joined).ok());
    // Only a date with all its zeros, such as 26-01-02, may have a short year first.
    if shape == "nnn" && joined.len() != "yy mm dd".len() && order.is_none() {
        dates[Dates::YearFirst as usize] = None;
    }
    // Those who write points between the numbers seldom put the month first.
    if shape.starts_with("nn")
        && text.contains(&format!("{}.", parts[0]))
        && order != Some(Dates::MonthFirst)
    {
        let day_first = dates[Dates::DayFirst as usize];
        dates = [
            day_first,
            day_first,
            if shape == "nnn" { dates[Dates::YearFirst as usize] } else { day_first },
        ];
    }
    Some(dates)
}

/// The runs of digits and of other characters between the punctuation.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(PUNCTUATION).flat_map(|piece| {
        piece.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    });
    runs.flat_map(str::from_utf8)
}

fn shape_of_number(digits: &str) -> Option<char> {
    match digits.len() {
        1 | 2 => Some('n'),
        // In `Mar 25 0900`, the last number is a time.
        4 if !digits.starts_with('0') => Some('Y'),
        8 => Some('C'),
        _ => None,
    }
}

fn month(word: &str) -> Option<i8> {
    let word = if word == "sept" { "sep" } else { word };
    ["%b", "%B"].into_iter().find_map(|format| BrokenDownTime::parse(format, word).ok()?.month())
}

/// Takes an offset such as +01:00, +0100 or +1 out of the text `after` a time of day.
fn take_offset(after: &str) -> Option<(Option<Offset>, String)> {
    let signed = after.trim_start_matches(|c: char| c.is_ascii_alphabetic() || " .".contains(c));
    let unsigned = signed.strip_prefix(['+', '-']).unwrap_or_default();
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':');
    let digits = unsigned[..unsigned.len() - rest.len()].replace(':', "");
    let Ok(number) = digits.parse::<u16>().map(i32::from) else {
        return Some((None, after.into()));
    };
    let minutes = if digits.len() > 2 { number / 100 * 60 + number % 100 } else { number * 60 };
    let sign = if signed.starts_with('-') { -1 } else { 1 };
    let offset = Offset::from_seconds(sign * 60 * minutes).ok()?;
    Some((Some(offset), format!("{} {rest}", &after[..after.len() - signed.len()])))
}
