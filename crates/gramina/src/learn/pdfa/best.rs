//! The default learner for positive strings: every way of merging competes on held-out strings.
//!
//! The constants are rules of thumb that bound the wait.

use super::merging::MAX_READABLE_STATES;
use super::tuning::{TUNING_SHARE, Tuner};
use super::{PdfaRecord, Plan, alergia, mdi};
use crate::learn::learner::setters;
use crate::learn::ngram::choose_k;
use crate::learn::select::held_out::{calibrate, thin, thorough_folds, tuning_folds};
use crate::learn::smoothing::recount;
use crate::learn::{Learner, LearnsFrom, SmoothingKind};
use crate::model::Pdfa;
use crate::{Control, Result, Sample};

/// The most events that the states are found from. The rest only add their counts.
const MAX_STRUCTURE_EVENTS: usize = 600_000;
/// The share of the tuning time that Bayesian evidence may take, and of the rest, MDI.
const EVIDENCE_SHARE: f64 = 0.5;
const MDI_SHARE: f64 = 0.6;
/// Evidence finds about the right size, and far larger automata are slow to try. So the tests may
/// reach only so many times its states, and so many more.
const SIZE_FACTOR: usize = 3;
const SIZE_MARGIN: usize = 20;

/// The kinds of smoothing that compete, the preferred one first.
const SMOOTHINGS: [SmoothingKind; 3] =
    [SmoothingKind::BackOff, SmoothingKind::Additive, SmoothingKind::ErrorCorrecting];

/// A PDFA by whichever of Bayesian evidence, [`Mdi`](super::Mdi) and [`Alergia`](super::Alergia)
/// predicts held-out strings best. It is the default for strings without labels.
///
/// ```
/// use gramina::Sample;
/// use gramina::learn::{Learner, PdfaLearner};
///
/// let fit = PdfaLearner::default().fit(&Sample::read("../../examples/orders.csv")?)?;
/// assert!(fit.record().candidates.iter().any(|candidate| candidate.chosen));
/// # Ok::<(), gramina::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct PdfaLearner {
    pub(in crate::learn) smoothing: Option<SmoothingKind>,
}

impl PdfaLearner {
    setters! {
        /// How it treats what it has not seen. By default this too is chosen on held-out strings.
        smoothing: SmoothingKind,
    }

    /// The automaton, with no calibration. If it `has_rival`, it must predict as well as a Markov chain.
    pub(in crate::learn) fn train_uncalibrated(
        self,
        all: &Sample,
        has_rival: bool,
        control: &Control,
    ) -> (Pdfa, PdfaRecord) {
        let sample = &thin(all, MAX_STRUCTURE_EVENTS, control);
        let folds = tuning_folds(sample, control);
        let tuning = control.share(TUNING_SHARE);
        let mut tuner = Tuner::new(sample, &folds, MAX_READABLE_STATES);
        let choose_rival =
            || (has_rival && !folds.is_empty()).then(|| choose_k(None, sample, &tuning.quiet()).k);
        let (states, rival_k) =
            rayon::join(|| tuner.try_evidence(&tuning.share(EVIDENCE_SHARE)), choose_rival);
        if let Some(states) = states {
            tuner.max_states = MAX_READABLE_STATES.min(SIZE_FACTOR * states + SIZE_MARGIN);
        }
        tuner.try_levels(&mdi::TEST, &tuning.share(MDI_SHARE));
        tuner.try_levels(&alergia::TEST, &tuning);
        let kinds = if self.smoothing.is_some() { self.smoothing.as_slice() } else { &SMOOTHINGS };
        Plan { rival_k, ..tuner.into_plan(&mdi::TEST) }
            .carry_out(sample, all, &folds, kinds, control)
    }
}

impl Learner for PdfaLearner {
    type Automaton = Pdfa;
    type Record = PdfaRecord;

    const NAME: &str = "pdfa";
    const LEARNS_FROM: LearnsFrom = LearnsFrom::PositiveStrings;

    fn train(&self, sample: &Sample, control: &Control) -> Result<(Pdfa, PdfaRecord)> {
        let (pdfa, mut record) = self.train_uncalibrated(sample, self.smoothing.is_none(), control);
        let folds = thorough_folds(sample, control);
        record.calibration =
            calibrate(sample, &folds, control, |fold| recount::without(&pdfa, fold));
        Ok((pdfa, record))
    }
}
