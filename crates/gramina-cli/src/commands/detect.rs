//! `gramina detect`: which strings do not fit a model.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use clap::Args;
use gramina::apply::{Detector, Encoder, Finding, Monitor};
use gramina::display::count;
use gramina::present::{json, report, text};
use gramina::{Model, Result};

use crate::options::{Reading, Report, duration, share};
use crate::rows::Rows;
use crate::show::{checked, note, note_unknown_symbols, status};

/// How long a pipe may give no case before the user is told of `--follow`. A round number.
const PATIENCE: Duration = Duration::from_secs(3);

/// Flag the strings that do not fit a probabilistic model, and say where
///
/// Prints a row for each flagged string: its id or line number, its score, the event that fits
/// least, what was expected there, the reason for the score, and the changes that would make it
/// normal. Under the row come the lines of a raw log around that event.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina learn normal.csv -o model.json
  gramina detect model.json today.csv -o findings.html
  gramina detect model.json today.csv --false-alarms 1% --json
  tail -F app.log | gramina detect model.json --follow")]
pub struct Detect {
    model: PathBuf,

    /// Files of strings or events
    #[arg(default_value = "-")]
    input: Vec<PathBuf>,

    /// The share of normal strings that may be flagged, such as 0.01 or 1% [default: the model's]
    #[arg(long, value_name = "RATE", value_parser = share)]
    false_alarms: Option<f64>,

    /// Examine events as they arrive, and report a case once it goes wrong or falls silent
    #[arg(long, conflicts_with = "output")]
    follow: bool,

    /// With --follow: how long a case may be silent [default: as long as the model's durations allow]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "follow")]
    case_timeout: Option<Duration>,

    /// Exit with status 1 if anything is flagged
    #[arg(long)]
    check: bool,

    /// Print a JSON object for every string or, with --follow, for every finding
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    report: Report,

    #[command(flatten)]
    reading: Reading,
}

impl Detect {
    pub fn run(self) -> Result<()> {
        let inputs: Vec<&Path> =
            self.input.iter().chain([&self.model]).map(PathBuf::as_path).collect();
        self.report.check(&inputs)?;
        let model = Model::load(&self.model)?;
        let detector = Detector::new(&model, self.false_alarms)?;
        let output = Rows::start();
        let mut is_flagged = false;
        let mut reported = Vec::new();
        let mut printed = Ok(());
        let print = |finding| {
            let row = if self.json {
                json::finding(&finding).to_string()
            } else {
                text::finding(&finding)
            };
            is_flagged |= finding.score.anomalous;
            reported
                .extend((self.report.is_wanted() && finding.score.anomalous).then_some(finding));
            let write = || output.write(|out| writeln!(out, "{row}"));
            if !self.report.is_wanted() {
                return write();
            }
            // The report needs every finding, even if the reader of the rows has left.
            if printed.is_ok() {
                printed = write();
            }
            Ok(())
        };
        let verdict = if self.follow {
            self.follow(&model, detector, print)
        } else {
            self.examine(&model, &detector, print)
        };
        let printed = verdict.and_then(|verdict| {
            let name = self.reading.queries(&self.input, &model, false).short_name();
            self.report.write(|| report::of_findings(&model, &name, &verdict, &reported))?;
            printed.and_then(|()| output.finish()).map(|()| status(verdict))
        });
        checked(printed, self.check && is_flagged, "there are findings")
    }

    /// Examines whole strings, and returns what to say of them all.
    fn examine<'a>(
        &self,
        model: &Model,
        detector: &Detector<'a>,
        mut print: impl FnMut(Finding<'a>) -> Result<()>,
    ) -> Result<String> {
        let is_of_events =
            model.training.timing.is_some() || model.training.reading.templates.is_some();
        let mut hint = (is_of_events && self.input == [Path::new("-")]).then(suggest_following);
        let mut encoder = Encoder::new(model);
        let mut all = 0;
        let mut flagged = 0;
        let mut open = 0;
        let summary = self.reading.queries(&self.input, model, true).read(|record| {
            hint.take();
            let string = encoder.encode(record);
            let score = detector.score_record(record, string);
            all += u64::from(record.count);
            flagged += u64::from(score.anomalous) * u64::from(record.count);
            open += u64::from(score.open);
            if score.anomalous || self.json {
                print(detector.finding(record, string, score))
            } else {
                Ok(())
            }
        })?;
        self.reading.announce(&summary);
        note_unknown_symbols(&encoder);
        if open > 0 {
            note(format_args!(
                "the log ends while {} may still go on, so their ends were not judged",
                count(open, "case")
            ));
        }
        Ok(text::flagged(model, detector, flagged, all))
    }

    fn follow<'a>(
        &self,
        model: &Model,
        detector: Detector<'a>,
        print: impl FnMut(Finding<'a>) -> Result<()> + Send,
    ) -> Result<String> {
        let input = self.reading.queries(&self.input, model, false);
        let (summary, totals) = Monitor::new(detector, self.case_timeout)?.follow(input, print)?;
        self.reading.announce(&summary);
        Ok(text::followed(totals))
    }
}

/// Says after a while why nothing is printed, unless what it returns has been dropped by then.
fn suggest_following() -> Sender<()> {
    let (waiting, answered) = channel();
    thread::spawn(move || {
        if answered.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
            note(
                "cases are examined once their input ends; to examine events as they come, give --follow",
            );
        }
    });
    waiting
}
