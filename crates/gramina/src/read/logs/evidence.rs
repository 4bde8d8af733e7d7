//! All that the decisions about a log rest on.
//!
//! It adds up over the parts of a table, so that parts which are read apart are all read alike.

use serde::{Deserialize, Serialize};

use super::direction::Directions;
use super::events::{EventLog, Timed};
use super::repeats::Twins;
use crate::data::reading::Phases;
use crate::read::Dates;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub event_count: u64,
    /// The number of cases, counted once for each file that has them.
    pub piece_count: u64,
    /// The phases of every activity.
    pub phases: Phases,
    pub(super) has_phases: bool,
    pub(super) decimals_are_numbers: bool,
    /// For each of [`Dates::ALL`], what the times show, unless some date rules that order out.
    pub(super) orders: [Option<TimeEvidence>; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct TimeEvidence {
    pub directions: Directions,
    pub twins: Twins,
    /// The first and the last time on a clock that the cases share.
    pub span: Option<(f64, f64)>,
    /// Whether the dates can be read in several ways.
    pub is_ambiguous: bool,
}

impl TimeEvidence {
    fn gather(timed: Timed<'_>, pieces: &[Vec<u32>], is_part: bool) -> Self {
        let mut directions = Directions::new(timed.log.files.len());
        let mut twins = Twins::default();
        for (piece, events) in timed.log.pieces.iter().zip(pieces) {
            directions.add(piece.file, twins.add(timed, events, piece.scale));
        }
        directions.finish(timed, pieces, is_part);
        let scale = |piece: u32| timed.log.pieces[piece as usize].scale;
        let times = (0..)
            .zip(&timed.log.events)
            .filter_map(|(index, event)| timed.moment(index).on_clock(scale(event.piece)));
        let span = times.map(|time| (time, time)).reduce(hull);
        Self { directions, twins, span, is_ambiguous: timed.log.timeline.is_ambiguous() }
    }

    fn merge(&mut self, other: &Self) {
        self.directions.merge(&other.directions);
        self.twins.merge(&other.twins);
        self.span = self.span.into_iter().chain(other.span).reduce(hull);
        self.is_ambiguous |= other.is_ambiguous;
    }

    /// The seconds that the log spans.
    pub fn duration(&self) -> Option<f64> {
        self.span.map(|(first, last)| last - first)
    }
}

fn hull(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
    (a.0.min(b.0), a.1.max(b.1))
}

impl Evidence {
    /// `pieces` has the events of each piece of `log`. `is_part` says that the result will be merged
    /// with the evidence of other parts.
    pub fn gather(log: &EventLog, pieces: &[Vec<u32>], is_part: bool) -> Self {
        let in_order = |order| {
            log.timeline
                .allows(order)
                .then(|| TimeEvidence::gather(Timed::new(log, order), pieces, is_part))
        };
        let orders = if log.timeline.is_ambiguous() {
            Dates::ALL.map(in_order)
        } else {
            let evidence = in_order(Dates::DayFirst);
            Dates::ALL.map(|_| evidence.clone())
        };
        Self {
            event_count: log.events.len() as u64,
            piece_count: log.pieces.len() as u64,
            phases: log.kinds.phases(),
            has_phases: log.kinds.has_phases,
            decimals_are_numbers: log.timeline.decimals_are_numbers,
            orders,
        }
    }

    /// Adds the evidence of another part, which has other cases.
    pub fn merge(&mut self, other: Self) {
        self.event_count += other.event_count;
        self.piece_count += other.piece_count;
        for (activity, phases) in other.phases {
            self.phases.entry(activity).or_default().extend(phases);
        }
        self.has_phases |= other.has_phases;
        self.decimals_are_numbers |= other.decimals_are_numbers;
        for (own, more) in self.orders.iter_mut().zip(other.orders) {
            if let (Some(own), Some(more)) = (own.as_mut(), more) {
                own.merge(&more);
            } else {
                *own = None;
            }
        }
    }
}
