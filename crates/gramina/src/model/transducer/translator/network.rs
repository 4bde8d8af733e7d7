//! A network with one hidden layer, which says how likely each chunk is in its context.
//!
//! The hidden layer is the sum of a row for each feature, less its negative parts. A chunk's score is the product
//! of that with the sum of the chunk's own rows.

use serde::{Deserialize, Serialize};

use crate::model::vector::{LANES, sum_lanes};

/// A width is a multiple of this. Loops over a shorter block get turned into slow gathers across the blocks.
const BLOCK: usize = 128;

/// Weights are stored as whole multiples of this, which takes half the room and costs no accuracy.
const STEP: f32 = 1.0 / 128.0;
const MAX_WIDTH: usize = 4_096;

/// Rows of one width.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Matrix {
    pub width: usize,
    pub values: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    width: usize,
    steps: Vec<i16>,
}

impl From<Stored> for Matrix {
    fn from(Stored { width, steps }: Stored) -> Self {
        Self { width, values: steps.into_iter().map(|steps| STEP * f32::from(steps)).collect() }
    }
}

impl From<Matrix> for Stored {
    fn from(Matrix { width, values }: Matrix) -> Self {
        Self {
            width,
            steps: values.into_iter().map(|value| (value / STEP).round() as i16).collect(),
        }
    }
}

impl Matrix {
    /// The same as a model file would give it back.
    pub fn rounded(self) -> Self {
        Stored::from(self).into()
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: u32) -> &mut [f32] {
        &mut self.values[row as usize * self.width..][..self.width]
    }

    /// Adds these `rows` to `sum`.
    #[inline(always)]
    pub fn add_rows(&self, rows: &[u32], sum: &mut [f32]) {
        let blocks = self.values.as_chunks::<BLOCK>().0;
        for (at, sum) in sum.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            // A copy stays in the registers.
            let mut own = *sum;
            for &row in rows {
                let block = &blocks[row as usize * (self.width / BLOCK) + at];
                for i in 0..BLOCK {
                    own[i] += block[i];
                }
            }
            *sum = own;
        }
    }

    fn has_rows(&self, rows: usize) -> bool {
        (1..=MAX_WIDTH).contains(&self.width)
            && self.width.is_multiple_of(BLOCK)
            && self.values.len() == rows * self.width
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Network {
    /// A row for each feature.
    pub features: Matrix,
    /// A row for each part of a chunk.
    pub parts: Matrix,
}

impl Network {
    pub(super) fn fits(&self, features: usize, parts: usize) -> bool {
        self.features.has_rows(features)
            && self.parts.has_rows(parts)
            && self.features.width == self.parts.width
    }
}

/// Adds `scale` times `from` to `to`.
#[inline(always)]
pub(crate) fn add_scaled(to: &mut [f32], scale: f32, from: &[f32]) {
    let from = from.as_chunks::<BLOCK>().0;
    for (at, to) in to.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
        let from = &from[at];
        for i in 0..BLOCK {
            to[i] += scale * from[i];
        }
    }
}

/// The sums have a fixed order, so all instruction sets give the same bits.
#[inline(always)]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let b = b.as_chunks::<BLOCK>().0;
    let mut sums = [0.0; LANES];
    for (at, a) in a.as_chunks::<BLOCK>().0.iter().enumerate() {
        let b = &b[at];
        for first in 0..BLOCK / LANES {
            for i in 0..LANES {
                sums[i] += a[first * LANES + i] * b[first * LANES + i];
            }
        }
    }
    sum_lanes(sums)
}
