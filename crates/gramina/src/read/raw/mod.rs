//! Raw logs: lines as programs write them, in plain text, logfmt or JSON.
//!
//! Each line becomes an event, whose activity is its template and whose case is the id in it.
//!
//! | Module | Does |
//! |---|---|
//! | `lines`, `entry` | Read a line, with `stamp` for its time, `header` for its message, and `shape` for that without its values |
//! | `census`, `mining` | Count the shapes, and make templates of them |
//! | `ids`, `case` | Guess the id of a case, and find it in a line |
//! | `events` | Passes the lines on as events |

mod case;
mod census;
mod entry;
mod events;
mod header;
mod ids;
mod lines;
mod listing;
mod mining;
mod recognise;
mod shape;
mod spool;
mod stamp;
mod words;

pub(super) use self::census::Census;
pub(super) use self::events::RawLog;
pub(super) use self::listing::Lister;
pub use self::listing::TemplateList;
pub(super) use self::recognise::{is_json_log, is_text_log};
pub(super) use self::spool::Spool;
