//! Finds the odd strings of one sample, with no model given.
//!
//! It learns the default PDFA, and scores the sample with it. A model finds its own strings less
//! strange than new ones, so here the calibration too is made of its own strings.

use super::{Learner, PdfaLearner};
use crate::apply::{Detector, Finding};
use crate::data::reservoir::Times;
use crate::model::{Calibration, DEFAULT_FALSE_ALARMS, Suspicion, check_false_alarms};
use crate::{Control, Model, Record, Result, Sample, SampleBuilder, Split};

/// The share of a sample to list if no strings stand apart from the rest.
const STRANGEST_SHARE: f64 = 0.01;

/// Gathers strings, to find the odd ones among them. Their labels are ignored.
///
/// ```
/// use gramina::learn::OutlierSearch;
/// use gramina::{Control, Place, Record, Text};
///
/// let mut search = OutlierSearch::new(None);
/// for line in 1..=200 {
///     let text = if line == 77 { "open close read" } else { "open read close" };
///     search.add(Record::new(Place { file: "log", line }, Text::Plain(text)))?;
/// }
/// let outliers = search.finish(None, &Control::default())?;
/// let lines: Vec<u64> = outliers.findings(false).map(|finding| finding.line).collect();
/// assert_eq!(lines, [77]);
/// # Ok::<(), gramina::Error>(())
/// ```
pub struct OutlierSearch {
    builder: SampleBuilder,
    cases: Vec<Case>,
}

/// What a sample does not keep of each of its strings.
struct Case {
    id: Option<String>,
    times: Times,
}

/// The strings of an input, with a model of them.
pub struct Outliers {
    model: Model,
    /// In the order of the input, and with its repeats.
    rows: Sample,
    cases: Vec<Case>,
}

impl OutlierSearch {
    /// Without `split`, strings split into words if they have spaces inside, else into characters.
    pub fn new(split: Option<Split>) -> Self {
        Self { builder: SampleBuilder::new(split), cases: Vec::new() }
    }

    /// Adds a string. One that stands for no strings is left out.
    pub fn add(&mut self, record: Record<'_>) -> Result<()> {
        if record.count > 0 {
            self.cases.push(Case { id: record.id.map(String::from), times: Times::of(record) });
        }
        self.builder.add(Record { label: None, ..record })
    }

    /// Learns the model. The strings that stand apart from the rest are flagged or, if none does,
    /// the strangest 1%. `false_alarms` is the share of ordinary strings to flag in place of that.
    pub fn finish(self, false_alarms: Option<f64>, control: &Control) -> Result<Outliers> {
        if let Some(rate) = false_alarms {
            check_false_alarms(rate)?;
        }
        let (sample, rows) = self.builder.finish_with_rows()?;
        let mut model = PdfaLearner::default().fit_with(&sample, control)?.into_model();
        let originals = sample.without_cut_off().without_copies();
        let own = [(&model.automaton, &originals)];
        let calibration = Calibration::with_suspicion(&originals, own, Suspicion::OF_OUTLIERS);
        let stand_apart = calibration.as_ref().is_some_and(|own| own.share_set_aside() > 0.0);
        let default_rate =
            if stand_apart { DEFAULT_FALSE_ALARMS } else { rate_of_strangest(originals.strings()) };
        model.training.calibration = calibration;
        model.training.false_alarms = Some(false_alarms.unwrap_or(default_rate));
        Ok(Outliers { model, rows, cases: self.cases })
    }
}

/// The rate that flags the strangest share of so many `strings`, and at least one. A threshold keeps
/// one rank for a new string, and the half guards against rounding.
fn rate_of_strangest(strings: u64) -> f64 {
    let flagged = (STRANGEST_SHARE * strings as f64).ceil();
    ((flagged + 1.5) / (strings + 1) as f64).min(0.5)
}

impl Outliers {
    /// The flagged strings or, if `all`, every string, in the order of the input. Where that has
    /// several files, a string without an id gets its file and line as one.
    pub fn findings(&self, all: bool) -> impl Iterator<Item = Finding<'_>> {
        let detector = Detector::new(&self.model, None).expect("the model is a calibrated PDFA");
        let detector = detector.for_training_strings();
        let first_file = self.rows.examples().next().map(|example| example.place.file);
        let has_files = self.rows.examples().any(|example| Some(example.place.file) != first_file);
        self.rows.examples().zip(&self.cases).filter_map(move |(example, Case { id, times })| {
            let score = detector.score_timed(example.string, &times.events, times.log_span);
            if !(all || score.anomalous) {
                return None;
            }
            let id = id.clone().or_else(|| has_files.then(|| example.place.to_string()));
            Some(Finding { id, ..detector.finding_of(example, score) })
        })
    }

    /// The model of all the strings, by which they are scored.
    pub(crate) fn model(&self) -> &Model {
        &self.model
    }

    /// How many rows the input has.
    pub fn rows(&self) -> usize {
        self.cases.len()
    }

    /// Whether some strings stand apart from the rest. If not, those flagged are only the strangest.
    pub fn stand_apart(&self) -> bool {
        self.model.training.calibration.as_ref().is_some_and(|own| own.share_set_aside() > 0.0)
    }
}
