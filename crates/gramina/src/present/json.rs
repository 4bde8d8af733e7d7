//! Models and results as JSON, for programs. The keys are listed in the manual's page on output,
//! and are part of the interface. JSON has no infinity, so an infinite value is `null`.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::text::SLOW_QUANTILE;
use crate::apply::{
    Accuracy, Bottleneck, Change, Comparison, Confusion, Detector, Edit, Evaluation, Event,
    Finding, UnusedTransition,
};
use crate::learn::Curve;
use crate::model::{Lattice, Quotient, Training};
use crate::read::TemplateList;
use crate::{Class, Line, Model};

/// What a model is and how it was learned.
pub fn facts(model: &Model) -> Value {
    let training = Training {
        calibration: None,
        timing: None,
        accuracy: None,
        sample: Vec::new(),
        ..model.training.clone()
    };
    let mut object = json!(training);
    object["kind"] = json!(model.automaton.kind().to_string());
    object["states"] = json!(model.automaton.states());
    object["transitions"] = json!(model.automaton.transitions());
    object["alphabet"] = model.alphabet.names().collect();
    object["symbols"] = json!(model.split);
    if let Some(calibration) = &model.training.calibration {
        object["set_aside"] = json!(calibration.share_set_aside());
        if let Ok(detector) = Detector::new(model, None) {
            object["expected_false_alarms"] = json!(detector.false_alarms());
        }
    }
    if let Some(templates) = &training.reading.templates {
        object["reading"]["templates"] = json!(templates.names());
    }
    if model.training.timing.is_some() {
        object["bottlenecks"] = model.bottlenecks().iter().map(bottleneck).collect();
    }
    if let Some(accuracy) =
        training.verdict.and_then(|verdict| verdict.accuracy).or(model.training.accuracy)
    {
        object["estimated_accuracy"] = json!(accuracy);
    }
    if model.automaton.classifier().is_some() {
        object["labels"] = json!(model.classes.names());
        object["accepts_and_rejects"] = json!(model.classes.is_polar());
        object["incremental"] = json!(!model.training.sample.is_empty());
    }
    if let Some(transducer) = model.automaton.transducer() {
        object["outputs"] = transducer.output_alphabet().names().collect();
    }
    if let Some(sides) = model.sides() {
        object["units"] = json!(sides.units);
    }
    if let Ok(machine) = model.machine() {
        object["guesses"] = json!(machine.guess_count());
    }
    if let Some(validation) = &training.cross_validation {
        object["estimated_accuracy"] = json!(validation.accuracy);
    }
    object
}

fn bottleneck(Bottleneck { after, symbol, states, durations, share }: &Bottleneck<'_>) -> Value {
    json!({
        "after": after,
        "symbol": symbol,
        "states": states,
        "share": share,
        "count": durations.count() as u64,
        "median_seconds": durations.median(),
        "p95_seconds": durations.quantile(SLOW_QUANTILE),
    })
}

/// The [`facts`] and, for a distribution, its entropy and expected length, which take longer.
pub fn details(model: &Model) -> Value {
    let mut object = facts(model);
    if let Ok(expected) = model.expectations(model) {
        object["entropy_bits"] = json!(expected.entropy.value);
        object["entropy_bits_error"] = json!(expected.entropy.error);
        object["expected_length"] = json!(expected.length.value);
        object["expected_length_error"] = json!(expected.length.error);
    }
    object
}

