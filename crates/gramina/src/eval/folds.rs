//! Holding strings out of a sample.

use rand::seq::SliceRandom;

use crate::{Rng, Sample};

/// A sample in two parts.
#[derive(Clone, Debug)]
pub struct Fold {
    pub train: Sample,
    pub held_out: Sample,
}

/// Deals the strings into `parts` even parts, or one each if they are fewer, and holds out each
/// part in turn. Classes are dealt evenly too. A single string gives no folds.
pub fn folds<'a>(
    sample: &'a Sample,
    parts: u32,
    rng: &mut Rng,
) -> impl Iterator<Item = Fold> + use<'a> {
    let parts = sample.strings().min(parts.into()) as u32;
    let mut order: Vec<_> =
        sample.examples().enumerate().map(|(at, e)| (e.label, at, e.count)).collect();
    order.shuffle(rng);
    order.sort_by_key(|&(label, ..)| label);
    // The part that gets each example's first copy. Its other copies go to the parts that follow.
    let (mut firsts, mut next) = (vec![0; order.len()], 0);
    for (_, at, count) in order {
        firsts[at] = next;
        next = (next + count) % parts;
    }
    (0..parts).filter(move |_| parts > 1).map(move |part| {
        let dealt = |count: u32, first: u32| {
            count / parts + u32::from((part + parts - first) % parts < count % parts)
        };
        let (mut a, mut b) = (firsts.iter().copied(), firsts.iter().copied());
        Fold {
            train: sample.recount(|e| e.count - dealt(e.count, a.next().unwrap_or(0))),
            held_out: sample.recount(|e| dealt(e.count, b.next().unwrap_or(0))),
        }
    })
}
