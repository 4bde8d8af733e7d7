//! What a report answers of a log: how its cases end, where the time goes, and which cases are usual or odd.

use std::collections::BTreeMap;

use super::activities::Activities;
use super::cases::{Cases, Variant, quantile};
use super::page::Page;
use super::section::{Action, Cell, Mark, Section, in_order, in_runs};
use super::stage::Stage;
use crate::apply::Bottleneck;
use crate::display::{count, duration, short_percent, thousands};
use crate::model::Training;
use crate::present::text::{self, SLOW_QUANTILE};
use crate::{Result, Sample, Symbol};

/// The most rows in a table. A round number that keeps the page small.
const MAX_ROWS: usize = 50;
/// An order of activities that fewer cases have is no variant, but one case's own story.
const MIN_VARIANT_CASES: f64 = 2.0;

pub(super) struct Log<'a> {
    pub stage: &'a Stage<'a>,
    pub cases: &'a Cases<'a>,
    pub activities: Activities<'a>,
}

impl Log<'_> {
    /// `sample` is what the model was learned from, if that is at hand.
    pub fn add_to(&self, page: &mut Page, sample: Option<&Sample>) -> Result<()> {
        page.answers.push(self.endings());
        page.answers.extend(self.time());
        page.background.extend(self.variants());
        page.background.extend(self.last_activities());
        page.background.extend(self.set_aside(sample)?);
        self.activities.add_to(page);
        Ok(())
    }

    fn endings(&self) -> Section {
        let endings = &self.cases.endings;
        let mut section = Section::new("endings", "How cases end");
        let header = if endings.has_outcomes() { "Outcome" } else { "Last activity" };
        self.add_shares(
            &mut section,
            header,
            |string| endings.of_case(string),
            |ending| endings.name(ending),
        );
        if endings.has_outcomes() {
            section.note("Outcomes are late activities that exclude one another. Pick one to see it in the picture.");
        }
        if self.cases.is_drawn {
            section.note("These shares are estimated from the model. A report written by `learn` counts the log itself.");
        }
        section
    }

    fn last_activities(&self) -> Option<Section> {
        let mut section = Section::new("last", "Last activities").folded();
        let name = |last: Option<Symbol>| {
            last.map_or("(no activity)", |symbol| self.stage.model.alphabet.name(symbol))
        };
        self.add_shares(&mut section, "Last activity", |string| string.last().copied(), name);
        self.cases.endings.has_outcomes().then_some(section)
    }

    /// Adds a table of the cases by some activity of each, which `key` finds.
    fn add_shares<'n>(
        &self,
        section: &mut Section,
        header: &str,
        key: impl Fn(&[Symbol]) -> Option<Symbol>,
        name: impl Fn(Option<Symbol>) -> &'n str,
    ) {
        let mut groups = BTreeMap::<Option<Symbol>, (f64, Vec<&Variant>)>::new();
        for variant in &self.cases.variants {
            let (count, variants) = groups.entry(key(&variant.string)).or_default();
            *count += variant.count;
            variants.push(variant);
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by(|(_, (a, _)), (_, (b, _))| b.total_cmp(a));
        let row = |(key, (count, variants)): (Option<Symbol>, (f64, Vec<&Variant>))| {
            let mut title = Cell::text(name(key));
            if let Some(symbol) = key {
                title = title.with_action(&self.activities.action(symbol));
            }
            [
                title,
                self.cases.cell(count, self.cases.total),
                Cell::duration(quantile(variants, 0.5)),
            ]
        };
        section
            .table(&[header, "Cases", "Median time"], groups.into_iter().take(MAX_ROWS).map(row));
    }

    fn time(&self) -> Option<Section> {
        let bottlenecks = self.stage.model.bottlenecks();
        let mut section = Section::new("time", "Where the time goes");
        if let [Some(median), Some(slow)] =
            [0.5, SLOW_QUANTILE].map(|share| quantile(&self.cases.variants, share).map(duration))
        {
            section
                .text(&format!("Half of the cases take up to {median}, and 1 in 20 over {slow}."));
        }
        let row = |Bottleneck { after, symbol, states, durations, share }: &Bottleneck<'_>| {
            let mut mark = self.stage.mark_anywhere(self.stage.model.alphabet.symbol(symbol));
            if let Some(mark) = mark.as_mut().filter(|_| !states.is_empty()) {
                mark.from = Some(states.iter().map(|&state| state as usize).collect());
            }
            let step = in_order(&[*after, if after == symbol { "again" } else { symbol }]);
            let [median, mean] =
                [durations.median(), durations.mean()].map(Some).map(Cell::duration);
            [
                Cell::text(&step).with_action(&self.stage.action(mark)),
                Cell::share(*share),
                median,
                mean,
            ]
        };
        section.table(
            &["Wait from one event to the next", "Of all time", "Median", "Mean"],
            bottlenecks.iter().take(MAX_ROWS).map(row),
        );
        let listed = if bottlenecks.len() > MAX_ROWS {
            format!(" Listed: the {MAX_ROWS} weightiest of {}.", bottlenecks.len())
        } else {
            String::new()
        };
        section.note(&format!("The median of a wait is approximate.{listed}"));
        (!bottlenecks.is_empty()).then_some(section)
    }

    fn variants(&self) -> Option<Section> {
        let all = &self.cases.variants;
        let common: Vec<&Variant> = all
            .iter()
            .take(MAX_ROWS)
            .filter(|variant| variant.count >= MIN_VARIANT_CASES)
            .collect();
        let mut section = Section::new("variants", "The commonest variants");
        let share = short_percent(
            common.iter().map(|variant| variant.count).sum::<f64>() / self.cases.total,
        );
        let of_all = if self.cases.is_drawn {
            String::new()
        } else {
            format!(" of {}", thousands(all.len() as f64))
        };
        section.note(&format!(
            "A variant is one order of activities. Listed: {}{of_all}, with {share} of the cases.",
            common.len()
        ));
        let row = |&variant: &&Variant| {
            let median = quantile([variant], 0.5);
            [
                self.case(&variant.string, Vec::new()),
                self.cases.cell(variant.count, self.cases.total),
                Cell::duration(median),
            ]
        };
        section.table(&["Variant", "Cases", "Median time"], common.iter().map(row));
        (!common.is_empty()).then_some(section)
    }

    fn set_aside(&self, sample: Option<&Sample>) -> Result<Option<Section>> {
        let model = self.stage.model;
        let odd = sample.map(|sample| model.set_aside(sample)).transpose()?.unwrap_or_default();
        let total: u64 = odd.iter().map(|(example, _)| u64::from(example.count)).sum();
        let mut section =
            Section::new("set-aside", &format!("Set aside as odd: {}", count(total, "case")));
        section.note("They stand far apart from the rest, so `detect` flags their like. Run it on this log for their ids.");
        let mut rows = Vec::new();
        for (example, finding) in odd.iter().take(MAX_ROWS) {
            let before = model.alphabet.names_of(&example.string[..finding.score.position]);
            let mark = self.stage.mark(&before, finding.event.as_ref());
            rows.push([
                self.case(example.string, Vec::from_iter(mark)),
                Cell::text(&text::oddity(finding)),
                Cell::number(example.count),
            ]);
        }
        section.table(&["Activities", "Why", "Cases"], rows);
        Ok((total > 0).then_some(section))
    }

    /// A button that spells a case, and lights its path with these `marks`.
    fn case(&self, string: &[Symbol], marks: Vec<Mark>) -> Cell {
        let names = self.stage.model.alphabet.names_of(string);
        Cell::text(&in_runs(&names)).with_action(&Action {
            path: self.stage.path(&names),
            marks,
            ..Action::default()
        })
    }
}

/// How many cases a model was learned from, and which of those no share counts.
pub(super) fn case_counts(&Training { strings, cut_off, copies, .. }: &Training) -> Option<String> {
    let mut text = format!("Cases: {}.", thousands(strings as f64));
    if cut_off > 0 {
        text += &format!(
            " The log's start or end seems to cut off {} of them, so only their waits are counted.",
            thousands(cut_off as f64)
        );
    }
    if copies > 0 {
        text += &format!(" Taken for copies, and not counted: {}.", thousands(copies as f64));
    }
    (strings > 0).then_some(text)
}
