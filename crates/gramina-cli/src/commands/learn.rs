//! `gramina learn`: a model from examples.
//!
//! Whatever can be refused is refused before the examples are read, or at least before the work.

use clap::Args;
use gramina::learn::{self, Method, Options};
use gramina::model::Kind;
use gramina::present::{View, text};
use gramina::{Control, Error, Model, Result, Sample};

use crate::options::{Effort, Examples, Settings, Writing, share};
use crate::progress::{stop_on_interrupt, with_bar};
use crate::show::{note, spelled};

/// Learn a model from example strings or an event log
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina learn events.csv -o model.json -o report.html
  gramina learn --accept good.txt --reject bad.txt -o model.json
  gramina learn ids.txt --method regex --noise
  gramina learn labelled.txt --method rpni --trace -o model.svg")]
pub struct Learn {
    /// Keep the sample in the model file, so that `update` can add to it
    #[arg(long)]
    incremental: bool,
    /// Show each merge that is tried, and why it is kept or refused
    #[arg(long)]
    trace: bool,
    /// The share of normal strings that `detect` may flag, such as 0.01 or 1% [default: 0.2%]
    #[arg(long, value_name = "RATE", value_parser = share)]
    false_alarms: Option<f64>,
    /// With exact: list the minimal DFAs, up to this many, and strings that tell them apart
    #[arg(long, value_name = "LIMIT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "10", value_parser = clap::value_parser!(u16).range(1..))]
    all: Option<u16>,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    effort: Effort,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        let mut options = Options {
            incremental: self.incremental,
            false_alarms: self.false_alarms,
            ..self.settings.options()?
        };
        // What some methods learn depends on whether the input has pairs.
        if let Some(method) = options.method.filter(|method| !method.also_takes_pairs()) {
            self.check(&options, method)?;
        }
        if self.all.is_some() && options.method != Some(Method::Exact) {
            return Err(Error::usage("--all is for --method exact"));
        }
        if (self.trace || self.all.is_some()) && !options.knowledge.is_empty() {
            return Err(Error::usage("--trace and --all do not apply with --within or --includes"));
        }
        let mut inputs = self.examples.paths();
        inputs.extend(self.settings.paths());
        self.writing.check(&inputs)?;
        let control = self.effort.start()?;
        let sample = self.examples.sample(&options, self.settings.symbols)?;
        let method = options.method_for(&sample);
        let is_open_for_pairs = options.lets_data_choose(&sample) && method == Method::Mealy;
        // Which kind the pairs will give is not known yet.
        if self.trace || !is_open_for_pairs {
            self.check(&options, method)?;
        }
        if options.lets_data_choose(&sample)
            && !is_open_for_pairs
            && self.writing.check_kind(Kind::Classifier).is_err()
        {
            // An output such as a picture holds only one automaton.
            options.method = Some(method);
        }

        if method.is_anytime() {
            stop_on_interrupt(control.clone());
        }
        let model = with_bar(control.clone(), |control| learn::learn(&sample, &options, control))?;
        for remark in text::learning_notes(&model, &sample) {
            note(remark);
        }
        self.write_and_tell(&model, &sample, &options, &control)
    }

    fn write_and_tell(
        &self,
        model: &Model,
        sample: &Sample,
        options: &Options,
        control: &Control,
    ) -> Result<()> {
        // The model is written first, so that a trace that is too long does not cost it.
        let trace = if self.trace { learn::trace(sample, options, model) } else { Ok(Vec::new()) };
        let learned_from = options.select(sample)?;
        let name = self.examples.input(None, None).short_name();
        let view = View {
            trace: trace.as_deref().unwrap_or_default(),
            name: Some(&name),
            sample: Some(&learned_from),
            max_edges: None,
        };
        self.writing.write(model, view)?;

        let mut parts = vec![text::steps(&trace?), text::overview(model)];
        if model.training.noise.is_some() {
            parts.push(text::mislabelled(model, sample)?);
        }
        let set_aside = model.set_aside(&learned_from)?;
        if !set_aside.is_empty() {
            parts.push(text::set_aside(model, &set_aside));
        }
        if let Some(limit) = self.all {
            parts.extend(alternatives(sample, model, limit.into(), control)?);
        }
        self.writing.tell(parts.join("\n\n").trim_start())
    }

    fn check(&self, options: &Options, method: Method) -> Result<()> {
        options.check(method)?;
        if self.trace {
            method.check_traceable()?;
        }
        self.writing.check_kind(method.kind())
    }
}

/// The list of minimal DFAs. If there is no time for it, the model still stands.
fn alternatives(
    sample: &Sample,
    model: &Model,
    limit: usize,
    control: &Control,
) -> Result<Option<String>> {
    // One more than is shown tells whether the list is complete.
    match learn::minimal_dfas(sample, model, limit + 1, control) {
        Ok(dfas) => text::alternatives(&dfas, limit).map(Some),
        Err(unfinished) => {
            note(spelled(&unfinished));
            Ok(None)
        }
    }
}
