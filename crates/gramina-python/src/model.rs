//! A model, and applying it. Numbers go back as bytes, which numpy reads without a copy.

use std::path::PathBuf;

use gramina::apply::{Detector, Encoder, Evaluator, Forecaster, Sampler, Trace};
use gramina::learn::Incremental;
use gramina::present::{json, report, text};
use gramina::write::Export;
use gramina::{Class, Record, Result, Symbol, Text};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};
use rayon::prelude::*;

use crate::error::{notes, raise, warn};
use crate::findings::{Events, Expectations, Kept, events, fields};
use crate::options::choice;
use crate::reports::{Report, Source, view};
use crate::strings::Strings;
use crate::work::{Effort, run};

/// Some inputs, and what each of two machines answers to the last.
type Difference = (Vec<String>, [Option<String>; 2]);

/// An output as text and as symbols, and its probability.
type Translated = (String, Vec<String>, f64);

/// The names of some inputs, and of their outputs.
type NamedTrace<'a> = (Vec<&'a str>, Vec<&'a str>);

#[pyclass(frozen, module = "gramina._native")]
pub struct Model(pub gramina::Model);

impl Model {
    fn named(&self, trace: &Trace) -> Result<NamedTrace<'_>> {
        let inputs = trace.inputs.iter().map(|&input| self.0.alphabet.name(input));
        let names = self.0.transducer()?.output_alphabet();
        Ok((inputs.collect(), trace.outputs.iter().map(|&output| names.name(output)).collect()))
    }

    /// Calls `each` on every record and its symbols, and warns of symbols that the model lacks.
    fn encode_each(
        &self,
        py: Python<'_>,
        strings: &Strings,
        mut each: impl FnMut(Record<'_>, &[Symbol]) -> Result<()> + Send,
    ) -> PyResult<()> {
        let mut encoder = Encoder::new(&self.0);
        let summary = run(py, |control| {
            strings.read(control, |record| each(record, encoder.encode(record)))
        })?;
        warn(py, notes(&summary))?;
        warn(py, encoder.unknown_symbols().map(text::unknown_symbols))
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        gramina::Model::from_json(json.as_bytes()).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| gramina::Model::load(&path)).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn load_if_model(py: Python<'_>, path: PathBuf) -> PyResult<Option<Self>> {
        Ok(py.detach(|| gramina::Model::load_if_model(&path)).map_err(raise)?.map(Self))
    }

    #[staticmethod]
    fn regex(pattern: &str) -> PyResult<Self> {
        gramina::exchange::regex(pattern).map(Self).map_err(raise)
    }

    fn summary(&self) -> String {
        text::summary(&self.0)
    }

    /// As JSON.
    fn facts(&self) -> String {
        json::facts(&self.0).to_string()
    }

    /// Returns the text, and the part of the model that the format cannot hold, if any.
    fn render(
        &self,
        py: Python<'_>,
        to: &str,
        max_edges: Option<usize>,
        source: Option<&Source>,
    ) -> PyResult<(String, Option<&'static str>)> {
        let export: Export = choice("a format", to)?;
        let text = run(py, |_| export.render(&self.0, view(source, max_edges)))?;
        Ok((text, export.loses(&self.0)))
    }

    /// Returns the part of the model that the format cannot hold, if any.
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        to: Option<&str>,
        max_edges: Option<usize>,
        source: Option<&Source>,
    ) -> PyResult<Option<&'static str>> {
        let export = match to {
            Some(to) => choice("a format", to)?,
            None => Export::for_path(&path).map_err(raise)?,
        };
        run(py, |_| export.save(&self.0, &path, view(source, max_edges)))?;
        Ok(export.loses(&self.0))
    }

    fn convert(&self, kind: &str) -> PyResult<Self> {
        self.0.convert(choice("a kind of model", kind)?).map(Self).map_err(raise)
    }

    fn minimise(&self) -> PyResult<Self> {
        self.0.minimise().map(Self).map_err(raise)
    }

    fn is_smoothed(&self) -> bool {
        self.0.automaton.structure().is_smoothed()
    }

    fn of_class(&self, label: &str) -> PyResult<Self> {
        self.0.of_class(label).map(Self).map_err(raise)
    }

    /// Each string's class as a 32-bit number, and its probability of each class as doubles.
    fn classify<'py>(
        &self,
        py: Python<'py>,
        strings: &Strings,
        with_posteriors: bool,
    ) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        let classifier = self.0.classifier().map_err(raise)?;
        let all_classes = 0..self.0.classes.names().len() as Class;
        let mut classes = Vec::new();
        let mut posteriors = Vec::new();
        self.encode_each(py, strings, |_, string| {
            let prediction = classifier.predict(string);
            classes.extend(prediction.class.to_ne_bytes());
            if with_posteriors {
                for class in all_classes.clone() {
                    posteriors.extend(prediction.probability(class).to_ne_bytes());
                }
            }
            Ok(())
        })?;
        Ok((PyByteArray::new(py, &classes), PyByteArray::new(py, &posteriors)))
    }

    /// As doubles.
    fn log2_prob<'py>(
        &self,
        py: Python<'py>,
        strings: &Strings,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let distribution = self.0.distribution().map_err(raise)?;
        let mut bytes = Vec::new();
        self.encode_each(py, strings, |_, string| {
            bytes.extend(distribution.log2_prob(string).to_ne_bytes());
            Ok(())
        })?;
        Ok(PyByteArray::new(py, &bytes))
    }

    fn next(&self, py: Python<'_>, strings: &Strings) -> PyResult<Vec<Events>> {
        let mut rows = Vec::new();
        self.encode_each(py, strings, |_, string| {
            rows.push(events(self.0.next_after(string)?));
            Ok(())
        })?;
        Ok(rows)
    }

    /// For each string, the seconds that it has left, and the two ends of their interval.
    fn remaining(&self, py: Python<'_>, strings: &Strings) -> PyResult<Vec<(f64, f64, f64)>> {
        let forecaster = Forecaster::new(&self.0).map_err(raise)?;
        let mut rows = Vec::new();
        self.encode_each(py, strings, |_, string| {
            let left = forecaster.remaining(string);
            rows.push((left.seconds, left.low, left.high));
            Ok(())
        })?;
        Ok(rows)
    }

    /// Whether it was learned from a raw log.
    fn has_templates(&self) -> bool {
        self.0.training.reading.templates.is_some()
    }

    fn outputs(&self, py: Python<'_>, strings: &Strings) -> PyResult<Vec<Option<Vec<String>>>> {
        if self.0.sides().is_some() {
            let best = |all: Vec<Translated>| all.into_iter().next().map(|(_, symbols, _)| symbols);
            return Ok(self.translate(py, strings, 1)?.into_iter().map(best).collect());
        }
        self.0.transducer().map_err(raise)?;
        let mut rows = Vec::new();
        self.encode_each(py, strings, |_, string| {
            rows.push(
                self.0.outputs(string)?.map(|names| names.into_iter().map(String::from).collect()),
            );
            Ok(())
        })?;
        Ok(rows)
    }

    /// For each string, up to `count` outputs.
    fn translate(
        &self,
        py: Python<'_>,
        strings: &Strings,
        count: usize,
    ) -> PyResult<Vec<Vec<Translated>>> {
        let mut inputs = Vec::new();
        self.encode_each(py, strings, |record, _| {
            inputs.push(self.0.names(record.text));
            Ok(())
        })?;
        let translate = |names: &Vec<String>| {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let all = self.0.translations(Text::List(&names), count)?;
            Ok(all.into_iter().map(|it| (it.text, it.symbols, it.probability)).collect())
        };
        run(py, |control| {
            inputs.par_iter().filter(|_| !control.is_stopped()).map(translate).collect()
        })
    }

    /// The measures, as JSON.
    fn evaluate(&self, py: Python<'_>, strings: &Strings, normal: Vec<String>) -> PyResult<String> {
        let name = strings.name();
        let (summary, evaluation) = run(py, |control| {
            let mut evaluator = Evaluator::new(&self.0)?.with_normal(&normal)?;
            let summary = strings.read(control, |record| evaluator.add(record))?;
            Ok((summary, evaluator.finish(&name)?))
        })?;
        warn(py, notes(&summary))?;
        warn(py, text::evaluation_notes(&evaluation, &name))?;
        Ok(json::evaluation(&self.0, &evaluation).to_string())
    }

    /// The fields of a finding for every string, and the means to fill in what they lack.
    fn detect<'py>(
        this: &Bound<'py, Self>,
        strings: &Strings,
        false_alarms: Option<f64>,
        report: Option<PathBuf>,
    ) -> PyResult<(Vec<Bound<'py, PyDict>>, Expectations)> {
        let report = Report::new(report)?;
        let (py, model) = (this.py(), this.get());
        let detector = run(py, |_| Detector::new(&model.0, false_alarms))?;
        let mut kept = Vec::new();
        model.encode_each(py, strings, |record, string| {
            kept.push(Kept::new(&model.0, &detector, record, string));
            Ok(())
        })?;
        let (findings, prefixes) = run(py, |control| {
            let pending = kept.into_par_iter().filter(|_| !control.is_stopped());
            let (findings, prefixes): (Vec<_>, _) =
                pending.map(|string| string.examine(&model.0, &detector)).unzip();
            if control.is_stopped() {
                return Ok((findings, prefixes));
            }
            report.save(|| {
                let flagged = findings.iter().filter(|finding| finding.score.anomalous).count();
                let verdict =
                    text::flagged(&model.0, &detector, flagged as u64, findings.len() as u64);
                report::of_findings(&model.0, &strings.input().short_name(), &verdict, &findings)
            })?;
            Ok((findings, prefixes))
        })?;
        Ok((fields(py, findings)?, Expectations { model: this.clone().unbind(), prefixes }))
    }

    /// The fields of the findings of those of its training `strings` that were set aside.
    fn set_aside<'py>(
        &self,
        py: Python<'py>,
        strings: &Strings,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let detector = run(py, |_| Detector::new(&self.0, None))?.for_training_strings();
        let mut findings = Vec::new();
        self.encode_each(py, strings, |record, string| {
            let score = detector.score_record(record, string);
            if score.set_aside {
                findings.push(detector.finding(record, string, score));
            }
            Ok(())
        })?;
        fields(py, findings)
    }

    fn threshold(&self, py: Python<'_>, false_alarms: Option<f64>) -> PyResult<f64> {
        run(py, |_| Ok(Detector::new(&self.0, false_alarms)?.threshold()))
    }

    fn sample(&self, py: Python<'_>, n: usize, effort: &Effort) -> PyResult<Vec<Vec<&str>>> {
        effort.run(py, |control| {
            let sampler = Sampler::new(&self.0)?;
            let mut rng = control.rng(0);
            let mut string = Vec::new();
            let mut drawn = Vec::new();
            while drawn.len() < n && !control.is_stopped() {
                sampler.draw(&mut rng, &mut string)?;
                drawn.push(string.iter().map(|&symbol| self.0.alphabet.name(symbol)).collect());
            }
            Ok(drawn)
        })
    }

    fn sample_traces(
        &self,
        py: Python<'_>,
        n: usize,
        effort: &Effort,
    ) -> PyResult<Vec<NamedTrace<'_>>> {
        effort.run(py, |control| {
            let mut rng = control.rng(0);
            let turns = (0..n).take_while(|_| !control.is_stopped());
            turns.map(|_| self.named(&self.0.draw_trace(&mut rng)?)).collect()
        })
    }

    fn conformance_suite(&self, py: Python<'_>, depth: usize) -> PyResult<Vec<NamedTrace<'_>>> {
        run(py, |_| self.0.conformance_suite(depth)?.iter().map(|test| self.named(test)).collect())
    }

    fn first_guesses(&self, py: Python<'_>, strings: &Strings) -> PyResult<Vec<Option<usize>>> {
        let machine = self.0.machine().map_err(raise)?;
        let mut places = Vec::new();
        self.encode_each(py, strings, |_, string| {
            places.push(machine.first_guess(string));
            Ok(())
        })?;
        Ok(places)
    }

    fn update(&self, py: Python<'_>, strings: &Strings) -> PyResult<Self> {
        let (summary, model) = run(py, |control| {
            let mut learner = Incremental::resume(&self.0)?;
            let summary = strings.read(control, |record| learner.add(record).map(drop))?;
            Ok((summary, learner.model()))
        })?;
        warn(py, notes(&summary))?;
        Ok(Self(model))
    }

    fn counterexample(&self, py: Python<'_>, other: &Self) -> PyResult<Option<Vec<String>>> {
        py.detach(|| self.0.counterexample(&other.0)).map_err(raise)
    }

    fn differences(&self, py: Python<'_>, other: &Self) -> PyResult<Vec<Difference>> {
        let differences = py.detach(|| self.0.differences(&other.0)).map_err(raise)?;
        Ok(differences.into_iter().map(|each| (each.inputs, each.outputs)).collect())
    }

    fn save_comparison(
        &self,
        py: Python<'_>,
        other: &Self,
        names: [String; 2],
        path: Option<PathBuf>,
    ) -> PyResult<()> {
        let render = || {
            report::of_comparison(
                [&self.0, &other.0],
                [&names[0], &names[1]],
                &self.0.compare(&other.0)?,
            )
        };
        let report = Report::new(path)?;
        run(py, |_| report.save(render))
    }

    fn kl_bits(&self, py: Python<'_>, other: &Self) -> PyResult<f64> {
        run(py, |_| Ok(self.0.expectations(&other.0)?.divergence.value))
    }
}
