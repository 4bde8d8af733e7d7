//! XES event logs (IEEE 1849), which give a string for each trace.
//!
//! ```text
//! <log>
//!   <trace>
//!     <string key="concept:name" value="order-1"/>
//!     <event>
//!       <string key="concept:name" value="Pay"/>
//!       <date key="time:timestamp" value="2024-03-25T10:00:00"/>
//!     </event>
//!   </trace>
//! </log>
//! ```
//!
//! Logs can be large, so the XML is read tag by tag. This file follows the elements, and `traces` turns
//! their attributes into events.

mod traces;

use std::borrow::Cow;
use std::io::BufReader;

use encoding_rs::Encoding;
use quick_xml::events::{BytesStart, Event as Xml};
use quick_xml::{Reader, XmlVersion};

use self::traces::{Scope, Traces};
use super::events::EventLog;
use crate::display::{printable, quoted};
use crate::read::source::{CHUNK, Source, not_text};
use crate::read::{ReadOptions, clean};
use crate::{Error, Place, Result};

/// The most elements that may be open at once. A round number, far more than a log needs.
const MAX_DEPTH: usize = 100;

/// Whether a file that starts with these bytes is meant as XES. Any declared XML counts, so that it
/// is refused by the reader and not read as lines.
pub(crate) fn recognise(start: &[u8]) -> bool {
    let start = start.trim_ascii_start();
    let contains = |text: &str| memchr::memmem::find(start, text.as_bytes()).is_some();
    start.starts_with(b"<?xml")
        || (start.starts_with(b"<") && contains("<log") && (contains("xes") || contains("<trace")))
}

/// The encoding that a file with this `start` declares, if it is XML.
pub(crate) fn declared_encoding(start: &[u8]) -> Option<&'static Encoding> {
    let Ok(Xml::Decl(declaration)) = Reader::from_reader(start).read_event() else { return None };
    // A file that declares UTF-16 and can be read this far is not in UTF-16.
    Some(
        Encoding::for_label_no_replacement(declaration.encoding()?.ok()?.as_bytes())?
            .output_encoding(),
    )
}

/// Adds the events of every trace to `events`.
pub(crate) fn read(source: Source, options: &ReadOptions, events: &mut EventLog) -> Result<()> {
    let file = source.name.clone();
    let mut log = Log { open: Vec::new(), traces: Traces::new(options, events) };
    let mut parser = Reader::from_reader(BufReader::with_capacity(CHUNK, source.into_records()));
    let mut buffer = Vec::new();
    let mut place = Place { file: &file, line: 1 };
    loop {
        parser.get_mut().get_mut().end_record();
        let xml = parser.read_event_into(&mut buffer).map_err(|cause| xml_error(place, cause))?;
        if let Xml::Start(tag) | Xml::Empty(tag) = &xml {
            log.open_element(place, tag)?;
        }
        if let Xml::End(_) | Xml::Empty(_) = xml {
            log.close_element(place)?;
        }
        if let Xml::Eof = xml {
            break;
        }
        place.line += memchr::memchr_iter(b'\n', &buffer).count() as u64;
        buffer.clear();
    }
    if !log.open.is_empty() {
        return Err(place.error("the file ends in the middle of the log; get the whole of it"));
    }
    log.traces.finish(&file)
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Log,
    Trace,
    Event,
    /// The default values of the attributes of events.
    EventDefaults,
    /// An attribute, or anything else. What is nested in it says nothing of a trace or an event.
    Other,
}

/// The state of reading a log.
struct Log<'a> {
    /// The elements that are open, the outermost first.
    open: Vec<Element>,
    traces: Traces<'a>,
}

impl Log<'_> {
    fn open_element(&mut self, place: Place<'_>, tag: &BytesStart<'_>) -> Result<()> {
        let parent = self.open.last().copied();
        let element = match (parent, tag.local_name().into_inner()) {
            (None, "log") => Element::Log,
            (None, other) => {
                let other = quoted(other);
                let message = format!("this XML starts with {other}, and an XES log with \"log\"");
                return Err(place.error(message));
            }
            (Some(Element::Log), "trace") => {
                self.traces.start_trace(place.line);
                Element::Trace
            }
            (Some(Element::Log), "event") => {
                let message = "this event is in no trace; move it into one, or remove it";
                return Err(place.error(message));
            }
            (Some(Element::Log), "global") if xml_attribute(place, tag, "scope")? != "trace" => {
                Element::EventDefaults
            }
            (Some(Element::Log), "classifier") => {
                let name = xml_attribute(place, tag, "name")?;
                self.traces.add_classifier(&name, &xml_attribute(place, tag, "keys")?);
                Element::Other
            }
            (Some(Element::Trace), "event") => {
                self.traces.start_event(place.line);
                Element::Event
            }
            (Some(Element::Trace), _) => self.read_attribute(place, tag, Scope::Trace)?,
            (Some(Element::Event), _) => self.read_attribute(place, tag, Scope::Event)?,
            (Some(Element::EventDefaults), _) => self.read_attribute(place, tag, Scope::Default)?,
            (Some(Element::Log | Element::Other), _) => Element::Other,
        };
        self.open.push(element);
        if self.open.len() > MAX_DEPTH {
            let message = format!("the XML is nested more than {MAX_DEPTH} deep");
            return Err(Error::limit(message).at(place));
        }
        Ok(())
    }

    fn close_element(&mut self, place: Place<'_>) -> Result<()> {
        if self.open.pop() == Some(Element::Trace) {
            self.traces.end_trace(place.file)
        } else {
            Ok(())
        }
    }

    fn read_attribute(
        &mut self,
        place: Place<'_>,
        tag: &BytesStart<'_>,
        scope: Scope,
    ) -> Result<Element> {
        if let Some(slot) = self.traces.slot(&xml_attribute(place, tag, "key")?, scope) {
            self.traces.set(scope, slot, &clean(&xml_attribute(place, tag, "value")?));
        }
        Ok(Element::Other)
    }
}

/// What `tag` has under `name`, unescaped. It is empty if there is no such name.
fn xml_attribute<'a>(
    place: Place<'_>,
    tag: &'a BytesStart<'_>,
    name: &str,
) -> Result<Cow<'a, str>> {
    let value = match tag.try_get_attribute(name) {
        Ok(Some(attribute)) => attribute.normalized_value(XmlVersion::Explicit1_0),
        Ok(None) => Ok("".into()),
        Err(cause) => Err(cause.into()),
    };
    value.map_err(|cause| xml_error(place, cause))
}

fn xml_error(place: Place<'_>, cause: quick_xml::Error) -> Error {
    if let quick_xml::Error::Io(cause) = cause {
        return place.error(cause.to_string());
    }
    if let quick_xml::Error::Encoding(_) = cause {
        return not_text(place);
    }
    place.error(format!("this is not well-formed UTF-8 XML: {}", printable(&cause.to_string())))
}
