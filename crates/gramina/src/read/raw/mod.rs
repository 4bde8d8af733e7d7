//! Raw logs: lines as programs write them, in plain text, logfmt or JSON.
//!
//! Each line becomes an event, whose activity is its template and whose case is the id in it.
//!
//! | Module | Does |
//! |---|---|
//! | `lines`, `entry` | Read a line, with `stamp` for its time, `header` for its message, and `shape` for that without its values |
//! | `parser`, `skeleton` | Remember that for the lines that differ only in their numbers |
//! | `census`, `mining` | Count the shapes, and make templates of them |
//! | `ids`, `case` | Guess the id of a case, and find it in a line |
//! | `events`, `outlet`, `spool` | Pass the lines on as events, and keep their text |
//! | `listing`, `excerpts` | List the templates, and deal the lines to several machines |

mod case;
mod census;
mod entry;
mod events;
pub(super) mod excerpts;
mod header;
mod ids;
mod lines;
mod listing;
mod mining;
mod outlet;
mod parser;
mod recognise;
mod shape;
mod skeleton;
mod spool;
mod stamp;
mod words;

pub(crate) use self::case::window_seconds;
pub(super) use self::census::Census;
pub(super) use self::events::{LineCounts, RawLog};
pub(super) use self::listing::Lister;
pub use self::listing::TemplateList;
pub(super) use self::recognise::is_json_log;
pub use self::recognise::is_text_log;
pub(super) use self::spool::Spool;
