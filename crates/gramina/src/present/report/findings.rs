//! The report of what `detect` or `outliers` has flagged.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::about;
use super::page::Page;
use super::scene::Scene;
use super::section::{Action, Cell, Mark, Section};
use super::stage::Stage;
use crate::apply::Finding;
use crate::display::{base_name, count, number, quoted, thousands};
use crate::learn::Outliers;
use crate::model::Reason;
use crate::present::text;
use crate::{Model, Result};

/// The most findings that have cards, and the most faults that are listed. They keep the page to a megabyte or two.
const MAX_CARDS: usize = 500;
const MAX_FAULTS: usize = 100;
/// The first few findings of each listed fault have cards, even if others are stranger.
const MIN_CARDS_PER_FAULT: usize = 3;
/// A card shows so many events on each side of the one that fits least.
const EVENTS_AROUND: usize = 8;

const CONTENTS: &str = "This is a report of findings, so it holds the ids and the events of flagged cases, and any raw lines around them.";

/// The report of the `findings` of `model` in the input called `name`. `verdict` says what they come to, as
/// [`text::flagged`] does. Findings that are not anomalous are left out.
pub fn of_findings(
    model: &Model,
    name: &str,
    verdict: &str,
    findings: &[Finding<'_>],
) -> Result<String> {
    let mut findings: Vec<&Finding<'_>> =
        findings.iter().filter(|finding| finding.score.anomalous).collect();
    findings.sort_by(|a, b| b.score.value.total_cmp(&a.score.value));
    let faults = faults(&findings);
    let carded = with_cards(&faults, findings.len());
    let up_to_fault = |&index: &usize| {
        let Finding { string, score, .. } = findings[index];
        &string[..string.len().min(score.position + 1)]
    };
    // One finding of each fault is pinned first, in case there is no room for all.
    let firsts = faults.iter().take(MAX_FAULTS).map(|(_, members)| &members[0]);
    let pinned: Vec<&[String]> = firsts.chain(&carded).map(up_to_fault).collect();
    let stage = Stage::new(0, model, &pinned)?;
    let listing = Listing { stage: &stage, findings, carded };

    let mut page = Page::new(&format!("Findings in {name}"), &[verdict, CONTENTS]);
    page.contents = CONTENTS;
    let (mut scene, cards) = Scene::of(&stage, None, None)?;
    scene.marks = listing.marks(0..listing.findings.len());
    page.add_scene((scene, cards));
    page.cards.extend(listing.carded.iter().map(|&index| listing.card(index)));
    if !faults.is_empty() {
        listing.add_faults(&mut page, &faults);
        page.answers.push(listing.cases());
    }
    page.background.push(about::of_model("about", "About the model", model).folded());
    Ok(page.to_string())
}

/// The report of the `outliers` of the input called `name`.
pub fn of_outliers(outliers: &Outliers, name: &str) -> Result<String> {
    let findings: Vec<_> = outliers.findings(false).collect();
    of_findings(outliers.model(), name, &text::outliers(outliers, findings.len()), &findings)
}

/// What is wrong, in words, and the places of the findings that have it.
type Fault = (String, Vec<usize>);

/// The commonest first.
fn faults(findings: &[&Finding<'_>]) -> Vec<Fault> {
    let mut faults = BTreeMap::<String, Vec<usize>>::new();
    for (index, finding) in findings.iter().enumerate() {
        faults.entry(fault(finding)).or_default().push(index);
    }
    let mut faults: Vec<Fault> = faults.into_iter().collect();
    faults.sort_by_key(|(_, members)| (Reverse(members.len()), members[0]));
    faults
}

/// What is wrong, in words that other findings may share.
fn fault(finding: &Finding<'_>) -> String {
    let event = finding.event.as_deref().map_or("the end".into(), quoted);
    let before = before(finding).last().map_or("the start".into(), |name| quoted(name));
    match finding.score.reason {
        Reason::UnlikelyEvent if finding.event.is_none() => format!("ends after {before}"),
        Reason::UnlikelyEvent => format!("{event} after {before}"),
        Reason::SlowStep => format!("slow from {before} to {event}"),
        Reason::Stalled => format!("stalled after {before}"),
        Reason::NewLine => format!("{event} fits no template"),
        Reason::UnlikelyThroughout
        | Reason::UnusualCounts
        | Reason::RareSymbol
        | Reason::MissingSymbol => text::reason(finding),
    }
}

fn before<'a>(finding: &'a Finding<'_>) -> &'a [String] {
    &finding.string[..finding.score.position.min(finding.string.len())]
}

/// The places of the findings that get cards, among so many in all.
fn with_cards(faults: &[Fault], all: usize) -> BTreeSet<usize> {
    let firsts = faults
        .iter()
        .take(MAX_FAULTS)
        .flat_map(|(_, members)| members.iter().take(MIN_CARDS_PER_FAULT));
    let mut carded: BTreeSet<usize> = firsts.copied().collect();
    for index in 0..all {
        if carded.len() < MAX_CARDS {
            carded.insert(index);
        }
    }
    carded
}

struct Listing<'a> {
    stage: &'a Stage<'a>,
    /// The strangest first.
    findings: Vec<&'a Finding<'a>>,
    carded: BTreeSet<usize>,
}

impl Listing<'_> {
    fn marks(&self, places: impl Iterator<Item = usize>) -> BTreeSet<Mark> {
        let mark = |finding: &Finding<'_>| self.stage.mark(before(finding), finding.event.as_ref());
        places.filter_map(|index| mark(self.findings[index])).collect()
    }

    fn add_faults(&self, page: &mut Page, faults: &[Fault]) {
        let mut rows = Vec::new();
        for (place, (fault, members)) in faults.iter().take(MAX_FAULTS).enumerate() {
            let mut card = Section::new(format!("fault-{place}"), fault);
            let listed: Vec<usize> =
                members.iter().copied().filter(|index| self.carded.contains(index)).collect();
            card.text(&format!(
                "{}{}.",
                count(members.len(), "finding"),
                of_which(listed.len(), members.len())
            ));
            card.table(
                &["Case", "Why", "Score"],
                listed.into_iter().map(|index| self.row(index, text::reason)),
            );
            let marks = self.marks(members.iter().copied()).into_iter().collect();
            let action = Action { card: Some(card.id.clone()), marks, ..Action::default() };
            let share = members.len() as f64 / self.findings.len() as f64;
            rows.push([
                Cell::text(fault).with_action(&action),
                Cell::number(thousands(members.len() as f64)).with_bar(share),
            ]);
            page.cards.push(card);
        }
        let mut section = Section::new("faults", "What goes wrong");
        section.table(&["Fault", "Findings"], rows);
        if faults.len() > MAX_FAULTS {
            section
                .note(&format!("These are the {MAX_FAULTS} commonest of {} faults.", faults.len()));
        }
        if self.stage.overview.is_some() {
            section.note("Red on the picture is where cases go wrong. Pick a fault or a case to see it alone. The figures there are those of the cases that the model was learned from.");
        }
        page.answers.push(section);
    }

    fn cases(&self) -> Section {
        let mut section = Section::new("findings", "The flagged cases");
        section.table(
            &["Case", "Fault", "Score"],
            self.carded.iter().map(|&index| self.row(index, fault)),
        );
        let all = self.findings.len();
        section.note(&format!(
            "{}{}. A higher score is stranger.",
            count(all, "finding"),
            of_which(self.carded.len(), all)
        ));
        section
    }

    fn row(&self, index: usize, why: fn(&Finding<'_>) -> String) -> [Cell; 3] {
        let finding = self.findings[index];
        let action = Action {
            card: Some(format!("finding-{index}")),
            path: self.stage.path(before(finding)),
            marks: self.marks([index].into_iter()).into_iter().collect(),
            ..Action::default()
        };
        [
            Cell::text(&name(finding)).with_action(&action),
            Cell::text(&why(finding)),
            Cell::number(number(finding.score.value)),
        ]
    }

    fn card(&self, index: usize) -> Section {
        let finding = self.findings[index];
        let position = finding.score.position;
        let mut card = Section::new(format!("finding-{index}"), &name(finding));
        card.text(&format!("Why: {}; {}.", text::reason(finding), text::least_likely(finding)));
        if !finding.expected.is_empty() && finding.score.delay.is_none() {
            card.text(&format!(
                "Expected there, with the probabilities: {}.",
                text::events(&finding.expected)
            ));
        }
        if !finding.repair.is_empty() {
            card.text(&format!("It would be normal but for this: {}.", text::repair(finding)));
        }
        let events = finding.string.iter().map(String::as_str).chain(["(the end)"]).enumerate();
        let near =
            events.take(position + EVENTS_AROUND + 1).skip(position.saturating_sub(EVENTS_AROUND));
        let row = |(at, name): (usize, &str)| {
            let event = if at == position {
                Cell::text(&format!("{name} ← here")).with_bar(1.0)
            } else {
                Cell::text(name)
            };
            [Cell::number(at + 1), event]
        };
        card.table_showing(2 * EVENTS_AROUND + 1, &["Place", "Event"], near.map(row));
        let lines = text::raw_lines(finding);
        if !lines.is_empty() {
            card.lines(lines.iter().map(String::as_str));
        }
        card
    }
}

/// Where there are several files, a string without an id has its file and its line as one.
fn name(finding: &Finding<'_>) -> String {
    let Some(id) = &finding.id else { return format!("line {}", finding.line) };
    id.rsplit_once(", line ")
        .map_or(id.clone(), |(file, line)| format!("{}, line {line}", base_name(file)))
}

/// Says how many are `listed`, unless that is `all`.
fn of_which(listed: usize, all: usize) -> String {
    if listed < all { format!(", of which this lists {listed}") } else { String::new() }
}
