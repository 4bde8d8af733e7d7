//! The report of what `diff` has found between two logs or probabilistic models.

use std::borrow::Cow;

use super::page::Page;
use super::section::{Action, Cell, Mark, Section, in_runs};
use super::stage::Stage;
use crate::apply::{Behaviour, Change, Source, Trend};
use crate::display::{count, number};
use crate::learn::{Learner, PdfaLearner};
use crate::present::text;
use crate::{Model, Result};

/// The most changes that are listed. A round number that keeps the page small.
const MAX_CHANGES: usize = 200;
/// So many are in view at first.
const FIRST_ROWS: usize = 10;

const CONTENTS: &str =
    "This is a report of findings, so it holds the id and the events of one case for each change.";

/// The report of the `changes` between two `sides`, which have these `names`. A log is drawn as its default PDFA.
pub fn of_changes(sides: [&Behaviour; 2], names: [&str; 2], changes: &[Change]) -> Result<String> {
    let names = super::names_of_sides(names);
    let names = names.each_ref().map(String::as_str);
    let (earlier, later) = rayon::join(|| model_of(sides[0]), || model_of(sides[1]));
    let verdict = format!("Found {} that chance does not explain.", count(changes.len(), "change"));
    let mut page = Page::new(&format!("Changes from {} to {}", names[0], names[1]), &[&verdict]);
    add_to(&mut page, [&*earlier?, &*later?], names, changes)?;
    Ok(page.to_string())
}

fn model_of(side: &Behaviour) -> Result<Cow<'_, Model>> {
    match side.source() {
        Source::Model(model) => Ok(Cow::Borrowed(model)),
        Source::Log(sample) => Ok(Cow::Owned(PdfaLearner::default().fit(sample)?.into_model())),
    }
}

/// Gives `page` a scene for each of the `models`, with the `changes` marked on both.
pub(super) fn add_to(
    page: &mut Page,
    models: [&Model; 2],
    names: [&str; 2],
    changes: &[Change],
) -> Result<()> {
    let listed = &changes[..changes.len().min(MAX_CHANGES)];
    let pinned: Vec<&[String]> = listed.iter().map(up_to_change).collect();
    let stages = [Stage::new(0, models[0], &pinned)?, Stage::new(1, models[1], &pinned)?];
    for (stage, name) in stages.iter().zip(names) {
        page.add_side(
            stage,
            name,
            listed.iter().filter_map(|change| mark(stage, change)).collect(),
        )?;
    }
    page.data.opening = 1;
    if listed.iter().any(|change| change.example_id.is_some()) {
        page.contents = CONTENTS;
    }
    let mut rows = Vec::new();
    for (place, change) in listed.iter().enumerate() {
        // What has gone can only be seen on the earlier side.
        let stage = &stages[usize::from(!matches!(change.trend, Trend::Gone | Trend::Rarer))];
        let card = card(format!("change-{place}"), change);
        let action = Action { card: Some(card.id.clone()), ..stage.action(mark(stage, change)) };
        rows.push([
            Cell::text(&subject(change)).with_action(&action),
            Cell::number(change.trend),
            Cell::text(&text::change_values(change)),
        ]);
        page.cards.push(card);
    }
    let mut section = Section::new("changes", "What has changed");
    section.table_showing(FIRST_ROWS, &["What", "How", "From → to"], rows);
    section.note(&match changes.len() {
        0 => "Nothing, beyond what chance explains.".into(),
        1..=MAX_CHANGES => "The surest change is first. Red on the pictures is where they are; pick one to see it alone.".into(),
        all => format!("These are the {MAX_CHANGES} surest of {all}. Red on the pictures is where they are; pick one to see it alone."),
    });
    page.answers.push(section);
    Ok(())
}

fn subject(change: &Change) -> String {
    format!("{} {}", change.symbol.as_deref().unwrap_or("The end"), text::change_place(change))
}

fn card(id: String, change: &Change) -> Section {
    let mut card = Section::new(id, &subject(change));
    let measure =
        if change.quantile.is_some() { "The wait for it" } else { "Its probability there" };
    card.text(&format!("It is {}. {measure}: {}.", change.trend, text::change_values(change)));
    if change.quantile.is_some() {
        card.note("A wait is compared where its change is surest. If that is far from the median, only some cases have changed.");
    }
    card.text(&format!(
        "The evidence is {} bits. More is surer, and every listed change has enough.",
        number(change.weight)
    ));
    let id = change.example_id.as_ref().map_or("a drawn case".into(), String::clone);
    card.note(&format!("As in {id}, up to there: {}", in_runs(up_to_change(change))));
    card
}

/// The example of a change, as far as the first event that shows it.
fn up_to_change(change: &Change) -> &[String] {
    let Change { example, after, symbol, .. } = change;
    let shows_it =
        |&at: &usize| example[..at].ends_with(after) && example.get(at) == symbol.as_ref();
    let at = (0..example.len()).find(shows_it);
    &example[..at.map_or(example.len(), |at| at + 1)]
}

/// The steps of a model that a change is about: its symbol, in the states that its context leads to.
fn mark(stage: &Stage<'_>, change: &Change) -> Option<Mark> {
    let overview = stage.overview.as_ref()?;
    let symbol = change.symbol.as_ref().map(|name| stage.model.alphabet.symbol(name));
    if change.from_start {
        return stage.mark(&change.after, change.symbol.as_ref());
    }
    if change.after.is_empty() || !overview.is_deterministic() {
        return stage.mark_anywhere(symbol?);
    }
    let after = || change.after.iter().map(String::as_str);
    let mut from: Vec<usize> = (0..overview.states.len())
        .filter_map(|state| overview.follow(state, after()).nth(change.after.len()))
        .collect();
    from.sort_unstable();
    from.dedup();
    Some(Mark { from: Some(from), symbol })
}
