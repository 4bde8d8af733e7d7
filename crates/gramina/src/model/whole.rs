//! The whole model: an automaton, the names of its symbols and classes, and how it was learned.
//!
//! An automaton knows only numbers. A [`Model`] is what users hold and what a model file stores.

use serde::{Deserialize, Serialize};

use super::{
    Automaton, Classify, Dfa, Diagram, Distribution, Draw, Kind, Legend, Mealy, Moore, OfKind,
    Sides, Training, Transduce,
};
use crate::display::quoted;
use crate::error::require;
use crate::{Alphabet, Classes, Error, Result, Split, Symbol, Text};

/// An automaton with all that is needed to apply it to text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    /// How it was learned.
    pub training: Training,
    /// How plain text splits into symbols.
    pub split: Split,
    /// The names of the automaton's symbols.
    pub alphabet: Alphabet,
    /// The names of the automaton's classes.
    pub classes: Classes,
    /// The automaton itself.
    pub automaton: Automaton,
}

impl Model {
    /// A model that was not learned from a sample. `method` says where it comes from. It splits
    /// text into characters if every symbol is one.
    pub fn new(method: &str, alphabet: Alphabet, automaton: Automaton) -> Result<Self> {
        Self::with_classes(method, alphabet, Classes::default(), automaton)
    }

    /// As [`Self::new`], with names for the automaton's classes.
    pub(crate) fn with_classes(
        method: &str,
        alphabet: Alphabet,
        classes: Classes,
        automaton: Automaton,
    ) -> Result<Self> {
        let all_chars = alphabet.names().all(|name| name.chars().count() == 1);
        let model = Self {
            training: Training { method: method.into(), ..Training::default() },
            split: if all_chars { Split::Chars } else { Split::Words },
            alphabet,
            classes,
            automaton,
        };
        model.validate()?;
        Ok(model)
    }

    /// A model that reads and labels as this one does, with another automaton. What learning
    /// found out about the old automaton does not carry over.
    pub fn with_automaton(&self, automaton: Automaton) -> Self {
        let training = Training {
            method: self.training.method.clone(),
            strings: self.training.strings,
            reading: self.training.reading.clone(),
            ..Training::default()
        };
        Self {
            training,
            split: self.split,
            alphabet: self.alphabet.clone(),
            classes: self.classes.clone(),
            automaton,
        }
    }

    /// The smallest DFA, Mealy machine or Moore machine that does the same, without counts.
    pub fn minimise(&self) -> Result<Self> {
        let automaton = &self.automaton;
        let minimal = (self.dfa().map(|dfa| dfa.minimise().into()))
            .or_else(|| Some(Mealy::within(automaton)?.minimise().into()))
            .or_else(|| Some(Moore::within(automaton)?.minimise().into()));
        let fault =
            || Error::model(format!("a model of kind {} cannot be minimised", automaton.kind()));
        let mut model = self.with_automaton(minimal.ok_or_else(fault)?);
        model.training.strings = 0;
        Ok(model)
    }

    /// The model with its automaton as another kind; see [`Automaton::convert`]. A DFA's classes
    /// become the outputs of a machine.
    pub fn convert(&self, kind: Kind) -> Result<Self> {
        if let (Some(dfa), Kind::Mealy | Kind::Moore) = (self.dfa(), kind) {
            let dfa = dfa.complete()?;
            let names = Alphabet::new(self.classes.names().iter().map(String::as_str));
            let outputs =
                dfa.classes().iter().map(|&class| Some(names.symbol(self.classes.name(class))));
            let moore = Moore::new(dfa.table().clone(), outputs.collect(), names.clone())?;
            let machine = self.with_automaton(Automaton::Moore(moore).convert(kind)?);
            return Ok(Self { classes: Classes::default(), ..machine });
        }
        Ok(self.with_automaton(self.automaton.convert(kind)?))
    }

    /// A classifier's best model of one class.
    pub fn of_class(&self, label: &str) -> Result<Self> {
        let class_models = self.automaton.classifier().and_then(Classify::class_models);
        let (Some(class_models), Some(class)) = (class_models, self.classes.class(label)) else {
            let label = quoted(label);
            return Err(Error::usage(format!(
                "the model is not a classifier with a class {label}"
            )));
        };
        let own = class_models[class as usize];
        let mut model = self.with_automaton(own.automaton.clone());
        model.training.strings = own.prior as u64;
        model.classes = Classes::default();
        Ok(model)
    }

    /// The automaton, if it is a DFA.
    pub fn dfa(&self) -> Option<&Dfa> {
        Dfa::within(&self.automaton)
    }

    /// Whether it gives strings classes by a regular language, as a DFA and an NFA do.
    pub fn is_acceptor(&self) -> bool {
        let offers = self.automaton.kind().offers();
        offers.classify && offers.language
    }

    /// Its way of giving strings classes. Fails unless it is an acceptor or a classifier.
    pub fn classifier(&self) -> Result<&dyn Classify> {
        self.automaton.classifier().ok_or_else(|| self.lacks("labels"))
    }

