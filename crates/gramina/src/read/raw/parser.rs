//! Reads the lines of one file of a raw log, and remembers how lines like them were read.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::entry::Analyser;
use super::skeleton::Skeleton;
use super::stamp::{self, StampReader};
use crate::data::interner::Interner;
use crate::read::ReadOptions;
use crate::read::logs::time::Timestamp;

/// The most skeletons that are remembered. A round number, which bounds the memory.
const MAX_SKELETONS: usize = 100_000;

/// How the lines of a stack trace start, where they are not indented.
const TRACE_STARTS: [&str; 3] = ["Caused by:", "Traceback (", "goroutine "];

/// A line that starts an entry of a log.
pub(super) struct Entry<'a> {
    pub shape: &'a str,
    /// The empty text if it has no timestamp.
    pub time_text: &'a str,
    stamps: &'a mut StampReader,
}

impl Entry<'_> {
    /// Its timestamp. `None` if that only looks like one, as the 30th of February does.
    #[inline]
    pub fn timestamp(&mut self) -> Option<Timestamp> {
        if self.time_text.is_empty() {
            Some(Timestamp::MISSING)
        } else {
            self.stamps.read(self.time_text)
        }
    }
}

pub(super) struct Parser {
    /// Whether the log has timestamps, so that a line without one goes on from the line before.
    is_timed: bool,
    stamps: StampReader,
    analyser: Analyser,
    skeleton: Skeleton,
    shapes: Interner,
    known: FxHashMap<u64, Known>,
}

/// What the lines of one skeleton have in common.
#[derive(Clone)]
struct Known {
    /// Its number in [`Parser::shapes`].
    shape: u32,
    /// Where the timestamp is, and where an HTTP status starts.
    time: Range<u32>,
    status: Option<NonZeroU32>,
}

impl Parser {
    pub fn new(options: &ReadOptions, is_timed: bool) -> Self {
        Self {
            is_timed,
            stamps: StampReader::new(options),
            analyser: Analyser::default(),
            skeleton: Skeleton::default(),
            shapes: Interner::default(),
            known: FxHashMap::default(),
        }
    }

    /// The entry that a `line` starts. `None` if it is a part of the one before.
    #[inline]
    pub fn parse<'a>(&'a mut self, line: &'a str) -> Option<Entry<'a>> {
        if line.starts_with([' ', '\t'])
            && !(self.is_timed && line.trim_start().starts_with(|c: char| c.is_ascii_digit()))
        {
            return None;
        }
        let hash = self.skeleton.hash(line);
        let mut known = self.recall(line, hash);
        // A skeleton has no digits, and this one matters.
        if let Some(class) = known.status.and_then(|at| line.as_bytes().get(at.get() as usize)) {
            known = self.recall(line, FxBuildHasher.hash_one((hash, class)));
        }
        let Known { shape, time, .. } = known;
        let time_text = line
            .get(time.start as usize..time.end as usize)
            .filter(|_| self.is_timed)
            .unwrap_or_default();
        let is_entry = if self.is_timed {
            !time_text.is_empty()
        } else {
            !TRACE_STARTS.iter().any(|start| line.starts_with(start))
        };
        is_entry.then(|| Entry {
            shape: self.shapes.name(shape),
            time_text,
            stamps: &mut self.stamps,
        })
    }

    #[inline]
    fn recall(&mut self, line: &str, hash: u64) -> Known {
        self.known.get(&hash).cloned().unwrap_or_else(|| self.analyse(line, hash))
    }

    #[cold]
    fn analyse(&mut self, line: &str, hash: u64) -> Known {
        if self.known.len().max(self.shapes.names().len()) >= MAX_SKELETONS {
            self.known.clear();
            self.shapes = Interner::default();
        }
        let time = self.analyser.analyse(line, &mut self.stamps).unwrap_or_default();
        let status = self.analyser.add_status(line).and_then(|at| NonZeroU32::new(at as u32));
        let known = Known {
            shape: self.shapes.intern(self.analyser.shape.as_str()),
            time: time.start as u32..time.end as u32,
            status,
        };
        // A line like one whose date does not exist may well have a good one.
        if !time.is_empty() || stamp::find(line).is_none() {
            self.known.insert(hash, known.clone());
        }
        known
    }
}
