//! `gramina export`.

use std::path::PathBuf;

use clap::Args;
use gramina::format::load;
use gramina::model::Kind;
use gramina::{Error, Result};

use crate::args::{Writing, choice};
use crate::show::note;

/// Draw a model or convert it
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina export model.json -o model.dot
  gramina export hmm.json --as pnfa -o pnfa.json
  gramina export model.json --to dot | dot -Tpdf > model.pdf")]
pub struct Export {
    model: PathBuf,
    /// Convert it to another kind of automaton first
    #[arg(long = "as", value_name = "KIND", value_parser = choice::<Kind>(), ignore_case = true)]
    kind: Option<Kind>,
    #[command(flatten)]
    writing: Writing,
}

impl Export {
    pub fn run(mut self) -> Result<()> {
        if self.writing.output.is_empty() {
            self.writing.to.ok_or_else(|| {
                Error::Usage("say what to write, with -o FILE or --to FORMAT".into())
            })?;
            self.writing.output.push("-".into());
        }
        self.writing.check(&[&self.model])?;
        let mut model = load(&self.model)?;
        if let Some(kind) = self.kind.filter(|&kind| kind != model.automaton.kind()) {
            if model.automaton.is_smoothed() {
                note(format_args!("note: the {kind} holds the automaton without its smoothing"));
            }
            model.automaton = model.automaton.convert(kind)?;
        }
        self.writing.write(&model)
    }
}
