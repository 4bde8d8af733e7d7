//! Reading strings and models.

use std::io::{Cursor, Write};

use gramina::learn::Method;
use gramina::read::{Format, Input, ReadOptions};
use gramina::{Model, Result, Sample, SampleBuilder};
use serde_json::{Value, json};

use crate::common::*;

/// The format, and each example as `count×label:symbols`.
pub fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<(Format, Vec<String>)> {
    let input = Input::new(options).reader("input", Cursor::new(bytes.as_ref().to_vec()));
    let mut builder = SampleBuilder::new(None);
    let format = input.read(|record| builder.add(record))?.parts[0].format.unwrap();
    let sample = builder.finish()?;
    let examples = sample.examples().map(|example| {
        let symbols: Vec<_> =
            example.string.iter().map(|&symbol| sample.alphabet().name(symbol)).collect();
        let label = example.label.map_or("?", |class| sample.classes().name(class));
        format!("{}×{label}:{}", example.count, symbols.join("|"))
    });
    Ok((format, examples.collect()))
}

#[track_caller]
pub fn assert_reads(bytes: impl AsRef<[u8]>, format: Format, examples: &[&str]) {
    let read = read_with(bytes, &ReadOptions::default()).unwrap();
    assert_eq!(
        (read.0, read.1.iter().map(String::as_str).collect::<Vec<_>>()),
        (format, examples.to_vec())
    );
}

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, parts: &[&str]) {
    let message = read_with(bytes, &ReadOptions::default()).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn each_format_is_recognised() {
    assert_reads("ba\n\nε\nba\n", Format::Lines, &["1×?:", "2×?:b|a"]);
    assert_reads("007 7\nab\n", Format::Lines, &["1×?:007|7", "1×?:ab"]);
    assert_reads("+ ab\n-\tb\n? a\n+\n", Format::Stamina, &["1×+:", "1×?:a", "1×+:a|b", "1×-:b"]);
    assert_reads("3 2\n1 2 0 1\n0 0\n-1 1 10\n", Format::Abbadingo, &["1×0:", "1×1:0|1", "1×?:10"]);
    assert_reads("3 8\n2 5 4\n0\n1 7\n", Format::Pautomac, &["1×?:", "1×?:5|4", "1×?:7"]);
    assert_reads("ε", Format::Lines, &["1×?:"]);
    assert_reads("1 2\n1 0\n", Format::Abbadingo, &["1×1:"]);
}

#[test]
fn numbers_are_not_always_a_header() {
    assert_reads(
        "5 22\n5 22 5\n22 5 5 11 9\n",
        Format::Lines,
        &["1×?:22|5|5|11|9", "1×?:5|22", "1×?:5|22|5"],
    );
    assert_reads("-1 x\n+2 y\n", Format::Lines, &["1×?:+2|y", "1×?:-1|x"]);
}

#[test]
fn the_way_a_file_is_saved_does_not_matter() {
    for clean in ["+ a b\n- b\n+\n", "2 2\n1 2 a b\n0 1 b\n", "ab\nb\n"] {
        let utf16: Vec<u8> =
            format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let variants = [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace('\n', " \n\n\t").into_bytes(),
            clean.replace(' ', "\t").trim_end().into(),
            format!("\u{feff}{clean}").into_bytes(),
            utf16,
            [gzip(&clean[..3]), gzip(&clean[3..])].concat(),
        ];
        for variant in variants {
            assert_eq!(
                read_with(variant, &ReadOptions::default()).unwrap(),
                read_with(clean, &ReadOptions::default()).unwrap()
            );
        }
    }
    assert_reads("caf\u{e9}\u{a0}b\ncafe\u{301} b\n", Format::Lines, &["2×?:café|b"]);
    assert_reads("My sample\n\n2 2\n1 2 a b\n0 1 b\n", Format::Abbadingo, &["1×1:a|b", "1×0:b"]);
}

#[test]
fn a_file_that_is_nearly_a_format_is_refused_at_its_line() {
    assert_refused(
        "3 2\r\n1 2 0 1\r\n\r\n0 3 1 1\r\n1 1 0\r\n",
        &["input, line 4", "says 3", "2 symbols"],
    );
    assert_refused("1 2\n1 3 0 1\n", &["line 2", "says 3"]);
    assert_refused("3 2\n1 2 0 1\n0 1 1\n", &["line 1", "says 3", "after 2"]);
    assert_refused("1 2\n1 2 0 1\n0 1 1\n", &["line 3", "there are more"]);
    assert_refused(
        "1 2 0 1\n0 1 1\n1 0\n0 3 1 1 1\n1 1 0\n0 2 0 0\n1 2 1 1\n",
        &["header is missing"],
    );
    assert_refused("A title\n5 2\n1 1 0\n0 1 1\n1 3 0 0\n0 2 1 1\n1 0\n", &["line 5", "says 3"]);
    assert_refused("0 0\n0 1 1\n1 2 0 1\n0 3 1 1 1\n1 1 0\n0 2 0 0\n", &["header is missing"]);
    assert_refused("2 2\n1 3 010\n0 2 11\n", &["line 2", "says 3"]);
    assert_refused("5 2\n", &["ends after 0"]);
    assert_refused("+ ab\n-ba\n+ a\n", &["line 2", "\"-ba\"", "`format: lines`"]);
    assert_refused("\n \n", &["no strings"]);
    assert_refused(b"ab\ncaf\xe9\n", &["line 2", "UTF-8"]);
    let whole = gzip(&"abc\n".repeat(1000));
    assert_refused(&whole[..whole.len() - 5], &["truncated"]);
}

#[test]
fn line_numbers_hold_across_buffers() {
    assert_refused(
        "+ abcd\r\n".repeat(50_000) + "+ a\r\n" + &"+ abcd\r\n".repeat(50_000) + "oops",
        &["line 100002"],
    );
}

#[test]
fn labels_mean_positive_and_negative_in_any_spelling() {
    assert_reads(
        "3 2\nYES 1 a\nno 1 b\ntrue 1 c\n",
        Format::Abbadingo,
        &["1×YES:a", "1×no:b", "1×YES:c"],
    );
    assert_reads("3 2\n0 1 a\n1 1 b\n2 1 c\n", Format::Abbadingo, &["1×0:a", "1×1:b", "1×2:c"]);
}

/// The JSON pointer of every value in `value`.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(i, item)| pointers(item, format!("{at}/{i}"), all))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| pointers(item, format!("{at}/{key}"), all))
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {}
    }
    all.push(at);
}

