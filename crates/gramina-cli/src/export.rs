//! `gramina export`.

use std::path::PathBuf;

use clap::Args;
use gramina::format::load;
use gramina::{Error, Result};

use crate::args::Writing;

/// Draw a model or convert it
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina export model.json -o model.dot
  gramina export model.json --to dot | dot -Tpdf > model.pdf")]
pub struct Export {
    model: PathBuf,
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
        self.writing.write(&load(&self.model)?)
    }
}
