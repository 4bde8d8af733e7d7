//! Loops over vectors whose length is a multiple of [`LANES`].
//!
//! They are inlined into code that is compiled for each instruction set and chosen at run time.
//! Every sum has a fixed order, so all instruction sets give the same bits.

use pulp::{Arch, Simd, WithSimd};

pub(super) const LANES: usize = 16;

/// Runs `work`, which must be marked `#[inline(always)]`, with the widest vectors at hand.
#[inline(always)]
pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

#[inline(always)]
pub(super) fn blocks(vector: &[f32]) -> &[[f32; LANES]] {
    vector.as_chunks().0
}

#[inline(always)]
pub(super) fn blocks_mut(vector: &mut [f32]) -> &mut [[f32; LANES]] {
    vector.as_chunks_mut().0
}

#[inline(always)]
pub(super) fn total(lanes: [f32; LANES]) -> f32 {
    let half: [f32; 8] = std::array::from_fn(|i| lanes[i] + lanes[i + 8]);
    let quarter: [f32; 4] = std::array::from_fn(|i| half[i] + half[i + 4]);
    (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
}

#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in blocks(a).iter().zip(blocks(b)) {
        sums = std::array::from_fn(|i| sums[i] + a[i] * b[i]);
    }
    total(sums)
}

/// Adds `scale` times `from` to `to`.
#[inline(always)]
pub(super) fn add_scaled(to: &mut [f32], scale: f32, from: &[f32]) {
    for (to, from) in blocks_mut(to).iter_mut().zip(blocks(from)) {
        *to = std::array::from_fn(|i| to[i] + scale * from[i]);
    }
}

/// Runs a function on a row's vectors in groups of 4, 2 or 1, whose size it takes as a constant,
/// so that a group stays in registers.
macro_rules! in_groups {
    ($width:expr, $function:ident($($argument:expr),*)) => {{
        let (width, mut at) = ($width, 0);
        while at + 4 <= width {
            $function::<S, 4>(at, $($argument),*);
            at += 4;
        }
        if at + 2 <= width {
            $function::<S, 2>(at, $($argument),*);
            at += 2;
        }
        if at < width {
            $function::<S, 1>(at, $($argument),*);
        }
    }};
}

// The two matrix loops name their vector instructions, because the compiler does not find them.

/// Sets `to` to the sum of some rows of `matrix`, each times its weight.
#[inline(always)]
pub(super) fn combine_rows(to: &mut [f32], matrix: &[f32], rows: &[(u32, f32)]) {
    #[inline(always)]
    fn group<S: Simd, const N: usize>(
        at: usize,
        simd: S,
        to: &mut [S::f32s],
        matrix: &[S::f32s],
        rows: &[(u32, f32)],
    ) {
        let mut sums = [simd.splat_f32s(0.0); N];
        for &(row, weight) in rows {
            let (row, weight) =
                (&matrix[row as usize * to.len() + at..][..N], simd.splat_f32s(weight));
            for n in 0..N {
                sums[n] = simd.add_f32s(sums[n], simd.mul_f32s(weight, row[n]));
            }
        }
        to[at..at + N].copy_from_slice(&sums);
    }
    struct Job<'a>(&'a mut [f32], &'a [f32], &'a [(u32, f32)]);
    impl WithSimd for Job<'_> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            let (to, matrix) = (S::as_mut_simd_f32s(self.0).0, S::as_simd_f32s(self.1).0);
            in_groups!(to.len(), group(simd, to, matrix, self.2));
        }
    }
    Arch::new().dispatch(Job(to, matrix, rows));
}

/// Adds `from` to some rows of `matrix`, times each one's weight.
#[inline(always)]
pub(super) fn add_to_rows(matrix: &mut [f32], rows: &[(u32, f32)], from: &[f32]) {
    #[inline(always)]
    fn group<S: Simd, const N: usize>(
        at: usize,
        simd: S,
        matrix: &mut [S::f32s],
        rows: &[(u32, f32)],
        from: &[S::f32s],
    ) {
        let part: [_; N] = std::array::from_fn(|n| from[at + n]);
        for &(row, weight) in rows {
            let (row, weight) =
                (&mut matrix[row as usize * from.len() + at..][..N], simd.splat_f32s(weight));
            for n in 0..N {
                row[n] = simd.add_f32s(row[n], simd.mul_f32s(weight, part[n]));
            }
        }
    }
    struct Job<'a>(&'a mut [f32], &'a [(u32, f32)], &'a [f32]);
    impl WithSimd for Job<'_> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            let (matrix, from) = (S::as_mut_simd_f32s(self.0).0, S::as_simd_f32s(self.2).0);
            in_groups!(from.len(), group(simd, matrix, self.1, from));
        }
    }
    Arch::new().dispatch(Job(matrix, rows, from));
}

/// Appends to `list` each place whose value is above `least`, with the value.
#[inline(always)]
pub(super) fn list_above(list: &mut Vec<(u32, f32)>, values: &[f32], least: f32) {
    let (start, mut count) = (list.len(), 0);
    list.resize(start + values.len(), (0, 0.0));
    let room = &mut list[start..];
    for (at, &value) in (0..).zip(values) {
        room[count] = (at, value);
        count += usize::from(value > least);
    }
    list.truncate(start + count);
}

/// A place in `weights`, in proportion to them if `share` is uniform between 0 and 1.
#[inline(always)]
pub(super) fn pick(weights: &[f32], share: f32) -> usize {
    let mut sums = [0.0; LANES];
    for block in blocks(weights) {
        sums = std::array::from_fn(|i| sums[i] + block[i]);
    }
    // First a lane, then a place within it, each by counting the running sums that fall short:
    // a search would mispredict its last branch.
    let mut running = [0.0; LANES + 1];
    (0..LANES).for_each(|i| running[i + 1] = running[i] + sums[i]);
    let goal = share * running[LANES];
    let lane = running[1..].iter().map(|&sum| usize::from(sum <= goal)).sum::<usize>() % LANES;
    let (mut sum, mut block) = (0.0, 0);
    let goal = (goal - running[lane]).min(sums[lane] * (1.0 - f32::EPSILON));
    for weights in blocks(weights) {
        sum += weights[lane];
        block += usize::from(sum <= goal);
    }
    // Only weights that are all zero can run past the end.
    if block * LANES < weights.len() { block * LANES + lane } else { 0 }
}
