//! Numbers names, such as symbols, labels and case ids, in order of first appearance.
//!
//! Looking a word up is most of the cost of reading it. So a name of one byte indexes an array, a
//! name of up to sixteen bytes is hashed as numbers, and only longer ones are hashed as text.

use rustc_hash::FxHashMap;

/// A name of one byte is an ASCII character, and there are this many.
const ASCII_COUNT: usize = 128;

/// Maps each distinct name to an id, counted from 0.
#[derive(Clone, Debug)]
pub(crate) struct Interner {
    names: Vec<String>,
    one_byte: [Option<u32>; ASCII_COUNT],
    short: FxHashMap<ShortName, u32>,
    medium: FxHashMap<MediumName, u32>,
    long: FxHashMap<Box<str>, u32>,
}

impl Default for Interner {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            one_byte: [None; ASCII_COUNT],
            short: FxHashMap::default(),
            medium: FxHashMap::default(),
            long: FxHashMap::default(),
        }
    }
}

impl Interner {
    /// The id of `name`, if it has one.
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<u32> {
        match name.len() {
            1 => self.one_byte[ascii_index(name)],
            2..=8 => self.short.get(&ShortName::new(name)).copied(),
            9..=16 => self.medium.get(&MediumName::new(name)).copied(),
            _ => self.long.get(name).copied(),
        }
    }

    /// The id of `name`. A new name gets the next id.
    #[inline(always)]
    pub fn intern(&mut self, name: &str) -> u32 {
        self.get(name).unwrap_or_else(|| self.insert(name))
    }

    #[cold]
    fn insert(&mut self, name: &str) -> u32 {
        let id = self.names.len() as u32;
        self.names.push(name.into());
        match name.len() {
            1 => self.one_byte[ascii_index(name)] = Some(id),
            2..=8 => {
                self.short.insert(ShortName::new(name), id);
            }
            9..=16 => {
                self.medium.insert(MediumName::new(name), id);
            }
            _ => {
                self.long.insert(name.into(), id);
            }
        }
        id
    }

    /// The name that has this `id`.
    #[inline]
    pub fn name(&self, id: u32) -> &str {
        &self.names[id as usize]
    }

    /// All names, in the order of their ids.
    #[inline]
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

/// The remainder changes nothing, but lets the compiler drop the check of the array's bounds.
#[inline(always)]
fn ascii_index(name: &str) -> usize {
    usize::from(name.as_bytes()[0]) % ASCII_COUNT
}

/// A name of two to eight bytes, as a key that is quick to hash and to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct ShortName {
    bytes: u64,
    length: u8,
}

impl ShortName {
    /// Loads four pairs of bytes, with no branch on the length: a pair that would pass the end is
    /// the last pair again. So `abc` and `abbc` give the same bytes, and differ only in length.
    #[inline(always)]
    fn new(name: &str) -> Self {
        let name = name.as_bytes();
        let last_pair = name.len() - 2;
        let mut bytes = 0;
        for index in 0..4 {
            let start = last_pair.min(2 * index);
            let pair = name[start..].first_chunk().map_or(0, |&pair| u16::from_le_bytes(pair));
            bytes |= u64::from(pair) << (16 * index);
        }
        Self { bytes, length: name.len() as u8 }
    }
}

/// A name of nine to sixteen bytes: its first eight and its last eight, which may overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct MediumName {
    ends: (u64, u64),
    length: u8,
}

impl MediumName {
    #[inline(always)]
    fn new(name: &str) -> Self {
        let number = |bytes: Option<&[u8; 8]>| bytes.map_or(0, |&bytes| u64::from_le_bytes(bytes));
        let name = name.as_bytes();
        Self {
            ends: (number(name.first_chunk()), number(name.last_chunk())),
            length: name.len() as u8,
        }
    }
}
