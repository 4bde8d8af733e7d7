//! Model files of each kind, as each format version wrote them. They must open and predict the same
//! in every later release, so never write them again: a new version gets a new folder.

use std::fs;
use std::path::Path;

use gramina::model::Kind;
use serde_json::Value;
use strum::VariantNames;

use crate::common::Folder;

const STRINGS: &str = "ε\na\nab\nabab\nbba\nabz\n";

fn alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => {
            a.iter().all(|(key, a)| b.get(key).is_some_and(|b| alike(a, b)))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b))
        }
        _ => a == b || a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-6),
    }
}

#[test]
fn stored_models_still_open_and_predict_the_same() {
    let folder = Folder::with(&[("more", "- bbbb\n")]);
    let mut kinds = Vec::new();
    for version in ["v1", "v2"] {
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(version);
        let expected: Value =
            serde_json::from_slice(&fs::read(stored.join("expected.json")).unwrap()).unwrap();
        for (name, commands) in expected.as_object().unwrap() {
            fs::copy(stored.join(name), folder.path(name)).unwrap();
            kinds.push(folder.json(&format!("info {name}"))["kind"].clone());
            for (command, rows) in commands.as_object().unwrap() {
                assert!(
                    alike(rows, &folder.rows(&format!("{command} {name}"), STRINGS).into()),
                    "{command} {name}"
                );
            }
        }
    }
    assert!(Kind::VARIANTS.iter().all(|&kind| kinds.contains(&kind.into())));
    folder.ok("update incremental.json more");
}

#[test]
fn a_stored_model_of_a_raw_log_keeps_its_templates_and_durations() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = Folder::with(&[]);
    fs::copy(root.join("tests/stored/v2/log.json"), folder.path("log.json")).unwrap();
    let log = fs::read_to_string(root.join("../../examples/shop-new.log")).unwrap();
    let rows = folder.rows("detect log.json", &log);
    let reasons: Vec<_> =
        rows.iter().filter(|row| row["anomalous"] == true).map(|row| &row["reason"]).collect();
    assert_eq!(reasons, ["unlikely-event", "slow-step", "new-line"]);
}
