//! What learning has to say besides the model: what it read, its steps, and its doubts.

use super::{columns, header, transition_table};
use crate::apply::Comparison;
use crate::display::{count, percent, printable};
use crate::learn::{Curve, LearnsFrom, Method};
use crate::model::{Lattice, Step};
use crate::{ACCEPT, Classes, Model, Result, Sample};

/// The most classes that the description of a sample names.
const MAX_NAMED_CLASSES: usize = 25;
/// A machine with more than a few states, and fewer traces than this for each, gets a warning. These are
/// rules of thumb.
const FEW_STATES: usize = 10;
const MIN_TRACES_PER_STATE: usize = 3;
/// So does a transducer that is wholly right less often than this.
const MIN_USEFUL_ACCURACY: f64 = 0.3;

/// A sample's size, labels and symbols, on one line.
pub fn describe_sample(sample: &Sample) -> String {
    if let Some(outputs) = sample.output_alphabet() {
        return format!(
            "{} over {} ({}) and {}, {} in all",
            count(sample.strings(), "pair"),
            count(sample.alphabet().len(), "input"),
            sample.split(),
            count(outputs.len(), "output"),
            count(sample.events() - sample.strings(), "step")
        );
    }
    let names: Vec<&str> = match sample.classes() {
        Classes::Polar(_) => vec!["negative", "positive"],
        Classes::Named(names) => names.iter().map(String::as_str).collect(),
    };
    let labels = (0..).map(Some).zip(names.iter().copied()).take(MAX_NAMED_CLASSES);
    let mut parts = Vec::new();
    for (label, name) in labels.chain([(None, "unlabelled")]) {
        let strings = sample.strings_labelled(label);
        if strings > 0 {
            parts.push(format!("{strings} {}", printable(name)));
        }
    }
    if names.len() > MAX_NAMED_CLASSES {
        parts.push("…".into());
    }
    format!(
        "{} ({}) over {} ({}), {} in all",
        count(sample.strings(), "string"),
        parts.join(", "),
        count(sample.alphabet().len(), "symbol"),
        sample.split(),
        count(sample.events() - sample.strings(), "event")
    )
}

/// What the user may not expect of how `model` has used `sample`.
pub fn learning_notes(model: &Model, sample: &Sample) -> Vec<String> {
    let training = &model.training;
    let mut notes = Vec::new();
    let learns_from = training.method.parse().ok().map(Method::learns_from);
    let uses_labels = learns_from == Some(LearnsFrom::Labels);
    let unused = sample.strings() - training.strings;
    // A user who names the normal labels means the others to be left out.
    if unused > 0 && training.normal.is_empty() {
        let noun = if uses_labels { "unlabelled string" } else { "negative string" };
        notes.push(format!("{} leaves out the {}", training.method, count(unused, noun)));
    }
    if uses_labels && let Some(conflict) = sample.first_conflict() {
        notes.push(format!("{conflict}, so no exact rule gives these labels"));
    }
    if model.split != sample.split() && model.sides().is_none() {
        notes.push("the strings count as characters, spaces included, and not as words".into());
    }
    if model.sides().is_none()
        && sample.output_alphabet().is_some()
        && sample.pairs().all(|pair| pair.input.len() == 1)
    {
        notes.push("every pair has a single input; if some have more, name their separator or the column of their case".into());
    }
    if let Ok(machine) = model.machine()
        && machine.table().state_count()
            > FEW_STATES.max(sample.examples().len() / MIN_TRACES_PER_STATE)
    {
        notes.push("the machine has many states for so few traces, and may only memorise them; it needs more, each from a reset".into());
    }
    if model.sides().is_some()
        && training.accuracy.is_some_and(|accuracy| accuracy < MIN_USEFUL_ACCURACY)
    {
        notes.push("few held-out inputs got their whole output; more pairs may help, but no method learns to move long parts of a string".into());
    }
    if training.copies > 0 {
        let copies = count(training.copies, "string");
        notes.push(format!(
            "the sample looks copied in whole or in part, so {copies} counted as copies of others"
        ));
    }
    notes
}

/// Each decision of a trace, after the merges that were tried for it.
pub fn steps(trace: &[Step]) -> String {
    let mut lines = Vec::new();
    // Step 0 is only the prefix tree.
    for (number, step) in trace.iter().enumerate().skip(1) {
        lines.push(format!("Step {number}"));
        lines.extend(step.attempts.iter().map(|attempt| format!("  {attempt}")));
        lines.push(format!("  So {}", step.outcome));
    }
    lines.join("\n")
}

