//! The formats that strings can be read from, and the extensions that suggest them.

/// The format of a file of strings or events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)] // In `ReadOptions`.
#[derive(strum::Display, strum::EnumString, strum::VariantNames)] // As an option.
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// One string a line.
    Lines,
    /// `+`, `-` or `?`, then the string.
    Stamina,
    /// A header, then `label length symbols`.
    Abbadingo,
    /// A header, then `length symbols`.
    Pautomac,
    /// Inputs, a tab and outputs on each line.
    Pairs,
    /// A table with a string or an event in each row.
    Csv,
    /// The same, with a JSON object on each line.
    Jsonl,
    /// The same, in Apache Parquet.
    Parquet,
    /// Lines as a program logs them, in plain text, logfmt or JSON.
    Log,
    /// An event log in XML, with a string for each trace.
    Xes,
    /// Biological sequences, each under a title that starts with `>`.
    Fasta,
}

impl Format {
    /// The format that a file's extension suggests. A last `.gz` is ignored.
    pub fn for_name(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let (_, extension) = name.trim_end_matches(".gz").rsplit_once('.')?;
        match extension {
            "csv" | "tsv" => Some(Self::Csv),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "parquet" => Some(Self::Parquet),
            "xes" => Some(Self::Xes),
            "fasta" | "fa" | "faa" | "fna" | "fas" => Some(Self::Fasta),
            _ => None,
        }
    }
}
