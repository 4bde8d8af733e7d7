//! The `gramina` command, as a function, so that the Python package can run it too.
//!
//! It turns options into calls of the `gramina` library, and prints what they return.

#![deny(missing_docs)]

mod commands;
mod options;
mod progress;
mod rows;
mod show;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use gramina::{Error, ErrorKind};

use self::commands::Command;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
/// The status that clap gives its own errors of usage.
const WRONG_USAGE: u8 = 2;

/// Learn automata from example strings
#[derive(Parser)]
#[command(
    name = "gramina",
    version,
    after_help = "\
Examples:
  gramina learn --accept good.txt --reject bad.txt -o model.json
  gramina learn events.csv -o model.json -o report.html
  gramina predict model.json new.txt
  gramina detect model.json today.csv

Wherever a MODEL is read, a regular expression serves too: '(ba*a)*', or regex:abc.
`gramina help COMMAND` shows more."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs a command line, whose first word is the program's name, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let status = match Cli::parse_from(arguments).command.run(Cli::command) {
        Ok(()) => SUCCESS,
        Err(error) => report(&error),
    };
    if progress::is_interrupted() { progress::INTERRUPTED } else { status }
}

/// Shows an error, and returns its exit status.
fn report(error: &Error) -> u8 {
    if show::is_closed_pipe(error) {
        return SUCCESS;
    }
    show::status(format_args!("error: {}", show::spelled(error)));
    if error.kind() == ErrorKind::Usage { WRONG_USAGE } else { FAILURE }
}
