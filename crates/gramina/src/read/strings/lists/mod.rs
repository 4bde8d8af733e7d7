//! Strings whose symbols have commas or arrows between them, as in `open, read` or `[5, 22]`.
//!
//! A comma can also be a real symbol, and only the whole input can show which is meant. So while the
//! strings may be lists, they are held back. `guess` then judges them, and `items` splits them.

mod guess;
mod items;

use self::guess::{Candidate, guess};
pub(crate) use self::items::SEPARATORS;
use self::items::split;
use crate::display::quoted;
use crate::read::{ReadOptions, Summary};
use crate::{Alphabet, Place, Record, Result, Text};

/// After this many strings, an input that has shown few separators is taken to have no lists. A round
/// number, which saves holding most inputs.
const TRIAL_STRINGS: usize = 1_000;
/// Few is less than one string in this many.
const FEW: usize = 10;

/// Passes records on, with their lists split.
pub(crate) struct Lists<'a> {
    state: State<'a>,
    queries: bool,
}

enum State<'a> {
    /// The strings are no lists.
    Plain,
    /// They are, with this separator.
    Separated(&'a str),
    /// They are if one of the next so many turns out to be a list of a model's words.
    Watching(&'a Alphabet, usize),
    Holding(Vec<Held>),
}

/// A record that owns its text.
struct Held {
    file: String,
    line: u64,
    id: Option<String>,
    label: Option<String>,
    count: u32,
    text: String,
}

impl Held {
    fn record(&self) -> Record<'_> {
        let record =
            Record::new(Place { file: &self.file, line: self.line }, Text::Plain(&self.text));
        Record { id: self.id.as_deref(), label: self.label.as_deref(), count: self.count, ..record }
    }
}

impl<'a> Lists<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        let state = match (options.separator(), &options.learned) {
            (Some(Some(separator)), _) => State::Separated(separator),
            // A user who gives the format means the strings as they are.
            (Some(None), _) => State::Plain,
            (None, _) if options.format.is_some() => State::Plain,
            (None, Some(learned)) => learned
                .words
                .as_ref()
                .map_or(State::Plain, |words| State::Watching(words, TRIAL_STRINGS)),
            (None, None) => State::Holding(Vec::new()),
        };
        Self { state, queries: options.queries }
    }

    #[inline]
    pub fn add(
        &mut self,
        record: Record<'_>,
        each: &mut impl FnMut(Record<'_>) -> Result<()>,
    ) -> Result<()> {
        match self.state {
            State::Plain => each(record),
            State::Separated(_) | State::Watching(..) | State::Holding(_) => {
                self.add_possible_list(record, each)
            }
        }
    }

    fn add_possible_list(
        &mut self,
        record: Record<'_>,
        each: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<()> {
        match (&mut self.state, record.text) {
            (State::Holding(held), Text::Plain(text)) => {
                let Record { place: Place { file, line }, id, label, count, .. } = record;
                let (id, label) = (id.map(String::from), label.map(String::from));
                held.push(Held { file: file.into(), line, id, label, count, text: text.into() });
                let has_separator = |held: &&Held| Candidate::occurs_in(&held.text);
                if held.len() == TRIAL_STRINGS
                    && FEW * held.iter().filter(has_separator).count() < held.len()
                {
                    self.release(State::Plain, each)?;
                }
                return Ok(());
            }
            // An input that has real lists has no need to write others as text.
            (State::Holding(_), _) => self.release(State::Plain, each)?,
            (&mut State::Watching(words, left), Text::Plain(text)) => {
                self.state = match separator_of_words(text, words) {
                    Some(separator) => State::Separated(separator),
                    None if left > 0 => State::Watching(words, left - 1),
                    None => State::Plain,
                };
            }
            (State::Plain | State::Separated(_) | State::Watching(..), _) => {}
        }
        self.pass_on(record, each)
    }

    /// Decides about the strings that are held, and passes them on.
    pub fn finish(
        mut self,
        summary: &mut Summary,
        each: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<()> {
        let State::Holding(held) = &self.state else { return Ok(()) };
        let Some(separator) = guess(held.iter().map(Held::record))? else {
            return self.release(State::Plain, each);
        };
        summary.remarks.push(format!("with {} between the symbols", quoted(separator)));
        summary.reading.separator = Some(separator.into());
        self.release(State::Separated(separator), each)
    }

    fn release(
        &mut self,
        decided: State<'a>,
        each: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<()> {
        let State::Holding(held) = std::mem::replace(&mut self.state, decided) else {
            return Ok(());
        };
        held.into_iter().try_for_each(|held| self.pass_on(held.record(), each))
    }

    fn pass_on(
        &self,
        record: Record<'_>,
        each: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<()> {
        let (&State::Separated(separator), Text::Plain(text)) = (&self.state, record.text) else {
            return each(record);
        };
        let mut items = split(text, separator);
        // A question may be typed with spaces, which the model can split by its own symbols.
        if self.queries && items == [text] {
            return each(record);
        }
        items.retain(|item| !item.is_empty());
        each(Record { text: Text::List(&items), ..record })
    }
}

/// The separator with which `text` is a list of several of these `words`, none of which has it.
fn separator_of_words(text: &str, words: &Alphabet) -> Option<&'static str> {
    SEPARATORS.into_iter().filter(|&separator| text.contains(separator)).find(|&separator| {
        let items = split(text, separator);
        items.iter().all(|item| words.symbol(item) != words.unknown())
            && !words.names().any(|word| word.contains(separator))
    })
}
