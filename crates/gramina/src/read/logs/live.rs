//! The times of events that are passed on at once, before later dates can settle how to read theirs.

use super::time::Timestamp;
use crate::read::Dates;

#[derive(Default)]
pub(crate) struct LiveTimes {
    first: Option<Timestamp>,
    /// For each of [`Dates::ALL`], whether some date does not exist in that order.
    ruled_out: [bool; 3],
}

impl LiveTimes {
    /// The seconds of the next event. Where the order of a date is not `known`, the day after 03/02 may be
    /// 04/02 or 03/03. So it counts from the first event, in the order that puts it nearest to that.
    #[inline]
    pub fn seconds(&mut self, timestamp: Timestamp, known: Option<Dates>) -> Option<f64> {
        let plain = timestamp.seconds(known)?;
        let first = *self.first.get_or_insert(timestamp);
        if known.is_some() || (first.unambiguous().is_some() && timestamp.unambiguous().is_some()) {
            return Some(plain);
        }
        for order in Dates::ALL {
            self.ruled_out[order as usize] |= timestamp.reading(order).is_none();
        }
        let possible = Dates::ALL.into_iter().filter(|&order| !self.ruled_out[order as usize]);
        let since_first = possible.filter_map(|order| {
            Some(timestamp.seconds(Some(order))? - first.seconds(Some(order))?)
        });
        let nearest = since_first.min_by(|a, b| a.abs().total_cmp(&b.abs()));
        Some(nearest.zip(first.seconds(None)).map_or(plain, |(nearest, start)| start + nearest))
    }
}
