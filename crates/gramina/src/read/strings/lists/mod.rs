//! Strings whose symbols have commas or arrows between them, as in `open, read` or `[5, 22]`.
//!
//! A comma can also be a real symbol, and only the whole input can show which is meant. So while the
//! strings may be lists, they are held back. `guess` then judges them, and `items` splits them.

mod guess;
mod items;

use self::guess::{MIN_LIST_SHARE, doubt, guess};
pub(crate) use self::items::SEPARATORS;
use self::items::{may_be_list, split};
use crate::display::quoted;
use crate::read::{Format, Learned, ReadOptions, Summary};
use crate::{Alphabet, Place, Record, Result, Split, Text};

/// After this many strings, an input that has shown few separators is passed on as it is. A round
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
    /// Each is one if it is made of a model's words, with one of these separators.
    OfWords(&'a Alphabet, Vec<&'static str>),
    Holding(Vec<Held>),
    /// The first strings were no lists, and are gone. It counts the later ones that may be lists, and
    /// keeps some.
    Checking {
        kept: Vec<Held>,
        list_count: usize,
        string_count: usize,
    },
}

/// A record that owns its text.
struct Held {
    file: String,
    line: u64,
    id: Option<String>,
    label: Option<String>,
    count: u32,
    text: String,
    output: Option<String>,
}

impl Held {
    fn new(record: Record<'_>, text: &str) -> Self {
        let Record { place: Place { file, line }, id, label, count, .. } = record;
        let (id, label) = (id.map(String::from), label.map(String::from));
        let output = record.output.and_then(Text::plain).map(String::from);
        Self { file: file.into(), line, id, label, count, text: text.into(), output }
    }

    fn record(&self) -> Record<'_> {
        let record =
            Record::new(Place { file: &self.file, line: self.line }, Text::Plain(&self.text));
        Record {
            id: self.id.as_deref(),
            label: self.label.as_deref(),
            output: self.output.as_deref().map(Text::Plain),
            count: self.count,
            ..record
        }
    }
}

impl<'a> Lists<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        let state = match (options.separator(), &options.learned) {
            (Some(Some(separator)), _) => State::Separated(separator),
            (Some(None), _) => State::Plain,
            // A user who gives the format, or asks for characters, means the strings as they are.
            (None, _)
                if options.format.is_some_and(|format| format != Format::Pairs)
                    || options.symbols == Some(Split::Chars) =>
            {
                State::Plain
            }
            (None, Some(Learned { words: None, .. })) => State::Plain,
            (None, Some(Learned { words: Some(words), .. })) => {
                let is_unused =
                    |separator: &&str| !words.names().any(|word| word.contains(separator));
                State::OfWords(words, SEPARATORS.into_iter().filter(is_unused).collect())
            }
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
        let text = match (record.text, &self.state) {
            (Text::Plain(text), _) if !matches!(record.output, Some(Text::List(_))) => text,
            // An input that has real lists has no need to write others as text.
            (_, State::Holding(_)) => {
                return self.release(State::Plain, each).and_then(|()| each(record));
            }
            _ => return each(record),
        };
        match &mut self.state {
            State::Plain => each(record),
            State::Separated(_) => self.pass_on(record, each),
            State::OfWords(words, separators) => {
                match may_be_list(text).then(|| words_in(text, words, separators)).flatten() {
                    Some((items, separator)) => pass_on_list(record, &items, separator, each),
                    None => each(record),
                }
            }
            State::Checking { kept, list_count, string_count } => {
                let may_be = may_be_list(text);
                *list_count += usize::from(may_be);
                *string_count += 1;
                if may_be && kept.len() < TRIAL_STRINGS {
                    kept.push(Held::new(record, text));
                }
                each(record)
            }
            State::Holding(held) => {
                held.push(Held::new(record, text));
                let are_few = || {
                    FEW * held.iter().filter(|held| may_be_list(&held.text)).count() < held.len()
                };
                if held.len() == TRIAL_STRINGS && are_few() {
                    let checking = State::Checking {
                        kept: Vec::new(),
                        list_count: 0,
                        string_count: TRIAL_STRINGS,
                    };
                    self.release(checking, each)?;
                }
                Ok(())
            }
        }
    }

    /// Decides about the strings that are held, and passes them on.
    pub fn finish(
        mut self,
        summary: &mut Summary,
        each: &mut dyn FnMut(Record<'_>) -> Result<()>,
    ) -> Result<()> {
        if let State::Checking { kept, list_count, string_count } = &self.state
            && *list_count as f64 >= MIN_LIST_SHARE * *string_count as f64
            && may_be_separated(kept)
            && let Some(separator) = guess(kept.iter().map(Held::record))?
        {
            return Err(doubt(kept[0].record().place, separator));
        }
        let State::Holding(held) = &self.state else { return Ok(()) };
        let separator =
            if may_be_separated(held) { guess(held.iter().map(Held::record))? } else { None };
        let Some(separator) = separator else {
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
        pass_on_list(record, &items, separator, each)
    }
}

/// Both sides of a pair have the same separator, so one that only the inputs have is part of their text.
fn may_be_separated(held: &[Held]) -> bool {
    let is_on_both_sides = |separator: &str| {
        let with_it = || held.iter().filter(|held| held.text.contains(separator));
        2 * with_it()
            .filter(|held| held.output.as_ref().is_none_or(|output| output.contains(separator)))
            .count()
            > with_it().count()
    };
    held.iter().all(|held| held.output.is_none()) || SEPARATORS.into_iter().any(is_on_both_sides)
}

/// Passes on `record` as these `items`. Its outputs, if it has any, have the same `separator`.
fn pass_on_list(
    record: Record<'_>,
    items: &[&str],
    separator: &str,
    each: &mut dyn FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    let mut outputs = record.output.and_then(Text::plain).map(|text| split(text, separator));
    if let Some(outputs) = &mut outputs {
        outputs.retain(|item| !item.is_empty());
    }
    let output = outputs.as_deref().map(Text::List).or(record.output);
    each(Record { text: Text::List(items), output, ..record })
}

/// The items of `text` and the one of the `separators` that makes at least half of them known `words`.
fn words_in<'t, 's>(
    text: &'t str,
    words: &Alphabet,
    separators: &[&'s str],
) -> Option<(Vec<&'t str>, &'s str)> {
    let mut present =
        separators.iter().filter(|&separator| text.contains(separator) || text.starts_with('['));
    present.find_map(|separator| {
        let mut items = split(text, separator);
        items.retain(|item| !item.is_empty());
        let known_count = items.iter().filter(|item| words.symbol(item) != words.unknown()).count();
        (known_count > 0 && 2 * known_count >= items.len()).then_some((items, *separator))
    })
}