    /// Its distribution over strings. Fails unless it is probabilistic.
    pub fn distribution(&self) -> Result<&dyn Distribution> {
        self.automaton.distribution().ok_or_else(|| self.lacks("probabilities"))
    }

    /// Its way of answering with outputs. Fails unless it is a machine that has them.
    pub fn transducer(&self) -> Result<&dyn Transduce> {
        self.automaton.transducer().ok_or_else(|| self.lacks("outputs"))
    }

    /// Its transitions and their outputs. Fails unless it is a Mealy or a Moore machine.
    pub fn machine(&self) -> Result<&Mealy> {
        let kind = self.automaton.kind();
        let fault = || {
            Error::model(format!(
                "this needs a Mealy or a Moore machine, and the model is of kind {kind}"
            ))
        };
        self.transducer()?.as_mealy().ok_or_else(fault)
    }

    fn lacks(&self, what: &str) -> Error {
        Error::model(format!("a model of kind {} gives no {what}", self.automaton.kind()))
    }

    /// Its states and edges, by name. Fails if it is made of several automata.
    pub fn diagram(&self) -> Result<Diagram<'_>> {
        Ok(self.drawable()?.diagram(self.legend()))
    }

    /// As [`Self::diagram`], but an HMM is turned into a PNFA, which has a symbol on every edge.
    pub fn diagram_without_emissions(&self) -> Result<Diagram<'_>> {
        self.drawable()?.diagram_without_emissions(self.legend())
    }

    fn drawable(&self) -> Result<&dyn Draw> {
        let kind = self.automaton.kind();
        let fault = || Error::model(format!("a {kind} is not one automaton"));
        self.automaton.drawable().ok_or_else(fault)
    }

    fn legend(&self) -> Legend<'_> {
        let has_counts = self.training.strings > 0;
        let outputs = self.automaton.transducer().map(Transduce::step_outputs);
        Legend { alphabet: &self.alphabet, classes: &self.classes, outputs, has_counts }
    }

    /// The symbols of `text`, split as the training strings were.
    pub fn encode(&self, text: &str) -> Vec<Symbol> {
        let mut string = Vec::new();
        self.encode_into(Text::Plain(text), &mut string);
        string
    }

    /// Replaces `string` with the symbols of `text`.
    #[inline]
    pub fn encode_into(&self, text: Text<'_>, string: &mut Vec<Symbol>) {
        if let Some(sides) = self.sides() {
            string.clear();
            string.extend(
                sides.inputs(text, &self.alphabet).iter().map(|name| self.alphabet.symbol(name)),
            );
        } else {
            self.alphabet.encode(text, self.split_of(text), string);
        }
    }

    /// The names of the symbols that [`Self::encode_into`] gives.
    pub fn names(&self, text: Text<'_>) -> Vec<String> {
        match self.sides() {
            Some(sides) => sides.inputs(text, &self.alphabet),
            None => self
                .alphabet
                .split(text, self.split_of(text))
                .into_iter()
                .map(String::from)
                .collect(),
        }
    }

    /// The symbols of its two sides, if it is a transducer or a translator.
    #[inline]
    pub fn sides(&self) -> Option<&Sides> {
        self.automaton.transducer()?.sides()
    }

    /// How `text` splits. A machine's inputs may have spaces between them even if each is a character.
    #[inline]
    pub(crate) fn split_of(&self, text: Text<'_>) -> Split {
        let may_be_spaced = self.split == Split::Chars && self.automaton.transducer().is_some();
        if may_be_spaced && self.alphabet.is_spaced(text) { Split::Words } else { self.split }
    }

    /// `string` as it is written on a line.
    pub fn spell(&self, string: &[Symbol]) -> String {
        self.alphabet.spell(string, self.split)
    }

    /// Checks that the parts, each valid alone, fit together.
    pub(crate) fn validate(&self) -> Result<()> {
        let structure = self.automaton.structure();
        let symbols = structure.size().symbols;
        require(symbols == self.alphabet.len(), "the automaton and the alphabet differ in size")?;
        require(
            structure.fits_classes(&self.classes),
            "the automaton has a class that the model does not name",
        )?;
        require(
            self.training.cross_validation.iter().all(|own| own.fits(self.classes.names().len())),
            "the cross-validation has no such class, or a share that is out of range",
        )?;
        let calibration = self.training.calibration.as_ref();
        require(
            calibration.is_none_or(|it| it.fits(symbols)),
            "the calibration is not a valid one",
        )?;
        require(
            self.training.timing.as_ref().is_none_or(|it| it.fits(symbols)),
            "the durations are not valid ones",
        )?;
        for example in &self.training.sample {
            let known_class = (example.class as usize) < self.classes.names().len();
            let known_symbols = example.string.iter().all(|&symbol| (symbol as usize) < symbols);
            require(
                known_class && known_symbols && example.count > 0,
                "a stored string has no such symbol or class",
            )?;
        }
        Ok(())
    }
}
