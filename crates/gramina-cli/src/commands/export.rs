//! `gramina export`: a model in another form.

use std::path::PathBuf;

use clap::Args;
use gramina::display::base_name;
use gramina::model::Kind;
use gramina::present::View;
use gramina::{Error, Model, Result};

use crate::options::{Writing, choice};
use crate::show::note;

/// Draw a model or convert it
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina export model.json -o model.svg -o report.html
  gramina export hmm.json --as pnfa -o pnfa.json
  gramina export model.json --to dot | dot -Tpdf > model.pdf")]
pub struct Export {
    model: PathBuf,
    /// Convert it to another kind of automaton first
    #[arg(long = "as", value_name = "KIND", value_parser = choice::<Kind>(), ignore_case = true)]
    kind: Option<Kind>,
    /// Make a DFA, a Mealy machine or a Moore machine as small as it can be
    #[arg(long, alias = "minimize")]
    minimise: bool,
    /// Of a classifier, take the model of this class
    #[arg(long, value_name = "LABEL")]
    class: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

impl Export {
    pub fn run(mut self) -> Result<()> {
        if self.writing.output.is_empty() {
            if self.writing.to.is_none() {
                return Err(Error::usage("say what to write, with -o FILE or --to FORMAT"));
            }
            self.writing.output.push("-".into());
        }
        self.writing.check(&[&self.model])?;
        let mut model = Model::load(&self.model)?;
        if let Some(label) = &self.class {
            model = model.of_class(label)?;
        }
        if let Some(kind) = self.kind.filter(|&kind| kind != model.automaton.kind()) {
            let was_smoothed = model.automaton.structure().is_smoothed();
            model = model.convert(kind)?;
            if was_smoothed {
                note(format_args!("the {kind} holds the automaton without its smoothing"));
            }
        }
        if self.minimise {
            model = model.minimise()?;
        }
        self.writing.check_kind(model.automaton.kind())?;
        let name = self.model.to_string_lossy();
        self.writing.write(&model, View { name: Some(base_name(&name)), ..View::default() })
    }
}
