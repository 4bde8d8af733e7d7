//! `gramina info`.

use std::path::PathBuf;

use clap::Args;
use gramina::format::load;
use gramina::model::Candidate;
use gramina::{Result, printable};
use serde_json::json;

use crate::show::{self, columns, print};

/// Show what a model is, how it was learned, and its transition table
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina info model.json
  gramina info acceptor.att --json")]
pub struct Info {
    model: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let model = load(&self.model)?;
        if !self.json {
            let parts = [
                Some(show::summary(&model)),
                candidates(&model.training.candidates),
                Some(show::transition_table(&model)),
            ];
            return print(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"));
        }
        let mut object = json!(model.training);
        object["kind"] = json!(model.automaton.kind());
        object["states"] = json!(model.automaton.states());
        object["transitions"] = json!(model.automaton.table().transitions().len());
        object["alphabet"] = json!(model.alphabet);
        object["symbols"] = json!(model.split);
        if model.dfa().is_some() {
            object["labels"] = json!(model.classes.names());
        }
        print(object)
    }
}

fn candidates(candidates: &[Candidate]) -> Option<String> {
    let header =
        vec!["tried".into(), "states".into(), printable(&candidates.first()?.measure).into_owned()];
    let rows = candidates.iter().map(|candidate| {
        let score =
            format!("{:.3}{}", candidate.score, if candidate.chosen { " (chosen)" } else { "" });
        vec![printable(&candidate.name).into_owned(), candidate.states.to_string(), score]
    });
    Some(columns(&[header].into_iter().chain(rows).collect::<Vec<_>>()))
}
