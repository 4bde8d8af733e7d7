//! Apache Parquet, which the `parquet` crate turns into Arrow.

use std::io::Read;

use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::arrow;
use crate::display::printable;
use crate::read::Format;
use crate::read::part::{Destination, Shape};
use crate::read::source::Bytes;
use crate::{Error, Result};

/// The first bytes of a file: its mark, and the start of the header of a page.
const MAGIC: &[u8] = b"PAR1\x15";
/// The rows that are decoded at a time, a usual size for a batch.
const BATCH_ROWS: usize = 8_192;

pub(crate) fn recognise(bytes: &Bytes) -> bool {
    bytes.start().starts_with(MAGIC) || Format::for_name(&bytes.name) == Some(Format::Parquet)
}

pub(crate) fn read(bytes: Bytes, to: Destination<'_>) -> Result<Shape> {
    let name = to.name;
    // The layout is at the end of the file, and standard input cannot be rewound.
    let mut packed = Vec::new();
    bytes
        .into_reader()
        .read_to_end(&mut packed)
        .map_err(Error::io(format_args!("cannot read {name}")))?;
    let unreadable = |cause: String| {
        Error::data(format!("cannot read {name} as Parquet: {}", printable(&cause)))
    };
    let batches = ParquetRecordBatchReaderBuilder::try_new(bytes::Bytes::from(packed))
        .and_then(|builder| builder.with_batch_size(BATCH_ROWS).build())
        .map_err(|cause| unreadable(cause.to_string()))?;
    arrow::read(batches.map(|batch| batch.map_err(|cause| unreadable(cause.to_string()))), to)
}
