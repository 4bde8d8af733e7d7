//! What reports need besides a model.

use std::path::PathBuf;

use gramina::present::View;
use gramina::write::{Export, Output};
use gramina::{Result, Sample};
use pyo3::prelude::*;

use crate::error::raise;

/// What a model was learned from. Python keeps it beside the model, so that its report can count the cases.
#[pyclass(frozen, module = "gramina._native")]
pub struct Source {
    pub name: String,
    pub sample: Sample,
}

pub fn view(source: Option<&Source>, max_edges: Option<usize>) -> View<'_> {
    let (name, sample) = source.map(|source| (source.name.as_str(), &source.sample)).unzip();
    View { max_edges, name, sample, trace: &[] }
}

/// Where to write a report of findings, if anywhere.
pub struct Report(Option<PathBuf>);

impl Report {
    /// Fails now if writing would fail after the work.
    pub fn new(path: Option<PathBuf>) -> PyResult<Self> {
        path.iter().try_for_each(|path| Export::Html.check_path(path, [])).map_err(raise)?;
        Ok(Self(path))
    }

    pub fn save(&self, render: impl FnOnce() -> Result<String>) -> Result<()> {
        self.0.as_ref().map_or(Ok(()), |path| Output::save(path, &render()?))
    }
}
