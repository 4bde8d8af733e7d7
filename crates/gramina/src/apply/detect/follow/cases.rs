//! The cases that a monitor keeps, and when each is next due to be looked at.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::apply::detect::finding::LINES_BEFORE;
use crate::model::{Prefix, Run, Wait};
use crate::read::Arrival;
use crate::{Line, Symbol};

/// A case that has had so many events forgets them, and is then judged only event by event.
const MAX_EVENTS: usize = 10_000;

/// The queue is cleared of stale entries once it has so many for each slot.
const MAX_ENTRIES_PER_SLOT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    /// It is waiting for its next event.
    Open,
    /// It may well have ended, and nothing says how long to wait.
    Resting,
    /// It has been judged as a whole, and is kept in case another event comes.
    Closed,
    /// Its slot holds no case.
    Free,
}

pub(super) struct Case {
    pub id: String,
    pub status: Status,
    /// The line of its first event.
    pub line: u64,
    pub string: Vec<Symbol>,
    /// How the input spells each event in `string` that the model does not know.
    pub unknown_names: Vec<String>,
    /// How many events it has had before those in `string`. With any, it cannot be judged as a whole.
    pub forgotten: usize,
    /// Whether it had started before the log did, so that its state is not known.
    pub started_late: bool,
    pub is_reported: bool,
    /// Whether its wait since the last event has been reported.
    pub has_stalled: bool,
    pub run: Run,
    pub prefix: Prefix,
    /// Where it stands. `None` before its first event.
    pub wait: Option<Wait>,
    /// The time of its last event, and how many events the monitor had seen by then.
    pub last_time: f64,
    pub last_event: u64,
    pub lines: VecDeque<Line>,
    /// When it falls silent, and the earliest time that the queue has for it.
    due: f64,
    queued: f64,
}

impl Case {
    /// Starts afresh in the room that it has.
    pub fn restart(&mut self, start: &Run, line: u64) {
        self.line = line;
        self.string.clear();
        self.unknown_names.clear();
        self.forgotten = 0;
        self.started_late = false;
        self.is_reported = false;
        self.run.jump_to(start);
        self.prefix = Prefix::EMPTY;
        self.wait = None;
        for line in &mut self.lines {
            line.text.clear();
        }
    }

    /// Keeps the `symbol` of an event, and its line.
    #[inline]
    pub fn push(&mut self, symbol: Symbol, event: Arrival<'_>) {
        if self.string.len() == MAX_EVENTS {
            self.string.clear();
            self.unknown_names.clear();
            self.forgotten += MAX_EVENTS;
        }
        self.string.push(symbol);
        if let Some(text) = event.line {
            self.keep_line(event.place.line, text);
        }
    }

    #[inline]
    fn keep_line(&mut self, number: u64, text: &str) {
        let mut line = if self.lines.len() > LINES_BEFORE {
            self.lines.pop_front().unwrap_or_default()
        } else {
            Line::default()
        };
        line.number = number;
        text.clone_into(&mut line.text);
        self.lines.push_back(line);
    }
}

#[derive(Default)]
pub(super) struct Cases {
    pub slots: Vec<Case>,
    by_id: HashTable<usize>,
    free: Vec<usize>,
    /// Times in microseconds, each with a slot. An entry is stale unless it is the case's `queued`.
    queue: BinaryHeap<Reverse<(i64, usize)>>,
    open_count: usize,
}

fn microseconds(seconds: f64) -> i64 {
    (seconds * 1e6) as i64
}

impl Cases {
    pub fn open_count(&self) -> usize {
        self.open_count
    }

    /// How many are kept that are not open.
    pub fn other_count(&self) -> usize {
        self.by_id.len() - self.open_count
    }

    #[inline]
    pub fn find(&self, id: &str) -> Option<usize> {
        self.by_id.find(FxBuildHasher.hash_one(id), |&slot| self.slots[slot].id == id).copied()
    }

    /// Gives a slot to a new case, which has yet to be [restarted](Case::restart).
    pub fn insert(&mut self, id: &str, start: &Run) -> usize {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Case {
                id: String::new(),
                status: Status::Free,
                line: 0,
                string: Vec::new(),
                unknown_names: Vec::new(),
                forgotten: 0,
                started_late: false,
                is_reported: false,
                has_stalled: false,
                run: start.clone(),
                prefix: Prefix::EMPTY,
                wait: None,
                last_time: 0.0,
                last_event: 0,
                lines: VecDeque::new(),
                due: f64::INFINITY,
                queued: f64::INFINITY,
            });
            self.slots.len() - 1
        });
        id.clone_into(&mut self.slots[slot].id);
        let hash = |&slot: &usize| FxBuildHasher.hash_one(self.slots[slot].id.as_str());
        self.by_id.insert_unique(hash(&slot), slot, hash);
        slot
    }

    pub fn remove(&mut self, slot: usize) {
        self.set_status(slot, Status::Free);
        let hash = FxBuildHasher.hash_one(self.slots[slot].id.as_str());
        if let Ok(entry) = self.by_id.find_entry(hash, |&other| other == slot) {
            entry.remove();
        }
        self.free.push(slot);
    }

    #[inline]
    pub fn set_status(&mut self, slot: usize, status: Status) {
        let case = &mut self.slots[slot];
        self.open_count = self.open_count + usize::from(status == Status::Open)
            - usize::from(case.status == Status::Open);
        case.status = status;
        case.due = f64::INFINITY;
    }

    /// Says when an open case falls silent. Most events put that off, which costs no entry.
    #[inline]
    pub fn set_due(&mut self, slot: usize, due: f64) {
        let case = &mut self.slots[slot];
        case.due = due;
        if due < case.queued {
            case.queued = due;
            self.queue.push(Reverse((microseconds(due), slot)));
        }
        if self.queue.len() > MAX_ENTRIES_PER_SLOT * self.slots.len() {
            self.queue
                .retain(|&Reverse((time, slot))| time == microseconds(self.slots[slot].queued));
        }
    }

    /// An open case that has fallen silent by `now`.
    #[inline]
    pub fn next_due(&mut self, now: f64) -> Option<usize> {
        while let Some(&Reverse((time, slot))) =
            self.queue.peek().filter(|entry| entry.0.0 < microseconds(now))
        {
            self.queue.pop();
            let case = &mut self.slots[slot];
            if time == microseconds(case.queued) {
                case.queued = f64::INFINITY;
                let due = case.due;
                if microseconds(due) < microseconds(now) {
                    return Some(slot);
                }
                self.set_due(slot, due);
            }
        }
        None
    }

    /// The slots of the cases whose status is `wanted`, the longest silent first.
    pub fn by_age(&self, wanted: impl Fn(Status) -> bool) -> Vec<usize> {
        let all = self.slots.iter().enumerate().filter(|(_, case)| wanted(case.status));
        let mut aged: Vec<(u64, usize)> = all.map(|(slot, case)| (case.last_event, slot)).collect();
        aged.sort_unstable();
        aged.into_iter().map(|(_, slot)| slot).collect()
    }
}
