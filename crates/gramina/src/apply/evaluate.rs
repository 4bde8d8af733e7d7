//! Measuring a model on test strings: its accuracy if it classifies or has outputs, and otherwise its perplexity
//! and how well it detects anomalies.

use std::path::Path;

use super::detection::{Group, guess_normal, is_same_label};
use super::next_event::Guesser;
use super::output_errors::{OutputTally, outputs_of};
use super::translation_errors::TranslationTally;
use super::{
    Completeness, Confusion, Coverage, Detection, Detector, Encoder, OutputErrors, Perplexity,
    UnknownSymbols,
};
use crate::data::columns::NONE;
use crate::data::reservoir::Times;
use crate::display::{printable, quoted};
use crate::error::message;
use crate::model::{Classify, Distribution};
use crate::read::{Input, ReadOptions};
use crate::{ACCEPT, Class, Error, Model, Record, Result, Setting, Symbol};

/// The most classes that a test file may add to the model's. More mean that the wrong column is
/// being read as labels.
const MAX_NEW_CLASSES: usize = 100;

/// The most unlabelled strings that are kept in case a label follows. Any more before the first
/// label count for the perplexity alone, so that a file without labels is still streamed.
const MAX_UNSCORED: usize = 10_000;

/// How a model does on test strings. The measures that do not apply to it are `None`.
#[derive(Clone, Debug, Default)]
pub struct Evaluation {
    /// How many strings were measured.
    pub strings: u64,
    /// For a model that classifies, if some strings have labels.
    pub accuracy: Option<Accuracy>,
    /// For a machine with outputs.
    pub outputs: Option<OutputErrors>,
    /// Where the first pair with a wrong output is.
    pub first_wrong: Option<String>,
    /// For a DFA that accepts and rejects. Strings without labels count as positive here.
    pub completeness: Option<Completeness>,
    /// For a probabilistic model.
    pub perplexity: Option<Perplexity>,
    /// For a probabilistic model over at most 1,000 symbols: how often the likeliest event after a symbol
    /// is the one that comes.
    pub next_accuracy: Option<f64>,
    /// For a probabilistic model, if some strings are labelled normal and some are not.
    pub detection: Option<Detection>,
    /// Whether there were many labels and no telling which is normal, so that all were taken to be.
    pub normal_is_unknown: bool,
    /// The strings that have no label, and so are left out of the accuracy.
    pub unlabelled: u64,
    /// The strings that are not labelled normal, and so are left out of the perplexity.
    pub negative: u64,
    /// The strings that had symbols which the model lacks.
    pub unknown_symbols: Option<UnknownSymbols>,
}

/// A confusion matrix, with the names of its classes.
#[derive(Clone, Debug)]
pub struct Accuracy {
    /// The model's classes, and then any that only the test strings have.
    pub labels: Vec<String>,
    /// By place in `labels`.
    pub confusion: Confusion,
}

impl Accuracy {
    /// The confusion matrix, with a row for each true label.
    pub fn matrix(&self) -> Vec<Vec<u64>> {
        let classes = 0..self.labels.len() as Class;
        let row = |actual| classes.clone().map(|given| self.confusion.get(actual, given)).collect();
        classes.clone().map(row).collect()
    }
}

/// Measures a model on records as they are read, in constant memory.
pub struct Evaluator<'a> {
    model: &'a Model,
    encoder: Encoder<'a>,
    tally: Tally<'a>,
    is_empty: bool,
}

