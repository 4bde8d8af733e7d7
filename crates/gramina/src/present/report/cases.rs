//! The cases that a log's report counts: those that the model was learned from or, failing that, drawn ones.

use std::collections::BTreeMap;

use super::endings::Endings;
use super::section::{Cell, Section};
use crate::apply::draw_unsmoothed;
use crate::data::durations::between;
use crate::display::{short_percent, thousands};
use crate::{Model, Result, Sample, Split, Symbol};

/// The events to draw from a model. A round number that makes a share good to about one in a hundred.
const DRAWN_EVENTS: usize = 500_000;
/// The most endings that a card lists. It keeps the page small.
const MAX_ENDINGS: usize = 10;

/// A distinct order of activities.
pub(super) struct Variant {
    pub string: Vec<Symbol>,
    pub count: f64,
    /// How long its cases take from first event to last, where that is known.
    pub seconds: Vec<f64>,
}

pub(super) struct Cases<'a> {
    pub model: &'a Model,
    /// The commonest first.
    pub variants: Vec<Variant>,
    pub total: f64,
    pub is_drawn: bool,
    pub endings: Endings,
}

impl<'a> Cases<'a> {
    /// `None` unless `model` is a distribution over strings of words. Strings of characters would be raw lines.
    pub fn of(model: &'a Model, sample: Option<&Sample>) -> Result<Option<Self>> {
        if model.distribution().is_err() || model.split != Split::Words {
            return Ok(None);
        }
        let mut variants = match sample {
            Some(sample) => counted(model, sample),
            None => drawn(model)?,
        };
        variants.sort_by(|a, b| b.count.total_cmp(&a.count));
        let total = variants.iter().map(|variant| variant.count).sum();
        let endings = Endings::of(&model.alphabet, &variants);
        Ok(Some(Self { model, variants, total, is_drawn: sample.is_none(), endings }))
    }

    /// `count` as a share of `whole`. Drawn cases have no count that means anything.
    pub fn cell(&self, count: f64, whole: f64) -> Cell {
        let share = count / whole;
        if self.is_drawn {
            return Cell::share(share);
        }
        Cell::number(format!("{} · {}", short_percent(share), thousands(count))).with_bar(share)
    }

    /// Adds a table of how some cases end, given how many have each ending.
    pub fn add_endings(
        &self,
        section: &mut Section,
        header: &str,
        counts: &BTreeMap<Option<Symbol>, f64>,
    ) {
        let whole = counts.values().sum();
        let row =
            |(ending, count)| [Cell::text(self.endings.name(ending)), self.cell(count, whole)];
        section.table(&[header, "Cases"], ranked(counts).into_iter().take(MAX_ENDINGS).map(row));
    }
}

/// The entries of `counts`, the greatest first.
pub(super) fn ranked<K: Copy>(counts: &BTreeMap<K, f64>) -> Vec<(K, f64)> {
    let mut entries: Vec<(K, f64)> = counts.iter().map(|(&key, &count)| (key, count)).collect();
    entries.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    entries
}

/// The seconds that this `share` of the cases of these `variants` take at most, if any were timed.
pub(super) fn quantile<'a>(
    variants: impl IntoIterator<Item = &'a Variant>,
    share: f64,
) -> Option<f64> {
    let mut seconds: Vec<f64> =
        variants.into_iter().flat_map(|variant| &variant.seconds).copied().collect();
    seconds.sort_by(f64::total_cmp);
    let place = share * seconds.len().checked_sub(1)? as f64;
    let [below, above] = [place.floor(), place.ceil()].map(|place| seconds[place as usize]);
    Some(below + place.fract() * (above - below))
}

/// The variants that learning has counted.
fn counted(model: &Model, sample: &Sample) -> Vec<Variant> {
    let has_copies = model.training.copies > 0;
    let whole = if model.training.cut_off > 0 { &sample.without_cut_off() } else { sample };
    let originals = if has_copies { &whole.without_copies() } else { whole };
    let mut by_string = BTreeMap::<&[Symbol], (f64, Vec<f64>)>::new();
    for example in originals.examples() {
        by_string.entry(example.string).or_default().0 += f64::from(example.count);
    }
    let timed =
        if model.training.timing.is_some() { sample.timed_cases(has_copies) } else { Vec::new() };
    for case in timed.iter().filter(|case| case.is_cut == [false; 2]) {
        let times = &case.times.events;
        by_string
            .entry(case.string)
            .and_modify(|(_, seconds)| seconds.push(between(times[0], times[times.len() - 1])));
    }
    let own = sample.alphabet().numbered_in(&model.alphabet);
    let variant = |(string, (count, seconds)): (&[Symbol], _)| Variant {
        string: string.iter().map(|&symbol| own[symbol as usize]).collect(),
        count,
        seconds,
    };
    by_string.into_iter().map(variant).collect()
}

fn drawn(model: &Model) -> Result<Vec<Variant>> {
    let drawn = draw_unsmoothed(model, DRAWN_EVENTS)?;
    Ok(drawn
        .into_iter()
        .map(|(string, count)| Variant { string, count, seconds: Vec::new() })
        .collect())
}
