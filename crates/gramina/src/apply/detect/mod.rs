//! Finding the strings that do not fit a probabilistic model, and saying where and why.
//!
//! The score and its calibration are part of the model; see `model/anomaly`.

mod finding;
mod follow;
mod repair;
mod timed;

use std::borrow::Cow;
use std::path::Path;

use rustc_hash::FxHashMap;

pub use self::finding::Finding;
use self::finding::expected;
pub use self::follow::{Monitor, Totals};
use self::repair::Repairs;
pub use self::repair::{Deviation, Edit};
use super::Event;
use super::sample::draw_events;
use crate::model::{
    Calibration, DEFAULT_FALSE_ALARMS, Distribution, Limits, Origin, Reason, Signals, Surprise,
    Threshold, check_false_alarms,
};
use crate::read::{Input, ReadOptions};
use crate::{Error, Example, Model, Result, Sample, Symbol};

/// The events to draw from a model that has no calibration. A round number.
const DRAWN_EVENTS: usize = 200_000;

/// In a model that has durations, they get this share of the false alarms, and the order the rest.
const TIME_SHARE: f64 = 0.5;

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
    /// Whether the end of its log has cut it off, so that it is judged only as far as it goes.
    pub open: bool,
    /// How long it has waited at `position`, if that is the reason.
    pub delay: Option<Delay>,
    /// The symbol whose presence or absence is rarest in training.
    rarest: Symbol,
}

/// A wait that is too long.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delay {
    /// How long it has been.
    pub seconds: f64,
    /// Its median in training, if the model has one.
    pub usual_seconds: Option<f64>,
}

/// Examines strings at one rate of false alarms.
pub struct Detector<'a> {
    model: &'a Model,
    distribution: &'a dyn Distribution,
    calibration: Cow<'a, Calibration>,
    threshold: Threshold,
    origin: Origin,
    limits: Option<Limits>,
    /// The share of normal strings that may pass the `limits`.
    time_rate: f64,
    /// For each symbol, whether the training strings that have it were set aside.
    set_aside_symbols: Vec<bool>,
    repairs: Repairs,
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
        let timing = model.training.timing.as_ref();
        let time_rate = timing.map_or(0.0, |_| TIME_SHARE * rate);
        Ok(Self {
            model,
            distribution,
            threshold: calibration.threshold(rate - time_rate),
            set_aside_symbols: (0..model.alphabet.unknown())
                .map(|symbol| calibration.sets_aside_symbol(symbol))
                .collect(),
            calibration,
            origin: Origin::New,
            limits: timing.map(|timing| Limits::new(timing, time_rate)),
            time_rate,
            repairs: Repairs::default(),
        })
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
        (self.threshold.false_alarms + self.time_rate).min(1.0)
    }

    /// The same share if those strings are anomalies. `None` if none was set aside.
    pub fn false_alarms_without_set_aside(&self) -> Option<f64> {
        self.threshold.without_set_aside.map(|rate| rate + self.time_rate)
    }

    /// How strange the order of `string` is. [`Self::score_record`] looks at its times too.
    pub fn score(&self, string: &[Symbol]) -> Score {
        self.score_of(
            &self.calibration.signals(self.distribution, string, self.origin),
            string.len(),
        )
    }

    /// The score of a string of this `length`.
    fn score_of(&self, signals: &Signals, length: usize) -> Score {
        let value = self.calibration.score(signals);
        Score {
            anomalous: value > self.threshold.score,
            value,
            reason: self.calibration.reason(signals, length + 1),
            position: signals.surprise.position,
            set_aside: self.calibration.sets_aside(signals),
            open: false,
            delay: None,
            rarest: signals.rarity.symbol,
        }
    }
}

/// A model that was imported or converted has no held-out strings, so its own must serve.
fn calibrate_on_drawn_strings(
    model: &Model,
    distribution: &dyn Distribution,
) -> Result<Calibration> {
    let mut surprises = Vec::new();
    draw_events(model, DRAWN_EVENTS, |string| {
        surprises.push(Surprise::of(distribution, string, |_| 1.0).highest)
    })?;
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
        let options = ReadOptions { queries: true, keeps_lines: true, ..ReadOptions::default() }
            .for_model(self);
        let mut findings = Vec::new();
        let mut string = Vec::new();
        Input::new(&options).file(path).read(|record| {
            self.encode_into(record.text, &mut string);
            let score = detector.score_record(record, &string);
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
        let whole = if self.training.cut_off > 0 { &sample.without_cut_off() } else { sample };
        let counts: FxHashMap<_, _> =
            whole.examples().map(|example| (example.string, example.count)).collect();
        for example in sample.examples() {
            let score = detector.score(example.string);
            if let Some(&count) = counts.get(example.string).filter(|_| score.set_aside) {
                let example = Example { count: count.min(example.count), ..example };
                set_aside.push((example, detector.finding_of(example, score)));
            }
        }
        set_aside.sort_by_key(|(example, _)| (example.place.file, example.place.line));
        Ok(set_aside)
    }
}
