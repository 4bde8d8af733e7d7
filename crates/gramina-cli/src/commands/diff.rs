//! `gramina diff`: what has changed between two logs.

use std::path::PathBuf;

use clap::Args;
use gramina::apply::Behaviour;
use gramina::display::count;
use gramina::present::{json, report, text};
use gramina::read::Input;
use gramina::{Model, Result};

use crate::options::{Reading, Report};
use crate::show::{checked, notes, print, status};

/// List what has changed between two logs, or two probabilistic models
///
/// Prints a row for each change that chance does not explain, the weightiest first: new, gone,
/// likelier, rarer, slower or faster; the event; what leads there; its probability or its duration in
/// A and in B; and a case that shows it.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina diff monday.log tuesday.log -o changes.html
  gramina diff model.json today.csv --json")]
pub struct Diff {
    /// The earlier log or model
    a: PathBuf,

    /// The later one
    b: PathBuf,

    /// Exit with status 1 if anything has changed
    #[arg(long)]
    check: bool,

    /// Print a JSON object a line
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    report: Report,

    #[command(flatten)]
    reading: Reading,
}

impl Diff {
    pub fn run(self) -> Result<()> {
        let paths = [self.a.as_path(), &self.b];
        self.report.check(&paths)?;
        let models = [Model::load_if_model(&self.a)?, Model::load_if_model(&self.b)?];
        let sides = Behaviour::sides(models.each_ref().map(Option::as_ref), |side, other| {
            let options = self.reading.options();
            let options = other.map_or(options.clone(), |other| other.like(options));
            let (behaviour, summary) =
                Behaviour::of_log(Input::new(&options).file(paths[side]), other)?;
            status(format_args!("Read {summary}"));
            notes(&summary);
            Ok(behaviour)
        })?;
        let changes = sides[0].diff(&sides[1]);
        let [a, b] = paths.map(|path| path.to_string_lossy());
        self.report.write(|| report::of_changes(sides.each_ref(), [&a, &b], &changes))?;
        let row = |change| {
            if self.json { json::change(change).to_string() } else { text::change(change) }
        };
        let printed = changes.iter().map(row).try_for_each(print);
        status(format_args!("Found {}", count(changes.len(), "change")));
        checked(printed, self.check && !changes.is_empty(), "the two differ")
    }
}
