//! The held-out strings on which probabilistic learners choose their settings.

use crate::eval::{Fold, folds};
use crate::{Control, Sample};

/// Enough held-out events to tell settings apart.
const ENOUGH_EVENTS: u64 = 5_000;

/// Folds that hold out a tenth each: one for a large sample, and up to all ten for a small one.
pub(super) fn tuning_folds(sample: &Sample, control: &Control) -> Vec<Fold> {
    let wanted = (10 * ENOUGH_EVENTS).div_ceil(sample.events());
    folds(sample, 10, &mut control.rng(0)).take(wanted as usize).collect()
}

/// The point near `start`, with no coordinate beyond ±`bound`, where `loss` is least, and its
/// loss. Compass search: the losses here are smooth, and have few coordinates.
pub(super) fn minimise<const N: usize>(
    start: [f64; N],
    bound: f64,
    loss: impl Fn([f64; N]) -> f64,
) -> ([f64; N], f64) {
    let mut best = (start, loss(start));
    for step in [2.0, 1.0, 0.5, 0.25] {
        for axis in 0..N {
            for step in [step, -step] {
                let before = best.1;
                loop {
                    let mut point = best.0;
                    point[axis] += step;
                    match (point[axis].abs() <= bound).then(|| loss(point)) {
                        Some(value) if value < best.1 => best = (point, value),
                        _ => break,
                    }
                }
                if best.1 < before {
                    break;
                }
            }
        }
    }
    best
}
