//! The SIMD loops of hidden states and of networks, over vectors whose length is a multiple of [`LANES`].
//!
//! [`vectorised`] compiles its work once for each instruction set, and chooses one at run time.
//! Only code that is inlined into the work gets the wider instructions, so every function between
//! it and these loops is marked `#[inline(always)]`.
//!
//! Every sum has a fixed order, so all instruction sets give the same bits.

use pulp::{Arch, Simd, WithSimd};

/// The numbers in one block, which fills a 512-bit register or a whole number of narrower ones.
pub(crate) const LANES: usize = 16;

/// An entry of a sparse vector over the states.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub state: u32,
    pub weight: f32,
}

/// Runs `work`, which must be marked `#[inline(always)]`, with the widest instructions at hand.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

/// A vector in blocks of a fixed size, whose loops the compiler turns into SIMD instructions.
#[inline(always)]
pub(crate) fn blocks(vector: &[f32]) -> &[[f32; LANES]] {
    vector.as_chunks().0
}

#[inline(always)]
pub(crate) fn blocks_mut(vector: &mut [f32]) -> &mut [[f32; LANES]] {
    vector.as_chunks_mut().0
}

#[inline(always)]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in blocks(a).iter().zip(blocks(b)) {
        sums = std::array::from_fn(|i| sums[i] + a[i] * b[i]);
    }
    sum_lanes(sums)
}

/// The lanes are summed by halves, each of which is one instruction.
#[inline(always)]
pub(crate) fn sum_lanes(sums: [f32; LANES]) -> f32 {
    let half: [f32; 8] = std::array::from_fn(|i| sums[i] + sums[i + 8]);
    let quarter: [f32; 4] = std::array::from_fn(|i| half[i] + half[i + 4]);
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}

/// Adds `scale` times `from` to `to`.
#[inline(always)]
pub(crate) fn add_scaled(to: &mut [f32], scale: f32, from: &[f32]) {
    for (to, from) in blocks_mut(to).iter_mut().zip(blocks(from)) {
        *to = std::array::from_fn(|i| to[i] + scale * from[i]);
    }
}

/// Appends to `list` the entries of `weights` that are above `threshold`.
#[inline(always)]
pub(crate) fn list_above(list: &mut Vec<Entry>, weights: &[f32], threshold: f32) {
    let start = list.len();
    list.resize(start + weights.len(), Entry::default());
    let room = &mut list[start..];
    // Every entry is written, and the next overwrites it unless it was kept. A branch here would
    // often be mispredicted.
    let mut kept = 0;
    for (state, &weight) in (0..).zip(weights) {
        room[kept] = Entry { state, weight };
        kept += usize::from(weight > threshold);
    }
    list.truncate(start + kept);
}

/// Draws an index in proportion to `weights`, given a `uniform` number between 0 and 1.
///
/// It draws a lane first and then a block. Each is found by counting the running sums that do not
/// pass the goal, because a search would mispredict its last branch.
#[inline(always)]
pub(crate) fn pick(weights: &[f32], uniform: f32) -> usize {
    let mut lane_sums = [0.0; LANES];
    for block in blocks(weights) {
        lane_sums = std::array::from_fn(|i| lane_sums[i] + block[i]);
    }
    let mut running = [0.0; LANES + 1];
    for lane in 0..LANES {
        running[lane + 1] = running[lane] + lane_sums[lane];
    }
    let goal = uniform * running[LANES];
    let lane = running[1..].iter().map(|&sum| usize::from(sum <= goal)).sum::<usize>() % LANES;

    // Rounding must not carry the goal to the lane's whole sum, which no block would pass.
    let goal_in_lane = (goal - running[lane]).min(lane_sums[lane] * (1.0 - f32::EPSILON));
    let mut sum = 0.0;
    let mut block = 0;
    for weights in blocks(weights) {
        sum += weights[lane];
        block += usize::from(sum <= goal_in_lane);
    }
    // Only weights that are all zero can run past the end.
    if block * LANES < weights.len() { block * LANES + lane } else { 0 }
}

/// Sets `to` to the sum of some `rows` of `matrix`, each times its weight.
#[inline(always)]
pub(crate) fn combine_rows(to: &mut [f32], matrix: &[f32], rows: &[Entry]) {
    Arch::new().dispatch(CombineRows { to, matrix, rows });
}

/// Adds `from` to some `rows` of `matrix`, times each one's weight.
#[inline(always)]
pub(crate) fn add_to_rows(matrix: &mut [f32], rows: &[Entry], from: &[f32]) {
    Arch::new().dispatch(AddToRows { matrix, rows, from });
}

// The two matrix loops name their SIMD instructions, because the compiler does not find them. Each
// works on a strip of columns at a time, which stays in registers while it goes down the rows.

/// Covers a row of `$width` registers with strips of 4, 2 and 1, by calling
/// `$strip::<S, N>(start, …)` for each strip of `N` registers.
macro_rules! in_strips {
    ($width:expr, $strip:ident($($argument:expr),*)) => {{
        let width = $width;
        let mut start = 0;
        while start + 4 <= width {
            $strip::<S, 4>(start, $($argument),*);
            start += 4;
        }
        if start + 2 <= width {
            $strip::<S, 2>(start, $($argument),*);
            start += 2;
        }
        if start < width {
            $strip::<S, 1>(start, $($argument),*);
        }
    }};
}

struct CombineRows<'a> {
    to: &'a mut [f32],
    matrix: &'a [f32],
    rows: &'a [Entry],
}

impl WithSimd for CombineRows<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (to, _) = S::as_mut_simd_f32s(self.to);
        let (matrix, _) = S::as_simd_f32s(self.matrix);
        in_strips!(to.len(), combine_strip(simd, to, matrix, self.rows));
    }
}

#[inline(always)]
fn combine_strip<S: Simd, const N: usize>(
    start: usize,
    simd: S,
    to: &mut [S::f32s],
    matrix: &[S::f32s],
    rows: &[Entry],
) {
    let mut sums = [simd.splat_f32s(0.0); N];
    for row in rows {
        let strip = &matrix[row.state as usize * to.len() + start..][..N];
        let weight = simd.splat_f32s(row.weight);
        for n in 0..N {
            sums[n] = simd.add_f32s(sums[n], simd.mul_f32s(weight, strip[n]));
        }
    }
    to[start..start + N].copy_from_slice(&sums);
}

struct AddToRows<'a> {
    matrix: &'a mut [f32],
    rows: &'a [Entry],
    from: &'a [f32],
}

impl WithSimd for AddToRows<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (matrix, _) = S::as_mut_simd_f32s(self.matrix);
        let (from, _) = S::as_simd_f32s(self.from);
        in_strips!(from.len(), add_to_strip(simd, matrix, self.rows, from));
    }
}

#[inline(always)]
fn add_to_strip<S: Simd, const N: usize>(
    start: usize,
    simd: S,
    matrix: &mut [S::f32s],
    rows: &[Entry],
    from: &[S::f32s],
) {
    let addend: [_; N] = std::array::from_fn(|n| from[start + n]);
    for row in rows {
        let strip = &mut matrix[row.state as usize * from.len() + start..][..N];
        let weight = simd.splat_f32s(row.weight);
        for n in 0..N {
            strip[n] = simd.add_f32s(strip[n], simd.mul_f32s(weight, addend[n]));
        }
    }
}
