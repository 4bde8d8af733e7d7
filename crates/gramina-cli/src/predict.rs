//! `gramina predict`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use gramina::format::{Output, load};
use gramina::model::{Cursor, Kind};
use gramina::{Class, Error, Model, Result, printable};
use serde_json::json;

use crate::apply::each_string;
use crate::args::Reading;
use crate::show::number;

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
    /// Add the probability of each symbol that may follow the string
    #[arg(long)]
    next: bool,
    /// Add the states that the string passes through; the likeliest, if they are hidden
    #[arg(long)]
    path: bool,
    /// Print a JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let model = load(&self.model)?;
        if self.next && model.dfa().is_some() {
            return Err(Error::Usage("--next needs a probabilistic model".into()));
        }
        if self.path && matches!(model.automaton.kind(), Kind::Markov | Kind::Mixture) {
            return Err(Error::Usage(format!(
                "--path does not apply to a {} model",
                model.automaton.kind()
            )));
        }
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
                if self.path {
                    write!(out, "{}{}", key("path"), json!(model.automaton.path(string)))?;
                }
                if let Some(cursor) = cursor.as_deref().filter(|_| self.next) {
                    write!(out, "{}{}", key("next"), following(&model, cursor, self.json))?;
                }
                out.write_all(close.as_bytes())
            })
        })?;
        output.commit()
    }
}

/// What may come next, the likeliest first: all of it as JSON, or the first ten as text.
fn following(model: &Model, cursor: &dyn Cursor, json: bool) -> String {
    let unknown = model.alphabet.unknown();
    let mut events = vec![0.0; model.alphabet.len() + 2];
    cursor.next(&mut events);
    let mut events: Vec<_> = (0..).zip(events).filter(|&(_, p)| p > 0.0).collect();
    events.sort_by(|a, b| b.1.total_cmp(&a.1));
    let special =
        |event| (event >= unknown).then_some(if event == unknown { "unknown" } else { "end" });
    if json {
        let entry = |&(event, p): &_| match special(event) {
            Some(name) => json!({"symbol": null, "prob": p, name: true}),
            None => json!({"symbol": model.alphabet.name(event), "prob": p}),
        };
        return json!(events.iter().map(entry).collect::<Vec<_>>()).to_string();
    }
    let name = |event| {
        special(event)
            .map_or(printable(model.alphabet.name(event)), |name| format!("({name})").into())
    };
    events
        .iter()
        .take(10)
        .map(|&(event, p)| format!("{} {}", name(event), number(p)))
        .collect::<Vec<_>>()
        .join(", ")
}
