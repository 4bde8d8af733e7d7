//! Predicting: a text's label, its probability, and what may follow it.

use crate::model::{Distribution, Run};
use crate::{Class, Example, Model, Record, Result, Sample, Symbol};

/// Something that may come next in a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// The symbol of this name.
    Symbol(&'a str),
    /// Any symbol that the model has not seen.
    Unknown,
    /// The end of the string.
    End,
}

/// An example whose label a model disagrees with.
#[derive(Clone, Copy, Debug)]
pub struct Mislabelled<'a> {
    /// The example.
    pub example: Example<'a>,
    /// The label that the sample gives it.
    pub label: Class,
    /// The one that the model gives it.
    pub predicted: Class,
}

impl Model {
    /// The label that an acceptor or a classifier gives `text`, spelled as in training.
    ///
    /// ```
    /// use gramina::Sample;
    /// use gramina::learn::{Learner, Search};
    ///
    /// let sample = Sample::read("../../examples/multiples-of-three.txt")?;
    /// let model = Search::default().fit(&sample)?;
    /// assert_eq!(model.predict("1111")?, "+");
    /// # Ok::<(), gramina::Error>(())
    /// ```
    pub fn predict(&self, text: &str) -> Result<&str> {
        let prediction = self.classifier()?.predict(&self.encode(text));
        Ok(self.classes.name(prediction.class))
    }

    /// The base-2 logarithm of the probability that a probabilistic model gives `text`.
    pub fn log2_prob(&self, text: &str) -> Result<f64> {
        Ok(self.distribution()?.log2_prob(&self.encode(text)))
    }

    /// What may follow `text` in a probabilistic model, with the probabilities, the likeliest first.
    pub fn next(&self, text: &str) -> Result<Vec<(Event<'_>, f64)>> {
        self.next_after(&self.encode(text))
    }

    /// As [`Self::next`], for a string of symbols.
    pub fn next_after(&self, string: &[Symbol]) -> Result<Vec<(Event<'_>, f64)>> {
        let distribution = self.distribution()?;
        Ok(self.likeliest(distribution, &distribution.run(string)))
    }

    /// The events that are possible where `run` stands in the model's `distribution`.
    pub(super) fn likeliest(
        &self,
        distribution: &dyn Distribution,
        run: &Run,
    ) -> Vec<(Event<'_>, f64)> {
        let mut probabilities = vec![0.0; distribution.event_count()];
        distribution.next(run, &mut probabilities);
        let all = self.alphabet.names().map(Event::Symbol).chain([Event::Unknown, Event::End]);
        let mut events: Vec<_> = all.zip(probabilities).filter(|&(_, p)| p > 0.0).collect();
        events.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        events
    }

    /// The examples that it disagrees with, in the order of their files and lines. `sample` must be
    /// the one that it was learned from.
    pub fn mislabelled<'a>(&self, sample: &'a Sample) -> Result<Vec<Mislabelled<'a>>> {
        let mut wrong: Vec<_> = sample.examples().filter_map(self.disagreement(sample)?).collect();
        wrong.sort_by_key(|wrong| (wrong.example.place.file, wrong.example.place.line));
        Ok(wrong)
    }

    /// The test of whether it disagrees with an example of `sample`, whose alphabet may be another.
    pub(crate) fn disagreement<'a>(
        &self,
        sample: &'a Sample,
    ) -> Result<impl Fn(Example<'a>) -> Option<Mislabelled<'a>>> {
        let classifier = self.classifier()?;
        let symbols = sample.alphabet().numbered_in(&self.alphabet);
        Ok(move |example: Example<'a>| {
            let string: Vec<_> =
                example.string.iter().map(|&symbol| symbols[symbol as usize]).collect();
            let predicted = classifier.predict(&string).class;
            let label = example.label.filter(|&label| label != predicted)?;
            Some(Mislabelled { example, label, predicted })
        })
    }
}

/// The strings of an input that had symbols which the model lacks. Many of them often mean that the
/// input is split in another way than the training data was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownSymbols {
    /// How many such strings there were.
    pub strings: u64,
    /// The first such symbol.
    pub first: String,
    /// Its file and line.
    pub place: String,
}

/// Turns the records of an input into a model's symbols, and notes those that the model lacks.
#[derive(Debug)]
pub struct Encoder<'a> {
    model: &'a Model,
    /// Reused for each record.
    string: Vec<Symbol>,
    unknown: Option<UnknownSymbols>,
}

impl<'a> Encoder<'a> {
    /// An encoder that has seen no record.
    pub fn new(model: &'a Model) -> Self {
        Self { model, string: Vec::new(), unknown: None }
    }

    /// The symbols of `record`.
    #[inline]
    pub fn encode(&mut self, record: Record<'_>) -> &[Symbol] {
        self.model.encode_into(record.text, &mut self.string);
        let unknown = self.model.alphabet.unknown();
        if let Some(at) = self.string.iter().position(|&symbol| symbol == unknown) {
            self.note_unknown(record, at);
        }
        &self.string
    }

    #[cold]
    fn note_unknown(&mut self, record: Record<'_>, at: usize) {
        let unknown = self.unknown.get_or_insert_with(|| UnknownSymbols {
            strings: 0,
            first: self.model.names(record.text).swap_remove(at),
            place: record.place.to_string(),
        });
        unknown.strings += 1;
    }

    /// The records so far that had symbols which the model lacks, if any did.
    pub fn unknown_symbols(&self) -> Option<&UnknownSymbols> {
        self.unknown.as_ref()
    }
}
