//! `gramina predict`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use gramina::format::{Output, load};
use gramina::{Class, Result, printable};
use serde_json::json;

use crate::apply::each_string;
use crate::args::Reading;

/// Give each string its label or its probability
///
/// Prints a row for each string, in order: its line number, a tab, and the label or the base-2
/// logarithm of the probability.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina predict model.json new.txt
  echo abba | gramina predict model.json --json")]
pub struct Predict {
    model: PathBuf,
    /// A file of strings
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Print a JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let model = load(&self.model)?;
        let input = self.reading.queries(&self.input)?;
        let mut output = Output::create(Path::new("-"))?;
        let mut cursor = model.automaton.distribution().map(|distribution| distribution.cursor());
        let spell = |name: &String| {
            if self.json { json!(name).to_string() } else { printable(name).into_owned() }
        };
        let labels: Vec<String> = model.classes.names().iter().map(spell).collect();
        let (open, close) = if self.json { ("{\"id\":", "}\n") } else { ("", "\n") };
        let key = |name: &str| if self.json { format!(",\"{name}\":") } else { "\t".into() };
        let (prediction, log2_prob) = (key("prediction"), key("log2_prob"));
        // Rows are put together by hand: general formatting would take longer than predicting.
        each_string(&model, input, |record, string| {
            let class: Option<Class> = model.dfa().map(|dfa| dfa.classify(string));
            let bits = cursor.as_mut().map(|cursor| cursor.log2_prob(string));
            output.write(|out| {
                out.write_all(open.as_bytes())?;
                serde_json::to_writer(&mut *out, &record.place.line)?;
                if let Some(class) = class {
                    out.write_all(prediction.as_bytes())?;
                    out.write_all(labels[class as usize].as_bytes())?;
                }
                if let Some(bits) = bits {
                    out.write_all(log2_prob.as_bytes())?;
                    if self.json || bits.is_finite() {
                        serde_json::to_writer(&mut *out, &bits)?
                    } else {
                        out.write_all(b"-inf")?
                    }
                }
                out.write_all(close.as_bytes())
            })
        })?;
        output.commit()
    }
}