/// Whatever value is damaged, the file is refused or gives a sound model.
pub fn assert_damage_is_caught(model: &Model) {
    let (clean, mut all) = (serde_json::from_str::<Value>(&model.to_json()).unwrap(), Vec::new());
    pointers(&clean, String::new(), &mut all);
    let mut refused = 0;
    for pointer in &all {
        for damage in [
            json!(0),
            json!(1),
            json!(-1),
            json!(4_000_000_000u32),
            json!(1e308),
            json!([]),
            json!(null),
        ] {
            let mut file = clean.clone();
            *file.pointer_mut(pointer).unwrap() = damage;
            let Ok(model) = Model::from_json(file.to_string().as_bytes()) else {
                refused += 1;
                continue;
            };
            model.dfa().inspect(|dfa| _ = model.classes.name(dfa.minimise().classify(&[0, 1])));
            model
                .automaton
                .distribution()
                .inspect(|&distribution| crate::models::assert_normalised(distribution, false));
        }
    }
    assert!(refused > all.len());
}

#[test]
fn damaged_models_are_refused() {
    assert_damage_is_caught(&learn(
        &Sample::labelled(&["abb", "bab"], &["ab"]).unwrap(),
        Method::Rpni,
    ));
    let strings: Vec<_> = (0..40).map(|n| "abc".repeat(n % 5)).collect();
    let options =
        gramina::learn::Options { alpha: Some(9.0), ..gramina::learn::Options::new(Method::Mdi) };
    assert_damage_is_caught(&learn_with(&Sample::unlabelled(&strings).unwrap(), options));
}
