//! What a model is, how it was learned, and how far to trust it, in a few lines.

use super::classes::{cross_validation, lopsided_classes};
use super::{columns, estimate, header, transition_table};
use crate::Model;
use crate::apply::Bottleneck;
use crate::display::{count, duration, number, percent, printable};
use crate::learn::{Learner, Search};
use crate::model::{
    Calibration, Candidate, CloseRival, Interaction, Measure, OfferedRegex, Queries, Rival,
    Training, Verdict, regex,
};

/// The most transitions, and the most symbols, that an overview lists: about a screen of them.
const MAX_LISTED: usize = 40;

/// Enough to show where the time goes, and few enough to read at a glance.
const MAX_BOTTLENECKS: usize = 10;

/// The quantile that shows how long a step takes when it is slow.
pub(crate) const SLOW_QUANTILE: f64 = 0.95;

/// A model that mends less than this share of the mistakes of guessing comes with a warning.
pub(super) const LEAST_USEFUL_GAIN: f64 = 0.2;

/// What a model is and how it was learned, in a few lines.
pub fn summary(model: &Model) -> String {
    summary_with(model, lopsided_classes(model))
}

/// The same for a page that has a table of the classes already.
pub(crate) fn summary_without_classes(model: &Model) -> String {
    summary_with(model, None)
}

/// The kind of a model, and its size.
pub(crate) fn size(model: &Model) -> String {
    let structure = model.automaton.structure();
    let size = structure.size();
    format!(
        "{} with {} and {} over {}",
        structure.title(),
        count(size.states, "state"),
        count(size.transitions, "transition"),
        count(size.symbols, "symbol")
    )
}

fn summary_with(model: &Model, classes: Option<String>) -> String {
    let training = &model.training;
    let structure = model.automaton.structure();
    let mut lines = Vec::from_iter(
        training.regex.iter().map(|text| format!("Regular expression: {}", printable(text))),
    );
    lines.push(size(model));
    if training.strings > 0 {
        lines.push(origin(training, if model.transducer().is_ok() { "pair" } else { "string" }));
    }
    lines.extend(uncounted(training));
    lines.extend(as_expression(model));
    lines.extend(knowledge(training));
    lines.extend(structure.notes());
    lines.extend(minimality(training));
    if let Some(verdict) = training.verdict {
        lines.push(compression(model, verdict));
        lines.extend(estimated_accuracy(training, verdict));
    }
    lines.extend(
        training.accuracy.map(|share| {
            format!("Estimated accuracy on new inputs: {} wholly right", percent(share))
        }),
    );
    lines.extend(cross_validation(model));
    lines.extend(classes);
    lines.extend(training.rival.as_ref().map(also_tried));
    if let Some(queries) = &training.queries {
        lines.push(questions(&training.method, queries));
        lines.push(printable(&queries.guarantee).into());
    }
    lines.extend(training.interaction.iter().flat_map(interaction));
    if !training.sample.is_empty() {
        let line = "The model file holds every training string, so that `update` can add more";
        lines.push(line.into());
    }
    if training.stopped_early && training.interaction.is_some() {
        lines.push("Stopped early: more inputs may give a better model".into());
    } else if training.stopped_early {
        lines.push("Stopped early: more time may give a better model".into());
    }
    lines.extend(training.offered_regex.as_ref().map(offer));
    lines.extend(close_rivals(&training.close_rivals));
    lines.join("\n")
}

/// The other expressions, each with a string whose label would decide between it and the first.
fn close_rivals(rivals: &[CloseRival]) -> Option<String> {
    let row = |rival: &CloseRival| {
        let verb = if rival.matches { "also matches" } else { "does not match" };
        vec![
            format!("  {}", printable(&rival.regex)),
            format!("{verb} \"{}\"", printable(&rival.string)),
        ]
    };
    let rows: Vec<_> = rivals.iter().map(row).collect();
    (!rows.is_empty()).then(|| format!("Nearly as good:\n{}", columns(&rows)))
}

