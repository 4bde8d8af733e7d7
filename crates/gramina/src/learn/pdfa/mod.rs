//! Learning probabilistic deterministic automata from positive strings.
//!
//! Each method is a file. They share three steps: `merging` finds the states, `tuning` chooses how
//! freely to merge on held-out strings, and this file smooths the result and calibrates it.

mod alergia;
mod best;
mod mdi;
mod merging;
mod ppta;
mod rlips;
mod tuning;

pub use self::alergia::Alergia;
pub(super) use self::alergia::quick_pdfa;
pub use self::best::PdfaLearner;
pub use self::mdi::Mdi;
use self::merging::{Merging, Test};
pub use self::ppta::Ppta;
pub use self::rlips::Rlips;
use self::tuning::{TUNING_SHARE, Tuner};
use super::learner::check_rule;
use super::select::Fold;
use super::select::held_out::{calibrate, tuning_folds};
use super::smoothing::{self, SmoothingKind, recount};
use crate::model::{Calibration, Candidate, Pdfa, Smoothing, Training};
use crate::{Control, Result, Sample, Setting};

/// The most states to look for when choosing the α of a test that the user names. It is a round
/// number that bounds the wait.
const MAX_TUNED_STATES: usize = 10_000;

/// The record of a learner of PDFAs.
#[derive(Clone, Debug, Default)]
pub struct PdfaRecord {
    /// The precision of the merging test, whether given or chosen. `None` if no such test was used.
    pub alpha: Option<f64>,
    /// The automata that were tried on held-out strings, with their perplexities.
    pub candidates: Vec<Candidate>,
    /// Whether the time limit or the user ended the merging before it was done.
    pub stopped_early: bool,
    /// What anomaly detection sets its threshold by, if there were strings to hold out.
    pub calibration: Option<Calibration>,
}

impl From<PdfaRecord> for Training {
    fn from(PdfaRecord { alpha, candidates, stopped_early, calibration }: PdfaRecord) -> Self {
        Self { alpha, candidates, stopped_early, calibration, ..Self::default() }
    }
}

/// How to find the states, and what came of choosing that.
struct Plan {
    merging: Merging,
    /// What the merging makes of each fold, if tuning has found that already.
    fold_automata: Option<Vec<Pdfa>>,
    candidates: Vec<Candidate>,
    /// The k of a Markov chain that the result must do no worse than.
    rival_k: Option<usize>,
}

impl Plan {
    fn untuned(merging: Merging) -> Self {
        Self { merging, fold_automata: None, candidates: Vec::new(), rival_k: None }
    }

    /// Finds the states from `sample`, whose `folds` these are, and fits the best of `kinds` of
    /// smoothing. The counts come from `all`, of which `sample` may be only a part.
    fn carry_out(
        self,
        sample: &Sample,
        all: &Sample,
        folds: &[Fold],
        kinds: &[SmoothingKind],
        control: &Control,
    ) -> (Pdfa, PdfaRecord) {
        let Self { merging, fold_automata, candidates, rival_k } = self;
        let fit_smoothing = || {
            if kinds == [SmoothingKind::None] {
                return Smoothing::None;
            }
            let merge_fold = |fold: &Fold| merging.run(&fold.train, &control.quiet()).pdfa;
            let automata = fold_automata.unwrap_or_else(|| folds.iter().map(merge_fold).collect());
            smoothing::fit(kinds, rival_k, all, folds, &automata)
        };
        let (smoothing, merged) = rayon::join(fit_smoothing, || merging.run(sample, control));
        let mut pdfa = merged.pdfa;
        if sample.strings() < all.strings() {
            pdfa = recount::on(pdfa.table(), all);
        }
        let stopped_early = !merged.finished;
        let record =
            PdfaRecord { alpha: merging.alpha(), candidates, stopped_early, calibration: None };
        (pdfa.with_smoothing(smoothing), record)
    }

    /// All the steps of a method that the user names. Its smoothing is back-off unless given.
    fn learn(
        self,
        sample: &Sample,
        folds: &[Fold],
        smoothing: Option<SmoothingKind>,
        control: &Control,
    ) -> (Pdfa, PdfaRecord) {
        let kinds = [smoothing.unwrap_or_default()];
        let (pdfa, mut record) = self.carry_out(sample, sample, folds, &kinds, control);
        let originals = sample.without_copies();
        record.calibration = if originals.strings() == sample.strings() {
            calibrate(sample, folds, control, |fold| recount::without(&pdfa, fold))
        } else {
            // The counts hold copies, but the threshold must not be fooled by them.
            let recounted =
                recount::on(pdfa.table(), &originals).with_smoothing(pdfa.smoothing().clone());
            let folds = tuning_folds(&originals, control);
            calibrate(&originals, &folds, control, |fold| recount::without(&recounted, fold))
        };
        (pdfa, record)
    }
}

/// Learns by one `test`, at the given `alpha` or at the one that predicts held-out strings best.
fn learn_by_test(
    test: &'static Test,
    alpha: Option<f64>,
    smoothing: Option<SmoothingKind>,
    sample: &Sample,
    control: &Control,
) -> (Pdfa, PdfaRecord) {
    let folds = tuning_folds(sample, control);
    let plan = match alpha {
        Some(alpha) => Plan::untuned(Merging::Test(test, alpha)),
        None => {
            let mut tuner = Tuner::new(sample, &folds, MAX_TUNED_STATES);
            tuner.try_levels(test, &control.share(TUNING_SHARE));
            tuner.into_plan(test)
        }
    };
    plan.learn(sample, &folds, smoothing, control)
}

/// A user who leaves nothing to choose asks for the published algorithm, on the sample as it is.
fn is_literal(alpha: Option<f64>, smoothing: Option<SmoothingKind>) -> bool {
    alpha.is_some() && smoothing == Some(SmoothingKind::None)
}

fn check_alpha(alpha: Option<f64>) -> Result<()> {
    let is_valid = alpha.is_none_or(|alpha| alpha > 0.0 && alpha.is_finite());
    check_rule(is_valid, Setting::Alpha, "must be above 0")
}

fn check_significance_level(alpha: Option<f64>) -> Result<()> {
    check_alpha(alpha)?;
    let rule = "is a significance level here, so at most 1";
    check_rule(alpha.is_none_or(|alpha| alpha <= 1.0), Setting::Alpha, rule)
}
