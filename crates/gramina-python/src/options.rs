//! Options from Python. A group of them comes as JSON, so the library's own types define the names.

use std::str::FromStr;

use gramina::display::quoted;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::UsageError;

pub fn parse<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    // By way of a value, so that a message names the option and not a place in the JSON.
    let value: Value = serde_json::from_str(json)
        .map_err(|_| UsageError::new_err("an option cannot be infinite or NaN"))?;
    serde_path_to_error::deserialize(value).map_err(|fault| {
        // serde speaks of Rust's types.
        let message = fault.to_string().replace("usize", "a whole number from 0 up");
        let message = message.replace("f64", "a number").replace("variant", "value");
        // The keywords of a reading stand beside the others in Python.
        let [message, name] = [message, fault.path().to_string()]
            .map(|text| text.trim_start_matches("reading.").to_owned());
        UsageError::new_err((message, [name]))
    })
}

/// One of an enum's names. `what` says what they are, for the message.
pub fn choice<T: FromStr>(what: &str, name: &str) -> PyResult<T> {
    name.parse().map_err(|_| UsageError::new_err(format!("{} is not {what}", quoted(name))))
}
