//! A card for each activity of a log: how common it is, and what comes before and after it anywhere.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::cases::{Cases, Variant, ranked};
use super::page::Page;
use super::section::{Action, Cell, Section};
use super::stage::Stage;
use crate::display::{short_percent, thousands};
use crate::model::TimedStep;
use crate::{Durations, Symbol};

/// So many of the commonest activities have cards, with so many rows in a table. Both keep the page small.
const MAX_CARDS: usize = 300;
const MAX_ROWS: usize = 25;

/// `None` among the neighbours is the start or the end of a case.
#[derive(Default)]
struct Activity {
    before: BTreeMap<Option<Symbol>, f64>,
    after: BTreeMap<Option<Symbol>, f64>,
    /// Of the cases that have it.
    endings: BTreeMap<Option<Symbol>, f64>,
}

pub(super) struct Activities<'a> {
    stage: &'a Stage<'a>,
    cases: &'a Cases<'a>,
    /// The commonest first.
    order: Vec<Symbol>,
    all: FxHashMap<Symbol, Activity>,
    /// From one activity to the next.
    waits: FxHashMap<(Symbol, Symbol), Durations>,
}

impl<'a> Activities<'a> {
    pub fn of(stage: &'a Stage<'a>, cases: &'a Cases<'a>) -> Self {
        let mut events = BTreeMap::<Symbol, f64>::new();
        for variant in &cases.variants {
            for &symbol in
                variant.string.iter().filter(|&&symbol| symbol != cases.model.alphabet.unknown())
            {
                *events.entry(symbol).or_default() += variant.count;
            }
        }
        let order: Vec<Symbol> =
            ranked(&events).into_iter().take(MAX_CARDS).map(|(symbol, _)| symbol).collect();
        let mut all: FxHashMap<Symbol, Activity> =
            order.iter().map(|&symbol| (symbol, Activity::default())).collect();
        let mut last_seen_in = FxHashMap::<Symbol, usize>::default();
        for (index, Variant { string, count, .. }) in cases.variants.iter().enumerate() {
            let ending = cases.endings.of_case(string);
            for (at, symbol) in string.iter().enumerate() {
                let Some(activity) = all.get_mut(symbol) else { continue };
                *activity.before.entry(string[..at].last().copied()).or_default() += count;
                *activity.after.entry(string.get(at + 1).copied()).or_default() += count;
                if last_seen_in.insert(*symbol, index) != Some(index) {
                    *activity.endings.entry(ending).or_default() += count;
                }
            }
        }
        let pair = |step: &TimedStep| [Some((step.wait.after, step.symbol))];
        let waits = cases
            .model
            .training
            .timing
            .as_ref()
            .map(|timing| timing.pooled(|step| &step.durations, pair));
        Self { stage, cases, order, all, waits: waits.unwrap_or_default() }
    }

    /// Points out an activity wherever it is drawn, and opens its card.
    pub fn action(&self, symbol: Symbol) -> Action {
        let card = self.all.contains_key(&symbol).then(|| card_id(symbol));
        Action { card, ..self.stage.action(self.stage.mark_anywhere(symbol)) }
    }

    /// Gives `page` the cards, and the means to search for them.
    pub fn add_to(&self, page: &mut Page) {
        for &symbol in &self.order {
            page.cards.push(self.card(symbol));
            page.data
                .activities
                .push((self.cases.model.alphabet.name(symbol).into(), self.action(symbol)));
        }
    }

    fn card(&self, symbol: Symbol) -> Section {
        let Activity { before, after, endings } = &self.all[&symbol];
        let mut card = Section::new(card_id(symbol), self.cases.model.alphabet.name(symbol));
        let [events, cases]: [f64; 2] = [after, endings].map(|counts| counts.values().sum());
        let share = short_percent(cases / self.cases.total);
        card.text(&if self.cases.is_drawn {
            format!("About {share} of the cases have it.")
        } else {
            format!(
                "Cases that have it: {} ({share}). Events: {}.",
                thousands(cases),
                thousands(events)
            )
        });
        let row =
            |other: Option<Symbol>, edge: &str, count: f64, wait: Option<(Symbol, Symbol)>| {
                let name = |other| {
                    Cell::text(self.cases.model.alphabet.name(other))
                        .with_action(&self.action(other))
                };
                let wait = wait.and_then(|pair| self.waits.get(&pair)).map(Durations::median);
                [
                    other.map_or(Cell::text(edge), name),
                    self.cases.cell(count, events),
                    Cell::duration(wait),
                ]
            };
        let next = ranked(after).into_iter().take(MAX_ROWS);
        let next =
            next.map(|(other, count)| row(other, "(the end)", count, Some(symbol).zip(other)));
        card.table(&["What follows it", "Times", "Median wait"], next);
        let previous = ranked(before).into_iter().take(MAX_ROWS);
        let previous = previous
            .map(|(other, count)| row(other, "(the start)", count, other.zip(Some(symbol))));
        card.table(&["What comes before it", "Times", "Median wait"], previous);
        self.cases.add_endings(&mut card, "How its cases end", endings);
        card
    }
}

fn card_id(symbol: Symbol) -> String {
    format!("activity-{symbol}")
}