/// Events and their probabilities.
pub(super) fn events(events: &[(Event<'_>, f64)]) -> Value {
    let each = events.iter().map(|&(event, probability)| match event {
        Event::Symbol(name) => json!({"symbol": name, "prob": probability}),
        Event::Unknown => json!({"symbol": null, "prob": probability, "unknown": true}),
        Event::End => json!({"symbol": null, "prob": probability, "end": true}),
    });
    each.collect()
}

/// What detection says of one string. Its position is counted from 1.
pub fn finding(finding: &Finding<'_>) -> Value {
    let delay = finding.score.delay;
    let edit = |edit: &Edit| json!({"edit": edit.deviation.to_string(), "position": edit.position + 1, "symbol": edit.symbol});
    let line = |line: &Line| json!({"line": line.number, "text": line.text});
    json!({
        "id": finding.id.as_ref().map_or(json!(finding.line), |id| json!(id)),
        "anomalous": finding.score.anomalous,
        "score": finding.score.value,
        "reason": finding.score.reason.to_string(),
        "symbol": finding.symbol,
        "position": finding.score.position + 1,
        "event": finding.event,
        "expected": events(&finding.expected),
        "open": finding.score.open,
        "seconds": delay.map(|delay| delay.seconds),
        "usual_seconds": delay.and_then(|delay| delay.usual_seconds),
        "repair": finding.repair.iter().map(edit).collect::<Value>(),
        "lines": finding.lines.iter().map(line).collect::<Value>(),
    })
}

/// The measures of an evaluation of `model` that apply to it.
pub fn evaluation(model: &Model, evaluation: &Evaluation) -> Value {
    let mut object = json!({});
    if let Some(accuracy) = &evaluation.accuracy {
        object["strings"] = json!(evaluation.strings);
        object["accuracy"] = json!(accuracy.confusion.accuracy());
        object["guessing"] = json!(accuracy.confusion.guessing());
        object["recalls"] = by_label(accuracy, Confusion::recall);
        object["precisions"] = by_label(accuracy, Confusion::precision);
        object["labels"] = json!(accuracy.labels);
        object["confusion"] = json!(accuracy.matrix());
        if accuracy.labels.len() == 2 {
            object["bcr"] = json!(accuracy.confusion.bcr());
        }
    }
    if let Some(errors) = evaluation.outputs {
        object["accuracy"] = json!(errors.accuracy());
        object["symbol_error_rate"] = json!(errors.symbol_error_rate());
    }
    if let Some(completeness) = &evaluation.completeness {
        let transition = |&UnusedTransition { source, symbol, target }: &UnusedTransition| {
            let symbol = model.alphabet.name(symbol);
            json!({"source": source, "symbol": symbol, "target": target})
        };
        object["structurally_complete"] = json!(completeness.is_complete());
        let unused_transitions = completeness.unused_transitions.iter().map(transition);
        object["unused_transitions"] = unused_transitions.collect();
        object["unused_accepting_states"] = json!(completeness.unused_accepting_states);
    }
    object["strings"] = json!(evaluation.strings);
    if let Some(perplexity) = evaluation.perplexity {
        object["events"] = json!(perplexity.events);
        object["perplexity"] = json!(perplexity.value());
        object["next_accuracy"] = json!(evaluation.next_accuracy);
        object["impossible"] = json!(perplexity.impossible);
    }
    if let Some(detection) = &evaluation.detection {
        object["normal"] = json!(detection.normal);
        object["anomalies"] = json!(detection.anomalies);
        object["auc"] = json!(detection.auc);
        object["precision"] = json!(detection.precision);
        object["recall"] = json!(detection.recall);
        object["f1"] = json!(detection.f1);
        object["false_alarms"] = json!(detection.false_alarms);
    }
    object
}

/// An object with a `measure` of each class, under its label.
fn by_label(accuracy: &Accuracy, measure: fn(&Confusion, Class) -> Option<f64>) -> Value {
    let labels = accuracy.labels.iter().zip(0..);
    labels.map(|(label, class)| (label, measure(&accuracy.confusion, class))).collect()
}

/// One change between two logs.
pub fn change(change: &Change) -> Value {
    json!({
        "change": change.trend.to_string(),
        "symbol": change.symbol,
        "after": change.after,
        "from_start": change.from_start,
        "old": change.values[0],
        "new": change.values[1],
        "quantile": change.quantile,
        "weight": change.weight,
        "example_id": change.example_id,
        "example": change.example,
    })
}

/// How two models differ.
pub fn comparison(comparison: &Comparison) -> Value {
    match comparison {
        Comparison::Equivalent => {
            json!({"equivalent": true, "counterexample": null, "symbols": null})
        }
        Comparison::Different(difference) => json!({
            "equivalent": false,
            "counterexample": difference.text,
            "symbols": difference.symbols,
        }),
        Comparison::Outputs(differences) => json!({
            "equivalent": false,
            "counterexample": differences[0].inputs.join(" "),
            "symbols": differences[0].inputs,
            "differences": differences.iter().map(|each| json!({"inputs": each.inputs, "outputs": each.outputs, "guesses": each.are_guesses})).collect::<Value>(),
        }),
        Comparison::Divergence(bits) => json!({"kl_bits": bits.value, "kl_bits_error": bits.error}),
    }
}

/// An object for each size of sample.
pub fn curve(curve: &Curve) -> Vec<Value> {
    let measure = curve.measure.to_string();
    let points = curve.points.iter();
    points.map(|point| json!({"strings": point.strings, "states": point.states, &measure: point.score})).collect()
}

/// How many quotients there are, and the blocks of each in the border set.
pub fn lattice(lattice: &Lattice) -> Value {
    let describe = |quotient: &Quotient| json!({"blocks": lattice.blocks(quotient), "deterministic": quotient.deterministic});
    json!({
        "quotients": lattice.quotients().len(),
        "consistent": lattice.consistent_count(),
        "border": lattice.border().map(describe).collect::<Value>(),
    })
}

/// Writes an object for each line of a raw log. There may be millions, so no value is built.
pub fn write_templates<W: Write + ?Sized>(out: &mut W, list: &TemplateList) -> io::Result<()> {
    let endings: Vec<String> = list
        .counts
        .iter()
        .map(|(template, _)| format!(",\"template\":{}}}\n", json!(template)))
        .collect();
    for &(number, index) in &list.lines {
        out.write_all(br#"{"line":"#)?;
        serde_json::to_writer(&mut *out, &number)?;
        out.write_all(endings[index].as_bytes())?;
    }
    Ok(())
}
