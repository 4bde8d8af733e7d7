//! `gramina compare`.

use std::path::PathBuf;

use clap::Args;
use gramina::format::load;
use gramina::{EMPTY_STRING, Model, Result, Split, printable};
use serde_json::json;

use crate::show::print;

/// Test two DFAs for equivalence, and give a shortest string that tells them apart
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina compare learned.json target.att")]
pub struct Compare {
    a: PathBuf,
    b: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let (a, b) = (load(&self.a)?, load(&self.b)?);
        let symbols = a.counterexample(&b)?;
        let separator = if (a.split, b.split) == (Split::Chars, Split::Chars) { "" } else { " " };
        let string = symbols.as_ref().map(|symbols| symbols.join(separator));
        if self.json {
            return print(
                json!({"equivalent": symbols.is_none(), "counterexample": string, "symbols": symbols}),
            );
        }
        let Some((symbols, string)) = symbols.zip(string) else { return print("Equivalent") };
        let verdict = |model: &Model| {
            let string: Vec<_> = symbols.iter().map(|name| model.alphabet.symbol(name)).collect();
            model.dfa().map_or(String::new(), |dfa| {
                printable(model.classes.name(dfa.classify(&string))).into_owned()
            })
        };
        print(format_args!(
            "Not equivalent. A shortest counterexample: {}\n{} says {}, {} says {}",
            if symbols.is_empty() { EMPTY_STRING.into() } else { printable(&string) },
            self.a.display(),
            verdict(&a),
            self.b.display(),
            verdict(&b)
        ))
    }
}
