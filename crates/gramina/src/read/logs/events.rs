//! Holds the events of all the files of an input.
//!
//! Cases interleave, and their events need not come in order, so the whole log is held until its
//! end. To keep that small, each name is stored once and an event is a few numbers.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::lifecycle::Kinds;
use super::live::LiveTimes;
use super::time::{Moment, Scale, When, or_keep_file_order};
use super::timeline::Timeline;
use crate::data::columns::NONE;
use crate::data::interner::Interner;
use crate::data::sample::MAX_EVENTS;
use crate::display::quoted;
use crate::error::message;
use crate::read::{Cases, Dates};
use crate::{Error, Place, Result, Setting};

/// Between the parts of a case id that comes from several columns. No id has this character.
pub(crate) const ID_JOINT: &str = "\u{1f}";
/// Between an activity and its output, which are kept as one name. No activity has this character.
pub(super) const OUTPUT_JOINT: char = '\u{1e}';
/// Between the parts of a symbol, and of a case id as it is shown.
pub(crate) const JOINT: &str = "+";

/// One event, as a reader gives it.
pub(crate) struct Event<'a> {
    pub activity: &'a str,
    /// What a machine has answered to it, if the log has outputs.
    pub output: Option<&'a str>,
    /// Its lifecycle value, or the empty text.
    pub phase: &'a str,
    pub when: When,
    /// The text of its timestamp, or the empty text if it came as a value.
    pub time_text: &'a str,
}

/// An event as it is kept. Its time is in the [`Timeline`], at the same index.
pub(super) struct StoredEvent {
    pub piece: u32,
    /// Its activity and its lifecycle value, in [`Kinds`].
    pub kind: u32,
}

/// The events that one file has of one case.
pub(super) struct Piece {
    pub file: usize,
    /// The line of its first event.
    pub line: u64,
    pub id: Option<u32>,
    pub label: Option<u32>,
    /// The kind of timestamp that all its events have.
    pub scale: Scale,
    event_count: usize,
}

pub(super) struct File {
    pub name: String,
    pub first_event: u32,
    /// The label that the user gives to all its cases.
    pub label: Option<String>,
}

/// The events of an input, in the order of its files and rows.
#[derive(Default)]
pub(crate) struct EventLog {
    pub(super) files: Vec<File>,
    pub(super) pieces: Vec<Piece>,
    pub(super) events: Vec<StoredEvent>,
    pub(super) kinds: Kinds,
    pub(super) timeline: Timeline,
    pub(super) labels: Interner,
    ids: Interner,
    /// Whether an id has been in two files with the same label.
    has_shared_ids: bool,
    /// The latest piece of each id.
    latest: Vec<u32>,
    /// Whether the user has named the column of the activity.
    pub is_symbol_named: bool,
    pub has_outputs: bool,
    /// Whether the times only number the events, and so say nothing of durations.
    pub has_step_numbers: bool,
    pub live_times: LiveTimes,
    /// What an id in several files means unless the user says otherwise, if the format shows that.
    pub usual_cases: Option<Cases>,
    /// The symbols of the activities that are not symbols themselves, as the shapes of raw lines are not.
    pub renamed: FxHashMap<String, String>,
}

