//! Results for standard output, and notes for standard error.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use gramina::Result;
use gramina::format::Output;

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn note(message: impl Display) {
    _ = writeln!(std::io::stderr(), "{message}");
}

/// Writes a line to standard output.
pub fn print(text: impl Display) -> Result<()> {
    let mut output = Output::create(Path::new("-"))?;
    output.write(|out| writeln!(out, "{text}"))?;
    output.commit()
}
