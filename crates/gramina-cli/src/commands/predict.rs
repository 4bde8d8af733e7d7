//! `gramina predict`: each string's label or probability.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use gramina::apply::Encoder;
use gramina::model::Kind;
use gramina::present::{RowBatch, RowOptions, RowWriter};
use gramina::{Error, Model, Result};

use crate::options::Reading;
use crate::rows::Rows;
use crate::show::note_unknown_symbols;

/// Give each string its label, its probability or its outputs
///
/// Prints a row for each string, in order: its id or line number, a tab, and the label or the
/// base-2 logarithm of the probability. A classifier adds the label's posterior probability. A
/// Mealy machine gives a column for each output, and a translator its output and the probability that it is right.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina predict model.json new.txt
  echo abba | gramina predict model.json --json")]
pub struct Predict {
    model: PathBuf,
    /// Files of strings or events
    #[arg(default_value = "-")]
    input: Vec<PathBuf>,
    /// Add the probability of each symbol that may follow the string
    #[arg(long)]
    next: bool,
    /// Add the states that the string passes through; the likeliest, if they are hidden
    #[arg(long)]
    path: bool,
    /// Add the time from the case's last event to its end, and an interval that holds it 8 times in 10
    #[arg(long)]
    remaining: bool,
    /// Give up to so many outputs of a translator, the likeliest first
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    best: Option<u16>,

    /// Print a JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let model = Model::load(&self.model)?;
        let kind = model.automaton.kind();
        self.check(&model)?;
        let rows = RowWriter::new(
            &model,
            RowOptions {
                json: self.json,
                next: self.next,
                path: self.path,
                remaining: self.remaining,
                best: self.best.map(usize::from),
            },
        );
        let mut encoder = Encoder::new(&model);
        let output = Rows::start();
        let is_batched = kind == Kind::Translator && self.input.iter().all(|path| path.is_file());
        let mut batch = RowBatch::new(&rows);
        let summary = self.reading.queries(&self.input, &model, false).read(|record| {
            let string = encoder.encode(record);
            output.write(|out| {
                if is_batched {
                    out.write_all(&batch.add(record)?)
                } else {
                    rows.write(out, record, string)
                }
            })
        });
        // The rows before a faulty line are still given.
        output.write(|out| out.write_all(&batch.take()?))?;
        let summary = summary?;
        self.reading.announce(&summary);
        note_unknown_symbols(&encoder);
        output.finish()
    }

    /// Fails if an option does not apply to `model`.
    fn check(&self, model: &Model) -> Result<()> {
        let kind = model.automaton.kind();
        if self.next && !kind.offers().distribution {
            return Err(Error::usage("--next needs a probabilistic model"));
        }
        if self.path && !kind.offers().path {
            return Err(Error::usage(format!("--path does not apply to a {kind} model")));
        }
        if self.best.is_some() && model.sides().is_none() {
            return Err(Error::usage("--best needs a translator or a transducer"));
        }
        if self.remaining && model.training.timing.is_none() {
            return Err(Error::usage(
                "--remaining needs a probabilistic model of events with times",
            ));
        }
        Ok(())
    }
}
