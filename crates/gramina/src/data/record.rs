//! One string as a reader passes it on, before its symbols and its label are numbered.

use std::fmt;

use super::text::Text;
use crate::Place;

const SIGNS: [&str; 4] = ["+", "-", "accept", "reject"];

/// One string of an input. It borrows from the reader's buffer, so that a file can be streamed.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// The line where it starts.
    pub place: Place<'a>,
    /// The name of its case, if it has one.
    pub id: Option<&'a str>,
    /// Its label, as the input spells it.
    pub label: Option<&'a str>,
    /// Whether the input's format defines the label 1 as positive and 0 as negative.
    pub format_defines_label: bool,
    /// Its symbols.
    pub text: Text<'a>,
    /// What a machine answers to them, if it is a pair.
    pub output: Option<Text<'a>>,
    /// How many strings it stands for.
    pub count: u32,
    /// The time of each symbol in seconds, if it comes from timed events, and otherwise nothing. A date
    /// counts from 1970, and a time of day from midnight.
    pub times: &'a [f64],
    /// The first and the last time of its whole log, if the times are on a clock that all cases share.
    pub log_span: Option<(f64, f64)>,
    /// The text of its events, if it comes from a raw log whose lines were kept.
    pub lines: Option<&'a dyn RawLines>,
}

/// An entry of a raw log, as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// Where it starts in its file.
    pub number: u64,
    /// Its text, with any stack trace.
    pub text: String,
}

/// The lines of a case. They are fetched only when they are asked for.
pub trait RawLines {
    /// The line of the event at `index`, if there is one.
    fn get(&self, index: usize) -> Option<Line>;
}

impl fmt::Debug for dyn RawLines + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..).map_while(|index| self.get(index))).finish()
    }
}

impl<'a> Record<'a> {
    /// One string, without an id or a label.
    #[inline]
    pub fn new(place: Place<'a>, text: Text<'a>) -> Self {
        Self {
            place,
            id: None,
            label: None,
            format_defines_label: false,
            text,
            output: None,
            count: 1,
            times: &[],
            log_span: None,
            lines: None,
        }
    }

    /// Whether its label says by itself that it is positive or negative. Labels such as 1 and `true`
    /// do not, since they may just as well mark an anomaly.
    pub(crate) fn has_sign(&self) -> bool {
        let is_sign = |label: &str| SIGNS.iter().any(|sign| label.eq_ignore_ascii_case(sign));
        self.format_defines_label || self.label.is_some_and(is_sign)
    }
}
