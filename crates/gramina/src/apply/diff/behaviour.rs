//! What one side of a diff has done: its cases, and how long their steps took.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::apply::draw_unsmoothed;
use crate::data::durations::tick_of;
use crate::model::{TimedStep, Timing};
use crate::read::{Input, NewLines, ReadOptions, Summary};
use crate::{
    Alphabet, Durations, Error, Model, Reading, Record, Result, Sample, SampleBuilder, Split,
    Symbol,
};

/// A model stands for strings that are drawn from it, with about so many events. A round number.
const DRAWN_EVENTS: usize = 2_000_000;

/// A string, and how many cases it stands for.
pub(super) struct Case {
    pub id: Option<String>,
    pub string: Vec<Symbol>,
    pub weight: f64,
}

/// The waits from one symbol to another.
#[derive(Default)]
pub(super) struct Step {
    pub durations: Durations,
    /// The sum over the cases of the square of how often each takes it.
    pub squares: f64,
    /// Its least and its greatest duration, each with the index of its case.
    pub extremes: Option<[(f64, usize); 2]>,
}

/// The cases of a log, or of a probabilistic model, ready to be [compared](Self::diff).
pub struct Behaviour {
    pub(super) alphabet: Alphabet,
    split: Split,
    reading: Reading,
    /// Those without weight serve only as examples.
    pub(super) cases: Vec<Case>,
    pub(super) steps: FxHashMap<(Symbol, Symbol), Step>,
    pub(super) tick: f64,
    pub(super) new_lines: Vec<NewLines>,
    source: Source,
}

/// Where the cases of a [`Behaviour`] come from.
pub(crate) enum Source {
    Log(Sample),
    Model(Box<Model>),
}

impl Behaviour {
    /// That of a log, whose labels are ignored. If it is to be compared with another, read it [`like`](Self::like) that.
    pub fn of_log(input: Input<'_>, other: Option<&Self>) -> Result<(Self, Summary)> {
        let mut builder = SampleBuilder::new(other.map(|other| other.split));
        let mut ids = Vec::new();
        let summary = input.read(|record| {
            ids.extend((record.count > 0).then(|| {
                record.id.map_or_else(|| format!("line {}", record.place.line), String::from)
            }));
            builder.add(Record { label: None, ..record })
        })?;
        let (sample, rows) = builder.with_reading(summary.reading.clone()).finish_with_rows()?;
        Ok((
            Self { new_lines: summary.new_lines.clone(), ..Self::of_sample(&sample, &rows, &ids) },
            summary,
        ))
    }

    /// `rows` has the strings of `sample` in the order of the input, and `ids` their names.
    fn of_sample(sample: &Sample, rows: &Sample, ids: &[String]) -> Self {
        let mut first_ids = FxHashMap::default();
        for (example, id) in rows.examples().zip(ids) {
            first_ids.entry(example.string).or_insert(id);
        }
        let whole = sample.without_cut_off();
        let counted = whole.without_copies();
        let case = |string: &[Symbol], id: &String, weight| Case {
            id: Some(id.clone()),
            string: string.into(),
            weight,
        };
        let mut cases: Vec<Case> = counted
            .examples()
            .map(|example| case(example.string, first_ids[example.string], example.count.into()))
            .collect();
        let timed_cases = sample.timed_cases(counted.strings() < whole.strings());
        let mut steps = FxHashMap::<_, Step>::default();
        for timed in &timed_cases {
            let mut times_taken = FxHashMap::<_, f64>::default();
            for (pair, seconds) in timed.string.windows(2).zip(timed.times.durations()) {
                let step = steps.entry((pair[0], pair[1])).or_default();
                let earlier = times_taken.entry((pair[0], pair[1])).or_default();
                step.squares += 2.0 * *earlier + 1.0;
                *earlier += 1.0;
                step.durations.add(seconds);
                let own = (seconds, cases.len());
                let [least, most] = step.extremes.unwrap_or([own; 2]);
                step.extremes = Some([
                    if seconds < least.0 { own } else { least },
                    if seconds > most.0 { own } else { most },
                ]);
            }
            cases.push(case(timed.string, &ids[timed.index], 0.0));
        }
        let tick = tick_of(timed_cases.iter().flat_map(|timed| timed.times.durations()));
        Self {
            alphabet: sample.alphabet().clone(),
            split: sample.split(),
            reading: sample.reading().clone(),
            cases,
            steps,
            tick,
            source: Source::Log(sample.clone()),
            new_lines: Vec::new(),
        }
    }

