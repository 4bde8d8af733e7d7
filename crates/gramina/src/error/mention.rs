//! The text of an error, in which options stay apart from the words around them.
//!
//! The command, Python and Rust each write an option in their own way, so the library only says
//! which option it means, and the front end spells it.

use std::fmt;

/// An option that a message can name. It displays as its name in Rust and in Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[expect(missing_docs, reason = "each is documented as the option of the same name")]
pub enum Setting {
    // How to read.
    Format,
    Symbols,
    Labels,
    #[strum(to_string = "labels")]
    Positive,
    Encoding,
    Delimiter,
    Header,
    Separator,
    Missing,
    Dates,
    TimeFormat,
    Lifecycle,
    Cases,
    Rows,
    Repeats,
    CasePattern,
    Window,
    SequenceColumn,
    LabelColumn,
    CountColumn,
    CaseColumn,
    SymbolColumn,
    InputColumn,
    OutputColumn,
    TimeColumn,
    // What to learn.
    Method,
    Order,
    Noise,
    MaxStates,
    Alpha,
    Smoothing,
    K,
    MaxChunk,
    States,
    Topology,
    Trainer,
    Start,
    Iterations,
    Incremental,
    FalseAlarms,
    Normal,
    Within,
    Includes,
    Trace,
    TimeLimit,
    // How to test a hypothesis.
    Epsilon,
    Delta,
    Depth,
    Answers,
    Budget,
    From,
    // What to write.
    To,
    OfClass,
}

impl Setting {
    /// The option with one value, as in `--format lines`.
    pub fn to(self, value: impl ToString) -> Mention {
        self.to_any([value])
    }

    /// The option with several values, any of which would serve.
    pub fn to_any(self, values: impl IntoIterator<Item = impl ToString>) -> Mention {
        let values = values.into_iter().map(|value| value.to_string());
        Mention { setting: self, values: values.collect() }
    }
}

/// An option as a message names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Which option it is.
    pub setting: Setting,
    /// The values that the message suggests. Empty if it only names the option.
    pub values: Vec<String>,
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.values.is_empty() {
            write!(f, "`{}`", self.setting)
        } else {
            write!(f, "`{}: {}`", self.setting, self.values.join(" | "))
        }
    }
}

/// What an [`Error`](super::Error) says. Any text converts to one.
#[derive(Clone, Debug, Default)]
pub struct Message(Vec<Part>);

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Mention(Mention),
}

impl Message {
    pub(super) fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.0.iter().filter_map(|part| match part {
            Part::Text(_) => None,
            Part::Mention(mention) => Some(mention),
        })
    }

    /// The text, with each option as a front end's `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&Mention) -> String) -> String {
        let parts = self.0.iter().map(|part| match part {
            Part::Text(text) => text.clone(),
            Part::Mention(mention) => spell(mention),
        });
        parts.collect()
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Mention> for Message {
    fn from(mention: Mention) -> Self {
        Self(vec![Part::Mention(mention)])
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Mention { setting, values: Vec::new() }.into()
    }
}

impl FromIterator<Message> for Message {
    fn from_iter<I: IntoIterator<Item = Self>>(messages: I) -> Self {
        Self(messages.into_iter().flat_map(|message| message.0).collect())
    }
}