enum Tally<'a> {
    Labels(LabelTally<'a>),
    Outputs(OutputTally<'a>),
    Translations(TranslationTally<'a>),
    Probabilities(Box<ProbabilityTally<'a>>),
}

struct LabelTally<'a> {
    classifier: &'a dyn Classify,
    accuracy: Accuracy,
    coverage: Option<Coverage<'a>>,
    unlabelled: u64,
}

struct ProbabilityTally<'a> {
    distribution: &'a dyn Distribution,
    /// It is made at the first label, as that may take a while.
    detector: Option<Detector<'a>>,
    guesser: Guesser,
    unlabelled: Group,
    /// The unlabelled strings that came before it.
    unscored: Vec<(Vec<Symbol>, Times, u32)>,
    by_label: Vec<(String, Group)>,
    /// The labels that the user or the model calls normal.
    normal: Vec<String>,
    /// Whether the user does, so that they must occur.
    is_normal_given: bool,
    labels_are_signs: bool,
}

impl<'a> Evaluator<'a> {
    /// Fails if the model gives no labels, outputs or probabilities.
    pub fn new(model: &'a Model) -> Result<Self> {
        let tally = match (model.automaton.classifier(), model.automaton.transducer()) {
            (_, Some(transducer)) => match transducer.sides() {
                Some(sides) => Tally::Translations(TranslationTally::new(model, sides)),
                None => Tally::Outputs(OutputTally::new(model, transducer)),
            },
            (Some(classifier), None) => {
                let labels = model.classes.names().to_vec();
                let polar_dfa = model.dfa().filter(|_| model.classes.is_polar());
                Tally::Labels(LabelTally {
                    classifier,
                    accuracy: Accuracy { labels, confusion: Confusion::default() },
                    coverage: polar_dfa.map(Coverage::new),
                    unlabelled: 0,
                })
            }
            (None, None) => Tally::Probabilities(Box::new(ProbabilityTally {
                distribution: model.distribution()?,
                detector: None,
                guesser: Guesser::default(),
                unlabelled: Group::default(),
                unscored: Vec::new(),
                by_label: Vec::new(),
                normal: model.training.normal.clone(),
                is_normal_given: false,
                labels_are_signs: true,
            })),
        };
        Ok(Self { model, encoder: Encoder::new(model), tally, is_empty: true })
    }

    /// Says which labels are normal, if `labels` has any. Only a probabilistic model needs to know.
    pub fn with_normal(mut self, labels: &[String]) -> Result<Self> {
        match &mut self.tally {
            _ if labels.is_empty() => {}
            Tally::Labels(_) | Tally::Outputs(_) | Tally::Translations(_) => {
                return Err(Error::usage(message![
                    Setting::Normal,
                    " is for probabilistic models"
                ]));
            }
            Tally::Probabilities(tally) => {
                tally.normal = labels.to_vec();
                tally.is_normal_given = true;
            }
        }
        Ok(self)
    }

    /// Measures the model on a whole input.
    pub fn measure(mut self, input: Input<'_>) -> Result<Evaluation> {
        let name = input.name();
        input.read(|record| self.add(record))?;
        self.finish(&name)
    }

    /// Measures the model on one more record.
    pub fn add(&mut self, record: Record<'_>) -> Result<()> {
        self.is_empty &= record.count == 0;
        let string = self.encoder.encode(record);
        let record = Record { label: self.model.classes.given(record.label), ..record };
        match &mut self.tally {
            Tally::Labels(tally) => tally.add(self.model, record, string)?,
            Tally::Outputs(tally) => tally.add(record, string)?,
            Tally::Translations(tally) => {
                outputs_of(record).map(|output| tally.add(record, output))?
            }
            Tally::Probabilities(tally) => tally.add(self.model, record, string)?,
        }
        Ok(())
    }

    /// The measures. It fails if no string could be measured, and calls the input `name`.
    pub fn finish(self, name: &str) -> Result<Evaluation> {
        if self.is_empty {
            return Err(Error::data(format!("{name} holds no strings")));
        }
        let evaluation = match self.tally {
            Tally::Labels(tally) => tally.finish(name)?,
            Tally::Outputs(tally) => tally.finish(),
            Tally::Translations(tally) => tally.finish()?,
            Tally::Probabilities(tally) => tally.finish(name)?,
        };
        Ok(Evaluation { unknown_symbols: self.encoder.unknown_symbols().cloned(), ..evaluation })
    }
}

impl LabelTally<'_> {
    fn add(&mut self, model: &Model, record: Record<'_>, string: &[Symbol]) -> Result<()> {
        let actual = match record.label {
            Some(label) => Some(self.class(model, record, label)?),
            None => None,
        };
        if let Some(coverage) = &mut self.coverage
            && actual.is_none_or(|class| class == ACCEPT)
        {
            coverage.add(string);
        }
        match actual {
            Some(actual) => {
                let predicted = self.classifier.predict(string).class;
                self.accuracy.confusion.add(actual, predicted, record.count);
            }
            None => self.unlabelled += u64::from(record.count),
        }
        Ok(())
    }

    /// The class of a label. One that training never saw gets a new class, which is never predicted.
    fn class(&mut self, model: &Model, record: Record<'_>, label: &str) -> Result<Class> {
        if let Some(class) = model.classes.class(label) {
            return Ok(class);
        }
        let labels = &mut self.accuracy.labels;
        if let Some(class) = labels.iter().position(|known| known == label) {
            return Ok(class as Class);
        }
        let new_classes = labels.len() - model.classes.names().len();
        if model.classes.is_polar() || new_classes > MAX_NEW_CLASSES {
            let label = printable(label);
            return Err(record.place.error(format!("the model has no label \"{label}\"")));
        }
        labels.push(label.into());
        Ok(labels.len() as Class - 1)
    }

    fn finish(self, name: &str) -> Result<Evaluation> {
        let labelled = self.accuracy.confusion.strings();
        if labelled == 0 && self.coverage.is_none() {
            return Err(Error::data(format!(
                "{name} has no labels to measure against; `predict` gives the model's own"
            )));
        }
        Ok(Evaluation {
            strings: if labelled > 0 { labelled } else { self.unlabelled },
            accuracy: (labelled > 0).then_some(self.accuracy),
            completeness: self.coverage.as_ref().map(Coverage::completeness),
            unlabelled: self.unlabelled,
            ..Evaluation::default()
        })
    }
}

