//! `gramina._native`: the library's calls, in the plainest types. The Python package gives them
//! their names and their documentation. Every default is the library's own.

mod error;
mod findings;
mod learning;
mod logs;
mod memory;
mod model;
mod options;
mod reports;
mod strings;
mod system;
mod work;

use pyo3::prelude::*;

/// Runs the `gramina` command, and returns its exit status.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| gramina_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        command,
        findings::Expectations,
        learning::{classes, combine, learn, outliers, query, query_sample, query_target},
        logs::{Follower, diff},
        model::Model,
        reports::Source,
        strings::{Strings, is_raw_log, merge_surveys, merge_tallies},
        system::query_mealy,
        work::Effort,
    };
}
