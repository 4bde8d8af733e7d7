//! What reports need besides a model.

use std::path::Path;

use gramina::present::View;
use gramina::write::Output;
use gramina::{Result, Sample};
use pyo3::prelude::*;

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

/// Writes a report of findings to `path`, if there is one.
pub fn save(path: Option<&Path>, render: impl FnOnce() -> Result<String>) -> Result<()> {
    path.map_or(Ok(()), |path| Output::save(path, &render()?))
}
