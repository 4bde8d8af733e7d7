//! The model file: a model as JSON, with a header that names the format and its version.
//!
//! The header lets a file that cannot be read be told apart as newer, damaged or not a model at
//! all, since each of those needs different advice.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

use crate::display::printable;
use crate::{Error, Model, Result};

const FORMAT: &str = "gramina";
/// The version of the model file that this release writes, and the newest that it reads.
const VERSION: u64 = 2;

/// The whole file. `M` is a model when reading, and a reference to one when writing.
#[derive(Serialize, Deserialize)]
struct File<M> {
    format: String,
    version: u64,
    model: M,
}

/// What every version of the file has.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

impl Model {
    /// The text of a model file.
    pub fn to_json(&self) -> String {
        let file = File { format: FORMAT.into(), version: VERSION, model: self };
        serde_json::to_string(&file).expect("a model has only text for keys") + "\n"
    }

    /// Reads and checks the text of a model file.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        let json = json.as_ref();
        parse(json).map_err(|fault| Error::model(diagnose(json, &fault)))
    }
}

/// Whether a file that has this `start` is a model file, however it has been indented.
pub(super) fn recognise(start: &[u8]) -> bool {
    let header = format!(r#"{{"format":"{FORMAT}""#);
    start.iter().filter(|byte| !byte.is_ascii_whitespace()).take(header.len()).eq(header.as_bytes())
}

/// The model, or else the first fault in the file.
fn parse(json: &[u8]) -> Result<Model, String> {
    // The header comes first, so this spares a file of today's format a second pass.
    let is_current =
        json.starts_with(format!(r#"{{"format":"{FORMAT}","version":{VERSION},"#).as_bytes());
    let migrated = if is_current { None } else { migrate_from_1(json) };
    let file = serde_json::from_slice::<File<Model>>(migrated.as_deref().unwrap_or(json));
    let file = file.map_err(|fault| printable(&fault.to_string()).into_owned())?;
    if file.format != FORMAT || !(1..=VERSION).contains(&file.version) {
        return Err("its format or version is unknown".into());
    }
    file.model.validate().map_err(|fault| fault.to_string())?;
    Ok(file.model)
}

/// A file of format 1 in the terms of format 2. `None` if it is not such a file. Only the record of
/// training is parsed, as the automaton may be huge.
fn migrate_from_1(json: &[u8]) -> Option<Vec<u8>> {
    let file: File<BTreeMap<&str, &RawValue>> = serde_json::from_slice(json).ok()?;
    if file.version != 1 {
        return None;
    }
    let mut training: Map<String, Value> =
        serde_json::from_str(file.model.get("training")?.get()).ok()?;
    migrate_reading(&mut training);
    if training.contains_key("calibration") {
        migrate_calibration(&mut training)?;
    }
    let training = to_raw_value(&training).ok()?;
    let mut model = file.model;
    model.insert("training", &training);
    serde_json::to_vec(&File { format: file.format, version: VERSION, model }).ok()
}

/// Format 1 remembered only columns, and its readers guessed less. This makes their choices.
fn migrate_reading(training: &mut Map<String, Value>) {
    let reading = json!({
        "columns": training.remove("columns").unwrap_or(json!({})),
        "separator": "none",
        "missing": "none",
        "lifecycle": "ignore",
        "cases": "separate",
        "rows": "oldest-first",
        "repeats": "keep",
    });
    training.insert("reading".into(), reading);
}

/// Format 1 had one anomaly score: the highest surprise, plus the scaled distance to the one nearest
/// profile. This writes that score in the terms of format 2.
fn migrate_calibration(training: &mut Map<String, Value>) -> Option<()> {
    let calibration = training.get_mut("calibration")?.as_object_mut()?;
    let profiles = calibration.get_mut("profiles")?.as_object_mut()?;
    let scale = profiles.remove("scale");
    profiles.insert("neighbours".into(), json!(1));
    let term = |weight: Value| json!({"weight": weight, "floor": 0, "usual": 0});
    let terms = json!({
        "highest": term(json!(1)),
        "mean": term(json!(0)),
        "distance": term(json!(scale)),
        "rarity": term(json!(0)),
        "penalty": 0,
    });
    calibration.insert("terms".into(), terms);
    calibration.insert("caution".into(), json!({"standard_errors": 0, "max_margin": 0}));
    calibration.insert("set_aside".into(), json!(0));
    calibration.insert("presence".into(), json!({"strings": 0, "with_symbol": []}));
    if let Some(rate) = calibration.remove("false_alarms") {
        training.insert("false_alarms".into(), rate);
    }
    Some(())
}

/// Says what a file with this `fault` is, and what to do about it.
fn diagnose(json: &[u8], fault: &str) -> String {
    if let Ok(Header { format, version }) = serde_json::from_slice(json)
        && format == FORMAT
        && version > VERSION
    {
        return format!(
            "this model is from a newer gramina (format version {version}, and this one reads up to {VERSION}); upgrade gramina"
        );
    }
    // A truncated file is not JSON, so the name of the format is looked for as text.
    let names_format = memchr::memmem::find(json, format!("\"{FORMAT}\"").as_bytes()).is_some();
    if names_format {
        format!("this model is damaged ({fault}); restore it or learn it again")
    } else {
        "this is not a gramina model; learn one, and save it as .json".into()
    }
}
