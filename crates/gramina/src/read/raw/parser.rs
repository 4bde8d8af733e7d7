//! Reads the lines of one file of a raw log, and remembers how lines like them were read.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::entry::Analyser;
use super::skeleton::Skeleton;
use super::stamp::Clock;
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
    clock: &'a mut Clock,
}

impl Entry<'_> {
    /// Its timestamp. `None` if that only looks like one, as the 30th of February does.
    #[inline]
    pub fn timestamp(&mut self) -> Option<Timestamp> {
        if self.time_text.is_empty() {
            Some(Timestamp::MISSING)
        } else {
            self.clock.read(self.time_text)
        }
    }
}

pub(super) struct Parser {
    /// Whether the log has timestamps, so that a line without one goes on from the line before.
    is_timed: bool,
    clock: Clock,
    analyser: Analyser,
    skeleton: Skeleton,
    shapes: Interner,
    /// For each skeleton, the number of its shape and the place of its timestamp.
    known: FxHashMap<u64, (u32, Range<u32>)>,
}

impl Parser {
    pub fn new(options: &ReadOptions, is_timed: bool) -> Self {
        Self {
            is_timed,
            clock: Clock::new(options),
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
        let (shape, time) =
            self.known.get(&hash).cloned().unwrap_or_else(|| self.analyse(line, hash));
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
            clock: &mut self.clock,
        })
    }

    #[cold]
    fn analyse(&mut self, line: &str, hash: u64) -> (u32, Range<u32>) {
        if self.known.len() == MAX_SKELETONS {
            self.known.clear();
            self.shapes = Interner::default();
        }
        let time = self.analyser.analyse(line, &mut self.clock).unwrap_or_default();
        let found =
            (self.shapes.intern(self.analyser.shape.as_str()), time.start as u32..time.end as u32);
        self.known.insert(hash, found.clone());
        found
    }
}
