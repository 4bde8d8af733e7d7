//! `gramina outliers`: the odd strings of one sample.

use std::io::Write;

use clap::Args;
use gramina::learn::OutlierSearch;
use gramina::present::{json, report, text};
use gramina::write::Output;
use gramina::{Result, Split};

use crate::options::{Effort, Examples, Report, choice, share};
use crate::progress::with_bar;
use crate::show::{notes, status};

/// Find the odd strings of one sample, with no model given
///
/// It flags the strings that stand apart from the rest or, if none does, the strangest 1%. The rows
/// are those of `detect`, in the order of the input. Labels are ignored.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina outliers events.csv -o findings.html
  gramina outliers monday.txt tuesday.txt --json")]
pub struct Outliers {
    /// The share of ordinary strings that may be flagged, such as 0.01 or 1%
    #[arg(long, value_name = "RATE", value_parser = share)]
    false_alarms: Option<f64>,
    /// How strings split [default: words if they have spaces inside, else chars]
    #[arg(long, value_parser = choice::<Split>(), ignore_case = true)]
    symbols: Option<Split>,
    /// Print a JSON object for every string
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    effort: Effort,
}

impl Outliers {
    pub fn run(self) -> Result<()> {
        self.report.check(&self.examples.paths())?;
        let control = self.effort.start()?;
        let mut search = OutlierSearch::new(self.symbols);
        let summary = self.examples.input(None, self.symbols).read(|record| search.add(record))?;
        status(format_args!("Read {summary}"));
        notes(&summary);
        let outliers = with_bar(control, |control| search.finish(self.false_alarms, control))?;
        self.report.write(|| {
            report::of_outliers(&outliers, &self.examples.input(None, None).short_name())
        })?;
        let mut output = Output::stdout();
        let mut flagged = 0;
        for finding in outliers.findings(self.json) {
            flagged += usize::from(finding.score.anomalous);
            let row = if self.json {
                json::finding(&finding).to_string()
            } else {
                text::finding(&finding)
            };
            output.write(|out| writeln!(out, "{row}"))?;
        }
        output.commit()?;
        status(text::outliers(&outliers, flagged));
        Ok(())
    }
}
