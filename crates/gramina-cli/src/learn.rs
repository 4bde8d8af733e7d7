//! `gramina learn`.

use std::path::{Path, PathBuf};

use clap::Args;
use gramina::learn::{
    self, Method, Noise, Options, Order, SmoothingKind, Start, Topology, Trainer,
};
use gramina::{Classes, Error, Record, Result, Sample, SampleBuilder, Split, printable};

use crate::args::{Effort, Reading, Writing, choice};
use crate::findings;
use crate::progress::{stop_on_interrupt, with_bar};
use crate::show::{self, count, note};

/// The most transitions that the summary lists.
const SMALL: usize = 40;

/// Learn a model from example strings
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina learn --accept good.txt --reject bad.txt -o model.json
  gramina learn labelled.txt --method rpni -o model.dot
  gramina learn traces.txt.gz --method alergia --alpha 0.05 -o model.json")]
pub struct Learn {
    /// Files of strings, or - for standard input
    #[arg(value_name = "INPUT", required_unless_present_any = ["accept", "reject"])]
    inputs: Vec<PathBuf>,
    /// A file of positive strings; may repeat
    #[arg(long, value_name = "FILE")]
    accept: Vec<PathBuf>,
    /// A file of negative strings; may repeat
    #[arg(long, value_name = "FILE")]
    reject: Vec<PathBuf>,
    /// How to learn [default: search if there are negative strings, else pdfa]
    #[arg(short, long, value_parser = choice::<Method>(), ignore_case = true)]
    method: Option<Method>,
    /// The order in which rpni takes the prefixes [default: shortlex]
    #[arg(long, value_parser = choice::<Order>(), ignore_case = true)]
    order: Option<Order>,
    /// Tolerate wrong labels, at this rate or an estimated one, and list them
    #[arg(long, value_name = "RATE", num_args = 0..=1, require_equals = true)]
    noise: Option<Option<f64>>,
    /// The most states that the DFA may have
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// With exact: list the minimal DFAs, up to this many, and strings that tell them apart
    #[arg(long, value_name = "LIMIT", num_args = 0..=1, require_equals = true, default_missing_value = "10", value_parser = clap::value_parser!(u16).range(1..))]
    all: Option<u16>,
    /// The precision of alergia, rlips or mdi [default: chosen on held-out strings]
    #[arg(long, allow_negative_numbers = true)]
    alpha: Option<f64>,
    /// How a probabilistic model treats what it has not seen [default: chosen on held-out strings]
    #[arg(long, value_parser = choice::<SmoothingKind>(), ignore_case = true)]
    smoothing: Option<SmoothingKind>,
    /// The length of the n-grams of ktss or markov [default: chosen on held-out strings]
    #[arg(short)]
    k: Option<usize>,
    /// The number of states of an hmm or pnfa [default: chosen on held-out strings]
    #[arg(long, value_name = "N")]
    states: Option<usize>,
    /// Which moves an hmm or pnfa may make [default: ergodic]
    #[arg(long, value_parser = choice::<Topology>(), ignore_case = true)]
    topology: Option<Topology>,
    /// How an hmm or pnfa is trained [default: gibbs]
    #[arg(long, value_parser = choice::<Trainer>(), ignore_case = true)]
    trainer: Option<Trainer>,
    /// Where that training starts [default: random]
    #[arg(long, value_parser = choice::<Start>(), ignore_case = true)]
    start: Option<Start>,
    /// Do exactly this many iterations of the trainer
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,
    #[command(flatten)]
    reading: Reading,
    /// How strings split [default: words if any has a space inside, else chars]
    #[arg(long, value_parser = choice::<Split>(), ignore_case = true)]
    symbols: Option<Split>,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    effort: Effort,
}

