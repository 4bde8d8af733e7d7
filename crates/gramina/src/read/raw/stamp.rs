//! Finds the timestamp in a line, and reads it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::read::ReadOptions;
use crate::read::logs::time::{Scale, TimeParser, Timestamp};

/// A timestamp starts within so many bytes of a line's start. A round number.
const MAX_START: usize = 160;

/// The most words that a timestamp has in a format that the user gives.
const MAX_FORMAT_WORDS: usize = 6;

/// A timestamp counts nanoseconds.
const MAX_DECIMALS: usize = 9;

const MONTH: &str = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const WEEKDAY: &str = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?";
const ZONE: &str = r"(?: [AP]M\b)?(?:Z| ?[+-]\d\d:?\d\d\b| (?:UTC|GMT|CES?T|BST|[ECMP][SD]T)\b)?";
const CLOCK: &str = r"\d\d?:\d\d?:\d\d?(?:[.,:]\d+)?";
/// Seconds or milliseconds since 1970, from 2001 to 2033.
const EPOCH: &str = r"1\d{9}(?:\d{3}|\.\d+)?\b";

/// The usual spellings, with one byte before them unless they start the line.
static USUAL: LazyLock<Regex> = LazyLock::new(|| {
    let spellings = [
        format!(
            r"\d{{4}}[-/.]\d\d?[-/.]\d\d?(?:T|[-_]|,? +)(?:{CLOCK}|\d\d\.\d\d\.\d\d(?:\.\d+)?|\d\d:\d\d)"
        ),
        format!(r"\d\d?[-/.]\d\d?[-/.]\d{{2,4}}(?:[-:]|,? +)(?:{CLOCK}|\d\d?:\d\d)"),
        format!(r"{WEEKDAY}\d\d?[-/ ]{MONTH}[-/ ]\d{{4}}(?::|,? ){CLOCK}"),
        format!(
            r"{WEEKDAY}{MONTH} +\d\d?(?:,? \d{{4}},?)? {CLOCK}(?:(?: [A-Z]{{3,4}})? 20\d\d\b)?"
        ),
        format!(r"(?:\d{{8}}[-T ]|\d\d[-/.]\d\d |[IWEF]\d{{4}} )?{CLOCK}"),
        r"(?:\d{8}[-T_ ]|\d\d[01]\d[0-3]\d )[0-2]\d[0-5]\d[0-5]\d(?:\.\d+|\b)".into(),
    ];
    compile(&format!(
        r#"(?:^|[\s\[("=|>,;])(?:{}){ZONE}|^\[?{EPOCH}|^\[ *\d+\.\d{{6}}\b"#,
        spellings.join("|")
    ))
});

/// A number elsewhere is taken for a time only if a line has no other.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| compile(&format!(r"[\s(]{EPOCH}")));

fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}

/// Where `line` seems to have a timestamp.
pub(super) fn find(line: &str) -> Option<Range<usize>> {
    let start = &line.as_bytes()[..line.len().min(2 * MAX_START)];
    let found = USUAL.find(start).or_else(|| NUMBER.find(start))?;
    let punctuation = found.as_bytes().iter().take_while(|byte| !byte.is_ascii_alphanumeric());
    (found.start() < MAX_START).then(|| found.start() + punctuation.count()..found.end())
}

/// Whether a timestamp with this `span` starts its line. A bracket may come before it.
pub(super) fn is_leading(span: &Range<usize>) -> bool {
    span.start <= 1
}

/// Reads the timestamps of one file, in the order of its lines.
pub(super) struct StampReader {
    parser: TimeParser,
    has_format: bool,
    /// The last timestamp's seconds as they were written, and what has been added to them since it
    /// has passed midnight or a new year without saying so.
    last: i64,
    carried: i64,
    second: Option<Second>,
}

/// A timestamp that has been read, and the place of the decimals of its second.
struct Second {
    text: String,
    fraction: Range<usize>,
    timestamp: Timestamp,
}

impl Second {
    /// The timestamp in `text`, if that is in the same second and has as many decimals.
    #[inline]
    fn read(&self, text: &str) -> Option<Timestamp> {
        let Range { start, end } = self.fraction;
        let (own, other) = (self.text.as_bytes(), text.as_bytes());
        if own.len() != other.len() || own[..start] != other[..start] || own[end..] != other[end..]
        {
            return None;
        }
        if start == end {
            return Some(self.timestamp);
        }
        let decimals: u32 = text[start..end].parse().ok()?;
        Some(
            self.timestamp.with_nanos(decimals * 10_u32.pow((MAX_DECIMALS - (end - start)) as u32)),
        )
    }
}

