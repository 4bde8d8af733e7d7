//! What detection finds, and how well it does, in words.

use super::events;
use crate::apply::{Delay, Detection, Detector, Deviation, Edit, Finding, Totals};
use crate::display::{count, duration, number, percent, printable, quoted};
use crate::learn::Outliers;
use crate::model::Reason;
use crate::{Example, Line, Model};

/// The most training strings that are listed as set aside: a few screens.
const MAX_LISTED: usize = 200;

/// The most lines of one entry of a raw log that are shown: the top of a stack trace.
const MAX_TRACE_LINES: usize = 6;

/// A row with tabs between the id, the score, the event that fits least, what was expected there,
/// the reason for the score, and any repair. Under it come the lines of a raw log, indented.
pub fn finding(finding: &Finding<'_>) -> String {
    let id = match &finding.id {
        Some(id) => printable(id),
        None => finding.line.to_string().into(),
    };
    let score = number(finding.score.value);
    let expected =
        if finding.expected.is_empty() { "(not known)".into() } else { events(&finding.expected) };
    let mut row = format!(
        "{id}\t{score}\t{}\texpected {expected}\t{}",
        least_likely(finding),
        reason(finding)
    );
    if !finding.repair.is_empty() {
        row += &format!("\t{}", repair(finding));
    }
    for line in raw_lines(finding) {
        row += &format!("\n{line}");
    }
    row
}

/// The lines of a raw log around a finding, each after its number.
pub(crate) fn raw_lines(finding: &Finding<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for Line { number, text } in &finding.lines {
        for (index, line) in text.lines().take(MAX_TRACE_LINES).enumerate() {
            let number = if index == 0 { number.to_string() } else { String::new() };
            lines.push(format!("{number:>9} | {}", printable(&line.replace('\t', "    "))));
        }
    }
    lines
}

pub(crate) fn repair(finding: &Finding<'_>) -> String {
    finding.repair.iter().map(edit).collect::<Vec<_>>().join(", ")
}

fn edit(Edit { deviation, position, symbol }: &Edit) -> String {
    let symbol = quoted(symbol);
    match deviation {
        Deviation::Skipped if *position == 0 => format!("skipped {symbol} at the start"),
        Deviation::Skipped => format!("skipped {symbol} after event {position}"),
        Deviation::Extra => format!("extra {symbol} at event {}", position + 1),
        Deviation::Swapped => format!("swapped {symbol} at event {} with the next", position + 1),
    }
}

/// What a monitor has seen.
pub fn followed(Totals { events, cases, findings, open, crowded_out }: Totals) -> String {
    let mut text = format!(
        "Made {} in {} of {}, with {open} still open",
        count(findings, "finding"),
        count(events, "event"),
        count(cases, "case")
    );
    if crowded_out > 0 {
        text += &format!(". Too many cases were open at once, so {crowded_out} were closed early");
    }
    text
}

/// Why a training string was set aside.
pub(crate) fn oddity(finding: &Finding<'_>) -> String {
    if finding.symbol.is_some() { reason(finding) } else { least_likely(finding) }
}

pub(crate) fn least_likely(finding: &Finding<'_>) -> String {
    let position = finding.score.position;
    match &finding.event {
        Some(event) => format!("event {} is {}", position + 1, quoted(event)),
        None => format!("ends after {}", count(position, "event")),
    }
}

pub(crate) fn reason(finding: &Finding<'_>) -> String {
    let symbol = quoted(finding.symbol.as_deref().unwrap_or_default());
    let delay = finding.score.delay.map_or(String::new(), |Delay { seconds, usual_seconds }| {
        duration(seconds)
            + &usual_seconds.map_or(String::new(), |usual| format!(", usually {}", duration(usual)))
    });
    match finding.score.reason {
        Reason::UnlikelyEvent => "unlikely event".into(),
        Reason::UnlikelyThroughout => "unlikely throughout".into(),
        Reason::UnusualCounts => "unusual counts".into(),
        Reason::RareSymbol => format!("has the rare {symbol}"),
        Reason::MissingSymbol => format!("lacks {symbol}"),
        Reason::NewLine => "fits no template".into(),
        Reason::SlowStep => format!("slow step: took {delay}"),
        Reason::Stalled => format!("stalled: silent for {delay}"),
    }
}

/// How many of `all` strings a detector of `model` has `flagged`, and how many it would by chance.
pub fn flagged(model: &Model, detector: &Detector<'_>, flagged: u64, all: u64) -> String {
    let is_calibrated = model.training.calibration.is_some();
    let mut text = format!(
        "Flagged {flagged} of {}, with a score above {}. Of normal ones, expect about {} to be \
         flagged, going by {}",
        count(all, "string"),
        number(detector.threshold()),
        rate(detector.false_alarms()),
        if is_calibrated { "held-out strings" } else { "strings drawn from the model" }
    );
    if let Some(lower) = detector.false_alarms_without_set_aside() {
        text += &format!(
            ", or {} if the training strings that were set aside are anomalies",
            rate(lower)
        );
    }
    text
}

/// A rate of false alarms, which is never shown as zero.
fn rate(share: f64) -> String {
    const LEAST_WITH_ONE_DECIMAL: f64 = 0.0015;
    if share < LEAST_WITH_ONE_DECIMAL {
        format!("{:.2}%", (1e4 * share).ceil() / 100.0)
    } else {
        percent(share)
    }
}

/// What it means that so many rows of a sample are `flagged` as outliers.
pub fn outliers(outliers: &Outliers, flagged: usize) -> String {
    let all = count(outliers.rows(), "string");
    if outliers.stand_apart() || flagged == 0 {
        format!("Flagged {flagged} of {all}")
    } else {
        format!(
            "Flagged {flagged} of {all}. None stands apart from the rest, so those are only the strangest"
        )
    }
}

/// The list of the training strings that were set aside, as [`Model::set_aside`] gives them.
pub fn set_aside(model: &Model, strings: &[(Example<'_>, Finding<'_>)]) -> String {
    let total: u64 = strings.iter().map(|(example, _)| u64::from(example.count)).sum();
    let mut rows = vec![super::header(["first at", "times", "why", "string"])];
    for (example, finding) in strings.iter().take(MAX_LISTED) {
        let string = quoted(&model.spell(example.string));
        rows.push(vec![
            example.place.to_string(),
            example.count.to_string(),
            oddity(finding),
            string,
        ]);
    }
    let mut text = format!(
        "Set aside {} as anomalies:\n{}",
        count(total, "training string"),
        super::columns(&rows)
    );
    if strings.len() > MAX_LISTED {
        text += &format!("\nand {} more", strings.len() - MAX_LISTED);
    }
    text
}

pub(super) fn detection(detection: &Detection) -> String {
    let normal: Vec<String> = detection.normal.iter().map(|label| quoted(label)).collect();
    let precision = detection.precision.map_or("undefined".into(), |share| format!("{share:.4}"));
    format!(
        "AUC {:.4} at finding the {} not labelled {}\n\
         Precision {precision}, recall {:.4} and F1 {:.4}, with {} of the normal strings flagged",
        detection.auc,
        count(detection.anomalies, "string"),
        normal.join(" or "),
        detection.recall,
        detection.f1,
        percent(detection.false_alarms),
    )
}