impl Learn {
    pub fn run(self) -> Result<()> {
        let options = Options {
            method: self.method,
            order: self.order,
            noise: self.noise.map(|rate| rate.map_or(Noise::Estimate, Noise::Rate)),
            max_states: self.max_states,
            alpha: self.alpha,
            smoothing: self.smoothing,
            k: self.k,
            states: self.states,
            topology: self.topology,
            trainer: self.trainer,
            start: self.start,
            iterations: self.iterations,
        };
        self.method.map_or(Ok(()), |method| options.check(method))?;
        if self.all.is_some() && self.method != Some(Method::Exact) {
            return Err(Error::Usage("--all is for --method exact".into()));
        }
        if self.method == Some(Method::Mixture) && self.writing.draws() {
            return Err(Error::Usage(
                "a mixture is not one automaton; write it as .json only".into(),
            ));
        }
        self.writing.check(&self.files().map(|(path, _)| path).collect::<Vec<_>>())?;
        let control = self.effort.start()?;
        let sample = self.read()?;
        let method = self.method.unwrap_or_else(|| Method::default_for(&sample));
        if method.is_anytime() {
            stop_on_interrupt(control.clone());
        }
        let model = with_bar(control.clone(), |control| learn::learn(&sample, &options, control))?;
        if let unused @ 1.. = sample.strings() - model.training.strings {
            let kind = if method.uses_labels() { "unlabelled string" } else { "negative string" };
            note(format_args!(
                "note: {} leaves out the {}",
                model.training.method,
                count(unused, kind)
            ));
        }
        self.writing.write(&model)?;

        let mut summary = show::summary(&model);
        if model.automaton.transitions().max(model.alphabet.len()) <= SMALL {
            summary = format!("{summary}\n\n{}", show::transition_table(&model));
        }
        if self.noise.is_some() {
            summary = format!("{summary}\n\n{}", findings::mislabelled(&model, &sample));
        }
        if let Some(limit) = self.all.map(usize::from) {
            match learn::minimal_dfas(&sample, &model, limit + 1, &control) {
                Ok(all) => {
                    summary = format!("{summary}\n\n{}", findings::alternatives(&all, limit)?)
                }
                Err(unfinished) => note(format_args!("note: {unfinished}")),
            }
        }
        if self.writing.uses_standard_output() {
            note(summary);
            Ok(())
        } else {
            show::print(summary)
        }
    }

    /// Each input, with the label that its option gives.
    fn files(&self) -> impl Iterator<Item = (&Path, Option<&'static str>)> {
        let groups =
            [(&self.inputs, None), (&self.accept, Some("accept")), (&self.reject, Some("reject"))];
        groups
            .into_iter()
            .flat_map(|(paths, label)| paths.iter().map(move |path| (path.as_path(), label)))
    }

    fn read(&self) -> Result<Sample> {
        let (mut builder, mut files) = (SampleBuilder::new(self.symbols), Vec::new());
        let polar = Classes::default();
        for (path, given) in self.files() {
            let input = self.reading.training(path)?;
            files.push(format!("{} as {}", input.name(), input.format()));
            input.read(|record| match (given, record.label) {
                (Some(given), Some(own)) if polar.class(given) != polar.class(own) => Err(Error::Data(format!(
                    "{}: this string is labelled {}, but its file is given as --{given}; give the file without that option",
                    record.place,
                    printable(own)
                ))),
                _ => builder.add(Record { label: given.or(record.label), ..record }),
            })?;
        }
        let sample = builder.finish()?;
        note(format_args!("Read {}: {}", files.join(", "), describe(&sample)));
        Ok(sample)
    }
}

fn describe(sample: &Sample) -> String {
    let classes = sample.classes();
    let names = (0..).zip(classes.names()).map(|(class, name)| match classes {
        Classes::Polar(_) => (Some(class), ["negative", "positive"][class as usize].into()),
        Classes::Named(_) => (Some(class), printable(name)),
    });
    let counts = names
        .take(25)
        .chain([(None, "unlabelled".into())])
        .map(|(label, name)| (sample.strings_labelled(label), name));
    let counts: Vec<_> = counts
        .filter(|&(strings, _)| strings > 0)
        .map(|(strings, name)| format!("{strings} {name}"))
        .collect();
    format!(
        "{} ({}{}) over {} ({})",
        count(sample.strings(), "string"),
        counts.join(", "),
        if classes.names().len() > 25 { ", …" } else { "" },
        count(sample.alphabet().len(), "symbol"),
        sample.split()
    )
}
