//! Finds the anomalies among training strings, without labels, by a gap in their surprise.
//!
//! Normal behaviour tails off smoothly: if some of it is seen once in a thousand strings, some is
//! seen once in three hundred and once in a hundred. Anomalies in a regular log stand apart, beyond a
//! range of surprise that is nearly empty. Where there is no such range, the rare strings cannot be
//! told from normal ones, and none is set aside.

/// The width of a gap, in bits: a factor of more than five in probability. A rule of thumb.
const GAP_BITS: f64 = 2.5;
/// The gap may hold one string for every so many beyond it. A smooth tail would hold more than those.
const BEYOND_PER_STRAY: u64 = 4;

/// The middle of the lowest gap that has no more than `max_share` of the strings beyond it, all with
/// at least the `least` surprise.
///
/// Each value is a surprise in bits, with its number of strings.
pub(super) fn find_gap(
    values: impl Iterator<Item = (f64, u64)>,
    least: f64,
    max_share: f64,
) -> Option<f64> {
    let mut values: Vec<(f64, u64)> = values.collect();
    values.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let mut totals = vec![0];
    for &(_, count) in &values {
        totals.push(totals[totals.len() - 1] + count);
    }
    let strings_from = |from: f64| totals[values.partition_point(|&(bits, _)| bits >= from)];
    let most_beyond = max_share * totals[values.len()] as f64;

    let mut limit = None;
    for &(bits, _) in &values {
        let beyond = strings_from(bits);
        if bits < least || beyond as f64 > most_beyond {
            break;
        }
        let strays = strings_from(bits - GAP_BITS) - beyond;
        if strays * BEYOND_PER_STRAY <= beyond {
            limit = Some(bits - GAP_BITS / 2.0);
        }
    }
    limit
}
