//! The subcommands, one a file. Each has its options and a `run` that calls the library.

mod compare;
mod curve;
mod detect;
mod diff;
mod eval;
mod export;
mod info;
mod lattice;
mod learn;
mod outliers;
mod predict;
mod query;
mod quotient;
mod sample;
mod templates;
mod update;

use std::fs;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use clap_complete::Shell;
use gramina::{Error, Result};

use crate::show::print;

#[derive(Subcommand)]
pub enum Command {
    Learn(Box<learn::Learn>),
    Predict(predict::Predict),
    Eval(eval::Eval),
    Detect(detect::Detect),
    Outliers(outliers::Outliers),
    Templates(templates::Templates),
    Info(info::Info),
    Export(export::Export),
    Sample(sample::Sample),
    Compare(compare::Compare),
    Diff(diff::Diff),
    Update(update::Update),
    Query(Box<query::Query>),
    Curve(Box<curve::Curve>),
    Quotient(quotient::Quotient),
    Lattice(lattice::Lattice),
    /// Print the script that completes this command in a shell
    Completions {
        shell: Shell,
    },
    /// Write the manual pages, one for each command
    Man {
        /// Where they go, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
}

impl Command {
    /// `whole` describes the whole command line, for the subcommands that document it.
    pub fn run(self, whole: impl FnOnce() -> clap::Command) -> Result<()> {
        match self {
            Self::Learn(command) => command.run(),
            Self::Predict(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Detect(command) => command.run(),
            Self::Outliers(command) => command.run(),
            Self::Templates(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Sample(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Update(command) => command.run(),
            Self::Query(command) => command.run(),
            Self::Curve(command) => command.run(),
            Self::Quotient(command) => command.run(),
            Self::Lattice(command) => command.run(),
            Self::Completions { shell } => print_completions(whole(), shell),
            Self::Man { folder } => write_manual(whole(), &folder),
        }
    }
}

fn print_completions(mut command: clap::Command, shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "gramina", &mut script);
    print(String::from_utf8_lossy(&script))
}

fn write_manual(command: clap::Command, folder: &Path) -> Result<()> {
    let written =
        fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(command, folder));
    written.map_err(Error::io(format_args!("cannot write to {}", folder.display())))
}
