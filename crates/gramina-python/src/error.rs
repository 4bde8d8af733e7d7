//! The library's errors as the package's exceptions, with options spelled as Python's keywords.

use std::ffi::CString;

use gramina::read::Summary;
use gramina::{Error, ErrorKind, Mention, Setting};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

pyo3::import_exception!(gramina._errors, UsageError);
pyo3::import_exception!(gramina._errors, DataError);
pyo3::import_exception!(gramina._errors, ModelError);
pyo3::import_exception!(gramina._errors, LimitError);

pub fn raise(error: Error) -> PyErr {
    let message = error.spelled(keyword);
    let options: Vec<String> = error.settings().map(|setting| setting.to_string()).collect();
    let file = error.place().map(|place| place.file.to_owned());
    let line = error.place().map(|place| place.line);
    // The arguments of `GraminaError`.
    let arguments = (message, options, file, line);
    match error.kind() {
        ErrorKind::Usage => UsageError::new_err(arguments),
        ErrorKind::Data => DataError::new_err(arguments),
        ErrorKind::Model => ModelError::new_err(arguments),
        ErrorKind::Limit => LimitError::new_err(arguments),
        ErrorKind::Io(kind) => std::io::Error::new(kind, arguments.0).into(),
    }
}

/// Raises what the command would say as notes, as warnings at the line that called the package.
pub fn warn(py: Python<'_>, notes: impl IntoIterator<Item = String>) -> PyResult<()> {
    const CALLER_OF_PACKAGE: i32 = 2;
    for note in notes {
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note)?, CALLER_OF_PACKAGE)?;
    }
    Ok(())
}

/// The notes on how an input was read.
pub fn notes(summary: &Summary) -> Vec<String> {
    summary.notes.iter().map(|note| note.spelled(keyword)).collect()
}

fn keyword(Mention { setting, values }: &Mention) -> String {
    if *setting == Setting::OfClass {
        return "`Model.of_class`".into();
    }
    if *setting == Setting::Header && !values.is_empty() {
        return "header=False".into();
    }
    if values.is_empty() {
        return format!("`{setting}`");
    }
    let values: Vec<String> = values.iter().map(|value| format!("\"{value}\"")).collect();
    format!("{setting}={}", values.join(", "))
}