impl EventLog {
    /// `dates` is the order of a date's parts, if the user gave it.
    pub fn new(dates: Option<Dates>) -> Self {
        Self { timeline: Timeline::new(dates), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// The number of cases, counted once for each file that has them.
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    pub fn first_id(&self) -> Option<&str> {
        self.ids.names().first().and_then(|id| id.split(ID_JOINT).next())
    }

    pub(super) fn has_shared_ids(&self) -> bool {
        self.has_shared_ids
    }

    /// Says where the next events come from.
    pub fn start_file(&mut self, name: &str, label: Option<&str>) {
        self.files.push(File {
            name: name.into(),
            first_event: self.events.len() as u32,
            label: label.map(String::from),
        });
    }

    /// Starts a case, even if the file has had one with this `id`. Returns the number of its piece.
    pub fn start_case(&mut self, line: u64, id: Option<&str>, scale: Scale) -> u32 {
        let piece = self.pieces.len() as u32;
        let id = id.map(|id| self.ids.intern(id));
        let file = self.files.len() - 1;
        if let Some(&earlier) = id.and_then(|id| self.latest.get(id as usize)) {
            let other = self.pieces[earlier as usize].file;
            self.has_shared_ids |=
                other != file && self.files[other].label == self.files[file].label;
        }
        self.latest.resize(self.ids.names().len(), piece);
        if let Some(id) = id {
            self.latest[id as usize] = piece;
        }
        self.pieces.push(Piece { file, line, id, label: None, scale, event_count: 0 });
        piece
    }

    /// The piece that this file has of the case `id`, which is started if it is new.
    pub fn case(&mut self, line: u64, id: &str, scale: Scale) -> u32 {
        let latest = self.ids.get(id).map(|id| self.latest[id as usize]);
        let here = latest.filter(|&piece| self.pieces[piece as usize].file + 1 == self.files.len());
        here.unwrap_or_else(|| self.start_case(line, Some(id), scale))
    }

    /// Gives a case its label. Fails if it has another.
    pub fn label(&mut self, place: Place<'_>, piece: u32, label: &str) -> Result<()> {
        let label = self.labels.intern(label);
        let earlier = self.pieces[piece as usize].label.replace(label);
        if earlier.is_some_and(|earlier| earlier != label) {
            return Err(self.second_label(place, piece, label));
        }
        Ok(())
    }

    pub fn add(&mut self, place: Place<'_>, piece: u32, event: &Event<'_>) -> Result<()> {
        if self.events.len() == MAX_EVENTS {
            let message = format!("the input has more than {MAX_EVENTS} events");
            return Err(Error::limit(message).at(place));
        }
        let scale = event.when.timestamp.scale;
        if self.pieces[piece as usize].scale != scale {
            return Err(self.mixed_scales(place, scale, piece));
        }
        self.pieces[piece as usize].event_count += 1;
        self.has_outputs |= event.output.is_some();
        let kind = match event.output {
            Some(output) => {
                self.kinds.intern(&format!("{}{OUTPUT_JOINT}{output}", event.activity), "")
            }
            None => self.kinds.intern(event.activity, event.phase),
        };
        self.events.push(StoredEvent { piece, kind });
        self.timeline.add(place, event.time_text, event.when)
    }

    /// The events of each piece, in the file's order.
    pub fn events_by_piece(&self) -> Vec<Vec<u32>> {
        let mut lists: Vec<_> =
            self.pieces.iter().map(|piece| Vec::with_capacity(piece.event_count)).collect();
        for (index, event) in self.events.iter().enumerate() {
            lists[event.piece as usize].push(index as u32);
        }
        lists
    }

    pub(super) fn place(&self, piece: u32) -> Place<'_> {
        let piece = &self.pieces[piece as usize];
        Place { file: &self.files[piece.file].name, line: piece.line }
    }

    /// The id of a piece's case, as it is shown.
    pub(super) fn id(&self, piece: u32) -> Option<Cow<'_, str>> {
        let id = self.ids.name(self.pieces[piece as usize].id?);
        Some(if id.contains(ID_JOINT) { id.replace(ID_JOINT, JOINT).into() } else { id.into() })
    }

    /// A piece's case, as messages name it.
    pub(super) fn case_name(&self, piece: u32) -> String {
        format!("case {}", quoted(&self.id(piece).unwrap_or_default()))
    }

    /// The error for an event at `place` whose timestamp has another `scale` than those of `piece`.
    pub(super) fn mixed_scales(&self, place: Place<'_>, scale: Scale, piece: u32) -> Error {
        place.error(or_keep_file_order(format!(
            "{} has {scale} here but {} at {}, so its events cannot be ordered; make them alike",
            self.case_name(piece),
            self.pieces[piece as usize].scale,
            self.place(piece)
        )))
    }

    pub(super) fn second_label(&self, place: Place<'_>, piece: u32, label: u32) -> Error {
        let label = quoted(self.labels.name(label));
        place.error(message![
            format!("{} has a second label, {label}; ", self.case_name(piece)),
            "give each case one, or give ",
            Setting::LabelColumn.to(NONE),
        ])
    }
}

/// An event's moment, and then its rank among the events of that moment.
pub(super) type Time = (Moment, Moment);

/// A log under one reading of its dates. An event is known by its index.
#[derive(Clone, Copy)]
pub(super) struct Timed<'a> {
    pub log: &'a EventLog,
    moments: &'a [Moment],
}

impl<'a> Timed<'a> {
    pub fn new(log: &'a EventLog, order: Dates) -> Self {
        Self { log, moments: log.timeline.moments(order) }
    }

    #[inline]
    pub fn moment(self, event: u32) -> Moment {
        self.moments[event as usize]
    }

    #[inline]
    pub fn time(self, event: u32) -> Time {
        (self.moment(event), self.log.timeline.rank(event))
    }

    #[inline]
    pub fn kind(self, event: u32) -> u32 {
        self.log.events[event as usize].kind
    }

    /// What an event shares with its twins: the events of its case that could be copies of it.
    #[inline]
    pub fn identity(self, event: u32) -> (Time, u32) {
        (self.time(event), self.kind(event))
    }

    /// Sorts `events` by time. Those with equal times keep their order.
    pub fn sort(self, events: &mut [u32]) {
        events.sort_by_key(|&event| self.time(event));
    }
}
