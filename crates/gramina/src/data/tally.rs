//! What learning needs of one part of an input, small enough to send to another machine.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::reservoir::{Reservoir, Times};
use crate::{Error, Place, Record, Result, Split, Text};

/// A string that owns its text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
enum OwnedText {
    Plain(String),
    List(Vec<String>),
}

/// A string and its label.
type Key = (OwnedText, Option<String>);

/// The distinct strings of an input with their counts, and the times of some of its cases.
///
/// The tallies of an input's parts add up, and give the model that the whole input would.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Listed", into = "Listed")]
pub struct Tally {
    counts: BTreeMap<Key, u64>,
    times: Reservoir<Key>,
}

/// A [`Tally`] as it is sent.
#[derive(Serialize, Deserialize)]
struct Listed {
    counts: Vec<(Key, u64)>,
    times: Vec<(Key, Times)>,
}

impl Tally {
    /// Adds a string. Fails on a pair.
    pub fn add(&mut self, record: Record<'_>) -> Result<()> {
        if record.output.is_some() {
            return Err(Error::usage("pairs are learned from in one process; collect them first"));
        }
        let text = if let Text::Plain(text) = record.text {
            OwnedText::Plain(text.into())
        } else {
            OwnedText::List(record.text.symbols(Split::Words).map(String::from).collect())
        };
        let key = (text, record.label.map(String::from));
        if !record.times.is_empty() {
            self.times.add(record.times, record.log_span, || key.clone());
        }
        *self.counts.entry(key).or_default() += u64::from(record.count);
        Ok(())
    }

    /// Adds the tally of a part that has other cases.
    pub fn merge(&mut self, other: Self) {
        self.extend(other.into());
    }

    fn extend(&mut self, listed: Listed) {
        for (key, count) in listed.counts {
            *self.counts.entry(key).or_default() += count;
        }
        for (key, times) in listed.times {
            self.times.add(&times.events, times.log_span, || key);
        }
    }

    /// Calls `each` on records that stand for all that was added.
    pub fn read(&self, mut each: impl FnMut(Record<'_>) -> Result<()>) -> Result<()> {
        let mut line = 0;
        let mut pass = |(text, label): &Key, count: u64, times: Option<&Times>| {
            let names: Vec<&str>;
            let text = match text {
                OwnedText::Plain(text) => Text::Plain(text),
                OwnedText::List(list) => {
                    names = list.iter().map(String::as_str).collect();
                    Text::List(&names)
                }
            };
            line += 1;
            each(Record {
                label: label.as_deref(),
                count: count.try_into().unwrap_or(u32::MAX),
                times: times.map_or(&[], |times| &times.events),
                log_span: times.and_then(|times| times.log_span),
                ..Record::new(Place { file: "the strings", line }, text)
            })
        };
        let mut untimed = self.counts.clone();
        for (key, times, _) in self.times.clone().finish() {
            pass(&key, 1, Some(&times))?;
            untimed.entry(key).and_modify(|count| *count = count.saturating_sub(1));
        }
        untimed
            .iter()
            .filter(|&(_, &count)| count > 0)
            .try_for_each(|(key, &count)| pass(key, count, None))
    }
}

impl From<Tally> for Listed {
    fn from(Tally { counts, times }: Tally) -> Self {
        Self {
            counts: counts.into_iter().collect(),
            times: times.finish().map(|(key, times, _)| (key, times)).collect(),
        }
    }
}

impl From<Listed> for Tally {
    fn from(listed: Listed) -> Self {
        let mut tally = Self::default();
        tally.extend(listed);
        tally
    }
}