    /// That of a probabilistic model. It counts as much as its training strings did. A template that fits a
    /// wider one of the `other` model becomes that.
    pub fn of_model(model: &Model, other: Option<&Model>) -> Result<Self> {
        if model.distribution().is_err() {
            let kind = model.automaton.kind();
            return Err(Error::model(format!(
                "a diff is of logs or probabilistic models, and this is a {kind}; compare it instead"
            )));
        }
        let wider = |name| {
            other
                .and_then(|other| other.training.reading.templates.as_ref()?.find(name))
                .unwrap_or(name)
        };
        let alphabet = Alphabet::new(model.alphabet.names().map(wider));
        let renumber = |symbol: Symbol| alphabet.symbol(wider(model.alphabet.name(symbol)));
        let symbols: Vec<Symbol> = (0..=model.alphabet.unknown()).map(renumber).collect();
        let mut drawn = BTreeMap::<Vec<Symbol>, f64>::new();
        for (string, count) in draw_unsmoothed(model, DRAWN_EVENTS)? {
            *drawn
                .entry(string.iter().map(|&symbol| symbols[symbol as usize]).collect())
                .or_default() += count;
        }
        let training = &model.training;
        let drawn_count: f64 = drawn.values().sum();
        let learned_count =
            training.strings.saturating_sub(training.copies.saturating_add(training.cut_off))
                as f64;
        // The chance in the training strings and that in the draws add up.
        let weight =
            if learned_count > 0.0 { learned_count / (learned_count + drawn_count) } else { 1.0 };
        let cases = drawn
            .into_iter()
            .map(|(string, count)| Case { id: None, string, weight: weight * count })
            .collect();
        let steps =
            training.timing.as_ref().map(|timing| steps_of(timing, &symbols)).unwrap_or_default();
        let tick = training.timing.as_ref().map_or(0.0, |timing| timing.tick());
        Ok(Self {
            alphabet,
            split: model.split,
            reading: training.reading.clone(),
            cases,
            steps,
            tick,
            source: Source::Model(model.clone().into()),
            new_lines: Vec::new(),
        })
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// Whether its cases were drawn from a model.
    pub(super) fn is_drawn(&self) -> bool {
        matches!(self.source, Source::Model(_))
    }

    /// The same `options`, which read as its own log was read wherever they are silent.
    pub fn like(&self, options: ReadOptions) -> ReadOptions {
        options.for_reading(
            self.reading.clone(),
            (self.split == Split::Words).then(|| self.alphabet.clone()),
        )
    }
}

/// The steps of a model, whose symbols have these new numbers.
fn steps_of(timing: &Timing, symbols: &[Symbol]) -> FxHashMap<(Symbol, Symbol), Step> {
    let pair = |step: &TimedStep| {
        [Some((symbols[step.wait.after as usize], symbols[step.symbol as usize]))]
    };
    let step = |durations: Durations| {
        // A step that is taken more often than there are cases is taken several times in each.
        let count = durations.count();
        Step {
            squares: count * (count / timing.cases() as f64).max(1.0),
            durations,
            extremes: None,
        }
    };
    timing
        .pooled(|step| &step.durations, pair)
        .into_iter()
        .map(|(pair, all)| (pair, step(all)))
        .collect()
}
