//! Options that several commands share.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gramina::format::{Export, Format, Input, Output, ReadOptions};
use gramina::{Control, Error, Model, Result};
use strum::VariantNames;

use crate::show::note;

/// Parses one of an enum's names, and lists them in the help.
pub fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.to_lowercase().parse::<T>())
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// The input's format [default: told from its contents]
    #[arg(long, value_parser = choice::<Format>(), ignore_case = true)]
    format: Option<Format>,
}

impl Reading {
    pub fn training(&self, path: &Path) -> Result<Input> {
        Input::open(path, &ReadOptions { format: self.format, queries: false })
    }

    /// Opens strings to apply a model to, and says so if some fields will not be read as symbols.
    pub fn queries(&self, path: &Path) -> Result<Input> {
        let input = Input::open(path, &ReadOptions { format: self.format, queries: true })?;
        if self.format.is_none() && input.format() != Format::Lines {
            note(format_args!("Reading {} as {}", input.name(), input.format()));
        }
        Ok(input)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Writing {
    /// Write the model here, in the format that the extension names; may repeat
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// The format of every output, whatever its extension
    #[arg(long, value_name = "FORMAT", value_parser = choice::<Export>(), ignore_case = true)]
    pub to: Option<Export>,
}

impl Writing {
    fn export(&self, path: &Path) -> Result<Export> {
        self.to.map_or_else(|| Export::for_path(path), Ok)
    }

    /// Finds what would go wrong with the outputs, before the work and not after it.
    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        self.output.iter().try_for_each(|path| {
            self.export(path).and_then(|_| Output::check(path, inputs.iter().copied()))
        })
    }

    /// Writes every file or replaces none. Standard output comes last, as its reader may leave.
    pub fn write(&self, model: &Model) -> Result<()> {
        for standard in [false, true] {
            let mut drafts = Vec::new();
            for path in self.output.iter().filter(|path| is_standard(path) == standard) {
                let (export, mut draft) = (self.export(path)?, Output::create(path)?);
                draft
                    .write(|out| export.write(model, &mut &mut *out).and_then(|()| out.flush()))?;
                drafts.push(draft);
            }
            drafts.into_iter().try_for_each(Output::commit)?;
        }
        Ok(())
    }

    /// Whether some output needs the model to be one automaton.
    pub fn draws(&self) -> bool {
        self.output.iter().any(|path| self.export(path).is_ok_and(|export| export != Export::Json))
    }

    pub fn uses_standard_output(&self) -> bool {
        self.output.iter().any(|path| is_standard(path))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Effort")]
pub struct Effort {
    /// The seed of all random choices
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many threads to use; the result does not depend on it [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Return the best model found in this time, such as 30s or 5m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time_limit: Option<Duration>,
}

fn duration(text: &str) -> std::result::Result<Duration, humantime::DurationError> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.map_or_else(|| humantime::parse_duration(text), Ok)
}

impl Effort {
    /// Starts the threads and the clock.
    pub fn start(&self) -> Result<Control> {
        let threads = self.threads.map_or(0, |threads| threads.get().min(256));
        // With this thread in the pool, a short parallel step needs no hand-over.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
        // The threads serve until the program ends.
        std::mem::forget(
            pool.build().map_err(|cause| Error::Limit(format!("cannot start threads: {cause}")))?,
        );
        let control = Control::default().with_seed(self.seed);
        Ok(self.time_limit.map_or(control.clone(), |limit| control.with_time_limit(limit)))
    }
}
