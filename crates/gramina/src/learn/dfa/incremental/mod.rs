//! Adding labelled strings to a learned DFA.
//!
//! This file turns each record into symbols and a class, which may be new to the model. `rpni2` is
//! the algorithm that takes them in.

mod rpni2;

use rustc_hash::FxHashMap;

use self::rpni2::Rpni2;
use super::Rpni;
use crate::data::sample::MAX_CLASSES;
use crate::display::quoted;
use crate::error::message;
use crate::learn::Learner;
use crate::model::{StoredExample, Table, Training};
use crate::{
    Alphabet, Class, Classes, Error, Model, Reading, Record, Result, Setting, Split, Symbol, Text,
};

/// A DFA that takes more examples.
///
/// ```
/// use gramina::learn::{self, Incremental, Options};
/// use gramina::{Control, Place, Record, Sample, Text};
///
/// let options = Options { incremental: true, ..Options::default() };
/// let model = learn::learn(&Sample::labelled(&["a"], &["b"])?, &options, &Control::default())?;
/// let mut learner = Incremental::resume(&model)?;
/// let place = Place { file: "new strings", line: 1 };
/// learner.add(Record { label: Some("reject"), ..Record::new(place, Text::Plain("aa")) })?;
/// let model = learner.model();
/// assert!(!model.dfa().unwrap().accepts(&model.encode("aa")));
/// # Ok::<(), gramina::Error>(())
/// ```
pub struct Incremental {
    alphabet: Alphabet,
    split: Split,
    classes: Classes,
    reading: Reading,
    /// Where each string is among the learner's examples.
    indices: FxHashMap<Vec<Symbol>, usize>,
    learner: Rpni2,
}

impl Incremental {
    /// Goes on from a model that was learned with [`Rpni::incremental`].
    pub fn resume(model: &Model) -> Result<Self> {
        let Some(dfa) = model.dfa().filter(|_| !model.training.sample.is_empty()) else {
            return Err(Error::model(message![
                "this model does not hold its sample, so it cannot be updated; learn it again with ",
                Setting::Incremental,
            ]));
        };
        let guide = (!model.training.stopped_early).then(|| dfa.table());
        Self::new(model, model.training.sample.clone(), guide)
    }

    /// `like` gives the alphabet and the labels. `guide` is what RPNI makes of the examples, if that
    /// is known.
    fn new(like: &Model, examples: Vec<StoredExample>, guide: Option<&Table>) -> Result<Self> {
        let indices = examples.iter().map(|example| example.string.clone()).zip(0..).collect();
        let learner = Rpni2::new(like.alphabet.len(), like.classes.is_polar(), examples, guide)
            .ok_or_else(|| Error::model("the model's sample has a string with two labels"))?;
        Ok(Self {
            alphabet: like.alphabet.clone(),
            split: like.split,
            classes: like.classes.clone(),
            reading: like.training.reading.clone(),
            indices,
            learner,
        })
    }

    /// Adds an example, and returns how many decisions were taken back. One that contradicts an
    /// earlier example is refused, and changes nothing.
    pub fn add(&mut self, record: Record<'_>) -> Result<usize> {
        let Record { place, count, .. } = record;
        let label = self.classes.given(record.label).ok_or_else(|| {
            let fault = "this string has no label; mark it with + or -, or give ";
            place.error(message![fault, Setting::Labels])
        })?;
        let (split, names) = self.symbol_names(record.text).map_err(|error| error.at(place))?;
        let class = self.class_of(label).map_err(|error| error.at(place))?;
        let mut string = self.encode(&names);
        if let Some(&index) = self.indices.get(&string) {
            self.repeat(index, label, class, count).map_err(|error| error.at(place))?;
            return Ok(0);
        }
        if count == 0 {
            return Ok(0);
        }
        self.split = split;
        self.name_class(class, label);
        if string.contains(&self.alphabet.unknown()) {
            self.widen(&names)?;
            string = self.encode(&names);
        }
        self.indices.insert(string.clone(), self.learner.examples.len());
        Ok(self.learner.absorb(StoredExample { string, class, count }))
    }

