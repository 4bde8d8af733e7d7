//! Trains a translator's network by stochastic gradient descent. The settings were chosen on held-out pairs.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::model::translator::network::{Matrix, Network, add_scaled, dot};
use crate::model::vector::vectorised;
use crate::{Control, Rng};

/// A weight starts within this of zero.
const INITIAL_SPREAD: f32 = 0.1;
/// A smaller error in the probability of a choice is not worth a step.
const MIN_ERROR: f32 = 0.003;
/// A lesson without such an error sits out so many passes.
const REST: u8 = 2;
/// A longer gradient is cut to this.
const MAX_GRADIENT: f32 = 4.0;
/// Dropout takes its masks from so many, since to draw each would take as long as the step.
const MASKS: usize = 251;
/// The time is looked at after so many steps.
const STEPS_PER_LOOK: usize = 4_096;

/// How to train on some number of lessons. A few need dropout and many passes, and many need a wider layer.
struct Recipe {
    width: usize,
    passes: usize,
    rate: f32,
    /// The shares of the hidden units, and of the features, that each step leaves out.
    hidden_dropout: f32,
    feature_dropout: f32,
}

impl Recipe {
    fn new(lessons: usize) -> Self {
        const MANY_LESSONS: usize = 200_000;
        const MIN_STEPS: usize = 60_000;
        if lessons > MANY_LESSONS {
            return Self {
                width: 256,
                passes: 6,
                rate: 0.02,
                hidden_dropout: 0.05,
                feature_dropout: 0.0,
            };
        }
        let passes = (MIN_STEPS / lessons.max(1)).clamp(12, 60);
        Self { width: 128, passes, rate: 0.03, hidden_dropout: 0.25, feature_dropout: 0.1 }
    }
}

/// One place of a training pair.
pub(super) struct Lesson {
    /// Its range in [`Course::features`].
    pub features: std::ops::Range<usize>,
    pub symbol: usize,
    /// The place of its chunk among the symbol's choices.
    pub right: usize,
}

pub(super) struct Course {
    pub lessons: Vec<Lesson>,
    pub features: Vec<u32>,
    /// For each symbol, the parts of each of its choices.
    pub choices: Vec<Vec<[u32; 3]>>,
}

struct Descent<'a> {
    course: &'a Course,
    network: Network,
    active: Vec<u32>,
    hidden: Vec<f32>,
    /// The sum of the parts of each choice, end to end.
    chunks: Vec<f32>,
    errors: Vec<f32>,
    gradient: Vec<f32>,
}

/// A network with so many rows of features and of parts. If the time runs out, it is as far as it has come.
pub(super) fn train(
    course: &Course,
    rows: [usize; 2],
    rng: &mut Rng,
    control: &Control,
) -> Network {
    let Recipe { width, passes, rate, hidden_dropout, feature_dropout } =
        Recipe::new(course.lessons.len());
    let mut descent = Descent::new(course, rows, width, rng);
    let kept =
        |_| if rng.random::<f32>() < hidden_dropout { 0.0 } else { 1.0 / (1.0 - hidden_dropout) };
    let masks: Vec<f32> = (0..MASKS * width).map(kept).collect();

    // Each lesson, and how many more passes may skip it.
    let mut order: Vec<(&Lesson, u8)> = course.lessons.iter().map(|lesson| (lesson, 0)).collect();
    let all_steps = passes * order.len();
    let mut steps_left = all_steps;
    'passes: for pass in 0..passes {
        control.report("training", pass, passes);
        order.shuffle(rng);
        for batch in order.chunks_mut(STEPS_PER_LOOK) {
            if control.should_stop() {
                break 'passes;
            }
            vectorised(
                #[inline(always)]
                || {
                    for (lesson, rest) in batch {
                        steps_left -= 1;
                        if *rest > 0 {
                            *rest -= 1;
                            continue;
                        }
                        descent.choose_features(lesson, feature_dropout, rng);
                        let mask = &masks[rng.random_range(0..MASKS) * width..][..width];
                        let is_known =
                            descent.step(lesson, mask, rate * steps_left as f32 / all_steps as f32);
                        *rest = if is_known { REST } else { 0 };
                    }
                },
            );
        }
    }
    let Network { features, parts } = descent.network;
    Network { features: features.rounded(), parts: parts.rounded() }
}

