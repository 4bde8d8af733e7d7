//! Where the event of a raw line goes: to a monitor at once, or into the log with its text.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::spool::Spool;
use crate::read::logs::events::Event;
use crate::read::part::Destination;
use crate::read::{Arrival, NewLines};
use crate::{Place, Result};

#[derive(Default)]
pub(crate) struct Outlet {
    pub spool: Option<Spool>,
    /// Whether the last entry is in the spool, so that its further lines go there too.
    is_last_kept: bool,
    /// The shapes that fit none of a model's templates and have no id, each with its count and first line.
    left_out: BTreeMap<String, (u64, u64)>,
}

impl Outlet {
    /// Passes on the `event` of a `line`. It `is_new` if it fits none of a model's templates.
    #[inline]
    pub(super) fn pass(
        &mut self,
        place: Place<'_>,
        line: &str,
        id: Option<&str>,
        event: &Event<'_>,
        is_new: bool,
        to: &mut Destination<'_>,
    ) -> Result<()> {
        let timestamp = event.when.timestamp;
        if let Some(live) = &mut to.live {
            let seconds = to.log.live_times.seconds(timestamp, to.options.dates());
            return live(Arrival {
                place,
                case: id,
                symbol: event.activity,
                is_new_line: is_new,
                seconds,
                line: Some(line),
            });
        }
        self.is_last_kept = id.is_some() || (is_new && self.spool.is_some());
        let piece = match id {
            Some(id) => to.log.case(place.line, id, timestamp.scale),
            None if self.is_last_kept => to.log.start_case(place.line, None, timestamp.scale),
            None if is_new && !to.options.queries => {
                self.left_out.entry(event.activity.into()).or_insert((0, place.line)).0 += 1;
                return Ok(());
            }
            None => return Ok(()),
        };
        to.log.add(place, piece, event)?;
        self.spool.as_mut().map_or(Ok(()), |spool| spool.add(place.line, line))
    }

    /// Adds a line to the last entry.
    pub(super) fn extend(&mut self, line: &str) -> Result<()> {
        self.spool.as_mut().filter(|_| self.is_last_kept).map_or(Ok(()), |spool| spool.extend(line))
    }

    /// The new lines that have been left out, by the `templates` of their shapes.
    pub(super) fn new_lines(&self, templates: &FxHashMap<String, String>) -> Vec<NewLines> {
        let mut all = BTreeMap::<&String, NewLines>::new();
        for (shape, &(count, first_line)) in &self.left_out {
            let template = templates.get(shape).unwrap_or(shape);
            all.entry(template)
                .or_insert(NewLines { template: template.clone(), count: 0, first_line })
                .count += count;
        }
        all.into_values().collect()
    }
}
