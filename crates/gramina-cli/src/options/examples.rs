//! The options that name the files of a training sample, and reading those.

use std::path::{Path, PathBuf};

use clap::Args;
use gramina::learn::{LearnsFrom, Options};
use gramina::present::text::describe_sample;
use gramina::read::{Input, ReadOptions};
use gramina::{Model, Result, Sample, Split};

use super::Reading;
use crate::show::{notes, status};

/// The files of a training sample.
#[derive(Args)]
pub struct Examples {
    /// Files of strings or events, or - for standard input
    #[arg(value_name = "INPUT", required_unless_present_any = ["accept", "reject"])]
    inputs: Vec<PathBuf>,
    /// A file of positive strings; may repeat
    #[arg(long, value_name = "FILE")]
    accept: Vec<PathBuf>,
    /// A file of negative strings; may repeat
    #[arg(long, value_name = "FILE")]
    reject: Vec<PathBuf>,
    /// Take each INPUT's name, up to its first dot, as the label of its strings
    #[arg(long)]
    label_by_file: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Examples {
    /// Those of a command that names its files in another way.
    pub fn of(inputs: &[PathBuf], reading: &Reading) -> Self {
        Self {
            inputs: inputs.into(),
            accept: Vec::new(),
            reject: Vec::new(),
            label_by_file: false,
            reading: reading.clone(),
        }
    }

    pub fn paths(&self) -> Vec<&Path> {
        self.files().into_iter().map(|(path, _)| path).collect()
    }

    /// Reads all the files, and says what was in them.
    pub fn sample(&self, options: &Options, split: Option<Split>) -> Result<Sample> {
        let mut builder = options.sample_builder(split);
        let expects_pairs =
            options.method.is_some_and(|method| method.learns_from() == LearnsFrom::Pairs);
        let reading = ReadOptions { symbols: split, expects_pairs, ..self.reading.options() };
        let summary = self.input_with(&reading).read(|record| builder.add(record))?;
        let sample = builder.with_reading(summary.reading.clone()).finish()?;
        status(format_args!("Read {summary}: {}", describe_sample(&sample)));
        notes(&summary);
        Ok(sample)
    }

    /// All the files, to learn from or to add to a `model`.
    pub fn input(&self, model: Option<&Model>, symbols: Option<Split>) -> Input<'static> {
        let mut options = ReadOptions { symbols, ..self.reading.options() };
        if let Some(model) = model {
            options = options.for_model(model);
        }
        self.input_with(&options)
    }

    fn input_with(&self, options: &ReadOptions) -> Input<'static> {
        let mut input = Input::new(options);
        for (path, label) in self.files() {
            input = input.file(path);
            if let Some(label) = label {
                input = input.labelled(label);
            }
        }
        input
    }

    /// Each file, with the label that the command line gives to all its strings.
    fn files(&self) -> Vec<(&Path, Option<&str>)> {
        let inputs = self.inputs.iter().map(|path| {
            let name = path.file_prefix().and_then(|name| name.to_str());
            (path.as_path(), name.filter(|_| self.label_by_file))
        });
        let accepted = self.accept.iter().map(|path| (path.as_path(), Some("accept")));
        let rejected = self.reject.iter().map(|path| (path.as_path(), Some("reject")));
        inputs.chain(accepted).chain(rejected).collect()
    }
}
