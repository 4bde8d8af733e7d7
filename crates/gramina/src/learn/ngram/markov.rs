//! Markov chains: with their own smoothing, by Kneser and Ney's method, or as PDFAs with another.

use super::{NgramRecord, check_k, choose_k};
use crate::learn::learner::setters;
use crate::learn::select::held_out::{calibrate, thorough_folds, tuning_folds};
use crate::learn::smoothing::kneser_ney::Grams;
use crate::learn::smoothing::{self, recount};
use crate::learn::{Learner, LearnsFrom, SmoothingKind};
use crate::model::{Markov, Pdfa};
use crate::{Control, Result, Sample};

/// A Markov chain, or n-gram model, with interpolated Kneser-Ney smoothing.
///
/// ```
/// use gramina::Sample;
/// use gramina::learn::{Learner, MarkovLearner};
///
/// let fit = MarkovLearner::default().k(2).fit(&Sample::unlabelled(&["ab", "abab", "ababab"])?)?;
/// assert!(fit.log2_prob("abababab")? > fit.log2_prob("aabb")?);
/// # Ok::<(), gramina::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct MarkovLearner {
    pub(in crate::learn) k: Option<usize>,
}

impl MarkovLearner {
    setters! {
        /// The length of the longest n-grams, from 1 to 100. By default it is chosen on held-out
        /// strings.
        k: usize,
    }
}

impl Learner for MarkovLearner {
    type Automaton = Markov;
    type Record = NgramRecord;

    const NAME: &str = "markov";
    const LEARNS_FROM: LearnsFrom = LearnsFrom::PositiveStrings;

    fn check(&self) -> Result<()> {
        check_k(self.k)
    }

    fn train(&self, sample: &Sample, control: &Control) -> Result<(Markov, NgramRecord)> {
        let record = choose_k(self.k, sample, control);
        let chain_of = |sample: &Sample| Grams::new(sample).chain(record.k);
        let calibration = || {
            let folds = thorough_folds(sample, control);
            calibrate(sample, &folds, control, |fold| chain_of(&fold.train).into())
        };
        let (chain, calibration) = rayon::join(|| chain_of(sample), calibration);
        Ok((chain, NgramRecord { calibration, ..record }))
    }
}

/// The counts of a Markov chain as a PDFA, which can have any of a PDFA's kinds of smoothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct MarkovPdfaLearner {
    pub(in crate::learn) k: Option<usize>,
    pub(in crate::learn) smoothing: Option<SmoothingKind>,
}

impl MarkovPdfaLearner {
    setters! {
        /// As [`MarkovLearner::k`].
        k: usize,
        /// How it treats what it has not seen. The default is back-off.
        smoothing: SmoothingKind,
    }
}

impl Learner for MarkovPdfaLearner {
    type Automaton = Pdfa;
    type Record = NgramRecord;

    const NAME: &str = MarkovLearner::NAME;
    const LEARNS_FROM: LearnsFrom = LearnsFrom::PositiveStrings;

    fn check(&self) -> Result<()> {
        check_k(self.k)
    }

    fn train(&self, sample: &Sample, control: &Control) -> Result<(Pdfa, NgramRecord)> {
        let record = choose_k(self.k, sample, control);
        let counts_of = |sample: &Sample| Grams::new(sample).chain(record.k).unsmoothed();
        let folds = tuning_folds(sample, control);
        let automata: Vec<_> = folds.iter().map(|fold| counts_of(&fold.train)).collect();
        let kinds = [self.smoothing.unwrap_or_default()];
        let smoothing = smoothing::fit(&kinds, None, sample, &folds, &automata);
        let pdfa = counts_of(sample).with_smoothing(smoothing);
        let calibration = calibrate(sample, &folds, control, |fold| recount::without(&pdfa, fold));
        Ok((pdfa, NgramRecord { calibration, ..record }))
    }
}
