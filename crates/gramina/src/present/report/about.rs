//! What a report says of a model itself: how it was learned, and what makes each figure good.

use super::section::{Cell, Section};
use crate::Model;
use crate::display::count;
use crate::model::{Candidate, Measure};
use crate::present::text;

/// The summary, and what else was tried.
pub(super) fn of_model(id: &str, title: &str, model: &Model) -> Section {
    let mut section = Section::new(id, title);
    let summary = text::summary_without_classes(model);
    let lines: Vec<&str> = summary.lines().collect();
    // The summary indents its tables.
    let is_indented = |line: &str| line.starts_with(' ');
    for run in lines.chunk_by(|a, b| is_indented(a) && is_indented(b)) {
        if is_indented(run[0]) {
            section.lines(run.iter().map(|line| line.trim_start()));
        } else {
            section.text(run[0]);
        }
    }
    if let Some(verdict) = model.training.verdict {
        section.note("Fewer bits are better: a rule that is real describes the sample in fewer bits than listing it takes.");
        if verdict.accuracy.is_some() {
            section.note("Higher accuracy is better. It is worth only as much as it beats guessing the commonest label.");
        }
    }
    add_candidates(&mut section, model);
    section
}

fn add_candidates(section: &mut Section, model: &Model) {
    let candidates = &model.training.candidates;
    let Some(Candidate { measure, .. }) = candidates.first() else { return };
    let row = |Candidate { name, states, score, chosen, .. }: &Candidate| {
        let name = if *chosen { format!("{name} (chosen)") } else { name.clone() };
        [Cell::text(&name), Cell::number(states), Cell::number(format!("{score:.3}"))]
    };
    let mut ranked: Vec<&Candidate> = candidates.iter().collect();
    ranked.sort_by_key(|candidate| !candidate.chosen);
    section.table(&["Tried", "States", &measure.to_string()], ranked.into_iter().map(row));
    section.note(match measure {
        Measure::DescriptionLength => "Fewer bits are better: they describe the model, and then the sample with its help.",
        Measure::HeldOutPerplexity => {
            "Lower perplexity is better. It is about how many events the model hesitates between at each step of a string \
             that it has not seen, so 1 is perfect."
        }
        Measure::CrossValidatedAccuracy | Measure::HeldOutAccuracy => "Higher accuracy is better, and 1 is perfect. It is measured on strings that were held out.",
        Measure::Weight => "A part with more weight has more say in the mixture. The weights sum to 1.",
    });
    let states = model.automaton.structure().size().states;
    let why = match measure {
        Measure::DescriptionLength => {
            "Each is counted as it was tried, before the model was finished"
        }
        Measure::HeldOutPerplexity | Measure::CrossValidatedAccuracy | Measure::HeldOutAccuracy => {
            "Each was tried on part of the strings, and the model was then learned from all"
        }
        Measure::Weight => "A mixture has the states of all its parts",
    };
    if !candidates.iter().any(|candidate| candidate.chosen && candidate.states == states) {
        section.note(&format!("{why}. That is why it has {}.", count(states, "state")));
    }
}