/// The summary, and the transitions if they are few and no expression stands for them.
pub fn overview(model: &Model) -> String {
    let is_large = model.automaton.transitions().max(model.alphabet.len()) > MAX_LISTED;
    if is_large || model.training.regex.is_some() {
        return summary(model);
    }
    with_transitions(summary(model), model)
}

/// The summary with a distribution's entropy, then what else was tried, then every transition.
pub fn details(model: &Model) -> String {
    let mut text = summary(model);
    if let Ok(expected) = model.expectations(model) {
        let entropy = estimate(expected.entropy);
        let length = estimate(expected.length);
        text += &format!("\nEntropy {entropy} bits a string; expected length {length}");
    }
    text.extend(bottlenecks(model));
    if let Some(rows) = candidates(&model.training.candidates) {
        text += &format!("\n\n{}", columns(&rows));
    }
    with_transitions(text, model)
}

/// The steps that take most of the time, after a blank line.
fn bottlenecks(model: &Model) -> Option<String> {
    let mut rows = vec![header(["share of time", "median", "1 in 20 over", "from", "to"])];
    for Bottleneck { after, symbol, durations, share, .. } in
        model.bottlenecks().iter().take(MAX_BOTTLENECKS)
    {
        let [median, high] = [durations.median(), durations.quantile(SLOW_QUANTILE)].map(duration);
        rows.push(vec![
            percent(*share),
            median,
            high,
            printable(after).into(),
            printable(symbol).into(),
        ]);
    }
    (rows.len() > 1).then(|| format!("\n\nBottlenecks:\n{}", columns(&rows)))
}

fn with_transitions(text: String, model: &Model) -> String {
    let table = transition_table(model);
    if table.is_empty() { text } else { format!("{text}\n\n{table}") }
}

/// The method, and the setting that was given to it or chosen for it.
fn origin(training: &Training, noun: &str) -> String {
    let method = &training.method;
    let is_winner =
        |tried: &&Candidate| tried.chosen && tried.measure == Measure::HeldOutPerplexity;
    let setting = if let Some(Candidate { name, .. }) = training.candidates.iter().find(is_winner) {
        // The line names the method already.
        let name = name.strip_prefix(&format!("{method}, ")).unwrap_or(name);
        format!(" ({}, chosen on held-out strings)", printable(name))
    } else if let Some(alpha) = training.alpha {
        format!(" with α = {}", number(alpha))
    } else if let Some(k) = training.k {
        format!(" with k = {k}")
    } else {
        String::new()
    };
    format!("Learned from {} by {}{setting}", count(training.strings, noun), printable(method))
}

/// The training strings that did not count as the others did.
fn uncounted(training: &Training) -> Vec<String> {
    let mut lines = Vec::new();
    if training.copies > 0 {
        lines.push(format!("{} of those were taken for copies, and not counted", training.copies));
    }
    if training.cut_off > 0 {
        lines.push(format!(
            "{} of those were cut off by the start or the end of the log, and not counted",
            training.cut_off
        ));
    }
    let set_aside = training.calibration.as_ref().map_or(0.0, Calibration::share_set_aside);
    if set_aside > 0.0 {
        // Less would be shown as zero.
        let share = percent(set_aside.max(0.001));
        lines.push(format!(
            "About {share} of the strings stand apart, and detection takes them for anomalies"
        ));
    }
    lines
}

/// The rule that the default search has found as a DFA, if it is short enough to read.
fn as_expression(model: &Model) -> Option<String> {
    const MAX_STATES: usize = 12;
    const MAX_TRANSITIONS: usize = 500;
    const MAX_BYTES: usize = 50;
    let is_searched = model.training.method == Search::NAME && model.training.regex.is_none();
    let size = model.automaton.structure().size();
    let is_small = size.states <= MAX_STATES && size.transitions <= MAX_TRANSITIONS;
    let text = (is_searched && is_small).then(|| regex::write(model))?.ok()?;
    (text.len() <= MAX_BYTES).then(|| format!("As a regular expression: {}", printable(&text)))
}