/// Where a timestamp has the decimals after `hh:mm:ss`. The range is empty if it has none.
fn fraction(text: &str) -> Range<usize> {
    let is_end_of_second = |bytes: &[u8]| matches!(bytes, [b':', _, _, b':', _, _, b'.' | b',']);
    let length = ":mm:ss.".len();
    let Some(start) =
        text.as_bytes().windows(length).position(is_end_of_second).map(|at| at + length)
    else {
        return 0..0;
    };
    let count = text[start..].bytes().take_while(u8::is_ascii_digit).count();
    if count <= MAX_DECIMALS { start..start + count } else { 0..0 }
}

impl StampReader {
    pub fn new(options: &ReadOptions) -> Self {
        let has_format = options.pick(|reading| &reading.time_format).is_some();
        Self { parser: TimeParser::new(options), has_format, last: 0, carried: 0, second: None }
    }

    /// Where `line` has its timestamp.
    pub fn find(&mut self, line: &str) -> Option<Range<usize>> {
        if self.has_format {
            return self.find_in_format(line);
        }
        find(line).filter(|span| self.can_read(&line[span.clone()]))
    }

    pub fn can_read(&mut self, text: &str) -> bool {
        self.parse(text).is_some()
    }

    /// The timestamp of the next line, which is all of `text`. In a busy log, most differ from the last
    /// one only in the fraction of a second.
    #[inline]
    pub fn read(&mut self, text: &str) -> Option<Timestamp> {
        if let Some(timestamp) = self.second.as_ref().and_then(|second| second.read(text)) {
            return Some(timestamp);
        }
        let timestamp = self.parse(text)?;
        let timestamp = self.carry(timestamp);
        let second = self.second.get_or_insert_with(|| Second {
            text: String::new(),
            fraction: 0..0,
            timestamp,
        });
        text.clone_into(&mut second.text);
        second.fraction = fraction(text);
        second.timestamp = timestamp;
        Some(timestamp)
    }

    fn parse(&mut self, text: &str) -> Option<Timestamp> {
        let respelled = if self.has_format { None } else { respell(text) };
        self.parser
            .parse(respelled.as_deref().unwrap_or(text))
            .filter(|timestamp| timestamp.scale != Scale::Missing)
    }

    /// The first and longest run of words that fits the user's format.
    fn find_in_format(&mut self, line: &str) -> Option<Range<usize>> {
        let breaks = line.match_indices([' ', '\t', '[', ']', '|', '"', '=']).map(|(at, _)| at);
        let ends: Vec<usize> =
            breaks.chain([line.len()]).take_while(|&at| at < MAX_START).collect();
        let starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
        starts.enumerate().find_map(|(index, start)| {
            let mut spans =
                ends[index..].iter().take(MAX_FORMAT_WORDS).rev().map(|&end| start..end);
            spans.find(|span| self.can_read(&line[span.clone()]))
        })
    }

    /// Lines come in order, so a time that falls by half a day, or half a year, has started over.
    fn carry(&mut self, timestamp: Timestamp) -> Timestamp {
        let (Some(cycle), Some(moment)) = (timestamp.scale.cycle(), timestamp.unambiguous()) else {
            return timestamp;
        };
        if self.last - moment.seconds > cycle.length / 2 {
            self.carried += cycle.length;
        } else if self.carried > 0 && moment.seconds - self.last > cycle.length / 2 {
            // It was written just before the restart, and has come late.
            return Timestamp::new(timestamp.scale, moment.later(self.carried - cycle.length));
        }
        self.last = moment.seconds;
        Timestamp::new(timestamp.scale, moment.later(self.carried))
    }
}

/// A spelling that only logs have, as one that [`TimeParser`] knows. Without a year, they put the
/// month first.
fn respell(text: &str) -> Option<String> {
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let (month, day, clock) = match text.as_bytes() {
        [b'I' | b'W' | b'E' | b'F', b'0'..=b'9', _, _, _, b' ', ..] => (1..3, 3..5, 6),
        [b'0'..=b'9', _, b'-' | b'/' | b'.', _, _, b' ', ..] => (0..2, 3..5, 6),
        [b'0'..=b'9', _, b'0'..=b'9', _, b'0'..=b'9', _, b' ', ..] => {
            return Some(format!("20{text}"));
        }
        _ => return None,
    };
    let month = MONTHS.get(text.get(month)?.parse::<usize>().ok()?.checked_sub(1)?)?;
    Some(format!("{month} {} {}", text.get(day)?, text.get(clock..)?))
}
