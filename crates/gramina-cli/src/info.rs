//! `gramina info`.

use std::path::PathBuf;

use clap::Args;
use gramina::eval::expectations;
use gramina::format::load;
use gramina::model::Candidate;
use gramina::{Control, Result, printable};
use serde_json::json;

use crate::show::{self, columns, estimate, print};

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
        let expected = expectations(&model, &model, &mut Control::default().rng(0)).ok();
        if !self.json {
            let averages = expected.map(|e| {
                format!(
                    "\nEntropy {} bits a string; expected length {}",
                    estimate(e.entropy),
                    estimate(e.length)
                )
            });
            let parts = [
                Some(show::summary(&model) + &averages.unwrap_or_default()),
                candidates(&model.training.candidates),
                Some(show::transition_table(&model)),
            ];
            return print(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"));
        }
        let mut object = json!(model.training);
        object["kind"] = json!(model.automaton.kind().to_string());
        object["states"] = json!(model.automaton.states());
        object["transitions"] = json!(model.automaton.transitions());
        object["alphabet"] = json!(model.alphabet);
        object["symbols"] = json!(model.split);
        for (key, estimate) in expected
            .iter()
            .flat_map(|e| [("entropy_bits", e.entropy), ("expected_length", e.length)])
        {
            object[key] = json!(estimate.value);
            object[format!("{key}_error")] = json!(estimate.error);
        }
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
