//! What a user is told of a string that has been scored: where it goes wrong, and why.

use super::{Detector, Edit, Score};
use crate::apply::Event;
use crate::model::{Distribution, Reason};
use crate::{Example, Line, Model, Record, Symbol, Text};

/// A finding lists at most this many expected events, and stops once they hold this probability.
const MAX_EXPECTED: usize = 5;
const EXPECTED_PROBABILITY: f64 = 0.98;

/// It shows so many of its case's lines before the one that fits least, and after it.
pub(super) const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 1;

/// All that detection says of one string of an input.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding<'a> {
    /// The name of its case, if it has one.
    pub id: Option<String>,
    /// The line where it starts.
    pub line: u64,
    /// How strange it is.
    pub score: Score,
    /// The symbol that is rare or missing, if that is the reason.
    pub symbol: Option<String>,
    /// The symbol that fits least, as the input spells it. `None` is the end of the string.
    pub event: Option<String>,
    /// The likeliest events in its place, with their probabilities.
    pub expected: Vec<(Event<'a>, f64)>,
    /// The fewest changes that would make an anomaly normal. It is empty if none were found.
    pub repair: Vec<Edit>,
    /// The lines of an anomaly's case around that symbol, if it comes from a raw log.
    pub lines: Vec<Line>,
    /// The symbols of an anomaly, as the input spells them.
    pub string: Vec<String>,
}

impl Score {
    /// The lines of `record` that a finding with this score shows.
    pub fn lines_of(&self, record: Record<'_>) -> Vec<Line> {
        let Some(lines) = record.lines.filter(|_| self.anomalous) else { return Vec::new() };
        let around = self.position.saturating_sub(LINES_BEFORE)..=self.position + LINES_AFTER;
        around.filter_map(|index| lines.get(index)).collect()
    }
}

impl<'a> Detector<'a> {
    /// The finding for a record, given its symbols and their `score`. This takes longer than the
    /// score does, so a caller that shows only anomalies should ask only for theirs.
    pub fn finding(&self, record: Record<'_>, string: &[Symbol], score: Score) -> Finding<'a> {
        let finding = self.brief_finding(record, string, score);
        if score.reason == Reason::NewLine && record.id.is_none() && string.len() == 1 {
            // It is a line of no case, so nothing was expected in its place.
            return Finding { lines: score.lines_of(record), ..finding };
        }
        let names = || self.model.alphabet.split(record.text, self.model.split);
        Finding {
            expected: expected(self.model, self.distribution, &string[..score.position]),
            repair: self.repair(string, score, names),
            lines: score.lines_of(record),
            ..finding
        }
    }

    /// The same without the events that were expected, the repair and the lines, which take most of the
    /// time. Those events are [`Model::expected`] after the symbols before the score's position.
    pub fn brief_finding(
        &self,
        record: Record<'_>,
        string: &[Symbol],
        score: Score,
    ) -> Finding<'a> {
        let names = self.model.alphabet.split(record.text, self.model.split);
        let symbol = match score.reason {
            Reason::RareSymbol => {
                string.iter().position(|&symbol| symbol == score.rarest).map(|at| names[at])
            }
            Reason::MissingSymbol => Some(self.model.alphabet.name(score.rarest)),
            Reason::UnlikelyEvent
            | Reason::UnlikelyThroughout
            | Reason::UnusualCounts
            | Reason::NewLine
            | Reason::SlowStep
            | Reason::Stalled => None,
        };
        Finding {
            id: record.id.map(String::from),
            line: record.place.line,
            score,
            symbol: symbol.map(String::from),
            event: names.get(score.position).map(|&name| name.into()),
            expected: Vec::new(),
            repair: Vec::new(),
            lines: Vec::new(),
            string: names.iter().filter(|_| score.anomalous).map(|&name| name.into()).collect(),
        }
    }

    /// The finding for a record.
    pub fn examine(&self, record: Record<'_>) -> Finding<'a> {
        let mut string = Vec::new();
        self.model.encode_into(record.text, &mut string);
        self.finding(record, &string, self.score_record(record, &string))
    }

    /// As [`Self::finding`], for an example that has the model's alphabet.
    pub(crate) fn finding_of(
        &self,
        Example { string, place, .. }: Example<'_>,
        score: Score,
    ) -> Finding<'a> {
        let names: Vec<&str> =
            string.iter().map(|&symbol| self.model.alphabet.name(symbol)).collect();
        self.finding(Record::new(place, Text::List(&names)), string, score)
    }
}

/// The few likeliest events after `prefix`.
pub(super) fn expected<'a>(
    model: &'a Model,
    distribution: &dyn Distribution,
    prefix: &[Symbol],
) -> Vec<(Event<'a>, f64)> {
    let events = model.likeliest(distribution, &distribution.run(prefix));
    let mut expected = Vec::new();
    let mut covered = 0.0;
    for (event, probability) in events.into_iter().take(MAX_EXPECTED) {
        expected.push((event, probability));
        covered += probability;
        if covered >= EXPECTED_PROBABILITY {
            break;
        }
    }
    expected
}