/// The training strings that a model disagrees with.
pub fn mislabelled(model: &Model, sample: &Sample) -> Result<String> {
    if model.transducer().is_ok() {
        return wrong_outputs(model, sample);
    }
    let sample = &LearnsFrom::Labels.select(sample).split_as(model.split);
    let all_wrong = model.mislabelled(sample)?;
    let strings: u64 = all_wrong.iter().map(|wrong| u64::from(wrong.example.count)).sum();
    let share = percent(model.training.noise.unwrap_or(0.0));
    let has_labels = sample.strings_labelled(Some(ACCEPT)) < sample.strings();
    let heading = if has_labels {
        format!("The model thinks {} mislabelled ({share})", count(strings, "string"))
    } else {
        format!("The expression leaves out {} ({share})", count(strings, "stray"))
    };
    if all_wrong.is_empty() {
        return Ok(heading);
    }
    let mut rows = vec![if has_labels {
        header(["where", "label", "model", "string"])
    } else {
        header(["where", "string"])
    }];
    for wrong in all_wrong {
        let mut row = vec![wrong.example.place.to_string()];
        if has_labels {
            row.extend(
                [wrong.label, wrong.predicted]
                    .map(|class| printable(model.classes.name(class)).into()),
            );
        }
        row.push(printable(&sample.alphabet().spell(wrong.example.string, sample.split())).into());
        rows.push(row);
    }
    Ok(format!("{heading}:\n{}", columns(&rows)))
}

/// The outputs of the training pairs that a machine disagrees with.
fn wrong_outputs(model: &Model, sample: &Sample) -> Result<String> {
    let transducer = model.transducer()?;
    let name = |output| printable(transducer.output_alphabet().name(output)).into_owned();
    let mut rows = vec![header(["where", "step", "input", "output", "model"])];
    for pair in sample.pairs() {
        let answers = &pair.output[pair.output.len() - pair.input.len()..];
        let own = transducer.transduce(pair.input).unwrap_or_default();
        for at in (0..own.len()).filter(|&at| own[at] != answers[at]) {
            let input = printable(model.alphabet.name(pair.input[at])).into();
            rows.push(vec![
                pair.place.to_string(),
                (at + 1).to_string(),
                input,
                name(answers[at]),
                name(own[at]),
            ]);
        }
    }
    let share = percent(model.training.noise.unwrap_or(0.0));
    let heading = format!("The model thinks {} wrong ({share})", count(rows.len() - 1, "output"));
    Ok(if rows.len() == 1 { heading } else { format!("{heading}:\n{}", columns(&rows)) })
}

/// The first `limit` of the minimal DFAs, each with a string that tells it from the first.
pub fn alternatives(models: &[Model], limit: usize) -> Result<String> {
    let found = models.len();
    if found == 1 {
        return Ok("Only 1 minimal complete DFA agrees with the sample".into());
    }
    let how_many = if found > limit { format!("More than {limit}") } else { found.to_string() };
    let mut parts = vec![format!("{how_many} minimal complete DFAs agree with the sample")];
    for (model, number) in models.iter().take(limit).zip(1..) {
        let mut heading = format!("DFA {number}");
        if let Comparison::Different(difference) = model.compare(&models[0])? {
            let names = difference.symbols.iter();
            let string: Vec<_> = names.map(|name| model.alphabet.symbol(name)).collect();
            let string = model.spell(&string);
            heading += &format!(": label {} to tell it from DFA 1", printable(&string));
        }
        parts.push(format!("{heading}\n{}", transition_table(model)));
    }
    Ok(parts.join("\n\n"))
}

/// A row for each size of sample.
pub fn curve(curve: &Curve) -> String {
    let mut rows = vec![header(["strings", "states", &curve.measure.to_string()])];
    for point in &curve.points {
        let score = format!("{:.4}", point.score);
        rows.push(vec![point.strings.to_string(), point.states.to_string(), score]);
    }
    columns(&rows)
}

/// How many quotients there are, and the blocks of each in the border set.
pub fn lattice(lattice: &Lattice) -> String {
    let quotients = count(lattice.quotients().len(), "quotient");
    let consistent = lattice.consistent_count();
    let mut text = format!("{quotients}, {consistent} consistent with the sample. The border set:");
    for quotient in lattice.border() {
        let kind = if quotient.deterministic { "DFA" } else { "NFA" };
        text += &format!("\n{kind}  {}", lattice.blocks(quotient).join(" "));
    }
    text
}
