//! Event logs: events, put in order and gathered into a string for each case.
//!
//! Tables and XES all give their events to one `EventLog`, in `events`. Nothing is decided until it
//! has them all. Then `assemble` takes these steps:
//!
//! | Module | Decides |
//! |---|---|
//! | `timeline` | Whether the day or the month comes first in a date |
//! | `direction` | Whether a file lists its newest events first |
//! | `repeats` | Which rows are copies of others |
//! | `joining` | Whether an id in several files is one case |
//! | `lifecycle` | Which symbol an activity and its lifecycle value make |

mod assemble;
mod direction;
pub(super) mod events;
mod evidence;
mod joining;
mod lifecycle;
mod live;
mod repeats;
pub(super) mod time;
mod timeline;
pub(super) mod xes;

pub(super) use self::evidence::Evidence;
