//! `gramina eval`: how well a model does on test strings.

use std::path::PathBuf;

use clap::Args;
use gramina::apply::Evaluator;
use gramina::present::{json, text};
use gramina::{Model, Result};

use crate::options::Reading;
use crate::show::{note, print};

/// Measure a model on test strings: accuracy, or perplexity
///
/// For a DFA it also says whether the positive strings are structurally complete: whether they use
/// every transition, and end in every accepting state. Strings without labels get only that.
///
/// For a probabilistic model and labelled strings, it also measures how well `detect` tells the
/// anomalies from the normal ones: AUC, precision, recall and F1.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina eval model.json test.txt
  gramina eval model.json test.txt --json")]
pub struct Eval {
    model: PathBuf,
    /// Files of strings or events, or - for standard input
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// The label of the normal strings; may repeat [default: the model's, or told from the labels]
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    normal: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let model = Model::load(&self.model)?;
        let input = self.reading.tests(&self.input, &model);
        let name = input.name();
        let mut evaluator = Evaluator::new(&model)?.with_normal(&self.normal)?;
        self.reading.announce(&input.read(|record| evaluator.add(record))?);
        let evaluation = evaluator.finish(&name)?;
        for remark in text::evaluation_notes(&evaluation, &name) {
            note(remark);
        }
        if self.json {
            print(json::evaluation(&model, &evaluation))
        } else {
            print(text::evaluation(&model, &evaluation))
        }
    }
}