impl<'a> ProbabilityTally<'a> {
    fn add(&mut self, model: &'a Model, record: Record<'_>, string: &[Symbol]) -> Result<()> {
        let log2_prob = self.distribution.log2_prob(string);
        let hits = self.guesser.hits(self.distribution, string, record.count);
        let Some(label) = record.label.filter(|_| record.count > 0) else {
            self.unlabelled.perplexity.add(string.len(), log2_prob, record.count);
            self.unlabelled.next_events.join(hits);
            if let Some(detector) = &self.detector {
                self.unlabelled.add_score(detector.score_record(record, string), record.count);
            } else if self.unscored.len() < MAX_UNSCORED {
                self.unscored.push((string.to_vec(), Times::of(record), record.count));
            }
            return Ok(());
        };
        self.labels_are_signs &= record.has_sign();
        let index = self.index_of(label).map_err(|error| error.at(record.place))?;
        let detector = match &mut self.detector {
            Some(detector) => detector,
            none => none.insert(Detector::new(model, None)?),
        };
        for (string, times, count) in self.unscored.drain(..) {
            self.unlabelled
                .add_score(detector.score_timed(&string, &times.events, times.log_span), count);
        }
        let (_, group) = &mut self.by_label[index];
        group.perplexity.add(string.len(), log2_prob, record.count);
        group.next_events.join(hits);
        group.add_score(detector.score_record(record, string), record.count);
        Ok(())
    }

    fn index_of(&mut self, label: &str) -> Result<usize> {
        let mut known = self.by_label.iter().map(|(known, _)| known);
        let exact = known.clone().position(|known| known == label);
        if let Some(index) = exact.or_else(|| known.position(|known| is_same_label(known, label))) {
            return Ok(index);
        }
        if self.by_label.len() == MAX_NEW_CLASSES {
            let fault =
                format!("more than {MAX_NEW_CLASSES} different labels; to ignore them, give ");
            return Err(Error::data(message![fault, Setting::LabelColumn.to(NONE)]));
        }
        self.by_label.push((label.into(), Group::default()));
        Ok(self.by_label.len() - 1)
    }

    fn finish(self, name: &str) -> Result<Evaluation> {
        let occurs =
            |label: &String| self.by_label.iter().any(|(known, _)| is_same_label(known, label));
        if self.is_normal_given
            && let Some(absent) =
                self.normal.iter().find(|label| !label.is_empty() && !occurs(label))
        {
            let fault = format!("{name} has no string labelled {}, which ", quoted(absent));
            return Err(Error::usage(message![fault, Setting::Normal, " names"]));
        }
        let has_unlabelled = self.unlabelled.perplexity.strings > 0;
        let is_guessed = !self.is_normal_given && !self.normal.iter().any(occurs);
        let labels = if is_guessed {
            guess_normal(&self.by_label, self.labels_are_signs, has_unlabelled)
        } else {
            self.normal
        };
        let mut normal = Group::default();
        let mut anomalous = Group::default();
        for (label, group) in &self.by_label {
            let is_normal = labels.iter().any(|normal| is_same_label(normal, label));
            if is_normal { normal.join(group) } else { anomalous.join(group) }
        }
        let normal_is_unknown = is_guessed && labels.len() > 2 && anomalous.perplexity.strings == 0;
        normal.join(&self.unlabelled);
        let detection = Detection::new(labels, &normal, &anomalous);
        if normal.perplexity.strings == 0 {
            return Err(Error::data(format!(
                "{name} has only negative strings, and perplexity is measured on positive ones"
            )));
        }
        Ok(Evaluation {
            strings: normal.perplexity.strings,
            perplexity: Some(normal.perplexity),
            next_accuracy: normal.next_events.accuracy(),
            detection,
            normal_is_unknown,
            negative: anomalous.perplexity.strings,
            ..Evaluation::default()
        })
    }
}

impl Model {
    /// Measures the model on a file of test strings, read as its training strings were.
    ///
    /// ```
    /// use gramina::Model;
    ///
    /// let multiples_of_three = Model::load("regex:(0|1(01*0)*1)*")?;
    /// let evaluation = multiples_of_three.evaluate("../../examples/multiples-of-three.txt")?;
    /// assert_eq!(evaluation.accuracy.unwrap().confusion.accuracy(), 1.0);
    /// # Ok::<(), gramina::Error>(())
    /// ```
    pub fn evaluate(&self, path: impl AsRef<Path>) -> Result<Evaluation> {
        let input = Input::new(&ReadOptions::default().for_model(self)).file(path);
        Evaluator::new(self)?.measure(input)
    }
}
