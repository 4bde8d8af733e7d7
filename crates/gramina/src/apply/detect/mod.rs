//! Finding the strings that do not fit a probabilistic model, and saying where and why.
//!
//! The score and its calibration are part of the model; see `model/anomaly`.

use std::borrow::Cow;
use std::path::Path;

use super::{Event, Sampler};
use crate::model::{
    Calibration, DEFAULT_FALSE_ALARMS, Distribution, Origin, Reason, Surprise, Threshold,
    check_false_alarms,
};
use crate::read::{Input, ReadOptions};
use crate::{Control, Error, Example, Model, Record, Result, Sample, Symbol};

/// The events to draw from a model that has no calibration, and the most operations to spend on
/// that. Both are round numbers that keep it to a second or so.
const DRAWN_EVENTS: usize = 200_000;
const DRAWING_WORK: usize = 2_000_000_000;

/// A finding lists at most this many expected events, and stops once they hold this probability.
const MAX_EXPECTED: usize = 5;
const EXPECTED_PROBABILITY: f64 = 0.98;

/// How strange a string is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// Whether `value` is above the threshold.
    pub anomalous: bool,
    /// Higher is stranger.
    pub value: f64,
    /// What adds most to it.
    pub reason: Reason,
    /// The index of the event that fits least: the string's length if that is its end.
    pub position: usize,
    /// Whether it is like the training strings that were set aside as anomalies.
    pub set_aside: bool,
    /// The symbol whose presence or absence is rarest in training.
    rarest: Symbol,
}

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
}

/// Examines strings at one rate of false alarms.
pub struct Detector<'a> {
    model: &'a Model,
    distribution: &'a dyn Distribution,
    calibration: Cow<'a, Calibration>,
    threshold: Threshold,
    origin: Origin,
}

impl<'a> Detector<'a> {
    /// A detector that flags the share `false_alarms` of normal strings, or else the model's own.
    pub fn new(model: &'a Model, false_alarms: Option<f64>) -> Result<Self> {
        let Some(distribution) = model.automaton.distribution() else {
            return Err(Error::model(format!(
                "anomalies are found with a probabilistic model, and this is a {}; learn one from \
                 normal strings alone",
                model.automaton.kind()
            )));
        };
        let rate = false_alarms.or(model.training.false_alarms).unwrap_or(DEFAULT_FALSE_ALARMS);
        check_false_alarms(rate)?;
        let calibration = match &model.training.calibration {
            Some(calibration) => Cow::Borrowed(calibration),
            None => Cow::Owned(calibrate_on_drawn_strings(model, distribution)?),
        };
        let threshold = calibration.threshold(rate);
        Ok(Self { model, distribution, calibration, threshold, origin: Origin::New })
    }

    /// The same detector, for the very strings that the model was learned from. None of them then
    /// vouches for its own symbols.
    #[must_use]
    pub fn for_training_strings(self) -> Self {
        Self { origin: Origin::Sample, ..self }
    }

    /// The highest score that is not flagged.
    pub fn threshold(&self) -> f64 {
        self.threshold.score
    }

    /// The share of normal strings that it is expected to flag, even if the training strings that
    /// were set aside are normal.
    pub fn false_alarms(&self) -> f64 {
        self.threshold.false_alarms
    }

    /// The same share if those strings are anomalies. `None` if none was set aside.
    pub fn false_alarms_without_set_aside(&self) -> Option<f64> {
        self.threshold.without_set_aside
    }

    /// How strange `string` is.
    pub fn score(&self, string: &[Symbol]) -> Score {
        let signals = self.calibration.signals(self.distribution, string, self.origin);
        let value = self.calibration.score(&signals);
        Score {
            anomalous: value > self.threshold.score,
            value,
            reason: self.calibration.reason(&signals, string.len() + 1),
            position: signals.surprise.position,
            set_aside: self.calibration.sets_aside(&signals),
            rarest: signals.rarity.symbol,
        }
    }

    /// The finding for a record, given its symbols and their `score`. This takes longer than the
    /// score does, so a caller that shows only anomalies should ask only for theirs.
    pub fn finding(&self, record: Record<'_>, string: &[Symbol], score: Score) -> Finding<'a> {
        self.with_expected(self.brief_finding(record, string, score), string)
    }

    /// The same without the events that were expected, which take most of the time. They are
    /// [`Model::expected`] after the symbols before the score's position.
    pub fn brief_finding(
        &self,
        record: Record<'_>,
        string: &[Symbol],
        score: Score,
    ) -> Finding<'a> {
        let names = self.model.alphabet.split(record.text, self.model.split);
        let finding = self.describe(string, |at| names[at], score);
        Finding { id: record.id.map(String::from), line: record.place.line, ..finding }
    }

