//! The options that say where to write a model, and writing by them.

use std::path::{Path, PathBuf};

use clap::Args;
use gramina::model::Kind;
use gramina::present::View;
use gramina::write::{Export, Output};
use gramina::{Model, Result};

use crate::progress::is_interrupted;
use crate::show::{note, print, status};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Writing {
    /// Write the model here, in the format that the extension names; may repeat
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,
    /// The format of every output, whatever its extension
    #[arg(
        long,
        value_name = "FORMAT",
        long_help = "\
The format of every output, whatever its extension: json, svg, html, dot, regex, att (OpenFst), \
syms, prism, arpa or csv"
    )]
    pub to: Option<Export>,
    /// The most edges in a picture, up to 300 [default: as many as stay readable]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=300))]
    max_edges: Option<u16>,
}

impl Writing {
    /// Each file and its format. Standard output comes last, as its reader may leave.
    pub fn files(&self) -> Result<Vec<(PathBuf, Export)>> {
        self.files_at(|path, _| path.to_owned())
    }

    /// The files, if each output goes where `place` says.
    fn files_at(&self, place: impl Fn(&Path, Export) -> PathBuf) -> Result<Vec<(PathBuf, Export)>> {
        let mut files = Vec::new();
        for path in &self.output {
            let export = match self.to {
                Some(export) => export,
                None => Export::for_path(path)?,
            };
            files.extend(export.files(&place(path, export)));
        }
        files.sort_by_key(|(path, _)| is_standard_output(path));
        Ok(files)
    }

    /// Finds what would go wrong with the outputs, before the work and not after it.
    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        self.files()?.iter().try_for_each(|(path, _)| Output::check(path, inputs.iter().copied()))
    }

    /// Fails unless every output can hold a model of this kind.
    pub fn check_kind(&self, kind: Kind) -> Result<()> {
        self.files()?.iter().try_for_each(|(_, export)| export.check(kind))
    }

    /// Writes every file that it can, so that one failure does not lose the work, and returns the
    /// first error. After Ctrl-C the model is unfinished, so it replaces no file.
    pub fn write(&self, model: &Model, view: View<'_>) -> Result<()> {
        let view = View { max_edges: self.max_edges.map(usize::from), ..view };
        let mut outcome = Ok(());
        for (path, export) in self.files_at(destination)? {
            let written = write_file(&path, export, model, view);
            outcome = outcome.and(written);
        }
        outcome
    }

    /// Prints `text`, on standard error if a model has taken standard output.
    pub fn tell(&self, text: &str) -> Result<()> {
        if self.output.iter().any(|path| is_standard_output(path)) {
            status(text);
            return Ok(());
        }
        print(text)
    }
}

fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

/// Where the model for `path` goes: there, unless Ctrl-C has left it unfinished.
fn destination(path: &Path, export: Export) -> PathBuf {
    if !is_interrupted() {
        return path.to_owned();
    }
    let is_taken = |path: &Path| export.files(path).iter().any(|(file, _)| is_stored(file));
    let free = free_name(path, is_taken);
    if free != path {
        let (old, new) = (path.display(), free.display());
        note(format_args!("interrupted, so {old} stays as it was; the model so far goes to {new}"));
    } else if !is_standard_output(path) {
        note(format_args!("interrupted, so {} gets only the model so far", path.display()));
    }
    free
}

/// `path` if it is free, or else a name beside it, such as `model.interrupted-1.json`.
pub fn free_name(path: &Path, is_taken: impl Fn(&Path) -> bool) -> PathBuf {
    let mut name = path.to_owned();
    let mut number = 0;
    while is_taken(&name) {
        number += 1;
        name = path.with_extension(format!("interrupted-{number}"));
        name.add_extension(path.extension().unwrap_or_default());
    }
    name
}

/// Whether writing to `path` would replace a file. `/dev/stdout` may lead to one, but is a stream.
pub fn is_stored(path: &Path) -> bool {
    path.is_file() && !is_standard_output(path) && path.parent() != Some(Path::new("/dev"))
}

fn write_file(path: &Path, export: Export, model: &Model, view: View<'_>) -> Result<()> {
    Output::save(path, &export.render(model, view)?)?;
    if export == Export::Syms {
        status(format_args!("Wrote the symbol table to {}", path.display()));
    }
    if let Some(part) = export.loses(model) {
        note(format_args!("{export} cannot hold the model's {part}; a .json file keeps all of it"));
    }
    Ok(())
}

/// The output of a command that draws something other than a model.
#[derive(Args)]
pub struct Picture {
    /// Draw it to this SVG file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Picture {
    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        self.output.iter().try_for_each(|path| Export::Svg.check_path(path, inputs.iter().copied()))
    }

    pub fn write(&self, draw: impl FnOnce() -> String) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        Output::save(path, &draw())
    }
}

/// The output of a command that lists findings.
#[derive(Args)]
pub struct Report {
    /// Also write a report, with the findings lit on a picture, to this HTML file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Report {
    pub fn is_wanted(&self) -> bool {
        self.output.is_some()
    }

    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        self.output
            .iter()
            .try_for_each(|path| Export::Html.check_path(path, inputs.iter().copied()))
    }

    pub fn write(&self, render: impl FnOnce() -> Result<String>) -> Result<()> {
        let Some(path) = &self.output else { return Ok(()) };
        Output::save(path, &render()?)
    }
}
