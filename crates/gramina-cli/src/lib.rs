//! The `gramina` command, as a function: one module for each subcommand.

mod apply;
mod args;
mod compare;
mod eval;
mod export;
mod findings;
mod info;
mod learn;
mod predict;
mod progress;
mod sample;
mod show;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::{Parser, Subcommand};
use gramina::Error;

/// Learn automata from example strings
#[derive(Parser)]
#[command(
    name = "gramina",
    version,
    after_help = "\
Examples:
  gramina learn --accept good.txt --reject bad.txt -o model.json
  gramina learn traces.txt -o model.json -o model.dot
  gramina predict model.json new.txt

`gramina help COMMAND` shows more."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Learn(Box<learn::Learn>),
    Predict(predict::Predict),
    Eval(eval::Eval),
    Info(info::Info),
    Export(export::Export),
    Sample(sample::Sample),
    Compare(compare::Compare),
}

/// Runs a command line, whose first word is the program's name, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match Cli::parse_from(arguments).command {
        Command::Learn(command) => command.run(),
        Command::Predict(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Sample(command) => command.run(),
        Command::Compare(command) => command.run(),
    };
    match outcome {
        Ok(()) => 0,
        Err(Error::Io { cause, .. }) if cause.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            show::note(format_args!("error: {error}"));
            if matches!(error, Error::Usage(_)) { 2 } else { 1 }
        }
    }
}
