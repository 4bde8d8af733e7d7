//! `gramina compare`: how two models differ.

use std::path::{Path, PathBuf};

use clap::Args;
use gramina::apply::{Comparison, Difference};
use gramina::display::{count, printable};
use gramina::exchange::PairWriter;
use gramina::present::{json, report, text};
use gramina::write::Output;
use gramina::{EMPTY_STRING, Error, Model, Result};

use crate::options::Report;
use crate::show::{checked, note, print, status};

/// Test two DFAs or machines for equivalence, or measure the KL divergence of A from B
///
/// Two DFAs that differ come with a shortest string that tells them apart, and two Mealy or Moore
/// machines with one for each distinct difference. The divergence is exact between deterministic
/// models, and otherwise estimated, with its standard error.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina compare learned.json target.att
  gramina compare old.dot new.dot --check -o differences.html
  gramina compare model.dot --suite tests.tsv
  gramina compare truth.json learned.json --json")]
pub struct Compare {
    a: PathBuf,
    #[arg(required_unless_present = "suite")]
    b: Option<PathBuf>,
    /// Write traces that tell the machine A from any other, in place of comparing it with B
    #[arg(long, value_name = "FILE", conflicts_with_all = ["b", "check", "json", "output"])]
    suite: Option<PathBuf>,
    /// With --suite: how many more states the other may have
    #[arg(long, value_name = "N", default_value_t = 1, requires = "suite", conflicts_with = "b")]
    depth: usize,
    /// Exit with status 1 unless they are equivalent
    #[arg(long)]
    check: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    report: Report,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        match (&self.b, &self.suite) {
            (Some(b), _) => self.compare(b),
            (None, suite) => self.write_suite(suite.as_ref().expect("one of the two is required")),
        }
    }

    fn write_suite(&self, path: &Path) -> Result<()> {
        Output::check(path, [self.a.as_path()])?;
        let model = load(&self.a)?;
        let mut writer = PairWriter::new(&model, &path.to_string_lossy())?;
        let suite = model.conformance_suite(self.depth)?;
        let mut output = Output::create(path)?;
        for test in &suite {
            output.write(|out| writer.write(out, test))?;
        }
        output.commit()?;
        let inputs: usize = suite.iter().map(|test| test.inputs.len()).sum();
        let states = model.machine()?.minimise().table().state_count() + self.depth;
        status(format_args!(
            "Wrote {} with {}. Every different machine of at most {} fails one",
            count(suite.len(), "test"),
            count(inputs, "input"),
            count(states, "state")
        ));
        Ok(())
    }

    fn compare(&self, b: &Path) -> Result<()> {
        self.report.check(&[&self.a, b])?;
        let models = [load(&self.a)?, load(b)?];
        let comparison = models[0].compare(&models[1])?;
        if self.check && matches!(comparison, Comparison::Divergence(_)) {
            return Err(Error::usage("--check is for DFAs, and for Mealy and Moore machines"));
        }
        let names = [self.a.to_string_lossy(), b.to_string_lossy()];
        self.report.write(|| {
            report::of_comparison(models.each_ref(), [&names[0], &names[1]], &comparison)
        })?;
        let fails = self.check && comparison != Comparison::Equivalent;
        let printed = if self.json {
            print(json::comparison(&comparison))
        } else {
            print(self.in_words(comparison, b))
        };
        checked(printed, fails, "the models differ")
    }

    fn in_words(&self, comparison: Comparison, b: &Path) -> String {
        let a = self.a.display();
        let b = b.display();
        match comparison {
            Comparison::Equivalent => "Equivalent".into(),
            Comparison::Different(Difference { symbols, text, labels }) => format!(
                "Not equivalent. A shortest counterexample: {}\n{a} says {}, {b} says {}",
                printable(if symbols.is_empty() { EMPTY_STRING } else { &text }),
                printable(&labels[0]),
                printable(&labels[1]),
            ),
            Comparison::Outputs(differences) => {
                text::differences(&differences, [&a.to_string(), &b.to_string()])
            }
            Comparison::Divergence(bits) if bits.value.is_finite() => {
                format!("KL divergence {} bits a string", text::estimate(bits))
            }
            Comparison::Divergence(_) => {
                format!("KL divergence is infinite: {b} cannot make some strings of {a}")
            }
        }
    }
}

fn load(path: &Path) -> Result<Model> {
    let model = Model::load(path)?;
    if let Ok(guesses @ 1..) = model.machine().map(|machine| machine.guess_count()) {
        note(format_args!(
            "{} has {}, which no trace has shown",
            path.display(),
            count(guesses, "guessed transition")
        ));
    }
    Ok(model)
}
