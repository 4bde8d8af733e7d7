//! Reads a whole file into a [`Sample`], in one call.

use std::path::Path;

use super::{Input, ReadOptions};
use crate::{Result, Sample, SampleBuilder, Split};

impl Sample {
    /// Reads a file of strings or events, or standard input for `-`. The format and a table's
    /// columns are told from the contents.
    ///
    /// ```
    /// use gramina::Sample;
    ///
    /// let log = Sample::read("../../examples/orders.csv")?;
    /// assert!(log.alphabet().names().any(|activity| activity == "Receive order"));
    /// # Ok::<(), gramina::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_with(path, &ReadOptions::default(), None)
    }

    /// Reads a file as `options` say. Without `split`, strings split into words if they have spaces
    /// inside, and otherwise into characters.
    ///
    /// ```
    /// use gramina::read::ReadOptions;
    /// use gramina::{Column, Sample, Split};
    ///
    /// let mut options = ReadOptions::default();
    /// options.reading.columns.label = Some(Column::Absent);
    /// let path = "../../examples/requests.csv";
    /// let sample = Sample::read_with(path, &options, Some(Split::Words))?;
    /// assert!(sample.examples().all(|example| example.label.is_none()));
    /// # Ok::<(), gramina::Error>(())
    /// ```
    pub fn read_with(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        split: Option<Split>,
    ) -> Result<Self> {
        let mut builder = SampleBuilder::new(split);
        let summary = Input::new(&ReadOptions { symbols: split, ..options.clone() })
            .file(path)
            .read(|record| builder.add(record))?;
        builder.with_reading(summary.reading).finish()
    }
}