    /// The finding for a record.
    pub fn examine(&self, record: Record<'_>) -> Finding<'a> {
        let mut string = Vec::new();
        self.model.encode_into(record.text, &mut string);
        self.finding(record, &string, self.score(&string))
    }

    /// As [`Self::finding`], for an example that has the model's alphabet.
    pub(crate) fn finding_of(
        &self,
        Example { string, place, .. }: Example<'_>,
        score: Score,
    ) -> Finding<'a> {
        let finding = self.describe(string, |at| self.model.alphabet.name(string[at]), score);
        self.with_expected(Finding { line: place.line, ..finding }, string)
    }

    /// A finding without its id, its line and what was expected. `name_at` spells the symbol at an index.
    fn describe<'n>(
        &self,
        string: &[Symbol],
        name_at: impl Fn(usize) -> &'n str,
        score: Score,
    ) -> Finding<'a> {
        let symbol = match score.reason {
            Reason::RareSymbol => string
                .iter()
                .position(|&symbol| symbol == score.rarest)
                .map(|at| name_at(at).into()),
            Reason::MissingSymbol => Some(self.model.alphabet.name(score.rarest).into()),
            Reason::UnlikelyEvent | Reason::UnlikelyThroughout | Reason::UnusualCounts => None,
        };
        let event = (score.position < string.len()).then(|| name_at(score.position).into());
        Finding { id: None, line: 0, score, symbol, event, expected: Vec::new() }
    }

    fn with_expected(&self, finding: Finding<'a>, string: &[Symbol]) -> Finding<'a> {
        let prefix = &string[..finding.score.position];
        Finding { expected: expected(self.model, self.distribution, prefix), ..finding }
    }
}

/// The few likeliest events after `prefix`.
fn expected<'a>(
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

/// A model that was imported or converted has no held-out strings, so its own must serve.
fn calibrate_on_drawn_strings(
    model: &Model,
    distribution: &dyn Distribution,
) -> Result<Calibration> {
    let wanted_events = (DRAWING_WORK / distribution.step_cost()).clamp(1, DRAWN_EVENTS);
    let sampler = Sampler::new(model)?;
    let mut rng = Control::default().rng(0);
    let mut string = Vec::new();
    let mut surprises = Vec::new();
    let mut events = 0;
    while events < wanted_events {
        sampler.draw(&mut rng, &mut string)?;
        surprises.push(Surprise::of(distribution, &string, |_| 1.0).highest);
        events += string.len() + 1;
    }
    Ok(Calibration::from_surprises(surprises.into_iter()))
}

impl Model {
    /// The anomalous strings of a file, in its order. [`Detector`] gives more control.
    ///
    /// ```
    /// use gramina::Sample;
    /// use gramina::learn::{Learner, PdfaLearner};
    ///
    /// let model = PdfaLearner::default().fit(&Sample::read("../../examples/orders.csv")?)?;
    /// let findings = model.detect("../../examples/orders-new.csv")?;
    /// assert_eq!(findings[0].id.as_deref(), Some("order-304"));
    /// assert_eq!(findings[0].event.as_deref(), Some("Receive payment"));
    /// # Ok::<(), gramina::Error>(())
    /// ```
    pub fn detect(&self, path: impl AsRef<Path>) -> Result<Vec<Finding<'_>>> {
        let detector = Detector::new(self, None)?;
        let options = ReadOptions { queries: true, ..ReadOptions::default() }.for_model(self);
        let mut findings = Vec::new();
        let mut string = Vec::new();
        Input::new(&options).file(path).read(|record| {
            self.encode_into(record.text, &mut string);
            let score = detector.score(&string);
            if score.anomalous {
                findings.push(detector.finding(record, &string, score));
            }
            Ok(())
        })?;
        Ok(findings)
    }

    /// The few likeliest events after `prefix`, as a [`Finding`] lists them.
    pub fn expected(&self, prefix: &[Symbol]) -> Result<Vec<(Event<'_>, f64)>> {
        Ok(expected(self, self.distribution()?, prefix))
    }

    /// The training strings that were set aside as anomalies, in the order of their files and lines.
    /// `sample` must be the one that it was learned from.
    pub fn set_aside<'s>(&self, sample: &'s Sample) -> Result<Vec<(Example<'s>, Finding<'_>)>> {
        let calibration = self.training.calibration.as_ref();
        if calibration.is_none_or(|calibration| calibration.share_set_aside() == 0.0) {
            return Ok(Vec::new());
        }
        let detector = Detector::new(self, None)?.for_training_strings();
        let mut set_aside = Vec::new();
        for example in sample.examples() {
            let score = detector.score(example.string);
            if score.set_aside {
                set_aside.push((example, detector.finding_of(example, score)));
            }
        }
        set_aside.sort_by_key(|(example, _)| (example.place.file, example.place.line));
        Ok(set_aside)
    }
}