/// A feature that no lesson has must add nothing, and then takes little room in a file.
fn clear_unused(matrix: &mut Matrix, used: &[u32]) {
    let mut is_used = vec![false; matrix.values.len() / matrix.width];
    for &row in used {
        is_used[row as usize] = true;
    }
    for (row, _) in
        matrix.values.chunks_mut(matrix.width).zip(is_used).filter(|(_, is_used)| !is_used)
    {
        row.fill(0.0);
    }
}

impl<'a> Descent<'a> {
    fn new(course: &'a Course, rows: [usize; 2], width: usize, rng: &mut Rng) -> Self {
        let mut spread = |rows| {
            (0..rows * width).map(|_| INITIAL_SPREAD * (2.0 * rng.random::<f32>() - 1.0)).collect()
        };
        let mut features = Matrix { width, values: spread(rows[0]) };
        let parts = Matrix { width, values: spread(rows[1]) };
        clear_unused(&mut features, &course.features);
        let [hidden, gradient] = [vec![0.0; width], vec![0.0; width]];
        Self {
            course,
            network: Network { features, parts },
            active: Vec::new(),
            hidden,
            chunks: Vec::new(),
            errors: Vec::new(),
            gradient,
        }
    }

    /// The first feature, which is the symbol itself, always stays.
    #[inline(always)]
    fn choose_features(&mut self, lesson: &Lesson, dropout: f32, rng: &mut Rng) {
        let all = &self.course.features[lesson.features.clone()];
        let least_kept = (256.0 * dropout) as u8;
        self.active.clear();
        self.active.push(all[0]);
        for features in all[1..].chunks(size_of::<u64>()) {
            let draws = rng.random::<u64>().to_le_bytes();
            for (at, &feature) in features.iter().enumerate() {
                if draws[at] >= least_kept {
                    self.active.push(feature);
                }
            }
        }
    }

    /// Returns whether the lesson was known already.
    #[inline(always)]
    fn step(&mut self, lesson: &Lesson, mask: &[f32], rate: f32) -> bool {
        let Self { course, network, active, hidden, chunks, errors, gradient } = self;
        let choices = &course.choices[lesson.symbol];
        let width = hidden.len();
        hidden.fill(0.0);
        network.features.add_rows(active, hidden);
        let (hidden, gradient, mask) =
            (&mut hidden[..width], &mut gradient[..width], &mask[..width]);
        for i in 0..width {
            hidden[i] = hidden[i].max(0.0) * mask[i];
        }
        chunks.clear();
        chunks.resize(choices.len() * width, 0.0);
        errors.clear();
        for (parts, sum) in choices.iter().zip(chunks.chunks_mut(width)) {
            network.parts.add_rows(parts, sum);
            errors.push(dot(sum, hidden));
        }
        scores_to_errors(errors, lesson.right);
        if errors[lesson.right] < MIN_ERROR {
            return true;
        }
        gradient.fill(0.0);
        for ((parts, sum), &error) in choices.iter().zip(chunks.chunks(width)).zip(&*errors) {
            if error.abs() >= MIN_ERROR {
                add_scaled(gradient, error, sum);
                for &part in parts {
                    add_scaled(network.parts.row_mut(part), rate * error, hidden);
                }
            }
        }
        for i in 0..width {
            gradient[i] *= if hidden[i] > 0.0 { mask[i] } else { 0.0 };
        }
        // Many features move the layer far at once, which in a long sentence could make it diverge.
        let rate = rate / (dot(gradient, gradient).sqrt() / MAX_GRADIENT).max(1.0);
        for &feature in &*active {
            add_scaled(network.features.row_mut(feature), rate, gradient);
        }
        false
    }
}

/// Turns the scores of the choices into how far their probabilities fall short of 1 for the `right` one, and 0 for the others.
#[inline(always)]
fn scores_to_errors(scores: &mut [f32], right: usize) {
    /// The exponential of less is too small to matter.
    const NEGLIGIBLE: f32 = -12.0;
    let top = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    for score in scores.iter_mut() {
        *score = if *score - top > NEGLIGIBLE { libm::expf(*score - top) } else { 0.0 };
    }
    let total: f32 = scores.iter().sum();
    for score in scores.iter_mut() {
        *score /= -total;
    }
    scores[right] += 1.0;
}