    /// How `text` splits, and into what.
    fn symbol_names<'a>(&self, text: Text<'a>) -> Result<(Split, Vec<&'a str>)> {
        let space_is_symbol = self.alphabet.symbol(" ") != self.alphabet.unknown();
        let has_words = !space_is_symbol && matches!(text, Text::Plain(text) if text.contains(' '));
        // Until a string has two symbols, nothing says whether they are words or characters.
        let split_is_open = || self.learner.examples.iter().all(|example| example.string.len() < 2);
        let split = if has_words && split_is_open() { Split::Words } else { self.split };
        let names = self.alphabet.split(text, split);
        if split == Split::Chars && (has_words || names.iter().any(|name| name.chars().count() > 1))
        {
            return Err(Error::data(message![
                "this string is made of words, but the model's are made of characters; learn it \
                 again with ",
                Setting::Symbols.to(Split::Words),
            ]));
        }
        Ok((split, names))
    }

    fn encode(&self, names: &[&str]) -> Vec<Symbol> {
        names.iter().map(|name| self.alphabet.symbol(name)).collect()
    }

    /// The class that `label` has, or would get.
    fn class_of(&self, label: &str) -> Result<Class> {
        match (self.classes.class(label), &self.classes) {
            (Some(class), _) => Ok(class),
            (None, Classes::Named(names)) if names.len() < MAX_CLASSES => Ok(names.len() as Class),
            (None, _) => Err(Error::data(format!("the model has no label {}", quoted(label)))),
        }
    }

    /// The first string of a class says how its label is spelled.
    fn name_class(&mut self, class: Class, label: &str) {
        let is_first = || self.learner.examples.iter().all(|example| example.class != class);
        match &mut self.classes {
            Classes::Named(names) if class as usize == names.len() => names.push(label.into()),
            Classes::Polar(names) if is_first() => names[class as usize] = label.into(),
            Classes::Named(_) | Classes::Polar(_) => {}
        }
    }

    /// Counts more copies of the example at `index`, unless they contradict it.
    fn repeat(&mut self, index: usize, label: &str, class: Class, count: u32) -> Result<()> {
        let known = &mut self.learner.examples[index];
        if known.class != class {
            return Err(Error::data(format!(
                "{} is labelled {}, but was {} before",
                quoted(&self.alphabet.spell(&known.string, self.split)),
                quoted(label),
                quoted(self.classes.name(known.class))
            )));
        }
        known.count = known.count.saturating_add(count);
        Ok(())
    }

    /// Makes room for new symbols. The others keep their order, and so every decision stands.
    fn widen(&mut self, names: &[&str]) -> Result<()> {
        let wider = self.model().widened(&Alphabet::new(names.iter().copied()))?;
        let mut examples = std::mem::take(&mut self.learner.examples);
        for symbol in examples.iter_mut().flat_map(|example| &mut example.string) {
            *symbol = wider.alphabet.symbol(self.alphabet.name(*symbol));
        }
        *self = Self::new(&wider, examples, wider.automaton.table())?;
        Ok(())
    }

    /// Makes again the decisions that were taken back. That is nearly all of the work, so it waits
    /// for this call or for [`Self::model`], and serves all the examples added since the last.
    pub fn settle(&mut self) {
        self.learner.settle(None);
    }

    /// The DFA that RPNI learns from all the examples so far.
    pub fn model(&mut self) -> Model {
        self.settle();
        let mut sample = self.learner.examples.clone();
        sample.sort_unstable();
        Model {
            training: Training {
                method: Rpni::NAME.into(),
                strings: sample.iter().map(|example| u64::from(example.count)).sum(),
                sample,
                reading: self.reading.clone(),
                ..Training::default()
            },
            split: self.split,
            alphabet: self.alphabet.clone(),
            classes: self.classes.clone(),
            automaton: self.learner.dfa().into(),
        }
    }
}