fn offer(OfferedRegex { regex, strays }: &OfferedRegex) -> String {
    let which = if *strays == 0 {
        "All the strings".into()
    } else {
        format!("All the strings but {strays}")
    };
    format!("{which} match the regular expression {}", printable(regex))
}

fn also_tried(Rival { method, accuracy }: &Rival) -> String {
    format!(
        "Also tried: {}, with an estimated accuracy of {}",
        printable(method),
        percent(*accuracy)
    )
}

fn knowledge(training: &Training) -> Option<String> {
    let bounds = match (training.within, training.includes) {
        (true, true) => "lies within one given language, and includes the other",
        (true, false) => "lies within the given language",
        (false, true) => "includes the given language",
        (false, false) => return None,
    };
    Some(format!("It {bounds}"))
}

fn minimality(training: &Training) -> Option<String> {
    let data = if training.within || training.includes {
        "the sample and the knowledge"
    } else {
        "the sample"
    };
    if training.proved_minimal {
        return Some(format!("Proved minimal: no smaller complete DFA agrees with {data}"));
    }
    let bound = count(training.lower_bound?, "state");
    Some(format!(
        "Not proved minimal: any complete DFA that agrees with {data} has at least {bound}"
    ))
}

fn compression(model: &Model, verdict: Verdict) -> String {
    let is_regex = model.training.regex.is_some();
    let rule = if is_regex { "expression".into() } else { model.automaton.structure().title() };
    let sizes =
        format!("{:.0} bits with the {rule}, {:.0} without", verdict.bits, verdict.plain_bits);
    if verdict.compresses() {
        return format!("It compresses the sample: {sizes}");
    }
    format!(
        "It does not compress the sample ({sizes}), so it may only memorise it: more strings \
         would tell"
    )
}

fn estimated_accuracy(training: &Training, verdict: Verdict) -> Option<String> {
    let Some((accuracy, guessing)) = verdict.accuracy.zip(verdict.guessing) else {
        // Only a learner that chooses among DFAs tries to estimate it.
        let has_tried = !training.candidates.is_empty();
        return has_tried.then(|| "Its accuracy on new strings could not be estimated".into());
    };
    let mut line = format!("Estimated accuracy on new strings: {}", percent(accuracy));
    if training.noise.is_some() {
        line += ", against labels as noisy as these";
    }
    line += &format!(" (guessing gives {})", percent(guessing));
    if accuracy - guessing < LEAST_USEFUL_GAIN * (1.0 - guessing) {
        line += ". Do not rely on this model";
    }
    Some(line)
}

fn questions(method: &str, queries: &Queries) -> String {
    if queries.equivalence == 0 {
        return format!("It asked {} besides", count(queries.membership, "question"));
    }
    format!(
        "Learned by {} from {} about membership and {} about equivalence, whose tests took {}",
        printable(method),
        count(queries.membership, "question"),
        queries.equivalence,
        count(queries.tests, "more string")
    )
}

fn interaction(sent: &Interaction) -> Vec<String> {
    let mut lines = vec![format!(
        "Learned from {} and {}, of which the last {} only tested it",
        count(sent.inputs, "input"),
        count(sent.resets, "reset"),
        (sent.inputs + sent.resets).saturating_sub(sent.until_found)
    )];
    if sent.outvoted > 0 {
        lines.push(format!(
            "Answers disagreed: repeating outvoted {}, most often the last to {}",
            count(sent.outvoted, "answer"),
            printable(&sent.least_steady.join(" "))
        ));
    }
    lines.push(printable(&sent.guarantee).into());
    lines
}

/// What a learner tried, as rows under a header. `None` if it chose nothing.
fn candidates(candidates: &[Candidate]) -> Option<Vec<Vec<String>>> {
    let mut rows = vec![header(["tried", "states", &candidates.first()?.measure.to_string()])];
    for Candidate { name, states, score, chosen, .. } in candidates {
        let mark = if *chosen { " (chosen)" } else { "" };
        rows.push(vec![printable(name).into(), states.to_string(), format!("{score:.3}{mark}")]);
    }
    Some(rows)
}
