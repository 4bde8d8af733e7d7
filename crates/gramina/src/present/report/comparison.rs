//! The report of how two models differ.

use super::changes;
use super::page::Page;
use super::section::{Action, Cell, Section, in_order};
use super::stage::Stage;
use crate::apply::{Behaviour, Comparison, Difference, Estimate, OutputDifference};
use crate::display::count;
use crate::present::text::{self, GUESS, NO_TRANSITION};
use crate::{EMPTY_STRING, Model, Result, Split};

/// The most differences that are listed. A round number that keeps the page small.
const MAX_DIFFERENCES: usize = 200;

/// A string that tells two models apart, and what each says of it.
type Witness<'a> = (&'a [String], [String; 2]);

/// The report of the `comparison` of two `models`, which have these `names`.
pub fn of_comparison(
    models: [&Model; 2],
    names: [&str; 2],
    comparison: &Comparison,
) -> Result<String> {
    let names = super::names_of_sides(names);
    let names = names.each_ref().map(String::as_str);
    let title = format!("{} compared with {}", names[0], names[1]);
    let (verdict, witnesses) = match comparison {
        Comparison::Divergence(bits) => return of_divergence(&title, models, names, *bits),
        Comparison::Equivalent => {
            ("Equivalent: they answer every string alike.".into(), Vec::new())
        }
        Comparison::Different(Difference { symbols, labels, .. }) => {
            ("Not equivalent.".into(), vec![(&symbols[..], labels.clone())])
        }
        Comparison::Outputs(differences) => (
            format!("Not equivalent: {}.", count(differences.len(), "distinct difference")),
            differences.iter().take(MAX_DIFFERENCES).map(witness).collect(),
        ),
    };
    let mut page = Page::new(&title, &[&verdict]);
    let pinned: Vec<&[String]> = witnesses.iter().map(|&(string, _)| string).collect();
    let stages = [Stage::new(0, models[0], &pinned)?, Stage::new(1, models[1], &pinned)?];
    for (stage, name) in stages.iter().zip(names) {
        page.add_side(
            stage,
            name,
            pinned.iter().flat_map(|string| action(stage, string).marks).collect(),
        )?;
    }
    if !witnesses.is_empty() {
        let are_chars = models.iter().all(|model| model.split == Split::Chars);
        let spell = |string: &[String]| match string {
            [] => EMPTY_STRING.into(),
            _ if are_chars => string.concat(),
            _ => in_order(string),
        };
        let row = |(string, answers): &Witness<'_>| {
            let [first, second] = [0, 1]
                .map(|side| Cell::text(&answers[side]).with_action(&action(&stages[side], string)));
            [Cell::text(&spell(string)), first, second]
        };
        let mut section = Section::new("differences", "Where they differ");
        section.table(&["Shortest string", names[0], names[1]], witnesses.iter().map(row));
        section.note("Red on the pictures is where they differ. Pick an answer to see its path in that model.");
        page.answers.push(section);
    }
    Ok(page.to_string())
}

fn witness(OutputDifference { inputs, outputs, are_guesses }: &OutputDifference) -> Witness<'_> {
    let answer = |side: usize| {
        let guess = if are_guesses[side] { GUESS } else { "" };
        format!("{}{guess}", outputs[side].as_deref().unwrap_or(NO_TRANSITION))
    };
    (inputs, [answer(0), answer(1)])
}

/// Lights the path of `string`. A machine's answer is that of its last step, and an acceptor's that of its last state.
fn action(stage: &Stage<'_>, string: &[String]) -> Action {
    let mark = match string.split_last().filter(|_| stage.model.transducer().is_ok()) {
        Some((last, before)) => stage.mark(before, Some(last)),
        None => stage.mark(string, None),
    };
    Action { path: stage.path(string), ..stage.action(mark) }
}

fn of_divergence(
    title: &str,
    models: [&Model; 2],
    names: [&str; 2],
    bits: Estimate,
) -> Result<String> {
    let verdict = if bits.value.is_finite() {
        format!(
            "The KL divergence is {} bits a string. Lower is closer, and 0 is the same distribution.",
            text::estimate(bits)
        )
    } else {
        format!(
            "The KL divergence is infinite: {} cannot make some strings of {}.",
            names[1], names[0]
        )
    };
    let mut page = Page::new(title, &[&verdict]);
    let earlier = Behaviour::of_model(models[0], Some(models[1]))?;
    let later = Behaviour::of_model(models[1], Some(models[0]))?;
    changes::add_to(&mut page, models, names, &earlier.diff(&later))?;
    Ok(page.to_string())
}
