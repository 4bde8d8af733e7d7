//! A hash that is the same for lines that differ only in their numbers and ids.
//!
//! Such lines have the same shape, and their timestamps in the same place. So a line needs to be parsed
//! only if its hash is new, which is seldom. The hash blanks each run of letters and digits that has a
//! digit. It finds those runs for 64 bytes at a time, in words with a bit for each byte.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use wide::u8x16;

const BLOCK: usize = u64::BITS as usize;
const LANES: usize = 16;

/// For each set of eight bits, a word whose bytes are all ones where those are clear.
const KEPT_BYTES: [u64; 256] = {
    let mut table = [0; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let (bits, byte) = (at / 8, at % 8);
        if bits >> byte & 1 == 0 {
            table[bits] |= 0xff << (8 * byte);
        }
        at += 1;
    }
    table
};

/// Room for a line's blocks, which is reused.
#[derive(Default)]
pub(super) struct Skeleton {
    bytes: Vec<u8>,
    /// For each block, its letters and digits, and those of them that a digit of their run precedes.
    masks: Vec<(u64, u64)>,
}

impl Skeleton {
    #[inline]
    pub fn hash(&mut self, line: &str) -> u64 {
        self.blank(line);
        // glog joins the letter of a level to the date.
        let level = line.bytes().next().filter(u8::is_ascii_uppercase);
        FxBuildHasher.hash_one((&self.bytes[..line.len()], level))
    }

    /// Sets `bytes` to `line`, with zeros for the runs that have a digit, and up to the end of a block.
    #[inline]
    fn blank(&mut self, line: &str) {
        self.bytes.clear();
        self.bytes.extend_from_slice(line.as_bytes());
        self.bytes.resize(line.len().next_multiple_of(BLOCK), 0);
        let (blocks, _) = self.bytes.as_chunks_mut::<BLOCK>();
        self.masks.clear();
        let mut carry = 0;
        for block in &*blocks {
            let (runs, digits) = classify(block);
            let filled = fill_upwards(runs, digits | carry);
            carry = filled >> (BLOCK - 1);
            self.masks.push((runs, filled));
        }
        let mut carry = 0;
        for (block, (runs, filled)) in blocks.iter_mut().zip(&self.masks).rev() {
            let reversed = fill_upwards(runs.reverse_bits(), filled.reverse_bits() | carry);
            carry = reversed >> (BLOCK - 1);
            for (word, bits) in
                block.as_chunks_mut().0.iter_mut().zip(reversed.reverse_bits().to_le_bytes())
            {
                *word = (u64::from_le_bytes(*word) & KEPT_BYTES[usize::from(bits)]).to_le_bytes();
            }
        }
    }
}

/// The bytes of a block that are ASCII letters or digits, and those that are digits.
#[inline]
fn classify(block: &[u8; BLOCK]) -> (u64, u64) {
    const LOWER_CASE_BIT: u8 = 0x20;
    let within = |bytes: u8x16, first: u8, last: u8| {
        let offset = bytes - u8x16::splat(first);
        u64::from(offset.min(u8x16::splat(last - first)).simd_eq(offset).to_bitmask())
    };
    let mut letters = 0;
    let mut digits = 0;
    for (index, &lanes) in block.as_chunks::<LANES>().0.iter().enumerate() {
        let bytes = u8x16::from(lanes);
        letters |= within(bytes | u8x16::splat(LOWER_CASE_BIT), b'a', b'z') << (LANES * index);
        digits |= within(bytes, b'0', b'9') << (LANES * index);
    }
    (letters | digits, digits)
}

/// The bits of `runs` from each of the `seeds` to the top of its run. Adding a seed carries through it.
#[inline]
fn fill_upwards(runs: u64, seeds: u64) -> u64 {
    let seeds = seeds & runs;
    ((runs.wrapping_add(seeds) ^ runs) & runs) | seeds
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::Control;

    #[test]
    fn it_blanks_just_the_runs_that_have_a_digit() {
        let rng = &mut Control::default().rng(0);
        let mut skeleton = Skeleton::default();
        for _ in 0..2_000 {
            let rarity = rng.random_range(2..150);
            let mut draw = |_| {
                if rng.random_ratio(1, rarity) {
                    *['0', '9', ' ', '/', ':', '@', '[', '`', '{', 'é'].choose(rng).unwrap()
                } else {
                    *['a', 'z', 'A', 'Z'].choose(rng).unwrap()
                }
            };
            let line: String = (0..200).map(&mut draw).collect();
            let runs = line
                .as_bytes()
                .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
            let blank = |run: &[u8]| {
                if run.iter().any(u8::is_ascii_digit) { vec![0; run.len()] } else { run.to_vec() }
            };
            skeleton.blank(&line);
            assert_eq!(
                skeleton.bytes[..line.len()],
                runs.flat_map(blank).collect::<Vec<_>>(),
                "{line}"
            );
        }
    }
}
