//! What a report says of a classifier: its classes, and how well it tells them apart.

use std::cmp::Reverse;

use super::section::{Cell, Section};
use crate::apply::Confusion;
use crate::display::{percent, thousands};
use crate::model::{Classify, CrossValidation};
use crate::{Class, Model, Sample};

/// The most classes in a confusion matrix, and in a list. A larger matrix cannot be read.
const MAX_MATRIX_CLASSES: usize = 20;
const MAX_LISTED: usize = 200;
/// So many rows are in view at first.
const FIRST_ROWS: usize = 12;

/// `None` unless the model is a classifier, or an acceptor whose classes have names.
pub(super) fn section(model: &Model, sample: Option<&Sample>) -> Option<Section> {
    let classifier = model
        .automaton
        .classifier()
        .filter(|_| !(model.is_acceptor() && model.classes.is_polar()))?;
    let names = model.classes.names();
    let mut section = Section::new("classes", &format!("Its {} classes", names.len()));
    let validation = model.training.cross_validation.as_ref();
    if let Some(CrossValidation { accuracy, guessing, .. }) = validation {
        let [accuracy, guessing] = [*accuracy, *guessing].map(percent);
        section.text(&format!("It is right on about {accuracy} of new strings. The baseline, always guessing the commonest class, is right on {guessing}."));
    }
    let sizes = class_sizes(model, classifier, sample);
    let total: f64 = sizes.iter().sum();
    let confusion = validation.map(Confusion::from);
    let mut classes: Vec<Class> = (0..names.len() as Class).collect();
    classes.sort_by_key(|&class| Reverse(sizes[class as usize] as u64));
    let row = |&class: &Class| {
        let size = sizes[class as usize];
        let rate = |of: fn(&Confusion, Class) -> Option<f64>| {
            confusion.as_ref().and_then(|it| of(it, class)).map(Cell::share).unwrap_or_default()
        };
        let size = if total > 0.0 {
            Cell::number(thousands(size)).with_bar(size / total)
        } else {
            Cell::default()
        };
        [
            Cell::text(model.classes.name(class)),
            size,
            rate(Confusion::recall),
            rate(Confusion::precision),
        ]
    };
    section.table_showing(
        FIRST_ROWS,
        &["Class", "Training strings", "Recall", "Precision"],
        classes.iter().take(MAX_LISTED).map(row),
    );
    if let Some(confusion) = &confusion {
        section.note("Recall is the share of a class that is found, and precision the share of its predictions that are right. Higher is better for both.");
        add_confusion(&mut section, model, confusion, &classes);
    }
    Some(section)
}

/// They are zeros if they are not known.
fn class_sizes(model: &Model, classifier: &dyn Classify, sample: Option<&Sample>) -> Vec<f64> {
    let classes = 0..model.classes.names().len() as Class;
    match (sample, classifier.class_models()) {
        (Some(sample), _) => {
            classes.map(|class| sample.strings_labelled(Some(class)) as f64).collect()
        }
        (None, Some(own)) => own.iter().map(|class| class.prior).collect(),
        (None, None) => classes.map(|_| 0.0).collect(),
    }
}

/// `classes` has the largest first.
fn add_confusion(section: &mut Section, model: &Model, confusion: &Confusion, classes: &[Class]) {
    let shown = &classes[..classes.len().min(MAX_MATRIX_CLASSES)];
    let mut header = vec!["True class ↓, predicted →"];
    header.extend(shown.iter().map(|&class| model.classes.name(class)));
    let row = |&actual: &Class| {
        let whole = confusion.strings_of(actual).max(1) as f64;
        let cell = |&given: &Class| {
            let strings = confusion.get(actual, given) as f64;
            Cell::number(thousands(strings)).with_bar(strings / whole)
        };
        [Cell::text(model.classes.name(actual))]
            .into_iter()
            .chain(shown.iter().map(cell))
            .collect::<Vec<_>>()
    };
    section.table_showing(MAX_MATRIX_CLASSES, &header, shown.iter().map(row));
    let which = if shown.len() < classes.len() {
        format!(" of the {} largest classes", shown.len())
    } else {
        String::new()
    };
    section.note(&format!("This confusion matrix counts held-out strings{which}. A good classifier has nearly all on the diagonal."));
}
