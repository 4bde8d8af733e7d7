//! `gramina templates`: the kinds of line in a raw log.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use gramina::display::{count, printable};
use gramina::present::json;
use gramina::read::{Input, ReadOptions};
use gramina::write::Output;
use gramina::{Reading, Result};

use crate::show::status;

/// Show the kinds of line in a raw log, with their counts
///
/// Prints a row for each template, the commonest first. <*> stands for a value. `learn` takes its
/// symbols from these, and leaves out the rare ones.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina templates app.log
  journalctl -u nginx | gramina templates --json")]
pub struct Templates {
    /// Files of lines, in plain text, logfmt or JSON
    #[arg(default_value = "-")]
    log: Vec<PathBuf>,

    /// Print a JSON object for every line, with its number and its template
    #[arg(long)]
    json: bool,

    /// The text's encoding, such as windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// How timestamps are written, such as '%y%m%d %H%M%S'
    #[arg(long, value_name = "FORMAT")]
    time_format: Option<String>,

    /// The input is always a raw log
    #[arg(long, value_parser = ["log"], hide = true)]
    format: Option<String>,
}

impl Templates {
    pub fn run(self) -> Result<()> {
        let reading = Reading {
            encoding: self.encoding,
            time_format: self.time_format,
            ..Reading::default()
        };
        let input = Input::new(&ReadOptions { reading, ..ReadOptions::default() });
        let list = self.log.iter().fold(input, Input::file).templates()?;
        let mut output = Output::stdout();
        if self.json {
            output.write(|out| json::write_templates(out, &list))?;
        } else {
            for (template, count) in &list.counts {
                output.write(|out| writeln!(out, "{count}\t{}", printable(template)))?;
            }
        }
        output.commit()?;
        status(format_args!(
            "Found {} in {}",
            count(list.counts.len(), "template"),
            count(list.lines.len(), "line")
        ));
        Ok(())
    }
}
