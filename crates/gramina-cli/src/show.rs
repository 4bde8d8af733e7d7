//! Results for standard output, and everything else for standard error.

use std::fmt::Display;
use std::io::Write;

use gramina::apply::Encoder;
use gramina::present::text;
use gramina::read::Summary;
use gramina::write::Output;
use gramina::{Error, ErrorKind, Mention, Result, Setting};

/// The options that are not written as two dashes and their name.
const IRREGULAR: [(Setting, &str); 5] = [
    (Setting::K, "-k"),
    (Setting::Labels, "its file as --accept or --reject"),
    (Setting::Positive, "their file as --accept"),
    (Setting::Answers, "--answers FILE"),
    (Setting::OfClass, "`export --class`"),
];

/// Writes a line to standard output.
pub fn print(text: impl Display) -> Result<()> {
    let mut output = Output::stdout();
    output.write(|out| writeln!(out, "{text}"))?;
    output.commit()
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn status(message: impl Display) {
    _ = writeln!(std::io::stderr(), "{message}");
}

/// Tells of something that the user may not expect, but that is no error.
pub fn note(message: impl Display) {
    status(format_args!("note: {message}"));
}

/// Tells what the user may not expect of how an input was read.
pub fn notes(summary: &Summary) {
    for remark in &summary.notes {
        note(remark.spelled(flag));
    }
}

pub fn note_unknown_symbols(encoder: &Encoder<'_>) {
    if let Some(unknown) = encoder.unknown_symbols() {
        note(text::unknown_symbols(unknown));
    }
}

/// An error's message, with its options as the command line writes them.
pub fn spelled(error: &Error) -> String {
    error.spelled(flag)
}

fn flag(Mention { setting, values }: &Mention) -> String {
    let name = match IRREGULAR.iter().find(|(irregular, _)| irregular == setting) {
        Some(&(_, name)) => name.to_owned(),
        None => format!("--{setting}").replace('_', "-"),
    };
    // A separator such as > has to be quoted in a shell.
    let is_plain = |value: &str| value.chars().all(|c| c.is_alphanumeric() || "+-._%".contains(c));
    let typed = |value: &String| {
        if ![Setting::Separator, Setting::CasePattern].contains(setting) || is_plain(value) {
            value.clone()
        } else {
            format!("'{value}'")
        }
    };
    let values: Vec<String> = values.iter().map(typed).collect();
    if values.is_empty() { name } else { format!("{name} {}", values.join(", ")) }
}

/// The outcome of a command that has `printed` its results, and that `fails` its `--check` for this reason. A
/// reader that has closed the pipe must not turn that into a success.
pub fn checked(printed: Result<()>, fails: bool, reason: &str) -> Result<()> {
    match printed {
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ if fails => Err(Error::data(reason)),
        printed => printed,
    }
}

/// Whether the reader of the output has all that it wants, as `head` does.
pub fn is_closed_pipe(error: &Error) -> bool {
    error.kind() == ErrorKind::Io(std::io::ErrorKind::BrokenPipe)
}
