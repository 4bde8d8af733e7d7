//! `gramina update`: more examples for a model that has kept its sample.

use std::path::PathBuf;

use clap::Args;
use gramina::display::count;
use gramina::learn::Incremental;
use gramina::present::View;
use gramina::present::text;
use gramina::write::Export;
use gramina::{Error, Model, Result};

use crate::options::{Examples, Writing};
use crate::show::{notes, status};

/// Add examples to a model that was learned with --incremental
///
/// The model file is replaced, unless -o names another. If an example contradicts an earlier one,
/// nothing is written.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina learn first.txt --incremental -o model.json
  gramina update model.json more.txt
  gramina update model.json --reject bad.txt -o model.svg")]
pub struct Update {
    model: PathBuf,
    #[command(flatten)]
    examples: Examples,
    #[command(flatten)]
    writing: Writing,
}

impl Update {
    pub fn run(mut self) -> Result<()> {
        #[cfg(unix)]
        let _lock = self.model.is_file().then(|| lock(&self.model));
        let old = Model::load(&self.model)?;
        let mut learner = Incremental::resume(&old)?;
        self.add_model_file_to_outputs()?;
        self.writing.check(&self.examples.paths())?;
        let mut added = 0;
        let mut undone = 0;
        let summary = self.examples.input(Some(&old), None).read(|record| {
            added += u64::from(record.count);
            undone += learner.add(record)?;
            Ok(())
        })?;
        let added = count(added, "string");
        let undone = count(undone, "decision");
        status(format_args!("Read {summary}: {added}, which took back {undone}"));
        notes(&summary);
        let model = learner.model();
        self.writing.write(&model, View::default())?;
        self.writing.tell(&text::overview(&model))
    }

    /// Unless some output is a model file, the old one is replaced, or the examples would be lost.
    fn add_model_file_to_outputs(&mut self) -> Result<()> {
        if self.writing.files()?.iter().any(|&(_, export)| export == Export::Json) {
            return Ok(());
        }
        let is_json = matches!(Export::for_path(&self.model), Ok(Export::Json));
        if self.writing.to.is_some() || !is_json {
            return Err(Error::usage("say where to write the new model, with -o FILE.json"));
        }
        self.writing.output.push(self.model.clone());
        Ok(())
    }
}

/// Waits for other updates of the file, as the last to write would drop the others' examples. An
/// error is left for reading or writing to report.
#[cfg(unix)]
fn lock(path: &std::path::Path) -> std::io::Result<std::fs::File> {
    use std::os::unix::fs::MetadataExt;
    loop {
        let file = std::fs::File::options().read(true).write(true).open(path)?;
        file.lock()?;
        // The update that had the lock may have put a new file in this one's place.
        if file.metadata()?.ino() == path.metadata()?.ino() {
            return Ok(file);
        }
    }
}
