//! What learning found out about the sample, in words.

use gramina::model::{Training, Verdict};
use gramina::{Model, Result, Sample, printable};

use crate::show::{columns, count, transition_table};

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Whether a DFA is minimal, and whether to trust it.
pub fn verdict(training: &Training) -> Vec<String> {
    let mut lines = Vec::new();
    if training.proved_minimal {
        lines.push("Proved minimal: no smaller complete DFA agrees with the sample".into());
    } else if let Some(bound) = training.lower_bound {
        lines.push(format!(
            "Not proved minimal: any complete DFA that agrees with the sample has at least {}",
            count(bound, "state")
        ));
    }
    let Some(verdict @ Verdict { bits, plain_bits, accuracy, guessing }) = training.verdict else {
        return lines;
    };
    let sizes = format!("{bits:.0} bits with the DFA, {plain_bits:.0} without");
    lines.push(if verdict.compresses() {
        format!("It compresses the sample: {sizes}")
    } else {
        format!("It does not compress the sample ({sizes}), so it may only memorise it: more strings would tell")
    });
    if let Some((accuracy, guessing)) = accuracy.zip(guessing) {
        let warning = if accuracy - guessing < 0.2 * (1.0 - guessing) {
            ". Do not rely on this model"
        } else {
            ""
        };
        let noise =
            if training.noise.is_some() { ", against labels as noisy as these" } else { "" };
        lines.push(format!(
            "Estimated accuracy on new strings: {}{noise} (guessing gives {}){warning}",
            percent(accuracy),
            percent(guessing)
        ));
    } else if training.method == "search" {
        lines.push("Its accuracy on new strings could not be estimated".into());
    }
    lines
}

/// The training strings that a DFA disagrees with.
pub fn mislabelled(model: &Model, sample: &Sample) -> String {
    let wrong = sample.examples().filter_map(|example| {
        let (label, class) = (example.label?, model.dfa()?.classify(example.string));
        (label != class).then_some((example, [label, class]))
    });
    let mut wrong: Vec<_> = wrong.collect();
    wrong.sort_by_key(|(example, _)| (example.place.file, example.place.line));
    let strings: u64 = wrong.iter().map(|(example, _)| u64::from(example.count)).sum();
    let heading = format!(
        "The model thinks {} mislabelled ({})",
        count(strings, "string"),
        percent(model.training.noise.unwrap_or(0.0))
    );
    let rows = wrong.iter().map(|(example, classes)| {
        let [label, class] = classes.map(|class| printable(model.classes.name(class)).into_owned());
        vec![
            example.place.to_string(),
            label,
            class,
            printable(&model.spell(example.string)).into_owned(),
        ]
    });
    let rows: Vec<_> = [["where", "label", "model", "string"].map(String::from).into()]
        .into_iter()
        .chain(rows)
        .collect();
    if wrong.is_empty() { heading } else { format!("{heading}:\n{}", columns(&rows)) }
}

/// The first `limit` of the minimal DFAs, each with a string that tells it from the first.
pub fn alternatives(models: &[Model], limit: usize) -> Result<String> {
    let mut parts = vec![match models.len() {
        1 => "Only 1 minimal complete DFA agrees with the sample".into(),
        found if found > limit => {
            format!("More than {limit} minimal complete DFAs agree with the sample")
        }
        found => format!("{found} minimal complete DFAs agree with the sample"),
    }];
    for (model, number) in models.iter().take(limit).zip(1..).filter(|_| models.len() > 1) {
        let telling = model.counterexample(&models[0])?.map(|names| {
            let string: Vec<_> = names.iter().map(|name| model.alphabet.symbol(name)).collect();
            format!(": label {} to tell it from DFA 1", printable(&model.spell(&string)))
        });
        parts.push(format!(
            "DFA {number}{}\n{}",
            telling.unwrap_or_default(),
            transition_table(model)
        ));
    }
    Ok(parts.join("\n\n"))
}
